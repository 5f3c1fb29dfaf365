"""The time and peak memory of whole commands."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.processes import AUDITOR, least, measured


def scaling():
    """Each size is ten times the usual one in turn. The time of starting up is taken off."""

    def run(states=10, horizon=40, episodes=200_000, runs=8):
        sizes = ["--horizon", str(horizon), "--episodes", str(episodes), "--runs", str(runs)]
        return measured(AUDITOR, "run", "eqo", f"riverswim:{states}", *sizes, "--jobs", "1")

    start, (usual, _, memory) = min(run(episodes=1).seconds for _ in range(2)), run()
    for name, size in {"states": 100, "horizon": 400, "episodes": 2_000_000, "runs": 80}.items():
        seconds, _, megabytes = run(**{name: size})
        print(f"10x {name}: {(seconds - start) / (usual - start):.1f}x the time, {megabytes / memory:.2f}x the memory")


def main():
    bare, ours = least(sys.executable, "-c", "pass", repeats=5).seconds, least(AUDITOR, "--help", repeats=5).seconds
    print(f"auditor --help: {ours:.2f} s, {ours / bare:.0f} times an empty Python")
    short, long = (
        measured(AUDITOR, "run", "eqo", "dense:3,2", "--no-skip", "--episodes", k).megabytes for k in ("1e4", "1e8")
    )
    print(f"peak memory: {short:.0f} MB at K = 1e4, {long:.0f} MB at K = 1e8, a ratio of {long / short:.2f}")
    scaling()
    with tempfile.TemporaryDirectory() as folder:
        results = []
        for size in (5000, 50_000):
            states = np.arange(size)
            ring = {"transitions": np.column_stack([states, np.roll(states, -1)]), "rewards": np.eye(size, 2)}
            np.savez(Path(folder, "ring.npz"), **ring, horizon=100)
            results.append(measured(AUDITOR, "solve", str(Path(folder, "ring.npz"))))
    (small, _, _), (seconds, _, megabytes) = results
    print(
        f"a ring of 50,000 states: {seconds:.1f} s and {megabytes:.0f} MB, {seconds / small:.1f} times as long as 5,000"
    )
