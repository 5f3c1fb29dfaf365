"""Variances. A premise need only hold at the possible outcomes, so each lemma applies to the next state of any MDP."""

from auditor.claims.lemma import lemma
from auditor.proofs.language.writer import ProofWriter
from auditor.terms.functions import reals
from auditor.theory.conditions import when
from auditor.theory.laws import E, Var, law, random_variable

X = random_variable("X")
C, x, y, fall = reals("C x y fall")

_IS_BOUNDED = when(law > 0, [X >= 0, X <= C])

variance_is_nonnegative = lemma("variance_is_nonnegative", "A variance is not negative", holds=Var(X) >= 0)

variance_below_mean = lemma(
    "variance_below_mean",
    "The variance of a variable in [0, C] is at most C times its mean",
    given=_IS_BOUNDED,
    holds=Var(X) <= C * E(X),
)

variance_of_a_square = lemma(
    "variance_of_a_square",
    "The variance of the square of a variable in [0, C]",
    given=_IS_BOUNDED,
    holds=Var(X**2) <= 4 * C**2 * Var(X),
)

fall_of_a_square = lemma(
    "fall_of_a_square",
    "A difference of two squares, which bounds a variance by a Bellman difference",
    given=[x >= 0, x <= C, y >= 0, y <= C, fall >= 0, x - y <= fall],
    holds=x**2 - y**2 <= 2 * C * fall,
)


@variance_is_nonnegative.proof
def _(p: ProofWriter) -> None:
    p.calc(Var(X)).eq(E((X - E(X)) ** 2)).ge(0)


@variance_below_mean.proof
def _(p: ProofWriter) -> None:
    parabola = p.have(when(law > 0, X**2 <= C * X))
    p.calc(Var(X)).le(E(X**2)).le(C * E(X), by=parabola)


@variance_of_a_square.proof
def _(p: ProofWriter) -> None:
    mean = E(X)
    p.have([mean >= 0, mean <= C])
    p.have(when(law > 0, (X + mean) ** 2 <= 4 * C**2))
    near = p.have(when(law > 0, (X**2 - mean**2) ** 2 <= 4 * C**2 * (X - mean) ** 2))
    chain = p.calc(Var(X**2)).eq(E((X**2 - mean**2) ** 2) - Var(X) ** 2).le(E((X**2 - mean**2) ** 2))
    chain.le(4 * C**2 * E((X - mean) ** 2), by=near).eq(4 * C**2 * Var(X))
