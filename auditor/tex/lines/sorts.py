"""Which names one line takes for integers, for random and for vectors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from auditor.tex.formulas import symbols
from auditor.tex.formulas.atoms import Atom, Row, latex, outermost, rows_in, split
from auditor.tex.formulas.relations import has_relation
from auditor.tex.lines.meaning.dots import INDEX
from auditor.tex.lines.meaning.means import is_drawing
from auditor.tex.lines.meaning.reader import Sorts, Spread
from auditor.tex.lines.meaning.trees import OVER_A_RANGE
from auditor.tex.lines.meaning.vocabulary import Vocabulary, bound_by, limits_of
from auditor.tex.lines.relations import Relation, head_of, heads_in
from auditor.tex.lines.spelling import first_bracket
from auditor.tex.statements.pieces import Piece

_OF_CHANCE = (symbols.EXPECTATION, symbols.PROBABILITY, symbols.VARIANCE)
_CENTRED = {"centred", "centered", "zeromean", "meanzero"}
_WHOLE = ("integer", "integers", "natural")
_COUNTING = (r"\tau", "n", "N", "m")
"""These are integers if they are a subscript."""
_USUALLY_WHOLE = {"h", "k", "i", "j", "H", "K", "T", "S", "A", INDEX}


def sorts_in(pieces: Sequence[Piece], vocabulary: Vocabulary) -> Sorts:
    """What holds for each line of a statement and its proof."""
    vectors, none = frozenset(vocabulary.vectors - vocabulary.matrices), frozenset[str]()
    ranges = _ranges_in([piece.row for piece in pieces])
    return Sorts(_integers_in(pieces, vocabulary), none, vectors, none, _spread_in(pieces), ranges, none)


def sorts_of(line: Relation, shared: Sorts, vocabulary: Vocabulary) -> Sorts:
    bare = frozenset(_bare_in(line.row))
    ranges = dict(shared.ranges) | dict(_ranges_in([link.row for link in line.chain]))
    raised = bare & {atom.unraised.latex for row in rows_in(line.row) for atom in row if atom.sup}
    return shared._replace(
        random=_random_in(line.row, vocabulary), bare=bare, raised=raised, ranges=tuple(ranges.items())
    )


def _ranges_in(rows: Sequence[Row]) -> tuple[tuple[str, tuple[Row, Row]], ...]:
    """Rows that have a sum from i = 1 to K, and no other range for i, mean that one by a sum over i too."""
    found = defaultdict(set)
    for atom in (atom for row in rows for inner in rows_in(row) for atom in inner if atom.text == r"\sum"):
        name, *first = split(atom.sub, "RELATION")
        if len(name) == len(first) == 1 and atom.sub[1].text == "=" and atom.sup:
            found[name[0].latex].add((first[0], atom.sup))
    only = {letter: next(iter(ranges)) for letter, ranges in found.items() if len(ranges) == 1}
    return tuple((letter, ends) for letter, ends in only.items() if latex(ends[0]).isdecimal() and len(ends[1]) == 1)


def has_nested_sums(row: Row) -> bool:
    """Whether a sum stands right after another, or binds several names."""
    pairs = (pair for inner in rows_in(row) for pair in pairwise(inner) if pair[0].text == r"\sum")
    return any(second.text == r"\sum" or len(bound_by(first)) > 1 for first, second in pairs)


def _spread_in(pieces: Sequence[Piece]) -> Spread | None:
    """From words such as "1-subgaussian", or from a use of Hoeffding's inequality beside the interval [0, 1]."""
    words = [piece.text for piece in pieces]
    is_centred = not _CENTRED.isdisjoint(words)
    if "subgaussian" in words:
        before = [piece for piece in pieces[: words.index("subgaussian")] if piece.text != "-"]
        return Spread(latex(before[-1].row), is_centred) if before and len(before[-1].row) == 1 else None
    is_named = any(word.startswith("hoeffding") for word in words)
    return Spread("1/2", is_centred) if is_named and any("[0,1]" in latex(piece.row) for piece in pieces) else None


def _bare_in(row: Row) -> Iterator[str]:
    """A name in a script does not count, since a policy or an index there may be a function elsewhere."""
    for atom, following in zip(row, [*row[1:], None], strict=False):
        if atom.kind == "NAME" and not atom.sup and not (following and following.kind == "OPEN"):
            yield atom.latex
        for part in atom.parts:
            yield from _bare_in(part)


def _integers_in(pieces: Sequence[Piece], vocabulary: Vocabulary) -> frozenset[str]:
    """Those that a passage counts with, sums over or calls integers, and the paper's limits of sums."""
    found = vocabulary.limits | _USUALLY_WHOLE
    for place, piece in enumerate(pieces):
        for row in rows_in(piece.row):
            found |= set(_integers(tuple(row)))
        if piece.text in _WHOLE:
            near = (
                other
                for other in (*pieces[place + 1 : place + 2], *pieces[max(place - 4, 0) : place][::-1])
                if other.row
            )
            found |= {
                head_of(atom) for other in list(near)[:1] for _, atom in outermost(other.row) if atom.kind == "NAME"
            }
    return frozenset(found)


