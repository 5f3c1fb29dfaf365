"""EQO with any numerator in its bonus or any schedule of lambda, and U with any widths."""

from auditor import Agent, Expr, P, delta, free_table, lemma, named, next_step, per_visit, reals
from auditor.agents.eqo import ASSUMPTIONS, fixed_lambda, iota, l1_k, lam
from auditor.proofs import ProofWriter
from theorems.eqo.notation import H, S, capped_sum, l3_sa

numerator, first, lam_k = (free_table(name, "episode") for name in ("numerator", "first", "lambda_k"))
iota_k, second = free_table("iota_k", "episode", integer=True), reals("second")

any_numerator = Agent("any numerator", bonus=numerator * per_visit, assumes=ASSUMPTIONS)
any_schedule = fixed_lambda.but(
    name="any schedule", definitions={lam: lam_k, iota: iota_k}, defaults={}, assumes=[*fixed_lambda.assumes, iota >= 1]
)

# The defaults with which a general lemma speaks of the agent that cites it, and of the paper's U.
OWN_NUMERATOR = {numerator: 7 * H * l1_k / lam}
OWN_SCHEDULE = {lam_k: lam, iota_k: iota}
OWN_WIDTHS = {first: 11 * H * l1_k / lam, second: 21 * H * S}


def width_with(leading: Expr, lower: Expr) -> Expr:
    return named("beta", (leading + lower * l3_sa) * per_visit, r"\beta^k")


def U_with(leading: Expr, lower: Expr) -> Expr:
    return named("U", capped_sum(width_with(leading, lower), P(next_step)), "U^k")


any_width, any_U = width_with(first, second), U_with(first, second)
WIDTHS = [delta > 0, delta <= 1, first >= 0, second >= 0]

U_is_bounded = lemma(
    "U_is_bounded",
    "U lies between 0 and H",
    given=WIDTHS,
    holds=[any_width >= 0, any_U >= 0, any_U <= H],
    defaults=OWN_WIDTHS,
)


@U_is_bounded.proof
def _(p: ProofWriter) -> None:
    p.have([l3_sa >= 0, any_width >= 0])
    with p.backward_induction(shows=[any_U >= 0, any_U <= H]) as later:
        p.have(P(any_U) >= 0, by=later)
