"""The table of operators: their sorts, domains, monotonicity and notation.

A back end implements each one that is not ``derived``, or raises `Declined` with its name.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, TypeAlias

from auditor.terms.axes import CELL, NODE, Axis

Sort: TypeAlias = Literal["real", "integer", "truth"]
Takes: TypeAlias = Literal["number", "truth"]


class Declined(Exception):
    """A back end does not implement this operator."""


class Binding(IntEnum):
    """How tightly a notation holds together, in Python's order."""

    ENCLOSED = 0
    COMPARISON = 1
    OR = 2
    AND = 3
    SUM = 4
    PRODUCT = 5
    SIGN = 6
    POWER = 7
    ATOM = 8


@dataclass(frozen=True)
class Operator:
    """One row of the table.

    Parameters
    ----------
    gives
        The sort of its value. "same" is an integer if every number that it takes is one.
    text, latex
        Its notation, with #1 for the first operand. One without any is seen only through definitions.
    needs
        For each operand, the least binding that can do without brackets.
    domain
        From the operands, the relation under which it is defined. None means everywhere.
    rising
        Whether it never falls as an operand rises, with false below true.
    derived
        Whether the canonical form spells it with other operators.
    pointwise
        Whether it acts on each cell alone. The others bind the indices in ``binds`` and bring in those in ``brings``.
    reducers
        What a binder can do with its values.
    """

    name: str
    takes: tuple[Takes, ...]
    gives: Sort | Literal["same"]
    text: str = ""
    latex: str = ""
    binding: Binding = Binding.ATOM
    needs: tuple[int, ...] = ()
    domain: Callable[..., Any] | None = None
    rising: bool = False
    derived: bool = False
    pointwise: bool = True
    binds: Axis = Axis.NONE
    brings: Axis = Axis.NONE
    reducers: tuple[str, ...] = ()


def _infix(name: str, gives: Any, text: str, latex: str, binding: Binding, **more: Any) -> Operator:
    takes: Takes = "truth" if binding in (Binding.AND, Binding.OR) else "number"
    needs = (Binding.SUM,) * 2 if binding == Binding.COMPARISON else (binding, binding + 1)
    return Operator(name, (takes, takes), gives, f"#1{text}#2", f"#1 {latex} #2", binding, needs, **more)


def _function(name: str, gives: Any, text: str, latex: str, **more: Any) -> Operator:
    return Operator(name, ("number",), gives, text, latex, **more)


def _indexed(name: str, operands: int = 1, gives: Any = "same", **more: Any) -> Operator:
    number: Takes = "number"
    return Operator(name, (number,) * operands, gives, pointwise=False, **more)


def _is_power(base: Any, exponent: Any) -> Any:
    """Where a power is defined: at a positive base, at 0 unless the exponent is negative, and at whole exponents."""
    is_whole = math.floor(exponent).equals(exponent)
    return (base > 0) | ((base >= 0) & (exponent >= 0)) | ((base < 0) & is_whole)


