"""A claim's formulas as a reader sees them."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import mul

from auditor.claims.claim import Claim
from auditor.claims.declaration import in_place
from auditor.terms.expressions import Expression, lower, parts
from auditor.terms.notation import to_latex, to_text
from auditor.theory.conditions import Condition, Statement, condition_of


def as_printed(claim: Claim, formula: Expression) -> Expression:
    """A formula with the constants in place. A factor that is a constant 1 is left out."""
    of_agents = {symbol: value for agent in claim.agents for symbol, value in agent.constants.items()}
    constants = {**(claim.event.constants if claim.event else {}), **of_agents, **claim.constants}
    if {*map(str, constants)}.isdisjoint(map(str, formula.symbols)):
        return formula
    ones = {symbol for symbol, value in constants.items() if value is not None and lower(value) is lower(1)}
    shorter = {}
    for product in parts(formula):
        factors = [factor for factor in product.args if factor not in ones]
        if product.op == "mul" and 0 < len(factors) < len(product.args):
            shorter[product] = reduce(mul, factors)
    return in_place(formula.subs(shorter), constants)


def as_typed(condition: Condition, relations: Iterable[Expression]) -> Expression | None:
    """The part of these relations from which a condition was made."""
    truths = (part for part in parts(*relations) if part.term.sort == "truth")
    return next((part for part in truths if condition_of(part).names == condition.names), None)


def typeset(claim: Claim, statements: Sequence[Statement]) -> tuple[str, str]:
    """Statements as text and as LaTeX, with the claim's constants in place."""
    texts, latexes = [], []
    for statement in statements:
        relation, *given = (as_printed(claim, part) for part in (statement.relation, *statement.given))
        texts.append(to_text(relation) + (f" where {', '.join(map(to_text, given))}" if given else ""))
        where = r"\text{ where }" + r",\ ".join(map(to_latex, given)) if given else ""
        latexes.append(to_latex(relation) + where)
    return ", ".join(texts), r",\quad ".join(latexes)
