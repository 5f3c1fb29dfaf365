"""The long run of random drafts, derivations and LaTeX statements."""

import argparse
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.soundness import generator, trial
from tests.soundness.derivations import mistakes
from tests.soundness.reading import Unsound
from tests.tex.generator import KINDS as KINDS_OF_PAPER
from tests.tex.trial import try_paper

DRAFTS_FOR_A_PAPER = 10
MOST_CPU_SECONDS = 30  # for one attempt; the engine's own time limit applies only in its worker processes


class _TooLong(BaseException):
    """It is no `Exception`, so that nothing in the engine catches it."""


def _stop(*_):
    raise _TooLong


def _counted(name, attempt):
    """The counts of what one attempt compared. A fault or a crash is printed at once."""
    started = time.process_time()
    signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_CPU_SECONDS, 1)
    try:
        counts = attempt()
    except _TooLong:
        print(f"{name}: stopped after {MOST_CPU_SECONDS} CPU seconds", flush=True)
        counts = Counter(["stopped"])
    except Exception as fault:
        print(f"{name}: {traceback.format_exc(0 if isinstance(fault, AssertionError) else -3)}", flush=True)
        counts = Counter(["faults"])
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return counts + Counter({"tried": 1, "CPU seconds": time.process_time() - started})


def _draft(seed, kinds, is_quick):
    kind = generator.kind_of(seed, kinds)
    source, checks = generator.draft(seed, kind), trial.QUICK if is_quick else trial.checks_for(seed)
    return kind, _counted(f"seed {seed}, {kind}", lambda: trial.try_draft(source, checks))


def _derivation(seed):
    def attempt():
        for wrong in mistakes(seed)[0]:
            raise Unsound(wrong)
        return Counter()

    return "derivations", _counted(f"derivation {seed}", attempt)


def _paper(seed):
    number, place = divmod(seed // DRAFTS_FOR_A_PAPER, len(KINDS_OF_PAPER))
    kind = list(KINDS_OF_PAPER)[place]
    with tempfile.TemporaryDirectory() as folder:
        return "LaTeX", _counted(f"paper {number}, {kind}", lambda: Counter([try_paper(number, kind, folder)]))


def _parser():
    parser = argparse.ArgumentParser("python -m tests.soundness", description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=10_000, help="how many drafts")
    parser.add_argument("first", type=int, nargs="?", default=0, help="the first seed")
    parser.add_argument("processes", type=int, nargs="?", help="by default, one for each core")
    parser.add_argument("--kinds", nargs="+", choices=generator.KINDS, help="only drafts, and only of these kinds")
    parser.add_argument("--quick", action="store_true", help="only drafts, with no prover and no search")
    return parser


def _summary(counts):
    return ", ".join(f"{name}: {round(number):,}" for name, number in sorted(counts.items()))


def main():
    options, by_kind = _parser().parse_args(), defaultdict(Counter)
    seeds = range(options.first, options.first + options.count)
    work = [(partial(_draft, kinds=options.kinds or list(generator.KINDS), is_quick=options.quick), seeds)]
    if not (options.kinds or options.quick):
        work += [(_derivation, seeds), (_paper, seeds[::DRAFTS_FOR_A_PAPER])]
    with ProcessPoolExecutor(options.processes) as pool:
        for attempt, its_seeds in work:
            for kind, counts in pool.map(attempt, its_seeds, chunksize=10):
                by_kind[kind] += counts
    for kind, counts in by_kind.items():
        print(f"{kind:<12}{_summary(counts)}")
    print(f"{'all drafts':<12}{_summary(sum((by_kind[kind] for kind in generator.KINDS), Counter()))}")
    return any(counts["faults"] for counts in by_kind.values())


if __name__ == "__main__":
    sys.exit(main())
