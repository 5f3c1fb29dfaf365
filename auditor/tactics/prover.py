"""The automatic prover: one table of tactics, which are tried in turn on a goal and on each goal that they make."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from auditor.logic.formulas import FALSE, TRUE, Formula, conjunction, conjuncts
from auditor.logic.sequents import NotDerived, Sequent
from auditor.tactics.base.budget import Budget, Exhausted
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known, derived, discharged, follows, generalised
from auditor.tactics.cases import by_both_directions, by_cases
from auditor.tactics.numbers.nonlinear import by_arithmetic
from auditor.tactics.numbers.signs import linearly
from auditor.tactics.numbers.simplifying import simplified_statement
from auditor.tactics.numbers.slopes import by_slope
from auditor.tactics.numbers.tidying import tidied
from auditor.tactics.numbers.transforming import by_logarithms, by_squaring
from auditor.tactics.sums.gathering import by_bounding, by_reindexing
from auditor.tactics.sums.induction import by_induction
from auditor.tactics.sums.recurrences import by_unrolling
from auditor.tactics.sums.termwise import termwise
from auditor.terms.operators import Declined

WORK = 12_000
"""The work that one goal may take, in the units of `Budget`."""


class Tactic(NamedTuple):
    """It may take this ``share`` of the work that is left, and be ``nested`` so often within itself.

    The goals of one that is ``simple`` are given only to arithmetic.
    """

    run: Callable[[Context, Formula, Prover], Known | None]
    share: float
    nested: int = 1
    simple: bool = False


def _arithmetic(context: Context, goal: Formula, prove: Prover) -> Known | None:
    return by_arithmetic(context, goal)


def _by_tangents(context: Context, goal: Formula, prove: Prover) -> Known | None:
    return by_arithmetic(context, goal, numerically=True)


_ARITHMETIC = Tactic(_arithmetic, 0.4)
_SQUARING = Tactic(by_squaring, 0.3, nested=2)
TACTICS = (
    _ARITHMETIC,
    Tactic(by_unrolling, 0.3),
    Tactic(by_reindexing, 0.25, simple=True),
    Tactic(termwise, 0.35, nested=3),
    _SQUARING,
    Tactic(by_logarithms, 0.3),
    Tactic(by_bounding, 0.4, simple=True),
    Tactic(by_cases, 0.6, nested=4),
    Tactic(by_induction, 0.6),
    Tactic(by_slope, 0.6, nested=4),
    Tactic(by_both_directions, 0.8),
    Tactic(_by_tangents, 1),
)


def solve(goal: Formula, facts: Sequence[Sequent], effort: float = 1) -> Known:
    """Shows a goal from facts, or raises `NotDerived`. ``effort`` multiplies the work that it may take."""
    context = Context(Budget(WORK * effort), map(derived, facts))
    try:
        known = linearly(context, goal) or _Search(TACTICS)(tidied(context), goal)
    except (Exhausted, Declined):
        known = None
    if not known:
        raise NotDerived("no tactic shows it")
    return known


def prove(goal: Formula, facts: Sequence[Sequent], effort: float = 1) -> Sequent:
    """As `solve`, and derived by the rules."""
    return solve(goal, facts, effort).sequent


def main_steps(known: Known) -> list[tuple[Formula, str]]:
    """The statements that a method other than arithmetic found, each with its method, in the order of the proof."""
    seen: set[Known] = set()

    def visit(step: Known) -> Iterator[tuple[Formula, str]]:
        if step not in seen:
            seen.add(step)
            for reason in step.reasons:
                yield from visit(reason)
            if step.method:
                yield step.statement, step.method

    return list(dict.fromkeys(visit(known)))


@dataclass(frozen=True)
class _Search:
    """A `Prover` with some tactics. ``running`` are those whose goals led here."""

    tactics: Sequence[Tactic]
    running: tuple[Tactic, ...] = ()

    def __call__(self, context: Context, goal: Formula) -> Known | None:
        if goal is TRUE:
            return follows(TRUE)
        if goal.op == "all":
            variables = context.fresh(goal.args[0].sort[:-1])
            known = self(context.defining({}), goal.args[0](*variables))
            return generalised(known, variables) if known else None
        if goal.op == "implies":
            premise, conclusion = goal.args
            known = self(tidied(context.assuming(premise)), conclusion)
            return discharged(known, premise) if known else None
        if goal.op == "and":
            return self._each(context, goal)
        form = simplified_statement(context, goal)
        known = self._by_a_tactic(context, form.new)
        return follows(goal, known, *form.reasons) if known else None

    def _each(self, context: Context, goal: Formula) -> Known | None:
        shown = []
        for part in goal.args:
            if not (known := self(context, part)):
                return None
            shown.append(known)
        return follows(goal, *shown)

    def _by_a_tactic(self, context: Context, goal: Formula) -> Known | None:
        if known := linearly(context, goal):
            return known
        if goal is FALSE:
            return by_arithmetic(context, goal, numerically=True)
        if goal.op == "not" and goal.args[0].op == "and":  # one of several must fail: the last, if the others hold
            *others, last = conjuncts(goal.args[0])
            known = self(context, conjunction(others) >> ~last)
            return follows(goal, known) if known else None
        if goal.op == "not" and goal.args[0].op in _OPPOSITES:
            known = self(context, _OPPOSITES[goal.args[0].op](goal.args[0].args[0]))
            return follows(goal, known) if known else None
        for tactic in self.tactics:
            if self.running.count(tactic) >= tactic.nested:
                continue
            inner = _Search((_ARITHMETIC, _SQUARING) if tactic.simple else self.tactics, (*self.running, tactic))
            with context.budget.at_most(context.budget.left * (tactic.share if len(self.tactics) > 2 else 1)):
                if known := tactic.run(context, goal, inner):
                    return known
        return None


_OPPOSITES: dict[str, Callable[[Formula], Formula]] = {
    "nonnegative": lambda side: side < 0,
    "positive": lambda side: side <= 0,
}
