"""What a relation is about: the name that it defines, and the letters of which it speaks for all values."""

from collections.abc import Mapping
from dataclasses import replace

from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, outermost, rows_in
from auditor.tex.lines.meaning.terms import free_in
from auditor.tex.lines.meaning.vocabulary import ELEMENTS, OPERATOR, USUAL_INDICES, Vocabulary
from auditor.tex.lines.relations import Relation, head_of, heads_in

EQUALS = ("=", ":=", "=:", r"\equiv")

_IN_AN_APPLICATION = ("NAME", "OPEN", "CLOSE", "COMMA", "BAR", "COLON")


def subject_of(side: Row) -> Atom | None:
    """The name that a side consists of, perhaps at some arguments. It may be an operator, as in (T Q)(s, a)."""
    first = next((atom for atom in side if atom.kind != "OPEN"), None)
    if first is None or first.kind != "NAME":
        return None
    if first is side[0] and len(list(outermost(side))) == 1:
        return first
    return first if OPERATOR.match(first.text) and all(atom.kind in _IN_AN_APPLICATION for atom in side) else None


def defined_by(relation: Relation) -> str | None:
    """The name that a relation gives a value, if it is an equation with one name on its left."""
    is_an_equation = relation.sign.text in EQUALS and relation.chain[:1] == [relation]
    is_given = relation.role != "obligation" or relation.passage is None
    name = subject_of(relation.sides[relation.sign.text == "=:"]) if is_an_equation and is_given else None
    return head_of(name) if name else None


def bare_in(relation: Relation) -> frozenset[str]:
    """The letter that a relation is about, if one stands alone on its left."""
    left = relation.sides[0]
    return frozenset([head_of(left[0])] if len(left) == 1 and left[0].is_plain else [])


def general_letters(relation: Relation, vocabulary: Vocabulary, fixed: frozenset[str]) -> frozenset[str]:
    """The letters for whose every value a relation is taken to hold, but for some that are ``fixed`` around it.

    They are those of a "for all", the arguments of what it defines, and the letters that the paper uses as indices.
    In a proof, one that only a maximum or a minimum binds is a point, and no index.
    """
    letters = frozenset(vocabulary.counters if relation.in_proof else vocabulary.indices)
    if defined_by(relation):
        name, value = relation.sides[::-1] if relation.sign.text == "=:" else relation.sides
        is_a_choice = not vocabulary.indices.isdisjoint(free_in(value) - heads_in(name))  # as in "let f(x) = s"
        letters = frozenset(vocabulary.indices) & heads_in(name)
        on_the_right = heads_in(value) - (names_in(value) - free_in(value))
        letters &= on_the_right if is_a_choice else on_the_right | USUAL_INDICES
        letters |= _parameters(name) & on_the_right
    if relation.sign.text in EQUALS:
        letters -= _on_one_side_only(relation)
    return (letters - fixed - _compared_in(relation)) | relation.quantified


def _parameters(name: Row) -> frozenset[str]:
    """The plain letters after the name that is being defined."""
    return frozenset(head_of(atom) for atom in name if atom.is_plain and atom is not subject_of(name))


def _on_one_side_only(equation: Relation) -> frozenset[str]:
    """For all their values, a name would be a constant. That is usual only of a total, or of a last step's values."""
    left, right = equation.sides
    loose = (free_in(left) ^ free_in(right)) & equation.heads
    return frozenset(loose - {*ELEMENTS, "x"} if subject_of(left) and not _has_a_fixed_index(left) else ())


def _has_a_fixed_index(side: Row) -> bool:
    """Whether a script is a start or an end, as in w_{i,0} or in V_{H+1}^k."""
    return any(atom.kind == "NUMBER" for row in list(rows_in(side))[1:] for atom in row) or "(0)" in latex(side)


def _compared_in(relation: Relation) -> frozenset[str]:
    """The letters in which its sides differ, if that is all. For all x and y, f(x) <= f(y) would say nothing of use."""
    own, other = map(heads_in, relation.sides)
    if len(own - other) != 1 or len(other - own) != 1:
        return frozenset()
    (first,), (second,) = own - other, other - own
    left, right = (latex(side).replace(second, first) for side in relation.sides)
    return own ^ other if left == right else frozenset()


def with_other_names(row: Row, names: Mapping[str, Atom | None]) -> Row | None:
    """Each letter is replaced, and keeps its scripts. None if one has no replacement, or if two scripts would clash."""
    clashes = []

    def renamed(atom: Atom) -> Atom:
        mark, sub, sup = (tuple(map(renamed, script)) for script in (atom.mark, atom.sub, atom.sup))
        if atom.kind == "NAME" and (new := names.get(atom.head)):
            clashes.append((sub and new.sub) or (sup and new.sup))
            return replace(new, sub=sub or new.sub, sup=sup or new.sup)
        parts = tuple(tuple(map(renamed, part)) for part in atom.parts)
        return replace(atom, parts=parts, mark=mark, sub=sub, sup=sup)

    new_row = tuple(map(renamed, row))
    return new_row if all(names.values()) and not any(clashes) else None
