"""Arithmetic on a draft's plain numbers, which Python could round to another short decimal, as in 1 + 1e-18.

While a draft loads, its operators go through the functions here. They give what Python would, and where that was
rounded, it is a `Rounded` that remembers the true value. Afterwards they are Python's own, so that agents stay fast.
"""

import ast
import math
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial, reduce
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from auditor.numbers.exact import Rounded, true_value

_HELPER = "__arithmetic__"
_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
}
_FUNCTIONS = ("sum", "float", "pow", "exp", "sqrt", "log", "log2", "log10")
# A true value is not worked out beyond this many bits, or for a higher root than this.
_MOST_BITS = 8000
_HIGHEST_ROOT = 8


@contextmanager
def exact_arithmetic(folder: Path) -> Iterator[Callable[[bytes, ModuleType], None]]:
    """Yield a function that runs source in a module, with its imports from the folder, and tracks their rounding."""
    helper = ModuleType(_HELPER)
    names = [prefix + name for name in _OPERATORS.values() for prefix in ("", "i")]
    vars(helper).update({name: partial(_operated, getattr(operator, name)) for name in names}, function=_watched)
    finder = _Finder(folder, helper)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        yield partial(_run, helper)
    finally:
        sys.meta_path.remove(finder)
        vars(helper).update({name: getattr(operator, name) for name in names}, function=lambda function: function)


def _run(helper: ModuleType, source: bytes, module: ModuleType) -> None:
    setattr(module, _HELPER, helper)
    exec(_compiled(source, str(module.__file__)), vars(module))


def _compiled(source: bytes, path: str) -> CodeType:
    tree = ast.fix_missing_locations(_Rewriter().visit(ast.parse(source, path)))
    return compile(tree, path, "exec", dont_inherit=True)


class _Finder:
    """Finds the modules in a draft's folder, and has them rewritten as they load."""

    def __init__(self, folder: Path, helper: ModuleType) -> None:
        self._folder, self._helper = folder.resolve(), helper

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or not spec.origin or type(spec.loader) is not SourceFileLoader:
            return None
        top = name.partition(".")[0]
        file = Path(spec.origin).resolve()
        if file != self._folder / f"{top}.py" and self._folder / top not in file.parents:
            return None
        if top in sys.modules and not hasattr(sys.modules[top], _HELPER):
            return None  # a package that was imported as it is, such as the auditor's own in a clone
        spec.loader = _RewritingLoader(name, spec.origin, self._helper)
        return spec


class _RewritingLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, helper: ModuleType) -> None:
        super().__init__(name, path)
        self._helper = helper

    def exec_module(self, module: ModuleType) -> None:
        _run(self._helper, self.get_data(self.path), module)


class _Rewriter(ast.NodeTransformer):
    """Turns each arithmetic operator into a call of the helper module."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        name = _OPERATORS.get(type(node.op))
        return _call(name, node, node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        name = _OPERATORS.get(type(node.op))
        if not name or any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node.target)):
            return node  # the target is about to be read twice
        earlier = ast.parse(ast.unparse(node.target), mode="eval").body
        for part in ast.walk(earlier):
            ast.copy_location(part, node)
        return ast.copy_location(ast.Assign([node.target], _call(f"i{name}", node, earlier, node.value)), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "id", getattr(node.func, "attr", None)) in _FUNCTIONS:
            node.func = _call("function", node, node.func)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """A function that numba compiles has to stay as it was written."""
        decorators = " ".join(map(ast.unparse, node.decorator_list))
        return node if "jit" in decorators or "vectorize" in decorators else self.generic_visit(node)

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node


def _call(name: str, place: ast.AST, *operands: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(_HELPER, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(function, list(operands), []), place)


def _operated(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """Apply an operator. If its result is a float, that carries the true value where it is known."""
    result = operation(left, right)
    if not isinstance(result, float) or not math.isfinite(result):
        return result
    first, second = true_value(left), true_value(right)
    if first is None or second is None:
        return Rounded.of(result, None)
    is_a_power = operation in (operator.pow, operator.ipow, pow, math.pow)
    try:
        true = _power(first, second, result) if is_a_power else Fraction(operation(first, second))
    except ZeroDivisionError:
        true = None
    return Rounded.of(result, true if true is not None and _bits(true) <= _MOST_BITS else None)


def _power(base: Fraction, exponent: Fraction, rounded: float) -> Fraction | None:
    """The exact power, or None if it is irrational or too long to work out."""
    if abs(exponent.numerator) * _bits(base) > _MOST_BITS or exponent.denominator > _HIGHEST_ROOT:
        return None
    power = base**exponent.numerator
    if exponent.denominator == 1:
        return power
    root = true_value(rounded)
    return root if root is not None and root**exponent.denominator == power else None


def _bits(number: Fraction) -> int:
    return number.numerator.bit_length() + number.denominator.bit_length()


def _watched(function: Any) -> Any:
    """Wrap a function that could hide a rounding, and leave any other as it is."""
    if function is sum:
        return _added
    if function in (pow, math.pow):
        return lambda *numbers: _operated(function, *numbers) if len(numbers) == 2 else function(*numbers)
    is_of_floats = function is float or isinstance(function, np.ufunc) or getattr(function, "__module__", "") == "math"
    return partial(_applied, function) if is_of_floats else function


def _added(summands: Iterable[Any], /, start: Any = 0) -> Any:
    return reduce(partial(_operated, operator.add), summands, start)


def _applied(function: Any, *arguments: Any, **keywords: Any) -> Any:
    """Call a function of floats, and mark its result as inexact if it is irrational or an argument was rounded."""
    result = function(*arguments, **keywords)
    if not isinstance(result, float) or not math.isfinite(result) or not arguments:
        return result
    if function is float:
        return arguments[0] if isinstance(arguments[0], Rounded) else result
    is_irrational = function.__name__ == "exp" and arguments[0] != 0
    return Rounded.of(result, None) if is_irrational or any(isinstance(x, Rounded) for x in arguments) else result
