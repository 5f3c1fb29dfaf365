"""Gathering facts about the sums of a goal, a kind at a time, until arithmetic has enough."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from auditor.logic.formulas import TRUE, Formula
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.instances import instances, readings
from auditor.tactics.base.known import Known
from auditor.tactics.base.polynomials import unknowns
from auditor.tactics.base.ranges import Range
from auditor.tactics.matching import parts
from auditor.tactics.numbers.nonlinear import by_arithmetic
from auditor.tactics.numbers.signs import relevant, settled
from auditor.tactics.numbers.simplifying import restated, simplified_statement, solved
from auditor.tactics.numbers.tidying import tidied
from auditor.tactics.numbers.transforming import without_its_roots
from auditor.tactics.sums.adding import all_ranges_in, ranges_in, sums_in
from auditor.tactics.sums.cauchy_schwarz import cauchy_schwarz
from auditor.tactics.sums.closed_forms import closed_forms
from auditor.tactics.sums.pointwise import comparisons, monotone_bounds, summed_facts
from auditor.tactics.sums.reindexing import innermost_first, reindexings

MOST_RANGES = 24
REINDEXING_ROUNDS = 3
MOST_REORDERINGS = 4
SHARE_OF_AN_ATTEMPT = 0.5

OfOneSum = Callable[[Context, Range, Prover], Iterable[Known]]


def by_reindexing(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """By the quick kinds of fact alone: reindexing and closed forms."""
    gathering = _Gathering(context, goal, prove)
    return gathering.first_proof([gathering.reindexed, lambda: gathering.of_each_sum(closed_forms)] * 2)


def by_reordering(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """Rewrites one of the goal's sums in another order, after which the sums may be compared term by term."""
    wholes = ranges_in(context, [goal])
    for fact in islice(reindexings(context, wholes), MOST_REORDERINGS):
        for equation in settled(context, fact):
            rewritten = [whole.whole for whole in wholes if solved(equation.statement, whole.whole) is not None]
            done = [atom for known in context.definitions.values() for atom in parts(known.statement)]
            if not rewritten or rewritten[-1] in done:
                continue
            with context.budget.share(SHARE_OF_AN_ATTEMPT):
                if known := prove(tidied(context.defining({rewritten[-1]: equation})), goal):
                    return known
    return None


def by_the_innermost_sums(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """Takes the innermost of three sums outermost, where the other two then make a sum of which a fact speaks.

    This is how a flow out of each state is seen as the flow into each.
    """
    definitions = {}
    for whole in sums_in(context, [goal]):
        equal = innermost_first(context, whole) if whole.whole not in context.definitions else None
        if equal and any(_is_given_inside(context, other) for other in sums_in(context, [equal.new])):
            definitions[whole.whole] = equal.known
    known = prove(context.defining(definitions), goal) if definitions else None
    return known.by("exchanging the sums") if known else None


def _is_given_inside(context: Context, whole: Range) -> bool:
    """Whether a fact about every index mentions a sum in this one's term."""
    index = context.over(whole.size).at
    term = whole.term(index)
    inner = {part for part in parts(term) if part.op == "sum" and index in part.free}
    found = (instance for fact in context.general for instance in instances(fact, readings(term)))
    return any(not inner.isdisjoint(parts(instance.statement)) for instance in found)


def by_bounding(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """By every kind of fact. What one kind brings in is looked at by the next."""
    gathering = _Gathering(context, goal, prove)
    kinds: list[Callable[[], Iterable[Known]]] = [
        gathering.of_two_squares,
        lambda: gathering.of_each_sum(summed_facts),
        gathering.reindexed,
        lambda: gathering.of_each_sum(closed_forms),
        gathering.of_two_squares,
        lambda: gathering.of_each_sum(monotone_bounds),
    ]
    return gathering.first_proof([*kinds, gathering.compared, *kinds, *kinds])


class _Gathering:
    def __init__(self, context: Context, goal: Formula, prove: Prover) -> None:
        self.context, self.goal, self.prove = context, goal, prove
        self.facts: dict[Formula, Known] = {}
        self._offered: set[Formula] = set()
        self._done: set[tuple[OfOneSum, Range]] = set()
        self._compared: Sequence[Range] = ()
        with_ranges = [fact for fact in relevant(context, goal) if ranges_in(context, [fact.statement])]
        parts_in_force = (part.statement for fact in with_ranges for part in settled(context, fact))
        in_force = (statement for statement in parts_in_force if statement.op != "implies")
        self._given = [goal, *(fact.statement for fact in context.facts), *in_force]

    @property
    def statements(self) -> list[Formula]:
        return [*self._given, *self.facts]

    @property
    def ranges(self) -> list[Range]:
        return ranges_in(self.context, self.statements)[:MOST_RANGES]

    def first_proof(self, kinds: Iterable[Callable[[], Iterable[Known]]]) -> Known | None:
        for kind in kinds if self.ranges else ():
            count = len(self.facts)
            for fact in kind():
                self._take(fact)
            if len(self.facts) > count and (known := self._from_the_facts()):
                return known
        return None

    def _from_the_facts(self) -> Known | None:
        """Roots of sums bring z3 many unknowns, and the goal without them is often one of the facts."""
        facts = list(self.facts.values())
        has_roots_of_sums = any(root.op == "sqrt" and all_ranges_in([root]) for root in unknowns(self.goal))
        if has_roots_of_sums and (known := without_its_roots(self.context, self.goal, facts)):
            return known
        return by_arithmetic(self.context, self.goal, facts)

    def _take(self, fact: Known) -> None:
        if fact.statement in self._offered:
            return
        self._offered.add(fact.statement)
        for part in settled(self.context, fact):
            simple = restated(part, simplified_statement(self.context, part.statement))
            if simple.statement is not TRUE:
                self.facts.setdefault(simple.statement, simple)

    def of_each_sum(self, kind: OfOneSum) -> Iterator[Known]:
        for whole in self.ranges:
            if whole.op == "add" and (kind, whole) not in self._done:
                self._done.add((kind, whole))
                yield from kind(self.context, whole, self.prove)

    def reindexed(self) -> Iterator[Known]:
        for _ in range(REINDEXING_ROUNDS):
            yield from reindexings(self.context, self.ranges)

    def of_two_squares(self) -> Iterator[Known]:
        if self._compared != self.ranges:
            self._compared = self.ranges
            instances = [fact.statement for fact in relevant(self.context, self.goal)]
            statements = [*self.statements, *instances]
            yield from cauchy_schwarz(self.context, all_ranges_in(statements)[:MOST_RANGES], statements, self.prove)

    def compared(self) -> Iterator[Known]:
        return comparisons(self.context, self.ranges[: MOST_RANGES // 3], self.prove)
