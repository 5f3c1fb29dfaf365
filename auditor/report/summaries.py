"""Findings for a CI system: JUnit XML, and Markdown for a pull request."""

import re
from xml.etree import ElementTree

from auditor.project.stored.findings_file import Findings
from auditor.report.wording import meaning, summary_lines, tally


def junit(audit: Findings) -> str:
    """An audit as JUnit XML. A test fails exactly if its claim makes the audit fail, so a pinned refutation passes."""
    complaints = {line.partition(": ")[0]: line for line in audit.drift}
    known = {finding.id: finding for finding in audit.findings}
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="auditor")
    for id in known | complaints:
        finding = known.get(id)
        case = ElementTree.SubElement(suite, "testcase", classname=finding.claim.pack if finding else "lock", name=id)
        details = _printable("\n".join(summary_lines(finding))) if finding else ""
        if id in complaints:
            tag = "error" if finding and finding.verdict == "error" else "failure"
            ElementTree.SubElement(case, tag, message=_printable(complaints[id])).text = details
        elif finding and finding.verdict == "unchecked":
            ElementTree.SubElement(case, "skipped", message=_printable(finding.reason or ""))
        else:
            ElementTree.SubElement(case, "system-out").text = details
    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in counted.items()}
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def markdown(audit: Findings) -> str:
    """An audit as Markdown: how it differs from the lock, and the claims that do not stand."""
    lines = [f"## Audit: {'needs attention' if audit.drift else 'as expected'}", ""]
    lines += [f"{tally(audit.findings)}.", ""]
    if audit.drift:
        lines += [*(f"- {_escaped(line)}" for line in audit.drift), ""]
    if audit.accept:
        lines += ["To accept these changes:", "", f"    {' '.join(audit.accept.splitlines())}", ""]
    notable = [finding for finding in audit.findings if not finding.stands and not finding.claim.parent]
    if notable:
        lines += ["| Claim | Verdict | Meaning |", "|---|---|---|"]
        for finding in notable:
            lines.append(f"| {_escaped(finding.id)} | {_escaped(finding.label)} | {_escaped(meaning(finding))} |")
    return "\n".join(lines).rstrip() + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$@#~!])", r"\\\1", " ".join(text.split()))


def _printable(text: str) -> str:
    """Replace control characters, most of which XML cannot have."""
    return "".join(character if character.isprintable() or character == "\n" else "?" for character in text)
