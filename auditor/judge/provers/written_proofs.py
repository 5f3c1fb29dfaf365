"""Proofs by the rules of the logic, as a method: replay a stored one, or run the claim's script."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from auditor.caching import is_shipped
from auditor.errors import DeclarationError, InputError
from auditor.judge.provers.failing_lines import diagnosis
from auditor.limits import HOW_TO_WAIT_LONGER, cpu_limit
from auditor.logic.goals import goal_of
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import Theorem, by_rules
from auditor.notes import note
from auditor.oracles.certificate import Trace
from auditor.proofs.claims import defined_anew, derive
from auditor.search.evidence import Evidence, Job
from auditor.tactics import traces
from auditor.tactics.proof import Unproved, place_of
from auditor.terms.operators import Declined
from auditor.theory import quantities as q
from auditor.theory.problem import Problem


def follow_proof(job: Job) -> Evidence | None:
    """What a script derives is stored, and it is the stored proof that is checked.

    A user's script runs even if there is a stored proof, since it may have been edited since.
    """
    stored = _stored_proof(job)
    if stored and not (job.budget.needs_its_proof and any(map(_is_the_users, job.claim.proofs))):
        return stored
    if not job.claim.proofs:
        with suppress(NotDerived, Declined):
            return _proved(job.problem, traces.record(*derive(job.claim, job.problem)))
        return None
    try:
        ends = derive(job.claim, job.problem)
        return stored or _proved(job.problem, traces.record(*ends))
    except Unproved as line:
        fault = f"stops at {place_of(line)}. {diagnosis(job, line)}"
    except Declined as error:
        fault = f"was not run, since the logic cannot state {error}."
    except NotDerived as error:
        fault = f"is not accepted: {error}."
    except (InputError, AttributeError, NameError, TypeError) as error:
        raise DeclarationError(f"its proof has a mistake at {place_of(error)}: {error}") from None
    return Evidence("proof", notes=[note("proof.fails", fault=fault)], is_failed_proof=job.budget.needs_its_proof)


def _stored_proof(job: Job) -> Evidence | None:
    if isinstance(job.derivation, Trace):
        with suppress(NotDerived):
            return _proved(job.problem, job.derivation)
    return None


def _is_the_users(script: Callable[..., object]) -> bool:
    code = getattr(script.func if isinstance(script, partial) else script, "__code__", None)
    return not (code and is_shipped(code.co_filename))


def by_script(job: Job) -> Theorem | None:
    with suppress(NotDerived, Declined):
        return by_rules(job.problem, *derive(job.claim, job.problem))
    return None


def checked(problem: Problem, trace: Trace) -> tuple[Theorem, int]:
    """With the number of steps. Raises `NotDerived`."""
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


def _proved(problem: Problem, trace: Trace) -> Evidence:
    theorem, _ = checked(problem, trace)
    scope = f"Proved{f' for {problem.agent}' if problem.agent else ''} by the rules of the logic."
    return Evidence("proof", f"{scope} {_covered(problem)}".strip(), theorem=theorem, derivation=trace)


def _covered(problem: Problem) -> str:
    if q.n_states.term in problem.inputs and problem.families:
        return "It covers any numbers of states and actions, and any horizon or discount that the premises allow."
    if problem.space.has_numbers:
        return "It covers any number of independent samples from any finite law." * (problem.space.has_samples)
    form = "layered" if problem.layered else "stationary"
    parts = [f"every {form} MDP in which each pair has a fixed, finite law of rewards and next states"]
    if problem.space.has_episodes:
        parts += [
            "start states that are drawn, or chosen from the earlier episodes",
            "any tie rule" if problem.plan else "any actions",
        ]
        parts += [
            "any K that is fixed before the run" if q.episodes.term in problem.inputs else "any number of episodes"
        ]
    return f"It covers {'; '.join(parts)}."
