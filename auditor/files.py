"""Reading JSON with clear errors, and writing files whole or not at all."""

import json
import os
import shutil
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from auditor.errors import InputError

MAX_BYTES = 500_000_000
BUSY = ".auditor-busy"


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is larger than the limit of {MAX_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_json(path: Path, *, parse_float: Callable[[str], Any] = float) -> Any:
    """The JSON value in a file. A key given twice is an error, since either value could be meant."""
    content = read_bytes(path)
    try:
        return json.loads(content, parse_float=parse_float, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{path}: not valid JSON at {place}: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def check_format(data: dict[str, Any], kind: str, version: int) -> int:
    """Return a file's version. One of another kind is refused, and so is one that a later release wrote."""
    found_kind, _, found_version = str(data.get("format")).partition("/")
    if found_kind != kind or not found_version.isdecimal():
        raise InputError(f'not a {kind} file: its "format" should be "{kind}/{version}"')
    if found_version not in map(str, range(1, version + 1)):
        raise InputError(f"this release reads {kind} files up to version {version}; upgrade regret-auditor")
    return int(found_version)


def check_folder(path: Path) -> None:
    """Refuse a folder that cannot be written to, before any long work is done."""
    existing = next(filter(os.path.exists, (path.absolute(), *path.absolute().parents)))
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"cannot write to {path}: {existing} is not a writable folder")


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Within this, any other command that wants the folder to itself waits. One that is killed lets go of it."""
    from filelock import FileLock  # only commands that write need it

    check_folder(folder)
    marker = folder / BUSY
    with FileLock(marker):
        try:
            yield
        finally:
            with suppress(OSError):  # whoever waits on the removed file notices, and makes another
                marker.unlink()


def resolved(path: Path) -> Path:
    """As `Path.resolve`, but a loop of links is no error."""
    return Path(os.path.realpath(path))


def check_not_among(path: Path, others: Iterable[Path], role: str) -> None:
    """Refuse to write to a path that is one of the ``others``, under any name. ``role`` says what those are."""
    for other in others:
        if resolved(path) == resolved(other) or (path.exists() and other.exists() and path.samefile(other)):
            raise InputError(f"{path} is {role}; write to another file")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old one whole. A link and a mode stay."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device
            path.write_bytes(content)
        else:
            _replace(resolved(path), content)
    except OSError as error:
        check_folder(path.parent)
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, data: Any, *, depth: int = 99) -> None:
    """Write JSON that reads and diffs well. Whatever is nested deeper than ``depth`` goes on one line."""
    write_text(path, _layout(data, "", depth) + "\n")


def _layout(data: Any, indent: str, depth: int) -> str:
    """JSON with one key a line and lists of plain values on one line."""
    inner = indent + "  "
    if isinstance(data, dict) and data and depth:
        lines = [f"{inner}{json.dumps(key)}: {_layout(value, inner, depth - 1)}" for key, value in data.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(data, list | tuple) and depth and any(isinstance(item, dict) for item in data):
        return "[\n" + ",\n".join(inner + _layout(item, inner, depth - 1) for item in data) + f"\n{indent}]"
    return json.dumps(data, allow_nan=False, ensure_ascii=False)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise InputError(f"the key {key!r} is given twice")
    return result
