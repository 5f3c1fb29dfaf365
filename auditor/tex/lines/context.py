"""The facts that one line is given: each offer, at the values for which it speaks of something that the line does."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

from auditor.errors import DeclarationError
from auditor.logic.formulas import FALSE, TRUE, Formula, conjunction, substitution, summands, variable
from auditor.logic.sorts import INTEGER, fits
from auditor.terms.operators import Declined
from auditor.tex.formulas.atoms import Row
from auditor.tex.lines.meaning.reader import ARGUMENTS, N_OUTCOMES, OUTCOME, Mention, Ranges, throughout
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.offers import Nearness, Offer
from auditor.tex.lines.relations import Relation, head_of, heads_in
from auditor.tex.lines.subjects import subject_of, with_other_names

ROUNDS = 3
MOST_INSTANCES = 4
MOST_LOOSE_FACTS = 6
MOST_FACTS = 40
DEFINED = "both sides are defined"

Binding = dict[Formula, Formula]


class Fact(NamedTuple):
    """A ``statement``, and where it comes from: a relation of the paper, or a convention by its name."""

    statement: Formula
    source: Relation | str

    @property
    def is_asserted(self) -> bool:
        """Whether the paper has to prove it, so that it may be wrong."""
        return not isinstance(self.source, str) and self.source.role == "obligation"


class Instance(NamedTuple):
    """A relation of the paper at some values, with what it mentions there and what its notation presumes."""

    fact: Fact
    mentions: tuple[Mention, ...]
    understood: dict[Formula, str]
    nearness: Nearness


class Context:
    """The facts for a line with this ``goal``. The ``useful`` ones can bear on it, and the likeliest come first."""

    def __init__(self, goal: Reading, offers: Sequence[Offer], read: Callable[[Row], Reading | None]) -> None:
        self._taken: dict[Formula, Instance] = {}
        self.mentions: dict[Formula, dict[tuple[Formula, ...], Mention]] = {}
        self._made: dict[object, Instance] = {}
        self._read = cache(read)
        self._has_means = N_OUTCOMES in goal.formula.free
        self._meet(goal.mentions)
        self._take_from(offers, most_loose=0, unfolds=False)
        for round in range(ROUNDS):
            self._take_from(offers, most_loose=MOST_LOOSE_FACTS if round == 0 else 0, unfolds=round < ROUNDS - 1)
        self.useful = _without_loose_ends(list(self._taken.values()), goal)

    def _take_from(self, offers: Sequence[Offer], most_loose: int, *, unfolds: bool) -> None:
        """A fact is taken if it brings in nothing new, or defines something that is mentioned.

        A few ``loose`` ones may bring in more, if they are cited or near.
        """
        taken, loose = [], []
        for offer in offers:
            for instance in self._instances(offer):
                if instance.fact.statement in self._taken:
                    continue
                known = [self._has_met(mention) for mention in _weighty(instance.mentions)]
                is_defining = offer.relation.role == "definition" or offer.relation.sign.text == "="
                may_unfold = is_defining and not offer.is_of_the_chain
                defines = may_unfold and self._has_met_the_left_of(offer.relation, instance)
                is_asked_for = offer.nearness is Nearness.SUPPOSED or (offer.nearness is Nearness.CITED and any(known))
                if all(known) or (unfolds and (defines or is_asked_for)):
                    taken.append(instance)
                elif offer.is_of_the_chain:
                    continue
                elif sum(known) * 2 >= len(known) and offer.nearness <= Nearness.RESULT:
                    loose.append(instance)
        for instance in (*taken, *loose[:most_loose]):
            if len(self._taken) < MOST_FACTS:
                self._taken.setdefault(instance.fact.statement, instance)
                self._meet(instance.mentions)

    def _has_met_the_left_of(self, relation: Relation, instance: Instance) -> bool:
        name = subject_of(relation.sides[relation.sign.text == "=:"])
        defined = (own for own in instance.mentions if name and own.name and own.name.text == name.text)
        own_entries = (own for own in defined if own.name and name and own.name.sub == name.sub)
        return any(map(self._has_met, islice(own_entries, 1)))

    def _meet(self, mentions: Iterable[Mention]) -> None:
        for mention in mentions:
            self.mentions.setdefault(mention.unknown, {}).setdefault(mention.arguments, mention)

    def _has_met(self, mention: Mention) -> bool:
        """An entry inside a sum counts as met if one of its table agrees with it wherever no sum binds."""
        met = self.mentions.get(mention.unknown, {})
        if mention.arguments in met or not mention.ranges:
            return mention.arguments in met
        return any(_may_be_the_same(mention, other) for other in met.values())

    def _instances(self, offer: Offer, row: Row | None = None) -> Iterator[Instance]:
        """``row`` is the offer with other functions in the place of its own."""
        reading = self._read(row or offer.relation.row)
        premises = [self._read(premise.row) for premise in offer.premises]
        if reading is None or reading.has_an_order or reading.formula in (TRUE, FALSE) or None in premises:
            return
        letters = {own for own in reading.formula.free if isinstance(own.sort, str) and own.value[0] in offer.letters}
        tables = {mention.name.head for mention in reading.mentions if mention.name and mention.arguments}
        functions = {letter for letter in letters if letter.value[0] in tables and letter.sort != INTEGER}
        if functions and row is None:
            yield from self._at_other_functions(offer, reading, letters, functions)
        letters = (letters - functions) | set(ARGUMENTS)
        letters |= {OUTCOME} if self._has_means and not offer.relation.is_likely else set()
        conditions = conjunction(premise.formula for premise in premises if premise)
        for binding, ranges in islice(self._bindings(reading.mentions, letters), MOST_INSTANCES):
            key = (offer.relation, reading, frozenset(binding.items()), ranges)
            with suppress(Declined, DeclarationError):
                if key not in self._made:
                    self._made[key] = _instance(offer, reading, conditions, binding, ranges)
                yield self._made[key]

    def _at_other_functions(
        self, offer: Offer, reading: Reading, letters: set[Formula], functions: set[Formula]
    ) -> Iterator[Instance]:
        """A letter that stands for a function, as f does in R(f) = E[f(x)], is replaced in the text."""
        met = (mention for entries in self.mentions.values() for mention in entries.values())
        names = {own.value: own.name for own in met if own.name and not own.unknown.value[0].endswith(")")}
        for binding, _ in list(islice(self._bindings(reading.mentions, letters), MOST_INSTANCES)):
            others = {letter.value[0]: names.get(binding.get(letter, letter)) for letter in functions}
            row = None if offer.premises else with_other_names(offer.relation.row, others)
            if row and row != offer.relation.row:
                indices = heads_in(row) - offer.relation.heads - {head_of(name) for name in others.values() if name}
                yield from self._instances(offer._replace(letters=offer.letters | indices), row)

    def _bindings(self, patterns: Sequence[Mention], letters: set[Formula]) -> Iterator[tuple[Binding, Ranges]]:
        """Values for a fact's letters, from the entries of its tables that are mentioned. The fullest come first."""
        found: dict[frozenset[tuple[Formula, Formula]], tuple[Binding, Ranges]] = {}
        tables = [pattern for pattern in patterns if pattern.arguments and not letters.isdisjoint(pattern.value.free)]
        for pattern in sorted(tables, key=lambda own: -len(own.value.free & letters)):
            for met in list(self.mentions.get(pattern.unknown, {}).values()):
                if (binding := _matched(pattern, met, letters, {})) is not None:
                    binding, ranges = self._extended(binding, met.ranges, tables, letters)
                    found.setdefault(frozenset(binding.items()), (binding, ranges))
        ranked = sorted(found.values(), key=lambda own: -len(own[0]))
        yield from (own for own in ranked if len(own[0]) == len(ranked[0][0]))
        if not found:
            yield {}, ()

    def _extended(
        self, binding: Binding, ranges: Ranges, tables: Sequence[Mention], letters: set[Formula]
    ) -> tuple[Binding, Ranges]:
        """With values for further letters, from an entry of another table that agrees. New values are preferred."""
        for pattern in tables:
            if (pattern.value.free & letters) <= binding.keys():
                continue
            for met in _new_ones_first(self.mentions.get(pattern.unknown, {}).values(), set(binding.values())):
                shorter, longer = sorted([ranges, met.ranges], key=len)
                if (
                    longer[: len(shorter)] == shorter
                    and (wider := _matched(pattern, met, letters, binding)) is not None
                ):
                    binding, ranges = wider, longer
                    break
        return binding, ranges


