"""How a message names a term: in the words that the user typed."""

from collections.abc import Iterable
from functools import cache

from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.expressions import INFINITY, Expression, parts
from auditor.terms.printing import quoted
from auditor.theory import counts, definitions, laws, quantities


def spelled(formulas: Iterable[Expression], term: Term) -> str:
    """The smallest part of these formulas that contains the term, quoted. A built-in has its name in Python."""
    built_in = [named for named in _python_names() if named.term is term]
    is_a_number = any(named.op == "symbol" for named in built_in) and not term.axes
    shown = parts(*formulas, shown_only=True)
    around = [part for part in shown if term in canonical.walk(part.term, into_rules=True)]
    candidates = built_in if is_a_number or not around else around
    if not candidates:
        return f"`{term}`"
    nearest = min(candidates, key=lambda candidate: candidate.size)
    if nearest in _python_names():
        return f"`{_python_names()[nearest]}`"
    if nearest.op == "definition" and nearest.value.python_name:
        return f"`{nearest.value.python_name}`"
    return quoted(nearest)


@cache
def _python_names() -> dict[Expression, str]:
    names = {INFINITY: "oo"}
    for module in (quantities, counts, definitions, laws):
        for name, value in vars(module).items():
            if isinstance(value, Expression) and not name.startswith("_") and value is not INFINITY:
                names[value] = name
    return names
