"""The one place where the tactic asks for an inequality between numbers."""

from collections.abc import Iterator, Sequence

from auditor.logic.formulas import Formula, substitution, variable
from auditor.logic.sequents import Sequent, arithmetic, assume, discharge, instantiate
from auditor.tactics.prover import prove

EFFORT = 0.2
"""The share of its usual work that the prover may spend on one comparison."""

_OPAQUE = ("variable", "call", "sum", "length", "entry", "all", "same")


def unknowns_of(formula: Formula) -> Iterator[Formula]:
    """The variables, table entries and sums of which a formula is made, outside any others."""
    if formula.op in _OPAQUE:
        yield formula
        return
    for operand in formula.args:
        yield from unknowns_of(operand)


def follows_in_full(goal: Formula, facts: Sequence[Sequent], effort: float = 1) -> Sequent:
    """Derives a goal from any facts, and looks into its sums too. Raises `NotDerived`."""
    return prove(goal, facts, effort)


def follows(goal: Formula, facts: Sequence[Sequent]) -> Sequent:
    """Derives a goal from facts, in which each sum and table entry is just a number. Raises `NotDerived`."""
    statements = [goal, *(fact.conclusion for fact in facts)]
    unknowns = dict.fromkeys(unknown for statement in statements for unknown in unknowns_of(statement))
    names = {unknown: variable(f"x{place}", unknown.sort, "compared") for place, unknown in enumerate(unknowns)}
    plain_goal, *premises = map(substitution(names), statements)
    plain = follows_in_full(plain_goal, list(map(assume, premises)), EFFORT)
    implication = discharge(plain, sorted(plain.hypotheses, key=lambda hypothesis: hypothesis.key))
    restored = instantiate(implication, {name: unknown for unknown, name in names.items()})
    return arithmetic(goal, [restored, *facts], False)
