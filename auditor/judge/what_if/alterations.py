"""A claim with another constant or one premise fewer, and what a further search makes of it."""

import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge import own_mdp, time_limit
from auditor.judge.description import Alteration
from auditor.judge.details import Constant
from auditor.judge.examination import examine
from auditor.judge.finding import ALSO_UNALTERED, Result
from auditor.judge.typeset import spelled, typeset
from auditor.judge.what_if.dropping import examine_outside
from auditor.judge.what_if.frames import frames_of
from auditor.judge.what_if.outside import outside_of
from auditor.judge.what_if.regions import map_region, parameters_of
from auditor.limits import HOW_TO_WAIT_LONGER, OutOfTime, cpu_limit
from auditor.mdp.model import MDP
from auditor.numbers.exact import decimal
from auditor.replay.runner import NotPlayed
from auditor.replay.witness import Witness
from auditor.search.evidence import Budget, Job
from auditor.search.replaying import replay
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expr, apply, symbol, symbols_of
from auditor.theory.conditions import Statement
from auditor.theory.kinds import IN_THE_MEAN
from auditor.theory.problem import Problem

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}


def altered(claim: Claim, values: Mapping[str, Fraction], dropped: Sequence[str]) -> Claim:
    """The altered claim has an id of its own, so that nothing found about it is taken for the printed one."""
    if not values and not dropped:
        return claim
    gone = _dropped(claim, dropped)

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
        source=claim.source and claim.source.without_place,
        headline=False,
        repairs=None,
        part_of=None,
        statements=tuple(replace(s, given=tuple(g for g in s.given if g not in gone)) for s in claim.statements),
        assumptions=kept(claim.assumptions),
        agents=tuple(agent.but(assumes=kept(agent.premises)) for agent in claim.agents),
        event=claim.event and replace(claim.event, statements=kept(claim.event.statements)),
    )


def explored(
    printed: Claim, values: Mapping[str, Fraction], dropped: Sequence[str], budget: Budget, mdp: MDP | None
) -> tuple[Claim, Result]:
    """The altered claim, on one MDP if that is given, and what a fresh audit makes of it."""

    def variant(values: Mapping[str, Fraction], dropped: Sequence[str]) -> Claim:
        claim = altered(printed, values, dropped)
        return own_mdp.narrowed(claim, budget, mdp)[0] if mdp else claim

    claim, tightened = variant(values, dropped), budget.tightened or ()
    _check_tightened(printed, tightened)
    gone = _dropped(printed, dropped)
    numbers = [str(number) for number, premise in enumerate(printed.premises, 1) if premise in gone]
    stricter = [variant(values, [other for other in numbers if other != number]) for number in numbers]
    for number, strict in zip(numbers, stricter, strict=True):
        if not any(any(outside_of(*both)) for both in zip(strict.problems, claim.problems, strict=True)):
            raise InputError(
                f"premise {number} of {printed.id} cannot be dropped: another premise repeats it, "
                "or it comes with one of the claim's notions, as a discount below 1 does"
            )
    if mdp and (missed := own_mdp.inapplicable(claim)):
        return claim, Result(missed)
    unset = tuple(name for name in tightened if name not in values)
    searching = replace(own_mdp.narrowed(claim, budget, mdp)[1] if mdp else budget, tightened=unset)
    if stricter:
        result = examine_outside(claim, stricter, searching, frozenset(values), holds_mdp=mdp is not None)
    else:
        result = examine(claim, searching)
    constants = {constant.name: constant for constant in result.finding.constants}
    for name in (name for name in values if name in constants):
        constants[name] = Constant(name=name, printed=str(_constants(printed)[name]))
        if name in tightened:  # from its printed value, whatever it was set to
            others = {other: value for other, value in values.items() if other != name}
            sought = examine(variant(others, dropped), replace(searching, tightened=(name,))).finding.constants
            constants |= {constant.name: constant for constant in sought if constant.name == name}
    finding = result.finding.model_copy(update={"constants": list(constants.values())})
    if (values or dropped) and finding.is_refuted and result.witness and _refutes(result.witness, printed):
        finding = finding.model_copy(update={"reason": ALSO_UNALTERED})
    return claim, replace(result, finding=finding)


def _constants(claim: Claim) -> dict[str, Fraction]:
    return {name: value for problem in claim.problems for name, value in problem.constants.items()}


def _scalars(claim: Claim) -> dict[str, Term]:
    """Its variables or parameters that are one number each, by name."""
    inputs = (problem.inputs if claim.is_about_numbers else problem.free_inputs for problem in claim.problems)
    return {term.value.name: term for part in inputs for term in part if not term.axes}


def check_axes(printed: Claim, over: Sequence[str]) -> None:
    known = [*_constants(printed), *_scalars(printed)]
    if len(set(over)) != len(over) or len(over) > 2 or not set(over) <= set(known):
        raise InputError(f"--over takes one or two of the numbers of {printed.id}: {', '.join(known) or 'it has none'}")


def _check_tightened(printed: Claim, names: Sequence[str]) -> None:
    constants = _constants(printed)
    for name in names:
        if name not in constants:
            raise InputError(f"{printed.id} has no constant {name}; it has {', '.join(sorted(constants)) or 'none'}")
        if not printed.quantifier.is_decidable:
            raise InputError(f"a claim of kind {printed.kind} is only measured, so it has no best constant; try --set")
        if constants[name] <= 0:
            raise InputError(f"only a positive constant can be tightened, and {name} is {constants[name]}; try --set")


