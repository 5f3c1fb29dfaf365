"""Freedman's inequality and its corollaries (Lemma 1 and Appendix F)."""

from auditor import (
    E,
    Expr,
    Var,
    concentration,
    delta,
    e,
    exp,
    integers,
    literal,
    log,
    named,
    random_variable,
    reals,
    sample_size,
    sample_sum,
    sqrt,
    when,
)
from auditor.agents.eqo import lam
from theorems.eqo.notation import EQO, LAMBDA

C, total_x, total_v = reals("C Sigma_X Sigma_v")
c, c1, c2 = reals("c c1 c2")
j, m = integers("j m")
n, Y = sample_size, random_variable("Y")
X = named("X", Y - E(Y))

CONFIDENCE = [delta > 0, delta <= 1]
INDEPENDENT = (
    "It is printed for martingale differences, and is checked only for independent copies of X = Y - E[Y]."
    " Y has finitely many values."
)

rate = (exp(lam) - 1 - lam) / lam

proposition_4 = concentration(
    "eqo.proposition-4",
    source=EQO.at("Proposition 4"),
    title="Freedman's inequality, for all n",
    reading=INDEPENDENT,
    given=[lam > 0, *CONFIDENCE, X <= 1],
    allowance=delta,
    holds=sample_sum(X) <= rate * n * Var(Y) + c * log(1 / delta) / lam,
    constants={c: 1},
)
supermartingale = proposition_4.step(
    "a",
    E(exp(X - rate * Var(Y))) <= 1,
    given=[lam > 0, X <= 1],
    reading="M_n is a supermartingale exactly if each of its factors has mean at most 1.",
)


def equivalent_to_conclusion(exponent: Expr) -> list[Expr]:
    conclusion = total_x <= rate * total_v + log(1 / delta) / lam
    return [when(exponent <= log(1 / delta), conclusion), when(conclusion, exponent <= log(1 / delta))]


equivalence = proposition_4.step(
    "b",
    equivalent_to_conclusion(total_x - rate * total_v),
    given=[lam > 0, total_v >= 0, *CONFIDENCE],
    reading="Sigma_X and Sigma_v are the sums of X_t and of v_t. M_n <= 1/delta is taken in logarithms.",
)
proposition_4_repairs = [
    supermartingale.repaired(
        "Multiply the exponent of M_n by lambda.",
        one_symbol=True,
        uses_made=[],
        holds=E(exp(lam * (X - rate * Var(Y)))) <= 1,
    ),
    equivalence.repaired(
        "Multiply the exponent of M_n by lambda.",
        one_symbol=True,
        uses_made=[],
        holds=equivalent_to_conclusion(lam * (total_x - rate * total_v)),
    ),
]

lemma_36 = concentration(
    "eqo.lemma-36",
    source=EQO.at("Lemma 36"),
    title="Freedman's inequality, linear in the variance",
    reading=INDEPENDENT,
    given=[C > 0, *LAMBDA, *CONFIDENCE, X <= C],
    allowance=delta,
    uses=[proposition_4],
    holds=sample_sum(X) <= c1 * lam / C * n * Var(Y) + c2 * C / lam * log(1 / delta),
    constants={c1: "3/4", c2: 1},
)
lemma_36_steps = [
    lemma_36.step("a", exp(lam) <= 1 + lam + (e - 2) * lam**2, given=LAMBDA),
    lemma_36.step("b", literal(-2) + e <= literal("3/4")),
]


def lemma_36_factors(bound: Expr, parameter: Expr) -> tuple[Expr, Expr]:
    """What Lemma 36 puts before the variance and before the logarithm."""
    return literal(3) * parameter / (4 * bound), bound / parameter


lemma_1 = concentration(
    "eqo.lemma-1",
    source=EQO.at("Lemma 1"),
    title="Freedman's inequality for independent copies",
    reading="As printed, X need not have mean 0, and its mean is not subtracted.",
    given=[C > 0, *LAMBDA, *CONFIDENCE, Y <= C],
    allowance=delta,
    uses=[lemma_36],
    holds=sample_sum(Y) / n <= c1 * lam / C * Var(Y) + c2 * C / (lam * n) * log(1 / delta),
    constants={c1: "3/4", c2: 1},
)
lemma_1_repaired = lemma_1.repaired(
    "Require E[X] = 0, as Lemma 36 does. The proofs use Lemma 36 itself.",
    one_symbol=False,
    uses_made=[lemma_36],
    given=[C > 0, *LAMBDA, *CONFIDENCE, X <= C],
    holds=sample_sum(X) / n <= c1 * lam / C * Var(Y) + c2 * C / (lam * n) * log(1 / delta),
)

L = named("L", log(2 * (1 + log(n)) ** 2 / delta))
lemma_37 = concentration(
    "eqo.lemma-37",
    source=EQO.at("Lemma 37"),
    title="Bernstein's inequality, for all n",
    reading=f"{INDEPENDENT} The bound is tightest with sigma^2 = Var(X), so that value is used.",
    given=[*CONFIDENCE, X <= 1, Var(Y) > 0],
    allowance=delta,
    uses=[proposition_4],
    holds=sample_sum(X) <= c1 * sqrt(Var(Y) * n * L) + c2 * L,
    constants={c1: 2, c2: "1/3"},
)
alpha = named("alpha", sqrt(exp(j - literal("1/2")) / 2))
EPOCH = [j >= 1, m >= exp(j - 1), m < exp(j)]
lemma_37_steps = [
    lemma_37.step("a", rate <= lam / (2 * (1 - lam / 3)), given=[lam > 0, lam < 3]),
    lemma_37.step(
        "b",
        [
            m / (2 * alpha) + alpha <= sqrt(2) * exp(literal("1/4")) * sqrt(m),
            sqrt(2) * exp(literal("1/4")) * sqrt(m) < 2 * sqrt(m),
        ],
        given=EPOCH,
        reading="m is the paper's n.",
    ),
    lemma_37.step("c", j <= 1 + log(m), given=EPOCH, reading="m is the paper's n."),
]
