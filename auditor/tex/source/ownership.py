"""Which statement a proof belongs to."""

import re
from collections import defaultdict
from collections.abc import Sequence

from auditor.tex.source.expansion import HEADINGS, REFERENCES
from auditor.tex.source.openings import RESULT
from auditor.tex.source.passages import Outline, Passage, Proof
from auditor.tex.source.tokens import Token, Unread, spelled

_NAME = r"(the\W+)?(\w+\W*){0,2}?\\(c|eq)?ref\{(?P<label>[^{}]*)\}|(?P<kind>[A-Z]\w+)[~ ](?P<number>[A-Z]?[\d.]*\d)"
_LOOKS = r"(?:[^\w\\]|\\(?!c?ref\b)[a-z]+)*"
_OF = r"(\w+ ){0,3}?(of|for|to|du|de)\b(?i: (?:the \w+ )?(?:part|item|point)s? (?:\(?\w+\)? )?(?:of|in)\b)?"
_PROVING = r"(Proofs? (of|for)|of|We (will |now |first |next )*(prove|show)|To prove|Let us (now )?prove)\b"
_TITLE = re.compile(rf"{_LOOKS}({_OF})?{_LOOKS}({_NAME})(?P<rest>.*)", re.DOTALL)
_OPENING = re.compile(rf"{_LOOKS}{_PROVING}{_LOOKS}({_NAME})(?P<end>}}*[.:)][.:)}}]*)?")
_LEADING_UP = re.compile(rf"{_PROVING}{_LOOKS}({_NAME}){_LOOKS}$")
_ANNOUNCING = re.compile(rf"\b(prove|proof of|show|establish)\b[^.$]{{0,50}}?({_NAME})[^.$\\]{{0,20}}{_LOOKS}$")
_LATE_IN_A_TITLE = re.compile(r"\bproof( sketch)? (?=of\b)", re.IGNORECASE)
_NUMBERED = re.compile(rf"\b{RESULT}[~ ][A-Z]?[\d.]*\d")
_POINTING = re.compile(r"\b(?:[Pp]roofs?|proven?|proved)\b(?:[^.$]|\\c?ref\{[^{}]*\}){0,120}")
_THE_RESULT = re.compile(rf"\W*proof of (the|our) (main )?(?P<kind>{RESULT})\W*", re.IGNORECASE)
_NAMES_NOTHING = re.compile(
    r"\W*((\w+ )?proofs?( sketch)?|sketch( of (the )?proof)?|preuve|solution)?\W*", re.IGNORECASE
)
_UNCLEAR = r"it is unclear which statement this proof belongs to; name it, as in [Proof of Lemma~\ref{...}]"
_MOST_WORDS, _LONGEST, _LONGEST_POINTER = 40, 300, 100


def give_out(proofs: Sequence[Proof], outline: Outline) -> None:
    """Each to its statement. Where a proof is left over, the one before it may have been meant for an earlier one."""
    pointers = _pointers(proofs, outline)
    unnamed: Proof | None = None
    left_over = []
    for proof in proofs:
        named = _owners(proof, outline)
        if owner := next(iter(named), None) or _likely_owner(proof, outline, pointers):
            owner.proofs.append(proof)
            is_loose = proof.around is not None and not (proof.start.text in HEADINGS and outline.cited_in(proof.title))
            proof.is_guessed = is_loose or (not named and owner is not proof.nearest)
        elif proof.around is not None and not re.search(rf"\b{RESULT}\b", spelled(proof.title)):
            left_over.append(proof)
        else:
            outline.stray_proofs.append(proof)
            outline.remarks.append(Unread(proof.start, _UNCLEAR))
            if unnamed and proof.heading is None and not proof.title:
                unnamed.doubt = _UNCLEAR
        unnamed = None if named else proof
    for proof in reversed(left_over):
        _put_back(proof)
    for statement in outline.statements:
        statement.proofs = [proof for proof in statement.proofs if not _is_only_a_heading(proof)]


def has_a_name(title: Sequence[Token]) -> bool:
    """Whether it has a reference, or a statement's number."""
    return any(token.inside(*REFERENCES) for token in title) or bool(_NUMBERED.search(spelled(title)))


def _is_only_a_heading(proof: Proof) -> bool:
    """Whether all that stands under it is in environments of its own."""
    return proof.around is not None and not any(token.text.isalnum() for token in proof.tokens)


