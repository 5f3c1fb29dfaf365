"""Where a goal stands, and the instances of the facts in hand that it needs there."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from auditor.logic.formulas import Formula, conjuncts, lift, substitution, variable
from auditor.logic.notation import between
from auditor.logic.runs import LAYERS
from auditor.logic.sequents import Sequent
from auditor.logic.sorts import INTEGER, Sort
from auditor.proofs.language import places
from auditor.proofs.language.known import THE_SETTING, Known, peeled
from auditor.proofs.language.places import ACTION, EPISODE, STATE, STEP, Place, calls_in, tables_in
from auditor.tactics import matching
from auditor.tactics.base.known import Known as Step
from auditor.tactics.base.known import assumed, derived, follows, specialised
from auditor.tactics.base.ranges import Range, range_of
from auditor.tactics.combining.linear import Linear
from auditor.tactics.facts import same_value
from auditor.tactics.lemmas import products

MOST_PLACES = 24
LONGEST_PATH = 3
MATCHING_ROUNDS = 3

_ALWAYS_HAVE_A_FIRST = {index: lift(0) for index in (EPISODE, STEP, STATE, ACTION)}


class Hand(NamedTuple):
    """The facts for one line: those ``cited``, those that it ``always`` has, and the ``earlier`` lines.

    The blocks around the line have ``fixed`` some variables. A fact in ``verbatim`` serves only a goal that is its very
    statement, and so does not slow a search down.
    """

    cited: Sequence[Known]
    always: Sequence[Known] = ()
    earlier: Sequence[Known] = ()
    fixed: Collection[Formula] = ()
    verbatim: Mapping[Formula, Sequent] = MappingProxyType({})


class Site:
    """A ``hand`` at some ``places``, under some ``premises``. What it has been asked to `read` decides its facts.

    Attributes
    ----------
    facts
        The instances so far, by their statements. ``linear`` has been told them all.
    named
        Those of them that come from a cited fact or a premise.
    index
        The index of the innermost range that it is inside, if any.
    """

    def __init__(
        self, hand: Hand, at: Iterable[Place], premises: Sequence[Step] = (), outer: "Site | None" = None
    ) -> None:
        self.hand, self.premises, self.places = hand, premises, list(at)
        self.depth: int = outer.depth + 1 if outer else 0
        self.index: Formula | None = None
        self.facts: dict[Formula, Step] = {}
        self.named: dict[Formula, Step] = {}
        self.linear = Linear()
        self._calls: set[Formula] = set()
        self._tables: set[Formula] = set()
        self._matched: set[Formula] = set()
        self._attained: list[Formula] = []
        self._inside: dict[Formula, Site] = {}
        self._ranges: list[tuple[Formula, Formula]] = list(outer._ranges) if outer else []
        self._general = [derived(known.sequent) for known in self._knowns if known.sequent.conclusion.op == "all"]
        self.add(premises, is_named=True)

    @property
    def _knowns(self) -> list[Known]:
        return [*self.hand.cited, *self.hand.always, *self.hand.earlier]

    def fresh(self, sorts: Iterable[Sort]) -> list[Formula]:
        """Variables that nothing here mentions."""
        return [variable(f"i{self.depth}", sort, f"site {number}") for number, sort in enumerate(sorts)]

    def assuming(self, premise: Formula, at: Iterable[Place] | None = None) -> "Site":
        premises = [*self.premises, *map(assumed, conjuncts(premise))]
        return Site(self.hand, self.places if at is None else at, premises, self)

    def over(self, size: Formula) -> "Site":
        """The site at any one index of a range of this size."""
        if size not in self._inside:
            (index,) = self.fresh([INTEGER])
            inner = [inside for place in self.places for inside in places.within(place, size, index)]
            self._inside[size] = self.assuming(between(index, size), _distinct(inner) or self.places[:1])
            self._inside[size].index = index
            self._inside[size]._ranges.append((size, index))
        return self._inside[size]

    def add(self, facts: Iterable[Step], *, is_named: bool = False) -> list[Formula]:
        """Take in some facts, and return the statements of those that are new."""
        facts = list(facts)
        new = [fact for fact in facts if self.facts.setdefault(fact.statement, fact) is fact]
        if is_named:
            self.named |= {fact.statement: self.facts[fact.statement] for fact in facts}
        self.linear.tell(new)
        return [fact.statement for fact in new]

    def read(self, goal: Formula) -> None:
        """Take in the facts at the cells that a goal reads, or that the cited facts about it do."""
        for _ in range(2):
            count = len(self.places)
            self._notice([goal, *self.named])
            self.add(self.instances(self.hand.cited, self.places, or_the_first=True), is_named=True)
            self._notice([goal, *self.named])
            if len(self.places) == count:
                break
        knowns = [*self.hand.cited, *self.hand.earlier, *filter(self._may_matter, self.hand.always)]
        self.add(self.instances(knowns, self.places))
        statements = [goal, *self.named]
        extremes = _distinct(self._at_extremes(statements, self.places))
        self.add(self.instances(knowns, extremes))
        self.add(self._never_passed([*statements, *self._attained]))
        self.match([goal, *self.facts])

    def match(self, statements: Sequence[Formula]) -> None:
        """Take in each fact about all values, wherever its terms stand in some statements."""
        for _ in range(MATCHING_ROUNDS):
            by_head: dict[object, list[Formula]] = {}
            for part in (part for statement in statements for part in matching.parts(statement)):
                if part not in self._matched:
                    self._matched.add(part)
                    by_head.setdefault(matching.head(part), []).append(part)
            statements = self.add(
                follows(implication.conclusion.args[1], rule, derived(implication))
                for rule in self._general
                for head, own in by_head.items()
                if head in matching.heads(rule.statement)
                for part in own
                for implication in matching.instances(rule.statement, part)
            )

    def _notice(self, statements: Sequence[Formula]) -> None:
        """Add the places that some statements read."""
        self._calls.update(*map(calls_in, statements))
        self._tables.update(*map(tables_in, statements))
        is_layered = any(rule.statement in LAYERS for rule in self._general)
        reached = partial(places.reached, is_read=self._calls.__contains__, is_layered=is_layered)
        for _ in range(LONGEST_PATH):
            self.places = _distinct([*self.places, *(other for place in self.places for other in reached(place))])

    def _at_extremes(self, statements: Sequence[Formula], around: Sequence[Place]) -> Iterator[Place]:
        """The places at which the minima and maxima of some statements are attained, and those inside them."""
        for extreme in _extremes_in(statements):
            best = products.best_index(extreme.op, extreme.size, extreme.term)
            if self.add([products.attained(extreme.op)(n=extreme.size, f=extreme.term)]):
                self._ranges.append((extreme.size, best))
                self._attained.append(extreme.term(best))
            inside = [inner for place in around for inner in places.within(place, extreme.size, best)] or around
            yield from inside
            yield from self._at_extremes([extreme.term(best)], inside)

    def _never_passed(self, statements: Sequence[Formula]) -> Iterator[Step]:
        for extreme in _extremes_in(statements):
            rule = products.never_passed(extreme.op)(n=extreme.size, f=extreme.term)
            values = [value for place in self.places for value in places.values_within(place, extreme.size)]
            inner = [extreme.term(value) for value in dict.fromkeys(values)]
            values += [index for size, index in self._ranges if size is extreme.size]
            yield from (specialised(rule, value) for value in dict.fromkeys(values))
            yield from self._never_passed(inner)

    def _may_matter(self, known: Known) -> bool:
        """What holds in every MDP or run is left out if it is about other tables."""
        tables = tables_in(known.sequent.conclusion)
        return known.name != THE_SETTING or not known.variables or not tables.isdisjoint(self._tables)

    def instances(self, knowns: Iterable[Known], own: Sequence[Place], *, or_the_first: bool = False) -> Iterator[Step]:
        """Some facts at each of some places that has all their variables.

        With ``or_the_first``, the first episode, step, state or action stands in for one that no place has.
        """
        for known in knowns:
            whole, at = derived(known.sequent), [wider for place in own for wider in self._along(known, place)]
            at = [place for place in at if place.keys() >= set(known.variables)]
            if or_the_first and not at and (first := _ALWAYS_HAVE_A_FIRST | dict(self.places[0])):
                at = [first] if first.keys() >= set(known.variables) else []
            for place in at:
                instance = specialised(whole, *map(place.__getitem__, known.variables)) if known.variables else whole
                yield instance
                if ACTION in place and ACTION not in known.variables:
                    yield from _at_the_action(instance, place)

    def _along(self, known: Known, place: Place) -> Iterator[Place]:
        """The place, and the same where an index of `every` or of a block is that of a range of its own size."""
        yield place
        for index, first, last in _spans(known) if self._ranges else ():
            yield from ({**place, index: first + at} for size, at in self._ranges if size is last - first + 1)


def _distinct(found: Iterable[Place]) -> list[Place]:
    return list({frozenset(place.items()): place for place in found}.values())[:MOST_PLACES]


def _extremes_in(statements: Iterable[Formula]) -> list[Range]:
    ranges = map(range_of, dict.fromkeys(part for statement in statements for part in matching.parts(statement)))
    return [found for found in ranges if found and found.op in ("min", "max")]


def _at_the_action(fact: Step, place: Place) -> Iterator[Step]:
    """What a fact says of the policy's action, it says of the place's own action if that is the same."""
    chosen, action = places.policy_at(place), place[ACTION]
    if chosen is None or chosen is action or chosen not in calls_in(fact.statement):
        return

    def said_of(other: Formula) -> Formula:
        return substitution({chosen: other})(fact.statement)

    statement = action.equals(chosen) >> said_of(action)
    yield Step(
        statement, lambda: follows(statement, fact, derived(same_value(said_of, [chosen], [action]).sequent)).sequent
    )


def _spans(known: Known) -> Iterator[tuple[Formula, Formula, Formula]]:
    """Each index of `every` or of a block that a fact goes over, with its first and last value."""
    for index in (index for index in known.variables if index.value[1] == "index"):
        premises, _ = peeled(known.sequent.conclusion.args[0](*known.variables))
        rooms = [premise.args[0] for premise in premises if premise.op == "nonnegative"]
        firsts = [index - room for room in rooms if index not in (index - room).free]
        lasts = [index + room for room in rooms if index not in (index + room).free]
        yield from ((index, first, last) for first in firsts for last in lasts)
