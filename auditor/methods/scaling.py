"""Big-O claims: the implied constant, which is the measured side over the order, along families."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from auditor.claims.domain import gaps_to_try
from auditor.mdp.draws import seeded
from auditor.methods.evidence import Evidence, Job
from auditor.methods.figures import Plot, Series
from auditor.methods.search.run_search import seeds
from auditor.methods.search.scaling_families import Ladder, families
from auditor.replay.exact_runs import unmet_assumption
from auditor.simulate.compile.lanes import LANES
from auditor.simulate.followers import start_runs
from auditor.terms.canonical import Term, walk
from auditor.terms.expressions import lower
from auditor.theory import quantities as q
from auditor.theory.instance import BETA, GAP, Instance
from auditor.theory.run_state import tie_tolerance

BASES, DRAWS, FIRST_EPISODES, MOST_GAPS, BISECTIONS = 2, 12, 400, 3, 45
# Early regret is linear, so a true bound's constant can rise for a long time. Only this much counts as growth.
LARGE, RISE = 1e4, 1e3

_GAP = lower(q.gap)


@dataclass(frozen=True)
class Track:
    """The implied constant at each size of one family."""

    family: str
    base: Instance
    points: list[tuple[float, float]]

    @property
    def largest(self) -> float:
        return max(constant for _, constant in self.points)

    @property
    def grows(self) -> bool:
        last = [constant for _, constant in self.points[-3:]]
        return len(last) == 3 and last[0] < last[1] < last[2] and last[2] > max(LARGE, RISE * self.points[0][1])

    @property
    def slope(self) -> float:
        """On log scales, between the last two sizes."""
        (t0, c0), (t1, c1) = self.points[-2:]
        return math.log(c1 / c0) / math.log(t1 / t0) if c0 and c1 else 0.0


class _Unmeasured(Exception):
    """The measured side has no finite value."""


def study_scaling(job: Job) -> Evidence:
    try:
        return _study(job)
    except _Unmeasured as doubt:
        return Evidence("scaling", "", undecided=str(doubt))


def _study(job: Job) -> Evidence:
    drawn = [(_implied_constant(job, base), base) for base in _bases(job)]
    usable = [(constant, base) for constant, base in drawn if constant is not None and constant < math.inf]
    bases = [base for _, base in sorted(usable, key=lambda each: -each[0])]
    longest = job.scaled(job.claim.domain.episodes)
    tracks = [
        track
        for base in bases[: BASES * min(job.budget.scale, 3)]
        for family in families(base, list(base.parameters), longest)
        if len((track := _follow(job, family, base)).points) > 1
    ]
    if not tracks:
        return Evidence("scaling", "No instance gave the stated order a positive value.", vacuity="premise")
    worst = max(tracks, key=lambda track: (track.grows, track.largest))
    if worst.grows:
        scope = (
            f"From {worst.base.describe()}, with {worst.family}, the implied constant rises from "
            f"{worst.points[0][1]:.3g} to {worst.largest:.3g} at t = {worst.points[-1][0]:.6g}."
        )
        return Evidence("scaling", scope, measured="grows", tightness=worst.largest, plots=[_plot([worst])])
    if not worst.largest:
        scope = f"The measured side is never positive along {len(tracks)} families, so any constant serves."
        return Evidence("scaling", scope, measured="bounded", tightness=0.0)
    steepest = {track.family: track for track in sorted(tracks, key=lambda track: track.slope)}
    rising = sorted(steepest.values(), key=lambda track: -track.slope)[:3]
    slopes = "; ".join(f"{track.slope:+.2f} with {track.family}" for track in rising)
    scope = (
        f"The implied constant stays below {worst.largest:.3g} along {len(tracks)} families, with the median of "
        f"its runs at each size. The steepest log-log slopes at the largest sizes are {slopes}."
    )
    shown = sorted(steepest.values(), key=lambda track: -track.largest)[:3]
    return Evidence("scaling", scope, measured="bounded", tightness=worst.largest, plots=[_plot(shown)])


def _bases(job: Job) -> list[Instance]:
    domain, problem = job.claim.domain, replace(job.problem, layered=False)
    drawn = (domain.draw(seeded(job.seed("base", number)), problem, FIRST_EPISODES) for number in range(DRAWS))
    return [
        Instance(
            each.mdp,
            {n: v for n, v in each.parameters.items() if n != GAP or _GAP not in problem.inputs},
            ties=each.ties,
        )
        for each in drawn
    ]


def _follow(job: Job, family: Ladder, base: Instance) -> Track:
    """Where the order stops being positive, close in on that size: the constant has a pole there."""
    points: dict[Fraction, float] = {}
    for size in family.sizes:
        constant = _implied_constant(job, family.member(size))
        if constant == math.inf and points and family.continuous:
            low, high = max(points), size
            for _ in range(BISECTIONS):
                middle = Fraction(math.sqrt(low * high))
                found = _implied_constant(job, family.member(middle))
                if found is None or (len(points) > 2 and points[low] > max(LARGE, RISE * points[min(points)])):
                    break
                low, high = (low, middle) if found == math.inf else (middle, high)
                points |= {middle: found} if found < math.inf else {}
        if constant is None or constant == math.inf:
            break
        points[size] = constant
    return Track(family.name, base, [(float(size), constant) for size, constant in points.items()])


def _implied_constant(job: Job, member: Instance) -> float | None:
    """Infinite where the order is not positive, and None outside the claim's assumptions.

    A claim that mentions the gap holds for every gap, so the worst of several counts.
    """
    problem = job.problem
    assert problem.plan
    if member.parameters.get(BETA, 1) < 1:
        return None
    instance = job.claim.domain.complete(seeded(job.seed("tables")), problem, member)
    gaps = gaps_to_try(instance.mdp, instance.parameters.get(BETA, Fraction(1))) if _GAP in problem.free_inputs else []
    constants = []
    for each in [instance.with_parameters({GAP: gap}) for gap in gaps[:MOST_GAPS]] or [instance]:
        if unmet_assumption(problem, each):
            continue
        (condition,) = problem.conditions
        sides = [condition.left, condition.right]
        block = start_runs(
            problem.plan,
            each.with_parameters(problem.constants),
            sides,
            seeds(job, "scaling", 2 if problem.runs_python else LANES),
        )
        block.advance(each.episodes)
        measured, order = block.read(condition.left), np.nan_to_num(block.read(condition.right))
        if not np.isfinite(measured).all():
            raise _Unmeasured(f"With {each.describe()}, the measured side is undefined, or too large for a float.")
        measured[measured <= _rounding(condition.left, each)] = 0
        ratios = np.where(order > 0, measured / np.maximum(order, 1e-300), np.where(measured > 0, math.inf, 0))
        constants.append(float(np.sort(ratios)[len(ratios) // 2 - 1]))
    return max(0.0, *constants) if constants else None


def _rounding(measured: Term, instance: Instance) -> float:
    """What floats can make of nothing, as of an optimal policy's regret. It must not be taken for a constant."""
    is_total = any((each.op, each.value) == ("running", "add") for each in walk(measured))
    return tie_tolerance(instance.mdp.horizon) * (instance.episodes if is_total else 1)


def _plot(tracks: list[Track]) -> Plot:
    series = [Series(name=track.family, points=track.points) for track in tracks]
    title = "The implied constant: the measured side over the stated order"
    return Plot(title=title, x="t", y="implied constant", log_x=True, log_y=True, series=series)
