"""The checks of notions that have a meaning only under a premise: an entry of a matrix, a size, a discount."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TypeAlias

from auditor.claims import entailment
from auditor.claims.declaration import Declaration
from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.expressions import INFINITY, Expression, expression, parts
from auditor.terms.functions import opened
from auditor.terms.graphs import reached
from auditor.terms.printing import quoted
from auditor.theory import quantities as q
from auditor.theory.conditions import Statement

# Premises that keep a number within this of a limit are taken to bound it on that side.
FAR = 10**9

Facts: TypeAlias = frozenset[Expression]
Reading: TypeAlias = tuple[Expression, Facts]
"""A formula, with what is known where it is read."""


def check_requirements(claim: Declaration) -> None:
    """Refuse an entry that may lie outside its table."""
    statements = (*claim.statements, *claim.assumptions, *claim.event_statements)
    checked = [(formula, statement.given) for statement in statements for formula in statement.parts]
    checked += [(formula, ()) for formula in claim.side_formulas]
    if not any(_has_requirements(formula) for formula, _ in checked):
        return
    premises = frozenset([*_typed_facts(claim), *_relations(claim.presumptions), q.n_states >= 1])
    for value, facts in reached([(formula, premises.union(given)) for formula, given in checked], _operands):
        if value.op == "definition" and value.value.requires:
            _check_is_met(value, facts)


def _check_is_met(value: Expression, facts: Facts) -> None:
    """Refuse a value whose required premise does not follow from the facts."""
    premise = value.args[-1]
    known = sorted((fact.term for fact in (*facts, *_instances(facts, premise))), key=attrgetter("digest"))
    if not entailment.follows(premise.term, known):
        missing = [str(part) for part in _conjuncts(premise) if not entailment.follows(part.term, known)]
        raise DeclarationError(
            f"{quoted(value)} exists only if {' and '.join(missing) or premise}, and the premises do not "
            f"say so; {value.value.requires}"
        )


def check_presumptions(claim: Declaration) -> None:
    """Refuse premises that give a discount or a size a range of their own, which reaches past the notion's."""
    facts = _typed_facts(claim)
    bounds = (bound for premise in _relations(claim.presumptions) for bound in _conjuncts(premise))
    for bound in bounds:
        if bound.term.axes or bound.mentions(q.horizon):
            continue
        for statement in claim.statements:
            if _contradicts([fact.term for fact in (*facts, *statement.given)], bound.term):
                raise DeclarationError(
                    f"this claim needs {quoted(bound)}, since a discount lies in [0, 1) and a size is at least 1; "
                    "its premises or numbers allow other values, so narrow them"
                )


def _contradicts(facts: list[Term], bound: Term) -> bool:
    """Whether the facts speak of the bound's symbols, and give them a range that reaches past it."""
    symbols = canonical.free_inputs(bound)
    plain = (part for fact in facts for part in canonical.operands_of("and", fact) if not part.axes)
    if bound in facts or (symbols and all(symbols.isdisjoint(canonical.free_inputs(fact)) for fact in plain)):
        return False
    if entailment.follows(bound, facts):
        return False
    smaller, larger = bound.args
    return entailment.follows(smaller <= larger + FAR, facts) or entailment.follows(~bound, facts)


def _typed_facts(claim: Declaration) -> list[Expression]:
    """The premises that were typed, and the values of the named constants."""
    inherited = claim.agents[0].premises if len(claim.agents) == 1 else ()
    printed = {symbol: value for symbol, value in claim.constants.items() if value is not None}
    constants = (symbol == value for symbol, value in printed.items() if isinstance(symbol, Expression))
    return [*_relations([*claim.assumptions, *inherited]), *constants]


def _relations(statements: Iterable[Statement]) -> list[Expression]:
    return [part for statement in statements for part in _conjuncts(statement.implication)]


def _conjuncts(relation: Expression) -> list[Expression]:
    return [part for arg in relation.args for part in _conjuncts(arg)] if relation.op == "and" else [relation]


def _has_requirements(formula: Expression) -> bool:
    return any(part.value.requires for part in formula.conditions)


def _reads(formula: Expression, index: Expression) -> bool:
    return index.term in canonical.free_inputs(formula.term)


def _operands(reading: Reading) -> list[Reading]:
    """The operands of a formula that has requirements, each with what is known where it is read."""
    formula, facts = reading
    if not _has_requirements(formula):
        return []
    match formula.op, formula.args:
        case "definition", [meaning, *_]:
            return [(meaning, facts)]
        case "series", [body, index, first, last]:
            return [(body, _inside_a_range(facts, index, first, last)), (first, facts), (last, facts)]
        case "where", [condition, then, otherwise]:
            return [(condition, facts), (then, facts | {condition}), (otherwise, facts | {~condition})]
        case "and", [first, second]:
            return [(first, facts), (second, facts | {first})]
        case "or", [first, second]:
            return [(first, facts), (second, facts | {~first})]
    return [(operand, facts) for operand in formula.args]


def _inside_a_range(facts: Facts, index: Expression, first: Expression, last: Expression) -> Facts:
    """What is known inside a range. Its index lies between its limits, and hides any other of that name."""
    outer = {fact for fact in facts if not _reads(fact, index)}
    ends = [(first, index >= first), (last, index <= last)]
    return frozenset(outer | {bound for end, bound in ends if not _reads(end, index)})


def _instances(facts: Iterable[Expression], premise: Expression) -> Iterator[Expression]:
    """What the facts about every index say at the indices of the families that the premise reads."""
    places = [index for part in parts(premise, shown_only=True) if part.op == "entry" for index in part.args]
    for body, index, first, last in filter(None, map(opened, facts)):
        for place in places:
            is_inside = (place >= first) & (expression(True) if last is INFINITY else place <= last)
            yield is_inside >> body.subs(index, place)
