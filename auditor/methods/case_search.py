"""Search over points, finite laws, MDPs and visit sequences, with every case decided exactly."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from auditor.mdp.draws import Draw, pick
from auditor.methods.evidence import Evidence, Job, Vacuity, refuting
from auditor.methods.figures import Plot, Series
from auditor.methods.search.controls import mildest_caught
from auditor.methods.search.points import PointRecipe
from auditor.methods.search.searching import Judged, Search
from auditor.replay.exact_points import examine_point
from auditor.replay.exact_runs import examine_run
from auditor.replay.outcome import Outcome
from auditor.replay.witness import MdpCase, PointCase
from auditor.theory.history import Episode, History, Step
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem

EXAMPLES = {"inequality": 450, "structural": 120, "sequence": 150}
CASES_FOR_CONTROLS = 25

_NOUNS = {"inequality": "points", "structural": "MDPs", "sequence": "visit sequences"}


@dataclass(frozen=True)
class Examined:
    case: PointCase | MdpCase
    outcome: Outcome


def search_cases(job: Job, *, share: float = 1) -> Evidence:
    """``share`` of the budget is enough when the search only guards a proof."""
    problem, recipe = job.problem, _recipe(job)
    outside: list[str] = []

    def attempt(draw: Draw) -> Judged[Examined] | None:
        case = recipe(draw)
        outcome = examine(problem, case)
        if outcome.status == "outside":
            outside.append(outcome.detail)
            return None
        return Judged(Examined(case, outcome), outcome.closeness, outcome.status == "violates")

    search = Search(attempt, job.seed("search"))
    found = search.run(round(job.scaled(EXAMPLES[problem.kind]) * share))
    if found:
        return refuting("search", found.case, found.outcome)
    tried = search.results
    informative = [each for each in tried if each.outcome.informative]
    evidence = Evidence("search", f"{len(tried):,} {_NOUNS[problem.kind]} that meet the premises, decided exactly.")
    for each in tried:
        if each.outcome.status == "undecided":
            evidence.undecided = f"With {each.case.describe()}, {each.outcome.detail}."
    if not informative:
        evidence.vacuity = _vacuity(tried)
        evidence.scope += f" In the last case drawn, {outside[-1]}." if outside and not tried else ""
        return evidence
    shares = sorted(each.outcome.tightness or 0.0 for each in informative)
    evidence.tightness, evidence.plots = shares[-1], [_plot(shares)]
    cases = [each.case for each in informative]
    cases = cases[:CASES_FOR_CONTROLS] + cases[CASES_FOR_CONTROLS :: len(cases) // CASES_FOR_CONTROLS + 1]
    evidence.control = mildest_caught(job, lambda control: any(examine(control, c).violation for c in cases))
    return evidence


def examine(problem: Problem, case: PointCase | MdpCase) -> Outcome:
    return examine_point(problem, case) if isinstance(case, PointCase) else examine_run(problem, case)


def _vacuity(tried: list[Examined]) -> Vacuity:
    return "trivial" if any(each.outcome.asserted for each in tried) else "premise"


def _plot(shares: list[float]) -> Plot:
    ranks = sorted({round(i * (len(shares) - 1) / 39) for i in range(40)})
    measured = Series(name="smaller side / larger side", points=[(i + 1, max(shares[i], -1)) for i in ranks])
    bound = Series(name="bound", points=[(1, 1), (len(shares), 1)])
    return Plot(title="How much of its room each case takes", x="case, by rank", y="share", series=[measured, bound])


def _recipe(job: Job) -> Callable[[Draw], PointCase | MdpCase]:
    if job.problem.kind == "inequality":
        return PointRecipe(job.problem)
    if job.problem.kind == "structural":
        return lambda draw: MdpCase(job.claim.domain.draw(draw, job.problem, 0))
    return partial(_visit_sequence, job)


def _visit_sequence(job: Job, draw: Draw) -> MdpCase:
    repeats = [pick(draw, [1, 2, 3, 7]) for _ in range(draw(1, 5))]
    instance = job.claim.domain.draw(draw, job.problem, sum(repeats))
    episodes = [_trajectory(draw, instance) for _ in repeats]
    return MdpCase(instance, History.of([each for each, n in zip(episodes, repeats, strict=True) for _ in range(n)]))


def _trajectory(draw: Draw, instance: Instance) -> Episode:
    mdp, moves = instance.mdp, []
    state = pick(draw, mdp.start)[0]
    for step in range(mdp.horizon):
        action = draw(0, mdp.n_actions - 1)
        pair = mdp.stage(step).pairs[state][action]
        successor, paid, _ = pick(draw, pair.outcomes)
        moves.append(Step(state, action, paid, successor))
        state = moves[-1].successor
    return tuple(moves)
