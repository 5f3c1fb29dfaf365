"""Results about a reading of LaTeX that its author has not confirmed.

A counterexample accuses no one, since a premise may stand elsewhere. A proof counts only if the words were plain.
"""

from auditor.claims.claim import Claim
from auditor.judge.details import Question
from auditor.judge.finding import Finding
from auditor.judge.premises import simplest_premise
from auditor.judge.typeset import Typeset
from auditor.judge.writing import finding_of
from auditor.notes import Note, note, verbatim
from auditor.replay.witness import Case, Tally
from auditor.search.evidence import Job

_MOST_DOUBTS = 5


def as_a_question(finding: Finding, job: Job, case: Case) -> Finding:
    found = None if isinstance(case, Tally) else simplest_premise(job, case)
    premises = [Typeset.of(each) for each in (found.premises if found else ())]
    reading = job.claim.source.unconfirmed if job.claim.source else ""
    question = Question(reading=reading, premises=premises, suffices=bool(found and found.suffices))
    scopes = [*remarks_on_the_reading(job.claim, is_open=True), *_how_to_confirm(job.claim)]
    return finding.model_copy(update={"verdict": "undecided", "reason": None, "question": question, "notes": scopes})


def as_waiting(finding: Finding, claim: Claim) -> Finding:
    """In place of a finding that stands, for a reading that may not be all that its words say."""
    assert claim.source
    outcome = "That reading is proved." if finding.verdict == "proved" else "That reading withstood testing."
    question = Question(reading=claim.source.unconfirmed, premises=[], suffices=False)
    scopes = [verbatim(outcome), *remarks_on_the_reading(claim, is_open=True), *_how_to_confirm(claim)]
    return finding_of(claim, "undecided", None, question=question, scopes=scopes)


def remarks_on_the_reading(claim: Claim, *, is_open: bool) -> list[Note]:
    """The premises that were left out, and what stopped the reader. An open finding also says where it is printed."""
    if not (source := claim.source):
        return []
    remarks = [note("reading.place", place=source.excerpt.place)] if is_open and source.excerpt else []
    if source.omitted:
        remarks.append(note("reading.omitted", premises=source.omitted))
    remarks += (note("reading.doubt", doubt=doubt) for doubt in source.doubts[:_MOST_DOUBTS])
    if len(source.doubts) > _MOST_DOUBTS:
        remarks.append(note("reading.more-doubts", count=len(source.doubts) - _MOST_DOUBTS))
    return remarks


def _how_to_confirm(claim: Claim) -> list[Note]:
    assert claim.source
    text = claim.source.confirmation or claim.source.unconfirmed
    return [note("reading.confirm", text=text), note("reading.reword")]
