"""The size of the written proofs, and the time to check a main theorem as stored against that to run its script."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import auditor.proofs
import theorems
from auditor.judge.provers.recorded_proofs import checked
from auditor.project.packs.pack import installed_packs
from auditor.project.stored.exhibits import read_exhibits
from auditor.proofs.claims import derive

THEOREMS = ("eqo.theorem-1", "shaping.thm-5.2.explicit", "ucbvi.theorem-1")
PACKAGES, MODULES = ("eqo", "shaping", "classics"), ("ucbvi", "ucb1", "qlearning")


def timed(id, is_stored):
    (pack,) = (pack for pack in installed_packs() if id in pack.claims)
    claim, (stored,) = pack.claims[id], read_exhibits(pack.folder, id)
    problem, began = claim.problems[0], time.process_time()
    steps = checked(problem, stored.derivations[problem.agent])[1] if is_stored else derive(claim, problem)
    return time.process_time() - began, steps if is_stored else None


def main():
    # A process each, since lemmas are proved once.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for id in THEOREMS:
            (stored, steps), (script, _) = (pool.submit(timed, id, is_stored).result() for is_stored in (True, False))
            print(f"| `{id}` | {steps:,} | {stored:.1f} | {stored / script:.2f} |", flush=True)
    sources = {name: Path(theorems.__file__).parent.glob(f"{name}/proofs*/**/*.py") for name in PACKAGES}
    sources |= {name: Path(theorems.__file__).parent.glob(f"{name}/proofs.py") for name in MODULES}
    for name, files in (sources | {"library": Path(auditor.proofs.__file__).parent.glob("library/*.py")}).items():
        print(f"{name}: {sum(len(file.read_text()) for file in files):,} characters")
