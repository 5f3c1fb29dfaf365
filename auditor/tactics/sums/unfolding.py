"""Unfolding one step: a maximum becomes the term at which it is attained, and an entry what its equation gives."""

from auditor.logic.formulas import Formula, constant
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known
from auditor.tactics.base.polynomials import RELATIONS, divided, unknowns
from auditor.tactics.base.ranges import range_of
from auditor.tactics.lemmas import products
from auditor.tactics.numbers.signs import relevant, settled
from auditor.tactics.numbers.simplifying import solved
from auditor.tactics.sums.adding import all_ranges_in


def by_unfolding(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """It unfolds only what brings sums into the goal, where they can be taken term by term."""
    if goal.op not in RELATIONS:
        return None
    facts = [part for fact in relevant(context, goal) for part in settled(context, fact)]
    if not any(whole.op == "add" for whole in all_ranges_in(fact.statement for fact in facts)):
        return None
    definitions: dict[Formula, Known] = {}
    known = []
    for atom in unknowns(goal):
        whole = range_of(atom)
        if whole and whole.op in ("min", "max") and _needs_its_term(goal, atom, whole.op):
            attained = settled(context, products.attained(whole.op)(n=whole.size, f=whole.term))
            known += attained
            equations = [part for part in attained if solved(part.statement, atom) is not None]
        elif atom.op == "call" and not whole:
            equations = [fact for fact in facts if _gives_a_sum(fact, atom, {*definitions, *context.definitions})]
        else:
            continue
        if equations:
            definitions[atom] = equations[0]
    return prove(context.knowing(known).defining(definitions), goal) if definitions else None


def _needs_its_term(goal: Formula, extreme: Formula, op: str) -> bool:
    """Whether the goal bounds a maximum from above, or a minimum from below."""
    weight = constant(divided(goal.args[0], extreme)[0])
    return weight is not None and weight != 0 and (weight < 0) == (op == "max")


def _gives_a_sum(fact: Known, atom: Formula, defined: set[Formula]) -> bool:
    """Its value may not mention what is defined already, which could close a circle."""
    value = solved(fact.statement, atom)
    return (
        value is not None
        and {atom, *defined}.isdisjoint([*unknowns(value), *value.free])
        and bool(all_ranges_in([value]))
    )
