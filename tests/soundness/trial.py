"""One random draft through the engine, with everything that the engine says of it checked by the reference."""

import contextlib
import io
import math
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from unittest.mock import patch

import numpy as np

import auditor
from auditor.exports.script import to_script
from auditor.mdp.model import MDP, Pair, Stage
from auditor.methods.evidence import Budget, Job
from auditor.methods.selection import prove, refute
from auditor.numbers.arithmetic import BALLS, FLOATS, SYMBOLS
from auditor.replay.points import Point
from auditor.replay.runner import Runner
from auditor.replay.tables import Tables
from auditor.replay.witness import Witness
from auditor.simulate.accelerate.intervals import Bounds, Intervals, NoBounds
from auditor.simulate.block import Block
from auditor.tactics import derivations
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.theory.history import History, Step
from auditor.theory.instance import Instance
from tests.soundness import cases, generator, reference
from tests.soundness.arithmetic import Unclear, Undefined, sharply

BUDGET = Budget(share=0.08, controls=False)
CASES_FOR_A_PROOF = {"numbers": 120, "laws": 80, "MDPs": 25, "runs": 10}


class Unsound(AssertionError):
    """The engine and the reference disagree."""


def try_draft(seed, kind=None):
    """Counts of what was checked. Raises `Unsound`."""
    draft = generator.draft(seed, kind)
    theirs, ours = dict(reference.NAMES), {name: getattr(auditor, name) for name in auditor.__all__}
    exec(draft.source, theirs)
    try:
        exec(draft.source, ours)
    except auditor.DeclarationError as error:
        if not any(cause in str(error) for cause in ("is not the built-in", "has a smaller range")):
            raise Unsound(f"a well-typed draft is refused: {error}\n{draft.source}") from None
        return Counter(["refused"])
    trial = _Trial(draft, random.Random(seed), ours, theirs)
    try:
        trial.check_values()
        trial.check_verdict()
    except Unsound as fault:
        raise Unsound(f"draft {seed}: {fault}\n{draft.source}") from None
    return trial.counts