def _without_loose_ends(instances: list[Instance], goal: Reading) -> list[Instance]:
    """A fact with a name that nothing else mentions can be met by choosing that, and so says nothing of the rest."""
    own = {mention.unknown for mention in goal.mentions}
    while True:
        names = [_settable(each) for each in instances]
        counts = Counter(name for each in instances for name in {mention.unknown for mention in each.mentions})
        kept = [each for each, its in zip(instances, names, strict=True) if all(counts[name] > 1 for name in its - own)]
        if len(kept) == len(instances):
            return kept
        instances = kept


def _may_be_the_same(first: Mention, second: Mention) -> bool:
    bound = {index for index, _ in (*first.ranges, *second.ranges)}
    pairs = zip(first.arguments, second.arguments, strict=True)
    return all(one is other or not bound.isdisjoint(one.free | other.free) for one, other in pairs)


def _settable(instance: Instance) -> set[Formula]:
    """The names that it constrains. An equation is about the first one."""
    names = [mention.unknown for mention in _weighty(instance.mentions) if mention.name]
    source = instance.fact.source
    return set(names[:1] if isinstance(source, str) or source.sign.text in ("=", ":=") else names)


def _new_ones_first(entries: Iterable[Mention], values: set[Formula]) -> list[Mention]:
    return sorted(entries, key=lambda entry: values.issuperset(entry.arguments))


