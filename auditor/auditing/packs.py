"""Packs of claims: installed ones, found by entry point, and drafts in a .py file."""

import importlib
import importlib.util
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from auditor.claims.claim import Claim
from auditor.claims.declaring import declared_by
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
        raise DeclarationError(f"{_place(error, path)}: {_explain(error)}") from None
    return module


def natural_order(id: str) -> list[tuple[int, int | str]]:
    """A sort key that puts lemma-2 before lemma-10, and a lemma before its steps."""
    return [(0, int(part)) if part.isdecimal() else (1, part) for part in re.findall(r"\d+|[^\d.-]+", id)]


def _place(error: BaseException, draft: Path) -> str:
    """The last line of the draft that was running, and that of a file beside it if the mistake lies there."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == str(draft)][-1:]
    beside = [frame for frame in frames if Path(frame.filename).parent == draft.parent][-1:]
    return ": ".join(dict.fromkeys(f"{frame.filename}, line {frame.lineno}" for frame in own + beside)) or str(draft)


def _explain(error: BaseException) -> str:
    text = " ".join(str(error).split())
    if isinstance(error, InputError):
        return text
    if re.search("'(Expression|int|float)' object is not callable", text):
        return "a formula is followed by a bracket; write x * (y + 1) for x(y + 1), and a table without its indices"
    if "'Expression' object is not subscriptable" in text:
        return "a table takes no index; it stands for its entry at each step, state and action"
    if "Expression" in text and "iterable" in text:
        return 'one symbol stands where several are needed; give one name for each, as in x, y = reals("x y")'
    if isinstance(error, TypeError) and "'Statement'" in text:
        return "when(...) is a whole statement; list it in `holds` beside the others"
    if isinstance(error, TypeError | AttributeError) and "Expression" in text:
        return f"a formula cannot do this; use the functions of auditor ({text.replace('Expression', 'formula')})"
    return f"{type(error).__name__}: {text}"


def _folder(origin: str | Path) -> Path:
    return origin.parent if isinstance(origin, Path) else Path(str(importlib.import_module(origin).__file__)).parent


@cache
def _claims(pack: Pack) -> dict[str, Claim]:
    if isinstance(pack.origin, Path):
        module = run_draft(pack.origin, pack.source)
        imported = [each for each in installed_packs() if each.origin in sys.modules]
        named = [claim for claim in _named(module) if all(p.claims.get(claim.id) is not claim for p in imported)]
        declared = [*declared_by(module), *named]
    else:
        modules = list(_modules(pack.origin))
        named = [claim for module in modules for claim in _named(module) if claim.id.startswith(f"{pack.name}.")]
        declared = [*(claim for module in modules for claim in declared_by(module)), *named]
    by_id: dict[str, Claim] = {}
    for claim in declared:
        first = by_id.setdefault(claim.id.lower(), claim)  # ids name files, and some file systems ignore case
        if (first.id, first.place, first.fingerprint) != (claim.id, claim.place, claim.fingerprint):
            raise DeclarationError(
                f"{claim.place}: two claims have the id {claim.id}, and the other is from {first.place}; "
                "give each its own"
            )
    return {claim.id: claim for claim in sorted(by_id.values(), key=lambda claim: natural_order(claim.id))}


def _modules(name: str) -> Iterator[ModuleType]:
    yield (package := importlib.import_module(name))
    for found in pkgutil.walk_packages(getattr(package, "__path__", []), f"{name}."):
        yield importlib.import_module(found.name)


def _named(module: ModuleType) -> Iterator[Claim]:
    """Those that it imports count as its own, if they are module-level names or members of lists, tuples and dicts."""
    for value in list(vars(module).values()):
        members = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
        yield from (member for member in members if isinstance(member, Claim))
