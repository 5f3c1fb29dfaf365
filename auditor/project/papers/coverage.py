"""The proofs, displays and statements of a paper in which nothing was checked."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from auditor.tex.lines.survey import Survey
from auditor.tex.source.tokens import Token
from auditor.tex.statements.segments import segments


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
    for display in (segment for segment in segments(survey.outline.printed) if segment.kind == "display"):
        if display.at.place_in_file not in owned:
            yield Omission("display", display.at, "outside the statements and their proofs")
        elif signs.isdisjoint(token.place_in_file for token in (display.at, *display.tokens)):
            yield Omission("display", display.at, "no relation was found there")
