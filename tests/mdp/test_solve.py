import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from auditor.errors import InputError
from auditor.mdp import families, mazes
from auditor.mdp.families import maze_mdp
from auditor.mdp.lookup import FAMILIES
from auditor.mdp.model import MDP
from auditor.mdp.solve import evaluate, solve
from auditor.mdp.strategies import mdps
from tests.mdp.linear_program import solve_programs


def forward_value(mdp, policy):
    """Pushes the state law forward, where the solver pulls values backward."""
    law, total = dict(mdp.start), 0
    for step in range(mdp.horizon):
        following = {}
        for state, mass in law.items():
            pair = mdp.stage(step).pairs[state][policy[step][state]]
            total += mass * sum(value * chance for value, chance in pair.rewards)
            for successor, chance in pair.successors:
                following[successor] = following.get(successor, 0) + mass * chance
        law = following
    return total


@given(mdps(largest=2))
def test_optimum_is_the_best_of_all_policies(mdp):
    rules = list(itertools.product(range(mdp.n_actions), repeat=mdp.n_states))
    values = []
    for policy in itertools.product(rules, repeat=mdp.horizon):
        values.append(forward_value(mdp, policy))
        assert evaluate(mdp, policy, exact=True).value == values[-1]
    assert solve(mdp, exact=True).value == max(values)


@given(mdps(largest=4))
def test_linear_programs_agree_with_induction(mdp):
    solution, programs = solve(mdp), solve_programs(mdp)
    assert np.allclose(programs.v, solution.v[:-1])
    assert programs.dual_value == pytest.approx(solution.value)
    assert programs.primal_value == pytest.approx(solution.value)
    wasted = sum((programs.occupancy[step] * solution.gaps(step)).sum() for step in range(mdp.horizon))
    assert wasted == pytest.approx(0, abs=1e-9)


@given(mdps(largest=4))
def test_layered_forms_keep_the_value(mdp):
    value = solve(mdp, exact=True).value
    assert mdp.layered().n_states == mdp.n_states * mdp.horizon
    assert solve(mdp.layered(), exact=True).value == value
    assert solve(mdp.layered(reachable_only=True), exact=True).value == value
    assert solve_programs(mdp.layered(reachable_only=True)).dual_value == pytest.approx(float(value))


@pytest.mark.parametrize(
    ("states", "horizon", "value"),
    [(3, 3, 4283 / 20000), (6, 20, 3.397263959151), (10, 40, 6.262199377672), (40, 160, 14.940991949311)],
)
def test_riverswim_values(states, horizon, value):
    assert solve(families.riverswim(states, horizon)).value == pytest.approx(value, abs=1e-11)


@pytest.mark.parametrize(("reward", "value"), [(0, 0), (0.3, Fraction(3, 2))])
def test_all_actions_tie(reward, value):
    mdp = MDP.from_tables(np.full((2, 2, 2), 0.5), np.full((2, 2), reward), horizon=5)
    solution = solve(mdp, exact=True)
    assert solution.value == value
    assert not np.any(solution.policy)
    assert not np.any(solution.gaps(0))


def test_negative_rewards():
    mdp = MDP.from_tables([[[0.5, 0.5]], [[0, 1]]], [[-2], [0]], horizon=3)
    assert solve(mdp, exact=True).value == Fraction(-7, 2)


def test_a_start_law_weights_the_values():
    mdp = MDP.from_tables([[[1, 0]], [[0, 1]]], [[0], [1]], horizon=3, start=["1/4", "3/4"])
    assert solve(mdp, exact=True).value == Fraction(9, 4)


def test_a_policy_of_the_wrong_shape_is_refused():
    with pytest.raises(InputError, match="every step and state"):
        evaluate(families.riverswim(3, 2), [[0, 0, 0]])


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_has_proper_rows_and_something_to_earn(name):
    mdp = MDP.load(name)
    assert all(sum(chance for _, chance in pair.successors) == 1 for pair in mdp.stages[0].flat)
    assert solve(mdp).value > 0


@pytest.mark.parametrize(
    ("maze", "distance"), [(mazes.open_grid(), 14), (mazes.corridor(), 30), (mazes.double_corridor(), 30)]
)
def test_a_maze_pays_for_every_step_after_the_shortest_path(maze, distance):
    assert solve(maze_mdp(maze, 40)).value == 40 - distance


def test_a_bandit_pays_its_whole_horizon_once():
    assert solve(MDP.load("bandit:3", horizon=8), exact=True).value == 6


def test_both_forms_say_where_the_moves_of_a_stage_lead():
    stationary = families.riverswim(3, 4)
    layered = stationary.layered()
    assert (stationary.stage_after(0), stationary.steps_per_stage) == (0, 4)
    assert ([layered.stage_after(number) for number in range(4)], layered.steps_per_stage) == ([1, 2, 3, None], 1)
    assert layered.n_choices == stationary.n_choices == 4 * 3 * 2
    assert layered.layered() is layered


def test_a_family_and_a_reader_give_the_public_class():
    built, loaded = families.riverswim(3, 12), MDP.load("riverswim:3")
    assert type(built) is type(loaded) is type(loaded.layered()) is MDP
    assert built == loaded
