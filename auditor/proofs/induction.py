"""Induction that needs no script: on an integer with a lower bound, by the last term of each sum and product."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from auditor.logic.formulas import Formula, conjuncts, substitution, summands
from auditor.logic.sequents import NotDerived
from auditor.logic.sorts import INTEGER
from auditor.proofs.numbers import exp_of_sum, log_tangent
from auditor.proofs.sums import last_term
from auditor.tactics.facts import Fact, Reason, definition
from auditor.tactics.matching import parts
from auditor.tactics.proof import Proof

MOST_PAIRS = 6


def unfolded(*values: Formula) -> Reason:
    """Each sum and product in these has one term more than a shorter one, or else is empty."""
    inside = dict.fromkeys(each for value in values for each in parts(value))
    sums = [each.args for each in inside if each.op == "sum"]
    return [[(last_term(n - 1, term), last_term(n, term)) for term, n in sums], definition(*inside)]


def by_induction(p: Proof, goal: Formula, premises: Sequence[Formula]) -> Fact:
    """``premises`` are searched for lower bounds. Raises `NotDerived`."""
    if goal.op == "all":
        return p.have(goal, lambda *values: _inside(p, goal.args[0](*values), premises))
    with suppress(NotDerived):
        return p.have(goal, unfolded(goal))
    for index, first in _lower_bounds(goal, premises):
        with suppress(NotDerived):
            return _from(p, goal, index, first)
    raise NotDerived("no induction shows it")


def _inside(p: Proof, goal: Formula, premises: Sequence[Formula]) -> Fact:
    known, conclusion = (conjuncts(goal.args[0]), goal.args[1]) if goal.op == "implies" else ((), goal)
    return by_induction(p, conclusion, [*known, *premises])


def _lower_bounds(goal: Formula, premises: Sequence[Formula]) -> Iterator[tuple[Formula, Formula]]:
    for room in (
        each.args[0] - (each.op == "positive") * 1 for each in premises if each.op in ("nonnegative", "positive")
    ):
        for index, sign in summands(room) if room.sort == INTEGER else ():
            if sign == 1 and index.op == "variable" and index in goal.free and index not in (index - room).free:
                yield index, index - room


def _from(p: Proof, goal: Formula, index: Formula, first: Formula) -> Fact:
    """The signs of its sums and products are tried first, since the step may need them."""
    known: list[Fact] = []
    for each in (each for each in parts(goal) if each.op in ("sum", "call") and index in each.free):
        with suppress(NotDerived):
            known.append(_upward(p, each >= 0, index, first, known))
    return p.have(goal, _upward(p, goal, index, first, known)(index - first))


def _upward(p: Proof, goal: Formula, index: Formula, first: Formula, known: Sequence[Fact]) -> Fact:
    def after(steps: Formula | int) -> Formula:
        return substitution({index: first + steps})(goal)

    def step(steps: Formula, earlier: Fact) -> Reason:
        both = dict.fromkeys([*parts(after(steps)), *parts(after(steps + 1))])
        logs, exps = (
            list(permutations((e.args[0] for e in both if e.op == op), 2))[:MOST_PAIRS] for op in ("log", "exp")
        )
        laws: Reason = [log_tangent(x=x, y=y) for x, y in logs], [exp_of_sum(x, y - x) for x, y in exps]
        within = p.have((steps >= 0) & (first + steps + 1 <= index))  # nonlinear arithmetic knows no integers
        return earlier, within, [each(steps) for each in known], unfolded(after(steps + 1)), laws

    return p.upward(index - first, after, unfolded(substitution({index: first - 1})(goal), after(0)))(step)
