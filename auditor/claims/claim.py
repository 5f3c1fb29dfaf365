"""A claim: what is stated, where it is printed, and how we read it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from auditor.claims.domain import Domain
from auditor.claims.source import Source
from auditor.displayed import Displayed
from auditor.errors import DeclarationError, InputError
from auditor.numbers.exact import Number, exact
from auditor.terms import canonical
from auditor.terms.notation import Expr
from auditor.theory.agent import Agent
from auditor.theory.conditions import Condition, Statement, listed, relation
from auditor.theory.lowering import lower, name_of
from auditor.theory.problem import ABOUT_NUMBERS, Kind, Problem, digest
from auditor.theory.validation import validate

ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,119}"


@dataclass(frozen=True)
class Event:
    """A good event: the statements of some claims, all holding."""

    name: str
    statements: tuple[Statement, ...]
    constants: Mapping[Expr, Number]


@dataclass(frozen=True)
class Repair:
    """How a claim differs from the false one that it repairs.

    ``one_symbol`` says whether one lost or misprinted symbol would explain the error. ``uses_made`` are
    claims that restate what later proofs need of it: the repair is enough if they stand too.
    """

    of: str
    change: str
    one_symbol: bool
    uses_made: tuple[str, ...] | None


@dataclass(frozen=True, eq=False)
class Claim(Displayed):
    """Build one with `inequality`, `invariant`, `high_probability` or another constructor."""

    id: str
    kind: Kind
    statements: tuple[Statement, ...] = ()
    assumptions: tuple[Statement, ...] = ()
    constants: Mapping[Expr, Number] = field(default_factory=dict)
    agents: tuple[Agent, ...] = ()
    event: Event | None = None
    allowance: Expr | None = None
    domain: Domain = field(default_factory=Domain)
    layered: bool = False
    source: Source | None = None
    title: str = ""
    reading: str = ""
    cited: tuple["Claim | str", ...] = ()
    part_of: str | None = None
    use_of: str | None = None
    repairs: Repair | None = None
    headline: bool = False
    procedure: Callable[[Any], None] | None = None
    pinned: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(ID_PATTERN, self.id):
            raise DeclarationError(f"{self.id!r} is not an id; use letters, digits, dots and hyphens")
        try:
            for problem in self.problems:
                validate(problem)
                if self.kind not in ABOUT_NUMBERS:
                    self.domain.check_covers(problem)
        except InputError as error:
            raise DeclarationError(f"{self.id}: {error}") from None

    def __repr__(self) -> str:
        return f"<{self.kind} {self.id}>"

    @property
    def uses(self) -> tuple[str, ...]:
        return ids_of(self.cited)

    @property
    def lemmas(self) -> list["Claim"]:
        """Those of the cited claims that were given as objects, which a proof can then draw on."""
        return [each for each in self.cited if isinstance(each, Claim)]

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """One for each agent."""
        return tuple(self.problem(agent) for agent in self.agents or [None])

    @cached_property
    def fingerprint(self) -> str:
        return digest(" ".join(problem.fingerprint for problem in self.problems))

    def problem(self, agent: Agent | None) -> Problem:
        def conditions(statements: Iterable[Statement]) -> tuple[Condition, ...]:
            lowered = (condition for each in statements for condition in each.conditions())
            return tuple(condition.map(agent.expand) if agent else condition for condition in lowered)

        inherited = statements_of(agent.assumes) if agent else ()
        # An event keeps its printed constants when a control tightens the claim's.
        in_event = {lower(c): canonical.term(exact(v)) for c, v in self.event.constants.items()} if self.event else {}
        event = conditions(self.event.statements if self.event else ())
        constants = {name_of(symbol): exact(value) for symbol, value in self.constants.items()}
        return Problem(
            kind=self.kind,
            conditions=conditions(self.statements),
            assumptions=conditions([*inherited, *self.assumptions]),
            event=tuple(condition.substitute(in_event) for condition in event),
            allowance=None if self.allowance is None else lower(self.allowance),
            constants=(agent.constant_values if agent else {}) | constants,
            agent=agent.name if agent else None,
            plan=agent.plan if agent else None,
            layered=agent.layered if agent else self.layered,
        )

    def step(self, letter: str, holds: Expr, given: Expr = (), **details: Any) -> "Claim":
        """An inequality or identity inside this claim's proof."""
        source = self.source and replace(self.source, place=f"proof of {self.source.place}", reconstructed=False)
        return self._about_numbers(f"step-{letter}", holds, given, {"source": source, "part_of": self.id, **details})

    def use(self, letter: str, holds: Expr, given: Expr = (), **details: Any) -> "Claim":
        """What a later proof would need of this claim's repair. It is not printed, so it accuses no one."""
        return self._about_numbers(f"use-{letter}", holds, given, {"use_of": self.id, **details})

    def variant(self, suffix: str, **changes: Any) -> "Claim":
        """Another reading of this claim, or a stronger form."""
        return self.renamed(f"{self.id}.{suffix}", **changes)

    def renamed(self, id: str, **changes: Any) -> "Claim":
        """A claim like this one, under another id.

        It takes the constructors' keywords. ``holds`` replaces the statements with their own premises, and
        ``given`` replaces what is assumed of them all.
        """
        fields: dict[str, Any] = {"title": "", "reading": "", "repairs": None, "part_of": None, "headline": False}
        for keyword, value in changes.items():
            name, convert = _KEYWORDS.get(keyword, (keyword, lambda value: value))
            fields[name] = convert(value)
        if "holds" in changes:
            parts = (part for each in statements_of(changes["holds"]) for part in (each.relation, *each.given))
            mentioned = set(canonical.inputs_of(*map(lower, parts)))
            fields.setdefault("constants", {c: v for c, v in self.constants.items() if lower(c) in mentioned})
        return replace(self, id=id, **fields)

    def repaired(
        self, change: str, *, one_symbol: bool, uses_made: Sequence["Claim | str"] | None = None, **changes: Any
    ) -> "Claim":
        """The claim with the smallest change that makes it true. It is audited like any other."""
        repair = Repair(self.id, change, one_symbol, None if uses_made is None else ids_of(uses_made))
        return self.variant("repaired", repairs=repair, **changes)

    def _about_numbers(self, suffix: str, holds: Expr, given: Expr, details: dict[str, Any]) -> "Claim":
        details["cited"] = tuple(details.pop("uses", ()))
        return Claim(f"{self.id}.{suffix}", "inequality", statements_of(holds), statements_of(given), **details)


def statements_of(relations: Expr) -> tuple[Statement, ...]:
    return tuple(each if isinstance(each, Statement) else Statement(relation(each)) for each in listed(relations))


def ids_of(claims: Iterable[Claim | str]) -> tuple[str, ...]:
    return tuple(each if isinstance(each, str) else each.id for each in claims)


_KEYWORDS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "holds": ("statements", statements_of),
    "given": ("assumptions", statements_of),
    "agent": ("agents", lambda agents: tuple(listed(agents))),
    "under": ("event", lambda event: event),
    "on": ("domain", lambda domain: domain),
    "uses": ("cited", tuple),
}
