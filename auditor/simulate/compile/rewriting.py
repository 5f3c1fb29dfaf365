"""Equal forms of a term that take the kernel fewer operations at each node."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import filterfalse
from typing import TypeAlias

from auditor.simulate.compile.shape import Shape
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import Term, where
from auditor.terms.operators import POINTWISE
from auditor.theory import run_state as run

Predicate: TypeAlias = Callable[[Term], bool]

_WITHIN_A_PAIR = POINTWISE | {"over_successors", "input"}


def cheapest(term: Term, shape: Shape) -> Term:
    """The cheapest form that is known. No other term changes it, so a plan has the same bits under any monitors."""
    for rule in (_choice_inside, _seeded, _shift_outside):
        term = _everywhere(rule, term, tabulated_in(shape))
    return term


def tabulated_in(shape: Shape) -> Predicate:
    """The test of whether a pass over the nodes can find a value ready, and need not compute it at each."""
    return _is_kept_between_visits if shape.layered else _is_the_same_at_each_step


@lru_cache(maxsize=100_000)
def _is_kept_between_visits(term: Term) -> bool:
    return term.is_static or not term.axes & CELL or is_about_one_pair(term)


def _is_the_same_at_each_step(term: Term) -> bool:
    return term.is_static or not term.axes & Axis.STEP


@lru_cache(maxsize=100_000)
def _everywhere(rule: Callable[[Term, Predicate], Term], term: Term, is_tabulated: Predicate) -> Term:
    """Apply a rule to every subterm. A sum is taken whole, since the rule may suit only some of its summands."""
    if term.is_static:
        return term
    if term.op == "add":
        summands = (_everywhere(rule, summand, is_tabulated) for summand in canonical.operands_of("add", term))
        return rule(canonical.add(summands), is_tabulated)
    return rule(canonical.rebuild(term, tuple(_everywhere(rule, arg, is_tabulated) for arg in term.args)), is_tabulated)


def is_about_one_pair(term: Term) -> bool:
    """Whether it changes only when its pair is visited."""
    if term.is_static or term.axes & (Axis.ACTION | Axis.SUCCESSOR) != Axis.ACTION:
        return False
    is_local = all(part.is_static or part.op in _WITHIN_A_PAIR for part in canonical.walk(term))
    return is_local and run.changes_only_with(term, {run.VISITS, run.ARRIVALS, run.REWARD_TOTAL})


def _shift_outside(extreme: Term, is_tabulated: Predicate) -> Term:
    """min(x + c) is min(x) + c, so that margins that differ by a number share one minimum."""
    if extreme.op != "over_states" or extreme.value == "add":
        return extreme
    rest, shift = _summands(extreme.args[0], lambda summand: bool(summand.axes & CELL))
    return canonical.add([*shift, canonical.rebuild(extreme, (canonical.add(rest),))]) if rest else extreme


def _choice_inside(choice: Term, is_tabulated: Predicate) -> Term:
    """An estimate min(cap, x + y) that is replaced at some pairs: give those another cap, and an infinite x."""
    if choice.op != "where" or is_tabulated(choice):
        return choice
    condition, then, otherwise = choice.args
    for capped, fixed in ((then, otherwise), (otherwise, then)):
        if capped.op != "min" or not all(map(is_tabulated, (condition, fixed, capped.args[0]))):
            continue
        cap, estimate = capped.args
        tabulated, rest = _summands(estimate, is_tabulated)
        if capped is then:
            caps, ready = where(condition, cap, fixed), where(condition, canonical.add(tabulated), math.inf)
        else:
            caps, ready = where(condition, fixed, cap), where(condition, math.inf, canonical.add(tabulated))
        return canonical.apply("min", cap if cap is fixed else caps, canonical.add([ready, *rest]))
    return choice


def _seeded(total: Term, is_tabulated: Predicate) -> Term:
    """x + f * sum(g) is the sum of f * g that starts from x. That pays if f times a count of edges is tabulated."""
    if total.op != "add" or total.axes & Axis.SUCCESSOR:
        return total
    tabulated, rest = _summands(total, is_tabulated)
    if len(rest) != 1:
        return total
    *weights, onward = canonical.operands_of("mul", rest[0])
    if (onward.op, onward.value, len(onward.args)) != ("over_successors", "add", 1):
        return total
    if weights and not is_tabulated(canonical.multiply([*weights, run.ARRIVALS])):
        return total
    summand = canonical.multiply([*weights, onward.args[0]])
    return canonical.make("over_successors", (summand, canonical.add(tabulated)), "add")


def _summands(total: Term, accepts: Predicate) -> tuple[list[Term], list[Term]]:
    """The summands that are accepted, and the others."""
    summands = canonical.operands_of("add", total)
    return list(filter(accepts, summands)), list(filterfalse(accepts, summands))
