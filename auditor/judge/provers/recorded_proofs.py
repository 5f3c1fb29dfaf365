"""A proof as the list of the rules that it applies: recording it, replaying it, and saying what it covers."""

import math
from dataclasses import replace

from auditor.limits import HOW_TO_WAIT_LONGER, cpu_limit
from auditor.logic.goals import goal_of
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import Theorem, by_rules
from auditor.notes import Note, note
from auditor.search.evidence import Evidence
from auditor.tactics import traces
from auditor.tactics.lines import Derived
from auditor.tactics.stored import Trace
from auditor.terms.operators import Declined
from auditor.theory import quantities as q
from auditor.theory.problem import Problem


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
        if problem.has_values and defined.conclusion is not goal_of(problem).defined:
            # A released proof does not show that the terms inside a value, such as M.along, are defined.
            from auditor.proofs.claims import defined_anew  # it imports the library of lemmas

            defined = defined_anew(problem)
        return by_rules(problem, conclusion, defined), steps
    except (Declined, ValueError):
        raise NotDerived("the proof is of another statement") from None


def recorded(proof: Derived) -> Trace:
    """The list of the rules that a proof applies, with its lines."""
    return replace(traces.record(proof.conclusion, proof.defined), lines=tuple(proof.lines))


def proved(problem: Problem, trace: Trace) -> Evidence:
    """The evidence of a recorded proof, once it has been replayed. Raises `NotDerived`."""
    theorem, _ = checked(problem, trace)
    return evidence_of(problem, theorem, trace)


def evidence_of(problem: Problem, theorem: Theorem, trace: Trace | None) -> Evidence:
    """A theorem that the rules gave, with notes on what it covers. It can be stored if it has a ``trace``."""
    notes = [note("proved.by-rules", whom=note("for-agent", agent=problem.agent) if problem.agent else "")]
    if covered := coverage(problem):
        notes.append(covered)
    return Evidence(notes=notes, theorem=theorem, derivation=trace)


def coverage(problem: Problem) -> Note | None:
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
