"""A map around a counterexample: what becomes of the claim when one or two of its numbers are fixed elsewhere."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from auditor.errors import InputError
from auditor.judge.details import Region
from auditor.judge.strategies import prove
from auditor.mdp.draws import seeded
from auditor.notes import Note, note
from auditor.replay.exact_points import variables
from auditor.replay.exact_runs import unmet_assumption
from auditor.replay.witness import Case, MdpCase, PointCase, Tally, place_of
from auditor.search.evidence import Evidence, Job
from auditor.search.kinds import glance
from auditor.search.replaying import replay
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import Problem

Values: TypeAlias = dict[str, Fraction]

# An axis has these multiples of the counterexample's value. From one that is not positive, it crosses 0.
FACTORS = [Fraction(text) for text in "1/4 1/2 3/4 1 3/2 2 4".split()]
FACTORS_ACROSS_ZERO = [Fraction(text) for text in "-2 -1 -1/2 0 1/2 1 2".split()]

# What a cell may cost: a share of the usual search, the terms of a sum, the episodes of a replay, runs, and draws.
SEARCH_SHARE = 0.1
MOST_TERMS = 6
LONGEST_REPLAYED = 2000
RUNS = 64
OTHER_INSTANCES = 12
# Few points fail near the edge of the region that fails, so an unseen cell there gets a longer search.
SHARE_AT_THE_EDGE = 0.5

# Provers are slow where they fail, so the map gives up on them after so many attempts.
MOST_FAILED_PROOFS = 8
MOST_PROOFS_OF_RUNS = 8
MOST_SCRIPTS = 1

_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0))


def numbers_of(problem: Problem, case: Case) -> Values:
    """Give the numbers that a map can vary, with their values in the case. The claim's constants come first."""
    if isinstance(case, PointCase):
        own = {name: value for name, value in case.values.items() if isinstance(value, Fraction) and not place_of(name)}
    else:
        own = {name: value for name, value in case.instance.parameters.items() if name != EPISODES}
    return dict(problem.constants) | own


def map_region(job: Job, case: Case, centre: Values, printed: Mapping[str, Fraction]) -> Region:
    """Map the claim around a case. ``centre`` has the case's value on each axis, and ``printed`` the constants'."""
    job = job.without_controls()
    x, y = [*centre, ""][:2]
    xs = _axis(job.problem, x, centre[x], printed.get(x))
    ys = _axis(job.problem, y, centre[y], printed.get(y)) if y else []
    cells = [{x: across, y: up} for up in ys for across in xs] or [{x: across} for across in xs]
    search = _AmongPoints(job, case, centre) if isinstance(case, PointCase) else _OnItsMdp(job, case)

    def status_of(cell: Values) -> str:
        try:
            return "violates" if cell == centre else search.status_of(cell)
        except InputError:
            return "unseen"

    statuses = _with_proofs(job, cells, list(map(status_of, cells)))
    if isinstance(search, _AmongPoints):
        search.share = SHARE_AT_THE_EDGE
        for place in _beside_a_failure(statuses, len(xs)):
            statuses[place] = status_of(cells[place])
    return Region(
        x=x,
        y=y,
        xs=list(map(str, xs)),
        ys=list(map(str, ys)) or [""],
        cells=[statuses[first : first + len(xs)] for first in range(0, len(statuses), len(xs))],
        centre=[str(centre[x]), str(centre.get(y, ""))],
        method=search.method,
    )


def _axis(problem: Problem, name: str, centre: Fraction, printed: Fraction | None) -> list[Fraction]:
    values = {centre} if printed is None else {centre, printed}
    values |= {(centre or 1) * factor for factor in (FACTORS if centre > 0 else FACTORS_ACROSS_ZERO)}
    if any(term.value.name == name and term.value.sort == "integer" for term in problem.inputs):
        values = {Fraction(round(value)) for value in values}
    return sorted(values)


def _beside_a_failure(statuses: Sequence[str], width: int) -> list[int]:
    """List the unseen cells that share a side with one that fails. The cells come in rows of this ``width``."""
    failing = {divmod(place, width) for place, status in enumerate(statuses) if status == "violates"}
    beside = {(row + down, column + across) for row, column in failing for down, across in _SIDES}
    return [place for place, status in enumerate(statuses) if status == "unseen" and divmod(place, width) in beside]


def _with(job: Job, values: Values) -> Job:
    return replace(job, problem=job.problem.with_constants(values))


def _status(evidence: Evidence) -> str:
    if evidence.refutes:
        return "violates"
    return "outside" if evidence.vacuity == "premise" else "unseen"


