"""A step that papers leave unsaid: what holds at each action, next state or index holds in the mean or the sum.

The prover can find this step, but it has to search for it. Here the indices of the cell tell where to look.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from auditor.logic.formulas import Formula, abstracted, conjuncts, factors, function, summands, variable
from auditor.logic.notation import between, series
from auditor.logic.runs import A, O, S
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, assume, discharge, generalise, instantiate
from auditor.logic.sorts import INTEGER
from auditor.proofs.language.known import Known, peeled, without_hypothesis
from auditor.proofs.language.translation import INDICES
from auditor.proofs.sums import best_index, maximum, minimum
from auditor.tactics.base.ranges import range_of
from auditor.tactics.laws import scaled, times, without
from auditor.tactics.matching import parts
from auditor.tactics.proof import sum_is_nonnegative
from auditor.terms.axes import Axis

_OUTCOME = variable("outcome", INTEGER, "mean")
_UNWEIGHTED = function([INTEGER], lambda _: 1)
_STEP, _STATE, _ACTION, _SUCCESSOR = (INDICES[axis] for axis in (Axis.STEP, Axis.STATE, Axis.ACTION, Axis.SUCCESSOR))

Shower = Callable[[Formula, Sequence[Sequent]], Sequent]
"""Derives a goal that takes little work, with some more facts. Raises `NotDerived`."""


class _Terms(NamedTuple):
    """So many terms, each a weight times a ``side``. By the ``reasons``, that is not negative where it has weight."""

    weight: Formula
    side: Formula
    size: Formula
    reasons: Sequence[Sequent]

    @property
    def total(self) -> Formula:
        return series(self.size, abstracted([_OUTCOME], self.weight(_OUTCOME) * self.side))


def means(facts: Sequence[Known], plain: Sequence[Sequent], wanted: Sequence[Formula], show: Shower) -> list[Sequent]:
    """The means of some facts, as far as they speak of a sum in the ``wanted`` statements.

    The distributions are those whose weights add up to 1 by one of the ``plain`` facts. A plain sum counts as a
    mean too, with the weights 1.
    """
    sums = dict.fromkeys(part for statement in wanted for part in parts(statement) if part.op == "sum")
    rows = list(dict.fromkeys(row for fact in plain for row in _rows(fact.conclusion)))
    unweighted = dict.fromkeys((_UNWEIGHTED, total.args[1]) for total in sums)
    candidates = [
        _Terms(weight, side, size, [instance])
        for weight, size in (*rows, *unweighted)
        for known in facts
        for instance in _at_each_outcome(known, size)
        for side in _sides(peeled(instance.conclusion)[1])
    ]
    found = []
    for terms in (*candidates, *(terms for total in sums for terms in _by_its_extremes(total))):
        weights = series(terms.size, terms.weight)
        if any(part in sums and part is not weights for part in parts(terms.total)):
            with suppress(NotDerived):
                found.append(_added_up(terms, show))
                if (terms.weight, terms.size) in rows:  # a constant times weights that add up to 1
                    multiples = (
                        without(term, weights) for term, _ in summands(terms.total) if weights in factors(term)
                    )
                    found += [scaled(weights - 1, multiple) for multiple in multiples]
    return list(dict.fromkeys(found))


def at_extremes(facts: Sequence[Known], wanted: Sequence[Formula], show: Shower) -> list[Sequent]:
    """Some facts at the index where a minimum or a maximum in the ``wanted`` statements is attained."""
    found = []
    for whole in filter(None, map(range_of, dict.fromkeys(part for goal in wanted for part in parts(goal)))):
        instances = [instance for known in facts for instance in _at_each_outcome(known, whole.size)]
        if instances and whole.op in ("min", "max"):
            with suppress(NotDerived):
                lemma = (maximum if whole.op == "max" else minimum)(n=whole.size, f=whole.term).sequent
                found.append(without_hypothesis(lemma, show(whole.size >= 1, [])))
                place = best_index(whole.op, whole.size, whole.term)
                found += [instantiate(instance, {_OUTCOME: place}) for instance in instances]
    return found


def _by_its_extremes(total: Formula) -> Iterator[_Terms]:
    """A maximum in the term of a sum, such as |x|, is at least each of its operands. A minimum is at most each."""
    term, size = total.args[0](_OUTCOME), total.args[1]
    for extreme in (factor for factor in factors(term) if factor.op in ("min", "max")):
        weight, sign = abstracted([_OUTCOME], without(term, extreme)), 1 if extreme.op == "max" else -1
        yield from (_Terms(weight, sign * (extreme - operand), size, []) for operand in extreme.args)


def _rows(statement: Formula) -> Iterator[tuple[Formula, Formula]]:
    """The weights and their number, if a statement concludes that they add up to 1."""
    _, relation = peeled(statement)
    for term, _ in summands(relation.args[0]) if relation.op == "zero" else ():
        if term.op == "sum" and relation is term.equals(1):
            yield term.args[0], term.args[1]


def _at_each_outcome(known: Known, size: Formula) -> Iterator[Sequent]:
    """A fact at any one index of a range of this size, action or next state. The last belongs to the next step."""
    ranges = [(index, first) for index, first, last in _ranges(known) if last - first + 1 is size]
    if ranges:
        yield from (known.at({index: first + _OUTCOME}) for index, first in ranges)
    elif size not in (A, S, O):
        return
    elif size is A:
        if _ACTION in known.variables:
            yield known.at({_ACTION: _OUTCOME})
    elif _SUCCESSOR in known.variables:
        yield known.at({_SUCCESSOR: _OUTCOME})
    elif _STATE in known.variables and _ACTION not in known.variables:
        yield known.at({_STATE: _OUTCOME, _STEP: _STEP + 1})


def _ranges(known: Known) -> Iterator[tuple[Formula, Formula, Formula]]:
    """Each index of `every` or of a block that a fact goes over, with its first and last value."""
    for index in (index for index in known.variables if index.value[1] == "index"):
        premises, _ = peeled(known.at({}).conclusion)
        rooms = [premise.args[0] for premise in premises if premise.op == "nonnegative"]
        firsts = [index - room for room in rooms if index not in (index - room).free]
        lasts = [index + room for room in rooms if index not in (index + room).free]
        yield from ((index, first, last) for first in firsts for last in lasts)


def _sides(relation: Formula) -> Iterator[Formula]:
    """Numbers that are not negative if a relation holds. A bound on a maximum, as on |x|, is one on each operand."""
    for part in conjuncts(relation):
        if part.op == "zero":
            yield from (part.args[0], -part.args[0])
        elif part.op in ("nonnegative", "positive"):
            (side,) = part.args
            yield side
            for term, weight in summands(side):
                if term.op == "max" and weight < 0:
                    yield from (side + weight * (operand - term) for operand in term.args)


def _added_up(terms: _Terms, show: Shower) -> Sequent:
    """Derive that the total of some terms is not negative."""
    limits, weight, side = conjuncts(between(_OUTCOME, terms.size)), terms.weight(_OUTCOME), terms.side
    at_one = show((weight >= 0) & ((weight > 0) >> (side >= 0)), [*terms.reasons, *map(assume, limits)])
    weighted = arithmetic(weight * side >= 0, [at_one, times(weight, side)], False)
    at_each = generalise(discharge(weighted, limits), [_OUTCOME])
    lemma = sum_is_nonnegative(f=abstracted([_OUTCOME], weight * side), n=terms.size)
    return without_hypothesis(lemma.sequent, at_each)
