"""Drafts about the built-in MDP: alone, with any trajectories, and with an agent."""

from tests.soundness.grammars.numbers import ARITHMETIC, COMMON, HASTY, TRAPS
from tests.soundness.grammars.writing import Grammar

_ON = "on=Domain(values={<values>}, episodes=12, ties=['first', 'last'])"
_TINY = "on=Domain([{mdp}], values={<values>}, episodes=3, ties=['first', 'last'])"
_PREMISES = "assuming=[{rewards}, <premises>], given=[{guard}]<constants>"

TABLES = COMMON.extended(
    Grammar(
        declarations={
            "X": 'X = free_table("<name>", "node")',
            "f": 'f = free_table("f", "state")',
            "g": 'g = free_table("g", "pair")',
            "T": 'T = free_table("T", "{extent}")',
        },
        leaves={
            "extent": ["step", "pair", "choice"],
            "where": ["0", "0", "n_states - 1", "n_states - 1", "1", "state"],
            "guard": ["", "", "", "{pair} {sign} {small}"],
            "num": ["n_states", "n_actions"],
            "node": ["f", "f", "state", "{num}", "{num}", "start_probability"],
            "pair": ["action", "g", "{node}"],
        },
        forms={
            "num": ["largest({pair})", "largest({node})", "from_start({node})"] * 2,
            "node": [
                *ARITHMETIC,
                *["max_over_actions({pair})", "min_over_actions({pair})", "{num}"] * 3,
                "in_state(f, {where})",
            ],
            "pair": [*ARITHMETIC, "{node}", "{node}"],
        },
        premises=("x > 0", "f >= 0", "Abs(f) <= 1"),
    )
)

_OF_NODES = [
    "P({A}); largest({A})", "P({A} + {B}); P({A}) + P({B})", "0; variance({A})", "P({A}); {A}", "0; {A}",
    "P({A})**2; P({A}**2)", "{A}; horizon - step", "{A}; optimal_value", "P({A}) - P({A}); 0", "{A}; horizon",
    "P({A}); summed(probability*at_successor({A}))", "from_start({A}); largest({A})",
    "1/support; summed(probability**2)",
    "from_start(f); sum_over_cells(start_probability*f, 'node')", "in_state(f, {where}); largest(f)",

    "in_path + indicator(ways_in > 0); 1", "in_boundary; in_pseudo_sub*(1 - in_path)",
    "indicator(is_pseudo_sub); in_pseudo_sub", "optimal_value; beta*shaping + gap",
]  # fmt: skip
_OF_PAIRS = [
    "{A}; max_over_actions({A})", "min_over_actions({A}); {A}", "max_over_actions({A}); {A}", "{A}; optimal_value",
    "0; {A}", "0; backward(max_over_actions({A} + P(next_step)))", "0*max_over_actions(1/{A}); 0", "{A}; horizon",
]  # fmt: skip

_BUILT_IN = TABLES.extended(
    Grammar(
        leaves={
            "rewards": ["least_reward >= 0, largest_reward <= 1"] * 3 + ["least_reward > 0", "n_states >= 1"],
            "num": ["horizon"],
            "node": ["optimal_value", "optimal_value", "worst_value", "X", "step"],
            "pair": ["reward", "reward", "optimal_q", "least_reward", "support", "T"],
        },
        forms={
            "num": ['sum_over_cells({pair}, "choice")', 'sum_over_cells({node}, "node")'] * 2,
            "node": ["backward(max_over_actions({pair} + P(next_step)))"] * 3,
            "pair": ["P({node})", "P({node})", "variance({node})", "summed(probability*at_successor({node})**2)"] * 3,
        },
        premises=("X >= 0", "X <= 1"),
    )
)

