"""Putting the facts in hand in order: definitions are put in, and each fact is simplified."""

from collections.abc import Iterator

from auditor.logic.formulas import Formula
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.context import Context
from auditor.tactics.base.instances import opened
from auditor.tactics.base.known import Known, generalised, specialised
from auditor.tactics.base.polynomials import atoms
from auditor.tactics.numbers.simplifying import restated, simplified_statement, solved

MOST_PASSES = 3


def tidied(context: Context) -> Context:
    """A context with the same knowledge. One fact may be what simplifies another, so it takes a few passes."""
    for _ in range(MOST_PASSES):
        context = _with_definitions(context)
        old = [*context.facts, *context.general]
        new = [_simplified_fact(context, fact) for fact in old]
        if new == old:
            break
        context = context.with_only({fact.statement: fact for fact in new}.values())
    return context


def _simplified_fact(context: Context, fact: Known) -> Known:
    if fact in context.definitions.values():
        return fact
    if fact.statement.op != "all":
        return restated(fact, simplified_statement(context, fact.statement))
    variables = context.fresh(fact.statement.args[0].sort[:-1])
    instance = specialised(fact, *variables)
    new = restated(instance, simplified_statement(context.deeper(), instance.statement))
    return fact if new is instance else generalised(new, variables)


def _with_definitions(context: Context) -> Context:
    """Takes as a definition each equation that gives a variable or a table in other terms, with no circle."""
    definitions = dict(context.definitions)
    for fact in (*context.facts, *context.general):
        if fact in definitions.values():
            continue
        for defined, value in _solutions(fact.statement):
            if defined not in definitions and not _rests_on(value, defined, definitions):
                definitions[defined] = fact
                break
    return context if len(definitions) == len(context.definitions) else context.defining(definitions)


def _solutions(statement: Formula) -> Iterator[tuple[Formula, Formula]]:
    """Each variable or table for which an equation can be solved, with its value. Reals come first."""
    variables: tuple[Formula, ...] = ()
    if statement.op == "all":
        variables, statement = opened(statement)
        statement = statement.args[1] if statement.op == "implies" else statement
    if statement.op != "zero":
        return
    for atom in sorted(atoms(statement.args[0]), key=lambda atom: atom.sort == INTEGER):
        value = solved(statement, atom)
        if value is None:
            continue
        if atom.op == "variable" and not variables:
            yield atom, value
        elif variables and _is_an_entry(atom) and atom.free.issuperset(variables):
            yield atom.args[0], value


def _is_an_entry(atom: Formula) -> bool:
    return atom.op == "call" and atom.args[0].op == "variable"


def _rests_on(value: Formula, defined: Formula, definitions: dict[Formula, Known]) -> bool:
    reached, waiting = set(value.free), list(value.free)
    while waiting:
        if (name := waiting.pop()) in definitions:
            waiting += definitions[name].statement.free - reached
            reached |= definitions[name].statement.free
    return defined in reached
