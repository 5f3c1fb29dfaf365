"""The ways in which an instance can grow, where no domain says which MDPs to try."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product

from auditor.mdp import resizing
from auditor.mdp.draws import seeded
from auditor.mdp.model import MDP
from auditor.search.climbing import Ladder
from auditor.search.evidence import Job
from auditor.simulate.compile.shape import MANY_ACTIONS
from auditor.theory import quantities as q
from auditor.theory.instance import BETA, GAP, Instance

SIZES = (1, 2, 4, 16, 64, 256, 1024)
MAGNITUDES = (1, 2, 10, 10**2, 10**4, 10**8, 10**16)
LONGEST_HORIZON = 1100

# Each change of size, with the power of the size by which it multiplies the transitions.
_GROWTHS: dict[str, tuple[Callable[[MDP, int], MDP], int]] = {
    "horizon": (resizing.with_longer_horizon, 1),
    "states": (resizing.with_chained_copies, 1),
    "successors": (resizing.with_copied_states, 2),
    "actions": (resizing.with_copied_actions, 1),
}
_REWARDS: dict[str, Callable[[Fraction], tuple[Fraction, Fraction]]] = {
    "larger rewards": lambda t: (t, Fraction(0)),
    "raised rewards": lambda t: (Fraction(1), t),
    "negated rewards": lambda t: (-t, Fraction(0)),
    "lowered rewards": lambda t: (Fraction(1), -t),
    "smaller rewards": lambda t: (1 / t, Fraction(0)),
}


def starts(job: Job, best: list[Instance], episodes: int) -> list[Instance]:
    """The best of each size, and one from each recipe. They are stationary, since a layered MDP cannot grow."""
    domain, problem = job.claim.domain, replace(job.problem, layered=False)
    by_size = {(each.mdp.n_states, each.mdp.horizon): each for each in best[::-1] if not each.mdp.is_layered}
    leading = sorted(by_size.values(), key=best.index)[:2]
    drawn = (domain.but(mdps=[each]).draw(seeded(job.seed("start")), problem, episodes) for each in domain.mdps)
    return [*leading, *(each for each in drawn if len(leading) < 2 or each.mdp.horizon > 1)]


def ladders(job: Job, start: Instance, most_cells: int) -> Iterator[Ladder[Instance]]:
    def completed(mdp: MDP, **changes: Fraction) -> Instance:
        drawn_anew = {GAP} - job.claim.domain.ladders.keys()
        parameters = {name: value for name, value in start.parameters.items() if name not in drawn_anew} | changes
        instance = Instance(replace(mdp, shaping=None), parameters, ties=start.ties)
        return job.claim.domain.complete(seeded(job.seed("ladder")), job.problem, instance)

    def grown(change: Callable[[MDP, int], MDP], power: int, size: int) -> Instance | None:
        if resizing.cells_of(start.mdp) * size**power > most_cells:
            return None
        mdp = change(start.mdp, size)
        is_too_large = mdp.horizon > LONGEST_HORIZON or (job.problem.plan and mdp.n_actions > MANY_ACTIONS)
        return None if is_too_large else completed(mdp)

    def paying(change: Callable[[Fraction], tuple[Fraction, Fraction]], size: int) -> Instance:
        return completed(start.mdp.with_rewards(*change(Fraction(size))))

    def tuned(name: str, power: int, size: int) -> Instance:
        return completed(start.mdp, **{name: start.parameters[name] * Fraction(size) ** power})

    yield from (Ladder(SIZES, partial(grown, *growth)) for growth in _GROWTHS.values())
    yield from (Ladder(MAGNITUDES, partial(paying, change)) for change in _REWARDS.values())
    own = [each.value.name for each in job.problem.free_inputs if each.value.own and each.sort == "real"]
    for name, power in ((str(q.delta), -1), (BETA, 1), *product(own, (1, -1))):
        if name in start.parameters and name not in job.claim.domain.named:
            yield Ladder(MAGNITUDES, partial(tuned, name, power))
