"""What is wrong with each line of a proof that fails. A line is a claim of its own, so a search can refute it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeAlias

from auditor.claims.checks import check
from auditor.claims.claim import Claim
from auditor.claims.constructors import event
from auditor.errors import InputError
from auditor.judge.jobs import job_for
from auditor.notes import Note, note
from auditor.proofs.language.failures import Failure
from auditor.proofs.language.outline import Block, ForEach, Induction, Suppose, WithProbability
from auditor.proofs.language.writer import all_of
from auditor.proofs.library import LEMMAS
from auditor.search.evidence import Evidence, Job
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.expressions import INFINITY, Expression, indicator, name_of
from auditor.terms.functions import every
from auditor.terms.operators import Declined
from auditor.theory import quantities as q
from auditor.theory.conditions import Statement
from auditor.theory.definitions import largest
from auditor.theory.kinds import ALWAYS, NAMES, POINTS

Refuter: TypeAlias = Callable[[Job], Evidence | None]

MOST_SUGGESTIONS = 2

_SHARE_OF_A_SEARCH = 0.15
"""How much of a claim's search of MDPs or runs each failing line gets."""
_ROLES = {
    "line": note("line.of-line"),
    "chain": note("line.of-chain"),
    "base": note("line.of-base"),
    "step": note("line.of-step"),
    "case": note("line.of-case"),
    "coverage": note("line.of-coverage"),
    "cases": note("line.of-cases"),
    "event": note("line.of-event"),
    "allowance": note("line.of-allowance"),
    "claim": note("line.of-claim"),
}


class _NoClaim(Exception):
    """No claim says exactly what a line does, under all that the line may assume."""


def diagnosed(job: Job, failure: Failure, refute: Refuter) -> Note:
    """Say where a line stands, what it states and from what, and whether it is false, too large a step, or open."""
    found = _counterexample(job, failure, refute)
    if found and found.case and found.violation:
        values, sides = job.problem.describe_values(found.case.describe(), failure.goal), found.violation
        why = [note("line.counterexample", values=values, left=sides.left_value, right=sides.right_value)]
        if sides.place:
            why.append(note("line.cell", place=sides.place))
    else:
        why = list(_why_it_is_not_proved(failure))
        if suggestions := list(islice(failure.suggest(LEMMAS), MOST_SUGGESTIONS)):
            why.append(note("line.suggestions", names=suggestions))
    if failure.facts:
        why.append(note("line.facts", facts=list(failure.facts)))
    return note("line.fails", place=failure.line.place, what=_ROLES[failure.line.role], goal=failure.goal, why=why)


def _why_it_is_not_proved(failure: Failure) -> Iterator[Note]:
    missing = list(failure.missing)
    if failure.cause == "undefined":
        yield note("line.undefined", needs=missing) if missing else note("line.claim-undefined")
    elif failure.cause == "cited":
        yield note("line.cites-the-unproved", claims=missing)
    else:
        yield note("line.open") if failure.cause == "open" else note("line.unproved")
        if missing:
            yield note("line.unmet", premises=missing)


def _counterexample(job: Job, failure: Failure, refute: Refuter) -> Evidence | None:
    """Search briefly for a case that meets the claim's premises and what the blocks suppose, and breaks the line.

    The claim's own statement is left to the claim's own search. A likely event may well fail in one run.
    """
    if failure.cause in ("cited", "undefined") or failure.line.role in ("claim", "event"):
        return None
    try:
        claim = _as_a_claim(job, failure)
        check(claim)
        share = 1 if claim.is_about_numbers else _SHARE_OF_A_SEARCH
        budget = replace(job.budget, controls=False, scale=1, share=share)
        found = refute(job_for(claim, claim.problems[0], budget))
    except (_NoClaim, InputError, Declined):
        return None
    is_exact = found and found.violation and not found.violation.chance
    return found if is_exact else None


def _as_a_claim(job: Job, failure: Failure) -> Claim:
    """The claim that the line holds in every case of the proof's own claim, wherever its blocks reach."""
    claim, statements = job.claim, failure.line.statements
    likely = [cited for block in failure.blocks if isinstance(block, WithProbability) for cited in block.events]
    if likely and (claim.space.has_samples or any(citation.values for citation in likely)):
        raise _NoClaim
    for block in reversed(failure.blocks):
        statements = _outside(block, statements, job)
    space = job.problem.space if claim.indexer is None else claim.space
    if space.has_samples:
        if canonical.axes_of(statement.implication.term for statement in statements) & Axis.EPISODE:
            raise _NoClaim
        space = POINTS
    # The presumptions and the constants stay, although the line may not mention the notions that they came with.
    line = replace(
        claim,
        kind=NAMES[space, ALWAYS],
        statements=statements,
        assumptions=(*claim.presumptions, *claim.assumptions),
        agents=(job.agent,) if job.agent else (),
        event=event("E", *(citation.source for citation in likely)) if likely else claim.event,
        allowance=None,
        proofs=[],
        cited=(),
    )
    read = {str(symbol) for symbol in canonical.inputs_of(*line.problems[0].roots)}
    return replace(
        line, constants={symbol: value for symbol, value in claim.constants.items() if name_of(symbol) in read}
    )


def _outside(block: Block, statements: Sequence[Statement], job: Job) -> tuple[Statement, ...]:
    """What some statements inside a block say, seen from outside it."""
    match block:
        case Suppose():
            return tuple(statement.restricted(all_of(block.statements)) for statement in statements)
        case ForEach():
            last = INFINITY if block.last is None else block.last
            return (Statement(every(list(statements), block.index, block.first, last)),)
        case Induction():
            return _outside_an_induction(block, statements, job)
    return tuple(statements)


def _outside_an_induction(block: Induction, statements: Sequence[Statement], job: Job) -> tuple[Statement, ...]:
    """The hypothesis becomes a premise. Over the steps, a case must meet it at all of them, which asks for more."""
    shown = all_of(block.base.statements)
    own = {symbol for symbol in canonical.inputs_of(shown.term) if symbol.value.own and not symbol.axes}
    if block.index is q.episode or own - {block.index.term, *job.problem.inputs, *job.problem.numbers}:
        raise _NoClaim
    if block.start is None:
        return tuple(statement.restricted(_in_every_cell(shown)) for statement in statements)
    hypothesis = _in_every_cell(shown.subs(block.index, block.index - block.direction))
    inside = [statement.restricted(hypothesis) for statement in statements]
    if block.direction > 0:
        return (Statement(every(inside, block.index, block.start + 1, INFINITY if block.end is None else block.end)),)
    if block.end is None:
        raise _NoClaim
    return (Statement(every(inside, block.index, block.end, block.start - 1)),)


def _in_every_cell(relation: Expression) -> Expression:
    return largest(indicator(~relation)) <= 0 if relation.term.axes & CELL else relation
