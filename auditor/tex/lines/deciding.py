"""The status of each line of one paper, and the keys under which it may be kept."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from auditor.limits import OutOfTime, cpu_limit
from auditor.logic.formulas import TRUE
from auditor.tex.formulas.atoms import Row, latex
from auditor.tex.lines.context import Fact
from auditor.tex.lines.flags import diagnosis
from auditor.tex.lines.meaning.reader import Sorts
from auditor.tex.lines.meaning.readings import Reading, read
from auditor.tex.lines.offers import Offer, Offers
from auditor.tex.lines.pairing import derived_by_parts
from auditor.tex.lines.question import Question, uses_of
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.results import Decision
from auditor.tex.lines.sorts import has_nested_sums, sorts_in, sorts_of, sorts_of_a_fact
from auditor.tex.lines.standing import Standing
from auditor.tex.lines.survey import Survey
from auditor.tex.source.passages import Passage
from auditor.tex.source.tokens import Unread
from auditor.theory.problem import digest

MOST_SECONDS = 20


class Checker:
    """Decides the lines of one paper."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._standing = Standing(survey)
        self._offers: dict[Passage, Offers] = {}
        self._shared_sorts: dict[Passage, Sorts] = {}
        self._readings: dict[tuple[Row, Sorts], Reading | None] = {}

    def decide(self, line: Relation) -> Decision:
        if line.role != "obligation":
            return Decision(status="given")
        try:
            with cpu_limit(MOST_SECONDS):
                return self._answer(self.question(line))
        except Unread as problem:
            return Decision(status="unread", cause=problem.why)
        except OutOfTime:
            return Decision(status="open")

    def question(self, line: Relation, *, joins_sums: bool = False) -> Question:
        """Raises `Unread`."""
        vocabulary, sorts = self.survey.vocabulary, self._sorts_of(line)._replace(joins_sums=joins_sums)
        goal = self._reading(line.row, sorts) or read(line.row, vocabulary, sorts)
        if line.sign.text == r"\in" and (goal.formula is TRUE or line.sides[1][0].kind == "SET"):
            raise Unread(line.at, "what kind of thing a symbol is cannot be checked")

        def read_a_fact(row: Row) -> Reading | None:
            return self._reading(row, sorts_of_a_fact(row, line.row, sorts, vocabulary))

        return Question(line, goal, self.offers_to(line), read_a_fact, vocabulary)

    def offers_to(self, line: Relation) -> list[Offer]:
        assert line.passage
        if line.passage not in self._offers:
            self._offers[line.passage] = Offers(self.survey, self._standing, line.passage)
        return self._offers[line.passage].to(line)

    def key_of(self, line: Relation) -> str:
        """A digest of all that a line's decision may rest on, apart from the places. No formula is read for it."""
        offers = self.offers_to(line)
        heads = line.heads.union(*(offer.relation.heads for offer in offers))
        return digest(repr([self._about(line, heads), [offer.content for offer in offers]]))

    def narrow_key_of(self, line: Relation) -> str:
        """A digest of only the facts that a line is given. It is slower to find, and fewer edits change it."""
        return digest(repr([self._about(line, line.heads), self.question(line).content]))

    def _about(self, line: Relation, heads: frozenset[str]) -> list[object]:
        given = [(own.tex, own.in_proof) for own in self._given(line) if own.heads & line.heads]
        chain = [link.tex if abs(link.order - line.order) == 1 else link.sign.text for link in line.chain]
        sorts = self._sorts_as_written(line)
        of_the_names = [sorted(sorts.integers & heads), sorted(sorts.random), self.survey.vocabulary.about(heads)]
        ranges = [(letter, *map(latex, ends)) for letter, ends in sorts.ranges]
        return [
            line.tex,
            line.is_displayed,
            line.is_hedged,
            line.is_in_an_indirect_proof,
            chain,
            given,
            of_the_names,
            sorts.spread,
            ranges,
        ]

    def _answer(self, question: Question) -> Decision:
        read_again = partial(read, vocabulary=self.survey.vocabulary, sorts=self._sorts_of(question.line))
        used = self._by_an_easier_way(question, read_again)
        if used is None:
            used = question.derivation()
        if used is not None:
            return Decision(status="follows", uses=uses_of(used))
        return diagnosis(question, read_again, self._given(question.line)) or Decision(status="open")

    def _by_an_easier_way(self, question: Question, read_again: Callable[[Row], Reading]) -> list[Fact] | None:
        """Small parts are far easier for the prover than the whole, and one sum is easier than two."""
        if question.goal.formula is TRUE or question.fails_at_an_example:
            return None
        used = derived_by_parts(question, read_again)
        if used is None and has_nested_sums(question.line.row):
            joined = self.question(question.line, joins_sums=True)
            return None if joined.goal.formula is question.goal.formula else joined.derivation()
        return used

    def _given(self, line: Relation) -> list[Relation]:
        return [own for own in self.survey.within[line.passage] if own.role != "obligation"]

    def _sorts_as_written(self, line: Relation) -> Sorts:
        assert line.passage
        if line.passage not in self._shared_sorts:
            self._shared_sorts[line.passage] = sorts_in(self.survey.pieces[line.passage], self.survey.vocabulary)
        return sorts_of(line, self._shared_sorts[line.passage], self.survey.vocabulary)

    def _sorts_of(self, line: Relation) -> Sorts:
        """With the names that a first reading of the line takes for vectors and for functions."""
        sorts = self._sorts_as_written(line)
        reading = self._reading(line.row, sorts)
        return sorts._replace(vectors=sorts.vectors | reading.vectors, arities=reading.arities) if reading else sorts

    def _reading(self, row: Row, sorts: Sorts) -> Reading | None:
        sorts = sorts.of(row)
        if (row, sorts) not in self._readings:
            reading = None
            with suppress(Unread):
                reading = read(row, self.survey.vocabulary, sorts)
            self._readings[row, sorts] = reading
        return self._readings[row, sorts]
