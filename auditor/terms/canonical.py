"""Terms: the small graph that every declaration is lowered to, and that every evaluator and prover reads.

Equal terms are one object, so a shared subexpression is computed once, and ``==`` is identity.
"""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntFlag
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary

from auditor.errors import DeclarationError


class Axis(IntFlag):
    """What a term's value depends on."""

    NONE = 0
    STATE = 1
    ACTION = 2
    SUCCESSOR = 4  # the next state in an MDP, or the atoms of a finite law
    EPISODE = 8
    STEP = 16
    OPEN = 32  # refers to an enclosing backward recursion


NODE = Axis.STEP | Axis.STATE
PAIR = Axis.STATE | Axis.ACTION
EDGE = PAIR | Axis.SUCCESSOR
CELL = EDGE | Axis.STEP

Sort: TypeAlias = Literal["real", "integer", "probability"]
Reducer: TypeAlias = Literal["add", "min", "max"]
Operand: TypeAlias = "Term | int | float | Fraction"

LOGICAL = frozenset({"lt", "le", "eq", "and", "or", "not"})
ROUNDING = frozenset({"floor", "floor_log2"})
POINTWISE = LOGICAL | ROUNDING | {"add", "mul", "inv", "sqrt", "log", "exp", "pow", "abs", "min", "max", "where"}

# The axes that an operation sums away, and those that it brings in.
_REMOVES_AND_ADDS = {
    "over_successors": (Axis.SUCCESSOR, Axis.NONE),
    "over_actions": (Axis.ACTION, Axis.NONE),
    "argmax": (Axis.ACTION, Axis.NONE),
    "over_states": (NODE, Axis.NONE),
    "over_first_layer": (NODE, Axis.NONE),
    "running": (Axis.NONE, Axis.EPISODE),
    "backward": (Axis.OPEN, NODE),
    "self": (Axis.NONE, NODE | Axis.OPEN),
    "undoubled": (Axis.NONE, Axis.STEP | Axis.EPISODE),
}


@dataclass(frozen=True)
class Input:
    """A number or a table that a term reads: a parameter, a part of the MDP, or the state of a run."""

    name: str
    axes: Axis = Axis.NONE
    sort: Sort = "real"


@dataclass(frozen=True, eq=False)
class Term:
    """An operation on other terms. Build them with the functions of this module."""

    op: str
    args: tuple["Term", ...]
    value: Any
    axes: Axis
    digest: str

    @property
    def is_static(self) -> bool:
        """Whether the value is the same in every episode."""
        return not self.axes & (Axis.EPISODE | Axis.OPEN)

    def __repr__(self) -> str:
        if self.op in ("const", "input"):
            return str(getattr(self.value, "name", self.value))
        return f"{self.op}({', '.join(map(repr, self.args))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.value)

    def __add__(self, other: Operand) -> "Term":
        return add([self, term(other)])

    def __sub__(self, other: Operand) -> "Term":
        return self + -term(other)

    def __mul__(self, other: Operand) -> "Term":
        return multiply([self, term(other)])

    def __truediv__(self, other: Operand) -> "Term":
        return self * apply("inv", other)

    def __neg__(self) -> "Term":
        return self * -1

    def __abs__(self) -> "Term":
        return apply("abs", self)

    def __lt__(self, other: Operand) -> "Term":
        return apply("lt", self, other)

    def __le__(self, other: Operand) -> "Term":
        return apply("le", self, other)

    def __gt__(self, other: Operand) -> "Term":
        return apply("lt", other, self)

    def __ge__(self, other: Operand) -> "Term":
        return apply("le", other, self)

    def __and__(self, other: "Term") -> "Term":
        return other if self is TRUE else self if other is TRUE else apply("and", self, other)

    def __or__(self, other: "Term") -> "Term":
        return apply("or", self, other)

    def __invert__(self) -> "Term":
        return apply("not", self)

    def equals(self, other: Operand) -> "Term":
        return apply("eq", self, other)


_INTERNED: WeakValueDictionary[str, Term] = WeakValueDictionary()


def make(op: str, args: tuple[Term, ...] = (), value: Any = None) -> Term:
    """The term with these parts. Its digest depends on nothing else, so it can fingerprint a claim."""
    label = f"{value.name}:{int(value.axes)}:{value.sort}" if isinstance(value, Input) else value
    text = f"{op}|{label}|{','.join(arg.digest for arg in args)}"
    digest = hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
    found = _INTERNED.get(digest)
    if found is None:
        found = _INTERNED[digest] = Term(op, args, value, _axes(op, args, value), digest)
    return found


def _axes(op: str, args: tuple[Term, ...], value: Any) -> Axis:
    axes = value.axes if op == "input" else axes_of(args)
    if op == "next":
        if axes & (Axis.ACTION | Axis.SUCCESSOR):
            raise DeclarationError("an expectation over the next state needs a function of the state alone")
        return axes | CELL if axes & Axis.STATE else axes
    if op in ("running", "undoubled") and axes & CELL and value != "min":
        raise DeclarationError("a total over episodes needs one number an episode; use at_start or along")
    if op in ("over_states", "over_first_layer", "backward") and axes & (Axis.ACTION | Axis.SUCCESSOR):
        raise DeclarationError("a function of the action is used where one of the state is needed; use played")
    removed, added = _REMOVES_AND_ADDS.get(op, (Axis.NONE, Axis.NONE))
    return axes & ~removed | added


