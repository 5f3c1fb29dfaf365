import numpy as np
import pytest
from scipy import stats

from auditor import MDP
from auditor.agents.eqo import constant_bonus
from auditor.experiments import Lab, Runs, lower_than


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
