"""A process that performs tasks, so that nothing a user's code does can reach the audit itself.

It is a plain subprocess, since `multiprocessing` will not start one from a daemon, such as a worker of Dask's.
"""

import multiprocessing
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress
from typing import BinaryIO

from auditor.judge.finding import Result
from auditor.limits import HOW_TO_WAIT_LONGER, let_limits_end_the_process, was_ended_by_a_limit
from auditor.project.workers.tasks import Failure, Task, perform

# The parent handles Ctrl-C. The pipes move aside before anything is imported, since any import may print.
_START = f"""
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
pipes = open(os.dup(0), "rb"), open(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0), os.dup2(2, 1)
sys.path[:], sys.argv[1:] = sys.argv[1:], []
from {__name__} import serve
serve(*pipes)
"""


class Worker:
    """Another process that performs tasks one by one.

    One that ``leads_a_group`` takes every process that it has started with it when it ends.
    """

    def __init__(self, process: "subprocess.Popen[bytes] | _Fork", *, leads_a_group: bool = False) -> None:
        self._process = process
        self._leads_a_group = leads_a_group

    @classmethod
    def started_for(cls, task: Task) -> "Worker":
        """Start a new Python. Only a user's agent gets a process group, since Ctrl-Z does not reach another group."""
        command = [sys.executable, "-u", "-P", "-c", _START, *map(os.path.abspath, sys.path)]
        group = 0 if task.needs_a_process and os.name == "posix" else None
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=group)
        return cls(process, leads_a_group=group is not None)

    @classmethod
    def forked(cls) -> "Worker":
        """Fork this process, which costs next to nothing. No other thread may be at work meanwhile."""
        return cls(_Fork())

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def perform(self, task: Task) -> Result | Failure:
        """Send a task, and wait for its result or for the death of the process."""
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(pickle.dumps(task), self._process.stdin)
            self._process.stdin.flush()
            answer: Result | Failure = pickle.load(self._process.stdout)
            return answer
        code = self._process.wait()
        if was_ended_by_a_limit(code):
            return _out_of_time(task)
        cause = f"exit code {code}" if code >= 0 else f"the signal {signal.strsignal(-code)}"
        return Failure(f"The process that audited this claim died, with {cause}.")

    def close(self) -> None:
        if self._leads_a_group:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()


class _Fork:
    """A fork of this process that serves tasks, with as much of `subprocess.Popen`'s interface as a worker needs."""

    def __init__(self) -> None:
        tasks, to_fork = os.pipe()
        from_fork, answers = os.pipe()

        def begin() -> None:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            os.close(to_fork)
            os.close(from_fork)
            sys.stdout = sys.stderr = sys.__stderr__  # a progress bar may have taken both
            serve(os.fdopen(tasks, "rb"), os.fdopen(answers, "wb"))

        self._fork = multiprocessing.get_context("fork").Process(target=begin)
        self._fork.start()
        os.close(tasks)
        os.close(answers)
        self.pid = self._fork.pid or 0
        self.stdin = os.fdopen(to_fork, "wb")
        self.stdout = os.fdopen(from_fork, "rb")

    def poll(self) -> int | None:
        return self._fork.exitcode

    def wait(self) -> int:
        self._fork.join()
        return self._fork.exitcode or 0

    def kill(self) -> None:
        self._fork.kill()


def _out_of_time(task: Task) -> Result | Failure:
    """What becomes of a task whose worker a time limit ended, since it could not be interrupted."""
    from auditor.judge.examination import out_of_time  # as in `tasks`

    if task.needs_a_process:
        return Failure(f"Its process was stopped, since an agent did not return in time. {HOW_TO_WAIT_LONGER}")
    return out_of_time(*task.prepared())


def perform_on_a_cluster(task: Task) -> Result | Failure:
    """Perform a task on a cluster's worker. That may hold old modules, so a user's claim gets a new process."""
    if task.pack.is_shipped:
        return perform(task)
    with closing(Worker.started_for(task)) as worker:
        return worker.perform(task)


def serve(tasks: BinaryIO, answers: BinaryIO) -> None:
    """The life of a worker: read a task from one pipe, and write its answer to the other."""
    let_limits_end_the_process()
    if hasattr(os, "register_at_fork"):  # while a child holds the pipe, the parent would not see this process end
        os.register_at_fork(after_in_child=lambda: os.dup2(2, answers.fileno()))
    waiting = queue.SimpleQueue[bytes]()
    threading.Thread(target=_receive, args=(tasks, waiting), daemon=True).start()
    while True:
        task = pickle.loads(waiting.get())
        with suppress(OSError):  # another machine need not have that folder
            os.chdir(task.folder)
        pickle.dump(perform(task), answers)
        answers.flush()


def _receive(tasks: BinaryIO, waiting: "queue.SimpleQueue[bytes]") -> None:
    """Queue each task that arrives. The pipe ends with the parent, and then so does this process."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            waiting.put(pickle.load(tasks))
    if os.name == "posix" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
