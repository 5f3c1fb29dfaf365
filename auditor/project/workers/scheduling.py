"""Which task is performed when, and where: in this process, in worker processes, or on a cluster."""

import sys
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from functools import partial
from typing import TypeAlias

from auditor.judge.finding import Result
from auditor.limits import owns_the_process
from auditor.notes import note
from auditor.processes import cores
from auditor.progress import duration, heartbeat
from auditor.project.settings import Settings
from auditor.project.workers.cluster import cluster
from auditor.project.workers.tasks import Failure, Task, perform
from auditor.project.workers.worker import Worker, perform_on_a_cluster

Answered: TypeAlias = tuple[Task, Result | Failure]

# Below this many seconds of work, starting workers costs more than it saves.
WORTH_WORKERS = 6
# Above this many, the user is told that finished work is kept.
WORTH_A_REMARK = 120
# A remark on progress names no more claims than this.
MOST_NAMED = 8


def perform_all(
    tasks: Sequence[Task], settings: Settings, jobs: int | None
) -> Generator[tuple[Task, Result], None, None]:
    """Yield each task with its result as it finishes. Closing the generator stops the workers."""
    # The longest go first, so that no worker is left alone with one at the end. An agent that hangs goes last.
    ordered = sorted(tasks, key=lambda task: (task.needs_a_process, _owner(task), -task.seconds))
    if sum(task.seconds for task in ordered) > WORTH_A_REMARK:
        settings.say(note("progress.long-audit", count=len(ordered)))
    for task in ordered:
        with heartbeat(partial(_still_auditing, [task], settings)):
            if cost := task.distant_cost():
                settings.say(cost)
    with closing(_answers(ordered, settings, 1 if settings.full else jobs)) as answers:
        for task, answer in answers:
            yield task, answer if isinstance(answer, Result) else _error(task, answer)


def _error(task: Task, failure: Failure) -> Result:
    """The result of a task that failed. It names the user's agents, which are the likely cause."""
    from auditor.judge.examination import failed  # as in `tasks`

    message = failure.message
    if agents := [name for name in task.users_agents if f"the agent {name} " not in message]:
        message += f" The claim runs the agent {', '.join(agents)}."
    return failed(task.claim, failure.reason, message)


def _answers(tasks: list[Task], settings: Settings, jobs: int | None) -> Generator[Answered, None, None]:
    if settings.scheduler and tasks:
        with cluster(settings.scheduler) as executor:  # Dask itself gives a lost worker's tasks to the others
            yield from _as_finished({executor.submit(perform_on_a_cluster, task): task for task in tasks}, settings)
        return
    if len(tasks) < 2 or sum(task.seconds for task in tasks) < WORTH_WORKERS or cores(jobs) == 1:
        yield from _in_turn([task for task in tasks if not task.needs_a_process], settings)
        tasks = [task for task in tasks if task.needs_a_process]
    if tasks:
        with closing(_Workers(cores(jobs))) as workers:
            yield from _as_finished({workers.submit(task): task for task in tasks}, settings)


def _in_turn(tasks: list[Task], settings: Settings) -> Iterator[Answered]:
    """Perform tasks one by one. A user's claim may hang or crash in a library, so a fork takes it if that is safe."""
    may_fork = sys.platform == "linux" and owns_the_process()
    with ExitStack() as stack:
        fork: Worker | None = None
        for task in tasks:
            performer: Callable[[Task], Result | Failure] = perform
            if may_fork and not (task.pack.is_shipped or task.lab):
                if not (fork and fork.is_alive):
                    fork = stack.enter_context(closing(Worker.forked()))
                performer = fork.perform
            with heartbeat(partial(_still_auditing, [task], settings)):
                answer = performer(task)
            yield task, answer


def _as_finished(futures: Mapping[Future[Result | Failure], Task], settings: Settings) -> Iterator[Answered]:
    """Wait for the futures, and name those that are running whenever none has finished for a while."""
    pending = set(futures)

    def name_the_running(seconds: float) -> None:
        if running := [futures[future] for future in pending if future.running() or settings.scheduler]:
            _still_auditing(running, settings, seconds)

    while pending:
        with heartbeat(name_the_running):
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
        for future in done:
            yield futures[future], _answer_of(future)


def _answer_of(future: Future[Result | Failure]) -> Result | Failure:
    lost = "it was cancelled" if future.cancelled() else future.exception()
    return Failure(f"The worker that audited this claim was lost: {lost}") if lost else future.result()


def _still_auditing(tasks: Sequence[Task], settings: Settings, seconds: float) -> None:
    ids = ", ".join(sorted(task.id for task in tasks)[:MOST_NAMED])
    if len(tasks) > MOST_NAMED:
        settings.say(
            note("progress.still-auditing-many", ids=ids, others=len(tasks) - MOST_NAMED, duration=duration(seconds))
        )
    else:
        settings.say(note("progress.still-auditing", ids=ids, duration=duration(seconds)))


def _owner(task: Task) -> tuple[str, str]:
    """Whose code a task runs: a user's pack, and a claim's agents. Only tasks of one owner share a process."""
    pack = "" if task.pack.is_shipped else str(task.pack.origin)
    claim = task.id if task.needs_a_process else ""
    return pack, claim


class _Workers:
    """Threads that each look after one worker, and replace it when it dies or the owner changes."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._starting = threading.Lock()
        self._is_closed = False
        self._by_thread: dict[int, tuple[object, Worker]] = {}

    def submit(self, task: Task) -> Future[Result | Failure]:
        return self._threads.submit(self._perform, task, _owner(task))

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
            for _, worker in self._by_thread.values():
                worker.close()
        self._threads.shutdown(cancel_futures=True)

    def _perform(self, task: Task, owner: object) -> Result | Failure:
        with self._starting:
            if self._is_closed:
                return Failure("The audit was stopped.")
            last_owner, worker = self._by_thread.get(threading.get_ident(), (None, None))
            if not (worker and worker.is_alive and last_owner == owner):
                if worker:
                    worker.close()
                worker = Worker.started_for(task)
                self._by_thread[threading.get_ident()] = owner, worker
        return worker.perform(task)
