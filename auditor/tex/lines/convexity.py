"""What the words "convex", "strongly convex" and "smooth" say of a function, at the points where a line has it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, permutations
from typing import NamedTuple

from auditor.tex.formulas.atoms import Atom, latex, rows_in
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.spelling import GRADIENT, first_bracket, row_from
from auditor.tex.statements.pieces import Piece

MOST_POINTS = 3
REACH = 6
"""The function stands within so many words of what is said of it."""

_BOUNDS = {"convex": r"\ge", "strongly": r"\ge", "stronglyconvex": r"\ge", "smooth": r"\le"}
_LETTERS = ("f", "F", r"\ell", "L", "J", "R", "h", r"\psi", r"\Phi", r"\phi")
_DENYING = {"not", "non", "if", "necessarily", "nor"}


class Curvature(NamedTuple):
    """That the function with a ``letter`` lies on one side of its tangent, plus a square times a ``constant``."""

    letter: str
    sign: str
    constant: str


def curvatures_in(pieces: Sequence[Piece]) -> Iterator[Curvature]:
    """From "f is convex", "an L-smooth function f" and the like."""
    words = [piece for piece in pieces if piece.text != "-"]
    for place, word in enumerate(words):
        if word.text not in _BOUNDS or not place or words[place - 1].text in (*_DENYING, "strongly"):
            continue
        before = words[place - 1].row
        has_a_constant = word.text != "convex" and len(before) == 1
        if (has_a_constant or word.text == "convex") and (name := _described(words, place - has_a_constant)):
            yield Curvature(name.text, _BOUNDS[word.text], latex(before) if has_a_constant else "")


def _described(words: Sequence[Piece], place: int) -> Atom | None:
    """The function before an "is", or else the one after the word "function"."""
    before, after = words[max(place - REACH, 0) : place], words[place : place + REACH]
    subjects = [name for name, verb in pairwise(before) if verb.text in ("is", "be", "are")]
    objects = [name for noun, name in pairwise(after) if noun.text.startswith("function")]
    names = (piece.row[0] for piece in (*subjects[::-1], *objects) if piece.row)
    return next((name for name in names if name.text in _LETTERS), None)


def of_the_tangents(line: Relation, curvatures: Sequence[Curvature]) -> Iterator[Relation]:
    """The bound by the tangent at each point where the line has the gradient, at each other point."""
    for letter, sign, constant in curvatures:
        for function, points in _points(line, letter).items():
            for here, there in permutations(list(points)[:MOST_POINTS], 2):
                if not points[here]:
                    continue
                step = f"({there}) - ({here})"
                bound = rf"{function}({here}) + \langle {GRADIENT} {function}({here}), {step} \rangle"
                bound += rf" + \frac{{{constant}}}{{2}} \|{step}\|^2" if constant else ""
                name = "smoothness" if sign == r"\le" else "strong convexity" if constant else "convexity"
                row = row_from(f"{function}({there}) {sign} {bound}", line.at)
                relation = Relation(row, "assumption", is_displayed=False, convention=name)
                relation.chain = [relation]
                yield relation


def _points(line: Relation, letter: str) -> dict[str, dict[str, bool]]:
    """For each function with a letter, its arguments in a line, and whether the line has the gradient there."""
    found: dict[str, dict[str, bool]] = {}
    for row in rows_in(line.row):
        for place, atom in enumerate(row):
            call = first_bracket(tuple(row[place + 1 :]))
            if atom.text in (letter, f"{GRADIENT} {letter}") and latex(call[:1]) == "(":
                points = found.setdefault(replace(atom, text=letter).latex, {})
                points[latex(call[1:-1])] = points.get(latex(call[1:-1]), False) or atom.text != letter
    return found
