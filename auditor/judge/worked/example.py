"""A counterexample in the statement's own notation, with all that is needed to check it with a pencil."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from auditor.claims.claim import Claim
from auditor.claims.typesetting import as_typed
from auditor.judge.details import Example
from auditor.judge.typeset import typeset
from auditor.judge.worked.assignments import assignment, assignments
from auditor.judge.worked.tables import episodes_table, mdp_table, quantity_tables
from auditor.judge.worked.terms import worked_terms
from auditor.mdp.tables import to_data
from auditor.notes import note
from auditor.replay.completion import Completion
from auditor.replay.outcome import FailingCell
from auditor.replay.witness import MdpCase, PointCase, Tally
from auditor.search.evidence import Evidence
from auditor.terms.axes import Axis
from auditor.terms.expressions import Expression, symbols_of
from auditor.terms.notation import to_latex
from auditor.theory import quantities as q
from auditor.theory.instance import EPISODES
from auditor.theory.problem import Problem

# An MDP with more pairs of a state and an action is not listed.
MOST_PAIRS = 60


def worked_example(claim: Claim, problem: Problem, evidence: Evidence) -> Example:
    """Work out the case of some evidence: its values, the terms of what fails, and the tables that those read."""
    agent = claim.agent_named(problem.agent)
    expand: Callable[[Expression], Expression] = agent.expand if agent else lambda formula: formula
    written = [expand(part) for statement in (*claim.statements, *claim.assumptions) for part in statement.parts]
    example, case, cell = plain_example(problem, evidence, written), evidence.case, evidence.cell
    if isinstance(case, MdpCase | Tally):
        example.add_figure(problem, case.instance, agent)
    if cell is None:
        return example
    relation = as_typed(cell.sheet.condition, written)
    if relation is not None:
        example.claimed = typeset(claim, relation)
        example.terms = worked_terms(claim, relation, cell)
    if cell.sheet.tables and not isinstance(case, PointCase):
        example.cell = _coordinates(cell)
        example.tables = quantity_tables(claim, _failing_formulas(claim, relation, expand), cell, example.omitted)
    return example


def plain_example(problem: Problem, evidence: Evidence, written: Sequence[Expression] = ()) -> Example:
    """Give the case alone. A stored one carries its problem, but not the formulas as they were ``written``."""
    case, violation = evidence.case, evidence.violation
    assert case
    assert violation
    roots = _roots(problem, case) if isinstance(case, PointCase) else {}
    shown = replace(case, values={**case.values, **roots}) if isinstance(case, PointCase) else case
    values = problem.describe_values(shown.describe(), violation.left, violation.right)
    example = Example(values=values, violation=violation, agent=problem.agent)
    latex_names = {str(symbol): to_latex(symbol) for symbol in symbols_of(*written, *q.PARAMETERS)}
    if isinstance(case, PointCase):
        example.given = list(assignments(case, latex_names, roots, example.omitted))
    else:
        _add_mdp_and_history(example, problem, case, evidence.cell, latex_names)
    return example


def _add_mdp_and_history(
    example: Example, problem: Problem, case: MdpCase | Tally, cell: FailingCell | None, latex_names: Mapping[str, str]
) -> None:
    instance, mdp = case.instance, case.instance.mdp
    history = case.history if isinstance(case, MdpCase) else cell and cell.history
    numbers: dict[str, int | Fraction] = {
        "S": mdp.n_states,
        "A": mdp.n_actions,
        "H": mdp.horizon,
        **instance.parameters,
    }
    # A history has its own length, so the planned one matters only if the claim reads it.
    if not numbers.get(EPISODES) or (history and q.episodes.term not in problem.inputs):
        numbers.pop(EPISODES, None)
    example.given = [assignment(name, latex_names, value) for name, value in numbers.items()]
    example.ties = instance.ties if problem.plan else None
    if mdp.n_states * mdp.n_actions <= MOST_PAIRS:
        example.mdp = to_data(mdp)
        example.model = [mdp_table(mdp)]
    else:
        example.omitted.append(note("omitted.mdp"))
    if history:
        example.episodes = history.length
        example.is_sampled = bool(problem.plan) and (isinstance(case, Tally) or case.is_sampled)
        example.history, example.order = episodes_table(history, mdp, example.omitted)


def _roots(problem: Problem, case: PointCase) -> dict[str, str]:
    """Give what is shown for each number that the case lists to a few digits only."""
    roots = Completion(problem, case).roots
    return {
        root.name: f"about {float(case.values[root.name]):.6g} (the exact solution of its premise)" for root in roots
    }


def _coordinates(cell: FailingCell) -> dict[str, int]:
    """Give those of the step, the state and the action on which the failing condition depends."""
    assert cell.sheet.tables
    axes = cell.sheet.tables.layout.axes(cell.sheet.condition.violated.axes)
    state, action, _ = cell.position
    coordinates = {"step": (Axis.STEP, cell.sheet.step), "state": (Axis.STATE, state), "action": (Axis.ACTION, action)}
    return {name: int(number) for name, (axis, number) in coordinates.items() if axes & axis}


def _failing_formulas(
    claim: Claim, relation: Expression | None, expand: Callable[[Expression], Expression]
) -> list[Expression]:
    """Give the relation that fails, with the premises under which it is asserted. If it is not known, give them all."""
    if relation is None:
        return [expand(part) for statement in claim.statements for part in statement.parts]
    asserting = (statement for statement in claim.statements if expand(statement.relation).mentions(relation))
    return [relation, *(expand(premise) for statement in asserting for premise in statement.given)]
