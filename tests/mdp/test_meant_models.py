"""The model that is read is the one that was meant."""

from fractions import Fraction
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers

from auditor import MDP, Agent, Domain, InputError, audit, horizon, optimal_value, step, structural
from auditor.experiments.setups import set_up
from auditor.mdp.entries import entry
from auditor.mdp.solve import solve
from auditor.pruning.sets import Pruning
from auditor.simulate.block import Block
from auditor.simulate.session import Session
from auditor.theory.run_state import VALUE

ROWS = [(0, 0, 0, "0.5", 0), (0, 0, 1, "0.5", 1), (0, 1, 0, 1, "0.25"), (1, 0, 1, 1, 0)]
CSV = "\n".join(["idstatefrom,idaction,idstateto,probability,reward", *(",".join(map(str, row)) for row in ROWS)])
MOVES = np.array([[[0.5, 0.5], [1, 0], [0, 1]], [[0, 1], [0, 1], [0, 1]]])
PAYS = np.array([[0.5, 0.25, 0], [0, 0, 0]])


def value(mdp):
    return solve(mdp, exact=True).value


def lake(**details):
    return gymnasium.make("FrozenLake-v1", **details)


def test_only_reaching_the_goal_pays_in_the_kernel_and_in_a_session():
    mdp, agent = MDP.from_gym(lake(desc=["SG"]), 10), Agent("a", bonus=1)
    instance = set_up(agent, mdp, 300, {}).instance
    assert value(mdp) == 1 - Fraction(2, 3) ** 10
    assert {
        sum(move.reward for move in each) for each in Block(agent.plan, instance, [], [1]).record(300).episodes
    } == {0, 1}
    session, returns = Session(instance, 1, (), id, values=False), set()
    for _ in range(300):
        session.announce(np.full((10, 3), 2))
        returns.add(session.play().rewards.sum())
        session.finish()
    assert returns == {0, 1}


def test_rewards_with_three_axes_stay_with_their_next_state():
    mdp = MDP.from_arrays(MOVES, np.broadcast_to([0, 1.0], MOVES.shape), 2)
    assert mdp.stage(0).pairs[0][0].outcomes == [(0, 0, Fraction(1, 2)), (1, 1, Fraction(1, 2))]


def test_wrappers_are_applied_or_refused():
    paid = wrappers.TransformReward(lake(), lambda reward: 10 * reward - 0.01)
    assert solve(MDP.from_gym(paid)).value == pytest.approx(7.00314, abs=1e-5)
    assert solve(MDP.from_gym(wrappers.TimeLimit(lake(), 500))).value == pytest.approx(0.74419, abs=1e-5)
    assert MDP.from_gym(wrappers.RecordEpisodeStatistics(wrappers.TimeLimit(lake(), 7))).horizon == 7
    noisy = wrappers.TransformReward(lake(), lambda reward: reward + np.random.rand())
    for wrapped in (wrappers.NormalizeReward(lake()), wrappers.StickyAction(lake(), 0.5), noisy):
        with pytest.raises(InputError, match="wrapper"):
            MDP.from_gym(wrapped)


def test_rounded_fractions_are_those_fractions():
    assert value(MDP.load("gym:FrozenLake-v1", 6)) == Fraction(1, 243)
    gaps = Pruning(MDP.load("gym:FrozenLake-v1", 8), Fraction(1)).thresholds(reachable_only=True)
    assert (len(gaps), min(gaps)) == (28, Fraction(1, 729))
    assert list(map(entry, [0.1 + 0.2, 1 - 0.9999, 5 / 7, np.float32(0.1)])) == list(
        map(Fraction, ["3/10", "1/10000", "5/7", "1/10"])
    )
    for typed in (0.333333333333, 1e-20, 0.7234567891234567, 1 / 3 + 1e-13):
        assert entry(typed) == Fraction(str(typed))


def test_a_decimal_in_a_json_file_stays_exact(tmp_path):
    (path := tmp_path / "m.json").write_text(
        '{"horizon": 1, "transitions": [[[1]]], "rewards": [[0.3333333333333333]]}'
    )
    assert value(MDP.load(path)) == Fraction("0.3333333333333333")


@pytest.mark.parametrize(
    "arrays",
    [
        {"T": MOVES, "R": PAYS, "H": 3},
        {"P": MOVES, "r": PAYS, "T": 3, "gamma": 1.0},
        {"P": np.array([MOVES] * 3), "R": np.array([PAYS] * 3)},
        {"P": np.array([MOVES.transpose(1, 0, 2)] * 3), "R": PAYS},
        {"P": MOVES, "R": np.array([PAYS] * 3), "horizon": 3},
        {"P": np.array([MOVES] * 3), "R": np.array([MOVES * [[[0, 2], [0.25, 0], [0, 0]], [[0, 0]] * 3]] * 3)},
    ],
)
def test_the_forms_of_an_npz_file(tmp_path, arrays):
    np.savez(tmp_path / "m.npz", **arrays)
    assert value(MDP.load(tmp_path / "m.npz")) == 1


