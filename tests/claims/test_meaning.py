"""A draft means what it says, whatever Python or a simplifier would make of it."""

import pytest

import auditor
from auditor import DeclarationError, audit

PRELUDE = """
x, y, c = reals("x y c")
m, i, j = integers("m i j")
UNIT = [least_reward >= 0, largest_reward <= 1]
agent = Agent("plain", bonus=per_visit, assumes=UNIT)
short = Domain(episodes=50)
"""


def declared(source):
    names = {name: getattr(auditor, name) for name in auditor.__all__}
    *before, last = source.split("; ")
    exec(PRELUDE + "\n".join(before), names)
    return eval(last, names)


@pytest.mark.parametrize(
    ("verdict", "source"),
    [
        # == and != are relations.
        ("refuted", 'inequality("d", holds=indicator(m == 3) <= 0)'),
        ("refuted", 'inequality("d", given=[m != 1, m >= 0], holds=m >= 2)'),
        ("proved", 'inequality("d", given=[x == 2 * y], holds=x**2 == 4 * y**2)'),
        ("proved", 'inequality("d", given=[x > 1], holds=x != 0)'),
        ("refuted", 'structural("d", holds=where(step == 0, 1, 0) <= step)'),
        # A user's symbol is no built-in one.
        ("refuted", 'V = reals("V"); invariant("d", agent=agent, holds=value <= V, constants={V: 1}, on=short)'),
        ("refuted", 'h = reals("h"); structural("d", holds=step <= h, constants={h: 0})'),
        ("refuted", 'N = free_table("N", "pair"); sequence("d", holds=N <= visits, on=Domain(values={N: [1]}))'),
        # Decimals are exact, at any size.
        ("refuted", 'inequality("d", given=[m >= 1], holds=exp(0.25 * (m - 4000)) <= 1)'),
        ("proved", 'inequality("d", holds=x + 0.7 + 0.1 >= x + 0.8)'),
        ("refuted", 'inequality("d", holds=x + 1 + 1e-20 <= x + 1)'),
        # What is undefined somewhere is not proved, and is no counterexample there.
        ("undecided", 'inequality("d", holds=0 * log(x) <= 0)'),
        ("undecided", 'inequality("d", holds=y * x / x <= Abs(y))'),
        ("undecided", 'invariant("d", agent=agent, holds=1 / visits <= 1, on=short)'),
        ("undecided", 'asymptotic("d", agent=agent, measured=total(along(1 / visits)), order=episode)'),
        ("proved", 'inequality("d", given=[x > 0], holds=y * x / x <= Abs(y))'),
        ("refuted", 'inequality("d", holds=sqrt(x**2) <= x)'),
        # A range is the stated one.
        ("refuted", 'inequality("d", given=[m >= 0], holds=series(1, i, 0, m) <= m)'),
        ("proved", 'inequality("d", given=[m >= 1], holds=series(series(1, j, 1, i), i, 1, m) == m * (m + 1) / 2)'),
        ("proved", 'inequality("d", given=[m >= 1], holds=product(1 + 1 / i, i, 1, m) == m + 1)'),
        ("refuted", 'inequality("d", given=[m >= 1], holds=every(i**2 <= 2**i, i, 1, m))'),
        ("proved", 'structural("d", holds=sum_over_cells(1, "pair") == n_states * n_actions)'),
    ],
)
def test_the_verdict_is_that_of_the_formula_as_typed(verdict, source):
    assert audit(declared(source)).verdict == verdict


@pytest.mark.parametrize(
    "source",
    [
        'structural("d", holds=0 * backward(max_over_actions(1 / reward + P(next_step))) <= 0)',
        'structural("d", holds=log(reward) - log(reward) <= 0)',
        'invariant("d", agent=Agent("a", bonus=log(visits - 1)), holds=value <= horizon, on=short)',
        'invariant("d", agent=Agent("a", bonus=sqrt(log(delta) + 5)), holds=q_value <= horizon, on=short)',
        'inequality("d", holds=0 * E(1 / random_variable("X")) <= 0)',
    ],
)
def test_a_proof_hides_no_undefined_part(source):
    assert audit(declared(source)).verdict not in ("proved", "refuted")


@pytest.mark.parametrize(
    ("source", "fix"),
    [
        ('H = reals("H"); structural("d", holds=optimal_value <= H)', "use `horizon` if you mean it"),
        ('d = reals("delta"); structural("d", holds=d <= 1)', "built-in `delta`"),
        ('inequality("d", holds=x <= integers("x"))', "both called x"),
        ('inequality("d", holds=x <= 1, constants={c: 1})', "constant c"),
        ('invariant("d", agent=Agent("a", bonus=c, constants={c: 1}), holds=value <= c, constants={c: 2})', "rename"),
        ('structural("d", holds=sum_over_cells(horizon) <= 1)', "state the range"),
        ('structural("d", holds=sum_over_cells(optimal_q + step) <= sum_over_cells(step))', "smaller range"),
        ('inequality("d", holds=literal(1e300) * 1e300 * x <= x)', "outside the limits"),
        ('structural("d", holds=P(reward) <= 1)', "max_over_actions"),
        ('structural("d", holds=P(next_step) <= 1)', "inside backward"),
        ('structural("d", holds=visits <= 1)', "`visits` belongs to a run"),
        ('invariant("d", agent=agent, holds=total(visits) <= 1)', "along"),
        ('invariant("d", agent=agent, holds=in_path.subs(gap, 1 / episode) <= 1)', "fixed beforehand"),
    ],
)
def test_what_has_no_one_meaning_is_refused_with_the_fix(source, fix):
    with pytest.raises(DeclarationError, match=fix):
        declared(source)


def test_plain_numbers_in_a_draft_lose_nothing_before_a_formula_gets_them(cli, draft):
    draft("""
        assert 1 + 1e-18 == 1.0 and isinstance(2**3 + 1, int) and "a" * 2 == "aa"
        inequality("d.sum", given=[x >= 0], holds=1 + 1e-18 + x > 1)
        inequality("d.tiny", given=[x > 0], holds=(1 + 1e-18 - 1) * x <= 0)
        inequality("d.constant", given=[x >= 0], holds=y < 1 + x, constants={y: 1 - 10**-20})
    """)
    findings = cli("check", "draft.py", "--json").json["findings"]
    assert [each["verdict"] for each in findings] == ["proved", "proved", "refuted"]
