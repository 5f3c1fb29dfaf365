"""Tuning an instance one number at a time: toward a violation, and then toward numbers that are easy to read."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from auditor.mdp.model import Pair, Stage
from auditor.search.climbing import Attempt
from auditor.search.evidence import Job
from auditor.search.searching import Judged
from auditor.theory.instance import EPISODES, GAP, Instance

T = TypeVar("T")

GRAINS = tuple(Fraction(1, each) for each in (1, 2, 4, 10, 20, 100, 1000))
MOST_ENTRIES, MOST_ROUNDINGS = 200, 120

Outcome = tuple[int, Fraction, Fraction]


class Knob(NamedTuple):
    """``put`` gives None for a value that leaves no MDP."""

    value: Fraction
    put: Callable[[Fraction], Instance | None]


def tuned(job: Job, start: Instance, attempt: Attempt[Instance, T], tries: int) -> list[Judged[T]]:
    """A pattern search on ever finer grids. It returns what improved; if that fails, it is the last."""
    if not 0 < len(_entries(job, start)) <= MOST_ENTRIES or not (best := attempt(start)):
        return []
    found, shuffle = [best], random.Random(job.seed("entries")).shuffle
    for spent, grain in enumerate(GRAINS):
        left = tries // (len(GRAINS) - spent)
        tries -= left
        moves = [(place, way) for place in range(len(_entries(job, start))) for way in (grain, -grain)]
        shuffle(moves)
        idle = 0
        while left and idle < len(moves):
            place, way = moves[0]
            entries = _entries(job, start)
            value, put = entries[place % len(entries)]
            moved = put(round(value / grain) * grain + way)
            left -= moved is not None
            if moved and (judged := attempt(moved)) and (judged.fails or judged.score > found[-1].score):
                start, idle = moved, 0
                found.append(judged)
                if judged.fails:
                    return [*found, rounded(job, start, judged, attempt)]
            else:
                moves, idle = [*moves[1:], moves[0]], idle + 1
        tries += left
    return found


def rounded(job: Job, instance: Instance, failing: Judged[T], attempt: Attempt[Instance, T]) -> Judged[T]:
    """Each number goes to the coarsest grid on which the case still fails."""
    tries = MOST_ROUNDINGS
    for place in range(min(len(_entries(job, instance)), MOST_ENTRIES)):
        for value, put in _entries(job, instance)[place : place + 1]:
            plain = dict.fromkeys(round(value / grain) * grain for grain in GRAINS)
            for simpler in (put(each) for each in plain if each.denominator < value.denominator):
                tries -= 1
                if tries > 0 and simpler and (judged := attempt(simpler)) and judged.fails:
                    instance, failing = simpler, judged
                    break
    return failing


def _entries(job: Job, instance: Instance) -> list[Knob]:
    """The numbers that the domain leaves open."""
    domain, free = job.claim.domain, {each.value.name: each for each in job.problem.free_inputs}
    names = [name for name, each in free.items() if name not in (*domain.named, EPISODES, GAP) and each.sort == "real"]
    entries = [
        Knob(instance.parameters[name], partial(_with_parameter, instance, name))
        for name in names
        if name in instance.parameters and free[name].value.own
    ]
    for name in (each for each in names if each in instance.tables):
        table = enumerate(instance.tables[name])
        entries += [Knob(value, partial(_with_cell, instance, name, place)) for place, value in table]
    return [*entries, *(_of_the_model(instance) if domain.is_open else ())]


def _with_parameter(instance: Instance, name: str, value: Fraction) -> Instance:
    return instance.with_parameters({name: value})


def _with_cell(instance: Instance, name: str, place: int, value: Fraction) -> Instance:
    table = instance.tables[name]
    return replace(instance, tables={**instance.tables, name: (*table[:place], value, *table[place + 1 :])})


def _of_the_model(instance: Instance) -> Iterator[Knob]:
    def put(cell: tuple[int, int, int], change: Callable[[Fraction], list[Outcome]], new: Fraction) -> Instance | None:
        outcomes = change(new)
        if any(chance <= 0 for *_, chance in outcomes):
            return None
        stages, (step, state, action) = list(instance.mdp.stages), cell
        rows = list(map(list, stages[step].pairs))
        rows[state][action] = Pair.of(outcomes)
        stages[step] = Stage(tuple(map(tuple, rows)))
        return replace(instance, mdp=replace(instance.mdp, stages=tuple(stages)))

    for step, stage in enumerate(instance.mdp.stages):
        for state, row in enumerate(stage.pairs):
            for action, pair in enumerate(row):
                for value, change in _changes(pair):
                    yield Knob(value, partial(put, (step, state, action), change))


def _changes(pair: Pair) -> Iterator[tuple[Fraction, Callable[[Fraction], list[Outcome]]]]:
    """Each reward, and each chance but the first, which makes up the difference."""

    def paying(old: Fraction, new: Fraction) -> list[Outcome]:
        return [(to, new if paid == old else paid, chance) for to, paid, chance in pair.outcomes]

    def with_chance(part: int, place: int, new: Fraction) -> list[Outcome]:
        law = (pair.successors, pair.rewards)[part]
        (first, rest), (chosen, old) = law[0], law[place]
        factors = {first: (rest + old - new) / rest, chosen: new / old}
        return [(*each[:2], each[2] * factors.get(each[part], 1)) for each in pair.outcomes]

    yield from ((paid, partial(paying, paid)) for paid, _ in pair.rewards)
    for part, law in enumerate([pair.successors] if pair.coupled else [pair.successors, pair.rewards]):
        yield from ((law[place][1], partial(with_chance, part, place)) for place in range(1, len(law)))
