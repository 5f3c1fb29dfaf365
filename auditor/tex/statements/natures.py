"""What the words beside a name say of it: "a positive integer", "random variables", "a matrix"."""

import re
from collections.abc import Iterator, Sequence

from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, outermost, split
from auditor.tex.source.tokens import Token
from auditor.tex.statements.clauses import Clause
from auditor.tex.statements.pieces import Piece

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
    "a an the any all every each two three arbitrary fixed given finite bounded strictly realvalued random variable "
    "variables sequence sequences of independent i.i.d. iid deterministic discrete".split()
)
BEING = ("be", "is", "are", "denote", "denotes")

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


def is_array(row: Row) -> bool:
    r"""Whether it declares a vector or a matrix, as x \in R^d does."""
    is_member = any(atom.text == r"\in" for _, atom in outermost(row))
    return is_member and bool(row[-1].sup) and latex(row[-1].sup) not in ("+", "*", "+*")


def declares_no_number(premise: Clause) -> bool:
    """Whether it says that its names are random, or are something other than real numbers."""
    if "random" in premise.words or other_nature(premise.words) or RELATED.keys() & set(premise.signs):
        return True
    return bool(premise.row) and (is_array(premise.row) or premise.row[-1].text == r"\mathbb{C}")


def heads(premise: Clause) -> set[str]:
    """The names that it is about, without their subscripts."""
    return {item[0].head for item in named(premise.row) if item[0].kind == "NAME"}


def fits(premise: Clause) -> bool:
    """Whether its words can be said of its names. Only a number has a sign, and a random variable is no family."""
    names = [item[0] for item in named(premise.row)]
    is_other = bool(other_nature(premise.words)) or is_array(premise.row)
    is_a_family = any(name.kind == "DOTS" or names_in(name.sub) for name in names)
    if "random" in premise.words and is_a_family:
        return False
    if declares_no_number(premise) and any(name.sup for name in names):
        return False
    return not (is_other and ({*SIGNS, *NUMBERS, "random"} - {"real"}) & set(premise.words))


def membership(subject: Clause, collection: Piece) -> Clause:
    """The premise that "x in [0, 1]" states."""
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
