"""Formulas as text and as LaTeX, for the steps that nobody typed as an expression.

A formula is turned into the operators of an expression, and then printed as those are.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice
from typing import Any, NamedTuple

from auditor.logic.formulas import EMPTY, ONE, Formula, factors, function, polynomial, summands, variable
from auditor.logic.runs import H, W
from auditor.logic.sorts import INTEGER
from auditor.terms import printing
from auditor.terms.expressions import Notation
from auditor.terms.names import latex_of_name, subscripted

MOST_PARTS = 400
"""A formula with more parts than this is too long to read, and is not printed."""

_LETTERS = "iltuvw"
_SIGNS = {"nonnegative": "le", "positive": "lt", "zero": "eq"}
_AS_IN_EXPRESSIONS = ("exp", "log", "sqrt", "floor", "min", "max", "and", "not")
_NOTATIONS = {
    "pi": Notation("pi", r"\pi"),
    "implies": Notation("(#1 -> #2)", r"\left(#1 \Rightarrow #2\right)"),
    "same": Notation("#1 = #2", "#1 = #2"),
    "indicator": Notation("1{#1}", r"\mathbf{1}\left\{#1\right\}"),
    "prefix": Notation("#1[:#2]", r"#1\left[{:}#2\right]"),
    "entry": Notation("#1[#2]", r"#1\left[#2\right]"),
}
_CHANCE = Notation("Pr[#1]", r"\Pr\left[#1\right]")
_MEAN = Notation("E[#1]", r"\mathbb{E}\left[#1\right]")
_TOO_LONG = Notation("(a long formula)", r"\text{(a long formula)}")

Shown = tuple[str, Callable[[Sequence[Formula]], Sequence[Formula]]]
"""A recursion's name, and the indices that a reader expects in place of its arguments."""


class _Node(NamedTuple):
    """What printing reads of an expression."""

    op: str
    args: Sequence["_Node"] = ()
    value: Any = None


@dataclass(frozen=True)
class Printer:
    """Prints formulas. It has names for some recursions, the ``tables``, and other ``names`` for some variables."""

    tables: Mapping[Formula, Shown] = field(default_factory=dict)
    names: Mapping[Formula, str] = field(default_factory=dict)

    def __call__(self, formula: Formula, longest: int = 600) -> str:
        text = printing.text(self._whole(formula))
        return text if len(text) <= longest else f"{text[:longest]}..."

    def latex(self, formula: Formula) -> str:
        return printing.latex(self._whole(formula))

    def _whole(self, formula: Formula) -> _Node:
        return _shown_as(_TOO_LONG) if is_too_long(formula) else self._node(formula, 0)

    def _node(self, formula: Formula, depth: int) -> _Node:
        op, args = formula.op, formula.args
        match op:
            case "variable":
                return _name(self.names.get(formula) or str(formula.value[0]))
            case "polynomial" | "product" | "inv":
                return self._sum(formula, depth)
            case "nonnegative" | "positive" | "zero":
                sides = (polynomial((m, c * way) for m, c in summands(args[0]) if c * way > 0) for way in (-1, 1))
                return _Node(_SIGNS[op], [self._node(side, depth) for side in sides])
            case "max" if args[0] is -args[1]:
                return _Node("abs", [self._node(max(args, key=_positive_terms), depth)])
            case "sum":
                return self._over("add", args[0], args[1] - 1, depth)
            case "all":
                indices = _indices(args[0], depth)
                names = _shown_as(Notation("#*", "#*"), *(self._node(index, depth) for index in indices))
                body = self._node(args[0](*indices), depth + len(indices))
                return _shown_as(Notation("(for all #1: #2)", r"\left(\forall\,#1:\ #2\right)"), names, body)
            case "call":
                return self._call(args[0], args[1:], depth)
            case "prefix" if len(parts := factors(args[1])) == 2 and H in parts:
                return self._node(parts[parts[0] is H], depth)  # the history before an episode, by its number
            case "and" if not args:
                return _name("true")
        operands = [self._node(arg, depth) for arg in args]
        if op in _AS_IN_EXPRESSIONS:
            return _Node(op, operands)
        return _shown_as(_NOTATIONS.get(op) or _applied(op, len(args)), *operands)

    def _call(self, head: Formula, indices: Sequence[Formula], depth: int) -> _Node:
        if head.op == "recursion" and head not in self.tables and (folded := _folded(head)):
            reducer, term = folded
            return self._over(reducer, term, indices[0] - 1 if reducer == "mul" else indices[0], depth)
        if head.op == "recursion" and len(indices) == 2 and indices[1] is EMPTY:  # a mean over all histories
            value = head.args[0](W)
            notation, inside = (_CHANCE, value.args[0]) if value.op == "indicator" else (_MEAN, value)
            return _shown_as(notation, _shown_as(_TOO_LONG) if is_too_long(inside) else self._node(inside, depth))
        name, kept = self.tables.get(head, (head.value[0] if head.value else f"table{head.key % 1000}", list))
        operands = [self._node(index, depth) for index in kept(indices)]
        if len(operands) > 1 and operands[0] == operands[1] and kept(indices)[0].op == "prefix":
            del operands[0]
        if head.op == "variable" and head.value[1].startswith("family"):
            return _shown_as(Notation(f"{name}[#*]", subscripted(latex_of_name(name), "#*")), *operands)
        return _shown_as(_applied(name, len(operands)), *operands)

    def _over(self, reducer: str, term: Formula, last: Formula, depth: int) -> _Node:
        (index,) = _indices(term, depth)
        operands = [self._node(term(index), depth + 1), self._node(index, depth), _number(0), self._node(last, depth)]
        return _Node("series", operands, reducer)

    def _sum(self, formula: Formula, depth: int) -> _Node:
        """With the positive terms first, and a plain number last."""
        terms = sorted(summands(formula), key=lambda term: (term[1] < 0, term[0] is ONE))
        if not terms:
            return _number(0)
        first, *others = [self._fraction(monomial, abs(Fraction(weight)), depth) for monomial, weight in terms]
        whole = _Node("neg", [first]) if terms[0][1] < 0 else first
        for term, (_, weight) in zip(others, terms[1:], strict=True):
            whole = _Node("sub" if weight < 0 else "add", [whole, term])
        return whole

    def _fraction(self, monomial: Formula, weight: Fraction, depth: int) -> _Node:
        above = [factor for factor in factors(monomial) if factor.op != "inv"]
        below = [factor.args[0] for factor in factors(monomial) if factor.op == "inv"]
        top = self._product(weight.numerator, above, depth)
        if weight.denominator == 1 and not below:
            return top
        return _Node("div", [top, self._product(weight.denominator, below, depth)])

    def _product(self, number: int, parts: list[Formula], depth: int) -> _Node:
        """With the number first, then plain letters, and each repeated factor as a power."""
        nodes = [] if number == 1 and parts else [_number(number)]
        for part, power in Counter(sorted(parts, key=lambda factor: factor.op != "variable")).items():
            base = self._node(part, depth)
            nodes.append(base if power == 1 else _Node("pow", [base, _number(power)]))
        return nodes[0] if len(nodes) == 1 else _Node("mul", nodes)


