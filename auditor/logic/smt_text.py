"""Formulas as SMT-LIB text without quantifiers, for z3.

What z3 is not to look into becomes an unknown. That only forgets facts: any values at which the formulas hold give
values of the unknowns at which the text holds. So if the text cannot hold, neither can the formulas.

- In linear mode, integers are exact. A product is an unknown number, and a "for all" an unknown truth value. exp, log,
  tables and the like are unknown functions, with equal values at equal arguments. A sum is an unknown function of its
  length, with one such function for each term.
- When ``multiplying``, products are exact, but integers are taken for reals, and each value of a function is an
  unknown of its own.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from typing import Any, NamedTuple

from auditor.logic.formulas import ONE, Formula, summands
from auditor.logic.sorts import HISTORY, INTEGER, REAL, SIGNATURES, TRUTH, Sort

_SORTS: dict[Sort, str] = {TRUTH: "Bool", HISTORY: "History", INTEGER: "Int", REAL: "Real"}
_COMPARISONS = {"nonnegative": ">=", "positive": ">", "zero": "="}
_SERIALS = count()


class _Definition(NamedTuple):
    """The lines that give a formula its name, and the formulas whose names they use."""

    uses: Sequence[Formula]
    lines: list[str]


def script(statements: Sequence[Formula], multiplying: bool) -> str:
    """The text that asserts the statements. Each of their parts is defined once, before it is used."""
    lines = {"(declare-sort History 0)": None}  # a dict, so that an unknown function is declared only once
    defined: set[Formula] = set()

    def define(formula: Formula) -> None:
        if formula in defined:
            return
        defined.add(formula)
        definition = _definition(formula, multiplying)
        for part in definition.uses:
            define(part)
        for line in definition.lines:
            lines[line] = None

    for statement in statements:
        define(statement)
    assertions = [f"(assert {_name(statement)})" for statement in statements]
    return "\n".join([*lines, *assertions])


def name_in_a_model(unknown: Formula) -> str:
    """What z3 calls a number that is an unknown of its own."""
    return f"u{_name(unknown)}"


@cache
def _name(formula: Formula) -> str:
    """A name that no other formula has."""
    return f"t{next(_SERIALS)}"


def _names(formulas: Sequence[Formula]) -> str:
    return " ".join(map(_name, formulas))


@lru_cache(1 << 17)
def _definition(formula: Formula, multiplying: bool) -> _Definition:
    return _Writer(formula, multiplying).definition()


@dataclass(frozen=True)
class _Writer:
    """Writes one formula in terms of the names of its parts."""

    formula: Formula
    multiplying: bool

    def definition(self) -> _Definition:
        op, args, sort = self.formula.op, self.formula.args, self.formula.sort
        match op:
            case "nonnegative" | "positive" | "zero":
                body = f"({_COMPARISONS[op]} {_name(args[0])} {self._number(0, args[0].sort)})"
            case "same" if not self.multiplying:
                body = f"(= {_names(args)})"
            case "not":
                body = f"(not {_names(args)})"
            case "implies":
                body = f"(=> {_names(args)})"
            case "and":
                body = f"(and true {_names(args)})"
            case "indicator":
                body = f"(ite {_name(args[0])} {self._number(1, sort)} {self._number(0, sort)})"
            case "min":
                first, second = self._cast(args[0], sort), self._cast(args[1], sort)
                body = f"(ite (<= {first} {second}) {first} {second})"
            case "max":
                first, second = self._cast(args[0], sort), self._cast(args[1], sort)
                body = f"(ite (<= {first} {second}) {second} {first})"
            case "polynomial":
                terms = [
                    f"(* {self._number(coefficient, sort)} {self._cast(monomial, sort)})"
                    for monomial, coefficient in summands(self.formula)
                ]
                body = f"(+ {self._number(0, sort)} {' '.join(terms)})"
            case "product":
                return self._product()
            case _:
                return self._unknown()
        return self._defined_as(body, args)

    def _product(self) -> _Definition:
        """An indicator times the rest is a choice between the rest and 0, which is exact in either mode."""
        factors, sort = self.formula.args, self.formula.sort
        indicators = [factor for factor in factors if factor.op == "indicator"]
        if indicators:
            (condition,) = indicators[0].args
            rest = math.prod([factor for factor in factors if factor is not indicators[0]], start=ONE)
            body = f"(ite {_name(condition)} {_name(rest)} {self._number(0, sort)})"
            return self._defined_as(body, [condition, rest])
        if self.multiplying or not factors:
            return self._defined_as(f"(* {self._number(1, sort)} {_names(factors)})", factors)
        return self._unknown()

    def _unknown(self) -> _Definition:
        """An unknown of its own, or the value of an unknown function."""
        op, args = self.formula.op, self.formula.args
        if self.multiplying or op in ("variable", "product", "all"):
            return self._value_of_unknown(_name(self.formula), [], [])
        if op in ("call", "sum"):
            function, *arguments = args
            return self._value_of_unknown(op + _name(function), function.sort[:-1], arguments)
        return self._value_of_unknown(op, SIGNATURES[op][:-1], args)

    def _value_of_unknown(self, label: str, takes: Sequence[Sort], arguments: Sequence[Formula]) -> _Definition:
        name = f"u{label}"
        declaration = f"(declare-fun {name} ({' '.join(map(self._sort, takes))}) {self._sort(self.formula.sort)})"
        body = f"({name} {' '.join(map(self._cast, arguments, takes))})" if arguments else name
        return self._defined_as(body, arguments, declaration)

    def _defined_as(self, body: str, uses: Sequence[Formula], *before: str) -> _Definition:
        line = f"(define-fun {_name(self.formula)} () {self._sort(self.formula.sort)} {body})"
        return _Definition(uses, [*before, line])

    def _sort(self, sort: Sort) -> str:
        return _SORTS[REAL if self.multiplying and sort == INTEGER else sort]

    def _number(self, value: Any, sort: Sort) -> str:
        """A rational, as a number of this sort. SMT-LIB has no negative literals."""
        is_real = self._sort(sort) == "Real"
        size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)" if is_real else str(abs(value))
        return f"(- {size})" if value < 0 else size

    def _cast(self, part: Formula, wanted: Sort) -> str:
        """The name of a part, turned into a real if it is an integer where a real is wanted."""
        return _name(part) if self._sort(part.sort) == self._sort(wanted) else f"(to_real {_name(part)})"
