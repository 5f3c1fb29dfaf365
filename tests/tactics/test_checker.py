from fractions import Fraction

import pytest

from auditor.numbers.polynomials import Polynomial
from auditor.tactics.certificates.checker import Invalid, Mean, Obligation, Split, Square, Sum, Summand, check
from auditor.tactics.certificates.squares import find_squares

x, y, X = map(Polynomial.of, "xyX")
NONE = frozenset()


def obligation(goal, *premises, nonnegative=NONE):
    return Obligation(goal, premises, NONE, frozenset(nonnegative), frozenset("X"), ("P",))


def one(*factors, weight=1, powers=()):
    return Sum((Summand(Fraction(weight), powers, factors),))


def test_sound_proofs_pass():
    mean = Polynomial.of("P[X]")
    check(obligation(x - x * x, x, -x + 1), one(x, -x + 1))
    check(obligation(Polynomial.of("P[X^2]") - mean * mean), one(Mean("P", (Square(X - mean),))))
    check(obligation(x * x), Split(x, one(x, x), one(-x, -x)))
    with pytest.raises(Invalid, match="residual"):
        check(obligation(x - x * x, x, -x + 1), one(x, -x + 1, weight="1000001/1000000"))


@pytest.mark.parametrize(
    ("goal", "proof", "cause"),
    [
        (obligation(-x, x), one(x, weight=-1), "negative"),
        (obligation(x), one(x), "not a premise"),
        (obligation(x * y, x), one(x, powers=(("y", 1),)), "negative"),
        (obligation(y, x * y, nonnegative="x"), one(x * y, powers=(("x", -1),)), "negative"),
        (obligation(Polynomial.of("Q[X]"), X), one(Mean("Q", (X,))), "not a probability law"),
        (obligation(Polynomial.of("P[X]")), Split(X, one(Mean("P", (X,))), one()), "next state"),
        (obligation(x), Split(x, one(x), one(x)), "not a premise"),
        (obligation(x, y), Sum((), contradictory=True), "residual"),
    ],
)
def test_unsound_proofs_fail(goal, proof, cause):
    with pytest.raises(Invalid, match=cause):
        check(goal, proof)


@pytest.mark.parametrize(
    "goal", [x * x - x * y * 6 + y * y * 9, x * x * x * x * 2 + x * x * x * y * 2 - x * x * y * y + y * y * y * y * 5]
)
def test_a_sum_of_squares_is_found_and_exact(goal):
    proof = find_squares(obligation(goal))
    check(obligation(goal), proof)
    assert any(isinstance(factor, Square) for summand in proof.summands for factor in summand.factors)


def test_no_sum_of_squares_is_found_for_a_false_goal():
    assert find_squares(obligation(x * x - x * y * Fraction(601, 100) + y * y * 9)) is None
