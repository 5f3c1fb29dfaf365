"""A witness as a Python script that needs only sympy. Names from a claim appear in it only as string literals."""

from dataclasses import replace
from fractions import Fraction
from importlib.resources import files
from pprint import pformat
from string import Template
from typing import Any

import numpy as np

from auditor.mdp.model import Pair
from auditor.numbers.arithmetic import BALLS
from auditor.replay.completion import Completion
from auditor.replay.crossings import examine_the_end, failing_at_the_end
from auditor.replay.indices import at_listed_indices
from auditor.replay.roots import with_formulas
from auditor.replay.tables import Tables
from auditor.replay.witness import MdpCase, PointCase, Tally, Witness
from auditor.report.exports.program import Program
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem
from auditor.theory.run_state import is_of_the_run


def to_script(witness: Witness, problem: Problem) -> str:
    case = witness.case
    assert not isinstance(case, Tally)
    if isinstance(case, PointCase):
        problem, case = _in_rationals(at_listed_indices(problem, case.values), case)
    source = Program(problem, layered=isinstance(case, MdpCase) and case.instance.mdp.is_layered)
    groups = {"premises": (*problem.assumptions, *problem.event), "claims": problem.conditions}
    parts = {name: "".join(_condition(source, each) for each in conditions) for name, conditions in groups.items()}
    parts["allowance"] = "None" if problem.allowance is None else f"lambda: {source.of(problem.allowance)}"
    parts |= _point(problem, case) if isinstance(case, PointCase) else _run(source, problem, case)
    parts["failures"] = (files("auditor.report.exports") / "failures.py.txt").read_text(encoding="utf-8")
    template = files("auditor.report.exports") / ("point.py.txt" if isinstance(case, PointCase) else "run.py.txt")
    parts |= {"claim": repr(witness.claim), "functions": "\n\n\n".join(source.functions.values())}
    return Template(template.read_text(encoding="utf-8")).substitute(parts)


def _condition(source: Program, condition: Condition) -> str:
    if condition.spans:
        broken = canonical.where(condition.anywhere(condition.violated), 1, 0)
        condition = Condition(broken, "le", canonical.term(0), names=(f"1{{somewhere not ({condition})}}", "0"))
    code = (f"lambda h, s, a, y: {source.of(part)}" for part in (condition.guard, condition.left, condition.right))
    fields = [
        repr(str(condition)),
        repr(condition.reversed),
        repr(source.indices(condition.violated)),
        repr(condition.comparison),
        *code,
    ]
    return "    (\n" + "".join(f"        {field},\n" for field in fields) + "    ),\n"


def _in_rationals(problem: Problem, case: PointCase) -> tuple[Problem, PointCase]:
    """An irrational number becomes its formula. One that has none gets more digits, and the script brackets it."""
    roots, values = Completion(problem, case).roots, dict(case.values)
    bracketed = {}
    for root, ball in roots.items():
        if root.formula is None:
            values[root.name] = Fraction(ball.mid().str(45, radius=False))
            ends = ({root.number: root.number * (1 + side * Fraction(1, 10**20))} for side in (-1, 1))
            product = canonical.multiply(canonical.substitute(root.residual, end) for end in ends)
            name = f"the change of sign that puts a solution of {root.premise} within 20 digits of {root.name}"
            bracketed[root.premise] = Condition(product, "lt", canonical.term(0), names=(name, "0"))
    premises = tuple(bracketed.get(premise, premise) for premise in problem.assumptions)
    return with_formulas(replace(problem, assumptions=premises), tuple(roots)), replace(case, values=values)


def _point(problem: Problem, case: PointCase) -> dict[str, str]:
    values: dict[str, Any] = {**case.values, **problem.constants}
    spelled = {name: list(map(str, v)) if isinstance(v, tuple) else str(v) for name, v in values.items()}
    at_the_end = examine_the_end(problem, case)
    heads = failing_at_the_end(problem, case) if at_the_end and at_the_end.violation else []
    return {"values": pformat(spelled), "samples": str(case.samples), "heads": pformat(heads, width=110, compact=True)}


def _run(source: Program, problem: Problem, case: MdpCase) -> dict[str, str]:
    instance, history = case.instance.with_parameters(problem.constants), case.history
    tables = {
        source.key(each): _entries(source, instance, each)
        for each in canonical.inputs_of(*problem.roots)
        if not is_of_the_run(each)
    }
    model = [[list(map(_laws, row)) for row in stage.pairs] for stage in instance.mdp.stages]
    episodes = [[(s, a, str(reward), to) for s, a, reward, to in each] for each in history.episodes] if history else []
    plan = problem.plan and f"lambda h, s, a: {source.of(problem.plan.q_value)}"
    return {
        "model": pformat(model, width=110, compact=True),
        "start": repr({state: str(chance) for state, chance in instance.mdp.start}),
        "horizon": str(instance.mdp.horizon),
        "layered": repr(instance.mdp.is_layered),
        "tables": pformat(tables, width=110, compact=True),
        "episodes": pformat(episodes, width=110, compact=True),
        "order": pformat(history.blocks if history else (), width=110, compact=True),
        "ties": repr((instance.ties, case.tie_seed)),
        "q": plan or "None",
        "rules": "[\n" + "".join(f"    {rule},\n" for rule in source.rules.values()) + "]",
        "totals": "["
        + ", ".join(f"({source.indices(term)!r}, lambda h, s, a, y: {source.of(term)})" for term in source.carried())
        + "]",
    }


def _laws(pair: Pair) -> tuple[dict[int, str], dict[int, dict[str, str]]]:
    given = zip(pair.successors, pair.payouts, strict=True)
    return {to: str(p) for to, p in pair.successors}, {to: {str(v): str(p) for v, p in law} for (to, _), law in given}


def _entries(source: Program, instance: Instance, table: Term) -> dict[tuple[int, ...], str]:
    """The entries that are not 0, by the indices that the table has."""
    if table.axes & Axis.EPISODE:
        return {(episode,): str(value) for episode, value in enumerate(instance.entries(table), 1) if value}
    layout, tables, found = instance.layout, Tables(BALLS, instance), {}
    has_end = bool(layout.axes(table.axes) & Axis.STEP) and not table.axes & (Axis.ACTION | Axis.SUCCESSOR)
    for step in range(len(layout.steps(table.axes)) + has_end):
        for position, value in np.ndenumerate(tables.at(table, step)[0]):
            state, action, edge = layout.cell(table.axes, step, position)
            successor = layout.edges(step).successors[edge] if table.axes & Axis.SUCCESSOR else 0
            at = {"h": step, "s": state, "a": action, "y": int(successor)}
            found[tuple(at[index] for index in source.indices(table))] = str(Fraction(str(value)))
    return {key: value for key, value in found.items() if value != "0"}
