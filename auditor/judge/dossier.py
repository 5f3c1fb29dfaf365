"""All that the judge has learnt about one claim. The finding is written from it, once nothing more is wanted."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from auditor.claims.claim import Claim
from auditor.judge.details import Constant, Example, Frame, Question, Region, WorkedSum
from auditor.judge.inquiry import Inquiry
from auditor.judge.verdicts import decide
from auditor.limits import Limit, OutOfTime, cpu_limit
from auditor.notes import Note, note, several
from auditor.replay.witness import Witness
from auditor.search.evidence import Evidence
from auditor.search.figures import Plot


class Dossier:
    """The inquiries into a claim's problems, and the ``decision``, which is that on the ``worst`` of them.

    ``shown`` is the evidence that the finding reports, and ``notes`` is what that evidence says. ``stops`` has a
    note for each part of the work that a time limit stopped. The other attributes are filled in after the decision.
    """

    def __init__(self, claim: Claim, inquiries: Sequence[Inquiry]) -> None:
        def severity(inquiry: Inquiry) -> int:
            return decide(inquiry.job.problem, inquiry.evidence).severity

        self.claim, self.inquiries = claim, inquiries
        # The work ends at the first inquiry that is over, so that one decides, even if its verdict is a mild one.
        self.worst = min(inquiries, key=lambda inquiry: (not inquiry.is_over, severity(inquiry)))
        self.decision = decide(self.worst.job.problem, self.worst.evidence, claim.source)
        self.shown = self._evidence_to_show()
        self.notes = self._notes_to_show()
        self.stops: list[Note] = []
        self.witness: Witness | None = None
        self.example: Example | None = None
        self.question: Question | None = None
        self.sums: list[WorkedSum] = []
        self.plots: list[Plot] = []
        self.constants: list[Constant] = []
        self.region: Region | None = None
        self.frames: list[Frame] = []

    @property
    def is_waiting(self) -> bool:
        """Whether the evidence is held back until the author confirms the reading that it supports."""
        return self.decision.asks and self.worst.refutation is None

    @property
    def tightest(self) -> Evidence | None:
        """The evidence that came nearest to failing. At a tie, it is one that can be plotted."""
        measured = (found for found in self.shown if found.tightness is not None and math.isfinite(found.tightness))
        return max(measured, key=lambda found: (found.tightness, bool(found.drawing or found.plots)), default=None)

    @contextmanager
    def limited(self, seconds: float, if_stopped: Note) -> Iterator[None]:
        """Do further work within a time limit. If that stops it, the decision stands, and the finding says so."""
        try:
            with cpu_limit(seconds) as limit:
                yield
        except OutOfTime:
            self.stops.append(if_stopped)
        else:
            self.note_z3(limit)

    def note_z3(self, limit: Limit) -> None:
        """Record it if a question to z3 ran out of its own time while the limit was in force."""
        if limit.stopped_z3 and note("limit.z3") not in self.stops:
            self.stops.append(note("limit.z3"))

    def _evidence_to_show(self) -> list[Evidence]:
        if self.is_waiting:
            return []
        if self.worst.refutation:
            return [self.worst.refutation]
        if self.decision.verdict == "vacuous":
            return self.worst.evidence
        return [found for inquiry in self.inquiries for found in inquiry.evidence]

    def _notes_to_show(self) -> list[Note]:
        if self.is_waiting:
            is_proved = all(inquiry.theorem for inquiry in self.inquiries)
            return [note("reading.proved") if is_proved else note("reading.tested")]
        if self.decision.asks:
            return []
        notes = [said for said in map(_in_one_note, self.shown) if said]
        if self.decision.verdict == "vacuous" and len(self.inquiries) > 1:
            return [note("worst-agent", agent=str(self.worst.job.problem.agent)), *notes]
        return notes


def _in_one_note(evidence: Evidence) -> Note | None:
    parts = [part for part in (*evidence.notes, evidence.undecided) if part]
    return several(parts) if parts else None
