"""One side of a claim, as one number, in each of the engine's back ends and in the plain evaluator."""

import contextlib
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

import auditor
from auditor.numbers.arithmetic import BALLS, FLOATS, SYMBOLS
from auditor.replay.crossings import followed
from auditor.replay.exact_points import examine_point
from auditor.replay.points import Point
from auditor.replay.runner import Runner
from auditor.replay.tables import Tables
from auditor.replay.tails import OutOfReach
from auditor.search.spaces.points.families.space import FamilySpace
from auditor.simulate.block import Block
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.intervals import Bounds, Intervals, NoBounds
from tests.soundness import cases, conversion
from tests.soundness.arithmetic import Unclear, Undefined, rounded, sharply
from tests.soundness.plain import histories
from tests.soundness.plain.cases import Outside, Place
from tests.soundness.plain.ranges import largest
from tests.soundness.reading import Unsound

PROBES = 3


def check_values(readings):
    """In the evaluators that replay a case."""
    if readings.claim.kind == "samples":
        _check_a_chance(readings)
    elif "left" in readings.plain and readings.has_models:
        _check_with_a_probe(readings)
    elif "left" in readings.plain:
        case = readings.random_case(has_null_outcomes=False)
        if (expected := _expected(readings, case)) is not None:
            (_check_on_an_mdp if case.model else _check_at_a_point)(readings, case, expected)


def check_the_kernel(readings):
    """It plays a run of its own."""
    if readings.claim.kind != "invariant":
        return
    case, term = readings.random_case(), _term(readings)
    block = Block(readings.problem.plan, conversion.instance_of(case, readings.claim), [term], [1])
    case = case.after(conversion.episodes_of(block.record(cases.EPISODES)))
    if not histories.is_possible(case):
        raise Unsound(f"the kernel plays {case.describe()}")
    if (expected := _expected(readings, case)) is not None:
        _compare(readings, case, expected, {"the kernel": block.read(term)[0]})


def _term(readings):
    side = readings.engine["left"]
    return (auditor.largest(side) if readings.plain["left"].on else side).term


def _expected(readings, case):
    """It is NaN if the side is undefined, and None if the plain evaluator cannot tell."""
    side = readings.plain["left"]
    if readings.claim.kind == "means" or not side.symbols <= readings.claim.everything.symbols:
        return None  # the case has no history, or the claim binds one of the side's indices
    if any(size(Place(case)) < 1 for size in side.noted("size")):
        return None
    try:
        return sharply(largest(readings.plain["left"])(Place(case, len(case.episodes) or 1)))
    except (Unclear, Outside):
        return None
    except Undefined:
        # The engine refuses a claim whose premises do not keep an entry in its range, and then reads it unchecked.
        return None if side.noted("entry") else math.nan


def _check_at_a_point(readings, case, expected):
    term, point, found = _term(readings), conversion.point_of(case), {}
    for back_end in (FLOATS, BALLS, SYMBOLS):
        with contextlib.suppress(OutOfReach):
            found[back_end] = back_end.floats(Point(back_end, point)(term)).item()
    _compare(readings, case, expected, found)
    if not case.is_delicate and not readings.problem.families:
        low, high = _bounds(term, point)
        if low > expected + 1e-6 or high < expected - 1e-6:
            raise Unsound(f"the intervals give {low} to {high} for {expected} at {case.describe()}")


def _bounds(term, point):
    """Over a box around the point, as skip-ahead and the watch would have them."""
    scalars = [symbol for symbol in canonical.inputs_of(term) if not symbol.axes]
    varying = {symbol: canonical.variable(str(symbol), Axis.EPISODE) for symbol in scalars}
    intervals = Intervals(())
    intervals.known |= {symbol: Bounds(symbol - Fraction(1, 8), symbol + Fraction(1, 2)) for symbol in varying.values()}
    with contextlib.suppress(NoBounds):
        return [Point(FLOATS, point)(side).item() for side in intervals.of(canonical.substitute(term, varying))]
    return -math.inf, math.inf


def _check_on_an_mdp(readings, case, expected):
    term, replayed = _term(readings), conversion.engine_case(case, readings.claim, readings.problem)
    if replayed.history:
        *_, last = Runner(readings.problem.plan, replayed.instance, replayed.history).batches(BALLS, [term])
        found = {BALLS: BALLS.floats(last.series(term))[-1]}
    else:
        tables = (Tables(back_end, replayed.instance) for back_end in (FLOATS, BALLS))
        found = {table.arithmetic: table.arithmetic.floats(table.at(term)).item() for table in tables}
    _compare(readings, case, expected, found)


def _compare(readings, case, expected, found):
    may_decline = case.is_delicate or readings.plain["left"].noted("may be declined")
    for back_end, value in found.items():
        is_exact = back_end in (BALLS, SYMBOLS)
        if math.isnan(value) and (may_decline or back_end is SYMBOLS):
            continue
        if is_exact or not (case.is_delicate or math.isnan(expected)):
            if not np.isclose(value, expected, rtol=1e-7, atol=1e-6, equal_nan=True):
                name = back_end if isinstance(back_end, str) else type(back_end).__name__
                raise Unsound(f"{name} gives {value} for {expected} at {case.describe()}")
            readings.counts["values"] += 1


def _check_a_chance(readings):
    case = readings.random_case(has_null_outcomes=False)
    with contextlib.suppress(Unclear, Undefined):
        expected = rounded(readings.claim.chance_of_failing(case))
        point = conversion.engine_case(case, readings.claim, readings.problem)
        with BALLS.context():
            found = BALLS.floats(followed(BALLS, readings.problem, point, case.samples).chances)[-1]
        # The engine's is a lower bound, since it passes over counts that it cannot decide.
        if found > expected + 1e-9 or (found < expected - 1e-9 and not case.is_delicate):
            raise Unsound(f"the chance of a failure is {found} for {expected} at {case.describe()}")
        readings.counts["values"] += 1


def _check_with_a_probe(readings):
    """Only the engine's search can solve for the values that its cases list, so it draws them, for another claim.

    That claim says that the side is close to a number. The number is then set to the plain evaluator's value.
    """
    side = "largest(left)" if readings.plain["left"].on else "left"
    source = f'structural("probe", holds=Abs({side} - reals("probe")) <= 1e-06, layered={readings.claim.is_layered})'
    probe = eval(source, readings.plain)
    if not probe.everything.noted("models"):
        return
    try:
        (problem,) = eval(source, readings.engine).problems
    except auditor.DeclarationError:
        return
    space = FamilySpace(problem)
    for point in (space.draw(readings.draws.randint) for _ in range(PROBES)):
        case = conversion.plain_case(point, probe)
        with contextlib.suppress(Unclear, Outside):
            try:
                expected = sharply(largest(readings.plain["left"])(Place(case)))
            except Undefined:
                expected = math.nan
            if abs(expected) > 1e6:
                continue
            values = {**point.values, "probe": Fraction(0 if math.isnan(expected) else expected)}
            status = examine_point(problem, replace(point, values=values)).status
            if status in ("holds", "violates"):
                if status == "violates" or math.isnan(expected):
                    raise Unsound(f"the left side is not {expected} for the engine at {case.describe()}")
                readings.counts["values"] += 1
