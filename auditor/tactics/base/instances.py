"""Choosing the values at which a fact about all values is needed, from the entries that a line reads."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from auditor.logic.formulas import Formula, constant, lift, polynomial, summands, variable
from auditor.logic.sorts import INTEGER, REAL, fits
from auditor.tactics.base.known import Known, specialised

MOST_INSTANCES = 60
MOST_PLACES = 8

_APPLICATIONS = ("log", "exp", "sqrt", "floor", "entry", "prefix", "length")
_INDEX = "an index"
"""The table at which every integer variable counts as read, for the facts that mention no table."""


class Reading(NamedTuple):
    """A table or a function, and where it is read. An argument is None if it changes with a bound index."""

    table: object
    arguments: tuple[Formula | None, ...]


@lru_cache(1 << 15)
def readings(formula: Formula) -> tuple[Reading, ...]:
    """All that a formula reads, also inside its sums."""
    found = [reading for arg in formula.args for reading in readings(arg)]
    is_a_place = formula.sort == INTEGER and formula.op == "call" and formula.args[0].op == "recursion"
    if (is_a_place and not formula.loose) or (formula.op == "variable" and formula.sort == INTEGER):
        found = [Reading(_INDEX, (formula,))]  # a place at which a maximum is attained repeats all of that maximum
    if formula.op == "call" and not formula.args[0].loose:
        found.append(Reading(formula.args[0], _closed(formula.args[1:])))
    elif formula.op in _APPLICATIONS:
        found.append(Reading(formula.op, _closed(formula.args)))
    return tuple(reading for reading in dict.fromkeys(found) if any(arg is not None for arg in reading.arguments))


def _closed(arguments: Iterable[Formula]) -> tuple[Formula | None, ...]:
    return tuple(None if argument.loose else argument for argument in arguments)


def instances(general: Known, read: Iterable[Reading]) -> list[Known]:
    """The fact at each list of values at which it speaks of something that is read."""
    variables, patterns = _patterns(general.statement)
    bindings = [
        binding
        for reading in read
        for pattern in patterns.get(reading.table, ())
        if (binding := _binding(pattern, reading, variables))
    ]
    if any(_variables_in(pattern, variables) == len(variables) for listed in patterns.values() for pattern in listed):
        complete = (binding for binding in bindings if len(binding) == len(variables))
        chosen: Iterable[tuple[Formula, ...]] = (tuple(binding[name] for name in variables) for binding in complete)
    else:
        candidates = [dict.fromkeys(binding[name] for binding in bindings if name in binding) for name in variables]
        chosen = islice(product(*candidates), MOST_INSTANCES)
    return [_instance(general, values) for values in islice(dict.fromkeys(chosen), MOST_INSTANCES)]


def at_any_index(general: Known, read: Iterable[Reading]) -> list[Known]:
    """A fact about all integers, with each of its variables at 0, at 1, or at one integer variable that is read."""
    variables, _ = _patterns(general.statement)
    if any(name.sort != INTEGER for name in variables):
        return []
    places = [lift(0), lift(1), *(reading.arguments[0] for reading in read if reading.table == _INDEX)]
    return [_instance(general, (place,) * len(variables)) for place in places[:MOST_PLACES]]


@lru_cache(1 << 14)
def _instance(general: Known, values: tuple[Formula, ...]) -> Known:
    return specialised(general, *values)


def opened(general: Formula) -> tuple[tuple[Formula, ...], Formula]:
    """A variable for each that a statement about all values binds, and what it says of them."""
    (predicate,) = general.args
    variables = tuple(variable(str(place), sort, "pattern") for place, sort in enumerate(predicate.sort[:-1]))
    return variables, predicate(*variables)


@lru_cache(1 << 12)
def _patterns(general: Formula) -> tuple[tuple[Formula, ...], dict[object, list[Reading]]]:
    """Its variables, and by table the readings that fix one of them."""
    variables, body = opened(general)
    useful = [reading for reading in readings(body) if _variables_in(reading, variables)]
    patterns: dict[object, list[Reading]] = {}
    covered: set[Formula] = set()
    # A table says most about where the fact is needed. A function or a bare index serves only where no table does.
    for kind in (lambda table: isinstance(table, Formula), _APPLICATIONS.__contains__, _INDEX.__eq__):
        missing = [name for name in variables if name not in covered]
        for reading in useful:
            if kind(reading.table) is True and _variables_in(reading, tuple(missing)):
                patterns.setdefault(reading.table, []).append(reading)
                covered.update(_binding(reading, reading, variables))
    return variables, patterns


def _variables_in(pattern: Reading, variables: tuple[Formula, ...]) -> int:
    return len(_binding(pattern, pattern, variables))


@lru_cache(1 << 15)
def _binding(pattern: Reading, reading: Reading, variables: tuple[Formula, ...]) -> dict[Formula, Formula]:
    """The values that make a pattern's arguments those of a reading. There are none if two of them must differ."""
    binding: dict[Formula, Formula] = {}
    for wanted, found in zip(pattern.arguments, reading.arguments, strict=True):
        if wanted is None or found is None:
            continue
        if wanted.sort == INTEGER and found.sort == INTEGER and wanted.free.isdisjoint(variables):
            if constant(wanted - found):
                return {}
        else:
            binding.update(_solutions(wanted, found, variables))
    return binding


def _solutions(wanted: Formula, found: Formula, variables: tuple[Formula, ...]) -> Iterator[tuple[Formula, Formula]]:
    """The value of the one variable of an argument, if the argument is linear in it."""
    mentioned = [name for name in variables if name in wanted.free]
    if len(mentioned) != 1:
        return
    (name,) = mentioned
    if wanted is not name:
        if wanted.sort not in (INTEGER, REAL):
            return
        slope = dict(summands(wanted)).get(name)
        rest = polynomial(term for term in summands(wanted) if term[0] is not name)
        if slope is None or name in rest.free:
            return
        found = (found - rest) / slope
    if fits(found.sort, name.sort):
        yield name, found
