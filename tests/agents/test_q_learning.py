"""Agents with tables of their own, against a plain loop."""

import contextlib
import io
import math
from fractions import Fraction

import numpy as np
import pytest

import auditor as a
from auditor import MDP
from auditor.agents.q_learning import c_bonus, q_learning
from auditor.judge.examination import examine
from auditor.numbers.arithmetic import BALLS
from auditor.replay.runner import NotPlayed, Runner
from auditor.report.exports.script import to_script
from auditor.search.evidence import Budget
from auditor.simulate.block import WORK_TO_TUNE, Block
from auditor.theory.instance import Instance
from auditor.theory.run_state import Q_VALUE

EPISODES, AGENT = 150, q_learning.but(constants={c_bonus: "1/50"})


def plain_q(mdp, history, length):
    """Each action must be greedy, and the table is updated at once, step by step."""
    H, S, A = mdp.horizon, mdp.n_states, mdp.n_actions
    q, visits, L = np.full((H + 1, S, A), float(H)), np.zeros((H, S, A)), math.log(S * A * length * H * 10)
    q[H] = 0
    for place in history.places(0, history.length):
        before = q[:H].copy()
        for h, (s, action, reward, to) in enumerate(history.episodes[place]):
            assert action == np.flatnonzero(q[h, s] >= q[h, s].max() - 1e-11)[0]
            visits[h, s, action] += 1
            rate = (H + 1) / (H + (t := visits[h, s, action]))
            target = float(reward) + min(H, q[h + 1, to].max()) + math.sqrt(H**3 * L / t) / 50
            q[h, s, action] += rate * (target - q[h, s, action])
    return before


@pytest.mark.parametrize("length", [EPISODES, WORK_TO_TUNE], ids=["short", "tuned"])
@pytest.mark.parametrize("model", ["riverswim:3", "dense:2,3,1"])
def test_the_kernel_and_the_replay_follow_a_plain_loop(model, length):
    mdp = MDP.load(model, 4)
    instance = Instance(mdp, {"K": Fraction(length), "delta": Fraction(1, 10), **AGENT.constant_values})
    summed = a.sum_over_cells(a.q_value * (1 + a.state + 3 * a.action), "choice").term
    block = Block(AGENT.plan, instance, [summed], [5])
    expected = plain_q(mdp, history := block.record(EPISODES), length)
    *_, last = Runner(AGENT.plan, instance, history).batches(BALLS, [Q_VALUE])
    assert BALLS.floats(last.entries(Q_VALUE))[-1, : expected.size] == pytest.approx(expected.ravel())
    weights = 1 + np.arange(mdp.n_states)[:, None] + 3 * np.arange(mdp.n_actions)
    assert block.read(summed)[0] == pytest.approx((expected * weights).sum())
    with pytest.raises(NotPlayed):
        list(Runner(AGENT.plan, instance.with_parameters({"c_bonus": Fraction(4)}), history).batches(BALLS, []))


def test_a_witness_stands_alone():
    claim = a.invariant("d.a", agent=AGENT, holds=a.value >= a.optimal_value - 0.2, on=[MDP.load("riverswim:2", 3)])
    with contextlib.redirect_stdout(io.StringIO()), pytest.raises(SystemExit, match=r"^0$"):
        exec(to_script(examine(claim, Budget()).witness, claim.problems[0]), {"__name__": "script"})


def test_a_weaker_bonus_is_the_control():
    assert "bonus times" in a.audit(a.optimistic("d.a", q_learning)).control


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "needs bonus"),
        ({"q": a.table("Q", "node", initial=0, update=a.received)}, "each action"),
        ({"q": a.table("Q", "choice", initial=0, update=a.P(a.value))}, "true model"),
        ({"q": a.visits + a.value}, "the plan"),
        ({"q": a.mean_reward, "bonus": a.sqrt(a.per_visit)}, "must be a part"),
    ],
)
def test_a_mistake_is_named(fields, said):
    with pytest.raises(a.DeclarationError, match=said):
        a.Agent("a", **fields)
