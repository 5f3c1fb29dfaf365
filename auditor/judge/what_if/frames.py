"""A violating run, episode by episode."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from auditor.judge.details import Frame, NodeRow
from auditor.numbers.arithmetic import FLOATS
from auditor.replay.episodes import Episodes
from auditor.replay.runner import Runner
from auditor.replay.witness import Case, MdpCase
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory.counts import visits
from auditor.theory.history import Episode, can_step_through
from auditor.theory.kinds import IN_THE_MEAN
from auditor.theory.problem import Problem
from auditor.theory.run_state import Q_VALUE

FRAMES, MOST_NODES, MOST_ACTIONS = 60, 16, 8


def frames_of(problem: Problem, case: Case, failing: Mapping[str, int]) -> list[Frame]:
    """The last episodes and a spread of earlier ones, with both sides where they are nearest to failing."""
    if not isinstance(case, MdpCase) or not case.history:
        return []
    history, sides = case.history, _nearest_sides(problem)
    if not can_step_through(history.length, case.instance.mdp.horizon) or problem.quantifier is IN_THE_MEAN:
        return []
    spread = np.geomspace(1, history.length, FRAMES // 2).round().astype(int).tolist()
    wanted = [*spread, *range(max(history.length - FRAMES // 2, 1), history.length + 1)]
    wanted = wanted if history.length > FRAMES else list(range(1, history.length + 1))
    runner = Runner(problem.plan, case.instance.with_parameters(problem.constants), history, case.tie_seed)
    frames = []
    for batch in runner.batches(FLOATS, [*sides, visits.term, *[Q_VALUE] * bool(problem.plan)]):
        for row in np.flatnonzero(np.isin(batch.numbers, wanted)).tolist():
            episode = int(batch.numbers[row])
            moves = history.episodes[history.places(episode - 1, episode)[0]]
            left, right = (
                f"{v:.8g}" if math.isfinite(v) else "not asserted" for v in (batch.series(s)[row] for s in sides)
            )
            path = " \N{RIGHTWARDS ARROW} ".join(
                f"state {m.state}, action {m.action}, reward {m.reward}" for m in moves
            )
            rows = list(_rows(batch, row, moves, failing, is_last=episode == history.length))
            frames.append(Frame(episode=episode, path=path, left=left, right=right, rows=rows))
    return frames


def _rows(batch: Episodes, row: int, moves: Episode, failing: Mapping[str, int], *, is_last: bool) -> Iterator[NodeRow]:
    """Every node of a small MDP. Of a larger one, those on the path near the one that fails, and that one."""
    mdp = batch.instance.mdp
    nodes = [(step, state) for step in range(mdp.horizon) for state in range(mdp.layer_size(step))]
    target = [(failing.get("step", 0), failing["state"])] if "state" in failing else []
    if len(nodes) > MOST_NODES:
        path = sorted(
            ((step, move.state) for step, move in enumerate(moves)), key=lambda n: abs(n[0] - failing.get("step", 0))
        )
        nodes = sorted({*path[:MOST_NODES], *target})

    def by_action(table: Term, step: int, state: int) -> list[float]:
        shape = (batch.n_episodes, mdp.layer_size(step), mdp.n_actions, 1)
        return list(np.broadcast_to(batch.at(table, step), shape)[row, state, :, 0])

    for step, state in nodes if mdp.n_actions <= MOST_ACTIONS else ():
        counts = by_action(visits.term, step, state)
        values = by_action(Q_VALUE, step, state) if Q_VALUE in batch.inputs else []
        yield NodeRow(
            step=step,
            state=state,
            counts=list(map(int, counts)),
            q=[f"{each:.5g}" for each in values],
            played=moves[step].action if moves[step].state == state else None,
            failing=failing.get("action", -1) if is_last and (step, state) in target else None,
        )


def _nearest_sides(problem: Problem) -> list[Term]:
    def largest(cells: Iterator[Term]) -> Term:
        return canonical.extreme("max", [canonical.over_cells("max", each) for each in cells])

    worst = largest(canonical.where(c.guard, c.excess, -math.inf) for c in problem.conditions)
    here = {c: c.guard & (c.excess >= worst) for c in problem.conditions}
    return [
        largest(canonical.where(here[c], c.as_typed(c.left, c.right)[side], -math.inf) for c in problem.conditions)
        for side in (0, 1)
    ]
