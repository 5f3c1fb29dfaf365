"""A derivation in formulas, step by step. It may be as wrong as it likes: only the rules make a sequent."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from auditor.errors import DeclarationError
from auditor.logic.formulas import Formula, Like, abstracted, conjunction, conjuncts, lift, variable
from auditor.logic.notation import between, forall, series
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, assume, discharge, generalise, modus_ponens
from auditor.logic.sorts import INTEGER, REAL, Sort
from auditor.tactics.closing import close
from auditor.tactics.facts import Fact, Reason, axiom
from auditor.tactics.matching import asserted, instance

Body: TypeAlias = Callable[..., Reason]

_LETTERS = "uvwxyz"


class Unproved(NotDerived):
    """A step that its reasons do not show. That may be because it is false, or only too hard."""

    def __init__(self, goal: Formula) -> None:
        super().__init__("a step of a derivation does not follow")
        self.goal = goal


class Proof:
    """Every line may use the assumptions, and the earlier lines that have no quantifier, without naming them.

    ``outermost`` has the lines that stand inside no other, each with the lemmas and claims named on the way to it.
    """

    def __init__(self) -> None:
        self._assumed: set[Formula] = set()
        self._known: dict[Formula, Sequent] = {}
        self._kept: list[Formula] = []
        self._depth = 0
        self._named: list[str] = []
        self.outermost: list[tuple[Formula, list[str]]] = []

    def assume(self, *statements: Formula, keep: bool = True) -> Fact:
        """Hypotheses, which whoever cites the result must show."""
        facts = [Fact(assume(each)) for statement in statements for each in conjuncts(statement)]
        self._assumed.update(each.formula for each in facts)
        for each in facts:
            self.keep(each) if keep else self._note(each.sequent)
        return Fact(_joined(conjunction(statements), [each.sequent for each in facts]))

    def keep(self, *facts: Fact) -> None:
        """From now on, these are applied wherever a line mentions what they are about."""
        for fact in map(self.use, facts):
            self._kept += [each for each in asserted(fact.formula) if each.op == "all" and each not in self._kept]

    def include(self, *settings: "Lemma") -> None:
        """All that these know, with their hypotheses."""
        for setting in (each.finished[0] for each in settings):
            self._assumed |= setting._assumed
            self._known |= setting._known
            self._kept += [each for each in setting._kept if each not in self._kept]

    def in_force(self) -> list[Sequent]:
        """The facts that any line may use without naming them."""
        return [known for statement, known in self._known.items() if statement.op != "all" or statement in self._kept]

    def have(self, statement: Formula, *reasons: Reason) -> Fact:
        return self._line(self._proved(statement, reasons, ()))

    def show(self, statement: Formula, *reasons: Reason) -> Callable[[Body], Fact]:
        """A decorator for a line with a proof of its own, which takes the quantified variables."""
        return lambda body: self.have(statement, body, *reasons)

    def use(self, fact: Fact, *reasons: Reason) -> Fact:
        """A lemma's conclusion. The reasons show its hypotheses."""
        self._named.append(fact.name)
        return self._line(self._met(fact.sequent, reasons))

    def sum(self, statement: Formula | Fact, *reasons: Reason) -> Fact:
        """Inequalities or equations that hold at each index of some ranges, added up over those."""
        each = statement if isinstance(statement, Fact) else self.have(statement, *reasons)
        indices = self._fresh(each.formula.args[0].sort[:-1])
        ranges, relations = each(*indices).formula.args
        sizes = [next(c.args[0] + i for c in conjuncts(ranges) if c.op == "positive" and i in c.free) for i in indices]
        with self._scope():
            totals = [self._added(relation, indices, sizes, each(*indices)) for relation in conjuncts(relations)]
        return self._line(_joined(conjunction(total.formula for total in totals), [t.sequent for t in totals]))

    def upward(
        self, last: Like | None, statement: Callable[[Formula], Formula], *base: Reason
    ) -> Callable[[Body], Fact]:
        """A decorator for induction from 0 to ``last``, or without end. The body takes n and the statement at n."""

        def within(n: Formula, slack: int = 1) -> Formula:
            return n >= 0 if last is None else between(n, lift(last) + slack)

        def finish(body: Body) -> Fact:
            with self._scope():
                step = self._step(lambda n: within(n, 0), statement, lambda n: statement(n + 1), body)
                whole = self._induction(within, statement, self.have(statement(lift(0)), *base), step)
            return self._line(whole.sequent)

        return finish

    def downward(self, last: Formula, statement: Callable[[Formula], Formula], *base: Reason) -> Callable[[Body], Fact]:
        """Induction from ``last`` down to 0. The body takes h and the statement at h + 1."""

        def finish(body: Body) -> Fact:
            with self._scope():
                step = self._step(lambda h: between(h, last), lambda h: statement(h + 1), statement, body)
                first = self.have(statement(last), *base)
                whole = self._induction(
                    lambda n: between(n, last + 1), lambda n: statement(last - n), first, lambda n: step(last - 1 - n)
                )
                turned = self._for_each(lambda h: between(h, last + 1), statement, lambda h: whole(last - h))
            return self._line(turned.sequent)

        return finish

    def fresh(self, sort: Sort) -> Formula:
        """A variable that no assumption mentions, for the next `supposing`."""
        return self._fresh([sort])[0]

    @contextmanager
    def supposing(self, statement: Formula) -> Iterator[Callable[[Fact], Fact]]:
        """It gives the function that turns a fact from inside into an implication that holds outside."""
        with self._scope():
            self.assume(statement)
            yield lambda fact: Fact(discharge(fact.sequent, conjuncts(statement)))

    def _step(self, within: Any, before: Any, after: Any, body: Body) -> Fact:
        (n,) = self._fresh([INTEGER])
        with self._scope():
            self.assume(within(n))
            earlier = self.assume(before(n))
            later = self._proved(after(n), [lambda *inner: body(n, earlier, *inner)], ())
        return Fact(generalise(discharge(later, conjuncts(within(n) & before(n))), [n]))

    def _induction(self, within: Any, statement: Any, first: Fact, step: Callable[[Formula], Fact]) -> Fact:
        def holds(n: Formula) -> Formula:
            return within(n) >> statement(n)  # type: ignore[no-any-return]

        steps = self._for_each(lambda n: (n >= 0) & holds(n), lambda n: holds(n + 1), step)
        return self._for_each(within, statement, lambda n: [first, steps, axiom("induction", holds=holds, n=n)])

    def _for_each(self, within: Any, statement: Any, reasons: Callable[[Formula], Fact | list[Fact]]) -> Fact:
        """By arithmetic alone, which leaves the quantifiers inside the statement as they are."""
        (n,) = self._fresh([INTEGER])
        facts = [each.sequent for each in _flat([reasons(n)], ())]
        return Fact(generalise(arithmetic(within(n) >> statement(n), facts, False), [n]))

    def _added(self, relation: Formula, indices: list[Formula], sizes: list[Formula], pointwise: Fact) -> Fact:
        term = relation.args[0]
        if relation.op not in ("nonnegative", "zero"):
            raise DeclarationError("only <=, >= and equations are added up")
        ranges = list(map(between, indices, sizes))

        def signed(value: Formula) -> Formula:
            return value >= 0 if relation.op == "nonnegative" else value.equals(0)

        lemma = sum_is_nonnegative if relation.op == "nonnegative" else sum_is_zero
        for index, size in zip(indices[::-1], sizes[::-1], strict=True):
            own, table = ranges.pop(), abstracted([index], term)
            premises = list(map(assume, conjuncts(conjunction(ranges))))
            each = generalise(arithmetic(own >> signed(term), [pointwise.sequent, *premises], False), [index])
            added = lemma(f=table, n=size).sequent
            whole = modus_ponens(discharge(added, [each.conclusion]), [each])
            term, pointwise = series(size, table), Fact(discharge(whole, conjuncts(conjunction(ranges))))
        return pointwise

    def _proved(self, goal: Formula, reasons: Sequence[Reason], variables: Sequence[Formula]) -> Sequent:
        if goal in self._known:
            return self._known[goal]
        if goal.op == "all":
            fresh = self._fresh(goal.args[0].sort[:-1])
            with self._scope():
                return generalise(self._proved(goal.args[0](*fresh), reasons, [*variables, *fresh]), fresh)
        if goal.op == "implies":
            with self._scope():
                premise = self.assume(goal.args[0])
                wider = [*reasons, *[premise] * all(each.op != "all" for each in conjuncts(goal.args[0]))]
                return discharge(self._proved(goal.args[1], wider, variables), conjuncts(goal.args[0]))
        if goal.op == "and" and any(each.op == "all" for each in asserted(goal)):
            return _joined(goal, [self._proved(each, reasons, variables) for each in goal.args])
        with self._scope():
            facts = _flat(reasons, variables)
            self._named += [fact.name for fact in facts]
            plain = [each for each in facts if each.sequent.hypotheses <= self._assumed]
            cited = [self._met(each.sequent, plain) for each in facts]
            sorts = tuple(each.sort for each in variables)
            general = (each for fact in cited for each in asserted(fact.conclusion) if each.op == "all")
            cited += [instance(each, tuple(variables)) for each in general if each.args[0].sort[:-1] == sorts]
            try:
                return close(goal, cited, self._known, self._kept)
            except NotDerived:
                raise Unproved(goal) from None

    def _met(self, known: Sequent, reasons: Sequence[Reason]) -> Sequent:
        missing = sorted(known.hypotheses - self._assumed, key=lambda each: each.key)
        wanted = conjuncts(conjunction(missing))
        if not missing:
            return known
        general = [each for each in wanted if any(part.op == "all" for part in asserted(each))]
        shown = [
            self._proved(each, reasons, ()) for each in (*general, conjunction(e for e in wanted if e not in general))
        ]
        return arithmetic(known.conclusion, [discharge(known, missing), *shown], False)

    def _line(self, known: Sequent) -> Fact:
        if self._depth == 0 and known.conclusion not in self._known:
            self.outermost.append((known.conclusion, [name for name in self._named if name and name[0] != "_"]))
            self._named = []
        return self._note(known)

    def _note(self, known: Sequent) -> Fact:
        is_split = known.conclusion.op == "and" and any(each.op == "all" for each in known.conclusion.args)
        for each in (fact.sequent for fact in Fact(known)) if is_split else [known]:
            self._known.setdefault(each.conclusion, each)
        return Fact(known)

    def _fresh(self, sorts: Iterable[Sort]) -> list[Formula]:
        return [
            variable(f"{_LETTERS[place % len(_LETTERS)]}{self._depth}", sort, f"local {place}")
            for place, sort in enumerate(sorts)
        ]

    @contextmanager
    def _scope(self) -> Iterator[None]:
        outside = set(self._assumed), dict(self._known), list(self._kept), self._depth
        self._depth += 1
        try:
            yield
        finally:
            self._assumed, self._known, self._kept, self._depth = outside


