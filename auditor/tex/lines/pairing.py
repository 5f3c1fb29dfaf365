"""An inequality whose sides have as many terms is often meant term by term, and is then far easier to derive so."""

from collections.abc import Callable

from auditor.tex.formulas.atoms import Row
from auditor.tex.formulas.syntax import Node, row_of
from auditor.tex.lines.context import Fact
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.meaning.trees import one_tree
from auditor.tex.lines.question import SMALL_EFFORT, Question, breaks, derived_from
from auditor.tex.source.tokens import Unread

MOST_PAIRS = 5


def derived_term_by_term(question: Question, read: Callable[[Row], Reading]) -> list[Fact] | None:
    """The facts from which each term is at most its partner, if the line follows from that."""
    line = question.line
    try:
        left, right = map(_terms, line.sides)
        if len(left) != len(right) or line.sign.text not in (r"\le", r"\ge"):
            return None
        pairs = [read((*one, line.sign, *other)) for one, other in zip(left, right, strict=True) if one != other]
    except Unread:
        return None
    if not 2 <= len(pairs) <= MOST_PAIRS or any(breaks(question.facts, pair.formula) for pair in pairs):
        return None
    if derived_from([Fact(pair.formula, "") for pair in pairs], question.goal.formula, SMALL_EFFORT) is None:
        return None
    used: list[Fact] = []
    for pair in pairs:
        if (facts := question.derivation(pair)) is None:
            return None
        used += facts
    return used


def _terms(side: Row) -> list[Row]:
    """Each with its sign."""
    tree = one_tree(side)
    terms: list[Row] = [()]
    for part in tree.children if tree.kind == "sum" else [tree]:
        terms[-1] += row_of(part)
        terms += [()] if isinstance(part, Node) else []
    return terms[:-1]
