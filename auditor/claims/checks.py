"""What a claim is checked for as it is declared, with each mistake told in the words of the draft."""

from collections.abc import Iterator

from auditor.claims.ambiguities import check_readings
from auditor.claims.conditional import check_presumptions, check_requirements
from auditor.claims.declaration import Declaration
from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.axes import CELL
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expression, parts
from auditor.terms.printing import quoted
from auditor.theory.orders import check_places
from auditor.theory.problem import Problem
from auditor.theory.validation import check_names, validate


def check(claim: Declaration) -> None:
    """Raises `DeclarationError` at the first mistake in a claim."""
    if not claim.space.has_cases:
        return
    premises = [part for premise in (*claim.assumptions, *claim.event_statements) for part in premise.parts]
    check_places(claim.statements, [*premises, *claim.side_formulas])
    for problem in claim.problems:
        validate(problem, claim.spelled)
        check_names(problem, claim.spelled, described=True)
        _check_domain(claim, problem)
        _check_constants(claim, problem)
    _check_ranges(claim)
    check_presumptions(claim)
    check_readings(claim)
    check_requirements(claim)


def _check_domain(claim: Declaration, problem: Problem) -> None:
    if not claim.is_about_numbers:
        claim.domain.check_covers(problem)
    elif not claim.domain.is_open or claim.domain.values:
        raise DeclarationError("a claim about mdps(...) takes no `on`; its premises alone say where to search")


def _check_constants(claim: Declaration, problem: Problem) -> None:
    inputs = canonical.inputs_of(*problem.roots)
    for symbol in claim.constants:
        if isinstance(symbol, Expression) and symbol.term not in inputs:
            raise DeclarationError(
                f"the constant {symbol} is not the symbol of that name in the statement; use the same one in both"
            )


def _check_ranges(claim: Declaration) -> None:
    """Sums that take their ranges from their summands are not linear, so a claim may not split one across ranges."""
    sums = [total for total in parts(*claim.formulas) if total.op == "over_cells" and total.value[0] == "add"]
    for whole in sums:
        summands = set(_summands(whole.args[0].term))
        for part in (total.args[0] for total in sums if not total.value[1]):
            is_narrower = part.term.axes & CELL != (whole.args[0].term.axes | whole.value[1]) & CELL
            if is_narrower and summands.issuperset(_summands(part.term)):
                raise DeclarationError(
                    f"the sum of {quoted(part)} has a smaller range than that of {quoted(whole.args[0])}; "
                    'state its range, as in sum_over_cells(..., "choice")'
                )


def _summands(term: Term) -> Iterator[Term]:
    """The summands of a term, each without its factors that are the same in every cell."""
    for summand in canonical.operands_of("add", term):
        yield canonical.multiply(factor for factor in canonical.operands_of("mul", summand) if factor.axes & CELL)