def _with_proofs(job: Job, cells: Sequence[Values], statuses: list[str]) -> list[str]:
    """Mark the cells that are proved. One proof serves all the cells that differ only in the claim's variables."""
    prover = _SparingProver(job)
    by_constants = defaultdict[tuple[tuple[str, Fraction], ...], list[int]](list)
    for place, cell in enumerate(cells):
        by_constants[tuple(item for item in cell.items() if item[0] in job.problem.constants)].append(place)
    for constants, places in reversed(by_constants.items()):
        found = {statuses[place] for place in places}
        if "unseen" in found and "violates" not in found and prover.proves(dict(constants)):
            for place in places:
                if statuses[place] == "unseen":
                    statuses[place] = "proved"
    if job.problem.space.has_numbers:
        for place, cell in enumerate(cells):
            was_tried_alone = [place] in by_constants.values()
            if statuses[place] == "unseen" and not was_tried_alone and prover.proves(cell):
                statuses[place] = "proved"
    return statuses


class _SparingProver:
    """Proves a job at given values, until it has used up its attempts."""

    def __init__(self, job: Job) -> None:
        self._job, self._failures_left = job, MOST_FAILED_PROOFS
        self._attempts_left = MOST_PROOFS_OF_RUNS if job.claim.agents else math.inf
        if job.claim.proofs:
            self._attempts_left = MOST_SCRIPTS

    def proves(self, values: Values) -> bool:
        if not (self._attempts_left and self._failures_left):
            return False
        self._attempts_left -= 1
        with suppress(InputError):
            if prove(_with(self._job, values)):
                return True
        self._failures_left -= 1
        return False


class _AmongPoints:
    """Judges the cells of a claim about numbers: by the counterexamples found so far, and then by a short search."""

    def __init__(self, job: Job, case: PointCase, centre: Values) -> None:
        self._job, self._centre, self._known = job, centre, [case]
        self.method = note("map.points")
        self.share = SEARCH_SHARE

    def status_of(self, cell: Values) -> str:
        job = _with(self._job, cell)
        ends = {str(end) for span in job.problem.spans for end in (span.first, span.last)}
        if any(name in ends and value > MOST_TERMS and value > self._centre[name] for name, value in cell.items()):
            return "unseen"
        for case in reversed(self._known):
            others = {name: value for name, value in case.values.items() if name not in cell}
            status = replay(job.problem, replace(case, values=others)).status
            if status == "violates":
                return "violates"
        if not (variables(job.problem) or job.problem.families):  # the cell is a single point, so the replay decides
            return {"holds": "proved", "outside": "outside"}.get(status, "unseen")
        evidence = glance(job, self.share)
        if evidence.refutes and isinstance(evidence.case, PointCase):
            self._known.append(evidence.case)
        return _status(evidence)


class _OnItsMdp:
    """Judges the cells of a claim about MDPs on the counterexample's own MDP: by replaying it, and by new runs."""

    def __init__(self, job: Job, case: MdpCase | Tally) -> None:
        self._job, self._case = job, case
        self._replays = isinstance(case, MdpCase) and not (case.history and case.history.length > LONGEST_REPLAYED)
        self._runs = bool(job.problem.plan) and not job.problem.runs_python

    @property
    def method(self) -> Note:
        if not self._job.problem.plan:
            return note("map.mdps")
        if self._runs:
            return note("map.replays-or-runs") if self._replays else note("map.runs")
        return note("map.replays") if self._replays else note("map.case")

    def status_of(self, cell: Values) -> str:
        constants = {name: value for name, value in cell.items() if name in self._job.problem.constants}
        parameters = {name: value for name, value in cell.items() if name not in constants}
        job = _with(self._job, constants)
        instance = MdpSpace(job).retuned(self._case.instance, parameters)
        if unmet_assumption(job.problem, instance):
            return self._on_other_instances(job, parameters)
        if self._replays and replay(job.problem, replace(self._case, instance=instance)).violation:
            return "violates"
        return "violates" if self._runs and self._fails_in_runs(job.problem, instance) else "unseen"

    def _on_other_instances(self, job: Job, parameters: Values) -> str:
        """The case itself misses a premise at these values, but other tables or another MDP may meet them all."""
        job = job.on(job.claim.domain.but(values={name: [value] for name, value in parameters.items()}))
        if not job.problem.space.has_agent:
            return _status(glance(job, SEARCH_SHARE))
        space = MdpSpace(job, self._case.instance.episodes)
        others = (space.draw(seeded(seed)) for seed in self._job.seeds("other instances", OTHER_INSTANCES))
        return "outside" if all(unmet_assumption(job.problem, other) for other in others) else "unseen"

    def _fails_in_runs(self, problem: Problem, instance: Instance) -> bool:
        from auditor.search.studies.neighbours import fails_in_runs  # it imports the compiler

        seeds = self._job.seeds("map", RUNS)
        if isinstance(self._case, MdpCase):
            seeds[0] = self._case.tie_seed
        return fails_in_runs(problem, instance, seeds)
