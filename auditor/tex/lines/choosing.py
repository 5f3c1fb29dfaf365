"""Choosing the few facts that a goal needs, by keeping a counterexample alive while they are taken in one by one.

Most facts can be met without touching it, which costs little. The one that ends it is needed.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from auditor.logic.formulas import Formula
from auditor.tex.lines.context import DEFINED, Fact
from auditor.tex.lines.conventions import SIZES, TOTAL
from auditor.tex.lines.examples import PaperExamples
from auditor.tex.lines.meaning.binders import TUPLES
from auditor.tex.lines.meaning.means import LAW
from auditor.tex.lines.meaning.norms import CAUCHY_SCHWARZ, HOMOGENEITY, TRIANGLE
from auditor.tex.lines.trials import Trial, is_a_range

MOST_UNMET = 4

_NEVER_SPARE = (LAW, TOTAL, DEFINED, TRIANGLE, CAUCHY_SCHWARZ, HOMOGENEITY, TUPLES, SIZES)
"""No example may need these, and yet the prover does."""


class Choice(NamedTuple):
    """Some ``facts``, and a ``counterexample`` that meets them if one was found. None met the ``unmet`` ones too."""

    facts: list[Fact]
    counterexample: Trial | None
    unmet: list[Fact]


class Chooser:
    """The plain ranges and the laws of a name come with each fact that mentions it. The others are candidates."""

    def __init__(
        self, facts: Sequence[Fact], goal: Formula, examples_of: Callable[[Sequence[Fact]], PaperExamples]
    ) -> None:
        self._facts, self._goal, self._examples_of = facts, goal, examples_of
        self._basic = {fact for fact in facts if fact.source in _NEVER_SPARE or is_a_range(fact.statement)}

    def choice(self) -> Choice:
        """Each round finds one needed fact. The next looks first among those that were taken before it."""
        needed: list[Fact] = []
        unmet: list[Fact] = []
        while example := self._examples_of(self.completed(needed)).counterexample(self._goal):
            taken = needed[:]
            for fact in [fact for fact in self._facts if fact not in {*self._basic, *needed, *unmet}]:
                facts = self.completed([*taken, fact])
                if other := example.also_meeting([own.statement for own in facts], self._goal):
                    example, taken = other, [*taken, fact]
                elif len(unmet) >= MOST_UNMET or not self._examples_of(facts).are_met:
                    unmet.append(fact)
                elif other := self._examples_of(facts).counterexample(self._goal):
                    example, taken = other, [*taken, fact]
                else:
                    needed.append(fact)
                    break
            else:
                return Choice(self.completed(taken), example, unmet)
        return Choice(self.completed(needed), None, unmet)

    def completed(self, chosen: Sequence[Fact]) -> list[Fact]:
        named, wanted = self._goal.free.union(*(fact.statement.free for fact in chosen)), set(chosen)
        return [fact for fact in self._facts if fact in wanted or (fact in self._basic and _is_about(fact, named))]


def _is_about(fact: Fact, named: frozenset[Formula]) -> bool:
    """Whether all its tables are among the named, or else one of its variables."""
    tables = [own for own in fact.statement.free if isinstance(own.sort, tuple)]
    return named.issuperset(tables) if tables else not named.isdisjoint(fact.statement.free)
