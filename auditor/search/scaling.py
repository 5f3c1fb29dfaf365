"""Big-O claims: the implied constant, which is the measured side over the order, along families."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain

import numpy as np

from auditor.claims.domain import gaps_to_try
from auditor.mdp import recipes
from auditor.mdp.draws import seeded
from auditor.mdp.resizing import cells_of
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Caught, Evidence, Job
from auditor.search.figures import Plot, Series
from auditor.search.ranges import ranges_of
from auditor.search.spaces.mdps.scaling_families import Scaling, brought, families
from auditor.search.tracks import LEAST_SLOPE, Reading, Track, branches
from auditor.simulate.compile.shape import LANES, MANY_ACTIONS
from auditor.simulate.followers import start_runs
from auditor.terms.canonical import Term, inputs_of, walk
from auditor.terms.expressions import lower
from auditor.theory import quantities as q
from auditor.theory.instance import BETA, GAP, Instance
from auditor.theory.run_state import EPISODE, is_of_the_run, tie_tolerance

PLANNING = (recipes.coin, recipes.detour, recipes.crossroads)
BASES, DRAWS, FIRST_EPISODES, MOST_GAPS = 2, 12, 400, 3
POWERS = tuple(Fraction(2) ** power for power in range(-2, 5))
# A rising constant is followed up to this many transitions, and this much work in a compiled run and in Python.
MOST_TRANSITIONS, MOST_WORK, MOST_STEPS_IN_PYTHON = 12_000, 3e8, 1e5
# A user's own MDP is enlarged no further than to these steps times transitions.
MOST_CELLS_FROM_OWN = 50_000

_GAP = lower(q.gap)


class _Unmeasured(Exception):
    """The measured side has no finite value."""


def study_scaling(job: Job) -> Evidence:
    try:
        return _study(job)
    except _Unmeasured as doubt:
        return Evidence("scaling", "", undecided=str(doubt))


def _study(job: Job) -> Evidence:
    bases = _bases(job)
    first = {number: _reading(job, base, 1, number) for number, base in enumerate(bases)}
    usable = {number: each.constant for number, each in first.items() if each and each.constant < math.inf}
    if usable and not any(usable.values()) and job.claim.domain.is_open:  # perhaps it takes planning to go wrong
        return _study(replace(job, claim=replace(job.claim, domain=job.claim.domain.but(mdps=PLANNING))))
    tracks = []
    for own in job.claim.domain.families:
        track = _follow(job, brought(own, bases[0]), 0, orders := branches(job.problem.conditions[0].right))
        if any(map(track.outgrows, orders)) and track.readings[-1].constant > 1:
            return _growing(track)
    for number in sorted(usable, key=lambda each: -usable[each])[: BASES * min(job.budget.scale, 3)]:
        for family in families(bases[number], job.scaled(job.claim.domain.episodes)):
            if (track := _follow(job, family, number)).grows:
                return _growing(track)
            tracks += [track] * (len(track.readings) > 1)
    if not tracks:
        return Evidence("scaling", "No instance gave the stated order a positive value.", vacuity="premise")
    largest = max(track.largest for track in tracks)
    if not largest:
        return Evidence(
            "scaling", f"The measured side is never positive along {len(tracks)} families.", vacuity="blind"
        )
    steepest = {track.family: track for track in sorted(tracks, key=lambda track: track.slope)}
    rising = sorted(steepest.values(), key=lambda track: -track.slope)[:3]
    slopes = "; ".join(f"{track.slope:+.2f} with {track.family}" for track in rising)
    poles = {
        each.family: f" With {each.family}, the order is no longer positive at t = {each.pole:g}."
        for each in tracks
        if each.pole
    }
    scope = (
        f"The implied constant stays below {largest:.3g} along {len(tracks)} families, with the median of "
        f"its runs at each size. The steepest log-log slopes at the largest sizes are {slopes}."
        f"{''.join(poles.values())}"
    )
    shown = sorted(steepest.values(), key=lambda track: -track.largest)[:3]
    ranges = ranges_of(each.instance for track in tracks for each in track.readings)
    scope += "".join(
        f" It does not outgrow each term along the claim's own {each.name}." for each in job.claim.domain.families
    )
    return _judged(Evidence("scaling", scope, tightness=largest, ranges=ranges, plots=[_plot(shown)]), tracks)


def _growing(track: Track) -> Evidence:
    first, last = track.readings[0], track.readings[-1]
    scope = (
        f"From {first.instance.describe()}, with {track.family}, the implied constant rises from {first.constant:.3g} "
        f"to {last.constant:.3g} at t = {last.size:.6g}, with a steady log-log slope of {track.slope:+.2f}."
    )
    return Evidence("scaling", scope, measured="grows", tightness=track.largest, plots=[_plot([track])])


def _judged(evidence: Evidence, tracks: list[Track]) -> Evidence:
    """A constant that is still below 1 meets the bound as it is written, however it has risen."""
    for track in (each for each in tracks if each.is_rising and each.readings[-1].constant > 1):
        return replace(evidence, undecided=f"With {track.family} it is still rising, but not steadily enough to say.")
    caught = {size: _mildest_power([each for each in tracks if each.size == size]) for size in "KHSA"}
    if missed := [size for size, power in caught.items() if power is None]:
        return replace(
            evidence,
            scope=f"{evidence.scope} No smaller order in {' or '.join(missed)} was caught.",
            tightness=None,
            vacuity="blind",
        )
    orders = ", ".join(
        f"{size}^{power}" if power and power.denominator == 1 else f"{size}^({power})" for size, power in caught.items()
    )
    return replace(evidence, measured="bounded", control=Caught(0, 0, f"the order divided by any one of {orders}"))


def _mildest_power(tracks: list[Track]) -> Fraction | None:
    return next((power for power in POWERS if any(each.with_order_divided(power).grows for each in tracks)), None)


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


def _follow(job: Job, family: Scaling, base: int, orders: Sequence[list[Term]] = ()) -> Track:
    of_the_run = (each for each in inputs_of(job.problem.conditions[0].left) if is_of_the_run(each))
    track = Track(family.name, family.size, family.size == "K" and any(each is not EPISODE for each in of_the_run))
    for place, size in enumerate(family.sizes):
        if place >= family.needed and not (track.slope > 0.75 * LEAST_SLOPE and _can_grow(job, track.readings[-1])):
            break
        member = family.member(size)
        if place and job.budget.share < 1 and cells_of(member.mdp) > MOST_CELLS_FROM_OWN:
            break
        if (reading := _reading(job, member, size, base, [*chain(*orders)])) is None:
            break
        if reading.constant == math.inf:
            return replace(track, pole=size)
        track.readings.append(reading)
    return track


def _can_grow(job: Job, last: Reading) -> bool:
    """One more step may take four times the work."""
    mdp, episodes = last.instance.mdp, last.instance.episodes
    if job.problem.runs_python and 4 * episodes * (mdp.horizon + cells_of(mdp) / 50) > MOST_STEPS_IN_PYTHON:
        return False
    if 2 * mdp.n_actions > MANY_ACTIONS:
        return False
    transitions = sum(len(stage.edge_successors) for stage in mdp.stages)
    return 4 * transitions <= MOST_TRANSITIONS and 4 * episodes * cells_of(mdp) <= MOST_WORK * job.budget.scale


def _reading(job: Job, member: Instance, size: int, base: int, summands: Sequence[Term] = ()) -> Reading | None:
    """The constant is infinite where the order is not positive. None is for outside the claim's assumptions.

    A claim that mentions the gap holds for every gap, so the worst of several counts. Tables are drawn by ``base``.
    """
    problem = job.problem
    assert problem.plan
    if member.parameters.get(BETA, 1) < 1:
        return None
    instance = job.claim.domain.complete(seeded(job.seed("tables", base)), problem, member)
    is_any_gap = _GAP in problem.free_inputs and GAP not in member.parameters
    gaps = gaps_to_try(instance.mdp, instance.parameters.get(BETA, Fraction(1))) if is_any_gap else []
    readings = []
    for each in [instance.with_parameters({GAP: gap}) for gap in gaps[:MOST_GAPS]] or [instance]:
        if unmet_assumption(problem, each):
            continue
        (condition,) = problem.conditions
        sides = [condition.left, condition.right, *summands]
        block = start_runs(
            problem.plan,
            each.with_parameters(problem.constants),
            sides,
            job.seeds("scaling", 2 if problem.runs_python else LANES),
        )
        block.advance(each.episodes)
        measured, order = block.read(condition.left), np.nan_to_num(block.read(condition.right))
        if not np.isfinite(measured).all():
            raise _Unmeasured(f"With {each.describe()}, the measured side is undefined, or too large for a float.")
        measured[measured <= _rounding(condition.left, each)] = 0
        ratios = np.where(order > 0, measured / np.maximum(order, 1e-300), np.where(measured > 0, math.inf, 0))
        median = ratios.argsort()[len(ratios) // 2 - 1]
        parts = {term: float(block.read(term)[median]) for term in summands}
        readings.append(Reading(float(size), float(ratios[median]), float(measured[median]), each, parts))
    return max(readings, key=lambda each: each.constant, default=None)


def _rounding(measured: Term, instance: Instance) -> float:
    """What floats can make of nothing, as of an optimal policy's regret. It must not be taken for a constant."""
    is_total = any((each.op, each.value) == ("running", "add") for each in walk(measured))
    return tie_tolerance(instance.mdp.horizon) * (instance.episodes if is_total else 1)


def _plot(tracks: list[Track]) -> Plot:
    series = [Series(name=track.family, points=track.points) for track in tracks]
    title = "The implied constant: the measured side over the stated order"
    return Plot(title=title, x="t", y="implied constant", log_x=True, log_y=True, series=series)
