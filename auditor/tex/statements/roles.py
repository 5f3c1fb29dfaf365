"""A guess at which formulas of a sentence are assumed, and which are asserted, where the sentence is not plain.

Nothing is proved on the strength of it. It only gives the author a reading to confirm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from auditor.tex.formulas.atoms import Row, names_in
from auditor.tex.statements.clauses import Clause
from auditor.tex.statements.pieces import REFERENCE, Piece

IMPERATIVES = set("let suppose assume assuming fix consider define denote set take choose pick put write here".split())
IMPERATIVES |= set("letting taking choosing setting defining denoting writing".split())
CONDITIONALS = set("if when whenever provided".split())
SUPPOSING = set("suppose assume assuming such_that satisfying".split())
CUES = IMPERATIVES | CONDITIONALS | set("for given where with such_that satisfying under".split())
_REASONS = set("since because note observe notice recall so hence thus therefore".split())
_ANYWHERE = set("let suppose assume assuming".split())
_BEFORE_A_VERB = set(", : and we then now further also first next finally moreover furthermore us".split())
_VERBS = set("have has holds hold get obtain follows satisfies satisfy verifies gives yields show prove".split())
# With one of these a formula does not stand as it is, so no reading is offered.
HEDGES = set(
    "not no never cannot nor neither either or unless except otherwise else false fails fail failed impossible "
    "violated disprove whether without exists some only_if resp. respectively equivalent one_of universal absolute "
    "enough sufficiently eventually asymptotically high_probability infinitely contradiction "
    "wrong untrue suffices sufficient necessary".split()
)
_PHRASES = {
    "if and only if": "iff", "only if": "only_if", "such that": "such_that", "s.t.": "such_that",
    "so that": "such_that",
    "that satisfies": "such_that", "that satisfy": "such_that", "which satisfies": "so", ", so that": "so",
    "for which": "such_that", "only when": "only_if",
    **{f"{adverb} {cue}": "iff" for adverb in ("exactly", "precisely") for cue in ("if", "when")},
    "as long as": "provided", "as soon as": "provided", "given by": "by", "defined by": "by", "one of": "one_of",
    "there is": "exists", "there are": "exists", "there exist": "exists", "absolute value": "value",
    "not necessarily": "", "in the interval": "in", "in the range": "in", "in the sequel": "", "samples from": "of",
    "with high probability": "high_probability", "w.h.p.": "high_probability", "with probability one": "",
    "with probability": "with_probability", "w.p.": "with_probability", "with equality": "with_equality",
    "equality holds": "with_equality", "without loss of generality": "", "no less than": "at least", "a given": "a",
    "any given": "any", "for example": "", "for instance": "", "for convenience": "", "for short": "",
    **{f"we {verb}": verb for verb in "denote write define".split()},
}  # fmt: skip


@dataclass
class Roles:
    """A clause with no cue is asserted. ``hedge`` is a word that changes what the formulas say.

    The clauses in ``anew`` start another case after an assertion, and those in ``supposed`` follow an imperative.
    """

    opening: str
    clauses: list[Clause] = field(default_factory=list)
    anew: list[Clause] = field(default_factory=list)
    supposed: list[Clause] = field(default_factory=list)
    hedge: Piece | None = None
    chance: Row = ()
    equivalent: list[Clause] = field(default_factory=list)
    of_equality: bool = False
    ends_assuming: bool = False

    @property
    def asserted(self) -> list[Clause]:
        return [each for each in self.clauses if not each.cue]

    @property
    def is_imperative(self) -> bool:
        return any(each.cue in IMPERATIVES for each in self.clauses) or self.opening in IMPERATIVES


def tidied(pieces: Sequence[Piece]) -> list[Piece]:
    """With each fixed phrase as one word, and of the remarks in brackets only the premises."""
    texts, found, place = [each.text for each in pieces], list[Piece](), 0
    while place < len(pieces):
        length = next((n for n in (4, 3, 2, 1) if " ".join(texts[place : place + n]) in _PHRASES), 0)
        text = _PHRASES[" ".join(texts[place : place + length])] if length else texts[place]
        found += [pieces[place]._replace(text=text)] * bool(text or not length)
        place += length or 1
    return list(_without_remarks(found))


def _without_remarks(pieces: list[Piece]) -> Iterator[Piece]:
    levels, rest = 0, iter(enumerate(pieces))
    for place, piece in rest:
        if piece.text != "(":
            yield from [piece] * (piece.text != ")")
            continue
        inner, levels = [], 1
        for each in pieces[place + 1 :]:
            if not (levels := levels + (each.text == "(") - (each.text == ")")):
                break
            inner.append(each)
        if levels:
            continue
        for _ in range(len(inner) + 1):
            next(rest)
        kept = [each for each in inner if each.text not in ("(", ")", ".", ";")]
        if kept and kept[0].is_relation and Clause(kept[0]).restricts:
            yield from (Piece("for", piece.at), *kept, Piece(",", piece.at))
        elif kept and (kept[0].text in (*CUES, *_REASONS) or any(each.text == "resp." for each in kept)):
            yield from (*kept, Piece(",", piece.at))


def roles_in(pieces: Sequence[Piece], known: set[str], *, in_a_proof: bool = False) -> Roles:
    """``known`` are the names that the statement has brought in before."""
    return _Roles(pieces, set(known), in_a_proof).assigned()


class _Roles:
    def __init__(self, pieces: Sequence[Piece], known: set[str], in_a_proof: bool) -> None:
        self._pieces, self._known, self._in_a_proof = pieces, known, in_a_proof
        self._sentence = Roles(pieces[0].text if pieces else "")
        self._cue = self._governor = self._joint = ""
        self._starts_anew = self._is_equivalent = self._has_asserted = self._is_nested = False

    def assigned(self) -> Roles:
        sentence = self._sentence
        for place, piece in enumerate(self._pieces):
            self._formula(place, piece) if piece.row else self._word(place, piece)
        displayed = [each for each in sentence.clauses if each.piece.line and each.piece.is_relation]
        if displayed and not (sentence.asserted or self._governor) and displayed[-1].cue in ("for", "with", "under"):
            displayed[-1].cue = "" if not displayed[-1].restricts else displayed[-1].cue
        sentence.ends_assuming = bool(self._cue and self._governor)
        return sentence

    def _word(self, place: int, piece: Piece) -> None:
        word, sentence = piece.text, self._sentence
        before = self._pieces[place - 1].text if place else ","
        if word in HEDGES:
            sentence.hedge = sentence.hedge or piece
        elif word in CUES and (word not in IMPERATIVES or word in _ANYWHERE or before in _BEFORE_A_VERB):
            self._starts_anew = self._has_asserted and before in ("and", "while", "but", "whereas")
            self._is_nested |= word == "for" and before == "and" and bool(self._cue) and not self._has_asserted
            self._cue, self._joint = word, "cue"
            is_governing = word in IMPERATIVES or (word in CONDITIONALS and not self._has_asserted)
            self._governor = self._governor or (word if is_governing else "")
        elif word == REFERENCE and self._cue and not self._has_asserted:
            self._add(Clause(piece, self._cue))
        elif word == "then" or word in _REASONS or (word in _VERBS and self._ends_premises(place)):
            self._cue = self._governor = self._joint = ""
        elif word == "implies" and not self._cue:
            for clause in sentence.asserted:
                clause.cue = "if"
            self._has_asserted = False
        elif word == "iff" and not self._cue and len(sentence.asserted) == 1:
            self._is_equivalent = True
        elif word in ("iff", "implies"):
            sentence.hedge = sentence.hedge or piece
        elif word == "with_equality":
            sentence.of_equality, self._cue = True, ""
        elif word == "with_probability":
            sentence.chance = next((each.row for each in self._pieces[place : place + 5] if each.row), ())
            sentence.hedge = sentence.hedge or (None if sentence.chance else piece)
        elif word in (",", ":", "and"):
            self._joint = "and" if word == "and" and self._joint != "cue" else self._joint if word != "," else ","
            self._joint = "," if word == ":" and self._cue not in _ANYWHERE | {"such_that"} else self._joint

    def _ends_premises(self, place: int) -> bool:
        if any(each.text == "then" for each in self._pieces[place:]):
            return False
        if (
            self._governor in IMPERATIVES
            and not self._in_a_proof
            and self._pieces[place].text not in ("gives", "yields")
        ):
            return [each.text for each in self._pieces[max(place - 2, 0) : place]] == [",", "we"] and self._cue != "for"
        return not (self._joint == "cue" and self._cue in CONDITIONALS | _ANYWHERE | {"such_that", "where"})

    def _formula(self, place: int, piece: Piece) -> None:
        if piece.row is self._sentence.chance:
            return
        clause = Clause(piece, self._cue, has_own_cue=self._joint == "cue")
        if self._is_equivalent and piece.is_relation and not self._cue:
            self._sentence.equivalent.append(clause)
            return
        if self._sentence.of_equality:
            return
        if not piece.is_relation:
            clause.cue = self._cue or "with"
        elif self._cue and not self._is_assumed(place, clause):
            clause.cue = self._cue = self._governor = ""
        self._has_asserted |= not clause.cue
        self._add(clause)

    def _add(self, clause: Clause) -> None:
        self._sentence.clauses.append(clause)
        if self._starts_anew:
            self._sentence.anew.append(clause)
        if self._governor in IMPERATIVES and clause.cue not in (*CONDITIONALS, "for"):
            self._sentence.supposed.append(clause)
        self._known |= names_in(clause.row)
        self._joint, self._starts_anew = "", False

    def _is_assumed(self, place: int, clause: Clause) -> bool:
        later, piece = self._pieces[place + 1 :], clause.piece
        if self._joint == "cue" or any(each.text == "then" for each in later[: _next_cue(later, CONDITIONALS)]):
            return True
        if self._governor in IMPERATIVES:
            return not (self._in_a_proof and piece.line and not clause.restricts)
        if self._has_asserted and not any(each in self._sentence.anew for each in self._sentence.clauses[-1:]):
            is_conditional = bool(later) and later[0].text in CONDITIONALS and self._cue in CONDITIONALS
            return clause.restricts and not is_conditional and self._joint in ("and", ",") and self._is_near(piece)
        ahead = [(before.text, each) for before, each in zip([piece, *later], later, strict=False) if each.is_relation]
        is_announced = any(text in (":", *_VERBS, "that") or each.line not in (0, piece.line) for text, each in ahead)
        goes_on = is_announced or any(text == "," for text, _ in ahead)
        is_new = bool(clause.subjects - self._known)
        is_listed = [each.text for each in later[:2]] == [",", "and"] and len(ahead) > 1 and ahead[1][0] == ","
        if self._joint == "and" or (is_announced and self._is_nested):
            return True
        return goes_on and clause.restricts and (is_new or is_listed or (is_announced and not piece.line))

    def _is_near(self, piece: Piece) -> bool:
        """A new line of a display does not go on with the premises of the last."""
        return not piece.line or self._sentence.clauses[-1].piece.line in (0, piece.line)


def _next_cue(pieces: Sequence[Piece], cues: set[str]) -> int:
    return next((place for place, each in enumerate(pieces) if each.text in cues), len(pieces))
