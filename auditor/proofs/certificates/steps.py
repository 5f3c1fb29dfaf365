"""Small steps by the rules. Each is remembered, since the cases of a certificate repeat most of them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, wraps
from typing import Any, ParamSpec, TypeAlias

from auditor.logic.axioms import x, y
from auditor.logic.formulas import Formula, abstracted, substitution, variable
from auditor.logic.sequents import Sequent, arithmetic, assume, axiom, discharge, generalise, instantiate, specialise
from auditor.logic.sorts import REAL

P = ParamSpec("P")

Support: TypeAlias = Iterable[Sequent]
"""Facts from which linear arithmetic sees something."""

_REMEMBERED = 1 << 13

assumed = lru_cache(_REMEMBERED)(assume)


def remembered(method: Callable[P, Support]) -> Callable[P, Support]:
    """A decorator for a method that gives a support. Its object works it out once, and lists no fact twice."""

    @wraps(method)
    def once(owner: Any, *arguments: Any) -> Support:
        supports: dict[object, Support] = vars(owner).setdefault("_supports", {})
        if (method, arguments) not in supports:
            supports[method, arguments] = tuple(dict.fromkeys(method(owner, *arguments)))  # type: ignore[call-arg]
        return supports[method, arguments]

    return once  # type: ignore[return-value]


def shown(goal: Formula, support: Support) -> Sequent:
    """The goal, by linear arithmetic. Raises `NotDerived`."""
    return _shown(goal, tuple(dict.fromkeys(support)))


@lru_cache(_REMEMBERED)
def _shown(goal: Formula, support: tuple[Sequent, ...]) -> Sequent:
    return arithmetic(goal, support, False)


@lru_cache(_REMEMBERED)
def for_all(known: Sequent, *variables: Formula) -> Sequent:
    return generalise(known, variables) if variables else known


@lru_cache(_REMEMBERED)
def at(known: Sequent, *values: Formula) -> Sequent:
    """A fact about all values, at these."""
    return specialise(known, values) if values else known


@lru_cache(_REMEMBERED)
def put(known: Sequent, *pairs: tuple[Formula, Formula]) -> Sequent:
    """A fact with a value for each of some free variables."""
    return instantiate(known, dict(pairs))


def provided(known: Sequent, hypotheses: Sequence[Formula]) -> Sequent:
    """A fact as an implication from those of these hypotheses that it has."""
    used = [hypothesis for hypothesis in hypotheses if hypothesis in known.hypotheses]
    return discharge(known, used) if used else known


@cache
def _algebra(name: str) -> Sequent:
    laws = {"cancel": ~x.equals(0) >> (x / x * y).equals(y), "inverse": (x * y).equals(1) >> (1 / x).equals(y)}
    return arithmetic(laws[name], [axiom("inverse")], True)


def cancelled(divisor: Formula, other: Formula) -> Sequent:
    """That a number times its inverse and another number is that other one, unless the first is 0."""
    return put(_algebra("cancel"), (x, divisor), (y, other))


def is_the_inverse(number: Formula, other: Formula) -> Sequent:
    """That the other is the inverse of the number, if their product is 1."""
    return put(_algebra("inverse"), (x, number), (y, other))


@lru_cache(_REMEMBERED)
def rewritten(number: Formula, old: Formula, new: Formula) -> Sequent:
    """That a number stays the same when a part of it is replaced by one that is equal to it."""
    first, second = (variable(name, old.sort, "rewriting") for name in ("old", "new"))
    table = variable("table", (old.sort, REAL), "rewriting")
    congruence = shown(first.equals(second) >> table(first).equals(table(second)), [])
    with_a_hole = abstracted([first], substitution({old: first})(number))
    return put(congruence, (table, with_a_hole), (first, old), (second, new))
