"""Defaults from the table [tool.auditor] of the nearest pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import Field

from auditor.errors import InputError
from auditor.project.papers.sources import is_a_paper
from auditor.schema import Record, parse

Profile: TypeAlias = Literal["standard", "deep"]


class Configuration(Record):
    """Paths count from the folder of the pyproject.toml."""

    targets: list[str] = Field(default_factory=list)
    out: str = "reports"
    profile: Profile = "standard"
    seed: int = 0
    jobs: int | None = Field(default=None, ge=1)


def configuration() -> Configuration:
    """Read the defaults for a command that runs in the working folder."""
    here = Path.cwd()
    candidates = (folder / "pyproject.toml" for folder in (here, *here.parents))
    path = next(filter(Path.is_file, candidates), None)
    if path is None:
        return Configuration()
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool", {}).get("auditor")
        if table is None:
            return Configuration()
        found = parse(Configuration, table)
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: {error}") from None
    if path.parent != here:
        found.targets = [str(path.parent / target) if _is_a_file(target) else target for target in found.targets]
        found.out = str(path.parent / found.out)
    return found


def _is_a_file(target: str) -> bool:
    return target.endswith(".py") or is_a_paper(target)
