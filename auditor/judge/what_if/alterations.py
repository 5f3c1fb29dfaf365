"""A what-if question about a claim, and the altered claim that it is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.description import Alteration
from auditor.judge.own_mdp import narrowed
from auditor.judge.tightening import constants_of
from auditor.judge.typeset import spelled, typeset
from auditor.mdp.model import MDP
from auditor.numbers.exact import decimal
from auditor.search.evidence import Budget
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expr, apply, symbol
from auditor.theory.conditions import Statement

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}


@dataclass(frozen=True)
class WhatIf:
    """A question about the ``printed`` claim: what if it had these ``values``, lacked the premises that are
    ``dropped``, or were only about one ``mdp``? A premise is named by its number or its text.

    It also asks for the best value of the constants that are ``tightened``, and for a map ``over`` one or two numbers.
    A question that has no meaning is refused.
    """

    printed: Claim
    values: Mapping[str, Fraction]
    dropped: Sequence[str]
    tightened: Sequence[str] = ()
    over: Sequence[str] = ()
    mdp: MDP | None = None

    def __post_init__(self) -> None:
        printed = self.printed
        if not printed.space.has_cases:
            raise InputError(f"{printed.id} has no statement to search")
        if self.mdp and printed.is_about_numbers:
            raise InputError(f"{printed.id} is about numbers, or about MDPs of its own, so it takes no --mdp")
        numbers, axes = [*constants_of(printed), *_scalars(printed)], set(self.over)
        if len(axes) != len(self.over) or len(axes) > 2 or not axes <= set(numbers):
            known = ", ".join(numbers) or "it has none"
            raise InputError(f"--over takes one or two of the numbers of {printed.id}: {known}")
        for name in self.tightened:
            _check_can_be_tightened(printed, name)

    @cached_property
    def claim(self) -> Claim:
        """The claim that is audited for an answer."""
        return narrowed(altered(self.printed, self.values, self.dropped), Budget(), self.mdp)[0]

    @property
    def premises(self) -> list[Expr]:
        """The premises that are dropped."""
        return _premises_named(self.printed, self.dropped)

    def without_setting(self, *names: str) -> "WhatIf":
        """Ask the same question, but leave these numbers as they are printed."""
        return replace(self, values={name: value for name, value in self.values.items() if name not in names})

    def with_open_constants_set(self) -> "WhatIf":
        """Ask the same question as if the values that it gives to open constants were printed. Each needs one."""
        for name in self.printed.open_constants:
            if name not in self.values:
                raise InputError(
                    f"{self.printed.id} leaves {name} open; give it a value with --set, or let `auditor check` find one"
                )
        return replace(self, printed=self.printed.with_values(self.values))

    def with_each_premise_back(self) -> dict[str, "WhatIf"]:
        """Give, by the number of each premise that is dropped, the same question with that premise kept."""
        dropped = set(self.premises)
        numbers = [str(number) for number, premise in enumerate(self.printed.premises, 1) if premise in dropped]
        return {kept: replace(self, dropped=[number for number in numbers if number != kept]) for kept in numbers}

    def alteration(self, name: str) -> Alteration | None:
        """Record how the claim differs from the printed one, which is called ``name``. None if it does not."""
        if not (self.values or self.dropped):
            return None
        old = {
            constant: decimal(str(value))
            for constant, value in constants_of(self.printed).items()
            if constant not in self.printed.open_constants
        }
        return Alteration(
            name=name,
            values=[(number, old.get(number), decimal(str(value))) for number, value in self.values.items()],
            dropped=[typeset(self.printed, premise) for premise in self.premises],
        )


def altered(claim: Claim, values: Mapping[str, Fraction], dropped: Sequence[str]) -> Claim:
    """Set some numbers of a claim, and drop some premises.

    The altered claim has an id of its own, so that nothing found about it is taken for the printed one.
    """
    if not values and not dropped:
        return claim
    gone = dict.fromkeys(_premises_named(claim, dropped))

    def kept(statements: Sequence[Statement]) -> tuple[Statement, ...]:
        return tuple(statement for statement in statements if statement.relation not in gone)

    def loosened(statement: Statement) -> Statement:
        return replace(statement, given=tuple(premise for premise in statement.given if premise not in gone))

    for name, value in values.items():
        claim = _with_value(claim, name, value)
    changes = [f"{name} = {value}" for name, value in values.items()]
    changes += [f"no premise {spelled(claim, premise)}" for premise in gone]
    return replace(
        claim,
        id=f"{claim.id}.altered",
        title=f"{claim.id} with {' and '.join(changes)}",
        source=claim.source and claim.source.without_place,
        headline=False,
        repairs=None,
        part_of=None,
        statements=tuple(map(loosened, claim.statements)),
        assumptions=kept(claim.assumptions),
        agents=tuple(agent.but(assumes=kept(agent.premises)) for agent in claim.agents),
        event=claim.event and replace(claim.event, statements=kept(claim.event.statements)),
    )


def _scalars(claim: Claim) -> dict[str, Term]:
    """Give the variables or parameters of a claim that are one number each, by name."""
    inputs = (problem.inputs if claim.is_about_numbers else problem.free_inputs for problem in claim.problems)
    return {term.value.name: term for terms in inputs for term in terms if not term.axes}


def _check_can_be_tightened(claim: Claim, name: str) -> None:
    constants = constants_of(claim)
    if name not in constants:
        raise InputError(f"{claim.id} has no constant {name}; it has {', '.join(sorted(constants)) or 'none'}")
    if not claim.quantifier.is_decidable:
        raise InputError(f"a claim of kind {claim.kind} is only measured, so it has no best constant; try --set")
    if constants[name] <= 0:
        raise InputError(f"only a positive constant can be tightened, and {name} is {constants[name]}; try --set")


def _with_value(claim: Claim, name: str, value: Fraction) -> Claim:
    """Change a constant, or fix a variable or a parameter."""

    def changed(constants: Mapping[Expr, object]) -> dict[Expr, object]:
        return {constant: value if str(constant) == name else old for constant, old in constants.items()}

    if name in constants_of(claim):
        agents = tuple(agent.but(constants=changed(agent.constants)) for agent in claim.agents)
        return replace(claim, constants=changed(claim.constants), agents=agents)  # type: ignore[arg-type]
    scalars = _scalars(claim)
    if name not in scalars:
        known = ", ".join([*constants_of(claim), *scalars]) or "nothing to set"
        raise InputError(f"{claim.id} has no {name}; it has {known}")
    if scalars[name].sort == "integer" and value.denominator != 1:
        raise InputError(f"{name} is an integer, so it cannot be {value}")
    if claim.is_about_numbers:
        fixed = symbol(scalars[name].value) == value
        return replace(claim, assumptions=(*claim.assumptions, Statement(fixed)))
    return replace(claim, domain=claim.domain.but(values={name: [value]}, distant=()))


def _premises_named(claim: Claim, texts: Sequence[str]) -> list[Expr]:
    return list(dict.fromkeys(_premise_named(claim, text) for text in texts))


def _premise_named(claim: Claim, text: str) -> Expr:
    """Find the one premise that has this number, or reads so from either side, or else contains this text."""
    wanted = _normalised(text)
    by_number = {str(number): premise for number, premise in enumerate(claim.premises, 1)}
    if wanted in by_number:
        return by_number[wanted]
    if not re.fullmatch(r"-?\d*", wanted):  # a mere number is part of many a formula
        spellings = {premise: _spellings(claim, premise) for premise in claim.premises}
        same = [premise for premise, ways in spellings.items() if wanted in ways]
        matching = same or [premise for premise, ways in spellings.items() if wanted in ways[0]]
        if len(matching) == 1:
            return matching[0]
    listed = "; ".join(f"{number}: {spelled(claim, premise)}" for number, premise in by_number.items())
    raise InputError(f"{text!r} names no single premise of {claim.id}; they are {listed or 'none'}")


def _spellings(claim: Claim, premise: Expr) -> list[str]:
    """Spell a premise as it was typed, and a comparison also from its other side."""
    ways = [premise, apply(_MIRRORED[premise.op], *premise.args[::-1])] if premise.op in _MIRRORED else [premise]
    return [_normalised(spelled(claim, way)) for way in ways]


def _normalised(formula: str) -> str:
    return "".join(formula.split()).replace("^", "**").replace("==", "=")
