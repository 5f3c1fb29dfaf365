"""The command that starts a new draft."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from auditor.cli.options import Json
from auditor.cli.output import print_json, warn
from auditor.errors import InputError
from auditor.files import write_text

STARTER = ("draft.py", "test_draft.py", ".github/workflows/audit.yml")


def init(
    folder: Annotated[Path, Argument(help="Where to write.")] = Path(),
    paper: Annotated[
        Path | None, Option("--from", metavar="MAIN.TEX", help="Write an entry for each statement of this paper.")
    ] = None,
    json: Json = False,
) -> None:
    """Write a draft, a test file and a CI workflow. With --from, a second run adds the paper's new statements."""
    paths = [folder / name for name in STARTER]
    existing = [path for path in paths if path.exists()]
    if existing and not paper:
        raise InputError(f"nothing was written, so as not to replace {', '.join(map(str, existing))}")
    found = _import(paper, paths[0]) if paper else {"statements": []}
    if paths[0] not in existing:
        _write_starter([path for path in paths if not path.exists()])
    print(f"Next: auditor check {shlex.quote(str(paths[0]))}")
    if json:
        print_json(found)


def _import(paper: Path, draft: Path) -> dict[str, Any]:
    """Add a paper's statements to a draft, say what was read, and return that as the JSON has it."""
    from auditor.project.packs.from_paper import import_paper

    imported = import_paper(paper, draft)
    statements, problems = imported.statements(), imported.paper.outline.problems
    for line in (*problems, *(f"{orphan.place}: {orphan.reading}" for orphan in imported.orphans)):
        warn(line)
    asserting = [claim for passage, claim in imported.claims.items() if passage.asserts]
    unread = [claim for claim in asserting if claim.quantifier.is_unchecked]
    for claim in unread:
        if claim.source:
            print(f"{claim.id}: {claim.reading}")
    read = len(asserting) - len(unread)
    print(f"{paper}: {len(statements)} found, {len(asserting)} of them assert something, and {read} of those were read")
    print(f"wrote {draft}, with {imported.added} new" if imported.added else f"{draft} has them all")
    return {"statements": statements, "problems": problems}


def _write_starter(paths: list[Path]) -> None:
    """Write these files of the starter, and say where its workflow installs the auditor from."""
    from auditor.cli.provenance import NAME, provenance

    source = provenance()
    for path in paths:
        text = (files("auditor.cli") / "starter" / f"{path.name}.txt").read_text(encoding="utf-8")
        write_text(path, text.replace("REQUIREMENT", shlex.quote(f"{NAME} @ {source.url}")))
        print(f"wrote {path}")
    if not paths or paths[-1].suffix != ".yml":
        return
    if source.obstacle:
        print(
            f"CI cannot install the auditor yet: {source.obstacle}. In {paths[-1]}, change the `pip install` line "
            "to name a git URL that CI can reach, or the path of a wheel in your repository."
        )
    else:
        print(f"CI installs from {source.url}. If that is private, change the `pip install` line in {paths[-1]}.")
