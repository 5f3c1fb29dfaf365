"""Splitting a goal: an equation into two inequalities, and any goal into the cases of an open question."""

from collections.abc import Iterable, Iterator

from auditor.logic.formulas import Formula
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import atoms, sides, unknowns
from auditor.tactics.base.ranges import range_of
from auditor.tactics.numbers.signs import holds
from auditor.tactics.sums.adding import all_ranges_in, ranges_in, sums_in

SHARE_OF_AN_ATTEMPT = 0.5


def by_both_directions(context: Context, goal: Formula, prove: Prover) -> Known | None:
    if goal.op != "zero":
        return None
    known = prove(context, (goal.args[0] >= 0) & (goal.args[0] <= 0))
    return follows(goal, known) if known else None


def by_contraposition(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """Where the sum is in a fact and not in the goal, shows that the fact would fail if the goal did."""
    in_the_goal = all_ranges_in([goal])
    for fact in context.facts:
        if fact.statement.op != "zero" and any(
            whole not in in_the_goal for whole in ranges_in(context, [fact.statement])
        ):
            without = context.with_only(other for other in (*context.facts, *context.general) if other is not fact)
            with context.budget.share(SHARE_OF_AN_ATTEMPT):
                if known := prove(without, ~goal >> ~fact.statement):
                    return follows(goal, known, fact).by("contraposition")
    return None


def by_the_sign_of_a_sum(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """A sum inside an absolute value, a minimum or a maximum cannot be taken term by term."""
    extremes = (atom for side in sides(goal) for atom in atoms(side) if atom.op in ("min", "max"))
    questions = (atom.args[0] <= atom.args[1] for atom in extremes if sums_in(context, [atom]))
    return _on_the_first(context, goal, questions, prove)


def by_cases(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """On any question that may stand in the way of the other tactics."""
    return _on_the_first(context, goal, _questions(context, goal), prove)


def _on_the_first(context: Context, goal: Formula, questions: Iterable[Formula], prove: Prover) -> Known | None:
    for question in questions:
        if not (holds(context, question) or holds(context, ~question)):
            known = prove(context, (question >> goal) & (~question >> goal))
            return follows(goal, known).by("cases") if known else None
    return None


def _questions(context: Context, goal: Formula) -> Iterator[Formula]:
    for part in _inner_parts(goal):
        whole = range_of(part)
        if whole and whole.base is not None:
            yield from (whole.size >= 1, whole.base.equals(0), whole.base > 0)
        elif part.op == "indicator":
            yield part.args[0]
        elif part.op in ("min", "max") and any(unknown.op != "variable" for unknown in unknowns(part)):
            yield part.args[0] <= part.args[1]
    for fact in context.facts:
        if fact.statement.op == "implies":
            yield fact.statement.args[0]
        elif fact.statement.op == "not" and fact.statement.args[0].op == "and":
            yield from fact.statement.args[0].args


def _inner_parts(formula: Formula) -> Iterator[Formula]:
    """All its parts that read no bound index, also inside sums, from the outside in."""
    if not formula.loose:
        yield formula
    elif formula.op == "call" and not formula.args[0].loose and (whole := _as_a_power(formula)) is not None:
        yield whole
    for arg in formula.args:
        if arg.op != "recursion":
            yield from _inner_parts(arg)


def _as_a_power(call: Formula) -> Formula | None:
    """A power whose exponent is a bound index, with 1 for that."""
    recursion = call.args[0]
    return recursion(1) if recursion.op == "recursion" and len(call.args) == 2 else None
