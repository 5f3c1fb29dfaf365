"""What goes without saying in a claim about numbers, so that no counterexample may go against it."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import add

from auditor.terms.axes import Axis
from auditor.terms.expressions import Expression
from auditor.terms.graphs import reached
from auditor.theory import quantities as q
from auditor.theory.conditions import Condition, Statement, condition_of
from auditor.theory.laws import averaged, is_random


def understood_premises(statements: Sequence[Statement], assumptions: Sequence[Statement]) -> tuple[Condition, ...]:
    """That each outcome of a random variable can happen, and that S, A, H and K are at least 1."""
    conclusions = [part for statement in statements for part in statement.parts]
    premises = [part for statement in assumptions for part in statement.parts]
    restricting = [*premises, *(guard for statement in statements for guard in statement.given)]
    sizes = [
        size >= 1
        for size in (q.n_states, q.n_actions, q.horizon, q.episodes)
        if any(statement.relation.mentions(size) for statement in statements)
        and not any(premise.mentions(size) for premise in restricting)
    ]
    return tuple(map(condition_of, [*_possible_outcomes(conclusions, premises), *sizes]))


def _possible_outcomes(conclusions: Iterable[Expression], premises: Iterable[Expression]) -> list[Expression]:
    """The premise that each outcome can happen, if the claim needs it.

    It does if it reads a random variable outside a mean. A claim that names a distribution outside a mean, or speaks
    of a plain vector, is about every atom.
    """
    roots = [*((conclusion, True) for conclusion in conclusions), *((premise, False) for premise in premises)]
    distributions: dict[Expression, None] = {}
    reads_each_outcome = False
    for part, matters in reached(roots, _operands):
        if mean := averaged(part):
            _, weights = mean
            if weights.op != "symbol" or weights.term.value.sort != "probability":
                return []
            distributions[weights] = None
        elif part.op == "symbol" and part.term.axes & Axis.SUCCESSOR:
            if part.term.value.sort == "probability" or (matters and not is_random(part)):
                return []
            reads_each_outcome |= matters
    return [reduce(add, distributions) > 0] if distributions and reads_each_outcome else []


def _operands(reading: tuple[Expression, bool]) -> list[tuple[Expression, bool]]:
    """The operands of a formula, each with whether its value at an outcome of probability 0 could decide the claim."""
    part, matters = reading
    if mean := averaged(part):
        value, _ = mean
        return [(value, False)]
    meant = part.args[:1] if part.op == "definition" else part.args
    return [(operand, matters or part.op in ("over_outcomes", "over_cells")) for operand in meant]
