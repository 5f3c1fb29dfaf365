"""Long runs are compiled in another way than short ones. Both must agree, with each other and with the plain runner."""

import math
import random
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import auditor as a
from auditor.agents.registry import load_agent
from auditor.experiments.setups import set_up
from auditor.judge.jobs import job_for
from auditor.mdp.model import MDP
from auditor.numbers.arithmetic import FLOATS
from auditor.project.packs.pack import installed_packs
from auditor.replay.runner import Runner
from auditor.search.evidence import Budget
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.search.spaces.runs.monitors import monitors
from auditor.simulate import block as blocks
from auditor.simulate.block import Block
from auditor.simulate.simulation import REGRET
from auditor.terms.expressions import lower
from auditor.theory.run_state import ARRIVALS, REWARD_TOTAL, VISITS


def short_and_long(plan, instance, watched):
    for work in (math.inf, 0):
        with patch.object(blocks, "WORK_TO_TUNE", work):
            yield Block(plan, instance, watched, range(8))


def prepared(name, mdp, episodes, ties="first"):
    agent = load_agent(name)
    return agent.plan, set_up(agent, mdp, episodes, {}, ties).instance.with_parameters(agent.constant_values)


NUMBERS = [a.episode / 50, a.log(2 + a.floor_log2(a.episode)), a.regret / 50, a.at_start(a.value), a.horizon]
OF_NODES = [a.value, a.policy_value, a.optimal_value, a.policy, a.step + 1, a.sqrt(a.node_visits), a.state]
OF_PAIRS = [a.reward, a.mean_reward, a.per_visit, a.q_value, a.log(1 + a.visits), a.action]


def mixed(one, other):
    return st.sampled_from([one + other, one - 2 * other, one * other, a.Min(one, other), a.Abs(one - other)])


@st.composite
def numbers(draw, depth):
    if not depth or not draw(st.integers(0, 5)):
        return draw(st.sampled_from(NUMBERS))
    if draw(st.booleans()):
        return draw(st.sampled_from([a.at_start, a.largest]))(draw(of_nodes(depth - 1)) + a.value)
    reduce = draw(st.sampled_from([a.along, a.along_undoubled, a.largest, a.sum_over_cells]))
    return reduce(draw(of_pairs(depth - 1)) + a.reward)


@st.composite
def of_nodes(draw, depth):
    if not depth:
        return draw(st.sampled_from(OF_NODES))
    pair, node, model = draw(of_pairs(depth - 1)), draw(of_nodes(depth - 1)), draw(st.sampled_from([a.P, a.Phat]))
    capped = a.where(a.visits > 2, a.Min(pair + model(a.next_step), a.horizon), draw(st.sampled_from([a.horizon, 1])))
    built = [a.played(pair), a.max_over_actions(pair + a.reward), a.backward(capped), a.lowest_so_far(node), node]
    return draw(st.sampled_from(built) | mixed(node, draw(numbers(depth - 1))))


@st.composite
def of_pairs(draw, depth):
    if not depth:
        return draw(st.sampled_from(OF_PAIRS))
    node, pair = draw(of_nodes(depth - 1)), draw(of_pairs(depth - 1))
    onward = draw(st.sampled_from([a.P, a.Phat, a.variance, a.observed]))(node + a.state)
    return draw(mixed(draw(st.sampled_from([onward, onward, node])), pair))


@given(
    st.lists(numbers(4), min_size=1, max_size=2),
    st.sampled_from(["eqo-constant", "ucbvi-shaped-practical", "ucbvi-ch"]),
    st.sampled_from(
        [
            ("riverswim:3", 6),
            ("dense:2,3,1", 2),
            ("dense:6,2", 2),
            ("sparse:4,2,2", 3),
            ("dense:2,2", 1),
            ("open-grid:2", 3),
        ]
    ),
)
def test_any_monitor_reads_the_same_in_a_short_run_a_long_run_and_the_plain_runner(formulas, agent, mdp):
    plan, instance = prepared(agent, MDP.load(*mdp), 40)
    watched = [lower(a.total(formula)) for formula in formulas]
    short, long = short_and_long(plan, instance, watched)
    history = short.record(40, lane=5)
    long.advance(40)
    *_, last = Runner(plan, instance, history).batches(FLOATS, watched)
    for monitor in watched:
        assert short.read(monitor).tolist() == long.read(monitor).tolist()
        assert short.read(monitor)[5] == pytest.approx(last.series(monitor)[-1], rel=1e-7, abs=1e-6)


def test_a_sum_over_successors_may_be_added_to_a_function_of_the_successor():
    plan, instance = prepared("eqo-constant", MDP.load("dense:3,2", 2), 30)
    watched = [lower(a.total(a.sum_over_cells(a.empirical_probability + a.probability * a.P(a.value))))]
    for block in short_and_long(plan, instance, watched):
        *_, last = Runner(plan, instance, block.record(30)).batches(FLOATS, watched)
        assert block.read(watched[0])[0] == pytest.approx(last.series(watched[0])[-1])


RUN_CLAIMS = [
    claim
    for pack in installed_packs()
    for claim in pack.claims.values()
    if any(
        problem.plan and not problem.runs_python and problem.kind in ("invariant", "high_probability")
        for problem in claim.problems[-1:]
    )
]


@pytest.mark.parametrize("claim", RUN_CLAIMS, ids=lambda claim: claim.id)
def test_tuning_changes_no_bit_of_a_claims_readings(claim):
    problem = claim.problems[-1]
    space = MdpSpace(job_for(claim, problem, Budget()), 3000)
    instance = space.draw(random.Random(claim.id).randint).with_parameters(problem.constants)
    watched, results = monitors(problem.conditions, problem.event, problem.plan), []
    for block in short_and_long(problem.plan, instance, watched):
        block.advance(3000)
        results.append(np.column_stack([*map(block.read, watched), block.table(ARRIVALS)]))
    np.testing.assert_array_equal(*results)


def test_counts_that_are_derived_from_the_arrivals_are_those_of_the_history():
    plan, instance = prepared("eqo-constant", MDP.load("riverswim:3", 8), 500)
    block, visits, paid = Block(plan, instance, [REGRET], [1]), np.zeros((3, 2)), np.zeros((3, 2))
    history = block.record(500)
    for place in history.places(0, 500):
        for move in history.episodes[place]:
            visits[move.state, move.action] += 1
            paid[move.state, move.action] += float(move.reward)
    assert block.table(VISITS)[0].tolist() == visits.ravel().tolist()
    assert block.table(REWARD_TOTAL)[0] == pytest.approx(paid.ravel())


WITH_WIDTH = """
from auditor.simulate.compile import target
target.REGISTER_LANES = {width}
from tests.simulate.test_tuning import *
for mdp in ("dense:6,2", 3), ("riverswim:4", 8):
    for block in short_and_long(*prepared("eqo-constant", MDP.load(*mdp), 500), [REGRET]):
        block.advance(500)
        print(block.read(REGRET).tolist(), block.table(ARRIVALS).tolist())
"""


def test_runs_have_the_same_bits_four_at_a_time_as_eight():
    root = Path(__file__).parents[2]
    four, eight = (
        subprocess.check_output([sys.executable, "-c", WITH_WIDTH.format(width=n)], cwd=root) for n in (4, 8)
    )
    assert four == eight
    assert len(set(four.splitlines())) == 2
