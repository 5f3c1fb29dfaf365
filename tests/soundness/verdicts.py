"""What the engine says of a claim, at one case and as a whole, against what the plain evaluator finds."""

import contextlib
import io
from unittest.mock import patch

from auditor.judge.examination import examine
from auditor.judge.strategies import prove, refute
from auditor.replay.completion import Completion
from auditor.replay.exact_runs import confirms_failure
from auditor.replay.witness import PointCase, Witness
from auditor.report.exports.script import to_script
from auditor.search.evidence import Budget, Job
from auditor.search.replaying import replay
from auditor.search.spaces.points.families.space import FamilySpace
from auditor.tactics import prover
from auditor.tactics.certificates import search
from tests.soundness import conversion
from tests.soundness.plain import histories
from tests.soundness.plain.cases import Place
from tests.soundness.plain.claims import FAILS, HOLDS, UNCLEAR, UNDEFINED
from tests.soundness.reading import Unsound

BUDGET = Budget(share=0.08, controls=False)
REPLAYS = 3
LONGEST_HISTORY = 200
# The kinds of claim that can be proved with no written proof.
CASES_FOR_A_PROOF = {"inequality": 100, "structural": 30, "sequence": 10, "invariant": 10}


def check_replays(readings):
    """At a few cases, the replay that decides `refuted` says what the plain evaluator does. It may decline to say."""
    claim, problem = readings.claim, readings.problem
    if claim.kind in ("chances", "measured"):
        claim, judge = claim.of_one_run, confirms_failure
    else:
        judge = replay
    for case in _cases(readings, REPLAYS):
        status = claim.status(case)
        if claim.kind == "means" and claim.statements[0].on - {"k"}:  # the engine looks at one cell
            continue
        found = judge(problem, case.drawn or conversion.engine_case(case, claim, problem)).status
        if found == "violates":
            status = claim.status(case, is_accused=True)
            if status not in (FAILS, UNCLEAR):
                raise Unsound(f"it replays as a counterexample, but it {status} at {case.describe()}")
        elif found == "holds" and status in (FAILS, UNDEFINED) and claim.kind not in ("means", "samples"):
            status = claim.status_at(Place(case, len(case.episodes) or 1))  # a replay looks at the last episodes
            if status in (FAILS, UNDEFINED):
                raise Unsound(f"it replays as true, but it {status} at {case.describe()}")
        readings.counts["replays"] += (found, status) in (("violates", FAILS), ("holds", HOLDS))


def _cases(readings, count):
    """Where the claim has MDPs of its own, the engine draws them, since its cases list the solved values too."""
    if not readings.has_models:
        return [readings.random_case() for _ in range(count)]
    return _drawn_by_the_engine(readings, count)


def _drawn_by_the_engine(readings, count):
    space = FamilySpace(readings.problem)
    return [conversion.plain_case(space.draw(readings.draws.randint), readings.claim) for _ in range(count)]


def _job(readings):
    return Job(readings.engine["claim"], readings.problem, BUDGET)


@contextlib.contextmanager
def _with_quick_provers():
    linear = search.LINEAR
    with (
        patch.multiple(search, THOROUGH=linear, INDUCTIVE=linear, INSIDE_MEANS=linear),
        patch.object(prover, "WORK", prover.WORK / 40),
    ):
        yield


def check_the_provers(readings):
    """The provers and the search go alone, since in an audit each would hide a fault of the other."""
    if readings.claim.kind in CASES_FOR_A_PROOF:
        with _with_quick_provers():
            theorem = prove(_job(readings))
        if theorem:
            _check_is_true(readings, f"proved by {theorem.oracles or 'the rules'}")
            readings.counts["proved"] += 1


def check_the_search(readings):
    if readings.claim.kind != "measured" and (found := refute(_job(readings))):
        if readings.counts["proved"]:
            raise Unsound(f"proved, and refuted at {found.case.describe()}")
        _check_is_a_counterexample(readings, found.case)


def check_a_whole_audit(readings):
    """This also simplifies the counterexample, and writes the finding."""
    if readings.claim.kind == "measured":
        return
    with _with_quick_provers():
        result = examine(readings.engine["claim"], BUDGET)
    if result.finding.verdict == "proved":
        _check_is_true(readings, "proved")
        readings.counts["proved"] += 1
    elif result.finding.is_refuted:
        _check_is_a_counterexample(readings, result.witness.case)
    readings.counts["whole audits"] += 1


def _check_is_true(readings, verdict):
    """Random cases seldom meet an equation between entries, and those that the engine draws do."""
    cases = [readings.random_case() for _ in range(CASES_FOR_A_PROOF[readings.claim.kind])]
    cases += _drawn_by_the_engine(readings, 5) if readings.problem.families else []
    for case in cases:
        if (status := readings.claim.status(case)) in (FAILS, UNDEFINED):
            raise Unsound(f"{verdict}, but it {status} at {case.describe()}")


def _check_is_a_counterexample(readings, found):
    readings.counts["refuted"] += 1
    if getattr(found, "history", None) and found.history.length > LONGEST_HISTORY:
        readings.counts["counterexamples that the plain loops cannot decide"] += 1
        return
    case = conversion.plain_case(found, readings.claim)
    status = readings.claim.status(case, is_accused=True)
    if status not in (FAILS, UNCLEAR):
        raise Unsound(f"refuted, but it {status} at {case.describe()}")
    if not histories.is_possible(case):
        raise Unsound(f"refuted by a history that the agent cannot have: {case.describe()}")
    readings.counts["counterexamples that the plain loops cannot decide"] += status == UNCLEAR
    has_a_script = readings.claim.kind in ("inequality", "structural", "sequence", "invariant")
    if status == FAILS and has_a_script and not case.is_delicate:
        _check_the_script(readings, found)


def _check_the_script(readings, found):
    if isinstance(found, PointCase) and Completion(readings.problem, found).tables:
        return  # the product exports no script for it
    script = to_script(Witness("case", readings.problem.agent, None, found), readings.problem)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(script, {"__name__": "script"})
    except (Exception, SystemExit) as ending:
        if getattr(ending, "code", 1):
            raise Unsound(f"the script of the counterexample {found.describe()} ends with {ending!r}") from None
    readings.counts["scripts"] += 1
