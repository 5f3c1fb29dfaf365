"""The part that each relation of a passage plays, from the plain words before it.

A relation is an obligation unless such words make it an assumption or a definition. So a word that is not known here
can only leave more to be checked.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, outermost, signs_in, split
from auditor.tex.formulas.relations import DEFINING, links_in
from auditor.tex.formulas.syntax import LAYOUT
from auditor.tex.lines.meaning.terms import free_in
from auditor.tex.lines.meaning.vocabulary import OPERATOR, USUAL_INDICES
from auditor.tex.lines.moods import Mood, with_moods
from auditor.tex.lines.purposes import is_a_reason, is_an_aim, is_in_an_implication
from auditor.tex.lines.relations import Relation, Role, head_of
from auditor.tex.lines.subjects import EQUALS, subject_of
from auditor.tex.source.expansion import REFERENCES
from auditor.tex.source.passages import Passage
from auditor.tex.statements.pieces import REFERENCE, Piece
from auditor.tex.statements.sentences import sentences_of

_NEW_CASE = {"otherwise", "conversely", "finally", "combining", "case", "now", "next", "second", "overall"}
_CONCLUDING = {"then", "have", "get", "obtain", "holds"}
MOST_SUPPOSED_LINKS, LONGEST_RANGE = 2, 9
"""In a proof, a display with more links or more symbols than these is a calculation, whatever leads up to it."""

_EXPLAINING = {"where", "here", "inequality", "equality", "line", "step", "follows", "holds"}
_LIKELY = {"probability", "event", "w.p.", "w.h.p."}
_HEDGES = re.compile(
    r"enough|sufficient|generality|w\.?l\.?o\.?g|contradict|exists?|some|suitabl|appropriate|universal|absolute|roughly|"
    r"approximat|ignor|up$|asymptot|informal|intuit|heurist|iff|equivalent|only|false|similar|analog|symmetr|likewise"
)
_LEADING_HEDGES = re.compile(r"suffices|would|want|need|require|must|not$|cannot|never|example|e\.g\.|instance")
"""These count only before the sentence's last formula."""
_ENDING_A_CASE = re.compile("contradicts|contradicting|done$|trivial|nothing$|impossible")
_INDIRECT = re.compile("contra|convers|revers|opposite|direction|absurd|impossible|otherwise")


@dataclass
class _Sentence:
    """``own`` has what it supposes for itself, and ``ranges`` what it says of its variables."""

    relations: list[Relation] = field(default_factory=list)
    own: list[Relation] = field(default_factory=list)
    ranges: list[Relation] = field(default_factory=list)
    quantified: set[str] = field(default_factory=set)
    cited: list[str] = field(default_factory=list)
    has_a_then: bool = False


