"""Unrolling a linear recurrence: from each entry of a sequence to any later or earlier one."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from auditor.logic.formulas import Formula, abstracted, constant, substitution
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.instances import opened
from auditor.tactics.base.known import Known, discharged, generalised
from auditor.tactics.base.polynomials import RELATIONS, atoms, divided
from auditor.tactics.lemmas import products
from auditor.tactics.numbers.signs import holds
from auditor.tactics.numbers.tidying import tidied


class _Recurrence(NamedTuple):
    """For each k that is ``allowed``, level(k + direction) <= rate * level(k) + added(k)."""

    allowed: Formula
    level: Formula
    direction: int
    rate: Formula
    added: Formula


def by_unrolling(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """Each recurrence gives way to its unrolled form, which says as much and leads to no further entries."""
    general = []
    for rule in context.general:
        unrolled = [_unrolled(context, recurrence, prove) for recurrence in _recurrences(rule.statement)]
        general += list(filter(None, unrolled)) or [rule]
    if general == list(context.general):
        return None
    return prove(tidied(context.with_only([*context.facts, *general])), goal)


def _recurrences(general: Formula) -> Iterator[_Recurrence]:
    variables, body = opened(general)
    if len(variables) != 1 or variables[0].sort != INTEGER or body.op != "implies":
        return
    (index,), (allowed, relation) = variables, body.args
    if relation.op not in RELATIONS:
        return
    entries = [atom for atom in atoms(relation.args[0]) if atom.op == "call" and index in atom.free]
    for old, new in permutations(entries, 2):
        for direction in (1, -1):
            if substitution({index: index + direction})(old) is not new:
                continue
            weight, rest = divided(relation.args[0], new)
            if not (scale := constant(weight)) or (direction == -1 and relation.op == "zero"):
                continue
            rate, added = divided(-rest / scale, old)
            if index in rate.free or (constant(rate) == 1 and (direction == -1 or index in added.free)):
                continue
            for sign in (1, -1) if relation.op == "zero" else (1 if scale < 0 else -1,):
                level = abstracted([index], old * sign)
                yield _Recurrence(
                    abstracted([index], allowed), level, direction, rate, abstracted([index], added * sign)
                )


def _unrolled(context: Context, recurrence: _Recurrence, prove: Prover) -> Known | None:
    allowed, level, direction, rate, added = recurrence
    is_monotone = holds(context, rate >= 0)
    if not is_monotone:
        return None
    first, last = context.fresh([INTEGER, INTEGER])
    steps = (last - first) * direction
    premise = (steps >= 1) & allowed(first) & allowed(last - direction)
    inside = context.assuming(premise)
    place = inside.over(steps)
    levels = abstracted([place.at], level(first + direction * place.at))
    step = added(first + direction * place.at)
    recurs, is_even = levels(place.at + 1) <= rate * levels(place.at) + step, place.at not in step.free
    each = prove(place.context, recurs if is_even else recurs & (step >= 0))
    has_steps = holds(inside, steps >= 0)
    if not (each and has_steps):
        return None
    given = place.everywhere(each), is_monotone, has_steps
    if is_even:
        unrolled = products.unrolled.given(*given, n=steps, f=levels, x=rate, y=step)
    else:
        unrolled = products.unrolled_with_steps.given(*given, n=steps, f=levels, x=rate, g=abstracted([place.at], step))
    return generalised(discharged(unrolled, premise), [first, last]).by("unrolling a recurrence")
