"""A counterexample to a reading that its author has not confirmed accuses no one: a premise may stand elsewhere."""

from auditor.findings.finding import Finding, Question
from auditor.methods.evidence import Job
from auditor.methods.figures import Typeset
from auditor.methods.premises import simplest_premise
from auditor.replay.witness import Case, Tally


def as_a_question(finding: Finding, job: Job, case: Case) -> Finding:
    found = None if isinstance(case, Tally) else simplest_premise(job, case)
    premises = [Typeset.of(each) for each in (found.premises if found else ())]
    reading = job.claim.source.unconfirmed if job.claim.source else ""
    question = Question(reading=reading, premises=premises, suffices=bool(found and found.suffices))
    return finding.model_copy(update={"verdict": "undecided", "reason": None, "question": question, "scopes": []})
