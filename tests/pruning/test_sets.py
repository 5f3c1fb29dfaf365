from fractions import Fraction

import pytest
from hypothesis import find, given

from auditor.errors import InputError
from auditor.mdp import families
from auditor.mdp.solve import solve
from auditor.mdp.strategies import mdps, shaped_mdps
from auditor.pruning.listing import members_at
from auditor.pruning.sets import Pruning

BETA = Fraction(6, 5)


def paths(mdp):
    """Every feasible path, as its last node and the choices made before it."""
    frontier = [(state, ()) for state, _ in mdp.start]
    for step in range(mdp.horizon):
        yield from (((step, state), choices) for state, choices in frontier)
        frontier = [
            (successor, (*choices, (step, state, action)))
            for state, choices in frontier
            for action, pair in enumerate(mdp.stage(step).pairs[state])
            for successor, _ in pair.successors
        ]


def pseudo_sub_by_definition(mdp, gap):
    optimal, shaping = solve(mdp, exact=True).v, [*mdp.shaping, [0] * mdp.n_states]
    return {
        (step, state, action)
        for step in range(mdp.horizon)
        for state, row in enumerate(mdp.stages[0].pairs)
        for action, pair in enumerate(row)
        if optimal[step][state]
        >= gap + pair.mean_reward + BETA * sum(chance * shaping[step + 1][to] for to, chance in pair.successors)
    }


@given(shaped_mdps(BETA, largest=4))
def test_sets_match_path_enumeration_at_and_beside_every_threshold(mdp):
    pruning, all_paths, nudge = Pruning(mdp, BETA), list(paths(mdp)), Fraction(1, 10**30)
    nodes = {(step, state) for step in range(mdp.horizon) for state in range(mdp.n_states)}
    for gap in [nudge, *(t + shift for t in pruning.thresholds() for shift in (0, nudge))]:
        pseudo_sub = pseudo_sub_by_definition(mdp, gap)
        path = nodes - {node for node, choices in all_paths if pseudo_sub.isdisjoint(choices)}
        sets = pruning.at(gap)
        assert sets.pseudo_sub == pseudo_sub
        assert sets.path_pseudo_sub == path
        assert sets.boundary == {choice for choice in pseudo_sub if choice[:2] not in path}
        assert sets.unreachable == nodes - {node for node, _ in all_paths}


def test_a_fork_prunes_its_poor_branch_up_to_the_exact_margin():
    pruning = Pruning(families.fork(["1/10", "3/10"]), Fraction(1))
    assert pruning.thresholds() == [Fraction(1, 5)]
    assert members_at(pruning, Fraction(1, 5))["path_pseudo_sub"] == [(1, 1)]
    assert members_at(pruning, Fraction(201, 1000))["path_pseudo_sub"] == []


def test_impossible_parameters_are_refused():
    with pytest.raises(InputError, match="beta"):
        Pruning(families.fork([0, 1]), Fraction(1, 2))
    with pytest.raises(InputError, match="gap"):
        Pruning(families.fork([0, 1]), BETA).at(Fraction(0))


def shaping_beside_optimum(mdp):
    rows = zip(mdp.shaping, solve(mdp, exact=True).v, strict=False)
    return [pair for shaping, optimal in rows for pair in zip(shaping, optimal, strict=True)]


@given(shaped_mdps(BETA, sandwich=True))
def test_sandwiched_shaping_lies_on_both_sides(mdp):
    assert all(shaping <= value <= BETA * shaping for shaping, value in shaping_beside_optimum(mdp))


@given(shaped_mdps(BETA))
def test_any_drawn_shaping_bounds_the_optimum(mdp):
    assert all(value <= BETA * shaping for shaping, value in shaping_beside_optimum(mdp))


def test_shaping_without_the_sandwich_can_exceed_the_optimum():
    mdp = find(shaped_mdps(BETA), lambda mdp: any(s > v for s, v in shaping_beside_optimum(mdp)))
    assert (mdp.n_states, mdp.horizon) == (1, 1)


def test_mdps_shrink_to_the_smallest_with_a_random_transition():
    mdp = find(mdps(), lambda mdp: any(len(pair.successors) > 1 for pair in mdp.stages[0].flat))
    assert (mdp.n_states, mdp.n_actions, mdp.horizon) == (2, 2, 1)
