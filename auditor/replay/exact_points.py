"""Deciding a statement about numbers at one point."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from auditor.errors import InputError
from auditor.numbers.arithmetic import BALLS, SYMBOLS, Arithmetic, finer
from auditor.numbers.balls import is_finite
from auditor.replay.completion import Completion
from auditor.replay.endless import is_true
from auditor.replay.indices import at_listed_indices
from auditor.replay.outcome import Outcome, Sheet, survey, unmet
from auditor.replay.partial_sums import weakened
from auditor.replay.points import LARGEST_MATRIX, LONGEST_SERIES, Point
from auditor.replay.roots import with_formulas
from auditor.replay.tails import OutOfReach
from auditor.replay.witness import PointCase, place_of
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import ENDLESS, LAW, RANGING, Term, walk
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


def variables(problem: Problem) -> list[Term]:
    """The inputs to which a point gives a value."""
    inputs = list(problem.inputs)
    if problem.space.has_samples and LAW not in inputs:
        inputs.append(LAW)
    return [variable for variable in inputs if not variable.axes & Axis.EPISODE]


def evaluator(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> Point:
    """The evaluator of the problem's terms at this point."""
    return Completion(problem, case, arithmetic).evaluator()


def check_point(problem: Problem, case: PointCase) -> None:
    """Refuse a point that lacks a variable, has an unknown one, or gives one a value of the wrong sort."""
    problem = at_listed_indices(problem, case.values)
    needed = {variable.value.name: variable for variable in variables(problem)}
    for name, variable in needed.items():
        _check_value(variable, case.values.get(name))
    lengths = {len(case.values[name]) for name, variable in needed.items() if variable.axes}
    if len(lengths) > 1 or 0 in lengths:
        raise InputError("every list needs one entry for each atom")
    families = {key.name: key for key in problem.families}
    for name in case.values.keys() - needed.keys():
        place, value = place_of(name), case.values[name]
        if not place or place[0] not in families or isinstance(value, tuple):
            raise InputError(f"the claim has no variable {name}")
        if families[place[0]].sort == "integer" and value.denominator != 1:
            raise InputError(f"{name} must be a whole number")


def _check_value(variable: Term, value: Fraction | tuple[Fraction, ...] | None) -> None:
    name, sort = variable.value.name, variable.value.sort
    if value is None or isinstance(value, tuple) != bool(variable.axes):
        raise InputError(f"{name} needs {'a list of numbers' if variable.axes else 'a number'}")
    entries = value if isinstance(value, tuple) else (value,)
    if sort == "integer" and any(entry.denominator != 1 for entry in entries):
        raise InputError(f"{name} must be a whole number")
    if sort == "probability" and (sum(entries) != 1 or min(entries) < 0):
        raise InputError(f"{name} is not a probability distribution")


def examine_point(problem: Problem, case: PointCase) -> Outcome:
    """Whether the point meets the premises, and if so, whether the statement fails there."""
    completion = Completion(at_listed_indices(problem, case.values), case)
    if completion.problem.has_endless_ranges:
        return _examine_endless(completion)
    try:
        return _examine_finite(completion)
    except OutOfReach as error:
        return Outcome("outside", str(error))


