"""Terms about numbers as sympy's formulas, and the parts of sympy's formulas as symbols and operators.

sympy rewrites what it is given, so no claim passes through it unless the user asks for that.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from auditor.deferring import Deferred
from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.canonical import Input, Term

sympy = Deferred("sympy")

_SPELLED_OUT: dict[str, Callable[..., Any]] = {
    "inv": lambda value: 1 / value,
    "sqrt": lambda value: sympy.sqrt(value),
    "times_pi": lambda value: sympy.pi * value,
    "floor_log2": lambda value: sympy.floor(sympy.log(value, 2)),
    "where": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
}
"""The operators for which sympy has no class of their own."""


def _classes() -> dict[str, Any]:
    """sympy's class for each of the other operators. This is a function so that sympy loads only when it is needed."""
    return {
        "add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "log": sympy.log, "exp": sympy.exp,
        "abs": sympy.Abs, "floor": sympy.floor, "min": sympy.Min, "max": sympy.Max,
        "lt": sympy.Lt, "le": sympy.Le, "eq": sympy.Eq, "gt": sympy.Gt, "ge": sympy.Ge, "ne": sympy.Ne,
        "and": sympy.And, "or": sympy.Or, "not": sympy.Not,
    }  # fmt: skip


def term_to_sympy(root: Term) -> Any:
    """A term about numbers as a formula of sympy's. A table counts as one symbol."""
    builders = _classes() | _SPELLED_OUT
    values: dict[Term, Any] = {}
    names: dict[str, Term] = {}
    for term in canonical.walk(root):
        if term.op == "const":
            values[term] = sympy.Rational(term.value) if isinstance(term.value, Fraction) else sympy.oo * term.value
        elif term.op == "input":
            if names.setdefault(term.value.name, term) is not term:
                raise DeclarationError(f"sympy cannot tell apart two symbols that are both called {term}")
            values[term] = sympy.Symbol(term.value.name, **{term.sort: True})
        elif term.op in builders:
            values[term] = builders[term.op](*(values[arg] for arg in term.args))
        else:
            raise DeclarationError(f"sympy gets no sum, expectation or recursion, and this has a {term.op}")
    return values[root]


def operation_of(formula: Any) -> tuple[str, list[Any]]:
    """The operator of the table that a formula of sympy's applies, and its operands."""
    if isinstance(formula, sympy.Piecewise) and formula.args[-1].cond is sympy.true:
        (value, condition), *others = formula.args
        return "where", [condition, value, sympy.Piecewise(*others, evaluate=False)]  # one piece is just its value
    for op, built_by in _classes().items():
        if formula.func is built_by:
            return op, list(formula.args)
    raise DeclarationError(f"{formula.func.__name__} cannot be used in a claim")


def input_of(symbol: Any) -> Input:
    """A symbol of sympy's as one of the user's."""
    plain = [sympy.Symbol(symbol.name, **sort) for sort in ({}, {"real": True}, {"integer": True})]
    if symbol not in plain:
        raise DeclarationError(f"sympy assumes something of {symbol}; leave that out, and put it in `given`")
    return canonical.own_input(symbol.name, sort="integer" if symbol.is_integer else "real")
