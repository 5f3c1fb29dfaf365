"""Whether a clause asserts, supposes or defines, from its plain words."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from auditor.tex.formulas.atoms import signs_in
from auditor.tex.statements.pieces import Piece

Mood: TypeAlias = Literal["let", "where", "suppose", "if", "for", "assert"]


def _words(mood: Mood, words: str) -> dict[str, Mood]:
    return dict.fromkeys(words.split(), mood)


_MOODS = {
    **_words("let", "let letting define defined defining defines denote denotes denoting set setting fix fixing write"),
    **_words("let", "choose choosing pick picking take taking put consider introduce select selecting tuning writing"),
    **_words("let", "substituting plugging choice notation"),
    **_words("where", "where with here"),
    **_words("suppose", "suppose supposing assume assuming assumed case event conditioned conditioning hypothesis"),
    **_words("if", "if when whenever provided unless long given once"),
    **_words("for", "for"),
    **_words("assert", "then have has get obtain holds follows implies imply gives yields hence thus therefore so"),
    **_words("assert", "since because note notice observe recall using use used uses see show shows find conclude"),
    **_words("assert", "deduce satisfies bounded due fact leads gets obtains prove know means remark clearly have"),
    **_words("assert", "consequently moreover furthermore inequality equality follow implying giving yielding claim"),
}
_PHRASES: dict[tuple[str, str], Mood] = {
    ("can", "write"): "assert",
    ("may", "write"): "assert",
    ("it", "holds"): "assert",
    ("given", "by"): "let",
}
_EVERY = {"all", "any", "every", "each"}
_VERBS = ("holds", "satisfies", "has", "bounded", "inequality", "equality")


def with_moods(pieces: Sequence[Piece]) -> Iterator[tuple[Piece, Mood, bool, bool]]:
    """Each formula with the mood of its clause, whether "for all" governs it, and whether it comes after a comma."""
    mood: Mood = "assert"
    outer: Mood = "assert"
    is_for_all = has_ended = has_a_main_clause = False
    last = next((piece for piece in reversed(pieces) if piece.is_relation), None)
    for before, piece, following in zip([None, *pieces], pieces, [*pieces[1:], None], strict=False):
        if piece.row:
            if mood == "for" and piece.line and before and before.row and not before.line:
                mood, is_for_all = outer, False
            has_a_main_clause = has_a_main_clause or (mood != "for" and piece.is_relation)
            yield piece, mood, is_for_all, has_ended
        elif piece.text == "with" and following and following.text in ("probability", "high", "respect"):
            mood = outer = "assert"
        elif before and (before.text, piece.text) in _PHRASES and not (mood == "suppose" and not has_ended):
            mood = outer = _PHRASES[before.text, piece.text]
            is_for_all = has_ended = False
        elif (new := _MOODS.get(piece.text)) and not _is_idle(piece, before, mood):
            outer = new if new != "for" else outer if mood == "for" else mood
            mood, is_for_all, has_ended = new, False, False
        elif piece.text in _EVERY and mood == "for":
            is_for_all = True
        elif piece.text in (",", ":"):
            has_ended = True
            is_the_main_clause = following is last and not has_a_main_clause
            if mood == "for" and following and (is_the_main_clause or not _goes_on_a_range(following)):
                mood, is_for_all = outer, False
        elif piece.text in ("and", "or", "such", "s.t."):
            has_ended = has_ended and bool(piece.line)


def _is_idle(word: Piece, before: Piece | None, mood: Mood) -> bool:
    """Whether a word leaves the mood as it is, as "holds" does in "suppose that A holds and B"."""
    if word.text in ("given", "set", "case", "event") and before and before.text in ("a", "an", "any", "some"):
        return True
    is_a_verb = word.text in _VERBS or (word.text == "have" and bool(before and before.row))
    if mood in ("suppose", "if"):
        return is_a_verb or _MOODS[word.text] in ("where", "let")
    return is_a_verb and mood == "let"


def _goes_on_a_range(piece: Piece) -> bool:
    if not piece.row:
        return piece.text in ("and", *_EVERY)
    signs = [sign.text for sign in signs_in(piece.row)]
    is_short = len(piece.row) <= 7 and not any(atom.kind in ("BUILT", "FUNCTION") for atom in piece.row)
    return r"\in" in signs or is_short
