"""The proof of a claim: its script is run on its goal, and the claim is shown to be defined."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

from auditor.claims.claim import Claim
from auditor.claims.lemma import Lemma
from auditor.errors import DeclarationError
from auditor.logic.formulas import Formula, conjuncts
from auditor.logic.goals import IS_PLAYED, Goal, goal_of
from auditor.logic.notation import forall
from auditor.logic.sequents import NotDerived, Sequent
from auditor.proofs.foundations.episodes import counted_run, every_move, every_row
from auditor.proofs.foundations.layers import any_layers, at_most_once_an_episode, every_layer
from auditor.proofs.foundations.models import mdp
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.language.checking import Library
from auditor.proofs.language.concluding import follow
from auditor.proofs.language.lemmas import goal_for
from auditor.proofs.language.scripts import one_line, outline_of
from auditor.tactics.facts import Reason
from auditor.tactics.lines import Derived
from auditor.tactics.matching import asserted, parts
from auditor.tactics.proof import Proof, Unproved
from auditor.tactics.unaided import automatic
from auditor.terms.operators import Declined
from auditor.theory.kinds import WITH_HIGH_PROBABILITY
from auditor.theory.problem import Problem

_DERIVED: WeakKeyDictionary[Claim, dict[Problem, Derived]] = WeakKeyDictionary()


def derive(claim: Claim, problem: Problem) -> tuple[Sequent, Sequent]:
    """Derives the claim's conclusion, and that it is defined. Raises `NotDerived` at the first line that fails."""
    conclusion, defined, _ = derived(claim, problem, stops_early=True)
    return conclusion, defined


def derived(claim: Claim, problem: Problem, *, stops_early: bool = False) -> Derived:
    """As `derive`, with the lines of the proof. A proof that holds is checked only once.

    Raises `LinesFail` with every line of its script that fails, and `NotDerived` if it has none and needs one.
    """
    done = _DERIVED.setdefault(claim, {})
    if problem not in done:
        done[problem] = _derived(claim, problem, stops_early)
    return done[problem]


def _derived(claim: Claim, problem: Problem, stops_early: bool) -> Derived:
    goal = goal_for(claim, problem)
    if _is_one_line_about_matrices(claim, problem):
        from auditor.proofs.matrices import in_one_line  # it is large, and few proofs need it

        return in_one_line(claim, problem, goal, _library(claim, problem, goal, stops_early))
    is_one_line = isinstance(claim, Lemma) and problem.space.has_mdp and not _derivation(claim)
    if outline := outline_of(claim, problem.agent) or (one_line(claim) if is_one_line else None):
        return follow(outline, claim, problem, goal, _library(claim, problem, goal, stops_early))
    proof = ClaimProof(claim, problem, goal, _of_the_run(problem, goal))
    reached = proof.have(goal.conclusion, (_derivation(claim) or ClaimProof.unaided)(proof))
    without_the_event = ClaimProof(claim, problem, goal, [IS_PLAYED] if problem.space.has_episodes else [])
    return Derived(reached.sequent, _defined(without_the_event, goal), proof.recorded())


def _is_one_line_about_matrices(claim: Claim, problem: Problem) -> bool:
    return not claim.proofs and problem.space.has_only_numbers and problem.has_matrices and not problem.has_values


def _library(claim: Claim, problem: Problem, goal: Goal, stops_early: bool) -> Library:
    start = partial(ClaimProof, claim, problem, goal, _of_the_run(problem, goal))
    return Library(
        _background(problem), conclusion_of, start, lambda bound: start().compared(bound).sequent, stops_early
    )


@lru_cache(256)
def conclusion_of(claim: Claim, problem: Problem) -> Sequent:
    """Derives the conclusion of a claim that a proof cites, by its script or else automatically."""
    if claim.open_constants:
        names = ", ".join(claim.open_constants)
        raise DeclarationError(f"{claim.id} leaves {names} open; to cite it, write in the value that its audit finds")
    if _derivation(claim) or _is_one_line_about_matrices(claim, problem):
        return derived(claim, problem).conclusion
    if not claim.proofs and problem.quantifier is WITH_HIGH_PROBABILITY:
        from auditor.proofs.concentration import by_concentration  # it is large, and few proofs need it

        return by_concentration(problem).conclusion
    if not claim.proofs and problem.space.has_only_numbers and not problem.has_values:
        with suppress(NotDerived):
            return automatic(claim, problem).conclusion
    if not claim.proofs and not isinstance(claim, Lemma) and problem.quantifier.holds_in_every_case:
        from auditor.proofs.certificates.finding import by_a_certificate  # it loads the solvers of linear programs

        with suppress(NotDerived, Declined):
            return by_a_certificate(claim, problem)
    return derived(claim, problem).conclusion


def _derivation(claim: Claim) -> Callable[[ClaimProof], Reason] | None:
    """How a lemma about runs follows from what the logic says of histories, of which no expression can speak."""
    if not isinstance(claim, Lemma) or claim.space.has_only_numbers:
        return None
    from auditor.proofs.derivations import DERIVATIONS  # it is large, and few proofs need it

    return DERIVATIONS.get(claim)


def _of_the_run(problem: Problem, goal: Goal) -> list[Formula]:
    """A lemma that may fail has its premises about the run inside its statement."""
    return [] if problem.quantifier is WITH_HIGH_PROBABILITY else goal.of_the_run


def _background(problem: Problem) -> list[Sequent]:
    """What the library knows of every MDP or run."""
    if not problem.space.has_mdp:
        return []
    proof = Proof()
    proof.include(counted_run if problem.space.has_episodes else mdp)
    if problem.space.has_episodes:
        proof.keep(every_move(), every_row())
    if problem.space.has_episodes and problem.layered:
        proof.include(any_layers)
        proof.keep(every_layer(), at_most_once_an_episode())
    return proof.in_force()


def defined_anew(problem: Problem) -> Sequent:
    """Derives that a claim about numbers is defined, from its premises alone. Raises `Unproved`."""
    goal, proof = goal_of(problem), Proof()
    proof.assume(*goal.hypotheses)
    return _defined(proof, goal)


def _defined(proof: Proof, goal: Goal) -> Sequent:
    for need in conjuncts(goal.defined):
        proof.have(need, lambda *cell, need=need: _signs_of_sums(proof, need.args[0](*cell) if cell else need))
    return proof.have(goal.defined).sequent


def _signs_of_sums(proof: Proof, domain: Formula) -> None:
    """Shows, where it can, that the sums in a domain are at least 0 because their terms are."""
    sums = [part for need in asserted(domain) for part in parts(need) if part.op == "sum"]
    for total in sums:
        term, length = total.args
        with suppress(Unproved):
            proof.sum(forall(length, lambda index, term=term: term(index) >= 0))
