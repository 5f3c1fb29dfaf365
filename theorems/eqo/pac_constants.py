"""Lemmas 23 and 26, which show that K0 episodes are enough (Appendix D.8)."""

from itertools import pairwise

from auditor import Expr, delta, e, equal, floor, inequality, literal, log, named, reals, sqrt
from auditor.agents.eqo import eps
from theorems.eqo.notation import EPSILON, EQO, K0, SIZES, A, H, S, l1, l2, l3, l4, l5
from theorems.eqo.technical import lemma_32

x, c = reals("x c")
PAC = [*SIZES, *EPSILON]
ANY_SIZES = [S >= 1, A >= 1, H >= 1, delta > 0, delta <= 1, *EPSILON]

w = named("w", 2 * l1 + l5)
B = named("B", H**2 * l1 / eps**2 + H * S * w / eps)
X, Y = named("X", H * S * A / delta), named("Y", log(e * H / eps))

lemma_26 = inequality(
    "eqo.lemma-26",
    source=EQO.at("Lemma 26"),
    title="The logarithms at K0",
    uses=[lemma_32],
    given=ANY_SIZES,
    holds=[l2(K0) <= c * l4, l3(K0) <= c * l1 + l5],
    constants={c: 2},
)


def chain(*sides: Expr) -> list[Expr]:
    return [left <= right for left, right in pairwise(sides)]


powers = H**8 * S**5 * A**3 / (delta**2 * eps**4)
reduced = H**4 * S**5 * A**3 / delta**2
tangent = lemma_26.step("e", log(x) <= 1 / (e * x), given=[x > 0])
squaring = lemma_26.step("i", 72000 * B**2 * H**2 * S * A <= 583200 * powers, given=PAC)
third_log = lemma_26.step("o", equal(l3(K0), log(2 * S * A * log(K0 * H) / delta)), given=PAC)
lemma_26_proof = [
    lemma_26.step("a", [equal(l4, log(1 + 270 * B * H)), *chain(l4, log(271) * B * H, 6 * B * H)], given=PAC),
    lemma_26.step("b", chain(K0 * H, 12000 * B * H * S * A * l4, 72000 * B**2 * H**2 * S * A), given=PAC),
    lemma_26.step(
        "c", chain(log(1 + 72000 * B**2 * H**2), 2 * log(1 + sqrt(72000) * B * H), 2 * log(1 + 270 * B * H)), given=PAC
    ),
    lemma_26.step("d", [24 * X >= 48, *chain(l1, log(48) / literal(48) * 24 * X, 2 * X)], given=SIZES),
    lemma_26.step("f", chain(l5, 1 + log(H / eps), 1 + H / (e * eps), 2 * H / eps), given=PAC),
    lemma_26.step("g", chain(w, 4 * X + 2 * H / eps, 5 * H**2 * S * A / (delta * eps)), given=PAC),
    lemma_26.step(
        "h",
        chain(
            B,
            4 * H**3 * S * A / (delta * eps**2) + 5 * H**3 * S**2 * A / (delta * eps**2),
            9 * H**3 * S**2 * A / (delta * eps**2),
        ),
        given=PAC,
    ),
    lemma_26.step(
        "j", [log(583200 * powers) <= log(106817 * reduced) + 4 * Y, literal(583200) / e**4 <= 106871], given=PAC
    ),
    lemma_26.step("k", 106817 * reduced <= 26705 * X**5, given=SIZES),
    lemma_26.step("l", [26705 <= literal(8) ** 5, equal(literal(8) ** 5, 32768)]),
    lemma_26.step("m", [5 * log(8 * X) <= 7 * X, 5 * literal(8) * log(16) / 16 <= 7], given=SIZES),
    lemma_26.step("n", chain(log(K0 * H), 7 * X + 4 * Y, 9 * X * Y), given=PAC),
    lemma_26.step(
        "p",
        chain(
            log(2 * S * A * log(K0 * H) / delta),
            log(18 * H * S**2 * A**2 * Y / delta**2),
            log(16 * X**2) + log(literal("9/8")) + log(Y),
            w,
        ),
        given=PAC,
    ),
    tangent.repaired(
        "The bound is x/e, which the next line uses.",
        one_symbol=True,
        uses_made=["eqo.lemma-26.step-f"],
        holds=log(x) <= x / e,
    ),
    squaring.repaired(
        "The constant is 72000 * 81 = 5832000.",
        one_symbol=True,
        holds=72000 * B**2 * H**2 * S * A <= 5832000 * powers,
        uses_made=[
            in_next_step := squaring.use("a", literal(5832000) / e**4 <= 106817, title="The next step needs this")
        ],
    ),
    third_log.repaired(
        "By its definition, l3 has 12 SA (1 + log(K0 H)) inside the logarithm.",
        one_symbol=False,
        holds=equal(l3(K0), log(literal(12) * S * A * (1 + log(K0 * H)) / delta)),
        uses_made=[
            in_last_step := third_log.use(
                "a", log(12 * S * A * (1 + 9 * X * Y) / delta) <= w, given=PAC, title="The last step needs this"
            )
        ],
    ),
]

u, v = named("u", H**2 * S * A * l1 / eps**2), named("v", H * S**2 * A / eps)
lemma_23 = inequality(
    "eqo.lemma-23",
    source=EQO.at("Lemma 23"),
    title="K0 exceeds the bound on uncertified episodes",
    uses=[lemma_26],
    given=ANY_SIZES,
    holds=5632 * u * l2(K0) + 4672 * v * l2(K0) * l3(K0) + 48 * H * S * A * l1 / eps < K0,
)
before_lemma_26 = 5680 * u * l2(K0) + 4672 * v * l2(K0) * l3(K0)
after_lemma_26 = 11360 * u * l4 + 4672 * v * w * l4
second, third = reals("l2_K0 l3_K0")


def by_lemma_26(factor: Expr) -> Expr:
    return 5680 * u * second + 4672 * v * second * third <= 11360 * u * l4 + factor * v * w * l4


inference = lemma_23.step(
    "c",
    by_lemma_26(4672),
    given=[*PAC, second >= 0, third >= 0, second <= 2 * l4, third <= w],
    reading="The step is said to follow from Lemma 26, so l2_K0 and l3_K0 are any numbers within that lemma's bounds.",
)
lemma_23_proof = [
    inference.variant(
        "at-K0",
        title="Lemma 23's inequality, with the logarithms' true values",
        given=PAC,
        holds=before_lemma_26 <= after_lemma_26,
    ),
    inference.repaired(
        "Lemma 26 doubles both terms, so the second has 9344. That is above the 5000 of K0, which still suffices "
        "if Lemma 16 gives the variances less weight: Theorems 3 and 4 are proved that way.",
        one_symbol=False,
        holds=by_lemma_26(9344),
        uses_made=[inference.use("a", literal(9344) <= 5000, title="K0 has 5000")],
    ),
    lemma_23.step("a", [K0 >= 12000 * S * A, l2(K0) >= 1], given=PAC),
    lemma_23.step("b", equal(literal(5632) + 48, 5680)),
    lemma_23.step("d", [u * l4 >= 1, after_lemma_26 <= 11362 * u * l4 + 4672 * v * w * l4 - 2], given=PAC),
    lemma_23.step("e", [literal(11362) <= 12000, literal(4672) <= 5000, x - 2 <= floor(x) - 1]),
]
