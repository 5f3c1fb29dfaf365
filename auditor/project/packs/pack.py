"""Packs of claims: installed ones, found by entry point, and drafts in a .py file."""

import importlib
import importlib.util
import pkgutil
import re
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from auditor.caching import ENTRY_POINTS, remembered, shipped_packages
from auditor.claims.claim import Claim
from auditor.claims.declaring import declared_by
from auditor.errors import DeclarationError
from auditor.files import read_bytes
from auditor.project.packs.coverage import undeclared
from auditor.project.packs.drafts import run_draft
from auditor.project.packs.imports import Imports
from auditor.schema import Record
from auditor.theory.problem import digest

LOCK_NAME = "verdicts.lock"


@dataclass(frozen=True)
class Pack:
    """``origin`` is an installed module's name, or a draft's path. A draft's ``source`` travels to the workers.

    A draft is run anew for each ``reading`` of its file, since what it imports or opens may have changed.
    """

    name: str
    origin: str | Path
    source: bytes = field(default=b"", repr=False)
    reading: str = ""

    @property
    def is_draft(self) -> bool:
        return isinstance(self.origin, Path)

    @property
    def claims(self) -> dict[str, Claim]:
        return _loaded(self).claims

    @property
    def index(self) -> dict[str, tuple[str, str]]:
        """The kind and the title of each claim. For a pack that is shipped, this does not need it to be built."""
        return _index(self)

    @property
    def names(self) -> Mapping[str, object]:
        """What a draft defines."""
        return _loaded(self).names

    @property
    def is_shipped(self) -> bool:
        """Whether its code is the product's own, which `engine_digest` covers."""
        return isinstance(self.origin, str) and self.origin.partition(".")[0] in shipped_packages()

    @property
    def is_installed_copy(self) -> bool:
        """Whether an installer put its files there, and will replace them."""
        records = (each.dist.read_text("RECORD") for each in _entry_points() if each.value == self.origin and each.dist)
        return any(f"\n{self.lock.parent.name}/__init__.py," in f"\n{record}" for record in records)

    @property
    def code(self) -> list[Path]:
        """A draft, and the modules of its own that it imported as it was loaded."""
        return _loaded(self).code

    @property
    def code_digest(self) -> str:
        return _loaded(self).digest

    def running(self) -> AbstractContextManager[None]:
        """Within this, a draft's code finds its own modules."""
        imports = _loaded(self).imports
        return imports.running() if imports else nullcontext()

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
    found = {entry.name: Pack(entry.name, entry.value) for entry in _entry_points()}
    return [found[name] for name in sorted(found)]


def draft(path: Path) -> Pack:
    return Pack(path.stem, path.resolve(), read_bytes(path), uuid.uuid4().hex)


def natural_order(id: str) -> list[tuple[int, int | str]]:
    """A sort key that puts lemma-2 before lemma-10, and a lemma before its steps."""
    return [(0, int(part)) if part.isdecimal() else (1, part) for part in re.findall(r"\d+|[^\d.-]+", id)]


def _folder(origin: str | Path) -> Path:
    return origin.parent if isinstance(origin, Path) else Path(str(importlib.import_module(origin).__file__)).parent


def _entry_points() -> list[EntryPoint]:
    return list(entry_points(group=ENTRY_POINTS))


class _Loaded(NamedTuple):
    claims: dict[str, Claim]
    imports: Imports | None
    code: list[Path]
    digest: str
    names: Mapping[str, object]


class _Index(Record):
    claims: dict[str, tuple[str, str]]


@cache
def _index(pack: Pack) -> dict[str, tuple[str, str]]:
    def listed() -> _Index:
        return _Index(claims={id: (claim.kind, claim.title) for id, claim in pack.claims.items()})

    return (remembered(f"index of {pack.origin}", "", _Index, listed) if pack.is_shipped else listed()).claims


@cache
def _loaded(pack: Pack) -> _Loaded:
    if isinstance(pack.origin, Path):
        return _load_draft(pack.origin, pack.source)
    modules = list(_modules(pack.origin))
    named = [claim for module in modules for claim in _named(module) if claim.id.startswith(f"{pack.name}.")]
    return _Loaded(_by_id([*(claim for module in modules for claim in declared_by(module)), *named]), None, [], "", {})


def _load_draft(path: Path, source: bytes) -> _Loaded:
    installed = installed_packs()
    specs = filter(None, (importlib.util.find_spec(str(each.origin).partition(".")[0]) for each in installed))
    imports = Imports(path.parent, (s.name for s in specs if s.origin and Path(s.origin).is_relative_to(path.parent)))
    with imports.loading():
        module = run_draft(path, source)
    imported = [each for each in installed if each.origin in sys.modules]
    named = [claim for claim in _named(module) if all(p.claims.get(claim.id) is not claim for p in imported)]
    texts = [read_bytes(each) for each in imports.files if each.suffix == ".py"]
    return _Loaded(
        _by_id([*declared_by(module), *named]), imports, [path, *imports.files], digest(repr(texts)), vars(module)
    )


def _by_id(declared: list[Claim]) -> dict[str, Claim]:
    by_id: dict[str, Claim] = {}
    for claim in (*declared, *undeclared(declared)):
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
