"""The proof of a claim: its script is run on its goal, and the claim is shown to be defined."""

from contextlib import suppress
from functools import cached_property, lru_cache

from auditor.claims.claim import Claim
from auditor.errors import DeclarationError
from auditor.logic import runs
from auditor.logic.formulas import Formula, conjuncts, forall
from auditor.logic.goals import IS_PLAYED, Goal, goal_of, stated
from auditor.logic.sequents import Sequent
from auditor.proofs.comparisons import Comparing
from auditor.proofs.episodes import any_run, counted_run
from auditor.proofs.induction import by_induction
from auditor.proofs.models import mdp
from auditor.proofs.reading import Reader
from auditor.tactics.facts import Fact, Reason
from auditor.tactics.matching import asserted, parts
from auditor.tactics.proof import Proof, Unproved
from auditor.theory.kinds import MDPS
from auditor.theory.problem import Problem


class ClaimProof(Proof):
    """It starts from the claim's premises, and must reach ``goal``.

    For a 1 - delta claim, that says that ``statement`` is likely. ``read`` puts in the claim's constants.
    Reasons that are added to ``defined_by`` help to show that the claim is defined.
    """

    def __init__(self, claim: Claim, problem: Problem, wanted: Goal, of_the_run: list[Formula]) -> None:
        super().__init__()
        self.agent = next((each for each in claim.agents if each.name == problem.agent), None)
        self.goal, self.statement = wanted.conclusion, wanted.statement
        self.read = Reader(self.agent, own_meaning=wanted.meaning, indexer=claim.indexer)
        self._id, self._uses, self._problem, self._hypotheses = claim.id, claim.uses, problem, wanted.hypotheses
        self.defined_by: list[Reason] = []
        general = [*runs.MDP, *runs.LAYERS, *([self.read.greedy] if self.agent else [])]
        self.assume(*(each for each in (*wanted.hypotheses, *of_the_run) if each not in general))
        self.assume(*(each for each in wanted.hypotheses if each in general), keep=False)
        if problem.space.has_mdp:
            self.include(mdp if problem.space is MDPS else counted_run if IS_PLAYED in of_the_run else any_run)

    @cached_property
    def values(self) -> Comparing:
        """For a claim about MDPs of its own."""
        return Comparing(self, self._problem, self.read.meaning)

    def unaided(self) -> Reason:
        """What is tried for a claim with no script. Raises `NotDerived`."""
        if not self._problem.may_follow_unaided:
            return None
        if self.values.values:
            return [
                self.have(stated(self.read.meaning, each), self.values.shows(each)) for each in self._problem.conditions
            ]
        is_plain = all(each.op != "all" for each in conjuncts(self.goal))
        return [
            by_induction(self, each, self._hypotheses) for each in ([self.goal] if is_plain else conjuncts(self.goal))
        ]

    def cite(self, claim: Claim, *reasons: Reason, **values: object) -> Fact:
        """A claim in this one's `uses`, with ``values`` for its symbols. The reasons show its premises.

        It must be about the same agent, or about none. If it has no script, it must follow `unaided`.
        """
        names = (self.agent.name if self.agent else None, None)
        problem = next((each for each in claim.problems if each.agent in names), None)
        if claim.id not in self._uses and claim.part_of != self._id:
            raise DeclarationError(f"the proof of {self._id} cites {claim.id}, so put that in its `uses`")
        if problem is None:
            raise DeclarationError(f"{claim.id} is about another agent than {self._id}")
        return self.use(Fact(derive(claim, problem)[0]).where(**values), *reasons)


@lru_cache(64)
def derive(claim: Claim, problem: Problem) -> tuple[Sequent, Sequent]:
    """The conclusion, and that the claim is defined. Raises `Unproved` at the first line that fails."""
    goal = goal_of(problem)
    p = ClaimProof(claim, problem, goal, goal.of_the_run)
    reached = p.have(goal.conclusion, *(script(p) for script in claim.proofs or [ClaimProof.unaided]))
    of_a_run = problem.space.has_episodes
    q = ClaimProof(claim, problem, goal, [IS_PLAYED] * of_a_run)
    return reached.sequent, _defined(q, goal, p.defined_by)


def defined_anew(problem: Problem) -> Sequent:
    """That a claim about numbers is defined, from its premises alone. Raises `Unproved`."""
    goal, p = goal_of(problem), Proof()
    p.assume(*goal.hypotheses)
    return _defined(p, goal, [])


def _defined(p: Proof, goal: Goal, reasons: list[Reason]) -> Sequent:
    for need in conjuncts(goal.defined):
        p.have(need, reasons, lambda *cell, need=need: _signs_of_sums(p, need.args[0](*cell) if cell else need))
    return p.have(goal.defined).sequent


def _signs_of_sums(p: Proof, domain: Formula) -> None:
    for total in (each for need in asserted(domain) for each in parts(need) if each.op == "sum"):
        with suppress(Unproved):
            p.sum(forall(total.args[1], lambda i, total=total: total.args[0](i) >= 0))
