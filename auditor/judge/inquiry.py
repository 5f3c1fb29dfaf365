"""The work on one problem of a claim: what it starts from, and the evidence that it has gathered so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cached_property
from typing import TYPE_CHECKING

from auditor.errors import InputError
from auditor.judge.finding import Exhibit
from auditor.judge.provers.solver import ask_solver
from auditor.logic.theorem import Theorem
from auditor.replay.witness import Case, Witness
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.kinds import glance
from auditor.search.replaying import replay
from auditor.tactics.certificates.derivation import Derivation
from auditor.tactics.stored import Certificate, Trace
from auditor.theory.problem import Problem

if TYPE_CHECKING:
    from auditor.experiments import Lab

# A proof needs a search beside it: to meet the premises, and to catch a prover that is wrong.
GUARDING_SHARE = 0.15


class Aim(Flag):
    """What an inquiry is after. It selects the strategies that run."""

    VERDICT = auto()
    PROOF = auto()
    COUNTEREXAMPLE = auto()


@dataclass(eq=False)
class Inquiry:
    """``stored`` has the exhibits that were kept for the claim, and for the claim that it repairs.

    An experiment runs in the ``lab``. ``is_on_own_mdp`` says that the claim's domain is one MDP of the user's.
    """

    job: Job
    aim: Aim = Aim.VERDICT
    stored: Sequence[Exhibit] = ()
    lab: "Lab | None" = None
    is_on_own_mdp: bool = False
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def is_about_points(self) -> bool:
        return self.job.problem.space.has_only_numbers

    @property
    def theorem(self) -> Theorem | None:
        return next((found.theorem for found in self.evidence if found.theorem), None)

    @property
    def derivation(self) -> Derivation | Trace | None:
        """The proof that was found, if it is of a kind that can be stored."""
        return next((found.derivation for found in self.evidence if found.derivation), None)

    @property
    def refutation(self) -> Evidence | None:
        return next((found for found in self.evidence if found.refutes), None)

    @property
    def has_a_failed_proof(self) -> bool:
        return any(found.obstacle == "proof" for found in self.evidence)

    @property
    def is_blocked(self) -> bool:
        """Whether something keeps the claim from being checked at all. After a failed proof it is still searched."""
        return any(found.obstacle not in (None, "proof") for found in self.evidence)

    @property
    def is_over(self) -> bool:
        return self.is_blocked or self.refutation is not None

    @cached_property
    def stored_derivation(self) -> Derivation | Trace | None:
        certificates = (exhibit for exhibit in self.stored if isinstance(exhibit, Certificate))
        return next((certificate.derivations.get(self.job.problem.agent) for certificate in certificates), None)

    @cached_property
    def stored_refutation(self) -> Evidence | None:
        """The claim's own stored counterexample, if it still refutes the problem as that is now declared."""
        problem, repair = self.job.problem, self.job.claim.repairs
        for exhibit in self.stored:
            is_the_parents = repair is not None and exhibit.claim == repair.of
            if isinstance(exhibit, Witness) and exhibit.agent == problem.agent and not is_the_parents:
                return refutation_by(exhibit.case, problem)
        return None

    # Several strategies read each of these two, so each is worked out once.

    @cached_property
    def quick_search(self) -> Evidence:
        return glance(self.job, GUARDING_SHARE)

    @cached_property
    def solvers_refutation(self) -> Evidence | None:
        return ask_solver(self.job)


def refutation_by(case: Case, problem: Problem) -> Evidence | None:
    """Replay a case that was found for another problem. One that does not fit this problem refutes nothing."""
    try:
        outcome = replay(problem, case)
    except InputError:
        return None
    return refuting(case, outcome) if outcome.violation else None
