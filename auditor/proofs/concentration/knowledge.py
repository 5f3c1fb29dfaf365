"""The facts in hand at one place of a proof, and the small steps that are taken with them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

from auditor.logic.formulas import TRUE, Formula, abstracted, conjunction, conjuncts, substitution, variable
from auditor.logic.sequents import (
    NotDerived,
    Sequent,
    arithmetic,
    assume,
    discharge,
    generalise,
    instantiate,
    modus_ponens,
)
from auditor.logic.sorts import TRUTH, Sort
from auditor.proofs.concentration.comparison import follows, unknowns_of
from auditor.tactics.matching import instances, parts

MATCHING_ROUNDS = 3


def linear(goal: Formula, *facts: Sequent) -> Sequent:
    """Derives a goal by linear arithmetic alone."""
    return arithmetic(goal, facts, False)


def cut(lemma: Sequent, *proofs: Sequent) -> Sequent:
    """A lemma without the hypotheses that some proofs conclude."""
    shown = [proof.conclusion for proof in proofs]
    implication = discharge(lemma, shown)
    return implication if conjunction(shown) is TRUE else modus_ponens(implication, proofs)


def conjuncts_of(fact: Sequent) -> list[Sequent]:
    whole = fact.conclusion
    if whole.op != "and":
        return [fact]
    return [modus_ponens(discharge(assume(part), whole.args), [fact]) for part in whole.args]


def equal_in(statement: Formula, old: Formula, new: Formula) -> tuple[Formula, Sequent]:
    """The statement with a new number for an old one, and the fact that it implies the first if those are equal."""
    hole = variable("hole", old.sort, "rewriting")
    predicate = abstracted([hole], substitution({old: hole})(statement))
    law, names = _congruence(old.sort)
    return predicate(new), instantiate(law, dict(zip(names, (predicate, old, new), strict=True)))


@cache
def _congruence(sort: Sort) -> tuple[Sequent, tuple[Formula, ...]]:
    holds, old, new = variable("holds", (sort, TRUTH)), variable("old", sort), variable("new", sort)
    return linear(old.equals(new) >> ((holds(new) >> holds(old)) & (holds(old) >> holds(new)))), (holds, old, new)


@dataclass(frozen=True, eq=False)
class Knowledge:
    """Facts, none of which is a conjunction. Whatever is derived from them may rest on their hypotheses."""

    facts: tuple[Sequent, ...] = ()

    @cached_property
    def by_statement(self) -> dict[Formula, Sequent]:
        return {fact.conclusion: fact for fact in self.facts}

    @cached_property
    def assumed(self) -> frozenset[Formula]:
        return frozenset[Formula]().union(*(fact.hypotheses for fact in self.facts))

    @cached_property
    def plain(self) -> list[Sequent]:
        """The facts with no quantifier."""
        return [fact for fact in self.facts if all(part.op != "all" for part in parts(fact.conclusion))]

    def adding(self, *facts: Sequent) -> "Knowledge":
        new = {part.conclusion: part for fact in facts for part in conjuncts_of(fact)}
        return Knowledge((*self.facts, *(fact for said, fact in new.items() if said not in self.by_statement)))

    def adding_what_holds(self, facts: Iterable[Sequent]) -> "Knowledge":
        """With those of the facts that rest on nothing more than these do."""
        return self.adding(*(fact for fact in facts if fact.hypotheses <= self.assumed))

    def assuming(self, *statements: Formula) -> "Knowledge":
        new = dict.fromkeys(part for statement in statements for part in conjuncts(statement))
        return Knowledge((*(fact for fact in self.facts if fact.conclusion not in new), *map(assume, new)))

    def without(self, variables: Iterable[Formula]) -> "Knowledge":
        """The facts that neither mention any of these variables nor rest on anything that does."""
        unwanted = frozenset(variables)

        def is_clear(fact: Sequent) -> bool:
            return all(unwanted.isdisjoint(statement.free) for statement in (fact.conclusion, *fact.hypotheses))

        return Knowledge(tuple(filter(is_clear, self.facts)))

    def about(self, *formulas: Formula) -> "Knowledge":
        """With the general facts taken at the terms that these mention, wherever their premises plainly hold."""
        known, seen = self, set[Formula]()
        general = [fact for fact in self.facts if fact.conclusion.op == "all"]
        waiting: list[Sequent] = []
        for _ in range(MATCHING_ROUNDS):
            terms = dict.fromkeys(part for formula in formulas for part in parts(formula) if part not in seen)
            seen.update(terms)
            for fact in general:
                matches = (match for term in terms for match in instances(fact.conclusion, term))
                waiting += [modus_ponens(match, [fact]) for match in dict.fromkeys(matches)]
            found = {match: known._unconditional(match) for match in waiting}
            waiting = [match for match in waiting if found[match] is None]
            new = list(filter(None, found.values()))
            known, formulas = known.adding(*new), tuple(fact.conclusion for fact in new)
        return known

    def _unconditional(self, fact: Sequent) -> Sequent | None:
        if fact.conclusion.op != "implies":
            return fact
        premises = []
        for needed in conjuncts(fact.conclusion.args[0]):
            if (premise := self.plainly(needed)) is None:
                return None
            premises.append(premise)
        return modus_ponens(fact, premises)

    def plainly(self, goal: Formula) -> Sequent | None:
        """The goal, if linear arithmetic shows it."""
        if goal in self.by_statement:
            return self.by_statement[goal]
        with suppress(NotDerived):
            return linear(goal, *self.plain)
        return None

    def near(self, goal: Formula) -> list[Sequent]:
        """The facts with no quantifier that are linked to a goal by the unknowns that they share."""
        reached, found = set(unknowns_of(goal)), dict[Sequent, None]()
        while more := [fact for fact in self.plain if fact not in found and reached & _unknowns(fact.conclusion)]:
            found.update(dict.fromkeys(more))
            reached = reached.union(*(_unknowns(fact.conclusion) for fact in more))
        return list(found)

    def show(self, goal: Formula, *hints: Sequent) -> Sequent:
        """Derives a goal, which may be about all values. Raises `NotDerived`."""
        if goal in self.by_statement:
            return self.by_statement[goal]
        if goal.op == "all":
            (predicate,) = goal.args
            origin = f"shown {goal.key}"
            values = [variable(str(place), sort, origin) for place, sort in enumerate(predicate.sort[:-1])]
            return generalise(self.show(predicate(*values), *hints), values)
        if goal.op == "implies":
            premise, conclusion = goal.args
            return discharge(self.assuming(premise).show(conclusion, *hints), conjuncts(premise))
        if goal.op == "and":
            return linear(goal, *(self.show(part, *hints) for part in goal.args))
        known = self.about(goal).adding(*hints)
        return known.plainly(goal) or follows(goal, known.near(goal))

    def use(self, lemma: Sequent, *proofs: Sequent) -> Sequent:
        """A lemma's conclusion, with each of its hypotheses shown from these facts and the given proofs."""
        given = {proof.conclusion: proof for proof in proofs}
        missing = sorted(lemma.hypotheses - self.assumed, key=lambda hypothesis: hypothesis.key)
        shown = [given.get(hypothesis) or self.show(hypothesis) for hypothesis in missing]
        return cut(lemma, *shown)


@cache
def _unknowns(statement: Formula) -> frozenset[Formula]:
    return frozenset(unknowns_of(statement))
