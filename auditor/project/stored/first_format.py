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
from auditor.theory.stopping import before_doubling
from auditor.theory.streams import derive

TRACED_SEEDS = 10_000

_INPUTS = {
    (each.term.value.name, int(each.term.axes), each.term.value.sort): each.term
    for module in (quantities, counts, laws, pruning)
    for each in vars(module).values()
    if isinstance(each, Expression) and each.term.op == "input"
}
_DEFINED = {
    NODE | Axis.ACTION: (pruning.in_pseudo_sub, pruning.in_boundary),
    NODE: (pruning.in_path,),
    Axis.STEP | Axis.EPISODE: (counts.visited_state, counts.visited_action, counts.visited_successor),
}
_INPUTS |= {(str(each), int(axes), "integer"): each.term for axes, group in _DEFINED.items() for each in group}

_COUNTED = reals("counted")
_UNDOUBLED = indicator(before_doubling(_COUNTED > 0)).term


def migrated_row(row: Sequence[Any], earlier: Sequence[Term]) -> Term:
    match row:
        case ["input", str(name), int(axes), str(sort)]:
            return _INPUTS.get((name, axes, sort)) or load_row(["symbol", name, axes, sort], earlier)
        case ["undoubled", place] if args := operands("floor", [place], earlier):
            return canonical.substitute(_UNDOUBLED, {_COUNTED.term: args[0]})
        case ["series", *places] if (args := operands("series", places, earlier)) and args[1].op == "input":
            return canonical_form("series", args, "add")
    return load_row(row, earlier)


def load_terms_of(version: int, rows: Sequence[Sequence[Any]]) -> list[Term]:
    return load_terms(rows, migrated_row if version == 1 else load_row)


def tally_of(instance: Instance, id: str, agent: str | None, seeds: Sequence[int], failed: Sequence[int]) -> Tally:
    """A list of seeds may have been picked. Unless it can be traced to an audit's seed, as many new runs are made."""
    audit_seeds = (each for seed in range(TRACED_SEEDS) for each in (seed, derive(seed, "deep")))
    roots = ((seed, id, agent or "", purpose) for seed in audit_seeds for purpose in ("test", "distant"))
    root = next((each for each in roots if derive(*each, 0) == seeds[0]), ())
    traced = Tally(instance, root, len(seeds), tuple(run for run, seed in enumerate(seeds) if seed in failed))
    return traced if traced.seeds == list(seeds) else Tally(instance, (seeds[0],), len(seeds), tuple(range(len(seeds))))
