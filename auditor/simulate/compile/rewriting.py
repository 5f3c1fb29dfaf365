"""Equal forms of a term that take the kernel fewer operations at each node."""

import math
from collections.abc import Callable
from functools import lru_cache

from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import Term, where
from auditor.terms.operators import POINTWISE
from auditor.theory import run_state as run

_WITHIN_A_PAIR = POINTWISE | {"over_successors", "input"}


def cheapest(term: Term, layered: bool) -> Term:
    """It depends on nothing but the term, so that a plan has the same bits whatever is monitored beside it."""
    for rule in (_choice_inside, _seeded, _shift_outside):
        term = _everywhere(rule, term, layered)
    return term


@lru_cache(maxsize=100_000)
def _everywhere(rule: Callable[[Term, bool], Term], term: Term, layered: bool) -> Term:
    """A sum is taken whole, since a rule may not apply to it where it would to some of its summands."""
    if term.is_static:
        return term
    if term.op == "add":
        return rule(
            canonical.add(_everywhere(rule, each, layered) for each in canonical.operands_of("add", term)), layered
        )
    return rule(canonical.rebuild(term, tuple(_everywhere(rule, arg, layered) for arg in term.args)), layered)


@lru_cache(maxsize=100_000)
def is_tabulated(term: Term, layered: bool) -> bool:
    """Whether a pass over the nodes can find the value ready, and need not compute it at each."""
    if term.is_static or not term.axes & CELL:
        return True
    return is_about_one_pair(term) if layered else not term.axes & Axis.STEP


def is_about_one_pair(term: Term) -> bool:
    """Whether it changes only when its pair is visited."""
    if term.is_static or term.axes & (Axis.ACTION | Axis.SUCCESSOR) != Axis.ACTION:
        return False
    is_local = all(each.is_static or each.op in _WITHIN_A_PAIR for each in canonical.walk(term))
    return is_local and run.changes_only_with(term, {run.VISITS, run.ARRIVALS, run.REWARD_TOTAL})


def _shift_outside(extreme: Term, layered: bool) -> Term:
    """min(x + c) is min(x) + c, so that margins that differ by a number share one minimum."""
    if extreme.op != "over_states" or extreme.value == "add":
        return extreme
    parts = canonical.operands_of("add", extreme.args[0])
    shift, rest = [each for each in parts if not each.axes & CELL], [each for each in parts if each.axes & CELL]
    return canonical.add([*shift, canonical.rebuild(extreme, (canonical.add(rest),))]) if rest else extreme


def _choice_inside(choice: Term, layered: bool) -> Term:
    """An estimate min(cap, x + y) that is replaced at some pairs: give those another cap, and an infinite x."""
    if choice.op != "where" or is_tabulated(choice, layered):
        return choice
    condition, *branches = choice.args
    for side, (capped, fixed) in zip((1, -1), (branches, branches[::-1]), strict=True):
        if capped.op == "min" and all(is_tabulated(each, layered) for each in (condition, fixed, capped.args[0])):
            cap, parts = capped.args[0], canonical.operands_of("add", capped.args[1])
            ready = canonical.add(each for each in parts if is_tabulated(each, layered))
            rest = [each for each in parts if not is_tabulated(each, layered)]
            estimate = canonical.add([where(condition, *(ready, math.inf)[::side]), *rest])
            return canonical.apply("min", cap if cap is fixed else where(condition, *(cap, fixed)[::side]), estimate)
    return choice


def _seeded(total: Term, layered: bool) -> Term:
    """x + f * sum(g) is the sum of f * g that starts from x, and in a stationary MDP f * g is tabulated."""
    if total.op != "add" or total.axes & Axis.SUCCESSOR:
        return total
    parts = canonical.operands_of("add", total)
    rest = [each for each in parts if not is_tabulated(each, layered)]
    if len(rest) != 1:
        return total
    *weights, onward = canonical.operands_of("mul", rest[0])
    if (onward.op, onward.value, len(onward.args)) != ("over_successors", "add", 1):
        return total
    if weights and (layered or canonical.axes_of(weights) & Axis.STEP):
        return total
    start = canonical.add(each for each in parts if each is not rest[0])
    return canonical.make("over_successors", (canonical.multiply([*weights, onward.args[0]]), start), "add")
