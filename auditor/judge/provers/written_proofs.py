"""Proofs by the rules of the logic: replay a stored one, or run the claim's script."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from auditor.caching import is_shipped
from auditor.errors import DeclarationError, InputError
from auditor.judge.provers.failing_formulas import diagnosis
from auditor.judge.provers.failing_lines import Refuter, diagnosed
from auditor.limits import HOW_TO_WAIT_LONGER, cpu_limit
from auditor.logic.goals import goal_of
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import Theorem, by_rules
from auditor.notes import Note, note
from auditor.proofs.claims import defined_anew, derive, derived
from auditor.proofs.language.concluding import Derived
from auditor.proofs.language.failures import LinesFail, MistakenLine
from auditor.search.evidence import Evidence, Job
from auditor.tactics import traces
from auditor.tactics.certificates.derivation import Derivation
from auditor.tactics.proof import Unproved, place_of
from auditor.tactics.stored import Trace
from auditor.terms.operators import Declined
from auditor.theory import quantities as q
from auditor.theory.problem import Problem


def follow_proof(job: Job, stored: Derivation | Trace | None, refute: Refuter) -> Evidence | None:
    """Prove the problem by its ``stored`` proof or its script, or say why the script fails.

    What a script derives is recorded, and it is the record that is checked. A user's script runs even if there is a
    stored proof, since it may have been edited since. ``refute`` searches a line that fails.
    """
    replayed = None
    if isinstance(stored, Trace):
        with suppress(NotDerived):
            replayed = _proved(job.problem, stored)
    if replayed and not (job.budget.needs_its_proof and any(map(_is_the_users, job.claim.proofs))):
        return replayed
    if not job.claim.proofs:
        with suppress(NotDerived, Declined):
            return _proved(job.problem, recorded(derived(job.claim, job.problem)))
        return None
    try:
        proof = derived(job.claim, job.problem)
        if replayed and isinstance(stored, Trace):
            return replace(replayed, derivation=replace(stored, lines=tuple(proof.lines)))
        return _proved(job.problem, recorded(proof))
    except LinesFail as error:
        lines = [diagnosed(job, failure, refute) for failure in error.failures]
        fault = note("proof.lines-fail", count=len(lines), lines=lines)
    except Unproved as line:
        fault = diagnosis(job, line, refute)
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


def checked(problem: Problem, trace: Trace) -> tuple[Theorem, int]:
    """Replay a recorded proof, and give its theorem and its number of steps. Raises `NotDerived`."""
    with cpu_limit(math.inf) as watched:
        try:
            ends, steps = traces.replay(trace)
        except NotDerived as error:
            if watched.stopped_z3:
                raise NotDerived(f"{error}, but z3 was stopped at its time limit. {HOW_TO_WAIT_LONGER}") from None
            raise
    try:
        conclusion, defined = ends
        has_values = any(premise.is_a_definition for premise in problem.assumptions)
        if has_values and defined.conclusion is not goal_of(problem).defined:
            # A released proof does not show that the terms inside a value, such as M.along, are defined.
            defined = defined_anew(problem)
        return by_rules(problem, conclusion, defined), steps
    except (Declined, ValueError):
        raise NotDerived("the proof is of another statement") from None


def recorded(proof: Derived) -> Trace:
    """The list of the rules that a proof applies, with its lines."""
    return replace(traces.record(proof.conclusion, proof.defined), lines=tuple(proof.lines))


def _is_the_users(script: Callable[..., object]) -> bool:
    code = getattr(script.func if isinstance(script, partial) else script, "__code__", None)
    return not (code and is_shipped(code.co_filename))


def _proved(problem: Problem, trace: Trace) -> Evidence:
    theorem, _ = checked(problem, trace)
    notes = [note("proved.by-rules", whom=note("for-agent", agent=problem.agent) if problem.agent else "")]
    if covered := _coverage(problem):
        notes.append(covered)
    return Evidence(notes=notes, theorem=theorem, derivation=trace)


def _coverage(problem: Problem) -> Note | None:
    """Say which environments the logic's statement of a problem covers."""
    space = problem.space
    if q.n_states.term in problem.inputs and problem.families:
        return note("covers.named-mdps")
    if space.has_samples:
        return note("covers.samples")
    if space.has_numbers:
        return None
    parts: list[str | Note] = [note("covers.layered") if problem.layered else note("covers.stationary")]
    if space.has_episodes:
        parts.append(note("covers.starts"))
        parts.append(note("covers.ties") if problem.plan else note("covers.actions"))
        parts.append(note("covers.fixed-length") if q.episodes.term in problem.inputs else note("covers.any-length"))
    return note("covers", parts=parts)
