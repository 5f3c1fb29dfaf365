"""One line with its facts, and the attempt to derive it from as few of them as will do."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from auditor.logic.formulas import TRUE, Formula
from auditor.logic.sequents import NotDerived, assume
from auditor.tactics.prover import solve
from auditor.tex.formulas.atoms import Row
from auditor.tex.lines.context import Context, Fact, Instance
from auditor.tex.lines.conventions import conventions_for
from auditor.tex.lines.examples import PaperExamples, is_a_range
from auditor.tex.lines.meaning.means import LAW
from auditor.tex.lines.meaning.norms import CAUCHY_SCHWARZ, HOMOGENEITY, TRIANGLE
from auditor.tex.lines.meaning.reader import Mention
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.meaning.vocabulary import Vocabulary
from auditor.tex.lines.offers import Nearness, Offer
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.results import Use
from auditor.tex.lines.subjects import defined_by

EFFORT, SMALL_EFFORT = 0.3, 0.03
MOST_SET_ASIDE = 3

_DEFINED = "both sides are defined"
_NEVER_SPARE = (LAW, _DEFINED, TRIANGLE, CAUCHY_SCHWARZ, HOMOGENEITY)
"""No example may need these, and yet the prover does."""


class Question:
    """``mentions`` are the unknowns of the line and of its facts. ``readable`` has the relations that it could use."""

    def __init__(
        self,
        line: Relation,
        goal: Reading,
        offers: Sequence[Offer],
        read: Callable[[Row], Reading | None],
        vocabulary: Vocabulary,
    ) -> None:
        self.line, self.goal = line, goal
        self._vocabulary = vocabulary
        self._useful = Context(goal, offers, read).useful
        self._defined_letters = {name for offer in offers if (name := defined_by(offer.relation))}
        self._examples: dict[tuple[Formula, ...], PaperExamples] = {}
        self.mentions = _mentions_in(goal, *self._useful)
        self.readable = {offer.relation for offer in offers if read(offer.relation.row)}

    @property
    def content(self) -> list[object]:
        """All that it asks, for a key."""
        facts = self._all
        return [
            self.goal.formula.key,
            [(fact.statement.key, getattr(fact.source, "tex", fact.source), fact.is_asserted) for fact in facts],
            [int(instance.nearness) for instance in self._useful],
            sorted(own.tex for own in self.readable if own.role != "obligation" and own.heads <= self.line.heads),
        ]

    def examples_of(self, facts: Sequence[Fact]) -> PaperExamples:
        """They are kept for this line alone, so that its decision does not depend on which lines came before."""
        statements = tuple(fact.statement for fact in facts)
        if statements not in self._examples:
            self._examples[statements] = PaperExamples(statements)
        return self._examples[statements]

    @cached_property
    def facts(self) -> list[Fact]:
        """All of them but those that had to be set aside before an example met the rest."""
        facts = self._all
        for _ in range(MOST_SET_ASIDE):
            if self.examples_of(facts).are_met:
                break
            ((stubborn, _),) = self.examples_of(facts).stubborn.most_common(1)
            aside = self._giving_way(stubborn, facts)
            facts = [fact for fact in facts if fact not in aside]
        return facts

    @property
    def has_all_that_is_given(self) -> bool:
        return all(fact in self.facts or fact.is_asserted for fact in self._all)

    @property
    def fails_at_an_example(self) -> bool:
        return self.examples_of(self.facts).breaks(self.goal.formula)

    def derivation(self, other: Reading | None = None) -> list[Fact] | None:
        """The facts from which the line follows, or else some ``other`` form of it."""
        reading = other or self.goal
        if reading.formula is TRUE:
            return []
        for facts, effort in self._attempts(reading):
            if (used := self.derived_from(facts, reading.formula, effort)) is not None:
                return used
        return None

    def derived_from(self, facts: Sequence[Fact], goal: Formula, effort: float) -> list[Fact] | None:
        """The facts from which the logic derives a goal, if it does, and some example meets them."""
        try:
            known = solve(goal, [assume(fact.statement) for fact in facts], effort, examples=self.examples_of(facts))
            used = [fact for fact in facts if fact.statement in known.sequent.hypotheses]
        except NotDerived:
            return None
        is_of_the_paper = any(not isinstance(fact.source, str) for fact in used)
        return used if not is_of_the_paper or any(self.examples_of(own).are_met for own in (facts, used)) else None

    def _attempts(self, reading: Reading) -> Iterator[tuple[list[Fact], float]]:
        """The prover is quickest with few facts. But examples can miss that a fact is needed, or fail to meet it."""
        goal = reading.formula
        own = [*_understood(reading.understood), *defining(reading)] if reading is not self.goal else []
        for choice in (self._all, self.facts)[: 1 + (self.facts != self._all)]:
            facts = list(dict.fromkeys([*choice, *own]))
            if self.examples_of(facts).breaks(goal):
                continue
            few = self._few_of(facts, goal)
            is_promising = self.line.is_displayed and self.examples_of(few).are_met
            yield few, EFFORT if is_promising else SMALL_EFFORT
            if is_promising and len(few) < len(facts):
                yield facts, SMALL_EFFORT
            if is_promising:
                return

    def _few_of(self, facts: list[Fact], goal: Formula) -> list[Fact]:
        """Some with which no example breaks the goal, and the plain ranges and the laws of all that those mention."""
        basic = {fact for fact in facts if fact.source in _NEVER_SPARE or is_a_range(fact.statement)}

        def completed(chosen: Sequence[Fact]) -> list[Fact]:
            named = goal.free.union(*(fact.statement.free for fact in chosen))
            return [fact for fact in facts if fact in chosen or (fact in basic and _is_about(fact.statement, named))]

        others = [fact for fact in facts if fact not in basic]
        return completed(_needed(others, lambda chosen: not self.examples_of(completed(chosen)).breaks(goal)))

    @cached_property
    def _all(self) -> list[Fact]:
        """The facts of the paper, with what is taken for granted of all that they and the line mention."""
        facts = [instance.fact for instance in self._useful]
        for understood in (self.goal.understood, *(instance.understood for instance in self._useful)):
            facts += _understood(understood)
        first: dict[Formula, Fact] = {}
        for fact in (*defining(self.goal), *facts, *self._conventions):
            first.setdefault(fact.statement, fact)
        return list(first.values())

    @cached_property
    def _conventions(self) -> list[Fact]:
        return list(conventions_for(self.mentions, self._vocabulary, self._defined_letters))

    def _giving_way(self, stubborn: Formula, facts: Sequence[Fact]) -> list[Fact]:
        """A convention gives way to the paper, what is asserted to what is given, and a far fact to a near one."""
        rivals = [fact for fact in facts if not fact.statement.free.isdisjoint(stubborn.free)]
        if is_a_range(stubborn) and (conventions := [fact for fact in rivals if fact in self._conventions]):
            return conventions
        of_the_paper = [own for own in self._useful[::-1] if own.fact in rivals]
        of_the_paper.sort(key=lambda own: (own.fact.statement is not stubborn, -own.nearness))
        doubtful = [own for own in of_the_paper if own.fact.is_asserted or own.nearness > Nearness.PREMISE]
        return [own.fact for own in (doubtful or of_the_paper)[:1]]


def _is_about(statement: Formula, named: frozenset[Formula]) -> bool:
    """Whether all its tables are among the named, or else one of its variables."""
    tables = [own for own in statement.free if isinstance(own.sort, tuple)]
    return named.issuperset(tables) if tables else not named.isdisjoint(statement.free)


def _needed(candidates: list[Fact], is_enough: Callable[[Sequence[Fact]], bool]) -> list[Fact]:
    """Some of them that are enough. The last one of the shortest start that is enough cannot be spared."""
    needed: list[Fact] = []
    while candidates and not is_enough(needed):
        last = bisect_left(range(1, len(candidates)), True, key=lambda size: is_enough([*needed, *candidates[:size]]))
        needed.append(candidates[last])
        candidates = candidates[:last]
    return needed


def _mentions_in(*readings: Reading | Instance) -> list[Mention]:
    found: dict[object, Mention] = {}
    for mention in (mention for reading in readings for mention in reading.mentions):
        found.setdefault((mention.unknown, mention.arguments, mention.ranges), mention)
    return list(found.values())


def _understood(named: dict[Formula, str]) -> list[Fact]:
    return [Fact(statement, name) for statement, name in named.items()]


def defining(reading: Reading) -> list[Fact]:
    return [Fact(need, _DEFINED) for need in reading.needs if need is not TRUE]


def uses_of(facts: Sequence[Fact]) -> list[Use]:
    sources = dict.fromkeys(fact.source for fact in facts if fact.source != _DEFINED)
    return [
        Use(name=source, tex="")
        if isinstance(source, str)
        else Use(file=source.at.file.name, line=source.line, tex=source.tex)
        for source in sources
    ]
