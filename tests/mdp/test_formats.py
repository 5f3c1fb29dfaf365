import itertools
import json
import re
import tracemalloc
from dataclasses import replace
from fractions import Fraction

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from auditor import MDP, InputError
from auditor.mdp.prism import to_prism
from auditor.mdp.solve import solve
from auditor.mdp.strategies import mdps

BY_ACTION = [[[0.5, 0.5], [0, 1]], [[1, 0], [0, 1]]]
ON_MOVES = [[[0, 1], [0, 0]], [[0.25, 0], [0, 0]]]
FORMS = [np.array, list, lambda m: list(map(sparse.csr_matrix, m)), lambda m: list(map(sparse.csr_array, m))]


def value(mdp):
    return solve(mdp, exact=True).value


@pytest.mark.parametrize(("of_moves", "of_rewards"), list(itertools.product(FORMS, FORMS)))
def test_sparse_and_dense_arrays_mix(of_moves, of_rewards):
    mdp = MDP.from_arrays(of_moves(BY_ACTION), of_rewards(ON_MOVES), 3, layout="ass")
    assert solve(mdp, exact=True).v[0].tolist() == [1, 0]


def test_the_layout_is_asked_for_only_when_ambiguous():
    with pytest.raises(InputError, match="ambiguous"):
        MDP.from_arrays(BY_ACTION, [0, 1], 3)
    moves = np.random.default_rng(0).dirichlet(np.ones(3), (3, 2))
    assert MDP.from_arrays(moves, [0, 1, 2], 3) == MDP.from_arrays(moves.transpose(1, 0, 2), [0, 1, 2], 3)


