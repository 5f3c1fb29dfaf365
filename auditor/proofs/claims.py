"""The proof of a claim: its script is run on its goal, and the claim is shown to be defined."""

from contextlib import suppress
from functools import cached_property, lru_cache, partial

from auditor.claims.claim import Claim
from auditor.claims.typesetting import typeset
from auditor.errors import DeclarationError
from auditor.logic import runs
from auditor.logic.formulas import TRUE, Formula, conjuncts
from auditor.logic.goals import IS_PLAYED, Goal, goal_of
from auditor.logic.notation import forall
from auditor.logic.sequents import NotDerived, Sequent
from auditor.logic.statements import stated
from auditor.proofs.comparisons import Comparing
from auditor.proofs.episodes import any_run, counted_run
from auditor.proofs.language.checking import Library
from auditor.proofs.language.concluding import follow
from auditor.proofs.language.scripts import outline_of
from auditor.proofs.models import mdp
from auditor.proofs.reading import Reader
from auditor.tactics.facts import Fact, Reason
from auditor.tactics.lines import Derived, ProofLine
from auditor.tactics.matching import asserted, parts
from auditor.tactics.printing import is_too_long
from auditor.tactics.proof import Proof, Unproved
from auditor.tactics.unaided import automatic
from auditor.theory.conditions import Condition
from auditor.theory.kinds import WITH_HIGH_PROBABILITY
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
        self._claim, self._problem = claim, problem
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
        """Tries contraction or backward induction, for a claim with no script. Raises `NotDerived`."""
        return list(map(self.compared, self._problem.conditions)) if self._problem.has_values else None

    def compared(self, condition: Condition) -> Fact:
        """Shows a bound on the values of the claim's own MDPs, by contraction or induction. Raises `NotDerived`."""
        if not self.values.values:
            raise NotDerived("the claim has no values to compare")
        return self.have(stated(self.read.meaning, condition), self.values.shows(condition))

    def cite(self, claim: Claim, *reasons: Reason, **values: object) -> Fact:
        """A claim in this one's `uses`, with ``values`` for its symbols. The reasons show its premises.

        It must be about the same agent, or about none. If it has no script, it must follow `unaided`.
        """
        names = (self.agent.name if self.agent else None, None)
        problem = next((cited for cited in claim.problems if cited.agent in names), None)
        if claim.id not in self._claim.uses and claim.part_of != self._claim.id:
            raise DeclarationError(f"the proof of {self._claim.id} cites {claim.id}, so put that in its `uses`")
        if problem is None:
            raise DeclarationError(f"{claim.id} is about another agent than {self._claim.id}")
        return self.use(Fact(conclusion_of(claim, problem), claim.id).where(**values), *reasons)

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
        text, latex = typeset(self._claim, self._claim.statements)
        by = [*(f"({line.number})" for line in lines), *dict.fromkeys(named)]
        return [*lines, ProofLine(text=text, latex=latex, by=by, word="So", number=len(lines) + 1)]


def derive(claim: Claim, problem: Problem) -> tuple[Sequent, Sequent]:
    """Derives the claim's conclusion, and that it is defined. Raises `NotDerived`."""
    conclusion, defined, _ = derived(claim, problem)
    return conclusion, defined


@lru_cache(64)
def derived(claim: Claim, problem: Problem) -> Derived:
    """As `derive`, with the lines of the proof.

    Raises `LinesFail` with every line that fails. A proof in formulas raises `Unproved` at its first.
    """
    goal = goal_of(problem)
    if outline := outline_of(claim):
        start = partial(ClaimProof, claim, problem, goal, goal.of_the_run)
        library = Library(_background(problem), conclusion_of, start, lambda bound: start().compared(bound).sequent)
        return follow(outline, claim, problem, goal, library)
    proof = ClaimProof(claim, problem, goal, goal.of_the_run)
    scripts = claim.proofs or [ClaimProof.unaided]
    reached = proof.have(goal.conclusion, *(script(proof) for script in scripts))
    without_the_event = ClaimProof(claim, problem, goal, [IS_PLAYED] if problem.space.has_episodes else [])
    return Derived(reached.sequent, _defined(without_the_event, goal, proof.defined_by), proof.recorded())


@lru_cache(256)
def conclusion_of(claim: Claim, problem: Problem) -> Sequent:
    """Derives the conclusion of a claim that a proof cites, by its script or else automatically."""
    if claim.open_constants:
        names = ", ".join(claim.open_constants)
        raise DeclarationError(f"{claim.id} leaves {names} open; to cite it, write in the value that its audit finds")
    if not claim.proofs and problem.quantifier is WITH_HIGH_PROBABILITY:
        from auditor.proofs.concentration import by_concentration  # it is large, and few proofs need it

        return by_concentration(problem)[0]
    if not claim.proofs and problem.space.has_only_numbers and not problem.has_values:
        with suppress(NotDerived):
            return automatic(claim, problem).conclusion
    return derived(claim, problem).conclusion


def _background(problem: Problem) -> list[Sequent]:
    """What the library knows of every MDP or run."""
    if not problem.space.has_mdp:
        return []
    proof = Proof()
    proof.include(counted_run if problem.space.has_episodes else mdp)
    return proof.in_force()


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
