"""Families of numbers, endless ranges and matrices: their values against mpmath and numpy, and their verdicts."""

import contextlib
import io
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb

import auditor
from auditor import audit, inequality
from auditor.judge.examination import examine
from auditor.logic.goals import goal_of
from auditor.numbers.arithmetic import BALLS, FLOATS
from auditor.project.stored.witness_file import read_witness, write_witness
from auditor.proofs.foundations.reading import Reader
from auditor.replay.points import Point
from auditor.replay.tails import OutOfReach
from auditor.replay.witness import PointCase, Witness
from auditor.report.exports.script import to_script
from auditor.search.evidence import Budget
from auditor.search.replaying import replay
from auditor.terms.operators import Declined
from tests.soundness.valuation import valuation

NAMES = {name: getattr(auditor, name) for name in auditor.__all__}
NAMES |= dict(zip("n i j k d".split(), auditor.integers("n i j k d"), strict=True))
NAMES |= dict(zip("x y".split(), auditor.reals("x y"), strict=True)) | {name: auditor.indexed(name) for name in "zw"}
NAMES |= {"A": auditor.matrix("A", NAMES["d"], NAMES["d"]), "B": auditor.matrix("B", NAMES["d"], NAMES["d"])}
NAMES |= {"v": auditor.matrix("v", NAMES["d"]), "p": auditor.distribution("p"), "q": auditor.distribution("q")}
POINT = {"x": Fraction(9, 10), "y": Fraction(-3, 4), "n": Fraction(4)}
Z = {k: Fraction((-2) ** k, k + 3) for k in range(6)}
POINT |= {f"z[{k}]": value for k, value in Z.items()}


def typed(source):
    return eval(source, dict(NAMES))


@pytest.mark.parametrize(
    ("term", "plain", "first"),
    [
        ("1/k**2", lambda k: 1 / k**2, 1),
        ("1/(k + 7)**3 - 1/(2*k + 1)**2", lambda k: 1 / (k + 7) ** 3 - 1 / (2 * k + 1) ** 2, 0),
        ("k*x**k", lambda k: k * 0.9**k, 1),
        ("y**(2*k + 1)/sqrt(k + 1)", lambda k: (-0.75) ** (2 * k + 1) / mpmath.sqrt(k + 1), 0),
        ("x**k/factorial(k)", lambda k: 0.9**k / mpmath.factorial(k), 0),
        ("exp(-k**2/5000)", lambda k: mpmath.exp(-(k**2) / 5000), 0),
        ("exp(-k/300)*k**2", lambda k: mpmath.exp(-k / 300) * k**2, 0),
        ("log(k)/k**2", None, 1),
        ("Min(1, 50/k**2)", None, 1),
        ("product(1 - 3/(2 + j), j, 2, k)", None, 1),
        ("x**k*series(1/j, j, 1, k)", None, 1),
        ("x**k*z[k]", None, 0),
    ],
)
def test_the_ball_of_an_endless_sum_holds_its_value(term, plain, first):
    closed = {
        "log(k)/k**2": -mpmath.zeta(2, derivative=1),
        "Min(1, 50/k**2)": 7 + 50 * mpmath.zeta(2, 8),
        "product(1 - 3/(2 + j), j, 2, k)": 1.5,
        "x**k*series(1/j, j, 1, k)": 10 * mpmath.log(10),
        "x**k*z[k]": sum(0.9**k * float(value) for k, value in Z.items()),
        "1/k**2": mpmath.zeta(2),
        "1/(k + 7)**3 - 1/(2*k + 1)**2": mpmath.zeta(3, 7) - mpmath.pi**2 / 8,
    }
    expected = float(closed[term] if term in closed else mpmath.fsum(map(plain, range(first, 20_000))))
    found = arb(Point(BALLS, POINT)(typed(f"series({term}, k, {first}, oo)").term).item())
    assert found.overlaps(arb(expected, abs(expected) * 1e-11))
    assert found.rad() < abs(expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("product(1 - 1/k**2, k, 2, oo)", 0.5),
        ("largest(k*x**k, k, 0, oo)", 9 * 0.9**9),
        ("series(1/k, k, 1, oo)", np.inf),
        ("series(-1/x**k, k, 1, oo)", -np.inf),
    ],
)
def test_other_endless_ranges(source, expected):
    assert BALLS.floats(Point(BALLS, POINT)(typed(source).term)).item() == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("term", ["(-1)**k", "1/(k*log(k + 2)*log(log(k + 2))**2)", "series(x**(k - j), j, 0, k)"])
