import numpy as np
import pytest

from auditor import (
    DeclarationError,
    InputError,
    audit,
    episode,
    library_agent,
    optimistic,
    python_agent,
    regret_at_most,
    sublinear_regret,
)
from auditor.experiments.setups import set_up
from auditor.mdp.model import MDP
from auditor.mdp.solve import evaluate, solve
from auditor.simulate.simulation import REGRET, simulate


class Hoeffding:
    def __init__(self, n_states, n_actions, horizon, scale=1.0):
        self.horizon, self.scale = horizon, scale
        self.arrivals, self.paid = np.zeros((n_states, n_actions, n_states)), np.zeros((n_states, n_actions))

    def plan(self):
        counts, q = self.arrivals.sum(axis=2), [np.zeros_like(self.paid)]
        n = np.maximum(counts, 1)
        for _ in range(self.horizon):
            estimate = (self.paid + self.arrivals @ q[0].max(axis=1)) / n + self.scale * 2 * self.horizon / np.sqrt(n)
            q.insert(0, np.where(counts > 0, np.minimum(estimate, self.horizon), self.horizon))
        return np.array(q[:-1])

    def observe(self, trajectory):
        states, actions, rewards = trajectory
        np.add.at(self.arrivals, (states[:-1], actions, states[1:]), 1)
        np.add.at(self.paid, (states[:-1], actions), rewards)


def fixed(plan):
    class Fixed:
        def __init__(self, n_states, n_actions, horizon):
            self.shape, self.episode = (horizon, n_states, n_actions), 0

        def plan(self):
            self.episode += 1
            return plan(self.shape, self.episode)

        def observe(self, trajectory):
            pass

    return python_agent("fixed", Fixed)


def epsilon_greedy(env, episodes, n_states, n_actions, horizon, epsilon):
    learner = Hoeffding(n_states, n_actions, horizon)
    env.watch(learner.plan)
    for _ in range(episodes):
        q, states, actions, rewards = learner.plan(), [env.reset()[0]], [], []
        for step in range(horizon):
            actions.append(env.action_space.sample() if np.random.rand() < epsilon else q[step, states[-1]].argmax())
            state, reward, *_ = env.step(actions[-1])
            states.append(state)
            rewards.append(reward)
        learner.observe((np.array(states), np.array(actions), np.array(rewards)))


def regret_of(agent, mdp, episodes):
    return simulate(agent, set_up(agent, mdp, episodes, {}).instance, [1]).readings[REGRET][0, -1]


@pytest.mark.parametrize("layered", [False, True])
def test_regret_is_that_of_the_announced_policy(layered):
    mdp = MDP.load("riverswim:3").layered(reachable_only=True) if layered else MDP.load("riverswim:3")
    always_left = [[0] * mdp.layer_size(step) for step in range(mdp.horizon)]
    loss = solve(mdp).value - evaluate(mdp, always_left).value
    assert regret_of(fixed(lambda shape, _: np.zeros(shape[:2], dtype=int)), mdp, 50) == pytest.approx(50 * loss)


def test_a_library_gets_the_same_run_as_an_object():
    mdp, lent = MDP.load("dense:2,2,1"), library_agent("lent", epsilon_greedy, epsilon=0)
    assert regret_of(lent, mdp, 300) == regret_of(python_agent("own", Hoeffding), mdp, 300) > 0


def test_an_agent_with_no_bonus_is_rejected_on_a_small_mdp():
    finding = audit(optimistic("test.greedy", python_agent("greedy", Hoeffding, scale=0)))
    assert finding.verdict == "rejected"
    assert len(finding.example.mdp["transitions"]) <= 3


def test_an_optimistic_agent_survives():
    assert audit(optimistic("test.hoeffding", python_agent("hoeffding", Hoeffding))).verdict == "survived"


def test_a_regret_bound_that_is_too_good_is_rejected():
    agent = fixed(lambda shape, _: np.zeros(shape[:2], dtype=int))
    assert audit(regret_at_most("test.bound", agent, 3 + episode / 100)).verdict == "rejected"


@pytest.mark.parametrize(("epsilon", "reason"), [(0, "bounded"), (0.2, "grows")])
def test_linear_regret_is_told_from_sublinear(epsilon, reason):
    agent = library_agent("epsilon", epsilon_greedy, epsilon=epsilon)
    assert audit(sublinear_regret("test.sublinear", agent, episodes=4000)).reason == reason


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (lambda shape, k: np.ones(shape) * (1 / (3 - k)), "ZeroDivisionError"),
        (lambda shape, k: np.full(shape, np.nan if k == 3 else 1), "NaN"),
        (lambda shape, k: np.ones(shape[::-1] if k == 3 else shape), "shape"),
        (lambda shape, k: np.full(shape[:2], k - 1), "action outside"),
    ],
)
def test_a_broken_agent_is_named_with_the_episode(plan, cause):
    with pytest.raises(InputError, match=f"agent fixed failed in episode 3, .*{cause}"):
        regret_of(fixed(plan), MDP.load("riverswim:3"), 10)


def test_an_argument_that_cannot_be_supplied_is_named():
    with pytest.raises(DeclarationError, match="needs gamma"):
        python_agent("discounted", lambda n_states, gamma: None)


def test_an_agent_that_is_still_exploring_is_not_accused():
    agent = python_agent("slow", Hoeffding, scale=1000)
    finding = audit(sublinear_regret("test.slow", agent, episodes=1000))
    assert (finding.verdict, "more `episodes`" in finding.scopes[0]) == ("undecided", True)


@pytest.mark.parametrize(("watches_first", "horizon"), [(False, 1), (False, 4), (True, 4)])
def test_gymnasiums_checker_passes_and_leaves_the_run_as_it_was(watches_first, horizon):
    from gymnasium.utils.env_checker import check_env

    def checked(env, n_states, n_actions, horizon):
        if watches_first:
            env.watch(lambda: np.zeros((horizon, n_states, n_actions)))
        check_env(env, skip_render_check=True)
        epsilon_greedy(env, 300, n_states, n_actions, horizon, 0)

    mdp = MDP.load("dense:2,2,1", horizon)
    assert regret_of(library_agent("checked", checked), mdp, 300) == regret_of(python_agent("own", Hoeffding), mdp, 300)


@pytest.mark.parametrize(("watches", "cause"), [(False, "env.watch"), (True, "after 1 of 2 steps")])
def test_a_library_cannot_learn_from_steps_that_do_not_count(watches, cause):
    def peeking(env):
        if watches:
            env.watch(lambda: np.zeros((2, 2, 2)))
        while env.reset() and env.step(0):
            pass

    with pytest.raises(InputError, match=cause):
        regret_of(library_agent("peeking", peeking), MDP.load("dense:2,2,1"), 10)
