"""Finding a lemma by words, or by the shape of its conclusion. A shape is parsed, and never run."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from auditor.claims.lemma import Lemma
from auditor.errors import InputError
from auditor.terms.expressions import Expression, parts

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.Pow: "pow",
    ast.USub: "neg",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
}
_SYNONYMS = {"series": "sum", "summed": "sum", "largest": "max", "indicator": "1", "lt": "le", "gt": "ge"}
_IN_ANY_ORDER = ("add", "mul", "eq", "min", "max")


class _Shape(NamedTuple):
    """An operator with its first operands. With no name, it is anything."""

    name: str = ""
    operands: tuple["_Shape", ...] = ()


def found(query: Sequence[str], lemmas: Iterable[Lemma]) -> list[Lemma]:
    """The lemmas that fit every part of a query: a word of the name or the title, or else a shape.

    In a shape, ``_`` or any other name stands for any term.
    """
    chosen = list(lemmas)
    for part in query:
        if re.fullmatch(r"[\w\s'-]+", part):
            words = _words(part).split()
            chosen = [lemma for lemma in chosen if all(word in _words(f"{lemma.id} {lemma.title}") for word in words)]
        else:
            shape = _parsed(part)
            chosen = [lemma for lemma in chosen if any(_fits(shape, term) for term in _terms(lemma))]
    return chosen


def _words(text: str) -> str:
    return re.sub(r"[-_]", " ", text.lower())


def _terms(lemma: Lemma) -> Iterator[_Shape]:
    relations = (statement.relation for statement in lemma.statements)
    return map(_shape_of, parts(*relations, shown_only=True))


def _shape(name: str, operands: Iterable[_Shape]) -> _Shape:
    """A strict comparison has the shape of a weak one, and that has its smaller side first."""
    name = _SYNONYMS.get(name.lower(), name.lower())
    return _Shape("le", tuple(operands)[::-1]) if name == "ge" else _Shape(name, tuple(operands))


def _shape_of(term: Expression) -> _Shape:
    match term.op:
        case "number":
            return _Shape(str(term.value[1]))
        case "definition" if term.value.is_a_condition:
            return _shape_of(term.args[1])
        case "definition":
            return _shape(re.split(r"[^A-Za-z1]", term.value.text)[0], map(_shape_of, term.args[1:]))
        case "series":
            return _shape({"add": "sum", "mul": "product"}.get(term.value, term.value), [_shape_of(term.args[0])])
    return _shape(term.op, map(_shape_of, term.args))


def _parsed(text: str) -> _Shape:
    try:
        return _read(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError):
        raise InputError(f'{text!r} is neither words nor a shape, such as "sqrt(_ + _) <= _"') from None


def _read(node: ast.expr) -> _Shape:
    match node:
        case ast.Name() | ast.Subscript():
            return _Shape()
        case ast.Constant(int() | float() as number):
            return _Shape(str(number))
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return _shape(_SIGNS[type(sign)], [_read(left), _read(right)])
        case ast.Compare(left, [comparison], [right]) if type(comparison) in _SIGNS:
            return _shape(_SIGNS[type(comparison)], [_read(left), _read(right)])
        case ast.UnaryOp(ast.USub(), operand):
            return _Shape("neg", (_read(operand),))
        case ast.Call(ast.Name(name), [first, *others]):
            has_a_range = name in ("series", "product", "largest")
            return _shape(name, map(_read, [first] if has_a_range else [first, *others]))
    raise ValueError("it is no formula")


def _fits(shape: _Shape, term: _Shape) -> bool:
    """The term may have more operands than the shape shows."""
    if not shape.name:
        return True
    if shape.name != term.name or len(shape.operands) > len(term.operands):
        return False
    orders = permutations(term.operands) if term.name in _IN_ANY_ORDER else [term.operands]
    return any(all(map(_fits, shape.operands, operands)) for operands in orders)
