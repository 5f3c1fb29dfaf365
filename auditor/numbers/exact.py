"""Reading numbers exactly, as they were typed."""

import math
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational, Real
from typing import TypeAlias

from auditor.errors import InputError

Number: TypeAlias = int | float | str | Fraction | Decimal

# Keeps every number inside the range of a float, and stops 1e999999999 from being expanded.
MAX_EXPONENT = 300
MAX_LENGTH = 2000
# A float with more digits than this came out of a division or a function, and was not typed.
TYPED_DIGITS = 12
LONGEST_QUOTED = 40

_LARGEST = 10**MAX_EXPONENT
_ANY_FIX = 'write a fraction in quotes, as "1/3", and take sqrt, log, exp and e from auditor'


class Rounded(float):
    """A float that remembers the value that it was rounded from. A formula gets that ``true`` value, if it is known."""

    true: Fraction | None

    @classmethod
    def of(cls, rounded: float, true: Fraction | None) -> float:
        """The float with its true value attached, or unchanged if `true_value` would give that anyway."""
        apparent = true_value(float(rounded))
        if true == apparent or (apparent is None and type(rounded) is not float):  # numpy's keep their methods
            return rounded
        number = cls(rounded)
        number.true = true
        return number

    def __neg__(self) -> float:
        return Rounded.of(-float(self), None if self.true is None else -self.true)

    def __abs__(self) -> float:
        return -self if self < 0 else self


def true_value(number: object) -> Fraction | None:
    """What a plain number stands for, if that is known. A float stands for itself if it is a short decimal."""
    if isinstance(number, Rounded):
        return number.true
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    is_typed = isinstance(number, float) and math.isfinite(number) and significant_digits(number) <= TYPED_DIGITS
    return Fraction(str(number)) if is_typed else None


def exact(number: object) -> Fraction:
    """The rational that a number or a string spells. A float counts as its shortest decimal.

    >>> exact(0.1), exact("2/3"), exact("1e-3")
    (Fraction(1, 10), Fraction(2, 3), Fraction(1, 1000))
    """
    if isinstance(number, bool) or not isinstance(number, str | Decimal | Real):
        raise InputError(f"{brief(number)} is not a number")
    if isinstance(number, Rational):
        value = Fraction(int(number.numerator), int(number.denominator))
    else:
        value = _parse(str(number))
    if abs(value.numerator) > value.denominator * _LARGEST:
        raise InputError(f"a number is larger than the limit of 1e{MAX_EXPONENT}")
    return value


def typed(number: object) -> Fraction:
    """The one reader of numbers in formulas and constants. A float counts only if it is a short decimal.

    >>> typed(1.4), typed("1/3")
    (Fraction(7, 5), Fraction(1, 3))
    """
    if isinstance(number, Rounded) and significant_digits(number) <= TYPED_DIGITS:
        if number.true is None:
            raise InputError(f"Python has rounded a number to {number}; {_ANY_FIX}")
        return number.true
    value = exact(number)
    is_float = isinstance(number, Real) and not isinstance(number, Rational)
    if is_float and significant_digits(number) > TYPED_DIGITS:
        near = value.limit_denominator(10_000)
        fix = f'write "{near}", with the quotes' if float(near) == float(value) else _ANY_FIX
        raise InputError(f"the float {number} is not exact; {fix}")
    return value


def significant_digits(number: object) -> int:
    """How many significant digits a decimal has. A float counts as its shortest decimal."""
    return len(Decimal(str(number)).normalize().as_tuple().digits)


def whole(number: object) -> int:
    """The integer that a number spells, so that 4.0 and "4" count as 4."""
    value = exact(number)
    if value.denominator != 1:
        raise InputError(f"{brief(number)} is not a whole number")
    return value.numerator


def spelled(value: Fraction) -> int | str:
    """A rational as JSON that `exact` reads back."""
    return value.numerator if value.denominator == 1 else str(value)


def brief(value: object) -> str:
    """A value as a message can quote it: on one line, and short."""
    text = repr(value) if isinstance(value, str) else " ".join(str(value).split())
    return text if len(text) <= LONGEST_QUOTED else text[: LONGEST_QUOTED - 3] + "..."


def _parse(text: str) -> Fraction:
    if len(text) > MAX_LENGTH:
        raise InputError(f"{brief(text)} is longer than the limit of {MAX_LENGTH} characters")
    try:
        parts = [Decimal(part) for part in text.split("/", maxsplit=1)]
    except InvalidOperation:
        raise InputError(f'{brief(text)} is not a number; write it like 0.25 or "1/4"') from None
    if not all(part.is_finite() for part in parts):
        raise InputError(f"{text} is not a finite number")
    if any(part and abs(part.adjusted()) > MAX_EXPONENT and "e" in text.lower() for part in parts):
        raise InputError(f"{brief(text)} is outside the limits of 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT}")
    if len(parts) == 2 and not parts[1]:
        raise InputError(f"{brief(text)} divides by zero")
    return Fraction(parts[0]) / Fraction(parts[1] if len(parts) == 2 else 1)


def decimal(number: str) -> str:
    """A fraction as a decimal, if that is short and exact.

    >>> decimal("99/25"), decimal("2/3")
    ('3.96', '2/3')
    """
    short = f"{float(Fraction(number)):.6g}"
    return short if Fraction(short) == Fraction(number) else number
