"""What a term means as a formula: its value at a cell of a run, or at an outcome of a distribution.

A term that has no formula raises `Declined`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from auditor.logic import matrices, runs
from auditor.logic.built_ins import INFINITY, OPERATIONS, QUANTITIES, STATE_NUMBERS
from auditor.logic.cells import NOWHERE, Cell
from auditor.logic.formulas import TRUE, Formula, conjunction, factors, function, lift, recursion, summands, variable
from auditor.logic.notation import entry, fold, indicator, length, series, where, whole_power
from auditor.logic.runs import A, H, O, P, S, W
from auditor.logic.sorts import HISTORY, INTEGER, REAL, Sort
from auditor.terms import canonical
from auditor.terms.axes import Axis, cell_axes, in_order
from auditor.terms.canonical import Term
from auditor.terms.operators import POINTWISE, Declined
from auditor.theory.counts import visited_successor
from auditor.theory.run_state import POLICY, Q_VALUE, START_STATE, VALUE


@dataclass(frozen=True, eq=False)
class Meaning:
    """Translates terms: ``meaning(term, cell)`` is the formula of the term's value at the cell.

    ``known`` says what some inputs stand for: the named constants, and the agent's V and Q. A claim ``of_a_law`` is
    about numbers or one distribution, and has no MDP. ``eigenvalues`` has the size and the matrix of each variable
    that it has made for a least eigenvalue.
    """

    known: Mapping[Term, Term] = field(default_factory=dict)
    layered: bool = False
    of_a_law: bool = False
    eigenvalues: dict[Formula, tuple[Formula, Formula]] = field(default_factory=dict)
    _recursions: dict[Term, Formula] = field(default_factory=dict)

    def __call__(self, term: Term, cell: Cell = NOWHERE) -> Formula:
        return _formula_of(self, term, cell)

    def indices(self, axes: Axis) -> list[Axis]:
        """The indices of a table with these axes, in order. In a layered MDP, the state gives the step."""
        if self.of_a_law:
            return in_order(axes)
        return in_order(axes & Axis.EPISODE | cell_axes(axes, layered=False))

    def is_at(self, step: Formula, state: Formula) -> Formula:
        """That a state exists at a step."""
        return runs.layer(state).equals(step) if self.layered else TRUE

    def unknown(self, table: Term) -> Formula:
        """The variable for a parameter or a free table. Its origin tells apart different inputs of one name."""
        given, indices = table.value, self.indices(table.axes)
        sort = (*_integers(indices), table.sort) if indices else table.sort
        return variable(given.name, sort, f"{given.own} {int(given.axes)} {given.sort}")

    def ending(self, term: Term, cell: Cell) -> Formula:
        """The value at a step that may be the one after the last, where every table over the steps is 0."""
        values = {}
        for part in canonical.outermost([term], lambda part: part.op not in POINTWISE or _is_zero(part)):
            values[part] = self(part, cell)
            is_a_table = cell_axes(part.axes, self.layered) & Axis.STEP and part is not canonical.STEP
            is_zero_already = part.op in ("backward", "self") or part is VALUE
            if is_a_table and not is_zero_already:
                values[part] *= indicator(cell.step < H)
        return self(term, replace(cell, bound=values))

    def recursion(
        self, term: Term, sorts: Sequence[Sort], base: Callable[..., Formula], step: Callable[..., Formula]
    ) -> Formula:
        """The recursion that defines a term, with further arguments of these sorts. It is built only once."""
        if term not in self._recursions:
            earlier = (*sorts, term.sort)
            self._recursions[term] = recursion(function(sorts, base), function([earlier, INTEGER, *sorts], step))
        return self._recursions[term]

    @property
    def recursions_over_steps(self) -> list[Formula]:
        """Those of the recursions that it has built which go over the steps, as values do."""
        return [table for term, table in self._recursions.items() if term.op in ("backward", "forward")]


@lru_cache(1 << 12)
def _formula_of(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    if term in cell.bound:
        return cell.bound[term]
    if _is_zero(term):
        return lift(0)
    if term.op not in _TRANSLATIONS:
        raise Declined(term.op)
    return _TRANSLATIONS[term.op](meaning, term, cell)


def _is_zero(term: Term) -> bool:
    """Whether it is a product with 0. Such a product with an index is how a value is spread over a range."""
    return term.op == "mul" and canonical.operands_of("mul", term)[0] is canonical.ZERO


def _integers(indices: Sequence[object]) -> list[Sort]:
    return [INTEGER for _ in indices]


# Numbers


def _constant(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    return lift(term.value) if abs(term.value) < math.inf else INFINITY


def _pointwise(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """An operator that acts on one cell alone. A whole power of anything but a plain number is a product."""
    if term.op in ("lt", "le") and term.args[0] is canonical.ZERO and _is_an_eigenvalue(-term.args[1]):
        return _definiteness(meaning, term, cell)
    args = [meaning(arg, cell) for arg in term.args]
    if term.op == "pow" and term.args[0].op != "const" and args[1].sort == INTEGER:
        return whole_power(*args)
    return OPERATIONS[term.op](*args)


def _input(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """A named constant, a built-in quantity, a table of the run, a parameter or a free table."""
    if term in meaning.known:
        return meaning(meaning.known[term], cell)
    if term in QUANTITIES:
        return QUANTITIES[term](cell)
    if term in STATE_NUMBERS and not meaning.layered:
        return STATE_NUMBERS[term](cell)
    if term in STATE_NUMBERS or term in (VALUE, Q_VALUE):
        raise Declined(f"{term} here")
    if term.rule:
        return _table_of_the_run(meaning, term, cell)
    if term.axes:
        return meaning.unknown(term)(*cell.along(meaning.indices(term.axes)))
    return meaning.unknown(term)


def _entry(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """A family is a variable that takes integers."""
    family = variable(term.value.name, (*_integers(term.args), term.sort), f"family {term.value.sort}")
    indices = [meaning(index, cell) for index in term.args]
    if any(index.sort == REAL for index in indices):
        raise Declined("a determinant as an index")
    return family(*indices)


def _series(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """The sum, product, minimum or maximum as an integer runs from its first value to its last."""
    if term.value == "determinant":
        return matrices.determinant(*square_of(meaning, term, cell))
    if term.value == "eigenvalue":
        return _largest_eigenvalue(meaning, term, cell)
    body, index, *limits = term.args
    first, last = (meaning(limit, cell) for limit in limits)
    if term.value not in ("add", "mul", "min", "max") or REAL in (first.sort, last.sort):
        raise Declined("a row by itself, or a limit that is no integer")
    return fold(term.value, last - first + 1, lambda place: meaning(body, cell.binding({index: first + place})))


# Matrices


def square_of(meaning: Meaning, term: Term, cell: Cell) -> tuple[Formula, Formula]:
    """The size and the entries of the matrix whose determinant or largest eigenvalue this term is."""
    inner, row, first, last = term.args
    if inner.op != "series" or inner.value != "row" or inner.args[2:] != (canonical.ONE, last):
        raise Declined("a matrix that is not square")
    body, column = inner.args[:2]
    size = meaning(last, cell)
    if first is not canonical.ONE or size.sort == REAL or row in canonical.free_inputs(last):
        raise Declined("a matrix that is not square")
    return size, function([INTEGER, INTEGER], lambda i, j: meaning(body, cell.binding({row: i + 1, column: j + 1})))


def _is_an_eigenvalue(term: Term) -> bool:
    return term.op == "series" and term.value == "eigenvalue"


def _negated_square(meaning: Meaning, term: Term, cell: Cell) -> tuple[Formula, Formula]:
    """The largest eigenvalue of a matrix is minus the least of this one."""
    size, matrix = square_of(meaning, term, cell)
    return size, function([INTEGER, INTEGER], lambda i, j: -matrix(i, j))


def _definiteness(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """That a least eigenvalue is above 0, or at least 0. This needs no variable, so the matrix may read any index."""
    size, matrix = _negated_square(meaning, -term.args[1], cell)
    return matrices.is_above_zero(size, matrix) if term.op == "lt" else matrices.is_at_least(size, matrix, 0)


def _largest_eigenvalue(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """A variable, which a hypothesis of the goal defines. It is one number, so the matrix must be one matrix."""
    if term.axes or not canonical.free_inputs(term).isdisjoint(cell.bound):
        raise Declined("an eigenvalue of a matrix that changes with an index")
    square = _negated_square(meaning, term, NOWHERE)
    if any(name.sort == HISTORY for part in square for name in part.free):
        raise Declined("an eigenvalue of a matrix that changes with the run")
    least = matrices.least_eigenvalue(*square)
    if square != _negated_square(meaning, term, cell) or meaning.eigenvalues.setdefault(least, square) != square:
        raise Declined("this eigenvalue")
    return -least


# Sums, minima and maxima over the cells of an MDP. The term's value says which of the three it is.


def _over_successors(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """Over the outcomes of a distribution, or over the next states that are possible."""
    (body,) = term.args
    if meaning.of_a_law:
        return fold(term.value, O, lambda outcome: meaning(body, replace(cell, successor=outcome)))
    if picked := _picked_by(term, canonical.SUCCESSOR, visited_successor.term):
        return _at_the_visited_successor(meaning, picked, cell)

    def term_at(successor: Formula) -> Formula:
        value, probability = meaning(body, replace(cell, successor=successor)), P(cell.state, cell.action, successor)
        if term.value == "add":
            return only_if_possible(value, probability)
        # An impossible state repeats the value at a possible one, which changes no minimum or maximum.
        possible = runs.to(cell.state, cell.action, 0)
        return where(probability > 0, value, meaning(body, replace(cell, successor=possible)))

    return fold(term.value, S, term_at)


def only_if_possible(value: Formula, probability: Formula) -> Formula:
    """The value where the probability is positive, and otherwise 0. A multiple of the probability is so already."""
    total = lift(0)
    for monomial, coefficient in summands(value):
        summand = monomial * coefficient
        total += summand if probability in factors(monomial) else summand * indicator(probability > 0)
    return total


def _at_the_visited_successor(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """The value at the state to which this episode moved at this step, or 0 if the cell's pair cannot lead there."""
    visited = _visited(cell, cell.step)
    is_that_pair = visited.state is cell.state and visited.action is cell.action
    is_possible = TRUE if is_that_pair else P(cell.state, cell.action, visited.successor) > 0
    return indicator(is_possible) * meaning(term, replace(cell, successor=visited.successor))


