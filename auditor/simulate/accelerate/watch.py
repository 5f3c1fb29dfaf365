"""The watch: a relation about the counts is not looked at for as long as bounds show that it cannot become true.

Unlike skip-ahead it draws nothing, and changes no result.
"""

import math
from collections.abc import Iterable, Mapping

from auditor.simulate.accelerate.drift import Drift, Leeway
from auditor.simulate.compile.phase import Phase
from auditor.terms import canonical
from auditor.terms.axes import CELL, EDGE, PAIR, Axis
from auditor.terms.canonical import Term, where
from auditor.terms.expressions import lower
from auditor.terms.intervals import NoBounds
from auditor.theory import quantities as q
from auditor.theory.conditions import all_of
from auditor.theory.run_state import ARRIVALS, COUNTS, EPISODE, REWARD_TOTAL, VISITS, changes_only_with

NEVER = math.inf

# Bounds cost about four looks, so they are tried at most once in this many episodes.
PATIENCE = 8
# At a boldness of 1, a count N may grow by GROWTH N + ROOM sqrt(N), and stray from its expectation by STRAY sqrt(N).
GROWTH = 1 / 8
ROOM = 4
STRAY = 2
# The boldness is multiplied by the first of these when the bounds show calm, and by the second when they do not.
BOLDER = 9 / 8
WARIER = 1 / 2
LEAST_BOLDNESS = 1 / 1024

AWAKE = canonical.variable("awake", Axis.EPISODE)
_NEXT_TRY = canonical.variable("next try", Axis.EPISODE)
_BOLDNESS = canonical.variable("boldness", Axis.EPISODE)
# The limits within which the last bounds hold, and where the counts stood when they were worked out.
_ASLEEP_UNTIL = canonical.variable("asleep until", Axis.EPISODE)
_MOST_VISITS = canonical.variable("most visits", PAIR | Axis.EPISODE)
_STRAY = canonical.variable("stray", PAIR | Axis.EPISODE)
_REWARD_ERROR_THEN = canonical.variable("reward error then", PAIR | Axis.EPISODE)
_ARRIVAL_ERROR_THEN = canonical.variable("arrival error then", EDGE | Axis.EPISODE)

_ARRIVAL_ERROR = ARRIVALS - lower(q.probability) * VISITS
_REWARD_ERROR = REWARD_TOTAL - lower(q.reward) * VISITS
_REWARD_RANGE = lower(q.largest_reward - q.least_reward)


def first_episode(truth: Term) -> Term:
    """The first episode in which a relation has held, or `NEVER`."""
    return canonical.over("running", "min", where(truth, EPISODE, NEVER))


def is_about_counts(term: Term) -> bool:
    return changes_only_with(term, {EPISODE, *COUNTS})


def relations_in(monitors: Iterable[Term]) -> dict[Term, Term]:
    """Each `first_episode` that can be left to the watch and is costly enough to be worth it, with its relation."""
    firsts = filter(_is_first_episode, canonical.walk(*monitors))
    return {first: _relation(first) for first in firsts if _can_sleep(_relation(first))}


def phases(watched: Mapping[Term, Term], given: frozenset[Term]) -> list[Phase]:
    """The phases that keep the ``watched`` terms up to date: wake if need be, look, and try to sleep again."""
    boldness = where(_BOLDNESS > 0, _BOLDNESS, 1)
    root = canonical.apply("sqrt", VISITS)
    span = canonical.apply("floor", boldness * (EPISODE * GROWTH))
    room = canonical.apply("floor", boldness * (VISITS * GROWTH + root * ROOM))
    stray = boldness * root * STRAY
    drift = Drift(span, room, _leeway(stray))
    calm = all_of((first < NEVER) | ~drift.of(truth).high for first, truth in watched.items())
    bolder = canonical.extreme("min", [boldness * BOLDER, 1])
    warier = canonical.extreme("max", [boldness * WARIER, LEAST_BOLDNESS])
    bounded = {
        _MOST_VISITS: VISITS + room,
        _STRAY: stray,
        _ARRIVAL_ERROR_THEN: _ARRIVAL_ERROR,
        _REWARD_ERROR_THEN: _REWARD_ERROR,
        _ASLEEP_UNTIL: where(calm, EPISODE + span, 0),
        _BOLDNESS: where(calm, bolder, warier),
        _NEXT_TRY: EPISODE + PATIENCE,
    }
    return [
        Phase(((AWAKE, _is_out_of_bounds()),)),
        Phase(tuple((first, first) for first in watched), given=given, only_if=AWAKE > 0),
        Phase(tuple(bounded.items()), given=frozenset(watched), only_if=(AWAKE > 0) & (EPISODE >= _NEXT_TRY)),
    ]


def _leeway(stray: Term) -> Leeway:
    return Leeway(stray * canonical.apply("sqrt", lower(q.probability)), stray * _REWARD_RANGE)


def _is_out_of_bounds() -> Term:
    """That the run has left the limits of the last bounds. A sure reward strays only by rounding, and is left out."""
    leeway = _leeway(_STRAY)
    excesses = [
        VISITS - _MOST_VISITS,
        abs(_ARRIVAL_ERROR - _ARRIVAL_ERROR_THEN) - leeway.arrivals,
        where(_REWARD_RANGE > 0, abs(_REWARD_ERROR - _REWARD_ERROR_THEN) - leeway.rewards, 0),
        EPISODE - _ASLEEP_UNTIL,
    ]
    return canonical.extreme("max", [canonical.over_cells("max", excess) for excess in excesses]) > 0


def _relation(first: Term) -> Term:
    return first.args[0].args[0]


def _is_first_episode(term: Term) -> bool:
    return term.op == "running" and term.args[0].op == "where" and term is first_episode(_relation(term))


def _can_sleep(truth: Term) -> bool:
    if not is_about_counts(truth) or not any(part.axes & CELL and not part.is_static for part in canonical.walk(truth)):
        return False
    try:
        Drift(_ASLEEP_UNTIL, _MOST_VISITS).of(truth)
    except NoBounds:
        return False
    return True
