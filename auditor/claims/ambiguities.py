"""Statements that read as one thing and would mean another. Each is refused with the fix."""

from collections.abc import Iterable
from itertools import product

from auditor.claims import entailment
from auditor.claims.declaration import Declaration
from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.axes import CELL
from auditor.terms.canonical import ACTION, STATE, STEP, ZERO, Term
from auditor.terms.expressions import INFINITY, Expression, parts
from auditor.terms.printing import quoted
from auditor.theory import quantities as q
from auditor.theory.conditions import Span, conditions_of
from auditor.theory.definitions import IN_STATE, reads_any_successor
from auditor.theory.laws import averaged

_OVER_ALL_STATES = ("over_first_layer", "over_states", "forward")
_CAN_HAPPEN = (ZERO < q.probability.term, ~q.probability.term.equals(0))


def check_readings(claim: Declaration) -> None:
    """Raises `DeclarationError` at the first statement that would not mean what it seems to."""
    for statement in claim.assumptions:
        _check_is_about_the_mdp(statement.implication)
        _check_limits_are_whole(statement.implication)
    for relation in (statement.relation for statement in (*claim.assumptions, *claim.statements)):
        if relation.term in _CAN_HAPPEN:
            raise DeclarationError(
                f"{quoted(relation)} always holds, since `probability` goes over the next states that are possible; "
                "to say that all are, write support == n_states"
            )
    has_steps = claim.indexer.has_steps if claim.indexer else not claim.is_about_numbers
    if has_steps:
        _check_start(claim)
    _check_means(claim)
    _check_premises_on_entries(claim)
    _check_premises_on_bound_indices(claim)
    if claim.indexer:
        _check_successors(claim)
    elif claim.problems[0].layered:
        _check_states_of_layers(claim)


def _check_is_about_the_mdp(premise: Expression) -> None:
    """Refuse a premise on the indices alone. `assuming` holds in every cell, so it would only shrink the MDP."""
    tables = [part for part in canonical.in_the_same_cell(premise.term) if part.axes & CELL]
    if tables and all(table in (STEP, STATE, ACTION) for table in tables):
        raise DeclarationError(
            f"`assuming` would ask {quoted(premise)} of every step, state and action; to speak only of those at "
            "which it holds, move it to `given`, and to restrict the MDPs, use horizon, n_states or n_actions"
        )


def _check_limits_are_whole(premise: Expression) -> None:
    """Refuse a premise with a range whose limit may be no integer. It would silently leave those cases out."""
    limits = (limit for part in parts(premise) if part.op == "series" for limit in part.args[2:])
    for limit in limits:
        is_a_power = limit.op == "pow" and all(operand.term.sort == "integer" for operand in limit.args)
        if limit.term.sort != "integer" and limit is not INFINITY and not is_a_power:
            raise DeclarationError(
                f"a range in the premise {quoted(premise)} ends at {quoted(limit)}, which may be no integer; "
                'put it in floor(...), or make its symbols with integers("n")'
            )


def _check_start(claim: Declaration) -> None:
    """Refuse a statement that reads the start distribution at every step. That is 0 after the first."""
    start = q.start_probability.term
    for statement in (*claim.statements, *claim.assumptions):
        whole = statement.implication.term
        ends = canonical.outermost([whole], lambda part: part is start or part.op in _OVER_ALL_STATES)
        if start in ends and STEP not in canonical.in_the_same_cell(whole):
            raise DeclarationError(
                f"{quoted(statement.relation)} is about every step, and start_probability is 0 after the first; "
                "write when(step == 0, ...), or use from_start(...)"
            )


def _check_means(claim: Declaration) -> None:
    """Refuse the mean of plain symbols, which were probably taken for random variables."""
    for value, _ in filter(None, map(averaged, parts(*claim.own_formulas))):
        symbols = canonical.inputs_of(value.term)
        is_fixed = all(map(claim.problems[0].is_constant, symbols)) and not _entries(value.term)
        if not is_fixed and not canonical.axes_of(canonical.walk(value.term)):
            raise DeclarationError(
                f'nothing in {quoted(value)} is random; make a random variable with random_variable("X"), '
                "or leave the mean of a plain number out"
            )


def _check_successors(claim: Declaration) -> None:
    """Refuse a statement about every next state that does not say whether it means the impossible ones too."""
    for statement in claim.statements:
        if reads_any_successor(statement.implication.term):
            raise DeclarationError(
                f"{quoted(statement.relation)} is about every state that could be next, even with chance 0; "
                "say which you mean, with when(M.probability > 0, ...) or when(M.probability >= 0, ...)"
            )