def _over_actions(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    if picked := _picked_by(term, canonical.ACTION, POLICY):
        return meaning(picked, replace(cell, action=meaning(POLICY, cell)))
    return fold(term.value, A, lambda action: meaning(term.args[0], replace(cell, action=action)))


def _over_first_layer(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """Over the states that exist at step 0."""
    first = replace(cell, step=lift(0))
    if picked := _picked_by(term, canonical.STATE, START_STATE):
        return meaning(picked, replace(first, state=runs.start(first.history)))
    if term.value != "add":
        raise Declined("an extreme over the first layer")

    def term_at(state: Formula) -> Formula:
        return indicator(meaning.is_at(first.step, state)) * meaning(term.args[0], replace(first, state=state))

    return series(S, term_at)


def _over_states(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """Over the steps, the states or both: those on which the body depends."""
    (body,) = term.args
    if meaning.layered and body.axes & Axis.STATE:
        return fold(term.value, S, lambda state: meaning(body, replace(cell, step=runs.layer(state), state=state)))

    def within_a_step(at: Cell) -> Formula:
        if body.axes & Axis.STATE:
            return fold(term.value, S, lambda state: meaning(body, replace(at, state=state)))
        return meaning(body, at)

    if body.axes & Axis.STEP:
        return fold(term.value, H, lambda step: within_a_step(replace(cell, step=step)))
    return within_a_step(cell)


def _picked_by(term: Term, index: Term, choice: Term) -> Term | None:
    """The x in a sum over an index of "x if the index is the choice, else 0".

    Such a sum is x at the choice, since the policy's action, the start state and the state reached are always in range.
    """
    (body,) = term.args
    if term.value != "add" or body.op != "where":
        return None
    condition, picked, otherwise = body.args
    is_a_pick = otherwise is canonical.ZERO and condition in (index.equals(choice), choice.equals(index))
    return picked if is_a_pick else None


# Recursions over the steps


def _next(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """The value at the next step and the next state."""
    return meaning.ending(term.args[0], replace(cell, step=cell.step + 1, state=cell.successor))


def _self(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """The recursion that is being defined."""
    if cell.recursion is None:
        raise Declined("a reference to a recursion from outside it")
    return cell.recursion(cell)


def _backward(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """0 at the step H. At each earlier step it is the body, which reads the recursion at the step after."""
    body = partial(meaning, term.args[0])
    return _over_steps(meaning, term, cell, step_at=lambda depth: H - depth, base=lambda at: lift(0), body=body)


def _forward(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """The first operand at step 0. At each later step, the sum of the second over the moves that lead to the state."""
    initial, flow = term.args

    def inflow(at: Cell) -> Formula:
        def from_pair(state: Formula, action: Formula) -> Formula:
            is_a_move = meaning.is_at(at.step - 1, state) & (P(state, action, at.state) > 0)
            move = replace(at, step=at.step - 1, state=state, action=action, successor=at.state)
            return indicator(is_a_move) * meaning(flow, move)

        return series(S, lambda state: series(A, lambda action: from_pair(state, action)))

    def at_first(at: Cell) -> Formula:
        return meaning(initial, replace(at, step=lift(0)))

    return _over_steps(meaning, term, cell, step_at=lambda depth: depth, base=at_first, body=inflow)


def _over_steps(
    meaning: Meaning,
    term: Term,
    cell: Cell,
    step_at: Callable[[Formula], Formula],
    base: Callable[[Cell], Formula],
    body: Callable[[Cell], Formula],
) -> Formula:
    """A table over steps and states, as a recursion of the logic: ``base`` at the depth 0, and ``body`` at any other.

    ``step_at`` takes a depth to its step. It is its own inverse, so it also takes a step to its depth.
    A table that changes during the run also takes the history before the episode, and the number of episodes in that.
    """
    changes = bool(term.axes & Axis.EPISODE)
    sorts = [HISTORY, INTEGER, INTEGER] if changes else [INTEGER]

    def arguments_at(at: Cell) -> list[Formula]:
        return [at.history, at.episodes_before, at.state] if changes else [at.state]

    def cell_at(*arguments: Formula) -> Cell:
        history, episodes_before, state = arguments if changes else (None, None, *arguments)
        return Cell(episodes_before, state=state, history=history, run=history)

    def step(earlier: Formula, depth: Formula, *arguments: Formula) -> Formula:
        def itself(at: Cell) -> Formula:
            if at.step is not step_at(depth - 1):
                raise Declined("a recursion that reads itself at another step")
            return earlier(*arguments_at(at))

        return body(replace(cell_at(*arguments), step=step_at(depth), recursion=itself))

    table = meaning.recursion(term, sorts, lambda *arguments: base(cell_at(*arguments)), step)
    return table(step_at(cell.step), *arguments_at(cell))


# What depends on the run


def _table_of_the_run(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """A table as it stands when the episode begins. It is a recursion on the length of the history.

    With no history, each entry has its initial value. Each outcome replaces the entry of the cell that it visits by
    the update. In that, `PREVIOUS` is the old entry, and all else is as it stood when that episode began.
    """
    assert term.rule
    initial, update = term.rule
    axes = meaning.indices(term.axes & ~Axis.EPISODE)

    def base(_history: Formula, *indices: Formula) -> Formula:
        return meaning(initial, Cell.of(axes, indices))

    def step(earlier: Formula, _length: Formula, history: Formula, *indices: Formula) -> Formula:
        before = runs.parent(history)
        old, beginning = earlier(before, *indices), runs.beginning_of(before)
        then = Cell(runs.episode_of(before), runs.step_of(before), history=beginning, run=beginning)
        visited = then.binding({canonical.PREVIOUS: old}).visiting(before, runs.last(history))
        is_visited = conjunction(
            visited_index.equals(index) for visited_index, index in zip(visited.along(axes), indices, strict=True)
        )
        return where(is_visited, meaning(update, visited), old)

    table = meaning.recursion(term, [HISTORY, *_integers(axes)], base, step)
    return table(length(cell.history), cell.history, *cell.along(axes))


def _visited(cell: Cell, step: Formula) -> Cell:
    """The cell that this episode visits at a step."""
    if cell.run is not W:
        raise Declined("this episode's trajectory inside a recursion or a table")
    outcome = entry(W, H * cell.episodes_before + step)
    return replace(cell, step=step).visiting(runs.moment(cell.episodes_before, step), outcome)


def _over_visits(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """The sum, minimum or maximum over the cells that this episode visits."""
    return fold(term.value, H, lambda step: meaning(term.args[0], _visited(cell, step)))


def _written(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """What this step of this episode puts into a table. The old entry counts the episode's earlier steps too."""
    table, update = term.args
    visited = _visited(cell, cell.step)
    if canonical.PREVIOUS in canonical.walk(update):
        just_before = replace(visited, history=runs.moment(cell.episodes_before, cell.step))
        visited = visited.binding({canonical.PREVIOUS: meaning(table, just_before)})
    return meaning(update, visited)


def _running(meaning: Meaning, term: Term, cell: Cell) -> Formula:
    """The sum, minimum or maximum over the episodes so far, with this one."""
    return fold(term.value, cell.episodes_before + 1, lambda before: meaning(term.args[0], cell.in_episode(before)))


_TRANSLATIONS: dict[str, Callable[[Meaning, Term, Cell], Formula]] = {
    **dict.fromkeys(OPERATIONS, _pointwise),
    "const": _constant,
    "input": _input,
    "entry": _entry,
    "series": _series,
    "over_successors": _over_successors,
    "over_actions": _over_actions,
    "over_first_layer": _over_first_layer,
    "over_states": _over_states,
    "next": _next,
    "self": _self,
    "backward": _backward,
    "forward": _forward,
    "over_visits": _over_visits,
    "written": _written,
    "running": _running,
}
"""For each operator of terms that has a formula, the function that gives it."""
