"""Sums, products, extremes and integrals, over integers or over a set.

A set is taken to be finite. Each letter has a largest one, and any other is a condition on the members of that.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from auditor.logic.formulas import TRUE, Formula, abstracted, apply, conjunction, factors, lift, substitution, summands
from auditor.logic.notation import between, exp, floor, fold, indicator
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.polynomials import divided, product_of
from auditor.tex.formulas.atoms import Atom, Row, latex, signs_in, split
from auditor.tex.formulas.ranges import ends_of_list, ends_of_set
from auditor.tex.lines.meaning.reader import At, Reader
from auditor.tex.lines.meaning.vocabulary import bound_names
from auditor.tex.source.tokens import Unread

_NO_END = r"\infty"
TUPLES = "nested sums are one sum over tuples"
_TURNED = {">": "<", r"\ge": r"\le"}

Body = Callable[[At], Formula]


def over_a_range(reader: Reader, binder: Atom, reducer: str, body: Body, at: At) -> Formula:
    """The sum, product, maximum or minimum of a body, as the names in a binder's script go over their values."""
    binder = _with_plain_limits(binder)
    names = bound_names(binder.sub)
    conditions = list(_conditions(reader, binder))
    if binder.text in (r"\sup", r"\inf"):
        reader.doubts.append("a supremum is taken to be attained")
    are_indices = all(name.head in reader.sorts.integers or name.letter in reader.vocabulary.counters for name in names)
    is_over_points = not are_indices and not any(ends_of_set(side) for side in split(binder.sub, "RELATION")[1:])
    is_over_points = is_over_points and not binder.sup and latex(signs_in(binder.sub)) in ("", r"\in")
    if reducer in ("max", "min") and (conditions or not names or is_over_points):
        return _over_an_unknown_set(reader, binder, reducer, body, at)
    if not names:
        raise Unread(binder.at, f"the range of `{binder.latex}` is not understood")

    def from_the(place: int, here: At) -> Formula:
        if place == len(names):
            return _where_it_counts(reader, reducer, conditions, body, here)
        first, size = _range(reader, binder, names[place], here)
        if reducer in ("max", "min"):
            reader.need(size >= 1, here)
        inner, index = here.over(size)
        term = from_the(place + 1, inner.binding(names[place].unraised.latex, first + index))
        for condition in conditions:
            _note_what_is_left_out(reader, condition, names[place], first, size, here)
        if any(own.value[0] == _NO_END for own in size.free):
            if reducer == "add":
                return _to_no_end(reader, term, index, size, here)
            reader.doubts.append("a range with no end is taken to stop at any far index")
        if reducer == "mul" and term.op == "exp":
            return exp(fold("add", size, abstracted([index], term.args[0])))
        return fold(reducer, size, abstracted([index], term))

    return from_the(0, at)


def over_tuples(reader: Reader, binders: Sequence[Atom], body: Body, at: At) -> Formula | None:
    """Nested sums as one sum over the tuples of their indices, if no range depends on another index.

    That forgets which tuples there are. But it lets Jensen and Cauchy-Schwarz apply to all of them at once.
    """
    binders = list(map(_with_plain_limits, binders))
    names = [(binder, name) for binder in binders for name in bound_names(binder.sub)]
    letters = {name.unraised.latex for _, name in names}
    with reader.forgetting():
        free = [own.value for pair in names for end in _range(reader, *pair, at) for own in end.free]
    if len(names) < 2 or any(name in (*letters, _NO_END) or origin == "binder" for name, origin in free):
        return None
    ranges = [_range(reader, binder, name, at) for binder, name in names]
    ordered = sorted(zip(names, ranges, strict=True), key=lambda pair: pair[0][1].latex)
    text = ",".join(f"{name.latex} {first.key} {size.key}" for (_, name), (first, size) in ordered)
    size = reader.unknown(f"number of {text}", [], at, is_whole=True)
    reader.understand(TUPLES, size.equals(product_of(own for _, own in ranges)) & (size >= 0), at)
    inner, index = at.over(size)
    for (_, name), (first, own) in ordered:
        member = reader.unknown(f"{name.latex} of {text}", [index], inner, is_whole=True)
        reader.understand(TUPLES, between(member, own), inner)
        inner = inner.binding(name.unraised.latex, first + member)
    conditions = [condition for binder in binders for condition in _conditions(reader, binder)]
    return fold("add", size, abstracted([index], _where_it_counts(reader, "add", conditions, body, inner)))


