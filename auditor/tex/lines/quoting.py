"""A relation as its author typed it, with the macros unexpanded."""

import re

from auditor.tex.formulas.atoms import Row, latex, rows_in
from auditor.tex.lines.relations import Relation

_SIZE_OR_DIGITS = re.compile(r"(\\(left|[bB]igg?l?)\s*|[\d.]+)$")
_LAST_TOKEN = re.compile(r"\\(math[a-z]+|hat|bar|tilde) +\w|\\[A-Za-z]+|[A-Za-z]+|\\?.", re.DOTALL)
_LAYOUT = re.compile(r"(?<!\\)%.*|\\\\|(?<!\\)&|\\(nonumber|notag)\b|\\label\{[^}]*\}")
_LONGEST_PREFIX = 16


def as_typed(relation: Relation) -> str:
    """One that has no place in the source, or that a single macro makes, is given as it was read."""
    source, sign = relation.at.file.text, relation.at.offset
    left, right = (_span(side, relation) for side in relation.sides)
    if left is None or right is None or not left[0] < sign < right[0]:
        return relation.tex
    typed = _LAST_TOKEN.match(source, sign)
    is_plain = relation.sign.text.startswith("\\") and not relation.at.depth
    parts = [source[slice(*left)], typed[0] if typed and is_plain else relation.sign.text, source[slice(*right)]]
    return " ".join(_LAYOUT.sub(" ", "\n".join(parts)).split())


def _span(side: Row, relation: Relation) -> tuple[int, int] | None:
    """From the first of its tokens to the last, with all the braces that those open or close."""
    file = relation.at.file
    offsets = [atom.at.offset for row in rows_in(side) for atom in row if atom.at.file is file]
    last = _LAST_TOKEN.match(file.text, max(offsets)) if offsets and latex(side) else None
    if last is None:
        return None
    start, stop = min(offsets), last.end()
    if prefix := _SIZE_OR_DIGITS.search(file.text, max(start - _LONGEST_PREFIX, 0), start):
        start = prefix.start()
    depth = lowest = 0
    for brace in re.finditer(r"\\.|[{}]", file.text[start:stop]):
        depth += (brace[0] == "{") - (brace[0] == "}")
        lowest = min(lowest, depth)
    for _ in range(-lowest):
        start, depth = max(file.text.rfind("{", 0, start), 0), depth + 1
    while stop < len(file.text) and (depth > 0 or file.text[stop] == "{"):
        depth += (file.text[stop] == "{") - (file.text[stop] == "}")
        stop += 2 if file.text[stop] == "\\" else 1
    return start, stop