class Roles:
    """Reads one passage: a statement, a proof or some running text."""

    def __init__(self, passage: Passage | None, *, in_proof: bool) -> None:
        self._passage, self._in_proof = passage, in_proof
        self._is_a_premise = passage is not None and not passage.asserts and not in_proof
        self._case: list[Relation] = []
        self._last = _Sentence()
        self._last_side: Row = ()
        self._is_likely = False

    def relations(self, pieces: Sequence[Piece]) -> Iterator[Relation]:
        is_indirect = any(_INDIRECT.match(piece.text) for piece in pieces)
        for words, end in sentences_of(pieces):
            for relation in self._sentence(words) if words else ():
                relation.is_in_an_indirect_proof = is_indirect
                yield relation
            if end not in (".", ";") and self._in_proof:
                self._case = []

    def _sentence(self, pieces: Sequence[Piece]) -> list[Relation]:
        texts = [piece.text for piece in pieces if piece.text]
        if self._in_proof and not _NEW_CASE.isdisjoint(texts[:3]):
            self._case = []
        self._is_likely = self._is_likely or not _LIKELY.isdisjoint(texts)
        sentence = _Sentence(cited=list(_labels(pieces)), has_a_then=not _CONCLUDING.isdisjoint(texts))
        for piece, mood, is_for_all, follows_one in with_moods(pieces):
            known = len(sentence.relations)
            if _is_a_trailing_range(piece, sentence.relations):
                mood, is_for_all, follows_one = "for", True, False
            self._formula(sentence, piece, mood, is_for_all=is_for_all, follows_one=follows_one)
            for link in sentence.relations[known:]:
                is_withheld = is_in_an_implication(piece, pieces) or (self._in_proof and is_an_aim(piece, pieces))
                link.is_an_aim = link.role == "obligation" and is_withheld
            if is_a_reason(piece, pieces):
                self._give_as_reasons(sentence.relations[known:], sentence.relations[:known], texts)
        explains = not _EXPLAINING.isdisjoint(texts) and not any(own.is_displayed for own in sentence.relations)
        for relation in self._last.relations if explains else ():
            relation.cited += sentence.cited
        earlier = [] if any(own.is_displayed for own in self._last.relations) else self._last.cited
        last = max((place for place, piece in enumerate(pieces) if piece.row), default=0)
        is_hedged = any(map(_HEDGES.match, texts)) or any(_LEADING_HEDGES.match(piece.text) for piece in pieces[:last])
        for relation in sentence.relations:
            relation.cited += [*sentence.cited, *earlier]
            relation.is_hedged = is_hedged
            relation.is_likely = self._is_likely if relation.role == "obligation" else not _LIKELY.isdisjoint(texts)
            if relation.role == "obligation":
                relation.suppositions = list(dict.fromkeys([*self._case, *relation.suppositions, *sentence.own]))
            if not relation.is_local:
                relation.ranges += [bound for bound in sentence.ranges if _bounds_a_letter_of(bound, relation)]
                relation.quantified |= sentence.quantified
        has_several_cases = sum(text in ("if", "when") for text in texts) > 1
        if has_several_cases or any(map(_ENDING_A_CASE.match, texts)):
            self._case = []
        elif self._in_proof:
            self._case = [*self._case, *sentence.own]
        self._last = sentence
        return sentence.relations

    def _give_as_reasons(self, reasons: list[Relation], earlier: list[Relation], words: Sequence[str]) -> None:
        """To the display of their sentence, or to that of the last one if this one speaks of its steps."""
        explained = [own for own in earlier if own.is_displayed]
        if not explained and not _EXPLAINING.isdisjoint(words):
            explained = [own for own in self._last.relations if own.is_displayed]
        for relation in explained if self._in_proof else ():
            relation.reasons += (own for own in reasons if own.role == "obligation" and own.row != relation.row)

    def _formula(self, sentence: _Sentence, piece: Piece, mood: Mood, *, is_for_all: bool, follows_one: bool) -> None:
        if not piece.is_relation:
            sentence.quantified |= _letters(piece.row) if is_for_all else set()
            return
        links = self._links(piece)
        if mood not in ("assert", "suppose") and follows_one and piece.line and not _may_define(links[0]):
            mood = "assert"
        if mood == "if" and follows_one and sentence.own and not sentence.has_a_then:
            mood = "assert"
        for place, link in enumerate(links):
            link.role = self._role(link, mood, is_first=place == 0)
            if link.role != "assumption":
                continue
            if mood == "for" and (is_for_all or self._in_proof or sentence.relations):
                link.is_local = True
                sentence.ranges.append(link)
                sentence.quantified |= _subjects(link)
            elif mood == "if" or (mood == "suppose" and self._in_proof):
                link.is_local = True
                self._case = [earlier for earlier in self._case if not _replaces(link, earlier, mood)]
                sentence.own.append(link)
        sentence.relations += links

    def _role(self, link: Relation, mood: Mood, *, is_first: bool) -> Role:
        if link.sign.text in DEFINING:
            return "definition"
        is_on_both_sides = link.sides[0][:1] == link.sides[1][:1] and len(link.chain) > 1
        if mood in ("let", "where") and is_first and _may_define(link) and not is_on_both_sides:
            return "definition"
        if mood in ("let", "where") and not is_first and link.chain[0].role == "definition":
            return "obligation"
        is_worked_out = mood in ("let", "where") or len(link.chain) > MOST_SUPPOSED_LINKS
        if self._in_proof and link.is_displayed and is_worked_out and len(link.row) > LONGEST_RANGE:
            return "obligation"
        if mood != "assert":
            return "assumption"
        if self._is_a_premise:
            return "definition" if is_first and _may_define(link) else "assumption"
        return "obligation"

    def _links(self, piece: Piece) -> list[Relation]:
        """A display that begins with its sign goes on from the last side of the one before."""
        row = tuple(atom for atom in piece.row if atom.kind not in LAYOUT)
        row = row[:-1] if row[-1].text == r"\\" else row  # only words went on from there
        sides = list(map(_without_a_remark, split(row, "RELATION")))
        if piece.line and _is_no_side(sides[0]):
            sides[0] = self._last_side
        row = (
            *sides[0],
            *(atom for sign, side in zip(signs_in(row), sides[1:], strict=True) for atom in (sign, *side)),
        )
        if piece.line:
            self._last_side = sides[-1]
        first = Relation((), "obligation", bool(piece.line), self._passage, self._in_proof)
        links = [
            replace(first, row=own, suppositions=[], ranges=[], quantified=set(), cited=[], added=[], reasons=[])
            for own in links_in(row)
        ]
        for link in links:
            link.chain = links
        return links


