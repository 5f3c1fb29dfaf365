"""Skip-ahead against planning every episode anew, and against the law of stepping."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from auditor import (
    MDP,
    Domain,
    along,
    at_start,
    audit,
    delta,
    episode,
    high_probability,
    indicator,
    invariant,
    node_visits,
    regret,
    reward,
    total,
    value,
    visits,
    worst_regret,
)
from auditor.agents.eqo import constant_bonus
from auditor.agents.registry import load_agent
from auditor.experiments.setups import set_up
from auditor.judge.jobs import job_for
from auditor.numbers.arithmetic import FLOATS
from auditor.replay.runner import Runner
from auditor.search.evidence import Budget
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.search.spaces.runs import trials
from auditor.simulate import skipping
from auditor.simulate.block import Block
from auditor.simulate.simulation import REGRET, margin_monitors
from auditor.simulate.skipping import SkippingBlock, fastest_block
from auditor.terms import canonical
from auditor.terms.expressions import lower
from auditor.theory import history as histories
from auditor.theory.run_state import ARRIVALS, EPISODE, NODE_VISITS, REWARD_TOTAL, VISITS

COIN = [[0, "1/2"], [1, "1/2"]]
NOISY = MDP.from_tables(
    [[["1/2", "1/2"], ["3/4", "1/4"]], [["1/3", "2/3"], ["1/10", "9/10"]]],
    [[COIN, 0], [0, [[0, "1/5"], [1, "4/5"]]]],
    2,
)
TWO_STARTS = replace(NOISY, start=((0, Fraction(1, 3)), (1, Fraction(2, 3))))
HOPEFUL = lower(total(indicator(at_start(value) > 1)))


def prepared(name, mdp, episodes, ties="first"):
    agent = load_agent(name)
    return agent, set_up(agent, mdp, episodes, {}, ties).instance.with_parameters(agent.constant_values)


@pytest.mark.parametrize(
    ("name", "mdp", "ties"),
    [
        ("eqo", NOISY, "first"),
        ("eqo-constant", TWO_STARTS, "random"),
        ("ucbvi-shaped", NOISY, "last"),
        ("ucbvi-shaped-practical", TWO_STARTS, "first"),
    ],
)
def test_planning_every_episode_anew_takes_the_same_actions_and_reads_the_same(name, mdp, ties):
    agent, instance = prepared(name, mdp, 100_000, ties)
    totals = [REGRET, HOPEFUL] if mdp is NOISY else [REGRET]
    margins = list(margin_monitors(agent).values())
    block = SkippingBlock(agent.plan, instance, [*totals, *margins], [7])
    history = block.record(instance.episodes)
    assert block.skipped[0] > 5000
    *_, last = Runner(agent.plan, instance, history, 7).batches(FLOATS, [*totals, *margins])
    for monitors, precision in ((totals, 1e-9), (margins, 0.01)):
        for monitor in monitors:
            assert block.read(monitor)[0] == pytest.approx(last.series(monitor)[-1], rel=precision, abs=1e-12)


def test_counts_and_regret_have_the_law_of_stepping():
    agent, instance = prepared("eqo-constant", TWO_STARTS, 60_000)
    watched = [REGRET, canonical.over_cells("max", lower(node_visits))]

    def sample(kind, first):
        rows = []
        for seed in range(first, first + 400, 8):
            block = kind(agent.plan, instance, watched, range(seed, seed + 8))
            block.advance(instance.episodes)
            tables = [block.table(table) for table in (VISITS, ARRIVALS, REWARD_TOTAL, NODE_VISITS)]
            rows.append(np.column_stack([block.read(REGRET), *tables]))
        return np.vstack(rows), block.skipped

    (skipped, share), (stepped, _) = sample(SkippingBlock, 0), sample(Block, 1000)
    assert share.mean() > instance.episodes / 2
    assert stats.ks_2samp(skipped, stepped, method="asymp").pvalue.min() > 1e-4


def test_a_run_depends_neither_on_its_neighbours_nor_on_where_it_is_read():
    agent, instance = prepared("eqo-constant", NOISY, 200_000, "random")
    alone, together = (SkippingBlock(agent.plan, instance, [REGRET], seeds) for seeds in ([3], range(8)))
    alone.advance(200_000)
    for stop in (1000, 77_777, 77_778, 200_000):
        together.advance(stop)
    assert together.table(EPISODE).ravel().tolist() == [200_000] * 8
    assert together.table(ARRIVALS)[3].tolist() == alone.table(ARRIVALS)[0].tolist()
    assert together.read(REGRET)[3] == alone.read(REGRET)[0]


@pytest.mark.parametrize(
    ("name", "monitor", "kind"),
    [("eqo", REGRET, SkippingBlock), ("eqo", lower(total(along(reward))), Block), ("ucbvi-ch", REGRET, Block)],
)
def test_it_steps_aside_where_the_order_of_episodes_matters(name, monitor, kind):
    agent, instance = prepared(name, NOISY, 10**8)
    assert type(fastest_block(agent.plan, instance, [monitor], [0])) is kind


def test_a_violation_behind_skipped_episodes_is_found_at_its_first_episode_and_replays(monkeypatch):
    monkeypatch.setattr(skipping, "FEWEST_EPISODES", 1000)
    coin = Domain([MDP.from_tables([[[1]]], [[COIN]], 1)], episodes=30_000, ties=["first"])
    claim = invariant("d.few", agent=constant_bonus, on=coin, holds=visits <= 12_345)
    instance = MdpSpace(job_for(claim, claim.problems[0], Budget()), 30_000).draw(min)
    trial = trials.run_trial(claim.problems[0], instance, [0])
    assert (trial.skipped > 0.3, trial.readings.violated_at.tolist()) == (True, [12_347])
    finding = audit(claim)
    assert (finding.verdict, finding.example.episodes) == ("refuted", 12_347)


@pytest.mark.thorough
def test_a_violation_after_a_billion_episodes_gets_a_witness_that_replays(cli, draft):
    """The worse arm is tried a few times, and every other episode pays a random reward."""
    late = draft("""
        from auditor.agents.eqo import constant_bonus
        arms = MDP.from_tables([[[1], [1]]], [[0, [[0, "1/2"], [1, "1/2"]]]], 1)
        on = Domain([arms], episodes=2 * 10**9, ties=["first"])
        late = invariant("d.late", agent=constant_bonus, on=on, holds=episode - regret <= 10**9)
    """)
    (finding,) = cli("check", late, "--json").json["findings"]
    assert finding["verdict"] == "refuted"
    assert 10**9 < finding["example"]["episodes"] < 10**9 + 10
    assert cli("replay", finding["witness"]).code == 0


def test_a_log_that_overflows_gives_no_history(monkeypatch):
    monkeypatch.setattr(histories, "MOST_REPLAYED_STEPS", 9000)
    agent, instance = prepared("eqo-constant", TWO_STARTS, 10**7)
    with pytest.raises(histories.TooLong):
        SkippingBlock(agent.plan, instance, [REGRET], [7]).record(10**7)


def test_a_violation_too_late_to_replay_is_no_refutation(monkeypatch):
    monkeypatch.setattr(histories, "MOST_REPLAYED_STEPS", 100)
    sure = Domain([MDP.from_tables([[[1]]], [[1]], 1)], episodes=1000, ties=["first"])
    finding = audit(invariant("d.late", agent=constant_bonus, on=sure, holds=visits <= 500))
    assert finding.verdict == "undecided"
    assert "episode 502 fails" in " ".join(finding.scopes)


@pytest.mark.thorough
def test_the_deep_profile_makes_the_distant_runs_and_says_that_it_skipped():
    near = Domain([MDP.from_tables([[[1], [1]]], [[0, COIN]], 1)], {delta: ["1/2"]}, episodes=10, ties=["first"])
    far = near.but(distant=[near.but(episodes=10**7)])
    holds = regret <= 20 + episode / 1000
    claim = high_probability("d.far", agent=constant_bonus, on=far, allowance=delta, holds=holds, trivial=worst_regret)
    assert "skip-ahead" not in " ".join(audit(claim).scopes)
    assert "K = 10000000, 0 of 64 fresh runs fail" in (scope := audit(claim, profile="deep").scopes[-1])
    assert "skip-ahead" in scope
