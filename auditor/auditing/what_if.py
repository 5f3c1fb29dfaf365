"""A claim with another constant or one premise fewer, and what a further search makes of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from auditor.auditing.examination import Result
from auditor.claims.claim import Claim
from auditor.claims.source import Source
from auditor.errors import InputError
from auditor.findings.description import spelled
from auditor.methods.surroundings import frames_of, map_region, parameters_of
from auditor.replay.runner import NotPlayed
from auditor.terms.expressions import Expr, apply, symbol
from auditor.theory.conditions import Statement

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}


def altered(claim: Claim, values: Mapping[str, Fraction], dropped: Sequence[str]) -> Claim:
    """The altered claim has an id of its own, so that nothing found about it is taken for the printed one."""
    if not values and not dropped:
        return claim
    listed = premises(claim)
    gone = dict.fromkeys(_premise(claim, listed, text) for text in dropped)

    def kept(statements: Sequence[Statement]) -> tuple[Statement, ...]:
        return tuple(each for each in statements if each.relation not in gone)

    for name, value in values.items():
        claim = _with_value(claim, name, value)
    changes = [
        *(f"{name} = {value}" for name, value in values.items()),
        *(f"no premise {spelled(claim, each)}" for each in gone),
    ]
    return replace(
        claim,
        id=f"{claim.id}.altered",
        title=f"{claim.id} with {' and '.join(changes)}",
        source=Source("", unconfirmed=claim.source.unconfirmed) if claim.source else None,
        headline=False,
        repairs=None,
        part_of=None,
        statements=tuple(replace(s, given=tuple(g for g in s.given if g not in gone)) for s in claim.statements),
        assumptions=kept(claim.assumptions),
        agents=tuple(agent.but(assumes=kept(agent.premises)) for agent in claim.agents),
        event=claim.event and replace(claim.event, statements=kept(claim.event.statements)),
    )


def premises(claim: Claim) -> list[Expr]:
    """Everything that can be dropped, in the order in which `auditor show` numbers it."""
    own = [*(each.relation for each in claim.assumptions), *(g for each in claim.statements for g in each.given)]
    inherited = [each.relation for agent in claim.agents for each in agent.premises]
    return list(
        dict.fromkeys([*own, *inherited, *(each.relation for each in (claim.event.statements if claim.event else ()))])
    )


def with_surroundings(claim: Claim, result: Result, axes: Sequence[str]) -> Result:
    """The result, with the region around its witness and the steps of its run."""
    if not (witness := result.witness):
        return result
    problem = next(each for each in claim.problems if each.agent == witness.agent)
    known = list(parameters_of(problem, witness.case))
    if axes and (len(set(axes)) != 2 or len(axes) != 2 or not set(axes) <= set(known)):
        raise InputError(f"--over takes two of {', '.join(known)}")
    names = list(axes) or [*known[-1:], *known[:-1]][:2]
    finding = result.finding.model_copy(
        update={"region": map_region(problem, witness.case, names) if len(names) == 2 else None}
    )
    with suppress(NotPlayed):  # floats can part from the exact run at a near tie
        finding.frames = frames_of(problem, witness.case)
    return replace(result, finding=finding)


def _premise(claim: Claim, listed: list[Expr], text: str) -> Expr:
    def tight(spelling: str) -> str:
        return "".join(spelling.split()).replace("^", "**").replace("==", "=")

    if text.isdecimal() and 1 <= int(text[:6]) <= len(listed):
        return listed[int(text) - 1]
    mirrored = (apply(_MIRRORED[each.op], *each.args[::-1]) if each.op in _MIRRORED else each for each in listed)
    spellings = [[tight(spelled(claim, each)) for each in both] for both in zip(listed, mirrored, strict=True)]
    same = [each for each, found in zip(listed, spellings, strict=True) if tight(text) in found]
    similar = [each for each, found in zip(listed, spellings, strict=True) if tight(text) in found[0]]
    if len(matching := same or similar) == 1:
        return matching[0]
    numbered = "; ".join(f"{number}: {spelled(claim, each)}" for number, each in enumerate(listed, 1))
    raise InputError(f"{text!r} names no single premise of {claim.id}; they are {numbered or 'none'}")


def _with_value(claim: Claim, name: str, value: Fraction) -> Claim:
    def changed(constants: Mapping[Expr, object]) -> dict[Expr, object]:
        return {each: value if str(each) == name else old for each, old in constants.items()}

    if any(name in problem.constants for problem in claim.problems):
        agents = tuple(agent.but(constants=changed(agent.constants)) for agent in claim.agents)
        return replace(claim, constants=changed(claim.constants), agents=agents)  # type: ignore[arg-type]
    scalars = {each.value.name: each for each in claim.problems[0].inputs if not each.axes}
    if claim.is_about_numbers and name in scalars:
        fixed = symbol(scalars[name].value) == value
        return replace(claim, assumptions=(*claim.assumptions, Statement(fixed)))
    tunable = [each for each in scalars if claim.is_about_numbers or each in claim.domain.ladders]
    if name not in tunable:
        known = ", ".join([*claim.problems[0].constants, *tunable]) or "nothing to set"
        raise InputError(f"{claim.id} has no {name}; it has {known}")
    return replace(claim, domain=claim.domain.but(values={name: [value]}))
