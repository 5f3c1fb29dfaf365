"""What is known of a term all along the tail of a range with no end."""

from contextlib import suppress

from flint import arb

from auditor.numbers.balls import Ball, is_finite
from auditor.replay.expansions import Expansions
from auditor.replay.tails import OutOfReach, Tail, require
from auditor.terms.canonical import Term

# An expansion with one part is quick, but its balls are often wide. In one with more, leading terms can cancel.
NUMBERS_OF_PARTS = (1, 6)

# No more parts are tried once the radius of a ball is at most this share of its centre, or is negligible anyway.
NARROW_SHARE = 1e-2
NEGLIGIBLE_RADIUS = 1e-12


def rest_of(series: Term, tail: Tail) -> Ball:
    """The sum, product or extreme of a series' terms along the tail. A sum may be infinite."""
    enclosures = []
    for n_parts in NUMBERS_OF_PARTS:
        with suppress(OutOfReach):
            enclosures.append(_reduced(series, Expansions(tail, n_parts)))
            if not _is_wide(arb(enclosures[-1])):
                break
    require(enclosures)
    return min(enclosures, key=lambda ball: float(arb(ball).rad()))


def is_true(relation: Term, tail: Tail) -> bool:
    """Whether a relation holds all along the tail. False means only that this is not shown."""
    with suppress(OutOfReach):
        return Expansions(tail, 1).truth(relation)
    return False


def is_positive(term: Term, tail: Tail) -> bool:
    """Whether a term is defined and above 0 all along the tail. False means only that this is not shown."""
    for n_parts in NUMBERS_OF_PARTS:
        with suppress(OutOfReach):
            multiple = Expansions(tail, n_parts).multiple(term)
            if is_finite(multiple) and multiple > 0:
                return True
    match term.op, term.args:
        case "add" | "mul" | "min" | "max" | "inv" | "sqrt" | "abs" | "times_pi", operands:
            return all(is_positive(operand, tail) for operand in operands)
        case "pow", [base, exponent]:
            return is_positive(base, tail) and _is_defined(exponent, tail)
        case "exp", [exponent]:
            return _is_defined(exponent, tail)
        case "log", [inner]:
            return is_positive(inner - 1, tail)
        case "series", [body, *_] if term.value in ("add", "mul"):
            with suppress(OutOfReach):
                later = tail.terms_to_come(term)
                return bool(tail.at(term, tail.start) > 0) and is_positive(body, later)
    return False


def _is_defined(term: Term, tail: Tail) -> bool:
    return is_positive(term, tail) or is_positive(-term, tail)


def _reduced(series: Term, expansions: Expansions) -> Ball:
    body = series.args[0]
    if series.value == "add":
        return expansions.sum(body)
    if series.value == "mul":
        return expansions.product(body)
    return expansions.range(body)


def _is_wide(ball: arb) -> bool:
    return bool(ball.rad() > NARROW_SHARE * abs(ball.mid()) + NEGLIGIBLE_RADIUS)
