"""Rows of unequal width, against plain loops."""

from fractions import Fraction

import pytest

import auditor as a
from auditor.numbers.arithmetic import BALLS
from auditor.replay.exact_runs import examine_run
from auditor.replay.tables import Tables
from auditor.replay.witness import MdpCase
from auditor.terms import canonical
from auditor.terms.expressions import lower
from auditor.theory.instance import Instance
from auditor.theory.quantities import successor

N = 30
# The last state's second action leads anywhere, and every other row has one or two entries.
ROWS = [[{s: 1}, {s: "1/3", s + 1: "2/3"}] for s in range(N - 1)] + [[{0: 1}, dict.fromkeys(range(N), f"1/{N}")]]
RESET = a.MDP.from_tables(ROWS, [[Fraction(s, N), 0] for s in range(N)], 3)
WEIGHT = a.probability * (successor - a.state) ** 2 + a.action


def test_a_table_of_edges_has_one_entry_for_each():
    assert Tables(BALLS, Instance(RESET, {})).at(lower(WEIGHT)).size == 3 * (N - 1) + 1 + N


@pytest.mark.parametrize(("reducer", "plain"), [("add", sum), ("min", min), ("max", max)])
def test_each_row_is_reduced_over_its_own_edges(reducer, plain):
    found = Tables(BALLS, Instance(RESET, {})).at(canonical.over("over_successors", reducer, lower(WEIGHT)))
    for state, pairs in enumerate(RESET.stage(0).pairs):
        for action, pair in enumerate(pairs):
            expected = plain(chance * (to - state) ** 2 + action for to, chance in pair.successors)
            assert Fraction(str(found[0, state, action, 0])) == expected


def test_a_failing_edge_is_named():
    claim = a.structural("d.edge", holds=(successor - a.state) * a.probability * a.state < 2)
    outcome = examine_run(claim.problems[0], MdpCase(Instance(RESET, {})))
    assert outcome.violation.place.startswith("state 3, action 1, successor 4")
    assert outcome.cell.position[:2] == (3, 1)
