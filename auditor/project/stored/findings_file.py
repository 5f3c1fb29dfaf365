"""The file `findings.json`: all that a report shows of one audit."""

import shlex
from pathlib import Path
from typing import Any

from pydantic import Field

from auditor.files import write_json
from auditor.judge.finding import Finding
from auditor.pruning.records import Shaped
from auditor.schema import Record, read_record

KIND = "findings"
VERSION = 3


class Findings(Record):
    """One audit. ``drift`` lists how it differs from the lock, and ``accept`` is the command that pins that.

    ``request`` is "check", or else the exploration, reproduction or comparison that was asked for. ``options`` are
    those of the check that decide its result, and ``shaped`` is the MDP among them. ``exports`` name files beside it.
    Only files of the second format have ``scripts``, which are kept and not shown.
    """

    findings: list[Finding]
    profile: str = "standard"
    seed: int = 0
    versions: dict[str, str] = Field(default_factory=dict)
    drift: list[str] = Field(default_factory=list)
    accept: str | None = None
    request: str = "check"
    options: list[str] = Field(default_factory=list)
    shaped: Shaped | None = None
    exports: list[str] = Field(default_factory=list)
    scripts: dict[str, Any] = Field(default_factory=dict)

    def command(self, finding: Finding) -> str:
        """The command that makes this finding again."""
        if self.request != "check":
            return f"auditor {self.request}"
        is_experiment = finding.quantifier.is_an_experiment
        words = ["auditor", "reproduce" if is_experiment else "check"]
        if finding.claim.file:
            words.append(finding.claim.file)
        words.append(finding.id)
        if not is_experiment:
            if self.profile != "standard":
                words += ["--profile", self.profile]
            words += self.options
        if self.seed:
            words += ["--seed", str(self.seed)]
        return shlex.join(words)

    def to_data(self) -> dict[str, Any]:
        return {"format": f"{KIND}/{VERSION}", **self.model_dump(mode="json")}


def read_findings(path: Path) -> Findings:
    return read_record(path, Findings, KIND, VERSION)


def write_findings(path: Path, findings: Findings) -> None:
    write_json(path, findings.to_data())
