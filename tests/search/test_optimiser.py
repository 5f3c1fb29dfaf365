"""The optimiser and the shrinker, on a space of lists whose answers are known."""

import math

import pytest

from auditor.mdp.draws import pick
from auditor.search.optimiser import Effort, optimise
from auditor.search.shrinker import shrink
from auditor.search.space import Growth, Tried


class Lists:
    """Up to four digits are drawn. Only moves change them past 9, and only growth makes the list longer."""

    def draw(self, draw):
        return tuple(draw(0, 9) for _ in range(draw(1, 4)))

    def move(self, case, draw):
        place = draw(0, len(case) - 1)
        return (*case[:place], case[place] + pick(draw, [1, -1]), *case[place + 1 :])

    def grow(self, case):
        return [Growth([1, 4, 16, 64, 256], lambda times: case * times)]

    def shrink(self, case):
        for place, number in enumerate(case):
            before, after = case[:place], case[place + 1 :]
            yield [before + after, (*before, number // 2, *after), (*before, number - 1, *after)]

    def size(self, case):
        return len(case), sum(map(abs, case))

    def key(self, case):
        return case


def above(measure, limit, premise=bool, seen=None):
    def attempt(case):
        if seen is not None:
            seen.append(case)
        return Tried(case, None, measure(case) / limit - 1, measure(case) > limit) if premise(case) else None

    return attempt


@pytest.mark.parametrize(
    ("attempt", "stage"),
    [
        (above(max, 40), {"moved_starts": 1, "moves": 150}),
        (above(len, 100), {"grown_starts": 1}),
        (above(len, 5, premise=lambda case: len(case) > 4), {"grown_starts": 1}),
        (above(max, 40), {"rounds": [lambda tried: [tuple(10 * n for n in found.case) for found in tried]]}),
        (above(sum, 33), {"redraws": 300}),
    ],
    ids=["moves", "growth", "growth to a premise", "rounds", "choices"],
)
def test_each_stage_finds_what_drawing_alone_does_not(attempt, stage):
    assert not any(tried.fails for tried in optimise(Lists(), attempt, Effort(draws=20), seed=1))
    *others, last = optimise(Lists(), attempt, Effort(draws=20, **stage), seed=1)
    assert last.fails
    assert not any(tried.fails for tried in others)


def test_no_case_is_tried_or_listed_twice():
    seen = []
    effort = Effort(draws=100, redraws=100, grown_starts=2, moved_starts=2, moves=50, grown_summits=1)
    tried = optimise(Lists(), above(min, math.inf, seen=seen), effort, seed=0)
    assert [found.case for found in tried] == seen == list(dict.fromkeys(seen))


def test_the_shrinker_reaches_the_least_case_and_keeps_to_its_tries():
    def attempt(case):
        seen.append(case)
        return Tried(case, None, 0, len(case) > 1 and max(case) > 37)

    seen = []
    failing = attempt((5, 900, 12, 700, 3))
    assert sorted(shrink(Lists(), attempt, failing, 500).case) == [0, 38]
    seen.clear()
    assert shrink(Lists(), attempt, failing, 3).fails
    assert len(seen) == 3
