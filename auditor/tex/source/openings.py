"""The words with which a proof opens and the marks with which it ends, where no known environment shows them."""

import re
from collections.abc import Sequence

from auditor.tex.source.tokens import PAR, SPACE, Token, spelled

PROOF_WORDS = frozenset(("Proof", "PROOF", "Preuve"))
RESULT = r"(?i:theorem|lemma|proposition|corollary|claim|fact|thm|lem|prop)"

_EMPHASES = r"\textbf \textit \textsc \emph \underline \bf \it \em \sc \bfseries \itshape \scshape".split()
_BLANKS = (SPACE, "~", "\\ ", r"\quad", r"\hfill")
_END_MARKS = r"\blacksquare \square \Box \BlackBox \QED \QEDA \Halmos \qedsymbol \rule \vrule QED ∎ □ ■".split()
_AFTER_THE_WORD = re.compile(r"(\s|\\ )*([.:}(\[]|(?i:of|for|to|sketch|de|du)\b)")
_AFTER_THE_PLAIN_WORD = re.compile(rf"\s*[.:]| of ({RESULT}\b|\\[cC]ref)")
_HEADING = re.compile(r"^\W*proof( sketch)?\W*$|(^\W*(\w+ ){0,3}?|[:(] ?)proof( sketch)? (of|for|to)\b", re.IGNORECASE)
_LONGEST_LEAD, _LONGEST_LABEL, _LONGEST_MARK = 10, 40, 16


def names_a_proof(name: str) -> bool:
    """Whether an environment with this name, or with this heading, holds a proof."""
    return "proof" in name.lower() or name.lower() in ("pf", "preuve", "beweis", "démonstration")


def heads_a_proof(title: Sequence[Token]) -> bool:
    """Whether a heading announces one proof, as "Proof" and "The good event: proof of Lemma 2" do."""
    return bool(_HEADING.search(spelled(_bare(title))))


def start_of_run_in(before: Sequence[Token], following: Sequence[Token]) -> int | None:
    """Where the fonts around the word "Proof" begin, if that word opens a proof in running text.

    It does so at the start of a paragraph, or in bold or italics at the start of a sentence.
    """
    start = len(before)
    while start > max(len(before) - _LONGEST_LEAD, 0) and _prints_nothing(before[start - 1]):
        start -= 1
    last = before[start - 1].text if start else PAR
    opens_a_paragraph = last in (PAR, r"\\")
    if any(token.text in _EMPHASES for token in before[start:]):
        opens_a_sentence = opens_a_paragraph or last in (".", "$$") or last[0] == "\\"
        return start if opens_a_sentence and _AFTER_THE_WORD.match(spelled(following)) else None
    return start if opens_a_paragraph and _AFTER_THE_PLAIN_WORD.match(spelled(following)) else None


def ends_with_a_mark(paragraph: Sequence[Token]) -> bool:
    """Whether a box stands after its last word or formula. Elsewhere a box may be an operator."""
    for token in paragraph[: -_LONGEST_MARK - 1 : -1]:
        if token.text in _END_MARKS:
            return True
        if token.text in ("=", PAR) or (token.text.isalpha() and token.text not in ("pt", "mm", "ex", "em")):
            return False
    return False


def take_label(proof: list[Token]) -> list[Token]:
    """Remove an opening such as "Proof of Lemma 2:" from a proof. Return what it says after the word "Proof"."""
    start = next((place for place, token in enumerate(proof) if token.text.isalpha() or token.text == "$"), None)
    if start is None or proof[start].text not in PROOF_WORDS:
        return []
    stop = start + 1 + _length_of_label(proof[start + 1 : start + _LONGEST_LABEL])
    label = _bare(proof[start + 1 : stop])
    while stop < len(proof) and proof[stop].text in (*_BLANKS, "}", "]", ".", ":"):
        stop += 1
    del proof[:stop]
    return label


def _length_of_label(tokens: Sequence[Token]) -> int:
    """It ends with a stop, with the bracket that holds it, or with its font unless a bracket follows that."""
    if not _AFTER_THE_WORD.match(spelled(tokens)):
        return 0
    braces, closing, has_words = 0, None, False
    for place, token in enumerate(tokens):
        following = next((later.text for later in tokens[place + 1 :] if later.text not in (*_BLANKS, "}")), "")
        braces += (token.text == "{") - (token.text == "}")
        if token.text == closing:
            return place + 1
        if token.text in ("[", "(") and not (has_words or closing):
            closing = "]" if token.text == "[" else ")"
        elif closing:
            continue
        elif token.text in ("$", "$$", r"\[", PAR) or token.inside(r"\begin"):
            return 0
        elif token.text == ":" or (token.text == "." and not following.isdecimal()):
            if has_words or following != "[":
                return place
        elif token.text == "}" and braces < 0 and (has_words or following not in ("[", "(", "of", ".", ":")):
            return place
        has_words = has_words or token.text.isalpha()
    return 0


def _prints_nothing(token: Token) -> bool:
    is_a_switch = token.text[1:].isalpha() and token.text[0] == "\\" and token.text not in (PAR, r"\item")
    return is_a_switch or token.text in (*_BLANKS, "{") or bool(token.inside(r"\label"))


def _bare(tokens: Sequence[Token]) -> list[Token]:
    """Without fonts and braces, and with plain spaces."""
    kept = (token for token in tokens if token.text not in (*_EMPHASES, "{", "}"))
    return [token.but(SPACE) if token.text in _BLANKS else token for token in kept]
