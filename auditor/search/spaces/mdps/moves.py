"""The ways in which an instance moves: one of its numbers changes, or where an action leads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from auditor.mdp.draws import Draw, pick, state_law
from auditor.mdp.model import MDP, Pair, Stage
from auditor.search.evidence import Job
from auditor.search.hooks import Numbers, Place
from auditor.search.spaces.mdps.changes import places, retuned, with_mdp
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.instance import Instance

GRAINS = tuple(Fraction(1, parts) for parts in (1, 2, 4, 10, 20, 100, 1000))
_SHIFTS = [Fraction(text) for text in "0 -1/10 1/10 -1/2 1/2 -1 1 -10 10".split()]
_FACTORS = [Fraction(text) for text in "0 1/2 2 -1 9/10 11/10 1/10 10 1/1000 1000".split()]
_NEAR_ONE = [Fraction(text) for text in "1 11/10 9/10 2 1/2".split()]

# The parts of an outcome, which is a next state, a reward and their chance.
_SUCCESSOR, _REWARD = 0, 1


def numbers_of(job: Job, instance: Instance, symbol: Term) -> Numbers:
    """Give the value of a parameter, or the entries of a free table."""
    name = symbol.value.name
    if not symbol.axes:
        return Numbers(symbol, [instance.parameters[name]], lambda new: retuned(job, instance, {name: new[0]}))
    return Numbers(symbol, instance.tables[name], partial(_with_table, instance, symbol))


def numbers_of_mdp(job: Job, instance: Instance) -> Iterator[Numbers]:
    """List the rewards and the chances of each pair. The first chance of a distribution makes up the difference."""

    def put(
        place: Place, change: Callable[[Sequence[Fraction]], Pair | None], new: Sequence[Fraction]
    ) -> Instance | None:
        pair = change(new)
        return None if pair is None else with_mdp(job, instance, _with_pair(instance.mdp, place, pair))

    for place, pair in _pairs(instance.mdp):
        rewards = [reward for reward, _ in pair.rewards]
        yield Numbers(q.reward.term, rewards, partial(put, place, partial(_with_rewards, pair)))
        for part, symbol in ((_SUCCESSOR, q.probability), (_REWARD, q.reward)):
            chances = [chance for _, chance in (pair.successors, pair.rewards)[part][1:]]
            if chances and not (part == _REWARD and pair.coupled):
                yield Numbers(symbol.term, chances, partial(put, place, partial(_with_chances, pair, part)))


def nudged(draw: Draw, numbers: Numbers) -> Instance | None:
    """Move one number to the next point of a grid."""
    values, place = list(numbers.values), draw(0, len(numbers.values) - 1)
    grain = Fraction(1) if numbers.symbol.sort == "integer" else GRAINS[min(draw(0, 6), draw(1, 6))]
    values[place] = (round(values[place] / grain) + pick(draw, [1, -1])) * grain
    return numbers.put(values)


def jumped(draw: Draw, numbers: Numbers, anchors: Sequence[Fraction]) -> Instance | None:
    """Scale all the numbers, or give one or all of them a value near an old one or near one of the ``anchors``."""
    values, place = list(numbers.values), draw(0, len(numbers.values) - 1)
    anchor = pick(draw, [values[place], *anchors])
    value = anchor * pick(draw, _FACTORS) if anchor and draw(0, 1) else anchor + pick(draw, _SHIFTS)
    match pick(draw, ["one", "all", "scale"]):
        case "one":
            values[place] = value
        case "all":
            values = [value] * len(values)
        case "scale":
            factor = pick(draw, _FACTORS)
            values = [old * factor for old in values]
    if numbers.symbol.sort == "integer":
        values = [Fraction(round(value)) for value in values]
    return numbers.put(values)


def may_be_a_value(table: Term) -> bool:
    return bool(table.axes & Axis.STATE) and table.sort == "real"


def near_the_optimum(draw: Draw, instance: Instance, table: Term) -> Instance:
    """Make a table about as large as V* in each place, since a claim's own tables are often estimates of it."""
    factor, optimal = pick(draw, _NEAR_ONE), instance.mdp.optimal_values
    return _with_table(instance, table, [factor * optimal[step][state] for step, state, _ in places(instance, table)])


def _with_table(instance: Instance, table: Term, entries: Sequence[Fraction]) -> Instance:
    return replace(instance, tables={**instance.tables, table.value.name: tuple(entries)})


def _with_new_successors(draw: Draw, mdp: MDP) -> MDP:
    place, pair = pick(draw, list(_pairs(mdp)))
    n_states = mdp.layer_size(place.step + 1)
    return _with_pair(mdp, place, Pair(state_law(draw, n_states, draw(1, min(n_states, 3))), pair.rewards))


def _with_noisier_reward(draw: Draw, mdp: MDP) -> MDP:
    """A coin decides whether one pair pays more or less, so that all values stay as they were."""
    place, pair = pick(draw, list(_pairs(mdp)))
    noise = pick(draw, _SHIFTS) * pick(draw, [1, 100])
    outcomes = [(to, paid + shift, chance / 2) for to, paid, chance in pair.outcomes for shift in (noise, -noise)]
    return _with_pair(mdp, place, Pair.of(outcomes))


def _with_new_start(draw: Draw, mdp: MDP) -> MDP:
    n_states = mdp.layer_size(0)
    return replace(mdp, start=state_law(draw, n_states, draw(1, n_states)))


REWIRINGS = (_with_new_successors, _with_noisier_reward, _with_new_start)
"""The moves that change which outcomes are possible."""


def _pairs(mdp: MDP) -> Iterator[tuple[Place, Pair]]:
    for step, stage in enumerate(mdp.stages):
        for state, row in enumerate(stage.pairs):
            for action, pair in enumerate(row):
                yield Place(step, state, action), pair


def _with_pair(mdp: MDP, place: Place, pair: Pair) -> MDP:
    stages, rows = list(mdp.stages), list(mdp.stages[place.step].pairs)
    # A forbidden action copies an allowed one, and would not stay a copy.
    row = [replace(old, is_forbidden=False) if old.is_forbidden else old for old in rows[place.state]]
    row[place.action] = pair
    rows[place.state] = tuple(row)
    stages[place.step] = Stage(tuple(rows))
    return replace(mdp, stages=tuple(stages))


def _with_rewards(pair: Pair, rewards: Sequence[Fraction]) -> Pair:
    new = {old: reward for (old, _), reward in zip(pair.rewards, rewards, strict=True)}
    return Pair.of((to, new[paid], chance) for to, paid, chance in pair.outcomes)


def _with_chances(pair: Pair, part: int, later_chances: Sequence[Fraction]) -> Pair | None:
    chances = [1 - sum(later_chances), *later_chances]
    if min(chances) < 0:
        return None
    distribution = (pair.successors, pair.rewards)[part]
    factors = {value: new / old for (value, old), new in zip(distribution, chances, strict=True)}
    return Pair.of((to, paid, chance * factors[(to, paid)[part]]) for to, paid, chance in pair.outcomes)
