"""Many seeded runs of one agent, with their regret and margins."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from auditor.mdp.model import Floats
from auditor.simulate.block import Block
from auditor.simulate.compile.shape import LANES
from auditor.simulate.followers import Follower
from auditor.simulate.python_agents import PythonAgent
from auditor.simulate.recordings import Recording
from auditor.simulate.skipping import fastest_block
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.expressions import lower
from auditor.theory import definitions
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.instance import Instance
from auditor.theory.run_state import Q_VALUE, VALUE, VISITS
from auditor.theory.streams import derive

REGRET = lower(definitions.regret)


@dataclass(frozen=True)
class Simulation:
    """``readings`` have shape (run, checkpoint), ``visits`` (run, state), and ``skipped`` episodes (run,)."""

    readings: dict[Term, Floats]
    visits: Floats
    skipped: Floats


def run_seeds(seed: int, runs: int) -> list[int]:
    return [derive(seed, "run", run) for run in range(runs)]


def margin_monitors(agent: Agent) -> dict[str, Term]:
    """The least margin of optimism so far, in any step and state, and of quasi-optimism if the agent has a slack."""
    above = q.value - definitions.optimal_value
    margins = {"optimism": above}
    if agent.slack is not None:
        margins["quasi_optimism"] = above + agent.slack
    return {
        name: canonical.over("running", "min", canonical.over_cells("min", agent.expand(margin).term))
        for name, margin in margins.items()
    }


def simulate(
    agent: Agent,
    instance: Instance,
    seeds: Sequence[int],
    monitors: Sequence[Term] = (REGRET,),
    *,
    checkpoints: Sequence[int] = (),
    jobs: int = 1,
    skip: bool = False,
    on_progress: Callable[[int], object] = int,
) -> Simulation:
    """Run the agent once for each seed, and read the monitors at the checkpoints and at the end.

    A monitor that needs a V or Q that the agent lacks is left out.
    ``on_progress`` gets episodes summed over runs. ``skip`` allows skip-ahead, which may overshoot a checkpoint.
    """
    instance, stops = instance.with_parameters(agent.constant_values), sorted({*checkpoints, instance.episodes})
    if isinstance(agent, PythonAgent):
        return _joined([_follow(agent, instance, seed, monitors, stops, on_progress) for seed in seeds])
    start = fastest_block if skip else Block
    compiling, stopped = threading.Lock(), threading.Event()

    def play(group: Sequence[int]) -> Simulation:
        with compiling:
            block = start(agent.plan, instance, monitors, group)
        rows = []
        for stop in stops:
            for episodes in block.stretches(stop):
                if stopped.is_set():
                    raise InterruptedError
                on_progress(episodes * len(group))
            rows.append([block.read(monitor) for monitor in monitors])
        return _summary(block, monitors, rows)

    groups = [seeds[first : first + LANES] for first in range(0, len(seeds), LANES)]
    with ThreadPoolExecutor(jobs) as pool:  # the kernel releases the interpreter's lock
        try:
            return _joined(list(pool.map(play, groups)))
        finally:
            stopped.set()


def _follow(
    agent: PythonAgent,
    instance: Instance,
    seed: int,
    monitors: Sequence[Term],
    stops: Sequence[int],
    on_progress: Callable[[int], object],
) -> Simulation:
    """One run of a Python agent. Its first chunk of episodes shows which monitors can be kept."""
    follower: Follower | None = None
    rows = []

    def follow(chunk: Recording) -> None:
        nonlocal follower, monitors
        if follower is None:
            missing = {table for table, given in ((VALUE, chunk.v), (Q_VALUE, chunk.q)) if not given.shape[1]}
            monitors = [monitor for monitor in monitors if missing.isdisjoint(canonical.inputs_of(monitor))]
            follower = Follower(instance, monitors)
        follower.follow(chunk)
        on_progress(len(chunk.policy))
        if follower.played in stops:
            rows.append([follower.read(monitor) for monitor in monitors])

    agent.run(instance, seed, stops, follow, values=not {VALUE, Q_VALUE}.isdisjoint(canonical.inputs_of(*monitors)))
    assert follower
    return _summary(follower, monitors, rows)


def _summary(block: Block, monitors: Sequence[Term], rows: list[list[Floats]]) -> Simulation:
    visits = block.table(VISITS).reshape(block.n_runs, -1, block.instance.mdp.n_actions).sum(axis=2)
    return Simulation(dict(zip(monitors, np.transpose(rows, (1, 2, 0)), strict=True)), visits, block.skipped)


def _joined(parts: list[Simulation]) -> Simulation:
    readings = {monitor: np.vstack([part.readings[monitor] for part in parts]) for monitor in parts[0].readings}
    visits, skipped = np.vstack([part.visits for part in parts]), np.concatenate([part.skipped for part in parts])
    return Simulation(readings, visits, skipped)
