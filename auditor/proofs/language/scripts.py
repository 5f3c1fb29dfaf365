"""Running a claim's script, to get the outline of its proof."""

import inspect
import os
import traceback
from collections.abc import Callable
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from auditor.claims.claim import Claim
from auditor.proofs.language.outline import Outline, bellman
from auditor.proofs.language.writer import ProofWriter
from auditor.theory.conditions import listed

_NO_SCRIPT = (f"{Path(__file__).parents[2]}{os.sep}", inspect.getfile(cached_property), inspect.getfile(contextmanager))


@lru_cache(256)
def outline_of(claim: Claim, agent: str | None) -> Outline | None:
    """What a claim's script writes, if it has one."""
    if not claim.proofs:
        return None
    (script,), writer = claim.proofs, ProofWriter(claim, agent)
    returned = script(writer)
    return Outline(writer.steps, writer.conclusion([reason for reason in listed(returned) if reason], _place(script)))


def one_line(claim: Claim) -> Outline:
    """The proof that a claim follows at once, with one step of the Bellman equations."""
    return Outline([], ProofWriter(claim).conclusion(bellman, claim.place))


def place_of(error: Exception) -> str:
    """The innermost line of a script that an error came through. Without one, it came after the script's end."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    own = next((frame for frame in frames if not frame.filename.startswith(_NO_SCRIPT)), None)
    return f"{Path(own.filename).name}, line {own.lineno}" if own else "its end"


def _place(script: Callable[..., Any]) -> str:
    code = getattr(script.func if isinstance(script, partial) else script, "__code__", None)
    return f"{Path(code.co_filename).name}:{code.co_firstlineno}" if code else "its end"