def _put_back(proof: Proof) -> None:
    """What follows words such as "Proof of concept" is running text after all."""
    assert proof.around is not None
    place = next((place + 1 for place, token in enumerate(proof.around) if token is proof.start), 0)
    proof.around[place:place] = proof.tokens


def _pointers(proofs: Sequence[Proof], outline: Outline) -> dict[str, set[Passage]]:
    """For each label, the statements whose proof is said to stand there, as by "the proof is in Appendix B"."""
    texts = [(statement, spelled(statement.after[:_LONGEST_POINTER])) for statement in outline.statements]
    for proof in proofs:
        if proof.nearest and not proof.title and len(proof.tokens) < _LONGEST_POINTER:
            texts.append((proof.nearest, "Proof " + spelled(proof.tokens)))
    found = defaultdict(set)
    for statement, text in texts:
        for words in _POINTING.findall(text) if statement.asserts else ():
            for label in re.findall(r"\\c?ref\{([^{}]*)\}", words):
                found[label].add(statement)
    return found


def _likely_owner(proof: Proof, outline: Outline, pointers: dict[str, set[Passage]]) -> Passage | None:
    """The statement of a proof that does not name one in so many words. Such a proof already has its doubt."""
    title, is_a_section = spelled(proof.title), proof.start.text in HEADINGS
    announced = _named(_ANNOUNCING.search(spelled(proof.text[-_LONGEST:])), outline)
    titled = _called(title, outline) if title else []
    pointing = next((found for labels in proof.sections if (found := _pointing_to(labels, pointers))), [])
    is_apart = proof.nearest is None or proof.heading is not None
    for candidates in (announced, titled, pointing if is_apart else []):
        if len(candidates) == 1:
            proof.doubt = proof.doubt or (_UNCLEAR if candidates[0] is not proof.nearest else "")
            return candidates[0]
    if is_a_section and proof.nearest:
        by_its_kind = _THE_RESULT.fullmatch(title)
        is_meant = proof.nearest.kind.startswith(by_its_kind["kind"].lower()) if by_its_kind else _says_nothing(title)
        return proof.nearest if is_meant else None
    return None if proof.around is not None and proof.heading is not None else proof.nearest


def _pointing_to(labels: Sequence[str], pointers: dict[str, set[Passage]]) -> list[Passage]:
    return list({statement for label in labels for statement in pointers.get(label, ())})


def _called(title: str, outline: Outline) -> list[Passage]:
    """The statements whose own title comes after "Proof of" in this one."""
    name = re.sub("^(proof)?of(the)?", "", _letters(title))
    results = (statement for statement in outline.statements if statement.title and statement.asserts)
    return [result for result in results if name and _letters(spelled(result.title)).removeprefix("the") == name]


def _letters(text: str) -> str:
    return re.sub(r"\\[a-z]+|\W", "", text.lower())


def _says_nothing(title: str) -> bool:
    return bool(_NAMES_NOTHING.fullmatch(re.sub(r"\\[a-z]+", "", title)))


def _owners(proof: Proof, outline: Outline) -> list[Passage]:
    """The statements that it names. If that leaves its statement uncertain, the proof gets a doubt."""
    marked = outline.cited_in([token for token in proof.tokens if token.inside(r"\proves")])
    title = spelled(proof.title)
    in_title = named_in_title(title, outline)
    in_opening = _in_the_opening(proof, outline)
    named = [*marked, *in_title, *in_opening]
    if not named:
        leading_up = _LEADING_UP.search(spelled(proof.text[-_LONGEST:])[-_LONGEST:])
        named = _named(leading_up, outline) or named_in_title(spelled(proof.heading or []), outline)
    is_interrupted = proof.heading is not None or any(token.text.isalpha() for token in proof.text)
    has_odd_title = not in_title and not marked and not _says_nothing(title)
    if len(set(named)) > 1 or has_odd_title or (not named and is_interrupted):
        proof.doubt = _UNCLEAR
    return named


def named_in_title(title: str, outline: Outline) -> list[Passage]:
    """The first statement that it names, and any others. In "Proof using Lemma 2" there is none."""
    if late := _LATE_IN_A_TITLE.search(title):
        title = title[late.end() :]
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
