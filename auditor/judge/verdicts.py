"""The table of rules that turn evidence into a verdict. The first rule that applies wins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from auditor.claims.source import Source
from auditor.judge.finding import Verdict, WithVerdict
from auditor.replay.witness import Tally
from auditor.search.evidence import Contradiction, Evidence
from auditor.theory.problem import Problem

# A claim about several agents is only as good as it is for the worst of them.
_WORST_FIRST = ("refuted", "rejected", "grows", "disagrees", "undecided", "vacuous", "unchecked", "unclear", "survived")


@dataclass(frozen=True)
class Decision(WithVerdict):
    """A verdict with its reason. One that ``asks`` waits for the author to confirm our reading of the paper."""

    verdict: Verdict | Literal["error"]
    reason: str | None = None
    asks: bool = False

    @property
    def severity(self) -> int:
        """Lower is worse."""
        word = self.reason if self.verdict == "measured" else self.verdict
        return _WORST_FIRST.index(word) if word in _WORST_FIRST else len(_WORST_FIRST)


@dataclass(frozen=True)
class Grounds:
    """All that a rule may look at: the evidence on a problem, and the ``source`` that it was read from."""

    problem: Problem
    evidence: Sequence[Evidence]
    source: Source | None

    def reports(self, reason: str) -> bool:
        """Say whether some evidence has this as its obstacle, its measurement, or the cause of its vacuity."""
        return any(reason in (found.obstacle, found.measured, found.vacuity) for found in self.evidence)

    def is_refuted(self) -> bool:
        return any(found.refutes for found in self.evidence)

    def is_rejected(self) -> bool:
        return any(found.refutes and isinstance(found.case, Tally) for found in self.evidence)

    def has_a_theorem(self) -> bool:
        return any(found.theorem and found.theorem.statement is self.problem for found in self.evidence)

    def is_informative(self) -> bool:
        """Say whether the search met a case in which the statement could have failed."""
        return any(found.tightness is not None for found in self.evidence)

    def is_proved(self) -> bool:
        """A theorem counts once a case has met its premises."""
        meets_the_premises = self.is_informative() or self.reports("trivial") or self.reports("saturated")
        return self.has_a_theorem() and meets_the_premises

    def is_empty(self) -> bool:
        return not self.evidence

    def is_in_doubt(self) -> bool:
        return any(found.undecided for found in self.evidence)

    def caught_a_planted_error(self) -> bool:
        return any(found.control for found in self.evidence)

    def refutes_an_unconfirmed_reading(self) -> bool:
        """Such a counterexample accuses no one, since the reading may have missed a premise stated elsewhere."""
        return bool(self.source and self.source.unconfirmed) and self.is_refuted()

    def supports_a_doubtful_reading(self) -> bool:
        """Such support does not count, since the paper's words may say more than the reading does."""
        return bool(self.source and self.source.doubts) and decide(self.problem, self.evidence).stands


Rule: TypeAlias = tuple[Decision, Callable[[Grounds], bool]]


def _as_reported(verdict: Verdict | Literal["error"], reason: str) -> Rule:
    return Decision(verdict, reason), lambda grounds: grounds.reports(reason)


def _vacuous(reason: str) -> Rule:
    return Decision("vacuous", reason), lambda grounds: grounds.reports(reason) and not grounds.is_informative()


RULES: tuple[Rule, ...] = (
    _as_reported("error", "crash"),
    _as_reported("error", "declaration"),
    _as_reported("undecided", "time-limit"),
    (Decision("undecided", asks=True), Grounds.refutes_an_unconfirmed_reading),
    (Decision("rejected"), Grounds.is_rejected),
    (Decision("refuted"), Grounds.is_refuted),
    _as_reported("undecided", "proof"),
    _as_reported("unchecked", "inapplicable"),
    _as_reported("unchecked", "data-missing"),
    (Decision("undecided", asks=True), Grounds.supports_a_doubtful_reading),
    (Decision("proved"), Grounds.is_proved),
    _as_reported("measured", "grows"),
    _as_reported("measured", "disagrees"),
    _as_reported("measured", "unclear"),
    _as_reported("measured", "bounded"),
    _as_reported("measured", "agrees"),
    (Decision("unchecked"), Grounds.is_empty),
    (Decision("undecided"), Grounds.is_in_doubt),
    _vacuous("blind"),
    _vacuous("saturated"),
    _vacuous("trivial"),
    _vacuous("allowance"),
    (Decision("vacuous", "premise"), lambda grounds: not grounds.is_informative()),
    (Decision("survived"), Grounds.caught_a_planted_error),
    (Decision("vacuous", "blind"), lambda grounds: True),
)


def decide(problem: Problem, evidence: Sequence[Evidence], source: Source | None = None) -> Decision:
    """Apply the first rule that fits. Evidence that both proves and refutes the problem is a `Contradiction`."""
    grounds = Grounds(problem, evidence, source)
    if grounds.is_refuted() and grounds.has_a_theorem():
        raise Contradiction("a proof stands beside a counterexample that replays")
    return next(decision for decision, applies in RULES if applies(grounds))
