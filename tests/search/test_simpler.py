"""How long a counterexample's numbers are taken to be."""

from fractions import Fraction

import pytest

import auditor as a
from auditor.search.spaces.points.simpler import length_of


def test_a_number_that_is_too_long_to_print_has_a_length():
    plain, with_zeros = (length_of([Fraction(number)]) for number in (10**5000 + 1, 10**5000))
    assert plain == pytest.approx(5000, abs=2)
    assert with_zeros < plain / 2


def test_a_search_gets_past_very_long_powers():
    r, x, y = a.reals("r a b")
    claim = a.inequality("d.a", given=[r > 0, x >= 0, y >= 0, x <= y**r], holds=x ** (1 / r) <= y)
    assert a.audit(claim).stands
