"""An MDP whose states have different numbers of actions: only the real ones count."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

from auditor import MDP
from auditor.mdp.tables import to_data
from auditor.pruning.figure import sets_figure
from auditor.pruning.sets import Pruning
from auditor.report.pages.diagrams import mdp_diagram

# State 0 has a good action and a bad one. State 1 has four, of which the last is bad. State 2 has one.
RAGGED = {
    "horizon": 2,
    "transitions": [[{"1": 1}, {"2": 1}], [{"1": 1}] * 4, [{"2": 1}]],
    "rewards": [[0, 0], [1, 1, 1, 0], [0]],
}
ROWS = "idstatefrom,idaction,idstateto,probability,reward\n0,0,1,1,0\n0,1,2,1,0\n" + "".join(
    f"1,{action},1,1,{int(action < 3)}\n" for action in range(4)
)


@pytest.fixture(params=["json", "mdp/1", "csv"])
def model(cli, request):
    path = Path("model.csv" if request.param == "csv" else "model.json")
    stated = {"format": "mdp/1"} if request.param == "mdp/1" else {}
    path.write_text(ROWS if request.param == "csv" else json.dumps(stated | RAGGED))
    return [path, "--horizon", 2]


def test_the_sets_hold_real_actions_only(cli, model):
    found = cli("sets", *model, "--gap", 1, "--json").json
    assert found["pseudo_sub"] == found["boundary"] == [[0, 0, 1], [1, 1, 3]]
    assert cli("sets", *model, "--json").json["pairs"] == [[0, 0, 1, "1"], [1, 1, 3, "1"]]


def test_a_forbidden_action_before_an_allowed_one_is_no_member():
    mdp = MDP.from_tables([[[1], None, [1]]], [[1, None, 0]], horizon=1)
    assert Pruning(mdp, Fraction(1)).at(Fraction(1)).pseudo_sub == {(0, 0, 2)}


def test_exports_have_the_real_actions_only(cli, model):
    cli("export", model[0], "out.prism", *model[1:])
    assert Path("out.prism").read_text().count("->") == 7
    cli("export", model[0], "out.json", *model[1:])
    rows = json.loads(Path("out.json").read_text())["transitions"]
    assert [sum(action is not None for action in row) for row in rows] == [2, 4, 1]


def test_copies_that_a_file_spells_out_stay_actions():
    copies = {"format": "mdp/1", "horizon": 1, "transitions": [[[1]] * 3], "rewards": [[1, 0, 0]]}
    assert len(Pruning(MDP.from_data(copies), Fraction(1)).at(Fraction(1)).pseudo_sub) == 2
    assert MDP.from_data(to_data(MDP.from_data(RAGGED))) == MDP.from_data(RAGGED)


def test_figures_draw_the_real_actions_only(cli):
    Path("model.json").write_text(json.dumps(RAGGED))
    cli("sets", "model.json", "--gap", 1, "--out", "figure")
    assert len(re.findall(r'<g class="pair \w+" data-action', Path("figure/index.html").read_text())) == 7
    assert sum(box.style == "action" for box in mdp_diagram(RAGGED).boxes) == 7
    figure = sets_figure(MDP.from_data(RAGGED), Fraction(1), Fraction(1))
    assert sum(figure.visits(0, 0)[:2]) == figure.data["episodes"]


def test_a_count_of_actions_is_not_refuted_by_those_that_a_state_lacks(cli, draft):
    Path("model.json").write_text(json.dumps(RAGGED))
    draft("""
    structural("d.count", holds=sum_over_cells(1, "pair") <= 7)
    structural("d.values", holds=optimal_q <= optimal_value)""")
    findings = cli("check", "draft.py", "--mdp", "model.json", "--jobs", 1, "--json").json["findings"]
    assert [(finding["verdict"], finding["reason"]) for finding in findings] == [
        ("unchecked", "inapplicable"),
        ("proved", None),
    ]
