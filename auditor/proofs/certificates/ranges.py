"""Facts about an MDP that no certificate shows: the automatic prover gets the model, and the ranges of the values."""

from collections.abc import Iterator
from dataclasses import replace

from auditor.logic import runs
from auditor.logic.formulas import lift
from auditor.logic.goals import Goal, goal_of
from auditor.logic.notation import between, series
from auditor.logic.runs import A, H, P, S, largest, least, r
from auditor.logic.sequents import Sequent, unfold
from auditor.proofs.certificates import lemmas
from auditor.proofs.certificates.claims import derive_goals
from auditor.proofs.certificates.places import ACTION, STATE, STEP, SUCCESSOR, Place
from auditor.proofs.certificates.steps import assumed, at, for_all, shown
from auditor.tactics.certificates.derivation import verify
from auditor.tactics.certificates.search import derive_ranges
from auditor.tactics.prover import prove
from auditor.theory.problem import Problem


def derive_from_ranges(problem: Problem, effort: float = 1) -> tuple[Sequent, Sequent]:
    """Derive the conclusion of a claim about any MDP, and that it is defined. Raises `NotDerived` or `Declined`."""
    goal = goal_of(problem)
    premises = [assumed(said) for said in goal.hypotheses if said.op != "all" or said not in (*runs.MDP, *runs.LAYERS)]
    facts = [*premises, *_of_the_model(), *_ranges(problem, goal)]
    defined = prove(goal.defined, facts, effort)
    return prove(goal.conclusion, [*facts, defined], effort), defined


def _of_the_model() -> Iterator[Sequent]:
    """That the transitions of each pair are a distribution, and that its mean reward is within its bounds."""
    is_a_pair = between(STATE, S) & between(ACTION, A)
    reward, pair = r(STATE, ACTION), (STATE, ACTION)
    for said in (series(S, lambda y: P(*pair, y)).equals(1), (least(*pair) <= reward) & (reward <= largest(*pair))):
        yield for_all(shown(is_a_pair >> said, [lemmas.model(*pair, lift(0))]), *pair)
    has_a_sign = (is_a_pair & between(SUCCESSOR, S)) >> (P(*pair, SUCCESSOR) >= 0)
    yield for_all(shown(has_a_sign, [lemmas.model(*pair, SUCCESSOR)]), *pair, SUCCESSOR)


def _ranges(problem: Problem, goal: Goal) -> Iterator[Sequent]:
    """The bounds that a certificate shows of each recursion in the claim, at each step up to the one after the last."""
    derivation = derive_ranges(problem)
    checked = verify(replace(problem, conditions=()), derivation)
    for bound, known in derive_goals(goal, checked).items():
        place = Place(goal, {}, bound.guard, bound.holds)
        if place.indices(bound.guard, bound.holds) == [STEP, STATE] and not problem.layered:
            table = place(bound.right if bound.right.op == "backward" else bound.left)
            statement = (between(STEP, H + 1) & between(STATE, S)) >> place.target
            yield for_all(shown(statement, [at(known, STEP, STATE), unfold(table)]), STEP, STATE)
        else:
            yield known
