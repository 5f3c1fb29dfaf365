"""The sympy nodes that carry a paper's notation: each prints one way and computes another."""

import re
from typing import Any, TypeAlias

import sympy
from sympy.core.symbol import Str
from sympy.printing.latex import LatexPrinter

from auditor.errors import DeclarationError
from auditor.terms.canonical import Axis, Input, Sort

Expr: TypeAlias = Any
"""A sympy expression or relation, or a Python number that stands for one."""


class Opaque(sympy.Expr):  # type: ignore[misc]
    """A node that sympy may add, multiply and compare, but never looks into or simplifies."""

    is_commutative = True
    is_number = False


class Quantity(Opaque):
    """An input with axes, such as the visit counts. Arguments: name, LaTeX, axes, sort."""

    @property
    def input(self) -> Input:
        return Input(self.args[0].name, Axis(int(self.args[2])), self.args[3].name)

    def _sympystr(self, printer: Any) -> str:
        return str(self.args[0].name)

    def _latex(self, printer: Any) -> str:
        return str(self.args[1].name)


class Primitive(Opaque):
    """An operation of the term graph. Arguments: the operation, its reducer or "", then its operands."""


class Notation(Opaque):
    """A name or an operator, and what it stands for. Arguments: text, LaTeX, definition, then operands.

    In the text and the LaTeX, ``#1`` stands for the first operand, and ``#*`` for all of them.
    """

    @property
    def definition(self) -> Expr:
        return self.args[2]

    @property
    def operands(self) -> tuple[Expr, ...]:
        return tuple(self.args[3:])

    def _sympystr(self, printer: Any) -> str:
        return self._fill(self.args[0].name, printer)

    def _latex(self, printer: Any) -> str:
        return self._fill(self.args[1].name, printer)

    def _fill(self, template: str, printer: Any) -> str:
        printed = {str(place + 1): printer._print(operand) for place, operand in enumerate(self.operands)}
        printed["*"] = ", ".join(printed.values())
        return re.sub(r"#([1-9*])", lambda match: printed.get(match[1], match[0]), template)


def expression(value: object) -> Expr:
    """A number or an expression as a sympy object. Text is refused, because sympy would execute it."""
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise DeclarationError(f"{value!r} is not a formula; build it from symbols and numbers") from None


def quantity(name: str, latex: str, axes: Axis, sort: Sort = "real") -> Expr:
    return Quantity(Str(name), Str(latex), sympy.Integer(int(axes)), Str(sort))


def primitive(op: str, *operands: Expr, reducer: str = "") -> Expr:
    return Primitive(Str(op), Str(reducer), *map(expression, operands))


def operator(text: str, latex: str, definition: Expr, *operands: Expr) -> Expr:
    return Notation(Str(text), Str(latex), expression(definition), *map(expression, operands))


def named(name: str, definition: Expr, latex: str | None = None) -> Expr:
    """An expression that prints as its name. Reports list the definition beside the statement."""
    return operator(name, latex or sympy.latex(sympy.Symbol(name)), definition)


def definitions(*expressions: Expr) -> list[Notation]:
    """The named expressions that a reader of these needs to have defined, in order of appearance."""
    found: dict[Notation, None] = {}

    def visit(node: Expr) -> None:
        if not isinstance(node, Notation):
            for arg in node.args:
                visit(arg)
        elif node.operands:
            for operand in node.operands:
                visit(operand)
        elif not (node in found or isinstance(node.definition, Primitive | Quantity | sympy.Symbol | sympy.Number)):
            found[node] = None
            visit(node.definition)

    for each in expressions:
        visit(expression(each))
    return list(found)


class _PositiveFirst:
    """Papers write a - b where sympy would have -b + a."""

    def _as_ordered_terms(self, total: Expr, order: str | None = None) -> list[Expr]:
        return sorted(total.args, key=lambda summand: bool(summand.as_coeff_Mul()[0] < 0))


class _Latex(_PositiveFirst, LatexPrinter): ...  # type: ignore[misc]


class _Text(_PositiveFirst, sympy.StrPrinter): ...  # type: ignore[misc]


def to_latex(value: Expr) -> str:
    return str(_Latex({"order": "none"}).doprint(expression(value)))


def to_text(value: Expr) -> str:
    text = _Text({"order": "none", "full_prec": False}).doprint(expression(value))
    return str(text).replace("***", "*^")  # a power of V*
