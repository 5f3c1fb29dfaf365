"""The definitions of matrices in the logic, against numpy and plain fractions."""

import math
import random
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest

import auditor as a
from auditor.logic.formulas import EMPTY
from auditor.logic.goals import goal_of
from auditor.logic.meaning import Meaning
from auditor.terms.operators import Declined

d, i, j, k, n = a.integers("d i j k n")
V = a.matrix("V", d, d)

_OPERATIONS = {
    "product": lambda *factors: math.prod(factors),
    "inv": lambda x: 1 / Fraction(x) if x else 0,
    "indicator": int,
    "max": max,
    "nonnegative": lambda x: x >= 0,
    "positive": lambda x: x > 0,
    "zero": lambda x: x == 0,
    "not": lambda truth: not truth,
    "implies": lambda premise, conclusion: not premise or conclusion,
    "and": lambda *parts: all(parts),
    "sum": lambda term, count: sum(map(term, range(count))),
    "call": lambda table, *arguments: table(*arguments),
    "length": len,
    "entry": lambda listed, place: listed[place],
    "prefix": lambda listed, count: listed[:count],
    "extend": lambda listed, last: (*listed, last),
}


def value_of(formula, values, bound=()):
    """In fractions, by no rule. "For all" goes over the lists or the numbers that ``values`` has for its sort."""
    match formula.op:
        case "variable":
            return values[formula.value[0]]
        case "bound":
            return bound[formula.value]
        case "function":
            return lambda *arguments: value_of(formula.args[0], values, (*arguments, *bound))
    if formula is EMPTY:
        return ()
    operands = [value_of(operand, values, bound) for operand in formula.args]
    match formula.op:
        case "polynomial":
            return sum(times * operand for times, operand in zip(formula.value, operands, strict=True))
        case "all":
            return all(map(operands[0], values[formula.args[0].sort[0]]))
        case "recursion":
            base, step = operands

            def defined(count, *others):
                return step(lambda *rest: defined(count - 1, *rest), count, *others) if count > 0 else base(*others)

            return defined
    return _OPERATIONS[formula.op](*operands)


def case_of(rows, **others):
    return {
        "d": len(rows),
        "V": lambda row, column: rows[row - 1][column - 1],
        "history": list(product(range(-3, 4), repeat=len(rows))),
        "real": [Fraction(eighths, 8) for eighths in range(-40, 41)],
        **others,
    }


def drawn(size, seed):
    rng = random.Random(seed)
    return [[Fraction(rng.randint(-3, 3), rng.randint(1, 2)) for _ in range(size)] for _ in range(size)]


SQUARES = [drawn(size, seed) for size in (1, 2, 3, 4) for seed in range(3)] + [[[0, 1], [1, 0]], [[1, 2], [2, 4]]]


@pytest.mark.parametrize("rows", SQUARES)
def test_the_determinant_is_that_of_numpy(rows):
    expected = np.linalg.det(np.array(rows, dtype=float))
    assert float(value_of(Meaning()(a.det(V).term), case_of(rows))) == pytest.approx(expected, abs=1e-9)


def test_a_permutation_has_its_sign_as_its_determinant():
    formula = Meaning()(a.det(V).term)
    for order in permutations(range(3)):
        rows = [[int(column == place) for column in range(3)] for place in order]
        assert value_of(formula, case_of(rows)) == round(np.linalg.det(rows))


def test_the_inverse_is_that_of_numpy():
    rows, formula = [[0, 2, 1], [1, -1, 3], [4, 0, 1]], Meaning()(a.inverse(V)[i, j].term)
    entries = [[float(value_of(formula, case_of(rows, i=row, j=column))) for column in (1, 2, 3)] for row in (1, 2, 3)]
    assert np.allclose(entries, np.linalg.inv(rows))


SYMMETRIC = [[[2, 1], [1, 2]], [[1, 1], [1, 1]], [[1, 2], [2, 1]], [[0, 0], [0, 3]], [[-1, 0], [0, -2]], [[1]]]


@pytest.mark.parametrize("rows", SYMMETRIC)
def test_definiteness_is_the_sign_of_the_least_eigenvalue(rows):
    least = round(np.linalg.eigvalsh(rows)[0], 9)
    assert value_of(Meaning()(a.positive_definite(V).term), case_of(rows)) == (least > 0)
    assert value_of(Meaning()(a.positive_semidefinite(V).term), case_of(rows)) == (least >= 0)


def test_a_matrix_that_is_not_symmetric_is_not_definite():
    assert not value_of(Meaning()(a.positive_definite(V).term), case_of([[2, 1], [0, 2]]))


@pytest.mark.parametrize("rows", SYMMETRIC[:3])
@pytest.mark.parametrize(("eigenvalue", "place"), [(a.least_eigenvalue, 0), (a.largest_eigenvalue, -1)])
def test_only_the_true_eigenvalue_meets_its_definition(rows, eigenvalue, place):
    goal = goal_of(a.inequality("d.a", holds=eigenvalue(V) >= 0).problems[0])
    cases = [case_of(rows, **{"least eigenvalue": Fraction(halves, 2)}) for halves in range(-7, 4)]
    (case,) = [case for case in cases if value_of(goal.hypotheses[-1], case)]
    assert value_of(goal.meaning(eigenvalue(V).term), case) == round(np.linalg.eigvalsh(rows)[place])


def test_an_eigenvalue_that_changes_with_an_index_has_no_formula():
    W = a.indexed("W", d, d)
    for holds in (a.series(a.least_eigenvalue(W[k]), k, 1, n) >= 0, a.every(a.least_eigenvalue(W[k]) >= 0, k, 1, n)):
        with pytest.raises(Declined):
            goal_of(a.inequality("d.a", holds=holds).problems[0])


def test_two_matrices_have_two_eigenvalues():
    meaning = Meaning()
    one, other = (meaning(a.least_eigenvalue(square).term).free for square in (V, 2 * V))
    assert one != other
