"""Means under a distribution. In an MDP, they apply to the next state and to a policy's action."""

from auditor.claims.lemma import lemma
from auditor.proofs.language.writer import ProofWriter, cite
from auditor.proofs.library.numbers import log_tangent
from auditor.terms.expressions import indicator
from auditor.terms.functions import Abs, exp, log, reals, sqrt
from auditor.theory.definitions import largest
from auditor.theory.laws import E, Var, distribution, law, random_variable, summed, vector

X, Y = random_variable("X"), random_variable("Y")
f, other = vector("f"), distribution("q")
a, b, c = reals("a b c")

mean_of_abs = lemma("mean_of_abs", "The triangle inequality for a mean", holds=Abs(E(X)) <= E(Abs(X)))

jensen_square = lemma(
    "jensen_square", "Jensen's inequality for the square: a variance is not negative", holds=E(X) ** 2 <= E(X**2)
)

jensen_root = lemma(
    "jensen_root", "Jensen's inequality for the square root", given=X >= 0, holds=E(sqrt(X)) <= sqrt(E(X))
)

jensen_log = lemma("jensen_log", "Jensen's inequality for the logarithm", given=X > 0, holds=E(log(X)) <= log(E(X)))

jensen_exp = lemma("jensen_exp", "Jensen's inequality for the exponential", holds=exp(E(X)) <= E(exp(X)))

markov = lemma(
    "markov", "Markov's inequality for a probability", given=[X >= 0, a > 0], holds=E(indicator(X >= a)) <= E(X) / a
)

variance_of_bounded = lemma(
    "variance_of_bounded",
    "The variance of a bounded variable (Popoviciu)",
    given=[X >= a, X <= b],
    holds=Var(X) <= (b - a) ** 2 / 4,
)

variance_of_a_sum = lemma("variance_of_a_sum", "The variance of a sum", holds=Var(X + Y) <= 2 * Var(X) + 2 * Var(Y))

holder = lemma(
    "holder",
    "Holder's inequality: the means under two distributions differ by at most their l1 distance",
    given=Abs(f) <= c,
    holds=Abs(E(f) - E(f, other)) <= c * summed(Abs(law - other)),
)

total_variation = lemma(
    "total_variation",
    "The means under two distributions differ by at most the range times their total variation distance",
    given=[f >= a, f <= b],
    holds=Abs(E(f) - E(f, other)) <= (b - a) / 2 * summed(Abs(law - other)),
)

term_below_mean = lemma(
    "term_below_mean",
    "One outcome adds at most the whole mean, if no value is negative",
    given=f >= 0,
    holds=law * f <= E(f),
)

sure_outcome = lemma(
    "sure_outcome", "A deterministic choice has no variance", given=law * (1 - law) <= 0, holds=E(f**2) == E(f) ** 2
)


@mean_of_abs.proof
def _(p: ProofWriter) -> None:
    p.have([X <= Abs(X), -X <= Abs(X)])


@jensen_log.proof
def _(p: ProofWriter) -> None:
    least = -largest(-X)
    below = p.have(X >= least)
    p.calc(E(X)).ge(least, by=below).gt(0)
    p.have(log(X) <= log(E(X)) + X / E(X) - 1, by=log_tangent)


@variance_of_bounded.proof
def _(p: ProofWriter) -> None:
    parabola = p.have(X**2 <= (a + b) * X - a * b)
    p.calc(Var(X)).le((a + b) * E(X) - a * b - E(X) ** 2, by=parabola).le((b - a) ** 2 / 4)


@holder.proof
def _(p: ProofWriter) -> None:
    p.have(Abs((law - other) * f) <= c * Abs(law - other))


@total_variation.proof
def _(p: ProofWriter) -> None:
    middle, reach = (a + b) / 2, (b - a) / 2
    near = p.have(Abs(f - middle) <= reach)
    p.calc(Abs(E(f) - E(f, other))).eq(Abs(E(f - middle) - E(f - middle, other))).le(
        reach * summed(Abs(law - other)), by=[near, cite(holder, f=f - middle, c=reach)]
    )


@sure_outcome.proof
def _(p: ProofWriter) -> None:
    """No term of a sum is above the sum, so the value at the sure outcome is neither below the mean nor above it."""
    top = largest(Abs(f))
    within = p.have(Abs(f) <= top)
    from_above = p.have(law * (top - f) <= E(top - f), by=[within, cite(term_below_mean, f=top - f)])
    from_below = p.have(law * (top + f) <= E(top + f), by=[within, cite(term_below_mean, f=top + f)])
    with p.cases(law * f**2 == law * E(f) ** 2):
        with p.case(law == 0):
            pass
        with p.case():
            sure = p.have(law == 1, by=cite(term_below_mean, f=1))
            p.have(f == E(f), by=[sure, from_above, from_below])
