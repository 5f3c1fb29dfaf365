"""The watch against looking in every episode."""

import math

import numpy as np
import pytest

import auditor as a
from auditor.agents.registry import load_agent
from auditor.experiments.setups import set_up
from auditor.mdp.model import MDP
from auditor.simulate import block as blocks
from auditor.simulate.accelerate import watch
from auditor.simulate.block import Block
from auditor.terms import canonical
from auditor.terms.expressions import lower

K, ROOT = 30_000, a.sqrt(a.per_visit)
HOPE = a.backward(a.max_over_actions(a.mean_reward + a.Phat(a.next_step)))
RELATIONS = {
    "a transition": a.Abs(a.empirical_probability - a.probability) > 2.8 * a.sqrt(a.probability) * ROOT,
    "a reward from above": a.mean_reward - a.reward > ROOT,
    "a reward from below": a.reward - a.mean_reward > ROOT,
    "a value from above": a.model_error(a.optimal_value) > 0.5 * ROOT,
    "a value from below": -a.model_error(a.optimal_value**2) > 1.5 * ROOT,
    "a recursion": a.Abs(HOPE - a.optimal_value) > 1.5 / a.sqrt(a.episode),
    "a count": a.visits > 20_000,
    "a count of arrivals": a.arrivals > 9_000,
    "a count at one step": a.node_visits > 12_345,
    "the episode": a.visits + 2 * a.episode > 60_000,
}


def run(monkeypatch, relation, work, seeds):
    """The first episode, after the first thousand, in which the relation holds in some cell."""
    monkeypatch.setattr(blocks, "WORK_TO_TUNE", work)
    agent = load_agent("eqo-constant")
    instance = set_up(agent, MDP.load("dense:3,2", 3), K, {}).instance
    first = watch.first_episode(canonical.over_cells("max", lower(a.indicator(relation & (a.episode > 1000)))) > 0)
    return Block(agent.plan, instance, [first], seeds), first


@pytest.mark.parametrize("name", RELATIONS)
def test_it_finds_the_same_first_episode(monkeypatch, name):
    found = {math.inf: [], 0: []}
    for work, episodes in found.items():
        for seed in range(0, 96, 8):
            block, first = run(monkeypatch, RELATIONS[name], work, range(seed, seed + 8))
            block.advance(K)
            episodes += block.read(first).tolist()
    assert found[0] == found[math.inf]
    assert sum(1001 < episode < math.inf for episode in found[0]) >= 5


def test_it_wakes_for_a_sudden_rush_to_one_pair(monkeypatch):
    """The second arm is tried once, and then in every episode from 5001 on. So episode 5051 begins with 51 visits."""
    late = a.Agent("late", bonus=a.where(a.episode > 5000, a.action, 1 - a.action) / 2)
    instance = set_up(late, a.MDP.from_tables([[[1], [1]]], [[0, 0]], 1), K, {}).instance
    first = watch.first_episode(canonical.over_cells("max", lower(a.action * a.visits)) > 50)
    monkeypatch.setattr(blocks, "WORK_TO_TUNE", 0)
    block = Block(late.plan, instance, [first], [0])
    block.advance(K)
    assert block.read(first).tolist() == [5051]


@pytest.mark.parametrize("name", RELATIONS)
def test_it_sleeps_through_most_episodes(monkeypatch, name):
    block, _ = run(monkeypatch, RELATIONS[name], 0, [3])
    awake = []
    for episode in range(100, K, 101):
        block.advance(episode)
        awake.append(block.table(watch.AWAKE)[0, 0])
    assert np.mean(awake) < 0.5


@pytest.mark.parametrize("quantity", [a.value, a.regret + a.visits, a.along(a.reward) + a.visits])
def test_it_takes_nothing_that_depends_on_more_than_counts(quantity):
    assert not watch.relations_in([watch.first_episode(canonical.over_cells("max", lower(quantity)) > 1)])
