"""From the reasons that a line names to the facts that the prover is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from auditor.claims.claim import Claim
from auditor.errors import DeclarationError
from auditor.logic.formulas import FALSE, ONE, Formula, substitution
from auditor.logic.goals import Goal
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, discharge, instantiate
from auditor.logic.statements import stated
from auditor.proofs.language.citing import Cited
from auditor.proofs.language.closing import at_the_line, granted, prove
from auditor.proofs.language.known import Known, for_all, without_hypothesis
from auditor.proofs.language.outline import Citation, Principle
from auditor.proofs.language.scope import Scope
from auditor.proofs.language.setting import Setting, as_text
from auditor.proofs.language.transcript import Transcript
from auditor.proofs.language.translation import INDICES, Frame, Sentence, Translation
from auditor.terms.axes import Axis
from auditor.terms.operators import Declined
from auditor.theory import quantities as q
from auditor.theory.problem import Problem

Deriver = Callable[[Claim, Problem], Sequent]
"""Derives the conclusion of another claim. Raises `NotDerived`."""


@dataclass
class Gathered:
    """The ``facts`` of some reasons. Some of their premises may be ``unmet``, and some claims ``unproved``."""

    facts: list[Known] = field(default_factory=list)
    unmet: list[str] = field(default_factory=list)
    unproved: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reasons:
    """Gathers facts for the lines of the proof of one ``problem``."""

    problem: Problem
    goal: Goal
    translation: Translation
    setting: Setting
    transcript: Transcript
    derive: Deriver

    def gather(self, by: Sequence[Citation], line: Sentence, scope: Scope, *, on_trust: bool = False) -> Gathered:
        """The facts that some reasons give for a line. Claims that are taken ``on_trust`` are not derived."""
        gathered = Gathered()
        for citation in by:
            if isinstance(citation.source, int):
                gathered.facts += self._of_a_step(citation, line, scope)
            elif citation.source is Principle.BELLMAN:
                gathered.facts += self.transcript.named(self.setting.unfolded(line.body))
            elif citation.source is Principle.GREEDY:
                gathered.facts += self.transcript.named(self.setting.greedy())
        for citation in by:
            if isinstance(citation.source, Claim):
                self._add_a_claim(citation, line, scope, gathered, on_trust)
        return gathered

    def always(self, scope: Scope) -> list[Known]:
        """What a line may use without naming it, apart from the earlier lines."""
        return scope.usable([*scope.supposed, *self.setting.premises, *self.transcript.named(self.setting.ends())])

    def bears_on(self, reason: Claim | Principle, line: Sentence, scope: Scope) -> bool:
        """Whether a reason has anything to say about the terms of a line."""
        if isinstance(reason, Principle):
            return bool(self.gather([Citation(reason)], line, scope).facts)
        instances = self.cited(reason).instances({}, line, [], self.translation, scope.frame)
        return any(instance.shared > instance.foreign for instance in instances)

    def cited(self, claim: Claim) -> Cited:
        """A claim about the same agent, or about none."""
        problem = next((cited for cited in claim.problems if cited.agent in (self.problem.agent, None)), None)
        if problem is None:
            raise DeclarationError(f"{claim.id} is about another agent")
        return _cited(claim, problem)

    def conclusion_of(self, cited: Cited, gathered: Gathered, on_trust: bool = False) -> Sequent:
        """The sequent of a claim. One that is not proved is noted, and taken for granted."""
        if not on_trust:
            try:
                sequent = self.derive(cited.claim, cited.problem)
            except (NotDerived, Declined):
                gathered.unproved.append(cited.claim.id)
            else:
                self.transcript.named([Known(cited.claim.id, sequent)])
                return sequent
        return granted(cited.goal.conclusion, [*cited.goal.hypotheses, *cited.goal.of_the_run])

    def _of_a_step(self, citation: Citation, line: Sentence, scope: Scope) -> list[Known]:
        assert isinstance(citation.source, int)
        if citation.source not in scope.facts:
            raise DeclarationError("a reason is a line of another proof, or a block that has not ended")
        facts = scope.facts[citation.source]
        if not citation.values:
            return facts
        values: dict[Formula, Formula] = {}
        for symbol, value in citation.values.items():
            number = self.translation.number(self.translation.term(value), scope.frame, line.cell)
            variables = [index for known in facts for index in known.variables if _is_called(index, symbol)]
            if not variables:
                raise DeclarationError(f"the line that is cited is not about all values of {symbol}")
            values |= dict.fromkeys(variables, number - 1 if symbol is q.episode else number)
        return [known.specialised(values) for known in facts]

    def _add_a_claim(
        self, citation: Citation, line: Sentence, scope: Scope, gathered: Gathered, on_trust: bool
    ) -> None:
        assert isinstance(citation.source, Claim)
        cited = self.cited(citation.source)
        if not cited.problem.quantifier.holds_in_every_case:
            raise DeclarationError(f"{cited.claim.id} may fail; use it in `with p.with_probability(...):`")
        sequent = self.conclusion_of(cited, gathered, on_trust)
        others = [*self.always(scope), *scope.earlier]
        conditions = [known.condition for known in (*gathered.facts, *others) if known.condition]
        in_hand = at_the_line(line, gathered.facts, others, scope.frame.fixed)
        present = {*line.body.free, *scope.frame.fixed}.union(*(known.sequent.conclusion.free for known in others))
        for instance in cited.instances(citation.values, line, conditions, self.translation, scope.frame):
            strays = _strays(instance.values, present)
            met = self.with_premises_shown(cited, sequent, instance.values, in_hand, strays, gathered)
            gathered.facts += _conditions_of(cited, met, instance.values, strays)
        if cited.is_about_plain_numbers and not citation.values:
            gathered.facts.append(_in_general(cited, sequent))

    def with_premises_shown(
        self,
        cited: Cited,
        sequent: Sequent,
        values: dict[Formula, Formula],
        in_hand: Sequence[Sequent],
        strays: Sequence[Formula],
        gathered: Gathered,
    ) -> Sequent:
        """An instance of a claim. Those of its premises that the prover does not show stay, as an implication."""
        instance, with_values = instantiate(sequent, values), substitution(values)
        allowed = {*self.goal.hypotheses, *self.goal.of_the_run, FALSE}
        texts = {with_values(stated(cited.goal.meaning, premise)): premise for premise in cited.problem.assumptions}
        left = []
        for premise in sorted(instance.hypotheses - allowed, key=lambda formula: formula.key):
            try:
                if not premise.free.isdisjoint(strays):
                    left.append(premise)
                else:
                    instance = without_hypothesis(instance, prove(premise, in_hand))
            except NotDerived:
                left.append(premise)
                what = as_text(texts[premise]) if premise in texts else "about its setting"
                gathered.unmet.append(f"{what} of {cited.claim.id}")
        return discharge(instance, left) if left else instance


@cache
def _cited(claim: Claim, problem: Problem) -> Cited:
    return Cited(claim, problem)


def _is_called(index: Formula, symbol: object) -> bool:
    """Whether a variable of a fact is the one for a symbol. A user's index may have the name of a built-in one."""
    built_in = {q.episode: Axis.EPISODE, q.step: Axis.STEP, q.state: Axis.STATE, q.action: Axis.ACTION}
    for known, axis in built_in.items():
        if symbol is known:
            return index is INDICES[axis]
    return bool(index.value[0] == str(symbol)) and (isinstance(symbol, str) or index not in INDICES.values())


