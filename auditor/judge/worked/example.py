"""A counterexample worked out in the statement's own notation, so that it can be checked with a pencil."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from auditor.claims.claim import Claim
from auditor.claims.typesetting import as_typed
from auditor.judge.details import Example, WorkedTerm
from auditor.judge.typeset import Typeset, typeset
from auditor.judge.worked import tables as case_tables
from auditor.mdp import tables
from auditor.numbers.arithmetic import show
from auditor.replay.completion import Completion
from auditor.replay.outcome import FailingCell
from auditor.replay.points import Point
from auditor.replay.witness import MdpCase, PointCase, place_of
from auditor.search.evidence import Evidence
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import RANGING, Term
from auditor.terms.expressions import Expression, parts, symbols_of
from auditor.terms.names import latex_of_name, subscripted
from auditor.terms.notation import to_latex
from auditor.terms.operators import OPERATORS
from auditor.theory import quantities as q
from auditor.theory.instance import EPISODES
from auditor.theory.problem import Problem

MOST_PAIRS, MOST_ENTRIES, MOST_TERMS, DEEPEST = 60, 64, 24, 3

_ROUTINE = ("mul", "div", "neg", "pow", "add", "sub")


def worked_example(claim: Claim, problem: Problem, evidence: Evidence) -> Example:
    agent = next((each for each in claim.agents if each.name == problem.agent), None)
    expand: Callable[[Expression], Expression] = agent.expand if agent else lambda each: each
    written = [expand(part) for each in (*claim.statements, *claim.assumptions) for part in each.parts]
    example, case, cell = plain_example(problem, evidence, written), evidence.case, evidence.cell
    relation = as_typed(cell.sheet.condition, written) if cell else None
    if cell and relation is not None:
        example.claimed, example.terms = typeset(claim, relation), _terms(claim, relation, cell)
    if not case or isinstance(case, PointCase):
        return example
    example.add_figure(problem, case.instance, agent)
    if cell and cell.sheet.tables:
        axes = cell.sheet.tables.layout.axes(cell.sheet.condition.violated.axes)
        at = zip((Axis.STEP, Axis.STATE, Axis.ACTION), (cell.sheet.step, *cell.position), strict=False)
        example.cell = {str(axis.name).lower(): int(number) for axis, number in at if axes & axis}
        failing = [part for each in claim.statements for part in map(expand, each.parts)]
        example.tables = case_tables.quantities(
            claim, failing if relation is None else _around(relation, claim, expand), cell, example.omitted
        )
    return example


def plain_example(problem: Problem, evidence: Evidence, written: Sequence[Expression] = ()) -> Example:
    """The case alone. A witness carries its problem, but not the notation in which that was written."""
    case, violation, cell = evidence.case, evidence.violation, evidence.cell
    assert case
    assert violation
    roots = _roots(problem, case) if isinstance(case, PointCase) else {}
    shown = replace(case, values={**case.values, **roots}) if isinstance(case, PointCase) else case
    values = problem.describe_values(shown.describe(), violation.left, violation.right)
    example = Example(values=values, violation=violation, agent=problem.agent)
    names = {str(each): to_latex(each) for each in symbols_of(*written, *q.PARAMETERS)}
    if isinstance(case, PointCase):
        example.given = list(_assignments(case, names, roots, example.omitted))
        return example
    instance, mdp = case.instance, case.instance.mdp
    history = case.history if isinstance(case, MdpCase) else cell and cell.history
    sizes = {"S": mdp.n_states, "A": mdp.n_actions, "H": mdp.horizon}
    parameters = {
        name: v
        for name, v in instance.parameters.items()
        if name != EPISODES or q.episodes.term in problem.inputs or not history
    }
    example.given = [
        _assignment(name, names, value) for name, value in (sizes | parameters).items() if value or name != EPISODES
    ]
    example.ties = instance.ties if problem.plan else None
    if mdp.n_states * mdp.n_actions <= MOST_PAIRS:
        example.mdp, example.model = tables.to_data(mdp), case_tables.model(mdp)
    else:
        example.omitted.append("the MDP")
    if history:
        example.episodes = history.length
        example.is_sampled = bool(problem.plan) and (case.is_sampled if isinstance(case, MdpCase) else True)
        example.history, example.order = case_tables.episodes(history, mdp, example.omitted)
    return example


def _around(relation: Expression, claim: Claim, expand: Callable[[Expression], Expression]) -> list[Expression]:
    """The relation, and the premises under which it is asserted."""
    holding = (each for each in claim.statements if expand(each.relation).mentions(relation))
    return [relation, *(expand(premise) for each in holding for premise in each.given)]


def _terms(claim: Claim, relation: Expression, cell: FailingCell) -> list[WorkedTerm]:
    """Both sides, their summands, and whatever in those a reader cannot see at a glance."""
    lowered, condition = _lowering(claim, relation, cell), cell.sheet.condition
    is_comparison = relation.op in ("lt", "le", "eq", "gt", "ge")
    sides = condition.as_typed(condition.left, condition.right)
    if is_comparison and any(lowered(typed) is not side for typed, side in zip(relation.args, sides, strict=True)):
        return []
    known = {*canonical.inputs_of(*condition.parts), *canonical.free_inputs(condition.violated)}
    found, seen = list[WorkedTerm](), set[Term]()

    def visit(each: Expression, depth: int, is_shown: bool) -> None:
        term = lowered(each)
        is_plain = term.op == "const" or (each.op == "symbol" and not term.axes) or term.sort == "truth"
        if not canonical.free_inputs(term) <= known or term.axes & ~condition.violated.axes:
            return
        is_new = not is_plain and term not in seen and (is_shown or each.op not in _ROUTINE) and depth <= DEEPEST
        if is_new or (is_shown and not depth):
            value = case_tables.readable(show(cell.value(term)), short=bool(depth))
            found.append(WorkedTerm(formula=typeset(claim, each), value=value, depth=depth))
            seen.add(term)
        for part, is_summand in _inside(each):
            visit(part, depth + (is_new or not depth), is_summand and (is_new or not depth))

    for side in relation.args if is_comparison else [relation]:
        visit(side, 0, is_comparison)
    deepest = next((depth for depth in range(DEEPEST, 0, -1) if sum(e.depth <= depth for e in found) <= MOST_TERMS), 0)
    return [each for each in found if each.depth <= deepest]


def _inside(formula: Expression) -> list[tuple[Expression, bool]]:
    """The parts that are read in the same cell, each with whether it is a summand."""
    if formula.op in ("add", "sub"):
        first, *others = formula.args
        return [
            *(_inside(first) if first.op in ("add", "sub") else [(first, True)]),
            *((each, True) for each in others),
        ]
    if formula.op == "definition":
        is_spelled = formula.value.listed or formula.value.text.startswith(("Var", "(Phat")) or formula.value.presumes
        meaning = formula.args[0]
        return _inside(meaning) if is_spelled else []
    is_pointwise = formula.op in OPERATORS and OPERATORS[formula.op].pointwise
    return [(each, False) for each in formula.args] if is_pointwise else []


def _lowering(claim: Claim, relation: Expression, cell: FailingCell) -> Callable[[Expression], Term]:
    """The index of an `every` has become one of the cell's."""
    ranging = cell.sheet.values.indices if isinstance(cell.sheet.values, Point) else {}
    by_name = {str(each).removeprefix(RANGING): each for each in ranging}
    indices = {
        each.term: by_name[str(each)] for each in parts(relation) if each.op == "symbol" and str(each) in by_name
    }

    def lowered(formula: Expression) -> Term:
        term = canonical.substitute(formula.term, indices)
        return claim.indexer.term(term) if claim.indexer else term

    return lowered


