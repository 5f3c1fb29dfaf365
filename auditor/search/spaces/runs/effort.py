"""The optimiser's effort on runs. After many short runs come a few long ones, of the most promising cases."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from auditor.mdp.resizing import cells_of
from auditor.search.optimiser import Effort, Round
from auditor.search.space import Tried
from auditor.search.spaces.runs.space import RunCase, RunSpace

Run: TypeAlias = Tried[RunCase, Any]

# A grown MDP with more cells than this is not run any longer, unless no small one put the claim to the test.
MOST_LENGTHENED_CELLS = 200
# Only a very large MDP of the user's brings the budget's share below this, and then fewer cases go on.
SMALL_BUDGET = 0.05
MOST_SCALING = 3


def effort_on(space: RunSpace, draws: int, moves: int, *, varies_parameters: bool = False) -> Effort[RunCase]:
    """Plan a search with so many draws and moves in the standard profile, and then two rounds of longer runs.

    Short runs mislead about a parameter that sets the pace of learning. So an effort that ``varies_parameters`` ends
    with a round for each, which gives it its other values in the best of the longest runs.
    """
    first = space.mdps.episodes
    medium, longest = (space.episodes(share, at_least=space.fewest_episodes // space.slowdown) for share in (10, 1))
    rounds = [_longer_runs(space, 8, first, medium), _longer_runs(space, 2, medium, longest)]
    if varies_parameters:
        rounds += [partial(_other_values, space, name, longest) for name in space.mdps.values]
    draws //= space.slowdown
    climbs = 0 if space.job.problem.runs_python else 1
    standard = Effort(draws, redraws=draws // 2, grown_starts=3, moved_starts=climbs, moves=moves, rounds=rounds)
    return space.job.effort(standard)


def _longer_runs(space: RunSpace, count: int, before: int, after: int) -> Round[RunCase]:
    """Make the round that takes ``count`` cases from the episodes that they had ``before`` to those ``after``."""
    budget = space.job.budget
    count = max(int(count * min(1, budget.share / SMALL_BUDGET)), 1) * min(budget.scale, MOST_SCALING)
    return lambda tried: [
        run.case.with_episodes(after) for run in _most_promising(space, _candidates(space, tried, before), count)
    ]


def _other_values(space: RunSpace, name: str, episodes: int, tried: Sequence[Run]) -> list[RunCase]:
    if not tried:
        return []
    best = _candidates(space, tried, episodes)[0].case
    instances = (space.mdps.retuned(best.instance, {name: value}) for value in space.mdps.values[name])
    return [replace(best, instance=instance) for instance in instances]


def _candidates(space: RunSpace, tried: Sequence[Run], episodes: int) -> list[Run]:
    """Keep the runs of so many episodes or more, on small MDPs, as far as there are any. The best comes first."""
    small = [run for run in tried if cells_of(run.case.instance.mdp) <= MOST_LENGTHENED_CELLS]
    if space.job.claim.domain.is_open and any(run.is_informative for run in small):
        tried = small
    longest = max((run.case.instance.episodes for run in tried), default=0)
    kept = [run for run in tried if run.case.instance.episodes >= min(episodes, longest)]
    return sorted(kept, key=lambda run: (run.score, run.result.promise), reverse=True)


def _most_promising(space: RunSpace, by_score: list[Run], count: int) -> list[Run]:
    """Take turns between the highest ``promise`` of a result and the highest score, and skip look-alikes."""
    by_promise = sorted(by_score, key=lambda run: run.result.promise, reverse=True)
    in_turns = [run for pair in zip(by_promise, by_score, strict=True) for run in pair]
    if not space.job.problem.runs_python:
        return _first_of_each(in_turns, _looks)[:count]
    # The first runs of an agent in Python are too short to say much, so more different MDPs go on.
    shapes = _first_of_each(by_score, lambda run: (run.case.instance.mdp.n_states, run.case.instance.mdp.horizon))
    return _first_of_each(in_turns, lambda run: run.case.instance.mdp)[:count] + shapes


def _looks(run: Run) -> Hashable:
    """Drawn cases are told apart by their scores too. The steps of a climb are not, or they would fill a round."""
    return run.case.instance.describe(), None if run.choices is None else round(run.score, 6)


def _first_of_each(runs: Iterable[Run], key: Callable[[Run], Hashable]) -> list[Run]:
    firsts: dict[Hashable, Run] = {}
    for run in runs:
        firsts.setdefault(key(run), run)
    return list(firsts.values())
