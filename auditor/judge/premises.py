"""The simplest premise that would rule a counterexample out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, permutations
from typing import NamedTuple

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.strategies import refute
from auditor.replay.witness import Case
from auditor.search.evidence import Job
from auditor.search.kinds import glance
from auditor.search.replaying import replay
from auditor.terms import canonical
from auditor.terms.expressions import Expression, parts, symbols_of
from auditor.terms.functions import every, opened
from auditor.theory.conditions import Statement
from auditor.theory.quantities import largest_reward, least_reward

_MOST_SEARCHES, _MOST_SYMBOLS, _SHARE = 10, 8, 0.3


class Suggestion(NamedTuple):
    """It ``suffices`` if a search under it found no other counterexample."""

    premises: tuple[Expression, ...]
    suffices: bool


def simplest_premise(job: Job, case: Case) -> Suggestion | None:
    """One premise or else two, tried from the simplest on. Each counterexample that turns up prunes the rest."""
    asserted = {each.relation.term for each in job.claim.statements}
    candidates, cases = [each for each in dict.fromkeys(_candidates(job.claim)) if each.term not in asserted], [case]
    known: dict[tuple[Expression, int], bool] = {}

    def excludes(premise: Expression, number: int) -> bool:
        if (premise, number) not in known:
            known[premise, number] = False
            with suppress(InputError):
                known[premise, number] = replay(_with(job, [premise]).problem, cases[number]).status == "outside"
        return known[premise, number]

    searches, first = 0, next((each for each in candidates if excludes(each, 0)), None)
    for premises in (
        (*combinations(candidates, 1), *combinations(candidates[: 4 * _MOST_SYMBOLS], 2)) if first is not None else ()
    ):
        is_a_point = len(premises) > 1 and [*map(id, premises[0].args)] == [*map(id, premises[1].args)]
        if is_a_point or not all(any(excludes(each, number) for each in premises) for number in range(len(cases))):
            continue
        if (searches := searches + 1) > _MOST_SEARCHES:
            break
        narrower = _with(job, premises)
        if (found := refute(narrower)) and found.case:
            cases.append(found.case)
        elif job.claim.agents or not ((quick := glance(narrower, _SHARE)).vacuity or quick.undecided):
            return Suggestion(premises, True)
    return None if first is None else Suggestion((first,), False)


def _with(job: Job, premises: Sequence[Expression]) -> Job:
    claim = replace(job.claim, assumptions=(*job.claim.assumptions, *map(Statement, premises)))
    return Job(claim, claim.problem(job.agent), replace(job.budget, controls=False, share=_SHARE))


def _candidates(claim: Claim) -> Iterator[Expression]:
    """Signs come first, then bounds at 1, then an order between two symbols."""
    formulas = [part for each in (*claim.statements, *claim.assumptions) for part in each.parts]
    free = {each for formula in formulas for each in canonical.free_inputs(formula.term)}
    named = {each.term: each for each in symbols_of(*formulas) if each.term in free and each.value[0].own}
    symbols = [each for each in named.values() if str(each) not in claim.problems[0].constants][:_MOST_SYMBOLS]
    if not claim.is_about_numbers:
        yield from (least_reward >= 0, largest_reward <= 1)
    for compare in ("__ge__", "__gt__"):
        yield from _bounds(symbols, formulas, compare, 0)
    for compare in ("__le__", "__ge__", "__lt__", "__gt__"):
        yield from _bounds(symbols, formulas, compare, 1)
    yield from (one <= other for one, other in permutations(symbols, 2))
    for compare, bound in (
        ("__le__", 0),
        ("__ge__", -1),
        ("__gt__", -1),
        ("__ge__", 2),
        ("__le__", "1/2"),
        ("__ne__", 0),
    ):
        yield from _bounds(symbols, formulas, compare, bound)


def _bounds(
    symbols: Sequence[Expression], formulas: Sequence[Expression], compare: str, bound: object
) -> Iterator[Expression]:
    yield from (getattr(each, compare)(bound) for each in symbols)
    for summed in (each for each in parts(*formulas, shown_only=True) if each.op == "series" and not opened(each)):
        body, index, first, last = summed.args
        entries = (
            each
            for each in parts(body, shown_only=True)
            if each.op == "entry" and each.args[0] is index and not each.args[1:]
        )
        yield from (every(getattr(each, compare)(bound), index, first, last) for each in entries)
