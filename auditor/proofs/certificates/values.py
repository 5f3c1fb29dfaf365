"""The support for a translation: that each term equals its polynomial, and that each atom lies in its range."""

import math
from fractions import Fraction

from auditor.logic import axioms
from auditor.logic.formulas import ONE, Formula, abstracted, apply, lift
from auditor.logic.meaning import only_if_possible
from auditor.logic.notation import between, exp, floor, fold, forall, indicator, log, sqrt
from auditor.logic.runs import A, H, P
from auditor.logic.sequents import NotDerived, Sequent, axiom, enclose, unfold
from auditor.logic.sorts import INTEGER
from auditor.numbers.polynomials import Polynomial
from auditor.proofs.certificates import lemmas
from auditor.proofs.certificates.algebra import Algebra, inverse_signs
from auditor.proofs.certificates.places import EPISODE, STATE, STEP, SUCCESSOR, Place
from auditor.proofs.certificates.steps import (
    Support,
    assumed,
    at,
    cancelled,
    for_all,
    put,
    remembered,
    rewritten,
    shown,
)
from auditor.tactics.certificates.atoms import Quotient
from auditor.tactics.certificates.bellman import IS_LAST, IS_UNVISITED
from auditor.tactics.certificates.checker import moment_named
from auditor.tactics.certificates.obligations import LARGEST, LEAST
from auditor.tactics.certificates.translation import Known, Translation, alternatives
from auditor.tactics.laws import laws_of, scaled, times
from auditor.terms.canonical import TRUE, Term
from auditor.theory.conditions import Condition
from auditor.theory.run_state import ARRIVALS, REWARD_TOTAL, VISITS

_EMPIRICAL = ARRIVALS / VISITS


