"""Findings in plain words, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Sequence

from auditor.judge.details import Constant, Question
from auditor.judge.finding import Finding
from auditor.judge.typeset import Part
from auditor.numbers.exact import decimal
from auditor.plurals import number_of
from auditor.report import story
from auditor.report.answers import answer_as_altered, meaning_as_altered

MEANINGS = {
    "refuted": "False: a counterexample replays in exact arithmetic.",
    "rejected": "Runs on fresh seeds fail more often than the statement allows, by an exact test at level 1e-6.",
    "proved": "The premises can be met, and the statement holds on its whole domain.",
    "survived": "No counterexample was found, by a check that did catch a false variant. This is not a proof.",
    "measured (bounded)": "The hidden constant stayed bounded, and smaller orders were caught. This is not a proof.",
    "measured (grows)": "The hidden constant grew like a power along a family, as far as that was run.",
    "measured (agrees)": "What was measured agrees with the paper.",
    "measured (disagrees)": "What was measured disagrees with the paper, under our choices for what it leaves open.",
    "measured (unclear)": "What was measured neither supports nor contradicts the paper.",
    "measured": "A measurement, with no claim to compare it with.",
    "undecided": "The auditor could neither confirm nor refute it, for the reason that it gives.",
    "undecided (time-limit)": "There is no answer: the audit reached its time limit.",
    "undecided (proof)": "Its written proof fails, and a short search found no counterexample to the claim itself.",
    "vacuous (premise)": "Nothing could have failed: no case that was tried met the premises.",
    "vacuous (allowance)": "Nothing could have failed: the statement allows itself to fail with probability 1.",
    "vacuous (trivial)": "Nothing could have failed: the bound never came below the trivial one.",
    "vacuous (saturated)": "Nothing could have failed: the estimates never left their cap.",
    "vacuous (blind)": "The check shows nothing: it did not catch even a grossly false variant.",
    "unchecked": "It was not checked, for the reason that it gives.",
    "error": "The audit of this claim failed, so there is no verdict.",
}

_UNCHECKED = {
    "inapplicable": "It was not checked, since this MDP does not meet its assumptions.",
    "data-missing": "It was not run, since its data is absent.",
}


def meaning(finding: Finding) -> str:
    if finding.question and not finding.example:
        return "It waits for you to confirm our reading, which may not be all that the paper says."
    if finding.question:
        return "A question: our reading of it fails in this case. Does a premise stand in words, or elsewhere?"
    if as_altered := meaning_as_altered(finding):
        return as_altered
    if finding.verdict == "unchecked":
        return _UNCHECKED.get(finding.reason or "", "It was not checked.")
    if finding.kind == "sublinear" and finding.verdict == "measured":
        trend = "has stopped falling, so regret is linear" if finding.is_false else "keeps falling, or is gone,"
        return f"The loss per episode {trend} at this length of run."
    if finding.kind == "in_expectation" and finding.verdict == "rejected":
        return "On fresh seeds the mean is above the bound, by an exact test at level 1e-6."
    if finding.verdict == "refuted" and finding.claim.use_of:
        return "The repair does not give what the later proof needs. This is our own test, and no printed statement."
    if finding.verdict == "refuted" and finding.claim.paper and finding.claim.is_printed:
        return "False as printed in the audited text: a counterexample replays in exact arithmetic."
    return MEANINGS.get(finding.label) or MEANINGS[finding.verdict]


def ruling_out(question: Question) -> list[Part]:
    if not question.premises:
        return ["No simple premise rules that out."]
    premises = story.joined(([each] for each in question.premises), " and ")
    others = "and the search then finds no other" if question.suffices else "though other cases still fail"
    return ["The premise ", *premises, f" would rule that out, {others}."]


def answer(finding: Finding) -> list[Part]:
    """To what an exploration asked."""
    sentences = [answer_as_altered(finding)]
    sentences += ([best_value(constant)] for constant in finding.constants if constant.searched)
    return story.joined(filter(None, sentences), " ")


def best_value(constant: Constant) -> str:
    best, nearest = ("largest", "smallest") if constant.larger_is_stronger else ("smallest", "largest")
    proved, refuted = (decimal(each) if each else "none" for each in (constant.proved, constant.refuted))
    found = f"{best} proved {proved}, {nearest} refuted {refuted}"
    return f"The constant {constant.name}: printed {decimal(constant.printed)}, {found}."


def measures(finding: Finding) -> dict[str, str]:
    """The margin, and the evidence that the check could have failed."""
    found = {}
    if finding.ranges and finding.verdict != "proved":
        spans = {
            name: " to ".join(dict.fromkeys(f"{end:.4g}" for end in ends)) for name, ends in finding.ranges.items()
        }
        found["ranges"] = ", ".join(f"{name} {span}" for name, span in spans.items())
    if finding.tightness is not None and not finding.example:
        found["implied constant" if finding.kind == "asymptotic" else "tightness"] = f"{finding.tightness:.3g}"
    if finding.bites_from and finding.bites_from > 1:
        found["informative from episode"] = f"{finding.bites_from:,}"
    if finding.oracles:
        found["trusts"] = ", ".join(finding.oracles) + (f"; axioms: {', '.join(finding.axioms)}" * bool(finding.axioms))
    if finding.control:
        found["mildest control caught"] = finding.control
    return found


def summary_lines(finding: Finding, *, is_explored: bool = False, brief: bool = False) -> list[str]:
    """An exploration's begin with its answer."""
    if brief:
        said = [str(note) for note in finding.notes if note.topic in ("proof.fails", "reading.omitted")]
        said += [f"{name}: {value}" for name, value in measures(finding).items() if name == "ranges"]
        return [f"{finding.id}: {finding.label}", *(f"  {line}" for line in said if finding.verdict != "refuted")]
    lines, asked = [meaning(finding)], story.plain(answer(finding)) if is_explored else ""
    if finding.verdict == "unchecked" and finding.label == finding.verdict:
        lines = [finding.reason or lines[0]]
    if finding.question:
        lines.append(f"read as: {finding.question.reading}")
    lines += story.as_lines(story.counterexample(finding))
    if finding.question and finding.example:
        lines.append(story.plain(ruling_out(finding.question)))
    if finding.verdict != "refuted":
        lines += [*finding.scopes, *(f"{name}: {value}" for name, value in measures(finding).items())]
    elif quotation := finding.claim.quotation:
        lines += filter(None, [f"It stands in {quotation.place}.", finding.claim.reading])
    lines += [best_value(each) for each in finding.constants if each.searched and not asked]
    return [f"{finding.id}: {finding.label}{asked and '. ' + asked}", *(f"  {line}" for line in lines)]


def tally(findings: Sequence[Finding]) -> str:
    """A test of a repair accuses no one, so it is counted apart."""
    verdicts = Counter(each.verdict for each in findings if not each.claim.use_of).most_common()
    tests = sum(bool(each.claim.use_of) for each in findings)
    apart = [f"{number_of(tests, 'test')} of a repair"] if tests else []
    return ", ".join([*(f"{count} {verdict}" for verdict, count in verdicts), *apart])
