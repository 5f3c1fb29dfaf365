"""The weights by which facts add up to a goal are found, and a goal that does not follow is never shown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.logic.formulas import variable
from auditor.logic.notation import Max, Min, indicator, sqrt
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.known import assumed
from auditor.tactics.combining.linear import Linear
from auditor.tactics.combining.tactic import by_multiples

u, v, x, y, z = (variable(name) for name in "uvxyz")
H, N = variable("H", INTEGER), variable("N", INTEGER)


def follows(goal, facts):
    known = by_multiples(goal, facts, Linear(map(assumed, facts)))
    return known is not None and known.sequent.conclusion is goal and known.sequent.hypotheses <= set(facts)


# The last fact of each row is needed.
ROWS = {
    "a weight": (u * x / H <= u * y / H, [H >= 1, x <= y, u >= 0]),
    "a chain of weights": (u * x <= v * z, [u >= 0, z >= 0, x <= y, y <= z, u <= v]),
    "a divisor": (x <= y / H, [H * x <= y, H >= 1]),
    "a weight that is a fact": ((1 - u) * x <= (1 - u) * y, [x <= y, u <= 1]),
    "a larger size": (H * x <= H**3 * N * x, [H >= 1, x >= 0, N >= 1]),
    "an equation": (x * u + y * u <= u, [(x + y).equals(1)]),
    "a minimum": (u * Min(x, y) <= u * z, [u >= 0, y <= z]),
    "an indicator": (indicator(N > 0) * x * u <= u * y, [u >= 0, y >= 0, (N > 0) >> (x <= y)]),
    "a count that is not 0": (N * x / Max(N, 1) <= y, [x <= y, N > 0]),
    "a root": (sqrt(x + y) ** 2 * u <= u * x + u * y, [x + y >= 0]),
    "a strict bound": (u * x < u * y, [x < y, u >= 0, u > 0]),
    "a premise with a product": (z <= 0, [(u * x <= u * y) >> (z <= 0), u >= 0, x <= y]),
}


@pytest.mark.parametrize("name", ROWS)
def test_a_goal_follows_from_its_facts_and_not_from_fewer(name):
    goal, facts = ROWS[name]
    assert follows(goal, facts)
    assert not follows(goal, facts[:-1])


TERMS = st.lists(st.tuples(st.integers(1, 5), st.sampled_from([u, v, H, u * H, v / H])), min_size=2, max_size=2)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(TERMS)
def test_any_sum_of_multiples_is_found_and_none_that_falls_short(terms):
    sides = [y - x, z - H * y]
    facts = [u >= 0, v >= 0, H >= 1, *(side >= 0 for side in sides)]
    whole = sum(side * weight * times for side, (times, weight) in zip(sides, terms, strict=True))
    assert follows(whole >= 0, facts)
    assert not follows(whole >= "1/1000000000", facts)
