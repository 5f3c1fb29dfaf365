"""A task: the audit of one claim, as data that another process can take.

The judge is imported only where it is needed, since a result from the cache does without the search and the provers.
"""

import threading
import traceback
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from auditor.caching import engine_digest
from auditor.claims.claim import Claim
from auditor.errors import Crash, InputError, located
from auditor.judge.finding import Exhibit, Result
from auditor.mdp.model import MDP
from auditor.notes import Note, note
from auditor.processes import cores
from auditor.project.cache.keys import key_of, key_of_experiment
from auditor.project.lock.entries import Entry
from auditor.project.packs.pack import Pack
from auditor.project.settings import Settings
from auditor.project.stored.exhibits import read_exhibits
from auditor.replay.witness import Witness
from auditor.search.evidence import Budget
from auditor.simulate.python_agents import PythonAgent
from auditor.theory.kinds import WITH_HIGH_PROBABILITY

if TYPE_CHECKING:
    from auditor.experiments import Lab

# A draft's imports, Arb's precision and the global generators are shared by the threads of a cluster's worker.
_ONE_AT_A_TIME = threading.Lock()

# Rough costs, by which tasks are ordered.
_SEARCH_SECONDS = 0.5
_AGENT_SECONDS = 3
_DISTANT_RUN_SECONDS = 1500
_EXPERIMENT_SECONDS = 5
_FULL_EXPERIMENT_SECONDS = 600
_EPISODES_A_SECOND = 500_000


class Failure(NamedTuple):
    """Why a task has no result. It needs no claim, since a worker may not have been able to load one."""

    message: str
    reason: Literal["crash", "declaration"] = "crash"


@dataclass(frozen=True)
class Task:
    """All that is needed to judge one claim. ``stored`` has the counterexamples and proofs to try first.

    ``statement``, ``engine`` and ``folder`` say how things stood where the task was made: the digests of the claim and
    of its draft's code, the digest of the engine, and the working folder.
    """

    pack: Pack
    id: str
    statement: tuple[str, str]
    budget: Budget
    stored: tuple[Exhibit, ...]
    mdp: MDP | None = None
    lab: "Lab | None" = None
    engine: str = field(default_factory=engine_digest)
    folder: Path = field(default_factory=Path.cwd)

    @classmethod
    def of(cls, pack: Pack, claim: Claim, lock: Mapping[str, Entry], settings: Settings, jobs: int | None) -> "Task":
        stored = () if settings.fresh else _stored(pack, claim, lock, settings)
        lab = _lab(claim, settings, jobs)
        budget = replace(settings.budget, needs_its_proof=True)
        return cls(pack, claim.id, _statement(pack, claim.id), budget, stored, settings.mdp, lab)

    @property
    def users_agents(self) -> list[str]:
        """The names of the agents that run the user's own Python."""
        return [agent.name for agent in self.claim.agents if isinstance(agent, PythonAgent) and not agent.identity]

    @property
    def needs_a_process(self) -> bool:
        """Whether it may run a user's agent, which must not be able to end the audit."""
        return bool(self.users_agents or (self.lab and not self.lab.full and not self.pack.is_shipped))

    @property
    def claim(self) -> Claim:
        return self.pack.claims[self.id]

    @property
    def key(self) -> str | None:
        """Its key in the cache, or None if it must not be cached. An experiment on outside data keeps only its runs."""
        if self.lab and (self.lab.data or not self.pack.is_shipped):
            return None
        if self.lab:
            return key_of_experiment(self.id, self.lab.seed, full=self.lab.full)
        claim, budget = self.prepared()
        return key_of(claim, budget, self.stored)

    @property
    def seconds(self) -> float:
        """Its rough cost. A larger budget makes runs both longer and more numerous."""
        claim, scale = self.claim, self.budget.scale
        if self.lab:
            return _FULL_EXPERIMENT_SECONDS if self.lab.full else _EXPERIMENT_SECONDS
        if not claim.agents:
            return _SEARCH_SECONDS * scale
        for_one_agent = (_AGENT_SECONDS + claim.domain.episodes / _EPISODES_A_SECOND) * scale**1.5
        if scale > 1:
            for_one_agent += _DISTANT_RUN_SECONDS * len(claim.domain.distant)
        return len(claim.agents) * float(for_one_agent)

    def distant_cost(self) -> Note | None:
        """Estimate, by a short trial, how long the runs take that only the deep profile makes."""
        claim, budget = self.prepared()
        if budget.scale <= 1 or not (claim.agents and claim.domain.distant):
            return None
        if claim.quantifier is not WITH_HIGH_PROBABILITY or any(problem.runs_python for problem in claim.problems):
            return None
        from auditor.judge.jobs import job_for
        from auditor.search.estimates import distant_cost

        with suppress(InputError), self.pack.running():  # the audit itself will report that
            if cost := distant_cost([job_for(claim, problem, budget) for problem in claim.problems]):
                return note("progress.cost-of-distant-runs", id=self.id, cost=cost)
        return None

    def prepared(self) -> tuple[Claim, Budget]:
        """The claim and its budget, on the user's MDP if there is one."""
        if self.mdp:
            from auditor.judge.own_mdp import narrowed

            return narrowed(self.claim, self.budget, self.mdp)
        return self.claim, self.budget


