"""The statements that only repeat another, as an appendix does before it gives the proof."""

import re

from auditor.tex.source.ownership import named_in_title
from auditor.tex.source.passages import Outline, Passage
from auditor.tex.source.tokens import PAR, SPACE, spelled

_RESTATED = re.compile(r"\b(restate\w*|repeated|recalled|again)( of\b)?", re.IGNORECASE)
_ONLY_A_NAME = re.compile(r"\W*(\w+[~ ]?)?(\\c?ref\{[^{}]*\}|[A-Z]?[\d.]+)\W*")
_FIRST_ARGUMENT = re.compile(r"\s*\{(?:\\c?ref\{)?([^{}]+)\}")
# A shorter text may well be the same by chance, and mean something else in its own section.
_SHORTEST_COPY = 20


def link_restatements(outline: Outline) -> None:
    """Tell each statement which later ones repeat it."""
    first_with: dict[tuple[str, ...], Passage] = {}
    for statement in outline.statements:
        if not statement.asserts:
            continue
        text = tuple(own.text for own in statement.body if own.text not in (SPACE, PAR) and not own.inside(r"\label"))
        copied = first_with.setdefault(text, statement) if len(text) >= _SHORTEST_COPY else statement
        original = _named_by(statement, outline) or copied
        if original is not statement:
            original.restatements.append(statement)


def _named_by(statement: Passage, outline: Outline) -> Passage | None:
    """The statement that its number, its first argument or its title names."""
    argument = _FIRST_ARGUMENT.match(spelled(statement.body[:40]))
    named = outline.cited_in(statement.number)
    if argument and argument[1] in outline.homes:
        named.append(outline.homes[argument[1]])
    title = _RESTATED.sub("", spelled(statement.title))
    # "Lemma 3" alone may be the number that it has in another paper.
    if _ONLY_A_NAME.fullmatch(title) and ("ref{" in title or title != spelled(statement.title)):
        named += named_in_title(title, outline)
    return next((passage for passage in named if passage.asserts), None)