def _roots(problem: Problem, case: PointCase) -> dict[str, str]:
    """How to show each number that the case lists to a few digits only."""
    return {
        root.name: f"about {float(case.values[root.name]):.6g} (the exact solution of its premise)"
        for root in Completion(problem, case).roots
    }


def _assignments(
    case: PointCase, names: Mapping[str, str], roots: Mapping[str, str], omitted: list[str]
) -> Iterator[Typeset]:
    families: dict[tuple[str, int], dict[tuple[int, ...], Fraction]] = {}
    for name, value in case.values.items():
        if place := place_of(name):
            families.setdefault((place[0], len(place[1])), {})[place[1]] = value
        elif name in roots:
            latex = rf"{names.get(name) or latex_of_name(name)} = \text{{{roots[name]}}}"
            yield Typeset(text=f"{name} = {roots[name]}", latex=latex)
        elif isinstance(value, tuple) and len(value) > MOST_ENTRIES:
            omitted.append(f"the {len(value):,} entries of {name}")
        else:
            yield _assignment(name, names, value)
    for (name, _), entries in families.items():
        if len(entries) > MOST_ENTRIES:
            omitted.append(f"the {len(entries):,} entries of {name}")
        else:
            yield from _family(name, entries)


def _family(name: str, entries: Mapping[tuple[int, ...], Fraction]) -> Iterator[Typeset]:
    """A list for each value of all its indices but the last, unless it is sparse."""
    rows: dict[tuple[int, ...], dict[int, Fraction]] = {}
    for place, value in sorted(entries.items()):
        rows.setdefault(place[:-1], {})[place[-1]] = value
    for first, row in rows.items():
        is_dense = len(row) > 1 and max(row) - min(row) + 1 == len(row)
        for last, shown in [(f"{min(row)}..{max(row)}", tuple(row.values()))] if is_dense else row.items():
            indices = ", ".join(map(str, (*first, last)))
            label = f"{name}[{indices}]"
            yield _assignment(label, {label: subscripted(latex_of_name(name), indices)}, shown)


def _assignment(name: str, names: Mapping[str, str], value: Any) -> Typeset:
    entries = value if isinstance(value, tuple) else (value,)
    text, latex = ", ".join(map(str, entries)), r",\ ".join(map(_latex, entries))
    text, latex = (f"({text})", f"({latex})") if isinstance(value, tuple) else (text, latex)
    return Typeset(text=f"{name} = {text}", latex=f"{names.get(name) or latex_of_name(name)} = {latex}")


def _latex(number: Fraction | int) -> str:
    """A long run of zeros is a power of ten."""

    def whole(value: int) -> str:
        digits = str(value).rstrip("0")
        zeros = len(str(value)) - len(digits)
        return str(value) if zeros < 6 else f"10^{{{zeros}}}" if digits == "1" else rf"{digits} \cdot 10^{{{zeros}}}"

    above, below = abs(number.numerator), number.denominator
    return "-" * (number < 0) + (whole(above) if below == 1 else rf"\frac{{{whole(above)}}}{{{whole(below)}}}")