def axes_of(terms: Iterable[Term]) -> Axis:
    return reduce(lambda axes, each: axes | each.axes, terms, Axis.NONE)


def term(operand: Operand) -> Term:
    if isinstance(operand, Term):
        return operand
    return make("const", value=operand if operand in (math.inf, -math.inf) else Fraction(operand))


def variable(name: str, axes: Axis = Axis.NONE, sort: Sort = "real") -> Term:
    return make("input", value=Input(name, axes, sort))


def apply(op: str, *operands: Operand) -> Term:
    args = tuple(map(term, operands))
    if op == "inv" and args[0].op == "const" and args[0].value:
        return term(1 / args[0].value)
    return make(op, args)


def add(terms: Iterable[Term]) -> Term:
    return _chain("add", terms, sum, 0)


def multiply(terms: Iterable[Term]) -> Term:
    return _chain("mul", terms, math.prod, 1)


def extreme(op: Literal["min", "max"], operands: Iterable[Operand]) -> Term:
    return reduce(lambda left, right: make(op, (left, right)), sorted(map(term, operands), key=_slowest_first))


def _chain(op: str, terms: Iterable[Term], fold: Callable[[list[Any]], Any], neutral: int) -> Term:
    """A sum or product, grouped so that the parts that change least often form subterms of their own."""
    parts = [part for each in terms for part in operands_of(op, each)]
    constant = fold([part.value for part in parts if part.op == "const"])
    rest = sorted((part for part in parts if part.op != "const"), key=_slowest_first)
    if constant != neutral or not rest:
        rest.insert(0, term(constant))
    return reduce(lambda left, right: make(op, (left, right)), rest)


def _slowest_first(each: Term) -> tuple[int, str]:
    return int(each.axes), each.digest


def operands_of(op: str, whole: Term) -> list[Term]:
    """The summands of a sum, the factors of a product, and so on, however they are nested."""
    return [part for arg in whole.args for part in operands_of(op, arg)] if whole.op == op else [whole]


def where(condition: Term, then: Operand, otherwise: Operand) -> Term:
    return term(then) if condition is TRUE else apply("where", condition, then, otherwise)


def following(value: Term) -> Term:
    """A function of the step and state, read at the next step and the successor."""
    return make("next", (value,)) if value.axes & CELL else value


def over(op: str, reducer: Reducer, value: Term) -> Term:
    return make(op, (value,), reducer)


def over_cells(reducer: Reducer, value: Term) -> Term:
    """Reduce over every step, state, action and successor that the value depends on."""
    for axes, op in ((Axis.SUCCESSOR, "over_successors"), (Axis.ACTION, "over_actions"), (NODE, "over_states")):
        if value.axes & axes:
            value = over(op, reducer, value)
    return value


def walk(*roots: Term) -> Iterator[Term]:
    """Every subterm once, operands first."""
    seen: set[Term] = set()

    def visit(each: Term) -> Iterator[Term]:
        if each not in seen:
            seen.add(each)
            for arg in each.args:
                yield from visit(arg)
            yield each

    for root in roots:
        yield from visit(root)


def outermost(roots: Iterable[Term], accepts: Callable[[Term], bool]) -> list[Term]:
    """The accepted subterms that can be reached without passing through another."""
    seen: dict[Term, bool] = {}

    def visit(each: Term) -> None:
        if each not in seen:
            seen[each] = accepts(each)
            for arg in () if seen[each] else each.args:
                visit(arg)

    for root in roots:
        visit(root)
    return [each for each, accepted in seen.items() if accepted]


def inputs_of(*roots: Term) -> list[Term]:
    return sorted((each for each in walk(*roots) if each.op == "input"), key=lambda each: each.value.name)


def rebuild(old: Term, args: tuple[Term, ...]) -> Term:
    """The same operation on other operands."""
    if args == old.args:
        return old
    if old.op in ("add", "mul"):
        return add(args) if old.op == "add" else multiply(args)
    return apply(old.op, *args) if old.op == "inv" else make(old.op, args, old.value)


def substitute(root: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace subterms, all at once. Replacing `SELF` leaves recursions inside the term alone."""
    done = dict(replacements)

    def visit(each: Term) -> Term:
        if each not in done:
            shielded = each.op == "backward" and SELF in replacements
            done[each] = each if shielded else rebuild(each, tuple(map(visit, each.args)))
        return done[each]

    return visit(root)


@lru_cache(maxsize=256)
def unfold(recursion: Term) -> Term:
    """The body of a backward recursion, with the recursion in place of its reference to itself."""
    return substitute(recursion.args[0], {SELF: recursion})


TRUE = apply("le", 0, 0)
SELF = make("self")
