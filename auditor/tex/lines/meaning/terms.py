"""The terms of a relation's sides. Most of them are only carried along, and need not be read at all."""

from collections import Counter

from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, rows_in, signs_in, split
from auditor.tex.formulas.syntax import Factors, Node, row_of
from auditor.tex.lines.meaning.trees import OVER_A_RANGE, one_tree
from auditor.tex.lines.meaning.vocabulary import bound_by
from auditor.tex.source.tokens import Unread

_COMPARING = ("=", "<", ">", r"\le", r"\ge")
_NO_NUMBERS = ("O", "o", r"\Omega", r"\Theta", r"\mathcal{O}", r"\mathrm{O}", r"\dots", r"\pm", r"\mp", r"\infty")
"""A term with one of these need not have the same value on both sides."""


def terms_of(side: Row) -> list[Row]:
    """Each with its sign. Those that a sum may reach, since they mention its index, belong to its term."""
    tree = one_tree(side)
    parts: Factors = list(tree.children) if tree.kind == "sum" else [tree]
    parts[:0] = [Atom("SIGN", "+", side[0].at)] if isinstance(parts[0], Node) else []
    pairs = list(zip(parts[::2], parts[1::2], strict=True))
    terms: list[Row] = []
    reach = -1
    for place, (sign, term) in enumerate(pairs):
        terms += [()] if place > reach else []
        terms[-1] += row_of(sign, term)
        binders = (atom for atom in getattr(term, "signs", ()) if atom.text in OVER_A_RANGE and atom.sub)
        letters = {letter for binder in binders for letter in bound_by(binder)}
        later = (other for other, pair in enumerate(pairs) if letters and letters & free_in(row_of(pair[1])))
        reach = max([reach, *later])
    return terms


def without_common_terms(row: Row) -> Row:
    """A comparison that means the same, without the terms that stand on both its sides."""
    sides, signs = split(row, "RELATION"), signs_in(row)
    if len(signs) != 1 or signs[0].text not in _COMPARING or not all(sides):
        return row
    try:
        left, right = map(terms_of, sides)
    except Unread:
        return row
    common = Counter(term for term in left if _is_a_number(term)) & Counter(right)
    return (*_rest(left, common), signs[0], *_rest(right, common)) if common else row


def _is_a_number(term: Row) -> bool:
    return not any(atom.letter in _NO_NUMBERS for inner in rows_in(term) for atom in inner)


def _rest(terms: list[Row], common: Counter[Row]) -> Row:
    rest = tuple(atom for term in (Counter(terms) - common).elements() for atom in term)
    return (rest[1:] if latex(rest[:1]) == "+" else rest) or (Atom("NUMBER", "0", terms[0][0].at),)


def free_in(row: Row) -> set[str]:
    """The names in a row that no sum or maximum in it binds."""
    binders = (atom for atom in _everywhere(row) if atom.kind != "NAME" and atom.sub and atom.kind != "CLOSE")
    return names_in(row) - {name for binder in binders for name in bound_by(binder)}


def _everywhere(row: Row) -> list[Atom]:
    return [inner for atom in row for inner in (atom, *(each for part in atom.parts for each in _everywhere(part)))]
