"""Which premises reach which assertions, across the sentences and lists of a statement or a proof."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from auditor.tex.formulas.atoms import Row, names_in, operands_in, outermost, split
from auditor.tex.formulas.definitions import definition_in
from auditor.tex.source.tokens import Unread
from auditor.tex.statements.natures import describe
from auditor.tex.statements.pieces import Piece
from auditor.tex.statements.qualifiers import hedge_qualified
from auditor.tex.statements.sentences import (
    COMMENTS,
    CONDITIONALS,
    IMPERATIVES,
    PART,
    REASONS,
    SUPPOSING,
    Clause,
    Sentence,
    sentence_of,
    tidied,
)

_ENDS = (".", ";", "<paragraph>", "<list>", "<item>", "<end>", PART)
_CONTRASTING = set("instead conversely alternatively generally however contrast".split())
_FURTHER = set("moreover furthermore further also addition additionally".split())
_ADDING = set(
    "moreover furthermore also and consequently hence therefore thus in in_particular additionally then".split()
)


@dataclass
class Conclusion:
    """A formula that is asserted. It may hold only with a ``chance``, or just where the ``equivalent`` ones do."""

    row: Row
    premises: list[Clause]
    chance: Row = ()
    equivalent: list[Row] = field(default_factory=list)
    of_equality: bool = False


@dataclass
class Discourse:
    """``gaps`` are assertions that no formula carries. ``standing`` are the premises in force at the end."""

    conclusions: list[Conclusion] = field(default_factory=list)
    gaps: list[Unread] = field(default_factory=list)
    standing: list[Clause] = field(default_factory=list)

    @property
    def common(self) -> list[Clause]:
        """The premises of every conclusion."""
        if not self.conclusions:
            return self.standing
        return [each for each in self.conclusions[0].premises if all(each in c.premises for c in self.conclusions)]


def statement_of(pieces: Sequence[Piece], assumed: Sequence[Clause] = ()) -> Discourse:
    found = Discourse(standing=list(assumed))
    scopes: list[tuple[list[Clause], list[Clause], Row]] = []
    carried: list[Clause] = []
    before_parts: list[Clause] | None = None
    for words, end in _sentences(tidied(pieces)):
        if words and words[0].text == "hint":
            break
        if words and not (words[0].text in COMMENTS and found.conclusions):
            sentence = _read(words, found.standing + carried)
            if found.conclusions:
                found.standing = [each for each in found.standing if not _is_withdrawn(each, sentence, words)]
            is_adding = sentence.opening in _ADDING and not any(each.cue == "for" for each in sentence.clauses)
            inherited = [*found.standing, *(carried if is_adding else [])]
            chance = sentence.chance or (scopes[-1][2] if scopes else ())
            _take(found, sentence, words, inherited, chance, is_intro=end == "<list>")
            if sentence.asserted:
                carried = (
                    [each for each in found.conclusions[-1].premises if each.cue == "for"] if found.conclusions else []
                )
        if end == PART:
            before_parts = found.standing if before_parts is None else before_parts
            found.standing, carried = before_parts, []
        elif end == "<list>":
            shared = _premises(sentence) if words and not sentence.asserted else []
            scopes.append((found.standing, _with(found.standing, shared), sentence.chance if words else ()))
        elif end in ("<item>", "<end>") and scopes:
            found.standing, carried = scopes[-1][1] if end == "<item>" else scopes.pop()[0], []
    return found


def _is_withdrawn(premise: Clause, sentence: Sentence, words: Sequence[Piece]) -> bool:
    """After a conclusion, a sentence may turn to another case: by a contrast, or a new condition on the same name."""
    texts = {each.text for each in words}
    if premise.cue not in ("suppose", "assume", "assuming") or (texts & _FURTHER and not texts & _CONTRASTING):
        return False
    conditions = (each for each in sentence.clauses if each.cue in (*CONDITIONALS, *SUPPOSING))
    return bool(texts & _CONTRASTING) or any(each.subjects & premise.subjects for each in conditions)


def _take(
    found: Discourse, sentence: Sentence, words: list[Piece], inherited: list[Clause], chance: Row, *, is_intro: bool
) -> None:
    is_assertion = bool(sentence.asserted) or not (sentence.is_imperative or sentence.is_an_aside)
    if sentence.hedge and is_assertion:
        word = sentence.hedge.text.replace("_", " ").replace("exists", "there exists")
        problem = Unread(sentence.hedge.at, f'"{word}" changes what its formulas say, and words are not read')
        if is_intro:
            raise problem
        found.gaps.append(problem)
        return
    found.conclusions += (replace(each, chance=chance) for each in _conclusions(sentence, inherited))
    is_only_words = is_assertion and not sentence.asserted and not is_intro and len(words) > 2
    if is_assertion and (sentence.unread or is_only_words) and not _is_heading(words):
        found.gaps.append(Unread((sentence.unread or words[0]).at, "it asserts something in words, which are not read"))
    lasting = [each for each in _premises(sentence) if _lasts(sentence, each)]
    found.standing = _with(found.standing, lasting)
    for earlier in found.conclusions if sentence.opening in ("here", "where") else ():
        earlier.premises = [*earlier.premises, *(each for each in lasting if each not in earlier.premises)]


def _is_heading(words: list[Piece]) -> bool:
    return any(each.text == "following" for each in words) and not any(each.row for each in words)


def _lasts(sentence: Sentence, premise: Clause) -> bool:
    """What is supposed or defined stands until the end. What "for" or "if" brings in ends with its sentence."""
    if not sentence.asserted:
        return sentence.is_imperative or sentence.opening == "where"
    return premise.is_supposed or premise.cue in IMPERATIVES or (premise.cue == "where" and _is_equation(premise))


def _is_equation(clause: Clause) -> bool:
    return [atom.text for _, atom in outermost(clause.row) if atom.kind == "RELATION"][:1] in (["="], [":="])


def assumptions_of(pieces: Sequence[Piece]) -> list[Clause]:
    """Of a numbered assumption, in which every sentence supposes."""
    sentences = (_read([Piece("suppose", words[0].at), *words], []) for words, _ in _sentences(tidied(pieces)) if words)
    return [each for sentence in sentences if not sentence.asserted for each in _premises(sentence)]


def links_of(pieces: Sequence[Piece], assumed: Sequence[Clause]) -> Iterator[Conclusion]:
    """Each link of each display in a proof. A supposition about names that it has already ends with its paragraph."""
    standing, supposed = list(assumed), list[Clause]()
    for words, end in _sentences(tidied(pieces)):
        if words:
            sentence = _read(words, [*standing, *supposed], in_a_proof=True)
            known = names_in(*(each.row for each in standing))
            own = _premises(sentence)
            if (
                any(each.cue not in (*REASONS, "with", "where") and each.subjects & known for each in own)
                or sentence.hedge
            ):
                supposed = []
            supposed = (
                [] if sentence.opening in ("otherwise", "case", "now", "conversely", "next", "finally") else supposed
            )
            displayed = {id(each.row) for each in sentence.asserted if each.piece.line}
            for conclusion in _conclusions(sentence, [*standing, *supposed]):
                yield from links(conclusion) if id(conclusion.row) in displayed and not conclusion.equivalent else ()
            defining = [Clause(each.piece, "let") for each in sentence.asserted if ":=" in (a.text for a in each.row)]
            for each in (*(each for each in own if _lasts(sentence, each)), *defining):
                is_new = each.restricts and not each.subjects & names_in(*(each.row for each in assumed))
                is_new = is_new and (_is_equation(each) or not each.subjects & known)
                standing, supposed = (_with(standing, [each]), supposed) if is_new else (standing, [*supposed, each])
        supposed = supposed if end in (".", ";") else []


def links(chain: Conclusion) -> Iterator[Conclusion]:
    sides, signs = split(chain.row, "RELATION"), [atom for _, atom in outermost(chain.row) if atom.kind == "RELATION"]
    defined: list[Clause] = []
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        row = (*left, sign, *right)
        if sign.text in (":=", "=:"):
            defined.append(Clause(Piece("", sign.at, row), "let"))
        else:
            yield Conclusion(row, [*chain.premises, *defined])


def _read(words: list[Piece], before: Sequence[Clause], *, in_a_proof: bool = False) -> Sentence:
    sentence = sentence_of(words, names_in(*(each.row for each in before)), in_a_proof=in_a_proof)
    describe(sentence, words)
    _quantify(sentence, words)
    hedge_qualified(sentence, words)
    return sentence


def _quantify(sentence: Sentence, words: list[Piece]) -> None:
    """A "for all" next to a premise, about a name in it, belongs to that premise alone."""
    places = {id(each): place for place, each in enumerate(words)}
    ranging: list[Clause] = []
    last: Clause | None = None
    for clause in sentence.clauses[:]:
        cue_at = max((p for p in range(places.get(id(clause.piece), 0)) if words[p].text == "for"), default=0)
        before = [each.text for each in words[:cue_at]]
        lead = "if" if before[-2:] == ["if", ","] else "".join(before[-1:])
        if last:
            computed = {each.unraised.latex for each in operands_in(last.row)}
            goes_on = _is_another_range(clause, last.over) and not clause.subjects & computed
        else:
            goes_on = not ranging or _is_another_range(clause, ranging)
        is_range = clause.cue == "for" and clause.restricts and clause.subjects and (clause.has_own_cue or goes_on)
        if is_range and last and lead not in ("and", "then") and clause.subjects & names_in(last.row) - last.subjects:
            last.over.append(clause)
            sentence.clauses.remove(clause)
        elif is_range and lead in ("that", "if", "suppose", "assume", "such_that", ":"):
            ranging.append(clause)
        elif clause.cue and (about := [each for each in ranging if each.subjects & names_in(clause.row)]):
            clause.over += about
            sentence.clauses = [each for each in sentence.clauses if each not in about]
        else:
            if clause.cue in IMPERATIVES - SUPPOSING:  # as in "for t > 1, let a_t = 1/t"
                earlier = sentence.clauses[: sentence.clauses.index(clause)]
                clause.over += (
                    e for e in earlier if e.cue == "for" and e.restricts and e.subjects & _parameters(clause)
                )
            last = clause if clause.cue and clause.piece.is_relation else None


def _parameters(clause: Clause) -> set[str]:
    found = definition_in(clause.row)
    return set(found.parameters) if found else set()


def _is_another_range(clause: Clause, earlier: Sequence[Clause]) -> bool:
    """After "for all i in [n]", one about j is. One about i again, or about a_i, is not."""
    is_new = not any(each.subjects & clause.subjects for each in earlier)
    return bool(earlier) and is_new and not any("_" in name for name in clause.subjects)


def _premises(sentence: Sentence) -> list[Clause]:
    """In "suppose A or B", or "suppose A whenever B", none holds as it stands."""
    found = [each for each in sentence.clauses if each.cue]
    is_conditional = (
        sentence.is_imperative and not sentence.asserted and any(each.cue in CONDITIONALS for each in found)
    )
    is_hedged = sentence.hedge and sentence.hedge.text not in ("exists", "some", "enough", "universal", "absolute")
    if is_conditional or is_hedged or (sentence.hedge and any(each.over for each in found)):
        for each in found:
            each.is_hedged = True
    return [each for each in found if each.cue not in REASONS or each.restricts]


def _with(premises: Sequence[Clause], newer: Sequence[Clause]) -> list[Clause]:
    """A name that is brought in again, or defined again, starts afresh."""
    fresh = {
        name
        for each in newer
        if each.cue == "for" or (each.cue in IMPERATIVES and _is_equation(each))
        for name in each.subjects
    }
    is_kept = (
        each
        for each in premises
        if not (each.subjects & fresh and (each.cue == "for" or _is_equation(each) or each.cue in IMPERATIVES))
    )
    return [*is_kept, *newer]


def _conclusions(sentence: Sentence, inherited: Sequence[Clause]) -> list[Conclusion]:
    usable, found = _premises(sentence), list[tuple[Clause, Conclusion]]()
    leading, waiting, is_leading = list[Clause](), 0, True
    for place, clause in enumerate(sentence.clauses):
        if not clause.cue:
            follows_premise = (
                place and sentence.clauses[place - 1].cue and sentence.clauses[place - 1].piece.is_relation
            )
            waiting, is_leading = len(found) if follows_premise else waiting, False
            found.append((clause, Conclusion(clause.row, leading[:])))
        elif clause not in usable:
            continue
        elif is_leading or (clause.starts_anew and any(not each.cue for each in sentence.clauses[place:])):
            if not is_leading:
                leading = [
                    each for each in leading if each.cue not in CONDITIONALS and not each.subjects & clause.subjects
                ]
            leading, is_leading = [*leading, clause], True
        else:
            for asserted, conclusion in found if clause.cue == "where" else found[waiting:]:
                if clause.cue == "where" or not clause.piece.line or asserted.piece.line in (0, clause.piece.line):
                    conclusion.premises.append(clause)
    for _, conclusion in found:
        conclusion.premises = _with(inherited, conclusion.premises)
        conclusion.equivalent, conclusion.of_equality = [each.row for each in sentence.equivalent], sentence.of_equality
    return [conclusion for _, conclusion in found]


def _sentences(pieces: list[Piece]) -> Iterator[tuple[list[Piece], str]]:
    """Each with what ends it. A list of suppositions is part of the sentence that leads to it."""
    words: list[Piece] = []
    level = 0
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        leads_to_list = piece.text in (".", "<paragraph>") and following and following.text in ("<list>", "<paragraph>")
        if leads_to_list and (piece.text != "." or any(each.text == "following" for each in words)):
            continue
        if level or (piece.text == "<list>" and words and sentence_of(words, set()).ends_assuming):
            level += (piece.text == "<list>") - (piece.text == "<end>")
            is_over = not level and words[-1].text == "," and not (following and following.text == "then")
            joint = {"<item>": "such_that", ".": ",", ";": ","}.get(piece.text, piece.text)
            words += [piece._replace(text=joint)] * (not joint.startswith("<"))
            if is_over:
                yield words, "."
                words = []
        elif piece.text in _ENDS and not (piece.text == "<paragraph>" and words and following and following.line):
            yield words, piece.text
            words = []
        elif piece.text != "<paragraph>":
            words.append(piece)
    yield words, "."