def unmet_premise(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> Outcome | None:
    """Why the point is not known to meet every premise, or None if it meets them."""
    completion = Completion(problem, case, arithmetic)
    return _unmet_premise(completion, completion.evaluator())


def is_too_close(problem: Problem, case: PointCase, condition: Condition) -> bool:
    """Whether sides that the balls cannot tell apart are not plainly equal either."""
    return condition in _examine(Completion(problem, case, SYMBOLS)).tied


def _examine(completion: Completion) -> Outcome:
    point = completion.evaluator()
    return _unmet_premise(completion, point) or survey(point.arithmetic, _sheets(point, completion.problem.conditions))


def _examine_finite(completion: Completion) -> Outcome:
    """Try balls, then balls with more digits, and then symbols, until one of them decides."""
    problem, case = completion.problem, completion.case
    outcome = _examine(completion)
    if outcome.tied:
        with finer():
            # Only values that were added have to be worked out again, since they need more digits too.
            outcome = _examine(Completion(problem, case) if completion.adds_values else completion)
    if outcome.status != "undecided":
        return outcome
    in_symbols = _examine(Completion(with_formulas(problem, tuple(completion.roots)), case, SYMBOLS))
    # A root that has no formula has no symbol either, and so seems to miss its premise.
    if not (completion.roots and outcome.asserted and in_symbols.status == "outside"):
        outcome = in_symbols
    if outcome.status == "undecided" and _has_a_long_series(completion):
        return replace(outcome, detail=f"{outcome.detail}, or a range is past the limit of {LONGEST_SERIES:,} terms")
    return outcome


def _has_a_long_series(completion: Completion) -> bool:
    """Whether a series is so long that it, or one inside it, may have had no value for that reason."""
    problem, point = completion.problem, completion.evaluator()
    known = set(canonical.inputs_of(*problem.roots))
    lengths = (term.args[3] - term.args[2] for term in problem.subterms if term.op == "series")
    readable = (length for length in lengths if canonical.free_inputs(length) <= known)
    return any(BALLS.floats(point(length)).max() >= LARGEST_MATRIX for length in readable)


def _examine_endless(completion: Completion) -> Outcome:
    """More digits would not narrow the rest of a series. Where that is unknown or too wide, partial sums may decide."""
    try:
        outcome = _examine(completion)
    except OutOfReach as error:
        return _violated_by_partial_sums(completion) or Outcome("outside", str(error))
    if outcome.tied:
        return _violated_by_partial_sums(completion) or outcome
    return outcome


def _violated_by_partial_sums(completion: Completion) -> Outcome | None:
    with suppress(OutOfReach):
        point = completion.evaluator()
        if _unmet_premise(completion, point):
            return None
        weaker = (found for condition in completion.problem.conditions for found in weakened(point, condition))
        outcome = survey(BALLS, _sheets(point, weaker))
        if outcome.violation:
            return outcome
    return None


def _unmet_premise(completion: Completion, point: Point) -> Outcome | None:
    problem = completion.problem
    missed = unmet(_sheets(point, completion.premises_to_check()), "the premise")
    if missed and missed.status == "outside":
        return missed
    for key, table in completion.tables.items():
        if not all(map(is_finite, table.values())):
            return Outcome("undecided", f"{key.name} has a term that is undefined or infinite")
    if missed:
        # A premise that even the last attempt cannot decide is taken to be undefined, and so is not met.
        is_last_attempt = point.arithmetic is SYMBOLS or problem.has_endless_ranges
        return replace(missed, status="outside") if is_last_attempt else missed
    for premise in problem.assumptions:
        if any(span.last is ENDLESS for span in premise.spans) and not _holds_ever_after(point, premise):
            return Outcome("outside", f"the premise {premise} is not known to hold for ever")
    return None


def _holds_ever_after(point: Point, premise: Condition) -> bool:
    """Whether a premise is shown to hold past the first values of an endless index, which were gone through.

    Only its first index may be endless, and the ranges of the others may not read that one.
    """
    endless, *others = premise.spans
    if premise.violated.axes:
        return False
    if any(span.last is ENDLESS or endless.bound in walk(span.first, span.last) for span in others):
        return False
    cells = point.over(others)
    if cells is None:
        return True
    with BALLS.context():
        tails = (cells.tail(case, 0, endless) for case in range(cells.n_cases))
        return all(is_true(premise.holds, tail) or is_true(~premise.guard, tail) for tail in tails)


def _sheets(point: Point, conditions: Iterable[Condition]) -> Iterator[Sheet]:
    for condition in conditions:
        if cells := point.over(condition.spans):
            yield Sheet(condition, cells, partial(_place, cells, condition))


def _place(cells: Point, condition: Condition, position: tuple[int, ...]) -> str:
    case, atom = position
    parts = [f"{str(index).removeprefix(RANGING).strip()} = {values[case]}" for index, values in cells.indices.items()]
    if condition.violated.axes:
        parts.append(f"atom {atom}")
    return ", ".join(parts)
