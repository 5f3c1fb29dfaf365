"""That a sequence tends to 0, as the sum of a series with no end requires: it is at most a constant over its index."""

from collections.abc import Iterator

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
        for scale in _scales(context, room, index):
            with context.budget.share(SHARE_OF_AN_ATTEMPT):
                if known := _within(context, never, index, error, scale, prove):
                    return known.by("a rate of convergence")
    return None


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
    context: Context, never: Formula, index: Formula, error: Formula, scale: Formula, prove: Prover
) -> Known | None:
    size = error - (~never.args[0](index)).args[0](index).args[0]
    is_late = index >= 1
    rate = prove(context.deeper(), is_late >> (index * size <= scale))
    signs = holds(context, error > 0), holds(context, scale >= 0)
    if not (rate and signs[0] and signs[1]):
        return None
    start = floor(scale / error) + 1
    enough = arithmetic.late_enough(n=index, size=size, scale=scale, error=error)
    stays = generalised(follows((index >= start) >> (size <= error), enough, rate, signs[0], signs[1]), [index])
    return follows(~never, discharged(specialised(assumed(never), start), never), stays)
