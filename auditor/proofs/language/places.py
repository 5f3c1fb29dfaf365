"""The cells that a statement reads. A fact about every cell is needed at those, and at no others.

A place gives a value to some of the variables by which all lines call the episode, the step, the state, the action and
the next state. It may also give values to other variables of a fact.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import TypeAlias

from auditor.logic import runs
from auditor.logic.formulas import Formula, lift, variable
from auditor.logic.notation import entry
from auditor.logic.runs import A, E, H, O, S, W
from auditor.logic.sorts import INTEGER
from auditor.proofs.language.known import peeled
from auditor.proofs.language.translation import INDICES

Place: TypeAlias = Mapping[Formula, Formula]

EPISODE, STEP, STATE, ACTION, SUCCESSOR = INDICES.values()

_SIZES = [(EPISODE, E), (STEP, H), (STATE, S), (ACTION, A), (SUCCESSOR, S), (SUCCESSOR, O)]


def reached(place: Place, is_read: Callable[[Formula], bool], *, is_layered: bool) -> Iterator[Place]:
    """The places that one leads to: its next state, and the start, the visited pair or the policy's action if read."""
    episode, step = place.get(EPISODE), place.get(STEP)
    if SUCCESSOR in place:
        yield _at_a_node(place, None if step is None else step + 1, place[SUCCESSOR])
    if is_layered and STATE in place and step is None:
        yield {**place, STEP: runs.layer(place[STATE])}
    if episode is None:
        return
    if is_read(start := runs.start(runs.moment(episode))):
        yield _at_a_node(place, lift(0), start)
    if step is None:
        return
    before = runs.moment(episode, step)
    if is_read(state := runs.state_of(before)) and place.get(STATE) is not state:
        pair = {**_at_a_node(place, step, state), ACTION: runs.action_of(before)}
        yield pair
        if is_read(successor := runs.to(state, pair[ACTION], entry(W, H * episode + step))):
            yield {**pair, SUCCESSOR: successor}
    if (chosen := policy_at(place)) is not None and is_read(chosen):
        yield {**_at_a_node(place, step, place[STATE]), ACTION: chosen}


def policy_at(place: Place) -> Formula | None:
    """The policy's action, if the place has an episode, a step and a state."""
    if not place.keys() >= {EPISODE, STEP, STATE}:
        return None
    return runs.policy(runs.moment(place[EPISODE]), place[EPISODE], place[STEP], place[STATE])


def within(place: Place, size: Formula, index: Formula) -> Iterator[Place]:
    """The places that an index of a range of this size may stand for."""
    if size in (S, O):
        yield {**place, SUCCESSOR: index}
    if size is S:
        yield _at_a_node(place, place.get(STEP), index)
        yield _at_a_node(place, None, index)
    if size is A:
        yield {**{key: value for key, value in place.items() if key is not SUCCESSOR}, ACTION: index}
    if size is H:
        yield {**{key: value for key, value in place.items() if key not in (STATE, ACTION, SUCCESSOR)}, STEP: index}
    if EPISODE in place and size is place[EPISODE] + 1:
        yield {**place, EPISODE: index}


def values_within(place: Place, size: Formula) -> list[Formula]:
    """The place's own indices that may lie in a range of this size."""
    found = [place[index] for index, own in _SIZES if size is own and index in place]
    return [*found, place[EPISODE]] if EPISODE in place and size is place[EPISODE] + 1 else found


def _at_a_node(place: Place, step: Formula | None, state: Formula) -> Place:
    others = {key: value for key, value in place.items() if key not in (STEP, ACTION, SUCCESSOR)}
    return {**others, STATE: state} if step is None else {**others, STEP: step, STATE: state}


@lru_cache(1 << 12)
def indices_of(statement: Formula) -> tuple[Formula, ...]:
    """The indices of the cell that a statement about all values goes over, if their ranges tell them all."""
    if statement.op != "all" or any(sort != INTEGER for sort in statement.args[0].sort[:-1]):
        return ()
    variables = [variable(str(number), INTEGER, "end") for number in range(len(statement.args[0].sort) - 1)]
    bounds, _ = peeled(statement.args[0](*variables))
    found: list[Formula] = []
    for own in variables:
        fitting = (index for index, size in _SIZES if (own < size) in bounds and index not in found)
        if (index := next(fitting, None)) is None:
            return ()
        found.append(index)
    return tuple(found)


@lru_cache(1 << 14)
def calls_in(formula: Formula) -> frozenset[Formula]:
    """The entries of tables that a formula reads, inside its sums and extremes too."""
    if is_a_table(formula):
        return frozenset()
    inner = frozenset[Formula]().union(*map(calls_in, formula.args))
    return inner | {formula} if formula.op == "call" and not formula.loose else inner


@lru_cache(1 << 14)
def tables_in(formula: Formula) -> frozenset[Formula]:
    """The families, tables and recursions that a formula reads."""
    return frozenset([formula]) if is_a_table(formula) else frozenset[Formula]().union(*map(tables_in, formula.args))


def is_a_table(formula: Formula) -> bool:
    """A product or an extreme over a range is none, although it is a recursion."""
    is_a_variable = formula.op == "variable" and isinstance(formula.sort, tuple)
    return is_a_variable or (formula.op == "recursion" and len(formula.sort) > 2)
