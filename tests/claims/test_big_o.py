"""A big-O says that a constant exists. A proof finds one, and a family shows that there is none."""

from fractions import Fraction

import pytest

import auditor as a
from auditor import DeclarationError, big_o, inequality, sqrt

n, k, t = a.integers("n k t")
x, c = a.reals("x c")


def constant_of(finding):
    (constant,) = finding.constants
    return Fraction(constant.proved)


def test_it_prints_as_typed():
    assert str((n + 1 == big_o(n)).relation) == "n + 1 = O(n)"
    assert str((x <= n + big_o(sqrt(n))).relation) == "x <= n + O(sqrt(n))"
    assert "O\\left(" in a.to_latex((n + 1 == big_o(n)).relation)


def test_the_constant_that_is_found_is_one():
    finding = a.audit(inequality("d.a", holds=(n + 1) ** 2 == n**2 + big_o(n, growing=n)))
    constant = constant_of(finding)
    assert finding.verdict == "proved"
    assert all(2 * size + 1 <= constant * size for size in range(1000) if size >= constant)


@pytest.mark.parametrize(
    ("holds", "verdict"),
    [
        (x**2 + x == big_o(x, growing=1 / x), "proved"),
        (-(n**2) <= big_o(n, growing=n), "proved"),
        (-(n**2) == big_o(n, growing=n), "undecided"),
        (n + 1 == big_o(n), "undecided"),
    ],
)
def test_sizes_and_sides_count(holds, verdict):
    assert a.audit(inequality("d.a", given=x > 0, holds=holds)).verdict == verdict


def test_only_the_big_o_is_about_large_sizes():
    assert a.audit(inequality("d.a", holds=[n + 1 == big_o(n, growing=n), n >= 1])).verdict == "undecided"


def test_a_family_disproves_a_false_one_and_not_a_true_one():
    false = inequality("d.a", holds=n == big_o(sqrt(n), growing=n))
    assert [said.topic for said in a.audit(false).notes] == ["constant.of-a-big-o"]
    assert a.audit(false.disproof(t, {n: 4 * t * t})).verdict == "proved"
    true = inequality("d.b", given=n <= 100, holds=n == big_o(1))
    assert a.audit(true.disproof(t, {n: t + 1})).verdict == "refuted"  # it leaves the premise


def test_a_variant_keeps_the_constant_only_with_a_big_o():
    claim = inequality("d.a", holds=n + 1 == big_o(n, growing=n))
    assert claim.variant("b", given=n >= 1).open_constants == ["C_O"]
    assert not claim.variant("c", holds=n + 1 >= n).constants


@pytest.mark.parametrize(
    "declare",
    [
        lambda: inequality("d.a", given=x == big_o(n), holds=x <= n),
        lambda: inequality("d.a", holds=a.when(x == big_o(n), x <= n)),
        lambda: inequality("d.a", holds=a.every(k == big_o(n), k, 1, n)),
        lambda: inequality("d.a", holds=x >= big_o(n)),
        lambda: inequality("d.a", holds=x != big_o(n)),
        lambda: inequality("d.a", holds=x <= 2 - big_o(n)),
        lambda: inequality("d.a", holds=x <= a.exp(big_o(n))),
        lambda: inequality("d.a", holds=x == big_o(n) + big_o(x)),
        lambda: inequality("d.a", holds=x == big_o(n), constants={"C_O": 3}),
        lambda: inequality("d.a", holds=a.reals("C_O") == big_o(n)),
        lambda: big_o(n, growing=3),
        lambda: inequality("d.a", holds=x <= n).disproof(t, {n: t}),
        lambda: inequality("d.a", holds=n == big_o(1)).disproof(t, {n: t / 2}),
        lambda: inequality("d.a", holds=c == big_o(1), constants={c: 2}).disproof(t, {c: t + 1}),
        lambda: inequality("d.a", holds=c == big_o(1), constants={c: 2}).disproof(c, {}),
    ],
)
def test_what_has_no_one_meaning_is_refused(declare):
    with pytest.raises(DeclarationError):
        declare()


def test_a_written_proof_gives_a_bound_from_which_the_constant_follows():
    claim = inequality("d.a", given=n >= 1, holds=n + 3 == big_o(n))
    claim.proof(lambda p: p.have(n + 3 <= 4 * n))
    finding = a.audit(claim)
    assert (finding.verdict, constant_of(finding) >= 4) == ("proved", True)


def test_a_claim_about_mdps_may_have_one():
    rewards = [a.least_reward >= 0, a.largest_reward <= 2]
    assert a.audit(a.structural("d.a", assuming=rewards, holds=a.reward <= big_o(1))).verdict == "proved"
