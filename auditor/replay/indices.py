"""The index of an `every`, at a value that a point lists. A range may be far too long to go through."""

from collections.abc import Iterable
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


def at_listed_indices(problem: Problem, names: Iterable[str]) -> Problem:
    """The claim at one value of each index that is among these names. Its guards still keep that value in range."""
    if problem.families or not (indices := listable_indices(problem)):
        return problem
    listed = set(names)
    return _at(problem, tuple((index, number) for index, number in indices.items() if number.value.name in listed))


@lru_cache(maxsize=64)
def _at(problem: Problem, numbers: tuple[tuple[Term, Term], ...]) -> Problem:
    if not numbers:
        return problem
    return replace(problem, conditions=tuple(condition.substitute(dict(numbers)) for condition in problem.conditions))
