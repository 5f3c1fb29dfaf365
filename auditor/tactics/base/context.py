"""A context: the facts in hand at one place of a proof, and what has been worked out from them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, NamedTuple, TypeAlias, TypeVar

from auditor.logic.formulas import FALSE, TRUE, Formula, conjuncts, variable
from auditor.logic.notation import between
from auditor.logic.sorts import INTEGER, Sort
from auditor.tactics.base.budget import Budget
from auditor.tactics.base.examples import Examples
from auditor.tactics.base.known import Known, assumed, discharged, follows, generalised
from auditor.tactics.base.solver import Solver

WORK_OF_A_LOOK = 0.3

T = TypeVar("T")


@dataclass(eq=False)
class Context:
    """``facts`` have no quantifier in front, and the ``general`` ones are about all values.

    The ``examples`` meet the facts with which the proof began, and ``assumptions`` are all that was assumed since.
    A context that only adds an ``index`` to its ``parent`` says nothing new of what does not mention that index.
    ``definitions`` has the equation by which an atom, or each entry of a table, is rewritten.
    """

    solver: Solver
    examples: Examples
    facts: tuple[Known, ...] = ()
    general: tuple[Known, ...] = ()
    assumptions: tuple[Formula, ...] = ()
    definitions: Mapping[Formula, Known] = field(default_factory=dict)
    depth: int = 0
    parent: "Context | None" = None
    index: Formula | None = None
    innermost_index: Formula | None = None
    takes_logarithms_apart: bool = True
    worked_out: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, facts: Sequence[Known], budget: Budget, examples: Examples | None = None) -> "Context":
        return cls(Solver(budget), examples or Examples([fact.statement for fact in facts])).knowing(facts)

    @property
    def budget(self) -> Budget:
        return self.solver.budget

    def deeper(self) -> "Context":
        """The same knowledge, with other fresh variables."""
        return replace(self, depth=self.depth + 1, parent=self, index=None, worked_out={})

    def with_only(self, facts: Iterable[Known]) -> "Context":
        """The same place of the proof, with other facts in hand."""
        parts = [part for fact in facts for part in parts_of(fact)]
        general = tuple(part for part in parts if part.statement.op == "all")
        return replace(self.deeper(), facts=tuple(part for part in parts if part not in general), general=general)

    def knowing(self, facts: Iterable[Known]) -> "Context":
        return self.with_only([*self.facts, *self.general, *facts])

    def defining(self, definitions: Mapping[Formula, Known]) -> "Context":
        return replace(self.deeper(), definitions={**self.definitions, **definitions})

    def assuming(self, statement: Formula) -> "Context":
        if ("assuming", statement) not in self.worked_out:
            inner = self.knowing([assumed(statement)])
            self.worked_out["assuming", statement] = replace(inner, assumptions=(*self.assumptions, statement))
        found: Context = self.worked_out["assuming", statement]
        return found

    @property
    def has_examples(self) -> bool:
        return self.refutes(FALSE)

    def refutes(self, goal: Formula) -> bool:
        """Whether the goal fails at one of the examples, so that it cannot be shown here."""
        self.budget.charge(WORK_OF_A_LOOK)
        return self.examples.refute(self.assumptions, goal)

    def fresh(self, sorts: Iterable[Sort]) -> list[Formula]:
        """Variables that no fact mentions. They are for a context that is made from this one."""
        return [
            variable(f"{'ijkl'[place % 4]}{self.depth}", sort, f"fresh {place}") for place, sort in enumerate(sorts)
        ]

    def over(self, size: Formula) -> "Place":
        """The context at any one index from 0 to size - 1."""
        if ("over", size) not in self.worked_out:
            (index,) = self.fresh([INTEGER])
            inner = replace(self.assuming(between(index, size)), index=index, innermost_index=index, worked_out={})
            self.worked_out["over", size] = Place(inner, index, size)
        found: Place = self.worked_out["over", size]
        return found

    def home_of(self, formula: Formula) -> "Context":
        """The outermost context that knows as much about a formula, so that work on it is shared."""
        context = self
        while context.parent and context.index is not None and context.index not in formula.free:
            context = context.parent
        return context


class Place(NamedTuple):
    """Any one index of a range, with the context that holds there."""

    context: Context
    at: Formula
    size: Formula

    def everywhere(self, known: Known) -> Known:
        """That what was shown at this index holds at each."""
        return generalised(discharged(known, between(self.at, self.size)), [self.at])


Prover: TypeAlias = Callable[[Context, Formula], Known | None]
"""Shows a goal in a context, or gives None."""


def parts_of(known: Known) -> Iterator[Known]:
    """The parts of a conjunction."""
    for part in conjuncts(known.statement):
        if part is not TRUE:
            yield follows(part, known)


def inherited(prove: Prover) -> Prover:
    """As `remembered`, for a prover. What it has shown in an outer context still holds."""
    once = remembered(prove)

    @wraps(prove)
    def recall(context: Context, goal: Formula) -> Known | None:
        outer: Context | None = context
        while outer and not outer.worked_out.get((prove, goal)):
            outer = outer.parent
        return once(outer or context, goal)

    return recall


def remembered(work: Callable[[Context, Formula], T]) -> Callable[[Context, Formula], T]:
    """A decorator for a function of a context and a formula, which is then worked out once for each."""

    @wraps(work)
    def recall(context: Context, formula: Formula) -> T:
        if (work, formula) not in context.worked_out:
            context.worked_out[work, formula] = work(context, formula)
        found: T = context.worked_out[work, formula]
        return found

    return recall
