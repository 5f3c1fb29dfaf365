"""A claim about families at fixed sizes, with each sum written out and each entry a number of its own."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial

from auditor.search.spaces.points.grids import EntryGrid
from auditor.search.spaces.points.slopes import Blocked, Indices
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.operators import POINTWISE
from auditor.theory.conditions import Condition


class Unrolled:
    """It raises `Blocked` for what has no such form, as a determinant or an endless sum."""

    def __init__(self, grid: EntryGrid) -> None:
        self._grid = grid
        self._done: dict[tuple[Term, frozenset[tuple[Term, int]]], Term] = {}

    def __call__(self, term: Term, at: Indices) -> Term:
        read = canonical.free_inputs(term)
        key = term, frozenset(item for item in at.items() if item[0] in read)
        if key not in self._done:
            self._done[key] = self._written(term, at)
        return self._done[key]

    def cells(self, condition: Condition) -> Iterator[Condition]:
        """One condition for each value of the indices."""
        for at in self._grid.cells(condition.spans, {}):
            yield condition.map(partial(self, at=at))

    def _written(self, term: Term, at: Indices) -> Term:
        fixed: Mapping[str, Fraction] = self._grid.fixed
        reading = self._grid.reading
        match term.op:
            case "const":
                return term
            case "input" if not term.axes:
                return canonical.term(at[term] if term in at else fixed.get(term.value.name, term))
            case "entry":
                name = reading.name(term, at)
                return canonical.variable(name) if name in self._grid.places else canonical.term(0)
            case "series" if term.value in ("add", "mul", "min", "max"):
                body, index, first, last = term.args
                parts = [self(body, {**at, index: value}) for value in reading.between(first, last, at)]
                if term.value in ("add", "mul"):
                    return canonical.add(parts) if term.value == "add" else canonical.multiply(parts)
                if parts:
                    return canonical.extreme(term.value, parts)
            case "where" if not canonical.free_inputs(condition := self(term.args[0], at)):
                return self(term.args[1 if reading(condition, {}) else 2], at)
            case op if op in POINTWISE:
                written = canonical.rebuild(term, tuple(self(arg, at) for arg in term.args))
                is_decided = written.sort == "truth" and not canonical.free_inputs(written)
                return canonical.TRUE if is_decided and reading(written, {}) else written
        raise Blocked
