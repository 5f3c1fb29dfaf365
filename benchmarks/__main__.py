"""Run with `make benchmarks`, or name the parts: `python -m benchmarks speed`."""

import os
import subprocess
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before numpy loads, or idle threads would count against the baseline

# Each part gets a process of its own: a command's peak memory would otherwise include that of an earlier part.
for part in sys.argv[1:] or ["speed", "waiting", "commands", "skipping", "proofs", "lemmas"]:
    subprocess.run([sys.executable, "-c", f"from benchmarks.{part} import main; main()"], check=True)
