"""Solving the equations among a claim's premises, which a drawn point would never meet by chance."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from auditor.numbers.arithmetic import BALLS, as_fraction
from auditor.replay.points import Point
from auditor.replay.roots import definitions
from auditor.terms import canonical
from auditor.terms.canonical import TRUE, Key, Term
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


class Equations:
    """The plain equations, with unknowns in which they are linear together. Earlier ``variables`` are preferred."""

    def __init__(self, problem: Problem, variables: Sequence[Term]) -> None:
        irrational = [
            found.premise for found in definitions(problem) if found.formula and _is_irrational(found.formula)
        ]
        self._constants = problem.constants
        self._residuals = [
            premise.left - premise.right
            for premise in problem.assumptions
            if premise.comparison == "eq" and is_plain(premise) and premise not in irrational
        ]
        self._unknowns: list[Term] = []
        for variable in filter(canonical.inputs_of(*self._residuals).__contains__, variables):
            if all(degree(residual, frozenset({*self._unknowns, variable})) <= 1 for residual in self._residuals):
                self._unknowns.append(variable)

    def solved(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Change as few entries as it takes. A point for which that fails comes back as it is."""
        if not self._unknowns:
            return dict(values)
        names = [unknown.value.name for unknown in self._unknowns]
        entries = {name: np.atleast_1d(np.array(values[name], dtype=object)) for name in names}
        places = [(name, index) for name in names for index in range(len(entries[name]))]
        rows = [
            [*(moved - residual for moved in others), -residual]
            for residual, *others in self._residuals_around(values, entries, places)
            if all(isinstance(entry, fmpq) for entry in (residual, *others)) and {*others} != {residual}
        ]
        for column, change in solution(rows):
            name, index = places[column]
            entries[name][index] += as_fraction(change)
        found = {name: tuple(entries[name]) if isinstance(values[name], tuple) else entries[name][0] for name in names}
        return {**values, **found}

    def _residuals_around(
        self, values: Mapping[str, Any], entries: Mapping[str, Any], places: list[tuple[str, int]]
    ) -> Any:
        """Each residual at the point, and then with one unknown entry raised by 1; shape (equation, 1 + place)."""
        cases = {name: np.tile(vector, (1 + len(places), 1)) for name, vector in entries.items()}
        for case, (name, index) in enumerate(places, 1):
            cases[name][case, index] += 1
        point = Point(BALLS, {**values, **self._constants, **cases})
        distributions = [unknown for unknown in self._unknowns if unknown.value.sort == "probability"]
        totals = [canonical.over("over_successors", "add", weights) - 1 for weights in distributions]
        found = map(point, (*self._residuals, *totals))
        return np.vstack([np.broadcast_to(residual, (1 + len(places), residual.shape[1])).T for residual in found])


def solution(rows: Sequence[Sequence[Any]]) -> Iterator[tuple[int, Any]]:
    """Solve linear equations, each given as its coefficients and then its right side.

    It gives the column and the value of each unknown that is not left at 0. Those are the earliest that will do.
    """
    if not rows:
        return
    reduced, rank = fmpq_mat(rows).rref()
    for *coefficients, value in reduced.tolist()[:rank]:
        column = next((column for column, coefficient in enumerate(coefficients) if coefficient), None)
        if column is not None:
            yield column, value


def _is_irrational(formula: Term) -> bool:
    return any(part.op in ("sqrt", "log", "exp", "pow", "times_pi") for part in canonical.walk(formula))


def is_plain(premise: Condition) -> bool:
    """Whether a premise always applies, and reads no family."""
    return premise.guard is TRUE and all(term.op != "entry" for term in canonical.walk(*premise.parts))


@lru_cache(maxsize=4096)
def degree(term: Term, unknowns: frozenset[Term | Key], in_pieces: bool = False) -> int:
    """Give 0 if a term reads no unknown, 1 if it is linear in them, and more otherwise.

    With ``in_pieces``, a minimum or a maximum of linear terms counts as linear.
    """
    degrees = [degree(operand, unknowns, in_pieces) for operand in term.args]
    joins = term.value if term.op in ("over_successors", "series") else term.op
    if joins == "add" or (in_pieces and joins in ("min", "max", "abs")):
        return max(degrees)
    if term.op == "mul":
        return sum(degrees)
    if term.op == "where" and not degrees[0]:
        return max(degrees)
    if any(degrees):
        return 2
    return int(term in unknowns or (term.op == "entry" and term.value in unknowns))
