"""Scales of growth in an index k, with their ranges and their sums along a tail."""

from typing import NamedTuple

from flint import arb, fmpq

from auditor.numbers import balls
from auditor.numbers.balls import ONE, ZERO, ZERO_TO_ONE, Ball
from auditor.replay.tails import require


class Scale(NamedTuple):
    """The function rate^(k - start) k^power log(k)^logs, for k from the start of a tail on.

    Scales compare as these functions grow. As with balls, a comparison is true only if it is sure.
    """

    rate: Ball = ONE
    power: Ball = ZERO
    logs: Ball = ZERO

    def times(self, other: "Scale") -> "Scale":
        return Scale(self.rate * other.rate, self.power + other.power, self.logs + other.logs)

    def raised(self, exponent: Ball) -> "Scale":
        return Scale(raised(self.rate, exponent), self.power * exponent, self.logs * exponent)

    def first_value(self, start: int) -> Ball:
        return raised(fmpq(start), self.power) * raised(balls.log(start), self.logs)

    @property
    def rises(self) -> bool:
        """Whether none of its three factors ever falls."""
        return bool(self.rate >= 1 and self.power >= 0 and self.logs >= 0)

    def falls(self, start: int) -> bool:
        """Whether it is shown to fall steadily from the start on."""
        return self < CONSTANT and bool(self.power <= 0 and self.logs <= -self.power * balls.log(start))

    def range(self, start: int) -> Ball:
        """A ball around all its values. It must not grow."""
        if self == CONSTANT:
            return ONE
        require(self < CONSTANT)
        if self.falls(start):
            return ZERO_TO_ONE * self.first_value(start)
        if self.rate == 1:
            log_at_peak = arb(self.logs / -self.power)
            return ZERO_TO_ONE * (self.power * log_at_peak).exp() * raised(log_at_peak, self.logs)
        # With u = k/start, log(k) is at most log(start) u^(1 / log(start)), and so can count as a power.
        power = self.power + balls.maximum(self.logs, ZERO) / balls.log(start)
        fall = -balls.log(self.rate) * start  # the peak is at u = power / fall
        peak = ONE if power <= fall else (power / fall) ** power * (fall - power).exp()
        return ZERO_TO_ONE * self.first_value(start) * peak

    def total(self, start: int) -> Ball:
        """A ball around the sum of its values, which must be finite."""
        require(self < DIVERGENT)
        rate, power, logs = self
        if rate < 1 and power == 0 and logs == 0:
            return 1 / (1 - rate)
        if rate < 1:
            root = arb(rate).sqrt()  # one root keeps the rest bounded, and the other is summed
            return Scale(root, power, logs).range(start) / (1 - root)
        if logs == 0:
            return arb(-power).zeta(arb(start))
        # The sum of a falling function is its integral, and at most its first value more.
        require(self.falls(start))
        lowest, decay = balls.log(start), -power - 1
        if decay == 0:
            integral = raised(lowest, logs + 1) / -(logs + 1)
        else:
            integral = (decay * lowest).gamma_upper(arb(logs + 1)) / raised(decay, logs + 1)
        return integral + self.range(start)


CONSTANT = Scale()
LINEAR = Scale(power=ONE)
LOGARITHM = Scale(logs=ONE)
DIVERGENT = Scale(power=-ONE, logs=-ONE)
"""The smallest scale whose sum is infinite."""


def raised(base: Ball, exponent: Ball) -> Ball:
    """A power that is rational where it can be, so that it can cancel."""
    if exponent == 0 or (base == 1 and balls.is_finite(exponent)):
        return ONE
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q == 2:
        return balls.power(balls.sqrt(base), exponent * 2)
    return balls.power(base, exponent)
