"""A goal about sums as one about plain numbers, with a name for each sum, product and extreme.

Looking inside them is most of the prover's work. It is wasted on a step of algebra, whose facts say all that is needed.
"""

from collections.abc import Callable, Sequence

from auditor.logic import sequents
from auditor.logic.formulas import Formula, variable
from auditor.tactics.base.known import Known, derived, follows
from auditor.tactics.base.polynomials import replaced, unknowns
from auditor.tactics.base.ranges import range_of


def with_named_ranges(
    goal: Formula, facts: Sequence[Known], prove: Callable[[Formula, Sequence[Known]], Known | None]
) -> Known | None:
    """It is tried only if the goal has such a range, and the facts about single values mention each that it has."""
    plain = [fact for fact in facts if fact.statement.op != "all"]
    wanted = set(filter(range_of, unknowns(goal)))
    given = dict.fromkeys(atom for fact in plain for atom in unknowns(fact.statement) if range_of(atom))
    if not wanted or not wanted.issubset(given):
        return None
    names = {atom: variable(str(place), atom.sort, "named range") for place, atom in enumerate(given)}
    by_named = {replaced(fact.statement, names): fact for fact in plain}
    known = prove(replaced(goal, names), [derived(sequents.assume(statement)) for statement in by_named])
    if not known:
        return None
    used = [statement for statement in by_named if statement in known.sequent.hypotheses]
    in_general = sequents.discharge(known.sequent, used)
    instance = sequents.instantiate(in_general, {name: atom for atom, name in names.items()})
    return follows(goal, derived(instance), *(by_named[statement] for statement in used))
