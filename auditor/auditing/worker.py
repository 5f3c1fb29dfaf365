"""A process that performs tasks, so that nothing a user's code does can reach the audit itself.

It is a plain subprocess, since `multiprocessing` will not start one from a daemon, such as a worker of Dask's.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress
from typing import BinaryIO

from auditor.auditing.examination import Result
from auditor.auditing.tasks import Failure, Task, perform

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
    def __init__(self) -> None:
        command = [sys.executable, "-u", "-P", "-c", _START, *map(os.path.abspath, sys.path)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def perform(self, task: Task) -> Result | Failure:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(pickle.dumps(task), self._process.stdin)
            self._process.stdin.flush()
            answer: Result | Failure = pickle.load(self._process.stdout)
            return answer
        code = self._process.wait()
        cause = f"exit code {code}" if code >= 0 else f"the signal {signal.strsignal(-code)}"
        return Failure(f"The process that audited this claim died, with {cause}.")

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


def perform_on_a_cluster(task: Task) -> Result | Failure:
    """A worker that stays up may hold old modules of the user's, so her claims get a process of their own."""
    if task.pack.is_shipped:
        return perform(task)
    with closing(Worker()) as worker:
        return worker.perform(task)


def serve(tasks: BinaryIO, answers: BinaryIO) -> None:
    waiting = queue.SimpleQueue[bytes]()
    threading.Thread(target=_receive, args=(tasks, waiting), daemon=True).start()
    while True:
        task = pickle.loads(waiting.get())
        with suppress(OSError):  # another machine need not have that folder
            os.chdir(task.folder)
        pickle.dump(perform(task), answers)
        answers.flush()


def _receive(tasks: BinaryIO, waiting: "queue.SimpleQueue[bytes]") -> None:
    """The pipe ends with the parent, and nothing should outlive that."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            waiting.put(pickle.load(tasks))
    os._exit(1)
