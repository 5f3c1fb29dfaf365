"""The two sides of a claim, drawn against the episode."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from auditor.notes import note
from auditor.search.figures import Plot, Series
from auditor.search.spaces.runs.monitors import tightest_sides
from auditor.search.spaces.runs.samples import Sample
from auditor.search.spaces.runs.trials import Trial, started

CHECKPOINTS = 36


def plot_tightest(trials: Iterable[Trial]) -> Plot:
    """Draw the tightest run of these trials, and mark the episode in which its sides are closest.

    Of the trials that are as tight to three digits, the longest is drawn.
    """
    trial = max(trials, key=lambda trial: (float(f"{trial.tightness:.3g}"), trial.instance.episodes, trial.tightness))
    run = int(trial.readings.tightness.argmax())
    last = min(trial.instance.episodes, trial.readings.left_event_at[run] - 1)
    rows = _read(trial, run, np.geomspace(1, max(last, 1), CHECKPOINTS).round().astype(int).tolist())
    peak = max(1, int(rows[max(rows)][-1]))
    if peak not in rows:
        rows |= _read(trial, run, [peak])
    episodes = sorted(rows)
    measured, bound, trivial, _ = zip(*(rows[episode] for episode in episodes), strict=True)
    instance = trial.instance
    ties = note("ties.random") if instance.ties == "random" else note("ties.fixed", action=instance.ties)
    return Plot(
        heading=note(
            "plot.steered-run" if trial.steering else "plot.run",
            agent=str(trial.problem.agent),
            instance=instance.describe(),
            ties=ties,
        ),
        x="episode",
        y="value where tightest",
        log_x=True,
        log_y=True,
        series=_series(episodes, {"measured": measured, "bound": bound, "trivial bound": trivial}),
        peak=peak if trial.is_informative else None,
    )


def plot_mean(sample: Sample) -> Plot:
    heading = note("plot.mean", runs=sample.runs, agent=str(sample.problem.agent), instance=sample.instance.describe())
    series = _series(sample.episodes.tolist(), {"measured": sample.means, "bound": sample.bounds})
    return Plot(heading=heading, x="episode", y="value", log_x=True, log_y=True, series=series)


def _read(trial: Trial, run: int, episodes: Iterable[int]) -> dict[int, list[float]]:
    """Make one run of a trial again, and read `tightest_sides` in each of these episodes."""
    assert trial.problem.plan
    watched = tightest_sides(trial.problem.conditions, trial.problem.plan)
    block, rows = started(trial.problem, trial.instance, trial.seeds, trial.steering, watched), {}
    for episode in sorted(set(episodes)):
        block.advance(episode)
        rows[episode] = [float(block.read(term)[run]) for term in watched]
    return rows


def _series(episodes: Sequence[float], lines: Mapping[str, Iterable[float]]) -> list[Series]:
    """Leave out the values that are not finite, and the lines that have no others."""
    drawn = []
    for name, values in lines.items():
        points = [(x, float(f"{y:.5g}")) for x, y in zip(episodes, values, strict=True) if math.isfinite(y)]
        if points:
            drawn.append(Series(name=name, points=points))
    return drawn
