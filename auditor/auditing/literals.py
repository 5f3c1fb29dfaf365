"""Arithmetic on a draft's plain numbers that Python would round to another short decimal, as in 1 + 1e-18."""

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from auditor.errors import InputError
from auditor.numbers.exact import exact, typed

HELPER = "__rounded__"

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow, ast.USub: operator.neg,
}  # fmt: skip
_LARGEST_POWER = 2000


def with_true_values(tree: ast.Module) -> ast.Module:
    """Each such result becomes a `Rounded`, which the module must have under the name `HELPER`."""
    return ast.fix_missing_locations(_Marker().visit(tree))  # type: ignore[no-any-return]


class _Marker(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        with suppress(InputError, ArithmeticError, LookupError):
            if typed(rounded := _value(node, lambda number: number)) != (true := _value(node, exact)):
                parts: list[ast.expr] = [ast.Constant(each) for each in (rounded, *Fraction(true).as_integer_ratio())]
                return ast.copy_location(ast.Call(ast.Name(HELPER, ast.Load()), parts, []), node)
            return node
        return self.generic_visit(node)


def _value(node: ast.expr, read: Callable[[Any], Any]) -> Any:
    match node:
        case ast.Constant(int() | float() as number):
            return read(number)
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](_value(operand, read))
        case ast.BinOp(left, op, right):
            operands = _value(left, read), _value(right, read)
            if not isinstance(op, ast.Pow) or (abs(operands[1]) <= _LARGEST_POWER and not operands[1] % 1):
                return _OPERATORS[type(op)](*operands)
    raise LookupError
