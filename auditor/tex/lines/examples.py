"""Points that meet the facts of a paper, which are mostly definitions and distributions."""

from collections import Counter
from collections.abc import Hashable
from functools import lru_cache

from auditor.logic.formulas import Formula
from auditor.logic.sorts import REAL
from auditor.tactics.base.evaluation import Point, evaluator
from auditor.tactics.base.examples import Examples


class _OfAPaper(Examples):
    def mend(self, point: Point, statement: Formula, changes: Counter[Hashable], n_earlier: int) -> None:
        """A value that no earlier fact has read can be changed freely, so one of those is chosen if there is any."""
        reals = [key for key, sort in point.read.items() if sort == REAL]
        if _fixes_a_total(statement) and _is_met_by_scaling(point, statement, reals):
            changes.update(reals[:1])
            return
        new = {key: point.read[key] for key in list(point.values)[n_earlier:] if key in reals}
        point.read = new or point.read
        super().mend(point, statement, changes, n_earlier)


def _fixes_a_total(statement: Formula) -> bool:
    terms = statement.args[0].args if statement.op == "zero" and statement.args[0].op == "polynomial" else ()
    return [term.op for term in terms if term.free] == ["sum"]


def _is_met_by_scaling(point: Point, equation: Formula, keys: list[Hashable]) -> bool:
    """Scaling all its terms keeps their signs, as the weights of a distribution need."""
    before = {key: point.values[key] for key in keys}

    def scaled(factor: float) -> float:
        point.values |= {key: value * factor for key, value in before.items()}
        room: float = evaluator(equation.args[0])(point, ())
        return room

    at_zero, at_one = scaled(0), scaled(1)
    if at_zero != at_one and scaled(at_zero / (at_zero - at_one)) == 0:
        return True
    point.values |= before
    return False


@lru_cache(64)
def examples_meeting(statements: tuple[Formula, ...], most: int) -> Examples:
    return _OfAPaper(statements, most)
