"""Episodes per CPU-second, summed over the eight seeds of one block. Compiling is not counted."""

import os
import subprocess
import sys
from functools import partial

from auditor import MDP
from auditor.search.spaces.runs.monitors import monitors
from benchmarks import numpy_agents
from benchmarks.peak import fma_peak
from benchmarks.timing import kernel_rate, rate
from theorems.eqo.quasi_optimism import lemma_2

CASES = {
    "tiny": ("dense:3,2", 3),
    "dense": ("dense:10,4", 10),
    "RiverSwim(10,40)": ("riverswim:10", 40),
    "RiverSwim(40,160)": ("riverswim:40", 160),
}


def with_avx2_only(arguments):
    code = f"from benchmarks.speed import *; print(kernel_rate('eqo', MDP.load(*{arguments!r})))"
    environment = os.environ | {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}
    return float(subprocess.check_output([sys.executable, "-c", code], env=environment))


def main():
    problem, peak = lemma_2.problems[1], fma_peak()
    event = monitors(problem.conditions, problem.event, problem.plan).left_event_at
    print(f"FMA peak: {peak / 1e9:.1f}e9 multiply-adds a second")
    print("| MDP | numpy | kernel | ratio | with AVX2 only | share of FMA peak | cost with event E |")
    for title, arguments in CASES.items():
        mdp = MDP.load(*arguments)
        plain, ours = rate(lambda episodes, mdp=mdp: numpy_agents.eqo(mdp, episodes)), kernel_rate("eqo", mdp)
        # One multiply-add for each transition and step in planning, and one in evaluating the policy.
        share = ours * 2 * mdp.horizon * len(mdp.stage(0).edge_successors) / peak
        ratios = f"{ours / plain:,.0f} | {with_avx2_only(arguments) / plain:,.0f}"
        cost = ours / kernel_rate("eqo", mdp, [event])
        print(f"| {title} | {plain:,.0f} | {ours:,.0f} | {ratios} | {share:.0%} | {cost:.1f}x |", flush=True)
    for title, name, mdp in [
        ("8x8 maze, H = 20, UCBVI-Shaped", "ucbvi-shaped", MDP.load("open-grid:8", 20)),
        ("RiverSwim(10,40), Q-learning", "q-learning", MDP.load("riverswim:10", 40)),
    ]:
        plain, ours = rate(partial(getattr(numpy_agents, name.replace("-", "_")), mdp)), kernel_rate(name, mdp)
        print(f"| {title} | {plain:,.0f} | {ours:,.0f} | {ours / plain:,.0f} | | | |")
