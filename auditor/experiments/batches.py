"""A batch: the runs that one process makes in one go. Finished ones are kept, so a long experiment can resume."""

import time
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from auditor.caching import cache_folder, engine_digest
from auditor.errors import InputError
from auditor.files import write_json
from auditor.schema import Record, read_record
from auditor.simulate.python_agents import PythonAgent
from auditor.theory.agent import Agent
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import digest

CHECKPOINTS = 24


class Outcomes(Record):
    episodes: list[int]
    regret: list[list[float]]
    visits: list[list[float]]
    seconds: list[float]


@dataclass(frozen=True)
class Batch:
    agent: Agent
    instance: Instance
    seeds: tuple[int, ...]

    @property
    def key(self) -> str | None:
        """None for a user's Python agent, whose code can change unseen."""
        code = self.agent.identity if isinstance(self.agent, PythonAgent) else ""
        if code is None:
            return None
        plan = [term.digest for term in self.agent.plan], self.agent.constant_values, code
        return digest(repr([engine_digest(), plan, self.instance, self.seeds]))


def outcomes_of(batch: Batch, *, fresh: bool = False) -> Outcomes:
    path = (key := batch.key) and cache_folder() / "runs" / f"{key}.json"
    if path and not fresh:
        with suppress(InputError):
            return read_record(path, Outcomes, "runs", 1)
    from auditor.simulate.simulation import REGRET, simulate  # declaring an experiment must not import numba

    if not batch.instance.mdp.is_layered:  # so that compiling is not timed; a layered MDP is too slow to set up twice
        simulate(batch.agent, batch.instance.with_parameters({EPISODES: Fraction(2)}), batch.seeds)
    length, began = batch.instance.episodes, time.process_time()
    episodes = sorted({max(length * (place + 1) // CHECKPOINTS, 1) for place in range(CHECKPOINTS)})
    result = simulate(batch.agent, batch.instance, batch.seeds, checkpoints=episodes)
    if not np.isfinite(result.readings[REGRET]).all():
        raise InputError(f"the regret of {batch.agent.name} is undefined with {batch.instance.describe()}")
    seconds = [(time.process_time() - began) / len(batch.seeds)] * len(batch.seeds)
    found = Outcomes(
        episodes=episodes, regret=result.readings[REGRET].tolist(), visits=result.visits.tolist(), seconds=seconds
    )
    if path:
        with suppress(InputError):
            write_json(path, {"format": "runs/1", **found.model_dump()}, depth=0)
    return found
