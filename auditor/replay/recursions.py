"""Values of an MDP that a point cannot list, because they are irrational or undefined.

A point lists rationals, and their equations are then checked. Where it leaves a table of values out, that table is
worked out here, in balls that are sure to hold it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from flint import arb, arb_mat

from auditor.numbers.arithmetic import BALLS, YES
from auditor.replay.points import Point
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, Key, Term
from auditor.terms.operators import PARTIAL
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

ValueTables: TypeAlias = dict[Key, dict[str, Any]]

_IRRATIONAL = PARTIAL | {"exp", "times_pi"}


def worked_out(problem: Problem, given: Mapping[str, Any]) -> ValueTables:
    """The tables that the point leaves out or cannot have, by their entries. An entry that is not defined is NaN."""
    definitions = [premise for premise in problem.assumptions if premise.is_a_definition]
    if not any(map(_may_be_irrational, canonical.walk(*(premise.right for premise in definitions)))):
        return {}
    values, tables = dict(given), {}
    with BALLS.context():
        for key in dict.fromkeys(premise.left.value for premise in definitions):  # each reads only earlier ones
            equations = [premise for premise in definitions if premise.left.value == key]
            sides = _right_sides(equations, values)
            is_listed = all(name in values and is_finite(side) for name, side in sides.items())
            if not is_listed and (table := _solution(key, equations, list(sides), values)):
                tables[key] = table
                values |= table
    return tables


def is_finite(value: Any) -> bool:
    return bool(arb(value).is_finite())


def _may_be_irrational(term: Term) -> bool:
    return term.op in _IRRATIONAL or term is ENDLESS


def _right_sides(equations: Sequence[Condition], values: Mapping[str, Any]) -> dict[str, Any]:
    """What the equations give for each entry, when the table and all else have these values."""
    return dict(side for equation in equations for side in _sides_of(equation, Point(BALLS, values)))


def _sides_of(equation: Condition, point: Point) -> Iterator[tuple[str, Any]]:
    if not (cells := point.over(equation.spans)):
        return
    terms = (equation.guard, equation.right, *equation.left.args)
    columns = [np.broadcast_to(cells(term)[:, 0], cells.n_cases) for term in terms]
    for applies, value, *place in zip(*columns, strict=True):
        if applies == YES:
            yield equation.left.value.at(int(index.p) for index in place), value


def _solution(
    key: Key, equations: Sequence[Condition], names: Sequence[str], values: Mapping[str, Any]
) -> dict[str, Any] | None:
    """Step by step if it has a last or a first step, and otherwise as a linear system."""
    if any(key not in _families(equation.right) for equation in equations):
        return _by_steps(equations, names, values)
    at_zero = _right_sides(equations, {**values, **dict.fromkeys(names, 0)})
    if not all(map(is_finite, at_zero.values())):
        return dict.fromkeys(names, BALLS.undefined)
    if all(_is_affine(equation.right, key) for equation in equations):
        with suppress(ZeroDivisionError):
            return _by_elimination(equations, at_zero, values)
    return None


def _by_steps(equations: Sequence[Condition], names: Sequence[str], values: Mapping[str, Any]) -> dict[str, Any]:
    """An entry stays undefined until all that it reads is known."""
    table, known = dict.fromkeys(names, BALLS.undefined), -1
    while (count := sum(map(is_finite, table.values()))) > known:
        table, known = _right_sides(equations, {**values, **table}), count
    return table


def _by_elimination(
    equations: Sequence[Condition], at_zero: Mapping[str, Any], values: Mapping[str, Any]
) -> dict[str, Any]:
    names = list(at_zero)
    system = arb_mat(len(names), len(names))
    for column, raised in enumerate(names):
        at_unit = _right_sides(equations, {**values, **{name: int(name == raised) for name in names}})
        for row, name in enumerate(names):
            system[row, column] = int(row == column) - (at_unit[name] - at_zero[name])
    solution = system.solve(arb_mat([[at_zero[name]] for name in names]))
    return {name: solution[row, 0] for row, name in enumerate(names)}


def _families(term: Term) -> set[Key]:
    return {part.value for part in canonical.walk(term) if part.op == "entry"}


def _is_affine(term: Term, key: Key) -> bool:
    reading = [arg for arg in term.args if key in _families(arg)]
    if not reading:
        return True
    adds = term.op == "add" or (term.op == "series" and term.value == "add")
    scales = (term.op == "mul" and sum(key in _families(arg) for arg in term.args) == 1) or (
        term.op == "where" and key not in _families(term.args[0])
    )
    return (adds or scales) and all(_is_affine(arg, key) for arg in reading)
