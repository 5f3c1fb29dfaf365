"""A derivation in formulas that starts from the premises of a claim or a lemma."""

from functools import cached_property

from auditor.claims.claim import Claim
from auditor.logic import runs
from auditor.logic.formulas import TRUE, Formula
from auditor.logic.goals import IS_PLAYED, Goal
from auditor.logic.sequents import NotDerived
from auditor.logic.statements import stated
from auditor.proofs.foundations.comparisons import Comparing
from auditor.proofs.foundations.episodes import any_run, counted_run
from auditor.proofs.foundations.models import mdp
from auditor.proofs.foundations.reading import Reader
from auditor.tactics.facts import Fact, Reason
from auditor.tactics.lines import ProofLine, with_the_claim
from auditor.tactics.printing import is_too_long
from auditor.tactics.proof import Proof
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


class ClaimProof(Proof):
    """A proof that starts from a claim's premises, and must reach ``goal``.

    For a 1 - delta claim, the goal says that ``statement`` is likely. ``read`` turns its notation into formulas.
    """

    def __init__(self, claim: Claim, problem: Problem, wanted: Goal, of_the_run: list[Formula]) -> None:
        super().__init__()
        self.agent = claim.agent_named(problem.agent)
        self.goal, self.statement = wanted.conclusion, wanted.statement
        self.read = Reader(self.agent, own_meaning=wanted.meaning, indexer=claim.indexer)
        self.of_the_run = wanted.of_the_run
        self._claim, self._problem = claim, problem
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
        """Tries contraction or backward induction, for a claim with no script. Raises `NotDerived`."""
        return list(map(self.compared, self._problem.conditions)) if self._problem.has_values else None

    def compared(self, condition: Condition) -> Fact:
        """Shows a bound on the values of the claim's own MDPs, by contraction or induction. Raises `NotDerived`."""
        if not self.values.values:
            raise NotDerived("the claim has no values to compare")
        return self.have(stated(self.read.meaning, condition), self.values.shows(condition))

    def recorded(self) -> list[ProofLine]:
        """Its outermost lines, each with the claims and the lemmas that it names. The last is the claim as typed."""
        printer = Reader(self.agent).printer
        lines: list[ProofLine] = []
        named: list[str] = []
        for statement, names in self.outermost:
            named += names
            if statement not in (self.goal, TRUE, *self._assumed) and not is_too_long(statement):
                text, latex, by = printer(statement), printer.latex(statement), list(dict.fromkeys(named))
                lines.append(ProofLine(text=text, latex=latex, by=by, number=len(lines) + 1))
                named = []
        return with_the_claim(lines, self._claim, named)
