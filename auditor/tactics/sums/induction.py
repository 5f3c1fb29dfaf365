"""Induction on an integer that has a bound, up from below or down from above."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from auditor.logic.formulas import Formula, abstracted, constant, lift, substitution
from auditor.logic.notation import between
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known, discharged, follows, inducted
from auditor.tactics.base.polynomials import ZERO, divided
from auditor.tactics.base.ranges import Range, range_of
from auditor.tactics.matching import parts
from auditor.tactics.numbers.nonlinear import by_arithmetic
from auditor.tactics.numbers.signs import holds, linearly
from auditor.tactics.numbers.simplifying import simplified_statement, with_its_last_term
from auditor.tactics.numbers.tidying import tidied
from auditor.tactics.sums.adding import sums_in

SHARE_OF_AN_ATTEMPT = 0.6
PEELING_ROUNDS = 3


class _Start(NamedTuple):
    """The variable starts at ``first``, and goes up if the direction is 1, or down if it is -1."""

    variable: Formula
    first: Formula
    direction: int


def by_induction(context: Context, goal: Formula, prove: Prover) -> Known | None:
    for invariant, start in product([*_stronger(context, goal), goal], dict.fromkeys(_starts(context, goal))):
        with context.budget.share(SHARE_OF_AN_ATTEMPT):
            if (known := _from(context, invariant, start, prove)) and (whole := by_arithmetic(context, goal, [known])):
                return whole
    return None


def _stronger(context: Context, goal: Formula) -> Iterator[Formula]:
    """The goal with the last term of one sum to spare, which a sum that nearly telescopes needs in its next step."""
    wholes = sums_in(context, [goal]) if goal.op == "nonnegative" else []
    for whole in wholes:
        weight, _ = divided(goal.args[0], whole.whole)
        is_shifted = any(other is not whole and other.term.free == whole.term.free for other in wholes)
        if is_shifted and (constant(weight) or 0) > 0:
            stronger = goal.args[0] >= weight * whole.term(whole.size - 1)
            if (
                context.has_examples
                and not context.refutes(stronger)
                and holds(context, whole.term(whole.size - 1) >= 0)
            ):
                yield stronger


def _starts(context: Context, goal: Formula) -> Iterator[_Start]:
    """Each variable that stands in an index or in the end of a range, with each of its bounds."""
    counted = [part.args[0] for part in parts(goal) if part.op == "exp"]
    for part in sorted((part for part in parts(goal) if part.op in ("sum", "call")), key=_is_an_extreme):
        counted += part.args[1:]
    variables = [part for arg in counted for part in parts(arg) if part.op == "variable" and part.sort == INTEGER]
    for direction in (1, -1):
        for variable in dict.fromkeys(variables):
            for fact in context.facts:
                if fact.statement.op not in ("nonnegative", "positive") or fact.statement.args[0].sort != INTEGER:
                    continue
                room = fact.statement.args[0] - (1 if fact.statement.op == "positive" else 0)
                slope, rest = divided(room, variable)
                if constant(slope) == direction and variable not in rest.free:
                    yield _Start(variable, -direction * rest, direction)
            if direction == 1 and linearly(context, variable >= 0):
                yield _Start(variable, ZERO, 1)


def _is_an_extreme(atom: Formula) -> bool:
    """The size of a minimum or a maximum is seldom the integer to go by."""
    whole = range_of(atom)
    return whole is not None and whole.op in ("min", "max")


def _from(context: Context, goal: Formula, start: _Start, prove: Prover) -> Known | None:
    (count,) = context.fresh([INTEGER])
    so_far = substitution({start.variable: start.first + start.direction * count})(goal)
    after = abstracted([count], so_far)
    last = (start.variable - start.first) * start.direction
    base = prove(context, after(lift(0)))
    if not base:
        return None
    premise = between(count, last) & so_far
    inside = _peeling(context.assuming(premise), count, so_far & after(count + 1))
    step = prove(tidied(inside), after(count + 1))
    is_in_range = linearly(context, last >= 0)
    if not (step and is_in_range):
        return None
    bounded = (count <= last) >> so_far
    whole = inducted(count, bounded, follows((last >= 0) >> after(0), base), discharged(step, premise), last)
    return follows(goal, whole, is_in_range).by("induction")


def _peeling(context: Context, count: Formula, statement: Formula) -> Context:
    """The context in which each range is rewritten as the shortest one with its term, and the terms after that."""
    for _ in range(PEELING_ROUNDS):
        found = (range_of(part) for part in parts(simplified_statement(context, statement).new) if count in part.free)
        ranges = [whole for whole in found if whole]
        definitions = {}
        for whole in ranges:
            if any(_is_longer(whole, other) for other in ranges) and (equal := with_its_last_term(context, whole)):
                definitions[whole.whole] = equal.known
        if not definitions:
            break
        context = context.defining(definitions)
    return context


def _is_longer(whole: Range, other: Range) -> bool:
    return whole.op == other.op and whole.term is other.term and (constant(whole.size - other.size) or 0) > 0
