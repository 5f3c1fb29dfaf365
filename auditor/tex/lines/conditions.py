"""A line that fails only where a symbol is negative or too small lacks a side condition, and is not accused."""

from collections.abc import Iterable, Iterator

from auditor.logic.sorts import INTEGER
from auditor.tex.lines.context import Fact
from auditor.tex.lines.meaning.reader import Mention, throughout
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.question import SMALL_EFFORT, Question, uses_of
from auditor.tex.lines.results import Decision

MOST_NEEDS = 2

_SIZES = (*"HKSATNLndtk", r"\iota")


def with_a_side_condition(question: Question) -> Decision | None:
    """`needs` if the line follows with one or two plain bounds, and `open` if no example with those breaks it."""
    goal = question.goal.formula
    choices = list(_bounds(question.goal))
    if question.line.sign.text == "=" or not any(_is_saved_by(own, question) for own in (choices[-1], choices[0])):
        return None
    for bounds in (own for own in choices if _is_saved_by(own, question)):
        facts = [*question.facts, *bounds]
        if question.goal.doubts or question.goal.vectors or any(fact.statement is goal for fact in bounds):
            return Decision(status="open")
        used = question.derived_from(facts, goal, SMALL_EFFORT) or []
        needed = dict.fromkeys(str(fact.source) for fact in used if fact in bounds)
        if not 0 < len(needed) <= MOST_NEEDS:
            return Decision(status="open")
        others = [fact for fact in used if fact not in bounds]
        return Decision(status="needs", needs=", ".join(needed), uses=uses_of(others))
    return None


def holds_for_small_values(question: Question) -> bool:
    """Whether no example breaks an inequality if all but its sizes are in [0, 1], as rates and rewards often are."""
    sizes, others = _sizes_and_others(question.goal)
    bounds = [*_compared(sizes, r"\ge", 1), *_compared(others, r"\ge", 0), *_compared(others, r"\le", 1)]
    return question.line.sign.text != "=" and _is_saved_by(bounds, question)


def _is_saved_by(bounds: list[Fact], question: Question) -> bool:
    facts, goal = [*question.facts, *bounds], question.goal.formula
    if question.counterexample and question.counterexample.also_meeting([fact.statement for fact in facts], goal):
        return False
    examples = question.examples_of(facts)
    return examples.are_met and not examples.breaks(goal) and examples.hold(goal)


def _sizes_and_others(goal: Reading) -> tuple[list[Mention], list[Mention]]:
    named = [mention for mention in goal.mentions if mention.name]
    sizes = [own for own in named if own.name and (own.value.sort == INTEGER or own.name.letter in _SIZES)]
    return sizes, [mention for mention in named if mention not in sizes]


def _bounds(goal: Reading) -> Iterator[list[Fact]]:
    """That every unknown is at least 0, and then that every size is at least 1, 2 or 3."""
    sizes, others = _sizes_and_others(goal)
    for least in range(4 if sizes else 1):
        yield [*_compared(others, r"\ge", 0), *_compared(sizes, r"\ge", least)]


def _compared(mentions: Iterable[Mention], sign: str, limit: int) -> list[Fact]:
    return [
        Fact(
            throughout(own.ranges, own.value >= limit if sign == r"\ge" else own.value <= limit),
            f"{own.name.latex} {sign} {limit}",
        )
        for own in mentions
        if own.name
    ]