MDPS = _BUILT_IN.extended(
    Grammar(
        leaves={
            "node": ["{pruning}"],
            "pruning": ["shaping", "in_path", "max_over_actions(in_boundary)"],
            "risky": [
                "P(1/(horizon - step))", "P(log(1 + X))", "backward(max_over_actions(1/reward + P(next_step)))",
                "variance(1/state)", "largest(sqrt(X))", "from_start(1/f)", "P(step/step)",
            ],
        },
        pairs={"node": _OF_NODES, "pair": [*_OF_PAIRS, *_OF_PAIRS, *TRAPS, *HASTY], "num": HASTY[-8:]},
        claims=(f'claim = structural("case", holds=<holds>, {_PREMISES}, {_ON})',),
        depths=(0, 0, 1, 1, 2, 2, 3),
    )
)  # fmt: skip

_OF_COUNTS = [
    "sum_over_cells(visits, 'pair'); (episode - 1)*horizon", "summed(arrivals); visits", "node_visits; episode",
    "summed(empirical_probability); 1", "mean_reward*visits; reward_total", "model_error({A:node}); Phat({A:node})",
    "0; empirical_variance({node})", "along({A}); horizon*largest({A})", "along_undoubled({A}); along({A})",
    "lowest_so_far({A}); {A}", "total(along({A})); episodes", "own; {pair}", "own; {pair}", "own; visits",
    "along(observed({A:node})); along(P({A:node}))",
]  # fmt: skip

_COUNTED = _BUILT_IN.extended(
    Grammar(
        declarations={
            "own": 'own = table("own", "{kept}", initial={number}, update={update})',
        },
        leaves={
            "kept": ["pair", "pair", "choice", "node", "state", "step", "number"],
            "update": [
                "previous + 1", "previous + received", "Max(previous, received)", "previous/2 + at_successor(state)",
                "received + visits", "previous + at_successor(optimal_value)*step", "previous + episode",
                "previous + 1/received",
            ],
            "num": ["episode", "episodes"],
            "node": ["node_visits"],
            "pair": ["visits", "visits", "per_visit", "mean_reward", "reward_total", "own"],
        },
        forms={
            "num": [
                "at_start({node})", "along({pair})", "total({num})", "total(along({pair}))", "along_undoubled({pair})",
                "total(along_undoubled({pair}, {num} > 0.6))", "total(Stop(2).along({pair}))",
            ] * 2,
            "node": ["lowest_so_far({node})", "visited({pair})"] * 2,
            "pair": [
                "Phat({node})", "observed({node})", "lowest_so_far({pair})", "model_error({node})",
                "empirical_variance({node})",
            ] * 2,
        },
    )
)  # fmt: skip

COUNTS = _COUNTED.extended(
    Grammar(
        pairs={"pair": [*_OF_COUNTS, *_OF_COUNTS, *HASTY[-8:]]},
        claims=(f'claim = sequence("case", holds=<holds>, {_PREMISES}, {_ON})',),
    )
)

_OF_RUNS = [
    "played({A}); max_over_actions({A})", "played(action); policy", "q_value; value", "optimal_value; value",
    "policy_value; optimal_value", "loss; at_start(optimal_value - policy_value)", "regret; worst_regret",
    "regret; total(loss)", "expected_along(reward); at_start(policy_value)", "expected_along({A}); along({A})",
    "value; horizon",
]  # fmt: skip

_WITH_AN_AGENT = _COUNTED.extended(
    Grammar(
        declarations={
            "learned": 'learned = table("Q", "choice", initial=horizon, update={learning})',
            "agent": 'agent = Agent("a", {rule})',
        },
        leaves={
            "learning": ["(previous + received + at_successor(value))/2", "Min(previous, received + horizon - step)"],
            "rule": [
                "bonus={bonus}*per_visit", "bonus={bonus}*per_visit", "bonus={bonus}*per_visit, reward=reward",
                "bonus=per_visit, projection=horizon - step", "q=learned, projection=horizon",
                "bonus=per_visit, cap=horizon - step",
            ],
            "bonus": ["0", "1", "horizon"],
            "num": ["regret", "loss", "worst_regret"],
            "node": ["value", "value", "policy_value", "policy"],
            "pair": ["q_value"],
        },
        forms={
            "num": ["expected_along({pair})"] * 2,
            "node": ["played({pair})", "backward({pair} + Phat(next_step))"] * 2,
        },
    )
)  # fmt: skip

