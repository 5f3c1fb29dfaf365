"""Unpacking a paper's source from a zip, a tar or a gzip file. Only plain files are written, and none is executed."""

import gzip
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from stat import S_ISLNK
from typing import IO, NamedTuple

from auditor.errors import InputError, located

MAX_UNPACKED_BYTES = 500_000_000
MAX_MEMBERS = 10_000

_CHUNK = 1 << 20
# zipfile raises RuntimeError for a password or an unknown compression, and ValueError for a damaged name or offset.
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


class _Member(NamedTuple):
    """A folder, a link or a device has no ``content``."""

    name: str
    content: Callable[[], IO[bytes] | None] | None


def unpack(archive: Path, folder: Path) -> None:
    """Write the plain files of an archive into an empty folder. Its first bytes tell its kind, and not its name."""
    with located(archive):
        try:
            _write(_members(archive), folder)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"it cannot be unpacked: {error.strerror or error}") from None
        except _DAMAGE as error:
            cause = "it needs a password" if "password" in str(error) else error
            raise InputError(f"it cannot be unpacked: {cause}") from None


def _members(archive: Path) -> Iterator[_Member]:
    with archive.open("rb") as stream:
        start = stream.read(2)
        stream.seek(0)
        if start == b"PK":
            yield from _of_a_zip(stream)
        elif start == b"\x1f\x8b":
            yield from _of_a_gzip(stream)
        elif _is_a_tar(stream):
            yield from _of_a_tar(stream)
        else:
            _refuse_a_pdf(stream)
            raise InputError("this is not a zip, tar or gzip archive")


def _of_a_zip(stream: IO[bytes]) -> Iterator[_Member]:
    with zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            is_plain = not member.filename.endswith(("/", "\\")) and not S_ISLNK(member.external_attr >> 16)
            yield _Member(member.filename, partial(archive.open, member) if is_plain else None)


def _of_a_tar(stream: IO[bytes]) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            yield _Member(member.name, partial(archive.extractfile, member) if member.isfile() else None)


def _of_a_gzip(stream: IO[bytes]) -> Iterator[_Member]:
    """A paper of one file comes from arXiv with no tar around it."""
    with gzip.open(stream) as packed, tempfile.TemporaryFile() as plain:
        _copy(packed.read, plain, MAX_UNPACKED_BYTES)
        if _is_a_tar(plain):
            yield from _of_a_tar(plain)
        else:
            _refuse_a_pdf(plain)
            yield _Member("main.tex", lambda: plain)


def _is_a_tar(stream: IO[bytes]) -> bool:
    stream.seek(0)
    header = stream.read(tarfile.BLOCKSIZE)
    stream.seek(0)
    try:
        tarfile.TarInfo.frombuf(header, "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def _refuse_a_pdf(stream: IO[bytes]) -> None:
    if stream.read(4) == b"%PDF":
        raise InputError("this is a PDF; the check needs the paper's LaTeX source")
    stream.seek(0)


def _write(members: Iterator[_Member], folder: Path) -> None:
    room = MAX_UNPACKED_BYTES
    for count, member in enumerate(members, 1):
        if count > MAX_MEMBERS:
            raise InputError(f"it has more files than the limit of {MAX_MEMBERS:,}")
        name = PureWindowsPath(member.name)  # so that both kinds of slash, and a drive, are understood
        if name.anchor or ".." in name.parts:
            raise InputError(f"its file {member.name!r} lies outside it")
        if member.content and (content := member.content()):
            path = folder.joinpath(*name.parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            with content, path.open("wb") as target:
                room -= _copy(content.read, target, room)


def _copy(read: Callable[[int], bytes], target: IO[bytes], room: int) -> int:
    """Copy up to ``room`` bytes, and return how many there were. The size that an archive states is not trusted."""
    size = 0
    while chunk := read(_CHUNK):
        size += len(chunk)
        if size > room:
            raise InputError(f"unpacked, it is larger than the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
        target.write(chunk)
    return size
