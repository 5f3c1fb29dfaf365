"""A goal about sums as one about plain numbers, with a name for each sum, product and extreme.

Looking inside them is most of the prover's work. It is wasted on a step of algebra, whose facts say all that is needed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from auditor.logic import sequents
from auditor.logic.formulas import Formula, constant, variable
from auditor.tactics.base.known import Known, derived, follows
from auditor.tactics.base.polynomials import replaced, unknowns
from auditor.tactics.base.ranges import Range, range_of
from auditor.tactics.lemmas import products, sums

FromFacts = Callable[[Formula, Sequence[Known]], Known | None]
"""Shows a goal from some facts, or gives None."""


def with_named_ranges(goal: Formula, facts: Sequence[Known], prove: FromFacts) -> Known | None:
    """It is tried only if the goal has such a range, and the facts about single values mention each that it has.

    One that differs from another only by its last term counts as mentioned, and so does an empty one.
    """
    plain = [fact for fact in facts if fact.statement.op != "all"]
    plain += list(_last_terms(goal, plain))
    wanted = set(filter(range_of, unknowns(goal)))
    given = dict.fromkeys(atom for fact in plain for atom in unknowns(fact.statement) if range_of(atom))
    return with_names_for(given, goal, plain, prove) if wanted and wanted.issubset(given) else None


def _last_terms(goal: Formula, facts: Sequence[Known]) -> Iterator[Known]:
    """The equation of each sum or product of the goal that is empty, or is one term longer than another."""
    statements = (goal, *(fact.statement for fact in facts))
    others = {atom for statement in statements for atom in unknowns(statement)}
    for whole in filter(None, map(range_of, unknowns(goal))):
        shorter = whole._replace(size=whole.size - 1)
        if whole.op == "add" and shorter.whole in others:
            yield sums.last_term(n=shorter.size, f=whole.term)
            newest = filter(None, map(range_of, unknowns(whole.term(shorter.size))))
            yield from (products.unfolded(inner.whole) for inner in newest if _is_an_empty_product(inner))
        elif whole.op == "add" and constant(whole.size) == 0:
            yield sums.last_term(n=0, f=whole.term)
        elif _is_an_empty_product(whole) or (whole.op == "mul" and shorter.whole in others):
            yield products.unfolded(whole.whole)


def _is_an_empty_product(whole: Range) -> bool:
    return whole.op == "mul" and constant(whole.size) == 0


def with_names_for(atoms: Iterable[Formula], goal: Formula, facts: Sequence[Known], prove: FromFacts) -> Known | None:
    """Shows a goal with a variable in the place of each of these atoms, and then puts the atoms back."""
    names = {atom: variable(str(place), atom.sort, "named atom") for place, atom in enumerate(atoms)}
    by_named = {replaced(fact.statement, names): fact for fact in facts}
    known = prove(replaced(goal, names), [derived(sequents.assume(statement)) for statement in by_named])
    if not known:
        return None
    used = [statement for statement in by_named if statement in known.sequent.hypotheses]
    in_general = sequents.discharge(known.sequent, used)
    instance = sequents.instantiate(in_general, {name: atom for atom, name in names.items()})
    return follows(goal, derived(instance), *(by_named[statement] for statement in used))
