"""A whole relation as a formula, with all that came to light while it was read."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from auditor.errors import DeclarationError
from auditor.logic.formulas import ONE, TRUE, Formula
from auditor.tactics.base.polynomials import replaced, unknowns
from auditor.terms.operators import Declined
from auditor.tex.formulas.atoms import Atom, Row, latex, outermost, rows_in, signs_in, split
from auditor.tex.formulas.ranges import REDUCERS
from auditor.tex.lines.meaning import events, matrices, vectors
from auditor.tex.lines.meaning.arithmetic import ANY_CONSTANT, ORDERS, Arithmetic
from auditor.tex.lines.meaning.binders import over_a_range
from auditor.tex.lines.meaning.names import VALUES
from auditor.tex.lines.meaning.norms import note_the_laws
from auditor.tex.lines.meaning.reader import ARGUMENTS, At, Mention, Sorts, throughout
from auditor.tex.lines.meaning.terms import free_in, without_common_terms
from auditor.tex.lines.meaning.trees import HOLE
from auditor.tex.lines.meaning.vocabulary import OPERATOR, Vocabulary, bound_names
from auditor.tex.lines.relations import head_of
from auditor.tex.lines.spelling import GRADIENT, TRANSPOSE
from auditor.tex.source.tokens import Unread

_RATES = (r"\eta", r"\alpha", r"\gamma", r"\lambda", r"\epsilon", r"\varepsilon", r"\delta")
_UP_TO_A_CONSTANT = {r"\lesssim": r"\le", r"\gtrsim": r"\ge"}


@dataclass(frozen=True, eq=False)
class Reading:
    """The ``formula`` of a relation and of its two ``sides``. The other fields are those of its `Reader`.

    One that ``has_an_order`` has a big-O, which is read with one large constant. So it can be shown, but is no fact.
    As a ``fact``, an equation of vectors or matrices also says that any function of its two sides is the same.
    """

    formula: Formula
    fact: Formula
    sides: tuple[Formula, ...]
    mentions: tuple[Mention, ...]
    needs: tuple[Formula, ...]
    understood: dict[Formula, str]
    doubts: tuple[str, ...]
    vectors: frozenset[str]
    has_an_order: bool

    @property
    def arities(self) -> frozenset[tuple[str, int]]:
        """The number of arguments in the bracket of each name that it applies."""
        texts = ((own.name, own.unknown.value[0]) for own in self.mentions)
        return frozenset(
            (head_of(name), text.rpartition("(")[2].count("."))
            for name, text in texts
            if name and text.endswith(".)") and not OPERATOR.match(text)
        )


def read(row: Row, vocabulary: Vocabulary, sorts: Sorts) -> Reading:
    """Raises `Unread` if a whole side has no reading."""
    reader = Arithmetic(vocabulary, sorts)
    try:
        row = without_common_terms(row)
        formula, sides = _relation(reader, row)
        if HOLE in latex(row):
            formula, sides = reader.comparisons[0], ()
        note_the_laws(reader)
        fact = formula & (
            _as_a_whole(reader, row) if formula.op == "all" and not reader.comparisons else _squared(formula, sides)
        )
    except (ValueError, IndexError, StopIteration, Declined, DeclarationError, RecursionError) as error:
        if isinstance(error, Unread):
            raise
        raise Unread(row[0].at, "a part of the formula is empty, or too long") from None
    found = tuple(reader.mentions), tuple(reader.needs), reader.understood, tuple(reader.doubts)
    return Reading(formula, fact, sides, *found, frozenset(reader.vectors), has_an_order=reader.orders > 0)


def _squared(formula: Formula, sides: tuple[Formula, ...]) -> Formula:
    """A bound on a norm is mostly wanted for its square."""
    if len(sides) == 2 and sides[0].op == "sqrt" and formula is (sides[0] <= sides[1]):
        return sides[0].args[0] <= sides[1] ** 2
    return TRUE


def _as_a_whole(reader: Arithmetic, row: Row) -> Formula:
    sides, signs = split(row, "RELATION"), [sign.text for sign in signs_in(row)]
    if signs[0] not in ("=", ":=") or not any(len(side) == 1 for side in sides):
        return TRUE
    doubts = reader.doubts[:]
    left, right = (reader.of_row(side, At()) for side in sides)
    reader.doubts = doubts
    return left.equals(right)


def _relation(reader: Arithmetic, row: Row) -> tuple[Formula, tuple[Formula, ...]]:
    sides, (sign, *_) = split(row, "RELATION"), signs_in(row)
    if not all(sides) or not sign.text:
        raise Unread(sign.at, row[0].value if not sign.text else "one side of the relation is missing")
    if sign.text == r"\to" and len(mapping := split(sides[0], "COLON")) == 2:
        bounded = (*mapping[0], replace(sign, text=r"\in"), *sides[1])
        if arguments := _any_arguments(reader, bounded):
            return events.chain(reader, bounded, At(arguments=arguments)), ()
    if any(map(_has_a_small_order, sides)):
        raise Unread(sign.at, "a little-o, or an order in probability, has no reading")
    if any(_has_an_order(side) for side in sides) or sign.text in _UP_TO_A_CONSTANT:
        return _up_to_a_constant(reader, sides, sign)
    if sign.text in matrices.ORDERINGS:
        return matrices.ordering(reader, sides[0], sign, sides[1]), ()
    if sign.text in ("=", ":=", r"\in") and sides[1][0].text in (r"\argmax", r"\argmin") and sides[1][1:]:
        return _is_attained(reader, *sides), ()
    if sign.text in ("=", ":=") and any(map(matrices.is_plainly_a_matrix, sides)):
        with suppress(Unread):
            return matrices.equation(reader, *sides), ()
    if sign.text not in events.COMPARISONS or any(split(side, "COMMA")[1:] for side in sides) or _is_a_set(sides):
        if sign.text in events.COMPARISONS and _is_a_set(sides):
            first, second = (reader.event(side, At()) for side in sides)
            return (first >> second) & (second >> first), ()
        return events.chain(reader, row, At(arguments=_any_arguments(reader, row))), ()
    at = At(arguments=_any_arguments(reader, row))
    if sign.text != r"\ne" and not at.arguments and any(_is_a_vector(reader, side) for side in sides):
        at, index = at.over(vectors.dimension(reader, at))
        at = replace(at, component=index)
    left, right = (_side(reader, side, other, at) for side, other in zip(sides, sides[::-1], strict=True))
    return throughout(at.ranges, events.COMPARISONS[sign.text](left, right)), () if at.ranges else (left, right)


def _any_arguments(reader: Arithmetic, row: Row) -> tuple[Formula, ...]:
    """A relation such as V >= U holds at all arguments, if the line gives those functions any."""
    arities = dict(sorted(reader.sorts.arities))
    is_applied = any(atom.kind in ("NAME", "CLOSE") and after.text == "(" for atom, after in pairwise(row))
    if is_applied or any(atom.kind == "BAR" and atom.text != "|" for atom in row) or "||" in latex(row):
        return ()
    first = next((atom for atom in row if atom.kind == "NAME" and head_of(atom) in arities), None)
    if first and first.latex in reader.sorts.bare and first.letter not in VALUES:
        return ()
    return ARGUMENTS[: arities[head_of(first)]] if first and head_of(first) not in reader.sorts.vectors else ()


def _is_attained(reader: Arithmetic, chosen: Row, choice: Row) -> Formula:
    """That what an argmax or an argmin gives has the extreme value."""
    binder, body = replace(choice[0], text=choice[0].text.replace("arg", "")), choice[1:]
    names = bound_names(binder.sub)
    if len(names) != 1:
        raise Unread(binder.at, f"the range of `{choice[0].latex}` is not understood")
    extreme = over_a_range(reader, binder, REDUCERS[binder.text], lambda here: reader.of_row(body, here), At())
    value = reader.of_row(chosen, At())
    attained = reader.of_row(body, At().binding(names[0].unraised.latex, value))
    if not value.free <= attained.free:
        raise Unread(binder.at, f"it is not clear what `{choice[0].latex}` goes over")
    return attained.equals(extreme)


def _side(reader: Arithmetic, side: Row, other: Row, at: At) -> Formula:
    if latex(side).lstrip("+-") == r"\infty":
        raise Unread(side[0].at, "a comparison with infinity has no reading")
    has_a_binder = any(atom.kind == "FUNCTION" and atom.sub for _, atom in outermost(other))
    reader.free_letters = frozenset() if has_a_binder else frozenset(free_in(other))
    before = len(reader.mentions)
    value = reader.of_row(side, at)
    if reader.unread and value is list(reader.mentions)[-1].value and len(side) > 3 and len(reader.mentions) > before:
        raise reader.unread[-1]
    return value


def _up_to_a_constant(reader: Arithmetic, sides: list[Row], sign: Atom) -> tuple[Formula, tuple[Formula, ...]]:
    """The smaller side has its orders as they stand, and the larger has them with a large constant."""
    if sign.text not in ("=", r"\le", "<", r"\in", *_UP_TO_A_CONSTANT):
        raise Unread(sign.at, f"`{sign.latex}` beside a big-O has no reading")
    smaller, larger = sides[::-1] if sign.text == r"\gtrsim" else sides
    left = _side(reader, smaller, larger, At())
    is_weakened = reader.orders > 0
    reader.order_constant = ANY_CONSTANT
    right = _side(reader, larger, smaller, At())
    if sign.text in _UP_TO_A_CONSTANT:
        right *= ANY_CONSTANT
    elif is_weakened and not any(_is_an_order(term) for term in split(larger, "SIGN")):
        raise Unread(sign.at, "a big-O is compared with something that is none")
    reader.orders += 1
    if any(atom.text in ORDERS and atom.text != atom.letter for atom in larger):
        left = _without_logarithms(left, right)
    return left <= right, (left, right)


def _without_logarithms(smaller: Formula, larger: Formula) -> Formula:
    """An O with a tilde hides the logarithms that are factors, and the letters that usually stand for one."""
    hidden = [own for own in unknowns(smaller) if own.op == "log" or own.value in ((r"\iota", "paper"), ("L", "paper"))]
    inside = {inner for own in unknowns(smaller) if own.op in ("exp", "inv") for inner in unknowns(own.args[0])}
    return replaced(smaller, {own: ONE for own in hidden if own not in inside and own not in unknowns(larger)})


def _has_an_order(side: Row) -> bool:
    return any(_is_an_order(tuple(row[place:])) for row in rows_in(side) for place in range(len(row)))


def _has_a_small_order(side: Row) -> bool:
    calls = (pair for row in rows_in(side) for pair in pairwise(row) if pair[1].text == "(")
    return any(
        name.latex == "o" or (name.text in ("o", *ORDERS) and latex(name.sub) in "pP" and name.sub) for name, _ in calls
    )


def _is_an_order(row: Row) -> bool:
    return len(row) > 1 and row[0].text in ORDERS and row[1].text == "("


def _is_a_set(sides: Iterable[Row]) -> bool:
    """Whether a side is an event, such as {X > 0} or a union."""
    return any(
        side[0].text in (r"\bigcup", r"\bigcap")
        or any(atom.text in (r"\cup", r"\cap") for _, atom in outermost(side))
        or (side[0].text == r"\{" and not any(outermost(side)) and any(atom.kind == "RELATION" for atom in side))
        for side in sides
    )


def _is_a_vector(reader: Arithmetic, side: Row) -> bool:
    """Whether a term of it is a vector's name with nothing that makes a number of it."""
    for term in filter(None, split(side, "SIGN")):
        outside = [atom for _, atom in outermost(term)]
        makes_a_number = any(latex(atom.sup) == TRANSPOSE or atom.kind == "BAR" for atom in term)
        is_applied = bool(outside) and term[-1].latex == ")" and outside[-1].text.startswith(GRADIENT)
        last = outside[-1] if outside and (outside[-1] is term[-1] or is_applied) else None
        is_a_power = bool(last and last.sup and last.sup[0].kind == "NUMBER")
        is_a_rate = bool(last and last.latex in _RATES)
        if last and head_of(last) in reader.sorts.vectors and not (makes_a_number or is_a_power or is_a_rate):
            return True
    return False
