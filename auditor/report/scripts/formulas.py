"""A formula in the Python of a proof, typeset as its author wrote it. The source is parsed, and never run.

Whatever is an operator of a claim's formulas too is printed as it is there.
"""

import ast
import re
from collections.abc import Sequence
from typing import TypeAlias

from auditor.judge.typeset import Typeset
from auditor.terms.names import latex_of_name, latex_of_text
from auditor.terms.operators import Binding
from auditor.terms.printing import operation

_Printed: TypeAlias = tuple[str, Binding]
"""LaTeX, and how tightly it holds together."""

# The operator that each of Python's signs stands for, and each function of a proof.
_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Div: "div",
    ast.Pow: "pow",
    ast.USub: "neg",
    ast.BitOr: "or",
    ast.BitAnd: "and",
    ast.Invert: "not",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}
_FUNCTIONS = {"sqrt": "sqrt", "abs": "abs", "log": "log", "exp": "exp", "floor": "floor", "Min": "min", "Max": "max"}

_CONVERSIONS = ("read", "lift", "Fraction", "constant")
_SORTS = ("INTEGER", "REAL", "HISTORY")
_USUAL_NAMES = {"lam": "lambda", "eps": "varepsilon", "episodes": "K"}


def typeset(node: ast.expr) -> Typeset:
    return Typeset(text=ast.unparse(node), latex=_latex(node))


def equation(name: str, parameters: Sequence[str], value: ast.expr) -> Typeset:
    """Typeset the definition of a name, or of a function if it has parameters."""
    text, latex = name, _name(name)
    if parameters:
        text += f"({', '.join(parameters)})"
        latex += f"({', '.join(map(_name, parameters))})"
    return Typeset(text=f"{text} = {ast.unparse(value)}", latex=f"{latex} = {_latex(value)}")


def last_name(node: ast.expr) -> str:
    """The name in ``name`` or in ``module.name``. Any other expression has none."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return ""


def _name(name: str) -> str:
    return latex_of_name(_USUAL_NAMES.get(name, name.strip("_") or "x"))


def _latex(node: ast.expr, least: Binding = Binding.ENCLOSED) -> str:
    """Print a formula, in brackets unless it holds together at ``least`` so tightly."""
    shown, binding = _printed(node)
    return shown if binding >= least else rf"\left({shown}\right)"


def _printed(node: ast.expr) -> _Printed:
    match node:
        case ast.Attribute(attr="goal"):
            return r"\text{the claim}", Binding.ATOM
        case ast.Name() | ast.Attribute():
            return _name(last_name(node)), Binding.ATOM
        case ast.Constant(value=int() | float() | str()) if re.fullmatch(r"[\d./]+", str(node.value)):
            return str(node.value), Binding.PRODUCT if "/" in str(node.value) else Binding.ATOM
        case ast.BinOp(left, ast.Mult(), right):
            second = _latex(right, Binding.ATOM if isinstance(right, ast.UnaryOp) else Binding.PRODUCT)
            return _product(_latex(left, Binding.PRODUCT), second), Binding.PRODUCT
        case ast.BinOp(left, ast.RShift(), right):
            return rf"{_latex(left, Binding.COMPARISON)} \Rightarrow {_latex(right)}", Binding.ENCLOSED
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return _operation(_SIGNS[type(sign)], left, right)
        case ast.Compare(left, [comparison], [right]) if type(comparison) in _SIGNS:
            return _operation(_SIGNS[type(comparison)], left, right)
        case ast.UnaryOp(prefix, operand) if type(prefix) in _SIGNS:
            return _operation(_SIGNS[type(prefix)], operand)
        case ast.Lambda(parameters, body):
            names = ", ".join(_name(parameter.arg) for parameter in parameters.args)
            return rf"{names} \mapsto {_latex(body)}", Binding.ENCLOSED
        case ast.List(members) | ast.Tuple(members):
            return r",\ ".join(map(_latex, members)), Binding.ENCLOSED
        case ast.Starred(value):
            return _printed(value)
        case ast.Call():
            return _call(node)
    return rf"\text{{{latex_of_text(ast.unparse(node))}}}", Binding.ATOM


def _operation(op: str, *operands: ast.expr) -> _Printed:
    printed = list(map(_printed, operands))
    if op in ("and", "or"):  # Python needs brackets around a comparison here, and a reader does not
        printed = [(shown, Binding.SUM if binding == Binding.COMPARISON else binding) for shown, binding in printed]
    return operation(op, printed, in_latex=True)


def _product(first: str, second: str) -> str:
    """Join two factors, with a dot where a proof's long names or its calls could be misread without one."""
    is_beside_a_word = r"\mathit" in first[-30:] + second[:8]
    starts_with_a_symbol = re.match(r"[{\\A-Za-z]", second) and not second.startswith((r"\left(", r"\frac"))
    sign = r"\," if starts_with_a_symbol and not is_beside_a_word else r"\cdot"
    return f"{first} {sign} {second}"


def _call(call: ast.Call) -> _Printed:
    name = last_name(call.func)
    match name, call.func, call.args:
        case "series", _, [*sizes, ast.Lambda(parameters, body)]:
            return rf"\sum_{{{_ranges(parameters, sizes)}}} {_latex(body, Binding.PRODUCT)}", Binding.SUM
        case "forall", _, [*sizes, ast.Lambda(parameters, body)]:
            return rf"\forall\, {_ranges(parameters, sizes)}:\ {_latex(body)}", Binding.ENCLOSED
        case "between", _, [index, size]:
            return rf"0 \le {_latex(index, Binding.SUM)} < {_latex(size, Binding.SUM)}", Binding.COMPARISON
        case "equals", ast.Attribute(left), [right]:
            return _operation("eq", left, right)
        case "indicator", _, [condition]:
            return rf"\mathbf{{1}}\left\{{{_latex(condition)}\right\}}", Binding.ATOM
        case _, _, [value] if name in _CONVERSIONS:
            return _printed(value)
        case _, _, [_, *_] if name in _FUNCTIONS:
            return _operation(_FUNCTIONS[name], *call.args)
    least = Binding.COMPARISON if len(call.args) > 1 else Binding.ENCLOSED
    arguments = [_latex(argument, least) for argument in call.args]
    arguments += [f"{_name(named.arg)} = {_latex(named.value, Binding.SUM)}" for named in call.keywords if named.arg]
    return rf"{_latex(call.func, Binding.ATOM)}\left({', '.join(arguments)}\right)", Binding.ATOM


def _ranges(parameters: ast.arguments, sizes: Sequence[ast.expr]) -> str:
    """Each bound variable, with its upper limit unless it ranges over a whole sort."""
    return ", ".join(
        _name(parameter.arg) if last_name(size) in _SORTS else f"{_name(parameter.arg)} < {_latex(size, Binding.SUM)}"
        for parameter, size in zip(parameters.args, sizes, strict=False)
    )
