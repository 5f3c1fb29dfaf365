"""From the expressions of a line to formulas, with the meaning that they have in the claim itself."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from auditor.claims.claim import Claim
from auditor.errors import DeclarationError
from auditor.logic import runs
from auditor.logic.cells import Cell
from auditor.logic.definedness import needs_within
from auditor.logic.formulas import Formula, abstracted, conjuncts, substitution, universal, variable
from auditor.logic.meaning import Meaning
from auditor.logic.notation import between
from auditor.logic.sorts import INTEGER
from auditor.logic.statements import concluded, everywhere, quantified
from auditor.terms import canonical
from auditor.terms.axes import PAIR, Axis
from auditor.terms.canonical import RANGING, Term
from auditor.terms.expressions import Expression, parts
from auditor.theory.conditions import Condition, Statement, conditions_of, parts_of
from auditor.theory.indexing import CELLS
from auditor.theory.problem import Problem

INDICES = {
    axis: variable(name, INTEGER, "cell")
    for axis, name in {
        Axis.EPISODE: "j",
        Axis.STEP: "h",
        Axis.STATE: "s",
        Axis.ACTION: "a",
        Axis.SUCCESSOR: "s'",
    }.items()
}
"""The variables of a cell. That of the episode counts the episodes before it."""

WRITTEN_OUT = {
    Axis.STEP: CELLS[canonical.STEP].bound,
    Axis.STATE: CELLS[canonical.STATE].bound,
    Axis.ACTION: CELLS[canonical.ACTION].bound,
    Axis.SUCCESSOR: CELLS[canonical.SUCCESSOR].bound,
}
"""The terms that stand for the indices of a cell in a claim about MDPs of its own."""

_OF_WRITTEN_OUT = {term: INDICES[axis] for axis, term in WRITTEN_OUT.items()}
_ANY_INDEX = canonical.variable("any index", sort="integer")
_IN_THIS_CELL = canonical.variable("in this cell") > 0


def index_variable(name: str) -> Formula:
    """The variable for the index of a block or of `every`."""
    return variable(name, INTEGER, "index")


@dataclass(frozen=True)
class Frame:
    """The variables that the blocks around a line have ``fixed``, and the one that each block's index stands for."""

    fixed: frozenset[Formula] = frozenset()
    indices: Mapping[Formula, Formula] = field(default_factory=dict)


@dataclass(frozen=True)
class Sentence:
    """One condition of a line. Its ``body`` is to hold at all values of the ``variables``.

    Any part of the condition can be translated at the ``cell``.
    """

    body: Formula
    variables: tuple[Formula, ...]
    condition: Condition | None = None
    cell: Cell = field(default_factory=Cell)

    @property
    def formula(self) -> Formula:
        return universal(abstracted(self.variables, self.body)) if self.variables else self.body


