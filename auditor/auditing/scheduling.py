"""Running many audits: from the cache if possible, and otherwise across processes or on a cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import closing

from auditor.auditing import cache
from auditor.auditing.cluster import cluster
from auditor.auditing.examination import Result
from auditor.auditing.packs import Pack
from auditor.auditing.settings import Settings
from auditor.auditing.tasks import Task, failed, perform
from auditor.claims.claim import Claim
from auditor.processes import cores, workers

# Below this many seconds of work, starting workers costs more than it saves.
WORTH_WORKERS, WORTH_AN_ESTIMATE = 6, 120

_LOST = "The process that audited this claim died."


def audit_all(
    selected: Sequence[tuple[Pack, Claim]], settings: Settings, jobs: int | None, on_result: Callable[[Result], object]
) -> dict[str, Result]:
    """Results by id, in the order of the selection. Each is cached and shown to ``on_result`` as it finishes."""
    jobs = cores(jobs)
    tasks = [Task.of(pack, claim, settings, jobs) for pack, claim in selected]
    results: dict[str, Result] = {}
    for task in [] if settings.fresh else tasks:
        if (key := task.key) and (cached := cache.load(key)):
            on_result(results.setdefault(task.id, cached))
    # The longest go first, so that no worker is left alone with one at the end.
    waiting = sorted((task for task in tasks if task.id not in results), key=lambda task: -task.seconds)
    if (seconds := sum(task.seconds for task in waiting)) > WORTH_AN_ESTIMATE:
        settings.say(f"{len(waiting)} to audit: very roughly {seconds / 60:.0f} CPU-minutes. Finished work is kept.")
    with closing(_perform_all(waiting, 1 if settings.full else jobs, settings.scheduler)) as finished:
        for task, result in finished:
            if result.finding.verdict != "error" and not settings.fresh and (key := task.key):
                cache.save(key, result)
            on_result(results.setdefault(task.id, result))
    return {task.id: results[task.id] for task in tasks}


def _perform_all(tasks: list[Task], jobs: int, scheduler: str | None) -> Generator[tuple[Task, Result], None, None]:
    if scheduler and tasks:
        with cluster(scheduler) as executor:  # Dask itself gives a lost worker's tasks to the others
            lost = yield from _submitted(tasks, executor)
        yield from ((task, failed(task, _LOST)) for task in lost)
    elif jobs == 1 or len(tasks) < 2 or sum(task.seconds for task in tasks) < WORTH_WORKERS:
        yield from ((task, perform(task)) for task in tasks)
    else:
        yield from _in_processes(tasks, jobs)


def _in_processes(tasks: list[Task], jobs: int) -> Iterator[tuple[Task, Result]]:
    """A dead worker takes the whole pool with it, so each task that may have killed it is tried again alone."""
    while tasks:
        with workers(min(jobs, len(tasks))) as pool:
            lost = yield from _submitted(tasks, pool)
        suspects, tasks = lost[: 2 * jobs], lost[2 * jobs :]
        for task in suspects:
            with workers(1) as pool:
                if (yield from _submitted([task], pool)):
                    yield task, failed(task, _LOST)


def _submitted(tasks: list[Task], executor: Executor) -> Generator[tuple[Task, Result], None, list[Task]]:
    """Returns the tasks that were lost."""
    futures = {executor.submit(perform, task): task for task in tasks}
    for future in as_completed(futures):
        if not (future.cancelled() or future.exception()):
            yield futures[future], future.result()
    return [task for future, task in futures.items() if future.cancelled() or future.exception()]
