"""The same findings on a cluster, after a kill, beside another audit, and with no room to write."""

import json
import os
import signal
import subprocess
import sys

import pytest

AUDITOR = [sys.executable, "-c", "from auditor.cli.main import main; main()", "check"]
CLAIMS = """
from auditor.agents.ucbvi import ucbvi
small = Domain(episodes=2000)
claims = [
    high_probability(f"d.{n}", agent=ucbvi, on=small, allowance=delta, holds=regret <= 20 * n * sqrt(episode))
    for n in range(4)
]
"""


@pytest.fixture
def expected(cli, draft):
    draft(CLAIMS)
    return cli("check", "draft.py", "--fresh", "--jobs", 1, "--json").json["findings"]


def started(cache, **options):
    environment = os.environ | {"AUDITOR_CACHE": str(cache)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*AUDITOR, "draft.py", "--jobs", "2", "--json"], env=environment, **pipes, **options)


@pytest.mark.thorough
def test_a_cluster_gives_the_same_findings(cli, expected):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        ran = cli("check", "draft.py", "--fresh", "--scheduler", cluster.scheduler_address, "--json")
    assert ran.json["findings"] == expected


def test_a_killed_audit_goes_on_from_where_it_was(tmp_path, expected):
    with started(tmp_path / "cache", start_new_session=True) as process:
        next(line for line in process.stderr if line.startswith("d."))  # a line of progress may come first
        os.killpg(process.pid, signal.SIGKILL)
    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").glob("[!.]*.json")}
    assert json.loads(started(tmp_path / "cache").communicate()[0])["findings"] == expected
    assert kept
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


@pytest.mark.thorough
def test_two_audits_share_a_cache_and_a_third_has_none(tmp_path, expected):
    (tmp_path / "file").touch()
    processes = [started(tmp_path / cache) for cache in ("cache", "cache", "file/cache")]
    assert [json.loads(process.communicate()[0])["findings"] for process in processes] == [expected] * 3