def test_a_rest_that_is_not_enclosed_has_no_value(term):
    with pytest.raises(OutOfReach):
        Point(BALLS, POINT)(typed(f"series({term}, k, 1, oo)").term)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "series(series(z[j]*z[k - j], j, 0, k), k, 0, n)",
            sum(Z[j] * Z[k - j] for k in range(5) for j in range(k + 1)),
        ),
        ("product(1 - z[k], k, 2, n)", (1 - Z[2]) * (1 - Z[3]) * (1 - Z[4])),
        ("product(z[k], k, n, 1) + z[-n]", 1),
        ("largest(z[k]*y**k, k, 0, n)", max(Z[k] * Fraction(-3, 4) ** k for k in range(5))),
        ("y**(-n) + factorial(n) + binomial(n + 1, 2) + binomial(n, 7)", Fraction(256, 81) + 24 + 10),
        ("kl(x, 0.5) + kl(0, x) + pi", 0.9 * np.log(1.8) + 0.1 * np.log(0.2) + np.log(10) + np.pi),
    ],
)
def test_the_evaluators_and_the_logic_agree_with_plain_loops(source, expected):
    formula = typed(source)
    found = [each.floats(Point(each, POINT)(formula.term)).item() for each in (FLOATS, BALLS)]
    value = valuation({**POINT, "n": 4, "z": lambda k: Z.get(k, 0), "infinity": 0})
    assert [*found, float(value(Reader()(formula)))] == pytest.approx([float(expected)] * 3)


@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("det(A @ B - 2*identity(d))", lambda A, B, v: np.linalg.det(A @ B - 2 * np.eye(len(A)))),
        ("v.T @ inverse(inverse(A) + B.T) @ v", lambda A, B, v: v @ np.linalg.inv(np.linalg.inv(A) + B.T) @ v),
        ("trace(diagonal(v) @ A) + (A @ v)[d]", lambda A, B, v: np.trace(np.diag(v) @ A) + (A @ v)[-1]),
        ("norm(A) + norm(A*sqrt(2))", lambda A, B, v: np.linalg.norm(A, 2) * (1 + 2**0.5)),
        ("norm(A, 1) - 2*norm(A, oo)", lambda A, B, v: np.linalg.norm(A, 1) - 2 * np.linalg.norm(A, np.inf)),
        (
            "norm(v, 1) - 2*norm(v, oo) + norm(B, 'frobenius')",
            lambda A, B, v: sum(abs(v)) - 2 * max(abs(v)) + np.linalg.norm(B),
        ),
        (
            "least_eigenvalue(A + A.T) + norm(v, B.T @ B)",
            lambda A, B, v: np.linalg.eigvalsh(A + A.T)[0] + np.linalg.norm(B @ v),
        ),
        ("series(k*v @ v.T, k, 1, 3)[1, d]", lambda A, B, v: 6 * v[0] * v[-1]),
    ],
)
def test_matrices_agree_with_numpy(source, plain, size):
    rng = np.random.default_rng(size)
    arrays = {
        name: rng.integers(1, 30, shape) - 14.5
        for name, shape in {"A": (size,) * 2, "B": (size,) * 2, "v": size}.items()
    }
    point = {"d": size}
    for name, array in arrays.items():
        point |= {f"{name}[{','.join(str(i + 1) for i in at)}]": Fraction(v) for at, v in np.ndenumerate(array)}
    assert BALLS.floats(Point(BALLS, point)(typed(source).term)).item() == pytest.approx(plain(**arrays))


def test_a_singular_matrix_is_exactly_semidefinite():
    claim = inequality("d.a", holds=typed("positive_definite(v @ v.T)"))
    assert replay(
        claim.problems[0], PointCase({"d": Fraction(2), "v[1]": Fraction(1, 3), "v[2]": Fraction(2, 7)})
    ).violation


