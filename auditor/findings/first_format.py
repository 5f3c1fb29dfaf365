"""The terms in `witness/1` and `certificate/1` files, as today's.

Those files told a built-in quantity by its name, axes and sort, and had a primitive for what is now a definition.
"""

from collections.abc import Sequence
from typing import Any

from auditor.terms import canonical
from auditor.terms.axes import NODE, Axis
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expression, indicator
from auditor.terms.functions import reals
from auditor.terms.lowering import canonical_form
from auditor.terms.storage import load_row, load_terms, operands
from auditor.theory import counts, laws, pruning, quantities
from auditor.theory.stopping import before_doubling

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
