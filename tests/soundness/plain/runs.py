"""Agents, and what they have seen and done."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np

from tests.soundness.arithmetic import ZERO, least_of, total_of
from tests.soundness.plain import mdp
from tests.soundness.plain.formulas import CELL, OUTCOME, Formula, Symbol, decided, formula, given, where
from tests.soundness.plain.mdp import P, at_successor, backward, horizon, max_over_actions, next_step
from tests.soundness.plain.numbers import Max, Min, symbol


def _moves_from(at):
    return [move for moves in at.case.episodes[: at.k - 1] for move in moves if move[:2] == (at.s, at.a)]


def _visited(at):
    moves = enumerate(at.case.episodes[at.k - 1])
    return [at.but(h=step, s=state, a=action, y=to) for step, (state, action, _, to) in moves]


def at_start(value):
    value = formula(value)
    return Formula(lambda at: value(_visited(at)[0]), value, binds=CELL, on="k")


def along(value, keeps=lambda at: True, *parts):
    value = formula(value)
    return Formula(lambda at: total_of(map(value, filter(keeps, _visited(at)))), value, *parts, binds=CELL, on="k")


def visited(value):
    value = formula(value)
    return Formula(lambda at: value(_visited(at)[at.h]), value, binds=CELL, on="kh")


def Stop(m=1, counted=True):
    counted = formula(counted)

    def keeps(at):
        before = [move[:2] for k in range(1, at.k) if counted(at.but(k=k)) for move in at.case.episodes[k - 1]]
        now = [move[:2] for move in at.case.episodes[at.k - 1][: at.h + 1]]
        return counted(at) and all(m * now.count(pair) <= before.count(pair) for pair in now)

    return SimpleNamespace(along=lambda value: along(value, keeps, counted))


def observed(value):
    there = at_successor(value)

    def seen(at):
        to = at.case.episodes[at.k - 1][at.h][3]
        return there(at.but(y=to)) if to in at.case.outcomes(at.s, at.a) else ZERO

    return decided(Formula(seen, there, binds=OUTCOME, on="khsa"))


def so_far(reducer, value):
    value = formula(value)
    return decided(Formula(lambda at: reducer([value(at.but(k=k + 1)) for k in range(at.k)]), value, on="k"))


def Phat(value):
    return mdp.expectation(empirical_probability, value)


def table(name, extent, *, initial, update):
    """An entry is followed through the steps of the episode before that visited its cell."""
    on, initial, update = mdp.RANGES[extent], formula(initial), formula(update)

    def value(at):
        if at.k == 1:
            return initial(at)
        before = at.but(k=at.k - 1, recursion=None)
        entry = own(before)
        for place, (_, _, paid, _) in zip(_visited(before), at.case.episodes[before.k - 1], strict=True):
            if mdp.cell_of(place, on) == mdp.cell_of(at, on):
                entry = update(place.binding("the entry", entry).binding("the reward", paid))
        return entry

    symbols = (initial.symbols | update.symbols) - previous.symbols - received.symbols
    own = decided(Formula(value, on="k" + on, symbols=symbols))
    return own


def Agent(name, bonus=0, *, cap=horizon, q=None, reward=None, projection=None, assumes=()):
    def best(values):
        return max_over_actions(values) if projection is None else Min(max_over_actions(values), projection)

    if q is not None:
        v = decided(Formula(best(q), best(q), on="hs"))
        return SimpleNamespace(q=q, v=v, assumes=list(assumes))
    estimate = (mean_reward if reward is None else reward) + bonus + Phat(next_step)
    backup = where(visits == 0, cap, Min(estimate, cap))
    v = backward(best(backup))
    q = Formula(lambda at: backup(at.but(recursion=v)), backup)
    return SimpleNamespace(q=q, v=v, assumes=list(assumes))


def Trajectory(states, actions, rewards):
    return SimpleNamespace(states=states, actions=actions, rewards=rewards)


def python_agent(name, create):
    def planned(at):
        case = at.case
        learner = create(n_states=len(case.states), n_actions=len(case.actions), horizon=case.horizon)
        for moves in case.episodes[: at.k - 1]:
            states, actions, rewards, ends = zip(*moves, strict=True)
            learner.observe(Trajectory(np.array([*states, ends[-1]]), np.array(actions), np.array(rewards, float)))
        return Fraction(learner.plan()[at.h, at.s, at.a])

    q = given(planned, "khsa")
    return SimpleNamespace(q=q, v=max_over_actions(q), assumes=[])


visits = given(lambda at: len(_moves_from(at)), "ksa")
per_visit = 1 / Max(visits, 1)
arrivals = given(lambda at: sum(move[3] == at.y for move in _moves_from(at)), "ksay")
empirical_probability = arrivals * per_visit
reward_total = given(lambda at: sum(move[2] for move in _moves_from(at)), "ksa")
mean_reward = reward_total * per_visit
previous, received = symbol("the entry", "real"), symbol("the reward", "real")
value = decided(Formula(lambda at: at.case.agent.v(at.but(recursion=None)), on="khs"))
q_value = decided(Formula(lambda at: at.case.agent.q(at.but(recursion=None)), on="khsa"))
policy_value = backward(mdp.reward + P(next_step))
loss = at_start(mdp.optimal_value - policy_value)
regret = so_far(total_of, loss)
delta = symbol("delta", "real", is_own=False)

NAMES = {
    "episode": given(lambda at: at.k, "k"),
    "episodes": given(lambda at: at.case.values["K"], "", symbols=[Symbol("K", "integer", is_own=False)]),
    "delta": delta,
    "visits": visits,
    "per_visit": per_visit,
    "arrivals": arrivals,
    "empirical_probability": empirical_probability,
    "node_visits": given(lambda at: sum(moves[at.h][0] == at.s for moves in at.case.episodes[: at.k - 1]), "khs"),
    "reward_total": reward_total,
    "mean_reward": mean_reward,
    "Phat": Phat,
    "model_error": lambda table: Phat(table) - P(table),
    "empirical_variance": lambda table: Phat(formula(table) ** 2) - Phat(table) ** 2,
    "value": value,
    "q_value": q_value,
    "policy": mdp.policy,
    "played": mdp.played,
    "policy_value": policy_value,
    "loss": loss,
    "at_start": at_start,
    "total": lambda table: so_far(total_of, table),
    "regret": regret,
    "worst_regret": so_far(total_of, at_start(mdp.optimal_value - mdp.worst_value)),
    "lowest_so_far": lambda table: so_far(least_of, table),
    "along": along,
    "expected_along": lambda table: at_start(backward(table + P(next_step))),
    "along_undoubled": lambda table, counted=True: Stop(1, counted).along(table),
    "Stop": Stop,
    "visited": visited,
    "observed": observed,
    "table": table,
    "previous": previous,
    "received": received,
    "Agent": Agent,
    "python_agent": python_agent,
    "Trajectory": Trajectory,
}
