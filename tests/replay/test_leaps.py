"""Exact replay that leaps over streaks, against going through them one by one and against sums worked out apart."""

from fractions import Fraction

import pytest

import auditor as a
from auditor.errors import InputError
from auditor.numbers.arithmetic import BALLS
from auditor.replay import runner
from auditor.replay.runner import Runner
from auditor.replay.witness import MdpCase
from auditor.search.replaying import replay
from auditor.terms.expressions import lower
from auditor.theory import history as histories
from auditor.theory.history import History, Step
from auditor.theory.instance import Instance

BILLION = 10**9
COIN = [[0, "1/2"], [1, "1/2"]]
# The first arm pays a quarter for sure, and the second is a coin.
ARMS = a.MDP.from_tables([[[1], [1]]], [["1/4", COIN]], 1)
PULLS = SURE, WIN, LOSS = [(Step(0, arm, Fraction(paid), 0),) for arm, paid in ((0, "1/4"), (1, 1), (1, 0))]
GREEDY = a.Agent("greedy", bonus=0)


def case(*streaks, ties="first", mdp=ARMS):
    history = History(tuple(PULLS), tuple(((PULLS.index(pull),), repeats) for pull, repeats in streaks))
    return MdpCase(Instance(mdp, {"K": Fraction(history.length)}, ties=ties), history)


def outcome(holds, witness, agent=GREEDY, **more):
    return replay(a.invariant("d.claim", agent=agent, holds=holds, **more).problems[0], witness)


def test_totals_come_out_exactly():
    lucky = case((SURE, 1), (WIN, 3 * BILLION), (LOSS, BILLION))
    found = outcome(a.total(a.along(a.observed(a.state) + a.reward)) + a.regret < 2 * BILLION + Fraction(1, 2), lucky)
    assert found.status == "violates"
    assert outcome(a.total(a.along(a.reward)) + a.regret <= 2 * BILLION + Fraction(1, 2), lucky).status == "holds"


def test_the_episode_in_which_the_agent_would_leave_a_streak_is_found():
    """After 3e9 losses the coin's mean is a quarter, and the tie goes to the first arm."""
    found = outcome(a.visits <= 5, case((SURE, 1), (WIN, BILLION), (LOSS, 5 * BILLION)))
    assert found.status == "outside"
    assert f"episode {4 * BILLION + 2} is not the agent's own" in found.detail
    assert outcome(a.visits <= 5, case((SURE, 1), (WIN, BILLION), (LOSS, 3 * BILLION))).status == "violates"


def test_a_premise_that_fails_in_one_episode_of_a_billion_is_noticed():
    gap = a.Abs(a.episode - 123_456_789)
    for least, status in ((0, "violates"), (1, "outside")):
        under = a.event("far", a.when([], gap >= least))
        assert outcome(a.visits <= 5, case((SURE, 1), (WIN, BILLION)), under=under).status == status


def test_a_premise_about_a_total_is_checked_inside_a_leap():
    under = a.event("far", a.when([], a.Abs(a.total(a.along(a.reward)) - 100_000_000.25) > 0))
    assert outcome(a.visits <= 5, case((SURE, 1), (WIN, BILLION)), under=under).status == "outside"


def test_a_least_value_inside_a_streak_is_kept():
    nearest = a.lowest_so_far(a.Min(a.Abs(a.episode - 7_654_321), 10))
    assert outcome(nearest > 0, case((SURE, 1), (WIN, BILLION))).status == "violates"


def test_random_ties_are_not_leapt_over():
    """The arms are tied in 59 episodes around the 150,000th, where the agent does not keep to one."""
    fickle = a.Agent("fickle", reward=0, unvisited=None, bonus=a.where(a.Abs(a.episode - 150_000) < 30, 0, a.action))
    found = outcome(a.visits <= 5, case((WIN, BILLION), ties="random"), agent=fickle)
    assert found.status == "outside"
    assert "episode 1499" in found.detail


def test_a_total_that_changes_its_pace_is_added_one_by_one_or_not_at_all(monkeypatch):
    monkeypatch.setattr(histories, "MOST_REPLAYED_STEPS", 20_000)
    found = outcome(a.total(1 / a.episode) <= 5, case((SURE, 1), (WIN, BILLION)))
    assert (found.status, found.detail) == ("undecided", "the history is too long to replay")


def test_leaping_gives_the_same_values_as_stepping(monkeypatch):
    monkeypatch.setattr(runner, "SHORTEST_LEAPT", 0)
    witness = case((SURE, 1), (WIN, 9000), (LOSS, 7000), (WIN, 3), (LOSS, 6000))
    hopeful = a.total(a.indicator(a.at_start(a.value) > 0.6))
    needed = [lower(formula) for formula in (a.regret, hopeful, a.at_start(a.value), a.largest(a.mean_reward))]
    results = []
    for may_pass in (None, lambda leap: True):
        batches = list(Runner(GREEDY.plan, witness.instance, witness.history).batches(BALLS, needed, may_pass))
        values = [BALLS.floats(batches[-1].series(term)).tolist() for term in needed]
        results.append((values, sum(batch.n_episodes for batch in batches)))
    (stepped, all_episodes), (leapt, few) = results
    assert leapt == stepped
    assert few < all_episodes / 4


def test_what_a_recursion_remembers_is_carried_from_batch_to_batch():
    least = a.at_start(a.backward(a.lowest_so_far(a.episode + a.P(a.next_step))))
    assert outcome(least <= 1, case((SURE, 1), (WIN, 9000))).status == "holds"


def test_a_history_that_cannot_be_leapt_over_is_refused_at_once():
    with pytest.raises(InputError, match="do not repeat"):
        History(tuple(PULLS), (((1, 2), BILLION),))
