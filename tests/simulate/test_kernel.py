"""The kernel against agents written as plain loops, and against the plain runner."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from auditor import MDP, P, along_undoubled, observed, optimal_value, total, value, variance
from auditor.agents.registry import load_agent
from auditor.experiments.setups import set_up
from auditor.mdp.solve import evaluate, solve
from auditor.numbers.arithmetic import BALLS
from auditor.replay.runner import NotPlayed, Runner
from auditor.simulate.block import Block
from auditor.simulate.simulation import REGRET, margin_monitors
from auditor.terms.expressions import lower
from auditor.theory import streams
from auditor.theory.history import History, Step
from auditor.theory.run_state import ARRIVALS, VALUE

DELTA = 0.1


class Counts:
    def __init__(self, mdp):
        self.mdp, self.H, self.S, self.A = mdp, mdp.horizon, mdp.n_states, mdp.n_actions
        self.n, self.moves, self.paid, self.at_step, self.previous = Counter(), Counter(), Counter(), Counter(), {}

    def key(self, h, s, a):
        return (h if self.mdp.is_layered else 0, s, a)

    def mean(self, key, values):
        return sum(self.moves[key, to] * v for to, v in enumerate(values)) / max(self.n[key], 1)

    def add(self, episode):
        for h, move in enumerate(episode):
            key = self.key(h, move.state, move.action)
            self.n[key] += 1
            self.moves[key, move.successor] += 1
            self.paid[key] += float(move.reward)
            self.at_step[h, move.state] += 1


def eqo_q(c, k, K, h, s, a, onward, shaping):
    key, m = c.key(h, s, a), k.bit_length() - 1
    l1 = math.log(24 * c.H * c.S * c.A * (1 + m) ** 2 / DELTA)
    lam = min(1, 5 * math.sqrt(c.S * c.A * l1 * math.log(1 + 2**m * c.H / (c.S * c.A)) / 2**m))
    return min((c.paid[key] + 7 * c.H * l1 / lam) / c.n[key] + c.mean(key, onward), c.H) if c.n[key] else c.H


def shaped_q(c, k, K, h, s, a, onward, shaping):
    key, top, n = c.key(h, s, a), max(map(max, shaping)), c.n[c.key(h, s, a)]
    second = c.mean(key, [v * v for v in shaping[h + 1]])
    logs = math.log(2 * c.S * c.A / DELTA), math.log(2 * c.S * c.A * k / DELTA)
    bonus = min(16 * math.sqrt(second * logs[0] / n) + 12 * top * logs[1] / n, 2 * top) if n else 2 * top
    return min(float(c.mdp.stage(h).pairs[s][a].mean_reward) + bonus + c.mean(key, onward), c.H)


def azar_q(c, k, K, h, s, a, onward, shaping, bernstein=False):
    key, n, L = c.key(h, s, a), c.n[c.key(h, s, a)], math.log(5 * c.S * c.A * K * c.H / DELTA)
    if not n:
        return c.H
    spread = max(c.mean(key, [v * v for v in onward]) - c.mean(key, onward) ** 2, 0)
    doubt = [min(1e4 * c.H**3 * c.S**2 * c.A * L**2 / max(c.at_step[h + 1, y], 1), c.H**2) for y in range(c.S)]
    bonus = 7 * c.H * L / math.sqrt(n)
    if bernstein:
        bonus = math.sqrt(8 * L * spread / n) + 14 * c.H * L / (3 * n) + math.sqrt(8 * c.mean(key, doubt) / n)
    estimate = float(c.mdp.stage(h).pairs[s][a].mean_reward) + c.mean(key, onward) + bonus
    c.previous[h, s, a] = min(c.previous.get((h, s, a), c.H), estimate)
    return c.previous[h, s, a]


def plain_loop(q_value, projected, mdp, history, K):
    """Regret and the last V of an agent that follows a history, whose every action must be greedy."""
    counts, best, regret = Counts(mdp), solve(mdp), 0.0
    for k, place in enumerate(history.places(0, K).tolist(), 1):
        values, policy = [[0.0] * mdp.layer_size(mdp.horizon)], []
        for h in reversed(range(mdp.horizon)):
            rows = [
                [q_value(counts, k, K, h, s, a, values[0], best.v) for a in range(mdp.n_actions)]
                for s in range(mdp.layer_size(h))
            ]
            policy.insert(0, [next(a for a, q in enumerate(row) if q >= max(row) - 1e-12) for row in rows])
            values.insert(0, [min(max(row), best.v[h][s]) if projected else max(row) for s, row in enumerate(rows)])
        episode = history.episodes[place]
        assert [move.action for move in episode] == [policy[h][move.state] for h, move in enumerate(episode)]
        regret += best.value - evaluate(mdp, policy).value
        counts.add(episode)
    return regret, np.concatenate(values)


@pytest.mark.parametrize(
    ("name", "q_value", "mdp", "horizon", "K"),
    [
        ("eqo", eqo_q, "dense:2,2,1", 2, 2500),
        ("eqo", eqo_q, "dense:1,1", 1, 50),
        ("ucbvi-shaped", shaped_q, "sparse:3,2,2", 2, 2500),
        ("ucbvi-ch", azar_q, "fork:2", 1, 30_000),
        ("ucbvi-bf", lambda *arguments: azar_q(*arguments, bernstein=True), "sparse:2,2,3", 2, 2500),
    ],
)
def test_the_kernel_matches_a_plain_loop(name, q_value, mdp, horizon, K):
    agent = load_agent(name)
    instance = set_up(agent, MDP.load(mdp, horizon), K, {}).instance.with_parameters(agent.constant_values)
    block = Block(agent.plan, instance, [REGRET], [7])
    history = block.record(K)
    regret, values = plain_loop(q_value, name == "ucbvi-shaped", instance.mdp, history, K)
    assert block.read(REGRET)[0] == pytest.approx(regret, abs=1e-7)
    assert block.table(VALUE)[0] == pytest.approx(values)
    assert values[0] < horizon or K < 100


@pytest.mark.parametrize("ties", ["first", "last", "random"])
@pytest.mark.parametrize(
    "name", ["eqo", "eqo-known-k", "eqo-uniform", "ucbvi", "ucbvi-shaped", "ucbvi-bf", "q-learning"]
)
def test_the_kernel_matches_the_plain_runner_in_balls(name, ties):
    agent, K = load_agent(name), 700
    instance = set_up(agent, MDP.load("dense:2,2,5", 2), K, {}, ties).instance.with_parameters(agent.constant_values)
    noise = total(along_undoubled(P(value) - observed(value) + variance(optimal_value)))
    monitors = [REGRET, lower(noise), *margin_monitors(agent).values()]
    block = Block(agent.plan, instance, monitors, [3])
    *_, last = Runner(agent.plan, instance, block.record(K), 3).batches(BALLS, monitors)
    for monitor in monitors:
        assert block.read(monitor)[0] == pytest.approx(BALLS.floats(last.series(monitor))[-1], abs=1e-8)


def eqo_on(mdp, K, **given):
    agent = load_agent("eqo")
    return agent, set_up(agent, MDP.load(mdp), K, given).instance.with_parameters(agent.constant_values)


def test_the_runner_refuses_an_action_that_is_not_the_agents():
    agent, instance = eqo_on("bandit:2", 1)
    with pytest.raises(NotPlayed, match="episode 1"):
        list(Runner(agent.plan, instance, History.of([(Step(0, 1, Fraction(0), 0),)])).batches(BALLS, []))


def test_the_draws_are_those_of_splitmix64():
    """With the published first outputs for the seed 1234567. Of two equally likely outcomes, the top bit picks one."""
    outputs = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821]
    agent, coin = load_agent("eqo-constant"), MDP.from_tables([[[1]]], [[[[0, "1/2"], [1, "1/2"]]]], 1)
    history = Block(agent.plan, set_up(agent, coin, 200, {}).instance, [], [1234567]).record(200)
    stream = streams.mix(streams.counters(np.array([1234567], dtype=np.uint64), 200))[:, 0].tolist()
    assert stream[:5] == outputs
    assert [history.episodes[place][0].reward for place in history.places(0, 200)] == [bits >> 63 for bits in stream]


def test_successors_are_drawn_from_their_law():
    agent, instance = eqo_on("dense:4,1,3", 30_000)
    block = Block(agent.plan, instance, [], [11])
    block.advance(30_000)
    for seen, pair in zip(block.table(ARRIVALS)[0].reshape(4, 4), instance.mdp.stage(0).flat, strict=True):
        assert stats.chisquare(seen, [float(chance) * seen.sum() for _, chance in pair.successors]).pvalue > 1e-4
