"""Results of earlier audits, keyed on everything that could change them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import lru_cache, partial
from numbers import Number
from types import FunctionType
from typing import Any

import numpy as np

from auditor.caching import cache_folder, engine_digest, is_shipped, shipped_packages
from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.files import write_json
from auditor.judge.finding import Exhibit, Finding, Result
from auditor.mdp.model import MDP
from auditor.project.stored.exhibits import digests, read_exhibits, write_exhibit
from auditor.schema import Record, read_record
from auditor.search.evidence import Budget
from auditor.simulate.python_agents import PythonAgent
from auditor.terms.expressions import Expression
from auditor.theory.problem import digest


class _Entry(Record):
    finding: Finding
    digests: dict[str, str]
    replayed: bool


class _Unknown(Exception):
    """A result may depend on code of the user's, and so on anything that this code reads."""


def key_of(claim: Claim, budget: Budget, stored: Sequence[Exhibit]) -> str | None:
    with suppress(_Unknown):
        return digest(repr([engine_digest(), _claim(claim), budget, list(map(digests, stored))]))
    return None


def key_of_experiment(id: str, seed: int, *, full: bool) -> str:
    return digest(repr([engine_digest(), id, seed, full]))


def load(key: str) -> Result | None:
    """A damaged entry counts as missing."""
    with suppress(InputError):
        entry = read_record(cache_folder() / f"{key}.json", _Entry, "result", 1)
        exhibit = next((each for each in read_exhibits(cache_folder(), key) if digests(each) == entry.digests), None)
        return Result(entry.finding, exhibit, entry.replayed) if digests(exhibit) == entry.digests else None
    return None


def save(key: str, result: Result) -> None:
    """What a clock had a part in is not kept. A cache that cannot be written only costs time."""
    if result.is_cut_short:
        return
    entry = _Entry(finding=result.finding, digests=digests(result.exhibit), replayed=result.replayed)
    with suppress(InputError):
        write_exhibit(cache_folder(), key, result.exhibit)
        write_json(
            cache_folder() / f"{key}.json",
            {"format": "result/1", **entry.model_dump(mode="json", round_trip=True)},
            depth=0,
        )


def forget_unless_like(key: str, result: Result) -> None:
    """Drop an entry that has another verdict, so that the next audit works it out again."""
    if (cached := load(key)) and cached.finding.label != result.finding.label:
        with suppress(OSError):
            (cache_folder() / f"{key}.json").unlink()


@lru_cache(maxsize=4096)
def _claim(claim: Claim) -> str:
    """Every field counts, apart from the line on which it was declared."""
    scripts = (each.func if isinstance(each, partial) else each for each in claim.proofs)
    understood = [list(map(str, problem.understood)) for problem in claim.problems]
    return digest(repr([claim.fingerprint, understood, _fields(claim, "call", "proofs"), _spelled(list(scripts))]))


def _fields(value: Any, *but: str) -> list[object]:
    return [_spelled(getattr(value, each.name)) for each in fields(value) if each.compare and each.name not in but]


def _spelled(value: Any) -> object:
    match value:
        case None | str() | Number():
            return repr(value)
        case Expression():
            return value.term.digest, str(value)
        case MDP():
            return digest(repr(value))
        case Claim():
            return _claim(value)
        case Mapping():
            return _spelled(list(value.items()))
        case list() | tuple() | range() | np.ndarray():
            return list(map(_spelled, value))
        case partial():
            return _spelled([value.func, value.args, value.keywords])
        case PythonAgent() if value.identity:
            return value.identity, _fields(value, "code")
        case FunctionType(__closure__=None) if is_shipped(value.__code__.co_filename):
            return value.__module__, value.__qualname__, list(value.__code__.co_positions())
        case _ if is_dataclass(value) and type(value).__module__.partition(".")[0] in shipped_packages():
            return type(value).__name__, _fields(value)
    raise _Unknown