class Values(Algebra):
    """One case at its place. The translation used the ``goal`` one step on as the hypothesis of the induction."""

    def __init__(self, case: Translation, place: Place, goal: Condition) -> None:
        super().__init__(case)
        self.place, self._goal = place, goal
        self._atoms: dict[str, Formula] = {}
        self._bounds = case.bounds()
        self._counted = EPISODE, STATE, place.cell.action

    # Atoms

    def atom(self, name: str) -> Formula:
        if name not in self._atoms:
            self._atoms[name] = self._formula_of(name)
        return self._atoms[name]

    def _formula_of(self, name: str) -> Formula:
        if moment := moment_named(name):
            measure, powers = moment
            return self._total(self.atom(measure) * self.monomial(powers))
        if name not in self.case.atoms.meanings:
            raise NotDerived(f"the claim has no quantity {name}")
        term = self.case.atoms.meanings[name]
        if term is _EMPIRICAL:  # a sum goes over the next states that are possible
            return indicator(self._probability > 0) * self.place(term)
        return self.place(term)

    @remembered
    def atom_range(self, name: str) -> Support:
        for fact in self.case.bounded_by.get(name, ()):
            yield from self._fact(fact)
        if moment := moment_named(name):
            yield from self._moment_range(name, moment[0], Polynomial({moment[1]: Fraction(1)}))
        else:
            yield from self._definition(self.case.atoms.meanings[name])

    def _moment_range(self, name: str, measure: str, inside: Polynomial) -> Support:
        known, number = self.case.atoms.ranges[name], self.polynomial(inside)
        pointwise = list(self.polynomial_range(inside))
        yield from self.has_mass_one(measure)
        if math.isfinite(known.low):
            room = number - Fraction(known.low)
            mean = self._positive_mean if known.above else self.mean
            yield from mean(measure, room, pointwise)
        if math.isfinite(known.high):
            yield from self.mean(measure, Fraction(known.high) - number, pointwise)

    @remembered
    def _definition(self, term: Term) -> Support:
        """What the definition of a term that stays opaque says of it."""
        if term is VISITS:
            yield from self._visits()
        elif term.op == "over_actions":
            yield self._extreme(term)
        elif term.op == "times_pi":
            yield enclose(apply("pi"))
        elif term.op in ("min", "max", "abs", "sqrt", "log", "exp", "pow", "floor", "floor_log2"):
            for operand in alternatives(term) if term.op == "abs" else term.args:
                yield from self.value(operand)
                yield from self.quotient_range(self.case.value(operand))
            yield from _laws(term, *map(self.place, term.args))

    # Terms

    @remembered
    def value(self, term: Term) -> Support:
        """That the formula of a term is that of its quotient."""
        number, quotient = self.place(term), self.case.value(term)
        if number is self.quotient(quotient):
            return
        if term in self.case.replaced:
            yield from self._replacement(term)
            yield from self.value(self.case.replaced[term])
        elif term in (VISITS, ARRIVALS, REWARD_TOTAL):
            yield from self._count(term)
        elif term.op == "next" and term.args[0].op == "backward":
            yield unfold(number)
        elif term.op == "over_successors":
            yield from self._sum(term)
        elif term.op in ("add", "mul", "inv", "times_pi"):
            for operand in term.args:
                yield from self.value(operand)
            yield from self._operation(term, *map(self.case.value, term.args))

    def _operation(self, term: Term, *values: Quotient) -> Support:
        numbers = list(map(self.place, term.args))
        match term.op:
            case "add":
                yield from self.quotient_sum(*values)
            case "mul":
                left, right = map(self.quotient, values)
                yield scaled(numbers[0] - left, numbers[1])
                yield scaled(numbers[1] - right, left)
                yield from self.quotient_product(*values)
            case "inv":
                yield from self.inverse(numbers[0], values[0], self.case.value(term))
            case "times_pi":
                yield scaled(numbers[0] - self.quotient(values[0]), apply("pi"))
                yield from self.quotient_product(values[0], self.case.pi)

    def _replacement(self, term: Term) -> Support:
        """That a term equals the one that took its place."""
        match term.op:
            case "backward":
                yield unfold(self.place(term))
            case "where":
                yield from self.truth(term.args[0])
            case "min" | "max" | "abs":
                first, second = alternatives(term)
                yield from self.truth(first <= second)
            case "over_actions" if term.value != "add":
                yield self._extreme(term)
                yield self.place.is_best

    def _extreme(self, term: Term) -> Sequent:
        return lemmas.extreme(term.value, A, self.place.over_actions(term.args[0]), self.place.cell.action)

    def _count(self, term: Term) -> Support:
        """A count of a pair is 0 before its first visit, and is a multiple of its visits after that."""
        visits = self.place(VISITS)
        yield from self._visits()
        if not self.case.made[IS_UNVISITED]:
            yield cancelled(visits, self.place(term))
        elif term is ARRIVALS:
            yield lemmas.arrivals(*self._counted, SUCCESSOR)
        elif term is REWARD_TOTAL:
            yield lemmas.rewards(*self._counted)
            yield from (scaled(visits, self.place(bound)) for bound in (LEAST, LARGEST))

    def _visits(self) -> Support:
        return [self.chosen(IS_UNVISITED), lemmas.visits(*self._counted)]

    # Relations

    def chosen(self, relation: Term) -> Sequent:
        """The hypothesis that a relation is as this case chose."""
        said = self.place(relation)
        return assumed(said if self.case.made[relation] else ~said)

    @remembered
    def truth(self, relation: Term) -> Support:
        """That a relation is true or false as the translation found."""
        if relation.op in ("and", "or", "not"):
            for part in relation.args:
                yield from self.truth(part)
        elif relation in self.case.made:
            yield self.chosen(relation)
        elif relation in self.case.settled:
            yield from self.sign(*relation.args)

    def sign(self, left: Term, right: Term) -> Support:
        """What the ranges say of the difference of two terms."""
        yield from self.difference(left, right)
        yield from self.polynomial_range((self.case.value(right) - self.case.value(left)).top)

    def difference(self, left: Term, right: Term) -> Support:
        """That the difference of two terms has the sign of the top of its quotient."""
        yield from self.value(left)
        yield from self.value(right)
        yield from self._room(self.case.value(left), self.case.value(right))

    def _room(self, smaller: Quotient, larger: Quotient) -> Support:
        yield from self.quotient_sum(larger, -smaller)
        yield from self.same_sign(larger - smaller)

    @remembered
    def premise(self, room: Polynomial) -> Support:
        if room not in self.case.premises:
            yield from self.atom_range(self._bounds[room])
            return
        _, reason, smaller, larger, sides = self.case.premises[room]
        if isinstance(reason, Known):
            yield from self._fact(reason)
        elif reason in self.case.made:
            yield self.chosen(reason)
        else:
            yield from self._definition(reason)
        for side in sides:
            yield from self.value(side)
        yield from self._room(smaller, larger)

    @remembered
    def _fact(self, fact: Known) -> Support:
        """That the formula of a known condition holds here."""
        condition = fact.condition
        yield from self.truth(condition.guard)
        if fact.stated is self._goal:
            yield from self.place.one_step_on
        else:
            yield self.place.instance(fact.stated, is_onward=fact.is_onward)
        if fact.is_onward:
            yield from self.place.layers()
            yield rewritten(self.place(condition.right - condition.left), indicator(STEP + 1 < H), ONE)
        if fact.stated.right is LEAST or fact.stated.left is LARGEST:
            yield from self._mean_reward(is_empirical=condition.guard is not TRUE)

    def _mean_reward(self, is_empirical: bool) -> Support:
        """That the mean reward, or the mean of those that were seen, is within the bounds of the pair."""
        if not is_empirical:
            yield lemmas.model(STATE, self.place.cell.action, SUCCESSOR)
            return
        visits, total = self.place(VISITS), self.place(REWARD_TOTAL)
        yield lemmas.rewards(*self._counted)
        yield from inverse_signs(visits)
        for bound, sign in ((self.place(LEAST), 1), (self.place(LARGEST), -1)):
            yield times((total - bound * visits) * sign, 1 / visits)
            yield cancelled(visits, bound)

    # Sums over the next state

    @property
    def _probability(self) -> Formula:
        return P(STATE, self.place.cell.action, SUCCESSOR)

    def _total(self, number: Formula) -> Formula:
        return apply("sum", abstracted([SUCCESSOR], number), self.place.n_successors)

    def _at_each(self, relation: Formula, support: Support) -> Sequent:
        """That a relation holds at every successor."""
        in_range = between(SUCCESSOR, self.place.n_successors)
        return for_all(shown(in_range >> relation, [*support, *self.basics()]), SUCCESSOR)

    def basics(self) -> Support:
        """The ranges of the indices, and whether the step is the last."""
        yield from self.place.basics
        if IS_LAST in self.case.made:
            yield self.chosen(IS_LAST)

    def _sum(self, term: Term) -> Support:
        """That a sum over the successors is made of moments, since each of its terms is a weight times a monomial."""
        (body,) = term.args
        value = self.case.value(body)
        summand, pointwise = self.place(body), list(self.value(body))
        if not self.place.meaning.of_a_law:
            summand = only_if_possible(summand, self._probability)
        difference = summand - self.quotient(value)
        if difference is not lift(0):
            if not self.place.meaning.of_a_law:
                pointwise.append(lemmas.model(STATE, self.place.cell.action, SUCCESSOR))
                pointwise.append(rewritten(difference, self._probability, lift(0)))
            yield self._at_each(difference.equals(0), pointwise)
            yield lemmas.zero_sum(self.place.n_successors, abstracted([SUCCESSOR], difference))
        for measure in self.case.measures:
            weighted = value.top * Polynomial({((measure, -1),): Fraction(1)})
            yield from self.constant_part(measure, weighted, self.quotient(Quotient(Polynomial.of(1), value.bottom)))

    def constant_part(self, measure: str, value: Polynomial, weight: Formula = ONE) -> Support:
        """That the terms of a polynomial that have no random atom are their own mean, each times the weight."""
        random = self.case.atoms.random
        steady = Polynomial({powers: size for powers, size in value if random.isdisjoint(dict(powers))})
        if steady:
            yield from self.has_mass_one(measure)
            yield scaled(self._total(self.atom(measure)) - 1, self.polynomial(steady) * weight)

    @remembered
    def has_mass_one(self, measure: str) -> Support:
        """That the weights of a measure add up to 1."""
        if self.place.meaning.of_a_law:
            yield assumed(self._total(self.atom(measure)).equals(1))
        elif self.case.atoms.meanings[measure] is _EMPIRICAL:
            visits = self.place(VISITS)
            yield from self._visits()
            yield lemmas.arrivals(*self._counted, lift(0))
            yield scaled(self._total(indicator(self._probability > 0) * self.place(ARRIVALS)) - visits, 1 / visits)
            yield cancelled(visits, ONE)
        else:
            yield lemmas.model(STATE, self.place.cell.action, lift(0))

    def _weight(self, measure: str) -> Support:
        """That the weight of the successor is not negative."""
        if self.place.meaning.of_a_law:
            weights = abstracted([SUCCESSOR], self.atom(measure))
            yield at(assumed(forall(self.place.n_successors, lambda outcome: weights(outcome) >= 0)), SUCCESSOR)
        elif self.case.atoms.meanings[measure] is _EMPIRICAL:
            yield from self._visits()
            yield lemmas.arrivals(*self._counted, SUCCESSOR)
            yield from inverse_signs(self.place(VISITS))
            yield times(self.place(ARRIVALS), 1 / self.place(VISITS))
        else:
            yield lemmas.model(STATE, self.place.cell.action, SUCCESSOR)

    def mean(self, measure: str, number: Formula, pointwise: Support) -> Support:
        """That the mean of a number is at least 0, given the support that it is so at each successor."""
        weight = self.atom(measure)
        yield self._at_each(weight * number >= 0, [*pointwise, *self._weight(measure), times(weight, number)])
        yield lemmas.nonnegative_sum(self.place.n_successors, abstracted([SUCCESSOR], weight * number))

    def _positive_mean(self, measure: str, number: Formula, pointwise: Support) -> Support:
        weight = self.atom(measure)
        yield self._at_each((weight >= 0) & ((weight > 0) >> (number > 0)), [*pointwise, *self._weight(measure)])
        weights, values = abstracted([SUCCESSOR], weight), abstracted([SUCCESSOR], number)
        yield lemmas.positive_mean(self.place.n_successors, weights, values)


def _laws(term: Term, number: Formula, *others: Formula) -> Support:
    """The laws that take the ranges of an operation's operands to its own."""
    match term.op:
        case "sqrt":
            yield from laws_of(sqrt(number))
            yield put(axiom("roots"), (axioms.x, number))
        case "log" | "exp" | "floor":
            yield from laws_of(apply(term.op, number))
        case "floor_log2":
            for part in (log(number), log(2), 1 / log(2), floor(log(number) / log(2))):
                yield from laws_of(part)
            yield times(log(number), 1 / log(2))
        case "pow" if term.args[0].op != "const" and others[0].sort == INTEGER:
            (count,) = others
            yield lemmas.whole_power(number, count)
            yield lemmas.whole_power(number, -count)
            yield from inverse_signs(fold("mul", -count, lambda _: number))
        case "pow":
            (exponent,) = others
            yield from laws_of(log(number))
            yield from laws_of(exp(exponent * log(number)))
            yield times(exponent, log(number))
