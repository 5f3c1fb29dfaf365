"""What a claim is checked for as it is declared, with each mistake told in the words of the draft."""

from collections.abc import Iterator
from functools import cache, partial

from auditor.claims.ambiguities import check_readings
from auditor.claims.claim import Claim
from auditor.claims.conditional import check_presumptions, check_requirements
from auditor.errors import DeclarationError
from auditor.pruning import terms as pruning
from auditor.terms import canonical
from auditor.terms.axes import CELL
from auditor.terms.canonical import Term
from auditor.terms.expressions import INFINITY, Expression, expression, parts
from auditor.terms.printing import quoted
from auditor.theory import counts, definitions, laws, quantities
from auditor.theory.validation import check_names, validate


def check(claim: Claim) -> None:
    if not claim.space.has_cases:
        return
    for problem in claim.problems:
        validate(problem, partial(spelled, claim))
        check_names(problem, partial(spelled, claim), described=True)
        if not claim.is_about_numbers:
            claim.domain.check_covers(problem)
        elif not claim.domain.is_open or claim.domain.values:
            raise DeclarationError("a claim about mdps(...) takes no `on`; its premises alone say where to search")
        inputs = canonical.inputs_of(*problem.roots)
        for symbol in (each for each in claim.constants if isinstance(each, Expression) and each.term not in inputs):
            raise DeclarationError(
                f"the constant {symbol} is not the symbol of that name in the statement; use the same one in both"
            )
    _check_ranges(claim)
    check_presumptions(claim)
    check_readings(claim)
    check_requirements(claim, _beside_the_statements(claim))


def _typed(claim: Claim) -> Iterator[Expression]:
    for statement in (*claim.statements, *claim.assumptions, *(claim.event.statements if claim.event else ())):
        yield from statement.parts
    yield from _beside_the_statements(claim)


def _beside_the_statements(claim: Claim) -> Iterator[Expression]:
    """What its agents say, and its allowance."""
    for agent in claim.agents:
        yield from (part for premise in agent.premises for part in premise.parts)
        yield from (expression(formula) for formula in (agent.bonus, agent.q) if formula is not None)
    if claim.allowance is not None:
        yield claim.allowance


def spelled(claim: Claim, term: Term) -> str:
    """The smallest thing that was typed and contains this term."""
    shown = parts(*_typed(claim), shown_only=True)
    around = [each for each in shown if term in canonical.walk(each.term, into_rules=True)]
    if not around or term in (each.term for each in _public_names() if each.op == "symbol" and not each.term.axes):
        around = [each for each in _public_names() if each.term is term]
    nearest = min(around, key=lambda each: each.size, default=None)
    return (
        f"`{term}`"
        if nearest is None
        else f"`{_public_names()[nearest]}`"
        if nearest in _public_names()
        else quoted(nearest)
    )


@cache
def _public_names() -> dict[Expression, str]:
    named = (each for module in (quantities, counts, definitions, laws, pruning) for each in vars(module).items())
    names = {value: name for name, value in named if isinstance(value, Expression) and not name.startswith("_")}
    return names | {INFINITY: "oo"}


def _check_ranges(claim: Claim) -> None:
    """Sums that take their ranges from their summands are not linear, so a claim may not split one across ranges."""
    sums = [each for each in parts(*_typed(claim)) if each.op == "over_cells" and each.value[0] == "add"]
    for whole in sums:
        summands = set(_summands(whole.args[0].term))
        for part in (each.args[0] for each in sums if not each.value[1]):
            is_narrower = part.term.axes & CELL != (whole.args[0].term.axes | whole.value[1]) & CELL
            if is_narrower and summands.issuperset(_summands(part.term)):
                raise DeclarationError(
                    f"the sum of {quoted(part)} has a smaller range than that of {quoted(whole.args[0])}; "
                    'state its range, as in sum_over_cells(..., "choice")'
                )


def _summands(term: Term) -> Iterator[Term]:
    """Each without its factors that are the same in every cell."""
    for summand in canonical.operands_of("add", term):
        yield canonical.multiply(each for each in canonical.operands_of("mul", summand) if each.axes & CELL)
