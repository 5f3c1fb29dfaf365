"""Each compiled planner against its formulas, written again with dense arrays and plain loops."""

import math

import numpy as np
import pytest
from scipy.optimize import linprog

from auditor import MDP, Trajectory, python_agent
from auditor.agents import practical
from auditor.agents.distillation import Distilled
from auditor.agents.euler import Euler
from auditor.agents.model_selection import Balancing, Corral, log_barrier_step
from auditor.agents.mvp import Mvp
from auditor.agents.orlc import Orlc
from auditor.agents.planning import GENERAL, PUBLISHED, UNIFORM, greedy, tie_state
from auditor.agents.psrl import Psrl, _optimal_policy
from auditor.agents.registry import known_agents
from auditor.agents.shaped_learner import ShapedLearner
from auditor.agents.strong_euler import StrongEuler
from auditor.agents.ucbvi_shaped import ucbvi_shaped
from auditor.agents.ucrl2 import Ucrl2
from auditor.experiments.setups import set_up
from auditor.files import write_json
from auditor.mdp.solve import solve
from auditor.mdp.tables import to_data
from auditor.simulate.simulation import REGRET, simulate

S, A, H, K, DELTA = 3, 2, 3, 20_000, 0.1


def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def episodes():
    draws = rng()
    states, actions = draws.choice(S, (K, H + 1), p=[0.6, 0.3, 0.1]), draws.integers(A, size=(K, H))
    rewards = (draws.random((K, H)) < (1 + states[:, :H] + actions) / 9).astype(float)
    return list(map(Trajectory, states, actions, rewards))


def samples(episodes, s, a):
    """The rewards and the successors that a pair has shown, in order."""
    states, actions, rewards = map(np.array, zip(*episodes, strict=True))
    here = (states[:, :H] == s) & (actions == a)
    return rewards[here], states[:, 1:][here]


def trained(learner, episodes):
    for episode in episodes:
        learner.observe(episode)
    return learner.plan()["q"]


def two_sided(episodes, bonus, caps):
    """``bonus(step, rewards, values, other values)`` is for the first of the two tables."""
    upper, lower, q = np.zeros(S), np.zeros(S), np.zeros((H, S, A))
    seen = {(s, a): samples(episodes, s, a) for s in range(S) for a in range(A)}
    for h in reversed(range(H)):
        floor = np.zeros((S, A))
        for (s, a), (R, to) in seen.items():
            up, down = bonus(h, R, upper[to], lower[to])
            q[h, s, a] = min(R.mean() + upper[to].mean() + up, caps[h])
            floor[s, a] = max(R.mean() + lower[to].mean() - down, 0)
        upper, lower = q[h].max(axis=1), floor[np.arange(S), q[h].argmax(axis=1)]
    assert (q < np.array(caps)[:, None, None]).mean() > 0.5
    return q


def norm(values):
    return math.sqrt((values**2).mean())


FORMS = {PUBLISHED: ([3, 2, 1], [3, 3, 3], 1), GENERAL: ([3, 3, 3], [3, 3, 3], 3), UNIFORM: ([3, 2, 1], [2, 1, 0], 1)}


def made(learner, form):
    return learner(S, A, H, K, DELTA, "first", rng(), form, 1)


@pytest.mark.parametrize("form", FORMS)
def test_euler(episodes, form):
    (caps, spans, reward_span), L = FORMS[form], math.log(4 * S * A * K * H / (DELTA / 7))

    def bonus(h, R, U, W):
        n, span = len(R), spans[h]
        rest = math.sqrt(2 * R.var() * L / n) + (7 * reward_span + span) * L / (3 * (n - 1))
        rest += (4 * span * L / 3 + span * math.sqrt(2 * L)) / n + math.sqrt(2 * L) * norm(U - W) / math.sqrt(n)
        return [math.sqrt(2 * V.var() * L / n) + rest for V in (U, W)]

    assert trained(made(Euler, form), episodes) == pytest.approx(two_sided(episodes, bonus, caps))


