"""The random choices behind a case, as a space of their own. Through it, whatever can be drawn can move and shrink."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeAlias

from auditor.mdp.draws import Draw, pick
from auditor.search.space import Attempt, C, Growth, R, Space, Tried

Choices: TypeAlias = tuple[int, ...]
"""Each is counted from the least value that it could have had."""

_ANY_CHOICE = 2**20


def recording(draw: Draw, choices: list[int]) -> Draw:
    """Draw as ``draw`` does, and append each choice to the list."""

    def recorded(low: int, high: int) -> int:
        value = draw(low, high)
        choices.append(value - low)
        return value

    return recorded


def replaying(choices: Sequence[int]) -> Draw:
    """Make these choices again, and the simplest ones once they run out."""
    remaining = iter(choices)
    return lambda low, high: low + next(remaining, 0) % (high - low + 1)


@dataclass(frozen=True)
class ChoiceSpace(Generic[C, R]):
    """The choices from which another ``space`` draws its cases."""

    space: Space[C]
    attempt_case: Attempt[C, R]

    def attempt_drawn(self, draw: Draw) -> Tried[Choices, Tried[C, R]] | None:
        choices: list[int] = []
        tried = self.attempt_case(self.space.draw(recording(draw, choices)))
        return None if tried is None else lifted(replace(tried, choices=tuple(choices)))

    def attempt(self, choices: Choices) -> Tried[Choices, Tried[C, R]] | None:
        return self.attempt_drawn(replaying(choices))

    def draw(self, draw: Draw) -> Choices:
        choices: list[int] = []
        self.space.draw(recording(draw, choices))
        return tuple(choices)

    def move(self, case: Choices, draw: Draw) -> Choices | None:
        if not case:
            return None
        choices = list(case)
        for _ in range(pick(draw, [1, 1, 2])):
            place = draw(0, len(choices) - 1)
            choices[place] += pick(draw, [1, -1, draw(0, _ANY_CHOICE)])
        return tuple(choices)

    def grow(self, case: Choices) -> Iterable[Growth[Choices]]:
        return ()

    def shrink(self, case: Choices) -> Iterator[list[Choices]]:
        for place, choice in enumerate(case):
            lower = sorted({0, choice // 2, choice - 1} - {choice, -1})
            yield [(*case[:place], value, *case[place + 1 :]) for value in lower]

    def size(self, case: Choices) -> tuple[float, ...]:
        return len(case), *case

    def key(self, case: Choices) -> Choices:
        return case


def lifted(tried: Tried[C, R]) -> Tried[Choices, Tried[C, R]]:
    """A case that was drawn, as a case of its `ChoiceSpace`."""
    assert tried.choices is not None
    return Tried(tried.choices, tried, tried.score, tried.fails, tried.is_informative)
