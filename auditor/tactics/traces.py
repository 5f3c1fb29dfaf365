"""A proof as data: the applications of the rules that it needs. Replaying one runs no script and no tactic.

A row of either table names its operands by their places in the tables. A binder names the variables that it binds.
"""

import base64
import json
import lzma
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from auditor.logic import smt_oracle
from auditor.logic.formulas import Formula, abstracted, composed, variable
from auditor.logic.sequents import RULES, NotDerived, Sequent
from auditor.logic.sorts import Sort
from auditor.tactics.stored import Trace
from auditor.terms.operators import Declined

MOST_BYTES = 200_000_000
FEW_PREMISES = 8
"""It is not worth a question to z3 to find out which of so few a line needs."""


def record(*ends: Sequent) -> Trace:
    rows: list[list[Any]] = []
    steps: list[list[Any]] = []

    @cache
    def formula(each: Formula) -> int:
        value, args = None, each.args
        if each.op == "function":
            names = [variable(f"{_height(each)}.{place}", sort, "bound") for place, sort in enumerate(each.sort[:-1])]
            args = (each(*names), *names)
        elif each.op in ("variable", "polynomial"):
            value = [*each.value, each.sort] if each.op == "variable" else list(map(str, each.value))
        rows.append([each.op, list(map(formula, args)), value])
        return len(rows) - 1

    def stored(argument: Any) -> Any:
        if isinstance(argument, Formula | Sequent):
            return formula(argument) if isinstance(argument, Formula) else -1 - step(argument)
        if isinstance(argument, dict):
            return {"values": stored(list(argument.items()))}
        return list(map(stored, argument)) if isinstance(argument, list | tuple) else argument

    @cache
    def step(each: Sequent) -> int:
        rule, *arguments = each.origin
        if rule == "arithmetic" and not arguments[2] and len(arguments[1]) > FEW_PREMISES:
            arguments[1] = needed(each)
        steps.append([rule, *stored(arguments)])
        return len(steps) - 1

    places = list(map(step, ends))
    text = json.dumps([rows, steps, places], separators=(",", ":"))
    return Trace(base64.b64encode(lzma.compress(text.encode())).decode())


@cache
def _height(each: Formula) -> int:
    return (each.op == "function") + max(map(_height, each.args), default=0)


@lru_cache(1 << 14)
def needed(line: Sequent) -> list[Sequent]:
    """A line is given all that is known, and uses little of it."""
    _, goal, premises, _ = line.origin
    solver, assertions = smt_oracle.question([~goal, *(each.conclusion for each in premises)], False)
    denied, *given = assertions
    solver.add(denied)
    if not smt_oracle.is_unsatisfiable(solver, False, *given):
        return list(premises)
    core = {each.get_id() for each in solver.unsat_core()}
    return list(
        {key: each for each, said in zip(premises, given, strict=True) if (key := said.get_id()) in core}.values()
    )


def replay(trace: Trace) -> tuple[list[Sequent], int]:
    """What it ends in, and its number of steps. Raises `NotDerived` if it is damaged or a rule does not apply."""
    built: list[Formula] = []
    derived: list[Sequent] = []

    def loaded(argument: Any) -> Any:
        if type(argument) is int:
            return built[argument] if argument >= 0 else derived[-1 - argument]
        if isinstance(argument, dict):
            return dict(loaded(argument["values"]))
        return list(map(loaded, argument)) if isinstance(argument, list) else argument

    try:
        rows, steps, ends = json.loads(lzma.LZMADecompressor().decompress(base64.b64decode(trace.packed), MOST_BYTES))
        for op, args, value in rows:
            built.append(_formula(op, [built[each] for each in args], value))
        for rule, *arguments in steps:
            derived.append(RULES[rule](*loaded(arguments)))
        return [derived[each] for each in ends], len(steps)
    except (NotDerived, Declined) as error:
        raise NotDerived(f"at step {len(derived) + 1:,}, {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, lzma.LZMAError):
        raise NotDerived("its list of rules is damaged") from None


def _formula(op: str, args: list[Formula], value: Any) -> Formula:
    match op:
        case "variable":
            return variable(str(value[0]), _sort(value[2]), str(value[1]))
        case "function":
            return abstracted(args[1:], args[0])
        case "polynomial":
            return composed(op, args, list(map(Fraction, value)))
    return composed(op, args)


def _sort(stored: Any) -> Sort:
    return stored if isinstance(stored, str) else tuple(map(_sort, stored))
