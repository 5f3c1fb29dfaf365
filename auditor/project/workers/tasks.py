"""A task: the audit of one claim, as data that another process can take."""

import threading
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from auditor.caching import engine_digest
from auditor.claims.claim import Claim
from auditor.errors import Crash, InputError
from auditor.experiments import Lab
from auditor.judge.examination import examine
from auditor.judge.finding import Exhibit, Result
from auditor.judge.own_mdp import narrowed
from auditor.mdp.model import MDP
from auditor.oracles.certificate import Certificate
from auditor.processes import cores
from auditor.project import cache
from auditor.project.lock.entries import Entry
from auditor.project.packs.pack import Pack
from auditor.project.settings import Settings
from auditor.project.stored.exhibits import read_exhibits
from auditor.replay.witness import Witness
from auditor.search.evidence import Budget, Job
from auditor.simulate.python_agents import PythonAgent
from auditor.theory.kinds import BY_EXPERIMENT, WITH_HIGH_PROBABILITY

# A draft's imports, Arb's precision and the global generators are shared by the threads of a cluster's worker.
_ONE_AT_A_TIME = threading.Lock()


class Failure(NamedTuple):
    """Why a task has no result. It needs no claim, since a worker may not have been able to load one."""

    message: str
    reason: Literal["crash", "declaration"] = "crash"


@dataclass(frozen=True)
class Task:
    """``statement`` is what was declared where the task was made, and ``folder`` is the working folder there."""

    pack: Pack
    id: str
    statement: tuple[str, str]
    budget: Budget
    stored: tuple[Exhibit, ...]
    mdp: MDP | None = None
    lab: Lab | None = None
    engine: str = field(default_factory=engine_digest)
    folder: Path = field(default_factory=Path.cwd)

    @classmethod
    def of(cls, pack: Pack, claim: Claim, lock: Mapping[str, Entry], settings: Settings, jobs: int | None) -> "Task":
        stored, lab = _stored(pack, claim, lock, settings), _lab(claim, settings, jobs)
        budget = replace(settings.budget, needs_its_proof=True)
        return cls(pack, claim.id, _statement(pack, claim.id), budget, stored, settings.mdp, lab)

    @property
    def users_agents(self) -> list[str]:
        return [each.name for each in self.claim.agents if isinstance(each, PythonAgent) and not each.identity]

    @property
    def needs_a_process(self) -> bool:
        """Whether it may run a user's agent, which must not be able to end the audit."""
        return bool(self.users_agents or (self.lab and not self.lab.full and not self.pack.is_shipped))

    @property
    def claim(self) -> Claim:
        return self.pack.claims[self.id]

    @property
    def key(self) -> str | None:
        """None if the result must not be cached. An experiment on outside data keeps only its runs."""
        if self.lab and (self.lab.data or not self.pack.is_shipped):
            return None
        if self.lab:
            return cache.key_of_experiment(self.id, self.lab.seed, full=self.lab.full)
        claim, budget = self.prepared()
        return cache.key_of(claim, budget, self.stored)

    @property
    def seconds(self) -> float:
        """A rough cost, by which tasks are ordered. A larger budget makes runs both longer and more numerous."""
        claim, scale = self.claim, self.budget.scale
        if self.lab:
            return 600 if self.lab.full else 5
        distant = 1500 * len(claim.domain.distant) * (scale > 1)
        return len(claim.agents) * ((3 + claim.domain.episodes / 500_000) * scale**1.5 + distant) or 0.5 * scale

    def distant_cost(self) -> str | None:
        """An estimate for the runs that only the deep profile makes."""
        claim, budget = self.prepared()
        is_distant = (
            claim.agents and claim.quantifier is WITH_HIGH_PROBABILITY and claim.domain.distant and budget.scale > 1
        )
        if not is_distant or any(each.runs_python for each in claim.problems):
            return None
        from auditor.search.estimates import distant_cost  # it imports the compiler

        with suppress(InputError), self.pack.running():  # the audit itself will report that
            return str(distant_cost([Job(claim, each, budget) for each in claim.problems]))
        return None

    def prepared(self) -> tuple[Claim, Budget]:
        claim = self.claim
        return narrowed(claim, self.budget, self.mdp) if self.mdp else (claim, self.budget)


def perform(task: Task) -> Result | Failure:
    """Whatever goes wrong is this claim's error, so that the others still finish."""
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
    if _statement(task.pack, task.id) != task.statement:
        return Failure(
            f"A worker loaded another statement or other code from {task.pack.origin}. Its files differ from those "
            "here, were edited meanwhile, or declare something else each time that they run."
        )
    try:
        with task.pack.running():
            return examine(task.claim, task.budget, task.stored, lab=task.lab, mdp=task.mdp)
    except InputError as error:
        raise InputError(f"{task.claim.place}: {error}" if task.pack.is_draft else str(error)) from None


def _statement(pack: Pack, id: str) -> tuple[str, str]:
    return pack.claims[id].fingerprint if id in pack.claims else "", pack.code_digest


def _lab(claim: Claim, settings: Settings, jobs: int | None) -> Lab | None:
    """At full size the experiments take turns, and each spreads its runs over the workers."""
    if claim.quantifier is not BY_EXPERIMENT:
        return None
    lab = Lab(settings.budget.seed, settings.full, settings.data, fresh=settings.fresh)

    def remark(done: int, total: int) -> None:
        if total > 10 and done * 10 // total > (done - 1) * 10 // total:
            settings.say(f"  {claim.id}: {done} of {total} batches of runs")

    return replace(lab, jobs=cores(jobs), on_batch=remark) if settings.full else lab


def _stored(pack: Pack, claim: Claim, lock: Mapping[str, Entry], settings: Settings) -> tuple[Exhibit, ...]:
    """A stored witness is about another MDP than the user's, while a certificate is about all of them."""

    def read(id: str) -> tuple[Exhibit, ...]:
        return () if settings.fresh else read_exhibits(pack.folder, lock[id].stem if id in lock else id)

    stored = read(claim.id)
    if claim.repairs:
        stored += tuple(each for each in read(claim.repairs.of) if isinstance(each, Witness))
    is_narrowed = settings.mdp and not claim.is_about_numbers
    return tuple(each for each in stored if isinstance(each, Certificate) or not is_narrowed)
