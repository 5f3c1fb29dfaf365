"""A claim about MDPs of its own, with every index written out. It is then a claim about families of numbers.

Premises say what makes those an MDP, a policy or a value: rows are distributions, and values solve their equations.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import ACTION, ONE, STATE, STEP, SUCCESSOR, ZERO, Key, Term
from auditor.terms.lowering import canonical_form
from auditor.terms.operators import POINTWISE
from auditor.theory import quantities as q
from auditor.theory.conditions import DEFINING, Comparison, Condition, Span, all_of
from auditor.theory.existence import with_what_is_left_out
from auditor.theory.kinds import POINTS
from auditor.theory.laws import is_a_policy
from auditor.theory.models import Recursion
from auditor.theory.problem import Problem

S = q.n_states.term
A = q.n_actions.term
H = q.horizon.term
START = q.start_probability.term

_SIZES = {STEP: H, STATE: S, ACTION: A, SUCCESSOR: S}
_BOUND_BY = {"over_layer": STATE, "over_actions": ACTION, "over_successors": SUCCESSOR}
_RECURSIONS = ("backward", "forward")


def has_models(problem: Problem) -> bool:
    """Whether a problem speaks of MDPs or policies of its own."""
    return any(term.op == "input" and term.value.modelled for term in problem.subterms)


@dataclass(frozen=True)
class _Place:
    """What each index stands for, and the spans of those that are bound. ``own`` is the recursion being defined."""

    values: tuple[tuple[Term, Term], ...]
    spans: tuple[Span, ...]
    own: Term | None = None

    def __getitem__(self, index: Term) -> Term:
        return dict(self.values).get(index, index)

    def but(self, values: dict[Term, Term], *spans: Span) -> "_Place":
        return replace(self, values=tuple((dict(self.values) | values).items()), spans=(*self.spans, *spans))

    def spans_of(self, indices: Iterable[Term]) -> tuple[Span, ...]:
        """The spans of these bound indices, and of those that their limits read, from the outermost in."""
        needed, found = set(indices), []
        for span in reversed(self.spans):
            if span.bound in needed:
                found.append(span)
                needed.update(canonical.walk(*span))
        return tuple(reversed(found))


CELLS = {index: Span(canonical.ranging(f"{index} "), ZERO, size - 1) for index, size in _SIZES.items()}
_ANYWHERE = _Place(tuple((index, span.bound) for index, span in CELLS.items()), ())


class Indexer:
    """Writes out the indices of one problem, and collects the premises that its tables and values bring."""

    def __init__(self, problem: Problem, spelled: Callable[[Term], str]) -> None:
        self._premises: dict[Condition, None] = {}
        self._problem, self._layered, self._spelled = problem, problem.layered, spelled
        self._keys: dict[Term, Key] = {}
        self._taken = {term.value.name for term in problem.subterms if term.op == "entry"}
        self._defined: set[tuple[Term, tuple[Span, ...]]] = set()
        self._done: dict[tuple[Term, _Place], Term] = {}
        recursions = [term for term in problem.subterms if term.op in _RECURSIONS]
        endless = [term for term in recursions if term.value and term.value.ending != "horizon"]
        stepping = [term for term in recursions if term not in endless]
        stepping += [
            table
            for table in problem.inputs
            if table.axes & Axis.STEP and not table.value.modelled and table is not START
        ]
        if endless and (stepping or problem.layered):
            what = spelled(stepping[0]) if stepping else "a layered claim"
            raise DeclarationError(f"{what} has steps, and {spelled(endless[0])} has no horizon; use one kind of MDP")
        self.has_steps = not endless and bool(stepping or problem.layered or H in problem.inputs)

    def problem(self) -> Problem:
        """The problem about families of numbers that says the same."""
        typed = self._problem
        conditions = tuple(map(self.condition, typed.conditions))
        assumptions = [self.condition(_in_each_cell(premise)) for premise in typed.assumptions]
        written = replace(typed, space=POINTS, conditions=conditions, assumptions=(*self._premises, *assumptions))
        sizes = [Condition(ONE, "le", size, names=("1", str(size))) for size in (S, A, H) if size in written.inputs]
        written = replace(written, assumptions=(*sizes, *written.assumptions), layered=False)
        return with_what_is_left_out(typed, written, self._spelled)

    def term(self, term: Term) -> Term:
        """A term with its indices written out, as those of `CELLS`."""
        return self._written(term, _ANYWHERE)

    def condition(self, condition: Condition) -> Condition:
        """A condition with its indices written out, asserted in each cell."""
        place = _ANYWHERE.but({}, *condition.spans)
        return _everywhere(condition.map(lambda part: self._written(part, place)), CELLS.values())

    def _written(self, term: Term, at: _Place) -> Term:
        if (term, at) not in self._done:
            self._done[term, at] = self._write(term, at)
        return self._done[term, at]

    def _write(self, term: Term, at: _Place) -> Term:
        if term.op == "mul" and term.args[0] is ZERO and term.args[1] in _SIZES:  # it only spreads a value
            return ZERO
        if term.op in (*POINTWISE, "const", "entry"):
            return canonical.rebuild(term, tuple(self._written(arg, at) for arg in term.args))
        match term.op:
            case "input":
                return self._table(term, at) if term.axes and term not in _SIZES else at[term]
            case "self":
                assert at.own
                return self._recursion(at.own, at)
            case "backward" | "forward":
                return self._recursion(term, at)
            case "next":
                return self._next(term.args[0], at)
            case "series":
                body, index, *limits = term.args
                first, last = (self._written(limit, at) for limit in limits)
                return self._reduced(term.value, [(index, first, last)], at, lambda inner: self._written(body, inner))
            case "over_first_layer":
                at, indices = at.but({STEP: ZERO}), [STATE]
            case "over_states":
                indices = [bound for bound in self._indices(term.args[0]) if bound in (STEP, STATE)]
            case "over_layer" | "over_actions" | "over_successors":
                indices = [_BOUND_BY[term.op]]
            case _:
                raise DeclarationError(f"{self._spelled(term)} belongs to a run, and mdps(...) have none")
        return self._over(term.value, indices, at, lambda inner: self._written(term.args[0], inner))

    def _over(self, reducer: str, indices: Sequence[Term], at: _Place, body: Callable[[_Place], Term]) -> Term:
        """The sum, minimum or maximum of the body over all values of some of the step, state, action and successor."""
        return self._reduced(reducer, [(index, ZERO, _SIZES[index] - 1) for index in indices], at, body)

    def _reduced(
        self, reducer: str, ranges: Sequence[tuple[Term, Term, Term]], at: _Place, body: Callable[[_Place], Term]
    ) -> Term:
        """The sum, product or extreme of the body over nested ranges, each an index with its first and last value."""
        if not ranges:
            return body(at)
        (index, *limits), *others = ranges
        taken = {span.bound for span in at.spans}
        candidates = (canonical.ranging(f"index {number}") for number in count(1))
        span = Span(next(candidate for candidate in candidates if candidate not in taken), *limits)
        inner = self._reduced(reducer, others, at.but({index: span.bound}, span), body)
        return canonical_form("series", (inner, *span), reducer)

    def _indices(self, table: Term) -> list[Term]:
        return canonical.indices_of(table.axes if self.has_steps else table.axes & ~Axis.STEP)

    def _key(self, term: Term, name: str, sort: str) -> Key:
        """The family that stands for a table. One that solves equations gets primes until its name is free."""
        if term not in self._keys:
            if name in self._taken and sort != "solved":
                raise DeclarationError(f"two different tables are both called {name}; rename one")
            while name in self._taken:
                name += "'"
            self._taken.add(name)
            self._keys[term] = Key(name, sort)  # type: ignore[arg-type]
        return self._keys[term]

    def _table(self, table: Term, at: _Place) -> Term:
        """The entry of a table. If its rows are distributions, that becomes a premise."""
        if not (table.value.own or table is START) or table.axes & Axis.EPISODE or not table.axes & ~Axis.SUCCESSOR:
            raise DeclarationError(
                f"{self._spelled(table)} is not of the MDPs that this claim names; use M.reward, M.P(f) and so on"
            )
        is_stationary = table is START or (table.value.modelled and not is_a_policy(table) and not self._layered)
        indices = [index for index in self._indices(table) if index is not STEP or not is_stationary]
        key = self._key(table, table.value.name, "integer" if table.sort == "integer" else "real")

        def entry(place: _Place) -> Term:
            return canonical.make("entry", tuple(place[index] for index in indices), key)

        if table is START or table.value.sort == "probability":
            self._presume(ZERO, "le", entry(_ANYWHERE), ("0", key.name))
            self._presume(self._over("add", indices[-1:], _ANYWHERE, entry), "eq", ONE, (f"sum[{key.name}]", "1"))
        if table is START and self.has_steps and at[STEP] is not ZERO:
            return canonical.where(at[STEP].equals(0), entry(at), 0)
        return entry(at)

    def _next(self, value: Term, at: _Place) -> Term:
        """The value at the next step and the successor. After the last step, every table over the steps is 0."""
        there = at.but({STEP: at[STEP] + 1, STATE: at[SUCCESSOR]})

        def written(part: Term) -> Term:
            if STEP not in self._indices(part) or part is STEP or part.op in ("backward", "self"):
                return self._written(part, there)
            if part.op in POINTWISE:
                return canonical.rebuild(part, tuple(map(written, part.args)))
            return canonical.where(there[STEP] < H, self._written(part, there), 0)

        return written(value)

    def _recursion(self, term: Term, at: _Place) -> Term:
        """An entry of the family that solves a recursion, which has one more index for each bound one that it reads."""
        recursion = term.value or Recursion(self._name_of(term), "horizon")
        key = self._key(term, recursion.name, "solved")
        free = sorted(canonical.free_inputs(term), key=repr)
        outer = [index for index in free if canonical.is_ranging(at[index]) and not index.axes]
        indices = [*outer, STEP, STATE] if self.has_steps else [*outer, STATE]

        def entry(place: _Place) -> Term:
            return canonical.make("entry", tuple(place[index] for index in indices), key)

        spans = at.spans_of(at[index] for index in outer)
        if at.own is not term and (term, spans) not in self._defined:
            self._defined.add((term, spans))
            inside = _Place(_ANYWHERE.values, spans, term).but({index: at[index] for index in outer})
            for place, value, guard in self._equations(term, recursion.ending, inside):
                self._presume(entry(place), "eq", value, (key.name, DEFINING), spans, guard)
        return entry(at)

    def _name_of(self, recursion: Term) -> str:
        typed = self._spelled(recursion).strip("`")
        return typed if len(typed) <= 24 else "a recursion"

    def _equations(self, term: Term, ending: str, at: _Place) -> Iterator[tuple[_Place, Term, Term]]:
        """The equations of a recursion: for each, the entry's place, its value, and the guard under which it holds."""

        def body(place: _Place) -> Term:
            return self._written(term.args[-1], place)

        if term.op == "backward":
            shift = self._over("min", [STATE], at, body) if ending == "relative" else ZERO
            yield at, body(at) - shift, canonical.TRUE
            if self.has_steps:
                yield at.but({STEP: H}), ZERO, canonical.TRUE
            return
        inflow = self._over("add", [STATE, ACTION], at.but({SUCCESSOR: at[STATE]}), body)
        first = at.but({STEP: ZERO})
        if self.has_steps:
            yield first, self._written(term.args[0], first), canonical.TRUE
            yield at.but({STEP: at[STEP] + 1}), inflow, at[STEP] + 1 < H
        else:
            yield at, self._written(term.args[0], at) + inflow, canonical.TRUE

    def _presume(
        self,
        left: Term,
        comparison: Comparison,
        right: Term,
        names: tuple[str, str],
        spans: Sequence[Span] = (),
        guard: Term = canonical.TRUE,
    ) -> None:
        """Adds a premise, which holds in every cell and at every value of the spans."""
        guard = all_of(span.guard for span in spans) & guard
        self._premises[_everywhere(Condition(left, comparison, right, guard, names=names), CELLS.values())] = None


def _in_each_cell(premise: Condition) -> Condition:
    """A bound on a maximum as a bound on each entry, which is the form that a search and a proof can use."""
    bound = premise.holds
    if bound.op not in ("le", "lt") or (bound.args[1].axes | premise.guard.axes) & CELL or bound.args[0].axes & CELL:
        return premise
    left, right = bound.args
    while left.op.startswith("over_") and left.op != "over_first_layer" and left.value == "max":
        (left,) = left.args
    return replace(premise, left=left, comparison="le" if bound.op == "le" else "lt", right=right)


def _everywhere(condition: Condition, spans: Iterable[Span]) -> Condition:
    """The condition, asserted at each value of those of the spans whose index it mentions."""
    mentioned = set(canonical.walk(*condition.parts))
    return replace(condition, guard=all_of(span.guard for span in spans if span.bound in mentioned) & condition.guard)
