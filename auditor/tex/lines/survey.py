"""All the relations of a paper, in the order of its source."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from auditor.tex.formulas.glossary import Glossary
from auditor.tex.lines.braces import with_captions
from auditor.tex.lines.comments import follow_comments
from auditor.tex.lines.convexity import Curvature, curvatures_in
from auditor.tex.lines.meaning.vocabulary import Vocabulary
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.roles import Roles
from auditor.tex.lines.spelling import respelled
from auditor.tex.source.expansion import REFERENCES
from auditor.tex.source.outline import outline_of
from auditor.tex.source.passages import Passage
from auditor.tex.source.tokens import Token, Unread, spelled
from auditor.tex.statements.pieces import Piece, pieces_of

_NO_NOTATION = Glossary({}, lambda _: ())
_ASIDES = re.compile("exam|exem|solution|comment")


class Survey:
    """A paper, as far as the words of its sentences tell.

    Attributes
    ----------
    relations
        Those of the running text too.
    pieces, stated
        The words and formulas of each statement, with and without those of its proof.
    passed_over
        The places of the proofs and the passages that could not be cut into formulas, with the cause.
    """

    def __init__(self, main: Path) -> None:
        self.outline = outline_of(main)
        self.relations: list[Relation] = []
        self.passed_over: list[str] = []
        self.pieces: dict[Passage | None, list[Piece]] = defaultdict(list)
        self._beneath: dict[Passage, set[Passage]] = {}
        self.stated: dict[Passage, list[Piece]] = {}
        self.before: dict[Passage, list[Relation]] = {}
        for statement in self.outline.statements:
            self.before[statement] = self._read(statement.before, None)
            self._read(statement.body, statement)
            self.stated[statement] = self.pieces[statement][:]
            for proof in statement.proofs:
                self._read(proof.tokens, statement, in_proof=True)
        for last in self.outline.statements[-1:]:
            self._read(last.after, None)
        for order, relation in enumerate(self.relations):
            relation.order = order
        for relation in self.lines:
            self._go_on_from_a_reference(relation)
        self.passed_over += follow_comments(self.relations, self.outline)

    @cached_property
    def lines(self) -> list[Relation]:
        """The relations of the statements and the proofs."""
        return [relation for relation in self.relations if relation.passage and not relation.is_a_caption]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary([piece for pieces in self.pieces.values() for piece in pieces])

    @cached_property
    def within(self) -> dict[Passage | None, list[Relation]]:
        """The relations of each statement, and then of its proof. The captions of braces are among them."""
        found = defaultdict(list)
        for relation in self.relations:
            found[relation.passage].append(relation)
        return found

    @cached_property
    def curvatures(self) -> list[Curvature]:
        """What the paper's assumptions say of its functions."""
        assumptions = (self.stated[own] for own in self.outline.statements if own.kind.startswith("ass"))
        return [curvature for pieces in assumptions for curvature in curvatures_in(pieces)]

    def place_of(self, relation: Relation) -> int:
        """How far into the printed paper it stands. A proof may stand long after its statement."""
        return self._printed.get(relation.at.place_in_file, 0)

    @cached_property
    def _printed(self) -> dict[object, int]:
        return {token.place_in_file: place for place, token in enumerate(self.outline.printed)}

    @cached_property
    def _at_a_place(self) -> dict[object, list[Relation]]:
        found: dict[object, list[Relation]] = defaultdict(list)
        for relation in self.relations:
            found[relation.at.place_in_file].append(relation)
        return found

    def labelled(self, label: str) -> list[Relation]:
        """The relations of the display or the statement that a label names."""
        if display := self.outline.displays.get(label):
            places = dict.fromkeys(token.place_in_file for token in display.body)
            rows = sorted((own for place in places for own in self._at_a_place.get(place, ())), key=attrgetter("order"))
            return list(dict.fromkeys(link for own in rows for link in own.chain if link.order <= rows[-1].order))
        home = self.outline.homes.get(label)
        return [own for own in self.within[home] if not own.in_proof] if home else []

    def rests_on(self, statement: Passage) -> set[Passage]:
        """The statements that its proof cites, directly or through others."""
        if statement not in self._beneath:
            found, waiting = set[Passage](), [statement]
            while waiting:
                new = set(self.outline.supports(waiting.pop())) - found
                found |= new
                waiting += new
            self._beneath[statement] = found
        return self._beneath[statement]

    @staticmethod
    def is_an_aside(passage: Passage | None) -> bool:
        """Whether it is an example or the like, whose values say nothing of the rest of the paper."""
        return passage is not None and bool(_ASIDES.match(passage.kind))

    def _go_on_from_a_reference(self, line: Relation) -> None:
        """A chain that begins with the number of an earlier display goes on from that display's last side."""
        left = line.sides[0]
        label = left[0].at.inside(*REFERENCES) if len(left) == 1 else None
        earlier = [own for own in self.labelled(label) if own.order < line.order] if label else []
        if earlier and label in self.outline.displays:
            line.replace_row((*earlier[-1].sides[1], *line.row[1:]))

    def _read(self, tokens: Sequence[Token], passage: Passage | None, *, in_proof: bool = False) -> list[Relation]:
        try:
            pieces = [piece._replace(row=respelled(piece.row)) for piece in pieces_of(tokens, _NO_NOTATION)]
        except Unread as problem:
            self.passed_over += [str(problem)] if passage else []
            return []
        self.pieces[passage] += pieces
        found = list(Roles(passage, in_proof=in_proof).relations(pieces))
        _cite_what_stands_beside(found, tokens)
        found = with_captions(found, tokens)
        self.relations += found
        return found


def _cite_what_stands_beside(relations: Sequence[Relation], tokens: Sequence[Token]) -> None:
    """A reference over a sign, in a tag or in the margin belongs to the relations on its line of the source."""
    on_a_line = defaultdict(list)
    for token, label in _references(tokens):
        on_a_line[token.file, token.file.line(token.offset)].append(label)
    for relation in relations:
        relation.cited[:0] = on_a_line[relation.at.file, relation.line] if relation.is_displayed else []


def _references(tokens: Sequence[Token]) -> Iterator[tuple[Token, str]]:
    for token in tokens:
        yield from ((token, label.strip()) for label in (token.inside(*REFERENCES) or "").split(",") if label)


def label_of(statement: Passage) -> str:
    """What a statement is called in a result: its label, or else its heading and number."""
    return statement.labels[0] if statement.labels else f"{statement.heading} {spelled(statement.number)}".strip()
