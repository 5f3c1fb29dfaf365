"""A formula in the Python of a proof, typeset as its author wrote it. The source is parsed, and never run."""

import ast
import re
from collections.abc import Sequence

from auditor.judge.typeset import Typeset
from auditor.terms.names import latex_of_name, latex_of_text

_IMPLIES, _OR, _AND, _COMPARISON, _SUM, _PRODUCT, _ATOM = range(7)
_INFIX: dict[type[ast.AST], tuple[str, int]] = {
    ast.RShift: (r"\Rightarrow", _IMPLIES), ast.BitOr: (r"\vee", _OR), ast.BitAnd: (r"\wedge", _AND),
    ast.Add: ("+", _SUM), ast.Sub: ("-", _SUM), ast.Mult: (r"\,", _PRODUCT),
}  # fmt: skip
_SIGNS: dict[type[ast.AST], str] = {
    ast.Lt: "<",
    ast.LtE: r"\le",
    ast.Gt: ">",
    ast.GtE: r"\ge",
    ast.Eq: "=",
    ast.NotEq: r"\ne",
}
_FORMS = {
    "sqrt": r"\sqrt{#}", "abs": r"\left|#\right|", "log": r"\log\left(#\right)", "exp": r"\exp\left(#\right)",
    "floor": r"\left\lfloor #\right\rfloor", "indicator": r"\mathbf{1}\left\{#\right\}",
    "Min": r"\min\left\{#\right\}", "Max": r"\max\left\{#\right\}",
}  # fmt: skip
_TRANSPARENT = ("read", "lift", "Fraction", "constant")
_SORTS = ("INTEGER", "REAL", "HISTORY")


def typeset(node: ast.expr) -> Typeset:
    return Typeset(text=ast.unparse(node), latex=_latex(node))


def equation(name: str, parameters: Sequence[str], value: ast.expr) -> Typeset:
    text, latex = (f"({', '.join(each)})" * bool(each) for each in (parameters, list(map(_name, parameters))))
    return Typeset(text=f"{name}{text} = {ast.unparse(value)}", latex=f"{_name(name)}{latex} = {_latex(value)}")


def last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _name(name: str) -> str:
    return latex_of_name({"lam": "lambda", "eps": "varepsilon", "episodes": "K"}.get(name, name.strip("_") or "x"))


def _latex(node: ast.expr, least: int = _IMPLIES) -> str:
    shown, binding = _with_binding(node)
    return shown if binding >= least else rf"\left({shown}\right)"


def _with_binding(node: ast.expr) -> tuple[str, int]:
    match node:
        case ast.Attribute(attr="goal"):
            return r"\text{the claim}", _ATOM
        case ast.Name() | ast.Attribute():
            return _name(last_name(node)), _ATOM
        case ast.Constant(value=int() | float() | str()) if re.fullmatch(r"[\d./]+", str(node.value)):
            return str(node.value), _PRODUCT if "/" in str(node.value) else _ATOM
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{_latex(left)}}}{{{_latex(right)}}}", _PRODUCT
        case ast.BinOp(left, ast.Pow(), right):
            return f"{{{_latex(left, _ATOM)}}}^{{{_latex(right)}}}", _ATOM
        case ast.BinOp(left, op, right) if type(op) in _INFIX:
            sign, binding = _INFIX[type(op)]
            first, second = _latex(left, max(binding, _OR)), _latex(right, binding + isinstance(op, ast.Sub))
            is_crowded = isinstance(op, ast.Mult) and (
                r"\mathit" in first[-30:] + second[:8]
                or not re.match(r"[{\\A-Za-z]", second)
                or second.startswith((r"\left(", r"\frac"))
            )
            return f"{first} {_DOT if is_crowded else sign} {second}", binding
        case ast.UnaryOp(ast.USub() | ast.Invert() as op, operand):
            return (
                (f"-{_latex(operand, _PRODUCT)}", _SUM)
                if isinstance(op, ast.USub)
                else (rf"\neg {_latex(operand, _ATOM)}", _ATOM)
            )
        case ast.Compare(left, [op], [right]) if type(op) in _SIGNS:
            return f"{_latex(left, _SUM)} {_SIGNS[type(op)]} {_latex(right, _SUM)}", _COMPARISON
        case ast.Lambda(arguments, body):
            return rf"{', '.join(_name(each.arg) for each in arguments.args)} \mapsto {_latex(body)}", _IMPLIES
        case ast.List(members) | ast.Tuple(members):
            return r",\ ".join(map(_latex, members)), _IMPLIES
        case ast.Starred(value):
            return _with_binding(value)
        case ast.Call():
            return _call(node)
    return rf"\text{{{latex_of_text(ast.unparse(node))}}}", _ATOM


_DOT = r"\cdot"


def _call(call: ast.Call) -> tuple[str, int]:
    name, args = last_name(call.func), call.args
    if name in ("forall", "series") and args and isinstance(body := args[-1], ast.Lambda):
        ranges = ", ".join(
            _name(each.arg) + ("" if last_name(size) in _SORTS else f" < {_latex(size, _SUM)}")
            for each, size in zip(body.args.args, args[:-1], strict=False)
        )
        if name == "series":
            return rf"\sum_{{{ranges}}} {_latex(body.body, _PRODUCT)}", _SUM
        return rf"\forall\, {ranges}:\ {_latex(body.body)}", _IMPLIES
    if name == "between" and len(args) == 2:
        return rf"0 \le {_latex(args[0], _SUM)} < {_latex(args[1], _SUM)}", _COMPARISON
    if name == "equals" and isinstance(call.func, ast.Attribute) and len(args) == 1:
        return f"{_latex(call.func.value, _SUM)} = {_latex(args[0], _SUM)}", _COMPARISON
    if name in _TRANSPARENT and len(args) == 1:
        return _with_binding(args[0])
    named = (f"{_name(each.arg)} = {_latex(each.value, _SUM)}" for each in call.keywords if each.arg)
    inside = ", ".join([*(_latex(each, _OR if len(args) > 1 else _IMPLIES) for each in args), *named])
    return _FORMS[name].replace(
        "#", inside
    ) if name in _FORMS else rf"{_latex(call.func, _ATOM)}\left({inside}\right)", _ATOM
