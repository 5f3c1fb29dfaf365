"""Bisection in Arb balls: a proof on the whole domain if that is a box, and otherwise on a box inside it."""

from contextlib import suppress
from fractions import Fraction

from auditor.logic.theorem import by_arb
from auditor.notes import note
from auditor.oracles.arb_oracle import holds_on
from auditor.oracles.facts import NoProof
from auditor.replay.exact_points import variables
from auditor.search.evidence import Evidence, Job
from auditor.search.spaces.points.interval import Interval
from auditor.search.spaces.points.numbers import Numbers

BOXES = 3000
MOST_VARIABLES = 4
# Where the premises leave a variable unbounded, the box reaches this far.
REACH = Fraction(1000)
# Where they exclude an end, it stops this far short of it.
MARGIN = Fraction(1, 1000)


def bisect_boxes(job: Job) -> Evidence | None:
    """Prove a claim about a few single numbers, or else say on which box it is proved."""
    problem, unknowns = job.problem, variables(job.problem)
    if not 1 <= len(unknowns) <= MOST_VARIABLES or problem.families or any(unknown.axes for unknown in unknowns):
        return None
    with suppress(NoProof):
        return Evidence(notes=[note("proved.boxes")], theorem=by_arb(problem, job.scaled(BOXES)))
    numbers = Numbers(problem)
    box = [_closed_part(numbers.interval(unknown, {})) for unknown in unknowns]
    if not (all(low <= high for low, high in box) and holds_on(problem, box, job.scaled(BOXES))):
        return None
    sides = ", ".join(f"{unknown} in [{low}, {high}]" for unknown, (low, high) in zip(unknowns, box, strict=True))
    return Evidence(notes=[note("proved.on-a-box", sides=sides)])


def _closed_part(interval: Interval) -> list[Fraction]:
    """Give a closed and bounded interval inside one that may be open or have no end."""
    low, high = interval.low, interval.high
    if low is None:
        low = min(high or Fraction(0), Fraction(0)) - REACH
    elif interval.excludes_low:
        low += MARGIN
    if high is None:
        high = max(low, Fraction(0)) + REACH
    elif interval.excludes_high:
        high -= MARGIN
    return [low, high]
