"""From the reasons that a line names to the facts that the prover is given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from auditor.claims.claim import Claim
from auditor.claims.lemma import Lemma
from auditor.errors import DeclarationError
from auditor.logic.formulas import FALSE, ONE, Formula, substitution
from auditor.logic.goals import Goal
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, discharge, instantiate
from auditor.logic.statements import stated
from auditor.proofs.language.citing import Cited
from auditor.proofs.language.closing import close, derive_at, granted
from auditor.proofs.language.failures import Failure, LinesFail
from auditor.proofs.language.known import Known, for_all, without_hypothesis
from auditor.proofs.language.outline import Citation, Principle
from auditor.proofs.language.scope import Scope
from auditor.proofs.language.setting import Setting, as_text
from auditor.proofs.language.site import Hand
from auditor.proofs.language.transcript import Transcript
from auditor.proofs.language.translation import INDICES, Frame, Sentence, Translation
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.operators import Declined
from auditor.theory import quantities as q
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

MOST_LEMMAS_TRIED = 3
EFFORT_ON_A_SUGGESTION = 0.25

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
    """Gathers facts for the lines of the proof of one ``problem``.

    ``unproved`` has what it cited in vain. A lemma is not audited by itself, so its own failing lines are kept there.
    """

    problem: Problem
    goal: Goal
    translation: Translation
    setting: Setting
    transcript: Transcript
    derive: Deriver
    effort_on_premises: float = 1
    unproved: dict[Claim, Sequence[Failure]] = field(default_factory=dict)

    def gather(self, by: Sequence[Citation], line: Sentence, scope: Scope, *, on_trust: bool = False) -> Gathered:
        """The facts that some reasons give for a line. Claims that are taken ``on_trust`` are not derived."""
        gathered = Gathered()
        for citation in by:
            if isinstance(citation.source, int):
                gathered.facts += self._of_a_step(citation, line, scope)
            elif citation.source is Principle.BELLMAN:
                gathered.facts += self.transcript.named(self.setting.unfolded(line.body))
            elif citation.source is Principle.GREEDY:
                gathered.facts += self.transcript.named(self.setting.greedy)
        for citation in by:
            if isinstance(citation.source, Claim):
                self._add_a_claim(citation, line, scope, gathered, on_trust)
        return gathered

    def hand(self, cited: Sequence[Known], scope: Scope) -> Hand:
        """The facts that a line cites, with all that it may use without naming it."""
        always = scope.usable([*scope.supposed, *self.setting.premises, *self.transcript.named(self.setting.ends())])
        earlier = [known for known in scope.earlier if known not in cited]
        return Hand(cited, always, earlier, scope.frame.fixed, {} if scope.is_before_the_run else scope.verbatim)

    def suggestions(
        self, by: Sequence[Citation], line: Sentence | None, scope: Scope, lemmas: Iterable[Claim]
    ) -> Iterator[str]:
        """The principles and the lemmas with any one of which the prover closes a line that has failed."""
        named = [citation.source for citation in by]
        if line is None:
            return
        reasons: list[Claim | Principle] = [Principle.BELLMAN, Principle.GREEDY, *self._most_like(line, scope, lemmas)]
        for reason in reasons:
            with suppress(NotDerived):
                if reason not in named and (more := self.gather([Citation(reason)], line, scope, on_trust=True).facts):
                    facts = [*self.gather(by, line, scope, on_trust=True).facts, *more]
                    shown = close(line, self.hand(facts, scope), EFFORT_ON_A_SUGGESTION)
                    if not {known.name for known in more}.isdisjoint(self.transcript.used_by(shown)):
                        yield reason.value if isinstance(reason, Principle) else reason.id

    def _most_like(self, line: Sentence, scope: Scope, lemmas: Iterable[Claim]) -> list[Claim]:
        """The few lemmas whose conclusions have most terms in common with a line, and fewest others."""
        likeness = {}
        for lemma in filter(self._may_apply, lemmas):
            instances = self.cited(lemma).instances({}, line, [], self.translation, scope.frame)
            likeness[lemma] = max((instance.shared - 2 * instance.foreign for instance in instances), default=0)
        alike = [lemma for lemma in likeness if likeness[lemma] > 0]
        return sorted(alike, key=lambda lemma: -likeness[lemma])[:MOST_LEMMAS_TRIED]

    def _may_apply(self, lemma: Claim) -> bool:
        """Whether a line could cite a lemma: it never fails, and needs no MDP, run or matrix that the claim lacks."""
        needs, has = lemma.space, self.problem.space
        is_at_home = has.has_mdp >= needs.has_mdp and has.has_episodes >= needs.has_episodes
        is_at_home &= self.problem.has_matrices >= lemma.problems[0].has_matrices
        return is_at_home and lemma.quantifier.holds_in_every_case

    def cited(self, claim: Claim) -> Cited:
        """A claim about the same agent if it has that, and otherwise about its first, which must be a wider one."""
        same = (cited for cited in claim.problems if cited.agent == self.problem.agent)
        return _cited(claim, next(same, claim.problems[0]))

    def conclusion_of(self, cited: Cited, gathered: Gathered, on_trust: bool = False) -> Sequent:
        """The sequent of a claim. One that is not proved is noted, and taken for granted."""
        sequent = None
        if not on_trust and cited.claim not in self.unproved:
            try:
                sequent = self.derive(cited.claim, cited.problem)
            except (NotDerived, Declined) as error:
                has_lines = isinstance(error, LinesFail) and isinstance(cited.claim, Lemma)
                self.unproved[cited.claim] = error.failures if has_lines else []  # type: ignore[union-attr]
        if not on_trust and not sequent:
            gathered.unproved.append(cited.claim.id)
        of_the_run = cited.goal.of_the_run if cited.problem.quantifier.holds_in_every_case else []
        sequent = sequent or granted(cited.goal.conclusion, [*cited.goal.hypotheses, *of_the_run])
        self.transcript.named([Known(cited.claim.id, sequent)])
        return sequent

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
            self._add_an_event(citation, line, scope, gathered)
            return
        sequent = self.conclusion_of(cited, gathered, on_trust)
        hand = self.hand(list(gathered.facts), scope)
        others = [*hand.always, *hand.earlier]
        conditions = [known.condition for known in (*gathered.facts, *others) if known.condition]
        present = {*line.body.free, *scope.frame.fixed}.union(*(known.sequent.conclusion.free for known in others))
        unmet: list[str] = []
        for instance in cited.instances(citation.values, line, conditions, self.translation, scope.frame):
            strays = _strays(instance.values, present)
            met, missing = self.with_premises_shown(cited, sequent, instance.values, line, hand, strays)
            gathered.facts += _conditions_of(cited, met, instance.values, strays, cited.claim.id)
            unmet = unmet or missing
            if not (missing or strays or instance.foreign):
                break
        else:
            gathered.unmet += unmet
        if cited.is_about_plain_numbers and not citation.values:
            gathered.facts.append(_in_general(cited, sequent))

    def _add_an_event(self, citation: Citation, line: Sentence, scope: Scope, gathered: Gathered) -> None:
        """An event that a block around the line supposes. What it needs of the run is shown here."""
        held = [event for event in scope.events if event.citation.source is citation.source]
        if not held:
            raise DeclarationError(f"{citation.source} may fail; use it in `with p.with_probability(...):`")
        cited = self.cited(citation.source)  # type: ignore[arg-type]
        for event in [event for event in held if event.citation is citation] or held:
            hand = self.hand(list(gathered.facts), scope)
            met, missing = self._premises_shown(cited, event.sequent, event.values, line, hand)
            gathered.facts += _conditions_of(cited, met, event.values, (), event.name)
            gathered.unmet += missing

    def with_premises_shown(
        self,
        cited: Cited,
        sequent: Sequent,
        values: dict[Formula, Formula],
        line: Sentence,
        hand: Hand,
        strays: Sequence[Formula] = (),
    ) -> tuple[Sequent, list[str]]:
        """An instance of a claim, and its first premise that the prover does not show, if any.

        That and the later premises stay, as an implication. So do those that mention one of the ``strays``.
        """
        return self._premises_shown(cited, instantiate(sequent, values), values, line, hand, strays)

    def _premises_shown(
        self,
        cited: Cited,
        instance: Sequent,
        values: dict[Formula, Formula],
        line: Sentence,
        hand: Hand,
        strays: Sequence[Formula] = (),
    ) -> tuple[Sequent, list[str]]:
        with_values, problem = substitution(values), cited.problem
        typed = {with_values(stated(cited.goal.meaning, own)): own for own in (*problem.assumptions, *problem.event)}
        supposed = (known.sequent.conclusion for known in hand.always if known.sequent.origin[0] == "assume")
        allowed = {*self.goal.hypotheses, *supposed} | ({FALSE} - typed.keys())  # what failed elsewhere assumes that
        left: list[Formula] = []
        unmet: list[str] = []
        for premise in sorted(instance.hypotheses - allowed, key=lambda formula: (formula in typed, formula.key)):
            if unmet or not premise.free.isdisjoint(strays):
                left.append(premise)
                continue
            try:
                is_worth_a_search = premise in typed and not _is_definiteness(typed[premise])
                shown = derive_at(line, premise, hand, self.effort_on_premises if is_worth_a_search else 0)
                instance = without_hypothesis(instance, shown)
            except NotDerived:
                left.append(premise)
                unmet.append(f"{as_text(typed[premise]) if premise in typed else 'on the setting'} of {cited.claim.id}")
        return discharge(instance, left) if left else instance, unmet


@cache
def _cited(claim: Claim, problem: Problem) -> Cited:
    return Cited(claim, problem)


def _is_definiteness(premise: Condition) -> bool:
    """Whether it says that a matrix is definite or semidefinite. That is in hand, or else no search finds it."""
    return premise.left is canonical.ZERO and (-premise.right).value == "eigenvalue"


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
    cited: Cited, instance: Sequent, values: dict[Formula, Formula], strays: Sequence[Formula], name: str
) -> Iterator[Known]:
    """Each condition of an instance, with the variables that it has in a line."""
    with_values = substitution(values)
    if strays or instance.conclusion is not with_values(cited.goal.statement):
        yield Known(name, for_all(instance, strays), tuple(strays))
        return
    for condition in cited.problem.conditions:
        sentence = cited.translation.sentence(condition, Frame())
        part = arithmetic(with_values(sentence.formula), [instance], False)
        yield Known(name, part, sentence.variables)


def _in_general(cited: Cited, sequent: Sequent) -> Known:
    """A claim about plain numbers, for all their values. The prover can then apply it inside a sum."""
    *numbers, outcomes = cited.variables.values()
    instance = instantiate(sequent, {outcomes: ONE})
    premises = sorted(instance.hypotheses - {FALSE}, key=lambda formula: formula.key)
    return Known(cited.claim.id, for_all(discharge(instance, premises), numbers))
