"""What goes without saying in a claim about numbers, so that no counterexample may go against it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import add

from auditor.terms.axes import Axis
from auditor.terms.expressions import Expression
from auditor.theory import quantities as q
from auditor.theory.conditions import Condition, Statement, condition_of
from auditor.theory.laws import averaged, is_random


@dataclass
class _Survey:
    """``weights`` are the distributions under which means are taken."""

    weights: dict[Expression, None] = field(default_factory=dict)
    reads_each_outcome: bool = False
    speaks_of_atoms: bool = False
    _seen: set[tuple[Expression, bool]] = field(default_factory=set)

    def visit(self, part: Expression, *, matters: bool) -> None:
        """``matters`` says whether its value at an outcome of probability 0 could decide the claim."""
        if (part, matters) in self._seen:
            return
        self._seen.add((part, matters))
        if mean := averaged(part):
            value, weights = mean
            self.weights[weights] = None
            self.speaks_of_atoms |= weights.op != "symbol" or weights.term.value.sort != "probability"
            self.visit(value, matters=False)
        elif part.op == "symbol" and part.term.axes & Axis.SUCCESSOR:
            self.reads_each_outcome |= matters and is_random(part)
            self.speaks_of_atoms |= part.term.value.sort == "probability" or (matters and not is_random(part))
        else:
            meant = part.args[:1] if part.op == "definition" else part.args
            for arg in meant:
                self.visit(arg, matters=matters or part.op in ("over_outcomes", "over_cells"))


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
    survey = _Survey()
    for conclusion in conclusions:
        survey.visit(conclusion, matters=True)
    for premise in premises:
        survey.visit(premise, matters=False)
    if survey.weights and survey.reads_each_outcome and not survey.speaks_of_atoms:
        return [reduce(add, survey.weights) > 0]
    return []