def _with_plain_limits(binder: Atom) -> Atom:
    """With "k = 1, ..., K" as two limits, and with "n >= k >= 1" turned round."""
    items, sides = split(binder.sub, "COMMA"), split(binder.sub, "RELATION")
    signs = signs_in(binder.sub)
    if latex(signs) == "=" and not binder.sup and (ends := ends_of_list(sides[1])):
        return replace(binder, sub=(*sides[0], *signs, *ends[0]), sup=ends[1])
    if len(signs) == 2 and len(items) == 1 and all(sign.text in _TURNED for sign in signs):
        upper, lower = (replace(sign, text=_TURNED[sign.text]) for sign in signs)
        return replace(binder, sub=(*sides[2], lower, *sides[1], upper, *sides[0]))
    return binder


def _note_what_is_left_out(reader: Reader, condition: Row, name: Atom, first: Formula, size: Formula, at: At) -> None:
    """A sum over all i but j presumes that j is one of the values of i."""
    if condition[:1] == (name,) and latex(condition[1:2]) == r"\ne" and condition[2:] and condition[2].kind == "NAME":
        other = reader.of_row(condition[2:], at.plain)
        if other.sort == INTEGER:
            reader.understand("an index that a sum leaves out is in its range", between(other - first, size), at)


def _to_no_end(reader: Reader, term: Formula, index: Formula, size: Formula, at: At) -> Formula:
    """The geometric parts of a series have their value. The others stop at any far index."""
    total = lift(0)
    for monomial, coefficient in summands(term):
        varying = [factor for factor in factors(monomial) if index in factor.free]
        slope = sum((divided(factor.args[0], index)[0] for factor in varying if factor.op == "exp"), lift(0))
        rests = (divided(factor.args[0], index)[1] for factor in varying)
        is_geometric = all(factor.op == "exp" for factor in varying) and not any(index in own.free for own in rests)
        if varying and is_geometric and index not in slope.free:
            ratio = slope.args[0] if slope.op == "log" else exp(slope)
            reader.need(ratio < 1, at)
            total += substitution({index: lift(0)})(monomial) * coefficient / (1 - ratio)
        elif product_of(varying) in (1 / (index + 1) ** 2, (1 / (index + 1)) ** 2):
            total += substitution({index: lift(0)})(monomial) * coefficient * apply("pi") ** 2 / 6
        else:
            reader.doubts.append("a sum with no end is taken to stop at any far index")
            total += fold("add", size, abstracted([index], monomial * coefficient))
    return total


def _over_an_unknown_set(reader: Reader, binder: Atom, reducer: str, body: Body, at: At) -> Formula:
    """All that is known of its members is that they meet the conditions in the script."""
    names = bound_names(binder.sub) or [atom for atom in binder.sub if atom.kind == "NAME"][:1]
    if not names:
        raise Unread(binder.at, f"the range of `{binder.latex}` is not understood")
    reader.doubts.append(f"the members of `{latex(binder.sub)}` are not known")
    nameless = reduce(lambda place, name: place.binding(name.unraised.latex, lift(0)), names, at.plain)
    text, arguments = reader.abstracted(binder.sub, nameless)
    size = reader.unknown(f"size of {text}", arguments, at, is_whole=True)
    reader.need(size >= 1, at)
    inner, index = at.over(size)
    for place, name in enumerate(names):
        is_whole = name.head in reader.sorts.integers
        member = reader.unknown(f"member {place} of {text}", [*arguments, index], inner, is_whole=is_whole)
        inner = inner.binding(name.unraised.latex, member)
    with suppress(Unread):
        for condition in _conditions(reader, binder):
            reader.understand("the members of a set meet its condition", reader.event(condition, inner.plain), inner)
    return fold(reducer, size, abstracted([index], body(inner)))


def _where_it_counts(reader: Reader, reducer: str, conditions: list[Row], body: Body, at: At) -> Formula:
    holds = conjunction(reader.event(condition, at.plain) for condition in conditions)
    if holds is TRUE:
        return body(at)
    if reducer == "add":
        return indicator(holds) * body(at.only_if(holds))
    return 1 + indicator(holds) * (body(at.only_if(holds)) - 1)


def _conditions(reader: Reader, binder: Atom) -> Iterator[Row]:
    """Those parts of a script that do more than give a range."""
    first, *others = split(binder.sub, "COLON", "BAR")
    for item in split(first, "COMMA"):
        signs = [sign.text for sign in signs_in(item)]
        if signs and not _gives_a_range(reader, binder, item, signs):
            yield item
    yield from (item for other in others for item in split(other, "COMMA") if item)


