"""One draft through the engine, with everything that the engine says of it checked by the plain evaluator."""

from collections import Counter

import auditor
from tests.soundness import values, verdicts
from tests.soundness.reading import Readings

# With no search and no prover, a draft takes a few hundredths of a second.
QUICK = (values.check_values, verdicts.check_replays)
SEPARATE = (*QUICK, values.check_the_kernel, verdicts.check_the_provers, verdicts.check_the_search)
WHOLE = (*QUICK, verdicts.check_a_whole_audit)


def checks_for(seed):
    return WHOLE if seed % 5 == 4 else SEPARATE


def try_draft(source, checks=SEPARATE):
    """Counts of what was compared. It raises `Unsound` at a disagreement, and lets a crash through."""
    try:
        readings = Readings(source)
    except auditor.DeclarationError:
        return Counter(["refused"])
    if readings.problem.layered:  # it names no MDP of its own, and the plain loops have no layered built-in one
        return Counter(["not compared"])
    try:
        for check in checks:
            check(readings)
    except auditor.DeclarationError:
        return readings.counts + Counter(["refused", "refused only in the audit"])
    except Exception as fault:
        fault.add_note(source)
        raise
    return +readings.counts
