"""Formulas about numbers, to sympy and back. sympy rewrites what it is given, so no claim passes through it unasked."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from auditor.deferring import Deferred
from auditor.errors import DeclarationError
from auditor.terms import canonical, functions
from auditor.terms.canonical import Term
from auditor.terms.expressions import INFINITY, Expr, Expression, apply, expression, lower

sympy = Deferred("sympy")

_CLASSES = {
    "add": "Add", "mul": "Mul", "pow": "Pow", "log": "log", "exp": "exp", "abs": "Abs", "floor": "floor", "min": "Min",
    "max": "Max", "lt": "Lt", "le": "Le", "eq": "Eq", "and": "And", "or": "Or", "not": "Not", "gt": "Gt", "ge": "Ge",
    "ne": "Ne",
}  # fmt: skip
_BUILT: dict[str, Callable[..., Any]] = {
    "inv": lambda value: 1 / value,
    "sqrt": lambda value: sympy.sqrt(value),
    "times_pi": lambda value: sympy.pi * value,
    "floor_log2": lambda value: sympy.floor(sympy.log(value, 2)),
    "where": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
}


def to_sympy(formula: Expr) -> Any:
    """A formula about numbers, with every name spelled out. A table counts as one symbol."""
    values: dict[Term, Any] = {}
    names: dict[str, Term] = {}
    for term in canonical.walk(lower(formula)):
        if term.op == "const":
            values[term] = sympy.Rational(term.value) if isinstance(term.value, Fraction) else sympy.oo * term.value
        elif term.op == "input":
            if names.setdefault(term.value.name, term) is not term:
                raise DeclarationError(f"sympy cannot tell apart two symbols that are both called {term}")
            values[term] = sympy.Symbol(term.value.name, **{term.sort: True})
        elif term.op in _BUILT or term.op in _CLASSES:
            build = _BUILT.get(term.op) or getattr(sympy, _CLASSES[term.op])
            values[term] = build(*(values[arg] for arg in term.args))
        else:
            raise DeclarationError(f"sympy gets no sum, expectation or recursion, and this has a {term.op}")
    return values[lower(formula)]


def from_sympy(formula: Any, *known: Expression) -> Expression:
    """A sympy expression as it now stands. A symbol becomes the ``known`` one of its name, or else a new one."""
    by_name = {str(each): each for each in known}
    operators = {getattr(sympy, name): op for op, name in _CLASSES.items()}
    constants = {sympy.E: functions.e, sympy.pi: functions.pi, sympy.oo: INFINITY, sympy.true: expression(True)}

    def convert(part: Any) -> Expression:
        if part.is_Symbol:
            plain = [sympy.Symbol(part.name, **sort) for sort in ({}, {"real": True}, {"integer": True})]
            if part not in plain:
                raise DeclarationError(f"sympy assumes something of {part}; leave that out, and put it in `given`")
            return by_name.get(part.name, functions.own(part.name, sort="integer" if part.is_integer else "real"))
        if part.is_Rational or part.is_Float:
            return expression(Fraction(part.p, part.q) if part.is_Rational else float(part))
        if part in constants:
            return constants[part]
        if isinstance(part, sympy.Piecewise) and part.args[-1].cond is sympy.true:
            pieces = [(convert(condition), convert(value)) for value, condition in reversed(part.args[:-1])]
            return reduce(
                lambda rest, piece: functions.where(piece[0], piece[1], rest), pieces, convert(part.args[-1].expr)
            )
        if part.func not in operators:
            raise DeclarationError(f"{part.func.__name__} cannot be used in a claim")
        first, *others = map(convert, part.args)
        op = operators[part.func]
        return reduce(lambda left, right: apply(op, left, right), others, first) if others else apply(op, first)

    return convert(sympy.sympify(formula, strict=True))
