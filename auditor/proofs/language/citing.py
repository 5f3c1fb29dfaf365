"""The instances of a claim or a lemma that bear on a line."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from auditor.claims.claim import Claim
from auditor.claims.lemma import Lemma
from auditor.errors import DeclarationError, InputError
from auditor.logic import runs
from auditor.logic.built_ins import QUANTITIES
from auditor.logic.cells import Cell
from auditor.logic.formulas import ONE, Formula, function, substitution
from auditor.logic.matrices import least_eigenvalue
from auditor.logic.sorts import HISTORY, fits
from auditor.proofs.language.lemmas import LemmaMeaning, goal_for, is_free
from auditor.proofs.language.shapes import MOST_MATCHES, OUTCOMES, Index, Matcher, Value, Values, with_standard_indices
from auditor.proofs.language.translation import WRITTEN_OUT, Frame, Sentence, Translation
from auditor.tactics.matching import parts
from auditor.terms import canonical
from auditor.terms.axes import Axis, in_order
from auditor.terms.canonical import ZERO, Term
from auditor.terms.expressions import Expression, name_of
from auditor.terms.operators import Declined
from auditor.theory import quantities as q
from auditor.theory.conditions import Condition
from auditor.theory.matrices import is_a_matrix_entry
from auditor.theory.problem import Problem
from auditor.theory.run_state import reads_trajectory

MOST_INSTANCES = 3

_ARITHMETIC = ("add", "mul", "const")
_ATOMS = ("variable", "call", "sum", "inv", "exp", "log", "sqrt", "floor", "min", "max", "indicator")
_FIELDS = {Axis.STEP: "step", Axis.STATE: "state", Axis.ACTION: "action", Axis.SUCCESSOR: "successor"}


class Instance(NamedTuple):
    """Formulas for a claim's variables. Of the terms in its conclusion, the line then has so many and lacks so many."""

    values: dict[Formula, Formula]
    shared: int
    foreign: int


