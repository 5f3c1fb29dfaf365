"""A claim's way through an audit: looked up in the cache, judged if it is not there, and compared with the lock."""

from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.description import Alteration
from auditor.judge.finding import Result
from auditor.project.cache import results as cache
from auditor.project.lock.drift import Drift, compare
from auditor.project.lock.entries import Entry, entries_of
from auditor.project.packs.pack import Pack
from auditor.project.packs.targets import Selection
from auditor.project.settings import Settings, ignore
from auditor.project.stored.exhibits import carrying
from auditor.project.workers.scheduling import perform_all
from auditor.project.workers.tasks import Task


@dataclass(frozen=True)
class Judged:
    """A claim with its result. If it was altered from one of its pack's, ``alteration`` is named by the id of that."""

    pack: Pack
    claim: Claim
    result: Result
    alteration: Alteration | None = None

    def self_contained(self) -> "Judged":
        """Put the statement inside the counterexample or proof, for a claim that no installed pack has."""
        return replace(self, result=replace(self.result, exhibit=carrying(self.claim, self.result.exhibit)))


@dataclass(frozen=True)
class Audit:
    """What a check or an exploration found. Only a check is compared with the lock."""

    settings: Settings
    judged: list[Judged]
    drift: Drift = field(default_factory=Drift)

    @property
    def results(self) -> dict[str, Result]:
        return {judged.claim.id: judged.result for judged in self.judged}


def check(
    selection: Selection, settings: Settings, jobs: int | None = None, on_judged: Callable[[Judged], object] = ignore
) -> Audit:
    """Audit the selected claims, and compare them with the lock."""
    audit = judge_all(selection, settings, jobs, on_judged)
    return replace(audit, drift=compare(selection, audit.results, settings))


def judge_all(
    selection: Selection, settings: Settings, jobs: int | None, on_judged: Callable[[Judged], object]
) -> Audit:
    """Get the result of each claim from the cache, or else from the judge. Each goes to ``on_judged`` at once."""
    locks = {pack: entries_of(pack) for pack in selection.patterns}
    tasks = [Task.of(pack, claim, locks[pack], settings, jobs) for pack, claim in selection.claims]
    done: dict[str, Judged] = {}

    def finish(task: Task, result: Result) -> None:
        judged = Judged(task.pack, task.claim, result)
        done[task.id] = judged.self_contained() if task.pack.is_draft else judged
        on_judged(judged)

    if not settings.fresh:
        for task in tasks:
            key = task.key
            if key and (cached := cache.load(key)):
                finish(task, cached)
    waiting = [task for task in tasks if task.id not in done]
    with closing(perform_all(waiting, settings, jobs)) as finished:
        for task, result in finished:
            _keep(task, result, locks[task.pack], settings)
            finish(task, result)
    return Audit(settings, [done[task.id] for task in tasks])


def _keep(task: Task, result: Result, lock: Mapping[str, Entry], settings: Settings) -> None:
    """Cache a result. A fresh one also corrects the entry of a plain audit, whose key covers the stored files."""
    if result.finding.verdict == "error" or not (key := task.key):
        return
    cache.save(key, result)
    if settings.fresh:
        with suppress(InputError):  # a stored file is damaged, which the plain audit will report
            plain = Task.of(task.pack, task.claim, lock, replace(settings, fresh=False), jobs=1)
            if plain_key := plain.key:
                cache.forget_unless_like(plain_key, result)
