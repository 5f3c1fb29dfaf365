"""The proof of a claim: its script is run on its goal, and the claim is shown to be defined."""

from contextlib import suppress
from functools import cached_property, lru_cache

from auditor.claims.claim import Claim
from auditor.errors import DeclarationError
from auditor.logic import runs
from auditor.logic.formulas import Formula, conjuncts
from auditor.logic.goals import IS_PLAYED, Goal, goal_of
from auditor.logic.notation import forall
from auditor.logic.sequents import Sequent
from auditor.logic.statements import stated
from auditor.proofs.comparisons import Comparing
from auditor.proofs.episodes import any_run, counted_run
from auditor.proofs.induction import by_induction
from auditor.proofs.models import mdp
from auditor.proofs.reading import Reader
from auditor.tactics.facts import Fact, Reason
from auditor.tactics.matching import asserted, parts
from auditor.tactics.proof import Proof, Unproved
from auditor.theory.problem import Problem


class ClaimProof(Proof):
    """A proof that starts from a claim's premises, and must reach ``goal``.

    For a 1 - delta claim, the goal says that ``statement`` is likely. ``read`` turns its notation into formulas.
    Reasons that are added to ``defined_by`` help to show that the claim is defined.
    """

    def __init__(self, claim: Claim, problem: Problem, wanted: Goal, of_the_run: list[Formula]) -> None:
        super().__init__()
        self.agent = next((agent for agent in claim.agents if agent.name == problem.agent), None)
        self.goal, self.statement = wanted.conclusion, wanted.statement
        self.read = Reader(self.agent, own_meaning=wanted.meaning, indexer=claim.indexer)
        self._id, self._uses, self._problem, self._hypotheses = claim.id, claim.uses, problem, wanted.hypotheses
        self.defined_by: list[Reason] = []
        # The premises of the setting are not applied to every line. The lemmas that are included choose among them.
        setting = [*runs.MDP, *runs.LAYERS]
        if self.agent:
            setting.append(self.read.greedy)
        self.assume(*(premise for premise in (*wanted.hypotheses, *of_the_run) if premise not in setting))
        self.assume(*(premise for premise in wanted.hypotheses if premise in setting), keep=False)
        if problem.space.has_episodes:
            self.include(counted_run if IS_PLAYED in of_the_run else any_run)
        elif problem.space.has_mdp:
            self.include(mdp)

    @cached_property
    def values(self) -> Comparing:
        """The tactics that compare values, in a claim about MDPs of its own."""
        return Comparing(self, self._problem, self.read.meaning)

    def unaided(self) -> Reason:
        """Tries contraction or induction, for a claim with no script. Raises `NotDerived`."""
        if not self._problem.may_follow_unaided:
            return None
        if self.values.values:
            return [
                self.have(stated(self.read.meaning, condition), self.values.shows(condition))
                for condition in self._problem.conditions
            ]
        has_quantifiers = any(part.op == "all" for part in conjuncts(self.goal))
        goals = conjuncts(self.goal) if has_quantifiers else [self.goal]
        return [by_induction(self, goal, self._hypotheses) for goal in goals]

    def cite(self, claim: Claim, *reasons: Reason, **values: object) -> Fact:
        """A claim in this one's `uses`, with ``values`` for its symbols. The reasons show its premises.

        It must be about the same agent, or about none. If it has no script, it must follow `unaided`.
        """
        names = (self.agent.name if self.agent else None, None)
        problem = next((cited for cited in claim.problems if cited.agent in names), None)
        if claim.id not in self._uses and claim.part_of != self._id:
            raise DeclarationError(f"the proof of {self._id} cites {claim.id}, so put that in its `uses`")
        if problem is None:
            raise DeclarationError(f"{claim.id} is about another agent than {self._id}")
        return self.use(Fact(derive(claim, problem)[0]).where(**values), *reasons)


@lru_cache(64)
def derive(claim: Claim, problem: Problem) -> tuple[Sequent, Sequent]:
    """Derives the claim's conclusion, and that it is defined. Raises `Unproved` at the first line that fails."""
    goal = goal_of(problem)
    proof = ClaimProof(claim, problem, goal, goal.of_the_run)
    scripts = claim.proofs or [ClaimProof.unaided]
    reached = proof.have(goal.conclusion, *(script(proof) for script in scripts))
    without_the_event = ClaimProof(claim, problem, goal, [IS_PLAYED] if problem.space.has_episodes else [])
    return reached.sequent, _defined(without_the_event, goal, proof.defined_by)


def defined_anew(problem: Problem) -> Sequent:
    """Derives that a claim about numbers is defined, from its premises alone. Raises `Unproved`."""
    goal, proof = goal_of(problem), Proof()
    proof.assume(*goal.hypotheses)
    return _defined(proof, goal, [])


def _defined(proof: Proof, goal: Goal, reasons: list[Reason]) -> Sequent:
    for need in conjuncts(goal.defined):
        proof.have(need, reasons, lambda *cell, need=need: _signs_of_sums(proof, need.args[0](*cell) if cell else need))
    return proof.have(goal.defined).sequent


def _signs_of_sums(proof: Proof, domain: Formula) -> None:
    """Shows, where it can, that the sums in a domain are at least 0 because their terms are."""
    sums = [part for need in asserted(domain) for part in parts(need) if part.op == "sum"]
    for total in sums:
        term, length = total.args
        with suppress(Unproved):
            proof.sum(forall(length, lambda index, term=term: term(index) >= 0))