class Cited:
    """A claim as another one's proof sees it: its goal, and the symbols that may be given values."""

    def __init__(self, claim: Claim, problem: Problem) -> None:
        self.claim, self.problem, self.goal = claim, problem, goal_for(claim, problem)
        self.translation = Translation(claim, problem, self.goal.meaning)
        symbols = [symbol for symbol in problem.inputs if symbol not in QUANTITIES and symbol.is_static]
        symbols += filter(is_free, problem.inputs)
        entries = {term.value: term for term in problem.subterms if term.op == "entry"}
        self.symbols = {symbol.value.name: symbol for symbol in (*symbols, *entries.values())}

    @cached_property
    def variables(self) -> dict[str, Formula]:
        """The logic's variable for each symbol, by name."""
        statements = (self.goal.conclusion, *self.goal.hypotheses, *self.goal.of_the_run)
        free = (variable for statement in statements for variable in statement.free if variable.value[1] != "run")
        names = {*self.symbols, *(f"next {name}" for name in self.symbols)}
        found = {variable.value[0]: variable for variable in free if variable.value[0] in names}
        return {**found, OUTCOMES.value.name: runs.O} if self.problem.space.has_numbers else found

    @property
    def has_outcomes(self) -> bool:
        """Whether it speaks of a distribution, or of anything else with a value for each outcome."""
        reads_one = any(term.axes & Axis.SUCCESSOR for term in self.problem.subterms)
        return reads_one or not self.problem.space.has_only_numbers

    @property
    def is_about_plain_numbers(self) -> bool:
        return not (self.has_outcomes or self.problem.families)

    def instances(
        self,
        given: Mapping[Expression | str, Expression],
        line: Sentence,
        facts: Sequence[Condition],
        translation: Translation,
        frame: Frame,
    ) -> list[Instance]:
        """The instances that look most like the line. A symbol that gets no value stands for itself.

        Values come from those ``given``, then from matching the conclusion with the line, and last from matching the
        premises with the ``facts``.
        """
        names = {name.removeprefix("next ") for name in self.variables}
        start = {**self._typed(self._implied(translation), translation), **self._typed(given, translation)}
        if self.problem.space.has_mdp:  # a parameter that both claims have is the same in both, unless it is given
            names -= {name for name, symbol in self.symbols.items() if translation.has_parameter(symbol)} - start.keys()
        matcher = Matcher(names, not translation.meaning.of_a_law, self.problem.space.has_mdp)
        in_the_line = _atoms(line.body)
        found = {}
        is_open = not start.keys() >= names - {OUTCOMES.value.name}
        for matched in [*self._matched(matcher, start, line), start] if is_open else [start]:
            values = self._completed(matcher, matched, facts) if is_open else matched
            with suppress(Declined, DeclarationError):  # generous matching may propose what has no formula
                formulas = self._formulas(values, line.cell, translation, frame)
                atoms = _atoms(substitution(formulas)(self.goal.conclusion))
                instance = Instance(formulas, len(atoms & in_the_line), len(atoms - in_the_line))
                found[frozenset(formulas.items())] = instance
        ranked = sorted(found.values(), key=lambda instance: (instance.foreign, -instance.shared))
        alike = [instance for instance in ranked if instance.shared]
        return alike[:MOST_INSTANCES] or sorted(ranked, key=lambda instance: -len(instance.values))[:1]

    def _implied(self, translation: Translation) -> dict[Expression | str, Expression]:
        """The values that need no word: a lemma's defaults, and the symbols that the citing claim's agent defines."""
        defined = {name_of(symbol): symbol for symbol in translation.definitions if name_of(symbol) in self.symbols}
        implied: dict[Expression | str, Expression] = {
            name: symbol for name, symbol in defined.items() if self.symbols[name].op == "input"
        }
        return implied | dict(self.claim.defaults.items() if isinstance(self.claim, Lemma) else ())

    def _matched(self, matcher: Matcher, start: Values, line: Sentence) -> Iterator[Values]:
        """Each side of the conclusion, and then each of its terms, is matched with any part of the line that fits."""
        if line.condition is None:
            return
        terms = list(canonical.walk(line.condition.left, line.condition.right))[::-1]
        for condition in self.problem.with_constants_in_place().conditions:
            sides = [condition.left, condition.right]
            inside = canonical.outermost(sides, lambda part: part.op not in _ARITHMETIC)
            patterns = [pattern for pattern in dict.fromkeys([*sides, *inside]) if pattern.args]
            yield from matcher.matches(condition.holds, line.condition.holds, start)
            for first in range(len(patterns)):
                found = [start]
                for pattern in [*patterns[first:], *patterns[:first]]:
                    found = _extended(matcher, pattern, terms, found)
                yield from found

    def _completed(self, matcher: Matcher, values: Values, facts: Sequence[Condition]) -> Values:
        for premise in self.problem.assumptions:
            if matcher.unknowns(premise.holds, {}) != matcher.unknowns(premise.holds, values):
                values = _extended(matcher, premise.holds, [fact.holds for fact in facts], [values])[0]
        return values

    def _typed(self, given: Mapping[Expression | str, Expression], translation: Translation) -> Values:
        """The values that a citation gives."""
        values = {}
        for key, expression in given.items():
            symbol = self._called(key) if isinstance(key, str) else self.translation.term(key)
            if symbol is None or symbol.op not in ("input", "entry") or symbol.value.name not in self.symbols:
                raise DeclarationError(f"{self.claim.id} has no symbol {key}; it has {', '.join(sorted(self.symbols))}")
            if isinstance(key, str) and symbol.op == "entry" and not self.translation.is_written_out:
                raise DeclarationError(f"{key} is a family, so give its value by an entry, as in {{{key}[i]: 1 / i}}")
            body = translation.term(expression)
            indices: list[Index] = [*symbol.args, *(in_order(symbol.axes) if symbol.op == "input" else ())]
            if symbol.axes == Axis.SUCCESSOR and (translation.is_written_out or not translation.meaning.of_a_law):
                axis = _outcomes_among(given)
                indices = [WRITTEN_OUT[axis] if translation.is_written_out else axis]
                values[OUTCOMES.value.name] = Value((q.n_actions if axis is Axis.ACTION else q.n_states).term)
            value = Value(body, tuple((index, ZERO) for index in indices))
            # In this form matching recognises a matrix, and so finds its size.
            values[symbol.value.name] = with_standard_indices(value) if is_a_matrix_entry(symbol) else value
        return values

    def _called(self, name: str) -> Term | None:
        """The symbol of this name. A table of a claim about its own MDPs is taken at the indices of a cell."""
        typed = (symbol for formula in self.claim.own_formulas for symbol in formula.symbols if str(symbol) == name)
        table = next(typed, None) if self.translation.is_written_out else None
        return self.symbols.get(name) if table is None else self.translation.term(table)

    def _formulas(self, values: Values, cell: Cell, translation: Translation, frame: Frame) -> dict[Formula, Formula]:
        cell = cell.binding({OUTCOMES: runs.O})
        formulas = {} if self.has_outcomes else {runs.O: ONE}
        for name, variable in self.variables.items():
            own = name.removeprefix("next ")
            value = values.get(own) or self._itself(own)
            if value:
                formulas[variable] = self._formula_of(value, variable, cell, translation, frame)
                if not fits(formulas[variable].sort, variable.sort):
                    raise DeclarationError(f"the value of {own} in {self.claim.id} is of the wrong sort")
            elif variable in frame.indices:
                formulas[variable] = frame.indices[variable]
        return formulas | self._eigenvalues(formulas)

    def _eigenvalues(self, formulas: Mapping[Formula, Formula]) -> dict[Formula, Formula]:
        """Each matrix has its own variable for its least eigenvalue, so that changes with the matrix."""
        with_values, squares = substitution(formulas), self.goal.meaning.eigenvalues
        return {least: least_eigenvalue(*map(with_values, square)) for least, square in squares.items()}

    def _itself(self, name: str) -> Value | None:
        """A lemma's table with no value stands for the table of that name, which has another formula in a claim."""
        symbol = self.symbols.get(name)
        if symbol and symbol.axes and is_free(symbol) and isinstance(self.goal.meaning, LemmaMeaning):
            return Value(symbol, tuple((axis, ZERO) for axis in in_order(symbol.axes)))
        return None

    def _formula_of(
        self, value: Value, variable: Formula, cell: Cell, translation: Translation, frame: Frame
    ) -> Formula:
        """A value as a function of its indices. A lemma's table may take the history before the episode first."""
        is_onward, takes_a_history = variable.value[0].startswith("next "), variable.sort[0] == HISTORY
        is_known_before = takes_a_history and not reads_trajectory(value.body)
        if takes_a_history and not is_known_before and not self.problem.quantifier.holds_in_every_case:
            raise InputError(f"{self.claim.id} needs tables that are known before the episode, and one is not")

        def at(*arguments: Formula) -> Formula:
            there = cell
            for (index, shift), argument in zip(value.indices, arguments[takes_a_history:], strict=True):
                place = argument + translation.number(shift, frame, cell)
                if index is Axis.EPISODE:
                    there = there.in_episode(place)
                elif isinstance(index, Axis):
                    there = replace(there, **{_FIELDS[index]: place})  # type: ignore[arg-type]
                else:
                    there = there.binding({index: place})
            if is_known_before:
                there = replace(there, history=arguments[0], run=arguments[0])
            return translation.number(value.body, frame, there, may_have_ended=is_onward)

        return function(variable.sort[:-1], at) if value.indices else at()


def _extended(matcher: Matcher, pattern: Term, terms: Sequence[Term], found: list[Values]) -> list[Values]:
    """Each set of values, extended in each way in which the pattern matches a term; or as it is, if in none."""
    wider: list[Values] = []
    for values in found:
        ways = []
        if matcher.unknowns(pattern, values):
            ways = [way for term in terms if term.op == pattern.op for way in matcher.matches(pattern, term, values)]
        wider += [way for way in ways or [values] if way not in wider]
    return wider[:MOST_MATCHES]


def _outcomes_among(given: Mapping[Expression | str, Expression]) -> Axis:
    """In an MDP, the outcomes of a lemma are the next states, or else the actions."""
    axes = canonical.axes_of(value.term for value in given.values())
    return Axis.ACTION if axes & Axis.ACTION and not axes & Axis.SUCCESSOR else Axis.SUCCESSOR


def _atoms(statement: Formula) -> set[Formula]:
    """The terms that are no mere arithmetic. Under a "for all", only those count that do not read its variables."""
    found = set()
    for part in parts(statement):
        if part.op == "all":
            found |= _atoms(part.args[0].args[0])
        elif part.op in _ATOMS and isinstance(part.sort, str) and not part.loose:
            found.add(part)
    return found