def _check_states_of_layers(claim: Declaration) -> None:
    """Refuse a state that is named by its number in a layered MDP."""
    for part in parts(*claim.own_formulas):
        if part.op == "definition" and part.value.text == IN_STATE:
            raise DeclarationError(
                f"each step of a layered MDP numbers its states from 0, so {quoted(part)} names no one state; "
                "use from_start(...), or restrict the claim with `given`"
            )


def _check_premises_on_entries(claim: Declaration) -> None:
    """Refuse a premise such as z[k] >= 0 that is about one entry, where it seems to be about all."""
    ranges = [part for part in parts(*claim.own_formulas) if part.op == "series"]
    bound = {part.args[1].term for part in ranges}
    limits = {symbol for part in ranges for limit in part.args[2:] for symbol in canonical.free_inputs(limit.term)}
    for statement in claim.statements:
        premises = [*(premise.implication for premise in claim.assumptions), *statement.given]
        particular = (limits | _bounded_on_both_sides(claim, statement.given)) - bound
        known = {entry for premise in premises for entry in _entries(premise.term)}
        others = {entry.value for entry in _entries(statement.relation.term) if entry not in known}
        for premise in premises:
            for index, family in _lone_entries(premise.term):
                if family in others and index not in particular and not claim.problems[0].is_constant(index):
                    raise DeclarationError(
                        f"the premise {quoted(premise)} is about one {index}, and the claim reads other entries of "
                        f"{family.name}; to state it for each {index}, write every(..., {index}, first, last), and "
                        f"to mean one, give it a letter that no range uses, and bounds on both sides"
                    )


def _check_premises_on_bound_indices(claim: Declaration) -> None:
    """Refuse a premise that seems to narrow a range, which it stands outside of. It may repeat the range."""
    conclusions = [statement.relation for statement in claim.statements]
    free = {symbol for conclusion in conclusions for symbol in canonical.free_inputs(conclusion.term)}
    ranges = [
        Span(*(operand.term for operand in part.args[1:]))
        for part in parts(*conclusions)
        if part.op == "series" and part.args[1].term not in free
    ]
    guards = [guard for statement in claim.statements for guard in statement.given]
    premises = [*(statement.implication for statement in claim.assumptions), *guards]
    for premise, span in product(premises, ranges):
        if span.bound not in canonical.free_inputs(premise.term):
            continue
        others = [other.term for other in premises if span.bound not in canonical.free_inputs(other.term)]
        others += [other.guard for other in ranges if other.bound is not span.bound]
        if not entailment.follows(premise.term, [span.guard, *others]):
            raise DeclarationError(
                f"the premise {quoted(premise)} does not reach the {span.bound} that a range of the claim binds; put "
                f"it inside, as in every(when(..., ...), {span.bound}, first, last), or give one of them another letter"
            )


def _entries(term: Term) -> list[Term]:
    return [part for part in canonical.walk(term) if part.op == "entry"]


def _lone_entries(premise: Term) -> Iterable[tuple[Term, canonical.Key]]:
    """The free indices at which a premise reads a family, unless it compares that entry with the others."""
    entries, free = _entries(premise), canonical.free_inputs(premise)
    indices = {entry: canonical.free_inputs(entry) & free for entry in entries}
    for entry in entries:
        for index in sorted(indices[entry], key=repr):
            siblings = (other for other in entries if other.value == entry.value and index not in indices[other])
            if index.value.own and not any(canonical.free_inputs(other) - free for other in siblings):
                yield index, entry.value


def _bounded_on_both_sides(claim: Declaration, given: Iterable[Expression]) -> frozenset[Term]:
    """The symbols that the premises bound both from above and from below."""
    relations = [*(premise.holds for premise in conditions_of(claim.assumptions)), *(guard.term for guard in given)]
    comparisons = [
        part for relation in relations for part in canonical.operands_of("and", relation) if not _entries(part)
    ]
    above, below = set[Term](), set[Term]()
    for comparison in (part for part in comparisons if part.op in ("lt", "le", "eq")):
        smaller, larger = map(canonical.free_inputs, comparison.args)
        above |= smaller | larger if comparison.op == "eq" else smaller
        below |= smaller | larger if comparison.op == "eq" else larger
    return frozenset(above & below)
