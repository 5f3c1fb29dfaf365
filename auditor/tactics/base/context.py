"""A context: the facts in hand at one place of a proof, and what has been worked out from them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeAlias, TypeVar

from auditor.logic.formulas import TRUE, Formula, conjuncts, variable
from auditor.logic.notation import between
from auditor.logic.sorts import INTEGER, Sort
from auditor.tactics.base.budget import Budget
from auditor.tactics.base.known import Known, assumed, discharged, follows, generalised

T = TypeVar("T")


class Context:
    """``facts`` have no quantifier in front, and the ``general`` ones are about all values.

    A context that only adds an ``index`` in its range says nothing new of what does not mention that index.
    ``definitions`` has the equation by which an atom, or each entry of a table, is rewritten.
    """

    def __init__(self, budget: Budget, facts: Iterable[Known] = (), parent: "Context | None" = None) -> None:
        self.budget = budget
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.index: Formula | None = None
        self.innermost_index: Formula | None = parent.innermost_index if parent else None
        self.facts: list[Known] = list(parent.facts) if parent else []
        self.general: list[Known] = list(parent.general) if parent else []
        self.definitions: dict[Formula, Known] = parent.definitions if parent else {}
        self.worked_out: dict[Hashable, Any] = {}
        for fact in facts:
            for part in parts_of(fact):
                (self.general if part.statement.op == "all" else self.facts).append(part)

    def knowing(self, facts: Sequence[Known]) -> "Context":
        return Context(self.budget, facts, self) if facts else self

    def defining(self, definitions: Mapping[Formula, Known]) -> "Context":
        context = Context(self.budget, (), self)
        context.definitions = {**self.definitions, **definitions}
        return context

    def with_only(self, facts: Iterable[Known]) -> "Context":
        """The same place of the proof, with other facts in hand."""
        context = Context(self.budget, facts)
        context.depth, context.definitions = self.depth + 1, self.definitions
        context.innermost_index = self.innermost_index
        return context

    def assuming(self, statement: Formula) -> "Context":
        if ("assuming", statement) not in self.worked_out:
            self.worked_out["assuming", statement] = self.knowing([assumed(statement)])
        found: Context = self.worked_out["assuming", statement]
        return found

    def fresh(self, sorts: Iterable[Sort]) -> list[Formula]:
        """Variables that no fact mentions. They are for a context that is made from this one."""
        return [
            variable(f"{'ijkl'[place % 4]}{self.depth}", sort, f"fresh {place}") for place, sort in enumerate(sorts)
        ]

    def over(self, size: Formula) -> "Place":
        """The context at any one index from 0 to size - 1."""
        if ("over", size) not in self.worked_out:
            (index,) = self.fresh([INTEGER])
            inner = Context(self.budget, [assumed(between(index, size))], self)
            inner.index = inner.innermost_index = index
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


def remembered(work: Callable[[Context, Formula], T]) -> Callable[[Context, Formula], T]:
    """A decorator for a function of a context and a formula, which is then worked out once for each."""

    @wraps(work)
    def recall(context: Context, formula: Formula) -> T:
        if (work, formula) not in context.worked_out:
            context.worked_out[work, formula] = work(context, formula)
        found: T = context.worked_out[work, formula]
        return found

    return recall
