"""Search over points, finite laws, MDPs and visit sequences, with every case decided exactly."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from auditor.mdp.draws import Draw, pick, seeded
from auditor.mdp.resizing import cells_of
from auditor.plurals import number_of
from auditor.replay.exact_points import examine_point, is_too_close
from auditor.replay.exact_runs import examine_run
from auditor.replay.outcome import Outcome
from auditor.replay.witness import MdpCase, PointCase
from auditor.search.climbing import Attempt, Ladder, climb
from auditor.search.evidence import Evidence, Job, Vacuity, refuting
from auditor.search.figures import Plot, Series
from auditor.search.planted_errors import mildest_caught
from auditor.search.ranges import ranges_of
from auditor.search.searching import Judged, Search
from auditor.search.spaces.mdps import instance_ladders
from auditor.search.spaces.mdps.entries import tuned
from auditor.search.spaces.points import point_ladders
from auditor.search.spaces.points.families import FamilyRecipe
from auditor.search.spaces.points.moves import tune
from auditor.search.spaces.points.recipe import PointRecipe
from auditor.search.worst_models import optimise_models
from auditor.terms.axes import Axis
from auditor.theory.history import Episode, History, Step
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.kinds import MDPS, POINTS, TRAJECTORIES
from auditor.theory.problem import Problem

EXAMPLES = {"inequality": 450, "families": 240, "structural": 120, "sequence": 150}
CASES_FOR_CONTROLS, MOST_CELLS, TUNED_SIZES, HELD_SIZES = 25, 4000, 4, 2
TUNINGS, TUNED_AMONG = {"families": 90, "structural": 150, "sequence": 50}, 20
# The share of the drawing and tuning that is left to do where an MDP's values have been optimised in floats.
AFTER_OPTIMISING = 0.4
REPEATS = (1, 2, 4, 8, 16, 64, 256)

_NOUNS = {"inequality": "point", "structural": "MDP", "sequence": "visit sequence"}


@dataclass(frozen=True)
class Examined:
    case: PointCase | MdpCase
    outcome: Outcome


def search_cases(job: Job, *, share: float = 1, is_a_glance: bool = False) -> Evidence:
    """``share`` of the budget is enough when the search only guards a proof."""
    problem, recipe = job.problem, _recipe(job)
    outside: list[str] = []

    def judge(case: PointCase | MdpCase) -> Judged[Examined] | None:
        outcome = examine(problem, case)
        if outcome.status == "outside":
            outside.append(outcome.detail)
            return None
        return Judged(Examined(case, outcome), outcome.closeness, outcome.status == "violates")

    search = Search(lambda draw: judge(recipe(draw)), job.seed("search"))
    climbed = _optimised(job, recipe, judge) if share == 1 and isinstance(recipe, FamilyRecipe) else []
    effort = AFTER_OPTIMISING if climbed and any(key.sort == "solved" for key in problem.families) else 1
    examples = round(job.scaled(EXAMPLES["families" if problem.families else problem.kind]) * share * effort)
    found = None if any(each.fails for each in climbed) else search.run(examples, is_a_glance=is_a_glance)
    tuning = partial(_tuned_entries, recipe, effort) if isinstance(recipe, FamilyRecipe) else _tuned
    for further in (partial(_climbed, recipe), tuning):
        if share == 1 and not found and not any(each.fails for each in climbed):
            climbed += further(job, search.results, judge)
    if found := found or next((each.result for each in climbed[::-1] if each.fails), None):
        return refuting("search", found.case, found.outcome)
    tried = [*search.results, *(each.result for each in climbed)]
    informative = [each for each in tried if each.outcome.informative]
    evidence = Evidence(
        "search", f"{number_of(len(tried), _NOUNS[problem.kind])} within the premises, decided exactly."
    )
    evidence.ranges = ranges_of(e.case if isinstance(e.case, PointCase) else e.case.instance for e in informative)
    evidence.undecided = _doubt(problem, tried)
    if not informative:
        evidence.vacuity = _vacuity(tried)
        evidence.scope += f" In the last case drawn, {outside[-1]}." if outside and not tried else ""
        return evidence
    shares = sorted(each.outcome.tightness or 0.0 for each in informative)
    evidence.tightness, evidence.plots = shares[-1], [_plot(shares)]
    cases = [each.case for each in [each for each in search.results if each.outcome.informative] or informative[:5]]
    cases = cases[:CASES_FOR_CONTROLS] + cases[CASES_FOR_CONTROLS :: len(cases) // CASES_FOR_CONTROLS + 1]
    evidence.control = mildest_caught(job, lambda control: any(examine(control, c).violation for c in cases))
    return evidence


def examine(problem: Problem, case: PointCase | MdpCase) -> Outcome:
    return examine_point(problem, case) if isinstance(case, PointCase) else examine_run(problem, case)


def _optimised(job: Job, recipe: FamilyRecipe, judge: Attempt[PointCase, Examined]) -> list[Judged[Examined]]:
    """The worst small MDPs, and larger ones that are made from the worst of those."""
    found = optimise_models(job, recipe, recipe(seeded(job.seed("start"))), _within_reach(judge))
    if found and not found[-1].fails:
        worst = max(reversed(found), key=lambda judged: judged.score).result.case
        assert isinstance(worst, PointCase)
        found += climb(recipe.ladders(worst), _within_reach(judge))
    return found


def _climbed(
    recipe: Any, job: Job, best: list[Examined], judge: Attempt[PointCase | MdpCase, Examined]
) -> list[Judged[Examined]]:
    return climb(_ladders(job, recipe, [each.case for each in best if each.outcome.asserted]), _within_reach(judge))


def _tuned(job: Job, best: list[Examined], judge: Attempt[MdpCase, Examined]) -> list[Judged[Examined]]:
    """The history stays, since the same trajectories are possible for as long as every chance is positive."""

    def attempt(case: MdpCase, instance: Instance) -> Judged[Examined] | None:
        pays_otherwise = (
            case.history and instance.mdp is not case.instance.mdp and _prizes(instance) != _prizes(case.instance)
        )
        return None if pays_otherwise else _within_reach(judge)(replace(case, instance=instance))

    cases = [each.case for each in best if each.outcome.informative and isinstance(each.case, MdpCase)]
    smallest = sorted(cases[:TUNED_AMONG], key=lambda each: cells_of(each.instance.mdp))
    found: list[Judged[Examined]] = []
    for case in [*smallest[:1], *(each for each in cases[:1] if each is not smallest[0])]:
        if not any(each.fails for each in found):
            found += tuned(job, case.instance, partial(attempt, case), job.scaled(TUNINGS[job.problem.kind]))
    return found


def _tuned_entries(
    recipe: FamilyRecipe, effort: float, job: Job, best: list[Examined], judge: Attempt[PointCase, Examined]
) -> list[Judged[Examined]]:
    found: list[Judged[Examined]] = []
    tries, attempt = round(job.scaled(TUNINGS["families"]) * effort), _within_reach(judge)
    for number, (start, held) in enumerate(_starts(recipe, best)):
        names = [name for name in recipe.chosen(start) if name not in held]
        found += (tried := tune(recipe.tightly, names, start, attempt, tries, job.seed("tune", number)))
        if tried and not held and not any(each.fails for each in tried):
            top = max(reversed(tried), key=lambda each: each.score).result.case  # the last of equals
            assert isinstance(top, PointCase)
            found += climb(recipe.ladders(top), attempt)
        if any(each.fails for each in found):
            break
    return found


def _starts(recipe: FamilyRecipe, best: list[Examined]) -> Iterator[tuple[PointCase, Collection[str]]]:
    """The nearest to failing are often ties that say nothing, so it starts from each size's best with room.

    Tuning also drifts to such ties at the end of a range, as at a discount of 0. So it starts again with those
    numbers held well inside.
    """
    cases = [(e.case, e.outcome.closeness) for e in best if e.outcome.informative and isinstance(e.case, PointCase)]
    by_size: dict[int, PointCase] = {}
    for case in (case for case, closeness in cases if closeness < -0.02):
        by_size.setdefault(id(recipe.grid(case.values)), case)
    roomy = [*by_size.values()][:TUNED_SIZES]
    yield from ((case, ()) for case in (*roomy, *(case for case, _ in cases[:1])))
    for case in roomy[:HELD_SIZES]:
        if inside := recipe.well_inside(case):
            yield recipe.settled({**case.values, **inside}), inside


def _within_reach(judge: Attempt[Any, Examined]) -> Attempt[Any, Examined]:
    """Far out, arithmetic gives up before the claim does."""

    def attempt(case: PointCase | MdpCase) -> Judged[Examined] | None:
        judged = judge(case)
        return judged if judged and judged.result.outcome.asserted and not judged.result.outcome.detail else None

    return attempt


def _prizes(instance: Instance) -> list[list[Fraction]]:
    return [[paid for paid, _ in pair.rewards] for pair in instance.mdp.flat]


def _ladders(job: Job, recipe: Any, best: list[Any]) -> Iterator[Ladder[Any]]:
    if isinstance(recipe, FamilyRecipe):
        largest = (
            sorted(best[: len(best) // 2 + 1], key=lambda each: -min(each.values[n] for n in recipe.sizes))
            if recipe.sizes
            else []
        )
        for start in [*best[:1], *best[len(best) // 8 + 1 :][:1], *largest[:2]]:
            yield from recipe.ladders(start)
        for start in best[:1]:
            yield from recipe.magnitudes(start)
        return
    if isinstance(recipe, PointRecipe):
        drawn = [recipe(seeded(job.seed("start", number))) for number in range(2)]
        for start in [*best[:2], *best[len(best) // 3 :][:1], *drawn][:3]:
            yield from point_ladders.ladders(recipe, start)
        return
    is_sequence = job.problem.space is TRAJECTORIES
    if is_sequence and not any(each.axes & Axis.EPISODE for each in job.problem.free_inputs):
        distinct = {each.describe(): each for each in best[::-1]}.values()
        yield from (Ladder(REPEATS, partial(_repeated, each)) for each in sorted(distinct, key=best.index)[:6])
    if job.claim.domain.is_open:
        for start in instance_ladders.starts(job, [each.instance for each in best], 3 * is_sequence):
            for ladder in instance_ladders.ladders(job, start, MOST_CELLS):
                yield Ladder(ladder.sizes, partial(_as_case, job, ladder.member))


def _repeated(case: MdpCase, times: int) -> MdpCase:
    assert case.history
    episodes = [case.history.episodes[place] for place in case.history.places(0, case.history.length)] * times
    return MdpCase(case.instance.with_parameters({EPISODES: Fraction(len(episodes))}), History.of(episodes))


def _as_case(job: Job, member: Callable[[int], Instance | None], size: int) -> MdpCase | None:
    if (instance := member(size)) is None or job.problem.space is not TRAJECTORIES:
        return MdpCase(instance) if instance else None
    draw = seeded(job.seed("trajectories"))
    return MdpCase(instance, History.of([_trajectory(draw, instance) for _ in range(instance.episodes)]))


def _doubt(problem: Problem, tried: list[Examined]) -> str | None:
    """An inequality that no point could decide has not been tested. An equation is meant to be that close."""
    for each in (each for each in tried if each.outcome.status == "undecided"):
        return f"With {each.case.describe()}, {each.outcome.detail}."
    asserted = [each for each in tried if each.outcome.asserted]
    for condition in (
        c for c in problem.conditions if c.comparison == "le" and all(c in e.outcome.tied for e in asserted)
    ):
        for case in (each.case for each in asserted[:1] if isinstance(each.case, PointCase)):
            if is_too_close(problem, case, condition):
                return f"At every point, as with {case.describe()}, {condition} is too close to call."
    return None


def _vacuity(tried: list[Examined]) -> Vacuity:
    return "trivial" if any(each.outcome.asserted for each in tried) else "premise"


def _plot(shares: list[float]) -> Plot:
    ranks = sorted({round(i * (len(shares) - 1) / 39) for i in range(40)})
    measured = Series(name="smaller side / larger side", points=[(i + 1, max(shares[i], -1)) for i in ranks])
    bound = Series(name="bound", points=[(1, 1), (len(shares), 1)])
    return Plot(title="How much of its room each case takes", x="case, by rank", y="share", series=[measured, bound])


def _recipe(job: Job) -> Callable[[Draw], PointCase | MdpCase]:
    if job.problem.space is POINTS:
        return FamilyRecipe(job.problem) if job.problem.families else PointRecipe(job.problem)
    if job.problem.space is MDPS:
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
