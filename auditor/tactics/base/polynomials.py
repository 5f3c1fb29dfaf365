"""A number as a polynomial in its atoms: variables, entries, sums, and values of functions."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpq_mpoly_ctx

from auditor.logic.formulas import ONE, Formula, composed, factors, lift, polynomial, summands
from auditor.numbers.arithmetic import as_fraction

RELATIONS = ("nonnegative", "positive", "zero")
CONNECTIVES = ("and", "not", "implies")
FUNCTIONS = ("inv", "sqrt", "exp", "log", "floor")
CHOICES = ("min", "max", "indicator")
_ARITHMETIC = ("polynomial", "product", *RELATIONS, *CONNECTIVES, *CHOICES)
MOST_FACTORED_TERMS = 400

ZERO = lift(0)


def product_of(numbers: Iterable[Formula]) -> Formula:
    return math.prod(numbers, start=ONE)


def total_of(numbers: Iterable[Formula]) -> Formula:
    return polynomial(term for number in numbers for term in summands(number))


@lru_cache(1 << 15)
def atoms(number: Formula) -> tuple[Formula, ...]:
    """The factors of a number's monomials, each once."""
    return tuple(dict.fromkeys(factor for monomial, _ in summands(number) for factor in factors(monomial)))


@lru_cache(1 << 15)
def unknowns(formula: Formula) -> tuple[Formula, ...]:
    """What arithmetic takes for a number of its own in a formula, and the same inside each function's operand."""
    if formula.op not in (*_ARITHMETIC, *FUNCTIONS):
        return (formula,) if formula.op not in ("all", "same") else ()
    inner = [unknown for arg in formula.args for unknown in unknowns(arg)]
    return tuple(dict.fromkeys([*inner, formula] if formula.op in FUNCTIONS else inner))


def sides(statement: Formula) -> list[Formula]:
    """The numbers that a statement compares with 0."""
    if statement.op in RELATIONS:
        return [statement.args[0]]
    if statement.op in CONNECTIVES:
        return [side for part in statement.args for side in sides(part)]
    return []


def quotient(monomial: Formula, divisor: Formula) -> Formula | None:
    """One monomial over another, or None if that lacks one of its factors."""
    above, below = Counter(factors(monomial)), Counter(factors(divisor))
    return None if below - above else product_of((above - below).elements())


def divided(number: Formula, divisor: Formula) -> tuple[Formula, Formula]:
    """The a and b in number = a * divisor + b, for a monomial that divides no term of b."""
    multiples, others = [], []
    for monomial, coefficient in summands(number):
        rest = quotient(monomial, divisor)
        if rest is None:
            others.append((monomial, coefficient))
        else:
            multiples.append((rest, coefficient))
    return polynomial(multiples), polynomial(others)


def signed_parts(number: Formula) -> tuple[Formula, Formula]:
    """The a and b in number = a - b that have positive coefficients."""
    added = polynomial(term for term in summands(number) if term[1] > 0)
    return added, added - number


def linear_forms(number: Formula, is_chosen: Callable[[Formula], bool]) -> list[Formula]:
    """The sums of chosen atoms that stand before one and the same monomial, as a + b does in a x + b x."""
    forms: dict[Formula, Formula] = {}
    for monomial, coefficient in summands(number):
        for atom in filter(is_chosen, dict.fromkeys(factors(monomial))):
            rest, _ = divided(monomial, atom)
            forms[rest] = forms.get(rest, ZERO) + atom * coefficient
    return list(forms.values())


def content(number: Formula) -> Fraction:
    """The largest rational by which all the coefficients can be divided and stay whole."""
    coefficients = [Fraction(coefficient) for _, coefficient in summands(number)]
    above = math.gcd(*(coefficient.numerator for coefficient in coefficients))
    return Fraction(above, math.lcm(*(coefficient.denominator for coefficient in coefficients)))


@lru_cache(1 << 13)
def factored(number: Formula) -> tuple[Fraction, tuple[tuple[Formula, int], ...]]:
    """A rational, and irreducible polynomials with their powers, whose product is the number."""
    terms = list(summands(number))
    if not terms:
        return Fraction(0), ()
    if len(terms) == 1:
        monomial, coefficient = terms[0]
        return Fraction(coefficient), tuple(Counter(factors(monomial)).items())
    if len(terms) > MOST_FACTORED_TERMS:
        return Fraction(1), ((number, 1),)
    letters = sorted(atoms(number), key=lambda atom: atom.key)
    by_powers = {}
    for monomial, coefficient in terms:
        powers = Counter(factors(monomial))
        by_powers[tuple(powers[letter] for letter in letters)] = fmpq(coefficient.numerator, coefficient.denominator)
    scale, irreducibles = fmpq_mpoly_ctx.get(("x", len(letters)), "lex").from_dict(by_powers).factor()

    def monomial_of(powers: Iterable[int]) -> Formula:
        return product_of(letter ** int(power) for letter, power in zip(letters, powers, strict=True))

    found = []
    for irreducible, power in irreducibles:
        own_terms = ((monomial_of(powers), as_fraction(coefficient)) for powers, coefficient in irreducible.terms())
        found.append((polynomial(own_terms), int(power)))
    return as_fraction(scale), tuple(found)


def replaced(formula: Formula, values: Mapping[Formula, Formula]) -> Formula:
    """With values for some atoms, where they stand in arithmetic or in a function, but not in an index or a sum."""
    if formula in values:
        return values[formula]
    if formula.op not in (*_ARITHMETIC, *FUNCTIONS):
        return formula
    args = tuple(replaced(arg, values) for arg in formula.args)
    return formula if args == formula.args else composed(formula.op, args, formula.value)
