"""A claim's own MDPs and policies: their values against numpy and the solvers, in the replay and in the logic."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import auditor
from auditor import MDP, audit, n_states, structural
from auditor.logic.goals import goal_of
from auditor.mdp.average import diameter, solve_average
from auditor.mdp.discounted import solve_discounted
from auditor.mdp.solve import solve
from auditor.numbers.arithmetic import BALLS
from auditor.replay.exact_points import evaluator, examine_point
from auditor.replay.witness import PointCase, place_of
from auditor.search.spaces.points.families.space import FamilySpace
from tests.soundness.valuation import valuation

S, A, H, GAMMA = 3, 2, 3, 0.75
NAMES = {name: getattr(auditor, name) for name in auditor.__all__}
NAMES |= {"gamma": auditor.reals("gamma"), "f": auditor.free_table("f", "state")}
NAMES |= dict(zip("pq", auditor.policies("p q"), strict=True))
KINDS = {
    "discounted": {"discount": NAMES["gamma"]},
    "episodic": {"horizon": auditor.horizon},
    "average": {"average": True},
}


def typed(kind, source):
    return eval(source, NAMES | dict(zip("MN", auditor.mdps("M N", **KINDS[kind]), strict=True)))


class Plain:
    """Chances are sixteenths, so that floats hold them exactly."""

    def __init__(self, kind, seed):
        rng = np.random.default_rng(seed)
        self.P, self.start = (rng.multinomial(13, [1 / S] * S, (S, A)) + 1) / 16, np.array([0.25, 0, 0.75])
        self.p = rng.multinomial(16, [1 / A] * A, (H, S) if kind == "episodic" else S) / 16
        self.r, self.f = rng.integers(-8, 8, (S, A)) / 4, rng.integers(-8, 8, S) / 4
        self.mdp = MDP.from_tables(self.P.tolist(), self.r.tolist(), horizon=H)

    def values(self):
        tables = {"M.probability": self.P, "M.reward": self.r, "p": self.p, "f": self.f, "start law": self.start}
        entries = {f"{n}[{','.join(map(str, at))}]": v for n, t in tables.items() for at, v in np.ndenumerate(t)}
        return {name: Fraction(each) for name, each in {"S": S, "A": A, "H": H, "gamma": GAMMA, **entries}.items()}

    def chain(self, step=None):
        return np.einsum("sa,say->sy", self.p if step is None else self.p[step], self.P)

    def discounted(self, pays):
        return np.linalg.solve(np.eye(S) - GAMMA * self.chain(), (self.p * pays).sum(axis=1))

    def by_paths(self, pays):
        """From each step and state, as a sum over every path."""
        found = np.zeros((H, S))
        for first, state in product(range(H), range(S)):
            for path in product(product(range(A), range(S)), repeat=H - first):
                chance, total, here = 1, 0, state
                for step, (action, there) in enumerate(path, first):
                    chance, total, here = (
                        chance * self.p[step, here, action] * self.P[here, action, there],
                        total + pays[here, action],
                        there,
                    )
                found[first, state] += chance * total
        return found

    def occupancies(self):
        return np.array([self.start, self.start @ self.chain(0), self.start @ self.chain(0) @ self.chain(1)])

    def stationary(self):
        return np.linalg.matrix_power(self.chain(), 200)[0]


TABLES = [
    ("discounted", "M.V(p)", lambda m: m.discounted(m.r)),
    ("discounted", "M.Q(p)", lambda m: m.r + GAMMA * m.P @ m.discounted(m.r)),
    ("discounted", "M.V_star", lambda m: solve_discounted(m.mdp, GAMMA).v),
    ("discounted", "M.along(p, M.variance(f))", lambda m: m.discounted(m.P @ m.f**2 - (m.P @ m.f) ** 2)),
    ("discounted", "M.occupancy(p)", lambda m: (1 - GAMMA) * m.start @ np.linalg.inv(np.eye(S) - GAMMA * m.chain())),
    (
        "discounted",
        "sum_over_cells(M.backup(f), 'pair') - in_state(f, 1)",
        lambda m: (m.r + GAMMA * m.P @ m.f).sum() - m.f[1],
    ),
    ("episodic", "M.V(p)", lambda m: m.by_paths(m.r)),
    ("episodic", "M.V_star", lambda m: np.array(solve(m.mdp).v[:-1])),
    ("episodic", "M.along(p, M.P(f))", lambda m: m.by_paths(m.P @ m.f)),
    ("episodic", "M.occupancy(p)", lambda m: m.occupancies()),
    ("episodic", "sum_over_cells(M.occupancy(p)*f, 'state')", lambda m: m.occupancies() @ m.f),
    (
        "episodic",
        "from_start(M.V(p)) + largest(M.V(p))",
        lambda m: m.start @ m.by_paths(m.r)[0] + m.by_paths(m.r).max(),
    ),
    (
        "episodic",
        "M.P(p.average(M.reward))",
        lambda m: np.array([m.P @ (m.p[h] * m.r).sum(axis=1) for h in (1, 2)] + [0 * m.r]),
    ),
    ("average", "M.gain()", lambda m: solve_average(m.mdp).gain),
    ("average", "M.bias()", lambda m: (bias := solve_average(m.mdp).bias) - bias.min()),
    ("average", "M.gain(p)", lambda m: m.stationary() @ (m.p * m.r).sum(axis=1)),
    ("average", "M.diameter", lambda m: diameter(m.mdp)),
    (
        "average",
        "M.travel_time(0, p)",
        lambda m: np.array([0, *np.linalg.solve(np.eye(2) - m.chain()[1:, 1:], [1, 1])]),
    ),
]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(("kind", "source", "plain"), TABLES, ids=[f"{kind} {source}" for kind, source, _ in TABLES])
def test_a_table_has_its_plain_value_and_the_logic_reads_the_same(kind, source, plain, seed):
    model = Plain(kind, seed)
    expected = np.ravel(plain(model))
    middle = f"{np.median(expected) - 1e-6:.9f}"
    (problem,) = structural("d.a", assuming=n_states >= 2, holds=typed(kind, source) <= middle).problems
    case = FamilySpace(problem).settled(model.values())
    (condition,) = problem.conditions
    found = BALLS.floats(evaluator(BALLS, problem, case).over(condition.spans)(condition.left))
    assert found.ravel() == pytest.approx(expected)
    assert examine_point(problem, case).violation

    def family(name):
        return lambda *at: case.values.get(f"{name}[{','.join(map(str, at))}]", 0)

    numbers = {name: int(v) if v.denominator == 1 else v for name, v in case.values.items() if not place_of(name)}
    value = valuation(
        {**numbers, **{key.name: family(key.name) for key in problem.families}, "O": 1}, {"integer": range(-1, 4)}
    )
    goal = goal_of(problem)
    assert all(map(value, goal.hypotheses))
    assert not value(goal.conclusion)


def test_a_witness_with_a_wrong_value_is_outside_the_claim():
    (problem,) = structural("d.a", holds=typed("discounted", "M.V(p) <= M.V_star")).problems
    case = FamilySpace(problem).settled(Plain("discounted", 0).values())
    assert examine_point(problem, PointCase({**case.values, "M.V(p)[0]": Fraction(99)})).status == "outside"


UNIT = "[M.reward >= 0, M.reward <= 1]"
DRAFTS = [
    ("proved", "discounted", UNIT, "[M.V(p) >= 0, M.Q_star <= 1/(1 - gamma)]"),
    ("proved", "discounted", "q.is_greedy(M.Q(p))", "M.V(q) >= M.V(p)"),
    ("proved", "discounted", "f >= M.backup(f)", "f >= M.V_star"),
    (
        "proved",
        "discounted",
        "[]",
        "largest(Abs(f - M.V_star)) <= largest(Abs(max_over_actions(M.backup(f)) - f))/(1 - gamma)",
    ),
    ("proved", "discounted", "[]", "M.V(p) - M.V(q) == M.along(p, M.Q(q) - M.V(q))"),
    ("proved", "episodic", UNIT, "[M.Q(p) <= horizon, M.V(p) <= M.V_star]"),
    ("refuted", "discounted", UNIT, "M.V(p) < 1/(1 - gamma)"),
    ("refuted", "discounted", UNIT, "M.variance(M.V_star) <= 1/(1 - gamma)"),
    ("refuted", "discounted", "equal(M.reward, N.reward)", "M.V(p) == N.V(p)"),
    ("refuted", "episodic", UNIT, "M.V(p) <= 12"),
    ("refuted", "average", "[]", "M.diameter <= n_states**2"),
]


@pytest.mark.parametrize(("verdict", "kind", "assuming", "holds"), DRAFTS)
def test_a_draft_gets_its_verdict(verdict, kind, assuming, holds):
    assert audit(structural("d.a", assuming=typed(kind, assuming), holds=typed(kind, holds))).verdict == verdict


def test_only_a_layered_claim_lets_the_models_differ_by_step():
    holds = typed("episodic", "largest(M.reward) <= largest(where(step == 0, M.reward, largest(M.reward) - 1))")
    searched = [structural("d.a", holds=holds, layered=each).problems[0] for each in (False, True)]
    arities = [{len(each.args) for each in problem.subterms if each.op == "entry"} for problem in searched]
    assert arities == [{2}, {3}]
    assert audit(structural("d.a", holds=holds, layered=True)).verdict == "refuted"


@pytest.mark.parametrize(
    ("kind", "source", "said"),
    [
        ("discounted", "mdps('M')", "needs one of"),
        ("discounted", "mdps('M', horizon=5)", "horizon == 5"),
        ("discounted", "M.V('p')", "no policy"),
        ("discounted", "M.gain()", "average=True"),
        ("average", "M.V(p)", "M.gain"),
        ("discounted", "structural('d.a', holds=M.V(p) <= optimal_value)", "has steps|not of the MDPs"),
        ("discounted", "structural('d.a', holds=M.reward <= reward)", "use M.reward"),
        ("discounted", "structural('d.a', holds=M.V(p) <= free_table('g', 'node'))", "has steps"),
        ("discounted", "structural('d.a', holds=M.V(p) <= total(1))", "belongs to a run"),
        ("discounted", "structural('d.a', holds=M.V(p) <= 1, on=MDP.load('riverswim:3'))", "takes no `on`"),
        ("discounted", "inequality('d.a', holds=M.V(p) <= 1)", "use structural"),
        ("episodic", "invariant('d.a', agent=Agent('a', bonus=1), holds=M.reward <= value)", "only structural"),
    ],
)
def test_a_mistake_is_named(kind, source, said):
    with pytest.raises(auditor.DeclarationError, match=said):
        typed(kind, source)
