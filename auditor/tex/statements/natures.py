"""What the words beside a name say of it: "a positive integer", "random variables", "a matrix"."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from auditor.tex.formulas.atoms import Atom, Row, split
from auditor.tex.source.tokens import Token
from auditor.tex.statements.pieces import Piece
from auditor.tex.statements.sentences import Clause, Sentence

SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": r"\ge",
    "nonpositive": r"\le",
    "nonzero": r"\ne",
    "natural": r"\ge",
}
INTEGERS = {"integer", "integers", "natural"}
NUMBERS = INTEGERS | set("number numbers real reals constant constants scalar scalars".split())
_OTHERS = {
    **{f"{noun}{end}": f"a {noun}" for end in ("", "s")
       for noun in "vector function map mapping subset kernel measure".split()},
    **{f"{noun}{end}": f"a {noun}" for end in ("", "s") for noun in "distribution polynomial set".split()},
    "matrix": "a matrix", "matrices": "a matrix", "operator": "an operator", "operators": "an operator",
    "event": "an event", "events": "an event", "policy": "a policy", "policies": "a policy", "complex": "complex",
}  # fmt: skip
RELATED = {
    **dict.fromkeys((r"\subset", r"\subseteq"), "a set"),
    **dict.fromkeys((r"\succ", r"\succeq", r"\prec", r"\preceq"), "a matrix"),
}
_OF_A_MATRIX = set("symmetric invertible nonsingular definite semidefinite orthogonal diagonal psd".split())
_PLAIN = {*SIGNS, *NUMBERS} | set(
    "a an the any all every each two three arbitrary fixed finite bounded strictly realvalued random variable "
    "variables sequence sequences of independent i.i.d. iid deterministic discrete".split()
)
_LYING = set("be is are taking takes take with values valued supported lying lies lie that".split())
BEING = ("be", "is", "are", "denote", "denotes")
_ENDS = set("for if with such_that where and , : then in let on over from whose that to satisfying taking when".split())

_FONT, _SCRIPTS = r"\\(?:mathbf|bm|boldsymbol|hat|tilde|bar) ?\{?", r"(?:'|[_^](?:\{[^{}]*\}|\\\w+ ?|[\w*]))*"
_NAME = rf"(?:{_FONT})?(\\mathcal ?\{{\w\}}|\\[a-zA-Z]+|(?<![\\A-Za-z])[A-Za-z]) ?\}}?{_SCRIPTS}"
_MEMBERS, _REALS = rf"((?:{_NAME},){{0,8}}{_NAME})\\in ", r"\\mathbb ?\{?[RC]\}?"


def _called(noun: str) -> str:
    return rf"{noun}\$({_NAME})[$=\\]|\$({_NAME})\$(?:is|be)(?:an?|the)(?:\$[^$]{{1,30}}\$)?[a-z-]{{0,20}}?{noun}"


_DECLARATIONS = {
    "a matrix": rf"{_MEMBERS}{_REALS}\^\{{[^$=]{{1,40}}?\\times|{_called('matri(?:x|ces)')}",
    "a vector": rf"{_MEMBERS}(?:{_REALS}|[\[(][^$]{{1,16}}?[\])])\^(?!\{{?[+*])|{_called('vectors?')}",
    "an operator": rf"({_NAME})(?::|\\colon )[^$=]{{1,90}}?\\(?:to|rightarrow) |{_called('operators?')}",
}


def other_nature(words: Sequence[str]) -> str | None:
    is_matrix = not _OF_A_MATRIX.isdisjoint(words) and "random" not in words
    return next((_OTHERS[each] for each in words if each in _OTHERS), "a matrix" if is_matrix else None)


def is_plain(words: Sequence[str]) -> bool:
    """In "a positive definite matrix" or "a constant of positive mean", the sign is not the name's."""
    return (
        set(words) <= _PLAIN
        and "of" not in words[: max((p for p, w in enumerate(words) if "sequence" in w), default=99)]
    )


def named(row: Row) -> list[Row]:
    """The items of the list that a formula is about. A sequence in brackets is its member."""
    sides = split(row, "RELATION")
    if len(sides) > 1 and any(each.text in (r"\mapsto", r"\to", r"\sim") for each in row):
        return []
    side = sides[1] if len(sides) > 2 or (len(sides) == 2 and sides[0] and sides[0][0].kind == "NUMBER") else sides[0]
    if len(side) == 3 and side[0].kind == "OPEN" and side[1].sub and side[0].text in ("(", r"\{"):
        side = side[1:2]
    items = split(side, "COMMA")
    return items if all(len(each) == 1 and each[0].kind in ("NAME", "DOTS") for each in items) else []


def describe(sentence: Sentence, pieces: Sequence[Piece]) -> None:
    """Gives each premise the words about it, and adds those that "in [0, 1]" states."""
    assumed = {id(each.piece): each for each in sentence.clauses if each.cue}
    subject: list[Clause] = []
    for place, piece in enumerate(pieces):
        if not (clause := assumed.get(id(piece))):
            subject = [] if piece.row else subject
            continue
        if place and pieces[place - 1].text == "in" and subject and not piece.is_relation and not named(piece.row):
            between = takewhile(lambda each: not each.row, pieces[: place - 1][::-1])
            is_of_it = all(each.text in _PLAIN | _LYING for each in between)
            sentence.clauses += (_membership(each, piece) for each in subject if is_of_it and named(each.row))
            continue
        before = [each.text for each in takewhile(_is_word, pieces[:place][::-1])][::-1]
        is_listed = not before and subject and pieces[place - 1].text in ("and", ",") and not piece.is_relation
        if is_listed and not subject[-1].piece.is_relation:
            is_shared = not set(subject[-1].words) & {"a", "an", "integer", "number", "variable", "vector", "matrix"}
            clause.words = subject[-1].words[:] if is_shared and id(pieces[place - 2]) in assumed else []
            subject = [*subject, clause] if id(pieces[place - 2]) in assumed else [clause]
        else:
            clause.words, subject = before[-4:] if is_plain(before[-4:]) else before[-1:], [clause]
            clause.words = [] if before == ["set"] else clause.words
        if place + 1 < len(pieces) and pieces[place + 1].text in BEING and (clause.cue != "with" or clause.has_own_cue):
            after = [each.text for each in takewhile(_is_word, pieces[place + 2 :])]
            for each in subject if after[:1] not in (["a"], ["an"]) else [clause]:
                each.words = [*each.words, *after]


def _is_word(piece: Piece) -> bool:
    return bool(piece.text) and piece.text not in _ENDS


def _membership(subject: Clause, collection: Piece) -> Clause:
    at, items = collection.at, named(subject.row)
    listed = [atom for item in items for atom in (Atom("COMMA", ",", at), *item)][1:]
    row = (*listed, Atom("RELATION", r"\in", at), *collection.row)
    return Clause(collection._replace(row=row), subject.cue, subject.words)


def declared_in(text: Sequence[Token]) -> Iterator[tuple[str, str]]:
    """The letters that running text declares to be no numbers, each with what it is."""
    source = "".join(each.text + " " * (each.text[0] == "\\") for each in text if each.text not in (" ", r"\,"))
    found: dict[str, str] = {}
    for nature, pattern in _DECLARATIONS.items():
        for match in re.finditer(pattern, source):
            listed = next(each for each in match.groups() if each)
            for name in re.finditer(_NAME, listed):
                found.setdefault(name[1].replace(" ", ""), nature)
    yield from found.items()
