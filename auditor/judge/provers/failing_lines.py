"""A line that fails is a claim about numbers, so a search can say whether it is false or only too hard."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import chain

from auditor.claims.constructors import built
from auditor.errors import InputError
from auditor.judge.provers.solver import ask_solver
from auditor.logic.formulas import INTEGER, Formula, summands
from auditor.proofs import Reader
from auditor.replay.witness import PointCase
from auditor.search.evidence import Job
from auditor.search.kinds import search
from auditor.tactics.matching import parts
from auditor.tactics.proof import Unproved
from auditor.terms.expressions import Expression, apply, expression, indicator
from auditor.terms.functions import own

MOST_UNKNOWNS, LONGEST_NAME = 24, 70

_UNKNOWNS = ("variable", "call", "sum", "length", "entry")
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


def diagnosis(job: Job, line: Unproved) -> str:
    shown = replace(Reader(job.agent).printer, names=line.names)
    said = f"It needs {shown(line.goal)}."
    premises, unknowns = _connected(line)
    names = {
        each: own(f"x{place}", sort="integer" if each.sort == INTEGER else "real")
        for place, each in enumerate(unknowns)
    }
    if len(names) > MOST_UNKNOWNS or not _is_plain(line.goal):
        return f"{said} That has too many unknowns to search."
    try:
        claim = built(
            "line", "inequality", _read(line.goal, names), {}, assumptions=[_read(each, names) for each in premises]
        )
        line_job = Job(claim, claim.problems[0], replace(job.budget, controls=False))
        found = next((e.case for e in chain(search(line_job), map(ask_solver, [line_job])) if e and e.refutes), None)
    except InputError:
        return f"{said} That is too large to search."
    if not isinstance(found, PointCase):
        return f"{said} No counterexample was found, so it may only need more reasons or smaller steps."
    values = ", ".join(
        f"{shown(each, LONGEST_NAME)} = {found.values[str(name)]}"
        for each, name in names.items()
        if str(name) in found.values
    )
    others = (each for each in line.premises if each not in premises and not each.free.isdisjoint(unknowns))
    if all(each.op == "variable" for each in unknowns) and next(others, None) is None:
        return f"{said} That is false{values and ' with ' + values}."
    return f"{said} Its reasons do not show that: they allow {values}."


def _is_plain(statement: Formula) -> bool:
    return all(each.op not in ("all", "same") for each in parts(statement))


def _unknowns(statement: Formula) -> list[Formula]:
    return [statement] if statement.op in _UNKNOWNS else [each for arg in statement.args for each in _unknowns(arg)]


def _connected(line: Unproved) -> tuple[list[Formula], list[Formula]]:
    """The premises that bear on the goal, however indirectly, and the unknowns of all these."""
    unknowns, chosen = dict.fromkeys(_unknowns(line.goal)), dict[Formula, None]()
    plain = {each: _unknowns(each) for each in line.premises if _is_plain(each)}
    while more := [each for each, own in plain.items() if each not in chosen and not unknowns.keys().isdisjoint(own)]:
        chosen |= dict.fromkeys(more)
        unknowns |= dict.fromkeys(unknown for each in more for unknown in plain[each])
    return list(chosen), list(unknowns)


def _read(formula: Formula, names: dict[Formula, Expression]) -> Expression:
    if formula in names:
        return names[formula]
    if formula.op == "polynomial":
        return expression(sum(_read(term, names) * coefficient for term, coefficient in summands(formula)))
    args = [_read(each, names) for each in formula.args]
    return _FORMS[formula.op](*args) if formula.op in _FORMS else apply(formula.op, *args)