def test_a_large_sparse_ring_stays_sparse():
    size = 15_000
    stay = sparse.eye_array(size, format="csr")
    tracemalloc.start()
    values = solve(MDP.from_arrays([stay, stay[np.roll(np.arange(size), -1)]], np.eye(1, size)[0], 100)).v[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (values[0], values[-1]) == (100, 99)
    assert peak < size * size // 2


@pytest.mark.parametrize("row", [[0.1] * 10, [0.666666666667, 0.333333333333], np.float32([0.1, 0.2, 0.7])])
def test_rounded_rows_are_accepted(row):
    assert value(MDP.from_arrays(np.array([[row]] * len(row)), np.ones(len(row)), 2)) == 2


@pytest.mark.parametrize(("row", "named"), [([0.775, 0.3], "1.075"), ([1.5, -0.5], "1.5"), ([np.nan, 1], "nan")])
def test_a_wrong_row_is_named(row, named):
    with pytest.raises(InputError, match=f"state 1, action 0.*{named}"):
        MDP.from_arrays([[[1, 0]], [row]], [0, 0], 2)


def test_a_nan_reward_is_named():
    with pytest.raises(InputError, match=r"state 1, action 0.*nan"):
        MDP.from_arrays([[[1, 0]], [[1, 0]]], [0, np.nan], 2)


def test_states_may_have_different_numbers_of_actions():
    solution = solve(MDP.from_tables([[[1, 0], [0, 1]], [[0, 1]]], [[-3, -2], [-1]], 3), exact=True)
    assert (solution.value, solution.policy[0].tolist()) == (-4, [1, 0])


@pytest.mark.parametrize(
    ("table", "horizon"),
    [
        ({0: {0: [(0.5, 0, 0, False), (0.5, 1, 1, True)]}, 1: {0: [(1, 0, 5, False)]}}, 3),
        ({0: {0: [(0.25, 0, 0, False), (0.5, 0, 1, False), (0.25, 1, 0, True)]}, 1: {0: [(1, 1, 0, True)]}}, 2),
    ],
)
def test_ended_episodes_earn_nothing_and_repeated_states_add_up(table, horizon):
    assert value(MDP.from_gym(table, horizon)) == Fraction(7, 8)


@pytest.mark.parametrize(
    ("name", "horizon", "expected"),
    [
        ("gym:FrozenLake-v1", None, 0.744190287829),
        ("gym:CliffWalking-v1", 20, -13),
        ("gym:Taxi-v4", None, 7.93),
        ("riverswim:3", 3, 4283 / 20000),
        ("riverswim:6", 20, 3.397263959151),
        ("riverswim:10", None, 6.262199377672),
        ("riverswim:20", None, 9.230223981660),
        ("riverswim:30", None, 12.101972884326),
        ("riverswim:40", None, 14.940991949311),
    ],
)
def test_known_values(name, horizon, expected):
    assert solve(MDP.load(name, horizon)).value == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize(
    ("source", "cause"),
    [("Blackjack-v1", "no table"), ("CliffWalking-v1", "no time limit"), ("Taxi-v3", "deprecated"), ("Nope", "Nope")],
)
def test_an_unusable_environment_is_explained(source, cause):
    with pytest.raises(InputError, match=cause):
        MDP.load(f"gym:{source}")


def test_a_table_that_is_not_the_dynamics_is_refused():
    with pytest.raises(InputError, match="fickle"):
        MDP.from_gym(gymnasium.make("Taxi-v4", fickle_passenger=True))


def test_rescaling_keeps_the_optimal_policy_of_an_episode_that_ends():
    mdp = MDP.load("gym:CliffWalking-v1", 20)
    assert value(mdp.rescaled()) == (value(mdp) + 20 * 100) / 100


def test_minus_one_ends_an_episode(tmp_path):
    np.savez(tmp_path / "m.npz", transitions=[[-1], [1]], rewards=np.float32([[0.5], [9]]), screens=np.zeros(3))
    assert value(MDP.load(tmp_path / "m.npz", 4)) == Fraction(1, 2)


@pytest.mark.parametrize(("name", "horizon"), [("freeway_10_fs30", 10), ("MiniGrid-KeyCorridorS3R1-v0", 100)])
def test_bridge_values(bridge_folder, name, horizon):
    assert value(MDP.load(bridge_folder / f"{name}.npz", horizon)) == 1


def test_an_npz_file_is_never_unpickled(tmp_path):
    np.savez(tmp_path / "m.npz", transitions=np.array([{}], dtype=object), rewards=[0], horizon=1)
    with pytest.raises(InputError, match="allow_pickle"):
        MDP.load(tmp_path / "m.npz")


@given(
    st.dictionaries(
        st.sampled_from(["transitions", "rewards", "horizon", "start", "P", "shaping", "other"]),
        st.builds(np.ones, st.lists(st.integers(0, 2), max_size=4), st.sampled_from([int, float, bool, complex, "U1"])),
    ),
    st.integers(0, 2000),
)
def test_any_npz_file_gives_an_mdp_or_a_clear_error(tmp_path_factory, arrays, cut):
    path = tmp_path_factory.mktemp("npz") / "m.npz"
    np.savez(path, **{"transitions": np.ones((1, 1, 1)), "rewards": [0], "horizon": 1, **arrays})
    path.write_bytes(path.read_bytes()[: None if cut % 2 else cut])
    try:
        assert MDP.load(path).horizon == 1
    except InputError as error:
        assert "m.npz" in str(error)


def test_a_file_saved_by_an_editor_reads_like_a_clean_one(tmp_path):
    data = {"horizon": 4.0, "transitions": [[["2/3", "1/3"]], [{"1": "1.0"}]], "rewards": [["0"], [1]]}
    (tmp_path / "m.json").write_bytes(json.dumps(data, indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
    assert value(MDP.load(tmp_path / "m.json")) == Fraction(43, 27)


@given(mdps(), st.sampled_from(["stationary", "layered", "negative", "drawn start", "floats", "huge"]))
def test_storm_agrees_exactly(tmp_path_factory, mdp, form):
    stormpy = pytest.importorskip("stormpy")
    draws = np.random.default_rng(len(repr(mdp)))
    everywhere = tuple((state, Fraction(1, mdp.n_states)) for state in range(mdp.n_states))
    mdp = {
        "stationary": mdp,
        "layered": mdp.layered(),
        "negative": mdp.with_rewards(Fraction(3), Fraction(-2)),
        "drawn start": replace(mdp, start=everywhere),
        "floats": MDP.from_arrays(draws.dirichlet(np.ones(3) / 9, (3, 2)), draws.normal(size=(3, 2)), 3),
        "huge": mdp.with_rewards(Fraction(7**400, 3**700), Fraction(10**12)),
    }[form]
    assert max(map(int, re.findall(r"(?<![\d.])\d+(?![\d.])", to_prism(mdp)))) < 2**31
    path = tmp_path_factory.mktemp("prism") / "m.prism"
    path.write_text(to_prism(mdp))
    program = stormpy.parse_prism_program(str(path))
    query = stormpy.parse_properties(to_prism(mdp).splitlines()[0].removeprefix("// V* is "), program)
    model = stormpy.build_model[stormpy.Rational](program, query)
    assert Fraction(str(stormpy.model_checking(model, query[0]).get_value(model.initial_states[0]))) == value(mdp)
