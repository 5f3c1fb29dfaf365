"""Proofs by the rules of the logic: replay a stored one, or run the claim's script."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from auditor.caching import is_shipped
from auditor.errors import DeclarationError, InputError
from auditor.judge.provers.failing_lines import Refuter, diagnosed
from auditor.judge.provers.recorded_proofs import proved, recorded
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.notes import note
from auditor.proofs.claims import derive, derived
from auditor.proofs.language.failures import LinesFail, MistakenLine
from auditor.proofs.language.scripts import place_of
from auditor.search.evidence import Evidence, Job
from auditor.tactics.certificates.derivation import Derivation
from auditor.tactics.stored import Trace
from auditor.terms.operators import Declined


def follow_proof(job: Job, stored: Derivation | Trace | None, refute: Refuter) -> Evidence | None:
    """Prove the problem by its ``stored`` proof or its script, or say why the script fails.

    What a script derives is recorded, and it is the record that is checked. A user's script runs even if there is a
    stored proof, since it may have been edited since. ``refute`` searches a line that fails.
    """
    replayed = None
    if isinstance(stored, Trace):
        with suppress(NotDerived):
            replayed = proved(job.problem, stored)
    if replayed and not (job.budget.needs_its_proof and any(map(_is_the_users, job.claim.proofs))):
        return replayed
    if not job.claim.proofs:
        with suppress(NotDerived, Declined):
            return proved(job.problem, recorded(derived(job.claim, job.problem)))
        return None
    try:
        proof = derived(job.claim, job.problem)
        if replayed and isinstance(stored, Trace):
            return replace(replayed, derivation=replace(stored, lines=tuple(proof.lines)))
        return proved(job.problem, recorded(proof))
    except LinesFail as error:
        jobs = (replace(job, claim=failure.claim, problem=failure.problem) for failure in error.failures)
        lines = [diagnosed(own, failure, refute) for own, failure in zip(jobs, error.failures, strict=True)]
        fault = note("proof.lines-fail", count=len(lines), lines=lines)
    except Declined as error:
        fault = note("proof.not-run", what=str(error))
    except NotDerived as error:
        fault = note("proof.not-accepted", why=str(error))
    except (InputError, AttributeError, NameError, TypeError) as error:
        place = error.place if isinstance(error, MistakenLine) else place_of(error)
        raise DeclarationError(f"its proof has a mistake at {place}: {error}") from None
    return Evidence(notes=[note("proof.fails", fault=fault)], obstacle="proof" if job.budget.needs_its_proof else None)


def run_script(job: Job) -> Evidence | None:
    """Prove the problem by its script. This is quicker than `follow_proof`: it records and explains nothing."""
    with suppress(NotDerived, Declined):
        return Evidence(theorem=by_rules(job.problem, *derive(job.claim, job.problem)))
    return None


def _is_the_users(script: Callable[..., object]) -> bool:
    code = getattr(script.func if isinstance(script, partial) else script, "__code__", None)
    return not (code and is_shipped(code.co_filename))
