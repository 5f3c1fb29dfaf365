"""A counterexample as a LaTeX paragraph for a review. It needs amsmath and amssymb."""

import re

from auditor.findings.finding import Assertion, Finding

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def to_paragraph(finding: Finding) -> str:
    claim, example = finding.claim, finding.example
    assert example
    violation, name = example.violation, _text(claim.place or finding.id)
    sentences = [rf"\paragraph{{{name[:1].upper()}{name[1:]}.}}", "The statement is"]
    sentences += [rf"\[ {_formula(each)} \]" for each in claim.statements]
    if claim.assumptions:
        sentences.append(f"assuming {', '.join(f'${_formula(each)}$' for each in claim.assumptions)}.")
    if claim.definitions:
        sentences.append(f"Here {', '.join(f'${each.latex}$' for each in claim.definitions)}.")
    sentences += [_text(claim.reading), rf"It is false as stated. Take \texttt{{{_text(example.values)}}}."]
    if example.mdp:
        tables = {key: value for key, value in example.mdp.items() if key != "format"}
        sentences.append(rf"The MDP, indexed from 0 by state and action, is \texttt{{{_text(str(tables))}}}.")
    if example.agent:
        sentences.append(f"Run {_text(example.agent)}, with the tie rule ``{example.ties}''.")
    where = f"At {_text(violation.place)}, the" if violation.place else "The"
    sentences.append(
        f"{where} left side is {_text(violation.left_value)}, and the right side is {_text(violation.right_value)}."
    )
    sentences += [f"Moreover, {_text(violation.chance)}."] if violation.chance else []
    return "\n".join(filter(None, sentences)) + "\n"


def _formula(assertion: Assertion) -> str:
    given = r",\ ".join(each.latex for each in assertion.given)
    return assertion.holds.latex + (rf" \quad\text{{wherever}}\quad {given}" if given else "")


def _text(text: str) -> str:
    return re.sub(r"[\\~^<>|{}$&#%_]", lambda match: _SPECIAL.get(match[0], "\\" + match[0]), text)
