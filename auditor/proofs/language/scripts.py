"""Running a claim's script, to get the outline of its proof."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from auditor.claims.claim import Claim
from auditor.logic.formulas import Formula
from auditor.proofs.language.outline import Outline
from auditor.proofs.language.writer import ProofWriter, Reasons, Shown
from auditor.tactics.facts import Fact
from auditor.tactics.proof import Lemma
from auditor.terms.expressions import Expr
from auditor.theory.conditions import listed

_OF_FORMULAS = frozenset(
    "assume cite defined_by downward fresh goal include keep name_after read show statement sum supposing "
    "unaided upward use values".split()
)
"""What the ``p`` of a proof in formulas has, and a `ProofWriter` lacks."""


class _InFormulas(Exception):
    """The script is written in the logic's own formulas."""


class _Probing(ProofWriter):
    """A writer that stops a script as soon as it shows itself to be written in formulas."""

    def __getattr__(self, name: str) -> Any:
        if name in _OF_FORMULAS:
            raise _InFormulas
        raise AttributeError(f"a proof has no method {name}")

    def have(self, relation: Expr, *reasons: Reasons, by: Reasons = ()) -> Shown:
        if isinstance(relation, Formula):
            raise _InFormulas
        return super().have(relation, [by, *reasons])


@lru_cache(256)
def outline_of(claim: Claim, agent: str | None) -> Outline | None:
    """What a claim's script writes. There is none if it has no script, or one in formulas."""
    if not claim.proofs:
        return None
    (script,), writer = claim.proofs, _Probing(claim, agent)
    try:
        returned = script(writer)
    except _InFormulas:
        return None
    if any(isinstance(reason, Fact | Lemma) or callable(reason) for reason in listed(returned)):
        return None
    return Outline(writer.steps, writer.conclusion([reason for reason in listed(returned) if reason], _place(script)))


def _place(script: Callable[..., Any]) -> str:
    code = getattr(script.func if isinstance(script, partial) else script, "__code__", None)
    return f"{Path(code.co_filename).name}:{code.co_firstlineno}" if code else "its end"
