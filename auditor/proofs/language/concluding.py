"""From an outline to the two sequents that prove a claim."""

from dataclasses import replace

from auditor.claims.claim import Claim
from auditor.logic.definedness import needs_of
from auditor.logic.formulas import conjuncts
from auditor.logic.goals import IS_PLAYED, Goal
from auditor.logic.sequents import NotDerived, Sequent, arithmetic
from auditor.proofs.language.checking import Checker, Library
from auditor.proofs.language.closing import close, granted
from auditor.proofs.language.events import Events
from auditor.proofs.language.expectations import Expectations
from auditor.proofs.language.failures import LinesFail
from auditor.proofs.language.outline import Citation, Line, Outline, WithProbability
from auditor.proofs.language.scope import Scope
from auditor.proofs.language.site import Hand
from auditor.proofs.language.translation import Frame, Sentence
from auditor.tactics.lines import Derived
from auditor.terms import canonical
from auditor.theory.conditions import Condition
from auditor.theory.kinds import WITH_HIGH_PROBABILITY
from auditor.theory.problem import Problem


def follow(outline: Outline, claim: Claim, problem: Problem, goal: Goal, library: Library) -> Derived:
    """Check every step of an outline, and then the claim itself. Raises `LinesFail`."""
    checker, scope, steps = Checker(claim, problem, goal, library), Scope(), outline.steps
    events = Events(checker, claim, goal) if problem.quantifier is WITH_HIGH_PROBABILITY else None
    means = Expectations(checker, problem, goal) if problem.quantifier.bounds_a_mean else None
    while events and steps and isinstance(steps[-1], WithProbability):
        checker.check(steps[:-1], scope)
        scope, steps = events.inside(steps[-1], scope), steps[-1].steps
    checker.check(steps, scope)
    ending = replace(outline.conclusion, by=(*outline.conclusion.by, *(Citation(step.id) for step in steps[-1:])))
    if means:
        conclusion, shown = means.concluded(ending, scope, library.start)
    else:
        shown = checker.line(ending, scope)
        conclusion = arithmetic(goal.statement, [known.sequent for known in shown], False)
    if events:
        conclusion = events.concluded(conclusion, ending, scope, library.start)
    defined = _defined(checker, ending, goal, checker.reasons.hand(shown, scope))
    if checker.failures:
        of_lemmas = {failure.line: failure for own in checker.reasons.unproved.values() for failure in own}
        raise LinesFail([*of_lemmas.values(), *checker.failures])
    return Derived(conclusion, defined, checker.transcript.lines)


def _defined(checker: Checker, ending: Line, goal: Goal, hand: Hand) -> Sequent:
    """Derive that the claim is defined, from those facts that rest on nothing but what is known before the run."""
    allowed = {*goal.hypotheses, IS_PLAYED}
    always, earlier = (
        [known for known in facts if known.sequent.hypotheses <= allowed]
        for facts in (hand.always, [*hand.earlier, *hand.cited])
    )
    try:
        if not checker.failures:
            met = [close(need, Hand([], always, earlier)) for need in _needs(checker, goal)]
            return arithmetic(goal.defined, met, False)
    except NotDerived:
        checker.fail(ending, Scope(), "undefined")
    return granted(goal.defined)


def _needs(checker: Checker, goal: Goal) -> list[Sentence]:
    """What is known of a line's matrices is known at its own indices, so their needs are taken at those too."""
    problem = checker.reasons.problem
    opened = {}
    for need in needs_of(problem) if problem.has_matrices and problem.space.has_only_numbers else ():
        condition = Condition(canonical.where(need.relation, 0, 1), "le", canonical.ZERO, need.guard)
        sentence = checker.translation.sentence(condition, Frame())
        opened[sentence.formula] = sentence
    return [opened.get(need, Sentence(need, ())) for need in conjuncts(goal.defined)]
