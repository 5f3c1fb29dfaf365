"""Terms as plain data, so that a counterexample or a stored proof can carry the statement that it is about."""

from collections.abc import Callable, Sequence
from typing import Any

from auditor.errors import InputError
from auditor.numbers.exact import brief, exact
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import MAX_DEPTH, MAX_TERMS, Input, Key, Term
from auditor.terms.lowering import canonical_form
from auditor.terms.operators import OPERATORS

_STORED = {name: operator for name, operator in OPERATORS.items() if not operator.derived and name != "argmax"}


def store_terms(roots: Sequence[Term]) -> tuple[list[list[Any]], dict[Term, int]]:
    """One row for each subterm, which names its operands by their rows; and the row of each term."""
    places = {term: place for place, term in enumerate(canonical.walk(*roots, into_rules=True))}
    rows = [[*_label(term), *(places[part] for part in term.rule or term.args)] for term in places]
    return rows, places


def _label(term: Term) -> list[Any]:
    """What a row says before its operands."""
    if term.op == "input":
        origin = "symbol" if term.value.own else "built-in"
        return ["table" if term.rule else origin, term.value.name, int(term.axes), term.value.sort]
    if term.op == "entry":
        return [term.op, *term.value]
    return [term.op] if term.value is None else [term.op, str(term.value)]


def load_row(row: Sequence[Any], earlier: Sequence[Term]) -> Term:
    """The term of one row, from those of the rows before it. Raises `InputError` if the row is malformed."""
    match row:
        case ["const", str(number)]:
            return canonical.term(float(number) if number in ("inf", "-inf") else exact(number))
        case ["entry", str(name), "real" | "integer" | "solved" as sort, *places]:
            if all(indices := [operands("entry", [place], earlier) for place in places]):
                return canonical.make("entry", tuple(index[0] for index in indices if index), Key(name, sort))
        case [str(kind), str(name), int(axes), "real" | "integer" | "probability" as sort, *places] if 0 <= axes < 32:
            if kind in ("symbol", "built-in") and not places:
                return canonical.make("input", value=Input(name, Axis(axes), sort, own=kind == "symbol"))
            if kind == "table" and (rule := operands("each_step", places, earlier)):
                return canonical_form("each_step", rule, Input(name, Axis(axes), sort))
        case [str(op), str(reducer), *places] if op in _STORED and reducer in _STORED[op].reducers:
            if (args := operands(op, places, earlier)) and (op != "series" or _is_bound(args[1])):
                if op == "over_successors":
                    return canonical_form("over_outcomes", args, reducer)
                return canonical.make(op, args, reducer)
        case [str(op), *places] if op in _STORED and not _STORED[op].reducers and op != "entry":
            args = operands(op, places, earlier)
            if args is not None and (op != "written" or (args[0].rule and args[0].rule.update is args[1])):
                return canonical.make(op, args)
    raise InputError(f"the term {brief(row)} is malformed")


def load_terms(
    rows: Sequence[Sequence[Any]], load: Callable[[Sequence[Any], Sequence[Term]], Term] = load_row
) -> list[Term]:
    """The term of each row. ``load`` reads one row, and may be that of an older format."""
    if len(rows) > MAX_TERMS:
        raise InputError(f"the statement has more than the limit of {MAX_TERMS:,} terms")
    loaded: list[Term] = []
    for row in rows:
        loaded.append(load(row, loaded))
        if loaded[-1].depth > MAX_DEPTH:
            raise InputError(f"the statement is nested deeper than the limit of {MAX_DEPTH}")
    return loaded


def operands(op: str, places: Sequence[Any], earlier: Sequence[Term]) -> tuple[Term, ...] | None:
    """The terms in these rows, if they are as many and of the sorts that the operator takes."""
    if not all(type(place) is int and 0 <= place < len(earlier) for place in places):
        return None
    args = tuple(earlier[place] for place in places)
    sorts = tuple("truth" if arg.sort == "truth" else "number" for arg in args)
    return args if sorts == OPERATORS[op].takes else None


def _is_bound(index: Term) -> bool:
    return index.op == "input" and not index.value.own and index.value.name.startswith("index ") and not index.axes
