"""What the whole paper shows of its names: which are functions, vectors, integers or indices."""

import re
from collections import Counter
from collections.abc import Iterable

from auditor.tex.formulas.atoms import Atom, Row, latex, rows_in, split
from auditor.tex.formulas.symbols import USUAL_FUNCTIONS
from auditor.tex.lines.meaning.dots import INDEX
from auditor.tex.lines.meaning.trees import OVER_A_RANGE
from auditor.tex.lines.relations import head_of
from auditor.tex.lines.spelling import GRADIENT, TRANSPOSE
from auditor.tex.statements.pieces import Piece

ELEMENTS = ("s", "a")
"""The letters of a state and of an action."""

OPERATOR = re.compile(r"(\\(hat|tilde|bar)\{)?\\mathcal\{[TB]\}")
"""The letters of a Bellman operator."""

_TELLING = (
    "TV",
    "TJ",
    "TQ",
    "[0,1]",
    "_{H+1}",
    r"\gamma",
    r"1-\gamma",
    r"\|_{*}",
    r"\lambda_{\m",
    r"\succ",
    r"\prec",
    r"^{\pi",
    "(s,a)",
    "(x,a)",
)
USUAL_INDICES = {*"saijkhtn", INDEX}
_OPERATOR = re.compile(r"\\math(rm|cal)|\\nabla.* ")


class Vocabulary:
    """Each set has names without their indices.

    Attributes
    ----------
    applied
        Those that stand before a bracket with one name or a list in it.
    indices, counters
        The usual letters of an index, with those that any binder binds somewhere, or with those that a sum does.
    limits
        Those that are the last value of a sum somewhere.
    vectors, matrices
        Those that are transposed, in an inner product or in a space R^d; and those that are inverted or in R^(d x d).
    sets
        For a letter, the set over which it most often goes.
    names, subscripted, conditional
        All of them, those that have a subscript somewhere, and those that stand before a bracket such as (a|s).
    dimension
        The most common d in R^d.
    """

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.applied: set[str] = set()
        self.indices = set(USUAL_INDICES)
        self.counters = {*USUAL_INDICES}
        self.limits: set[str] = set()
        self.vectors: set[str] = set()
        self.matrices: set[str] = set()
        self._homes = Counter[tuple[str, str]]()
        self.names: set[str] = set()
        self.subscripted: set[str] = set()
        self.conditional: set[str] = set()
        self._dimensions = Counter[Row]()
        rows = dict.fromkeys(piece.row for piece in pieces if piece.row)
        for row in dict.fromkeys(inner for outer in rows for inner in rows_in(outer)):
            self._read(tuple(row))
        texts = [latex(row) for row in rows]
        self._telling = {part: any(part in text for text in texts) for part in _TELLING}
        self.dimension = next((row for row, _ in self._dimensions.most_common()), ())
        self.sets = dict(home for home, _ in self._homes.most_common()[::-1])
        if self.has("(x,a)"):
            self.counters.add("x")
            self.indices.add("x")
            self.sets["x"] = self.sets["s"] = self.sets.get("x", self.sets.get("s", r"\mathcal{S}"))

    def about(self, names: frozenset[str]) -> list[object]:
        """All that it says of some names."""
        kinds = (self.applied, self.indices, self.counters, self.limits, self.vectors, self.matrices)
        return [
            *(sorted(kind & names) for kind in kinds),
            sorted(self.sets.items()),
            latex(self.dimension),
            self._telling,
            self.has_a_policy,
            self.has_an_operator,
        ]

    @property
    def has_a_policy(self) -> bool:
        """Whether pi is ever applied, indexed, bound or a superscript. Otherwise it is the number."""
        return any(r"\pi" in kind for kind in (self.applied, self.subscripted, self.indices)) or self.has(r"^{\pi")

    @property
    def has_an_operator(self) -> bool:
        """Whether T acts on values, and is the end of no sum."""
        return "T" not in self.limits and any(map(self.has, ("TV", "TJ", "TQ")))

    def has(self, text: str) -> bool:
        """Whether any formula has this text, which must be one of the telling ones."""
        return self._telling[text]

    def is_a_function(self, name: Atom) -> bool:
        return head_of(name) in self.applied or name.text in USUAL_FUNCTIONS or bool(_OPERATOR.match(name.text))

    def _read(self, row: Row) -> None:
        for place, atom in enumerate(row):
            if atom.text in OVER_A_RANGE and atom.sub:
                self.indices |= bound_by(atom)
                self.counters |= bound_by(atom) if atom.text in (r"\sum", r"\prod") else set()
                self.limits |= limits_of(atom)
            elif atom.text == r"\mathbb{R}" and len(atom.sup) == 1 and atom.sup[0].is_plain:
                self._dimensions[atom.sup] += 1
            elif atom.kind == "NAME" or (atom.text == r"\mathbb{P}" and atom.sub):
                self._of_a_name(atom, row[place + 1 :])

    def _of_a_name(self, name: Atom, after: Row) -> None:
        head, following = head_of(name), latex(after[:2])
        self.names.add(name.text)
        self.subscripted |= {name.text} if name.sub else set()
        if after and after[0].text == "(" and _are_arguments(after):
            self.applied.add(head)
            self.conditional |= {name.text} if any(atom.kind in ("BAR", "COLON") for atom in after[2:3]) else set()
        if latex(name.sup) == "-1" and name.letter.lstrip("\\")[0].isupper() and name.letter not in "HSAKTN":
            self.matrices.add(head)
        if latex(name.sup) == TRANSPOSE or name.text.startswith(GRADIENT):
            self.vectors.add(head)
        if following.startswith(r"\in\mathbb{R}^"):
            (self.matrices if r"\times" in following or r"\cdot" in following else self.vectors).add(head)
        elif following.startswith((r"\succeq", r"\succ", r"\preceq")):
            self.matrices.add(head)
        elif following.startswith(r"\in\mathcal") and not (name.sub or after[1].sub or after[1].sup):
            self._homes[name.letter, after[1].text] += 1


