"""The canonical form of an expression: a small graph that every evaluator, compiler and prover reads.

Equal terms are one object, so a shared subexpression is computed once, and ``==`` is identity. Sums and products are
sorted, and their numbers are combined. Nothing is cancelled, so a term is defined exactly where its expression is.
"""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import Any, Literal, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from auditor.errors import DeclarationError
from auditor.terms.axes import CELL, EDGE, NODE, Axis, in_order
from auditor.terms.graphs import reached
from auditor.terms.operators import OPERATORS, POINTWISE, Sort

Values: TypeAlias = Literal["real", "integer", "probability"]
Reducer: TypeAlias = Literal["add", "min", "max"]
Operand: TypeAlias = "Term | int | float | Fraction"

MAX_TERMS = 20_000
MAX_DEPTH = 150
# A longer sum or product is nested in groups, so that it stays shallow.
LONGEST_CHAIN = 24
RANGING = "every "


class Rule(NamedTuple):
    """Each entry starts as ``initial``. At every step of a run, that of the visited cell becomes ``update``."""

    initial: "Term"
    update: "Term"


class Key(NamedTuple):
    """Which family an entry belongs to. One that is "solved" is real, and defined by equations among the premises."""

    name: str
    sort: Literal["real", "integer", "solved"] = "real"

    def at(self, indices: Iterable[int]) -> str:
        """What a case calls the entry."""
        return f"{self.name}[{','.join(map(str, indices))}]"


@dataclass(frozen=True)
class Input:
    """A number or a table that a term reads. A user's ``own`` is never equal to a built-in one, whatever its name.

    With a ``rule`` it is a table of a run, as it stands when the episode begins. One that is ``modelled`` belongs
    to an MDP or a policy that the claim itself names.
    """

    name: str
    axes: Axis = Axis.NONE
    sort: Values = "real"
    own: bool = False
    rule: Rule | None = None
    modelled: bool = False


@dataclass(frozen=True, eq=False)
class Term:
    """An operation on other terms. Build them with the functions of this module."""

    op: str
    args: tuple["Term", ...]
    value: Any
    axes: Axis
    sort: Sort
    depth: int
    digest: str

    @property
    def is_static(self) -> bool:
        """Whether the value is the same in every episode."""
        return not self.axes & (Axis.EPISODE | Axis.OPEN)

    @property
    def rule(self) -> Rule | None:
        return self.value.rule if isinstance(self.value, Input) else None

    @property
    def domain(self) -> "Term":
        """Where the operation is defined, if its operands are."""
        relation = OPERATORS[self.op].domain if self.op in OPERATORS else None
        return relation(*self.args) if relation else TRUE

    def __repr__(self) -> str:
        if self.op in ("const", "input"):
            return str(self.value.name if self.op == "input" else self.value)
        return f"{self.value.name if self.op == 'entry' else self.op}({', '.join(map(repr, self.args))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.value)

    def __floor__(self) -> "Term":
        return apply("floor", self)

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
        if self is TRUE:
            return other
        if other is TRUE:
            return self
        return apply("and", self, other)

    def __or__(self, other: "Term") -> "Term":
        return apply("or", self, other)

    def __invert__(self) -> "Term":
        return apply("not", self)

    def equals(self, other: Operand) -> "Term":
        return apply("eq", self, other)


_INTERNED: WeakValueDictionary[str, Term] = WeakValueDictionary()


def make(op: str, args: tuple[Term, ...] = (), value: Any = None) -> Term:
    """The term with these parts. Its digest depends on nothing else, so it can fingerprint a claim."""
    label, parts = value, args
    if isinstance(value, Input):
        label, parts = f"{value.name}:{int(value.axes)}:{value.sort}:{value.own}", value.rule or ()
        if value.modelled:
            label += ":modelled"
    text = f"{op}|{label}|{','.join(part.digest for part in parts)}"
    digest = hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
    found = _INTERNED.get(digest)
    if found is None:
        axes, depth = _axes(op, args, value), 1 + max((part.depth for part in parts), default=0)
        found = _INTERNED[digest] = Term(op, args, value, axes, _sort(op, args, value), depth, digest)
    return found


def _sort(op: str, args: tuple[Term, ...], value: Any) -> Sort:
    if op == "const":
        return "integer" if isinstance(value, Fraction | int) and value.denominator == 1 else "real"
    if op in ("input", "entry"):
        return "integer" if value.sort == "integer" else "real"
    if value == "eigenvalue":
        return "real"
    gives = OPERATORS[op].gives
    if gives != "same":
        return gives
    return "real" if any(arg.sort == "real" for arg in args) else "integer"


