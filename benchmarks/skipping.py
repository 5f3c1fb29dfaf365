"""Skip-ahead to 1e10 episodes on the tiny MDP, against the rate of stepping."""

import time

from auditor import MDP
from auditor.simulate.skipping import SkippingBlock
from benchmarks.timing import kernel_rate, runs_of


def main():
    tiny = MDP.load("dense:3,2", 3)
    for name in ("eqo", "ucbvi-shaped"):
        block, began = runs_of(name, tiny, kind=SkippingBlock), time.process_time()
        block.advance(10**10)
        seconds = (time.process_time() - began) / block.n_runs
        gain = 1e10 / kernel_rate(name, tiny) / seconds
        print(f"{name}: {seconds:.0f} CPU-seconds a run, {gain:.0f} times as fast as stepping", flush=True)
