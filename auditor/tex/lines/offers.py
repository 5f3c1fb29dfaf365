"""The relations that a line may use, from the nearest to the furthest. None of this looks at what they mean."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from auditor.tex.lines.convexity import Curvature, curvatures_in, of_the_tangents
from auditor.tex.lines.introductions import introduced_in
from auditor.tex.lines.meaning.terms import free_in
from auditor.tex.lines.meaning.vocabulary import USUAL_INDICES
from auditor.tex.lines.relations import Relation, head_of, heads_in
from auditor.tex.lines.standing import Standing
from auditor.tex.lines.subjects import bare_in, defined_by, general_letters, subject_of
from auditor.tex.lines.survey import Survey
from auditor.tex.lines.values import of_the_values
from auditor.tex.source.passages import Passage

MOST_OFFERS = 120
MOST_LEADING_IN = 12
"""So many relations of the text before a statement are taken to lead up to it."""

_COMPARING = ("=", "<", ">", r"\le", r"\ge")


class Nearness(IntEnum):
    SUPPOSED = 0
    CITED = 1
    EARLIER = 2
    PREMISE = 3
    RESULT = 4
    STANDING = 5


class Offer(NamedTuple):
    """A ``relation`` that holds under some ``premises``. It is about all values of the ``letters``.

    An earlier link ``is_of_the_chain`` that the line is in. What it says of other quantities is seldom of use.
    """

    relation: Relation
    nearness: Nearness
    premises: tuple[Relation, ...]
    letters: frozenset[str]
    is_of_the_chain: bool = False

    @property
    def content(self) -> list[object]:
        """All that it says, for a key."""
        relation, premises = self.relation, [premise.tex for premise in self.premises]
        letters = sorted(self.letters & relation.heads)
        place = [int(self.nearness), self.is_of_the_chain]
        return [relation.tex, relation.role, relation.is_likely, place, premises, letters]


class Offers:
    """What the paper has said that the lines of one statement and its proof may use."""

    def __init__(self, survey: Survey, standing: Standing, statement: Passage) -> None:
        self._survey, self._standing, self._statement = survey, standing, statement
        self._just_before = set(survey.before[statement][-MOST_LEADING_IN:])
        self._of_elsewhere: dict[Relation, tuple[object, Offer] | None] = {}
        self._letters: dict[Relation, frozenset[str]] = {}
        self._own = survey.within[statement]
        self._indices = frozenset(survey.vocabulary.indices)
        self._introduced = introduced_in(survey.stated[statement])

    def to(self, line: Relation) -> list[Offer]:
        """Only those that share a name with the line, or with a near one that does."""
        supposed = [*line.suppositions, *line.ranges]
        bound = line.heads & self._indices - free_in(line.row)
        offers = [Offer(own, Nearness.SUPPOSED, (), bound - bare_in(own)) for own in supposed]
        offers += (self._offer(own, Nearness.SUPPOSED) for own in line.added)
        earlier = (fact for own in self._own if own.order < line.order for fact in own.added)
        offers += (self._offer(fact, Nearness.EARLIER) for fact in earlier)
        offers += self._cited(line)
        offers += (offer._replace(nearness=Nearness.CITED) for offer in self._within(line, line.reasons))
        offers += self._within(line)
        offers += [_also_about(bound, offer) for offer in self._from_elsewhere(line, offers)]
        usual = of_the_values(line, self._survey.vocabulary)
        offers += (Offer(own, Nearness.STANDING, (), frozenset(own.quantified)) for own in usual)
        offers += (Offer(own, Nearness.CITED, (), bound) for own in of_the_tangents(line, self._curvatures))
        usable = [offer for offer in offers if offer.relation is not line and _may_be_a_fact(offer, line)]
        first = {offer.relation: offer for offer in reversed(usable)}
        distinct = sorted(first.values(), key=lambda offer: (offer.nearness, -offer.relation.order))
        names = self._names_around(line, distinct)
        return [offer for offer in distinct if self._is_about(offer, names)][:MOST_OFFERS]

    @cached_property
    def _curvatures(self) -> list[Curvature]:
        """What the statement says of its functions, and what the paper's assumptions do."""
        survey = self._survey
        own = list(curvatures_in(survey.stated[self._statement]))
        standing = (each for each in survey.curvatures if each.letter not in self._introduced)
        return list(dict.fromkeys([*own, *standing]))

    def _names_around(self, line: Relation, offers: list[Offer]) -> set[str]:
        names = set(line.heads)
        for _ in range(2):
            weighty = names - self._indices
            near = [offer.relation for offer in offers if _leads_on(offer, weighty)]
            names = names.union(*(relation.heads for relation in near))
        return names

    def _is_about(self, offer: Offer, names: set[str]) -> bool:
        if offer.nearness <= Nearness.CITED or offer.relation.convention:
            return True
        own = offer.relation.heads - self._indices or offer.relation.heads
        return bool(own) and (own <= names or (offer.nearness < Nearness.RESULT and not own.isdisjoint(names)))

    def _cited(self, line: Relation) -> Iterator[Offer]:
        for relation in (own for label in dict.fromkeys(line.cited) for own in self._survey.labelled(label)):
            if relation.passage is self._statement:
                yield from (offer._replace(nearness=Nearness.CITED) for offer in self._within(line, [relation]))
            elif self._may_use(relation) and not relation.is_local and not self._is_a_foreign_premise(relation):
                yield self._offer(relation, Nearness.CITED)

    def _within(self, line: Relation, relations: Iterable[Relation] | None = None) -> Iterator[Offer]:
        """The statement's premises, and the lines before this one. The statement itself may use its whole proof.

        A reason that follows a line counts as standing before it.
        """
        for relation in self._own if relations is None else relations:
            is_earlier = relation.order < line.order
            if relation.in_proof:
                is_explained = relation.role == "definition" and relation.order <= line.chain[-1].order + 4
                comes_first = relation in line.reasons or (is_earlier and line not in relation.reasons)
                may_use = comes_first or is_explained or not line.in_proof
            else:
                may_use = relation.role != "obligation" or (is_earlier and not line.in_proof)
            if (
                may_use
                and not _is_a_case(relation, self._indices)
                and (not relation.is_local or relation in self._lasting)
            ):
                premises = [own for own in relation.suppositions if own not in (*line.suppositions, *self._lasting)]
                if relation not in self._letters:
                    self._letters[relation] = general_letters(relation, self._survey.vocabulary, self._fixed(relation))
                nearness = Nearness.EARLIER if relation.in_proof else Nearness.PREMISE
                ranges = () if relation in self._lasting else relation.ranges
                is_a_link = relation in line.chain and relation.role == "obligation"
                yield Offer(relation, nearness, (*premises, *ranges), self._letters[relation], is_a_link)

    @cached_property
    def _lasting(self) -> list[Relation]:
        """The statement's own "if" and "for", where all its conclusions have them."""
        conclusions = [own for own in self._own if not own.in_proof and own.role == "obligation"]
        local = [own for own in self._own if not own.in_proof and own.is_local]
        ranges_of_premises = {bound for own in self._own if own.role != "obligation" for bound in own.ranges}
        return [
            own
            for own in local
            if any(own in (*other.suppositions, *other.ranges) for other in conclusions)
            and all(own in other.suppositions or not other.suppositions or own in other.ranges for other in conclusions)
        ] or ([] if conclusions else [own for own in local if own not in ranges_of_premises])

    def _fixed(self, relation: Relation) -> frozenset[str]:
        """The letters of which something is supposed, so that a relation is not about all their values."""
        if relation in self._lasting and relation.role != "obligation":
            stated = (own for own in self._own if not own.in_proof and own.role == "obligation")
            is_a_range = any(relation in own.ranges for own in stated)
            return relation.heads if is_a_range else relation.heads & self._concluded_of
        if not relation.in_proof:
            return bare_in(relation) if relation.role == "definition" else self._concluded_of | bare_in(relation)
        given = (own for own in self._own if own.role != "obligation" and own.order <= relation.order)
        chosen = (own for own in given if own.role == "definition" or own in relation.suppositions)
        fixed = frozenset[str]()
        for own in chosen:
            if own.role != "definition":
                fixed |= own.heads
            elif bare_in(own):  # what is said of a letter holds only at the indices for which that was chosen
                fixed |= own.heads if bare_in(own) <= relation.heads else bare_in(own)
        return fixed

    @cached_property
    def _concluded_of(self) -> frozenset[str]:
        """The index letters that are free in the statement's conclusions, and that no sum in it or its proof binds."""
        stated = (own for own in self._own if not own.in_proof and own.role == "obligation")
        return frozenset[str]().union(*(free_in(own.row) for own in stated)) & self._indices

    def _from_elsewhere(self, line: Relation, near: list[Offer]) -> Iterable[Offer]:
        """The results, and the last definition and the bounds of each name, that are printed before a line.

        A name that the statement or its proof defines keeps that definition.
        """
        defined = {defined_by(offer.relation) for offer in near if offer.relation.passage is self._statement} - {None}
        names = self._names_around(line, near)
        found: dict[Relation, None] = {}
        for _ in range(2):
            new = [own for own in self._standing.about(names, self._survey.place_of(line)) if own not in found]
            found |= dict.fromkeys(new)
            names = {name for own in new if defined_by(own) in names for name in own.heads} - names
        keyed = map(self._keyed, sorted(found, key=self._survey.place_of))
        return dict(pair for pair in keyed if pair and defined_by(pair[1].relation) not in defined).values()

    def _keyed(self, relation: Relation) -> tuple[object, Offer] | None:
        if relation not in self._of_elsewhere:
            self._of_elsewhere[relation] = self._with_its_key(relation)
        return self._of_elsewhere[relation]

    def _with_its_key(self, relation: Relation) -> tuple[object, Offer] | None:
        """What stands between a statement and its proof may rest on it, unless it is a lemma or a definition."""
        passage, is_later = relation.passage, relation.order > self._own[0].order
        if passage is self._statement or self._is_of_a_namesake(relation):
            return None
        if passage and passage.asserts and relation.role == "obligation":
            may_use = self._may_use(relation) and (not is_later or passage.kind.startswith("lem"))
            return (relation, self._with_its_premises(self._offer(relation, Nearness.RESULT))) if may_use else None
        if is_later and not (defined_by(relation) and self._standing.is_defined_once(relation)):
            return None
        key = self._standing.key_of(relation, is_near=relation in self._just_before)
        return (key, self._offer(relation, Nearness.STANDING)) if key else None

    def _is_of_a_namesake(self, relation: Relation) -> bool:
        """Whether the text gave a value to a letter that the statement brings in afresh."""
        name = subject_of(relation.sides[0])
        is_assumed = relation.role == "assumption" and relation.sign.text != "="
        return name is not None and not name.sub and not is_assumed and head_of(name) in self._introduced

    def _with_its_premises(self, result: Offer) -> Offer:
        """A result that the line does not cite may be about another setting, so what it supposes must hold here."""
        stated = (own for own in self._survey.within[result.relation.passage] if not own.in_proof)
        premises = (
            own for own in stated if own.role != "obligation" and not own.is_local and own.sign.text in _COMPARING
        )
        return result._replace(premises=(*result.premises, *premises))

    def _may_use(self, relation: Relation) -> bool:
        """A result may not rest on the statement that is being proved."""
        passage = relation.passage
        return passage is None or self._statement not in self._survey.rests_on(passage)

    def _is_a_foreign_premise(self, relation: Relation) -> bool:
        return relation.passage is not None and relation.passage.asserts and relation.role == "assumption"

    def _offer(self, relation: Relation, nearness: Nearness) -> Offer:
        """A relation from elsewhere, under what its own sentence supposes."""
        fixed = bare_in(relation) - relation.quantified if relation.role == "definition" else frozenset[str]()
        premises = (*relation.suppositions, *relation.ranges, *self._choices_in_the_statement_of(relation))
        return Offer(relation, nearness, premises, general_letters(relation, self._survey.vocabulary, fixed))

    def _choices_in_the_statement_of(self, relation: Relation) -> Iterator[Relation]:
        """A result about y, where y = x + 1, is not about every y."""
        for own in self._survey.within[relation.passage] if relation.passage and relation.role == "obligation" else ():
            if own.role == "definition" and not own.in_proof and bare_in(own) & self._indices & relation.heads:
                yield own


