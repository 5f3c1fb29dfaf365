"""Packs of claims: installed ones, found by entry point, and drafts in a .py file."""

import importlib
import importlib.util
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from auditor.claims.claim import Claim
from auditor.errors import DeclarationError, InputError
from auditor.theory.problem import digest

ENTRY_POINTS, LOCK_NAME = "auditor.packs", "verdicts.lock"


@dataclass(frozen=True)
class Pack:
    """``origin`` is an installed module's name, or a draft's path. A draft's ``source`` travels to the workers."""

    name: str
    origin: str | Path
    source: bytes = field(default=b"", repr=False)

    @property
    def is_draft(self) -> bool:
        return isinstance(self.origin, Path)

    @property
    def claims(self) -> dict[str, Claim]:
        return _claims(self)

    @property
    def lock(self) -> Path:
        """Beside a draft, or at the top of the installed package, so that its packs share one."""
        top = self.origin if isinstance(self.origin, Path) else self.origin.partition(".")[0]
        return _folder(top) / LOCK_NAME

    @property
    def folder(self) -> Path:
        """Where its witnesses and certificates are pinned."""
        return _folder(self.origin)


def installed_packs() -> list[Pack]:
    found = {entry.name: Pack(entry.name, entry.value) for entry in entry_points(group=ENTRY_POINTS)}
    return [found[name] for name in sorted(found)]


def draft(path: Path) -> Pack:
    try:
        return Pack(path.stem, path.resolve(), path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def run_draft(path: Path, source: bytes) -> ModuleType:
    """Run a file as Python would run a script. Whatever goes wrong in it is reported with its line."""
    module = ModuleType(f"_draft_{digest(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except SyntaxError as error:
        raise DeclarationError(f"{error.filename or path}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        raise DeclarationError(f"{path}{f', line {lines[-1]}' if lines else ''}: {_explain(error)}") from None
    return module


def natural_order(id: str) -> list[tuple[int, int | str]]:
    """A sort key that puts lemma-2 before lemma-10, and a lemma before its steps."""
    return [(0, int(part)) if part.isdecimal() else (1, part) for part in re.findall(r"\d+|[^\d.-]+", id)]


def _explain(error: BaseException) -> str:
    text = " ".join(str(error).split())
    if "truth value of Relational" in text:
        return (
            "Python cannot chain or branch on a relation; write [0 < x, x < 1] for 0 < x < 1, "
            "& and | for `and` and `or`, and Min and Max for min and max"
        )
    if "Cannot convert expression to float" in text:
        return "a symbol went into a function of math or numpy; use log, exp and sqrt from auditor"
    return text if isinstance(error, InputError) else f"{type(error).__name__}: {text}"


def _folder(origin: str | Path) -> Path:
    return origin.parent if isinstance(origin, Path) else Path(str(importlib.import_module(origin).__file__)).parent


@cache
def _claims(pack: Pack) -> dict[str, Claim]:
    if isinstance(pack.origin, Path):
        declared = list(_declared([run_draft(pack.origin, pack.source)]))
        imported = [each for each in installed_packs() if each.origin in sys.modules]
        declared = [claim for claim in declared if all(each.claims.get(claim.id) is not claim for each in imported)]
    else:
        declared = [claim for claim in _declared(_modules(pack.origin)) if claim.id.startswith(f"{pack.name}.")]
    by_id: dict[str, Claim] = {}
    for claim in declared:
        # Ids name files, and some file systems ignore case.
        if by_id.setdefault(claim.id.lower(), claim) is not claim:
            raise DeclarationError(f"{pack.origin}: two claims have the id {claim.id}")
    return {claim.id: claim for claim in sorted(by_id.values(), key=lambda claim: natural_order(claim.id))}


def _modules(name: str) -> Iterator[ModuleType]:
    yield (package := importlib.import_module(name))
    for found in pkgutil.walk_packages(getattr(package, "__path__", []), f"{name}."):
        yield importlib.import_module(found.name)


def _declared(modules: Iterable[ModuleType]) -> Iterator[Claim]:
    """The claims that are module-level names, or members of module-level lists, tuples and dicts."""
    for module in modules:
        for value in list(vars(module).values()):
            members = (
                value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
            )
            yield from (member for member in members if isinstance(member, Claim))