@pytest.mark.parametrize("form", FORMS)
def test_orlc(episodes, form):
    caps, spans, reward_span = FORMS[form]

    def bonus(h, R, U, W):
        phi = math.sqrt(0.52 / len(R) * (1.4 * math.log(math.log(len(R))) + math.log(26 * S * A * (H + 1 + S) / DELTA)))
        return [
            (reward_span + math.sqrt(12 * U.var())) * phi + 45 * S * spans[h] ** 2 * phi**2 + (U - W).mean() / H
        ] * 2

    assert trained(made(Orlc, form), episodes * 3) == pytest.approx(two_sided(episodes * 3, bonus, caps))


def test_strong_euler(episodes):
    def bonus(h, R, U, W):
        n, L = len(R), 2 * math.log(10 * (S * A * H) ** 2 * len(R) / DELTA)
        for_reward = min(1, math.sqrt(2 * R.var() * L / n) + 8 * L / (3 * (n - 1)))
        for_moves = math.sqrt(2 * U.var() * L / n) + 8 * H * L / (3 * (n - 1)) + math.sqrt(2 * L / n) * norm(U - W)
        return [for_reward + min(H, for_moves) + norm(U - W) * math.sqrt(S * L / n) + 8 / 3 * S * H * L / n] * 2

    learner = StrongEuler(S, A, H, DELTA, "first", rng())
    assert trained(learner, episodes * 3) == pytest.approx(two_sided(episodes * 3, bonus, [3, 2, 1]))
    assert StrongEuler(S, A, H, DELTA, "first", rng(), np.full((H, S, A), 1.5)).plan()["v"][:, 0].tolist() == [
        1.5,
        1.5,
        1,
        0,
    ]


def test_mvp(episodes):
    q, values, iota = np.zeros((H, S, A)), np.zeros(S), math.log(2 / DELTA)
    for h in reversed(range(H)):
        for s, a in np.ndindex(S, A):
            R, to = samples(episodes, s, a)
            n = 2 ** int(math.log2(len(R)))
            reward, onward = R[n // 2 : n].mean(), values[to[:n]]
            bonus = (
                460 / 9 * math.sqrt(onward.var() * iota / n)
                + math.sqrt(8 * H * reward * iota / n)
                + 544 / 9 * H * iota / n
            )
            q[h, s, a] = min(reward + onward.mean() + bonus, H)
        values = q[h].max(axis=1)
    assert trained(made(Mvp, GENERAL), episodes) == pytest.approx(q)
    assert q.min() < 1


def test_ucrl2_against_a_linear_program(episodes):
    learner, values = made(Ucrl2, PUBLISHED), np.zeros(S)
    q = trained(learner, episodes[:4000])
    for h in reversed(range(H)):
        for s, a in np.ndindex(S, A):
            R, to = samples(episodes[:4000], s, a)
            row, (for_reward, for_moves) = (
                np.bincount(to, minlength=S) / len(to),
                (each[s, a] for each in learner.radii()),
            )
            bounds = [(0, None)] * S + [(0, chance) for chance in row]  # the mass added, and the mass taken away
            moved = linprog(np.r_[-values, values], [[1] * 2 * S], [for_moves], [[1] * S + [-1] * S], [0], bounds)
            assert q[h, s, a] == pytest.approx(min(min(1, R.mean() + for_reward) + row @ values - moved.fun, H - h))
        values = q[h].max(axis=1)


def test_ucrl2_counts_time_in_steps():
    learner = Ucrl2(2, 2, 10, K, 0.05, "first", rng(), PUBLISHED, 1)
    learner.played, learner.model[0][:] = 10, 50
    assert [each[0, 0] for each in learner.radii()] == pytest.approx([0.823602, 2.244639], abs=1e-6)


@pytest.mark.parametrize(("learner", "form", "values"), [(Euler, PUBLISHED, [3, 2, 1]), (Mvp, GENERAL, [3, 3, 3])])
def test_each_agent_has_its_own_papers_cap(learner, form, values):
    assert made(learner, form).plan()["v"][:H, 0].tolist() == values


def test_random_ties_are_uniform():
    ties = tie_state("random", rng())
    chosen = [greedy(np.array([[[1.0, 0, 1, 1]]]), 0, 0, ties) for _ in range(3000)]
    assert np.bincount(chosen) == pytest.approx([1000, 0, 1000, 1000], abs=90)


def test_psrl_draws_from_the_posterior_and_solves_the_draw(episodes):
    learner = Psrl(S, A, H, rng(), 1)
    for episode in episodes[:10]:
        learner.observe(episode)
    (R, to), draws = samples(episodes[:10], 0, 0), [learner.draw() for _ in range(4000)]
    assert np.mean([P[0, 0] for P, _ in draws], axis=0) == pytest.approx(
        (np.bincount(to, minlength=S) + 1 / S) / (len(to) + 1), abs=0.01
    )
    assert np.mean([r[0, 0] for _, r in draws]) == pytest.approx((R.sum() + 1) / (len(R) + 1), abs=0.02)
    assert _optimal_policy(*draws[0], H).tolist() == np.array(solve(MDP.from_arrays(*draws[0], H)).policy).tolist()


@pytest.mark.parametrize(("declared", "is_practical"), [(ucbvi_shaped, 0), (practical.ucbvi_shaped, 1)])
def test_the_shaped_learner_matches_its_declaration(declared, is_practical):
    mdp = MDP.load("deterministic:3,2,4")
    agents = declared, python_agent("learner", ShapedLearner, beta=1, practical=is_practical)
    found = [simulate(each, set_up(each, mdp, 4000, {}).instance, [0]).readings[REGRET].item() for each in agents]
    assert found[0] == pytest.approx(found[1])
    assert found[0] > 0


def test_the_log_barrier_step_solves_its_equation():
    chances, rates = np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.2, 0.3])
    shifts = np.array([0, 2.0, 0]) - (1 / log_barrier_step(chances, rates, 1, 2.0) - 1 / chances) / rates
    assert shifts == pytest.approx([shifts[0]] * 3)