def _refutes(witness: Witness, claim: Claim) -> bool:
    """A case of an altered claim lacks the symbols that only a dropped premise had, and then it does not fit."""
    try:
        return bool(replay(_problem(claim, witness.agent), witness.case).violation)
    except InputError:
        return False


def alteration(printed: Claim, name: str, values: Mapping[str, Fraction], dropped: Sequence[str]) -> Alteration | None:
    old = {each: str(value) for each, value in _constants(printed).items()}
    changed = [
        (each, decimal(old[each]) if each in old else None, decimal(str(value))) for each, value in values.items()
    ]
    gone = [typeset(printed, each) for each in _dropped(printed, dropped)]
    return Alteration(name=name, values=changed, dropped=gone) if values or dropped else None


def with_surroundings(
    printed: Claim,
    values: Mapping[str, Fraction],
    dropped: Sequence[str],
    result: Result,
    over: Sequence[str],
    budget: Budget,
) -> Result:
    """The result, with the steps of its run and a map. Unless named, its axes are the numbers that were changed."""
    if not ((witness := result.witness) and result.finding.example):
        return result
    problem = _problem(altered(printed, values, dropped), witness.agent)
    known, finding = parameters_of(problem, witness.case), result.finding.model_copy()
    if not set(over) <= set(known):
        raise InputError(f"the counterexample has values only for {', '.join(known)}; choose --over among those")
    changed = [*values, *(budget.tightened or ()), *map(str, symbols_of(*_dropped(printed, dropped)))]
    own = [each for each in known if each not in problem.constants]
    names = (
        list(over)
        or [
            e for e in dict.fromkeys([*(changed or list(map(str, printed.constants))[:1]), *own, *known]) if e in known
        ][:2]
    )
    if names and problem.quantifier is not IN_THE_MEAN:  # a mean is too dear to work out so often
        free = altered(printed, {name: value for name, value in values.items() if name not in names}, dropped)
        marked = {name: [value] for name, value in _problem(printed, witness.agent).constants.items()}
        job = Job(free, _problem(free, witness.agent), budget)
        try:
            with cpu_limit(time_limit.seconds_for(free, budget)):
                region = map_region(job, witness.case, {name: known[name] for name in names}, marked)
                finding = finding.model_copy(update={"region": region})
        except OutOfTime:
            warnings.warn(f"the map was stopped at its time limit. {HOW_TO_WAIT_LONGER}", stacklevel=2)
    with suppress(NotPlayed):  # floats can part from the exact run at a near tie
        finding.frames.extend(frames_of(problem, witness.case, result.finding.example.cell))
    return replace(result, finding=finding)


def _problem(claim: Claim, agent: str | None) -> Problem:
    return next(each for each in claim.problems if each.agent == agent)


def _dropped(claim: Claim, texts: Sequence[str]) -> dict[Expr, None]:
    return dict.fromkeys(_premise(claim, claim.premises, text) for text in texts)


def _premise(claim: Claim, listed: list[Expr], text: str) -> Expr:
    def tight(spelling: str) -> str:
        return "".join(spelling.split()).replace("^", "**").replace("==", "=")

    numbered = "; ".join(f"{number}: {spelled(claim, each)}" for number, each in enumerate(listed, 1))
    no_such = InputError(f"{text!r} names no single premise of {claim.id}; they are {numbered or 'none'}")
    by_number = {str(number): premise for number, premise in enumerate(listed, 1)}
    if tight(text) in by_number:
        return by_number[tight(text)]
    if re.fullmatch(r"-?\d*", tight(text)):  # such a text is part of many a formula
        raise no_such
    mirrored = (apply(_MIRRORED[each.op], *each.args[::-1]) if each.op in _MIRRORED else each for each in listed)
    spellings = [[tight(spelled(claim, each)) for each in both] for both in zip(listed, mirrored, strict=True)]
    same = [each for each, found in zip(listed, spellings, strict=True) if tight(text) in found]
    similar = [each for each, found in zip(listed, spellings, strict=True) if tight(text) in found[0]]
    if len(matching := same or similar) == 1:
        return matching[0]
    raise no_such


def _with_value(claim: Claim, name: str, value: Fraction) -> Claim:
    def changed(constants: Mapping[Expr, object]) -> dict[Expr, object]:
        return {each: value if str(each) == name else old for each, old in constants.items()}

    if any(name in problem.constants for problem in claim.problems):
        agents = tuple(agent.but(constants=changed(agent.constants)) for agent in claim.agents)
        return replace(claim, constants=changed(claim.constants), agents=agents)  # type: ignore[arg-type]
    scalars = _scalars(claim)
    if name not in scalars:
        known = ", ".join([*_constants(claim), *scalars]) or "nothing to set"
        raise InputError(f"{claim.id} has no {name}; it has {known}")
    if scalars[name].sort == "integer" and value.denominator != 1:
        raise InputError(f"{name} is an integer, so it cannot be {value}")
    if claim.is_about_numbers:
        fixed = symbol(scalars[name].value) == value
        return replace(claim, assumptions=(*claim.assumptions, Statement(fixed)))
    return replace(claim, domain=claim.domain.but(values={name: [value]}, distant=()))
