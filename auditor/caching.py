"""Where results are kept between runs, and the part of every key that stands for the code."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution, version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.schema import R

ENTRY_POINTS = "auditor.packs"
LIBRARIES = ("regret-auditor", "numpy", "scipy", "sympy", "python-flint", "hypothesis", "z3-solver", "cvxpy", "numba")


def cache_folder() -> Path:
    return Path(os.environ.get("AUDITOR_CACHE") or platformdirs.user_cache_dir("regret-auditor"))


@cache
def versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@cache
def shipped_packages() -> dict[str, Path]:
    """The folders of the engine and of the packs that come with it, by name."""
    packs = distribution("regret-auditor").entry_points.select(group=ENTRY_POINTS)
    specs = filter(
        None, map(find_spec, sorted({__name__.partition(".")[0], *(p.module.partition(".")[0] for p in packs)}))
    )
    return {spec.name: Path(str(spec.origin)).parent for spec in specs}


def is_shipped(file: str) -> bool:
    return any(Path(file).is_relative_to(folder) for folder in shipped_packages().values())


@cache
def engine_digest() -> str:
    everything = (path for folder in shipped_packages().values() for path in sorted(folder.rglob("*.py")))
    sources = [path.read_bytes() for path in everything if path.parent.name not in ("cli", "report")]
    return hashlib.sha256(b"\0".join([repr(versions()).encode(), *sources])).hexdigest()


def remembered(name: str, key: str, model: "type[R]", compute: "Callable[[], R]") -> "R":
    """What follows from the product's own code and this key. A new key under the same name replaces the old one."""
    from auditor.files import write_json
    from auditor.schema import read_record

    stem, version = (
        hashlib.sha256(each.encode(errors="replace")).hexdigest()[:24] for each in (name, engine_digest() + key)
    )
    path = cache_folder() / "kept" / f"{stem}.json"
    with suppress(InputError):
        return read_record(path, model, version, 1)
    found = compute()
    with suppress(InputError):
        write_json(path, {"format": f"{version}/1", **found.model_dump(mode="json", exclude_defaults=True)}, depth=0)
    return found
