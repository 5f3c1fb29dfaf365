"""Whether a claim's premises plainly imply a bound, which z3 settles while the claim is declared."""

from collections.abc import Iterable
from contextlib import suppress
from math import floor
from typing import TYPE_CHECKING

from auditor.deferring import Deferred
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, Term
from auditor.terms.operators import Declined

if TYPE_CHECKING:
    from auditor.logic import meaning, smt_oracle
    from auditor.logic.formulas import Formula
else:
    meaning, smt_oracle = Deferred("auditor.logic.meaning"), Deferred("auditor.logic.smt_oracle")


def follows(goal: Term, facts: Iterable[Term]) -> bool:
    """Whether the facts imply the goal by arithmetic on plain numbers. False means only that this does not show it."""
    known = [part for fact in facts for part in canonical.operands_of("and", fact)]
    if goal in known:
        return True
    floors = (part.args[0] for part in canonical.walk(goal, *known) if part.op == "floor")
    known += [(floor(number) <= number) & (number < floor(number) + 1) for number in floors]
    denial = _formulas([~goal])
    if not denial:
        return False
    statements = [*denial, *_formulas(known)]
    if smt_oracle.is_impossible(statements, multiplying=False):
        return True
    has_products = any(map(_is_a_product, canonical.walk(goal, *known)))
    return has_products and smt_oracle.is_impossible(statements, multiplying=True)


def _formulas(relations: Iterable[Term]) -> list["Formula"]:
    """The formulas of those relations that are about plain, finite numbers."""
    translated, formulas = meaning.Meaning(of_a_law=True), []
    for relation in relations:
        if not relation.axes and all(_is_plain(part) for part in canonical.walk(relation)):
            with suppress(Declined):
                formulas.append(translated(relation))
    return formulas


def _is_plain(term: Term) -> bool:
    return not term.axes and not (term.op == "const" and abs(term.value) == ENDLESS.value)


def _is_a_product(term: Term) -> bool:
    return term.op == "mul" and not term.axes and all(factor.op != "const" for factor in term.args)