def perform(task: Task) -> Result | Failure:
    """Judge a task's claim in this process. Whatever goes wrong is its failure, so that the others still finish."""
    if task.engine != engine_digest():
        return Failure("A worker has another version of regret-auditor or of its libraries.")
    with _ONE_AT_A_TIME:
        try:
            return _performed(task)
        except InputError as error:
            return Failure(str(error), "declaration")
        except Crash as error:
            return Failure(str(error))
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            return Failure(f"{type(error).__name__} in {place.name}, line {place.lineno}: {error}")


def _performed(task: Task) -> Result | Failure:
    from auditor.judge.examination import examine

    if _statement(task.pack, task.id) != task.statement:
        return Failure(
            f"A worker loaded another statement or other code from {task.pack.origin}. Its files differ from those "
            "here, were edited meanwhile, or declare something else each time that they run."
        )
    with located(task.claim.place) if task.pack.is_draft else nullcontext(), task.pack.running():
        return examine(task.claim, task.budget, task.stored, lab=task.lab, mdp=task.mdp)


def _statement(pack: Pack, id: str) -> tuple[str, str]:
    fingerprint = pack.claims[id].fingerprint if id in pack.claims else ""
    return fingerprint, pack.loaded.digest


def _lab(claim: Claim, settings: Settings, jobs: int | None) -> "Lab | None":
    """Where an experiment makes its runs. At full size they take turns, and each spreads its runs over the cores."""
    if not claim.quantifier.is_an_experiment:
        return None
    from auditor.experiments import Lab  # other claims do without the package

    lab = Lab(settings.budget.seed, settings.full, settings.data, fresh=settings.fresh)

    def remark(done: int, total: int) -> None:
        """Tell of each tenth."""
        if total > 10 and done * 10 // total > (done - 1) * 10 // total:
            settings.say(note("progress.batches-done", id=claim.id, done=done, total=total))

    return replace(lab, jobs=cores(jobs), on_batch=remark) if settings.full else lab


def _stored(pack: Pack, claim: Claim, lock: Mapping[str, Entry], settings: Settings) -> tuple[Exhibit, ...]:
    """Read a claim's stored files. A repair also gets the counterexample to the claim that it repairs."""

    def read(id: str) -> tuple[Exhibit, ...]:
        return read_exhibits(pack.folder, lock[id].stem if id in lock else id)

    stored = read(claim.id)
    if claim.repairs:
        stored += tuple(exhibit for exhibit in read(claim.repairs.of) if isinstance(exhibit, Witness))
    if settings.mdp and not claim.is_about_numbers:  # a counterexample is about another MDP, and a proof about all
        return tuple(exhibit for exhibit in stored if not isinstance(exhibit, Witness))
    return stored
