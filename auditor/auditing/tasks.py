"""A task: the audit of one claim, as data that another process can take."""

import threading
import traceback
from dataclasses import dataclass, field, replace

from auditor.auditing import cache
from auditor.auditing.examination import Result, examine
from auditor.auditing.exhibits import Exhibit, read_exhibits
from auditor.auditing.own_mdp import inapplicable, narrowed
from auditor.auditing.packs import Pack
from auditor.auditing.reproduction import reproduce
from auditor.auditing.settings import Settings
from auditor.caching import engine_digest
from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.experiments import Lab
from auditor.findings.writing import finding_of
from auditor.logic.certificate import Certificate
from auditor.mdp.model import MDP
from auditor.methods.evidence import Budget
from auditor.theory.problem import ABOUT_NUMBERS

# Arb's precision and the global random generators are shared by the threads of a cluster's worker.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Task:
    pack: Pack
    id: str
    budget: Budget
    stored: tuple[Exhibit, ...]
    mdp: MDP | None = None
    lab: Lab | None = None
    engine: str = field(default_factory=engine_digest)

    @classmethod
    def of(cls, pack: Pack, claim: Claim, settings: Settings, jobs: int) -> "Task":
        stored, lab = _stored(pack, claim, settings), _lab(claim, settings, jobs)
        return cls(pack, claim.id, settings.budget, stored, settings.mdp, lab)

    @property
    def claim(self) -> Claim:
        return self.pack.claims[self.id]

    @property
    def key(self) -> str | None:
        """None if the result must not be cached. An experiment keeps its runs."""
        if self.lab:
            return None
        claim, budget = self.prepared()
        return cache.key_of(claim, budget, self.stored)

    @property
    def seconds(self) -> float:
        """A rough cost in CPU time. A larger budget makes runs both longer and more numerous."""
        claim, scale = self.claim, self.budget.scale
        if self.lab:
            return 600 if self.lab.full else 5
        distant = 1500 * len(claim.domain.distant) * (scale > 1)
        return len(claim.agents) * ((3 + claim.domain.episodes / 500_000) * scale**1.5 + distant) or 0.5 * scale

    def prepared(self) -> tuple[Claim, Budget]:
        claim = self.claim
        return narrowed(claim, self.budget, self.mdp) if self.mdp else (claim, self.budget)


def perform(task: Task) -> Result:
    """Whatever goes wrong is this claim's error, so that the others still finish."""
    if task.engine != engine_digest():
        return failed(task, "A worker has another version of regret-auditor or of its libraries.")
    with _ONE_AT_A_TIME:
        return _performed(task)


def _performed(task: Task) -> Result:
    try:
        claim, budget = task.prepared()
        finding = reproduce(claim, task.lab) if task.lab else inapplicable(claim) if task.mdp else None
        return Result(finding) if finding else examine(claim, budget, task.stored)
    except InputError as error:
        return failed(task, f"{task.claim.place}: {error}" if task.pack.is_draft else str(error), "declaration")
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return failed(task, f"{type(error).__name__} in {place.name}, line {place.lineno}: {error}")


def failed(task: Task, message: str, reason: str = "crash") -> Result:
    return Result(finding_of(task.claim, "error", reason, scopes=[message]))


def _lab(claim: Claim, settings: Settings, jobs: int) -> Lab | None:
    """At full size the experiments take turns, and each spreads its runs over the workers."""
    if claim.kind != "experiment":
        return None
    lab = Lab(settings.budget.seed, settings.full, settings.data, fresh=settings.fresh)

    def remark(done: int, total: int) -> None:
        if total > 10 and done * 10 // total > (done - 1) * 10 // total:
            settings.say(f"  {claim.id}: {done} of {total} batches of runs")

    return replace(lab, jobs=jobs, on_batch=remark) if settings.full else lab


def _stored(pack: Pack, claim: Claim, settings: Settings) -> tuple[Exhibit, ...]:
    """A stored witness is about another MDP than the user's, while a certificate is about all of them."""
    stored = () if settings.fresh else read_exhibits(pack.folder, claim.id)
    is_narrowed = settings.mdp and claim.kind not in ABOUT_NUMBERS
    return tuple(each for each in stored if isinstance(each, Certificate) or not is_narrowed)
