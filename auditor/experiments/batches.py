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
    """The results of a batch. ``episodes`` are the checkpoints, and the other lists have an entry for each run."""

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
        """The name of its results in the cache. None for a user's Python agent, whose code can change unseen."""
        code = self.agent.identity if isinstance(self.agent, PythonAgent) else ""
        if code is None:
            return None
        plan = [term.digest for term in self.agent.plan], self.agent.constant_values, code
        return digest(repr([engine_digest(), plan, self.instance, self.seeds]))


def outcomes_of(batch: Batch, *, fresh: bool = False) -> Outcomes:
    """The results of a batch, from the cache unless they are to be ``fresh``."""
    key = batch.key
    if key is None:
        return _played(batch)
    path = cache_folder() / "runs" / f"{key}.json"
    if not fresh:
        with suppress(InputError):
            return read_record(path, Outcomes, "runs", 1)
    outcomes = _played(batch)
    with suppress(InputError):
        write_json(path, {"format": "runs/1", **outcomes.model_dump()}, depth=0)
    return outcomes


def _played(batch: Batch) -> Outcomes:
    from auditor.simulate.simulation import REGRET, simulate  # declaring an experiment must not import numba

    # A short run first, so that compiling is not timed. A layered MDP is too slow to set up twice.
    if not batch.instance.mdp.is_layered:
        simulate(batch.agent, batch.instance.with_parameters({EPISODES: Fraction(2)}), batch.seeds)
    length = batch.instance.episodes
    checkpoints = sorted({max(length * (place + 1) // CHECKPOINTS, 1) for place in range(CHECKPOINTS)})
    began = time.process_time()
    result = simulate(batch.agent, batch.instance, batch.seeds, checkpoints=checkpoints)
    seconds = [(time.process_time() - began) / len(batch.seeds)] * len(batch.seeds)
    regret = result.readings[REGRET]
    if not np.isfinite(regret).all():
        raise InputError(f"the regret of {batch.agent.name} is undefined with {batch.instance.describe()}")
    return Outcomes(episodes=checkpoints, regret=regret.tolist(), visits=result.visits.tolist(), seconds=seconds)
