"""The signs of relation, and the links of a chain. Lines and claims read them alike."""

import operator
from collections.abc import Callable
from typing import Any

from auditor.tex.formulas.atoms import Row, outermost, signs_in, split

DEFINING = (":=", "=:")
ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    r"\le": operator.le,
    ">": operator.gt,
    r"\ge": operator.ge,
}
# How a script on the reals, as in R_+, compares their members with 0.
SIGNED_REALS = {"+": operator.ge, r"\ge0": operator.ge, ">0": operator.gt, "++": operator.gt, "+*": operator.gt}


def has_relation(row: Row) -> bool:
    return any(atom.kind == "RELATION" for _, atom in outermost(row))


def links_in(chain: Row) -> list[Row]:
    """Each sign with the sides beside it."""
    sides = split(chain, "RELATION")
    return [(*left, sign, *right) for left, sign, right in zip(sides, signs_in(chain), sides[1:], strict=False)]