def _gives_a_range(reader: Reader, binder: Atom, item: Row, signs: list[str]) -> bool:
    if signs == [r"\in"]:
        names, whole = bound_names(item), split(item, "RELATION")[1]
        return ends_of_set(whole) is not None or _are_their_own_sets(reader, names, whole)
    return (
        (signs == ["="] and bool(binder.sup))
        or (set(signs) <= {"<", r"\le"} and bool(bound_names(item)))
        or (
            signs in ([">"], [r"\ge"])
            and bound_names(item)[:1] != []
            and bound_names(item)[0].letter in reader.vocabulary.indices
        )
    )


def _are_their_own_sets(reader: Reader, names: list[Atom], whole: Row) -> bool:
    parts = split(whole, "TIMES")
    return len(parts) == len(names) and all(
        ends_of_set(part) is not None
        or latex(part) == reader.vocabulary.sets.get(name.letter, latex(part[:1]).split("_")[0])
        for name, part in zip(names, parts, strict=False)
    )


def _range(reader: Reader, binder: Atom, name: Atom, at: At) -> tuple[Formula, Formula]:
    """The first value of a bound name, and the number of its values."""
    items = (item for item in split(split(binder.sub, "COLON", "BAR")[0], "COMMA") if name in bound_names(item))
    item = next(items)
    sides, signs = split(item, "RELATION"), [sign.text for sign in signs_in(item)]
    if signs == [r"\in"]:
        names, parts = bound_names(item), split(sides[1], "TIMES")
        whole = parts[names.index(name)] if len(parts) == len(names) else sides[1]
        if limits := ends_of_set(whole):
            return _between(reader, _whole(reader, limits[0], at), _whole(reader, limits[1], at), at)
    elif signs and _gives_a_range(reader, binder, item, signs):
        return _between(reader, *_ends(reader, binder, sides, signs, at), at)
    elif binder.sup:
        return _between(reader, lift(1), _whole(reader, binder.sup, at), at)
    elif limits := dict(reader.sorts.ranges).get(name.latex):
        return _between(reader, _whole(reader, limits[0], at), _whole(reader, limits[1], at), at)
    return lift(0), size_for(reader, name.letter, at)


def _ends(reader: Reader, binder: Atom, sides: list[Row], signs: list[str], at: At) -> tuple[Formula, Formula]:
    def end(row: Row, sign: str, inward: int) -> Formula:
        return _whole(reader, row, at) + (inward if sign in ("<", ">") else 0)

    if len(signs) == 2:
        return end(sides[0], signs[0], 1), end(sides[2], signs[1], -1)
    if signs[0] in ("<", r"\le"):
        reader.doubts.append("a sum with no first value is taken to begin at 1")
        return lift(1), end(sides[1], signs[0], -1)
    return end(sides[1], signs[0], 1), _whole(reader, binder.sup, at) if binder.sup else _endless(reader, at)


def _between(reader: Reader, first: Formula, last: Formula, at: At) -> tuple[Formula, Formula]:
    reader.need(last - first + 1 >= 0, at)
    return first, last - first + 1


def _whole(reader: Reader, limit: Row, at: At) -> Formula:
    if latex(limit).lstrip("+") == r"\infty":
        return _endless(reader, at)
    value = reader.of_row(limit, at.plain)
    return value if value.sort == INTEGER else floor(value)


def _endless(reader: Reader, at: At) -> Formula:
    return reader.unknown(_NO_END, [], at, is_whole=True)


def size_for(reader: Reader, letter: str, at: At) -> Formula:
    """The size of the largest set over which a letter goes."""
    size = reader.unknown(f"|{reader.vocabulary.sets.get(letter, f'all {letter}')}|", [], at, is_whole=True)
    reader.understand("a set is not empty", size >= 1, at)
    return size


def is_a_member(reader: Reader, member: Row, whole: Row, at: At) -> Formula:
    """That a name or a list of names is in a set that is no interval."""
    names = [atom for atom in member if atom.kind == "NAME"]
    if limits := ends_of_set(whole):
        value = reader.of_row(member, at)
        return (value >= reader.of_row(limits[0], at)) & (value <= reader.of_row(limits[1], at))
    have_sets = bool(names) and all(name.is_plain and name.letter in reader.vocabulary.sets for name in names)
    if have_sets and _are_their_own_sets(reader, names, whole):
        return TRUE
    parts = split(member[1:-1] if member[0].text == "(" else member, "COMMA")
    text, arguments = reader.abstracted(whole, at)
    is_random = not reader.sorts.random.isdisjoint(atom.head for atom in whole)
    values = [*(reader.of_row(part, at) for part in parts), *arguments, *([at.outcome] if is_random else [])]
    return reader.unknown(f"in {text}", values, at) > 0
