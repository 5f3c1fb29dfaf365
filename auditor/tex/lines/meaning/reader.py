"""The state of one reading, and the unknowns that it makes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from auditor.logic.formulas import (
    ONE,
    TRUE,
    Formula,
    abstracted,
    apply,
    conjunction,
    factors,
    substitution,
    summands,
    universal,
    variable,
)
from auditor.logic.notation import between
from auditor.logic.sorts import INTEGER, REAL
from auditor.tactics.base.instances import opened
from auditor.tactics.base.polynomials import RELATIONS, atoms, product_of
from auditor.tex.formulas.atoms import Atom, Row, latex, names_in
from auditor.tex.formulas.syntax import Factors, Node
from auditor.tex.lines.meaning.vocabulary import Vocabulary
from auditor.tex.lines.relations import head_of, heads_in
from auditor.tex.source.tokens import Unread

OUTCOME = variable("outcome", INTEGER, "paper")
"""The outcome of all chance. A relation outside any mean is about this one."""
N_OUTCOMES = variable("outcomes", INTEGER, "paper")
MEMBER = "an index is in the set over which the line goes"
ARGUMENTS = tuple(variable(f"argument {place}", REAL, "paper") for place in range(3))
"""Any arguments. A relation between whole functions is about these."""

Ranges = tuple[tuple[Formula, Formula], ...]
"""The variable of each binder around a place, with the number of its values."""


@dataclass(frozen=True)
class At:
    """Where a part of a formula stands.

    Attributes
    ----------
    bound
        What each name that is bound around it stands for.
    condition
        What holds wherever it counts, such as the condition of a sum or of a case.
    component
        Inside a norm or an inner product, the index of the component that is being read.
    arguments
        Inside a bracket that is applied as a whole, as in (V - U)(s), the arguments that each function there gets.
    drops_conditions
        Whether each conditional mean is read as its body, which is how the tower rule is stated.
    """

    bound: Mapping[str, Formula] = field(default_factory=dict)
    ranges: Ranges = ()
    condition: Formula = TRUE
    outcome: Formula = OUTCOME
    component: Formula | None = None
    arguments: tuple[Formula, ...] = ()
    drops_conditions: bool = False

    def over(self, size: Formula) -> tuple["At", Formula]:
        """The place inside a binder with so many values, and that binder's variable."""
        index = variable(f"i{len(self.ranges)}", INTEGER, "binder")
        return replace(self, ranges=(*self.ranges, (index, size))), index

    def binding(self, name: str, value: Formula) -> "At":
        return replace(self, bound={**self.bound, name: value})

    def only_if(self, condition: Formula) -> "At":
        return replace(self, condition=self.condition & condition)

    @property
    def plain(self) -> "At":
        """The same place, for reading an index or an argument."""
        return replace(self, component=None, arguments=()) if self.component is not None or self.arguments else self


class Mention(NamedTuple):
    """An ``unknown`` at some ``arguments``, inside some binders."""

    unknown: Formula
    arguments: tuple[Formula, ...]
    ranges: Ranges
    name: Atom | None = None

    @property
    def value(self) -> Formula:
        return self.unknown(*self.arguments) if self.arguments else self.unknown


class Norm(NamedTuple):
    """The norm of some ``kind`` of the vector that a ``row`` spells, and its ``value``."""

    kind: Row
    row: Row
    value: Formula
    at: At


class Spread(NamedTuple):
    """That a passage's variables are subgaussian with a ``scale``, in LaTeX, and whether their mean is 0."""

    scale: str
    is_centred: bool