DRAFTS = [
    ("proved", "n >= 0", "series(k**2, k, 1, n) == n*(n + 1)*(2*n + 1)/6"),
    ("proved", "n >= 1", "series(1/k, k, 1, n) <= 1 + log(n)"),
    ("proved", "[n >= 0, x >= -1]", "(1 + x)**n >= 1 + n*x"),
    (
        "proved",
        "[n >= 0, every([z[k] >= 0, z[k] <= 1], k, 1, n)]",
        "product(1 - z[k], k, 1, n) >= 1 - series(z[k], k, 1, n)",
    ),
    ("proved", "[z[0] <= 2, every(z[k + 1] <= z[k]/2 + 1, k, 0, n - 1)]", "every(z[k] <= 2, k, 0, n)"),
    ("undecided", "n >= 1", "series(z[k]/z[k], k, 1, n) == n"),
    ("refuted", "[n >= 0, x >= -3]", "(1 + x)**n >= 1 + n*x"),
    ("refuted", "n >= 1", "series(z[k], k, 1, n)**2 <= 5*series(z[k]**2, k, 1, n)"),
    # The premise is about every k, and not only about the one at which the claim is read.
    ("survived", "[n >= 1, every(z[k] >= 1, k, 1, n)]", "every(z[k] <= product(z[j], j, 1, n), k, 1, n)"),
    ("refuted", "[n >= 1, every(z[k] >= 0, k, 1, n - 1)]", "every(z[k] >= 0, k, 1, n)"),
    ("refuted", "every(every(z[k] <= k, k, 1, k), k, 1, n)", "every(every(z[j] <= 2, j, 1, k), k, 1, n)"),
    ("refuted", "[n >= 1, series(z[k], k, 1, n) == 1, every(z[k] >= 0, k, 1, n)]", "largest(z[k], k, 1, n) >= 0.2"),
    ("survived", "[x >= 0, x < 1, every(Abs(z[k]) <= 1, k, 0, oo)]", "series(x**k*z[k], k, 0, oo) <= 1/(1 - x)"),
    ("refuted", "[x >= 0, x < 1, every(Abs(z[k]) <= 1, k, 0, oo)]", "series(x**k*z[k], k, 0, oo) <= 2"),
    # No family that ends in zeros meets this premise, so none refutes the claim.
    ("vacuous", "every(z[k] >= indicator(k > 1000), k, 0, oo)", "series(z[k], k, 0, oo) > 5"),
    ("refuted", "[]", "series(1/k, k, 1, oo) <= 1e6"),
    ("refuted", "[]", "kl(p, q) <= 1e9"),
    ("refuted", "[x > 0, x < 1, y == 0]", "kl(x, y) <= 1e9"),
    ("refuted", "[positive_semidefinite(B), positive_semidefinite(A - B)]", "positive_semidefinite(A @ A - B @ B)"),
    ("refuted", "[]", "A @ B == B @ A"),
    ("refuted", "[]", "det(matrix([[1, x], [x, 2]])) > 0"),
]


@pytest.mark.parametrize(("verdict", "given", "holds"), DRAFTS)
def test_a_draft_gets_its_verdict_and_its_witness_stands_alone(verdict, given, holds, tmp_path):
    claim = inequality("d.a", given=typed(given), holds=typed(holds))
    (problem,), result = claim.problems, examine(claim, Budget())
    assert result.finding.verdict == verdict
    if result.witness:
        write_witness(tmp_path / "w.json", Witness("d.a", None, problem.fingerprint, result.witness.case, problem))
        stored = read_witness(tmp_path / "w.json")
        assert replay(stored.problem, stored.case).violation == result.finding.example.violation
    if result.witness and not problem.has_endless_ranges:
        with contextlib.redirect_stdout(io.StringIO()), pytest.raises(SystemExit, match=r"^0$"):
            exec(to_script(result.witness, problem), {"__name__": "script"})


def test_a_witness_lists_a_family_in_order():
    claim = inequality(
        "d.a", given=typed("n >= 1"), holds=typed("series(z[k], k, 1, n)**2 <= 2*series(z[k]**2, k, 1, n)")
    )
    assert audit(claim).example.values in ("n = 3, z[1..3] = (1, 1, 1)", "n = 3, z[1..3] = (-1, -1, -1)")


@pytest.mark.parametrize(
    "holds",
    ["series(x**k, k, 0, oo) >= 1", "2*series(x**k, k, 0, oo) <= y", "series(least_eigenvalue(k*A), k, 1, n) <= 1"],
)
def test_the_logic_declines_what_it_cannot_state(holds):
    with pytest.raises(Declined):
        goal_of(inequality("d.a", holds=typed(holds)).problems[0])


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("z[x]", "no integer"),
        ("z + 1", "needs its index"),
        ("inequality('d.a', holds=x <= z)", "needs its index"),
        ("series(z, k, 1, n)", "needs its index"),
        ("indexed('z w')", "one name"),
        ("v @ v", "x.T is a row"),
        ("A * B", "@"),
        ("A + 1", "identity"),
        ("A <= B", "positive_semidefinite"),
        ("det(v)", "not square"),
        ("matrix('C', x, x)", "size of a matrix"),
        ("norm(v, 3)", "no norm"),
        ("invariant('d.a', agent=Agent('a', bonus=1), holds=value <= z[episode])", "only in claims about numbers"),
        ("inequality('d.a', holds=z[n] <= indexed('z', integer=True)[n])", "both called z"),
    ],
)
def test_a_mistake_is_named(source, said):
    with pytest.raises(auditor.DeclarationError, match=said):
        typed(source)