@pytest.mark.parametrize("master", [Corral, Balancing])
def test_a_master_settles_on_the_learner_that_wins(master):
    agent, chosen = master(np.zeros((1, 1)), np.ones((1, 1)), 3000, DELTA, "first", rng(), 3, 1), []
    for _ in range(3000):
        agent.chosen = agent.choose()
        agent.update(0.9 if agent.chosen == 2 else 0.1)
        chosen.append(agent.chosen)
    assert chosen[-1000:].count(2) > 800


def test_the_distillation_error_falls_where_the_agent_has_been():
    learner = Distilled(np.zeros((4, 2)), np.ones((1, 4)), "first", rng(), 0.01)
    for _ in range(300):
        learner.observe(Trajectory(np.array([2, 2]), np.array([1]), np.zeros(1)))
    assert learner.novelty()[2, 1] < 0.01 < np.delete(learner.novelty(), 2, axis=0).min()


@pytest.mark.parametrize("name", [name for name in known_agents() if name not in ("ucbvi-q-shaped", "ucb1")])
def test_every_named_agent_runs(cli, name):
    (regret,) = cli("run", name, "riverswim:3", "--episodes", 30, "--json").json["regret"]
    assert 0 <= regret <= 30 * 12


def test_a_bandit_algorithm_runs_on_a_bandit_alone(cli, tmp_path):
    write_json(tmp_path / "arms.json", to_data(MDP.from_tables([[[1], [1]]], [["1/4", "3/4"]], horizon=1)))
    (regret,) = cli("run", "ucb1", "arms.json", "--episodes", 30, "--json").json["regret"]
    assert 0.5 <= regret <= 14.5
    assert cli("run", "ucb1", "riverswim:3", "--episodes", 30).refused("S = 1")
