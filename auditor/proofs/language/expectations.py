"""The end of a proof that bounds a mean. Its lines are about any one run, and then it takes expectations.

The proof may cite other bounds on means. Its claim follows if, in every run, what it measures exceeds what they
measure by no more than its bound exceeds theirs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.logic.formulas import Formula, abstracted, conjunction, conjuncts, substitution
from auditor.logic.goals import Goal
from auditor.logic.runs import E, W
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, assume, discharge, generalise
from auditor.proofs.foundations.episodes import RUN
from auditor.proofs.foundations.probability import is_possible, mean_of_a_sum, supermartingale
from auditor.proofs.language.checking import Checker
from auditor.proofs.language.closing import derive_at, granted
from auditor.proofs.language.events import NO_LINE, as_cited, fixed_values
from auditor.proofs.language.failures import MistakenLine
from auditor.proofs.language.known import THE_SETTING, Known, for_all, peeled, under_its_premises
from auditor.proofs.language.outline import Citation, Line
from auditor.proofs.language.places import ACTION, EPISODE, STATE, STEP
from auditor.proofs.language.reasons import Gathered
from auditor.proofs.language.scope import Scope
from auditor.proofs.language.translation import Frame, Sentence, Translation
from auditor.tactics.base.polynomials import ZERO
from auditor.tactics.facts import Fact
from auditor.tactics.proof import Proof
from auditor.terms.expressions import apply
from auditor.theory.problem import Problem

_IS_POSSIBLE = conjuncts(is_possible(W, RUN.steps))


class _Mean(NamedTuple):
    """A sentence about one cell, which says that the mean of ``measured`` in the last episode is at most ``bound``."""

    sentence: Sentence
    measured: Formula
    bound: Formula


class Expectations:
    """Ends the proof of one bound on a mean."""

    def __init__(self, checker: Checker, problem: Problem, goal: Goal) -> None:
        self._checker, self._goal = checker, goal
        self._own = _opened(problem, goal, checker.translation, {})
        checker.setting.premises += checker.transcript.named(Known(THE_SETTING, assume(part)) for part in _IS_POSSIBLE)

    def concluded(self, ending: Line, scope: Scope, start: Callable[[], Proof]) -> tuple[Sequent, list[Known]]:
        """Derive the claim. Also returns the facts of the last line about one run."""
        checker, (statement,) = self._checker, ending.statements
        means = {citation: claim for citation in ending.by if (claim := _bound_on_a_mean(citation))}
        try:
            cited = [self._cited(claim, citation, ending, scope) for citation, claim in means.items()]
        except InputError as error:
            raise MistakenLine(ending.place, str(error)) from None
        measured, at_most = statement.relation.args
        for citation, claim in means.items():
            other, most = as_cited(citation, claim.statements[0].relation).args
            measured, at_most = measured - other, at_most - most
        in_each_run = replace(statement, relation=apply("le", measured, at_most))
        others = tuple(citation for citation in ending.by if citation not in means)
        (surely,) = checker.line(replace(ending, statements=(in_each_run,), by=others), scope)
        checker.transcript.write("Taking expectations,", ending.statements, 0)
        checker.transcript.lines[-1].by = [surely.name, *(claim.id for claim in means.values())]
        if checker.failures:
            return granted(self._goal.conclusion), [surely]
        sentence = self._own.sentence
        shown = under_its_premises(sentence.body, lambda bound: self._by_linearity(start(), bound, surely, cited))
        return for_all(shown, sentence.variables), [surely]

    def _cited(self, claim: Claim, citation: Citation, ending: Line, scope: Scope) -> tuple[_Mean, Sequent]:
        """A cited bound in the claim's own cell, with its premises shown. If one fails, that is noted."""
        checker, gathered = self._checker, Gathered()
        cited = checker.reasons.cited(claim)
        values = fixed_values(checker, cited, citation, scope)
        mean = _opened(cited.problem, cited.goal, cited.translation, values)
        if not set(mean.sentence.variables) <= set(self._own.sentence.variables):
            raise InputError(f"{claim.id} is about each step, state or action, and the claim is not")
        hand = checker.reasons.hand([], replace(scope, is_before_the_run=True))
        whole = checker.reasons.conclusion_of(cited, gathered)
        whole, unmet = checker.reasons.with_premises_shown(cited, whole, values, NO_LINE, hand)
        premises, bound = peeled(mean.sentence.body)
        if gathered.unproved:
            checker.fail(ending, scope, "cited", gathered.unproved)
        elif unmet:
            checker.fail(ending, scope, "unproved", unmet)
        else:
            try:
                met = [derive_at(self._own.sentence, premise, hand) for premise in premises]
                return mean, arithmetic(bound, [Known("", whole, mean.sentence.variables).at({}), *met], False)
            except NotDerived:
                checker.fail(ending, scope, "unproved", [f"in `given` of {claim.id}"])
        return mean, granted(bound)

    def _by_linearity(
        self, proof: Proof, bound: Formula, surely: Known, cited: Sequence[tuple[_Mean, Sequent]]
    ) -> Sequent:
        """The mean of what the claim measures is at most a constant, plus the means of the others."""
        proof.assume(*peeled(self._own.sentence.body)[0])
        so_far = self._own.bound - sum(mean.bound for mean, _ in cited)
        facts = [_mean_of_a_constant(proof, so_far), _mean_of_a_constant(proof, ZERO)]
        for mean, shown in cited:
            facts += [Fact(shown), _mean_of_two(proof, so_far + mean.measured, so_far, mean.measured)]
            so_far += mean.measured
        in_the_last_episode = Fact(discharge(surely.at({EPISODE: E - 1}), _IS_POSSIBLE))
        facts.append(_mean_of_two(proof, self._own.measured, so_far, ZERO, in_the_last_episode))
        return proof.have(bound, facts).sequent


def _mean_of_a_constant(proof: Proof, constant: Formula) -> Fact:
    return proof.use(supermartingale(RUN.variables, f=lambda _: constant, bound=lambda _: constant))


def _mean_of_two(proof: Proof, whole: Formula, first: Formula, second: Formula, *reasons: Fact) -> Fact:
    """That the mean of a number is at most the sum of two means, since in every run it is at most their sum."""
    surely = proof.have(conjunction(_IS_POSSIBLE) >> (whole <= first + second), *reasons)
    tables = {"bound": abstracted([W], whole), "f": abstracted([W], first), "g": abstracted([W], second)}
    return proof.use(mean_of_a_sum(RUN.variables, **tables), Fact(generalise(surely.sequent, [W])))


def _opened(problem: Problem, goal: Goal, translation: Translation, values: Mapping[Formula, Formula]) -> _Mean:
    """The conclusion of a bound on a mean, at these values of its symbols and in the cell of any line."""
    (condition,) = problem.conditions
    variables = translation.sentence(condition, Frame()).variables
    indices = tuple(index for index in variables if index in (STEP, STATE, ACTION))
    body = goal.conclusion.args[0](*indices) if indices else goal.conclusion
    put = substitution({**values, EPISODE: E - 1})
    measured, bound = (put(translation.number(side, Frame())) for side in (condition.left, condition.right))
    return _Mean(Sentence(put(body), indices), measured, bound)


def _bound_on_a_mean(citation: Citation) -> Claim | None:
    source = citation.source
    return source if isinstance(source, Claim) and source.quantifier.bounds_a_mean else None
