"""A claim: what is stated, where it is printed, and how we read it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from inspect import unwrap
from typing import Any, NamedTuple

from auditor.claims.domain import Domain
from auditor.claims.source import Source
from auditor.displayed import Displayed
from auditor.errors import DeclarationError
from auditor.numbers.exact import Number
from auditor.terms.expressions import Expr, Expression, name_of, presumed
from auditor.theory.agent import Agent, values_of
from auditor.theory.conditions import Statement, conditions_of, listed
from auditor.theory.indexing import Indexer, has_models
from auditor.theory.kinds import KINDS, MDPS, Quantifier, Space
from auditor.theory.problem import Problem, digest
from auditor.theory.understood import understood_premises

ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,119}"


@dataclass(frozen=True, eq=False)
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

    parent: "Claim"
    change: str
    one_symbol: bool
    uses_made: tuple[str, ...] | None

    @property
    def of(self) -> str:
        return self.parent.id


class Call(NamedTuple):
    """How a claim was declared, so that a variant can be declared in the same way."""

    build: Callable[..., "Claim"]
    keywords: Mapping[str, Any]
    place: str


@dataclass(frozen=True, eq=False)
class Claim(Displayed):
    """Build one with `inequality`, `invariant`, `high_probability` or another constructor."""

    id: str
    kind: str
    statements: tuple[Statement, ...] = ()
    assumptions: tuple[Statement, ...] = ()
    constants: Mapping[Expr, Number] = field(default_factory=dict)
    agents: tuple[Agent, ...] = ()
    event: Event | None = None
    allowance: Expression | None = None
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
    call: Call | None = None
    proofs: list[Callable[[Any], Any]] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.id}>"

    @property
    def space(self) -> Space:
        return KINDS[self.kind][0]

    @property
    def quantifier(self) -> Quantifier:
        return KINDS[self.kind][1]

    @property
    def place(self) -> str:
        """The file and the line of the declaration."""
        return self.call.place if self.call else self.id

    @property
    def source_digest(self) -> str | None:
        """Of the statement in the paper's LaTeX."""
        return (self.source and self.source.excerpt and self.source.excerpt.digest) or None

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

    @property
    def is_about_numbers(self) -> bool:
        """A claim about MDPs of its own is, once its indices are written out."""
        return self.problems[0].space.has_numbers

    @cached_property
    def presumptions(self) -> tuple[Statement, ...]:
        """The premises that come with its notions, such as that a discount is below 1."""
        typed = [part for each in (*self.statements, *self.assumptions) for part in each.parts]
        return tuple(map(Statement, presumed(*typed)))

    @property
    def premises(self) -> list[Expression]:
        """Everything that can be dropped, in the order in which `auditor show` numbers it."""
        own = [*(each.relation for each in self.assumptions), *(g for each in self.statements for g in each.given)]
        inherited = [
            *(each for agent in self.agents for each in agent.premises),
            *(self.event.statements if self.event else ()),
        ]
        return list(dict.fromkeys([*own, *(each.relation for each in inherited)]))

    @cached_property
    def indexer(self) -> Indexer | None:
        """For a claim about MDPs of its own."""
        from auditor.claims.checks import spelled  # it builds on this module

        has_own = self.space is MDPS and has_models(typed := self._as_typed(None))
        return Indexer(typed, partial(spelled, self)) if has_own else None

    def problem(self, agent: Agent | None) -> Problem:
        return self.indexer.problem() if self.indexer else self._as_typed(agent)

    def _as_typed(self, agent: Agent | None) -> Problem:
        def expanded(formula: Expression) -> Expression:
            return agent.expand(formula) if agent else formula

        # An event keeps its printed constants when a control tightens the claim's.
        event = with_constants(self.event.statements, self.event.constants) if self.event else ()
        groups = (self.statements, (*(agent.premises if agent else ()), *self.presumptions, *self.assumptions), event)
        conditions, assumptions, inside = (conditions_of(each.map(expanded) for each in group) for group in groups)
        constants, of_agent = values_of(self.constants), agent.constant_values if agent else {}
        for name in (each for each in constants if of_agent.get(each, constants[each]) != constants[each]):
            raise DeclarationError(
                f"the constant {name} is {constants[name]} here and {of_agent[name]} in the agent; rename one of them"
            )
        return Problem(
            space=self.space,
            quantifier=self.quantifier,
            conditions=conditions,
            assumptions=assumptions,
            event=inside,
            allowance=None if self.allowance is None else expanded(self.allowance).term,
            constants=of_agent | constants,
            agent=agent.name if agent else None,
            plan=agent.plan if agent else None,
            layered=agent.layered if agent else self.layered,
            understood=understood_premises(self.statements, self.assumptions) if self.space.has_numbers else (),
        )

    def proof(self, script: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """A decorator for a function of an `auditor.proofs.ClaimProof`, which proves this claim for each agent."""
        if self.proofs:
            raise DeclarationError(f"{self.id} has a proof already")
        self.proofs.append(script)
        return script

    def step(self, letter: str, holds: Expr, given: Expr = (), **details: Any) -> "Claim":
        """An inequality or identity inside this claim's proof."""
        source = self.source and Source(f"proof of {self.source.place}", self.source.paper)
        return self._about_numbers(f"step-{letter}", holds, given, {"source": source, **details}, part_of=self.id)

    def use(self, letter: str, holds: Expr, given: Expr = (), **details: Any) -> "Claim":
        """What a later proof would need of this claim's repair. It is not printed, so it accuses no one."""
        return self._about_numbers(f"use-{letter}", holds, given, details, use_of=self.id)

    def variant(self, suffix: str, **changes: Any) -> "Claim":
        """Another reading of this claim, or a stronger form. It takes keywords as `renamed` does."""
        return self.renamed(f"{self.id}.{suffix}", **changes)

    def part(self, suffix: str, **changes: Any) -> "Claim":
        """A statement of the same kind inside this claim's proof, such as what its induction shows."""
        source = self.source and replace(self.source, place=f"proof of {self.source.place}", excerpt=None)
        return self._again(f"{self.id}.{suffix}", {"source": source, **changes}, part_of=self.id)

    def renamed(self, id: str, **changes: Any) -> "Claim":
        """A claim like this one, under another id.

        It takes the keywords of this claim's constructor, and keeps those that it does not replace, but for the title,
        the reading and the headline. A constant is kept for as long as it occurs.
        """
        return self._again(id, changes)

    def repaired(
        self, change: str, *, one_symbol: bool, uses_made: Sequence["Claim | str"] | None = None, **changes: Any
    ) -> "Claim":
        """The claim with the smallest change that makes it true. It is audited like any other."""
        repair = Repair(self, change, one_symbol, None if uses_made is None else ids_of(uses_made))
        return self._again(f"{self.id}.repaired", changes, repairs=repair)

    def _again(self, id: str, changes: Mapping[str, Any], **links: Any) -> "Claim":
        from auditor.claims.declaring import declare  # it builds on this module

        assert self.call
        dropped = ("title", "reading", "headline", "constants")
        kept = {keyword: value for keyword, value in self.call.keywords.items() if keyword not in dropped}
        return declare(self.call.build, {**kept, "id": id, **changes}, self.constants, use_of=self.use_of, **links)

    def _about_numbers(self, suffix: str, holds: Expr, given: Expr, details: dict[str, Any], **links: str) -> "Claim":
        from auditor.claims.constructors import inequality  # it builds on this module
        from auditor.claims.declaring import declare

        keywords = {"id": f"{self.id}.{suffix}", "holds": holds, "given": given, **details}
        return declare(unwrap(inequality), keywords, {}, **links)


def with_constants(statements: Iterable[Statement], constants: Mapping[Expr, Number]) -> list[Statement]:
    return [each.map(lambda formula: in_place(formula, constants)) for each in statements]


def in_place(formula: Expression, constants: Mapping[Expr, Number]) -> Expression:
    """With numbers for the named constants."""
    by_name = {name_of(symbol): value for symbol, value in constants.items()}
    return formula.subs({s: by_name[str(s)] for s in formula.symbols if str(s) in by_name and not s.term.axes})


def ids_of(claims: Iterable[Claim | str]) -> tuple[str, ...]:
    if not all(isinstance(each, Claim | str) for each in listed(claims)):
        raise DeclarationError("`uses` and `uses_made` take claims or their ids")
    return tuple(each if isinstance(each, str) else each.id for each in listed(claims))
