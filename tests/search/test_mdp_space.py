"""The space of MDPs: whatever it draws, moves, grows or shrinks is an instance that the claim speaks of."""

from fractions import Fraction
from itertools import chain

import numpy as np
import pytest

from auditor import (
    Abs,
    Domain,
    beta,
    free_table,
    gap,
    largest_reward,
    least_reward,
    optimal_value,
    reals,
    sequence,
    shaping,
    structural,
)
from auditor.judge.jobs import job_for
from auditor.mdp import families, recipes, resizing
from auditor.mdp.draws import seeded
from auditor.replay.exact_runs import check_instance, unmet_assumption
from auditor.search.evidence import Budget
from auditor.search.kinds import search
from auditor.search.spaces.mdps.cases import Trajectories
from auditor.search.spaces.mdps.space import MdpSpace

eps = reals("eps")
error = free_table("error", "choice")
weight = free_table("weight", "episode")


def job_of(claim):
    return job_for(claim, claim.problems[0], Budget())


def neighbours(space, case, draw):
    moved = (space.move(case, draw) for _ in range(12))
    grown = (growth.member(2) for growth in space.grow(case))
    return [found for found in chain(moved, grown, *space.shrink(case)) if found is not None]


def assert_well_formed(mdp):
    assert sum(chance for _, chance in mdp.start) == 1
    assert all(state < mdp.layer_size(0) for state, _ in mdp.start)
    for step, stage in enumerate(mdp.stages):
        for pair in stage.flat:
            assert sum(chance for *_, chance in pair.outcomes) == 1
            assert all(chance > 0 and to < mdp.layer_size(step + 1) for to, _, chance in pair.outcomes)


@pytest.mark.parametrize("layered", [False, True])
def test_every_change_keeps_the_tables_fitting_and_the_shaping_above_the_optimum(layered):
    claim = structural("fits", layered=layered, assuming=[Abs(error) <= eps], holds=error <= beta * shaping + gap)
    space, draw, seen = MdpSpace(job_of(claim)), seeded(0), 0
    for _ in range(6):
        for instance in neighbours(space, space.draw(draw), draw):
            mdp, seen = instance.mdp, seen + 1
            assert_well_formed(mdp)
            assert mdp.is_layered == layered
            assert len(instance.tables["error"]) == instance.size(error.term)
            ceilings = (instance.parameters["beta"] * np.array(row) for row in mdp.shaping)
            assert all((ceiling >= values).all() for ceiling, values in zip(ceilings, mdp.optimal_values, strict=False))
    assert seen > 100


@pytest.mark.parametrize("layered", [False, True])
def test_every_changed_history_can_happen(layered):
    claim = sequence("plays", layered=layered, assuming=[weight >= 0], holds=weight <= optimal_value)
    space, draw = Trajectories(job_of(claim)), seeded(1)
    for _ in range(6):
        for case in neighbours(space, space.draw(draw), draw):
            check_instance(claim.problems[0], case.instance, case.history)
            assert case.history.length == case.instance.episodes
            assert min(case.history.chances(case.instance.mdp)) > 0


def test_what_the_domain_fixes_stays():
    domain = Domain([recipes.gamble], values={eps: ["1/3"]})
    claim = structural("fixed", on=domain, assuming=[Abs(error) <= eps], holds=error <= optimal_value)
    space, draw = MdpSpace(job_of(claim)), seeded(2)
    start = space.draw(draw)
    changed = neighbours(space, start, draw)
    assert any(instance.tables != start.tables for instance in changed)
    assert all(instance.mdp is start.mdp and instance.parameters == start.parameters for instance in changed)


def test_a_table_is_scaled_with_the_parameter_that_bounds_it():
    claim = structural("units", assuming=[Abs(error) <= eps], holds=error <= optimal_value)
    space = MdpSpace(job_of(claim))
    start = space.draw(min)
    tiny = space.retuned(start, {"eps": Fraction(1, 1000)})
    assert max(tiny.tables["error"]) == Fraction(1, 1000)
    assert not unmet_assumption(claim.problems[0], tiny)


@pytest.mark.parametrize("layered", [False, True])
@pytest.mark.parametrize("grow", [resizing.with_copied_actions, resizing.with_copied_states])
def test_copies_change_no_value(grow, layered):
    mdp = families.random_mdp(seeded(3), 3, 2, 3, noisy=True)
    mdp = mdp.layered() if layered else mdp
    for before, after in zip(mdp.optimal_values, grow(mdp, 3).optimal_values, strict=True):
        assert list(after) == list(before) * (len(after) // len(before))


def test_a_layered_gamble_grows_as_the_stationary_one_does():
    mdp = recipes.gamble(max)
    layered, stationary = (resizing.with_longer_horizon(form, 4) for form in (mdp.layered(reachable_only=True), mdp))
    assert layered.optimal_values[0][0] == stationary.optimal_values[0][0] > mdp.optimal_values[0][0]


def test_a_counterexample_keeps_only_the_steps_states_and_actions_that_it_needs():
    claim = structural("long", assuming=[least_reward >= 0, largest_reward <= 1], holds=optimal_value <= 6)
    (evidence,) = search(job_of(claim))
    mdp = evidence.case.instance.mdp
    assert (mdp.n_states, mdp.n_actions, mdp.horizon) == (1, 2, 7)


def test_rarer_moves_keep_the_likeliest_successor():
    rarer = resizing.with_rarer_moves(recipes.gamble(min), 100)
    assert rarer.stage(0).pairs[0][0].successors == ((1, Fraction(399, 400)), (2, Fraction(1, 400)))
