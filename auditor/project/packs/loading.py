"""Running the code of a pack, and collecting the claims that it declares."""

import importlib
import importlib.util
import pkgutil
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType

from auditor.claims.claim import Claim, declared_by
from auditor.claims.lemma import Lemma
from auditor.errors import DeclarationError
from auditor.files import read_bytes
from auditor.project.packs.coverage import undeclared
from auditor.project.packs.drafts import run_draft
from auditor.project.packs.imports import Imports
from auditor.theory.problem import digest


@dataclass(frozen=True)
class Loaded:
    """A pack's claims by id.

    Only a draft has the rest. ``code`` is its file and the modules of its own that it imported, ``digest`` is of those
    modules, and ``names`` has what it defines.
    """

    claims: dict[str, Claim]
    imports: Imports | None = None
    code: list[Path] = field(default_factory=list)
    digest: str = ""
    names: Mapping[str, object] = field(default_factory=dict)


@cache
def load_installed(name: str, module_name: str) -> Loaded:
    """Import a module and all those inside it. A claim that they import counts if its id has the pack's name."""
    package = importlib.import_module(module_name)
    inside = pkgutil.walk_packages(getattr(package, "__path__", []), f"{module_name}.")
    modules = [package, *(importlib.import_module(found.name) for found in inside)]
    declared = [claim for module in modules for claim in declared_by(module)]
    named = [claim for module in modules for claim in _named(module) if claim.id.startswith(f"{name}.")]
    return Loaded(_by_id([*declared, *named]))


def load_draft(path: Path, source: bytes, installed: Mapping[str, str]) -> Loaded:
    """Run a draft. A claim that it imports counts too, unless it is of an ``installed`` pack.

    ``installed`` has the module of each installed pack, by the pack's name.
    """
    packages = {module_name.partition(".")[0] for module_name in installed.values()}
    imports = Imports(path.parent, shared=[package for package in packages if _lies_in(package, path.parent)])
    with imports.loading():
        module = run_draft(path, source)
    named = [claim for claim in _named(module) if not _is_installed(claim, installed)]
    sources = [read_bytes(file) for file in imports.files if file.suffix == ".py"]
    claims = _by_id([*declared_by(module), *named])
    return Loaded(claims, imports, [path, *imports.files], digest(repr(sources)), vars(module))


def natural_order(id: str) -> list[tuple[int, int | str]]:
    """A sort key that puts lemma-2 before lemma-10, and a lemma before its steps."""
    return [(0, int(part)) if part.isdecimal() else (1, part) for part in re.findall(r"\d+|[^\d.-]+", id)]


def _lies_in(package: str, folder: Path) -> bool:
    spec = importlib.util.find_spec(package)
    return bool(spec and spec.origin and Path(spec.origin).is_relative_to(folder))


def _is_installed(claim: Claim, installed: Mapping[str, str]) -> bool:
    return any(
        module_name in sys.modules and load_installed(name, module_name).claims.get(claim.id) is claim
        for name, module_name in installed.items()
    )


def _named(module: ModuleType) -> Iterator[Claim]:
    """The claims that are module-level names, or members of a module-level list, tuple or dict.

    A lemma that it imports from the library is not one of its claims.
    """
    for value in list(vars(module).values()):
        if isinstance(value, dict):
            value = list(value.values())
        members = value if isinstance(value, list | tuple) else [value]
        yield from (member for member in members if isinstance(member, Claim) and not isinstance(member, Lemma))


def _by_id(declared: list[Claim]) -> dict[str, Claim]:
    """Sort the claims, add those that their paper has and they lack, and refuse an id that is used twice."""
    by_id: dict[str, Claim] = {}
    for claim in (*declared, *undeclared(declared)):
        first = by_id.setdefault(claim.id.lower(), claim)  # ids name files, and some file systems ignore case
        if (first.id, first.place, first.fingerprint) != (claim.id, claim.place, claim.fingerprint):
            raise DeclarationError(
                f"{claim.place}: two claims have the id {claim.id}, and the other is from {first.place}; "
                "give each its own"
            )
    return {claim.id: claim for claim in sorted(by_id.values(), key=lambda claim: natural_order(claim.id))}
