"""Sums, products and extremes over an index, and the ranges that they and quantifiers have."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from auditor.terms.expressions import INFINITY, Expression, as_number, presuming
from auditor.terms.functions import over_range, series, where
from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, operands_in, rows_in, split
from auditor.tex.formulas.letters import Extent
from auditor.tex.formulas.ranges import (
    REDUCERS,
    ends_of_list,
    ends_of_set,
    free_names,
    indices_of,
    is_binder,
    subjects_of,
)
from auditor.tex.formulas.reader import FormulaReader
from auditor.tex.formulas.syntax import Factors, Node, needs_entry, only, parse, row_of, short, two_readings
from auditor.tex.source.tokens import Unread
from auditor.theory.definitions import max_over_actions, min_over_actions
from auditor.theory.quantities import action

_POSITIVE = ("*", "+", ">0", r"\ge1", "++")


def bound_over(reader: FormulaReader, binder: Atom, factors: Factors) -> Any:
    """Takes its body from ``factors``: up to the last one that has its index."""
    reducer, names, (header, *conditions) = REDUCERS[binder.text], indices_of(binder), split(binder.sub, "COLON")
    if not names or not factors or any(name.startswith(r"\mathrm") for name in names):
        raise needs_entry([binder, *factors], "has no index with a range")
    body = _body(binder, names, factors)
    if len(names) == 1 and reader.letters.glossary.names.get(names[0]) is action and reducer in ("max", "min"):
        if conditions or (split(header, "RELATION")[1:] and not _is_named_set(header[2:])):
            raise needs_entry([binder, *body], "is over some of the actions")
        return (max_over_actions if reducer == "max" else min_over_actions)(reader.product(body))
    if len(header) > 2 and header[-2].text == r"\ne":
        header, conditions = header[:-2], [header, *conditions]
    is_counted = binder.sup or any(each.kind == "DOTS" for each in header) or set(names) <= subscripts_in(row_of(*body))
    if reducer in ("max", "min") and (conditions or not is_counted):
        raise Unread(binder.at, f"`{short([binder])}` is not over a range of integers, and has no reading")
    found: list[tuple[Expression, Extent]] = []
    with ExitStack() as stack:
        for extent in extents(reader, header, binder.sup, _family_range(reader, names, row_of(*body))):
            if extent.unlisted and extent.name in (each.unraised.latex for each in operands_in(row_of(*body))):
                raise needs_entry([binder, *body], "is over a set whose members the statement does not give")
            found.append((reader.index(extent.name), extent))
            reader.letters.ranges.setdefault(extent.name, extent) if len(names) == 1 and not reader.bound else None
            stack.enter_context(reader.ranging(*found[-1]))
        if len(found) < len(names):
            raise needs_entry([binder, *body], "has a range that cannot be read")
        term = reader.product(body)
        for condition in conditions:
            term = where(reader.relation(parse(condition, binder.at)), term, int(reducer == "mul"))
    for index, (_, first, last, _) in found[::-1]:
        term = series(term, index, first, last) if reducer == "add" else over_range(reducer, term, index, first, last)
    return term


def _body(binder: Atom, names: list[str], factors: Factors) -> Factors:
    """A sum may take all that follows, since a factor comes out of it. A product or an extreme may not."""
    end = len(factors)
    for place, factor in enumerate(factors[1:], 1):
        if isinstance(factor, Atom) and is_binder(factor) and factors[place - 1].kind != "FUNCTION":
            later = row_of(*factors[place + 1 :]) if set(names).isdisjoint(indices_of(factor)) else ()
            if not later or not names_in(later, factor.sup, factor.sub) & set(names):
                end = place - (factors[place - 1].kind == "TIMES")
                break
    body, varying = factors[:end], [bool(free_names(row_of(each)) & set(names)) for each in factors[:end]]
    if binder.text != r"\sum" and any(varying) and not varying[-1] and body[-1].kind != "BANG":
        last = max(place for place, each in enumerate(varying) if each) + 1
        inner, rest = latex(row_of(*body[:last])), latex(row_of(*body[last:]))
        if binder.text == r"\prod" or body[last].kind != "TIMES":
            raise two_readings([binder, *body], f"{binder.latex}({inner} {rest})", f"({binder.latex} {inner}) {rest}")
    del factors[:end]
    return body


def subscripts_in(row: Row) -> set[str]:
    return names_in(*(atom.sub for each in rows_in(row) for atom in each if atom.kind == "NAME"))


def _family_range(reader: FormulaReader, names: list[str], body: Row) -> Extent | None:
    """The range that the statement gives to a family or a vector in the body."""
    for atom in (each for row in rows_in(body) for each in row if latex(each.sub) in names):
        if (shape := reader.letters.shapes.get(atom.head)) and not shape.family:
            return Extent("", as_number(1), shape.sizes[0])
        if known := reader.letters.ranges.get(f"{atom.head}[]"):
            return known
    return None


def extents(reader: FormulaReader, header: Row, upper: Row = (), usual: Extent | None = None) -> Iterator[Extent]:
    """One for each subject, or none. A later one may use an earlier one, once the caller has bound that."""
    at, names, sides = header[0].at, subjects_of(header), split(header, "RELATION")
    signs = [each.text for each in header if each.kind == "RELATION"]

    def limit(row: Sequence[Atom], sign: str = "", step: int = 0) -> Expression:
        found = reader.integer(only(row, at))
        return found if sign not in ("<", ">") else found + step if step > 0 else found - 1

    if len(sides) == 1 and not upper:
        for name in names:
            known = reader.letters.ranges.get(name) or usual
            yield known._replace(name=name) if known else _unlisted(reader, name, rf"n_{{{name}}}")
    elif signs == [r"\in"] and not upper:
        yield from filter(None, (members(reader, name, only(sides[1], at)) for name in names))
    elif signs == ["="] and not upper:
        ends = ends_of_list(sides[1])
        yield from (_extent(reader, name, ends) for name in names if ends)
    elif signs in (["="], [r"\ge"], [">"]) and sides[0][0].kind == "NAME":
        yield from (Extent(name, limit(sides[1], signs[0], 1), limit(upper) if upper else INFINITY) for name in names)
    elif len(signs) > 1 and set(signs) <= {"<", r"\le"} and not upper and len(signs) == len(sides) - 1:
        for place, side in enumerate(sides[1:-1], 1):
            for item in split(side, "COMMA"):
                yield Extent(latex(item), limit(sides[place - 1], signs[place - 1], 1), limit(sides[-1], signs[-1]))


def members(reader: FormulaReader, name: str, collection: Node) -> Extent | None:
    """Those of a set of integers, or of one that is only named."""
    bracket, atom = collection.bracket, collection.atom
    if bracket and not (bracket.signs[1].sup or bracket.signs[1].sub):
        is_a_set = bracket.pair == r"\{\}" or len(bracket.members) == 1  # in other brackets, a list may be a vector
        ends = ends_of_set(bracket.row) if is_a_set else None
        return _extent(reader, name, ends) if ends else None
    if atom and atom.text in (r"\mathbb{N}", r"\mathbb{Z}"):
        script = latex((*atom.sub, *atom.sup))
        # Where writers differ on whether 0 belongs, it does, since that claims more.
        if (atom.text == r"\mathbb{N}" and script in ("", "0", r"\ge0")) or (
            script in (r"\ge0", "+") and "Z" in atom.text
        ):
            return Extent(name, as_number(0), INFINITY)
        return (
            Extent(name, as_number(1), INFINITY)
            if script in _POSITIVE and (script != "*" or "N" in atom.text)
            else None
        )
    if atom and _is_named_set([atom]) and not names_in(atom.sub) & reader.bound.keys():
        return _unlisted(reader, name, atom.latex)
    return None


def _is_named_set(row: Sequence[Atom]) -> bool:
    return len(row) == 1 and row[0].kind == "NAME" and not row[0].sup


def _unlisted(reader: FormulaReader, name: str, size: str) -> Extent:
    reader.letters.integers.add(size)
    count = reader.letters.symbol(size)
    return Extent(name, as_number(1), presuming(count, count >= 1), size)


def _extent(reader: FormulaReader, name: str, ends: tuple[Row, Row]) -> Extent:
    first, last = (reader.integer(only(end, end[0].at)) for end in ends)
    return Extent(name, first, last)
