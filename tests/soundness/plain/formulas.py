"""A formula is a function of a place. This has Python's operators on formulas, and the ways to combine them."""

import operator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tests.soundness import arithmetic
from tests.soundness.arithmetic import ZERO, Unclear, Undefined

MOST_VALUES = 60_000  # in one case

# Beside the indices of a place, a formula's ``on`` may have these letters.
LAYER = "l"  # it depends on the step if the claim is layered
RANDOM = "r"  # it is a random variable
WEIGHTS, POLICY = "w", "v"  # it is made of a distribution over the outcomes; over the actions

OUTCOME, ACTION = "y" + RANDOM + WEIGHTS, "a" + POLICY
CELL = "hs" + LAYER + ACTION + OUTCOME


class Symbol(NamedTuple):
    """Something to which a case gives a value. ``over`` has the indices of a table or a vector."""

    name: str
    sort: str
    over: str = ""
    is_own: bool = True


@dataclass(frozen=True, eq=False)
class Note:
    """Something that a claim must know of its formulas, such as that one has a matrix of some size."""

    topic: str
    subject: object = None


class Formula:
    """It depends on what its ``parts`` do, less the indices and names that it ``binds``, and on the indices ``on``."""

    def __init__(self, value, *parts, on="", binds="", symbols=(), notes=(), name=None):
        self._value, self.name = value, name
        self.equated = ()  # the two sides, if it is an equation
        self.on = frozenset().union(*(part.on for part in parts)).difference(binds).union(on)
        self.symbols = frozenset(symbols).union(*(part.symbols for part in parts))
        self.notes = frozenset(notes).union(*(part.notes for part in parts))
        self._indices = [index for index in "khsayn" if index in self.on or (index == "h" and LAYER in self.on)]

    def __call__(self, at):
        case = at.case
        key = self, at.recursion, self._bound(at), *(getattr(at, index) for index in self._indices)
        if key not in case.known:
            if len(case.known) > MOST_VALUES:
                raise Unclear
            case.known[key] = value = self._value(at)
            if not isinstance(value, bool):
                case.is_delicate |= not 1e-4 < (abs(arithmetic.rounded(value)) or 1) < 1e5
        return case.known[key]

    def _bound(self, at):
        if at.recursion or not at.bound:
            return at.bound
        return tuple(pair for pair in at.bound if self.mentions(pair[0]))

    def mentions(self, name):
        return any(symbol.name == name for symbol in self.symbols)

    def noted(self, topic):
        return [note.subject for note in self.notes if note.topic == topic]

    def subs(self, old, new):
        new = formula(new)
        if not self.mentions(old.name):
            return self

        def value(at):
            try:
                return self(at.binding(old.name, new(at)))
            except Undefined:
                raise Unclear from None  # the new formula may stand only in a branch that is not taken

        return binder(value, old, self, new)

    __hash__ = object.__hash__

    def __neg__(self):
        return pointwise(operator.neg, self)

    def __invert__(self):
        return pointwise(operator.not_, self)

    def __and__(self, other):
        return connective(False, self, other)

    def __or__(self, other):
        return connective(True, self, other)


def formula(value):
    if isinstance(value, Formula):
        return value
    constant = value if isinstance(value, bool) else Fraction(str(value))
    return Formula(lambda at: constant, name="")


def binder(value, index, body, *outside):
    """A formula in which ``index`` is bound in the body, and is still free in the parts ``outside``."""
    made = Formula(value, body, *outside, notes=[Note("binds", index.name)])
    inside = {symbol for symbol in body.symbols if symbol.name != index.name}
    made.symbols = frozenset(inside).union(*(part.symbols for part in outside))
    made.notes -= {note for note in body.notes if note.topic == "size" and note.subject.mentions(index.name)}
    return made


def pointwise(function, *operands, edge=None):
    """``edge`` gives a distance from a point at which the value jumps, or stops being defined."""
    operands = list(map(formula, operands))

    def value(at):
        values = [operand(at) for operand in operands]
        if edge and any(operand.name is None for operand in operands):
            at.case.is_delicate |= not abs(edge(*map(arithmetic.rounded, values))) > 1e-6
        return function(*values)

    return Formula(value, *operands)


def settle(decisive, tests):
    """Whether all of these hold, or any. One decisive test settles it, even if another has no value."""
    failures = []
    for test in tests:
        try:
            if test() is decisive:
                return decisive
        except (Undefined, Unclear) as failure:
            failures.append(failure)
    for failure in sorted(failures, key=lambda failure: isinstance(failure, Undefined)):
        raise failure
    return not decisive


def connective(decisive, *operands):
    operands = list(map(formula, operands))
    return Formula(lambda at: settle(decisive, (lambda part=part: part(at) for part in operands)), *operands)


def all_of(relations):
    return connective(False, *relations) if isinstance(relations, list | tuple) else formula(relations)


def where(condition, then, otherwise):
    condition, then, otherwise = map(formula, (condition, then, otherwise))
    return Formula(lambda at: (then if condition(at) else otherwise)(at), condition, then, otherwise)


def over(indices, reducer, body):
    body = formula(body)
    return Formula(lambda at: reducer(map(body, at.over(indices))), body, binds=indices)


def mean(indices, weights, body):
    """An outcome of probability 0 adds nothing, even if the body has no value there."""
    weights, body = formula(weights), formula(body)

    def value(at):
        possible = [place for place in at.over(indices) if arithmetic.sign(weights(place))]
        return arithmetic.total_of(arithmetic.multiply(weights(place), body(place)) for place in possible)

    return Formula(value, weights, body, binds=indices)


def given(value, on, **details):
    """A table that is read from the case. After the last step, one over the steps is 0."""
    return Formula(lambda at: ZERO if at.is_past_the_end(on) else Fraction(value(at)), on=on, name="", **details)


def decided(body):
    """What a step decides is 0 after the last one."""
    return Formula(lambda at: ZERO if at.is_past_the_end(body.on) else body(at), body)


def _operator(function, edge, *, is_reflected=False):
    def method(own, other):
        if not isinstance(other, Formula | int | float | str):
            return NotImplemented
        return pointwise(function, *((other, own) if is_reflected else (own, other)), edge=edge)

    return method


def _comparison(holds):
    def method(own, other):
        relation = pointwise(lambda left, right: holds(arithmetic.order(left, right), 0), own, other, edge=operator.sub)
        relation.equated = (own, formula(other)) if holds is operator.eq else ()
        return relation

    return method


def _define_operators():
    operators = {
        "add": (arithmetic.add, None),
        "sub": (arithmetic.subtract, None),
        "mul": (arithmetic.multiply, None),
        "truediv": (arithmetic.divide, lambda top, bottom: bottom),
        "pow": (arithmetic.power, lambda base, exponent: base if base > 0 or exponent in (2, 3) else 0),
    }
    for name, (function, edge) in operators.items():
        setattr(Formula, f"__{name}__", _operator(function, edge))
        setattr(Formula, f"__r{name}__", _operator(function, edge, is_reflected=True))
    for name in ("lt", "le", "gt", "ge", "eq", "ne"):
        setattr(Formula, f"__{name}__", _comparison(getattr(operator, name)))


_define_operators()
