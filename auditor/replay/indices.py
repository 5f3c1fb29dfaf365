"""The index of an `every`, at a value that a point lists. A range may be far too long to go through."""

from collections.abc import Container
from dataclasses import replace
from functools import lru_cache

from auditor.terms import canonical
from auditor.terms.canonical import RANGING, Term
from auditor.theory.problem import Problem


@lru_cache(maxsize=64)
def listable_indices(problem: Problem) -> dict[Term, Term]:
    """For each index at which the claim is asserted, the integer that stands for it, under a name that is free."""
    taken = {term.value.name for term in problem.subterms if term.op == "input"} | set(problem.constants)
    found: dict[Term, Term] = {}
    for index in dict.fromkeys(span.bound for condition in problem.conditions for span in condition.spans):
        name = index.value.name.removeprefix(RANGING).strip()
        while name in taken:
            name += "'"
        taken.add(name)
        found[index] = canonical.variable(name, sort="integer")
    return found


def at_listed_indices(problem: Problem, names: Container[str]) -> Problem:
    """The claim at one value of each index that is among these names. Its guards still keep that value in range."""
    if problem.families:
        return problem
    indices = listable_indices(problem).items()
    listed = tuple((index, number) for index, number in indices if number.value.name in names)
    return _substituted(problem, listed) if listed else problem


@lru_cache(maxsize=64)
def _substituted(problem: Problem, numbers: tuple[tuple[Term, Term], ...]) -> Problem:
    return replace(problem, conditions=tuple(condition.substitute(dict(numbers)) for condition in problem.conditions))
