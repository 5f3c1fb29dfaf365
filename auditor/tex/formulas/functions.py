"""Logarithms, extremes, expectations and the other functions, with the argument that each takes."""

from collections.abc import Callable
from typing import Any

from auditor.terms.expressions import Expression, indicator
from auditor.terms.functions import Max, Min, exp, log
from auditor.terms.notation import operator
from auditor.tex.formulas import symbols
from auditor.tex.formulas.atoms import Atom, latex
from auditor.tex.formulas.binders import bound_over
from auditor.tex.formulas.conditions import truth
from auditor.tex.formulas.opaque import unknown_quantity
from auditor.tex.formulas.ranges import is_binder
from auditor.tex.formulas.reader import FormulaReader
from auditor.tex.formulas.syntax import GROUPING, Factors, Node, needs_entry, parse, row_of, short, two_readings
from auditor.tex.source.tokens import Unread
from auditor.theory.laws import E, Var
from auditor.theory.matrices import det, trace
from auditor.theory.sequences import kl


def _hyperbolic(name: str, meaning: Callable[[Expression], Expression]) -> Callable[[Expression], Expression]:
    return lambda x: operator(f"{name}(#1)", rf"\{name}\left(#1\right)", meaning(x), x)


def _covariance(x: Expression, y: Expression) -> Expression:
    return operator("Cov(#1, #2)", r"\operatorname{Cov}\left(#1, #2\right)", E(x * y) - E(x) * E(y), x, y)


_OF_ONE: dict[str, Callable[[Any], Any]] = {
    r"\log": log,
    r"\exp": exp,
    r"\det": det,
    r"\sinh": _hyperbolic("sinh", lambda x: (exp(x) - exp(-x)) / 2),
    r"\cosh": _hyperbolic("cosh", lambda x: (exp(x) + exp(-x)) / 2),
    r"\tanh": _hyperbolic("tanh", lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1)),
    symbols.TRACE: trace,
    symbols.EXPECTATION: E,
    symbols.VARIANCE: Var,
}
_OF_TWO: dict[str, Callable[[Any, Any], Any]] = {symbols.DIVERGENCE: kl, symbols.COVARIANCE: _covariance}
_OF_MANY = {r"\min": Min, r"\max": Max, r"\inf": Min, r"\sup": Max}
_MEANS = (symbols.EXPECTATION, symbols.VARIANCE, symbols.COVARIANCE, symbols.PROBABILITY)


def applied(reader: FormulaReader, function: Atom, factors: Factors) -> Any:
    """Takes its argument from ``factors``."""
    if is_binder(function):
        return bound_over(reader, function, factors)
    if function.text == symbols.INDICATOR and function.sub:
        return indicator(truth(reader, parse(function.sub, function.at)))
    if not factors or factors[0].kind in ("TIMES", "BANG"):
        raise needs_entry([function], "has no argument")
    if function.text not in _MEANS:
        return _applied(reader, function, factors)
    bracket, rest = factors[0], factors[1:]
    try:
        return _mean(reader, function, factors)
    except Unread as problem:
        if (
            not isinstance(bracket, Node)
            or bracket.pair not in GROUPING
            or (bracket.signs[1].sup and bracket.pair != "[]")
        ):
            raise
        factors[:] = rest
        row = (function, *bracket.row[:-1], bracket.signs[1].unraised)
        return reader.raised(unknown_quantity(reader, row, problem), bracket.signs[1])


def _mean(reader: FormulaReader, function: Atom, factors: Factors) -> Any:
    reader.letters.laws.add(latex(function.sub))
    if len(reader.letters.laws) > 1 or function.sup:
        raise needs_entry([function], "may be under another law than the other expectations here")
    outer, reader.met = reader.met, set()
    row, known = row_of(function, factors[0]), {name: each[:] for name, each in reader.opaque.items()}
    try:
        found = _applied(reader, function, factors)
        if any(each.endswith("[]") for each in reader.met) or reader.opaque != known:
            raise Unread(
                function.at, f"`{short(row)}` is over a family of random variables, or over something undefined"
            )
        reader.means.append(reader.met)
        if reader.met and not reader.met & reader.letters.random:
            names = ", ".join(sorted(reader.met))
            raise Unread(
                function.at, f'nothing says which of {names} is random; add "X": random_variable("X") to the notation'
            )
    finally:
        reader.met, reader.opaque = outer, known
    return found