def _weighty(mentions: Sequence[Mention]) -> Sequence[Mention]:
    """Without the letters that are only the indices of the others."""
    indices = frozenset[Formula]().union(*(argument.free for mention in mentions for argument in mention.arguments))
    return [mention for mention in mentions if mention.arguments or mention.unknown not in indices] or mentions


def _matched(pattern: Mention, met: Mention, letters: set[Formula], binding: Binding) -> Binding | None:
    """The binding with more values, so that a pattern is an entry that was met. A fact's own sums match anything."""
    binding, inner = dict(binding), {index for index, _ in pattern.ranges}
    for wanted, found in zip(pattern.arguments, met.arguments, strict=True):
        if inner.isdisjoint(wanted.free) and not _match(wanted, found, letters, binding):
            return None
    return binding or None


def _match(wanted: Formula, found: Formula, letters: set[Formula], binding: Binding) -> bool:
    unbound = [letter for letter in wanted.free & letters if letter not in binding]
    if not unbound:
        return bool(substitution(binding)(wanted) is found)
    if wanted.op == "call" and found.op == "call" and wanted.args[0] is found.args[0]:
        pairs = zip(wanted.args[1:], found.args[1:], strict=True)
        return all(_match(inner, other, letters, binding) for inner, other in pairs)
    (letter, *others), slope = unbound, dict(summands(wanted)).get(unbound[0])
    if others or slope not in (1, -1) or letter in (rest := wanted - letter * slope).free:
        return False
    value = (found - substitution(binding)(rest)) * slope
    binding[letter] = value
    return fits(value.sort, letter.sort)


def _instance(offer: Offer, reading: Reading, conditions: Formula, binding: Binding, ranges: Ranges) -> Instance:
    """A fact's own binders are renamed, so that they cannot be taken for those around the entry that it matched."""
    own = {index for mention in reading.mentions for index, _ in mention.ranges} if ranges else set()
    renamed = {index: variable(f"{index.value[0]}+{len(ranges)}", INTEGER, "binder") for index in own}
    put = substitution({**binding, **renamed})
    mentions = tuple(
        Mention(
            mention.unknown,
            tuple(map(put, mention.arguments)),
            (*ranges, *((put(index), put(size)) for index, size in mention.ranges)) if mention.arguments else (),
            mention.name,
        )
        for mention in reading.mentions
        if mention.unknown not in binding
    )
    mentions = tuple(_with_only_its_ranges(mention) for mention in mentions)
    understood = {throughout(ranges, put(statement)): name for statement, name in reading.understood.items()}
    if offer.relation.role == "definition":
        understood |= {throughout(ranges, put(conditions >> need)): DEFINED for need in reading.needs}
    statement = throughout(ranges, put(conditions >> reading.fact))
    return Instance(Fact(statement, offer.relation.convention or offer.relation), mentions, understood, offer.nearness)


def _with_only_its_ranges(mention: Mention) -> Mention:
    is_inside = any(index in mention.value.free for index, _ in mention.ranges)
    return mention if is_inside else mention._replace(ranges=())
