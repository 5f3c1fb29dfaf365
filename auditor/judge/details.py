"""What a finding may have beside its verdict: a worked example or proof, the best constants, a map and a run."""

from typing import Any, Literal

from pydantic import Field

from auditor.judge.typeset import Grid, Part, Typeset
from auditor.notes import Note, StoredNote, verbatim
from auditor.pruning.records import Shaped, record_of_case
from auditor.replay.outcome import Violation
from auditor.schema import Record
from auditor.theory.agent import Agent
from auditor.theory.instance import Instance, Ties
from auditor.theory.problem import Problem


class WorkedTerm(Record):
    """A side of the comparison that fails, or at a ``depth`` above 0 a part of the one before."""

    formula: Typeset
    value: Part
    depth: int = 0


class Example(Record):
    """A case as a worked example. ``mdp`` is laid out as in an MDP file.

    ``order`` is that of the episodes in ``history``, and ``cell`` has the step, state and action that fail.
    """

    values: str
    violation: Violation
    agent: str | None = None
    ties: Ties | None = None
    mdp: dict[str, Any] | None = None
    episodes: int | None = None
    given: list[Typeset] = Field(default_factory=list)
    model: list[Grid] = Field(default_factory=list)
    history: Grid | None = None
    order: StoredNote = Field(default_factory=lambda: verbatim(""))
    is_sampled: bool | None = None
    tables: list[Grid] = Field(default_factory=list)
    cell: dict[str, int] = Field(default_factory=dict)
    claimed: Typeset | None = None
    terms: list[WorkedTerm] = Field(default_factory=list)
    omitted: list[StoredNote] = Field(default_factory=list)
    shaped: Shaped | None = None

    # The released format has no keys for these three facts, so they are read off the text that it does have.

    @property
    def lists_a_distribution(self) -> bool:
        """Whether the values are lists over the outcomes of a distribution."""
        return not self.model and any(equation.text.startswith("p = (") for equation in self.given)

    @property
    def has_unlisted_zeros(self) -> bool:
        """Whether a family has endlessly many entries, of which only those that are not 0 are ``given``."""
        return bool(self.given) and "every other entry 0" in self.values

    @property
    def is_of_a_comparison(self) -> bool:
        """Whether what fails has two sides. Those of any other relation are only an indicator and 0."""
        return not self.violation.left.startswith("1{not (")

    def add_figure(self, problem: Problem, instance: Instance, agent: Agent | None) -> None:
        """Keep what a page needs to draw the pruning sets of the case. An MDP that is not listed is not drawn."""
        if self.mdp is not None:
            self.shaped = record_of_case(problem, instance, agent)


class Question(Record):
    """A ``reading`` of a paper that its author has to confirm, and the simplest ``premises`` under which it may hold.

    They rule its counterexample out. ``suffices`` says that a search under them found no other.
    """

    reading: str
    premises: list[Typeset]
    suffices: bool


class WorkedSum(Record):
    """One case of a certificate: ``goal`` is the sum of the terms, and each comes with why it is at least 0.

    One that ``is_auxiliary`` shows a statement that the certificate proves on the way.
    """

    statement: Part
    case: Part
    goal: Part
    terms: list[tuple[Part, Part]]
    is_auxiliary: bool = False


class FailingLine(Record):
    """A line of a written proof that fails, with its ``goal`` and the ``facts`` in hand as they were typed.

    A "false" one has a ``counterexample``. An "unproved" one was not shown to follow, and an "open" one was left for
    later. Any one of the ``suggestions`` would close it.
    """

    place: str
    status: Literal["false", "unproved", "open"]
    goal: str
    facts: list[str]
    counterexample: str
    suggestions: list[str]

    @classmethod
    def of(cls, said: Note) -> "FailingLine":
        """Read one off the note that reports it."""
        whole = said.model_dump()["values"]
        why = {part["topic"]: part["values"] for part in whole["why"]}
        is_false, is_open = "line.counterexample" in why, "line.open" in why
        return cls(
            place=whole["place"],
            status="false" if is_false else "open" if is_open else "unproved",
            goal=whole["goal"],
            facts=why.get("line.facts", {}).get("facts", []),
            counterexample=why.get("line.counterexample", {}).get("values", ""),
            suggestions=why.get("line.suggestions", {}).get("names", []),
        )


class Constant(Record):
    """A named constant: as printed, the best value that is proved, and the nearest to that which is refuted.

    The best value is the smallest, or the largest if ``larger_is_stronger``. It is known only if ``searched``.
    One that was ``worked_out`` was left open, and both ``printed`` and ``proved`` are the value that the audit found.
    """

    name: str
    printed: str
    proved: str | None = None
    refuted: str | None = None
    searched: bool = False
    larger_is_stronger: bool = False
    worked_out: bool = False


class Region(Record):
    """What becomes of a claim at fixed values of one or two of its numbers. With one, ``y`` is empty.

    ``cells[y][x]`` is "violates", "proved", "unseen" if it is neither, or "outside" if no case met the premises.
    """

    x: str
    y: str
    xs: list[str]
    ys: list[str]
    cells: list[list[str]]
    centre: list[str]
    method: StoredNote


class NodeRow(Record):
    """The counts and Q of each action at one node. ``failing`` is an action, or -1 for the node itself."""

    step: int
    state: int
    counts: list[int]
    q: list[str]
    played: int | None = None
    failing: int | None = None


class Frame(Record):
    """One episode of a violating run."""

    episode: int
    path: Part
    left: Part
    right: Part
    rows: list[NodeRow] = Field(default_factory=list)


class Reliance(Record):
    """A false statement under a proof. ``route`` leads from it to the claim that rests on it."""

    route: list[str]
    repair: str | None
    repair_is_enough: bool | None
