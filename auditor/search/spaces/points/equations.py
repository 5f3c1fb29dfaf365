"""Solving the equations among a claim's premises, which a drawn point would never meet by chance."""

from collections.abc import Mapping, Sequence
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
    """Those that are linear in some unknowns together, which are sought among the ``variables`` in that order."""

    def __init__(self, problem: Problem, variables: Sequence[Term]) -> None:
        by_formula = [each.premise for each in definitions(problem) if each.formula and _is_irrational(each.formula)]
        premises = [p for p in problem.assumptions if p.comparison == "eq" and is_plain(p) and p not in by_formula]
        self._constants, self._residuals = problem.constants, [each.left - each.right for each in premises]
        self.unknowns: list[Term] = []
        for variable in (each for each in variables if each in canonical.inputs_of(*self._residuals)):
            if all(degree(each, frozenset({*self.unknowns, variable})) <= 1 for each in self._residuals):
                self.unknowns.append(variable)

    def solved(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """With as few entries changed as it takes. A point for which that fails comes back as it is."""
        entries = {
            each.value.name: np.atleast_1d(np.array(values[each.value.name], dtype=object)) for each in self.unknowns
        }
        places = [(name, index) for name, each in entries.items() for index in range(len(each))]
        if not places:
            return dict(values)
        rows = self._rows(values, entries, places)
        rows = rows[[all(isinstance(entry, fmpq) for entry in row) and len(set(row)) > 1 for row in rows]]
        if not len(rows):
            return dict(values)
        reduced, rank = fmpq_mat(np.hstack([rows[:, 1:] - rows[:, :1], -rows[:, :1]]).tolist()).rref()
        for *coefficients, change in reduced.tolist()[:rank]:
            for (name, index), _ in [each for each in zip(places, coefficients, strict=True) if each[1]][:1]:
                entries[name][index] += as_fraction(change)
        shaped = {name: tuple(each) if isinstance(values[name], tuple) else each[0] for name, each in entries.items()}
        return {**values, **shaped}

    def _rows(self, values: Mapping[str, Any], entries: Mapping[str, Any], places: list[tuple[str, int]]) -> Any:
        """Each residual at the point, and then with one unknown entry raised by 1; shape (equation, 1 + place)."""
        cases = {name: np.tile(each, (1 + len(places), 1)) for name, each in entries.items()}
        for case, (name, index) in enumerate(places, 1):
            cases[name][case, index] += 1
        point = Point(BALLS, {**values, **self._constants, **cases})
        laws = [each for each in self.unknowns if each.value.sort == "probability"]
        totals = [canonical.over("over_successors", "add", each) - 1 for each in laws]
        found = (point(each) for each in (*self._residuals, *totals))
        return np.vstack([np.broadcast_to(each, (1 + len(places), each.shape[1])).T for each in found])


def _is_irrational(formula: Term) -> bool:
    return any(part.op in ("sqrt", "log", "exp", "pow", "times_pi") for part in canonical.walk(formula))


def is_plain(premise: Condition) -> bool:
    """Whether it always applies, and reads no family."""
    return premise.guard is TRUE and all(each.op != "entry" for each in canonical.walk(*premise.parts))


@lru_cache(maxsize=4096)
def degree(term: Term, unknowns: frozenset[Term | Key], in_pieces: bool = False) -> int:
    """2 stands for anything but linear, or linear ``in_pieces``."""
    degrees = [degree(each, unknowns, in_pieces) for each in term.args]
    joins = term.value if term.op in ("over_successors", "series") else term.op
    if joins == "add" or (in_pieces and joins in ("min", "max", "abs")):
        return max(degrees)
    if term.op == "where":
        return max(2 * bool(degrees[0]), *degrees[1:])
    own = term in unknowns or (term.op == "entry" and term.value in unknowns)
    return own + (sum(degrees) if term.op == "mul" else 2 * any(degrees))
