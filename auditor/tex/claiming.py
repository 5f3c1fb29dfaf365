"""The claims of one statement: itself, what can be read of it if not all can, and the steps of its proof."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from auditor.claims import constructors
from auditor.claims.claim import Claim
from auditor.claims.declaring import builder_of, declare
from auditor.claims.keywords import Details
from auditor.claims.source import Run, Source
from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.expressions import Expression, symbols_of
from auditor.tex.formulas.atoms import latex
from auditor.tex.formulas.syntax import LAYOUT
from auditor.tex.reading import ReadPaper
from auditor.tex.source.expansion import REFERENCES
from auditor.tex.source.passages import Passage
from auditor.tex.source.tokens import Token, Unread
from auditor.tex.statements.clauses import Conclusion, Doubt
from auditor.tex.statements.discourse import Discourse, assumption_of, statement_of
from auditor.tex.statements.interpretation import Interpretation, Surroundings, interpreted, together
from auditor.tex.statements.pieces import Piece, pieces_of, unreadable, wording_of
from auditor.tex.statements.steps import steps_of
from auditor.theory.conditions import Statement, listed

_DETAILS = tuple(Details.__annotations__)
_OF_RUNS = ("agent", "under", "on", "assuming", "layered")


@dataclass(frozen=True)
class Request:
    """What an entry of the draft says."""

    id: str
    confirmed: bool | str | Sequence[str] = False
    steps: bool = True
    keywords: Mapping[str, Any] | None = None


def claim_of(paper: ReadPaper, request: Request, label: str | None, begins: str | None) -> Claim:
    """The claim of the statement that has this label or begins with these words."""
    if (passage := paper.passage(label, begins)) is None:
        why, source = paper.absence(label, begins), Source(label or "", paper.paper, standing="missing")
        return constructors.unchecked(request.id, because=why, source=source)
    paper.ids.setdefault(passage, request.id)
    return claims_of(paper, passage, request)[0]


def claims_of(paper: ReadPaper, passage: Passage, request: Request) -> list[Claim]:
    """The statement's own comes first."""
    return _Claims(paper, passage, request).declared()


