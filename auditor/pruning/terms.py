"""The three pruning sets at `beta` and `gap`, as terms that a claim can use. Each is 1 on its set, and 0 off it."""

from auditor.terms.expressions import indicator
from auditor.terms.notation import standard
from auditor.theory.definitions import P, forward, optimal_value, this_step
from auditor.theory.problem import Problem
from auditor.theory.quantities import beta, gap, horizon, reward, shaping, start_probability, step

is_pseudo_sub = optimal_value - (reward + beta * P(shaping)) >= gap
ways_in = forward(indicator(start_probability > 0), indicator((this_step > 0) & ~is_pseudo_sub))
"""Positive at a node that some path reaches with no pair of PseudoSub."""
_is_cut_off = (step < horizon) & (ways_in <= 0)

in_pseudo_sub = standard(
    "in PseudoSub", r"\mathbf{1}_{\mathrm{PS}}", indicator(is_pseudo_sub), python_name="in_pseudo_sub"
)
in_path = standard("in Path", r"\mathbf{1}_{\mathrm{Path}}", indicator(_is_cut_off), python_name="in_path")
in_boundary = standard(
    "in Boundary", r"\mathbf{1}_{\mathrm{Bd}}", indicator(is_pseudo_sub & ~_is_cut_off), python_name="in_boundary"
)

PRUNING_SETS = {in_boundary.term: "Boundary", in_path.term: "Path", in_pseudo_sub.term: "PseudoSub"}

MEANINGS = {
    shaping: "the shaping: an estimate of the optimal value",
    in_pseudo_sub: "1 at a pair of PseudoSub, and 0 elsewhere",
    in_path: "the same for a node of PathPseudoSub",
    in_boundary: "the same for a pair of BoundaryPseudoSub",
}
"""The rows that this package adds to the glossary."""


def mentions_sets(problem: Problem) -> bool:
    return not PRUNING_SETS.keys().isdisjoint(problem.subterms)
