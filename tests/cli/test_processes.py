"""The product in processes of its own: interrupted, installed from a wheel, and under pytest."""

import inspect
import json
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
AUDITOR = [sys.executable, "-c", "from auditor.cli.main import main; main()"]


def test_ctrl_c_leaves_the_last_report_whole(tmp_path):
    subprocess.run([*AUDITOR, "check", "eqo.lemma-35"], cwd=tmp_path, check=True)
    before = {path: path.read_bytes() for path in (tmp_path / "reports").rglob("*.*")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([*AUDITOR, "check", "shaping", "--fresh", "--jobs", "2"], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        errors = process.communicate(timeout=120)[1]
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert before == {path: path.read_bytes() for path in (tmp_path / "reports").rglob("*.*")}


def test_help_and_the_plugin_load_no_heavy_library():
    code = "import sys, auditor.cli.main, auditor.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "sympy", "numba", "pydantic"}.intersection(loaded)


def test_a_read_only_wheel_brings_the_lock_the_witnesses_and_the_templates(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    for package in list((tmp_path / "site").rglob("__init__.py")):
        package.with_name("__pycache__").touch()  # blocks every cache, even for a user whom permissions do not stop
    installed = set((tmp_path / "site").rglob("*"))
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "XDG_CACHE_HOME": str(tmp_path / "home")}
    details = {"cwd": tmp_path, "env": environment, "text": True}
    home = subprocess.check_output([sys.executable, "-c", "import theorems; print(theorems.__file__)"], **details)
    assert home.startswith(str(tmp_path))
    printed = subprocess.check_output([*AUDITOR, "check", "eqo.lemma-35*", "--json"], **details)
    assert [finding["verdict"] for finding in json.loads(printed)["findings"]] == ["refuted", "proved"]
    refusal = subprocess.run([*AUDITOR, "pin", "eqo.lemma-35"], capture_output=True, **details)
    assert (refusal.returncode, "installed package" in refusal.stderr) == (2, True)
    subprocess.run([*AUDITOR, "init"], check=True, **details)
    subprocess.run([*AUDITOR, "run", "eqo", "bandit:2", "--episodes", "10"], check=True, **details)
    assert set((tmp_path / "site").rglob("*")) == installed


def test_the_plugin_gives_one_item_a_claim_and_a_report_under_xdist(pytester):
    pytester.makepyfile(
        draft="""
        from auditor import inequality, reals
        x = reals("x")
        true = inequality("d.true", holds=2 * x <= x**2 + 1)
        false = inequality("d.false", holds=x <= x**2)
        """,
        test_it="""
        from auditor import assert_holds, inequality, reals
        from auditor.pytest_plugin import claim_tests

        test_claims = claim_tests("draft.py")

        def test_inline():
            assert_holds(inequality("d.inline", holds=reals("x") <= 3))
        """,
    )
    result = pytester.runpytest_subprocess("-n", "2", "--audit-html", "site", "--audit-profile", "deep")
    result.assert_outcomes(passed=1, failed=2)
    audit = json.loads((pytester.path / "site/findings.json").read_text())
    assert (audit["profile"], [finding["id"] for finding in audit["findings"]]) == (
        "deep",
        ["d.false", "d.inline", "d.true"],
    )


def test_the_plugin_lets_marks_skip_and_passes_nothing_that_tested_nothing(pytester):
    tests = "import pytest\nfrom auditor.pytest_plugin import claim_tests\ntest_claims = claim_tests({})\n"
    remark = 'from auditor import *\nunchecked("d.remark", because="It is one.")\n'
    pytester.makepyfile(
        only=remark,
        both=remark + 'inequality("d.true", holds=reals("x") ** 2 >= 0)',
        test_marked=tests.format("'both.py'") + "pytestmark = pytest.mark.skipif(True, reason='off')",
        test_both=tests.format("'both.py'"),
        test_only=tests.format("'only.py'"),
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1, skipped=3, failed=1)


def test_the_plugin_uses_no_hook_that_pluggy_1_0_lacks():
    from auditor import pytest_plugin

    options = [getattr(hook, "pytest_impl", {}) for hook in vars(pytest_plugin).values() if inspect.isfunction(hook)]
    assert [(option["hookwrapper"], option["wrapper"]) for option in options if option] == [(True, False)]
