"""The automatic prover: one table of tactics, which are tried in turn on a goal and on each goal that they make."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from auditor.logic.formulas import FALSE, TRUE, Formula, conjunction, conjuncts
from auditor.logic.sequents import NotDerived, Sequent
from auditor.tactics.base.budget import Budget, Exhausted
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.examples import Examples
from auditor.tactics.base.known import Known, derived, discharged, follows, generalised
from auditor.tactics.base.polynomials import unknowns
from auditor.tactics.cases import by_both_directions, by_cases, by_contraposition, by_the_sign_of_a_sum
from auditor.tactics.matching import parts
from auditor.tactics.numbers.domination import by_domination
from auditor.tactics.numbers.nonlinear import by_arithmetic
from auditor.tactics.numbers.signs import linearly
from auditor.tactics.numbers.simplifying import simplified_statement
from auditor.tactics.numbers.slopes import by_slope
from auditor.tactics.numbers.tidying import tidied
from auditor.tactics.numbers.transforming import by_logarithms, by_squaring, by_weighted_means
from auditor.tactics.sums.gathering import by_bounding, by_reindexing, by_reordering, by_the_innermost_sums
from auditor.tactics.sums.induction import by_induction
from auditor.tactics.sums.limits import by_a_rate
from auditor.tactics.sums.naming import with_named_ranges
from auditor.tactics.sums.recurrences import by_unrolling
from auditor.tactics.sums.termwise import termwise
from auditor.tactics.sums.unfolding import by_unfolding
from auditor.terms.operators import Declined

WORK = 8000
"""The work that one goal may take, in the units of `Budget`."""
MOST_PARTS = 3
"""A goal of several parts gets that work for each, up to so many."""
WORK_ON_ALGEBRA = 400
SHARE_OF_THE_FIRST_FORM = 0.65


class Tactic(NamedTuple):
    """It may take this ``share`` of the work that is left, and be ``nested`` so often within itself.

    The goals of one that is ``simple`` are given only to arithmetic. One that is ``outermost`` is not tried at the
    index of a sum.
    """

    run: Callable[[Context, Formula, Prover], Known | None]
    share: float
    nested: int = 1
    simple: bool = False
    outermost: bool = False


def _arithmetic(context: Context, goal: Formula, prove: Prover) -> Known | None:
    return by_arithmetic(context, goal)


def _by_tangents(context: Context, goal: Formula, prove: Prover) -> Known | None:
    statements = [goal, *(fact.statement for fact in context.facts)]
    has_a_curve = any(unknown.op in ("exp", "log") for statement in statements for unknown in unknowns(statement))
    return by_arithmetic(context, goal, numerically=True) if has_a_curve else None


_ARITHMETIC = Tactic(_arithmetic, 0.4)
_SQUARING = Tactic(by_squaring, 0.3, nested=2, simple=True)
_DOMINATION = Tactic(by_domination, 0.4, nested=2, simple=True)
_SIMPLE = (_ARITHMETIC, _DOMINATION, _SQUARING)
TACTICS = (
    _ARITHMETIC,
    Tactic(by_a_rate, 1),
    Tactic(by_the_innermost_sums, 0.6, outermost=True),
    Tactic(by_unrolling, 0.3, outermost=True),
    Tactic(by_reindexing, 0.25, simple=True),
    Tactic(by_the_sign_of_a_sum, 0.7, nested=4),
    Tactic(termwise, 0.35, nested=3),
    Tactic(by_unfolding, 0.5, nested=2),
    _DOMINATION,
    _SQUARING,
    Tactic(by_logarithms, 0.3),
    Tactic(by_weighted_means, 0.3, simple=True),
    # These two are quick where they work and slow where they fail, so each gets a short turn first.
    Tactic(by_bounding, 0.15, simple=True),
    Tactic(by_induction, 0.15, outermost=True),
    Tactic(by_reordering, 0.3, nested=2),
    Tactic(by_bounding, 0.4, simple=True),
    Tactic(by_cases, 0.6, nested=4),
    Tactic(by_induction, 0.6, outermost=True),
    Tactic(by_slope, 0.6, nested=4),
    Tactic(by_both_directions, 0.8),
    Tactic(by_contraposition, 0.6, outermost=True),
    Tactic(_by_tangents, 1),
)
FROM_OUTSIDE = tuple(tactic for tactic in TACTICS if tactic.run not in (by_the_innermost_sums, by_unrolling))
"""For a short try at a step whose facts may say all that is needed of its inner sums."""


def solve(
    goal: Formula,
    facts: Sequence[Sequent],
    effort: float = 1,
    tactics: Sequence[Tactic] = TACTICS,
    examples: Examples | None = None,
) -> Known:
    """Shows a goal from facts, or raises `NotDerived`.

    ``effort`` multiplies the work that it may take. A caller may already have ``examples`` of the facts.
    """
    n_parts = min(len(conjuncts(goal)), MOST_PARTS)
    context = Context.of(list(map(derived, facts)), Budget(WORK * effort * n_parts), examples)
    try:
        known = with_named_ranges(goal, context.facts, _as_algebra)
        known = known or linearly(context, goal) or _in_either_form(context, goal, tactics)
    except (Exhausted, Declined, RecursionError):
        known = None
    if not known:
        raise NotDerived("no tactic shows it")
    return known


def _as_algebra(goal: Formula, facts: Sequence[Known]) -> Known | None:
    """A short search with the simple tactics. It has a budget of its own, so it takes no work from the full one."""
    context = Context.of(facts, Budget(WORK_ON_ALGEBRA))
    with suppress(Exhausted, Declined):
        if not context.refutes(goal):
            return linearly(context, goal) or _Search(_SIMPLE)(tidied(context.deeper()), goal)
    return None


def _in_either_form(context: Context, goal: Formula, tactics: Sequence[Tactic]) -> Known | None:
    """With logarithms of products taken apart, and with them whole.

    Those that are multiplied together would fall into very many terms, so they are tried whole first.
    """
    long = {part for part in parts(goal) if part.op == "log" and len(unknowns(part.args[0])) > 1}
    monomials = (part for part in parts(goal) if part.op == "product")
    are_multiplied = any(sum(not long.isdisjoint(parts(factor)) for factor in part.args) > 1 for part in monomials)
    ways = [True] if not long else [not are_multiplied, are_multiplied]
    for apart in ways:
        with context.budget.share(1 if apart is ways[-1] else SHARE_OF_THE_FIRST_FORM):
            if known := _Search(tactics)(tidied(replace(context.deeper(), takes_logarithms_apart=apart)), goal):
                return known
    return None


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
    running: tuple[object, ...] = ()

    def __call__(self, context: Context, goal: Formula) -> Known | None:
        if goal is TRUE:
            return follows(TRUE)
        if context.refutes(goal):
            return None
        if goal.op == "all":
            variables = context.fresh(goal.args[0].sort[:-1])
            known = self(context.deeper(), goal.args[0](*variables))
            return generalised(known, variables) if known else None
        if goal.op == "implies":
            premise, conclusion = goal.args
            known = self(tidied(context.assuming(premise)), conclusion)
            return discharged(known, premise) if known else None
        if goal.op == "and":
            return self._each(context, goal)
        form = simplified_statement(context, goal)
        attempt = ("attempt", form.new, len(self.tactics))
        if attempt not in context.worked_out:
            context.worked_out[attempt] = self._by_a_tactic(context, form.new)
        known = context.worked_out[attempt]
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
        if goal.op == "not" and goal.args[0].op in ("nonnegative", "positive"):
            (side,) = goal.args[0].args
            known = self(context, side < 0 if goal.args[0].op == "nonnegative" else side <= 0)
            return follows(goal, known) if known else None
        return self._in_turn(context, goal)

    def _in_turn(self, context: Context, goal: Formula) -> Known | None:
        """A tactic that has two turns takes the second only if its work ran out in the first."""
        finished = set()
        for tactic in self.tactics:
            is_too_deep = self.running.count(tactic.run) >= tactic.nested
            if tactic.run in finished or is_too_deep or (tactic.outermost and context.innermost_index is not None):
                continue
            inner = _Search(_SIMPLE if tactic.simple else self.tactics, (*self.running, tactic.run))
            with context.budget.share(tactic.share), suppress(Declined):
                if known := tactic.run(context, goal, inner):
                    return known
                finished.add(tactic.run)
        return None
