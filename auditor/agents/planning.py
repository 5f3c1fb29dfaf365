"""What the compiled planners share: their tables, the greedy choice, and the three forms of an algorithm."""

from typing import Any, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from auditor.agents.compiling import inlined
from auditor.agents.empirical import counted, empty_model
from auditor.mdp.model import Floats, Integers
from auditor.simulate.python_agents import PythonAgent, python_agent
from auditor.simulate.recordings import Trajectory
from auditor.theory.instance import Ties

# The forms of an algorithm.
PUBLISHED = 0
GENERAL = 1  # rewards are known only to lie in [0, H]
UNIFORM = 2  # it uses that the steps to come pay at most 1 each

Limits: TypeAlias = tuple[float, Floats, Floats]
"""The range of a reward; and for each step the range of the next value, and the cap on Q."""
Workspace: TypeAlias = tuple[Integers, Floats, Floats, Floats, NDArray[np.int32]]
"""What a planner writes to: the state of its tie rule, Q, the upper V, the lower V and the policy."""

_FIRST = get_args(Ties).index("first")
_LAST = get_args(Ties).index("last")


class Learner:
    """A planner on the empirical model. ``scale`` multiplies its bonus, and is 1 in the theory."""

    def __init__(
        self,
        n_states: int,
        n_actions: int,
        horizon: int,
        episodes: int,
        delta: float,
        ties: str,
        rng: np.random.Generator,
        form: float,
        scale: float,
    ) -> None:
        self.shape = (horizon, n_states, n_actions)
        self.episodes, self.delta, self.scale = episodes, delta, scale
        self.played = 0
        self.model = empty_model(n_states, n_actions)
        self.limits = _limits(form, horizon)
        q, policy = np.zeros(self.shape), np.zeros((horizon, n_states), dtype=np.int32)
        upper, lower = np.zeros((2, horizon + 1, n_states))
        self.workspace: Workspace = (tie_state(ties, rng), q, upper, lower, policy)
        self._plan = {"policy": policy, "q": q, "v": upper}

    def update(self) -> None:
        """Fill the workspace from the model."""
        raise NotImplementedError

    def plan(self) -> dict[str, Any]:
        self.update()
        return self._plan

    def observe(self, trajectory: Trajectory) -> None:
        self.played += 1
        self.model = counted(self.model, *trajectory)


def _limits(form: float, horizon: int) -> Limits:
    whole = np.full(horizon, float(horizon))
    remaining = whole - np.arange(horizon)
    if form == GENERAL:
        return float(horizon), whole, whole
    return 1.0, remaining - 1 if form == UNIFORM else whole, remaining


def in_forms(name: str, learner: type[Learner], published: int = PUBLISHED) -> list[PythonAgent]:
    """An algorithm as published, and then in the general and the uniform form."""
    forms = {name: published, f"{name}-general": GENERAL, f"{name}-uniform": UNIFORM}
    return [python_agent(full_name, learner, form=form, scale=1) for full_name, form in forms.items()]


def tie_state(ties: str, rng: np.random.Generator) -> Integers:
    """The number of the tie rule, and the state of the generator that breaks random ties."""
    return np.array([get_args(Ties).index(ties), rng.integers(2**62)])


@inlined
def greedy(q: Floats, step: int, state: int, ties: Integers) -> int:
    """An action with the largest Q. With random ties, the n-th best action seen replaces the choice with chance 1/n."""
    best, tied = 0, 1
    for action in range(1, q.shape[2]):
        if q[step, state, action] > q[step, state, best]:
            best, tied = action, 1
        elif q[step, state, action] == q[step, state, best] and ties[0] != _FIRST:
            tied += 1
            ties[1] = ties[1] * 6364136223846793005 + 1442695040888963407  # Knuth's MMIX generator
            if ties[0] == _LAST or ((ties[1] >> 32) & 0xFFFFFFFF) * tied < 2**32:
                best = action
    return best