class Sorts(NamedTuple):
    """The names that one line takes for ``integers``, for ``random`` and for ``vectors``.

    Those in ``bare`` stand somewhere in it with no bracket after them and no superscript, and so are no functions.
    Those of them that are ``raised`` have a superscript elsewhere in it, which is then a power.
    ``ranges`` has the first and the last value of each letter to which its sums give only one range, and ``arities``
    the number of arguments of each function. If it ``joins_sums``, a sum inside another is one sum over pairs.
    """

    integers: frozenset[str]
    random: frozenset[str]
    vectors: frozenset[str]
    bare: frozenset[str]
    spread: Spread | None
    ranges: tuple[tuple[str, tuple[Row, Row]], ...]
    raised: frozenset[str]
    arities: frozenset[tuple[str, int]] = frozenset()
    joins_sums: bool = False

    def of(self, row: Row) -> "Sorts":
        """Only what bears on the reading of a row, so that lines can share that."""
        heads, names = heads_in(row), names_in(row)
        return self._replace(
            random=self.random & heads,
            vectors=self.vectors & heads,
            bare=self.bare & names,
            raised=self.raised & names,
            arities=frozenset(pair for pair in self.arities if pair[0] in heads),
            ranges=tuple(pair for pair in self.ranges if pair[0] in names),
        )


class Reader:
    """Reads the parts of one relation. A subclass says how.

    Attributes
    ----------
    mentions
        The unknowns that it has met.
    needs
        What must hold for it to be defined.
    understood
        What its notation presumes, by name, such as that the weights of a mean add up to 1.
    doubts
        Each guess that it made. A line with any is never flagged.
    vectors
        The names of which it has taken a component.
    laws, conditional_laws
        The scripts of its means, and the tables of weights of those that are conditional on variables or on the past.
    comparisons
        What each hole in it stands for, at every index of the binders around that.
    events, norms, inner_products
        Those that it has met. An inner product has the rows of its two vectors, and its value.
    """

    def __init__(self, vocabulary: Vocabulary, sorts: Sorts) -> None:
        self.vocabulary, self.sorts = vocabulary, sorts
        self.mentions: dict[Mention, None] = {}
        self.needs: dict[Formula, None] = {}
        self.understood: dict[Formula, str] = {}
        self.doubts: list[str] = []
        self.unread: list[Unread] = []
        self.orders, self.order_constant = 0, 1
        self.free_letters: frozenset[str] = frozenset()
        self.vectors: set[str] = set()
        self.laws: set[str] = set()
        self.conditional_laws: set[Formula] = set()
        self.events: set[Formula] = set()
        self.comparisons: list[Formula] = []
        self.norms: list[Norm] = []
        self.inner_products: list[tuple[Row, Row, Formula, At]] = []

    def number(self, node: Node, at: At) -> Formula:
        raise NotImplementedError

    def product(self, factors: Factors, at: At) -> Formula:
        raise NotImplementedError

    def of_row(self, row: Row, at: At) -> Formula:
        raise NotImplementedError

    def event(self, row: Row, at: At) -> Formula:
        raise NotImplementedError

    def unknown(
        self, text: str, arguments: Sequence[Formula], at: At, *, is_whole: bool = False, name: Atom | None = None
    ) -> Formula:
        """The same text with the same arguments is the same quantity."""
        sort = INTEGER if is_whole else REAL
        table = variable(text, (*(REAL for _ in arguments), sort) if arguments else sort, "paper")
        mention = Mention(table, tuple(arguments), at.ranges if arguments else (), name)
        self.mentions[mention] = None
        return mention.value

    def opaque(self, row: Sequence[Atom], at: At, *, doubt: str = "") -> Formula:
        """Symbols that are not understood, as a function of the variables among them."""
        self.doubts += [doubt or f"`{latex(row)}` is not understood"]
        text, arguments = self.abstracted(row, at)
        is_random = not self.sorts.random.isdisjoint(heads_in(tuple(row)))
        extra = [*at.arguments, *([at.outcome] if is_random else []), *([] if at.component is None else [at.component])]
        return self.unknown(text, [*arguments, *extra], at)

    def abstracted(self, row: Sequence[Atom], at: At) -> tuple[str, list[Formula]]:
        """The text of a row with a dot for each index letter or bound name, and the values of those."""
        arguments: list[Formula] = []

        def dotted(atom: Atom) -> Atom:
            key = atom.unraised.latex
            if atom.kind == "NAME" and (key in at.bound or key in self.vocabulary.indices):
                arguments.append(at.bound[key] if key in at.bound else self.letter(atom, at))
                return replace(atom, text=".", mark=(), sub=(), sup=tuple(map(dotted, atom.sup)))
            mark, sub, sup = (tuple(map(dotted, script)) for script in (atom.mark, atom.sub, atom.sup))
            return replace(
                atom, parts=tuple(tuple(map(dotted, part)) for part in atom.parts), mark=mark, sub=sub, sup=sup
            )

        return latex([dotted(atom) for atom in row]), arguments

    def letter(self, atom: Atom, at: At) -> Formula:
        """A name with no index."""
        head = head_of(atom)
        arguments = [at.outcome] if head in self.sorts.random - self.vocabulary.indices else []
        return self.unknown(head, arguments, at, is_whole=head in self.sorts.integers, name=atom.unraised)

    @contextmanager
    def forgetting(self) -> Iterator[None]:
        """What is read inside leaves no trace."""
        before = dict(self.mentions), dict(self.needs), dict(self.understood), self.doubts[:]
        try:
            yield
        finally:
            self.mentions, self.needs, self.understood, self.doubts = before

    def need(self, relation: Formula, at: At) -> None:
        if (relation := _without_plain_factors(relation)) is not TRUE:
            self.needs[throughout(at.ranges, at.condition >> relation)] = None

    def understand(self, name: str, relation: Formula, at: At) -> None:
        self.understood[throughout(at.ranges, relation)] = name


