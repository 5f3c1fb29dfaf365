"""Values of an MDP that a point cannot list, because they are irrational or undefined.

A point lists rationals, and their equations are then checked. Where it leaves a table of values out, that table is
worked out here, in balls that are sure to hold it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from flint import arb_mat

from auditor.numbers.arithmetic import BALLS, YES
from auditor.numbers.balls import is_finite
from auditor.replay.points import Point
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, Key, Term
from auditor.terms.operators import PARTIAL
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

Entries: TypeAlias = dict[str, Any]
ValueTables: TypeAlias = dict[Key, Entries]

_IRRATIONAL = PARTIAL | {"exp", "times_pi"}


def worked_out(problem: Problem, given: Mapping[str, Any]) -> ValueTables:
    """The tables that the point leaves out or cannot have. An entry that is not defined is NaN."""
    values, tables = dict(given), {}
    for key, equations in _equations_by_table(problem).items():
        with BALLS.context():
            sides = _right_sides(equations, values)
            if all(name in values and is_finite(side) for name, side in sides.items()):
                continue
            table = _solution(key, equations, list(sides), values)
        if table:
            tables[key] = table
            values |= table
    return tables


@lru_cache(maxsize=1024)
def families_in(term: Term) -> frozenset[Key]:
    """The families of which a term reads an entry."""
    return frozenset(part.value for part in canonical.walk(term) if part.op == "entry")


@lru_cache(maxsize=64)
def _equations_by_table(problem: Problem) -> dict[Key, list[Condition]]:
    """The equations that define each table, which read only it and earlier ones. None are needed for rationals."""
    definitions = [premise for premise in problem.assumptions if premise.is_a_definition]
    parts = canonical.walk(*(premise.right for premise in definitions))
    if not any(part.op in _IRRATIONAL or part is ENDLESS for part in parts):
        return {}
    by_table: dict[Key, list[Condition]] = {}
    for premise in definitions:
        by_table.setdefault(premise.left.value, []).append(premise)
    return by_table


def _right_sides(equations: Sequence[Condition], values: Mapping[str, Any]) -> Entries:
    """What the equations give for each entry, when the table and all else have these values."""
    point, sides = Point(BALLS, values), {}
    for equation in equations:
        cells = point.over(equation.spans)
        if cells is None:
            continue
        terms = (equation.guard, equation.right, *equation.left.args)
        columns = [np.broadcast_to(cells(term)[:, 0], cells.n_cases) for term in terms]
        for applies, value, *place in zip(*columns, strict=True):
            if applies == YES:
                sides[equation.left.value.at(int(index.p) for index in place)] = value
    return sides


def _solution(
    key: Key, equations: Sequence[Condition], names: Sequence[str], values: Mapping[str, Any]
) -> Entries | None:
    """Solve for a table step by step if it has a last or a first step, and otherwise as a linear system."""
    if any(key not in families_in(equation.right) for equation in equations):
        return _by_steps(equations, names, values)
    at_zero = _right_sides(equations, {**values, **dict.fromkeys(names, 0)})
    if not all(map(is_finite, at_zero.values())):
        return dict.fromkeys(names, BALLS.undefined)
    if all(_is_affine(equation.right, key) for equation in equations):
        with suppress(ZeroDivisionError):
            return _by_elimination(equations, at_zero, values)
    return None


def _by_steps(equations: Sequence[Condition], names: Sequence[str], values: Mapping[str, Any]) -> Entries:
    """Apply the equations until no further entry becomes known. An entry is undefined until all that it reads is."""
    table, n_known = dict.fromkeys(names, BALLS.undefined), 0
    while True:
        table = _right_sides(equations, {**values, **table})
        n_before, n_known = n_known, sum(map(is_finite, table.values()))
        if n_known <= n_before:
            return table


def _by_elimination(equations: Sequence[Condition], at_zero: Entries, values: Mapping[str, Any]) -> Entries:
    """Solve x = b + A x. The right sides are b at x = 0, and b plus a column of A at each unit vector."""
    names = list(at_zero)
    system = arb_mat(len(names), len(names))
    for column, raised in enumerate(names):
        at_unit = _right_sides(equations, {**values, **{name: int(name == raised) for name in names}})
        for row, name in enumerate(names):
            system[row, column] = int(row == column) - (at_unit[name] - at_zero[name])
    solution = system.solve(arb_mat([[at_zero[name]] for name in names]))
    return {name: solution[row, 0] for row, name in enumerate(names)}


def _is_affine(term: Term, key: Key) -> bool:
    """Whether a term is a constant plus multiples of the family's entries."""
    reading = [arg for arg in term.args if key in families_in(arg)]
    if not reading:
        return True
    match term.op:
        case "add":
            is_linear = True
        case "series":
            is_linear = term.value == "add"
        case "mul":
            is_linear = len(reading) == 1
        case "where":
            is_linear = key not in families_in(term.args[0])
        case _:
            is_linear = False
    return is_linear and all(_is_affine(arg, key) for arg in reading)