class _Claims:
    def __init__(self, paper: ReadPaper, passage: Passage, request: Request) -> None:
        self._paper, self._passage, self._request = paper, passage, request
        self._keywords, self._source = dict(request.keywords or {}), paper.source_of(passage)
        given = listed(self._keywords.pop("given", ()))
        self._typed = [each for each in given if not isinstance(each, str)]
        self._given = [assumption_of(self._pieces(each)) for each in given if isinstance(each, str)]
        self._added = [premise for each in self._given for premise in each.standing]
        hers = [part for each in (*self._typed, *self._keywords.get("constants", ())) for part in _formulas(each)]
        self._around = Surroundings(
            paper.glossary,
            paper.natures.get(passage, {}),
            {str(each): each for each in symbols_of(*hers) if each.value[0].own},
            any(each.text in ("norm", "norms") for each in passage.body),
        )

    def declared(self) -> list[Claim]:
        paper, passage, id = self._paper, self._passage, self._request.id
        uses = [paper.id_of(each, id) for each in paper.outline.uses(passage)]
        keywords = {"title": self._source.excerpt and self._source.excerpt.title, "uses": uses, **self._keywords}
        discourse = Discourse(doubts=[Doubt(passage.start, "the statement was not read")])
        try:
            discourse = self._discourse()
            found = self._whole(discourse, keywords)
        except Unread as problem:
            found = [self._unchecked(id, problem, self._source, keywords)]
            if len(discourse.conclusions) + len(discourse.gaps) > 1:
                parts = [replace(each, doubts=discourse.doubts) for each in discourse.conclusions]
                found += self._inner("part", parts, self._source.place, keep_unread=False)
        if self._request.steps:
            found += self._inner(
                "step", list(self._steps(discourse)), f"proof of {self._source.place}", keep_unread=True
            )
        return found

    def _steps(self, statement: Discourse) -> Iterator[Conclusion]:
        for proof in (proof for proof in self._passage.proofs if not proof.is_guessed):
            doubts = [Doubt(proof.start, proof.doubt)] if proof.doubt else []
            try:
                pieces = pieces_of(proof.tokens, self._paper.glossary)
                yield from steps_of(pieces, replace(statement, doubts=[*doubts, *statement.doubts]), self._cited)
            except Unread as problem:
                yield Conclusion(unreadable(problem), [])

    def _cited(self, reference: Token) -> Discourse | None:
        """What the assumption that a reference names supposes."""
        label = reference.inside(*REFERENCES) or ""
        cited = self._paper.outline.homes.get(label)
        if not cited or cited is self._passage or not cited.kind.startswith(("assum", "condition", "hypoth")):
            return None
        if cited.damage:
            raise cited.damage
        found = assumption_of(pieces_of(cited.body, self._paper.glossary))
        found.doubts += self._doubts_of_title(cited)
        if label not in cited.labels:
            found.doubts.append(Doubt(reference, f"{reference.text} names only a part of an assumption"))
        return found

    def _doubts_of_title(self, passage: Passage) -> list[Doubt]:
        """A title is a name, unless it has a relation in it."""
        pieces = pieces_of(passage.title, self._paper.glossary)
        if not any(piece.is_relation for piece in pieces):
            return []
        return [Doubt(passage.start, "the formula in the title was passed over", wording_of(pieces))]

    def _pieces(self, text: str) -> list[Piece]:
        tokens = self._paper.tokens(text)
        if not tokens:
            raise DeclarationError(f"{self._request.id}: a formula is empty")
        return pieces_of([tokens[0].but(r"\("), *tokens, tokens[0].but(r"\)")], self._paper.glossary)

    def _discourse(self) -> Discourse:
        paper, passage, holds = self._paper, self._passage, self._keywords.get("holds")
        try:
            if passage.damage:
                raise passage.damage
            found = statement_of(pieces_of(passage.body, paper.glossary), self._cited)
            found.doubts += self._doubts_of_title(passage)
        except Unread:
            if holds is None:
                raise
            found = Discourse()
        if holds is not None and all(isinstance(each, str) for each in listed(holds)):
            found = self._replaced(found, listed(holds))
        for each in found.conclusions:
            each.premises = [*each.premises, *self._added]
        found.standing = [*found.standing, *self._added]
        found.doubts += (doubt for each in self._given for doubt in each.doubts)
        if passage.asserts or holds is not None or self._request.confirmed:
            return found
        return Discourse(doubts=[Doubt(passage.start, f"a {passage.kind} asserts nothing to prove")])

    def _replaced(self, found: Discourse, holds: Sequence[str]) -> Discourse:
        """The entry's own formulas, under the statement's premises. Its doubts count only if it has some of those."""
        own = [statement_of(self._pieces(text), assumed=found.common) for text in holds]
        doubts = [*(found.doubts if found.common else ()), *(doubt for each in own for doubt in each.doubts)]
        conclusions = [conclusion for each in own for conclusion in each.conclusions]
        return Discourse(conclusions, standing=found.common, doubts=doubts, declarations=found.declarations)

    def _whole(self, discourse: Discourse, keywords: dict[str, Any]) -> list[Claim]:
        id, passage, holds = self._request.id, self._passage, keywords.get("holds")
        if holds is not None and not all(isinstance(each, str) for each in listed(holds)):
            if self._added:
                raise DeclarationError(f"{id}: with `holds` in Python, write `given` in Python too")
            formulas = [
                part for each in listed([holds, self._typed, keywords.get("assuming", ())]) for part in _formulas(each)
            ]
            whole = {**keywords, "id": id, "given": self._typed, "source": self._source}
            return [declare(builder_of(_constructor(formulas, keywords)), whole, {})]
        if not passage.asserts and not discourse.conclusions:
            article = "An" if passage.kind[0] in "aeiou" else "A"
            return [self._unchecked(id, f"{article} {passage.kind} asserts nothing.", self._source, keywords)]
        readings = [interpreted(each, self._around) for each in discourse.conclusions]
        if discourse.gaps or not readings:
            raise next(iter(discourse.gaps), Unread(passage.start, "no formula in it is asserted"))
        if len({each.allowance for each in readings}) > 1:
            raise Unread(passage.start, "its parts hold with different probabilities")
        reading = together(readings)
        reading = replace(reading, doubts=(*discourse.doubts, *reading.doubts))
        return [self._claim(id, reading, self._source, keywords, passage.start)]

    def _inner(self, word: str, conclusions: Sequence[Conclusion], place: str, *, keep_unread: bool) -> Iterator[Claim]:
        assert self._source.excerpt
        for number, conclusion in enumerate(conclusions, 1):
            id, at = f"{self._request.id}.{word}-{number}", conclusion.at
            shown = latex([each for each in conclusion.row if each.kind not in LAYOUT])
            excerpt = replace(self._source.excerpt, place=at.place, runs=(Run("display", shown),), digest="")
            source = replace(self._source, place=place, excerpt=excerpt)
            keywords = {name: value for name, value in self._keywords.items() if name in _OF_RUNS}
            try:
                reading = self._with_reasons(conclusion)
                keywords = keywords if _axes(reading.formulas) & ~Axis.SUCCESSOR else {}
                yield self._claim(id, reading, source, keywords, at, part_of=self._request.id)
            except Unread as problem:
                yield from [self._unchecked(id, problem, source, {}, part_of=self._request.id)] if keep_unread else []

    def _with_reasons(self, conclusion: Conclusion) -> Interpretation:
        """A reason is checked with its step. If it cannot be read, the step waits."""
        readings, doubts = [interpreted(conclusion, self._around)], []
        for reason in conclusion.reasons:
            try:
                readings.append(interpreted(reason, self._around))
            except Unread as problem:
                doubts.append(Doubt(reason.at, f"a reason was passed over: {problem.why}", latex(reason.row)))
        reading = together(readings)
        return replace(reading, doubts=(*reading.doubts, *doubts))

    def _claim(
        self, id: str, reading: Interpretation, source: Source, keywords: Mapping[str, Any], at: Token, **links: str
    ) -> Claim:
        if reading.allowance is not None and "agent" not in keywords:
            raise Unread(at, "it holds with a probability, so say of which runs, with agent=... in its entry")
        hers = [part for each in self._typed for part in _formulas(each)]
        whole = {**keywords, "id": id, "holds": list(reading.holds)}
        whole |= {} if reading.allowance is None else {"allowance": reading.allowance}
        if (build := _constructor([*reading.formulas, *hers], whole)) is constructors.inequality:
            whole["given"] = [*reading.assuming, *reading.given, *self._typed]
        else:
            fixed = [each for each in self._typed if not _axes(_formulas(each))]
            whole["assuming"] = [*reading.assuming, *fixed, *listed(keywords.get("assuming", ()))]
            whole["given"] = [*reading.given, *(each for each in self._typed if _axes(_formulas(each)))]
        omitted = f"Not read, and so not assumed: {'; '.join(reading.omitted)}." if reading.omitted else ""
        whole["reading"] = f"{keywords.get('reading', '')} {omitted}".strip()
        whole["source"] = self._standing_of(replace(source, omitted=omitted), reading)
        try:
            return declare(builder_of(build), whole, {}, **links)
        except DeclarationError as error:
            if not links and (self._typed or self._keywords):
                raise
            why = str(error).removeprefix(f"{id}: ").replace("use invariant(...)", "add agent=... to its entry")
            raise Unread(at, why) from None

    def _standing_of(self, source: Source, reading: Interpretation) -> Source:
        """The source, with the reading and its doubts unless the entry confirms it.

        The text that is offered for that has a digest of the words that were passed over, so that it lapses with them.
        """
        wording = "".join(dict.fromkeys(doubt.wording for doubt in reading.doubts))
        digest = hashlib.sha256(wording.encode(errors="replace")).hexdigest()[:6]
        offered = f"{reading.text} [wording {digest}]" if wording else reading.text
        confirmed = self._request.confirmed
        texts = {"".join(str(text).split()) for text in listed(confirmed)}
        if confirmed is True or texts & {"".join(text.split()) for text in (reading.text, offered)}:
            return source
        doubts = tuple(dict.fromkeys(map(str, reading.doubts)))
        return replace(source, unconfirmed=reading.text, doubts=doubts, confirmation=offered)

    def _unchecked(
        self, id: str, why: Unread | str, source: Source, keywords: Mapping[str, Any], **links: str
    ) -> Claim:
        details = {name: value for name, value in keywords.items() if name in _DETAILS and name != "constants"}
        because = why if isinstance(why, str) else f"Not read: {why}."
        return declare(
            builder_of(constructors.unchecked), {**details, "id": id, "because": because, "source": source}, {}, **links
        )


def _formulas(value: object) -> list[Expression]:
    return value.parts if isinstance(value, Statement) else [value] if isinstance(value, Expression) else []


def _axes(formulas: Sequence[Expression]) -> Axis:
    return canonical.axes_of(list(canonical.walk(*(each.term for each in formulas))))


def _constructor(formulas: Sequence[Expression], keywords: Mapping[str, Any]) -> Callable[..., Claim]:
    axes = _axes(formulas)
    if "agent" in keywords:
        return constructors.high_probability if "allowance" in keywords else constructors.invariant
    if "allowance" in keywords:
        return constructors.concentration
    if axes & ~Axis.SUCCESSOR or keywords.keys() & {"on", "assuming"}:
        return constructors.sequence if axes & Axis.EPISODE else constructors.structural
    return constructors.inequality
