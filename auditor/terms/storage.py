"""Terms as plain data, so that a witness can carry the statement that it breaks."""

from collections.abc import Sequence
from typing import Any

from auditor.errors import InputError
from auditor.numbers.exact import brief, exact
from auditor.terms import canonical
from auditor.terms.canonical import Axis, Input, Term

MAX_TERMS, MAX_DEPTH = 20_000, 150

_REDUCTIONS = {"over_successors", "over_actions", "over_states", "over_first_layer", "running"}
_UNARY = {"inv", "sqrt", "log", "exp", "abs", "not", "floor", "floor_log2", "next", "backward", "undoubled"}
_ARITY = dict.fromkeys(canonical.POINTWISE, 2) | dict.fromkeys(_UNARY, 1) | {"where": 3, "series": 4, "self": 0}


def store_terms(roots: Sequence[Term]) -> tuple[list[list[Any]], dict[Term, int]]:
    """One row for each subterm, which names its operands by their rows; and the row of each term."""
    places = {term: place for place, term in enumerate(canonical.walk(*roots))}

    def row(term: Term) -> list[Any]:
        if term.op == "input":
            return [term.op, term.value.name, int(term.value.axes), term.value.sort]
        label = [] if term.value is None else [str(term.value)]
        return [term.op, *label, *(places[arg] for arg in term.args)]

    return [row(term) for term in places], places


def load_terms(rows: Sequence[Sequence[Any]]) -> list[Term]:
    if len(rows) > MAX_TERMS:
        raise InputError(f"the statement has more than the limit of {MAX_TERMS:,} terms")
    loaded: list[Term] = []
    depths: dict[Term, int] = {}
    for row in rows:
        term = _load(row, loaded)
        depths[term] = 1 + max((depths[arg] for arg in term.args), default=0)
        if depths[term] > MAX_DEPTH:
            raise InputError(f"the statement is nested deeper than the limit of {MAX_DEPTH}")
        loaded.append(term)
    return loaded


def _load(row: Sequence[Any], earlier: list[Term]) -> Term:
    def operands(places: list[Any], truths: int) -> tuple[Term, ...] | None:
        """The operands, if the first ``truths`` of them are relations and the others are numbers."""
        if not all(type(place) is int and 0 <= place < len(earlier) for place in places):
            return None
        args = tuple(earlier[place] for place in places)
        return args if all((arg.op in canonical.LOGICAL) == (i < truths) for i, arg in enumerate(args)) else None

    match row:
        case ["const", str(number)]:
            return canonical.term(exact(number))
        case ["input", str(name), int(axes), "real" | "integer" | "probability" as sort] if 0 <= axes < 32:
            return canonical.make("input", value=Input(name, Axis(axes), sort))
        case [str(op), "add" | "min" | "max" as reducer, place] if op in _REDUCTIONS:
            if (args := operands([place], 0)) is not None:
                return canonical.make(op, args, reducer)
        case [str(op), *places] if _ARITY.get(op) == len(places):
            if (args := operands(places, {"and": 2, "or": 2, "not": 1, "where": 1}.get(op, 0))) is not None:
                return canonical.make(op, args)
    raise InputError(f"the term {brief(row)} is malformed")
