"""From the targets on a command line to claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.errors import InputError
from auditor.project.packs.pack import Pack, draft, installed_packs

if TYPE_CHECKING:
    from auditor.claims.claim import Claim
    from auditor.claims.source import Paper


@dataclass(frozen=True)
class Selection:
    """The claims that a command is about.

    ``patterns`` say which of a pack's ids were asked for, whether or not they still exist.
    """

    patterns: dict[Pack, list[str]]

    @cached_property
    def ids(self) -> list[tuple[Pack, str]]:
        return [(pack, id) for pack in self.patterns for id in pack.index if self.covers(pack, id)]

    @property
    def claims(self) -> "list[tuple[Pack, Claim]]":
        return [(pack, pack.claims[id]) for pack, id in self.ids]

    @property
    def papers(self) -> "list[Paper]":
        """The paper of each claim that names one."""
        return [claim.source.paper for _, claim in self.claims if claim.source and claim.source.paper]

    @property
    def unread(self) -> list[tuple[Path, str]]:
        """What could not be read of those papers: the paper's main file, and a message."""
        return list(dict.fromkeys((paper.files[0], message) for paper in self.papers for message in paper.unread))

    @property
    def files(self) -> list[Path]:
        """The code, the LaTeX and the locks that it rests on."""
        latex = {path for paper in self.papers for path in paper.files}
        return [*latex, *(path for pack in self.patterns for path in (*pack.loaded.code, pack.lock))]

    def covers(self, pack: Pack, id: str) -> bool:
        return any(fnmatchcase(id, pattern) for pattern in self.patterns[pack])


def select(targets: Sequence[str]) -> Selection:
    """Find the claims that some targets name, or every installed claim if there is no target.

    A target is an id, a glob, a pack or a .py file. An id beside a file may name one of its claims.
    """
    files = {Path(target).resolve(): Path(target) for target in targets if target.endswith(".py")}
    drafts = [draft(path) for path in files.values()]
    installed = {pack.name: pack for pack in installed_packs()}
    patterns: dict[Pack, list[str]] = {}
    for target in targets or installed:
        if target in installed:
            patterns.setdefault(installed[target], []).append("*")
        elif not target.endswith(".py"):
            for pack in _packs_with(target, drafts, list(installed.values())):
                patterns.setdefault(pack, []).append(target)
    for pack in drafts:
        if not pack.claims:
            raise InputError(
                f"{pack.origin} declares no claim; call inequality(...) or another constructor when it runs"
            )
        patterns.setdefault(pack, ["*"])
    selection = Selection(patterns)
    if not selection.ids:
        raise InputError("no claim is installed; name a .py file")
    _check_distinct(selection.ids)
    return selection


def select_one(id: str, file: Path | None = None) -> "tuple[Pack, Claim]":
    """Load the one claim that `select_id` finds."""
    pack, found = select_id(id, file)
    return pack, pack.claims[found]


def select_id(id: str, file: Path | None = None) -> tuple[Pack, str]:
    """Find the one claim that an id or a glob names, in this file or else in an installed pack."""
    if file is not None and file.suffix != ".py":
        raise InputError(f"--file takes the .py file that declares {id}, not {file}")
    found = select([id] if file is None else [str(file), id]).ids
    exact = [(pack, other) for pack, other in found if other == id] or found
    if len(exact) != 1:
        raise InputError(f"{id} names {len(exact)} claims; give one id")
    return exact[0]


def _packs_with(pattern: str, drafts: list[Pack], installed: list[Pack]) -> list[Pack]:
    """The packs that have a claim of this id or glob. Drafts come first, and a prefix spares loading other packs."""
    if pattern.endswith(".tex"):
        raise InputError(f"{pattern} is LaTeX, and not a claim; `auditor check {pattern}` checks its lines")
    likely = [pack for pack in installed if pattern.startswith(f"{pack.name}.")] or installed
    for packs in (drafts, likely):
        if matching := [pack for pack in packs if any(fnmatchcase(id, pattern) for id in pack.index)]:
            return matching
    known = [*(pack.name for pack in installed), *(id for pack in (*drafts, *likely) for id in pack.index)]
    close = get_close_matches(pattern, known, n=1)
    hint = f"did you mean {close[0]}?" if close else "`auditor list` shows them all"
    if not (close or drafts):
        hint += ", and a claim of your own needs its .py file"
    raise InputError(f"no claim matches {pattern!r}; {hint}")


def _check_distinct(ids: list[tuple[Pack, str]]) -> None:
    packs: dict[str, Pack] = {}
    for pack, id in ids:
        first = packs.setdefault(id.lower(), pack)
        if first != pack:
            raise InputError(f"{first.origin} and {pack.origin} both declare {id}")
