"""Packs of claims: installed ones, found by entry point, and drafts in a .py file."""

import importlib
import uuid
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.caching import ENTRY_POINTS, engine_digest, shipped_packages
from auditor.files import read_bytes
from auditor.project.cache.remembering import remembered
from auditor.schema import Record

if TYPE_CHECKING:
    from auditor.claims.claim import Claim
    from auditor.project.packs.loading import Loaded

LOCK_NAME = "verdicts.lock"


@dataclass(frozen=True)
class Pack:
    """Where some claims are declared. Its code is run only when they are first asked for.

    ``origin`` is an installed module's name, or a draft's path. A draft's ``source`` travels to the workers.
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
    def is_shipped(self) -> bool:
        """Whether its code is the product's own, which `engine_digest` covers."""
        return isinstance(self.origin, str) and self.origin.partition(".")[0] in shipped_packages()

    @property
    def is_installed_copy(self) -> bool:
        """Whether an installer put its files there, and will replace them."""
        for entry in entry_points(group=ENTRY_POINTS):
            if entry.value == self.origin and entry.dist:
                installed_files = entry.dist.read_text("RECORD")
                if f"\n{self.lock.parent.name}/__init__.py," in f"\n{installed_files}":
                    return True
        return False

    @property
    def loaded(self) -> "Loaded":
        return _loaded(self)

    @property
    def claims(self) -> "dict[str, Claim]":
        return self.loaded.claims

    @property
    def index(self) -> dict[str, tuple[str, str]]:
        """The kind and the title of each claim. A shipped pack is loaded for this only once."""
        return _index(self)

    def running(self) -> AbstractContextManager[None]:
        """Within this, a draft's code finds its own modules."""
        imports = self.loaded.imports
        return imports.running() if imports else nullcontext()

    @property
    def lock(self) -> Path:
        """The path of its lock: beside a draft, or at the top of the installed package, whose packs share one."""
        top = self.origin if isinstance(self.origin, Path) else self.origin.partition(".")[0]
        return _folder(top) / LOCK_NAME

    @property
    def folder(self) -> Path:
        """Where its counterexamples and proofs are pinned."""
        return _folder(self.origin)


def installed_packs() -> list[Pack]:
    modules = _installed_modules()
    return [Pack(name, modules[name]) for name in sorted(modules)]


def draft(path: Path) -> Pack:
    """Read a draft's file as it is now."""
    return Pack(path.stem, path.resolve(), read_bytes(path), uuid.uuid4().hex)


def _installed_modules() -> dict[str, str]:
    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINTS)}


def _folder(origin: str | Path) -> Path:
    if isinstance(origin, Path):
        return origin.parent
    return Path(str(importlib.import_module(origin).__file__)).parent


class _Index(Record):
    claims: dict[str, tuple[str, str]]


@cache
def _index(pack: Pack) -> dict[str, tuple[str, str]]:
    def listed() -> _Index:
        return _Index(claims={id: (claim.kind, claim.title) for id, claim in pack.claims.items()})

    if pack.is_shipped:
        return remembered(f"index of {pack.origin}", engine_digest(), _Index, listed).claims
    return listed().claims


@cache
def _loaded(pack: Pack) -> "Loaded":
    from auditor.project.packs import loading  # it imports the engine, which a remembered index does without

    if isinstance(pack.origin, Path):
        return loading.load_draft(pack.origin, pack.source, _installed_modules())
    return loading.load_installed(pack.name, pack.origin)
