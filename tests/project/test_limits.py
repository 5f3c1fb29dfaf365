"""No signal, pause or clock decides a verdict unseen or reaches the cache, and every claim ends."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import psutil
import pytest
import z3

import auditor as a
from auditor.judge import tightening
from auditor.judge.finding import Result
from auditor.limits import FACTOR, OutOfTime, charge_z3, cpu_limit, progress_limit
from auditor.logic import smt_oracle
from auditor.logic.z3_calls import ask
from auditor.numbers.arithmetic import BALLS
from auditor.processes import cores
from auditor.project.cache import results as cache
from auditor.tactics.base import solver

MAIN = "from auditor.cli.main import main; main()"
TRUE = 'inequality("d.true", holds=2 * x <= x**2 + 1)\n'
CTRL_C_IN_Z3 = """
import os, signal, time, z3
z3.Solver.check = lambda *_: os.killpg(0, signal.SIGINT) or time.sleep(1000)
"""
AGENT = """
import itertools, os, subprocess, time
class Learner:
    def plan(self):
        child = subprocess.Popen(["sleep", "1000"])
        open("pids", "a").write(f"{{os.getpid()}} {{child.pid}} ")
        {}
optimistic("d.agent", python_agent("mine", Learner), on=Domain(episodes=5))
"""


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDITOR_CACHE", str(tmp_path / "cache"))


def cached():
    return [json.loads(path.read_text())["finding"]["verdict"] for path in Path("cache").glob("*.json")]


def labels(printed):
    return {finding["id"]: (finding["verdict"], finding["reason"]) for finding in json.loads(printed)["findings"]}


def auditor(*arguments, before="", **options):
    command = [sys.executable, "-c", f"{before}\n{MAIN}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, start_new_session=True, **options)


def pigeons(holes=14):
    """A question that z3 needs ages for."""
    context = z3.Context()
    sits = [[z3.Bool(f"p{bird}h{hole}", context) for hole in range(holes)] for bird in range(holes + 1)]
    solver = z3.SimpleSolver(context)
    solver.add(*map(z3.Or, sits))
    for hole in zip(*sits, strict=True):
        solver.add(*(z3.Not(z3.And(pair)) for pair in combinations(hole, 2)))
    return solver


def test_z3_is_stopped_by_its_steps_unnoticed_and_by_its_time_noticed():
    with cpu_limit(1000) as limit:
        assert (ask(pigeons(), 1000, 1000), limit.stopped_z3) == (z3.unknown, False)
        assert (ask(pigeons(), 0, 0.1), limit.stopped_z3) == (None, True)


def test_ctrl_c_in_z3_is_an_interrupt_and_no_answer():
    solver = pigeons()
    with subprocess.Popen(["sh", "-c", f"sleep 0.5; kill -INT {os.getpid()}"]), pytest.raises(KeyboardInterrupt):
        ask(solver, 0, 1000)


def test_a_ctrl_c_that_a_library_swallows_still_gets_through():
    with pytest.raises(KeyboardInterrupt), cpu_limit(1000), suppress(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_exits_with_130_and_caches_nothing(cli, draft):
    draft(TRUE)
    ran = auditor("check", "draft.py", before=CTRL_C_IN_Z3)
    assert (ran.returncode, "Traceback" in ran.stderr, cached()) == (130, False, [])


def test_a_pause_uses_up_no_limit():
    pause = "os.system(f'kill -STOP {os.getpid()}; sleep 2.5; kill -CONT {os.getpid()}')"
    code = f"""
import os, time
from auditor.limits import cpu_limit, progress_limit
with cpu_limit(1), progress_limit(1.9, int):
    {pause}
    time.sleep(0.6)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_progress_keeps_a_limit_away():
    done = []
    with pytest.raises(OutOfTime), progress_limit(0.7, lambda: len(done)):
        for _ in range(15):
            done.append(time.sleep(0.1))
        time.sleep(1000)
    assert len(done) == 15


def test_what_follows_a_stopped_z3_says_so_and_is_neither_cached_nor_pinned(cli, draft, monkeypatch):
    draft('inequality("d.a", given=[x >= 0, y >= 0], holds=sqrt(x + y) <= sqrt(x) + sqrt(y))')

    def stopped(*_):
        charge_z3(0, was_stopped=True)

    def stop_z3(patch):
        patch.setattr(smt_oracle, "ask", stopped)
        patch.setattr(solver, "ask", stopped)

    with monkeypatch.context() as patch:
        stop_z3(patch)
        ran = cli("check", "draft.py")
        assert (ran.code, "survived" in ran.out, FACTOR in ran.out, cached()) == (0, True, True, [])
        assert (cli("pin", "draft.py").code, "d.a" in Path("verdicts.lock").read_text()) == (4, False)
    assert (cli("pin", "draft.py").code, cached()) == (0, ["proved"])
    monkeypatch.setenv("AUDITOR_CACHE", "other")
    stop_z3(monkeypatch)
    ran = cli("check", "draft.py")
    assert (ran.code, "auditor pin" in ran.err) == (4, False)