RUNS = _WITH_AN_AGENT.extended(
    Grammar(
        leaves={
            "happens": [
                "mean_reward <= reward + per_visit",
                "Abs(model_error(optimal_value)) <= 1",
                "episode <= 3",
                "1/mean_reward > 0",
            ]
        },
        pairs={"pair": [*_OF_RUNS, *_OF_RUNS, *_OF_COUNTS, *_OF_PAIRS], "node": _OF_NODES[:10], "num": HASTY[-8:]},
        claims=(
            *[f'claim = invariant("case", agent=agent, holds=<holds>, {_PREMISES}, {_ON})'] * 2,
            f'claim = invariant("case", agent=agent, under=event("E", {{happens}}), holds=<holds>, {_PREMISES}, {_ON})',
        ),
    )
)

_PYTHON_AGENT = """class Learner:
    def __init__(self, n_states, n_actions, horizon):
        self.moves, self.paid = np.zeros((n_states, n_actions, n_states)), np.zeros((n_states, n_actions))
        self.horizon = horizon

    def observe(self, seen: Trajectory):
        np.add.at(self.moves, (seen.states[:-1], seen.actions, seen.states[1:]), 1)
        np.add.at(self.paid, (seen.states[:-1], seen.actions), seen.rewards)

    def plan(self):
        counts, values, plans = self.moves.sum(2), np.zeros(len(self.paid)), []
        for _ in range(self.horizon):
            estimate = (self.paid + {small} + self.moves @ values)/np.maximum(counts, 1)
            plans.insert(0, np.where(counts > 0, np.minimum(estimate, self.horizon), self.horizon))
            values = plans[0].max(1)
        return np.array(plans)"""

CHANCES = _WITH_AN_AGENT.extended(
    Grammar(
        declarations={"np": "import numpy as np", "Learner": _PYTHON_AGENT},
        leaves={
            "mdp": [
                "MDP.from_tables([[[1], [1]]], [[[[0, 0.5], [1, 0.5]], 0.25]], horizon=1)",
                "MDP.from_tables([[[1], [1]]], [[0.5, [[0, 0.25], [1, 0.75]]]], horizon=2)",
                "MDP.from_tables([[[1, 0], [0.5, 0.5]], [[0, 1], [1, 0]]], [[0.25, 0], [1, 0]], horizon=2)",
            ],
            "allowance": ["0.1", "0.3", "0.5", "0.8"],
            "known": ["0", "0.25", "1", "episode/4", "episode/2", "horizon*episode/3"],
        },
        pairs={"num": ["{A}; {known}"], "pair": ["{A}; {known}", *_OF_RUNS]},
        claims=(
            f'claim = high_probability("case", agent=agent, holds=<holds>, allowance={{allowance}}, '
            f"{_PREMISES}, {_TINY})",
            f'claim = in_expectation("case", agent=agent, measured=left, at_most={{known}}<constants>, {_TINY})',
            f'claim = in_expectation("case", agent=agent, measured=left, at_most={{known}}<constants>, {_TINY})',
            f'claim = optimistic("case", agent, allowance={{allowance}}, {_TINY})',
            f'claim = quasi_optimistic("case", agent, {{known}}, allowance={{allowance}}, {_TINY})',
            f'claim = regret_at_most("case", agent, {{known}}, allowance={{allowance}}, {_TINY})',
            f'claim = observation("case", agent=agent, fails=<holds>, allowance={{allowance}}<constants>, {_TINY})',
            f'claim = asymptotic("case", agent=agent, measured=regret, order={{known}} + 0*episode, {_TINY})',
            f'claim = conforms("case", python_agent("mine", Learner), Agent("a", bonus={{small}}*per_visit), {_TINY})',
        ),
        depths=(0, 0, 1),
    )
)