def _is_a_trailing_range(piece: Piece, earlier: Sequence[Relation]) -> bool:
    """As in a display that ends with ", t >= 1"."""
    if (
        not (piece.line and piece.is_relation and earlier and earlier[-1].is_displayed)
        or len(piece.row) > LONGEST_RANGE
    ):
        return False
    sides = split(piece.row, "RELATION")
    letter = latex(sides[len(sides) == 3])
    is_plain = all(atom.kind != "BUILT" and not atom.sub for atom in piece.row)
    is_a_value = [sign.text for sign in signs_in(piece.row)] == ["="] and r"\dots" not in latex(piece.row)
    is_on_its_line = piece.at.file.line(piece.at.offset) - earlier[-1].line <= 1
    return letter in USUAL_INDICES & earlier[-1].heads and is_plain and not is_a_value and is_on_its_line


def _replaces(supposed: Relation, earlier: Relation, mood: Mood) -> bool:
    """Whether a supposition begins another case, as t > 0 does after t = 0."""
    return earlier.heads == supposed.heads and (mood == "if" or earlier.sign.text == "=")


def _without_a_remark(side: Row) -> Row:
    """Without a last bracket that has words in it, unless that is the argument of a probability or an indicator."""
    levels = list(accumulate((atom.kind == "CLOSE") - (atom.kind == "OPEN") for atom in reversed(side)))
    if latex(side[-1:]) != ")" or 0 not in levels:
        return side
    start = len(side) - 1 - levels.index(0)
    has_words = any(atom.kind == "WORDS" for _, atom in outermost(side[start + 1 : -1]))
    is_an_operand = start > 0 and (
        side[start - 1].kind in ("FUNCTION", "SIGN", "TIMES") or side[start - 1].text in "PI"
    )
    return side[:start] if has_words and not is_an_operand else side


def _is_no_side(row: Row) -> bool:
    """Whether it is empty, is dots, or is a reason in brackets."""
    is_bracketed = len(row) > 2 and (row[0].text, row[-1].latex) == ("(", ")")
    is_a_remark = is_bracketed and all(atom.kind in ("WORDS", "OTHER") or _is_a_word(atom) for atom in row[1:-1])
    return is_a_remark or all(atom.kind == "DOTS" for atom in row)


def _is_a_word(atom: Atom) -> bool:
    return len(atom.text) > 11 or (len(atom.text) > 3 and atom.text.isalpha())


def _may_define(link: Relation) -> bool:
    """Whether it is an equation whose left side is one name, perhaps at some arguments, which the right side lacks."""
    left, right = link.sides
    if link.sign.text in EQUALS and (name := subject_of(left)) and OPERATOR.match(name.text):
        return True
    if link.sign.text not in EQUALS or not left or left[0].kind not in ("NAME", "FUNCTION"):
        return False
    outside = [atom for _, atom in outermost(left)]
    return len(outside) == 1 and not (left[0].is_plain and left[0] in right)


def _labels(pieces: Sequence[Piece]) -> Iterator[str]:
    for piece in pieces:
        if piece.text == REFERENCE:
            yield from (label.strip() for label in (piece.at.inside(*REFERENCES) or "").split(","))


def _letters(row: Sequence[Atom]) -> set[str]:
    return {head_of(atom) for atom in row if atom.kind == "NAME" and not atom.sub}


def _subjects(bound: Relation) -> set[str]:
    """The letters whose range a relation gives, as k in "1 <= k <= K" or in "k >= 1"."""
    inner = [link.sides[1] for link in bound.chain[:-1]]
    return _letters([atom for side in inner for atom in side]) or _letters(bound.sides[0]) or _letters(bound.sides[1])


def _bounds_a_letter_of(bound: Relation, relation: Relation) -> bool:
    return not _subjects(bound).isdisjoint(relation.heads - (names_in(relation.row) - free_in(relation.row)))
