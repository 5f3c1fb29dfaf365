"""Deciding a statement about numbers at one point."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from auditor.errors import InputError
from auditor.numbers.arithmetic import BALLS, SYMBOLS, Arithmetic, finer
from auditor.replay.indices import at_listed_indices
from auditor.replay.outcome import Outcome, Sheet, survey, unmet
from auditor.replay.partial_sums import weakened
from auditor.replay.points import LARGEST_MATRIX, LONGEST_SERIES, Point
from auditor.replay.recursions import ValueTables, is_finite, worked_out
from auditor.replay.roots import Definition, enclosed, with_formulas
from auditor.replay.tails import OutOfReach
from auditor.replay.witness import PointCase, place_of
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import ENDLESS, LAW, RANGING, Term, walk
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


class _WorkedOut(NamedTuple):
    """The equations of the ``tables`` hold by construction, and so do the ``solved`` ones."""

    tables: ValueTables
    solved: list[Condition]


def variables(problem: Problem) -> list[Term]:
    """What a point gives a value to."""
    sampled = [LAW] if problem.space.has_samples and LAW not in problem.inputs else []
    return [each for each in (*problem.inputs, *sampled) if not each.axes & Axis.EPISODE]


def examine_point(problem: Problem, case: PointCase) -> Outcome:
    problem = at_listed_indices(problem, case.values)
    try:
        outcome = _examine(BALLS, problem, case)
    except OutOfReach as error:
        return _by_partial_sums(problem, case) or Outcome("outside", str(error))
    if problem.has_endless_ranges:  # more digits would not narrow the rest of a series
        return (_by_partial_sums(problem, case) if outcome.tied and not outcome.violation else None) or outcome
    if outcome.tied:
        with finer():
            outcome = _examine(BALLS, problem, case)
    if outcome.status == "undecided":
        roots = roots_of(problem, case)
        in_symbols = _examine(SYMBOLS, with_formulas(problem, roots), case)
        # A root that has no formula has no symbol either, and so seems to miss its premise.
        outcome = outcome if roots and outcome.asserted and in_symbols.status == "outside" else in_symbols
    if outcome.status == "undecided" and _has_a_long_series(problem, case):
        return replace(outcome, detail=f"{outcome.detail}, or a range is past the limit of {LONGEST_SERIES:,} terms")
    return outcome


def _has_a_long_series(problem: Problem, case: PointCase) -> bool:
    """Long enough that it, or the series inside it, may have had no value for that reason."""
    point, known = Point(BALLS, {**case.values, **problem.constants}), set(canonical.inputs_of(*problem.roots))
    lengths = (term.args[3] - term.args[2] for term in problem.subterms if term.op == "series")
    readable = (length for length in lengths if canonical.free_inputs(length) <= known)
    return any(BALLS.floats(point(length)).max() >= LARGEST_MATRIX for length in readable)


def is_too_close(problem: Problem, case: PointCase, condition: Condition) -> bool:
    """Whether sides that the balls cannot tell apart are not plainly equal either."""
    return condition in _examine(SYMBOLS, problem, case).tied


def roots_of(problem: Problem, case: PointCase) -> dict[Definition, Any]:
    """The irrational numbers that the case lists only to a few digits, each in a ball."""
    return enclosed(problem, {**case.values, **problem.constants})


def evaluator(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> Point:
    return _with_values(arithmetic, problem, case)[0]


def _with_values(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> tuple[Point, _WorkedOut]:
    """The point, and those of its values that the case does not list exactly."""
    roots = roots_of(problem, case) if arithmetic is BALLS else {}
    given = {**case.values, **problem.constants, **{root.name: ball for root, ball in roots.items()}}
    tables = worked_out(problem, given)
    for table in tables.values():
        given |= table
    if any(part.op == "entry" and part.value in tables for root in roots for part in walk(root.residual)):
        roots = {}  # they were found without those tables, so their equations must be checked like any other
    return Point(arithmetic, given), _WorkedOut(tables, [root.premise for root in roots])


def unmet_premise(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> Outcome | None:
    """A point at which a premise is undefined does not meet it."""
    point, known = _with_values(arithmetic, problem, case)
    return _unmet(point, problem, known)


def _unmet(point: Point, problem: Problem, known: _WorkedOut) -> Outcome | None:
    tables, solved = known
    premises = [p for p in problem.assumptions if not (p in solved or (p.is_a_definition and p.left.value in tables))]
    missed = unmet(_sheets(point, [*premises, *problem.understood]), "the premise")
    undefined = [key for key, table in tables.items() if not all(map(is_finite, table.values()))]
    if undefined and not (missed and missed.status == "outside"):
        return Outcome("undecided", f"{undefined[0].name} has a term that is undefined or infinite")
    if missed and missed.status == "undecided" and (point.arithmetic is SYMBOLS or problem.has_endless_ranges):
        return Outcome("outside", missed.detail)
    endless = (each for each in problem.assumptions if any(span.last is ENDLESS for span in each.spans))
    doubtful = (each for each in endless if not _holds_ever_after(point, each))
    return missed or next(
        (Outcome("outside", f"the premise {each} is not known to hold for ever") for each in doubtful), None
    )


def _holds_ever_after(point: Point, premise: Condition) -> bool:
    """Past the cells that were gone through. Only the first index may be endless, and the others may not read it."""
    span, *others = premise.spans
    if premise.violated.axes or any(e.last is ENDLESS or span.bound in walk(e.first, e.last) for e in others):
        return False
    cells = point.over(others)
    with BALLS.context():
        tails = (cells.tail(case, 0, span) for case in range(cells.n_cases)) if cells else ()
        return all(each.is_true(premise.holds) or each.is_true(~premise.guard) for each in tails)


def check_point(problem: Problem, case: PointCase) -> None:
    """Refuse a point that lacks a variable, or gives one a value of the wrong sort."""
    problem, lengths = at_listed_indices(problem, case.values), set()
    for variable in variables(problem):
        name, sort = variable.value.name, variable.value.sort
        value = case.values.get(name)
        if value is None or isinstance(value, tuple) != bool(variable.axes):
            raise InputError(f"{name} needs {'a list of numbers' if variable.axes else 'a number'}")
        entries: tuple[Fraction, ...] = value if isinstance(value, tuple) else (value,)
        lengths |= {len(entries)} if variable.axes else set()
        if sort == "integer" and any(entry.denominator != 1 for entry in entries):
            raise InputError(f"{name} must be a whole number")
        if sort == "probability" and (sum(entries) != 1 or min(entries) < 0):
            raise InputError(f"{name} is not a probability distribution")
    if len(lengths) > 1 or 0 in lengths:
        raise InputError("every list needs one entry for each atom")
    families = {key.name: key for key in problem.families}
    for name in case.values.keys() - {variable.value.name for variable in variables(problem)}:
        place, value = place_of(name), case.values[name]
        if not place or place[0] not in families or isinstance(value, tuple):
            raise InputError(f"the claim has no variable {name}")
        if families[place[0]].sort == "integer" and value.denominator != 1:
            raise InputError(f"{name} must be a whole number")


def _examine(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> Outcome:
    point, known = _with_values(arithmetic, problem, case)
    return _unmet(point, problem, known) or survey(arithmetic, _sheets(point, problem.conditions))


def _by_partial_sums(problem: Problem, case: PointCase) -> Outcome | None:
    """A violation that the first terms of an endless sum already show."""
    if not problem.has_endless_ranges:
        return None
    with suppress(OutOfReach):
        point, known = _with_values(BALLS, problem, case)
        if not _unmet(point, problem, known):
            weaker = (found for condition in problem.conditions for found in weakened(point, condition))
            if (outcome := survey(BALLS, _sheets(point, weaker))).violation:
                return outcome
    return None


def _sheets(point: Point, conditions: Iterable[Condition]) -> Iterator[Sheet]:
    for each in conditions:
        if cells := point.over(each.spans):
            yield Sheet(each, cells, partial(_place, cells, each))


def _place(cells: Point, condition: Condition, at: tuple[int, ...]) -> str:
    named = (f"{str(index).removeprefix(RANGING).strip()} = {values[at[0]]}" for index, values in cells.indices.items())
    return ", ".join([*named, *[f"atom {at[1]}"] * bool(condition.violated.axes)])
