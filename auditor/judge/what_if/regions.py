"""A map around a counterexample: what becomes of the claim when one or two of its numbers are fixed elsewhere."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from auditor.errors import InputError
from auditor.judge.details import Region
from auditor.judge.strategies import prove
from auditor.mdp.draws import seeded
from auditor.replay.exact_points import variables
from auditor.replay.exact_runs import unmet_assumption
from auditor.replay.witness import Case, MdpCase, PointCase, Tally, place_of
from auditor.search.evidence import Evidence, Job
from auditor.search.kinds import glance
from auditor.search.replaying import replay
from auditor.search.spaces.points.families import SIZES
from auditor.search.studies.neighbours import fails_in_runs
from auditor.theory.instance import BETA, EPISODES, Instance
from auditor.theory.problem import Problem

FACTORS = [Fraction(each) for each in "1/4 1/2 3/4 1 3/2 2 4".split()]
LONGEST_REPLAYED, SEARCH_SHARE, TALLIED_RUNS = 2000, 0.1, 64
OTHER_INSTANCES = 12
# Provers are slow where they fail, so the map gives up on them after so many attempts.
MOST_FAILED_PROOFS, MOST_PROOFS_OF_RUNS, MOST_SCRIPTS = 8, 8, 1

Values = dict[str, Fraction]


def parameters_of(problem: Problem, case: Case) -> Values:
    """The numbers that can be varied, the claim's constants first."""
    if isinstance(case, PointCase):
        own = {name: v for name, v in case.values.items() if isinstance(v, Fraction) and not place_of(name)}
    else:
        own = {name: v for name, v in case.instance.parameters.items() if name != EPISODES}
    return dict(problem.constants) | own


def map_region(job: Job, case: Case, centre: Values, marked: Mapping[str, Sequence[Fraction]]) -> Region:
    """``centre`` has the case's value on each axis, and ``marked`` other values that an axis must have."""
    whole = {each.value.name for each in job.problem.inputs if each.value.sort == "integer"}
    axes = {name: _ladder(value, marked.get(name, ()), is_whole=name in whole) for name, value in centre.items()}
    (x, xs), *second = axes.items()
    y, ys = second[0] if second else ("", [])
    rows = [[{x: across, y: up} for across in xs] for up in ys] or [[{x: across} for across in xs]]
    mapper = _Mapper(job, case, centre)
    cells = mapper.statuses([cell for row in rows for cell in row])
    return Region(
        x=x,
        y=y,
        xs=list(map(str, xs)),
        ys=list(map(str, ys)) or [""],
        cells=[cells[first : first + len(xs)] for first in range(0, len(cells), len(xs))],
        centre=[str(centre[x]), str(centre.get(y, ""))],
        method=mapper.method,
    )


def _ladder(centre: Fraction, marked: Sequence[Fraction], *, is_whole: bool) -> list[Fraction]:
    """From a value that is not positive, it crosses 0."""
    factors = FACTORS if centre > 0 else [Fraction(each) for each in "-2 -1 -1/2 0 1/2 1 2".split()]
    values = {(centre or 1) * factor for factor in factors} | {centre, *marked}
    return sorted({Fraction(round(value)) for value in values} if is_whole else values)


def _status(evidence: Evidence) -> str:
    return "violates" if evidence.refutes else "outside" if evidence.vacuity == "premise" else "unseen"