_LEFT_FIRST = (Binding.PRODUCT, Binding.SIGN)
_RIGHT_FIRST = (Binding.ATOM, Binding.POWER)
_ANY = ("add", "min", "max")
OF_A_MATRIX = ("determinant", "eigenvalue")
_IN_UPDATE = CELL | Axis.EPISODE | Axis.UPDATING
_TABLE = [
    _infix("add", "same", " + ", "+", Binding.SUM, rising=True),
    _infix("sub", "same", " - ", "-", Binding.SUM, derived=True),
    _infix("mul", "same", "*", "", Binding.PRODUCT),
    Operator("div", ("number",) * 2, "real", "#1/#2", r"\frac{#1}{#2}", Binding.PRODUCT, _LEFT_FIRST, derived=True),
    Operator("pow", ("number",) * 2, "real", "#1**#2", "{#1}^{#2}", Binding.POWER, _RIGHT_FIRST, domain=_is_power),
    _function("neg", "same", "-#1", "-#1", binding=Binding.SIGN, needs=(Binding.POWER,), derived=True),
    _function("inv", "real", "", "", domain=lambda x: ~x.equals(0)),
    _function("sqrt", "real", "sqrt(#1)", r"\sqrt{#1}", domain=lambda x: x >= 0, rising=True),
    _function("log", "real", "log(#1)", r"\log\left(#1\right)", domain=lambda x: x > 0, rising=True),
    _function("exp", "real", "exp(#1)", r"\exp\left(#1\right)", rising=True),
    _function("times_pi", "real", "pi*(#1)", r"\pi\left(#1\right)", rising=True),
    _function("abs", "same", "|#1|", r"\left|#1\right|"),
    _function("floor", "integer", "floor(#1)", r"\left\lfloor #1\right\rfloor", rising=True),
    _function(
        "floor_log2",
        "integer",
        "floor(log2(#1))",
        r"\left\lfloor\log_2\left(#1\right)\right\rfloor",
        domain=lambda x: x > 0,
        rising=True,
    ),
    Operator("min", ("number",) * 2, "same", "min(#*)", r"\min\left\{#*\right\}", rising=True),
    Operator("max", ("number",) * 2, "same", "max(#*)", r"\max\left\{#*\right\}", rising=True),
    Operator(
        "where",
        ("truth", "number", "number"),
        "same",
        "(#2 if #1 else #3)",
        r"\left\{#2\;\text{if}\;#1,\;\text{else}\;#3\right\}",
    ),
    _infix("lt", "truth", " < ", "<", Binding.COMPARISON),
    _infix("le", "truth", " <= ", r"\le", Binding.COMPARISON),
    _infix("eq", "truth", " = ", "=", Binding.COMPARISON),
    _infix("gt", "truth", " > ", ">", Binding.COMPARISON, derived=True),
    _infix("ge", "truth", " >= ", r"\ge", Binding.COMPARISON, derived=True),
    _infix("ne", "truth", " != ", r"\ne", Binding.COMPARISON, derived=True),
    _infix("and", "truth", " & ", r"\wedge", Binding.AND, rising=True),
    _infix("or", "truth", " | ", r"\vee", Binding.OR, rising=True),
    Operator("not", ("truth",), "truth", "~#1", r"\neg #1", Binding.SIGN, (Binding.ATOM,)),
    # Its operands are a term, the integer index that it binds in that term, and the index's first and last value.
    # Over a "row" inside another, it takes the determinant or the largest eigenvalue of that square matrix.
    _indexed("series", 4, reducers=(*_ANY, "mul", "row", *OF_A_MATRIX)),
    # A family of numbers, at any number of integer indices.
    _indexed("entry"),
    _indexed("over_successors", binds=Axis.SUCCESSOR, reducers=_ANY, rising=True),
    _indexed("over_actions", binds=Axis.ACTION, reducers=_ANY, rising=True),
    _indexed("over_states", binds=NODE, reducers=_ANY, rising=True),
    _indexed("over_first_layer", binds=NODE, reducers=_ANY, rising=True),
    _indexed("over_layer", binds=Axis.STATE, reducers=("add",), rising=True),  # only for a claim's own MDPs
    _indexed("over_visits", binds=CELL, brings=Axis.EPISODE, reducers=_ANY),
    _indexed("over_cells", reducers=_ANY, derived=True),
    _indexed("over_outcomes", reducers=_ANY, derived=True),
    _indexed("at_action", 2, derived=True),
    _indexed("argmax", gives="integer", binds=Axis.ACTION),
    _indexed("next", rising=True),
    # Recursions over the steps, in whose last operand `self` stands for the recursion. `forward` starts from its first.
    _indexed("self", 0, "real", brings=NODE | Axis.OPEN),
    _indexed("backward", gives="real", binds=Axis.OPEN, brings=NODE),
    _indexed("forward", 2, "real", binds=CELL | Axis.OPEN, brings=NODE),
    # The tables of a run, each from an initial value and an update in which `previous` stands for the table.
    _indexed("previous", 0, "real", brings=_IN_UPDATE),
    _indexed("received", 0, "real", brings=_IN_UPDATE),
    _indexed("each_step", 2, derived=True),
    _indexed("written", 2, binds=_IN_UPDATE, brings=Axis.STEP | Axis.EPISODE),
    _indexed("each_episode", 2, derived=True),
    _indexed("running", brings=Axis.EPISODE, reducers=_ANY),
]

OPERATORS = {operator.name: operator for operator in _TABLE}
POINTWISE = frozenset(operator.name for operator in _TABLE if operator.pointwise and not operator.derived)
LOGICAL = frozenset(name for name in POINTWISE if OPERATORS[name].gives == "truth")
ROUNDING = frozenset(name for name in POINTWISE if OPERATORS[name].gives == "integer")
PARTIAL = frozenset(operator.name for operator in _TABLE if operator.domain)