def _applied(reader: FormulaReader, function: Atom, factors: Factors) -> Any:
    name, first = function.text, factors[0]
    is_odd = function.sub and name not in (r"\log", *_MEANS)
    if is_odd or (function.sup and not latex(function.sup).replace("/", "").replace(".", "").isdecimal()):
        raise needs_entry([function], "has no reading")
    if isinstance(first, Node) and first.pair in GROUPING:
        factors.pop(0)
        closing = first.signs[1]
        is_plain = (first.pair == "[]" and name in _MEANS) or len(first.members) > 1 or first.members[0].atom
        if closing.sup and not (is_plain or name == symbols.VARIANCE):
            inner, power = latex((*first.row[:-1], closing.unraised)), f"^{{{latex(closing.sup)}}}"
            raise two_readings(
                [function, first], f"({function.latex} {inner}){power}", f"{function.latex}({inner}{power})"
            )
        if closing.sub:
            raise needs_entry([function, first], "has no reading")
        return reader.raised(reader.raised(_of_list(reader, function, first), function), closing)
    if name not in _OF_ONE:
        raise needs_entry([function, first], "needs its arguments in brackets")
    whole, argument = factors[:], reader.factor(factors)
    if factors and factors[0].kind != "FUNCTION" and row_of(factors[0])[0].text != r"\cdot":
        taken = len(whole) - len(factors)
        end = next((p for p in range(taken + 1, len(whole)) if whole[p].kind == "FUNCTION"), len(whole))
        end -= whole[end - 1].kind == "TIMES"
        one, rest = latex(row_of(*whole[:taken])), latex(row_of(*whole[taken:end]))
        raise two_readings(
            [function, *whole[:end]], f"{function.latex}({one} {rest})", f"{function.latex}({one}) {rest}"
        )
    return reader.raised(_of_one(reader, function, argument), function)


def _of_list(reader: FormulaReader, function: Atom, bracket: Node) -> Any:
    name, members = function.text, bracket.members
    separators = {each.text for each in bracket.operands[0].signs}
    if separators - {","} and not (name == symbols.DIVERGENCE and separators == {r"\|"}):
        why = "is conditional" if name in _MEANS else "is over a set"
        raise Unread(function.at, f"`{short(row_of(function, bracket))}` {why}, which has no reading")
    is_event = members[0].kind in ("chain", "logic")
    if name in (symbols.INDICATOR, symbols.PROBABILITY) or (name == symbols.EXPECTATION and is_event):
        holds = truth(reader, bracket.operands[0])
        if name == symbols.INDICATOR:
            return indicator(holds)
        return operator("Prob(#1)", r"\mathbb{P}\left(#1\right)", E(indicator(holds)), holds)
    if name in _OF_MANY and len(members) > 1:
        return _OF_MANY[name](*map(reader.value, members))
    if name in _OF_TWO and len(members) == 2:
        values = list(map(reader.value, members))
        if name == symbols.DIVERGENCE and any(e.atom and e.atom.letter in ("P", "Q", r"\nu") for e in members):
            raise needs_entry([function, bracket], "may be between two laws, and not two means")
        return _OF_TWO[name](*values)
    if name in _OF_ONE and len(members) == 1:
        return _of_one(reader, function, reader.value(members[0]))
    raise needs_entry([function, bracket], "has no reading")


def _of_one(reader: FormulaReader, function: Atom, argument: Any) -> Any:
    if function.text == r"\log" and function.sub:
        return log(argument, reader.of(function.sub, function.at))
    return _OF_ONE[function.text](argument)
