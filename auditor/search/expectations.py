"""The test of a bound on a mean: search, then work the mean out exactly, or else test it on unused seeds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditor.deferring import Deferred
from auditor.mdp.draws import Draw, pick
from auditor.mdp.model import Floats
from auditor.replay import means
from auditor.replay.exact_runs import unmet_assumption
from auditor.replay.outcome import Outcome
from auditor.replay.tallies import LEVEL
from auditor.replay.witness import MdpCase, Tally
from auditor.search.climbing import climb
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.failure_rate import is_certain
from auditor.search.figures import Plot, Series
from auditor.search.planted_errors import mildest_caught
from auditor.search.ranges import ranges_of
from auditor.search.run_search import seeds
from auditor.search.searching import Judged, Search
from auditor.search.spaces.mdps import instance_ladders
from auditor.search.spaces.mdps.entries import tuned
from auditor.simulate.compile.shape import LANES
from auditor.simulate.followers import start_runs
from auditor.terms import canonical
from auditor.theory import quantities as q
from auditor.theory.history import History, can_step_through
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import Problem

stats = Deferred("scipy.stats")

EXAMPLES, SHORTEST, MOST_CELLS, CHECKPOINTS, EXACT_TRIES, TUNINGS = 60, 300, 2000, 24, 4, 60
# Each round runs this many instances, for this share of the domain's episodes, so many times.
FIRST_RUNS, ROUNDS, RUNS_AT_THE_END, TESTED_RUNS = 32, ((4, 10, 64), (1, 1, 64)), 64, (64, 512, 4096)
# A mean is clearly above its bound by this many standard errors.
CLEARLY, ROUNDING = 4, 1e-9


@dataclass(frozen=True)
class Sample:
    """Runs on one instance. ``values`` has shape (checkpoint, run), and the others (checkpoint,)."""

    instance: Instance
    episodes: Floats
    values: Floats
    bounds: Floats  # NaN where the claim says nothing
    trivial: Floats
    undefined: NDArray[np.bool_]  # where a side has no value in some run, although the claim speaks

    @cached_property
    def excesses(self) -> Floats:
        """In standard errors."""
        with np.errstate(all="ignore"):
            mean = self.values.mean(axis=1)
            error = self.values.std(axis=1) / math.sqrt(self.values.shape[1]) + ROUNDING * (1 + abs(mean))
            return np.asarray(np.nan_to_num((mean - self.bounds) / error, nan=-np.inf))

    @cached_property
    def shares(self) -> Floats:
        """Of the bound, where that says something."""
        mean = self.values.mean(axis=1)
        with np.errstate(all="ignore"):
            share = np.where(
                self.bounds > 0, mean / self.bounds, np.where(mean < 0, self.bounds / mean, 2.0 * (mean > 0))
            )
        return np.where(self.bounds < self.trivial, np.nan_to_num(share), -np.inf)

    @property
    def score(self) -> float:
        """Until a bound beats the trivial one, the nearer it comes the better."""
        with np.errstate(all="ignore"):
            nearness = np.nan_to_num(self.trivial / self.bounds, posinf=0, neginf=0).max()
        return float(max(self.shares.max(), min(nearness, 1) - 2))

    @property
    def worst_share(self) -> float:
        """One run that goes badly wrong may be the first sign of a rare event that carries the mean."""
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(self.values[-1].max() / abs(self.bounds[-1]), posinf=0))

    def up_to(self, problem: Problem, checkpoint: int) -> Instance:
        knows_length = q.episodes.term in problem.inputs or problem.runs_python
        name = means.LAST if knows_length else EPISODES
        return self.instance.with_parameters({name: Fraction(int(self.episodes[checkpoint]))})


def compare_means(job: Job) -> Evidence:
    problem, samples = job.problem, _explored(job)
    scope = f"{len(samples)} instances of {problem.agent}, with {FIRST_RUNS} runs or more each."
    if found := _worked_out(job, samples):
        return found
    if doubt := _undefined(samples):
        return Evidence("means", scope, undecided=doubt)
    if not (informative := [each for each in samples if each.shares.max() > -np.inf]):
        return Evidence(
            "means", scope, vacuity="trivial" if any(np.isfinite(e.bounds).any() for e in samples) else "premise"
        )
    best = max(informative, key=lambda each: (each.excesses.max() > CLEARLY / 2, each.values.size, each.score))
    evidence = Evidence("means", scope, tightness=max(each.score for each in informative), plots=[_plot(problem, best)])
    evidence.ranges = ranges_of(each.instance for each in informative)
    runs = RUNS_AT_THE_END * (1 if best.excesses.max() < 0 or problem.runs_python else 4)
    final = _sampled(problem, best.instance, seeds(job, "final", runs))
    at = int(final.shares.argmax())
    evidence.scope += (
        f" Frozen at {final.instance.describe()}, the mean of {final.values.shape[1]} runs is nearest to the bound in "
        f"episode {final.episodes[at]:,.0f}, with {final.values[at].mean():.4g} against {final.bounds[at]:.4g}."
    )
    if (tally := _tested(job, problem, final)) and (violation := replay_passes(problem, tally).violation):
        return replace(evidence, case=tally, violation=violation)
    if final.excesses.max() > CLEARLY or final.shares.max() > 2:
        evidence.undecided = "That seems to exceed the bound, but the test does not show it."
    evidence.control = mildest_caught(job, lambda control: _is_caught(job, control, best))
    return evidence


def _undefined(samples: Sequence[Sample]) -> str | None:
    for sample in (sample for sample in samples if sample.undefined.any()):
        episode = sample.episodes[sample.undefined.argmax()]
        return f"With {sample.instance.describe()}, a side is undefined or infinite in episode {episode:,.0f}."
    return None


def replay_passes(problem: Problem, tally: Tally) -> Outcome:
    """Each run that passed its threshold is made again, for the history that exact replay then has to confirm."""
    seeds_of = tally.seeds
    return means.examine_passes(
        problem, tally, {run: _history(problem, tally.instance, seeds_of[run]) for run in tally.failed}
    )


def _history(problem: Problem, instance: Instance, seed: int) -> History:
    assert problem.plan
    return start_runs(problem.plan, instance.with_parameters(problem.constants), [], [seed]).record(
        means.length_of_runs(instance)
    )


def _sampled(problem: Problem, instance: Instance, run_seeds: Sequence[int]) -> Sample:
    assert problem.plan
    condition, run_seeds = means.in_one_cell(problem), run_seeds[: 1 if is_certain(problem, instance) else None]
    trivial = canonical.term(1e300) if condition.trivial is None else condition.trivial
    monitors = [condition.left, canonical.where(condition.guard, condition.right, math.inf), trivial]
    monitors.append(canonical.where(condition.guard, 1, 0))
    spread = np.geomspace(1, length := means.length_of_runs(instance), CHECKPOINTS).round()
    episodes, blocks = np.unique([*spread, *range(1, min(length, 8))]), []
    for first in range(0, len(run_seeds), LANES):
        block = start_runs(
            problem.plan, instance.with_parameters(problem.constants), monitors, run_seeds[first : first + LANES]
        )
        blocks.append(readings := list[list[Floats]]())
        for episode in episodes:
            block.advance(int(episode))
            readings.append(list(map(block.read, monitors)))
    values, bounds, trivials, is_asserted = np.concatenate(blocks, axis=2).transpose(1, 0, 2)
    says_something = np.isfinite(bounds[:, 0])
    undefined = (is_asserted[:, 0] > 0) & ~(says_something & np.isfinite(values).all(axis=1))
    bound = np.where(says_something, bounds[:, 0], np.nan)
    return Sample(instance, episodes, values, bound, trivials.mean(axis=1), undefined)


def _explored(job: Job) -> list[Sample]:
    problem, domain = job.problem, job.claim.domain
    longest, slowdown = job.scaled(domain.episodes), 4 if problem.runs_python else 1
    short = min(longest, max(longest // 100, SHORTEST // slowdown))

    def attempt(instance: Instance, runs: int = FIRST_RUNS) -> Judged[Sample] | None:
        if unmet_assumption(problem, instance):
            return None
        sample = _sampled(problem, instance, seeds(job, "sampled", runs // slowdown))
        return Judged(sample, sample.score - 1, sample.excesses.max() > 2 * CLEARLY)

    def drawn(draw: Draw) -> Judged[Sample] | None:
        instance = domain.draw(draw, problem, pick(draw, [short, short, short, 1, 2, 4]))
        return attempt(instance.with_parameters(pick(draw, list(_cells(problem, instance)))))

    search = Search(drawn, job.seed("means"))
    failing, samples = search.run(job.scaled(EXAMPLES) // slowdown), search.results
    if domain.is_open and samples and not failing:
        first = next(_cells(problem, samples[0].instance))
        starts = instance_ladders.starts(job, [each.instance for each in samples], short)
        ladders = (each for start in starts for each in instance_ladders.ladders(job, start, MOST_CELLS // slowdown**2))
        climbed = climb(ladders, lambda each: attempt(replace(each, parameters={**first, **each.parameters})))
        failing = next((each.result for each in climbed if each.fails), None)
        samples += [each.result for each in climbed if each.fails]
    pool = [failing] if failing else samples
    for count, share, runs in ROUNDS[:1] if failing else ROUNDS:
        distinct = {(each.instance.describe(), round(each.score, 3)): each for each in pool}.values()
        by_mean, by_worst = (sorted(distinct, key=attrgetter(key), reverse=True) for key in ("score", "worst_share"))
        chosen = {id(each): each.instance for each in (*by_mean[:count], *by_worst[:count])}.values()
        longer = (
            e if failing else e.with_parameters({EPISODES: Fraction(max(longest // share, short))}) for e in chosen
        )
        samples += (pool := [judged.result for each in longer if (judged := attempt(each, runs))])
        if pool and share > 1 and not (failing or problem.runs_python):
            start = max(pool, key=lambda each: each.score).instance
            pool += [each.result for each in tuned(job, start, attempt, job.scaled(TUNINGS))[-1:]]
    return samples


def _cells(problem: Problem, instance: Instance) -> Iterator[dict[str, Fraction]]:
    mdp, names = instance.mdp, means.places_of(problem)
    for step in range(mdp.horizon if "step" in names else 1):
        sizes = {"step": [step], "state": range(mdp.layer_size(step)), "action": range(mdp.n_actions)}
        yield from (
            dict(zip(names, map(Fraction, cell), strict=True)) for cell in product(*(sizes[name] for name in names))
        )


def _worked_out(job: Job, samples: list[Sample]) -> Evidence | None:
    """Where the runs suggest it and the histories are few. The fewest come first."""
    problem, candidates = job.problem, dict[tuple[bool, float, int], Instance]()
    for sample in (each for each in samples if not problem.is_randomised(each.instance)):
        for checkpoint in np.flatnonzero(sample.excesses > 1)[:3]:
            mdp, length = sample.instance.mdp, int(sample.episodes[checkpoint])
            if (histories := means.most_histories(mdp, length)) <= means.MOST_HISTORIES and can_step_through(
                length, mdp.horizon
            ):
                candidates[sample.excesses[checkpoint] < CLEARLY, histories, length] = sample.up_to(
                    problem, int(checkpoint)
                )
    for key in sorted(candidates)[:EXACT_TRIES]:
        case = MdpCase(candidates[key], _history(problem, candidates[key], 0) if key[1] == 1 else None)
        if (outcome := means.examine_mean(problem, case)).violation:
            return refuting("every history", case, outcome)
    return None


class MeanTest(NamedTuple):
    """A test that is fixed beforehand. ``critical`` runs must pass their thresholds."""

    tally: Tally
    least: float
    critical: int
    power: float

    @property
    def cost(self) -> tuple[bool, float]:
        """The steps to replay, if it is all but sure to reject. Its power is an estimate, and the best of many."""
        is_weak = self.power < 0.9999
        return is_weak, -self.power if is_weak else (self.critical + self.tally.runs / 500) * means.length_of_runs(
            self.tally.instance
        )


def _planned(job: Job, problem: Problem, sample: Sample) -> Iterator[MeanTest]:
    for at in np.flatnonzero(sample.excesses > 0):
        instance, top = sample.up_to(problem, int(at)), float(sample.values[at].max())
        if -math.inf < (least := means.least_of(problem, instance)) < top < math.inf:
            frozen = instance.with_parameters({means.CUT_OFF: (cut_off := Fraction(f"{top + abs(top) / 1000:.4g}"))})
            span = float(cut_off) - least
            allowed, seen = (
                np.clip((each - least) / span, 0, 1) for each in (sample.bounds[at], sample.values[at].mean())
            )
            for runs in TESTED_RUNS[: 1 if problem.runs_python else None]:
                critical = int(stats.binom.isf(float(LEVEL), runs, allowed)) + 2  # one to spare, for rounding
                if (power := stats.binom.sf(critical - 1, runs, seen)) > 0.05:
                    yield MeanTest(Tally(frozen, job.root("test"), runs, ()), least, critical, power)


def _tested(job: Job, problem: Problem, sample: Sample) -> Tally | None:
    """The runs that passed their thresholds, if they are enough to reject the bound and few enough to replay."""
    if sample.values.shape[1] == 1 or not (
        test := min(_planned(job, problem, sample), key=lambda e: e.cost, default=None)
    ):
        return None
    instance = test.tally.instance
    fresh = _sampled(problem, instance, test.tally.seeds).values[-1]
    passing = np.flatnonzero(fresh > np.array(means.thresholds(test.tally, test.least), dtype=float))
    can_replay = can_step_through(means.length_of_runs(instance) * test.critical, instance.mdp.horizon)
    return (
        replace(test.tally, failed=tuple(passing[: test.critical].tolist()))
        if len(passing) >= test.critical and can_replay
        else None
    )


def _is_caught(job: Job, control: Problem, best: Sample) -> bool:
    sample = _sampled(control, best.instance, seeds(job, "control", FIRST_RUNS))
    if sample.excesses.max() <= CLEARLY:
        return False
    return sample.values.shape[1] == 1 or _tested(job, control, sample) is not None


def _plot(problem: Problem, sample: Sample) -> Plot:
    lines = {"measured": sample.values.mean(axis=1), "bound": sample.bounds}
    series = [
        Series(
            name=name,
            points=[(k, float(f"{v:.5g}")) for k, v in zip(sample.episodes, line, strict=True) if math.isfinite(v)],
        )
        for name, line in lines.items()
    ]
    title = f"The mean of {sample.values.shape[1]} runs: {problem.agent}, {sample.instance.describe()}"
    return Plot(title=title, x="episode", y="value", log_x=True, log_y=True, series=series)
