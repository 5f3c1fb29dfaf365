"""Symbols and functions for claims about numbers and about finite laws."""

from typing import Any

import sympy

from auditor.numbers.exact import Number, exact
from auditor.terms.canonical import Axis, Sort
from auditor.terms.notation import Expr, expression, named, operator, primitive, quantity

log, exp, sqrt, floor = sympy.log, sympy.exp, sympy.sqrt, sympy.floor
e = sympy.E


def reals(names: str) -> Any:
    """Real symbols. They carry no sign: sympy would silently drop a premise that it already believed."""
    return sympy.symbols(names, real=True)


def integers(names: str) -> Any:
    return sympy.symbols(names, integer=True)


def literal(number: Number) -> Expr:
    """A number that sympy will not fold, so that ``literal(20) + 18`` prints and is checked as written."""
    value = sympy.Rational(exact(number))
    latex = sympy.latex(value) if "/" in str(number) else str(number)
    return named(f"({number})" if "/" in str(number) else str(number), value, rf"\left({latex}\right)")


def Min(*values: Expr) -> Expr:
    return operator("min(#*)", r"\min\left\{#*\right\}", primitive("min", *values), *values)


def Max(*values: Expr) -> Expr:
    return operator("max(#*)", r"\max\left\{#*\right\}", primitive("max", *values), *values)


def Abs(value: Expr) -> Expr:
    return operator("|#1|", r"\left|#1\right|", primitive("abs", value), value)


def floor_log2(value: Expr) -> Expr:
    """Exact at powers of two, where ``floor(log(x) / log(2))`` is not."""
    return operator("floor(log2(#1))", r"\lfloor\log_2 #1\rfloor", primitive("floor_log2", value), value)


def where(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    """One of two values. The other may be undefined."""
    latex = r"\left\{#2\;\text{if}\;#1,\;\text{else}\;#3\right\}"
    definition = primitive("where", condition, then, otherwise)
    return operator("(#2 if #1 else #3)", latex, definition, condition, then, otherwise)


def indicator(condition: Expr) -> Expr:
    return operator("1{#1}", r"\mathbf{1}\left\{#1\right\}", primitive("where", condition, 1, 0), condition)


def equal(left: Expr, right: Expr) -> Expr:
    """The relation ``left = right``, kept as written."""
    return sympy.Eq(expression(left), expression(right), evaluate=False)


def series(term: Expr, index: Expr, first: Expr, last: Expr) -> Expr:
    """The sum of a term as an integer index runs from ``first`` to ``last``."""
    definition = primitive("series", term, index, first, last)
    latex = r"\sum_{#2=#3}^{#4}\left(#1\right)"
    return operator("sum(#1 for #2 from #3 to #4)", latex, definition, term, index, first, last)


def vector(name: str, sort: Sort = "real") -> Expr:
    """One number for each atom of a finite law. A premise about it is about every atom."""
    return quantity(name, sympy.latex(sympy.Symbol(name)), Axis.SUCCESSOR, sort)


def random_variable(name: str) -> Expr:
    """A random variable with finitely many values, under the law `law`."""
    return vector(name)


def distribution(name: str) -> Expr:
    """Weights on the atoms that are at least 0 and sum to 1."""
    return vector(name, "probability")


law = distribution("p")


def summed(value: Expr) -> Expr:
    """The sum over the atoms of a finite law, or over the successors of a pair."""
    definition = primitive("over_successors", value, reducer="add")
    return operator("sum[#1]", r"\sum\left[#1\right]", definition, value)


def E(value: Expr, under: Expr = law) -> Expr:
    suffix = "" if under == law else f"_{under}"
    return operator(f"E{suffix}[#1]", rf"\mathbb{{E}}{suffix}\left[#1\right]", summed(under * value), value)


def Var(value: Expr, under: Expr = law) -> Expr:
    suffix = "" if under == law else f"_{under}"
    definition = E(value**2, under) - E(value, under) ** 2
    return operator(f"Var{suffix}(#1)", rf"\operatorname{{Var}}{suffix}\left(#1\right)", definition, value)


sample_counts = quantity("sample_counts", "n_i", Axis.SUCCESSOR | Axis.EPISODE, "integer")
sample_size = quantity("n", "n", Axis.EPISODE, "integer")


def sample_sum(value: Expr) -> Expr:
    """The sum over the first `sample_size` independent draws from `law`."""
    return operator("sum_t[#1]", r"\sum_{t\le n}\left[#1\right]", summed(sample_counts * value), value)
