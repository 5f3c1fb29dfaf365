"""Defaults from the table [tool.auditor] of the nearest pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import Field

from auditor.errors import InputError
from auditor.schema import Record, parse


class Configuration(Record):
    """Paths count from the folder of the pyproject.toml."""

    targets: list[str] = Field(default_factory=list)
    out: str = "reports"
    profile: Literal["standard", "deep"] = "standard"
    seed: int = 0
    jobs: int | None = Field(default=None, ge=1)


def configuration(folder: Path | None = None) -> Configuration:
    here = folder or Path.cwd()
    path = next((each for parent in (here, *here.parents) if (each := parent / "pyproject.toml").is_file()), None)
    if path is None:
        return Configuration()
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool", {}).get("auditor")
        found = parse(Configuration, {} if table is None else table)
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: {error}") from None
    if table is not None and path.parent != here:
        found.targets = [str(path.parent / each) if each.endswith(".py") else each for each in found.targets]
        found.out = str(path.parent / found.out)
    return found
