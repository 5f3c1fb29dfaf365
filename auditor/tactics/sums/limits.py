"""That a sequence tends to 0, as the sum of a series with no end requires: it is at most a constant over its index."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from auditor.logic.formulas import ONE, Formula, lift, summands
from auditor.logic.notation import floor
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known, assumed, discharged, follows, generalised, specialised
from auditor.tactics.base.ranges import range_of
from auditor.tactics.lemmas import arithmetic
from auditor.tactics.matching import parts
from auditor.tactics.numbers.signs import holds

SHARE_OF_AN_ATTEMPT = 0.5


class _Rate(NamedTuple):
    """The sequence is at most the scale over its index, once that is past the ``delay``."""

    scale: Formula
    delay: Formula = lift(0)


def by_a_rate(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """The goal says that not for every start the sequence leaves an error after it."""
    if goal.op != "not" or goal.args[0].op != "all" or goal.args[0].args[0].sort[:-1] != (INTEGER,):
        return None
    never = goal.args[0]
    (index,) = context.fresh([INTEGER])
    stays = ~never.args[0](index)
    if stays.op != "all" or stays.args[0].sort[:-1] != (INTEGER,) or stays.args[0](index).op != "nonnegative":
        return None
    room = stays.args[0](index).args[0]
    for error in (monomial for monomial, times in summands(room) if times == 1 and index not in monomial.free):
        guessed = (_Rate(scale) for scale in _scales(context, room, index))
        for rate in chain(_given_rates(context, error - room, index), guessed):
            with context.budget.share(SHARE_OF_AN_ATTEMPT):
                if known := _within(context, never, index, error, rate, prove):
                    return known.by("a rate of convergence")
    return None


def _given_rates(context: Context, size: Formula, index: Formula) -> Iterator[_Rate]:
    """From each fact that bounds the index times the size, at every index from some first one on."""
    for fact in context.general:
        (predicate,) = fact.statement.args
        if predicate.sort[:-1] != (INTEGER,) or predicate(index).op != "implies":
            continue
        premise, conclusion = predicate(index).args
        if premise.op == conclusion.op == "nonnegative":
            first, scale = index - premise.args[0], conclusion.args[0] + index * size
            if index not in first.free | scale.free and first.sort == INTEGER:
                yield _Rate(abs(scale), abs(first))


def _scales(context: Context, room: Formula, index: Formula) -> Iterator[Formula]:
    """Constants to try: the sizes of the limit's terms, and those over 1 - |x| for each geometric ratio x."""
    sequence = next((part.args[0] for part in parts(room) if part.op == "max"), room)
    size = ONE
    for monomial, times in summands(sequence):
        size += abs(monomial * times) if index not in monomial.free else lift(0)
    yield size
    for ratio in dict.fromkeys(_ratios(room)):
        if holds(context, abs(ratio) < 1):
            yield size / (1 - abs(ratio))


def _ratios(formula: Formula) -> Iterator[Formula]:
    if formula.op == "recursion" and not formula.loose and len(formula.sort) == 2:
        power = range_of(formula(1))
        if power and power.base is not None:
            yield power.base
    for arg in formula.args:
        yield from _ratios(arg)


def _within(
    context: Context, never: Formula, index: Formula, error: Formula, rate: _Rate, prove: Prover
) -> Known | None:
    size = error - (~never.args[0](index)).args[0](index).args[0]
    scale, delay = rate
    bound = prove(context.deeper(), (index >= delay + 1) >> (index * size <= scale))
    needed = [error > 0, scale >= 0, scale / error >= 0]
    signs = [sign for need in needed if (sign := holds(context, need))]
    if not bound or len(signs) < len(needed):
        return None
    start = floor(scale / error) + delay + 1
    enough = arithmetic.late_enough(n=index, size=size, scale=scale, error=error)
    rounded = arithmetic.rounding(x=scale / error)
    stays = generalised(follows((index >= start) >> (size <= error), enough, bound, rounded, *signs), [index])
    return follows(~never, discharged(specialised(assumed(never), start), never), stays)
