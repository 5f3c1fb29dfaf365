"""A claim at fixed sizes, with each sum written out, and each entry and each outcome's value a number of its own."""

from collections.abc import Iterator
from functools import partial

from auditor.search.spaces.points.families.grid import Grid
from auditor.search.spaces.points.families.reading import Blocked, Indices
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.operators import POINTWISE
from auditor.theory.conditions import Condition

N_OUTCOMES = 3

# The index of a distribution's outcomes.
OUTCOME = canonical.variable("the outcome", sort="integer")


def at_outcome(vector: str, outcome: int) -> str:
    """Name the value that a vector has at one outcome."""
    return f"{vector} at outcome {outcome}"


class Unrolled:
    """Writes terms out. It raises `Blocked` for what has no such form, as a determinant or an endless sum."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._done: dict[tuple[Term, frozenset[tuple[Term, int]]], Term] = {}

    def __call__(self, term: Term, at: Indices) -> Term:
        read = canonical.free_inputs(term)
        key = term, frozenset(item for item in at.items() if item[0] in read or (item[0] is OUTCOME and term.axes))
        if key not in self._done:
            self._done[key] = self._written(term, at)
        return self._done[key]

    def cells(self, condition: Condition) -> Iterator[Condition]:
        """Give one condition for each value of the indices, and for each outcome."""
        for cell in self._grid.cells(condition.spans, {}):
            for at in at_each_outcome(condition.violated, cell):
                yield condition.map(partial(self, at=at))

    def _written(self, term: Term, at: Indices) -> Term:
        read = self._grid.read
        match term.op:
            case "const":
                return term
            case "input" if term.axes:
                return canonical.variable(at_outcome(term.value.name, at.get(OUTCOME, 0)))
            case "input":
                return canonical.term(at[term] if term in at else self._grid.fixed.get(term.value.name, term))
            case "entry":
                name = read.name(term, at)
                return canonical.variable(name) if name in self._grid.places else canonical.term(0)
            case "over_successors":
                return _joined(term.value, [self(term.args[0], cell) for cell in at_each_outcome(term.args[0], at)])
            case "series":
                body, index, first, last = term.args
                return _joined(
                    term.value, [self(body, {**at, index: value}) for value in read.between(first, last, at)]
                )
            case "where" if not canonical.free_inputs(condition := self(term.args[0], at)):
                return self(term.args[1 if read(condition, {}) else 2], at)
            case op if op in POINTWISE:
                written = canonical.rebuild(term, tuple(self(operand, at) for operand in term.args))
                is_decided = written.sort == "truth" and not canonical.free_inputs(written)
                return canonical.TRUE if is_decided and read(written, {}) else written
        raise Blocked


def at_each_outcome(term: Term, at: Indices) -> list[Indices]:
    """If a term differs between outcomes, give its cell at each."""
    return [{**at, OUTCOME: outcome} for outcome in range(N_OUTCOMES)] if term.axes else [at]


def _joined(reducer: str, parts: list[Term]) -> Term:
    if reducer == "add":
        return canonical.add(parts)
    if reducer == "mul":
        return canonical.multiply(parts)
    if not parts or reducer not in ("min", "max"):
        raise Blocked
    return canonical.extreme("min" if reducer == "min" else "max", parts)
