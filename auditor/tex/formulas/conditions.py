"""Comparisons and memberships, with the lists that they share: a, b > 0, and x_1, ..., x_n in [0, 1]."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from auditor.terms.expressions import INFINITY, Expression, as_number
from auditor.terms.functions import every
from auditor.tex.formulas.atoms import Atom, Row, latex, signs_in, split
from auditor.tex.formulas.binders import extents, members
from auditor.tex.formulas.letters import Extent, Sizes
from auditor.tex.formulas.reader import FormulaReader
from auditor.tex.formulas.relations import DEFINING, ORDERS, SIGNED_REALS, has_relation
from auditor.tex.formulas.syntax import Node, only, short
from auditor.tex.source.tokens import Token, Unread
from auditor.theory.matrices import Matrix, positive_definite, positive_semidefinite

_COMPARISONS = {**ORDERS, **dict.fromkeys(("=", *DEFINING), operator.eq), r"\ne": operator.ne}
_DEFINITE = {r"\succ": positive_definite, r"\succeq": positive_semidefinite}


def truth(reader: FormulaReader, node: Node) -> Expression:
    """Of an event or a condition, in which a comma means "and"."""
    if node.kind == "items" and all(each.kind == "COMMA" for each in node.signs):
        return reduce(operator.and_, (truth(reader, each) for each in node.operands))
    if node.kind == "logic" and len({each.text for each in node.signs}) == 1:
        join = operator.and_ if node.signs[0].text == r"\wedge" else operator.or_
        return reduce(join, (truth(reader, each) for each in node.operands))
    if node.bracket and not (node.bracket.signs[1].sup or node.bracket.signs[1].sub):
        return truth(reader, node.bracket.operands[0])
    if node.kind != "chain":
        raise Unread(node.at, f"`{short(node.row)}` is an event that the statement does not spell out")
    return reduce(operator.and_, relations(reader, node.row))


def relations(reader: FormulaReader, row: Row, *, declaring: bool = False) -> list[Expression]:
    """Only a premise is ``declaring``: it may say that a name is an integer or a vector, and then need no relation."""
    at, sides = row[0].at, split(row, "RELATION")
    signs = signs_in(row)
    if row[0].kind == "OTHER" and not row[-1].text:  # a formula that could not be cut into symbols
        raise Unread(row[0].at, row[0].value)
    if len(joined := split(row, "CONNECTIVE")) > 1 and all(map(has_relation, joined)):
        return [truth(reader, only(row, at))]
    if len(joined) > 1 and len(sides) > 2:
        raise Unread(at, rf"in `{short(row)}`, the reach of \wedge or \vee is unclear; write brackets")
    if [each.text for each in signs] == ["="] and len(split(sides[1], "COMMA")) > 1 and declaring:
        if not (ranges := list(extents(reader, row))):
            raise Unread(at, f"the list in `{short(row)}` has no reading")
        return [each for extent in ranges for each in _within(reader, extent, at)]
    found: list[Expression] = []
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        if sign.sub or sign.sup or not left or not right:
            raise Unread(sign.at, f"`{sign.latex}` has no reading here")
        if sign.text == r"\in":
            found += _each(reader, left, partial(_member, reader, only(right, at), declaring), declaring)
        else:
            found += _pairs(reader, left, sign, right, declaring)
    if not found and not declaring:
        raise Unread(at, f"`{short(row)}` asserts nothing that can be tested")
    return found


def domain_of(reader: FormulaReader, row: Row) -> list[Expression]:
    """What a range says of the values that its names are bound to."""
    if any(each.text == r"\in" or each.kind == "DOTS" for each in row) and (found := list(extents(reader, row))):
        return [each for extent in found for each in extent.holding(reader.bound[extent.name])]
    return [] if row[-1].latex in (r"\mathbb{R}", r"\mathbb{Z}") else relations(reader, row)


def _pairs(reader: FormulaReader, left: Row, sign: Atom, right: Row, declaring: bool) -> list[Expression]:
    def with_left(first: Node) -> list[Expression]:
        value = reader.value(first)
        return _each(reader, right, lambda second: [compared(reader, value, sign, reader.value(second))], declaring)

    return _each(reader, left, with_left, declaring)


def _each(
    reader: FormulaReader, side: Row, of: Callable[[Node], list[Expression]], declaring: bool
) -> list[Expression]:
    """The relations of each item of a list. With dots, it lists a family."""
    items, at = split(side, "COMMA"), side[0].at
    if len(items) > 1 and not all(len(each) == 1 and each[0].kind in ("NAME", "DOTS") for each in items):
        raise Unread(at, f"the commas in `{short(side)}` have no reading")
    if not any(each[0].kind == "DOTS" for each in items[1:]):
        return [relation for each in items for relation in of(only(each, at))]
    member, extent = listed_family(reader, items, at)
    with reader.ranging(index := reader.index(extent.name), extent):
        inner = of(only([member], at))
    return [
        *[extent.last >= extent.first] * declaring,
        *([every(inner, index, extent.first, extent.last)] if inner else []),
    ]


def listed_family(reader: FormulaReader, items: list[Row], at: Token) -> tuple[Atom, Extent]:
    r"""Of x_1, \dots, x_n: a member with an index of its own, and the range of that."""
    first, last = items[0][0], items[-1][0]
    if (
        first.head != last.head
        or not (first.sub and last.sub)
        or first.sup
        or len(items) > 4
        or items[-2][0].kind != "DOTS"
    ):
        raise Unread(at, f"the list from {first.latex} to {last.latex} has no reading")
    name = next(each for each in "ijklmuvw" if each not in latex(first.sub + last.sub) and each not in reader.bound)
    extent = Extent(name, reader.integer(only(first.sub, at)), reader.integer(only(last.sub, at)))
    reader.letters.families.add(first.head)
    reader.letters.ranges.setdefault(f"{first.head}[]", extent)
    return replace(first, sub=(Atom("NAME", name, at),)), extent


def compared(reader: FormulaReader, left: Any, sign: Atom, right: Any) -> Expression:
    text, is_array = sign.text, isinstance(left, Matrix) or isinstance(right, Matrix)
    for one, other in ((left, right), (right, left)):
        if one is INFINITY and not (isinstance(other, Expression) and other.mentions(INFINITY)):
            raise Unread(sign.at, "a comparison with infinity has no reading, since every symbol here is finite")
    if text in _COMPARISONS and (not is_array or (text == "=" and type(left) is type(right))):
        return _COMPARISONS[text](left, right)  # type: ignore[no-any-return]
    if text in (r"\prec", r"\preceq"):
        left, text, right = right, text.replace("prec", "succ"), left
    if text in _DEFINITE and isinstance(left, Matrix):
        return _DEFINITE[text](left if right is as_number(0) else left - right)
    arrays = [each for each in (left, right) if isinstance(each, Matrix)]
    if text in _COMPARISONS and text != r"\ne" and all(each.columns is as_number(1) for each in arrays):
        index = reader.index("i")
        entries = (each[index] if isinstance(each, Matrix) else each for each in (left, right))
        return every(_COMPARISONS[text](*entries), index, 1, arrays[0].rows)
    why = "hides a constant; declare it with asymptotic(...)" if text in (r"\lesssim", r"\gtrsim") else "has no reading"
    raise Unread(sign.at, f"the relation `{sign.text}` {why}")


def _member(reader: FormulaReader, collection: Node, declaring: bool, item: Node) -> list[Expression]:
    name, last = item.atom, collection.row[-1]
    is_declared = bool(declaring and name and name.kind == "NAME" and not name.sup)
    if last.sup and latex(last.sup) not in ("+", "*", "+*"):
        if not (is_declared and name):
            raise Unread(item.at, f"`{short(collection.row)}` has no reading")
        return _array(reader, name, collection)
    if (extent := members(reader, name.latex if name else "", collection)) is not None or last.text == r"\mathbb{Z}":
        if not (is_declared and name):
            raise Unread(item.at, f"that `{short(item.row)}` is in `{short(collection.row)}` cannot be tested")
        if not extent:
            reader.letters.integers.add(name.latex)
        return _within(reader, extent, item.at, item) if extent else []
    return list(_bounds(reader, reader.value(item), collection))


def _within(reader: FormulaReader, extent: Extent, at: Token, item: Node | None = None) -> list[Expression]:
    if extent.unlisted and (extent.name not in reader.letters.subscripts or extent.name in reader.letters.computed):
        raise Unread(at, f"the members of {extent.unlisted} are not given")
    reader.letters.integers.add(extent.name)
    if extent.last is not INFINITY:
        reader.letters.ranges.setdefault(extent.name, extent)
    value = reader.value(item) if item else reader.of([Atom("NAME", extent.name, at)], at)
    return extent.holding(value)


def _bounds(reader: FormulaReader, value: Any, collection: Node) -> Iterator[Expression]:
    bracket, atom = collection.bracket, collection.atom
    script = latex((*atom.sub, *atom.sup)) if atom else ""
    if atom and atom.text == r"\mathbb{R}" and script in ("", *SIGNED_REALS):
        yield from [SIGNED_REALS[script](value, 0)] if script else []
    elif not bracket or bracket.signs[1].sub or any(each.kind != "COMMA" for each in bracket.operands[0].signs):
        raise Unread(collection.at, f"the set `{short(collection.row)}` has no reading")
    elif bracket.pair == r"\{\}":
        yield reduce(operator.or_, (value == reader.value(each) for each in bracket.members))
    elif bracket.pair in ("[]", "[)", "(]", "()") and len(bracket.members) == 2:
        low, high = bracket.members
        if latex(low.row) != r"-\infty":
            yield (operator.ge if bracket.pair[0] == "[" else operator.gt)(value, reader.value(low))
        if latex(high.row).lstrip("+") != r"\infty":
            yield (operator.le if bracket.pair[1] == "]" else operator.lt)(value, reader.value(high))
    else:
        raise Unread(collection.at, f"the set `{short(collection.row)}` has no reading")


def _array(reader: FormulaReader, name: Atom, collection: Node) -> list[Expression]:
    """Declares a vector or a matrix, and bounds the entries of a vector."""
    last = collection.row[-1]
    reader.letters.others.setdefault(name.head, f"in {short(collection.row)}")
    sizes = tuple(reader.integer(only(each, last.at)) for each in split(last.sup, "TIMES"))
    index, entries = reader.index("i"), only((*collection.row[:-1], last.unraised), last.at)
    list(_bounds(reader, index, entries))  # so that a set with no reading declares nothing
    if len(sizes) > 2 or any(each.term.sort != "integer" for each in sizes):
        raise Unread(name.at, f"the set `{short(collection.row)}` has no reading")
    reader.letters.shapes[name.head] = Sizes(sizes, bool(name.sub))
    bounds = list(_bounds(reader, reader.of([name], name.at)[index], entries)) if len(sizes) == 1 else []
    return [every(bounds, index, 1, sizes[0])] if bounds else []