def _joined(whole: Formula, facts: Sequence[Sequent]) -> Sequent:
    return facts[0] if len(facts) == 1 and facts[0].conclusion is whole else arithmetic(whole, facts, False)


def _flat(reasons: Iterable[Reason], variables: Sequence[Formula]) -> list[Fact]:
    found = []
    for each in reasons:
        if isinstance(each, Fact | Lemma):
            found.append(each if isinstance(each, Fact) else each())
        elif isinstance(each, list | tuple):
            found += _flat(each, variables)
        elif callable(each) and not isinstance(each, Formula):
            found += _flat([each(*variables)], variables) if _takes(each, variables) else []
        elif each is not None:
            raise DeclarationError("a reason is an earlier line or a lemma; show a formula first with p.have(...)")
    return found


def _takes(reason: Callable[..., Any], variables: Sequence[Formula]) -> bool:
    """Where a line has several parts, a function serves those that have its number of variables."""
    try:
        inspect.signature(reason).bind(*variables)
    except TypeError:
        return False
    return True


@dataclass(frozen=True, eq=False)
class Lemma:
    """Proved when it is first cited. Calling it gives values to its variables, as `Fact.where` does."""

    script: Callable[[Proof], Fact | None]

    @cached_property
    def finished(self) -> tuple[Proof, Fact | None]:
        proof = Proof()
        return proof, self.script(proof)

    def __call__(self, others: Mapping[Formula, Any] | None = None, /, **named: Any) -> Fact:
        if (fact := self.finished[1]) is None:
            raise DeclarationError(f"{self.script.__name__} returns no fact, so it can only be included")
        fact = Fact(fact.sequent, self.script.__name__)
        return fact.where(others, **named) if others or named else fact


def lemma(script: Callable[[Proof], Fact | None]) -> Lemma:
    """A decorator for a function that takes a `Proof` and returns what it has shown."""
    return Lemma(script)


_f, _n = variable("f", (INTEGER, REAL)), variable("n", INTEGER)


@lemma
def sum_is_nonnegative(p: Proof) -> Fact:
    p.assume(forall(_n, lambda i: _f(i) >= 0))
    so_far = p.upward(_n, lambda m: series(m, _f) >= 0, axiom("sums", n=0))(lambda m, _: axiom("sums", n=m))
    return p.have(series(_n, _f) >= 0, so_far(_n), axiom("sums"))


@lemma
def sum_is_zero(p: Proof) -> Fact:
    p.assume(forall(_n, lambda i: _f(i).equals(0)))
    return p.have(series(_n, _f).equals(0), sum_is_nonnegative(), sum_is_nonnegative(f=lambda i: -_f(i)))