def _integers(row: Row) -> Iterator[str]:
    for place, atom in enumerate(row):
        if atom.text in OVER_A_RANGE and atom.text != r"\int":
            is_counted = atom.text in (r"\sum", r"\prod")
            yield from (name for name in bound_by(atom) if is_counted or name[0] in "sa")
            yield from limits_of(atom)
            left_out = split(atom.sub, "RELATION")[-1] if is_counted and r"\ne" in latex(atom.sub[1:2]) else ()
            yield from (head_of(other) for other in left_out[:1] if other.kind == "NAME")
        elif atom.kind == "NAME" and _is_a_choice(row[place : place + 4]):
            yield head_of(atom)
        elif atom.kind == "NAME" and len(atom.sub) == 1 and atom.sub[0].text in _COUNTING:
            yield head_of(atom.sub[0])
        elif atom.text == r"\in" and place and row[place + 1 :] and _is_of_integers(row[place + 1 :]):
            yield head_of(row[place - 1])


def _is_a_choice(row: Row) -> bool:
    """As in the event that I_t = i."""
    return len(row) == 4 and latex(row[1:3]) in ("=i", "=j", "=k", "=a") and row[3].kind in ("CLOSE", "COMMA")


def _is_of_integers(whole: Row) -> bool:
    closing = next((place for place, atom in enumerate(whole) if atom.kind == "CLOSE"), 0)
    is_a_count = whole[0].text == "[" and not any(atom.kind == "COMMA" for atom in whole[:closing])
    return is_a_count or whole[0].text in (r"\mathbb{N}", r"\mathbb{Z}")


@lru_cache(1 << 12)
def _random_in(row: Row, vocabulary: Vocabulary) -> frozenset[str]:
    """Those inside a mean or a probability, unless the line has them outside one too, or they are plain parameters.

    Some name in each mean is random, as X is in X - E[X].
    """
    means: list[list[Atom]] = []
    outside: list[Atom] = []
    _part(row, means, outside)
    fixed, found = heads_in(tuple(outside)) - vocabulary.indices, set[str]()
    for inside in means:
        drawn = _drawn_in(inside, vocabulary)
        found |= drawn - fixed or drawn or heads_in(tuple(inside)) - vocabulary.indices
    return frozenset(found)


def sorts_of_a_fact(row: Row, line: Row, sorts: Sorts, vocabulary: Vocabulary) -> Sorts:
    """A name that a line has in no mean may still be random in a fact. Else E[X] <= 1 would say that X <= 1."""
    means: list[list[Atom]] = []
    _part(line, means, [])
    random = _random_in(row, vocabulary).difference(*(heads_in(tuple(inside)) for inside in means))
    if means:
        random |= _drawn_in(row, vocabulary) - heads_in(line)
    return sorts._replace(random=sorts.random | random)


def _drawn_in(row: Sequence[Atom], vocabulary: Vocabulary) -> frozenset[str]:
    """The names that may be random. A small letter under a Greek one is a label or an index."""
    scripts = (
        atom.sub for inner in rows_in(row) for atom in inner if atom.kind == "NAME" and atom.letter in symbols.GREEK
    )
    labels = {id(atom) for script in scripts for atom in script if atom.is_plain and not atom.text.isupper()}
    atoms = (atom for inner in rows_in(row) for atom in inner if atom.kind == "NAME" and id(atom) not in labels)
    return frozenset(head_of(atom) for atom in atoms if atom.sub or not _is_a_parameter(atom, vocabulary))


def _is_a_parameter(atom: Atom, vocabulary: Vocabulary) -> bool:
    is_greek = atom.letter in symbols.GREEK and atom.letter not in (r"\xi", r"\tau", r"\zeta", r"\theta", r"\omega")
    is_usual = is_greek or atom.text in "HKSATLCcdpue" or (atom.text in vocabulary.limits and atom.text.isalpha())
    return atom.head in vocabulary.indices or (is_usual and not vocabulary.is_a_function(atom))


def _is_a_mean(atom: Atom, after: Sequence[Atom]) -> bool:
    """Not if it names what it draws, or is a kernel that acts on a value."""
    if atom.text not in _OF_CHANCE or atom.kind != "FUNCTION" or not after:
        return False
    first = next((other for other in after if other.kind != "OPEN"), atom)
    is_an_event = has_relation(first_bracket(tuple(after))[1:-1])
    is_a_kernel = atom.text == symbols.PROBABILITY and first.letter == "V" and not is_an_event
    return not is_a_kernel and not is_drawing(atom)


def _part(row: Sequence[Atom], means: list[list[Atom]], outside: list[Atom]) -> None:
    """Share out the atoms of a row, by whether they are in the argument of a mean."""
    level = start = 0
    until: int | None = None
    for place, atom in enumerate(row):
        level += (atom.kind == "OPEN") - (atom.kind == "CLOSE")
        if until is not None:
            means[-1].append(atom)
            ends = atom.kind in ("SIGN", "RELATION") or (atom.kind == "CLOSE" and row[start].kind == "OPEN")
            until = None if level < until or (level == until and ends) else until
        elif _is_a_mean(atom, row[place + 1 :]):
            until, start = level, place + 1
            means.append([])
        elif atom.parts:
            for part in atom.parts:
                _part(part, means, outside)
        else:
            outside.append(atom)
