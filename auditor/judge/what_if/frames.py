"""A run that breaks a claim, episode by episode."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from auditor.judge.details import Frame, NodeRow
from auditor.mdp.model import MDP
from auditor.notes import Note, note
from auditor.numbers.arithmetic import FLOATS
from auditor.replay.episodes import Episodes
from auditor.replay.runner import Runner
from auditor.replay.witness import Case, MdpCase
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory.counts import visits
from auditor.theory.history import Episode, can_step_through
from auditor.theory.problem import Problem
from auditor.theory.run_state import Q_VALUE

MOST_FRAMES = 60
MOST_NODES = 16
# With more actions, a frame has no table.
MOST_ACTIONS = 8


def frames_of(problem: Problem, case: Case, failing: Mapping[str, int]) -> list[Frame]:
    """Show some episodes of a case, with both sides of the claim where they are nearest to failing.

    ``failing`` has the step, state and action at which the last episode fails.
    """
    if not isinstance(case, MdpCase) or not case.history or problem.quantifier.bounds_a_mean:
        return []
    history = case.history
    if not can_step_through(history.length, case.instance.mdp.horizon):
        return []
    sides, wanted = _nearest_sides(problem), _episodes_to_show(history.length)
    needed = [*sides, visits.term, Q_VALUE] if problem.plan else [*sides, visits.term]
    runner = Runner(problem.plan, case.instance.with_parameters(problem.constants), history, case.tie_seed)
    frames = []
    for batch in runner.batches(FLOATS, needed):
        for row in np.flatnonzero(np.isin(batch.numbers, wanted)).tolist():
            episode = int(batch.numbers[row])
            moves = history.episodes[history.places(episode - 1, episode)[0]]
            left, right = (_side(batch.series(side)[row]) for side in sides)
            rows = _rows(batch, row, moves, failing, is_last=episode == history.length)
            frames.append(Frame(episode=episode, path=_path(moves), left=left, right=right, rows=rows))
    return frames


def _episodes_to_show(length: int) -> list[int]:
    """Choose them all if they are few, and otherwise the last ones and a spread of the others."""
    if length <= MOST_FRAMES:
        return list(range(1, length + 1))
    spread = np.geomspace(1, length, MOST_FRAMES // 2).round().astype(int).tolist()
    return [*spread, *range(length - MOST_FRAMES // 2, length + 1)]


def _nearest_sides(problem: Problem) -> list[Term]:
    """Give the two sides, in each episode, of the condition and the cell that come nearest to failing."""

    def largest(tables: Iterable[Term]) -> Term:
        return canonical.extreme("max", [canonical.over_cells("max", table) for table in tables])

    worst = largest(canonical.where(condition.guard, condition.excess, -math.inf) for condition in problem.conditions)
    lefts, rights = [], []
    for condition in problem.conditions:
        is_nearest = condition.guard & (condition.excess >= worst)
        left, right = condition.as_typed(condition.left, condition.right)
        lefts.append(canonical.where(is_nearest, left, -math.inf))
        rights.append(canonical.where(is_nearest, right, -math.inf))
    return [largest(lefts), largest(rights)]


def _side(value: float) -> str | Note:
    return f"{value:.8g}" if math.isfinite(value) else note("frame.not-asserted")


def _path(moves: Episode) -> Note:
    steps = [note("frame.step", state=move.state, action=move.action, reward=str(move.reward)) for move in moves]
    return note("frame.path", steps=steps)


def _rows(batch: Episodes, row: int, moves: Episode, failing: Mapping[str, int], *, is_last: bool) -> list[NodeRow]:
    mdp = batch.instance.mdp
    if mdp.n_actions > MOST_ACTIONS:
        return []

    def by_action(table: Term, step: int, state: int) -> list[float]:
        shape = (batch.n_episodes, mdp.layer_size(step), mdp.n_actions, 1)
        return list(np.broadcast_to(batch.at(table, step), shape)[row, state, :, 0])

    failing_node = (failing.get("step", 0), failing.get("state"))
    return [
        NodeRow(
            step=step,
            state=state,
            counts=list(map(int, by_action(visits.term, step, state))),
            q=[f"{value:.5g}" for value in by_action(Q_VALUE, step, state)] if Q_VALUE in batch.inputs else [],
            played=moves[step].action if moves[step].state == state else None,
            failing=failing.get("action", -1) if is_last and (step, state) == failing_node else None,
        )
        for step, state in _nodes_to_show(mdp, moves, failing)
    ]


def _nodes_to_show(mdp: MDP, moves: Episode, failing: Mapping[str, int]) -> list[tuple[int, int]]:
    """Choose every node of a small MDP. Of a larger one, choose the node that fails and the path near it."""
    nodes = [(step, state) for step in range(mdp.horizon) for state in range(mdp.layer_size(step))]
    if len(nodes) <= MOST_NODES:
        return nodes
    failing_step = failing.get("step", 0)
    path = [(step, move.state) for step, move in enumerate(moves)]
    chosen = set(sorted(path, key=lambda node: abs(node[0] - failing_step))[:MOST_NODES])
    if "state" in failing:
        chosen.add((failing_step, failing["state"]))
    return sorted(chosen)
