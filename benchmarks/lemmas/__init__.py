"""How many published lemmas are proved with no written proof. `python -m benchmarks.lemmas tuning` lists the misses."""

import time
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from auditor import inequality
from auditor.judge.jobs import job_for
from auditor.judge.strategies import prove
from auditor.search.evidence import Budget


def declared(source):
    claims = []
    prelude, draft = source
    names = {}
    exec(prelude, names)
    exec(draft, names | {"inequality": lambda *id, **keywords: claims.append(inequality(*id, **keywords))})
    return claims[0]


def attempt(source):
    claim, began = declared(source), time.process_time()
    is_proved = prove(job_for(claim, claim.problems[0], Budget())) is not None
    return is_proved, time.process_time() - began


def main(part="held_out"):
    lemmas = tomllib.loads(Path(__file__).with_name(f"{part}.toml").read_text())
    prelude = lemmas.pop("prelude")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        results = dict(
            zip(lemmas, pool.map(attempt, [(prelude, lemma["draft"]) for lemma in lemmas.values()]), strict=True)
        )
    proved = [name for name, (is_proved, _) in results.items() if is_proved]
    missed = [name for name in lemmas if name not in proved]
    counts = Counter(lemmas[name]["kind"] for name in proved)
    for kind, total in Counter(lemma["kind"] for lemma in lemmas.values()).items():
        print(f"{kind}: {counts[kind]} of {total} proved")
    for title, names in (("a proof", proved), ("a miss", missed)):
        seconds = [results[name][1] for name in names] or [0]
        print(f"{title} takes {median(seconds):.2f} s at the median, and {max(seconds):.1f} s at most")
    if part == "tuning":
        print("missed:", *missed)
