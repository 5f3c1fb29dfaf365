"""A table of a run, defined once, in the kernel, in the replay and in a plain loop."""

import json
from collections import defaultdict
from fractions import Fraction

import pytest
from hypothesis import given

from auditor import (
    MDP,
    Agent,
    InputError,
    Max,
    Min,
    arrivals,
    in_boundary,
    in_path,
    in_pseudo_sub,
    per_visit,
    state,
    sum_over_cells,
    visits,
)
from auditor.mdp.strategies import shaped_mdps
from auditor.mdp.tables import write_mdp
from auditor.numbers.arithmetic import BALLS
from auditor.pruning.sets import Pruning
from auditor.replay.runner import Runner
from auditor.replay.tables import Tables
from auditor.simulate.block import Block
from auditor.simulate.skipping import SkippingBlock
from auditor.terms.axes import NODE, PAIR
from auditor.theory.counts import each_step, previous, received, reward_total
from auditor.theory.history import History, Step
from auditor.theory.instance import Instance
from auditor.theory.quantities import successor

AGENT, K = Agent("a", bonus=per_visit), 60
# Each step to state 1 pays 1, and each step to state 0 pays 0 or 1/2.
PAYS = {"0": [[0, "1/2"], ["1/2", "1/2"]], "1": 1}
COUPLED = MDP.from_tables([[["1/2", "1/2"], ["3/4", "1/4"]], [["1/3", "2/3"], ["1/2", "1/2"]]], [[PAYS] * 2] * 2, 3)

UPDATES = {
    "a moving average": (PAIR, 1, (previous + received) / 2, lambda old, n, move: (old + move.reward) / 2),
    "the best reward": (NODE, -1, Max(previous, received), lambda old, n, move: max(old, move.reward)),
    "a product": (PAIR, 0, previous + received * successor, lambda old, n, move: old + move.reward * move.successor),
    "one that reads another": (PAIR, 0, Min(previous + visits, 500), lambda old, n, move: min(old + n, 500)),
}


@pytest.mark.parametrize("name", UPDATES)
def test_the_kernel_and_the_replay_follow_any_update(name):
    axes, initial, update, plain = UPDATES[name]
    monitor = sum_over_cells(each_step("T", "T", axes, initial, update) * (1 + state)).term
    instance = Instance(COUPLED, {"K": Fraction(K)})
    block = Block(AGENT.plan, instance, [monitor], [5])
    history = block.record(K)
    table = {(s, other): Fraction(initial) for s in range(2) for other in range(3 if axes == NODE else 2)}
    counts = defaultdict(int)
    for moves in (history.episodes[place] for place in history.places(0, K - 1)):
        before = counts.copy()
        for step, move in enumerate(moves):
            cell = move.state, step if axes == NODE else move.action
            table[cell] = plain(table[cell], before[move.state, move.action], move)
            counts[move.state, move.action] += 1
    expected = float(sum(entry * (1 + s) for (s, _), entry in table.items()))
    *_, last = Runner(AGENT.plan, instance, history).batches(BALLS, [monitor])
    assert [block.read(monitor)[0], BALLS.floats(last.series(monitor))[-1]] == pytest.approx([expected] * 2)


@pytest.mark.parametrize(("kind", "episodes"), [(Block, 5000), (SkippingBlock, 10**6)])
def test_the_reward_is_drawn_together_with_the_next_state(kind, episodes):
    block = kind(AGENT.plan, Instance(COUPLED, {"K": Fraction(episodes)}), [], [3])
    block.advance(episodes)
    to_first, to_second = block.table(arrivals.term)[0].reshape(4, 2).T
    halves = 2 * (block.table(reward_total.term)[0] - to_second)
    assert (abs(halves - to_first / 2) <= 2.5 * to_first**0.5).all()
    assert block.skipped.any() == (kind is SkippingBlock)


def test_the_replay_refuses_a_reward_that_cannot_come_with_its_next_state():
    def replayed(paid):
        history = History.of([(Step(0, 0, Fraction(paid), 0),) * 3])
        return list(Runner(AGENT.plan, Instance(COUPLED, {"K": Fraction(1)}), history).batches(BALLS, []))

    assert replayed("1/2")
    with pytest.raises(InputError, match="cannot happen"):
        replayed(1)


def test_a_file_keeps_the_coupling_and_only_such_a_file_has_the_second_format(tmp_path):
    for mdp, version in ((COUPLED, "mdp/2"), (COUPLED.layered(), "mdp/2"), (MDP.load("fork:2"), "mdp/1")):
        write_mdp(path := tmp_path / "m.json", mdp)
        assert (MDP.load(path), json.loads(path.read_text())["format"]) == (mdp, version)
    assert [pair.mean_reward for pair in COUPLED.stage(0).pairs[0]] == [Fraction(5, 8), Fraction(7, 16)]


@given(shaped_mdps(Fraction(6, 5), largest=3))
def test_the_definitions_of_the_pruning_sets_are_the_sets(mdp):
    pruning = Pruning(mdp, Fraction(6, 5))
    for gap in [Fraction(1, 10**9), *pruning.thresholds()]:
        tables, sets = Tables(BALLS, Instance(mdp, {"beta": Fraction(6, 5), "Delta": gap})), pruning.at(gap)
        for table, cells in (
            (in_pseudo_sub, sets.pseudo_sub),
            (in_boundary, sets.boundary),
            (in_path, sets.path_pseudo_sub),
        ):
            entries = [BALLS.floats(tables.at(table.term, step))[0, ..., 0] for step in range(mdp.horizon)]
            found = {(h, *cell) for h, each in enumerate(entries) for cell in zip(*each.nonzero(), strict=True)}
            assert {cell[: 2 if table is in_path else 3] for cell in found} == cells
