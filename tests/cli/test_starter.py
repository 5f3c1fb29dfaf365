"""The workflow that `auditor init` writes installs this copy's source, or says why it cannot."""

import subprocess
from pathlib import Path

from auditor.cli import provenance


def test_the_workflow_names_the_source_and_needs_no_setting(cli, monkeypatch):
    record = {"url": "https://me:secret@example.org/a.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    monkeypatch.setattr(provenance, "provenance", lambda: provenance.traced(record))
    assert "cannot" not in cli("init").out
    workflow = Path(".github/workflows/audit.yml").read_text()
    assert "pip install 'regret-auditor @ git+https://example.org/a.git@abc'" in workflow
    assert "vars." not in workflow


def test_a_clone_is_traced_to_a_remote_that_has_its_commit(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path, text=True).strip()

    def traced():
        return provenance.traced({"url": tmp_path.as_uri(), "dir_info": {}})

    git("init", "--quiet")
    git("commit", "--quiet", "--allow-empty", "--message", "First")
    assert "no remote" in traced().obstacle
    git("remote", "add", "origin", "git@example.org:lab/a.git")
    assert "not been pushed" in traced().obstacle
    git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert traced() == (f"git+https://example.org/lab/a.git@{git('rev-parse', 'HEAD')}", "")


def test_init_says_what_to_change_for_a_wheel_on_this_machine(cli, monkeypatch):
    record = {"url": "file:///wheels/a.whl", "archive_info": {}}
    monkeypatch.setattr(provenance, "provenance", lambda: provenance.traced(record))
    assert "change the `pip install` line" in cli("init").out
