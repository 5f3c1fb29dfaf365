"""The two oracles of the rules: z3 for arithmetic without quantifiers, and Arb for plain numbers."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from typing import Any

import z3
from flint import arb, fmpq

from auditor.logic.formulas import HISTORY, INTEGER, ONE, REAL, SIGNATURES, TRUTH, Formula, Sort, summands
from auditor.numbers.arithmetic import BALLS
from auditor.oracles.z3_calls import ask

# z3 counts its own steps, so these limits repeat on any machine.
LINEAR_STEPS, PRODUCT_STEPS, MOST_SECONDS = 20_000_000, 3_000_000, 20
GRAIN = 10**9

_SORTS: dict[Sort, str] = {TRUTH: "Bool", HISTORY: "History", INTEGER: "Int", REAL: "Real"}
_COMPARISONS = {"nonnegative": ">=", "positive": ">", "zero": "="}
_FORMS = {
    "same": "(= {} {})",
    "not": "(not {})",
    "implies": "(=> {} {})",
    "indicator": "(ite {} {one} {zero})",
    "min": "(ite (<= {0} {1}) {0} {1})",
    "max": "(ite (<= {0} {1}) {1} {0})",
}
_SERIALS = count()


def is_impossible(statements: Sequence[Formula], multiplying: bool) -> bool:
    solver, assertions = question(statements, multiplying)
    solver.add(assertions)
    return is_unsatisfiable(solver, multiplying)


def is_unsatisfiable(solver: z3.Solver, multiplying: bool, *assumptions: Any) -> bool:
    answer = ask(solver, PRODUCT_STEPS if multiplying else LINEAR_STEPS, MOST_SECONDS, *assumptions)
    return answer is not None and answer == z3.unsat


def question(statements: Sequence[Formula], multiplying: bool) -> tuple[z3.Solver, z3.AstVector]:
    """A binder is an unknown. So is a product, unless ``multiplying``; then a function's value is, and all are real."""
    lines: dict[str, None] = {"(declare-sort History 0)": None}
    seen: set[Formula] = set()

    def declare(each: Formula) -> None:
        if each not in seen:
            seen.add(each)
            needed, text = _declaration(each, multiplying)
            for part in needed:
                declare(part)
            lines.update(dict.fromkeys(text))

    for statement in statements:
        declare(statement)
    # In a shared context, earlier questions would change the search. That matters only where z3 can give up.
    context = z3.Context() if multiplying else _shared()
    solver = (
        z3.Then("simplify", "solve-eqs", "qfnra-nlsat", ctx=context).solver()
        if multiplying
        else z3.SimpleSolver(context)
    )
    return solver, z3.parse_smt2_string(
        "\n".join([*lines, *(f"(assert {_name(each)})" for each in statements)]), ctx=context
    )


@cache
def _shared() -> z3.Context:
    return z3.Context()


@cache
def _name(each: Formula) -> str:
    return f"t{next(_SERIALS)}"


@lru_cache(1 << 17)
def _declaration(each: Formula, multiplying: bool) -> tuple[Sequence[Formula], list[str]]:
    """What must be declared first, and the lines that declare this."""

    def sort(of: Sort) -> str:
        return _SORTS[REAL if multiplying and of == INTEGER else of]

    def number(value: Any, of: Sort) -> str:
        size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)" if sort(of) == "Real" else str(abs(value))
        return f"(- {size})" if value < 0 else size

    def cast(arg: Formula, wanted: Sort = each.sort) -> str:
        return _name(arg) if sort(arg.sort) == sort(wanted) else f"(to_real {_name(arg)})"

    signature: Sequence[Sort]
    op, args, before = each.op, each.args, []
    zero, one = (number(value, each.sort) for value in (0, 1))
    if op in _COMPARISONS:
        body = f"({_COMPARISONS[op]} {_name(args[0])} {number(0, args[0].sort)})"
    elif op in _FORMS and not (multiplying and op == "same"):
        body = _FORMS[op].format(*map(cast if op in ("min", "max") else _name, args), zero=zero, one=one)
    elif op == "and":
        body = f"(and true {' '.join(map(_name, args))})"
    elif op == "polynomial":
        body = f"(+ {zero} {' '.join(f'(* {number(c, each.sort)} {cast(term)})' for term, c in summands(each))})"
    elif op == "product" and (switches := [arg for arg in args if arg.op == "indicator"]):
        args = (switches[0].args[0], math.prod((arg for arg in args if arg is not switches[0]), start=ONE))
        body = f"(ite {_name(args[0])} {_name(args[1])} {zero})"
    elif op == "product" and (multiplying or not args):
        body = f"(* {one} {' '.join(map(_name, args))})"
    else:
        if multiplying or op in ("variable", "product", "all"):
            head, args, signature = _name(each), (), ()
        elif op in ("call", "sum"):
            head, args, signature = op + _name(args[0]), args[1:], args[0].sort[:-1]
        else:
            head, signature = op, SIGNATURES[op][:-1]
        before = [f"(declare-fun u{head} ({' '.join(map(sort, signature))}) {sort(each.sort)})"]
        body = f"(u{head} {' '.join(map(cast, args, signature))})" if args else f"u{head}"
    return args, [*before, f"(define-fun {_name(each)} () {sort(each.sort)} {body})"]


def enclosure(number: Formula) -> tuple[Fraction, Fraction] | None:
    """Two rationals around a number that has no variables, if Arb can compute it."""
    with BALLS.context():
        ball = _ball(number) * GRAIN
        if not abs(ball) < GRAIN**4:
            return None
        low, high = ball.lower().floor(), ball.upper().ceil()
        return Fraction(int(low.unique_fmpz()), GRAIN), Fraction(int(high.unique_fmpz()), GRAIN)


def _ball(number: Formula) -> arb:
    """Outside its domain, an operation gives a ball that decides nothing."""
    if number.op == "polynomial":
        return sum((_ball(monomial) * fmpq(c.numerator, c.denominator) for monomial, c in summands(number)), arb(0))
    if number.op == "product":
        return math.prod(map(_ball, number.args), start=arb(1))
    if number.op in ("inv", "pi"):
        return 1 / _ball(number.args[0]) if number.args else arb.pi()
    return getattr(_ball(number.args[0]), number.op)() if number.op in ("exp", "log", "sqrt") else arb("nan")
