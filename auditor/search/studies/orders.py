"""Big-O claims: the implied constant, which is the measured side over the order, as an instance grows.

The instances and their directions are those of the space of MDPs. They are not optimised, since that would pick the
longest transient, which looks like growth.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain

import numpy as np

from auditor.claims.family import Family
from auditor.mdp import recipes
from auditor.mdp.draws import seeded
from auditor.mdp.resizing import cells_of
from auditor.notes import note
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Caught, Evidence, Job
from auditor.search.figures import Plot, Series
from auditor.search.hooks import Direction
from auditor.search.ranges import ranges_of
from auditor.search.spaces.mdps.drawing import completed
from auditor.search.spaces.mdps.growths import directions
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.search.studies.tracks import LEAST_SLOPE, Reading, Track, branches
from auditor.simulate.compile.shape import LANES, MANY_ACTIONS
from auditor.simulate.followers import start_runs
from auditor.terms.canonical import Term, inputs_of, walk
from auditor.theory.instance import Instance
from auditor.theory.run_state import EPISODE, is_of_the_run, tie_tolerance

# Of DRAWS instances with FIRST_EPISODES, the BASES with the largest constants are grown.
DRAWS = 12
FIRST_EPISODES = 400
BASES = 2
MOST_DEPENDENT_VALUES = 3
PLANNING = (recipes.coin, recipes.detour, recipes.crossroads)

EXTREME = tuple(10**power for power in (0, 1, 2, 4, 8, 16))
DOUBLING = tuple(2**power for power in range(11))
# So many of the sizes in K, H, S or A are always run. The others are run only while the constant rises.
FIRST_SIZES = 4
# The planted errors divide the order by these powers of K, H, S and A.
POWERS = tuple(Fraction(2) ** power for power in range(-2, 5))

MOST_TRANSITIONS = 12_000
MOST_COMPILED_WORK = 3e8
MOST_STEPS_IN_PYTHON = 1e5
# A user's own MDP is enlarged no further than to these steps times transitions.
MOST_CELLS_FROM_OWN = 50_000


class _Unmeasured(Exception):
    """On the instance that it describes, the measured side has no finite value."""


def study_order(job: Job) -> Evidence:
    try:
        return _study(job)
    except _Unmeasured as error:
        return Evidence(undecided=note("order.unmeasured", instance=str(error)))


def _study(job: Job) -> Evidence:
    domain, bases = job.claim.domain, _bases(job)
    readings = {number: _reading(job, base, 1, number) for number, base in enumerate(bases)}
    constants = {number: found.constant for number, found in readings.items() if found and found.constant < math.inf}
    if constants and not any(constants.values()) and domain.is_open:  # perhaps it takes planning to go wrong
        return _study(job.on(domain.but(mdps=PLANNING)))

    for family in domain.families:
        if track := _outgrowing(job, family, bases[0]):
            return _growing(track)

    tracks = []
    for number in sorted(constants, key=lambda number: -constants[number])[: BASES * min(job.budget.scale, 3)]:
        for direction in directions(job, bases[number]):
            if direction.tracked:
                track = _follow(job, direction, _sizes(job, bases[number], direction), number)
                if track.grows:
                    return _growing(track)
                if len(track.readings) > 1:
                    tracks.append(track)
    return _not_growing(job, tracks)


def _bases(job: Job) -> list[Instance]:
    """Draw stationary instances. Their free tables and dependent parameters are left to be drawn at each size."""
    space = MdpSpace(replace(job, problem=replace(job.problem, layered=False)), FIRST_EPISODES)
    bases = []
    for number in range(DRAWS):
        drawn = space.draw(seeded(job.seed("base", number)))
        dependent = {symbol.value.name for symbol in job.hooks.dependent_values(job.problem, drawn)}
        parameters = {name: value for name, value in drawn.parameters.items() if name not in dependent}
        bases.append(replace(drawn, parameters=parameters, tables={}))
    return bases


def _outgrowing(job: Job, family: Family, base: Instance) -> Track | None:
    """Follow a family that the claim brings, and return its track if it outgrows each term of the order."""

    def member(size: int) -> Instance:
        instance = family.instance(size)
        return replace(instance, parameters={**base.parameters, **instance.parameters})

    sums = branches(job.problem.conditions[0].right)
    direction = Direction(f"the claim's own family of {family.name}", member)
    track = _follow(job, direction, family.sizes, 0, list(chain(*sums)))
    return track if any(map(track.outgrows, sums)) and track.ends_above_one else None


def _sizes(job: Job, base: Instance, direction: Direction) -> Sequence[int]:
    sizes: Sequence[int]
    if direction.raises == "K":
        # The last size that is always run has about the domain's number of episodes.
        factor = max(2, round((job.scaled(job.claim.domain.episodes) / base.episodes) ** (1 / 3)))
        sizes = [1, factor, factor**2, *(factor**3 * 4**power for power in range(4))]
    elif direction.raises:
        sizes = DOUBLING
    else:
        # Rewards of 1e-16 would be lost in rounding.
        sizes = EXTREME if direction.parameter else EXTREME[:-1]
    if job.budget.share < 1:
        return [
            size for size in sizes if size == 1 or cells_of(base.mdp) * size**direction.power <= MOST_CELLS_FROM_OWN
        ]
    return sizes


def _follow(job: Job, direction: Direction, sizes: Sequence[int], base: int, summands: Sequence[Term] = ()) -> Track:
    measured_inputs = inputs_of(job.problem.conditions[0].left)
    measures_the_run = any(is_of_the_run(symbol) and symbol is not EPISODE for symbol in measured_inputs)
    track = Track(direction.name, direction.raises, direction.raises == "K" and measures_the_run)
    for place, size in enumerate(sizes):
        is_optional = direction.raises and place >= FIRST_SIZES
        if is_optional and not (track.slope > 0.75 * LEAST_SLOPE and _can_grow(job, track.readings[-1].instance)):
            break
        member = direction.member(size)
        if member is None or (reading := _reading(job, member, size, base, summands)) is None:
            break
        if reading.constant == math.inf:
            return replace(track, pole=size)
        track.readings.append(reading)
    return track


def _can_grow(job: Job, instance: Instance) -> bool:
    """Say whether one more size is affordable. It may take four times the work."""
    mdp, episodes = instance.mdp, instance.episodes
    cells = cells_of(mdp)
    if job.problem.runs_python and 4 * episodes * (mdp.horizon + cells / 50) > MOST_STEPS_IN_PYTHON:
        return False
    return (
        2 * mdp.n_actions <= MANY_ACTIONS
        and 4 * cells <= MOST_TRANSITIONS * mdp.steps_per_stage
        and 4 * episodes * cells <= MOST_COMPILED_WORK * job.budget.scale
    )


def _reading(job: Job, member: Instance, size: int, base: int, summands: Sequence[Term] = ()) -> Reading | None:
    """Measure the worst way of completing an instance, or return None if each misses an assumption."""
    instances = (
        instance for instance in _completions(job, member, base) if not unmet_assumption(job.problem, instance)
    )
    readings = (_measure(job, instance, size, summands) for instance in instances)
    return max(readings, key=lambda reading: reading.constant, default=None)


def _completions(job: Job, member: Instance, base: int) -> Iterator[Instance]:
    """Draw the tables alike for all members from one ``base``. A dependent parameter takes several of its values."""
    instance = completed(job, seeded(job.seed("tables", base)), member)
    settings = [
        {symbol.value.name: value}
        for symbol, values in job.hooks.dependent_values(job.problem, instance).items()
        if symbol.value.name not in member.parameters
        for value in values[:MOST_DEPENDENT_VALUES]
    ]
    return map(instance.with_parameters, settings or [{}])


def _measure(job: Job, instance: Instance, size: int, summands: Sequence[Term]) -> Reading:
    """Read the median of several runs. The constant is infinite where the order is not positive."""
    problem = job.problem
    assert problem.plan
    (condition,) = problem.conditions
    seeds = job.seeds("scaling", 2 if problem.runs_python else LANES)
    watched = [condition.left, condition.right, *summands]
    block = start_runs(problem.plan, instance.with_parameters(problem.constants), watched, seeds)
    block.advance(instance.episodes)

    measured, order = block.read(condition.left), np.nan_to_num(block.read(condition.right))
    if not np.isfinite(measured).all():
        raise _Unmeasured(instance.describe())
    measured[measured <= _rounding(condition.left, instance)] = 0
    ratios = np.where(order > 0, measured / np.maximum(order, 1e-300), np.where(measured > 0, math.inf, 0))
    median = ratios.argsort()[len(ratios) // 2 - 1]
    parts = {term: float(block.read(term)[median]) for term in summands}
    return Reading(float(size), float(ratios[median]), float(measured[median]), instance, parts)


def _rounding(measured: Term, instance: Instance) -> float:
    """Bound what floats can make of 0, such as an optimal policy's regret. It must not be taken for a constant."""
    is_total = any((term.op, term.value) == ("running", "add") for term in walk(measured))
    return tie_tolerance(instance.mdp.horizon) * (instance.episodes if is_total else 1)


