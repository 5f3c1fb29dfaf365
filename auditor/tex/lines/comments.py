"""What an author tells the checker in a comment, on a line of her source or just above it.

% auditor: given $N \\ge 1$         adds a fact
% auditor: by \\eqref{eq:bonus}      adds a citation
% auditor: read $a/bc$ as $a/(bc)$  settles a reading
% auditor: accept                   accepts a flagged line
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from auditor.tex.formulas.atoms import Row, atoms_of, latex
from auditor.tex.formulas.glossary import Glossary
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.roles import Roles
from auditor.tex.lines.spelling import respelled
from auditor.tex.source.passages import Outline
from auditor.tex.source.tokens import TexFile, Token, Unread, tokens_of
from auditor.tex.statements.pieces import pieces_of

_COMMENT = re.compile(r"(?<!\\)%+\s*auditor:\s*(\w*)(.*)")
_LABELS = re.compile(r"ref\{([^}]*)\}")
_READING = re.compile(r"\s*\$(.+?)\$\s+as\s+\$(.+?)\$\W*")
_USAGE = "write `given $...$`, `by \\eqref{...}`, `read $...$ as $...$` or `accept` after `auditor:`"


def follow_comments(relations: Sequence[Relation], outline: Outline) -> Iterator[str]:
    """Give each comment to the relations of its line, or of the next that has any. Yields what it cannot follow."""
    in_file: dict[TexFile, list[Relation]] = defaultdict(list)
    for relation in relations:
        in_file[relation.at.file].append(relation)
    for file, own in in_file.items():
        for comment in _COMMENT.finditer(file.text):
            at = Token("%", file, comment.start())
            line = min((relation.line for relation in own if relation.line >= file.line(at.offset)), default=None)
            try:
                _follow(comment[1], comment[2], [relation for relation in own if relation.line == line], at, outline)
            except Unread as problem:
                yield str(problem)


def _follow(verb: str, text: str, relations: list[Relation], at: Token, outline: Outline) -> None:
    def expanded(source: str) -> list[Token]:
        return outline.expander.expanded(tokens_of(source, at))

    def row_of(source: str) -> Row:
        return respelled(atoms_of(expanded(source)))

    if not relations:
        raise Unread(at, "no relation stands on this comment's line, or after it")
    for relation in relations:
        if verb == "accept":
            relation.is_accepted = True
        elif verb == "by" and (labels := [label.strip() for own in _LABELS.findall(text) for label in own.split(",")]):
            if missing := [label for label in labels if label not in {*outline.displays, *outline.homes}]:
                raise Unread(at, f"no equation or statement is labelled {missing[0]}")
            relation.cited[:0] = labels
        elif verb == "given" and (facts := _facts(expanded(text))):
            relation.added += facts
        elif verb == "read" and (reading := _READING.fullmatch(text)):
            new = Glossary({reading[1]: reading[2]}, row_of).applied(relation.row)
            if new == relation.row and len(relations) == 1:
                raise Unread(at, f"the line has no `{latex(row_of(reading[1]))}`")
            relation.replace_row(new)
        else:
            raise Unread(at, _USAGE)


def _facts(tokens: Sequence[Token]) -> list[Relation]:
    pieces = [piece._replace(row=respelled(piece.row)) for piece in pieces_of(tokens, Glossary({}, lambda _: ()))]
    found = Roles(None, in_proof=False).relations(pieces)
    return [relation for relation in found if not relation.is_local]
