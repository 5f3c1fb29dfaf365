"""Where results are kept between runs, and the part of every key that stands for the code."""

import hashlib
import os
from functools import cache
from importlib.metadata import distribution, version
from importlib.util import find_spec
from pathlib import Path

import platformdirs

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


@cache
def engine_digest() -> str:
    everything = (path for folder in shipped_packages().values() for path in sorted(folder.rglob("*.py")))
    sources = [path.read_bytes() for path in everything if path.parent.name not in ("cli", "report")]
    return hashlib.sha256(repr([versions(), sources]).encode()).hexdigest()
