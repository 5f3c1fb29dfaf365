"""A step mostly changes a few small parts. It is far easier to compare those first, and then to derive the line."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

from auditor.logic.formulas import Formula, substitution, summands
from auditor.logic.sorts import REAL
from auditor.tactics.matching import parts
from auditor.tex.formulas import symbols
from auditor.tex.formulas.atoms import Atom, Row, outermost, split
from auditor.tex.lines.context import Fact
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.meaning.terms import terms_of, without_common_terms
from auditor.tex.lines.meaning.trees import HOLE, OVER_A_RANGE
from auditor.tex.lines.question import EFFORT, Question
from auditor.tex.source.tokens import Unread

MOST_PAIRS = 5

_BINDERS = (*OVER_A_RANGE, symbols.EXPECTATION)


def derived_by_parts(question: Question, read: Callable[[Row], Reading]) -> list[Fact] | None:
    """The facts from which each part compares with its partner, if the line follows from that."""
    if question.line.sign.text not in ("=", r"\le", r"\ge") or not question.line.is_displayed:
        return None
    with suppress(Unread, ValueError):
        left, right = split(without_common_terms(question.line.row), "RELATION")
        for rows in _ways(left, question.line.sign, right):
            if (used := _derived_from_parts(question, list(map(read, rows)))) is not None:
                return used
    return _through_a_bound(question, question.goal)


def _derived_from_parts(question: Question, pairs: Sequence[Reading]) -> list[Fact] | None:
    goal = question.goal.formula
    if any(pair.formula is goal or question.choice_for(pair).counterexample for pair in pairs):
        return None
    used = question.derivation_given([pair.formula for pair in pairs], goal)
    for pair in pairs:
        if used is None or (facts := _through_a_bound(question, pair) or question.derivation(pair)) is None:
            return None
        used += facts
    return used


def _through_a_bound(question: Question, reading: Reading) -> list[Fact] | None:
    """A letter that bounds a sum is put in last. Before that, the sum can be compared with the line's own."""
    goal, chosen = reading.formula, question.choice_for(reading).facts
    if all(part.op != "sum" for part in parts(goal)):
        return None
    for bound in (fact for fact in question.all_facts if fact in chosen or fact.statement.free <= goal.free):
        step, others = _with_the_sum_of(bound.statement, goal), [fact for fact in chosen if fact is not bound]
        if step is not None and not question.examples_of(others).breaks(step):
            last = question.derivation_given([step], goal, [bound])
            first = None if last is None else question.derived_from(others, step, EFFORT)
            return None if first is None or last is None else [*first, *last]
    return None


def _with_the_sum_of(bound: Formula, goal: Formula) -> Formula | None:
    """The goal with a sum in the place of a variable, if a fact only compares those two, and the goal lacks the sum."""
    terms = dict(summands(bound.args[0])) if bound.op == "nonnegative" else {}
    if sorted((term.op, times) for term, times in terms.items()) != [("sum", -1), ("variable", 1)]:
        return None
    total, letter = sorted(terms, key=attrgetter("op"))
    is_new = letter in goal.free and letter.sort == REAL and total not in parts(goal)
    return substitution({letter: total})(goal) if is_new else None


def _ways(left: Row, sign: Atom, right: Row) -> Iterator[list[Row]]:
    """Term by term, and then as a whole. Each comparison is made inside the sums and means that its sides share."""
    own, others = terms_of(left), terms_of(right)
    if sign.text != "=" and 2 <= len(own) == len(others) <= MOST_PAIRS:
        yield [(*one, sign, *other) for one, other in zip(own, others, strict=True)]
    holed = _with_a_hole(left, sign, right)
    if holed and any(atom.text in _BINDERS for row in _outside_the_hole(holed) for atom in row):
        yield [(*holed, sign, Atom("NUMBER", "0", sign.at))]


def _with_a_hole(left: Row, sign: Atom, right: Row) -> Row:
    """What two rows share, around the smallest whole part in which they differ."""
    start = next((place for place, (one, other) in enumerate(zip(left, right, strict=False)) if one != other), None)
    if start is None:
        return ()
    one, other = left[start], right[start]
    if left[start + 1 :] == right[start + 1 :] and one.text == other.text == r"\sqrt" and one.sup == other.sup:
        inner = _with_a_hole(one.parts[0], sign, other.parts[0])
        return (*left[:start], replace(one, parts=(inner, *one.parts[1:])), *left[start + 1 :]) if inner else ()
    for opening in (place for place in reversed(range(start)) if left[place].kind == "OPEN"):
        own, others = (_inside(row, opening) for row in (left, right))
        after = left[opening + 1 + len(own) :]
        if opening + len(own) >= start - 1 and own != others and after == right[opening + 1 + len(others) :]:
            return (*left[: opening + 1], *_after_the_binders(own, sign, others), *after)
    return _after_the_binders(left, sign, right)


def _after_the_binders(left: Row, sign: Atom, right: Row) -> Row:
    is_one_term = all(atom.kind != "SIGN" or place == 0 for row in (left, right) for place, atom in outermost(row))
    ends = (place + 1 for place, atom in outermost(left) if atom.text in _BINDERS and is_one_term)
    shared = max((end for end in ends if left[:end] == right[:end]), default=0)
    return *left[:shared], Atom("OTHER", HOLE, sign.at, (left[shared:], (sign,), right[shared:]))


def _inside(row: Row, opening: int) -> Row:
    level = 0
    for place in range(opening, len(row)):
        level += (row[place].kind == "OPEN") - (row[place].kind == "CLOSE")
        if level == 0:
            return row[opening + 1 : place]
    return row[opening + 1 :]


def _outside_the_hole(row: Row) -> Iterator[Sequence[Atom]]:
    yield row
    for atom in row:
        for part in atom.parts if atom.text != HOLE else ():
            yield from _outside_the_hole(part)