def test_each_step_has_its_own_tables():
    assert value(MDP.from_arrays(MOVES, np.array([PAYS, PAYS * 8, PAYS * 0]), 3)) == Fraction(17, 4)
    with pytest.raises(InputError, match="3 steps"):
        MDP.from_arrays(np.array([MOVES] * 3), PAYS, 4)


def test_a_discount_is_pointed_out_and_bridges_extras_are_not(cli):
    np.savez("m.npz", P=MOVES, R=PAYS, gamma=0.9)
    assert "discount 0.9" in cli("solve", "m.npz", "--horizon", 3).err
    np.savez("b.npz", transitions=[[-1, 0]], rewards=np.float32([[1, 0.1]]), prev_state_mapping=[0])
    ran = cli("solve", "b.npz", "--horizon", 3, "--exact", "--json")
    assert (ran.json["value"], ran.err) == ("6/5", "")


def test_a_forbidden_action_is_never_chosen_and_survives_an_export(cli):
    np.savez("m.npz", R=[[-np.inf, 5], [-1, -np.inf]], Q=[[[0, 0], [0, 1]], [[0, 1], [0.5, 0.5]]])
    solved = cli("solve", "m.npz", "--horizon", 2, "--json").json
    assert (solved["value"], solved["policy"]) == (4, [[1, 0], [1, 0]])
    cli("export", "m.npz", "m.json", "--horizon", 2)
    assert cli("solve", "m.json", "--json").json == solved


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.upper().replace("\n", "\r\n"),
        "My model;;;;\n;;;;\n" + CSV.replace(",", ";").replace(".", ",").replace("\n", "\n;;;;\n"),
        CSV.replace("0.5", '"0,5"').replace("0.25", '"0,25"'),
        CSV.replace(",", "\t").replace("0.5", "50%"),
        "reward, probability, id_state_to, id_action, id_state_from\n0,1/2,1,1,1\n1,.5,2,1,1\n.25,1,1,2,1",
    ],
)
def test_rows_of_transitions_as_people_save_them(tmp_path, text):
    (tmp_path / "m.csv").write_text(text, encoding="utf-8")
    mdp = MDP.load(tmp_path / "m.csv", 3)
    assert (value(mdp), mdp.n_states, mdp.stage(0).pairs[0][0].outcomes[1][:2]) == (1, 2, (1, 1))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CSV.replace("0.25", "0,25"), "line 4 has more cells"),
        (CSV.replace("0.25", '"1,250"'), "two ways"),
        (CSV.replace("0.25", ""), "line 4: the reward"),
        (CSV.replace("1,0.5", "1,0.4"), "state 0, action 0 sum to 0.9"),
        (CSV.replace("idaction", "a"), "no row names the columns"),
        (CSV + "\n1e12,0,0,1,0", "line 6: the idstatefrom"),
    ],
)
def test_a_row_that_cannot_be_read_is_named(cli, text, cause):
    Path("m.csv").write_text(text)
    assert cli("solve", "m.csv", "--horizon", 3).refused("m.csv", cause)


@pytest.mark.parametrize(
    ("cell", "number"),
    [("1,200.5", 1200.5), ("1.200,5", 1200.5), ("1 200", 1200), ("1,000,000", 10**6), ("1,125", 1.125)],
)
def test_thousands_are_read_where_they_can_be_nothing_else(tmp_path, cell, number):
    (tmp_path / "m.csv").write_text(CSV.replace(",", ";").replace(".", ",").replace("0,25", cell))
    assert value(MDP.load(tmp_path / "m.csv", 1)) == number


def test_an_unknown_format_gets_the_known_ones(cli):
    np.save("m.npy", MOVES)
    cli("export", "fork:2", "m.prism")
    assert all(cli("solve", name).refused(".json", ".npz", ".csv") for name in ("m.npy", "m.prism"))


def test_a_failure_that_nothing_reaches_is_marked():
    def place(rewards):
        mdp = MDP.from_tables([[{0: 1}], [{1: 1}]], rewards, 3, start=1)
        return audit(structural("d.a", holds=optimal_value <= 2, on=Domain([mdp]))).example.violation.place

    assert "state 0 (unreachable" in place([[1], [0]])
    assert place([[1], [1]]) == "step 0, state 1"


def test_an_unvisited_pair_is_at_the_cap():
    agent = Agent("a", bonus=1).but(cap=horizon - step)
    block = Block(agent.plan, set_up(agent, MDP.load("bandit", 3), 1, {}).instance, [], [1])
    block.advance(1)
    assert block.table(VALUE)[0].reshape(4, -1)[:3, 0].tolist() == [3, 2, 1]
