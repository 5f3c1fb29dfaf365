"""Finite laws, and independent samples from one."""

from typing import get_args

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.axes import CELL, EDGE, Axis
from auditor.terms.canonical import LAW, Term, Values
from auditor.terms.expressions import Expr, Expression, Notation, apply, as_number, expression, node, requiring, symbol
from auditor.terms.functions import own
from auditor.terms.notation import operator, standard
from auditor.terms.printing import quoted
from auditor.theory.quantities import quantity

law = symbol(LAW.value, "p")
sample_counts = quantity("sample_counts", "n_i", Axis.SUCCESSOR | Axis.EPISODE, "integer")
sample_size = quantity("n", "n", Axis.EPISODE, "integer")

_NO_WEIGHTS = "the second argument needs weights, not a condition. Add that premise, or use distribution(...)"
_AVERAGES = ("E[#1]", "E_#2[#1]", "Var(#1)", "Var_#2(#1)", "sum_t[#1]")


def vector(name: str, sort: Values = "real") -> Expression:
    """One number for each atom of a finite law. A premise about it is about every atom."""
    if sort not in get_args(Values):
        raise DeclarationError(f"a vector's sort is one of {', '.join(map(repr, get_args(Values)))}, not {sort!r}")
    return own(name, Axis.SUCCESSOR, sort)


def random_variable(name: str) -> Expression:
    """A random variable with finitely many values, under the law `law`."""
    return node("symbol", value=(vector(name).term.value, Notation(name, is_random=True)))


def is_random(symbol: Expression) -> bool:
    return bool(symbol.value[1].is_random)


def distribution(name: str) -> Expression:
    """Weights on the atoms that are at least 0 and sum to 1."""
    return vector(name, "probability")


def summed(value: Expr) -> Expression:
    """The sum over the outcomes of a distribution: its atoms, a pair's next states, or a policy's actions."""
    value = as_number(value)
    tables = canonical.in_the_same_cell(value.term)
    has_a_policy, axes = any(map(is_a_policy, tables)), value.term.axes
    if has_a_policy and not axes & Axis.SUCCESSOR:
        meaning = apply("over_actions", value, value="add")
        return operator("sum_a[#1]", r"\sum_a\left[#1\right]", meaning, value)
    if has_a_policy:
        cause = "could go over the actions or the next states; use p.average(...) for the first"
    elif axes & CELL and not axes & Axis.SUCCESSOR:
        cause = 'has no next state to go over; use sum_over_cells(..., "state") or "pair"'
    elif not axes and canonical.has_entries(value.term):
        cause = "has no range; write series(z[k], k, 1, n)"
    elif any(map(_is_of_a_state, tables)) and all(table.op != "next" for table in tables):
        cause = "reads a table at this state, and not at the next one; wrap the table in at_successor(...)"
    else:
        return over_outcomes(value)
    raise DeclarationError(f"the sum of {quoted(value)} {cause}")


def over_outcomes(value: Expr) -> Expression:
    """The sum over the atoms of a finite law, or over the successors of a pair."""
    return operator("sum[#1]", r"\sum\left[#1\right]", apply("over_outcomes", value, value="add"), value)


def is_a_policy(table: Term) -> bool:
    return table.op == "input" and table.value.sort == "probability" and not table.axes & Axis.SUCCESSOR


def has_a_distribution(value: Expression) -> bool:
    return any(table.value.sort == "probability" for table in canonical.inputs_of(value.term))


def _is_of_a_state(table: Term) -> bool:
    return table.axes & EDGE == Axis.STATE


n_atoms = standard("atoms", r"\mathrm{atoms}", summed(1))


def E(value: Expr, under: Expr = law) -> Expression:
    """The mean of a random variable. Weights that are no `distribution` must add up to 1 by a premise."""
    text, latex = _subscripts(under)
    weights = as_number(under)
    meaning = summed(weights * value)
    mean = operator(f"E{text}[#1]", rf"\mathbb{{E}}{latex}\left[#1\right]", meaning, value, under)
    is_normalised = has_a_distribution(weights) or weights.term is (1 / n_atoms).term
    return mean if is_normalised else requiring(mean, summed(weights) == 1, _NO_WEIGHTS)


def Var(value: Expr, under: Expr = law) -> Expression:
    text, latex = _subscripts(under)
    meaning = E(expression(value) ** 2, under) - E(value, under) ** 2
    return operator(f"Var{text}(#1)", rf"\operatorname{{Var}}{latex}\left(#1\right)", meaning, value, under)


def sample_sum(value: Expr) -> Expression:
    """The sum over the first `sample_size` independent draws from `law`."""
    return operator("sum_t[#1]", r"\sum_{t\le n}\left[#1\right]", summed(sample_counts * value), value)


def averaged(part: Expression) -> tuple[Expression, Expression] | None:
    """The value and the distribution, if this is a mean, a variance or a sum over samples."""
    if part.op != "definition" or part.value.text not in _AVERAGES:
        return None
    return part.args[1], part.args[2] if len(part.args) > 2 else law


def _subscripts(under: Expr) -> tuple[str, str]:
    return ("", "") if under is law else ("_#2", "_{#2}")
