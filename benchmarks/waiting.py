"""What a user waits for, in CPU time. Set FREEWAY to BRIDGE's freeway_10_fs30.npz, or a model of its size stands in."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.processes import AUDITOR, least, measured

Z3_ALONE = 'import z3; x, y = z3.Reals("x y"); z3.prove(2 * x * y <= x**2 + y**2)'
DRAFT = 'from auditor import *\nx, y = reals("x y")\n'
TRUE_AND_FALSE = """
for n in range(2, 2 + {count} // 2):
    inequality(f"d.true-{{n}}", holds=2 * n * x * y <= x**2 + n**2 * y**2)
    inequality(f"d.false-{{n}}", holds=2 * n * x * y <= x**2 + n * y**2)
"""
AGENTS = {
    "UCBVI": 'from auditor.agents.ucbvi import ucbvi\noptimistic("d.agent", ucbvi)',
    "an agent with no bonus": 'optimistic("d.agent", Agent("greedy", bonus=0, unvisited=0))',
}


def row(title, cost, baseline, against):
    ratio = f"{cost.cpu / baseline.cpu:.1f} times {against}"
    print(f"| {title} | {cost.cpu:.2f} s | {cost.megabytes:.0f} MB | {ratio} |", flush=True)


def audited(folder, *arguments):
    return measured(AUDITOR, "check", *arguments, "--fresh", "--jobs", 1, folder=folder)


def drafted(folder, body):
    Path(folder, "draft.py").write_text(DRAFT + body)
    return "draft.py"


def short_commands(folder):
    z3, timed = least(sys.executable, "-c", Z3_ALONE, repeats=10), partial(least, AUDITOR, folder=folder)
    draft = drafted(folder, 'inequality("d.one", holds=2 * x * y <= x**2 + y**2)')
    row("`check` of a one-line draft", timed("check", draft, "--fresh"), z3, "z3 alone")
    row("`show eqo.lemma-2`", timed("show", "eqo.lemma-2"), z3, "z3 alone")
    row("`list`", timed("list"), z3, "z3 alone")
    row("`check` of all packs, with nothing changed", timed("check"), z3, "z3 alone")


def freeway(folder):
    if "FREEWAY" in os.environ:
        return Path(os.environ["FREEWAY"]).resolve()
    random = np.random.default_rng(0)
    tables = {"transitions": random.integers(197, size=(197, 3)), "rewards": (random.random((197, 3)) < 0.05) / 10}
    np.savez(path := Path(folder, "like-freeway.npz"), **tables)
    return path


def own_mdps(folder):
    for id, title, *model in [
        ("eqo.lemma-2", (path := freeway(folder)).stem, path, "--horizon", 10),
        ("shaping.q-upper", "FrozenLake", "gym:FrozenLake-v1"),
    ]:
        row(f"`check {id}` on {title}", audited(folder, id, "--mdp", *model), audited(folder, id), "its default MDPs")
    for title, body in AGENTS.items():
        taxi = audited(folder, draft := drafted(folder, body), "--mdp", "gym:Taxi-v4", "--rescale")
        row(f"`optimistic` on Taxi, for {title}", taxi, audited(folder, draft), "its default MDPs")


def sets(folder):
    for model in ("riverswim:10", "riverswim:20", "gym:FrozenLake-v1"):
        every, one = (least(AUDITOR, "sets", model, *gap, folder=folder) for gap in ([], ["--gap", "1/100"]))
        row(f"`sets {model}` at every gap", every, one, "one gap")


def with_a_reset(folder, states):
    """A ring in which one action leads anywhere, so that one row is as wide as the MDP."""
    chances = np.stack([np.eye(states), np.roll(np.eye(states), 1, axis=1)], axis=1)
    chances[-1, 1] = 1 / states
    np.savez(path := Path(folder, f"reset-{states}.npz"), transitions=chances, rewards=np.eye(states, 2), horizon=10)
    return path


def growth(folder):
    """Each size is ten times the usual one in turn."""
    for id in ("shaping.q-upper", "eqo.lemma-2"):
        usual = audited(folder, id, "--mdp", "riverswim:10", "--horizon", 20)
        for name, states, horizon in (("states", 100, 20), ("horizon", 10, 200)):
            larger = audited(folder, id, "--mdp", f"riverswim:{states}", "--horizon", horizon)
            row(f"`check {id}`, with 10 times the {name}", larger, usual, "RiverSwim(10,20)")
    usual, larger = (audited(folder, "shaping.q-upper", "--mdp", with_a_reset(folder, n)) for n in (100, 1000))
    row("`check shaping.q-upper` on 1,000 states, one of which leads to all", larger, usual, "100 states")
    usual, larger = (audited(folder, drafted(folder, TRUE_AND_FALSE.format(count=n))) for n in (20, 200))
    row("`check` of 200 claims", larger, usual, "20 claims")


def main():
    print("| | CPU time | Peak memory | Ratio |")
    for part in (short_commands, own_mdps, sets, growth):
        with tempfile.TemporaryDirectory() as folder:
            part(folder)
