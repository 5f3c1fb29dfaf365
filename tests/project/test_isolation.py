"""A verdict belongs to the code on disk, and nothing that a user's code does can end or pass an audit."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from auditor.notes import note
from auditor.project.cache.keys import key_of
from auditor.project.packs.targets import select
from auditor.project.settings import Settings
from auditor.project.workers.tasks import Failure, Task, perform

AUDITOR = [sys.executable, "-c", "from auditor.cli.main import main; main()"]
FALSE = 'inequality("d.false", holds=x <= x**2)\n'
AGENT = """
import os, sys, time, numpy as np
class Learner:
    def __init__(self, n_states, n_actions, horizon):
        self.q = np.full((horizon, n_states, n_actions), float(horizon))
    def plan(self):
        {}
        return self.q
    def observe(self, episode):
        pass
optimistic("d.agent", python_agent("mine", Learner), on=Domain(episodes=5))
"""


def verdicts(ran):
    return {finding["id"]: finding["verdict"] for finding in ran.json["findings"]}


def two_folders(draft, tmp_path, module, line):
    for name, factor in (("a", 2), ("b", 3)):
        (path := tmp_path / name / module).parent.mkdir(parents=True)
        path.write_text(f"K = {factor}\n")
        draft(f'{line}\ninequality("{name}", holds=K * x <= 1 + x**2)', f"{name}/{name}.py")


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("common.py", "from common import K"),
        ("common/__init__.py", "import importlib; K = importlib.import_module('common').K"),
        ("lib/common.py", "from lib.common import K"),
        ("lib/common.py", "import sys; sys.path.insert(0, __file__[:-4] + 'lib'); from common import K"),
        ("statistics.py", "from statistics import K"),
        ("theorems.py", "from theorems import K"),
        ("random.py", "from random import K"),
    ],
)
def test_each_draft_has_its_own_imports(cli, draft, tmp_path, module, line):
    two_folders(draft, tmp_path, module, line)
    path, name = sys.path[:], module.partition(".")[0].partition("/")[0]
    found = verdicts(cli("check", "a/a.py", "b/b.py", "eqo.lemma-35", "--jobs", 1, "--json"))
    assert found == {"a": "proved", "b": "refuted", "eqo.lemma-35": "refuted"}
    assert (sys.path, hasattr(sys.modules.get(name), "K")) == (path, False)


def test_an_edit_in_the_same_second_is_seen(cli, draft):
    draft('from common import K\ninequality("d.a", holds=K * x <= 1 + x**2)')
    for factor, verdict in ((2, "proved"), (3, "refuted")):
        Path("common.py").write_text(f"K = {factor}")
        os.utime("common.py", (0, 0))
        assert verdicts(cli("check", "draft.py", "--json")) == {"d.a": verdict}


def test_under_pytest_too(pytester, draft, tmp_path):
    two_folders(draft, tmp_path, "common.py", "from common import K")
    for name in "ab":
        lines = f"import common\nfrom auditor.pytest_plugin import claim_tests\ntest_it = claim_tests('{name}.py')"
        (tmp_path / name / f"test_{name}.py").write_text(lines)
    pytester.runpytest_subprocess(tmp_path, "--rootdir", tmp_path).assert_outcomes(passed=1, failed=1)


def test_a_recipe_of_the_users_is_never_cached_and_finds_its_modules(cli, draft):
    draft("""
        def one_of_the_arms(draw):
            import arms
            return MDP.from_tables([[[1]]], [[arms.paying(draw(0, 29))]], 1)
        structural("d.a", holds=optimal_value * step + optimal_value**3 <= 1, on=[one_of_the_arms])
    """)
    Path("arms.py").write_text("import json\npaying = json.loads(open('arms.json').read()).__getitem__")
    for last, verdict in ((1, "survived"), (2, "refuted")):
        Path("arms.json").write_text(json.dumps([1] * 29 + [last]))
        assert verdicts(cli("check", "draft.py", "--json")) == {"d.a": verdict}


def test_every_shipped_claim_can_be_cached():
    claims = [claim for _, claim in select([]).claims if claim.kind != "experiment"]
    assert len({key_of(claim, Settings().budget, ()) for claim in claims} - {None}) == len(claims)


def test_a_worker_that_loads_another_statement_gives_no_result(cli, draft):
    draft('inequality("d.a", holds=int(open("k.txt").read()) * x <= 1 + x**2)')
    Path("k.txt").write_text("3")
    ((pack, claim),) = select(["draft.py"]).claims
    task = Task.of(pack, claim, {}, Settings(), 1)
    Path("k.txt").write_text("2")
    assert "another statement" in perform(replace(task, pack=replace(pack, reading="elsewhere"))).message
    Path("k.txt").unlink()
    answer = perform(replace(task, pack=replace(pack, reading="further off")))
    assert isinstance(answer, Failure) and "k.txt" in answer.message


def test_a_cluster_that_stays_up_audits_what_is_on_disk_now(cli, draft):
    from distributed import LocalCluster

    draft('from common import K\ninequality("d.a", holds=K * x <= 1 + x**2)\n' + FALSE)
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        for factor, verdict in ((2, "proved"), (30, "refuted")):
            Path("common.py").write_text(f"K = {factor}")
            ran = cli("check", "draft.py", "--scheduler", cluster.scheduler_address, "--json")
            assert verdicts(ran) == {"d.a": verdict, "d.false": "refuted"}
    assert verdicts(cli("check", "draft.py", "--json"))["d.a"] == "refuted"


@pytest.mark.parametrize("deed", ["sys.exit(0)", "os._exit(0)", "os.kill(os.getpid(), 9)"])
def test_an_agent_that_ends_its_process_is_an_error_that_names_it(cli, draft, deed):
    draft(FALSE + AGENT.format(deed))
    ran = cli("check", "draft.py", "--jobs", 1, "--json")
    assert (ran.code, verdicts(ran)) == (3, {"d.agent": "error", "d.false": "refuted"})
    assert "the agent mine" in ran.err
    assert Path("reports/index.html").exists()


def test_an_agent_that_exits_does_not_pass_in_this_process_either(cli, draft):
    draft(AGENT.format("sys.exit(0)") + 'agent = python_agent("mine", Learner)', "exiting.py")
    ran = cli("run", "exiting:agent", "bandit", "--episodes", 5)
    assert (ran.code, "the agent mine" in ran.err, "Traceback" in ran.err) == (3, True, False)


def test_json_stays_one_object_whatever_is_printed(draft, tmp_path):
    noise = "import atexit, os; print(1); os.write(1, b'2'); atexit.register(print, 3)\n"
    draft(noise + AGENT.format("os.write(1, b'4'); print(5)"))
    ran = subprocess.run([*AUDITOR, "check", "draft.py", "--json"], cwd=tmp_path, capture_output=True, text=True)
    assert [finding["id"] for finding in json.loads(ran.stdout)["findings"]] == ["d.agent"]


def test_a_claim_is_named_while_its_agent_hangs(draft, tmp_path):
    draft(AGENT.format("time.sleep(1000)"))
    impatient = f"from auditor import progress; progress.PATIENCE_SECONDS = 1; {AUDITOR[-1]}"
    command = [sys.executable, "-c", impatient, "check", "draft.py"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        named = process.stderr.readline()
        process.send_signal(signal.SIGTERM)
    assert "Still auditing d.agent" in named


def test_an_audit_that_tested_nothing_exits_with_4_even_if_pinned(cli, draft):
    draft('unchecked("d.a", because="It is a remark.")')
    assert (cli("pin", "draft.py").code, (ran := cli("check", "draft.py")).code) == (0, 4)
    assert str(note("lock.nothing-tested")) in ran.err
    assert "To accept" not in ran.err