@pytest.mark.parametrize("deed", ["while True: pass", "sum(itertools.repeat(0))"], ids=["in Python", "in C"])
def test_a_claim_that_would_never_end_is_undecided_and_the_others_finish(cli, draft, monkeypatch, deed):
    draft(TRUE.replace("d.true", "d.other") + TRUE.replace("d.true", "d.endless"))
    endless = f"""
import itertools
from auditor.judge import examination
def pursue(inquiry, real=examination.pursue):
    if inquiry.job.claim.id == "d.endless":
        {deed}
    return real(inquiry)
examination.pursue = pursue
examination.seconds_for = lambda claim, budget: 0.1 if claim.id == "d.endless" else 100
"""
    ran = auditor("check", "draft.py", "--json", before=endless)
    assert labels(ran.stdout) == {"d.endless": ("undecided", "time-limit"), "d.other": ("proved", None)}
    assert (ran.returncode, "auditor pin" in ran.stderr, cached()) == (4, False, ["proved"])


def test_a_verdict_outlasts_a_search_for_constants_that_is_stopped(monkeypatch):
    def tighten(*_):
        with cpu_limit(0):
            while True:
                pass

    monkeypatch.setattr(tightening, "tighten", tighten)
    x, c = a.reals("x c")
    finding = a.audit(a.inequality("d.a", holds=x <= x**2 + c, constants={c: 1}))
    assert (finding.verdict, [constant.searched for constant in finding.constants]) == ("proved", [False])
    assert FACTOR in finding.scopes[-1]


@pytest.mark.parametrize(
    "deed",
    [
        "time.sleep(1000)",
        "sum(itertools.repeat(0))",
        pytest.param("while True: pass", marks=pytest.mark.thorough),
        pytest.param("os.system('sleep 1000')", marks=pytest.mark.thorough),
        pytest.param(
            "while True:\n            try: time.sleep(1000)\n            except BaseException: pass",
            marks=pytest.mark.thorough,
        ),
    ],
)
def test_an_agent_that_never_returns_is_stopped_and_leaves_no_process(cli, draft, monkeypatch, deed):
    draft(AGENT.format(deed))
    monkeypatch.setenv(FACTOR, "0.02")
    ran = cli("check", "draft.py")
    assert (ran.code, "the agent mine" in ran.err, FACTOR in ran.err) == (3, True, True)
    pids = list(map(int, Path("pids").read_text().split()))
    assert len(pids) == 2
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                assert psutil.Process(pid).status() != psutil.STATUS_SLEEPING


def test_a_factor_that_is_no_number_is_refused(cli, draft, monkeypatch):
    draft(TRUE)
    monkeypatch.setenv(FACTOR, "soon")
    ran = cli("check", "draft.py")
    assert (ran.code, FACTOR in ran.err) == (2, True)


@pytest.mark.parametrize("is_pinned", [False, True])
def test_fresh_repairs_a_wrong_entry_of_the_cache(cli, draft, is_pinned):
    draft('inequality("d.false", holds=x <= x**2)')
    if is_pinned:
        cli("pin", "draft.py")
    cli("check", "draft.py")
    for key in [path.stem for path in Path("cache").glob("*.json")]:
        cache.save(key, Result(cache.load(key).finding.model_copy(update={"verdict": "survived"})))
    verdicts = [
        cli("check", "draft.py", "--json", *more).json["findings"][0]["verdict"] for more in ([], ["--fresh"], [])
    ]
    assert verdicts == ["survived", "refuted", "refuted"]


def test_a_long_exact_sum_goes_on_in_a_ball_that_holds_it():
    terms = [Fraction(1, k**400) for k in range(2, 200)]
    with BALLS.context():
        short, long = BALLS.runs("add", BALLS.lift([*terms[:3], *terms]), np.array([0, 3]))
        assert short == BALLS.lift(sum(terms[:3])).item()
        assert long.contains(BALLS.lift(sum(terms)).item())


def test_a_polynomial_too_large_to_multiply_out_is_only_searched():
    x, y, z, t = a.reals("x y z t")
    given = [x >= 0, y >= 0, z >= 0, t >= 0]
    assert a.audit(a.inequality("d.a", given=given, holds=(x + y + z + t + 1) ** 60 >= 1 + y)).stands


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="it needs processor affinity")
def test_one_allowed_core_gives_one_worker():
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(usual)})
    try:
        assert (cores(None), cores(3)) == (1, 3)
    finally:
        os.sched_setaffinity(0, usual)
