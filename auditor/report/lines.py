"""A checked paper in words: for the terminal, as a linter would put it, and for GitHub's annotations."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from auditor.plurals import number_of
from auditor.project.lock.lines import Lost
from auditor.project.papers.records import FLAGS, STATUSES, CheckedPaper, Line, PassedOver, Statement

MEANINGS = {
    "false": "A counterexample meets all that the paper says of its symbols.",
    "suspect": "It does not follow, but it does after one small edit.",
    "needs": "It follows given a side condition that was not found in the paper.",
    "open": "It was read, and is not decided.",
    "unread": "It was not read.",
    "follows": "The logic derived it, wherever both sides are defined.",
    "given": "It is an assumption or a definition, with nothing to check.",
}

# The terminal lists no more places of one kind than this. The page and the JSON have them all.
MOST_PLACES = 12


def counts_of(paper: CheckedPaper) -> str:
    """One line that counts the lines of each status."""
    accepted = sum(line.status in FLAGS and line.accepted for line in paper.lines)
    counts = ", ".join(f"{count} {status}" for status, count in paper.counts.items() if count)
    total = number_of(len(paper.lines), "line")
    return (f"{total}: {counts}" if counts else total) + (f" ({accepted} accepted)" if accepted else "")


def standing_of(statement: Statement) -> str:
    """A sentence on whether the proof reaches a statement."""
    if not statement.reached:
        return "Its proof was not seen to reach it." if statement.has_proof else "No proof of it was found."
    reached = "Its proof reaches it" if statement.has_proof else "No proof was found, but its relations follow"
    return f"{reached}, given the lines that it rests on." if statement.rests_on else f"{reached}."


class Listing:
    """The messages on one paper. ``folder`` leads from the working folder to the names in its record."""

    def __init__(self, paper: CheckedPaper, lost: Sequence[Lost], folder: str) -> None:
        self._paper, self._lost, self._folder = paper, lost, folder

    def for_a_terminal(self) -> Iterator[str]:
        """The problems from the worst on, and then what was passed over."""
        for line, heading, details in self._problems():
            yield _printable(f"{self._path(line.file)}:{line.line}: {heading}")
            yield _printable(f"  {line.line} | {line.typed}")
            yield from (_printable(f"  {detail}") for detail in details)
            yield ""
        groups: dict[tuple[str, str], list[PassedOver]] = defaultdict(list)
        for part in self._paper.passed_over:
            groups[part.kind, part.why].append(part)
        for (kind, why), parts in sorted(groups.items(), reverse=True):
            places = self._places([(part.file, part.line) for part in parts])
            what = number_of(len(parts), kind)
            yield _printable(
                f"{what} with no proof: {places}" if kind == "statement" else f"Passed over {what} ({why}): {places}"
            )

    def for_github(self) -> Iterator[str]:
        """A workflow command for each problem, which GitHub shows beside the line."""
        lost = [line for line, _ in self._lost if not line.stopped]
        for line, heading, details in self._problems():
            level = "error" if line.fails or line in lost else "warning"
            file = _escaped(self._path(line.file)).replace(":", "%3A").replace(",", "%2C")
            message = _escaped("\n".join(map(_printable, [heading, *details])))
            yield f"::{level} file={file},line={line.line},title=auditor::{message}"

    def _problems(self) -> Iterator[tuple[Line, str, list[str]]]:
        """Each line that needs attention, with a heading and further details."""
        lines = sorted(enumerate(self._paper.lines), key=lambda pair: STATUSES.index(pair[1].status))
        for index, line in lines:
            if line.fails:
                yield line, f"{line.status}: {MEANINGS[line.status]}", list(self._details(line, index))
        for line, was in self._lost:
            if not line.fails:
                now = "its check was cut short" if line.stopped else f"now its status is `{line.status}`"
                details = [f"Read as: {line.read_as}", *([f"Pinned as: {was}"] if was != line.read_as else [])]
                details += [f"It needs: {line.needs}"] if line.needs else []
                yield line, f"drift: It followed when the paper was pinned, and {now}.", details
        lost = [line for line, _ in self._lost]
        for index, line in lines:
            if line.status == "needs" and not line.accepted and line not in lost:
                yield line, f"needs: {MEANINGS['needs']}", list(self._details(line, index))
            elif line.stopped == "crash":
                yield line, f"unread: {line.cause}", []

    def _details(self, line: Line, index: int) -> Iterator[str]:
        yield f"Read as: {line.read_as}"
        if line.witness:
            yield f"It fails at: {', '.join(f'{name} = {value}' for name, value in line.witness.items())}"
        if line.edit:
            yield f"Would follow: {line.edit}"
        if line.needs:
            yield f"To supply it, add: % auditor: given ${line.needs}$"
        resting = [own.name for own in self._paper.statements if any(gap.index == index for gap in own.rests_on)]
        if resting:
            yield f"It is used by: {', '.join(resting)}"

    def _path(self, file: str) -> str:
        return posixpath.normpath(posixpath.join(self._folder, file))

    def _places(self, places: Sequence[tuple[str, int]]) -> str:
        in_files = groupby(places[:MOST_PLACES], key=lambda place: place[0])
        listed = "; ".join(f"{self._path(file)}:{', '.join(str(line) for _, line in own)}" for file, own in in_files)
        return listed + (f" and {len(places) - MOST_PLACES} more" if len(places) > MOST_PLACES else "")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _printable(text: str) -> str:
    """Replace control characters, with which a paper could give orders to a terminal."""
    return "".join(letter if letter.isprintable() else " " if letter.isspace() else "?" for letter in text)
