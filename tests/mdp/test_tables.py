import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.errors import InputError
from auditor.mdp.model import MDP
from auditor.mdp.solve import solve
from auditor.mdp.strategies import shaped_mdps
from auditor.mdp.tables import to_data, write_mdp

SAMPLE = {
    "horizon": 4,
    "start": 0,
    "transitions": [[["2/3", "1/3"]], [{"1": 1}]],
    "rewards": [[0], [[[0, 0.5], [2, 0.5]]]],
    "shaping": [[2, 4], [1, 3], [1, 2], [0, 1]],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_exactly_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "m.json"
    path.write_text(json.dumps(SAMPLE | {"horizon": 4.0}, indent=1), encoding=encoding, newline="\r\n")
    assert solve(MDP.load(path), exact=True).value == Fraction(43, 27)


def test_long_decimals_are_not_rounded_to_floats(tmp_path):
    path = tmp_path / "m.json"
    path.write_text('{"horizon": 1, "transitions": [[[1]]], "rewards": [[0.10000000000000000000001]]}')
    assert solve(MDP.load(path), exact=True).value == Fraction(10**22 + 1, 10**23)


@given(shaped_mdps(Fraction(3, 2)))
def test_data_round_trip(mdp):
    for form in (mdp, mdp.layered(reachable_only=True)):
        assert MDP.from_data(json.loads(json.dumps(to_data(form)))) == form


def test_a_written_file_carries_its_format(tmp_path):
    write_mdp(tmp_path / "m.json", MDP.from_data(SAMPLE))
    assert json.loads((tmp_path / "m.json").read_text())["format"] == "mdp/1"
    assert MDP.load(tmp_path / "m.json") == MDP.from_data(SAMPLE)


@pytest.mark.parametrize(
    "row", [[0.1] * 10, [0.666666666667, 0.333333333333], [0.333333] * 3, np.float32([0.1, 0.2, 0.7])]
)
def test_rounded_rows_become_exact_laws(row):
    mdp = MDP.from_tables([[row]] * len(row), [[0]] * len(row), horizon=1)
    assert sum(chance for _, chance in mdp.stages[0].flat[0].successors) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"transitions": [[[0.775, 0.3]], [[0, 1]]]}, "state 0, action 0: the probabilities sum to 1.075"),
        ({"transitions": [[[1, 0]], [[1.5, -0.5]]]}, "state 1, action 0: the probability 1.5"),
        ({"transitions": [[[float("nan"), 1]], [[0, 1]]]}, "state 0, action 0: nan is not a finite"),
        ({"transitions": [[[1]], [[0, 1]]]}, "found 1 probabilities where 2"),
        ({"transitions": [[{"2": 1}], [[0, 1]]]}, "there is no state 2"),
        ({"rewards": [[0], [float("nan")]]}, "reward of state 1, action 0"),
        ({"rewards": [[0], ["0,5"]]}, "'0,5' is not a number"),
        ({"rewards": [[0], ["1e999999999"]]}, "outside the limits"),
        ({"rewards": [[0], [[0, 1]]]}, "value, probability"),
        ({"horizon": 0}, "horizon must be between"),
        ({"horizon": 2.5}, "not a whole number"),
        ({"horizon": 3}, "shaping has 4 steps"),
        ({"start": -1}, "start: there is no state -1"),
        ({"reward": 1}, "did you mean 'rewards'"),
        ({"format": "mdp/3"}, "upgrade"),
    ],
)
def test_wrong_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        MDP.from_data(SAMPLE | change)


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"horizon": 1, "horizon": 2}', "given twice"), ('{"horizon": ', "line 1"), ("[" * 10**5, "nested")],
)
def test_broken_json_is_named(tmp_path, text, message):
    (tmp_path / "m.json").write_text(text)
    with pytest.raises(InputError, match=message):
        MDP.load(tmp_path / "m.json")


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("riverswim:1", "at least 2"),
        ("riverswim:x", "not a number"),
        ("riverswim:3,4", "too many"),
        ("dense:100000,4", "limit"),
        ("tree:99999999999", "limit"),
        ("river:3", "neither a file nor a family"),
        ("absent.json", "No such file"),
    ],
)
def test_wrong_arguments_are_named(argument, message):
    with pytest.raises(InputError, match=message):
        MDP.load(argument)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.floats() | st.text("01/.e-x", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("01x"), inner, max_size=2),
    max_leaves=8,
)


@given(st.sampled_from([*SAMPLE, "layers", "format"]), json_values)
def test_any_value_gives_an_mdp_or_a_one_line_error(key, value):
    try:
        assert MDP.from_data(SAMPLE | {key: value}).horizon == 4
    except InputError as error:
        assert "\n" not in str(error)