def is_too_long(formula: Formula) -> bool:
    return _parts_shown(formula) > MOST_PARTS


@lru_cache(1 << 12)
def _parts_shown(formula: Formula) -> int:
    """A recursion counts as its name, unless it is a product or an extreme over a range."""
    if formula.op == "recursion" and len(formula.sort) > 2:
        return 1
    return 1 + sum(map(_parts_shown, formula.args))


def _folded(table: Formula) -> tuple[str, Formula] | None:
    """If a recursion is a product, a minimum or a maximum over a range: which of these, and its term from 0 on."""
    if len(table.sort) != 2:
        return None
    (base, step), so_far = table.args, variable("so far", origin="printing")

    def onward(earlier: Formula, index: Formula) -> Formula:
        return step(function([], lambda: earlier), index)

    if table.sort[-1] == INTEGER:
        return None
    update = onward(so_far, variable("index", INTEGER, "printing"))
    if update.op in ("min", "max") and so_far in update.args:
        return update.op, function(
            [INTEGER], lambda i: next(arg for arg in onward(so_far, i).args if arg is not so_far)
        )
    if base() is ONE and all(so_far in factors(monomial) for monomial, _ in summands(update)):
        return "mul", function([INTEGER], lambda i: onward(ONE, i + 1))
    return None


def _indices(body: Formula, depth: int) -> list[Formula]:
    """Variables for those that a function binds, with names that no variable in it and no binder around it has."""
    taken = {own.value[0] for own in body.free}
    names = (letter + "'" * primes for primes in count() for letter in _LETTERS)
    unused = (name for name in islice(names, depth, None) if name not in taken)
    return [variable(name, sort, "printing") for sort, name in zip(body.sort[:-1], unused, strict=False)]


def _positive_terms(number: Formula) -> int:
    return sum(weight > 0 for _, weight in summands(number))


def _number(value: int) -> _Node:
    return _Node("number", value=(value, str(value)))


def _name(name: str) -> _Node:
    return _Node("symbol", value=(None, Notation(name)))


def _applied(name: str, n_operands: int) -> Notation:
    return Notation(f"{name}(#*)", rf"{latex_of_name(name)}\left(#*\right)") if n_operands else Notation(name)


def _shown_as(notation: Notation, *operands: _Node) -> _Node:
    """A definition has its meaning as its first operand, which is not printed."""
    return _Node("definition", [_number(0), *operands], notation)