def _are_arguments(row: Row) -> bool:
    """Whether a row begins with a bracket that has no sum and no number by itself in it."""
    inner = []
    for atom in row[1:]:
        if atom.kind in ("CLOSE", "OPEN"):
            break
        inner.append(atom)
    names = [atom for atom in inner if atom.kind == "NAME"]
    is_a_list = any(atom.kind in ("COMMA", "COLON", "BAR") for atom in inner)
    return is_a_list or (len(inner) == len(names) == 1)


def bound_by(binder: Atom) -> set[str]:
    """The names that a sum or a maximum binds."""
    return {name.unraised.latex for name in bound_names(binder.sub)}


def bound_names(script: Row) -> list[Atom]:
    """The names that a script such as "t = 1", "(s, a) in X", "1 <= i <= n" or "s, a : N(s, a) > 0" brings in."""
    found: list[Atom] = []
    for item in split(split(script, "COLON", "BAR")[0], "COMMA"):
        sides = split(item, "RELATION")
        subject = sides[1] if len(sides) == 3 else sides[0]
        if all(atom.kind in ("NAME", "COMMA", "OPEN", "CLOSE") for atom in subject):
            names = [atom for atom in subject if atom.kind == "NAME"]
            found += names if subject and (len(names) == 1 or subject[0].kind == "OPEN") else []
    return list({name.unraised.latex: name for name in found}.values())


def limits_of(binder: Atom) -> set[str]:
    """The names that are the last value of a sum, but for a whole number that is added."""
    terms = split(binder.sup, "SIGN") if binder.text in (r"\sum", r"\prod") else []
    return {head_of(term[0]) for term in terms if term and term[0].kind == "NAME" and _is_one_name(term)}


def _is_one_name(term: Row) -> bool:
    return not term[0].sup[:1] or term[0].sup[0].kind != "NUMBER" if len(term) == 1 or term[1].text == "(" else False
