"""The commands that read saved findings, and run no check."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from auditor.cli.options import Json
from auditor.cli.output import print_json
from auditor.errors import ExitCode
from auditor.files import exclusively

if TYPE_CHECKING:
    from auditor.project.stored.findings_file import Findings


def report(
    file: Annotated[Path, Argument(help="A findings.json, or its folder.")],
    out: Annotated[Path | None, Option(help="The folder for the report; by default, that of the file.")] = None,
) -> None:
    """Render saved findings, and run no check."""
    from auditor.report.pages.page import write_page

    findings = _read(file)
    folder = out or (file if file.is_dir() else file.parent)
    with exclusively(folder):
        print(write_page(findings, folder))


def diff(
    old: Annotated[Path, Argument(help="A findings.json, or its folder.")],
    new: Annotated[Path, Argument(help="Another.")],
    json: Json = False,
) -> int:
    """Show what changed between two audits. The exit code is 1 if anything did."""
    from auditor.report.differences import differences

    changes = list(differences(_read(old), _read(new)))
    if json:
        print_json({"changes": [{"id": id, "change": change} for id, change in changes]})
    else:
        print("\n".join(f"{id}: {change}" for id, change in changes) or "Nothing changed.")
    return ExitCode.DRIFT if changes else ExitCode.AS_EXPECTED


def _read(path: Path) -> "Findings":
    from auditor.project.stored.findings_file import read_findings

    return read_findings(path / "findings.json" if path.is_dir() else path)