def throughout(ranges: Ranges, statement: Formula) -> Formula:
    """That a statement holds at each value of those binders that it depends on. No quantifier stands inside another."""
    premise, conclusion = statement.args if statement.op == "implies" else (TRUE, statement)
    if conclusion.op == "and" and any(part.op == "all" for part in conclusion.args):
        return conjunction(throughout(ranges, premise >> part) for part in conclusion.args)
    used: list[tuple[Formula, Formula]] = []
    mentioned = set(statement.free)
    for index, size in reversed(ranges):
        if index in mentioned:
            used.insert(0, (index, size))
            mentioned |= size.free
    limits = conjunction([*(between(index, size) for index, size in used), premise])
    indices = [index for index, _ in used]
    if conclusion.op == "all":
        inner, conclusion = opened(conclusion)
        indices += inner
        if conclusion.op == "implies":
            limits, conclusion = limits & conclusion.args[0], conclusion.args[1]
    return universal(abstracted(indices, limits >> conclusion)) if indices else statement


def is_one_of(chosen: Formula, any_one: Formula, over: tuple[Formula, Formula], ranges: Ranges) -> Formula:
    """That, inside some binders, a value is what another is at some index of a range."""
    (index, size), outer = over, [own for own, _ in ranges if own in chosen.free]
    sort = (*(INTEGER for _ in outer), INTEGER) if outer else INTEGER
    table = variable(f"place of {chosen.key} in {any_one.key}", sort, "paper")
    place = table(*outer) if outer else table
    return throughout(ranges, between(place, size) & chosen.equals(substitution({index: place})(any_one)))


def _without_plain_factors(relation: Formula) -> Formula:
    """A relation to 0 without the factors that are positive at every index, such as 1 / (i + 1)."""
    if relation.op == "not":
        return ~_without_plain_factors(relation.args[0])
    if relation.op not in RELATIONS:
        return relation
    (number,) = relation.args
    if is_plainly_positive(number):
        return apply(relation.op, 1)
    (monomial, times), *others = summands(number)
    kept = (factor for factor in factors(monomial) if not is_plainly_positive(factor))
    return relation if others else apply(relation.op, product_of(kept) * times)


def is_plainly_positive(number: Formula) -> bool:
    if number.op in ("inv", "sqrt"):
        return is_plainly_positive(number.args[0])
    terms = dict(summands(number))
    is_of_indices = all(own.op == "variable" and own.value[1] == "binder" for own in atoms(number))
    return number.op == "exp" or (is_of_indices and terms.get(ONE, 0) > 0 and min(terms.values()) > 0)
