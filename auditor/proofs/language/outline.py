"""A written proof as data: its lines and blocks, each with the reasons that it names. Nothing is checked yet.

Each step has an ``id`` within its proof, by which later lines cite it. Its ``place`` in the source is left out of the
key of the cache, so that a proof that only moved is not checked again.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, TypeAlias

from auditor.claims.claim import Claim
from auditor.terms.expressions import Expression
from auditor.theory.conditions import Statement


class Principle(Enum):
    """A reason that is neither a line nor a claim."""

    BELLMAN = "bellman"
    GREEDY = "greedy"
    LEFT_OPEN = "left_open"


bellman = Principle.BELLMAN
"""The equations that define the values and the other recursions over the steps."""
greedy = Principle.GREEDY
"""That the agent's policy takes an action with the largest Q."""
left_open = Principle.LEFT_OPEN
"""The line is not proved yet. Later lines may use it, and the claim is not `proved`."""


@dataclass(frozen=True, eq=False)
class Citation:
    """A reason: the id of an earlier step, a claim or a principle, with ``values`` for some of its symbols."""

    source: int | Claim | Principle
    values: Mapping[Expression | str, Expression] = field(default_factory=dict)


Role: TypeAlias = Literal["line", "chain", "base", "step", "case", "coverage", "cases", "event", "allowance", "claim"]
"""Why a line is there. Only a "line" was typed. The others are what a chain, a block or the whole proof must show."""


@dataclass(eq=False)
class Line:
    """Relations that hold in every cell, as those of a claim do."""

    id: int
    place: str = field(compare=False)
    statements: tuple[Statement, ...]
    by: tuple[Citation, ...] = ()
    role: Role = "line"


@dataclass(eq=False)
class ForEach:
    """Steps in which an integer ``index`` is any one from ``first`` to ``last``. Without a last, it has no end."""

    id: int
    index: Expression
    first: Expression
    last: Expression | None
    steps: list["Step"] = field(default_factory=list)


@dataclass(eq=False)
class Suppose:
    """Steps about a cell in which some ``statements`` hold."""

    id: int
    statements: tuple[Statement, ...]
    steps: list["Step"] = field(default_factory=list)


@dataclass(eq=False)
class Induction:
    """Steps that show a statement at one value of the ``index``, from the same at the value before.

    The index goes from ``start`` to ``end``, upwards if the ``direction`` is 1 and downwards if it is -1. The step and
    the episode have their own ranges, and so neither. The last of the ``steps`` is the statement. Inside them, the id
    stands for the hypothesis.
    """

    id: int
    index: Expression
    direction: Literal[1, -1]
    start: Expression | None
    end: Expression | None
    base: Line
    steps: list["Step"] = field(default_factory=list)


@dataclass(eq=False)
class WithProbability:
    """The remaining steps of a proof, which are about a run in which some 1 - delta claims, the ``events``, hold."""

    id: int
    place: str = field(compare=False)
    events: tuple[Citation, ...]
    steps: list["Step"] = field(default_factory=list)


Block: TypeAlias = ForEach | Suppose | Induction | WithProbability
Step: TypeAlias = Line | Block


@dataclass(eq=False)
class Outline:
    """The ``steps`` of a proof, and the ``conclusion``, which is the claim's statement."""

    steps: list[Step]
    conclusion: Line
