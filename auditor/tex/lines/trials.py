"""Changing one point until it meets the facts of a paper, which are mostly ranges, distributions and definitions.

The ranges are met first, and no later change leaves them. A fact is looked at again only if a value that it read has
changed.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from auditor.logic.formulas import ONE, Formula, factors, summands
from auditor.logic.sorts import INTEGER, Sort
from auditor.tactics.base.evaluation import Point, Tally, Unknowable, evaluator
from auditor.tactics.base.examples import NO_VALUE, fails, parts_at
from auditor.tactics.base.instances import opened
from auditor.tactics.base.polynomials import RELATIONS

MOST_LOOKS = 7
"""How often one fact may be mended at one point."""
MOST_MOVES, MOST_CLIMBS = 4, 12
MOST_WORK = 5000
"""The terms of sums at which the search for one point may look."""
SECANT_STEPS = 9

_SIZES = (1, 2, 2, 2, 3, 3)


def ranges_first(facts: Sequence[Formula]) -> list[Formula]:
    return sorted(facts, key=lambda fact: not is_a_range(fact))


def fails_somewhere(point: Point, goal: Formula) -> bool:
    point.steps = point.tally.steps = 0
    try:
        return any(fails(point, part) for part in parts_at(point, goal))
    except NO_VALUE:
        return False
    finally:
        point.bound.clear()


@lru_cache(1 << 12)
def is_a_range(fact: Formula) -> bool:
    """Whether it only compares a variable, or each of some entries, with numbers."""
    if fact.op == "all":
        return is_a_range(opened(fact)[1])
    if fact.op in ("and", "implies"):
        return all(map(is_a_range, fact.args[fact.op == "implies" :]))
    return _limit_in(fact) is not None


@lru_cache(1 << 12)
def _limit_in(relation: Formula) -> tuple[Formula, float, bool] | None:
    """The one unknown that an inequality bounds, the bound, and whether that is a lower one."""
    if relation.op not in ("nonnegative", "positive"):
        return None
    terms = dict(summands(relation.args[0]))
    offset = terms.pop(ONE, 0)
    (unknown, slope), *others = terms.items()
    return (unknown, float(-offset / slope), slope > 0) if _is_an_unknown(unknown) and not others else None


def _is_an_unknown(atom: Formula) -> bool:
    return atom.op == "variable" or (atom.op == "call" and atom.args[0].op == "variable")


@lru_cache(1 << 12)
def _solvable_in(relation: Formula) -> list[Formula]:
    """The unknowns that stand alone as a term, and then those that are a factor."""
    monomials = [monomial for monomial, _ in summands(relation.args[0])]
    found = [*monomials, *(factor for monomial in monomials for factor in factors(monomial))]
    return list(dict.fromkeys(filter(_is_an_unknown, found)))


@dataclass
class Trial:
    """One point while it is made to meet the ``facts``.

    ``read`` has the values on which each of those depends, and ``owners`` the equation that was solved for a value.
    """

    point: Point
    facts: list[Formula]
    read: dict[Formula, set[Hashable]] = field(default_factory=dict)
    limits: dict[Hashable, tuple[float, float]] = field(default_factory=dict)
    changes: Counter[Hashable] = field(default_factory=Counter)
    owners: dict[Hashable, Formula] = field(default_factory=dict)
    work: int = 0

    def settle(self, unchecked: Sequence[Formula]) -> bool:
        """Changes values until all the facts hold, and says whether they do."""
        waiting, looks = set(unchecked), Counter[Formula]()
        while waiting:
            fact = next(own for own in self.facts if own in waiting)
            waiting.remove(fact)
            try:
                changed = self._meet(fact)
            except NO_VALUE:
                changed = None
            self.point.bound.clear()
            looks[fact] += bool(changed)
            if changed is None or looks[fact] > MOST_LOOKS:
                return False
            waiting.update(own for own, read in self.read.items() if not read.isdisjoint(changed))
        return True

    def also_meeting(self, facts: Sequence[Formula], goal: Formula) -> "Trial | None":
        """A copy that meets these facts, among which are its own, and at which a goal fails."""
        point = replace(self.point, values=dict(self.point.values), tally=Tally())
        read = {fact: self.read[fact] for fact in facts if fact in self.read}
        copy = Trial(point, ranges_first(facts), read, dict(self.limits), owners=dict(self.owners))
        if not copy.settle([fact for fact in facts if fact not in read]):
            return None
        if not fails_somewhere(point, goal) and (opposite := _opposite(goal, point.rng)) is not None:
            copy.facts.append(opposite)
            if not copy.settle([opposite]):
                return None
        return copy if fails_somewhere(point, goal) else None

    def _meet(self, fact: Formula) -> set[Hashable] | None:
        """The values that it changed for a fact, or None if it could not mend a part of that."""
        point, read, changed = self.point, set[Hashable](), set[Hashable]()
        point.steps, point.read = 0, {}
        for part in parts_at(point, fact):
            read.update(point.read)
            point.read, n_earlier = {}, len(point.values)
            holds = evaluator(part)(point, ())
            own = point.read
            read.update(own)
            if (limit := _limit_in(part)) and is_a_range(fact):
                is_new = len(point.values) > n_earlier
                moved = self._confine(part, *limit, needs_a_value=is_new or not holds)
            else:
                moved = [] if holds else self._mend(part, own)
            if moved is None:
                return None
            changed.update(moved)
            self._charge()
        self.read[fact] = read.union(point.read)
        return changed

    def _charge(self) -> None:
        """Counts the work of the last evaluation, and gives the point up once it has cost too much."""
        self.work += self.point.steps + 1
        self.point.steps = self.point.tally.steps = 0
        if self.work > MOST_WORK:
            raise Unknowable

    def _key_of(self, unknown: Formula) -> tuple[Hashable, Sort] | None:
        """None for the variable of a quantifier."""
        self.point.read = {}
        evaluator(unknown)(self.point, ())
        return next(reversed(self.point.read.items()), None)

    def _confine(
        self, part: Formula, unknown: Formula, limit: float, is_lower: bool, *, needs_a_value: bool
    ) -> list[Hashable] | None:
        if (found := self._key_of(unknown)) is None:
            return None if needs_a_value else []
        key, sort = found
        low, high = self.limits.get(key, (-math.inf, math.inf))
        self.limits[key] = (max(low, limit), high) if is_lower else (low, min(high, limit))
        for _ in range(MOST_MOVES if needs_a_value else 0):
            self.point.values[key] = self._draw(key, sort)
            if evaluator(part)(self.point, ()):
                return [key]
        return None if needs_a_value else []

    def _draw(self, key: Hashable, sort: Sort) -> float:
        low, high = self.limits.get(key, (-math.inf, math.inf))
        rng, free = self.point.rng, self.point.draw(sort)
        if sort == INTEGER and math.isfinite(low):
            return int(min(math.ceil(low) + rng.choice(_SIZES) - (low >= 1), high))
        if math.isfinite(high - low):
            return low + (high - low) * rng.random()
        if math.isfinite(low) or math.isfinite(high):
            reach = abs(free) or (1 if sort == INTEGER else rng.random())
            return low + reach if math.isfinite(low) else type(free)(high - reach)
        return free

    def _mend(self, part: Formula, read: dict[Hashable, Sort]) -> list[Hashable] | None:
        """Tries a few single values, then all the entries of one table together, and then many values."""
        relation = _as_a_relation(part, self.point.rng)
        before = {key: self.point.values[key] for key in read}
        for keys in self._moves(relation, read) if relation.op in RELATIONS else ():
            if self._slide(relation, keys, is_whole=read[keys[0]] == INTEGER):
                self.changes.update(keys[:1])
                self.owners |= dict.fromkeys(keys if part.op == "zero" else (), part)
                return keys
            self.point.values |= before
        if relation.op in ("nonnegative", "positive") and (keys := self._climb(relation, read)):
            return keys
        self.point.values |= before
        for _ in range(MOST_MOVES):
            keys = [key for key in read if self.point.rng.random() < 0.7]
            self.point.values |= {key: self._draw(key, read[key]) for key in keys}
            if evaluator(part)(self.point, ()):
                return keys
            self.point.values |= before
        return None

    def _moves(self, relation: Formula, read: dict[Hashable, Sort]) -> Iterator[list[Hashable]]:
        """A value is the better to change the fewer other facts have read it. An integer is often a size."""
        solvable = [found[0] for unknown in _solvable_in(relation) if (found := self._key_of(unknown))]
        others = [keys for fact, keys in self.read.items() if not is_a_range(fact)]

        def reluctance(key: Hashable) -> float:
            if key in self.owners:
                return -1 if self.owners[key] is relation else 3 + self.changes[key]
            is_bound = any(key in keys for keys in others) + 0.4 * (key in self.limits)
            depth = 1 if key not in solvable else 0 if key == solvable[0] else 0.3
            return self.changes[key] + is_bound + depth + (read[key] == INTEGER) + 0.6 * self.point.rng.random()

        tables: dict[Formula, list[Hashable]] = defaultdict(list)
        for key in read:
            if isinstance(key, tuple) and read[key] != INTEGER:
                tables[key[0]].append(key)
        groups = sorted((keys for keys in tables.values() if keys[1:]), key=lambda keys: reluctance(keys[0]))[:2]
        unlimited = [key for key in read if read[key] != INTEGER and key not in self.limits]
        groups += [unlimited] if unlimited[1:] and unlimited not in groups else []
        singles = [[key] for key in sorted(read, key=reluctance)[:MOST_MOVES]]
        return iter([*singles, *groups] if solvable or relation.op != "zero" else [*groups, *singles])

    def _slide(self, relation: Formula, keys: list[Hashable], *, is_whole: bool) -> bool:
        """Moves one value, or scales several, to where the sides are equal, and for an inequality a little beyond."""
        point = self.point
        scales = {key: point.values[key] if keys[1:] else 1 for key in keys}

        def room_at(amount: float) -> float:
            self._charge()
            for key, scale in scales.items():
                point.values[key] = round(amount) if is_whole else amount * scale
            room: float = evaluator(relation.args[0])(point, ())
            return room

        with suppress(*NO_VALUE):
            edge = _root(room_at, 1 if keys[1:] else point.values[keys[0]], 1 if is_whole else 0.125)
            reach = 0 if relation.op == "zero" else (abs(edge) or 1) * point.rng.random() ** 2 + is_whole * 0.6
            for amount in dict.fromkeys((edge + reach, edge - reach, edge + reach / 20, edge - reach / 20)):
                room = room_at(amount)
                holds = room == 0 if relation.op == "zero" else room > 0 or (room == 0 and relation.op != "positive")
                if holds and all(map(self._is_in_its_range, keys)):
                    return True
        return False

    def _climb(self, relation: Formula, read: dict[Hashable, Sort]) -> list[Hashable]:
        """Where no one value can do it, each in turn takes the best of a few. Gives those that changed, if it works."""
        point, changed = self.point, []
        room = evaluator(relation.args[0])(point, ())
        reals = sorted((key for key in read if read[key] != INTEGER), key=lambda key: key in self.owners)
        for key in reals[:MOST_CLIMBS]:
            best, (low, high) = point.values[key], self.limits.get(key, (-math.inf, math.inf))
            near_its_ends = (end + (best - end) / 20 for end in (low, high) if math.isfinite(end))
            for value in (*near_its_ends, self._draw(key, read[key])):
                point.values[key] = value
                self._charge()
                if (other := evaluator(relation.args[0])(point, ())) > room:
                    best, room = point.values[key], other
                    changed.append(key)
            point.values[key] = best
            if room > 0:
                return changed
        return []

    def _is_in_its_range(self, key: Hashable) -> bool:
        low, high = self.limits.get(key, (-math.inf, math.inf))
        return low <= self.point.values[key] <= high


def _root(height_at: Callable[[float], float], start: float, step: float) -> float:
    """By the secant method."""
    earlier, later = start, start + step
    before = height_at(earlier)
    for _ in range(SECANT_STEPS):
        now = height_at(later)
        if now in (0, before):
            break
        earlier, later, before = later, later - now * (later - earlier) / (now - before), now
    return later


def _as_a_relation(statement: Formula, rng: random.Random) -> Formula:
    """A comparison that implies a negation, since a point can be moved towards that."""
    if statement.op != "not":
        return statement
    (negated,) = statement.args
    if negated.op == "and" and negated.args:
        return _as_a_relation(~rng.choice(negated.args), rng)
    if negated.op in ("nonnegative", "positive"):
        return negated.args[0] < 0 if negated.op == "nonnegative" else negated.args[0] <= 0
    return statement


def _opposite(goal: Formula, rng: random.Random) -> Formula | None:
    """Of a statement about all indices, at the first ones. An equation needs none: it fails almost anywhere."""
    if goal.op == "all":
        goal = goal.args[0](*(0 for _ in goal.args[0].sort[:-1]))
        goal = goal.args[1] if goal.op == "implies" else goal
    opposite = _as_a_relation(~goal, rng)
    return opposite if opposite.op in ("nonnegative", "positive") else None
