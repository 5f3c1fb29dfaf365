"""Where a paper's source is: beside its main file, or in an archive."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from auditor.errors import InputError
from auditor.files import read_bytes

TEX_SUFFIXES = (".tex", ".ltx")
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".gz")

_COMMENT = re.compile(rb"(?<!\\)%[^\r\n]*")
_CLASS = re.compile(rb"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\])?\s*\{([^}]{0,200})\}")
_DOCUMENT = re.compile(rb"\\begin\s*\{document\}")
# A file of one of these classes is a figure or a chapter of another.
_CLASSES_OF_PARTS = (b"standalone", b"subfiles")


@dataclass(frozen=True)
class Source:
    """``target`` is the file that the user named. Names in results count from the folder ``root``.

    ``rivals`` are the other files of an archive that look like a main file.
    """

    target: Path
    root: Path
    main: Path
    rivals: tuple[str, ...] = ()

    @property
    def is_an_archive(self) -> bool:
        return self.main != self.target

    def name_of(self, name: str) -> str:
        """What results call a file, given its name from the main file's folder."""
        return posixpath.normpath((self.main.parent.relative_to(self.root) / name).as_posix())

    def plainly(self, message: str) -> str:
        """A message without the name of the temporary folder."""
        return message.replace(f"{self.root}{os.sep}", "") if self.is_an_archive else message


def is_a_paper(target: str) -> bool:
    return target.lower().endswith((*TEX_SUFFIXES, *ARCHIVE_SUFFIXES))


@contextmanager
def opened(target: Path, main: str | None = None) -> Iterator[Source]:
    """Within this, the source is on disk. ``main`` names the main file within an archive."""
    if not target.is_file():
        raise InputError(f"{target}: there is no such file")
    if target.name.lower().endswith(TEX_SUFFIXES):
        if main:
            raise InputError(f"--main names a file within an archive, and {target} is not one")
        yield Source(target, target.parent, target)
        return
    from tempfile import TemporaryDirectory  # only an archive needs these

    from auditor.project.papers.archives import unpack

    with TemporaryDirectory(prefix="auditor-") as folder:
        root = Path(folder).resolve()
        unpack(target, root)
        source = _in_an_archive(target, root, main)
        try:
            yield source
        except InputError as error:
            raise InputError(source.plainly(str(error))) from None


def _in_an_archive(target: Path, root: Path, main: str | None) -> Source:
    paths = sorted(path for path in root.rglob("*") if path.suffix.lower() in TEX_SUFFIXES and path.is_file())
    files = {path.relative_to(root).as_posix(): path for path in paths if not path.name.startswith("._")}
    if not files:
        raise InputError(f"{target} has no .tex file")
    if main:
        if posixpath.normpath(main) not in files:
            raise InputError(f"{target} has no file {main}; it has {_listed(list(files))}")
        return Source(target, root, files[posixpath.normpath(main)])
    ranks = {name: _rank_as_a_main_file(path) for name, path in files.items()}
    best = max(ranks.values())
    candidates = [name for name, rank in ranks.items() if rank == best]
    usual = [name for name in candidates if posixpath.basename(name) == "main.tex"]
    chosen = candidates if len(candidates) == 1 or not best else usual
    if len(chosen) == 1:
        return Source(target, root, files[chosen[0]], tuple(name for name in candidates if name != chosen[0]))
    how_many = "several files have" if best else "no file has"
    raise InputError(
        rf"{target}: {how_many} \documentclass and \begin{{document}}, so the main file is ambiguous; "
        f"name it with --main: {_listed(candidates)}"
    )


def _rank_as_a_main_file(path: Path) -> int:
    """How much a file looks like a main file. Its class or its document may stand in a file that it brings in."""
    text = _COMMENT.sub(b"", read_bytes(path))
    declared = _CLASS.search(text)
    if declared and declared[1].strip() in _CLASSES_OF_PARTS:
        return 0
    return 2 * bool(_DOCUMENT.search(text)) + bool(declared)


def _listed(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
