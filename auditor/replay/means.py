"""Deciding a bound on a mean: exactly, over every history; or by a test on runs, through a 1 - delta claim."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from auditor.errors import InputError
from auditor.mdp.model import MDP
from auditor.numbers import balls
from auditor.numbers.arithmetic import BALLS, YES, show
from auditor.numbers.balls import Ball
from auditor.replay.episodes import Episodes
from auditor.replay.exact_runs import not_replayed, unmet_assumption
from auditor.replay.extents import least_value
from auditor.replay.outcome import Outcome, Violation
from auditor.replay.runner import NotPlayed, Runner, Undecided
from auditor.replay.tallies import LEVEL, critical_count
from auditor.replay.witness import MdpCase, Tally
from auditor.terms import canonical
from auditor.terms.axes import Axis, cell_axes
from auditor.terms.canonical import ACTION, STATE, STEP, Term
from auditor.theory.conditions import Condition
from auditor.theory.history import Episode, History, Step
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem
from auditor.theory.run_state import POLICY
from auditor.theory.streams import derive

# A mean is worked out exactly only within these limits.
MOST_HISTORIES = 1024
MOST_EPISODES = 64
# A threshold is one of so many evenly spaced values.
N_THRESHOLDS = 2**32

CUT_OFF = "cut-off"
"""The parameter of an instance that gives the highest threshold of a test."""
LAST = "episode"
"""The parameter that gives the episode whose mean is looked at."""
PLACES = {"step": (Axis.STEP, STEP), "state": (Axis.STATE, STATE), "action": (Axis.ACTION, ACTION)}
"""A mean that has a value in each cell is looked at in one, which these parameters of the instance name."""


def length_of_runs(instance: Instance) -> int:
    """The episode that is looked at, which for an agent that knows K may come before that."""
    length = instance.parameters.get(LAST, Fraction(instance.episodes))
    if length.denominator != 1 or not 1 <= length <= instance.episodes:
        raise InputError(f"the {LAST} must be a whole number from 1 to K")
    return int(length)


def places_of(problem: Problem) -> list[str]:
    """Those of the `PLACES` on which the mean depends."""
    axes = cell_axes(canonical.axes_of(problem.conditions[0].parts), problem.layered)
    return [name for name, (axis, _) in PLACES.items() if axes & axis]


@lru_cache(maxsize=256)
def in_one_cell(problem: Problem) -> Condition:
    """The problem's condition at the cell that an instance names. Its sides are -inf if the MDP has no such cell."""
    here = canonical.TRUE
    for name in places_of(problem):
        here &= PLACES[name][1].equals(canonical.variable(name, sort="integer"))

    def picked(value: Term) -> Term:
        return canonical.over_cells("max", canonical.where(here, value, -math.inf))

    (condition,) = problem.conditions
    found = replace(condition, guard=canonical.where(condition.guard, 1, 0)).map(picked)
    return replace(found, guard=found.guard > 0)


def examine_mean(problem: Problem, case: MdpCase) -> Outcome:
    """Work the mean out exactly, over all histories. If the case has a history, it must be the only possible one."""
    instance = case.instance.with_parameters(problem.constants)
    if problem.is_randomised(instance):
        raise InputError("the agent may draw at random, so its histories have no known chances")
    if missed := unmet_assumption(problem, instance):
        return missed
    condition = in_one_cell(problem)
    mean, chances = balls.ZERO, []
    try:
        for history in [case.history] if case.history else _all_histories(problem, instance):
            chances.append(math.prod(map(pow, history.chances(instance.mdp), history.counts())))
            last = _last_batch(Runner(problem.plan, instance, history), condition.parts)
            with BALLS.context():
                mean += balls.lift(chances[-1]) * last.series(condition.left)[-1]
    except (NotPlayed, Undecided) as error:
        return not_replayed(error)
    if sum(chances) != 1:
        return Outcome("outside", "other histories can happen too")
    if last.series(condition.guard)[-1] != YES:
        return Outcome("outside", "the claim says nothing there")
    bound = last.series(condition.right)[-1]
    with BALLS.context():
        if not mean > bound:
            return Outcome("holds", f"the mean is {show(mean)}")
    how = f"this is the exact mean over all {len(chances):,} histories" if len(chances) > 1 else "nothing is random"
    violation = _violation(condition, show(mean), bound, last.numbers[-1], how)
    return Outcome("violates", violation=violation, asserted=True, informative=True)


def thresholds(tally: Tally, least: float) -> list[Fraction]:
    """A threshold for each run, drawn evenly between the least value and the cut-off, and rounded up.

    A run passes its own with the chance (mean - least) / (cut-off - least) at most, if the values are cut off there.
    """
    span = tally.instance.parameters[CUT_OFF] - Fraction(least)
    shares = (
        Fraction(derive(*tally.root, "threshold", run) % N_THRESHOLDS + 1, N_THRESHOLDS) for run in range(tally.runs)
    )
    return [Fraction(least) + span * share for share in shares]


