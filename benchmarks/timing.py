"""How rates are measured."""

import time

from auditor.agents.registry import load_agent
from auditor.experiments.setups import set_up
from auditor.simulate.block import Block
from auditor.simulate.compile.shape import LANES
from auditor.simulate.simulation import REGRET, margin_monitors

SECONDS, REPEATS = 0.4, 3


def rate(play):
    """The best of a few timings of ``play(count)``, each long enough to measure."""
    count, rates = 8, []
    while len(rates) < REPEATS:
        began = time.process_time()
        play(count)
        if (spent := time.process_time() - began) < SECONDS:
            count *= 2
        else:
            rates.append(count / spent)
    return max(rates)


def runs_of(name, mdp, extra=(), kind=Block):
    """Eight runs of 1e10 episodes, with regret and the margins monitored."""
    agent = load_agent(name)
    instance = set_up(agent, mdp, 10**10, {}).instance.with_parameters(agent.constant_values)
    block = kind(agent.plan, instance, [REGRET, *margin_monitors(agent).values(), *extra], range(LANES))
    block.advance(1)
    return block


def kernel_rate(name, mdp, extra=()):
    block = runs_of(name, mdp, extra)
    return LANES * rate(lambda episodes: block.advance(block.played + episodes))
