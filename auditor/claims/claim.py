"""A claim: what is stated, where it is printed, and how we read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

from auditor.claims.declaration import Declaration
from auditor.claims.declaring import RECORD, Call, declare
from auditor.claims.keywords import fields_of, ids_of
from auditor.claims.source import Source
from auditor.displayed import Displayed
from auditor.errors import DeclarationError
from auditor.terms.expressions import Expr, name_of
from auditor.theory.agent import Agent
from auditor.theory.orders import is_a_big_o, negation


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


@dataclass(frozen=True, eq=False)
class Claim(Declaration, Displayed):
    """A statement to audit. Make one with `inequality`, `invariant`, `high_probability` or another constructor."""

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
    def place(self) -> str:
        """The file and the line of the declaration."""
        return self.call.place if self.call else self.id

    @property
    def source_digest(self) -> str | None:
        """The digest of the statement in the paper's LaTeX, if it was read from there."""
        if self.source is None or self.source.excerpt is None:
            return None
        return self.source.excerpt.digest or None

    @property
    def uses(self) -> tuple[str, ...]:
        return ids_of(self.cited)

    @property
    def lemmas(self) -> list["Claim"]:
        """Those of the cited claims that were given as objects and have no open constant. A proof can draw on them."""
        return [cited for cited in self.cited if isinstance(cited, Claim) and not cited.open_constants]

    def agent_named(self, name: str | None) -> Agent | None:
        """The agent that one of its problems is about."""
        return next((agent for agent in self.agents if agent.name == name), None)

    def proof(self, script: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """A decorator for a function of an `auditor.proofs.ProofWriter`, which proves this claim for each agent."""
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

    def disproof(self, size: Expr, family: Mapping[Expr, Expr], **details: Any) -> "Claim":
        """The claim that this big-O fails along a family, which gives its symbols values in terms of a ``size``.

        It states that for each size from 1 on, the member meets the premises and breaks the bound with that constant.
        """
        orders = list(filter(is_a_big_o, self.statements))
        if len(orders) != 1 or len(self.open_constants) != 1 or not self.space.has_only_numbers:
            raise DeclarationError(
                f"{self.id}: a disproof is of an inequality with one big_o and no other open constant"
            )
        holds = negation(orders[0], [*self.presumptions, *self.assumptions], size, family)
        if not {*map(name_of, self.constants)}.isdisjoint(map(name_of, [size, *family])):
            raise DeclarationError(f"{self.id}: a family cannot change a constant")
        keywords = {"id": f"{self.id}.disproof", "holds": holds, "given": size >= 1, **details}
        printed = {symbol: value for symbol, value in self.constants.items() if value is not None}
        return declare(_inequality, keywords, printed)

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
        """Declares a claim as this one was declared, but for some keywords."""
        assert self.call
        dropped = ("title", "reading", "headline", "constants")
        kept = {keyword: value for keyword, value in self.call.keywords.items() if keyword not in dropped}
        build: Callable[..., Claim] = self.call.build
        return declare(build, {**kept, "id": id, **changes}, self.constants, use_of=self.use_of, **links)

    def _about_numbers(self, suffix: str, holds: Expr, given: Expr, details: dict[str, Any], **links: str) -> "Claim":
        keywords = {"id": f"{self.id}.{suffix}", "holds": holds, "given": given, **details}
        return declare(_inequality, keywords, {}, **links)


def built(id: str, kind: str, holds: Expr, keywords: Mapping[str, Any], **fields: Any) -> Claim:
    """A claim that is not yet declared. ``keywords`` are those that the constructors share."""
    return Claim(id, kind, **fields_of(kind, holds, keywords, **fields))


def declared_by(module: ModuleType) -> list[Claim]:
    """Every claim that came to be while the module itself ran, whatever became of it then."""
    return list(vars(module).get(RECORD, []))


def _inequality(id: str, *, holds: Expr, given: Expr, **details: Any) -> Claim:
    return built(id, "inequality", holds, details, assumptions=given)