def _axes(op: str, args: tuple[Term, ...], value: Any) -> Axis:
    if op in ("const", "input"):
        return Axis(value.axes) if op == "input" else Axis.NONE
    axes, operator = axes_of(args), OPERATORS[op]
    if not operator.pointwise and (mistake := _mistake(op, args, value)):
        raise DeclarationError(mistake)
    if op == "next":
        return axes | CELL if axes & Axis.STATE else axes
    return axes & ~operator.binds | operator.brings


def _mistake(op: str, args: tuple[Term, ...], reducer: Any) -> str | None:
    """Why a binder cannot take these operands, with the fix; or None if it can."""
    axes, of_a_choice = axes_of(args), Axis.ACTION | Axis.SUCCESSOR
    if axes & Axis.UPDATING and op != "written":
        return "an update can use the table's previous entry and the reward only in plain arithmetic"
    if op == "next" and axes & of_a_choice:
        return "a value at the next state cannot depend on the action; wrap it in played(...) or max_over_actions(...)"
    if op == "running" and axes & CELL and reducer != "min":
        return "total(...) needs one number an episode; wrap the table in at_start(...) or along(...)"
    if op in ("over_states", "over_first_layer", "backward", "over_actions") and axes & Axis.SUCCESSOR:
        return "a function of the next state stands where one of this state is needed; wrap it in summed(...)"
    if op in ("over_states", "over_first_layer", "backward") and axes & Axis.ACTION:
        return "a function of the action stands where one of the state is needed; wrap it in played(...)"
    if op in ("over_states", "over_first_layer", "over_layer", "over_visits", "written", "series") and axes & Axis.OPEN:
        return "next_step cannot stand inside a sum or a maximum over the steps; use it as in P(next_step)"
    if op == "series" and axes_of(args[2:]) & CELL:
        return "each limit of a range must be one number, not a table or a random variable"
    if op == "entry" and any(arg.sort != "integer" for arg in args):
        return f'an index of {reducer.name} is no integer; make its symbols with integers("k"), or use floor(...)'
    return None


def axes_of(terms: Iterable[Term]) -> Axis:
    return reduce(lambda axes, part: axes | part.axes, terms, Axis.NONE)


def indices_of(axes: Axis) -> list[Term]:
    """The step, state, action and next state among these axes, in order."""
    return [_INDICES[axis] for axis in in_order(axes & CELL)]


def term(operand: Operand) -> Term:
    """A term as it is, or a number as a term."""
    if isinstance(operand, Term):
        return operand
    return make("const", value=operand if operand in (math.inf, -math.inf) else Fraction(operand))


def variable(name: str, axes: Axis = Axis.NONE, sort: Values = "real") -> Term:
    """A built-in input."""
    return make("input", value=Input(name, axes, sort))


def own_input(name: str, axes: Axis = Axis.NONE, sort: Values = "real") -> Input:
    """A symbol of the user's."""
    if not isinstance(name, str) or not name.strip():
        raise DeclarationError(f'a symbol needs a name in quotes, such as "x", not {name!r}')
    return Input(name, axes, sort, own=True)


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
    return _nested(op, sorted(map(term, operands), key=_slowest_first))


def _chain(op: str, terms: Iterable[Term], fold: Callable[[list[Any]], Any], neutral: int) -> Term:
    """A sum or product, grouped so that the parts that change least often form subterms of their own."""
    parts = [part for operand in terms for part in operands_of(op, operand)]
    if len(parts) > MAX_TERMS:
        raise DeclarationError(f"a formula has more than the limit of {MAX_TERMS:,} terms")
    constant = fold([part.value for part in parts if part.op == "const"])
    if isinstance(constant, float) and math.isnan(constant):
        raise DeclarationError("oo - oo and 0*oo have no value")
    rest = sorted((part for part in parts if part.op != "const"), key=_slowest_first)
    if constant != neutral or not rest:
        rest.insert(0, term(constant))
    return _nested(op, rest)


def _nested(op: str, parts: list[Term]) -> Term:
    """A chain of a binary operator over the parts."""
    if len(parts) > LONGEST_CHAIN:
        return _nested(op, [_nested(op, parts[at : at + LONGEST_CHAIN]) for at in range(0, len(parts), LONGEST_CHAIN)])
    return reduce(lambda left, right: make(op, (left, right)), parts)


def _slowest_first(part: Term) -> tuple[int, str]:
    """The order of operands: first those that change least often, and then by digest."""
    return int(part.axes), part.digest


def operands_of(op: str, whole: Term) -> list[Term]:
    """The summands of a sum, the factors of a product, and so on, however they are nested."""
    return [part for arg in whole.args for part in operands_of(op, arg)] if whole.op == op else [whole]


def where(condition: Term, then: Operand, otherwise: Operand) -> Term:
    return term(then) if condition is TRUE else apply("where", condition, then, otherwise)


