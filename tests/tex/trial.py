"""One random paper through the auditor. The long run is `python -m tests.tex.trial COUNT [FIRST SEED]`."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from auditor import Manuscript, audit
from auditor.tex.claiming import Request, claims_of
from tests.tex.generator import KINDS, paper

PREAMBLE = r"\newtheorem{lemma}{Lemma}\newtheorem{assumption}{Assumption}" + "\n"


class Unsound(AssertionError):
    """The auditor's verdict contradicts the meaning of the paper."""


def try_paper(seed, kind, folder):
    """What became of it. A plain wording must be read with no doubt, and its reading is then confirmed.

    A claim with a doubt can only wait, so just one in ten of those is audited, to show that it does.
    """
    written = paper(seed, kind)
    (path := Path(folder, "main.tex")).write_text(PREAMBLE + written.source)
    claim = _claim(path, confirmed=False)
    if kind.startswith("plain"):
        if claim.source.doubts or claim.kind == "unchecked":
            return "waits, though plain"
        claim = _claim(path, confirmed=True)
    elif claim.source.doubts and seed % 10:
        return "waits"
    finding = audit(claim)
    if (finding.stands and not written.is_true) or (finding.is_refuted and written.is_true):
        raise Unsound(f"{kind} {seed} is {finding.verdict}:\n{written.source}")
    return "waits" if finding.question else finding.verdict


def _claim(path, *, confirmed):
    """The last step of the lemma's proof, or else the lemma."""
    read = Manuscript(path).read
    claims = claims_of(read, read.outline.statements[-1], Request("d.a", confirmed))
    return next((each for each in claims[::-1] if ".step-" in each.id), claims[0])


def main(count=200, first=0):
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            outcomes = Counter()
            for seed in range(first, first + count):
                try:
                    outcomes[try_paper(seed, kind, folder)] += 1
                except Unsound as fault:
                    faults += 1
                    print(fault, end="\n\n", flush=True)
            false = sum(not paper(seed, kind).is_true for seed in range(first, first + count))
            print(f"{count:,} {kind}, {false:,} of them false: {dict(outcomes)}", flush=True)
    print(f"{faults} wrong verdicts")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
