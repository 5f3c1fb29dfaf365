"""Agents that are Python code: an object with `plan` and `observe`, or a library that owns its loop."""

import inspect
import random
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from auditor.errors import Crash, DeclarationError, InputError
from auditor.limits import HOW_TO_WAIT_LONGER, OutOfTime, allowed, progress_limit
from auditor.numbers.arithmetic import FLOATS, Array
from auditor.numbers.exact import Number, exact
from auditor.progress import duration
from auditor.replay.tables import Tables
from auditor.simulate.recordings import Finished, Recording
from auditor.terms.axes import NODE, PAIR
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expr, lower, name_of
from auditor.terms.functions import reals
from auditor.theory import quantities as q
from auditor.theory.agent import Agent, RecordedPlan
from auditor.theory.history import History
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.run_state import POLICY, Q_VALUE, VALUE

if TYPE_CHECKING:
    from auditor.simulate.session import Session

MOST_RECORDED_CELLS = 30_000_000
MOST_SECONDS_AN_EPISODE = 60
OFFERED = ("n_states", "n_actions", "horizon", "episodes", "delta", "seed", "rng", "rewards", "shaping", "ties")

_BUILT_IN = {"delta": q.delta, "beta": q.beta}


class PythonPlan(RecordedPlan):
    """The plan of an agent whose V and Q are read from a recording."""

    agent: "PythonAgent"


@dataclass(frozen=True, eq=False)
class PythonAgent(Agent):
    """Make one with `python_agent` or `library_agent`. A table in ``definitions`` is passed to its code by name."""

    bonus: Expr = 0
    code: Callable[..., Any] = field(kw_only=True)
    owns_loop: bool = False

    @cached_property
    def plan(self) -> PythonPlan:
        remaining = lower(q.horizon - q.step)
        plan = PythonPlan(VALUE, Q_VALUE, remaining, remaining)
        plan.agent, plan.rerun = self, partial(_rerun, plan)
        return plan

    @property
    def identity(self) -> str | None:
        """What its runs depend on, beside the engine. None for a user's code, which can change unseen."""
        module = getattr(self.code, "__module__", "")
        if not module.startswith("auditor."):
            return None
        meanings = [self.expand(symbol).term.digest for symbol in self.definitions]
        return repr([module, self.code.__qualname__, self.defaults, meanings])

    def run(
        self, instance: Instance, seed: int, stops: Sequence[int], sink: Callable[[Recording], object], *, values: bool
    ) -> None:
        """Make one run, and hand it to ``sink`` in chunks. One ends at each of the ``stops``.

        Whatever goes wrong in the agent's code becomes an error that names the agent and the episode.
        """
        from auditor.simulate.session import Session  # declaring an agent must not import numba

        session = Session(instance, seed, stops, sink, values=values)
        seconds, limit = allowed(MOST_SECONDS_AN_EPISODE), None
        try:
            with _seeded_globally(seed), progress_limit(seconds, lambda: session.played) as limit, suppress(Finished):
                arguments = self._arguments(session, seed)
                if self.owns_loop:
                    self._lend_environment(session, arguments)
                else:
                    self._drive(session, arguments)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            where = f"in episode {session.played + 1}, with {instance.describe()}"
            if isinstance(error, OutOfTime):
                if error.limit is not limit:
                    raise
                raise Crash(
                    f"the agent {self.name} was stopped {where}: it had not returned after {duration(seconds)}"
                    f"{_place(error)}. {HOW_TO_WAIT_LONGER}"
                ) from None
            kind = InputError if isinstance(error, Exception) else Crash
            raise kind(f"the agent {self.name} failed {where}: {_explain(error)}") from None
        if session.played < instance.episodes:
            raise InputError(f"the agent {self.name} stopped after {session.played} of {instance.episodes} episodes")

    def _drive(self, session: "Session", arguments: Mapping[str, Any]) -> None:
        learner = self.code(**arguments)
        for _ in range(session.instance.episodes):
            session.announce(learner.plan())
            learner.observe(session.play())
            session.finish()

    def _lend_environment(self, session: "Session", arguments: Mapping[str, Any]) -> None:
        from auditor.simulate.environment import AuditedEnv  # Gymnasium is an extra

        self.code(AuditedEnv(session), **arguments)

    def _arguments(self, session: "Session", seed: int) -> dict[str, Any]:
        """The keywords that the agent's code names, with their values. Tables are made only if it names them."""
        instance = session.instance
        horizon, n_states, n_actions = session.shape
        defaults = {name_of(symbol): exact(value) for symbol, value in self.defaults.items()}
        offered: dict[str, Any] = {name: float(value) for name, value in {**defaults, **instance.parameters}.items()}
        offered |= {
            "n_states": n_states,
            "n_actions": n_actions,
            "horizon": horizon,
            "episodes": instance.episodes,
            "seed": seed % 2**32,
            "rng": np.random.default_rng([seed, 2]),
            "ties": instance.ties,
        }
        wanted = inspect.signature(self.code).parameters
        if "rewards" in wanted:
            if instance.mdp.is_layered:
                raise InputError("it asks for one table of rewards, and this MDP has one for each step")
            offered["rewards"] = instance.mdp.stage(0).mean_rewards.copy()
        if "shaping" in wanted:
            offered["shaping"] = np.zeros((horizon, n_states))
            for step, row in enumerate(instance.mdp.shaping_or_optimum):
                offered["shaping"][step, : len(row)] = row  # a layer may have fewer states than the widest
        for symbol in self.definitions:
            if name_of(symbol) in wanted:
                values = Tables(FLOATS, instance).flat(self.expand(symbol).term, NODE | PAIR)
                offered[name_of(symbol)] = values.reshape(-1, n_states, n_actions)[:horizon]
        return {name: value for name, value in offered.items() if name in wanted}


