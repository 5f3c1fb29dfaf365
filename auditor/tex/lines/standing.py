"""What a paper says outside a statement and its proof: results, definitions, ranges and standing assumptions."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from auditor.tex.formulas.atoms import latex
from auditor.tex.lines.meaning.vocabulary import USUAL_INDICES
from auditor.tex.lines.relations import Relation, heads_in
from auditor.tex.lines.subjects import defined_by, subject_of
from auditor.tex.lines.survey import Survey

MOST_OF_A_NAME = 40
"""Only so many of the last relations with a name are looked at, so that the time grows linearly with the paper."""


class Standing:
    """An index of them by name, in the order in which they are printed."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._indices = survey, frozenset(survey.vocabulary.indices)
        self._times_defined = Counter(_defined_name(own) for own in survey.relations)
        self._with_a_name: dict[tuple[str, bool], list[Relation]] = defaultdict(list)
        for relation in sorted(filter(self._may_stand, survey.relations), key=survey.place_of):
            defined = defined_by(relation)
            for name in relation.heads - self._indices or relation.heads:
                is_central = name == defined or self._is_a_range(relation)
                self._with_a_name[name, is_central].append(relation)

    def about(self, names: Iterable[str], place: int) -> Iterator[Relation]:
        """The last ones before a place that define or bound these names, and the last that mention them."""
        for name in sorted(names):
            for is_central in (True, False):
                relations = self._with_a_name.get((name, is_central), [])
                stop = bisect_left(relations, place, key=self._survey.place_of)
                yield from relations[max(stop - MOST_OF_A_NAME, 0) : stop]

    def is_defined_once(self, definition: Relation) -> bool:
        """Whether the paper gives its name no other value."""
        name = _defined_name(definition)
        return name is not None and self._times_defined[name] == 1

    def key_of(self, relation: Relation, *, is_near: bool) -> object:
        """What a standing fact is about. A later one with the same key replaces it. None if it does not stand."""
        is_in_a_result = relation.passage is not None and relation.passage.asserts
        if relation.suppositions or (relation.is_local and not self._is_a_range(relation)):
            return None
        if defined_by(relation):
            return self._key_of_a_definition(relation, is_near=is_near, is_in_a_result=is_in_a_result)
        if self._is_a_range(relation):
            return None if is_in_a_result or relation.is_hedged else (relation.heads, relation.sign.text)
        is_assumed = relation.passage is not None and not is_in_a_result
        # Far from it, x and y are other points, and nothing says that it is about them all.
        is_about_points = bool(relation.heads & self._indices - USUAL_INDICES - relation.quantified)
        is_general = relation.is_displayed and not is_about_points
        may_stand = is_assumed or (relation.passage is None and (is_near or is_general))
        return relation if may_stand and not relation.is_hedged else None

    def _key_of_a_definition(self, relation: Relation, *, is_near: bool, is_in_a_result: bool) -> object:
        """A name that is set to a plain number is an example, or the start of a loop."""
        side, value = relation.sides[::-1] if relation.sign.text == "=:" else relation.sides
        name = subject_of(side)
        assert name
        is_at_any_index = all(atom.kind == "COMMA" or atom.latex in self._indices for atom in name.sub)
        is_an_end_value = not is_at_any_index and latex(value) in ("0", "1")
        if not heads_in(value) and not is_an_end_value:
            return None
        is_an_example = name.latex in ("f", "g") or (relation.is_hedged and not relation.is_displayed)
        if not is_near and (is_an_example or (is_in_a_result and name.is_plain)):
            return None
        label = latex(name.sup) if not heads_in(name.sup) else ""
        is_at_one_index = name.sub[1:] or any(atom.latex not in self._indices for atom in name.sub)
        return defined_by(relation), label, len(side), is_at_one_index and latex(name.sub)

    def _may_stand(self, relation: Relation) -> bool:
        """Of another proof, only the one definition of a name does."""
        if relation.in_proof:
            return relation.role == "definition" and self.is_defined_once(relation)
        return not self._survey.is_an_aside(relation.passage)

    def _is_a_range(self, relation: Relation) -> bool:
        """Whether it compares one name that is no index with plain numbers."""
        names = relation.heads - self._indices
        return len(names) == 1 and relation.sign.text not in ("=", r"\ne") and len(relation.row) < 16


def _defined_name(relation: Relation) -> tuple[str, str] | None:
    """With any number in its subscript, since C_1 and C_2 are two names."""
    name, subject = defined_by(relation), subject_of(relation.sides[relation.sign.text == "=:"])
    return (name, "" if heads_in(subject.sub) else latex(subject.sub)) if name and subject else None
