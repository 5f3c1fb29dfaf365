"""Comparing the values of a claim's own MDPs: by contraction with a discount, and otherwise by backward induction.

Every table here takes a step first, which is 0 and ignored if there is no horizon.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product as pairs

from auditor.logic.cells import Cell
from auditor.logic.formulas import (
    ONE,
    Formula,
    conjunction,
    factors,
    lift,
    polynomial,
    substitution,
    summands,
    variable,
)
from auditor.logic.meaning import Meaning
from auditor.logic.notation import forall, series
from auditor.logic.runs import A, H, S
from auditor.logic.sequents import NotDerived
from auditor.logic.sorts import INTEGER
from auditor.proofs.foundations.extremes import attained, extreme, never_passed
from auditor.proofs.foundations.models import averaged
from auditor.tactics.facts import Fact, Reason, axiom, product
from auditor.tactics.laws import without
from auditor.tactics.proof import Proof
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition, all_of, parts_of
from auditor.theory.indexing import CELLS
from auditor.theory.problem import Problem

Gap = Callable[[Formula, Formula], Formula]
"""Of the step and the state. It is to be shown at most 0."""

_INDICES = _STEP, _STATE, _ACTION, _SUCCESSOR = [each.bound for each in CELLS.values()]
_SIZES = dict(zip(_INDICES, (H, S, A, S), strict=True))


@dataclass(frozen=True)
class Valued:
    """A table that is the mean of its ``backup`` under a policy, or else its "min" or "max" over the actions."""

    table: Term
    backup: Term
    choice: str
    discount: Term


class Comparing:
    """What the premises say of one step, for a proof that knows them."""

    def __init__(self, p: Proof, problem: Problem, meaning: Meaning) -> None:
        self._p, self._meaning = p, meaning
        plain = [each for each in problem.assumptions if each.guard is all_of(span.guard for span in each.spans)]
        plain = [each for each in plain if each.spans and all(span in CELLS.values() for span in each.spans)]
        rows = [each for each in plain if _is_a_row(each)]
        laws = [_opened(each.left, _mentioned(each.left)) for each in rows]
        self._laws = [term for term, (index,) in laws if index is _SUCCESSOR]
        self._policies = [term for term, (index,) in laws if index is _ACTION]
        self.values = [each for premise in plain if (each := self._valued(premise))]
        self._premises = [
            each for each in plain if each not in rows and getattr(each.left.value, "sort", "") != "solved"
        ]
        self.has_steps = any(_STEP in _mentioned(each.table) for each in self.values)
        self._extremes = list(dict.fromkeys(_extremes(parts_of([*problem.conditions, *self._premises]))))

    def at(self, term: Term, *cell: Formula) -> Formula:
        return self._meaning(term, Cell(bound=dict(zip(_INDICES, cell, strict=False))))

    def at_most_zero(self, gap: Gap) -> Fact:
        """That the gap is at most 0 at each step up to H, and each state. From then on that applies by itself."""
        p = self._p

        def step(h: Formula, s: Formula, worst: Formula, known: Callable[[Formula], Reason]) -> Reason:
            onward = partial(self._onward, h, s, lambda y: gap(h + 1, y) - worst, known)
            return [self._chosen(h, s, onward), _cancelled(gap(h, s))]

        if self.has_steps:
            shown = p.downward(H, lambda h: forall(S, lambda s: gap(h, s) <= 0))(
                lambda h, later, s: step(h, s, lift(0), later)
            )
            whole = p.have(forall(H + 1, S, lambda h, s: gap(h, s) <= 0), lambda h, s: shown(h, s))
        else:
            at_any = partial(gap, lift(0))
            worst, below = extreme("max", [S], at_any), never_passed(p, "max", [S], at_any)
            (s,), discounts = attained(p, "max", [S], at_any), {self.at(each.discount) for each in self.values}
            p.have(worst <= 0, lambda: step(lift(0), s, worst, below), [product(1 - each, worst) for each in discounts])
            whole = p.have(forall(S, lambda s: at_any(s) <= 0), below)
        p.keep(whole)
        return whole

    def shows(self, condition: Condition) -> Reason:
        """Reasons for a bound or an equation between values, or between values of actions."""
        left, indices = _opened(condition.left, _mentioned(*condition.parts), "max")
        sides = [left.args[0], -left.args[0]] if left.op == "abs" else [left]
        excesses = [each - condition.right for each in sides] + [condition.right - left] * (
            condition.comparison == "eq"
        )
        found = [self._at_most_zero_somehow(self._of_states(each)) for each in excesses]
        named = [each.bound for each in condition.spans]

        def reasons(*values: Formula) -> Reason:
            cell = {**dict.fromkeys(_INDICES, lift(0)), **dict(zip(named, values, strict=True))}
            best = attained(
                self._p, "max", [_SIZES[each] for each in indices], partial(self._within, left, cell, indices)
            )
            cell = cell | dict(zip(indices, best, strict=True))
            h, s, a = (cell[each] for each in _INDICES[:3])
            return [self._used(*each, h, s, a) for each in found]

        return reasons

    def _used(self, gap: Gap, whole: Fact, h: Formula, s: Formula, a: Formula) -> Reason:
        """At one state, at one of its actions, and with more room than the remaining steps need."""
        here, onward = (partial(whole, *[step] * self.has_steps) for step in (h, h + 1))
        known = self._onward(h, s, partial(gap, h + 1), onward, a)
        room = [product(h, without(term, H)) for term, _ in summands(gap(h, s)) if H in factors(term)]
        return here(s), known, _cancelled(gap(h, s)), room

    def _at_most_zero_somehow(self, gap: Gap) -> tuple[Gap, Fact]:
        """A bound in H is often one in the steps that remain."""

        def remaining(h: Formula, s: Formula) -> Formula:
            counted = (
                (without(m, *[H] * (n := factors(m).count(H))) * (H - h) ** n, c) for m, c in summands(gap(h, s))
            )
            return sum((m * c for m, c in counted), lift(0))

        if self.has_steps and remaining(ONE, ONE) is not gap(ONE, ONE):
            with suppress(NotDerived):
                return remaining, self.at_most_zero(remaining)
        return gap, self.at_most_zero(gap)

    def _of_states(self, excess: Term) -> Gap:
        """With each value in place of its backup."""
        h, s, a = (variable(name, INTEGER, "comparison") for name in "hsa")
        whole = self.at(excess, h, s, a)
        for each in self.values if a in whole.free else ():
            backup, table = self.at(each.backup, h, s, a), self.at(each.table, h, s)
            for monomial, weight in (part for part in summands(backup) if table.args[0] in part[0].free):
                whole -= (backup - table) * dict(summands(whole)).get(monomial, 0) / weight
        if a in whole.free:
            raise NotDerived("it is no statement about values")
        return lambda at_step, at_state: substitution({h: at_step, s: at_state})(whole)

    def _onward(self, h: Formula, s: Formula, gap: Callable[[Formula], Formula], known: Reason, a: Formula) -> Fact:
        """All that is known of one action, as inequalities."""
        p, y = self._p, variable("y", INTEGER, "comparison")
        still = polynomial(each for each in summands(gap(y)) if y not in each[0].free)
        facts: list[Fact] = []
        for law, discount in pairs(self._laws, {self.at(each.discount) for each in self.values}):
            weight = partial(self.at, law, h, s, a)
            mean = series(S, lambda y, weight=weight: weight(y) * (gap(y) - still)) + still  # type: ignore[misc]
            below = p.have(mean <= 0, averaged(p, S, weight, lambda y: gap(y) <= 0, known))
            facts.append(p.have(discount * mean <= 0, below * discount))
        for premise in self._premises:
            facts += self._from_premise(premise, h, s, a)
        for whole in self._extremes:
            term, indices = _opened(whole, _mentioned(whole), whole.value)
            if _SUCCESSOR not in _mentioned(term):
                cell = dict(zip(_INDICES, (h, s, a), strict=False))
                inner = partial(self._within, term, cell, indices)
                bound = never_passed(p, whole.value, [_SIZES[each] for each in indices], inner)
                sides = (term, whole) if whole.value == "max" else (whole, term)
                facts += self._weakened(
                    Condition(sides[0], "le", sides[1]), (h, s, a), bound(*(cell[each] for each in indices))
                )
        for each in (each for each in self.values if each.choice != "add"):
            bound = never_passed(p, each.choice, [A], partial(self.at, each.backup, h, s))
            sides = (each.backup, each.table) if each.choice == "max" else (each.table, each.backup)
            facts.append(p.have(self.at(sides[0] <= sides[1], h, s, a), bound(a)))
        return p.have(conjunction(each.formula for each in facts))

    def _within(self, term: Term, cell: dict[Term, Formula], indices: Sequence[Term], *values: Formula) -> Formula:
        return self._meaning(term, Cell(bound=cell | dict(zip(indices, values, strict=True))))

    def _from_premise(self, premise: Condition, h: Formula, s: Formula, a: Formula) -> Iterator[Fact]:
        if _SUCCESSOR not in _mentioned(*premise.parts):
            yield from self._weakened(premise, (h, s, a), None)
        elif premise.comparison == "eq":  # two MDPs move alike
            for each in self.values:
                gap, onward = (
                    partial(self.at, premise.left - premise.right, h, s, a),
                    partial(self.at, each.table, h + 1),
                )
                equal = forall(S, lambda y, gap=gap, onward=onward: (gap(y) * onward(y)).equals(0))
                same = self._p.sum(equal).formula.args[0] * self.at(each.discount)
                yield self._p.have((same <= 0) & (same >= 0), self._p.sum(equal) * self.at(each.discount))

    def _weakened(self, known: Condition, cell: Sequence[Formula], reason: Reason) -> Iterator[Fact]:
        left, right = known.left, known.right
        relations = [side <= right for side in ([left.args[0], -left.args[0]] if left.op == "abs" else [left])]
        for each in relations + [right <= left] * (known.comparison == "eq"):
            yield self._p.have(self.at(each, *cell), reason)

    def _chosen(self, h: Formula, s: Formula, onward: Callable[[Formula], Fact]) -> Reason:
        """What is known of every action holds in the mean under each policy, and at each best action."""
        p, any_action = self._p, self._p.fresh(INTEGER)
        with p.supposing((any_action >= 0) & (any_action < A)) as closed:
            known = closed(onward(any_action))

        def at(a: Formula) -> Fact:
            return known.where({any_action: a})

        means = [
            averaged(p, A, partial(self.at, each, h, s), lambda a: at(a).formula.args[1], at) for each in self._policies
        ]
        for each in self._premises:  # one that holds the policy's weights already, as being greedy does
            if each.comparison != "lt" and not set(self._policies).isdisjoint(canonical.walk(each.holds)):
                means.append(p.sum(forall(A, partial(self.at, each.holds, h, s))))
        choices = [(each.choice, each.backup) for each in self.values if each.choice != "add"]
        opened = ((each.value, *_opened(each, _mentioned(each), each.value)) for each in self._extremes)
        choices += [(choice, term) for choice, term, indices in opened if indices == [_ACTION]]
        return [means, [at(*attained(p, choice, [A], partial(self.at, term, h, s))) for choice, term in choices]]

    def _valued(self, premise: Condition) -> Valued | None:
        table, choice = premise.left, premise.right
        if (
            table.op != "entry"
            or table.value.sort != "solved"
            or choice.op != "series"
            or choice.args[3] is not CELLS[canonical.ACTION].last
        ):
            return None
        term = canonical.substitute(choice.args[0], {choice.args[1]: _ACTION})
        backup = canonical.multiply(each for each in canonical.operands_of("mul", term) if each not in self._policies)

        def is_onward(part: Term) -> bool:
            return any(each.value == table.value for each in canonical.walk(part) if each.op == "entry")

        onward = next(filter(is_onward, canonical.operands_of("add", backup)), None)
        discount = onward and canonical.multiply(
            each for each in canonical.operands_of("mul", onward) if not is_onward(each)
        )
        return Valued(table, backup, choice.value, discount) if discount and not _mentioned(discount) else None


def _mentioned(*terms: Term) -> set[Term]:
    return {each for each in canonical.walk(*terms) if each in _INDICES}


def _is_a_row(premise: Condition) -> bool:
    left = premise.left
    is_sum = (left.op, left.value, premise.comparison) == ("series", "add", "eq") and left.args[0].op == "entry"
    return is_sum and premise.right is canonical.term(1) and len(_opened(left, _mentioned(left))[1]) == 1


def _extremes(terms: Sequence[Term]) -> Iterator[Term]:
    for whole in canonical.outermost(terms, _is_an_extreme):
        term, indices = _opened(whole, _mentioned(whole), whole.value)
        if indices:
            yield from (whole, *_extremes([term]))


def _is_an_extreme(term: Term) -> bool:
    """One that reads no index but those of the cell."""
    indices = (each for each in canonical.free_inputs(term) if "index " in each.value.name and not each.value.own)
    return term.op == "series" and term.value in ("min", "max") and next(indices, None) is None


def _opened(term: Term, taken: set[Term], reducer: str = "add") -> tuple[Term, list[Term]]:
    """The term inside some reductions over the cells, in the standard indices; and those indices."""
    fitting = (e.bound for e in CELLS.values() if e.bound not in taken and term.args[2:] == (e.first, e.last))
    if (term.op, term.value) != ("series", reducer) or not (index := next(fitting, None)):
        return term, []
    inner, indices = _opened(canonical.substitute(term.args[0], {term.args[1]: index}), {*taken, index}, reducer)
    return inner, [index, *indices]


def _cancelled(value: Formula) -> Reason:
    """That each divisor cancels."""
    divisors = ((term, each) for term, _ in summands(value) for each in factors(term) if each.op == "inv")
    return [axiom("inverse", x=each.args[0]) * without(term, each) for term, each in divisors]