class _Trial:
    def __init__(self, draft, draws, ours, theirs):
        self.draft, self.draws, self.ours, self.theirs, self.counts = draft, draws, ours, theirs, Counter([draft.kind])
        (self.problem,), self.claim = ours["claim"].problems, theirs["claim"]

    def check_verdict(self):
        """The prover and the search go alone, since in an audit each would hide a fault of the other."""
        job = Job(self.ours["claim"], self.problem, BUDGET)
        with patch.multiple(derivations, THOROUGH=derivations.LINEAR, INDUCTIVE=derivations.LINEAR):
            theorem = prove(job)
        if theorem:
            self.counts["proved"] += 1
            for case in (self.random_case() for _ in range(CASES_FOR_A_PROOF[self.draft.kind])):
                if (status := self.status(case, range(1, len(case.episodes) + 1) or [1])) in ("fails", "undefined"):
                    raise Unsound(f"proved by {theorem.oracles}, but it {status} at {case.values}, {case.model}")
        if found := refute(job):
            self.counts["refuted"] += 1
            case = cases.case_of(found.case, self.claim)
            status = self.status(case, range(1, len(case.episodes) + 1) or [1], witness=True)
            if theorem or status not in ("fails", "unclear") or not cases.is_own_run(case):
                raise Unsound(f"refuted, but it {status} at {found.case}")
            self.counts["witnesses at a tie of irrational numbers"] += status == "unclear"
            if status == "fails" and not case.is_delicate:
                self.check_script(found.case)

    def status(self, case, episodes, *, witness=False):
        try:
            if not all(reference.holds(premise, case) for premise in self.claim.premises):
                return "outside"
        except (Undefined, Unclear) as failure:
            return "outside" if isinstance(failure, Undefined) else "unclear"
        statuses = set()
        for episode in episodes:
            try:
                statuses.add("holds" if reference.holds(self.claim.statement, case, episode) else "fails")
            except (Undefined, Unclear) as failure:
                statuses.add(type(failure).__name__.lower())
        order = ("fails", "unclear", "undefined") if witness else ("fails", "undefined", "unclear")
        return next((each for each in order if each in statuses), "holds")

    def check_script(self, case):
        script = to_script(Witness("case", self.problem.agent, None, case), self.problem)
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(script, {"__name__": "script"})
        except (Exception, SystemExit) as ending:
            if getattr(ending, "code", 1):
                raise Unsound(f"the script of the witness {case} ends with {ending!r}") from None
        self.counts["scripts"] += 1

    def random_case(self):
        """A built-in's name stands for it wherever the draft has no symbol of that name."""
        built_in, case = cases.random_case(self.draws, self.draft, self.claim)
        used = {str(each) for each in self.problem.inputs if not each.value.own}
        case.values |= {name: value for name, value in built_in.items() if name in used or name not in case.values}
        return case

    def check_values(self):
        """One side of the claim, as one number, in each back end."""
        case, term = self.random_case(), auditor.largest(self.ours["left"]).term
        if self.draft.kind in ("numbers", "laws"):
            point = {name: each for name, each in case.values.items() if name in map(str, canonical.inputs_of(term))}
            values = {each: each.floats(Point(each, point)(term)).item() for each in (FLOATS, BALLS, SYMBOLS)}
            return self.compare(case, values, self.bounds(term, point))
        instance = _instance(case, self.draft)
        if self.draft.kind == "MDPs":
            return self.compare(
                case, {each: each.floats(Tables(each, instance).at(term)).item() for each in (FLOATS, BALLS)}
            )
        history = History.of([tuple(Step(*move) for move in moves) for moves in case.episodes])
        *_, last = Runner(self.problem.plan, instance, history).batches(BALLS, [term])
        self.compare(case, {BALLS: BALLS.floats(last.series(term))[-1]})
        block = Block(self.problem.plan, instance, [term], [1])
        played = block.record(cases.EPISODES)
        case = replace(
            case, known={}, is_delicate=False, episodes=[played.episodes[at] for at in played.places(0, played.length)]
        )
        if not cases.is_own_run(case):
            raise Unsound(f"the kernel plays {case.episodes} on {case.model}")
        return self.compare(case, {"the kernel": block.read(term)[0]})

    def bounds(self, term, point):
        """Over a box around the point, as skip-ahead and the watch would have them."""
        scalars = [each for each in canonical.inputs_of(term) if not each.axes]
        varying = {each: canonical.variable(str(each), Axis.EPISODE) for each in scalars}
        intervals = Intervals(())
        intervals.known |= {each: Bounds(each - Fraction(1, 8), each + Fraction(1, 2)) for each in varying.values()}
        with contextlib.suppress(NoBounds):
            return [Point(FLOATS, point)(side).item() for side in intervals.of(canonical.substitute(term, varying))]
        return -math.inf, math.inf

    def compare(self, case, values, bounds=(-math.inf, math.inf)):
        at = reference.Place(case, len(case.episodes) or 1)
        try:
            expected = sharply(reference.largest(self.theirs["left"])(at))
        except Unclear:
            return
        except Undefined:
            expected = math.nan
        for back_end, found in values.items():
            is_exact = back_end in (BALLS, SYMBOLS)
            if is_exact and math.isnan(found) and (case.is_delicate or back_end is SYMBOLS):
                continue  # it may decline to decide
            if is_exact or not (case.is_delicate or math.isnan(expected)):
                self.counts["values"] += 1
                if not np.isclose(found, expected, rtol=1e-7, atol=1e-6, equal_nan=True):
                    name = back_end if isinstance(back_end, str) else type(back_end).__name__
                    raise Unsound(
                        f"{name} gives {found} for {expected} at {case.values}, {case.model}, {case.episodes}"
                    )
        if not case.is_delicate and (bounds[0] > expected + 1e-6 or bounds[1] < expected - 1e-6):
            raise Unsound(f"the intervals give {bounds} for {expected} at {case.values}")


def _instance(case, draft):
    stage = Stage(tuple(tuple(map(Pair.of, row)) for row in case.model))
    mdp = MDP((stage,), case.horizon, tuple(case.start.items()))
    tables = {name: value for name, value in case.values.items() if isinstance(value, tuple)}
    parameters = {name: value for name, value in case.values.items() if name not in tables}
    length = {"K": Fraction(cases.EPISODES)} if draft.kind == "runs" else {}
    return Instance(mdp, parameters | length, tables, "last" if case.last_wins else "first")
