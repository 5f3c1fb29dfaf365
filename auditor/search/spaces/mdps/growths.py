"""The ways in which an instance grows."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from auditor.mdp import resizing
from auditor.mdp.model import MDP
from auditor.search.evidence import Job
from auditor.search.hooks import Direction
from auditor.search.spaces.mdps.changes import retuned, with_mdp
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.instance import Instance


def directions(job: Job, start: Instance) -> Iterator[Direction]:
    """List every direction, whether or not the claim's domain leaves it open."""

    def resized(change: Callable[[MDP, int], MDP], t: int) -> Instance:
        return with_mdp(job, start, change(start.mdp, t))

    def paying(factor: Fraction | int = 1, shift: int = 0) -> Instance:
        return with_mdp(job, start, start.mdp.with_rewards(Fraction(factor), Fraction(shift)))

    def scaled(symbol: Term, exponent: int, t: int) -> Instance:
        name = symbol.value.name
        return retuned(job, start, {name: start.parameters[name] * Fraction(t) ** exponent})

    if job.problem.space.has_episodes:
        yield Direction("episodes times t", partial(scaled, q.episodes.term, 1), q.episodes.term, "K", searched=False)

    for symbol in job.problem.free_inputs:
        if symbol.axes or not (symbol.value.own or symbol is q.delta.term):
            continue
        if symbol.sort != "integer":
            yield Direction(f"{symbol.value.name} divided by t", partial(scaled, symbol, -1), symbol)
        if symbol.value.own:
            yield Direction(f"{symbol.value.name} times t", partial(scaled, symbol, 1), symbol)
    yield from job.hooks.directions(start)

    yield Direction("rewards divided by t", lambda t: paying(factor=Fraction(1, t)))
    yield Direction("actions copied t times", partial(resized, resizing.with_copied_actions), raises="A", power=1)
    yield Direction("states copied t times", partial(resized, resizing.with_copied_states), raises="S", power=2)
    yield Direction("horizon times t", partial(resized, resizing.with_longer_horizon), raises="H", power=1)
    yield Direction("unlikely moves t times rarer", partial(resized, resizing.with_rarer_moves), tracked=False)
    if not start.mdp.is_layered:
        yield Direction("t copies in a chain", partial(resized, resizing.with_chained_copies), power=1, tracked=False)

    # A big-O claim takes for granted that the rewards stay in their range.
    yield Direction("rewards times t", lambda t: paying(factor=t), tracked=False)
    yield Direction("rewards plus t", lambda t: paying(shift=t), tracked=False)
    yield Direction("rewards times -t", lambda t: paying(factor=-t), tracked=False)
    yield Direction("rewards minus t", lambda t: paying(shift=-t), tracked=False)
