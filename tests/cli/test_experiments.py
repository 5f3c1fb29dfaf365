import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from auditor import MDP
from auditor.mdp import families
from auditor.mdp.solve import solve


def test_compare_writes_a_figure_and_its_data(cli):
    regret = cli(
        "compare", "eqo", "psrl", "ucbvi", "--mdp", "riverswim:3", "--episodes", 200, "--jobs", 1, "--json"
    ).json["regret"]
    with Path("reports/compare/figures/compare-1.csv").open() as stream:
        last = {row["line"]: float(row["regret"]) for row in csv.DictReader(stream)}
    assert last == pytest.approx({name: np.mean(totals) for name, totals in regret.items()}, rel=1e-4)
    assert "psrl" in "".join(ElementTree.parse("reports/compare/figures/compare-1.svg").getroot().itertext())


def test_missing_data_is_a_message_and_nothing_tested(cli):
    ran = cli("reproduce", "eqo.experiment-bridge", "--json")
    (finding,) = ran.json["findings"]
    assert (ran.code, finding["reason"]) == (4, "data-missing")
    assert "Zenodo" in finding["scopes"][0]


def test_the_bridge_experiment_runs(cli, bridge_folder):
    assert cli("reproduce", "eqo.experiment-bridge", "--data", bridge_folder, "--json").json["findings"][0]["plots"]


@pytest.mark.parametrize(
    ("name", "horizon", "value"), [("freeway_10_fs30", 10, 0.701951714914), ("MiniGrid-KeyCorridorS3R1-v0", 100, 1)]
)
def test_bridge_values_with_random_actions(bridge_folder, name, horizon, value):
    mdp = families.with_random_actions(MDP.load(bridge_folder / f"{name}.npz", horizon), "1/4")
    assert solve(mdp).value == pytest.approx(value, abs=1e-11)


def test_the_gap_mdp_and_a_discounted_chain():
    assert (families.gap_mdp(5).n_states, solve(families.gap_mdp(5)).value) == (11, 0.5)
    assert solve(families.discounted(families.chain(3, 200), "4/5")).value == pytest.approx(0.8 / (1 - 0.8))


def test_a_lemma_is_no_experiment(cli):
    assert cli("reproduce", "eqo.lemma-2").refused("no experiment")