def _growing(track: Track) -> Evidence:
    first, last = track.readings[0], track.readings[-1]
    said = note(
        "order.grows",
        instance=first.instance.describe(),
        direction=track.name,
        first=first.constant,
        last=last.constant,
        size=last.size,
        slope=track.slope,
    )
    return Evidence(notes=[said], measured="grows", tightness=track.largest, plots=[_plot([track])])


def _not_growing(job: Job, tracks: list[Track]) -> Evidence:
    """The constant counts as bounded only if a smaller order in each of K, H, S and A would have been caught."""
    if not tracks:
        return Evidence(notes=[note("order.never-positive")], vacuity="premise")
    if not any(track.largest for track in tracks):
        return Evidence(notes=[note("order.nothing-measured", count=len(tracks))], vacuity="blind")

    evidence = _summary(job, tracks)
    for track in tracks:
        if track.is_rising and track.ends_above_one:
            return replace(evidence, undecided=note("order.still-rising", direction=track.name))

    powers = {size: _mildest_power([track for track in tracks if track.raises == size]) for size in "KHSA"}
    if missed := [size for size, power in powers.items() if power is None]:
        notes = [*evidence.notes, note("order.nothing-caught", sizes=[*missed])]
        return replace(evidence, notes=notes, tightness=None, vacuity="blind")
    caught = [f"{size}^({power})" if power < 1 else f"{size}^{power}" for size, power in powers.items() if power]
    return replace(evidence, measured="bounded", control=Caught(0, 0, note("planted.order", powers=[*caught])))