def _also_about(bound: frozenset[str], offer: Offer) -> Offer:
    """A definition such as that of a constant rate is about each index over which the line goes."""
    is_of_entries = defined_by(offer.relation) and not bare_in(offer.relation)
    return offer._replace(letters=offer.letters | (bound & USUAL_INDICES)) if is_of_entries else offer


def _leads_on(offer: Offer, names: set[str]) -> bool:
    """Whether the names of a fact are worth looking up: it is cited, or defines or bounds one that is."""
    if offer.nearness <= Nearness.CITED:
        return True
    first = next((head_of(atom) for atom in offer.relation.sides[0] if atom.kind == "NAME"), None)
    return first in names and (offer.nearness < Nearness.RESULT or bool(defined_by(offer.relation)))


def _may_be_a_fact(offer: Offer, line: Relation) -> bool:
    """What a proof sets out to show is none, unless the line cites it. Nor is an earlier copy of the line itself.

    Nor is the link before it. The two share a side, so a slip there would be in both.
    """
    relation = offer.relation
    if relation.role == "obligation" and (relation, line) in pairwise(line.chain):
        return False
    is_a_copy = line.in_proof and relation.in_proof and relation.role == "obligation" and relation.row == line.row
    return not _is_an_update(relation) and not ((relation.is_an_aim or is_a_copy) and offer.nearness > Nearness.CITED)


def _is_an_update(relation: Relation) -> bool:
    """Whether it is a step of an algorithm, such as m := m + 1, and so no equation."""
    left, right = relation.sides
    return relation.role == "definition" and len(left) == 1 and left[0] in right


def _is_a_case(relation: Relation, indices: frozenset[str]) -> bool:
    """Whether the running text of a proof sets a name to a number, as in "the claim holds for n = 1"."""
    left, right = relation.sides
    is_a_value = relation.sign.text == "=" and bool(left) and left[0].kind == "NAME" and not heads_in(right)
    is_chosen = relation.role == "definition" and indices.isdisjoint(relation.heads)
    return relation.in_proof and not relation.is_displayed and is_a_value and not is_chosen
