"""Choosing the values at which a fact about all values is needed, from what a line mentions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import TypeAlias

from auditor.logic.formulas import Formula, polynomial, substitution, summands, variable
from auditor.logic.sequents import Sequent, assume, discharge, specialise
from auditor.logic.sorts import fits

Binding: TypeAlias = dict[Formula, Formula]

_TRIGGERS = ("call", "sum", "log", "floor", "entry")
_UNORDERED, MOST_PERMUTED = ("polynomial", "product", "min", "max"), 4


@lru_cache(1 << 16)
def parts(whole: Formula) -> tuple[Formula, ...]:
    """The formula and what it is made of, outside any binder."""
    inner = () if whole.op in ("function", "recursion", "all") else whole.args
    return tuple(dict.fromkeys([*(part for arg in inner for part in parts(arg)), whole]))


def asserted(statement: Formula) -> Iterator[Formula]:
    """The relations that a statement concludes, whatever its premises."""
    if statement.op in ("and", "implies"):
        yield from (each for arg in statement.args[statement.op == "implies" :] for each in asserted(arg))
    else:
        yield statement


@lru_cache(1 << 14)
def instance(general: Formula, values: tuple[Formula, ...]) -> Sequent:
    """That a statement about all values implies the one about these."""
    return discharge(specialise(assume(general), values), [general])


@lru_cache(1 << 17)
def instances(general: Formula, part: Formula) -> list[Sequent]:
    unknowns, patterns = _patterns(general)
    bindings = (each for pattern in patterns for each in _matches(pattern, part, unknowns, {}))
    found = dict.fromkeys(
        tuple(each[unknown] for unknown in unknowns) for each in bindings if len(each) == len(unknowns)
    )
    return [instance(general, values) for values in found]


def heads(general: Formula) -> set[object]:
    return set(map(head, _patterns(general)[1]))


def head(part: Formula) -> object:
    return part.args[0] if part.op == "call" else part.op


@lru_cache(1 << 12)
def _patterns(general: Formula) -> tuple[tuple[Formula, ...], list[Formula]]:
    """The smallest terms that mention every variable: in its conclusions, or else in its premises."""
    (predicate,) = general.args
    unknowns = tuple(variable(str(place), sort, "pattern") for place, sort in enumerate(predicate.sort[:-1]))
    whole = predicate(*unknowns)

    def covering(statements: Iterable[Formula]) -> list[Formula]:
        mentioned = dict.fromkeys(part for each in statements for part in parts(each))
        return [each for each in mentioned if each.op in _TRIGGERS and each.free.issuperset(unknowns)]

    found = covering(asserted(whole)) or covering([whole])
    return unknowns, [each for each in found if not any(other in parts(each)[:-1] for other in found)]


def _matches(pattern: Formula, part: Formula, unknowns: Sequence[Formula], bound: Binding) -> Iterator[Binding]:
    left = [each for each in unknowns if each in pattern.free and each not in bound]
    if not left:
        if pattern.loose or pattern.op == "function" or substitution(bound)(pattern) is part:
            yield from [bound] * (pattern.op == part.op or not pattern.loose)
    elif pattern in left:
        yield from [{**bound, pattern: part}] * (not part.loose and fits(part.sort, pattern.sort))
    elif pattern.op == "polynomial" and len(left) == 1 and (sign := dict(summands(pattern)).get(left[0])) in (1, -1):
        rest = polynomial(each for each in summands(pattern) if each[0] is not left[0])
        if left[0] not in rest.free and not rest.loose and fits(part.sort, "real"):
            yield from _matches(left[0], (part - substitution(bound)(rest)) * sign, unknowns, bound)
    elif (pattern.op, len(pattern.args)) == (part.op, len(part.args)):
        for args in _orders(pattern, part):
            pairs = sorted(zip(pattern.args, args, strict=True), key=lambda pair: pair[0] not in unknowns)
            yield from _all_match(pairs, unknowns, bound)


def _orders(pattern: Formula, part: Formula) -> Iterator[Sequence[Formula]]:
    """The operands of a part, in each order in which they may be the pattern's."""
    is_unordered = part.op in _UNORDERED and len(part.args) <= MOST_PERMUTED
    for order in permutations(range(len(part.args))) if is_unordered else [range(len(part.args))]:
        if pattern.value == (tuple(part.value[at] for at in order) if part.op == "polynomial" else part.value):
            yield [part.args[at] for at in order]


def _all_match(pairs: list[tuple[Formula, Formula]], unknowns: Sequence[Formula], bound: Binding) -> Iterator[Binding]:
    if not pairs:
        yield bound
    for wider in _matches(*pairs[0], unknowns, bound) if pairs else ():
        yield from _all_match(pairs[1:], unknowns, wider)
