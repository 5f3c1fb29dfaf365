"""The question that an unconfirmed reading gets: which simple premise would rule its counterexample out?"""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, combinations, permutations
from typing import Any

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.details import Question
from auditor.judge.jobs import job_for
from auditor.judge.strategies import refute
from auditor.judge.typeset import Typeset
from auditor.replay.witness import Case, Tally
from auditor.search.evidence import Job
from auditor.search.kinds import glance
from auditor.search.replaying import replay
from auditor.terms import canonical
from auditor.terms.expressions import Expression, parts, symbols_of
from auditor.terms.functions import every, opened
from auditor.theory.conditions import Statement
from auditor.theory.quantities import largest_reward, least_reward

MOST_SEARCHES = 10
MOST_SYMBOLS = 8
# Only so many of the simplest premises are also tried in pairs.
MOST_PAIRED = 32
# Each search gets this share of the usual budget.
SEARCH_SHARE = 0.3

_Comparison = Callable[[Any, Any], Any]

_USUAL_BOUNDS: list[tuple[_Comparison, object]] = [
    (operator.ge, 0),
    (operator.gt, 0),
    (operator.le, 1),
    (operator.ge, 1),
    (operator.lt, 1),
    (operator.gt, 1),
]
_RARER_BOUNDS: list[tuple[_Comparison, object]] = [
    (operator.le, 0),
    (operator.ge, -1),
    (operator.gt, -1),
    (operator.ge, 2),
    (operator.le, "1/2"),
    (operator.ne, 0),
]


def question_about(job: Job, case: Case | None) -> Question:
    """Ask the author about our reading of the claim, which fails in this ``case`` if one is given."""
    assert job.claim.source
    premises: Sequence[Expression] = ()
    suffices = False
    if case is not None and not isinstance(case, Tally):
        premises, suffices = _simplest_premises(job, case)
    return Question(reading=job.claim.source.unconfirmed, premises=list(map(Typeset.of, premises)), suffices=suffices)


def _simplest_premises(job: Job, case: Case) -> tuple[Sequence[Expression], bool]:
    """Find one premise or two that rule the case out, and say whether no other counterexample meets them.

    They are tried from the simplest on, and must also rule out each counterexample that turned up on the way.
    """
    asserted = {statement.relation.term for statement in job.claim.statements}
    candidates = [premise for premise in dict.fromkeys(_candidates(job.claim)) if premise.term not in asserted]
    cases = [case]

    @cache
    def excludes(premise: Expression, number: int) -> bool:
        try:
            return replay(_assuming(job, [premise]).problem, cases[number]).status == "outside"
        except InputError:
            return False

    def exclude_every_case(premises: Sequence[Expression]) -> bool:
        return all(any(excludes(premise, number) for premise in premises) for number in range(len(cases)))

    simplest = next((premise for premise in candidates if excludes(premise, 0)), None)
    if simplest is None:
        return (), False
    pairs = (pair for pair in combinations(candidates[:MOST_PAIRED], 2) if not _have_the_same_sides(*pair))
    promising = filter(exclude_every_case, chain(combinations(candidates, 1), pairs))
    for _, premises in zip(range(MOST_SEARCHES), promising, strict=False):
        narrower = _assuming(job, premises)
        found = refute(narrower)
        if found and found.case:
            cases.append(found.case)
        elif job.claim.agents or _can_be_tested(narrower):
            return premises, True
    return (simplest,), False


def _have_the_same_sides(one: Expression, other: Expression) -> bool:
    """Two such premises, as x >= 1 and x <= 1, leave a single point at most."""
    return list(map(id, one.args)) == list(map(id, other.args))


def _can_be_tested(job: Job) -> bool:
    quick = glance(job, SEARCH_SHARE)
    return not (quick.vacuity or quick.undecided)


def _assuming(job: Job, premises: Sequence[Expression]) -> Job:
    claim = replace(job.claim, assumptions=(*job.claim.assumptions, *map(Statement, premises)))
    return job_for(claim, claim.problem(job.agent), replace(job.budget, controls=False, share=SEARCH_SHARE))


def _candidates(claim: Claim) -> Iterator[Expression]:
    """Give the premises to try: signs first, then bounds at 1, an order between two symbols, and rarer bounds."""
    formulas = [part for statement in (*claim.statements, *claim.assumptions) for part in statement.parts]
    free = {term for formula in formulas for term in canonical.free_inputs(formula.term)}
    own = {symbol.term: symbol for symbol in symbols_of(*formulas) if symbol.term in free and symbol.value[0].own}
    symbols = [symbol for symbol in own.values() if str(symbol) not in claim.problems[0].constants][:MOST_SYMBOLS]
    if not claim.is_about_numbers:
        yield least_reward >= 0
        yield largest_reward <= 1
    for compare, bound in _USUAL_BOUNDS:
        yield from _bounded(symbols, formulas, compare, bound)
    for one, other in permutations(symbols, 2):
        yield one <= other
    for compare, bound in _RARER_BOUNDS:
        yield from _bounded(symbols, formulas, compare, bound)


def _bounded(
    symbols: Sequence[Expression], formulas: Sequence[Expression], compare: _Comparison, bound: object
) -> Iterator[Expression]:
    """Bound each symbol, and then all the entries of each sequence that the formulas sum over."""
    for symbol in symbols:
        yield compare(symbol, bound)
    for summed in parts(*formulas, shown_only=True):
        if summed.op == "series" and not opened(summed):
            body, index, first, last = summed.args
            for entry in parts(body, shown_only=True):
                if entry.op == "entry" and len(entry.args) == 1 and entry.args[0] is index:
                    yield every(compare(entry, bound), index, first, last)
