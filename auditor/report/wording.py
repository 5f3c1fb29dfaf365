"""Findings in plain words, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Iterator, Sequence

from auditor.judge.details import Constant, Question
from auditor.judge.finding import Finding
from auditor.judge.typeset import Part
from auditor.notes import note
from auditor.numbers.exact import decimal
from auditor.plurals import number_of
from auditor.report import story
from auditor.report.answers import answer_as_altered, meaning_as_altered
from auditor.report.kinds import WORDINGS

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

# The topics of the notes that even the briefest summary has.
_ALWAYS_SAID = ("proof.fails", "reading.omitted", "constant.worked-out", "constant.not-found", "constant.of-a-big-o")


def meaning(finding: Finding) -> str:
    """Say what the verdict means for this claim."""
    if finding.question and not finding.example:
        return "It waits for you to confirm our reading, which may not be all that the paper says."
    if finding.question:
        return "A question: our reading of it fails in this case. Does a premise stand in words, or elsewhere?"
    if as_altered := meaning_as_altered(finding):
        return as_altered
    if finding.verdict == "unchecked":
        return _UNCHECKED.get(finding.reason or "", "It was not checked.")
    if finding.verdict == "refuted" and finding.claim.use_of:
        return "The repair does not give what the later proof needs. This is our own test, and no printed statement."
    if finding.verdict == "refuted" and finding.claim.paper and finding.claim.is_printed:
        return "False as printed in the audited text: a counterexample replays in exact arithmetic."
    own = WORDINGS[finding.kind].meanings
    return (
        own.get(finding.label) or own.get(finding.verdict) or MEANINGS.get(finding.label) or MEANINGS[finding.verdict]
    )


def ruling_out(question: Question) -> list[Part]:
    """Say which premise would rule out the counterexample to an unconfirmed reading."""
    if not question.premises:
        return ["No simple premise rules that out."]
    others = "and the search then finds no other" if question.suffices else "though other cases still fail"
    return ["The premise ", *story.joined(question.premises, " and "), f" would rule that out, {others}."]


def answer(finding: Finding) -> list[Part]:
    """Answer what an exploration asked."""
    sentences = [answer_as_altered(finding), *_best_values(finding)]
    return story.joined(filter(None, sentences), " ")


def measures(finding: Finding) -> dict[str, str]:
    """Give the figures that say how far a check went, and whether it could have failed, each under its name."""
    found = {}
    if finding.ranges and finding.verdict != "proved":
        found["ranges"] = ", ".join(f"{name} {_span(*ends)}" for name, ends in finding.ranges.items())
    if finding.tightness is not None and not finding.example:
        found[WORDINGS[finding.kind].tightness] = f"{finding.tightness:.3g}"
    if finding.bites_from and finding.bites_from > 1:
        found["informative from episode"] = f"{finding.bites_from:,}"
    if finding.oracles:
        found["trusts"] = ", ".join(finding.oracles)
        if finding.axioms:
            found["trusts"] += f"; axioms: {', '.join(finding.axioms)}"
    if finding.control:
        found["mildest control caught"] = finding.control
    return found


def summary_lines(finding: Finding, *, is_explored: bool = False, brief: bool = False) -> list[str]:
    """Give a finding as the terminal shows it.

    The first line of an exploration has its answer. A ``brief`` summary has little more than the first line.
    """
    asked = story.plain(answer(finding)) if is_explored else ""
    headline = f"{finding.id}: {finding.label}. {asked}" if asked else f"{finding.id}: {finding.label}"
    lines = list(_essentials(finding) if brief else _details(finding))
    if not (asked or brief):
        lines += _best_values(finding)
    return [headline, *(f"  {line}" for line in lines)]


def tally(findings: Sequence[Finding]) -> str:
    """Count the verdicts. A test of a repair accuses no one, so it is counted apart."""
    verdicts = Counter(finding.verdict for finding in findings if not finding.claim.use_of)
    counts = [f"{count} {verdict}" for verdict, count in verdicts.most_common()]
    if tests := len(findings) - verdicts.total():
        counts.append(f"{number_of(tests, 'test')} of a repair")
    return ", ".join(counts)


def _essentials(finding: Finding) -> Iterator[str]:
    if finding.verdict != "refuted":
        yield from (str(said) for said in finding.notes if said.topic in _ALWAYS_SAID)
        if ranges := measures(finding).get("ranges"):
            yield f"ranges: {ranges}"


def _details(finding: Finding) -> Iterator[str]:
    # A claim that was declared as unchecked has the author's own words as its reason.
    yield finding.reason if finding.label == "unchecked" and finding.reason else meaning(finding)
    if finding.question:
        yield f"read as: {finding.question.reading}"
    yield from story.as_lines(story.counterexample(finding))
    if finding.verdict == "refuted" and finding.failing_lines:
        yield from str(finding.failure).splitlines()
    if finding.question and finding.example:
        yield story.plain(ruling_out(finding.question))
    if finding.verdict != "refuted":
        yield from (line for scope in finding.scopes for line in scope.splitlines())
        yield from (f"{name}: {value}" for name, value in measures(finding).items())
    elif finding.claim.quotation:
        yield str(note("reading.place", place=finding.claim.quotation.place))
        if finding.claim.reading:
            yield finding.claim.reading


def _best_values(finding: Finding) -> list[str]:
    return [_best_value(constant) for constant in finding.constants if constant.searched]


def _best_value(constant: Constant) -> str:
    best, nearest = ("largest", "smallest") if constant.larger_is_stronger else ("smallest", "largest")
    proved, refuted = (decimal(value) if value else "none" for value in (constant.proved, constant.refuted))
    found = f"{best} proved {proved}, {nearest} refuted {refuted}"
    return f"The constant {constant.name}: printed {decimal(constant.printed)}, {found}."


def _span(low: float, high: float) -> str:
    first, last = f"{low:.4g}", f"{high:.4g}"
    return first if first == last else f"{first} to {last}"
