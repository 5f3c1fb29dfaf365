"""What is known of a term all along the tail of a range with no end, by whichever method shows it."""

from contextlib import suppress

from flint import arb

from auditor.numbers.balls import Ball
from auditor.replay.expansions import Expansions
from auditor.replay.orders import Orders
from auditor.replay.tails import OutOfReach, Tail, TailMethod, require
from auditor.terms.canonical import Term

# The first is quick and knows geometric terms, but its balls are often wide. In the second, leading terms can cancel.
METHODS: tuple[type[TailMethod], ...] = (Orders, Expansions)

# No other method is tried once the radius of a ball is at most this share of its centre, or is negligible anyway.
NARROW_SHARE = 1e-2
NEGLIGIBLE_RADIUS = 1e-12


def rest_of(series: Term, tail: Tail) -> Ball:
    """The sum, product or extreme of a series' terms along the tail. A sum may be infinite."""
    enclosures = []
    for method in METHODS:
        with suppress(OutOfReach):
            enclosures.append(_reduced(series, method(tail)))
            if not _is_wide(arb(enclosures[-1])):
                break
    require(enclosures)
    return min(enclosures, key=lambda ball: float(arb(ball).rad()))


def is_true(relation: Term, tail: Tail) -> bool:
    """Whether a relation holds all along the tail. False means only that this is not shown."""
    with suppress(OutOfReach):
        return Orders(tail).truth(relation)
    return False


def is_positive(term: Term, tail: Tail) -> bool:
    """Whether a term is defined and above 0 all along the tail. False means only that this is not shown."""
    for method in METHODS:
        with suppress(OutOfReach):
            if method(tail).is_positive(term):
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


def _reduced(series: Term, method: TailMethod) -> Ball:
    body = series.args[0]
    if series.value == "add":
        return method.sum(body)
    if series.value == "mul":
        return method.product(body)
    return method.range(body)


def _is_wide(ball: arb) -> bool:
    return bool(ball.rad() > NARROW_SHARE * abs(ball.mid()) + NEGLIGIBLE_RADIUS)
