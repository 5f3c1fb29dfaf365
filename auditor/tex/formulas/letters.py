"""What one reading knows of its names. Some of it shows only as the formulas are read, so they are read again."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from auditor.terms.axes import Axis
from auditor.terms.expressions import INFINITY, Expression
from auditor.terms.functions import own
from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, operands_in, rows_in
from auditor.tex.formulas.definitions import Definition
from auditor.tex.formulas.glossary import Glossary
from auditor.tex.formulas.symbols import USUAL_FUNCTIONS


class Extent(NamedTuple):
    """The integers that a name runs over. Those of a set that is only named are ``unlisted``, in no order."""

    name: str
    first: Expression
    last: Expression
    unlisted: str = ""

    def holding(self, value: Expression) -> list[Expression]:
        return [value >= self.first, *([] if self.last is INFINITY else [value <= self.last])]


class Sizes(NamedTuple):
    """Of a vector or a matrix, or of each of a ``family`` of them."""

    sizes: tuple[Expression, ...]
    family: bool = False


@dataclass
class Letters:
    """Names are keys as LaTeX, with their subscripts; families, shapes and definitions by their heads.

    ``numbers`` are said to be numbers, and ``operands`` are only used as such. ``others`` are said to be something
    else, which their entry names, and ``elsewhere`` were before the statement. ``hers`` are symbols made in Python.

    Some heads stand with no name in their superscript: ``unraised`` ones with an index, and the others ``alone``.
    ``computed`` ones stand somewhere other than as an index or an argument.
    """

    glossary: Glossary
    hers: dict[str, Expression] = field(default_factory=dict)
    elsewhere: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)
    introduced: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    operands: set[str] = field(default_factory=set)
    integers: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    families: set[str] = field(default_factory=set)
    shapes: dict[str, Sizes] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    ranges: dict[str, Extent] = field(default_factory=dict)
    unraised: set[str] = field(default_factory=set)
    alone: set[str] = field(default_factory=set)
    computed: set[str] = field(default_factory=set)
    subscripts: set[str] = field(default_factory=set)
    table_indices: dict[str, str] = field(default_factory=dict)
    any_norm: bool = False
    has_identity: bool = False
    laws: set[str] = field(default_factory=set)
    summed_over: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _spellings: dict[str, str] = field(default_factory=dict)

    @property
    def state(self) -> object:
        learnt = (self.integers, self.random, self.families, self.shapes, self.ranges, self.numbers)
        return [*map(len, learnt), sum(map(len, self.summed_over.values()))]

    def survey(self, rows: Sequence[Row]) -> None:
        """Notes the names that stand with no bracket after them, and those that index a table of her notation."""
        self.computed |= {each.head for row in rows for each in operands_in(row)}
        for row in (inner for each in rows for inner in rows_in(each)):
            for atom, following in zip(row, [*row[1:], None], strict=False):
                if atom.kind == "NAME" and not (following and following.text in ("(", "[")):
                    self.operands.add(atom.unraised.latex)
                is_inverted = latex(atom.sup) == "-1" and atom.text == ")"
                self.has_identity |= is_inverted and any(each.latex == "I" for each in row)
                if atom.kind == "NAME" and atom.sub:
                    self.subscripts |= names_in(atom.sub)
                if atom.kind == "NAME" and not names_in(atom.sup):
                    (self.unraised if names_in(atom.sub) else self.alone).add(atom.head)
                meaning = self.glossary.names.get(atom.unraised.latex, atom.value)
                if atom.kind in ("NAME", "VALUE") and isinstance(meaning, Expression) and meaning.term.axes:
                    key = atom.parts[0] if atom.parts else (atom.unraised,)
                    indices = names_in(*(each.sub + each.sup for each in key), key[1:])
                    self.table_indices |= dict.fromkeys(indices, latex(key))

    def is_number(self, name: Atom) -> bool:
        key = name.unraised.latex
        if key in self.numbers or key in self.random or key in self.definitions:
            return True
        return key in self.operands and name.letter not in USUAL_FUNCTIONS and not self.nature(name)

    def nature(self, name: Atom) -> str | None:
        """What it is, if it is no number."""
        if name.unraised.latex in self.numbers or name.head in self.numbers:
            return None
        is_bold = re.search(r"\\(mathbf|vec|mathbb)\b", name.text) and not name.sub
        earlier = (
            None if name.sub and self.elsewhere.get(name.letter) == "a vector" else self.elsewhere.get(name.letter)
        )
        return self.others.get(name.head) or earlier or ("a vector or a matrix" if is_bold else None)

    def infer_random(self, means: Sequence[set[str]], asserted: set[str], assumed: set[str]) -> None:
        """A name under an expectation is random, unless it also stands outside, beside one that is."""
        for inside in means:
            unsaid = inside - self.constants
            constant = {each for each in unsaid if each in asserted or (each in assumed and not each[0].isupper())}
            self.random |= unsaid - constant or (unsaid if len(unsaid) == 1 and not inside & self.random else set())

    def symbol(self, name: str) -> Expression:
        """One that she made in Python under the same name is the same symbol."""
        spelt = self.spelling(name)
        if spelt in self.hers:
            return self.hers[spelt]
        axes = Axis.SUCCESSOR if name in self.random else Axis.NONE
        return own(spelt, axes, "integer" if name in self.integers else "real", name)

    def index(self, name: str) -> Expression:
        return own(self.spelling(name), sort="integer", latex=name)

    def spelling(self, name: str) -> str:
        r"""A name as text. Two that would come out alike, as S and \mathrm{S} do, are kept apart."""
        text = re.sub(r"\\(hat|bar|tilde|underline|check|breve)\{(\\?\w+)\}", r"\2_\1", name)
        text = re.sub(r"\\math(?:(cal|bf|frak)|bb)", r"\1", text.replace("^{*}", "_star").replace(r"\prime", "'"))
        text = re.sub(r"\\(mathrm|text)|\\| ", "", re.sub(r"\^\{('+)\}", r"\1", text))
        while (shorter := re.sub(r"\{(#?\w+)\}", r"\1", text)) != text:
            text = shorter
        while self._spellings.setdefault(text, name) != name:
            text += "_"
        return text
