"""A claim's formulas as a reader sees them."""

from collections.abc import Iterable
from functools import reduce
from operator import mul

from auditor.claims.claim import Claim, in_place
from auditor.terms.expressions import Expression, lower, parts
from auditor.theory.conditions import Condition, condition_of


def as_printed(claim: Claim, formula: Expression) -> Expression:
    """With the constants in place. One that is 1 was named only so that it can be varied, and is left out."""
    of_agents = {symbol: value for agent in claim.agents for symbol, value in agent.constants.items()}
    constants = {**(claim.event.constants if claim.event else {}), **of_agents, **claim.constants}
    if {*map(str, constants)}.isdisjoint(map(str, formula.symbols)):
        return formula
    ones = {symbol for symbol, value in constants.items() if lower(value) is lower(1)}
    products = {each: [arg for arg in each.args if arg not in ones] for each in parts(formula) if each.op == "mul"}
    shorter = {each: reduce(mul, rest) for each, rest in products.items() if 0 < len(rest) < len(each.args)}
    return in_place(formula.subs(shorter), constants)


def as_typed(condition: Condition, relations: Iterable[Expression]) -> Expression | None:
    """The part of these relations from which a condition was made."""
    truths = (each for each in parts(*relations) if each.term.sort == "truth")
    return next((each for each in truths if condition_of(each).names == condition.names), None)
