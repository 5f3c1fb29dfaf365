"""The key of a cached result: a digest of everything that could change it."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache, partial
from numbers import Number
from types import FunctionType
from typing import Any

import numpy as np

from auditor.caching import engine_digest, is_shipped, shipped_packages
from auditor.claims.claim import Claim
from auditor.judge.finding import Exhibit
from auditor.mdp.model import MDP
from auditor.project.stored.exhibits import digests
from auditor.search.evidence import Budget
from auditor.simulate.python_agents import PythonAgent
from auditor.terms.expressions import Expression
from auditor.theory.problem import digest


class _UsersCode(Exception):
    """A result may depend on code of the user's, and so on anything that this code reads."""


def key_of(claim: Claim, budget: Budget, stored: Sequence[Exhibit]) -> str | None:
    """The key of a claim's result, or None if that must not be cached."""
    try:
        return digest(repr([engine_digest(), _digest_of(claim), budget, list(map(digests, stored))]))
    except _UsersCode:
        return None


def key_of_experiment(id: str, seed: int, *, full: bool) -> str:
    """The key of an experiment that comes with the product."""
    return digest(repr([engine_digest(), id, seed, full]))


@lru_cache(maxsize=4096)
def _digest_of(claim: Claim) -> str:
    """Digest every field of a claim, apart from the line on which it was declared."""
    understood = [list(map(str, problem.understood)) for problem in claim.problems]
    return digest(repr([claim.fingerprint, understood, _fields(claim, "call", "proofs"), _spelled(_proof_of(claim))]))


def _proof_of(claim: Claim) -> object:
    """What a user's script writes down. With that in the key, it does not matter what else the script reads."""
    scripts = [proof.func if isinstance(proof, partial) else proof for proof in claim.proofs]
    if all(isinstance(script, FunctionType) and is_shipped(script.__code__.co_filename) for script in scripts):
        return scripts
    from auditor.proofs.language.scripts import outline_of  # a draft with a proof has imported it already

    try:
        return [outline_of(claim, problem.agent) or scripts for problem in claim.problems]
    except (Exception, SystemExit):  # the audit itself will report that
        raise _UsersCode from None


def _fields(value: Any, *left_out: str) -> list[object]:
    names = [field.name for field in fields(value) if field.compare and field.name not in left_out]
    return [_spelled(getattr(value, name)) for name in names]


def _spelled(value: Any) -> object:
    """A value as plain data whose `repr` is the same in every process."""
    match value:
        case None | str() | Number() | Enum():
            return repr(value)
        case Expression():
            return value.term.digest, str(value)
        case MDP():
            return digest(repr(value))
        case Claim():
            return _digest_of(value)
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
    raise _UsersCode