class _Mapper:
    def __init__(self, job: Job, case: Case, centre: Values) -> None:
        self._job = replace(job, budget=replace(job.budget, controls=False))
        self._case, self._centre, self._known = case, centre, [case]
        is_long = isinstance(case, MdpCase) and case.history and case.history.length > LONGEST_REPLAYED
        self._replays = not (is_long or isinstance(case, Tally))
        self._runs = bool(job.problem.plan) and not job.problem.runs_python
        self._failed_proofs = self._attempts = 0

    @property
    def method(self) -> str:
        if isinstance(self._case, PointCase):
            return "a counterexample replays exactly, with the other numbers free"
        runs = "runs on the same MDP, plain or steered, fail in floats" if self._runs else ""
        if not self._job.problem.plan:
            return "a counterexample replays exactly"
        return ", or ".join(filter(None, ["the same case replays exactly" * self._replays, runs])) or "the case fails"

    def statuses(self, cells: Sequence[Values]) -> list[str]:
        found = ["violates" if each == self._centre else self._searched(each) for each in cells]
        columns: dict[tuple[tuple[str, Fraction], ...], list[int]] = {}
        for place, cell in enumerate(cells):
            constants = tuple(each for each in cell.items() if each[0] in self._job.problem.constants)
            columns.setdefault(constants, []).append(place)
        # One proof serves all the cells that differ only in the claim's variables.
        for constants, places in [*columns.items()][::-1]:
            open_places = [each for each in places if found[each] == "unseen"]
            if open_places and all(found[each] != "violates" for each in places) and self._proves(dict(constants)):
                for place in open_places:
                    found[place] = "proved"
        for place, cell in enumerate(cells) if isinstance(self._case, PointCase) else ():
            if found[place] == "unseen" and [place] not in columns.values() and self._proves(cell):
                found[place] = "proved"
        return found

    def _with(self, values: Values) -> Job:
        return replace(self._job, problem=self._job.problem.with_constants(values))

    def _proves(self, values: Values) -> bool:
        claim, self._attempts = self._job.claim, self._attempts + 1
        most = MOST_SCRIPTS if claim.proofs else MOST_PROOFS_OF_RUNS if claim.agents else self._attempts
        if self._failed_proofs >= MOST_FAILED_PROOFS or self._attempts > most:
            return False
        with suppress(InputError):
            if prove(self._with(values)):
                return True
        self._failed_proofs += 1
        return False

    def _searched(self, cell: Values) -> str:
        try:
            return self._among_points(cell) if isinstance(self._case, PointCase) else self._on_the_mdp(cell)
        except InputError:
            return "unseen"

    def _among_points(self, cell: Values) -> str:
        job, statuses = self._with(cell), []
        sizes = {str(each) for span in job.problem.spans for each in (span.first, span.last)}
        if any(name in sizes and value > SIZES[3] and value > self._centre[name] for name, value in cell.items()):
            return "unseen"
        for case in self._known[::-1]:
            assert isinstance(case, PointCase)
            moved = replace(case, values={name: value for name, value in case.values.items() if name not in cell})
            statuses.append(replay(job.problem, moved).status)
            if statuses[-1] == "violates":
                return "violates"
        if not (variables(job.problem) or job.problem.families):
            return {"holds": "proved", "outside": "outside"}.get(statuses[0], "unseen")
        evidence = glance(job, SEARCH_SHARE)
        self._known += [evidence.case] if evidence.refutes and evidence.case else []
        return _status(evidence)

    def _on_the_mdp(self, cell: Values) -> str:
        case, constants = self._case, self._job.problem.constants
        assert not isinstance(case, PointCase)
        problem = self._with({name: value for name, value in cell.items() if name in constants}).problem
        parameters = {name: value for name, value in cell.items() if name not in constants}
        # A beta of 0 cannot divide the shaping.
        moved = case.instance.retuned if parameters.get(BETA) else case.instance.with_parameters
        instance = moved(parameters)
        if unmet_assumption(problem, instance):
            return self._on_other_instances(problem, instance, parameters)
        if self._replays and replay(problem, replace(case, instance=instance)).violation:
            return "violates"
        return "violates" if self._runs and self._fails_in_runs(problem, instance) else "unseen"

    def _on_other_instances(self, problem: Problem, instance: Instance, parameters: Values) -> str:
        """The case itself misses a premise at these values, but other tables or another MDP may meet them all."""
        domain = self._job.claim.domain.but(values={name: [value] for name, value in parameters.items()})
        if not problem.space.has_agent:
            job = Job(replace(self._job.claim, domain=domain), problem, self._job.budget)
            return _status(glance(job, SEARCH_SHARE))
        draws = (seeded(self._job.seed("map", "instance", number)) for number in range(OTHER_INSTANCES))
        others = (domain.draw(draw, problem, instance.episodes) for draw in draws)
        return "outside" if all(unmet_assumption(problem, other) for other in others) else "unseen"

    def _fails_in_runs(self, problem: Problem, instance: Instance) -> bool:
        seeds = [self._job.seed("map", run) for run in range(TALLIED_RUNS)]
        seeds[0] = self._case.tie_seed if isinstance(self._case, MdpCase) else seeds[0]
        return fails_in_runs(problem, instance, seeds)
