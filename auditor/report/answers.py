"""What an exploration found about an altered claim, in plain words."""

from collections.abc import Sequence

from auditor.judge.finding import ALSO_UNALTERED, Finding
from auditor.judge.typeset import Part
from auditor.report import story

_NO_CASE = "vacuous (premise)"
_FATES = {"refuted": "false", "rejected": "false", "proved": "proved"}


def refutes_the_unaltered(finding: Finding) -> bool:
    return finding.is_refuted and finding.reason == ALSO_UNALTERED


def meaning_as_altered(finding: Finding) -> str | None:
    """Say what the verdict means for the claim that was altered, where that needs saying."""
    altered = finding.claim.altered
    if altered is None:
        return None
    if refutes_the_unaltered(finding):
        return f"This counterexample meets every premise of {_name(finding)} as it stands, and refutes that too."
    if finding.is_refuted:
        return f"False as altered, which says nothing against {_name(finding)} itself."
    if altered.dropped and finding.label == _NO_CASE:
        return "Nothing could have failed: the search found no case that breaks what was dropped and meets the rest."
    return None


def answer_as_altered(finding: Finding) -> list[Part]:
    """Say in one sentence what became of the claim, or nothing if it was not altered."""
    altered = finding.claim.altered
    if altered is None:
        return []
    if altered.dropped and not altered.values:
        return _about_premises(finding, altered.dropped)
    fate = _FATES.get(finding.verdict, "neither refuted nor proved")
    ending = ", and the same case refutes it as it stands." if refutes_the_unaltered(finding) else "."
    return [f"{_name(finding)} is {fate} ", *story.alteration(finding.claim), ending]


def _name(finding: Finding) -> str:
    """Name the unaltered claim. One that goes by its title is quoted, since a title may be a sentence."""
    assert finding.claim.altered
    name = finding.claim.altered.name
    return f"“{name}”" if name == finding.claim.title else name


def _about_premises(finding: Finding, dropped: Sequence[Part]) -> list[Part]:
    """Say whether the claim needs the premises that were dropped."""
    name, premises, is_one = _name(finding), story.joined(dropped, " and "), len(dropped) == 1
    noun, verb, them = ("premise", "is", "it") if is_one else ("premises", "are", "them")
    unknown = f"so it is not known whether {name} needs {them}."
    if refutes_the_unaltered(finding):
        return [f"{name} is false with or without the {noun} ", *premises, "."]
    if finding.label == _NO_CASE and is_one:
        return ["No case outside the premise ", *premises, f" was tried, {unknown}"]
    if finding.label == _NO_CASE:
        return ["No case was tried outside one of the premises ", *premises, f", {unknown}"]
    if finding.verdict == "vacuous":
        return [f"The search outside the {noun} ", *premises, f" could not have failed, {unknown}"]
    if finding.is_refuted:
        ending = f" {'is needed' if is_one else 'cannot all be dropped'}: without {them}, {name} is false."
    elif finding.verdict == "proved":
        ending = f" {verb} not needed: {name} is proved without {them}."
    elif finding.stands:
        ending = f" may not be needed: cases outside {them} were tried, with no counterexample and no proof."
    else:
        ending = f" may be needed: without {them}, {name} is {finding.label}."
    return [f"The {noun} ", *premises, ending]
