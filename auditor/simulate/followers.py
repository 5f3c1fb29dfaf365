"""Monitoring the recorded runs of Python agents, with the routines that declared agents use."""

from collections.abc import Sequence

import numpy as np

from auditor.errors import InputError
from auditor.mdp.model import Floats
from auditor.simulate import kernel
from auditor.simulate.block import NO_TABLE, Block
from auditor.simulate.python_agents import PythonPlan, recording
from auditor.simulate.recordings import Recording
from auditor.simulate.skipping import fastest_block
from auditor.simulate.world import Steering
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory import run_state as run
from auditor.theory.agent import Plan
from auditor.theory.history import History
from auditor.theory.instance import Instance


class Follower(Block):
    """The monitors of one run, in the first lane."""

    def __init__(self, instance: Instance, monitors: Sequence[Term]) -> None:
        super().__init__(None, instance, monitors, [0])
        self._used = canonical.inputs_of(*monitors)

    def follow(self, chunk: Recording) -> None:
        """Monitor the next episodes."""
        tables = [self._table(table) if table in self._used else NO_TABLE for table in (run.VALUE, run.Q_VALUE)]
        for name, table, given in zip("VQ", tables, (chunk.v, chunk.q), strict=True):
            if len(table) and not given.shape[1]:
                raise InputError(f"the claim is about the agent's {name}, and its plan has none")
        kernel.follow(self._world, self._runs, self._calls, *chunk, *tables)
        self.played += len(chunk.policy)


class RecordedBlock:
    """Runs of a Python agent, with the interface of a `Block`."""

    def __init__(self, plan: PythonPlan, instance: Instance, monitors: Sequence[Term], seeds: Sequence[int]) -> None:
        self._plan, self._instance, self._seeds, self._monitors = plan, instance, seeds, monitors
        self._runs: list[tuple[Follower, Recording]] = []
        self.played, self.skipped = 0, np.zeros(len(seeds))

    def advance(self, until: int) -> None:
        for seed in self._seeds[len(self._runs) :]:
            self._runs.append((Follower(self._instance, self._monitors), recording(self._plan, self._instance, seed)))
        for follower, recorded in self._runs:
            follower.follow(recorded.part(self.played, until))
        self.played = until

    def read(self, monitor: Term) -> Floats:
        return np.concatenate([follower.read(monitor) for follower, _ in self._runs])

    def record(self, episodes: int, lane: int = 0) -> History:
        return History.traced(
            self._instance.layout, recording(self._plan, self._instance, self._seeds[lane]).trace[:episodes]
        )


def start_runs(
    plan: Plan, instance: Instance, monitors: Sequence[Term], seeds: Sequence[int], steering: Steering | None = None
) -> Block | RecordedBlock:
    """The kind of block that suits the agent. A Python agent is not steered."""
    if isinstance(plan, PythonPlan):
        return RecordedBlock(plan, instance, monitors, seeds)
    if steering:
        return Block(plan, instance, monitors, seeds, steering)
    return fastest_block(plan, instance, monitors, seeds)
