"""Running many audits: from the cache if possible, and otherwise across processes or on a cluster."""

import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.examination import failed
from auditor.judge.finding import Result
from auditor.limits import owns_the_process
from auditor.processes import cores
from auditor.progress import duration, heartbeat, pause_after
from auditor.project import cache
from auditor.project.lock.entries import Entry, entries_of
from auditor.project.packs.pack import Pack
from auditor.project.settings import Settings
from auditor.project.workers.cluster import cluster
from auditor.project.workers.tasks import Failure, Task, perform
from auditor.project.workers.worker import Worker, perform_on_a_cluster

Finished: TypeAlias = tuple[Task, Result | Failure]

# Below this many seconds of work, starting workers costs more than it saves.
WORTH_WORKERS, WORTH_A_REMARK, MOST_NAMED = 6, 120, 8


def audit_all(
    selected: Sequence[tuple[Pack, Claim]], settings: Settings, jobs: int | None, on_result: Callable[[Result], object]
) -> dict[str, Result]:
    """Results by id, in the order of the selection. Each is cached and shown to ``on_result`` as it finishes."""
    locks = {pack: entries_of(pack) for pack in dict(selected)}
    tasks = [Task.of(pack, claim, locks[pack], settings, jobs) for pack, claim in selected]
    results: dict[str, Result] = {}
    for task in [] if settings.fresh else tasks:
        if (key := task.key) and (cached := cache.load(key)):
            on_result(results.setdefault(task.id, cached))
    # The longest go first, so that no worker is left alone with one at the end. An agent that hangs goes last.
    waiting = [task for task in tasks if task.id not in results]
    waiting.sort(key=lambda task: (task.needs_a_process, _owner(task), -task.seconds))
    if sum(task.seconds for task in waiting) > WORTH_A_REMARK:
        settings.say(f"{len(waiting)} to audit. Finished work is kept.")
    for task in waiting:
        with heartbeat(partial(_still_auditing, [task], settings)):
            if cost := task.distant_cost():
                settings.say(f"By a short trial, the distant runs of {task.id} take {cost}.")
    with closing(_perform_all(waiting, 1 if settings.full else jobs, settings)) as finished:
        for task, answer in finished:
            if isinstance(answer, Result) and (key := task.key):
                cache.save(key, answer)
                if settings.fresh:
                    _repair_the_cache(task, answer, locks[task.pack], settings)
            on_result(results.setdefault(task.id, answer if isinstance(answer, Result) else _error(task, answer)))
    return {task.id: results[task.id] for task in tasks}


def _repair_the_cache(task: Task, fresh: Result, lock: Mapping[str, Entry], settings: Settings) -> None:
    """A plain audit reads the stored files, and so has another key than a fresh one."""
    with suppress(InputError):  # a stored file is damaged, which the plain audit will report
        if key := Task.of(task.pack, task.claim, lock, replace(settings, fresh=False), 1).key:
            cache.forget_unless_like(key, fresh)


def _error(task: Task, failure: Failure) -> Result:
    agents = [name for name in task.users_agents if f"the agent {name} " not in failure.message]
    message = failure.message + (f" The claim runs the agent {', '.join(agents)}." if agents else "")
    return failed(task.claim, failure.reason, message)


def _perform_all(tasks: list[Task], jobs: int | None, settings: Settings) -> Generator[Finished, None, None]:
    if settings.scheduler and tasks:
        with cluster(settings.scheduler) as executor:  # Dask itself gives a lost worker's tasks to the others
            yield from _as_finished({executor.submit(perform_on_a_cluster, task): task for task in tasks}, settings)
        return
    if len(tasks) < 2 or sum(task.seconds for task in tasks) < WORTH_WORKERS or cores(jobs) == 1:
        yield from _perform_in_turn([task for task in tasks if not task.needs_a_process], settings)
        tasks = [task for task in tasks if task.needs_a_process]
    if tasks:
        with closing(_Workers(cores(jobs))) as workers:
            yield from _as_finished({workers.submit(task): task for task in tasks}, settings)


def _perform_in_turn(tasks: list[Task], settings: Settings) -> Iterator[Finished]:
    """A user's claim may hang or crash inside a library, so where that is cheap and safe, a fork audits it."""
    may_fork = sys.platform == "linux" and owns_the_process()
    with ExitStack() as stack:
        worker: Worker | None = None
        for task in tasks:
            performer: Callable[[Task], Result | Failure] = perform
            if may_fork and not (task.pack.is_shipped or task.lab):
                if not (worker and worker.is_alive):
                    worker = stack.enter_context(closing(Worker.forked()))
                performer = worker.perform
            with heartbeat(partial(_still_auditing, [task], settings)):
                answer = performer(task)
            yield task, answer


def _still_auditing(tasks: Sequence[Task], settings: Settings, seconds: float) -> None:
    names = sorted(task.id for task in tasks)
    more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
    settings.say(f"Still auditing {', '.join(names[:MOST_NAMED])}{more}, after {duration(seconds)}.")


def _owner(task: Task) -> tuple[str, str]:
    """Tasks share a process only if they have the same one."""
    return "" if task.pack.is_shipped else str(task.pack.origin), task.id if task.needs_a_process else ""


class _Workers:
    """Threads that each look after one worker, and replace it when it dies or the owner changes."""

    def __init__(self, count: int) -> None:
        self._threads, self._starting, self._is_closed = ThreadPoolExecutor(count), threading.Lock(), False
        self._workers: dict[int, tuple[object, Worker]] = {}

    def submit(self, task: Task) -> Future[Result | Failure]:
        return self._threads.submit(self._perform, task, _owner(task))

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
            for _, worker in self._workers.values():
                worker.close()
        self._threads.shutdown(cancel_futures=True)

    def _perform(self, task: Task, owner: object) -> Result | Failure:
        with self._starting:
            if self._is_closed:
                return Failure("The audit was stopped.")
            last, worker = self._workers.get(threading.get_ident(), (None, None))
            if not (worker and worker.is_alive and last == owner):
                if worker:
                    worker.close()
                self._workers[threading.get_ident()] = owner, (worker := Worker.started_for(task))
        return worker.perform(task)


def _as_finished(futures: Mapping[Future[Result | Failure], Task], settings: Settings) -> Iterator[Finished]:
    pending, since = set(futures), time.monotonic()
    while pending:
        done, pending = wait(pending, pause_after(time.monotonic() - since), FIRST_COMPLETED)
        for future in done:
            lost = "it was cancelled" if future.cancelled() else future.exception()
            yield (
                futures[future],
                Failure(f"The worker that audited this claim was lost: {lost}") if lost else future.result(),
            )
        running = [futures[each] for each in pending if each.running() or settings.scheduler]
        if done:
            since = time.monotonic()
        elif running:
            _still_auditing(running, settings, time.monotonic() - since)
