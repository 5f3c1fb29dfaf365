"""The table of derivations, and the formulas that several of them read."""

from collections.abc import Callable

from auditor.claims.claim import Claim
from auditor.logic.formulas import Formula, conjuncts
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.foundations.stopping import Stop
from auditor.proofs.language.lemmas import LemmaMeaning
from auditor.proofs.library import runs
from auditor.tactics.facts import Reason
from auditor.terms.expressions import Expression

Derivation = Callable[[ClaimProof], Reason]

DERIVATIONS: dict[Claim, Derivation] = {}


def derives(lemma: Claim) -> Callable[[Derivation], Derivation]:
    """A decorator for a function that gives the reasons for a lemma's goal."""
    return lambda derivation: DERIVATIONS.setdefault(lemma, derivation)


def any_stop(p: ClaimProof) -> Stop:
    counted = p.read.unknown(runs.counted)
    return Stop(p.read(runs.m), lambda history, j: counted(history, j) > 0)


def at_the_next_step(p: ClaimProof, table: Expression) -> Formula:
    assert isinstance(p.read.meaning, LemmaMeaning)
    onward = p.read.meaning.onward(table.term)
    assert onward is not None
    return onward


def each_part(p: ClaimProof, reasons: Callable[..., Reason]) -> Reason:
    return [p.have(part, reasons) for part in conjuncts(p.goal)]
