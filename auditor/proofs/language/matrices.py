"""What a line about matrices may use without a word: which of its matrices are definite, and the signs that follow.

Definiteness is read from the way in which a matrix is built. That is seen in its term, which is not multiplied out.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from auditor.logic.cells import Cell
from auditor.logic.formulas import TRUE, Formula, conjuncts, constant, function, variable
from auditor.logic.matrices import determinant, least_eigenvalue
from auditor.logic.notation import between
from auditor.logic.sequents import NotDerived, Sequent, assume, discharge, generalise
from auditor.logic.sorts import INTEGER
from auditor.proofs.foundations import forms, inverses
from auditor.proofs.foundations.determinants import written_out
from auditor.proofs.foundations.forms import is_definite, is_semidefinite
from auditor.proofs.language.closing import derive_at
from auditor.proofs.language.known import Known, without_hypothesis
from auditor.proofs.language.shapes import Matcher, Value
from auditor.proofs.language.site import Hand
from auditor.proofs.language.translation import Frame, Sentence, Translation
from auditor.tactics.facts import Fact
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.functions import integers
from auditor.terms.operators import OF_A_MATRIX, Declined
from auditor.theory.matrices import matrix

NAME = "the signs of definite matrices"
EFFORT_ON_A_SIGN = 0.05
MOST_SUMMANDS = 4
LARGEST_WRITTEN_OUT = 3

_SIZE = integers("d")
_X, _V = matrix("x", _SIZE), matrix("V", _SIZE, _SIZE)
_FORM = (_X.T @ _V @ _X).term


class Noticed(NamedTuple):
    """The ``signs`` of determinants, eigenvalues and forms, and that matrices and their summands are ``definite``."""

    signs: list[Known]
    definite: list[Known]


def matrix_facts(sentences: Sequence[Sentence], translation: Translation, frame: Frame, hand: Hand) -> Noticed:
    """The facts about the matrices of some sentences, apart from those that are in hand."""
    in_hand = {known.sequent.conclusion: known.sequent for known in (*hand.always, *hand.earlier)} | dict(hand.verbatim)
    shown, signs = dict(in_hand), list[Sequent]()
    for sentence in sentences:
        assert sentence.condition
        reader = _Reader(translation, frame, sentence.cell, hand, shown)
        for term in canonical.walk(*sentence.condition.parts):
            with suppress(NotDerived, Declined):
                signs.extend(reader.facts_of(term))
    new = {statement: Known(NAME, sequent) for statement, sequent in shown.items() if statement not in in_hand}
    of_numbers = {sequent.conclusion for sequent in signs}
    return Noticed(
        [known for statement, known in new.items() if statement in of_numbers],
        [known for statement, known in new.items() if statement.op in ("all", "not")],
    )


@dataclass(frozen=True)
class _Square:
    """A matrix, whose ``entry`` reads the indices ``row`` and ``column``. They count from 1."""

    size: Formula
    entry: Term
    row: Term
    column: Term

    def with_entry(self, entry: Term) -> "_Square":
        return replace(self, entry=entry)


@dataclass(frozen=True)
class _Reader:
    """Derives facts at one ``cell``. ``shown`` has those so far. A method raises `NotDerived` if it finds no way."""

    translation: Translation
    frame: Frame
    cell: Cell
    hand: Hand
    shown: dict[Formula, Sequent]

    def facts_of(self, term: Term) -> Iterator[Sequent]:
        """What is known of one determinant, eigenvalue or quadratic form. Its operands have been looked at."""
        if term.op == "series" and term.value in OF_A_MATRIX:
            inner, row, _, last = term.args
            square = _Square(self._number(last), inner.args[0], row, inner.args[1])
            yield from self._of_a_determinant(square) if term.value == "determinant" else self._of_an_eigenvalue(square)
        elif term.op == "series":
            for values in Matcher(("d", "x", "V"), has_mdp=False).matches(_FORM, term, {}):
                with suppress(NotDerived):
                    yield from self._of_a_form(self._number(values["d"].body), values["V"], values["x"])

    def _of_a_determinant(self, square: _Square) -> Iterator[Sequent]:
        size, entries = square.size, self._entries(square)
        if (rows := constant(size)) and rows <= LARGEST_WRITTEN_OUT:
            yield from self._applied(written_out(int(rows))(A=entries))
        self._definite(square)
        self._semidefinite(square)
        self._applied(inverses.semidefinite_inverse(n=size, A=entries))
        self._applied(inverses.hadamard(n=size, A=entries))
        yield self.shown[determinant(size, entries) > 0]

    def _of_an_eigenvalue(self, square: _Square) -> Iterator[Sequent]:
        """The term is the largest eigenvalue. A least one, and so definiteness, is that of the negated matrix."""
        size, negated = square.size, square.with_entry(_negated(square.entry))
        for either, show in product((negated, square), (self._definite, self._semidefinite)):
            with suppress(NotDerived):
                show(either)
        entries = self._entries(negated)
        if (least := least_eigenvalue(size, entries)) in self.translation.meaning.eigenvalues:
            yield from self._applied(forms.counted_symmetry(n=size, A=entries))
            yield from self._applied(forms.least_above_a_bound(n=size, A=entries, s=least, t=0))
            yield from self._applied(forms.positive_least(n=size, A=entries, s=least))

    def _of_a_form(self, size: Formula, weights: Value, vector: Value) -> list[Sequent]:
        (row, _), (column, _), (place, _) = *weights.indices, *vector.indices
        assert isinstance(row, Term) and isinstance(column, Term) and isinstance(place, Term)
        square = _Square(size, weights.body, row, column)
        with suppress(NotDerived):
            self._definite(square)
        self._semidefinite(square)
        return self._applied(forms.never_negative(n=size, A=self._entries(square), x=self._table(vector.body, place)))

    def _definite(self, square: _Square) -> list[Sequent]:
        """A positive multiple of the identity is, and so is a definite matrix plus a semidefinite one."""
        size, entries = square.size, self._entries(square)
        if known := self._looked_up(is_definite(size, entries)):
            return known
        for first, rest in _splits(square.entry):
            with suppress(NotDerived):
                self._semidefinite(square.with_entry(first))
                self._definite(square.with_entry(rest))
                added, base = (self._entries(square.with_entry(part)) for part in (first, rest))
                return self._applied(forms.definite_sum(n=size, A=base, B=added))
        return self._applied(forms.definite_multiple_of_identity(n=size, t=self._multiple_of_identity(square)))

    def _semidefinite(self, square: _Square) -> list[Sequent]:
        """A definite matrix is, an outer product with a weight that is not negative, and any sum of such matrices."""
        size, entries = square.size, self._entries(square)
        if known := self._looked_up(is_semidefinite(size, entries)):
            return known
        if known := self._looked_up(is_definite(size, entries)):
            return [known[0], *self._applied(forms.definite_is_semidefinite(n=size, A=entries))]
        with suppress(NotDerived):
            return self._applied(forms.semidefinite_multiple_of_identity(n=size, t=self._multiple_of_identity(square)))
        for first, rest in _splits(square.entry):
            with suppress(NotDerived):
                parts = [square.with_entry(part) for part in (first, rest)]
                for part in parts:
                    self._semidefinite(part)
                return self._applied(
                    forms.semidefinite_sum(n=size, A=self._entries(parts[0]), B=self._entries(parts[1]))
                )
        weight, of_row, of_column, of_both = _factors(square)
        if len(of_both) == 1 and of_both[0].op == "series" and not (of_row or of_column):
            return self._semidefinite_series(square, weight, of_both[0])
        vector = canonical.multiply(of_row)
        if of_both or canonical.substitute(vector, {square.row: square.column}) is not canonical.multiply(of_column):
            raise NotDerived("it is no outer product")
        outer = forms.semidefinite_outer_product(n=size, t=self._number(weight), x=self._table(vector, square.row))
        return self._applied(outer)

    def _semidefinite_series(self, square: _Square, weight: Term, series: Term) -> list[Sequent]:
        """A multiple of a sum, by the same multiple of its term at any one index."""
        body, index, first, last = series.args
        if series.value != "add" or last is canonical.ENDLESS:
            raise NotDerived("it is no finite sum")
        own = canonical.variable(f"summand {len(self.cell.bound)}", sort="integer")
        term = square.with_entry(weight * canonical.substitute(body, {index: own}))
        start, count = self._number(first), self._number(last - first + 1)
        place = variable(own.value.name, INTEGER, "matrix")
        limits = conjuncts(between(place, count))
        hand = self.hand._replace(always=[*self.hand.always, *(Known(NAME, assume(limit)) for limit in limits)])

        def at(number: Formula) -> "_Reader":
            return replace(self, cell=self.cell.binding({own: start + number}), hand=hand, shown=dict(self.shown))

        for fact in at(place)._semidefinite(term):
            general = generalise(discharge(fact, limits), [place])
            self.shown[general.conclusion] = general
        return self._applied(
            forms.semidefinite_series(
                n=square.size, m=count, terms=lambda number, i, j: at(number)._entries(term)(i, j)
            )
        )

    def _multiple_of_identity(self, square: _Square) -> Formula:
        weight, *_ = _factors(square)
        multiple = self._number(weight)
        if self._entries(square) is not function([INTEGER, INTEGER], lambda i, j: multiple * forms.identity(i, j)):
            raise NotDerived("it is no multiple of the identity")
        return multiple

    def _looked_up(self, statement: Formula) -> list[Sequent]:
        """The parts of a statement, if all have been shown."""
        parts = conjuncts(statement)
        return [self.shown[part] for part in parts] if all(part in self.shown for part in parts) else []

    def _applied(self, lemma: Fact) -> list[Sequent]:
        """The parts of a lemma's conclusion. Its hypotheses have been shown, or are signs of numbers."""
        sequent = lemma.sequent
        for hypothesis in sorted(sequent.hypotheses, key=lambda formula: (formula in self.shown, formula.key)):
            sequent = without_hypothesis(sequent, self.shown.get(hypothesis) or self._sign(hypothesis))
        parts = [part.sequent for part in Fact(sequent)]
        self.shown.update({part.conclusion: part for part in parts})
        return parts

    def _sign(self, statement: Formula) -> Sequent:
        if statement is not TRUE and statement.op not in ("nonnegative", "positive"):
            raise NotDerived("it is not known")
        self.shown[statement] = derive_at(Sentence(statement, ()), statement, self.hand, EFFORT_ON_A_SIGN)
        return self.shown[statement]

    def _number(self, term: Term) -> Formula:
        return self.translation.number(term, self.frame, self.cell)

    def _table(self, term: Term, *indices: Term) -> Formula:
        """A term as a function of some of its indices, which then count from 0."""

        def at(*places: Formula) -> Formula:
            cell = self.cell.binding({index: place + 1 for index, place in zip(indices, places, strict=True)})
            return self.translation.number(term, self.frame, cell)

        return function([INTEGER for _ in indices], at)

    def _entries(self, square: _Square) -> Formula:
        return self._table(square.entry, square.row, square.column)


def _negated(entry: Term) -> Term:
    return canonical.add(-summand for summand in canonical.operands_of("add", entry))


def _splits(entry: Term) -> Iterator[tuple[Term, Term]]:
    """Each summand of a sum of a few, with the sum of the others."""
    summands = canonical.operands_of("add", entry)
    for place, summand in enumerate(summands if 1 < len(summands) <= MOST_SUMMANDS else ()):
        yield summand, canonical.add([*summands[:place], *summands[place + 1 :]])


def _factors(square: _Square) -> tuple[Term, list[Term], list[Term], list[Term]]:
    """The product of the factors that read neither index, and those that read the row, the column and both."""

    def reading(*indices: Term) -> list[Term]:
        factors = canonical.operands_of("mul", square.entry)
        return [factor for factor in factors if canonical.free_inputs(factor) & both == set(indices)]

    both = {square.row, square.column}
    return canonical.multiply(reading()), reading(square.row), reading(square.column), reading(*both)
