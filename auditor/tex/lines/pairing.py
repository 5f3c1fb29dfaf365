"""An inequality whose sides have as many terms is often meant term by term, and is then far easier to derive so."""

from collections.abc import Callable

from auditor.tex.formulas.atoms import Row, split
from auditor.tex.lines.context import Fact
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.meaning.terms import terms_of, without_common_terms
from auditor.tex.lines.question import SMALL_EFFORT, Question
from auditor.tex.source.tokens import Unread

MOST_PAIRS = 5


def derived_term_by_term(question: Question, read: Callable[[Row], Reading]) -> list[Fact] | None:
    """The facts from which each term is at most its partner, if the line follows from that."""
    line = question.line
    if question.fails_at_an_example:
        return None
    try:
        left, right = map(terms_of, split(without_common_terms(line.row), "RELATION"))
        if len(left) != len(right) or line.sign.text not in (r"\le", r"\ge"):
            return None
        pairs = [read((*one, line.sign, *other)) for one, other in zip(left, right, strict=True) if one != other]
    except (Unread, ValueError):
        return None
    if not 2 <= len(pairs) <= MOST_PAIRS or any(map(question.fails_in_the_form, pairs)):
        return None
    if question.derived_from([Fact(pair.formula, "") for pair in pairs], question.goal.formula, SMALL_EFFORT) is None:
        return None
    used: list[Fact] = []
    for pair in pairs:
        if (facts := question.derivation(pair)) is None:
            return None
        used += facts
    return used
