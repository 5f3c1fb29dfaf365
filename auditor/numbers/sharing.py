"""Balls that remember where they came from, so that two results of the same computation are known to be equal."""

from collections import OrderedDict
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from auditor.numbers.arithmetic import BALL_OPERATIONS, BALLS, YES, Array, BallArithmetic, elementwise
from auditor.numbers.balls import Ball

MOST_REMEMBERED = 200_000

_are_balls = elementwise(lambda value: isinstance(value, arb), bool)
_are_one_ball = elementwise(lambda left, right: left is right and isinstance(left, arb) and left.is_finite(), bool)


class SharedBalls(BallArithmetic):
    """The same operation on the same objects gives the same object, and an object is equal to itself.

    Forgetting a result only loses a tie.
    """

    def __init__(self) -> None:
        super().__init__(BALL_OPERATIONS)
        # Each result is kept with its operands, so that no other object can get one of their ids.
        self._results: OrderedDict[tuple[Any, ...], tuple[Ball, tuple[Ball, ...]]] = OrderedDict()

    def lift(self, values: Any) -> Array:
        given = np.asarray(values, dtype=object)
        return np.where(_are_balls(given), given, super().lift(given))

    def apply(self, op: str, *args: Array) -> Array:
        match op:
            case "le" | "eq":
                return np.where(_are_one_ball(*args), YES, super().apply(op, *args))
            case "lt" | "and" | "or" | "not" | "where" | "min" | "max":  # these only compare or choose
                return super().apply(op, *args)
            case "add" | "mul" if not any(_are_balls(arg).any() for arg in args):
                return super().apply(op, *args)
        return elementwise(partial(self._once, op))(*args)

    def _once(self, op: str, *operands: Ball) -> Ball:
        key = (op, *(id(operand) if isinstance(operand, arb) else str(operand) for operand in operands))
        if key not in self._results:
            self._results[key] = np.asarray(BALLS.apply(op, *operands)).item(), operands
            if len(self._results) > MOST_REMEMBERED:
                self._results.popitem(last=False)
        self._results.move_to_end(key)
        return self._results[key][0]