def following(value: Term) -> Term:
    """A function of the step and state, read at the next step and the successor."""
    return make("next", (value,)) if value.axes & CELL else value


def at_action(value: Term, chosen: Term) -> Term:
    """A function of the action, at the one that is chosen."""
    return over("over_actions", "add", where(chosen.equals(ACTION), value, 0)) if value.axes & Axis.ACTION else value


def written(table: Term) -> Term:
    """At each step of the episode, what that step puts into a table of the run."""
    assert table.rule
    return make("written", (table, table.rule.update))


def over(op: str, reducer: Reducer, value: Term) -> Term:
    return make(op, (value,), reducer)


def over_cells(reducer: Reducer, value: Term) -> Term:
    """Reduce over every step, state, action and successor that the value depends on."""
    for axes, op in ((Axis.SUCCESSOR, "over_successors"), (Axis.ACTION, "over_actions"), (NODE, "over_states")):
        if value.axes & axes:
            value = over(op, reducer, value)
    return value


def walk(*roots: Term, into_rules: bool = False) -> Iterator[Term]:
    """Every subterm once, operands first. With ``into_rules``, also those of the rules of tables."""
    seen: set[Term] = set()

    def visit(part: Term) -> Iterator[Term]:
        if part not in seen:
            seen.add(part)
            for arg in (into_rules and part.rule) or part.args:
                yield from visit(arg)
            yield part

    for root in roots:
        yield from visit(root)


def outermost(roots: Iterable[Term], accepts: Callable[[Term], bool]) -> list[Term]:
    """The accepted subterms that can be reached without passing through another."""
    accepts = cache(accepts)
    parts = reached(roots, lambda part: () if accepts(part) else part.args)
    return list(filter(accepts, parts))


def in_the_same_cell(root: Term) -> list[Term]:
    """The tables, entries and reductions that a term combines by plain arithmetic."""
    return outermost([root], lambda part: part.op not in POINTWISE)


def has_entries(root: Term) -> bool:
    """Whether it reads a family at an index that is still free."""
    entries = (part for part in in_the_same_cell(root) if part.op == "entry")
    return any(map(free_inputs, entries))


def inputs_of(*roots: Term) -> list[Term]:
    """What these terms and the rules of their tables read, apart from indices that are bound or that range."""
    parts = list(walk(*roots, into_rules=True))
    bound = {part.args[1] for part in parts if part.op == "series"}
    inputs = [part for part in parts if part.op == "input" and part not in bound and not is_ranging(part)]
    return sorted(inputs, key=repr)


def ranging(name: str) -> Term:
    """An index at each value of which a condition is asserted. The condition's guard gives its range."""
    return variable(f"{RANGING}{name}", sort="integer")


def is_ranging(part: Term) -> bool:
    return part.op == "input" and not part.value.own and part.value.name.startswith(RANGING) and not part.axes


@lru_cache(maxsize=1 << 14)
def free_inputs(root: Term) -> frozenset[Term]:
    """The inputs that a term reads and does not bind. An index that is bound further out is among them."""
    if root.op == "series":
        body, index, first, last = map(free_inputs, root.args)
        return (body - index) | first | last
    if root.op == "input":
        return frozenset([root])
    return frozenset[Term]().union(*map(free_inputs, root.args))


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

    def visit(part: Term) -> Term:
        if part not in done:
            if SELF in replacements and part.op in ("backward", "forward"):
                done[part] = part
            elif part.rule:
                done[part] = make("input", value=replace(part.value, rule=Rule._make(map(visit, part.rule))))
            else:
                done[part] = rebuild(part, tuple(map(visit, part.args)))
        return done[part]

    return visit(root)


@lru_cache(maxsize=256)
def unfold(recursion: Term) -> Term:
    """The body of a recursion over the steps, with the recursion in place of its reference to itself."""
    return substitute(recursion.args[-1], {SELF: recursion})


ZERO = term(0)
ONE = term(1)
TRUE = apply("le", 0, 0)
ENDLESS = term(math.inf)

SELF = make("self")
"""Inside a recursion over the steps, the recursion itself."""
PREVIOUS = make("previous")
"""In the update of a table, the entry that it replaces."""
RECEIVED = make("received")
"""In the update of a table, the reward of the step."""

STEP = variable("h", Axis.STEP, "integer")
STATE = variable("s", Axis.STATE, "integer")
ACTION = variable("a", Axis.ACTION, "integer")
SUCCESSOR = variable("s'", EDGE, "integer")
_INDICES = {Axis.STEP: STEP, Axis.STATE: STATE, Axis.ACTION: ACTION, Axis.SUCCESSOR: SUCCESSOR}

LAW = variable("p", Axis.SUCCESSOR, "probability")
"""The distribution under which means are taken and samples are drawn, unless a claim names another."""
