"""Which statement a proof belongs to."""

import re
from collections.abc import Sequence

from auditor.tex.source.passages import Outline, Passage, Proof
from auditor.tex.source.tokens import Unread, spelled

_NAME = r"(the\W+)?(\w+\W*){0,2}?\\(c|eq)?ref\{(?P<label>[^{}]*)\}|(?P<kind>[A-Z]\w+)[~ ](?P<number>[A-Z]?[\d.]*\d)"
_LOOKS = r"(?:[^\w\\]|\\(?!c?ref\b)[a-z]+)*"
_OF = r"(\w+ ){0,3}?(of|for|du|de)\b(?i: (?:the \w+ )?(?:part|item|point)s? (?:\(?\w+\)? )?(?:of|in)\b)?"
_PROVING = r"(Proofs? (of|for)|of|We (will |now |first |next )*(prove|show)|To prove|Let us (now )?prove)\b"
_TITLE = re.compile(rf"{_LOOKS}({_OF})?{_LOOKS}({_NAME})(?P<rest>.*)", re.DOTALL)
_OPENING = re.compile(rf"{_LOOKS}{_PROVING}{_LOOKS}({_NAME})(?P<end>}}*[.:)][.:)}}]*)?")
_LEADING_UP = re.compile(rf"{_PROVING}{_LOOKS}({_NAME}){_LOOKS}$")
_NAMES_NOTHING = re.compile(
    r"\W*((\w+ )?proofs?( sketch)?|sketch( of (the )?proof)?|preuve|solution)?\W*", re.IGNORECASE
)
_UNCLEAR = r"it is unclear which statement this proof belongs to; name it, as in [Proof of Lemma~\ref{...}]"
_MOST_WORDS, _LONGEST = 40, 300


def give_out(proofs: Sequence[Proof], outline: Outline) -> None:
    """Each to its statement. Where a proof is left over, the one before it may have been meant for an earlier one."""
    unnamed: Proof | None = None
    for proof in proofs:
        named = _owners(proof, outline)
        if owner := next(iter(named), proof.nearest):
            owner.proofs.append(proof)
        else:
            outline.stray_proofs.append(proof)
            outline.remarks.append(Unread(proof.start, _UNCLEAR))
            if unnamed and proof.heading is None and not proof.title:
                unnamed.doubt = _UNCLEAR
        unnamed = None if named else proof


def _owners(proof: Proof, outline: Outline) -> list[Passage]:
    """The statements that it names. If that leaves its statement uncertain, the proof gets a doubt."""
    marked = outline.cited_in([token for token in proof.tokens if token.inside(r"\proves")])
    title = spelled(proof.title)
    in_title = _in_a_title(title, outline)
    in_opening = _in_the_opening(proof, outline)
    named = [*marked, *in_title, *in_opening]
    if not named:
        leading_up = _LEADING_UP.search(spelled(proof.text)[-_LONGEST:])
        named = _named(leading_up, outline) or _in_a_title(spelled(proof.heading or []), outline)
    is_interrupted = proof.heading is not None or any(token.text.isalpha() for token in proof.text)
    has_odd_title = not in_title and not marked and not _NAMES_NOTHING.fullmatch(re.sub(r"\\[a-z]+", "", title))
    if len(set(named)) > 1 or has_odd_title or (not named and is_interrupted):
        proof.doubt = _UNCLEAR
    return named


def _in_a_title(title: str, outline: Outline) -> list[Passage]:
    """The first statement that it names, and any others. In "Proof using Lemma 2" there is none."""
    found = _TITLE.match(title[:_LONGEST])
    if not found or re.search(r"\b(using|by|via|from|with)\b", title[: found.start("rest")], re.IGNORECASE):
        return []
    others = (each for other in re.finditer(_NAME, found["rest"]) for each in _named(other, outline))
    return [*first, *others] if (first := _named(found, outline)) else []


def _in_the_opening(proof: Proof, outline: Outline) -> list[Passage]:
    """Words that only name the statement are taken out of the proof, since they have been understood."""
    opening = proof.tokens[:_MOST_WORDS]
    found = _OPENING.match(spelled(opening))
    named = _named(found, outline)
    if found and named and found["end"]:
        length = next(count for count in range(len(opening) + 1) if len(spelled(opening[:count])) >= found.end())
        del proof.tokens[:length]
    return named


def _named(found: re.Match[str] | None, outline: Outline) -> list[Passage]:
    """By its label, or by its number as it was typed."""
    candidates: Sequence[Passage | None] = []
    if found and found["label"]:
        candidates = [outline.homes.get(found["label"])]
    elif found and found["kind"]:
        wanted = (found["kind"], found["number"])
        candidates = [each for each in outline.statements if (each.heading, spelled(each.number)) == wanted]
    return [each for each in candidates if each and each.asserts]
