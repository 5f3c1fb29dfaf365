"""Time limits: the backstop for work that no budget counts.

None reads the time of day, so a pause or a busy machine uses none of it up. They are enforced by a signal, which
needs the main thread of a POSIX system.
"""

import math
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType

from auditor.errors import InputError

FACTOR = "AUDITOR_TIME_FACTOR"
HOW_TO_WAIT_LONGER = f"{FACTOR}=10 allows ten times as long."
TICK_SECONDS = 0.5
# Code that gets less of a core than this is waiting for something, and not for its turn.
IDLE_SHARE = 0.05


class OutOfTime(BaseException):
    """A limit was reached. It is no `Exception`, so that it passes through the handlers of libraries and of users."""

    def __init__(self, limit: "Limit") -> None:
        super().__init__(limit.seconds)
        self.limit = limit


@dataclass(eq=False)
class Limit:
    """So many ``seconds``. ``stopped_z3`` says that a question to z3 ran out of its own time meanwhile."""

    seconds: float
    spent: float = 0
    stopped_z3: bool = False

    @property
    def left(self) -> float:
        return self.seconds - self.spent

    @property
    def left_with_grace(self) -> float:
        """The time until code that ignores `OutOfTime` is taken to be stuck."""
        return self.left + self.seconds / 20 + 2 * TICK_SECONDS


@dataclass(eq=False)
class _CpuLimit(Limit):
    """A limit on this thread's CPU time. A library's pool of threads would burn more, the more cores there are."""

    began: float = 0

    @property
    def left(self) -> float:
        return super().left - (time.thread_time() - self.began)


class _InForce(threading.local):
    """The limits in force. A signal's handler belongs to the process, and so they cannot be passed around."""

    def __init__(self) -> None:
        self.limits: list[Limit] = []
        self.is_interrupted = False
        self.may_end_the_process = False


_IN_FORCE = _InForce()


def allowed(seconds: float) -> float:
    """A limit, times the factor that the environment asks for."""
    text = os.environ.get(FACTOR) or "1"
    try:
        factor = float(text)
    except ValueError:
        factor = math.nan
    if not 0 < factor <= 1e6:
        raise InputError(f"{FACTOR} must be a positive number up to a million, not {text!r}")
    return seconds * factor


@contextmanager
def cpu_limit(seconds: float) -> Iterator[Limit]:
    """Within this, `OutOfTime` is raised once so much CPU time is spent."""
    limit = _CpuLimit(seconds, began=time.thread_time())
    with _enforced(limit):
        yield limit


@contextmanager
def progress_limit(seconds: float, progress: Callable[[], object]) -> Iterator[Limit]:
    """Within this, `OutOfTime` is raised once ``progress`` has stood still for so long, at work or asleep."""
    limit = Limit(seconds)
    has_ended = threading.Event()
    thread = threading.get_ident()
    may_end_the_process = _IN_FORCE.may_end_the_process

    def watch(can_signal: bool) -> None:
        """Count the ticks with no progress. A process that is paused spends one at most."""
        reached, clock = progress(), time.process_time()
        while can_signal and not has_ended.wait(TICK_SECONDS):
            used = time.process_time() - clock
            limit.spent += TICK_SECONDS if used < IDLE_SHARE * TICK_SECONDS else min(used, TICK_SECONDS)
            if progress() != reached:
                limit.spent = 0
            reached, clock = progress(), clock + used
            if limit.left < 0:
                signal.pthread_kill(thread, signal.SIGVTALRM)
            if limit.left_with_grace < 0 and may_end_the_process:
                _end_the_process_after(0)

    with _enforced(limit):
        watcher = threading.Thread(target=watch, args=(_can_signal(),), daemon=True)
        watcher.start()
        try:
            yield limit
        finally:
            has_ended.set()
            watcher.join()


def charge_z3(seconds: float, *, was_stopped: bool) -> None:
    """Count the time that z3 spent in a thread of its own."""
    for limit in _IN_FORCE.limits:
        limit.spent += seconds
        limit.stopped_z3 |= was_stopped


def let_limits_end_the_process() -> None:
    """From now on, code that does not answer `OutOfTime`, as a long call into C cannot, ends the process."""
    _IN_FORCE.may_end_the_process = _can_signal()


def owns_the_process() -> bool:
    """Whether this is the main thread of a command or of a worker, and no guest in someone else's program."""
    return _IN_FORCE.may_end_the_process


def was_ended_by_a_limit(exit_code: int) -> bool:
    return hasattr(signal, "SIGPROF") and exit_code == -signal.SIGPROF


def _can_signal() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


@contextmanager
def _enforced(limit: Limit) -> Iterator[None]:
    is_outermost = not _IN_FORCE.limits
    _IN_FORCE.limits.append(limit)
    try:
        if is_outermost and _can_signal():
            with _ticking(), _insisting_on_ctrl_c():
                _set_the_last_resort()
                yield
        else:
            _set_the_last_resort()
            yield
    finally:
        _IN_FORCE.limits.remove(limit)
        _set_the_last_resort()


@contextmanager
def _ticking() -> Iterator[None]:
    usual = signal.signal(signal.SIGVTALRM, _tick)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, TICK_SECONDS, TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, usual or signal.SIG_IGN)  # a last tick may be on its way


@contextmanager
def _insisting_on_ctrl_c() -> Iterator[None]:
    """Raise `KeyboardInterrupt` until it gets through. A library may swallow it, or turn it into another error."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        _IN_FORCE.is_interrupted = True
        _tick(number, frame)

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        was_interrupted, _IN_FORCE.is_interrupted = _IN_FORCE.is_interrupted, False
        if was_interrupted and not isinstance(sys.exception(), KeyboardInterrupt):
            raise KeyboardInterrupt


def _tick(_: int, frame: FrameType | None) -> None:
    """Raise what is due, and do so at every tick until it gets through."""
    _set_the_last_resort()
    if frame and any(caller.f_code.co_name == "__del__" for caller, _ in traceback.walk_stack(frame)):
        return  # Python would only print it
    if _IN_FORCE.is_interrupted:
        raise KeyboardInterrupt
    for limit in _IN_FORCE.limits:
        if limit.left < 0:
            raise OutOfTime(limit)


def _set_the_last_resort() -> None:
    """Set the timer that ends the process if code ignores the nearest limit, or stop it if there is none."""
    if not _IN_FORCE.may_end_the_process:
        return
    if _IN_FORCE.limits:
        _end_the_process_after(min(limit.left_with_grace for limit in _IN_FORCE.limits))
    else:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _end_the_process_after(cpu_seconds: float) -> None:
    """Have the system end the process, so that no Python code has to run for that."""
    if cpu_seconds <= 0:
        os.kill(os.getpid(), signal.SIGPROF)
    else:
        signal.setitimer(signal.ITIMER_PROF, min(cpu_seconds, 1e8))
