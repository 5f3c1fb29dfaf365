"""The terms and tallies in `witness/1` and `certificate/1` files, as today's.

Those files told a built-in quantity by its name, axes and sort, and had a primitive for what is now a definition.
"""

from collections.abc import Sequence
from typing import Any

from auditor.pruning import terms as pruning
from auditor.replay.witness import Tally
from auditor.terms import canonical
from auditor.terms.axes import NODE, Axis
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expression, indicator
from auditor.terms.functions import reals
from auditor.terms.lowering import canonical_form
from auditor.terms.storage import load_row, load_terms, operands
from auditor.theory import counts, laws, quantities
from auditor.theory.instance import Instance
from auditor.theory.stopping import Stop
from auditor.theory.streams import derive

TRACED_SEEDS = 10_000

_BUILT_IN = [
    value.term
    for module in (quantities, counts, laws, pruning)
    for value in vars(module).values()
    if isinstance(value, Expression) and value.term.op == "input"
]
_NOW_DEFINED = {
    NODE | Axis.ACTION: (pruning.in_pseudo_sub, pruning.in_boundary),
    NODE: (pruning.in_path,),
    Axis.STEP | Axis.EPISODE: (counts.visited_state, counts.visited_action, counts.visited_successor),
}
# Today's term for each name, axes and sort.
_INPUTS = {(term.value.name, int(term.axes), term.value.sort): term for term in _BUILT_IN} | {
    (str(quantity), int(axes), "integer"): quantity.term for axes, group in _NOW_DEFINED.items() for quantity in group
}

_COUNTED = reals("counted")
_UNDOUBLED = indicator(Stop(1, _COUNTED > 0).is_live).term


def migrated_row(row: Sequence[Any], earlier: Sequence[Term]) -> Term:
    """Today's term for a row of the first format."""
    match row:
        case ["input", str(name), int(axes), str(sort)]:
            return _INPUTS.get((name, axes, sort)) or load_row(["symbol", name, axes, sort], earlier)
        case ["undoubled", place] if args := operands("floor", [place], earlier):
            return canonical.substitute(_UNDOUBLED, {_COUNTED.term: args[0]})
        case ["series", *places] if (args := operands("series", places, earlier)) and args[1].op == "input":
            return canonical_form("series", args, "add")
    return load_row(row, earlier)


def load_terms_of(version: int, rows: Sequence[Sequence[Any]]) -> list[Term]:
    """Load the table of terms in a file of this version."""
    return load_terms(rows, migrated_row if version == 1 else load_row)


def tally_of(instance: Instance, id: str, agent: str | None, seeds: Sequence[int], failed: Sequence[int]) -> Tally:
    """Turn the listed seeds of a statistical test into the root from which they derive.

    The seeds may have been picked. Unless they can be traced to an audit's seed, as many new runs are made.
    """
    audit_seeds = (audit_seed for seed in range(TRACED_SEEDS) for audit_seed in (seed, derive(seed, "deep")))
    roots = ((seed, id, agent or "", purpose) for seed in audit_seeds for purpose in ("test", "distant"))
    root = next((root for root in roots if derive(*root, 0) == seeds[0]), ())
    traced = Tally(instance, root, len(seeds), tuple(run for run, seed in enumerate(seeds) if seed in failed))
    if traced.seeds == list(seeds):
        return traced
    return Tally(instance, (seeds[0],), len(seeds), tuple(range(len(seeds))))
