"""The optimiser's rounds for runs. After many short runs come a few long ones, of the most promising cases."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from auditor.mdp.resizing import cells_of
from auditor.search.optimiser import Round
from auditor.search.space import Tried
from auditor.search.spaces.runs.space import RunCase, RunSpace

Run: TypeAlias = Tried[RunCase, Any]

# A grown MDP with more cells than this is not run any longer, unless no small one put the claim to the test.
MOST_LENGTHENED_CELLS = 200
# Only a very large MDP of the user's brings the budget's share below this, and then fewer cases go on.
SMALL_BUDGET = 0.05
MOST_SCALING = 3


def longer_runs(space: RunSpace, count: int, share: int) -> Round[RunCase]:
    """Make the round in which ``count`` cases get the length of the longest runs, divided by ``share``."""
    budget = space.job.budget
    count = max(int(count * min(1, budget.share / SMALL_BUDGET)), 1) * min(budget.scale, MOST_SCALING)
    episodes = space.episodes(share, at_least=space.fewest_episodes // space.slowdown)
    return lambda tried: [run.case.with_episodes(episodes) for run in _most_promising(space, tried, count)]


def other_parameters(space: RunSpace) -> list[Round[RunCase]]:
    """Make a round for each parameter, which gives it its other values in the best of the longest runs.

    Short runs mislead about a parameter that sets the pace of learning.
    """

    def varied(name: str, tried: Sequence[Run]) -> Iterator[RunCase]:
        for best in _by_score(_candidates(space, tried))[:1]:
            for value in space.mdps.values[name]:
                yield replace(best.case, instance=space.mdps.retuned(best.case.instance, {name: value}))

    return [partial(varied, name) for name in space.mdps.values]


def _candidates(space: RunSpace, tried: Sequence[Run]) -> list[Run]:
    """Keep the longest runs so far, on small MDPs if possible."""
    small = [run for run in tried if cells_of(run.case.instance.mdp) <= MOST_LENGTHENED_CELLS]
    if space.job.claim.domain.is_open and any(run.is_informative for run in small):
        tried = small
    longest = max((run.case.instance.episodes for run in tried), default=0)
    return [run for run in tried if run.case.instance.episodes == longest]


def _most_promising(space: RunSpace, tried: Sequence[Run], count: int) -> list[Run]:
    """Take turns between the highest ``promise`` of a result and the highest score, and skip look-alikes."""
    by_score = _by_score(_candidates(space, tried))
    by_promise = sorted(by_score, key=lambda run: run.result.promise, reverse=True)
    in_turns = [run for pair in zip(by_promise, by_score, strict=True) for run in pair]
    chosen = _first_of_each(in_turns, _looks)[:count]
    if space.job.problem.runs_python:  # its first runs are too short to say much
        chosen += _first_of_each(by_score, lambda run: (run.case.instance.mdp.n_states, run.case.instance.mdp.horizon))
    return chosen


def _looks(run: Run) -> Hashable:
    """Drawn cases are told apart by their scores too. The steps of a climb are not, or they would fill a round."""
    return run.case.instance.describe(), None if run.choices is None else round(run.score, 6)


def _by_score(runs: Iterable[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: run.score, reverse=True)


def _first_of_each(runs: Iterable[Run], key: Callable[[Run], Hashable]) -> list[Run]:
    firsts: dict[Hashable, Run] = {}
    for run in runs:
        firsts.setdefault(key(run), run)
    return list(firsts.values())
