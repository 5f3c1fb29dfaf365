"""A horizon that is given replaces the default before any limit applies, and a file may have a discount instead."""

from dataclasses import replace

import numpy as np
import pytest

from auditor.mdp import base
from auditor.mdp.lookup import FAMILIES
from auditor.mdp.model import MDP


@pytest.mark.parametrize("name", FAMILIES)
def test_only_the_given_horizon_counts_against_the_limit(monkeypatch, name):
    usual = MDP.load(name)
    monkeypatch.setattr(base, "MAX_CELLS", usual.n_states * usual.n_actions)
    assert MDP.load(name, 1) == replace(usual, horizon=1)


def test_a_long_river_is_solved_for_a_few_steps(cli):
    assert cli("solve", "riverswim:4000", "--horizon", 5, "--json").json["value"] == pytest.approx(0.025)
    assert cli("solve", "riverswim:4000").refused("--horizon")


@pytest.fixture
def discounted(cli):
    np.savez("model.npz", P=np.ones((1, 1, 1)), R=np.ones((1, 1)), gamma=0.75)
    return "model.npz"


def test_solve_uses_the_discount_of_a_file_with_no_horizon(cli, discounted):
    assert cli("solve", discounted, "--exact", "--json").json["value"] == "4"
    assert cli("solve", discounted, "--discount", 0.5, "--exact", "--json").json["value"] == "2"
    assert cli("solve", discounted, "--horizon", 3, "--exact", "--json").json["value"] == "3"


@pytest.mark.parametrize("command", ["check shaping.q-upper --mdp", "sets", "run eqo --episodes 1"])
def test_the_other_commands_name_both_options(cli, discounted, command):
    assert cli(*command.split(), discounted).refused("--horizon", "--discount", "0.75")


@pytest.mark.parametrize(
    ("arrays", "value"),
    [
        ({"H": np.inf, "gamma": [[0.75]]}, "4"),
        ({"H": [[3]]}, "3"),
        ({"R": np.ones((5, 1, 1))}, "5"),
        ({"shaping": np.ones((2, 1))}, "2"),
    ],
)
def test_the_ways_in_which_arrays_give_a_horizon(cli, arrays, value):
    np.savez("model.npz", **{"P": np.ones((1, 1, 1)), "R": np.ones((1, 1)), **arrays})
    assert cli("solve", "model.npz", "--exact", "--json").json["value"] == value
