"""V* and the optimal occupancy as linear programs: a cross-check that shares nothing with induction."""

from dataclasses import dataclass

import cvxpy as cp
import numpy as np
from scipy import sparse

from auditor.mdp.model import MDP, Floats


@dataclass(frozen=True)
class ProgramSolution:
    """``v[step]`` has shape (state,) and ``occupancy[step]`` has shape (state, action)."""

    v: list[Floats]
    occupancy: list[Floats]
    primal_value: float
    dual_value: float


def solve_programs(mdp: MDP) -> ProgramSolution:
    """Solve the primal (least V above every backup) and the dual (best flow from the start distribution)."""
    sizes = [mdp.layer_size(step) for step in range(mdp.horizon)]
    flow, rewards = _flow_matrix(mdp, sizes), _rewards(mdp)
    start = np.zeros(sum(sizes))
    for state, chance in mdp.start:
        start[state] = chance

    # Every node has weight in the objective; otherwise values off the optimal path are left too high.
    values = cp.Variable(sum(sizes))
    cp.Problem(cp.Minimize(cp.sum(values)), [flow @ values >= rewards]).solve(solver=cp.HIGHS)

    occupancy = cp.Variable(len(rewards), nonneg=True)
    dual = cp.Problem(cp.Maximize(rewards @ occupancy), [flow.T @ occupancy == start])
    dual.solve(solver=cp.HIGHS)

    cuts = np.cumsum(sizes)[:-1]
    return ProgramSolution(
        v=np.split(values.value, cuts),
        occupancy=np.split(occupancy.value.reshape(-1, mdp.n_actions), cuts),
        primal_value=float(start @ values.value),
        dual_value=float(dual.value),
    )


def _rewards(mdp: MDP) -> Floats:
    return np.concatenate([mdp.stage(step).mean_rewards.ravel() for step in range(mdp.horizon)])


def _flow_matrix(mdp: MDP, sizes: list[int]) -> sparse.csr_array:
    """One row for each (step, state, action): its own node, minus the nodes it leads to."""
    blocks: list[list[sparse.sparray | None]] = [[None] * mdp.horizon for _ in sizes]
    for step, size in enumerate(sizes):
        blocks[step][step] = sparse.kron(sparse.eye_array(size), np.ones((mdp.n_actions, 1)))
        if step + 1 < mdp.horizon:
            stage = mdp.stage(step)
            edges = (stage.edge_probabilities, stage.edge_successors, stage.first_edge)
            blocks[step][step + 1] = -sparse.csr_array(edges, shape=(len(stage.flat), sizes[step + 1]))
    return sparse.block_array(blocks, format="csr")
