"""The command that checks a stored counterexample or proof again."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from auditor.cli.options import Draft, Json
from auditor.cli.output import print_json, progress_bar
from auditor.errors import ExitCode


def replay(
    path: Annotated[Path, Argument(metavar="FILE", help="A witness or a certificate.")],
    file: Draft = None,
    json: Json = False,
) -> int:
    """Re-verify a witness or a certificate exactly, with no solver and no search."""
    from auditor.report.replays import replay_file

    with progress_bar(f"Replaying {path}", None):
        result = replay_file(path, file)
    if json:
        sides = result.violation.model_dump() if result.violation else None
        print_json({"id": result.id, "stands": result.stands, "violation": sides, "detail": result.lines[-1]})
    else:
        print(*result.lines, sep="\n")
    return ExitCode.AS_EXPECTED if result.stands else ExitCode.DRIFT