def _strays(values: dict[Formula, Formula], present: set[Formula]) -> list[Formula]:
    """The indices that values were matched under, such as that of a sum. The instance is about all their values."""
    free = {variable for value in values.values() for variable in value.free if isinstance(variable.sort, str)}
    indices = (variable for variable in free - present if variable.value[1] == "cell" or "index " in variable.value[0])
    return sorted(indices, key=lambda variable: variable.key)


def _conditions_of(
    cited: Cited, instance: Sequent, values: dict[Formula, Formula], strays: Sequence[Formula]
) -> Iterator[Known]:
    """Each condition of an instance, with the variables that it has in a line."""
    with_values = substitution(values)
    if strays or instance.conclusion is not with_values(cited.goal.conclusion):
        yield Known(cited.claim.id, for_all(instance, strays), tuple(strays))
        return
    for condition in cited.problem.conditions:
        sentence = cited.translation.sentence(condition, Frame())
        part = arithmetic(with_values(sentence.formula), [instance], False)
        yield Known(cited.claim.id, part, sentence.variables)


def _in_general(cited: Cited, sequent: Sequent) -> Known:
    """A claim about plain numbers, for all their values. The prover can then apply it inside a sum."""
    *numbers, outcomes = cited.variables.values()
    instance = instantiate(sequent, {outcomes: ONE})
    premises = sorted(instance.hypotheses - {FALSE}, key=lambda formula: formula.key)
    return Known(cited.claim.id, for_all(discharge(instance, premises), numbers))
