"""The results of earlier audits, each under its key."""

from contextlib import suppress
from pathlib import Path

from auditor.caching import cache_folder
from auditor.errors import InputError
from auditor.files import write_json
from auditor.judge.finding import Finding, Result
from auditor.project.stored.exhibits import digests, read_exhibits, write_exhibit
from auditor.schema import Record, read_record


class _Entry(Record):
    """``digests`` tell which of the files beside it is its counterexample or proof."""

    finding: Finding
    digests: dict[str, str]
    replayed: bool


def load(key: str) -> Result | None:
    """Look a result up. A damaged entry counts as missing."""
    try:
        entry = read_record(_path(key), _Entry, "result", 1)
        exhibits = read_exhibits(cache_folder(), key)
    except InputError:
        return None
    for exhibit in (None, *exhibits):
        if digests(exhibit) == entry.digests:
            return Result(entry.finding, exhibit, entry.replayed)
    return None


def save(key: str, result: Result) -> None:
    """Keep a result, unless a time limit had a part in it, or it names lines of a proof, which may move."""
    if result.is_cut_short or any(said.topic == "proof.fails" for said in result.finding.notes):
        return
    entry = _Entry(finding=result.finding, digests=digests(result.exhibit), replayed=result.replayed)
    data = entry.model_dump(mode="json", round_trip=True)  # the notes themselves, and not their sentences
    with suppress(InputError):
        write_exhibit(cache_folder(), key, result.exhibit)
        write_json(_path(key), {"format": "result/1", **data}, depth=0)


def forget_unless_like(key: str, result: Result) -> None:
    """Drop an entry that has another verdict, so that the next audit works it out again."""
    cached = load(key)
    if cached and cached.finding.label != result.finding.label:
        with suppress(OSError):
            _path(key).unlink()


def _path(key: str) -> Path:
    return cache_folder() / f"{key}.json"
