"""A counterexample as a Python script that needs only sympy. A claim's names are only string literals in it."""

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
    """Fill the template for a point, or the one for an MDP and its run."""
    case = witness.case
    assert not isinstance(case, Tally)
    if isinstance(case, PointCase):
        problem, case = _in_rationals(at_listed_indices(problem, case.values), case)
    source = Program(problem, layered=isinstance(case, MdpCase) and case.instance.mdp.is_layered)
    groups = {"premises": (*problem.assumptions, *problem.event), "claims": problem.conditions}
    parts = {name: "".join(_condition(source, member) for member in conditions) for name, conditions in groups.items()}
    parts["allowance"] = "None" if problem.allowance is None else f"lambda: {source.of(problem.allowance)}"
    parts |= _point(problem, case) if isinstance(case, PointCase) else _run(source, problem, case)
    parts["failures"] = _template("failures")
    parts["claim"] = repr(witness.claim)
    parts["functions"] = "\n\n\n".join(source.functions.values())
    return Template(_template("point" if isinstance(case, PointCase) else "run")).substitute(parts)


def _template(name: str) -> str:
    return (files("auditor.report.exports") / f"{name}.py.txt").read_text(encoding="utf-8")


def _literal(value: object) -> str:
    return pformat(value, width=110, compact=True)


def _condition(source: Program, condition: Condition) -> str:
    """A condition as an entry of the script's list of premises or of claims."""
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
    """Replace each irrational number by its formula. One that has none gets more digits, and the script brackets it."""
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
    spelled = {
        name: list(map(str, value)) if isinstance(value, tuple) else str(value) for name, value in values.items()
    }
    at_the_end = examine_the_end(problem, case)
    heads = failing_at_the_end(problem, case) if at_the_end and at_the_end.violation else []
    return {"values": _literal(spelled), "samples": str(case.samples), "heads": pformat(heads)}


def _run(source: Program, problem: Problem, case: MdpCase) -> dict[str, str]:
    instance = case.instance.with_parameters(problem.constants)
    history = case.history
    tables = {
        source.key(table): _entries(source, instance, table)
        for table in canonical.inputs_of(*problem.roots)
        if not is_of_the_run(table)
    }
    model = [[list(map(_distributions, row)) for row in stage.pairs] for stage in instance.mdp.stages]
    played = history.episodes if history else ()
    episodes = [[(state, action, str(reward), to) for state, action, reward, to in steps] for steps in played]
    plan = problem.plan and f"lambda h, s, a: {source.of(problem.plan.q_value)}"
    totals = [f"({source.indices(term)!r}, lambda h, s, a, y: {source.of(term)})" for term in source.carried()]
    return {
        "model": _literal(model),
        "start": repr({state: str(chance) for state, chance in instance.mdp.start}),
        "horizon": str(instance.mdp.horizon),
        "layered": repr(instance.mdp.is_layered),
        "tables": _literal(tables),
        "episodes": _literal(episodes),
        "order": _literal(history.blocks if history else ()),
        "ties": repr((instance.ties, case.tie_seed)),
        "q": plan or "None",
        "rules": "[\n" + "".join(f"    {rule},\n" for rule in source.rules.values()) + "]",
        "totals": f"[{', '.join(totals)}]",
    }


def _distributions(pair: Pair) -> tuple[dict[int, str], dict[int, dict[str, str]]]:
    """The probability of each successor, and the distribution of the reward on the way to each."""
    rewards = {
        to: {str(reward): str(chance) for reward, chance in payout}
        for (to, _), payout in zip(pair.successors, pair.payouts, strict=True)
    }
    return {to: str(chance) for to, chance in pair.successors}, rewards


def _entries(source: Program, instance: Instance, table: Term) -> dict[tuple[int, ...], str]:
    """The entries that are not 0, by the indices that the table has."""
    if table.axes & Axis.EPISODE:
        return {(episode,): str(value) for episode, value in enumerate(instance.entries(table), 1) if value}
    layout = instance.layout
    tables = Tables(BALLS, instance)
    found = {}
    has_end = bool(layout.axes(table.axes) & Axis.STEP) and not table.axes & (Axis.ACTION | Axis.SUCCESSOR)
    for step in range(len(layout.steps(table.axes)) + has_end):
        for position, value in np.ndenumerate(tables.at(table, step)[0]):
            state, action, edge = layout.cell(table.axes, step, position)
            successor = layout.edges(step).successors[edge] if table.axes & Axis.SUCCESSOR else 0
            at = {"h": step, "s": state, "a": action, "y": int(successor)}
            found[tuple(at[index] for index in source.indices(table))] = str(Fraction(str(value)))
    return {key: value for key, value in found.items() if value != "0"}
