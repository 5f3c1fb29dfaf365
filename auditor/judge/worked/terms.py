"""The value of each term of a relation, in the cell where it fails."""

from collections.abc import Callable

from auditor.claims.claim import Claim
from auditor.judge.details import WorkedTerm
from auditor.judge.typeset import typeset
from auditor.judge.worked.tables import readable
from auditor.numbers.arithmetic import show
from auditor.replay.outcome import FailingCell
from auditor.replay.points import Point
from auditor.terms import canonical
from auditor.terms.canonical import RANGING, Term
from auditor.terms.expressions import Expression, parts
from auditor.terms.operators import OPERATORS

# Terms are listed down to this depth, or to a smaller one if they would be too many.
DEEPEST = 3
MOST_TERMS = 24

_COMPARISONS = ("lt", "le", "eq", "gt", "ge")
# A reader can do these at a glance, so their results are listed only where they are summands.
_ROUTINE = ("mul", "div", "neg", "pow", "add", "sub")


def worked_terms(claim: Claim, relation: Expression, cell: FailingCell) -> list[WorkedTerm]:
    """List both sides of a relation, their summands, and whatever in those a reader cannot see at a glance."""
    lowered, condition = _lowering(claim, relation, cell), cell.sheet.condition
    is_comparison = relation.op in _COMPARISONS
    sides = condition.as_typed(condition.left, condition.right)
    if is_comparison and any(lowered(typed) is not side for typed, side in zip(relation.args, sides, strict=True)):
        return []
    known = {*canonical.inputs_of(*condition.parts), *canonical.free_inputs(condition.violated)}
    listed: list[WorkedTerm] = []
    seen: set[Term] = set()

    def visit(formula: Expression, depth: int, *, stands_out: bool) -> None:
        """A side stands out, and so does a summand of a term that is listed."""
        term = lowered(formula)
        if not canonical.free_inputs(term) <= known or term.axes & ~condition.violated.axes:
            return  # it has no one value in this cell
        is_obvious = term.op == "const" or (formula.op == "symbol" and not term.axes) or term.sort == "truth"
        is_telling = not is_obvious and term not in seen and (stands_out or formula.op not in _ROUTINE)
        is_top = depth == 0
        if (is_telling and depth <= DEEPEST) or (stands_out and is_top):
            value = readable(show(cell.value(term)), short=not is_top)
            listed.append(WorkedTerm(formula=typeset(claim, formula), value=value, depth=depth))
            seen.add(term)
        for part, is_summand in _parts_in_the_cell(formula):
            if is_telling or is_top:
                visit(part, depth + 1, stands_out=is_summand)
            else:
                visit(part, depth, stands_out=False)

    for side in relation.args if is_comparison else [relation]:
        visit(side, 0, stands_out=is_comparison)
    for deepest in range(DEEPEST, 0, -1):
        if len(listed) > MOST_TERMS:
            listed = [term for term in listed if term.depth < deepest]
    return listed


def _parts_in_the_cell(formula: Expression) -> list[tuple[Expression, bool]]:
    """Give the parts of a formula that are read in the same cell, each with whether it is a summand."""
    if formula.op in ("add", "sub"):
        first, *others = formula.args
        leading = _parts_in_the_cell(first) if first.op in ("add", "sub") else [(first, True)]
        return [*leading, *((summand, True) for summand in others)]
    if formula.op == "definition":
        notation = formula.value
        is_spelled_out = notation.listed or notation.presumes or notation.text.startswith(("Var", "(Phat"))
        return _parts_in_the_cell(formula.args[0]) if is_spelled_out else []
    if formula.op in OPERATORS and OPERATORS[formula.op].pointwise:
        return [(operand, False) for operand in formula.args]
    return []


def _lowering(claim: Claim, relation: Expression, cell: FailingCell) -> Callable[[Expression], Term]:
    """Give the map from a formula to its term in the cell. The index of an `every` has become one of the cell's."""
    ranging = cell.sheet.values.indices if isinstance(cell.sheet.values, Point) else {}
    by_name = {str(index).removeprefix(RANGING): index for index in ranging}
    indices = {
        part.term: by_name[str(part)] for part in parts(relation) if part.op == "symbol" and str(part) in by_name
    }

    def lowered(formula: Expression) -> Term:
        term = canonical.substitute(formula.term, indices)
        return claim.indexer.term(term) if claim.indexer else term

    return lowered
