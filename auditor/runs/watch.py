"""The watch: a relation about the counts is not looked at for as long as bounds show that it cannot become true.

Unlike skip-ahead it draws nothing, and changes no result.
"""

import math
from collections.abc import Iterable, Mapping

from auditor.algebra import terms
from auditor.algebra.conditions import all_of
from auditor.algebra.intervals import NoBounds
from auditor.algebra.terms import CELL, PAIR, Axis, Term, where
from auditor.runs.drift import Drift
from auditor.runs.run_state import COUNTS, EPISODE, VISITS, changes_only_with
from auditor.runs.stage import Stage

NEVER = math.inf

# Bounds cost about three looks, so they are tried at most once in this many episodes.
PATIENCE = 8
# Sampling errors shrink with the root of a count, so a pair gets room for a multiple of that. The multiple adapts.
GROWTH, RETREAT, LEAST_MULTIPLE, MOST_MULTIPLE = 1 + 1 / 64, 5 / 8, 1 / 64, 1024
LONGEST_SHARE = 1 / 128

_AWAKE, _ASLEEP_UNTIL, _NEXT_TRY, _MULTIPLE = (
    terms.variable(name, Axis.EPISODE) for name in ("awake", "asleep until", "next try", "multiple")
)
_MOST_VISITS = terms.variable("most visits", PAIR | Axis.EPISODE)


def first_episode(truth: Term) -> Term:
    """The first episode in which a relation has held, or `NEVER`."""
    return terms.over("running", "min", where(truth, EPISODE, NEVER))


def is_about_counts(term: Term) -> bool:
    return changes_only_with(term, {EPISODE, *COUNTS})


def relations_in(monitors: Iterable[Term]) -> dict[Term, Term]:
    """Each `first_episode` that can be left to the watch and is dear enough to be worth it, with its relation."""
    firsts = filter(_is_first_episode, terms.walk(*monitors))
    return {first: _relation(first) for first in firsts if _can_sleep(_relation(first))}


def stages(watched: Mapping[Term, Term], given: frozenset[Term]) -> list[Stage]:
    """They keep the tables of the ``watched`` terms up to date."""
    multiple, span = where(_MULTIPLE > 0, _MULTIPLE, 1), EPISODE * LONGEST_SHARE
    room = terms.apply("floor", multiple * terms.apply("sqrt", VISITS))
    drift = Drift(span, room)
    calm = all_of((first < NEVER) | ~drift.of(truth).high for first, truth in watched.items())
    grown = terms.extreme("min", [multiple * GROWTH, MOST_MULTIPLE])
    bounded = {
        _MOST_VISITS: VISITS + room,
        _ASLEEP_UNTIL: where(calm, EPISODE + span, 0),
        _MULTIPLE: where(calm, grown, terms.extreme("max", [multiple * RETREAT, LEAST_MULTIPLE])),
        _NEXT_TRY: EPISODE + PATIENCE,
    }
    overrun = terms.over_cells("max", VISITS - _MOST_VISITS) > 0
    return [
        Stage(((_AWAKE, overrun | (EPISODE > _ASLEEP_UNTIL)),)),
        Stage(tuple((first, first) for first in watched), given=given, only_if=_AWAKE > 0),
        Stage(tuple(bounded.items()), given=frozenset(watched), only_if=(_AWAKE > 0) & (EPISODE >= _NEXT_TRY)),
    ]


def _relation(first: Term) -> Term:
    return first.args[0].args[0]


def _is_first_episode(term: Term) -> bool:
    return term.op == "running" and term.args[0].op == "where" and term is first_episode(_relation(term))


def _can_sleep(truth: Term) -> bool:
    if not is_about_counts(truth) or not any(each.axes & CELL and not each.is_static for each in terms.walk(truth)):
        return False
    try:
        Drift(_ASLEEP_UNTIL, _MOST_VISITS).of(truth)
    except NoBounds:
        return False
    return True