def _mildest_power(tracks: list[Track]) -> Fraction | None:
    return next((power for power in POWERS if any(track.with_order_divided(power).grows for track in tracks)), None)


def _summary(job: Job, tracks: list[Track]) -> Evidence:
    steepest: dict[str, Track] = {}
    for track in sorted(tracks, key=lambda track: -track.slope):
        steepest.setdefault(track.name, track)
    slopes = [note("order.slope", slope=track.slope, direction=name) for name, track in steepest.items()]
    poles = {track.name: track.pole for track in tracks if track.pole}
    largest = max(track.largest for track in tracks)
    notes = [
        note("order.stays-below", largest=largest, count=len(tracks), slopes=[*slopes[:3]]),
        *(note("order.pole", direction=name, size=size) for name, size in poles.items()),
        *(note("order.own-family", family=family.name) for family in job.claim.domain.families),
    ]
    shown = sorted(steepest.values(), key=lambda track: -track.largest)[:3]
    ranges = ranges_of(reading.instance for track in tracks for reading in track.readings)
    return Evidence(notes=notes, tightness=largest, ranges=ranges, plots=[_plot(shown)])


def _plot(tracks: list[Track]) -> Plot:
    series = [Series(name=track.name, points=track.points) for track in tracks]
    return Plot(heading=note("plot.constant"), x="t", y="implied constant", log_x=True, log_y=True, series=series)
