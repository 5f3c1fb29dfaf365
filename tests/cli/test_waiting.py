"""What keeps a user from waiting, or says why the wait is long."""

import itertools
import os
import subprocess
import sys
import time

import numpy as np
import pytest

from auditor import MDP, Domain, delta, episode, high_probability, progress, regret
from auditor.agents.ucbvi import ucbvi
from auditor.mdp.resizing import exact_digits
from auditor.project.cache.remembering import remembered
from auditor.project.workers import scheduling
from auditor.schema import Record
from auditor.search import estimates
from auditor.search.evidence import Budget, Job

LOADED = "import sys; from auditor.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
HEAVY = {"sympy", "numba", "scipy", "cvxpy", "matplotlib", "networkx", "hypothesis", "lark"}


def loaded_by(*arguments):
    return set(subprocess.check_output([sys.executable, "-c", LOADED, *arguments], text=True).splitlines()[-1].split())


def test_a_one_line_draft_loads_no_paper_and_no_heavy_library(cli, draft):
    draft('inequality("d.a", holds=2 * x * y <= x**2 + y**2)')
    loaded = loaded_by("check", "draft.py", "--fresh")
    assert not loaded & {*HEAVY, "theorems.eqo.technical"}
    assert {"auditor.report.pages.page", "auditor.search.kinds"} <= loaded
    assert "auditor.search.kinds" not in loaded_by("check", "draft.py")


@pytest.mark.parametrize("command", [["list"], ["show", "eqo.lemma-2"]])
def test_the_catalogue_builds_no_pack_a_second_time(cli, command, tmp_path, monkeypatch):
    monkeypatch.setenv("AUDITOR_CACHE", str(tmp_path / "cache"))
    assert "theorems.eqo.technical" in loaded_by(*command)
    assert not loaded_by(*command) & {*HEAVY, "theorems.eqo.technical"}


def test_a_remembered_list_does_without_the_engine(cli):
    loaded_by("list", "ucb1")
    assert "numpy" not in loaded_by("list", "ucb1")


class Count(Record):
    count: int


def test_what_is_remembered_is_worked_out_again_under_another_key_or_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDITOR_CACHE", str(tmp_path))
    counter = itertools.count(1)

    def asked(key):
        return remembered("a count", key, Count, lambda: Count(count=next(counter))).count

    assert [asked("a"), asked("a"), asked("b")] == [1, 1, 2]
    (kept,) = tmp_path.rglob("*.json")
    os.truncate(kept, 9)
    assert asked("b") == 3


def test_a_log_names_the_claim_that_takes_long(cli, draft, monkeypatch):
    perform = scheduling.perform
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(scheduling, "perform", lambda task: time.sleep(0.2) or perform(task))
    draft('inequality("d.slow", holds=x**2 >= 0)')
    ran = cli("check", "draft.py", "--fresh", "--json")
    assert "Still auditing d.slow" in ran.err
    assert ran.json["findings"][0]["verdict"] == "proved"


def test_a_claim_on_a_large_mdp_follows_its_parameters(cli, draft):
    """Tables are kept with a large MDP from one case to the next."""
    draft("""
        c = reals("c")
        structural("d.a", holds=c * optimal_value <= 2 * horizon, on=Domain(values={c: [1, 2]}))
        structural("d.b", holds=c * optimal_value <= 2 * horizon, on=Domain(values={c: [1, 2, 30]}))
    """)
    findings = cli("check", "draft.py", "--mdp", "riverswim:40", "--horizon", 60, "--json").json["findings"]
    assert [finding["verdict"] == "refuted" for finding in findings] == [False, True]


@pytest.mark.parametrize(
    ("model", "horizon", "cause"),
    [("riverswim:300", 1000, "transitions"), ("bandit:2", 6000, "horizon"), ("riverswim:250", 1000, "1,301 digits")],
)
def test_an_mdp_that_could_not_be_served_is_refused(cli, model, horizon, cause):
    assert cli("check", "shaping.q-upper", "--mdp", model, "--horizon", horizon).refused(cause)


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_rows_of_floats_keep_exact_values_short(kind):
    chances = np.random.default_rng(0).dirichlet(np.ones(8), (8, 3)).astype(kind)
    mdp = MDP.from_arrays(chances, np.eye(8, 3), horizon=10)
    rows = [[chance for _, chance in pair.successors] for pair in mdp.flat]
    assert {sum(row) for row in rows} == {1}
    assert np.array(rows, dtype=float) == pytest.approx(chances.reshape(-1, 8), abs=8 * float(np.finfo(kind).eps))
    longest = max(len(str(value.denominator)) for value in mdp.optimal_values[0])
    assert longest <= exact_digits(mdp) <= 10 * 22


@pytest.mark.parametrize(("seconds", "topic"), [(0, "runs.largest-cost"), (600, "runs.cost")])
def test_an_estimate_says_when_skipping_may_yet_shorten_a_run(monkeypatch, seconds, topic):
    far = Domain([MDP.load("bandit:2", 1)], {delta: ["1/10"]}, episodes=10**9, ties=["first"])
    claim = high_probability("d.far", agent=ucbvi, on=Domain(distant=[far]), allowance=delta, holds=regret <= episode)
    monkeypatch.setattr(estimates, "SKIPPING_SECONDS", seconds)
    assert estimates.distant_cost([Job(claim, claim.problems[0], Budget())]).topic == topic
