"""The steps of a proof: each link of each display, under the premises that are in force there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from auditor.tex.formulas.atoms import latex, names_in
from auditor.tex.statements.chains import links
from auditor.tex.statements.clauses import Clause, Conclusion, Saying
from auditor.tex.statements.discourse import Citing, Context, Discourse, nothing_cited, still_supposed
from auditor.tex.statements.pieces import Piece
from auditor.tex.statements.sayings import sayings_of
from auditor.tex.statements.sentences import sentences_of


def steps_of(pieces: Sequence[Piece], statement: Discourse, citing: Citing = nothing_cited) -> Iterator[Conclusion]:
    """A step has the doubts of the statement, and of all the proof up to the end of its own sentence."""
    for sentence in _Proof(statement, citing).read(pieces):
        reasons = [link for each in sentence if not each.is_displayed for link in links(each)]
        for chain in (each for each in sentence if each.is_displayed and not each.equivalent):
            for link in links(chain):
                yield replace(link, reasons=reasons)
                reasons = []


class _Proof:
    """A ``case`` is a supposition about the statement's own names. It ends with its paragraph, or at the next one.

    Once something has been asserted under it, it is ``spent``: what follows may be meant in general again.
    """

    def __init__(self, statement: Discourse, citing: Citing) -> None:
        self._context = Context(citing, list(map(_settled, statement.common)))
        self._context.found.doubts += statement.doubts
        self._context.found.declarations += statement.declarations
        premises = (each.row for each in (*statement.standing, *statement.common))
        self._names = names_in(*premises, *(each.row for each in statement.conclusions))
        self._case, self._spent = list[Clause](), list[Clause]()

    def read(self, pieces: Sequence[Piece]) -> list[list[Conclusion]]:
        """The assertions of each sentence."""
        sentences: list[list[Conclusion]] = []
        for words, end in sentences_of(pieces):
            if words:
                sayings = sayings_of(words, "in_a_proof", self._context.known_to(words))
                self._take(sayings)
                if sayings[0].reaches_back and sentences:
                    sentences.pop()
                sentences.append(self._context.recent[:])
            if end not in (".", ";"):
                self._end_case()
                self._context.carried = []
        return sentences

    def _take(self, sayings: list[Saying]) -> None:
        context = self._context
        standing = [each for each in context.found.standing if each not in self._case]
        for saying in sayings:
            saying.lasting = [each for each in saying.lasting if not _is_repeated(each, standing)]
        turning = [each for saying in sayings if not saying.adds for each in saying.premises if self._is_a_case(each)]
        if turning and (self._spent or any(new.subjects & old.subjects for new in turning for old in self._case)):
            self._end_case()
        context.has_concluded = True
        context.take(sayings)
        for premise in (each for saying in sayings for each in saying.premises):
            premise.may_turn = False
        self._case += (each for saying in sayings for each in saying.lasting if self._is_a_case(each))
        context.carried = [each for each in context.carried if not self._is_a_case(each)]
        unsure = list(map(still_supposed, self._spent))
        for conclusion in context.recent:
            conclusion.doubts = [*context.found.doubts, *unsure, *context.lapsed(conclusion)]
        if context.recent:
            self._spent = self._case[:]

    def _is_a_case(self, premise: Clause) -> bool:
        is_about_new_names = bool(premise.subjects) and premise.subjects.isdisjoint(self._names)
        return (
            premise.cue in ("suppose", "if")
            or premise.is_cited
            or not (is_about_new_names or _defines_a_function(premise))
        )

    def _end_case(self) -> None:
        found = self._context.found
        found.standing = [each for each in found.standing if each not in self._case]
        self._case, self._spent = [], []


def _settled(premise: Clause) -> Clause:
    """A premise of the statement, whose place no case of the proof takes."""
    return replace(
        premise, cue="such_that" if premise.cue == "suppose" else premise.cue, may_turn=False, is_cited=False
    )


def _defines_a_function(premise: Clause) -> bool:
    return premise.is_equation and not premise.subjects and premise.cue in ("let", "where")


def _is_repeated(premise: Clause, standing: Sequence[Clause]) -> bool:
    """Whether it only takes up a name of the statement, as "fix x" does, or says again what stands."""
    if premise.cue != "let" or not premise.row or premise.words or premise.over:
        return False
    if not premise.signs:
        return premise.subjects <= {name for each in standing for name in each.subjects}
    return any(latex(each.row) == latex(premise.row) for each in standing)