def python_agent(name: str, create: Callable[..., Any], **parameters: Number) -> PythonAgent:
    """An agent from a class whose objects have ``plan()`` and ``observe(trajectory)``.

    ``create`` is called once a run, with those of these keywords that it names: n_states, n_actions, horizon,
    episodes, delta, seed, rng, ties, rewards (the mean rewards), shaping, and the ``parameters``.
    """
    return _declare(name, create, parameters, owns_loop=False)


def library_agent(name: str, train: Callable[..., Any], **parameters: Number) -> PythonAgent:
    """An agent from a function that trains on a Gymnasium environment, which is its first argument.

    It calls ``env.watch(read)`` first, where ``read()`` returns the learner's current Q or policy. Its other
    arguments are as for `python_agent`.
    """
    return _declare(name, train, parameters, owns_loop=True)


def recording(plan: PythonPlan, instance: Instance, seed: int) -> Recording:
    """A whole run. Planted errors and replays ask for the same one again, so recent short ones are kept."""
    cells = instance.episodes * instance.layout.size(Q_VALUE.axes)
    if cells > MOST_RECORDED_CELLS:
        raise InputError(f"a Python agent's run has {cells:,} values, above the limit of {MOST_RECORDED_CELLS:,}")
    if not plan.agent.definitions:  # runs that differ only in parameters that the code cannot see are the same run
        seen = {EPISODES, *inspect.signature(plan.agent.code).parameters}
        instance = replace(instance, parameters={name: v for name, v in instance.parameters.items() if name in seen})
    if cells > MOST_RECORDED_CELLS // 100:
        return _record(plan.agent, instance, seed)
    return _kept_recording(plan.agent, _InstanceKey(instance), seed)


def _rerun(plan: PythonPlan, instance: Instance, seed: int, episodes: int) -> tuple[History, dict[Term, Array]]:
    """The first episodes of a run, and those of the policy, V and Q that the agent announced."""
    recorded = recording(plan, instance, seed)
    tables = zip((POLICY, VALUE, Q_VALUE), recorded.plans, strict=True)
    announced = {term: table for term, table in tables if table.shape[1]}
    return History.traced(instance.layout, recorded.trace[:episodes]), announced


@dataclass(frozen=True)
class _InstanceKey:
    """An instance that can be hashed, although it holds dicts."""

    instance: Instance

    def __hash__(self) -> int:
        return hash(self.instance.describe())


@lru_cache(maxsize=96)
def _kept_recording(agent: PythonAgent, key: _InstanceKey, seed: int) -> Recording:
    return _record(agent, key.instance, seed)


def _record(agent: PythonAgent, instance: Instance, seed: int) -> Recording:
    chunks: list[list[Any]] = []
    agent.run(instance, seed, (), lambda chunk: chunks.append([table.copy() for table in chunk]), values=True)
    return Recording._make(map(np.concatenate, zip(*chunks, strict=True)))


def _declare(name: str, code: Callable[..., Any], parameters: Mapping[str, Number], *, owns_loop: bool) -> PythonAgent:
    if not (isinstance(name, str) and callable(code)):
        raise DeclarationError("an agent needs a name, and then a class or a function")
    wanted = list(inspect.signature(code).parameters.values())
    if owns_loop:  # its first argument is the environment
        wanted = wanted[1:]
    for keyword in wanted:
        is_variadic = keyword.kind in (keyword.VAR_KEYWORD, keyword.VAR_POSITIONAL)
        if keyword.default is keyword.empty and not is_variadic and keyword.name not in (*OFFERED, *parameters):
            fix = f"pass {keyword.name}=..., or rename it to one of {', '.join(OFFERED)}"
            raise DeclarationError(f"the agent {name} needs {keyword.name}; {fix}")
    names = {keyword.name for keyword in wanted}
    for parameter in parameters:
        if parameter not in names:
            raise DeclarationError(f"the agent {name} has no parameter {parameter}")
    assumes = [q.delta > 0, q.delta <= 1] if "delta" in names else []
    defaults = {_BUILT_IN.get(parameter, reals(parameter)): value for parameter, value in parameters.items()}
    return PythonAgent(name, code=code, owns_loop=owns_loop, defaults=defaults, assumes=assumes)


@contextmanager
def _seeded_globally(seed: int) -> Iterator[None]:
    """Seed the global generators for a while. Many agents draw from them, and a run has to repeat from its seed."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _explain(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    return f"{type(error).__name__}: {error}{_place(error)}"


def _place(error: BaseException) -> str:
    """The file and line of the innermost frame that is not the engine's, in brackets."""
    engine = Path(__file__).parents[1]
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if engine not in Path(frame.filename).parents
    ]
    return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
