"""From the targets on a command line to claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.project.packs.pack import Pack, draft, installed_packs


@dataclass(frozen=True)
class Selection:
    """``patterns`` say which of a pack's ids were asked for, whether or not they still exist."""

    patterns: dict[Pack, list[str]]

    @cached_property
    def ids(self) -> list[tuple[Pack, str]]:
        return [(pack, id) for pack in self.patterns for id in pack.index if self.covers(pack, id)]

    @property
    def claims(self) -> list[tuple[Pack, Claim]]:
        return [(pack, pack.claims[id]) for pack, id in self.ids]

    @property
    def files(self) -> list[Path]:
        """The code, the LaTeX and the locks that it rests on."""
        papers = (each.source.paper for _, each in self.claims if each.source and each.source.paper)
        latex = {path for paper in papers for path in paper.files}
        return [*latex, *(path for pack in self.patterns for path in (*pack.code, pack.lock))]

    def covers(self, pack: Pack, id: str) -> bool:
        return any(fnmatchcase(id, pattern) for pattern in self.patterns[pack])


def select(targets: Sequence[str]) -> Selection:
    """A target is an id, a glob, a pack or a .py file. An id beside a file may name one of its claims."""
    drafts = list(map(draft, {Path(each).resolve(): Path(each) for each in targets if each.endswith(".py")}.values()))
    installed = installed_packs()
    patterns: dict[Pack, list[str]] = {} if targets else {pack: ["*"] for pack in installed}
    for target in (each for each in targets if not each.endswith(".py")):
        named = [pack for pack in installed if pack.name == target]
        for pack in named or _packs_with(target, drafts, installed):
            patterns.setdefault(pack, []).append("*" if named else target)
    for pack in drafts:
        if not pack.claims:
            raise InputError(
                f"{pack.origin} declares no claim; call inequality(...) or another constructor when it runs"
            )
        patterns.setdefault(pack, ["*"])
    selection = Selection(patterns)
    _check_distinct(selection.ids)
    return selection


def select_one(id: str, file: Path | None = None) -> tuple[Pack, Claim]:
    pack, found = select_id(id, file)
    return pack, pack.claims[found]


def select_id(id: str, file: Path | None = None) -> tuple[Pack, str]:
    if file is not None and file.suffix != ".py":
        raise InputError(f"--file takes the .py file that declares {id}, not {file}")
    found = select([id] if file is None else [str(file), id]).ids
    exact = [each for each in found if each[1] == id] or found
    if len(exact) != 1:
        raise InputError(f"{id} names {len(exact)} claims; give one id")
    return exact[0]


def _packs_with(pattern: str, drafts: list[Pack], installed: list[Pack]) -> list[Pack]:
    if pattern.endswith(".tex"):
        raise InputError(f"{pattern} is LaTeX; `auditor init --from {pattern}` writes a draft.py for it, to check")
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
    if not ids:
        raise InputError("no claim is installed; name a .py file")
    packs: dict[str, Pack] = {}
    for pack, id in ids:
        if (first := packs.setdefault(id.lower(), pack)) != pack:
            raise InputError(f"{first.origin} and {pack.origin} both declare {id}")