def least_of(problem: Problem, instance: Instance) -> float:
    """A number that the measured quantity is never below."""
    return least_value(problem.conditions[0].left, instance.with_parameters(problem.constants))


def examine_passes(problem: Problem, tally: Tally, histories: Mapping[int, History]) -> Outcome:
    """Test a bound on a mean by how many runs end above their thresholds. ``histories`` are those said to do so."""
    instance, condition = tally.instance.with_parameters(problem.constants), in_one_cell(problem)
    least = least_of(problem, instance)
    if not -math.inf < least < instance.parameters.get(CUT_OFF, -math.inf):
        raise InputError("a test of a mean needs a least value, and a cut-off above it")
    if missed := unmet_assumption(problem, instance):
        return missed
    limits, seeds, length = thresholds(tally, least), tally.seeds, length_of_runs(instance)
    passed, bound = 0, None
    for run, history in histories.items():
        with suppress(NotPlayed, Undecided), BALLS.context():
            last = _last_batch(Runner(problem.plan, instance, history, seeds[run]), condition.parts)
            is_above = last.series(condition.left)[-1] > balls.lift(limits[run])
            if is_above and history.length == length and last.series(condition.guard)[-1] == YES:
                passed, bound = passed + 1, last.series(condition.right)[-1]
    if bound is None:
        return Outcome("holds", "no run is above its threshold")
    allowance = (BALLS.floats(bound).item() - least) / float(instance.parameters[CUT_OFF] - Fraction(least))
    counted = (
        f"at least {passed} of {tally.runs} runs end above a threshold that is drawn evenly between {least:g} and the "
        f"cut-off, where the bound allows a share of {max(allowance, 0):.3g}"
    )
    if not math.isfinite(allowance) or passed < critical_count(tally.runs, allowance):
        return Outcome("holds", f"{counted}, which the binomial test does not reject")
    how = f"{counted}; the binomial test rejects that at {float(LEVEL):g}"
    return Outcome("violates", violation=_violation(condition, "more, by the test", bound, length, how))


def most_histories(mdp: MDP, episodes: int) -> float:
    """A bound on how many histories of this length a deterministic agent can have. It stops growing at 2^99."""
    widest = (max(len(pair.outcomes) for pair in mdp.stage(step).flat) for step in range(mdp.horizon))
    bits_per_episode = math.log2(len(mdp.start)) + sum(map(math.log2, widest))
    return float(2 ** min(episodes * bits_per_episode, 99))


def _violation(condition: Condition, mean: str, bound: Ball, episode: int, how: str) -> Violation:
    measured, right = condition.names
    return Violation(
        left=f"E[{measured}]",
        comparison="<=",
        right=right,
        left_value=mean,
        right_value=show(bound),
        place=f"episode {episode}",
        chance=how,
    )


def _last_batch(runner: Runner, needed: Sequence[Term]) -> Episodes:
    return deque(runner.batches(BALLS, needed, may_pass=lambda _: True), maxlen=1)[0]


def _all_histories(problem: Problem, instance: Instance) -> Iterator[History]:
    """Every history that the agent can have."""
    mdp, length = instance.mdp, length_of_runs(instance)
    if most_histories(mdp, length) > MOST_HISTORIES or length > MOST_EPISODES:
        raise InputError(f"a mean is worked out over at most {MOST_HISTORIES:,} histories, of {MOST_EPISODES} episodes")
    # The runner plans an episode only if the history has one there.
    placeholder = next(_episodes(mdp, lambda step, state: 0, (), mdp.start[0][0]))

    def continuing(earlier: list[Episode]) -> Iterator[History]:
        if len(earlier) == length:
            yield History.of(earlier)
            return
        planned = _last_batch(Runner(problem.plan, instance, History.of([*earlier, placeholder]), open_end=True), [])
        policy = [planned.at(POLICY, step)[-1, :, 0, 0] for step in range(mdp.horizon)]
        for start, _ in mdp.start:
            for episode in _episodes(mdp, lambda step, state: int(policy[step][state]), (), start):
                yield from continuing([*earlier, episode])

    return continuing([])


def _episodes(mdp: MDP, policy: Callable[[int, int], int], moves: Episode, state: int) -> Iterator[Episode]:
    """Every way in which the policy can finish an episode that has reached this state by these moves."""
    if len(moves) == mdp.horizon:
        yield moves
        return
    action = policy(len(moves), state)
    for successor, paid, _ in mdp.stage(len(moves)).pairs[state][action].outcomes:
        yield from _episodes(mdp, policy, (*moves, Step(state, action, paid, successor)), successor)
