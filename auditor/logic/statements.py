"""What one condition of a claim asserts, as a formula: that it holds in every episode and cell."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from auditor.logic import runs
from auditor.logic.cells import Cell
from auditor.logic.formulas import Formula, abstracted, conjunction
from auditor.logic.meaning import Meaning
from auditor.logic.notation import forall
from auditor.logic.runs import A, E, H, O, P, S, W
from auditor.logic.sorts import HISTORY, INTEGER, REAL
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import ENDLESS, Term
from auditor.terms.operators import Declined
from auditor.theory.conditions import Condition
from auditor.theory.run_state import Q_VALUE


def stated(meaning: Meaning, condition: Condition) -> Formula:
    """That a condition holds wherever its guard does."""
    return everywhere(meaning, condition.guard, condition.holds)


def concluded(meaning: Meaning, condition: Condition) -> Formula:
    """As `stated`, for a conclusion. One whole side of that may be a sum with no end."""
    endless = endless_series(condition.left, condition.right, condition.guard)
    if not endless:
        return stated(meaning, condition)
    series = endless[0]
    other_side = condition.right if series is condition.left else condition.left
    is_one_side = series in (condition.left, condition.right) and not endless_series(other_side, condition.guard)
    if len(endless) > 1 or series.value != "add" or not is_one_side:
        raise Declined("a series with no end, which may have no value, inside a formula")
    if condition.comparison == "eq":
        behaves = _tends_to_zero
    elif condition.comparison == "le" and series is condition.left:
        behaves = _falls_but_is_never_negative
    else:
        raise Declined("this bound on a series with no end")

    def room(cell: Cell, last: Formula) -> Formula:
        """The right side minus the left, if the sum stops at this index."""
        return meaning(condition.right - condition.left, cell.binding({ENDLESS: last}))

    return everywhere(meaning, condition.guard, condition.holds, instead=lambda cell: behaves(partial(room, cell)))


def endless_series(*roots: Term) -> list[Term]:
    """The sums, products and extremes in these terms whose range has no end."""
    return [part for part in canonical.walk(*roots) if part.op == "series" and part.args[3] is ENDLESS]


def _tends_to_zero(sequence: Callable[[Formula], Formula]) -> Formula:
    """For every error above 0 there is an m from which on the sequence is within that error of 0."""

    def is_within_from(m: Formula, error: Formula) -> Formula:
        return forall(INTEGER, lambda n: (n >= m) >> (abs(sequence(n)) <= error))

    return forall(REAL, lambda error: (error > 0) >> ~forall(INTEGER, lambda m: ~is_within_from(m, error)))


def _falls_but_is_never_negative(sequence: Callable[[Formula], Formula]) -> Formula:
    """Of the room below a bound, this says that the partial sums never fall, and never pass the bound."""
    return forall(INTEGER, lambda n: [sequence(n) >= 0, sequence(n + 1) <= sequence(n)])


def in_the_mean(meaning: Meaning, condition: Condition) -> Formula:
    """That in the last episode, the mean of the left side over all runs is at most the right side.

    Only the left side reads the run. The number of episodes is a free variable, so every episode is the last of some.
    """

    def bound_on_the_mean(cell: Cell) -> Formula:
        measured = abstracted([W], meaning(condition.left, cell))
        return runs.Expect(measured, runs.next_chance, E * H) <= meaning(condition.right, cell)

    return everywhere(meaning, condition.guard, condition.holds, instead=bound_on_the_mean, last_episode_only=True)


def greedy(meaning: Meaning) -> Formula:
    """That whatever the history, the policy takes an action with the largest Q. So every tie rule is covered."""

    def is_no_better(history: Formula, before: Formula, step: Formula, state: Formula, action: Formula) -> Formula:
        cell = Cell(before, step, state, action, history=history, run=history)
        chosen = replace(cell, action=runs.policy(history, before, step, state))
        return meaning(Q_VALUE, cell) <= meaning(Q_VALUE, chosen)

    return forall(HISTORY, INTEGER, H, S, A, is_no_better)


def everywhere(
    meaning: Meaning,
    guard: Term,
    relation: Term,
    *,
    instead: Callable[[Cell], Formula] | None = None,
    last_episode_only: bool = False,
    past_the_last_step: bool = False,
) -> Formula:
    """That the guard implies the relation, at every value of each index on which either depends.

    ``instead`` gives another formula to assert at each of those cells. ``past_the_last_step`` adds the step H.
    """
    has_layers = meaning.layered and bool((guard.axes | relation.axes) & Axis.STATE)
    ranging, indices = quantified(meaning, guard, relation)
    if last_episode_only:
        indices = [axis for axis in indices if axis is not Axis.EPISODE]
    sizes = {
        Axis.EPISODE: E,
        Axis.STEP: H + 1 if past_the_last_step else H,
        Axis.STATE: S,
        Axis.ACTION: A,
        Axis.SUCCESSOR: O if meaning.of_a_law else S,
    }

    def holds_at(*values: Formula) -> Formula:
        of_ranging, of_indices = values[: len(ranging)], values[len(ranging) :]
        cell = Cell.of(indices, of_indices).binding(dict(zip(ranging, of_ranging, strict=True)))
        cell = _with_its_past(meaning, cell, E - 1 if last_episode_only else cell.episodes_before)
        read = meaning.ending if past_the_last_step and cell.step is not None else meaning
        premises = []
        if has_layers and not past_the_last_step:
            premises.append(meaning.is_at(cell.step, cell.state))
        if cell.successor is not None and not meaning.of_a_law:
            premises.append(P(cell.state, cell.action, cell.successor) > 0)
        premises.append(read(guard, cell))
        return conjunction(premises) >> (read(relation, cell) if instead is None else instead(cell))

    return forall(*(INTEGER for _ in ranging), *(sizes[axis] for axis in indices), holds_at)


def quantified(meaning: Meaning, guard: Term, relation: Term) -> tuple[list[Term], list[Axis]]:
    """What `everywhere` goes over, in order: first the indices that come from `every`, and then those of the cell.

    The first go over all integers, and the guard gives their ranges.
    """
    axes = guard.axes | relation.axes
    if meaning.layered and axes & Axis.STATE:
        axes |= Axis.STEP
    return list(filter(canonical.is_ranging, canonical.walk(guard, relation))), meaning.indices(axes)


def _with_its_past(meaning: Meaning, cell: Cell, number: Formula | None) -> Cell:
    """The cell in the episode with this number, counting from 0; or just after the sample with this number."""
    if number is None:
        return cell
    if meaning.of_a_law:
        return replace(cell, episodes_before=number + 1)
    return cell.in_episode(number)
