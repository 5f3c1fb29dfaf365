"""The lock of a paper's lines. It knows a line by its statement and its text, and never by its place."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from auditor.errors import ExitCode
from auditor.files import exclusively, write_json
from auditor.project.papers.records import FLAGS, CheckedPaper, Line, Statement
from auditor.schema import Record, read_record
from auditor.tex.lines.results import Status

KIND = "lines"
VERSION = 1


class PinnedLine(Record):
    tex: str
    in_proof: bool
    status: Status


class PinnedStatement(Record):
    """``identity`` is its label, or else a digest of its text. ``name`` is what it was called in print."""

    identity: str
    name: str
    lines: list[PinnedLine]


class _Lock(Record):
    statements: list[PinnedStatement]


class Lost(NamedTuple):
    """A ``line`` that does not follow, in the place of one that did. ``was`` is the text of that one."""

    line: Line
    was: str


def lock_of(target: Path) -> Path:
    return target.with_name(f"{target.name}.lock")


def read_lock(path: Path) -> list[PinnedStatement]:
    """The statements of a lock. One that does not exist has none."""
    return read_record(path, _Lock, KIND, VERSION).statements if path.exists() else []


def write_lock(path: Path, paper: CheckedPaper) -> None:
    statements = [
        PinnedStatement(identity=statement.identity, name=statement.name, lines=list(map(_pinned, lines)))
        for statement in paper.statements
        if (lines := _lines(paper, statement))
    ]
    with exclusively(path.parent):
        write_json(path, {"format": f"{KIND}/{VERSION}", **_Lock(statements=statements).model_dump()}, depth=4)


def lost_lines(paper: CheckedPaper, lock: Sequence[PinnedStatement]) -> list[Lost]:
    """The lines that followed when the paper was pinned, and do so no longer. One that was deleted is not lost."""
    pairs = _paired(paper, lock)
    return [lost for pinned, statement in pairs for lost in _lost(pinned.lines, _lines(paper, statement))]


def exit_code(paper: CheckedPaper, lost: Sequence[Lost]) -> ExitCode:
    """A slow machine is no drift, so a line that a time limit stopped is at worst open."""
    if paper.missing:
        return ExitCode.BAD_INPUT
    if any(line.fails for line in paper.lines) or any(not line.stopped for line, _ in lost):
        return ExitCode.DRIFT
    if any(line.stopped == "crash" for line in paper.lines):
        return ExitCode.CRASH
    if lost or all(line.status in ("open", "unread", "given") for line in paper.lines):
        return ExitCode.OPEN
    return ExitCode.AS_EXPECTED


def _lines(paper: CheckedPaper, statement: Statement) -> list[Line]:
    return [paper.lines[index] for index in statement.lines]


def _pinned(line: Line) -> PinnedLine:
    return PinnedLine(tex=line.read_as, in_proof=line.in_proof, status=line.status)


def _paired(paper: CheckedPaper, lock: Sequence[PinnedStatement]) -> Iterator[tuple[PinnedStatement, Statement]]:
    """Find each pinned statement in the paper: by its identity, or else by the lines that it kept, or its name."""
    unpaired, changed = list(paper.statements), []
    for pinned in lock:
        if same := next((statement for statement in unpaired if statement.identity == pinned.identity), None):
            unpaired.remove(same)
            yield pinned, same
        else:
            changed.append(pinned)
    for pinned in changed:
        texts = {line.tex for line in pinned.lines if line.status != "given"}
        likeness = [
            (len(texts.intersection(line.read_as for line in _lines(paper, statement))), statement.name == pinned.name)
            for statement in unpaired
        ]
        if likeness and any(max(likeness)):
            yield pinned, unpaired.pop(likeness.index(max(likeness)))


def _lost(pinned: Sequence[PinnedLine], lines: Sequence[Line]) -> Iterator[Lost]:
    """Pair the lines that have changed with the pinned ones: those with the same text first, and then the nearest."""
    old, new = list(pinned), list(lines)
    for line in lines:
        if _pinned(line) in old:
            old.remove(_pinned(line))
            new.remove(line)
    pairs = [
        (_likeness(before.tex, line.read_as), old_place, new_place)
        for old_place, before in enumerate(old)
        for new_place, line in enumerate(new)
        if _may_have_become(before, line)
    ]
    earlier: dict[int, int] = {}
    for _, old_place, new_place in sorted(pairs, key=lambda pair: -pair[0]):
        if new_place not in earlier and old_place not in earlier.values():
            earlier[new_place] = old_place
    for new_place, old_place in sorted(earlier.items()):
        line, before = new[new_place], old[old_place]
        is_accepted = line.accepted and line.status in FLAGS
        if before.status == "follows" and line.status != "follows" and not is_accepted:
            yield Lost(line, before.tex)


def _likeness(first: str, second: str) -> float:
    """The share of their characters that two texts have in common. Equal texts come before all others."""
    return 2 if first == second else SequenceMatcher(None, first, second).quick_ratio()


def _may_have_become(before: PinnedLine, line: Line) -> bool:
    """An assumption is not taken for an edit of an obligation, nor the reverse, unless the two have one text."""
    is_of_a_kind = (before.status == "given") == (line.status == "given")
    return before.in_proof == line.in_proof and (is_of_a_kind or before.tex == line.read_as)
