"""The ways in which an instance gets simpler: it loses a step, a state or an action, or its numbers are rounded."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from auditor.mdp import resizing
from auditor.search.evidence import Job
from auditor.search.hooks import Numbers, Place
from auditor.search.spaces.mdps.changes import with_mdp
from auditor.search.spaces.mdps.moves import GRAINS
from auditor.theory.instance import Instance

# With one action there is nothing to decide, so such a counterexample would say little.
FEWEST_ACTIONS = 2


def with_fewer_steps(job: Job, instance: Instance) -> Iterator[Instance]:
    mdp = instance.mdp
    for horizon in sorted({1, 2, mdp.horizon // 2, mdp.horizon - 1}):
        if 1 <= horizon < mdp.horizon:
            yield with_mdp(job, instance, resizing.with_horizon(mdp, horizon))


def with_fewer_states(job: Job, instance: Instance) -> Iterator[Instance]:
    def origin(layer: int, dropped: int, place: Place) -> Place:
        is_shifted = place.state >= dropped and instance.mdp.stage_number(place.step) == layer
        return place._replace(state=place.state + 1) if is_shifted else place

    for layer, stage in enumerate(instance.mdp.stages):
        if len(stage.pairs) > 1:
            for state in reversed(range(len(stage.pairs))):
                smaller = resizing.without_state(instance.mdp, layer, state)
                yield with_mdp(job, instance, smaller, partial(origin, layer, state))


def with_fewer_actions(job: Job, instance: Instance) -> Iterator[Instance]:
    def origin(dropped: int, place: Place) -> Place:
        return place._replace(action=place.action + 1) if place.action >= dropped else place

    if instance.mdp.n_actions > FEWEST_ACTIONS:
        for action in reversed(range(instance.mdp.n_actions)):
            yield with_mdp(job, instance, resizing.without_action(instance.mdp, action), partial(origin, action))


def rounded(numbers: Numbers, place: int) -> Iterator[Instance]:
    """Round the number at one place to ever finer grids, as long as that makes it easier to read."""
    values = list(numbers.values)
    old = values[place]
    roundings = (round(old / grain) * grain for grain in GRAINS)
    for value in simpler(old, [Fraction(0), Fraction(1), Fraction(old // 2), *roundings]):
        if instance := numbers.put([*values[:place], value, *values[place + 1 :]]):
            yield instance


def simpler(old: Fraction, values: Iterable[Fraction]) -> list[Fraction]:
    """List the values that are easier to read than the old one, the easiest first."""
    ranked = sorted({(intricacy([value]), value) for value in values})
    return [value for digits, value in ranked if digits < intricacy([old])]


def intricacy(values: Iterable[Fraction]) -> float:
    """Say how hard numbers are to read: about their digits, and a little for a minus sign."""
    return sum(math.log10(abs(value.numerator) + value.denominator) + (0.1 if value < 0 else 0) for value in values)
