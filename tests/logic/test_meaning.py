"""A formula has the values that the replay gives its term, and a real run meets a claim's hypotheses."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import auditor as a
from auditor.agents import azar, eqo, ucbvi_shaped
from auditor.logic import runs
from auditor.logic.formulas import abstracted, variable
from auditor.logic.goals import goal_of
from auditor.logic.sorts import HISTORY, INTEGER
from auditor.mdp import families
from auditor.mdp.draws import seeded
from auditor.numbers.arithmetic import FLOATS
from auditor.proofs.foundations.reading import Reader
from auditor.pruning.shaping import shaped
from auditor.replay.runner import Runner
from auditor.terms.axes import Axis
from auditor.theory.history import History, Step
from auditor.theory.instance import Instance
from tests.soundness.valuation import WINDOWS, valuation

EPISODES = 9
PARAMETERS = {
    "K": Fraction(EPISODES),
    "delta": Fraction(1, 2),
    "beta": Fraction(6, 5),
    "Delta": Fraction(1, 8),
    "lambda": Fraction(1, 2),
}
# Small bonuses, so that the values leave their caps within a few episodes.
AGENTS = [
    eqo.fixed_lambda.but(constants={eqo.c_bonus: "1/200"}),
    eqo.anytime.but(constants={eqo.c_bonus: "1/300"}),
    azar.ucbvi_ch.but(constants={azar.c_hoeffding: "1/100"}),
    ucbvi_shaped.restored.but(bonus=ucbvi_shaped.restored.bonus / 20),
]
V, is_counted = a.value, a.at_start(a.value) > 1
EVERYWHERE = [
    a.q_value, V - a.policy_value, a.regret, a.worst_regret, a.optimal_q, a.mean_reward, a.support, a.policy,
    a.empirical_probability - a.probability, a.variance(V), a.empirical_variance(V), a.model_error(V**2 + a.step),
    a.P(a.max_over_actions(a.visits) + 1), a.largest(V), a.largest(a.reward), a.sum_over_cells(a.visits),
    a.sum_over_cells(V), a.sum_over_cells(a.reward, "choice"), a.from_start(V), a.expected_along(a.per_visit),
    a.total(a.along(a.observed(V) - a.P(V))), a.total(a.along_undoubled(a.per_visit)), a.observed(V),
    a.along_undoubled(a.step + 1, is_counted), a.summed(a.at_successor(V)),
    a.largest(a.probability * a.at_successor(V)),
    a.played(a.least_reward + a.largest_reward), a.P(a.shaping), a.in_path, a.in_boundary, a.in_pseudo_sub,
]  # fmt: skip


class Run:
    """A run in the logic's terms: the states of all layers are numbered together, and the policy is the logic's own."""

    def __init__(self, agent, seed):
        mdp = families.random_mdp(seeded(seed), 3, 2, 3, support=2, noisy=True)
        mdp = shaped(replace(mdp, start=((0, Fraction(1, 2)), (2, Fraction(1, 2)))))
        self.mdp = mdp = mdp.layered() if agent.layered else mdp
        self.read, rng = Reader(agent), random.Random(seed)
        self.values = {**PARAMETERS, **self._model(), "K": EPISODES, "E": EPISODES, "policy": cache(self._greedy)}
        self.values["start"] = lambda w: [0, 2][sum(w) % 2]
        self.value = valuation(self.values)
        cell = [variable(name, HISTORY if name == "b" else INTEGER) for name in "bjhsa"]
        self._q = self.value(abstracted(cell, self.read.at(a.q_value, **dict(zip("bjhsa", cell, strict=True)))))
        w, episodes = (), []
        for j in range(EPISODES):
            b, s, steps = w, self.values["start"](w), []
            for h in range(mdp.horizon):
                action = self._greedy(b, j, h, s)
                outcomes = mdp.flat[2 * s + action].outcomes
                w += (rng.randrange(len(outcomes)),)
                steps.append(Step(s - self.first(h), action, outcomes[w[-1]][1], outcomes[w[-1]][0]))
                s = self.values["to"](s, action, w[-1])
            episodes.append(tuple(steps))
        self.values["W"], self.history = w, History.of(episodes)

    def first(self, h):
        return 3 * (h % self.mdp.horizon) * self.mdp.is_layered

    def _greedy(self, b, j, h, s):
        is_a_node = 0 <= h < self.mdp.horizon and 0 <= s < self.mdp.n_states
        return max(range(2), key=lambda action: self._q(b, j, h, s, action)) if is_a_node else 0

    def _model(self):
        mdp = self.mdp

        def pair(s, action):
            return mdp.flat[2 * s + action]

        def outcome(s, action, o):
            to, paid, chance = (listed := pair(s, action).outcomes)[o if 0 <= o < len(pair(s, action).outcomes) else 0]
            return to + self.first(s // 3 + 1), paid, chance * (0 <= o < len(listed))

        return {
            "S": mdp.n_states, "A": 2, "H": mdp.horizon, "O": 4, "layer": lambda s: s // 3,
            "to": lambda *cell: outcome(*cell)[0], "paid": lambda *cell: outcome(*cell)[1],
            "chance": lambda *cell: outcome(*cell)[2], "r": lambda *cell: pair(*cell).mean_reward,
            "P": lambda s, action, y: dict(pair(s, action).successors).get(y - self.first(s // 3 + 1), 0),
            "least": lambda *cell: min(pair(*cell).rewards)[0], "largest": lambda *cell: max(pair(*cell).rewards)[0],
            "start_law": lambda s: dict(mdp.start).get(s, 0), "Vt": lambda h, s: mdp.shaping[h % 3][s % 3],
        }  # fmt: skip


@pytest.mark.parametrize("seed", [0, 2])
@pytest.mark.parametrize("agent", AGENTS, ids=lambda agent: agent.name)
def test_a_term_has_the_value_that_the_replay_gives_it(agent, seed):
    run = Run(agent, seed)
    terms = [agent.expand(each).term for each in EVERYWHERE]
    instance = Instance(run.mdp, PARAMETERS | agent.constant_values)
    (tables,) = Runner(agent.plan, instance, run.history).batches(FLOATS, terms)
    assert tables.at(a.value.term, 0).min() < 2.9
    for expression, term in zip(EVERYWHERE, terms, strict=True):
        cell = [variable(name, INTEGER) for name in "jhsay"]
        value = run.value(abstracted(cell, run.read.at(expression, **dict(zip("jhsay", cell, strict=True)))))
        for j, h, s, action in product([0, 3, EPISODES - 1], range(3), range(3), range(2)):
            expected = tables.at(term, h)
            successors = run.mdp.stage(h).pairs[s][action].successors
            first = run.mdp.stage(h).first_edge[2 * s + action]
            for edge, (y, _) in enumerate(successors[: None if term.axes & Axis.SUCCESSOR else 1], first):
                index = tuple(i * (size > 1) for i, size in zip((j, s, action, edge), expected.shape, strict=True))
                found = value(j, h, s + run.first(h), action, y + run.first(h + 1))
                assert float(found) == pytest.approx(expected[index]), (expression, j, h, s, action)


@pytest.mark.parametrize("agent", AGENTS, ids=lambda agent: agent.name)
def test_a_real_run_meets_the_hypotheses(agent):
    run, claim = (
        Run(agent, 0),
        a.invariant("d.a", agent=agent, holds=a.episode < EPISODES, on=a.Domain(values={eqo.lam: [1]})),
    )
    goal = goal_of(claim.problems[0])
    hypotheses = [each for each in (*goal.hypotheses, *goal.of_the_run) if each is not run.read.greedy]
    value = valuation(run.values, {**WINDOWS, "integer": range(-1, 10), "history": [(), (1, 0, 1)]})
    assert set(runs.MDP) < set(hypotheses)
    assert all(map(value, hypotheses))
    is_greedy = value(run.read.greedy.args[0])
    cells = product(range(EPISODES), range(3), range(run.mdp.n_states), range(2))
    assert all(is_greedy(run.values["W"][: 3 * j], j, *cell) for j, *cell in cells)
    assert not value(goal.conclusion)
