"""What arithmetic is told of exp and log. Both give a pair: an exponent, and the power that exp makes of it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from auditor.logic import enclosures, sequents
from auditor.logic.formulas import ONE, Formula, factors, summands
from auditor.logic.notation import exp, log
from auditor.tactics.base.context import Context
from auditor.tactics.base.known import Known, derived, follows
from auditor.tactics.base.lemma import Lemma
from auditor.tactics.base.polynomials import ZERO, atoms, content, linear_forms, sides, unknowns
from auditor.tactics.base.solver import Model
from auditor.tactics.lemmas import exponentials
from auditor.tactics.numbers.identities import LARGEST_POWER
from auditor.tactics.numbers.models import is_true_in, value_in
from auditor.tactics.numbers.signs import holds

MOST_EXPONENTS = 16
FARTHEST_POINT = Fraction(20)
_DENOMINATORS = (1, 2, 8, 64, 1024, 2**16)


class Exponent(NamedTuple):
    """``known`` says that exp of the value is the power."""

    value: Formula
    power: Formula
    known: Known


def basic_exponents(context: Context, among: Iterable[Formula]) -> dict[Formula, Exponent]:
    """The exponent of each logarithm and exponential among these, with the logarithms first."""
    found = {}
    for atom in sorted(among, key=lambda atom: atom.op != "log"):
        if atom.op == "exp":
            found[atom] = Exponent(atom.args[0], atom, follows(atom.equals(atom)))
        elif atom.op == "log" and (positive := holds(context, atom.args[0] > 0)):
            known = follows(exp(atom).equals(atom.args[0]), exponentials.exp_of_log(x=atom.args[0]), positive)
            found[atom] = Exponent(atom, atom.args[0], known)
    return found


def _combined(multiples: Iterable[tuple[Exponent, int]]) -> Exponent:
    whole = Exponent(ZERO, ONE, exponentials.exp_of_zero())
    for part, times in multiples:
        if times < 0:
            part = Exponent(
                -part.value, 1 / part.power, exponentials.negated.given(part.known, x=part.value, X=part.power)
            )
        for _ in range(abs(times)):
            whole = Exponent(
                whole.value + part.value, whole.power * part.power, _of_two(exponentials.added, whole, part)
            )
    return whole


def _of_two(lemma: Lemma, first: Exponent, second: Exponent) -> Known:
    return lemma.given(first.known, second.known, x=first.value, X=first.power, y=second.value, Y=second.power)


def dependencies(basic: Sequence[Exponent]) -> Iterator[Known]:
    """Where whole multiples of some exponents add up to 0, the same powers of their powers multiply to 1."""
    monomials = list(dict.fromkeys(monomial for exponent in basic for monomial, _ in summands(exponent.value)))
    columns = [{monomial: Fraction(times) for monomial, times in summands(exponent.value)} for exponent in basic]
    entries = [column.get(monomial, Fraction(0)) for monomial in monomials for column in columns]
    matrix = fmpq_mat(len(monomials), len(basic), [fmpq(entry.numerator, entry.denominator) for entry in entries])
    echelon, rank = matrix.rref()
    pivots = [next(column for column in range(len(basic)) if echelon[row, column]) for row in range(rank)]
    for column in sorted(set(range(len(basic))) - set(pivots)):
        shares = [echelon[row, column] for row in range(rank)]
        scale = math.lcm(*(int(share.q) for share in shares))
        multiples = [(basic[pivot], int(share * scale)) for pivot, share in zip(pivots, shares, strict=True)]
        if max(scale, *(abs(times) for _, times in multiples)) <= LARGEST_POWER:
            left, right = _combined([(basic[column], scale)]), _combined(multiples)
            yield follows(left.power.equals(right.power), left.known, right.known)


def compared_exponents(
    context: Context, basic: dict[Formula, Exponent], statements: Sequence[Formula]
) -> list[Exponent]:
    """The exponents that are worth comparing: 0, the basic ones, and the sums of them that the statements mention."""
    found = [_combined([]), *basic.values()]
    numbers = [side for statement in statements for side in sides(statement)]
    numbers += [atom.args[0] for atom in basic if atom.op == "exp"]
    has_an_exponential = any(atom.op == "exp" for atom in basic)
    for number in numbers:
        for form in linear_forms(number, lambda atom: atom.op == "log" and atom in basic):
            for scaled in dict.fromkeys([form / content(form), form]):
                multiples = [(basic[atom], times) for atom, times in summands(scaled)]
                if all(isinstance(times, int) and abs(times) <= LARGEST_POWER for _, times in multiples):
                    found.append(_combined(multiples))
                    if has_an_exponential:
                        found.append(_combined((part, -times) for part, times in multiples))
        for monomial, _ in summands(number):
            powers = [basic[factor] for factor in factors(monomial) if factor.op == "exp"]
            found.append(_combined((part, 1) for part in powers))
            if has_an_exponential and all(log(factor) in basic for factor in factors(monomial)):
                found.append(_combined((basic[log(factor)], 1) for factor in factors(monomial)))
    for atom, exponent in basic.items():  # a power of x, over x
        logarithms = [factor for factor in atoms(exponent.value) if factor in basic and factor.op == "log"]
        if atom.op == "exp" and len(logarithms) == 1 and logarithms[0].free:
            found.append(_combined([(exponent, 1), (basic[logarithms[0]], -1)]))
    for root in dict.fromkeys(atom for statement in statements for atom in unknowns(statement) if atom.op == "sqrt"):
        (square,) = root.args
        if square.free and log(square) in basic and (positive := holds(context, square > 0)):
            half = exponentials.with_a_root.given(positive, x=square, y=log(square) / 2)
            known = follows(exp(log(square) / 2).equals(root), half, _root_times_one(root))
            found.append(Exponent(log(square) / 2, root, known))
    by_value: dict[Formula, Exponent] = {}
    for exponent in found:
        by_value.setdefault(exponent.value, exponent)
    return list(by_value.values())[:MOST_EXPONENTS]


def _root_times_one(root: Formula) -> Known:
    return follows((root * exp(0)).equals(root), exponentials.exp_of_zero(), multiplying=True)


def overlooked_laws(model: Model, exponents: Sequence[Exponent]) -> Iterator[list[Known]]:
    """The laws about two exponents that fail in the model, in groups, with the simplest group first."""
    points = {exponent: (value_in(model, exponent.value), value_in(model, exponent.power)) for exponent in exponents}
    changing = [pair for pair in permutations(exponents, 2) if pair[0].value.free or pair[1].value.free]
    with_zero = [pair for pair in changing if ZERO in (pair[0].value, pair[1].value)]
    others = [pair for pair in changing if pair not in with_zero]
    unordered = [pair for pair in combinations(exponents, 2) if pair in changing]

    def failing(lemma: Lemma, pairs: Iterable[tuple[Exponent, Exponent]]) -> list[Known]:
        found = []
        for first, second in pairs:
            values = (*points[first], *points[second])
            if not is_true_in(dict(zip(exponentials.COMPARED, values, strict=True)), lemma.conclusion):
                found.append(_of_two(lemma, first, second))
        return sorted(found, key=lambda law: len(unknowns(law.statement)))

    yield failing(exponentials.monotone, unordered)
    yield failing(exponentials.tangent, with_zero)
    yield failing(exponentials.tangent, others)
    for pairs in (with_zero, others):
        for lemma in (exponentials.trapezoid, exponentials.bernstein, exponentials.cubic, exponentials.secant):
            yield failing(lemma, pairs)


def tangents_at(model: Model, exponents: Iterable[Exponent]) -> Iterator[Known]:
    """For each exponent that the model gives a wrong power, the tangents at a point that shows it."""
    for exponent in exponents:
        if not exponent.value.free:
            continue
        value, power = value_in(model, exponent.value), value_in(model, exponent.power)
        if power <= 0:
            continue
        places = [value, Fraction(math.log(power.numerator) - math.log(power.denominator))]
        places = [max(-FARTHEST_POINT, min(place, FARTHEST_POINT)) for place in places]
        points = ((Fraction(round(place * below), below), below) for below in _DENOMINATORS for place in places)
        for point, below in points:
            enclosed, low, high = enclosure(exp(point), 100 * below**2)
            tangents = exponentials.near_a_point.given(
                enclosed, exponent.known, x=point, low=low, high=high, y=exponent.value, Y=exponent.power
            )
            if not is_true_in(model, tangents.statement):
                yield tangents
                break


def enclosure(number: Formula, denominator: int) -> tuple[Known, Fraction, Fraction]:
    """That a number with no variables is between two fractions with this denominator, and those."""
    ends = enclosures.enclosure(number)
    assert ends
    denominator = min(denominator, enclosures.DENOMINATOR)
    low, high = (
        Fraction(rounded(end * denominator), denominator)
        for rounded, end in zip((math.floor, math.ceil), ends, strict=True)
    )
    return follows((number >= low) & (number <= high), derived(sequents.enclose(number))), low, high
