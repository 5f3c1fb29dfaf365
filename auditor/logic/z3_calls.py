"""The one way to put a question to z3, so that no signal and no pause passes for an answer."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import lru_cache
from typing import Any

import z3

from auditor.limits import allowed, charge_z3

LOOK_EVERY_SECONDS = 0.05


def ask(solver: z3.Solver, steps: int, seconds: float, *assumptions: Any) -> z3.CheckSatResult | None:
    """z3's answer, which is `unknown` after so many steps. None if it used up ``seconds`` of CPU time before that.

    z3 does not count its work on algebraic numbers, which can take minutes, hence the second limit. It works in a
    thread of its own, so that this one can look at the clock and answer Ctrl-C.
    """
    solver.set(rlimit=steps, ctrl_c=False)
    most, began, spent = allowed(seconds), time.process_time(), 0.0
    answer = _helper(os.getpid(), threading.get_ident()).submit(solver.check, *assumptions)
    try:
        while spent <= most and not wait([answer], LOOK_EVERY_SECONDS).done:
            spent = time.process_time() - began
    finally:
        while not answer.done():  # an interruption is lost if z3 has yet to begin
            solver.interrupt()
            wait([answer], LOOK_EVERY_SECONDS)
    gave_up = answer.result() == z3.unknown
    was_stopped = gave_up and spent > most
    charge_z3(time.process_time() - began, was_stopped=was_stopped)
    if gave_up and "memory" in solver.reason_unknown():
        raise MemoryError("z3 ran out of memory")
    return None if was_stopped else answer.result()


@lru_cache(16)
def _helper(process: int, thread: int) -> ThreadPoolExecutor:
    """One for each caller. A new thread for each question would make a proof a sixth slower."""
    return ThreadPoolExecutor(1)
