"""The likely events of a 1 - delta claim's proof. Its lines are about a run in which they all hold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from auditor.claims.claim import Claim
from auditor.claims.declaration import in_place
from auditor.claims.lemma import Lemma
from auditor.errors import InputError
from auditor.logic.cells import Cell
from auditor.logic.formulas import Formula, conjunction, conjuncts, substitution
from auditor.logic.goals import Goal
from auditor.logic.runs import E, H, O, W
from auditor.logic.sequents import Sequent, arithmetic, assume, discharge
from auditor.proofs.foundations.probability import consequence, is_possible
from auditor.proofs.language.checking import Checker
from auditor.proofs.language.citing import Cited
from auditor.proofs.language.closing import granted
from auditor.proofs.language.failures import MistakenLine
from auditor.proofs.language.known import THE_SETTING, Known
from auditor.proofs.language.outline import Citation, Line, WithProbability
from auditor.proofs.language.places import EPISODE
from auditor.proofs.language.reasons import Gathered
from auditor.proofs.language.scope import Scope, Supposed
from auditor.proofs.language.translation import INDICES, Frame, Sentence
from auditor.tactics.facts import Fact
from auditor.tactics.proof import Proof
from auditor.terms.expressions import Expression, as_number, parts, substituted
from auditor.theory.conditions import Statement

NO_LINE = Sentence(conjunction([]), (), cell=Cell.of(list(INDICES), list(INDICES.values())).in_episode(EPISODE))
"""A statement about the whole run is cited for no line in particular."""


class _Event(NamedTuple):
    """A ``statement`` about the run, and the sequent that it is ``likely``."""

    statement: Formula
    allowance: Expression
    likely: Sequent


class Events:
    """Collects the events that a proof supposes, and in the end adds up their chances of failing."""

    def __init__(self, checker: Checker, claim: Claim, goal: Goal) -> None:
        self._checker, self._claim, self._goal = checker, claim, goal
        self._events: list[_Event] = []
        self._is_possible = is_possible(W, E if goal.meaning.of_a_law else E * H, O)
        whole_run = (Known(THE_SETTING, assume(part)) for part in conjuncts(self._is_possible))
        checker.setting.premises += checker.transcript.named(whole_run)

    def inside(self, block: WithProbability, scope: Scope) -> Scope:
        """The scope of a block, in which its events hold."""
        inner = scope.inside(block, (), (), {})
        try:
            held = [known for citation in block.events for known in self._supposed(citation, block, scope, inner)]
        except InputError as error:
            raise MistakenLine(block.place, str(error)) from None
        inner.facts[block.id] = held
        return inner

    def concluded(self, statement: Sequent, ending: Line, scope: Scope, start: Callable[[], Proof]) -> Sequent:
        """From the claim's statement in a run in which the events hold, derive that it is likely."""
        assert self._claim.allowance is not None
        total = as_number(sum(event.allowance for event in self._events))
        line = Line(-1, ending.place, (Statement(total <= self._claim.allowance),), role="allowance")
        (enough,) = self._checker.line(line, replace(scope, blocks=(), is_before_the_run=True))
        if self._checker.failures:
            return granted(self._goal.conclusion)
        held = conjuncts(conjunction(event.statement for event in self._events))
        proof = start()
        statement = discharge(statement, self._goal.of_the_run) if self._goal.of_the_run else statement
        proof.use(Fact(discharge(discharge(statement, held), conjuncts(self._is_possible))))
        likely = [Fact(event.likely) for event in self._events]
        return consequence(proof, self._goal.conclusion, *likely, budget=Fact(enough.sequent))(lambda *_: None).sequent

    def _supposed(self, citation: Citation, block: WithProbability, scope: Scope, inner: Scope) -> list[Known]:
        """Suppose one event in the ``inner`` scope. Its conditions are facts there, unless it has premises to show."""
        assert isinstance(citation.source, Claim)
        checker, claim, gathered = self._checker, citation.source, Gathered()
        cited = checker.reasons.cited(claim)
        if cited.problem.quantifier is not self._claim.quantifier or claim.allowance is None:
            raise InputError(f"{claim.id} has no chance of failing; name it in the `by` of a line")
        values = fixed_values(checker, cited, citation, scope)
        hand = checker.reasons.hand([], replace(scope, is_before_the_run=True))
        whole = checker.reasons.conclusion_of(cited, gathered)
        likely, gathered.unmet = checker.reasons.with_premises_shown(cited, whole, values, NO_LINE, hand)
        statements = tuple(statement.map(partial(as_cited, citation)) for statement in claim.statements)
        if gathered.unproved or gathered.unmet:
            line = Line(-1, block.place, statements, (citation,), "event")
            if gathered.unproved and claim.id in self._claim.uses:
                checker.fail(line, scope, "cited", gathered.unproved)
            else:
                checker.fail(line, scope, "unproved", gathered.unmet)
        with_values, allowance = substitution(values), as_cited(citation, claim.allowance)
        premises = [with_values(premise) for premise in cited.goal.of_the_run]
        statement = conjunction(premises) >> with_values(cited.goal.statement)
        self._events.append(_Event(statement, allowance, likely))
        name = checker.transcript.write_event(statements, allowance, len(scope.blocks), claim.id)
        sentences = [cited.translation.sentence(condition, Frame()) for condition in cited.problem.conditions]
        held = [Known(name, assume(with_values(sentence.formula)), sentence.variables) for sentence in sentences]
        if premises:
            held = [Known(name, assume(statement))]
        checker.transcript.named(held)
        checker.setting.premises += [Known(THE_SETTING, known.sequent) for known in held if premises]
        supposed = [*(known.sequent for known in held), *map(assume, premises)]
        whole = arithmetic(with_values(cited.goal.statement), supposed, False)
        inner.events += (Supposed(citation, name, values, whole),)
        return [] if premises else held


def fixed_values(checker: Checker, cited: Cited, citation: Citation, scope: Scope) -> dict[Formula, Formula]:
    """The values of a citation of a claim about the whole run. They must be fixed before it, and in no one cell."""
    (instance,) = cited.instances(citation.values, NO_LINE, [], checker.translation, scope.frame)
    if any(not value.free.isdisjoint([W, *INDICES.values()]) for value in instance.values.values()):
        raise InputError(f"a value for {cited.claim.id} depends on the run, or on an index that its symbol lacks")
    return instance.values


def as_cited(citation: Citation, formula: Expression) -> Expression:
    """A formula of a cited claim, with its constants and the citation's values in place."""
    claim = citation.source
    assert isinstance(claim, Claim)
    given = {str(symbol): value for symbol, value in citation.values.items()}
    if isinstance(claim, Lemma):
        given = {str(symbol): value for symbol, value in claim.defaults.items()} | given
    plain = in_place(formula, claim.constants)
    families = {key.value: key for key in citation.values if isinstance(key, Expression) and key.op == "entry"}
    entries = {
        part: citation.values[key].subs(dict(zip(key.args, part.args, strict=True)))
        for part in parts(plain)
        if part.op == "entry" and (key := families.get(part.value)) is not None
    }
    plain = substituted(plain, entries, renaming=False)
    return plain.subs({symbol: given[str(symbol)] for symbol in plain.symbols if str(symbol) in given})
