"""What a strategy is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias, final

from auditor.claims.claim import Claim
from auditor.claims.domain import Domain
from auditor.logic.theorem import Theorem
from auditor.notes import Note, note
from auditor.replay.outcome import FailingCell, Outcome, Violation
from auditor.replay.witness import Case, Root
from auditor.search.figures import HeatMap, Plot
from auditor.search.hooks import Hooks
from auditor.search.optimiser import Effort
from auditor.search.ranges import Ranges
from auditor.search.space import C
from auditor.tactics.certificates.derivation import CheckedCase, Derivation
from auditor.tactics.stored import Trace
from auditor.theory.agent import Agent
from auditor.theory.problem import Problem
from auditor.theory.streams import derive

Vacuity: TypeAlias = Literal["premise", "allowance", "trivial", "saturated", "blind"]
Obstacle: TypeAlias = Literal["proof", "inapplicable", "data-missing", "time-limit", "declaration", "crash"]
"""What keeps a claim from the verdict that it might have. "proof" is a written proof that fails."""


@dataclass(frozen=True)
class Budget:
    """Budgets count cases, episodes and solver steps, never seconds, so that verdicts repeat anywhere.

    ``tightened`` names the constants whose best values are sought, with "*" for all and None for the usual ones.
    With ``needs_its_proof``, a claim whose written proof fails gets only a short search, and cannot stand.
    A search that ``is_a_glance`` only draws cases.
    """

    seed: int = 0
    scale: int = 1
    share: float = 1
    controls: bool = True
    tightened: tuple[str, ...] | None = None
    needs_its_proof: bool = False
    is_a_glance: bool = False


@dataclass(frozen=True)
class Job:
    """One problem of a claim, with a budget."""

    claim: Claim
    problem: Problem
    budget: Budget
    hooks: Hooks = field(default_factory=Hooks)

    def on(self, domain: Domain) -> "Job":
        """Make the same job with another domain to search."""
        return replace(self, claim=replace(self.claim, domain=domain))

    def without_controls(self) -> "Job":
        """Make the same job with no planted errors to catch."""
        return replace(self, budget=replace(self.budget, controls=False))

    @property
    def agent(self) -> Agent | None:
        return self.claim.agent_named(self.problem.agent)

    def seed(self, *purpose: int | str) -> int:
        return derive(*self.root(*purpose))

    def seeds(self, purpose: str, count: int) -> list[int]:
        """Give one seed for each of so many runs."""
        return [self.seed(purpose, run) for run in range(count)]

    def root(self, *purpose: int | str) -> Root:
        """Give the root of some seeds. It comes from the statement, so that a claim fares the same under any id."""
        return self.budget.seed, self.problem.fingerprint, *purpose

    def scaled(self, amount: int) -> int:
        return max(1, round(amount * self.budget.scale * self.budget.share))

    def effort(self, standard: Effort[C]) -> Effort[C]:
        """Scale the effort of the standard profile to this job's budget."""
        drawing = Effort[C](self.scaled(standard.draws), standard.redraws and self.scaled(standard.redraws))
        if self.budget.is_a_glance:
            return drawing
        return replace(standard, draws=drawing.draws, redraws=drawing.redraws, moves=self.scaled(standard.moves))


class Contradiction(RuntimeError):
    """Two strategies disagree, so the auditor itself is at fault."""


class Caught(NamedTuple):
    """A planted error that was caught. Less is better: first a more telling kind, and then a milder strength."""

    kind: int
    strength: int
    description: Note


@final
@dataclass
class Evidence:
    """What one strategy found. The ``notes`` say what it covered, and ``vacuity`` why nothing could have failed.

    A ``case`` has been replayed exactly, and showed the ``violation``. The ``control`` is the mildest planted error
    that was caught. A ``drawing`` shows where the ``tightness`` was reached. It takes a run, so only that of the
    tightest evidence is made. The ``sums`` are the cases of a polynomial certificate that the proof followed.
    """

    case: Case | None = None
    violation: Violation | None = None
    cell: FailingCell | None = None
    theorem: Theorem | None = None
    derivation: Derivation | Trace | None = None
    sums: Sequence[CheckedCase] = ()
    measured: Literal["bounded", "grows", "agrees", "disagrees", "unclear"] | None = None
    undecided: Note | None = None
    notes: list[Note] = field(default_factory=list)
    obstacle: Obstacle | None = None
    vacuity: Vacuity | None = None
    control: Caught | None = None
    tightness: float | None = None
    bites_from: int | None = None
    ranges: Ranges = field(default_factory=dict)
    plots: list[Plot] = field(default_factory=list)
    heat_maps: list[HeatMap] = field(default_factory=list)
    drawing: Callable[[], Plot] | None = None

    @property
    def refutes(self) -> bool:
        """The case of a remark that something fails often is only an example."""
        return self.violation is not None and not self.measured


def refuting(case: Case, outcome: Outcome) -> Evidence:
    """Make the evidence of a case that the exact replay has confirmed."""
    assert outcome.violation
    notes = [note("case.replays")]
    return Evidence(case, outcome.violation, outcome.cell, notes=notes, tightness=outcome.tightness)
