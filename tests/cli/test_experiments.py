import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from auditor import MDP
from auditor.agents.eqo import constant_bonus
from auditor.experiments import Lab, Runs, lower_than
from auditor.mdp import families
from auditor.mdp.solve import solve


@pytest.mark.parametrize("seed", range(20))
def test_a_comparison_is_welchs_test(seed):
    draws = np.random.default_rng(seed)
    left, right = draws.normal(0, 1, 4), draws.normal(1.5, 2, 9)
    assert (lower_than(left, right) is not None) == (stats.ttest_ind(left, right, equal_var=False).pvalue < 0.05)


def test_only_the_full_size_can_disagree():
    assert [Lab(full=full, answers=[True, False]).conclusion for full in (False, True)] == ["unclear", "disagrees"]
    assert [Lab(answers=answers).conclusion for answers in ([True], [True, None], [])] == [
        "agrees",
        "unclear",
        "unclear",
    ]


def test_tuning_picks_the_best_value_on_other_seeds():
    runs = Runs(constant_bonus, [MDP.load("bandit:2")], 2000, 4)
    assert Lab().tuned({"eqo": runs}, "scale", [1000, 5, 300], 4)["eqo"].parameters == {"scale": 5}
    curves = Lab().run({purpose: Runs(**vars(runs) | {"purpose": purpose}) for purpose in ("tuning", "evaluation")})
    assert curves["tuning"].final.tolist() != curves["evaluation"].final.tolist()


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
