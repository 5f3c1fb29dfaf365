"""The proofs, displays and statements of a paper in which nothing was checked."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from auditor.tex.lines.survey import Survey
from auditor.tex.source.expansion import DISPLAYS
from auditor.tex.source.tokens import Token


class Omission(NamedTuple):
    kind: Literal["proof", "display", "statement"]
    at: Token
    why: str


def omissions_of(survey: Survey) -> Iterator[Omission]:
    owned = set()
    for statement in survey.outline.statements:
        if statement.asserts and not statement.has_a_proof:
            yield Omission("statement", statement.start, "no proof was found")
        signs = {line.at.place_in_file for line in survey.within[statement]}
        owned |= {token.place_in_file for token in statement.body}
        for proof in statement.proofs:
            places = {token.place_in_file for token in proof.tokens}
            owned |= places
            if signs.isdisjoint(places):
                yield Omission("proof", proof.start, "no relation was found there")
    for proof in survey.outline.stray_proofs:
        yield Omission("proof", proof.start, r"the statement is unclear; name it, as in [Proof of Lemma~\ref{...}]")
    signs = {line.at.place_in_file for line in survey.lines}
    for display in _displays(survey.outline.printed):
        if display[0].place_in_file not in owned:
            yield Omission("display", display[0], "outside the statements and their proofs")
        elif signs.isdisjoint(token.place_in_file for token in display):
            yield Omission("display", display[0], "no relation was found there")


def _displays(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start, closing, is_inline = 0, None, False
    for place, token in enumerate(tokens):
        if closing:
            if token.text == closing:
                yield tokens[start:place]
                closing = None
        elif token.text in ("$", r"\par"):
            is_inline = token.text == "$" and not is_inline
        elif token.text == r"\[" or (token.text == "$$" and not is_inline):  # $a$$b$ is two formulas in the text
            start, closing = place, token.text.replace("[", "]")
        elif (name := token.inside(r"\begin")) and name.rstrip("*") in DISPLAYS:
            start, closing = place, rf"\end{{{name}}}"
