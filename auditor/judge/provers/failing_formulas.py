"""A line in formulas that fails is a claim about numbers, so a search can say whether it is false or only too hard."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from auditor.claims.claim import built
from auditor.errors import InputError
from auditor.judge.jobs import job_for
from auditor.judge.provers.failing_lines import Refuter
from auditor.logic.formulas import Formula, summands
from auditor.logic.sorts import INTEGER
from auditor.notes import Note, note
from auditor.proofs import Reader
from auditor.replay.witness import PointCase
from auditor.search.evidence import Job
from auditor.tactics.matching import parts
from auditor.tactics.proof import Unproved, place_of
from auditor.terms.expressions import Expression, apply, expression, indicator
from auditor.terms.functions import own

MOST_UNKNOWNS = 24
LONGEST_NAME = 70

# The search takes each of these for a number of its own.
_UNKNOWNS = ("variable", "call", "sum", "length", "entry")
# The logic's operators that an expression writes in another way.
_FORMS: dict[str, Callable[..., Expression]] = {
    "nonnegative": lambda x: x >= 0,
    "positive": lambda x: x > 0,
    "zero": lambda x: x == 0,
    "inv": lambda x: 1 / x,
    "indicator": indicator,
    "implies": Expression.__rshift__,
    "product": lambda *factors: reduce(Expression.__mul__, factors, expression(1)),
    "and": lambda *relations: reduce(Expression.__and__, relations or [expression(True)]),
}


def diagnosis(job: Job, line: Unproved, refute: Refuter) -> Note:
    """Say where a proof stops, what it needs there, and what a search for a counterexample to that finds."""
    printer = replace(Reader(job.agent).printer, names=line.names)
    return note("proof.stops", place=place_of(line), goal=printer(line.goal), why=_searched(job, line, refute, printer))


def _searched(job: Job, line: Unproved, refute: Refuter, printer: Callable[[Formula, int], str]) -> Note:
    premises, unknowns = _connected(line)
    if len(unknowns) > MOST_UNKNOWNS or not _is_about_numbers(line.goal):
        return note("line.too-many-unknowns")
    symbols = {
        unknown: own(f"x{place}", sort="integer" if unknown.sort == INTEGER else "real")
        for place, unknown in enumerate(unknowns)
    }
    try:
        assumptions = [_as_expression(premise, symbols) for premise in premises]
        claim = built("line", "inequality", _as_expression(line.goal, symbols), {}, assumptions=assumptions)
        found = refute(job_for(claim, claim.problems[0], replace(job.budget, controls=False)))
    except InputError:
        return note("line.too-large")
    if not (found and isinstance(found.case, PointCase)):
        return note("line.not-refuted")
    values = ", ".join(
        f"{printer(unknown, LONGEST_NAME)} = {found.case.values[str(symbol)]}"
        for unknown, symbol in symbols.items()
        if str(symbol) in found.case.values
    )
    # The line itself is false only if the search knew all that is known of its unknowns.
    knows_more = any(premise not in premises and not premise.free.isdisjoint(unknowns) for premise in line.premises)
    if knows_more or any(unknown.op != "variable" for unknown in unknowns):
        return note("line.not-implied", values=values)
    return note("line.false-with", values=values) if values else note("line.false")


def _is_about_numbers(statement: Formula) -> bool:
    return all(part.op not in ("all", "same") for part in parts(statement))


def _unknowns(statement: Formula) -> list[Formula]:
    if statement.op in _UNKNOWNS:
        return [statement]
    return [unknown for arg in statement.args for unknown in _unknowns(arg)]


def _connected(line: Unproved) -> tuple[list[Formula], list[Formula]]:
    """Give the premises that bear on the goal, however indirectly, and the unknowns of all these."""
    unknowns = dict.fromkeys(_unknowns(line.goal))
    waiting = {premise: _unknowns(premise) for premise in line.premises if _is_about_numbers(premise)}
    chosen: list[Formula] = []
    while linked := [premise for premise, its_own in waiting.items() if not unknowns.keys().isdisjoint(its_own)]:
        chosen += linked
        for premise in linked:
            unknowns |= dict.fromkeys(waiting.pop(premise))
    return chosen, list(unknowns)


def _as_expression(formula: Formula, symbols: dict[Formula, Expression]) -> Expression:
    if formula in symbols:
        return symbols[formula]
    if formula.op == "polynomial":
        return expression(sum(_as_expression(term, symbols) * coefficient for term, coefficient in summands(formula)))
    args = [_as_expression(arg, symbols) for arg in formula.args]
    return _FORMS[formula.op](*args) if formula.op in _FORMS else apply(formula.op, *args)
