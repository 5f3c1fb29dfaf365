"""The command that starts a new draft."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument

from auditor.errors import InputError
from auditor.files import write_text

STARTER = ("draft.py", "test_draft.py", ".github/workflows/audit.yml")


def init(folder: Annotated[Path, Argument(help="Where to write.")] = Path()) -> None:
    """Write a small working draft, a test file and a CI workflow."""
    from auditor.cli.provenance import NAME, provenance

    paths, source = [folder / name for name in STARTER], provenance()
    if existing := [str(path) for path in paths if path.exists()]:
        raise InputError(f"nothing was written, so as not to replace {', '.join(existing)}")
    for path in paths:
        text = (files("auditor.cli") / "starter" / f"{path.name}.txt").read_text(encoding="utf-8")
        write_text(path, text.replace("REQUIREMENT", shlex.quote(f"{NAME} @ {source.url}")))
        print(f"wrote {path}")
    if source.obstacle:
        print(
            f"CI cannot install the auditor yet: {source.obstacle}. In {paths[-1]}, change the `pip install` line "
            "to name a git URL that CI can reach, or the path of a wheel in your repository."
        )
    else:
        print(f"CI installs from {source.url}. If that is private, change the `pip install` line in {paths[-1]}.")
    print(f"Next: auditor check {paths[0]}")
