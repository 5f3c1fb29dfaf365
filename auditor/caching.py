"""Where results are kept between commands, and the part of every key that stands for the code."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution, version
from importlib.util import find_spec
from pathlib import Path

import platformdirs

ENTRY_POINTS = "auditor.packs"
LIBRARIES = ("regret-auditor", "numpy", "scipy", "sympy", "python-flint", "hypothesis", "z3-solver", "cvxpy", "numba")

_HOME = Path(__file__).parent


def cache_folder() -> Path:
    return Path(os.environ.get("AUDITOR_CACHE") or platformdirs.user_cache_dir("regret-auditor"))


@cache
def versions() -> dict[str, str]:
    """The versions of the product, and of the libraries on which a result may depend."""
    return {name: version(name) for name in LIBRARIES}


@cache
def shipped_packages() -> dict[str, Path]:
    """The folders of the engine and of the packs that come with it, by name."""
    folders = {_HOME.name: _HOME}
    packs = distribution("regret-auditor").entry_points.select(group=ENTRY_POINTS)
    for name in sorted({pack.module.partition(".")[0] for pack in packs}):
        if spec := find_spec(name):
            folders[name] = Path(str(spec.origin)).parent
    return folders


def is_shipped(file: str) -> bool:
    return any(Path(file).is_relative_to(folder) for folder in shipped_packages().values())


@cache
def engine_digest() -> str:
    """A digest of all the code that can change a result. Code that only shows results is left out."""
    showing = {path for package in ("cli", "report") for path in (_HOME / package).rglob("*.py")}
    sources = (path for folder in shipped_packages().values() for path in sorted(folder.rglob("*.py")))
    return _digest(repr(versions()), (path for path in sources if path not in showing))


@cache
def report_digest() -> str:
    """A digest of the engine together with the code and the templates that show its results."""
    report = _HOME / "report"
    return _digest(engine_digest(), sorted([*report.rglob("*.py"), *report.glob("templates/*")]))


def _digest(text: str, paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join([text.encode(), *(path.read_bytes() for path in paths)])).hexdigest()
