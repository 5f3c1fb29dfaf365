"""The text of a draft for a paper: one entry for each statement, with its source beside it."""

import re
import textwrap
from collections.abc import Sequence

from auditor.claims.claim import Claim
from auditor.tex.reading import ReadPaper, opening_of
from auditor.tex.source.passages import Passage

_WIDTH, _MOST_LINES, _OPENING = 118, 40, 60

_HEAD = '''"""The statements of a paper. Run `auditor check` on this file, then open reports/index.html.

Each entry reads its statement from the LaTeX whenever it runs. A counterexample is only a question until you confirm
the reading, and so is a proof of a statement whose words are not plain. To confirm a reading, remove the # before it.
To add a premise, write given=r"x > 0". To fill in an entry, write holds=... too.
"""

from auditor import Manuscript

# What the paper's own symbols stand for, as in r"V^\\star_h(s)": optimal_value, r"H": horizon or r"a/bc": r"a/(bc)".
notation = {}
'''


def opening_lines(path: str, *, is_new: bool) -> str:
    """For a draft that has no `Manuscript` of this paper yet."""
    return (_HEAD if is_new else "\nfrom auditor import Manuscript  # noqa: E402\n\nnotation = {}\n") + (
        f"\npaper = Manuscript({quoted(path)}, notation)\n"
    )


def entry_of(paper: ReadPaper, variable: str, passage: Passage, claims: Sequence[Claim]) -> str:
    whole, excerpt = claims[0], paper.excerpt_of(passage)
    title = f" ({excerpt.title})" if excerpt.title else ""
    comments = [f"{excerpt.name}{title}, in {passage.start.file.name}", *(f"  {each}" for each in _source(passage))]
    if whole.quantifier.is_unchecked and passage.asserts:
        comments.append(whole.reading)
    if whole.source and whole.source.doubts:
        comments.append(f"It waits for confirmation. {whole.source.doubts[0]}.")
    key = quoted(passage.labels[0]) if passage.labels else f"begins={quoted(_opening(paper, passage))}"
    arguments = [quoted(whole.id), key]
    readings = [quoted(each.source.confirmation) for each in claims if each.source and each.source.unconfirmed]
    offered = [f"# confirmed={readings[0]},"] if len(readings) == 1 else []
    offered += ["confirmed=[", *(f"    # {each}," for each in readings), "],"] if len(readings) > 1 else []
    offered += ["# holds=..., given=[...],"] if whole.quantifier.is_unchecked and passage.asserts else []
    call = f"{variable}.claim({', '.join(arguments)})"
    if offered or len(call) > _WIDTH:
        call = "\n    ".join([f"{variable}.claim(", *(f"{each}," for each in arguments), *offered]) + "\n)"
    return "\n" + "".join(f"# {line}\n" for each in comments for line in _wrapped(each)) + call + "\n"


def quoted(text: str) -> str:
    """As a Python string, and a raw one if that spares backslashes."""
    if text.isprintable() and '"' not in text and not text.endswith("\\"):
        return "r" * ("\\" in text) + f'"{text}"'
    return repr(text)


def _wrapped(line: str) -> list[str]:
    printable = "".join(each if each.isprintable() else " " for each in line)
    return textwrap.wrap(printable, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def _source(passage: Passage) -> list[str]:
    """As she typed it, without its first and last command and her comments."""
    start, end = passage.start, passage.end
    if not end or end.file is not start.file or end.offset <= start.offset:
        return [opening_of(passage)[: _WIDTH * _MOST_LINES]]
    text = re.sub(r"(?<!\\)%.*", "", start.file.text[start.offset : end.offset])
    text = re.sub(r"^\\begin\s*\{[^{}]*\}(\s*\[[^\]\n]*\])?|\\(label|lean|uses)\{[^{}]*\}|\\leanok", "", text)
    lines = list(filter(None, map(str.strip, text.split("\n"))))
    return [*lines[:_MOST_LINES], *["..."] * (len(lines) > _MOST_LINES)]


def _opening(paper: ReadPaper, passage: Passage) -> str:
    """Enough of it that no other statement begins so."""
    own, others = opening_of(passage), [opening_of(each) for each in paper.outline.statements if each is not passage]
    length = _OPENING
    while length < len(own) and any(each.startswith(own[:length]) for each in others):
        length += _OPENING // 2
    return own[: found if (found := own.find(" ", length)) > 0 else None].rstrip("\\ ") or " "
