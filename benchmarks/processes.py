"""How a whole command is measured."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

AUDITOR = str(Path(sys.executable).with_name("auditor"))
FINISHED = (0, 1, 4)  # whatever the verdicts are


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def measured(*command, folder=None):
    """Python keeps its bytecode, as it does for an installed package."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    began, silence = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), stdout=silence, stderr=silence, cwd=folder, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in FINISHED, command
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def least(*command, folder=None, repeats=3):
    return min((measured(*command, folder=folder) for _ in range(repeats)), key=lambda cost: cost.cpu)