class Translation:
    """Translates for one problem of a claim."""

    def __init__(self, claim: Claim, problem: Problem, meaning: Meaning) -> None:
        self.meaning, self._problem = meaning, problem
        self._agent = claim.agent_named(problem.agent)
        self._indexer = claim.new_indexer()
        if self._indexer:
            self._indexer.problem()  # so that each value gets the name that it has in the claim
        self._symbols = {meaning.unknown(symbol) for symbol in problem.inputs if not symbol.axes}

    @property
    def is_written_out(self) -> bool:
        return self._indexer is not None

    @property
    def definitions(self) -> Iterable[Expression]:
        """The symbols that the claim's agent defines."""
        return self._agent.definitions if self._agent else ()

    def has_parameter(self, symbol: Term) -> bool:
        """Whether it is one of the built-in parameters, such as delta, and the claim mentions it."""
        return symbol in self._problem.inputs and not symbol.value.own

    def term(self, value: Expression) -> Term:
        term = self._expanded(value).term
        return self._indexer.term(term) if self._indexer else term

    def conditions(self, statements: Iterable[Statement]) -> list[Condition]:
        typed = conditions_of(statement.map(self._expanded) for statement in statements)
        conditions = list(map(self._indexer.condition, typed) if self._indexer else typed)
        for term in canonical.walk(*parts_of(conditions)):
            self._check_belongs(term)
        return conditions

    def spelled(self, relation: Term, statements: Iterable[Statement]) -> str:
        """A need of some statements, with its sides in the words that were typed."""
        if relation.op == "not" and relation.args[0].op == "eq":
            sign, sides = "!=", relation.args[0].args
        elif relation.op in ("le", "lt"):
            sign, sides = "<=" if relation.op == "le" else "<", relation.args
        else:
            return "each of its operations has a value"
        typed = list(parts(*(part for statement in statements for part in statement.parts)))
        return f" {sign} ".join(self._as_typed(side, typed) for side in sides)

    def _as_typed(self, term: Term, typed: Iterable[Expression]) -> str:
        """The first of some expressions that has this term, up to the name of an index that is bound outside it."""
        if term.op == "const":
            return str(term)
        numbers = [part for part in typed if part.term.sort != "truth" and not part.term.axes & Axis.OPEN]
        same = (part for part in numbers if _without_indices(self.term(part)) is _without_indices(term))
        return str(next(same, "a part of it"))

    def _check_belongs(self, term: Term) -> None:
        """Refuses a table of a kind that the claim's cases do not have, and a value of which it says nothing."""
        space = self._problem.space
        if term.op == "entry" and term.value.sort == "solved" and term.value not in self._problem.families:
            raise DeclarationError(f"the claim does not mention {term.value.name}, so its proof knows nothing of that")
        if term.op == "input" and term.axes & (PAIR | Axis.STEP) and not space.has_mdp:
            raise DeclarationError(f"{term} is a table of an MDP, and the claim has none")
        if term.axes & Axis.EPISODE and not (space.has_episodes or space.has_samples):
            raise DeclarationError(f"{term} belongs to a run, and the claim has none")

    def number(self, term: Term, frame: Frame, cell: Cell | None = None, *, may_have_ended: bool = False) -> Formula:
        """A term at a cell, by default that of any line. If the episode ``may_have_ended``, its step may be H."""
        read = self.meaning.ending if may_have_ended else self.meaning
        return substitution(frame.indices)(read(term, cell or self._cell({})))

    def sentence(self, condition: Condition, frame: Frame, formula: Formula | None = None) -> Sentence:
        """A condition with its quantifier taken off. ``formula`` is its translation, if it has one already.

        A symbol that the claim does not have stands for any number.
        """
        whole = concluded(self.meaning, condition) if formula is None else formula
        opened = self._opened(whole, quantified(self.meaning, condition.guard, condition.holds), frame)
        symbols = [symbol for symbol in canonical.inputs_of(*condition.parts) if symbol.value.own and not symbol.axes]
        unknowns = [unknown for unknown in map(self.meaning.unknown, symbols) if unknown in opened.body.free]
        new = [unknown for unknown in unknowns if unknown not in self._symbols and unknown not in frame.fixed]
        return replace(opened, variables=(*opened.variables, *new), condition=condition)

    def needs(self, condition: Condition, frame: Frame) -> list[tuple[Term, Sentence]]:
        """The relations that make a condition defined, each with the sentence that says where it must hold."""
        elsewhere = replace(frame, fixed=frame.fixed - set(INDICES.values()))
        primed = {index: variable(f"{index.value[0]} read", INTEGER, "cell") for index in INDICES.values()}
        del primed[INDICES[Axis.EPISODE]]
        found = []
        for need in needs_within(condition.violated, _IN_THIS_CELL):
            guard = canonical.substitute(need.guard, {_IN_THIS_CELL: canonical.TRUE})
            whole = everywhere(self.meaning, guard, need.relation, past_the_last_step=need.past_the_last_step)
            indices = quantified(self.meaning, guard, need.relation)
            if guard is not need.guard:
                found.append((need.relation, self._opened(whole, indices, frame)))
            else:  # it is read in other cells too, of which the blocks suppose nothing
                opened = self._opened(whole, indices, elsewhere)
                moved = {index: new for index, new in primed.items() if index in frame.fixed}
                variables = (moved.get(index, index) for index in opened.variables)
                kept = tuple(index for index in variables if index not in frame.fixed)
                found.append((need.relation, Sentence(substitution(moved)(opened.body), kept)))
        return found

    def size_of(self, axis: Axis) -> Formula:
        """How many values an index of the cell has."""
        has_outcomes = self.meaning.of_a_law and not self.is_written_out
        sizes = {Axis.EPISODE: runs.E, Axis.STEP: runs.H, Axis.STATE: runs.S, Axis.ACTION: runs.A}
        return sizes.get(axis, runs.O if has_outcomes else runs.S)

    def ranges(self, variables: Iterable[Formula]) -> list[Formula]:
        """That those of the variables that are indices of the cell are within their ranges.

        In a layered MDP, a state's range is the layer of its step.
        """
        sizes = {index: self.size_of(axis) for axis, index in INDICES.items()}
        own = [index for index in variables if index in sizes]
        bounds = [bound for index in own for bound in conjuncts(between(index, sizes[index]))]
        step, state = INDICES[Axis.STEP], INDICES[Axis.STATE]
        if self.meaning.layered and step in own and state in own:
            bounds.append(self.meaning.is_at(step, state))
        return bounds

    def _expanded(self, value: Expression) -> Expression:
        return self._agent.expand(value) if self._agent else value

    def _opened(self, whole: Formula, indices: tuple[list[Term], list[Axis]], frame: Frame) -> Sentence:
        ranging, axes = indices
        of_ranging: dict[Term, Formula] = {}
        for term in ranging:
            name = term.value.name.removeprefix(RANGING)
            while index_variable(name) in (*frame.fixed, *of_ranging.values()):
                name += "'"
            of_ranging[term] = _OF_WRITTEN_OUT.get(term, index_variable(name))
        variables = [*of_ranging.values(), *(INDICES[axis] for axis in axes)]
        body = substitution(frame.indices)(whole.args[0](*variables) if variables else whole)
        free = tuple(index for index in variables if index not in frame.fixed)
        return Sentence(body, free, cell=self._cell(of_ranging))

    def _cell(self, bound: Mapping[Term, Formula]) -> Cell:
        cell = Cell.of(list(INDICES), list(INDICES.values())).binding({**_OF_WRITTEN_OUT, **bound})
        before = INDICES[Axis.EPISODE]
        return replace(cell, episodes_before=before + 1) if self.meaning.of_a_law else cell.in_episode(before)


def _without_indices(term: Term) -> Term:
    """A term with one name for each integer symbol, which is enough to recognise it."""
    indices = (symbol for symbol in canonical.free_inputs(term) if symbol.sort == "integer" and not symbol.axes)
    return canonical.substitute(term, dict.fromkeys(indices, _ANY_INDEX))
