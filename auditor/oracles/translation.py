"""Terms as polynomials. An expectation becomes moments, and a choice becomes a case of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import TypeVar

from auditor.numbers.polynomials import ONE, Monomial, Polynomial, monomial
from auditor.oracles.atoms import Atoms, Quotient, Range, Untranslatable, plain_name, range_after
from auditor.oracles.checker import Obligation, expectation
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import TRUE, Term
from auditor.terms.expressions import pi
from auditor.theory.conditions import Condition

T = TypeVar("T", bound="Translation")

MOST_CHOICES, MOST_TERMS = 8, 400
NOTHING, UNIT = Quotient(Polynomial({})), Quotient(ONE)


class _Choice(Exception):
    """The goal needs one more choice than was made."""


class Translation:
    """One case of a statement about numbers and finite laws. ``choices`` say which way each branch goes.

    Only the goal branches. In a premise, a branch that the goal did not take stays opaque.
    """

    def __init__(self, choices: Sequence[bool]) -> None:
        self.atoms, self.measures = Atoms(), list[str]()
        self.premises: dict[Polynomial, str] = {}
        self.made: dict[Term, bool] = {}
        self.goal: Quotient | None = None
        self._choices, self._branching = choices, False
        self._values: dict[Term, Quotient] = {}

    def derive(self, goal: Condition, facts: Sequence[tuple[str, Condition]]) -> None:
        """``goal`` stays None if this case is outside its guard."""
        for _, fact in facts:
            self._read_range(fact)
        plain = [(source, fact) for source, fact in facts if not _branches(fact)]
        for source, fact in plain:
            self.assume(source, fact)
        with self.branching():
            if (applies := self.truth(goal.guard)) is None:
                raise Untranslatable("the guard depends on the next state")
            if applies:
                self.goal = self.value(goal.right) - self.value(goal.left)
        for source, fact in facts:
            if self.goal and (source, fact) not in plain:
                self.assume(source, fact)

    def obligation(self) -> Obligation:
        assert self.goal
        ranges, premises = self.atoms.ranges, dict(self.premises)
        for name, known in ranges.items():
            ends = [(known.low, 1), (known.high, -1)]
            bounds = [(Polynomial.of(name) - end) * sign for end, sign in ends if isinstance(end, Fraction)]
            premises |= dict.fromkeys(bounds, "its range")
        self.premises = premises | self.premises
        return Obligation(
            goal=self.goal.top,
            premises=tuple(premises),
            positive=frozenset(name for name, known in ranges.items() if known.is_positive),
            nonnegative=frozenset(name for name, known in ranges.items() if known.low >= 0),
            random=frozenset(self.atoms.random),
            measures=tuple(self.measures),
        )

    def assume(self, source: str, fact: Condition) -> None:
        """A fact that cannot be translated is left out, which can only lose a proof."""
        with suppress(Untranslatable):
            if self.truth(fact.guard):
                sides = [fact.left.args[0], -fact.left.args[0]] if fact.left.op == "abs" else [fact.left]
                for side in sides:
                    self.note(source, self.value(fact.right) - self.value(side))
                if fact.comparison == "eq":
                    self.note(source, self.value(fact.left) - self.value(fact.right))

    def note(self, source: str, nonnegative: Quotient) -> None:
        if nonnegative.top and nonnegative.top.atoms.isdisjoint(self.measures):
            self.premises.setdefault(nonnegative.top, source)

    @contextmanager
    def branching(self, allowed: bool = True) -> Iterator[None]:
        before, self._branching = self._branching, allowed
        try:
            yield
        finally:
            self._branching = before

    def choose(self, relation: Term) -> bool | None:
        if relation not in self.made and self._branching:
            if len(self.made) == len(self._choices):
                raise _Choice
            self.made[relation] = self._choices[len(self.made)]
        return self.made.get(relation)

    def truth(self, relation: Term) -> bool | None:
        """None if it varies within this case."""
        if relation.op in ("and", "or", "not"):
            first = self.truth(relation.args[0])
            if relation.op == "not":
                return None if first is None else not first
            decisive = relation.op == "or"
            second = first if first is decisive else self.truth(relation.args[1])
            return second if first is not None or second is decisive else None
        room = self.value(relation.args[1]) - self.value(relation.args[0])
        above, below = self.atoms.range_of(room), self.atoms.range_of(-room)
        if above.is_positive or below.is_positive or not room.top:
            return relation.op != ("eq" if room.top else "lt") and not below.is_positive
        if (relation.op == "le" and above.low >= 0) or (relation.op == "lt" and below.low >= 0):
            return relation.op == "le"
        chosen = None if room.top.atoms & self.atoms.random else self.choose(relation)
        for sign, holds in ((room, chosen), (-room, chosen if relation.op == "eq" else chosen is False)):
            if holds:
                self.note("this case", sign)
        return chosen

    def value(self, term: Term) -> Quotient:
        if term not in self._values:
            self._values[term] = self._compute(term)
            if len(self._values[term].top) > MOST_TERMS:
                raise Untranslatable("a polynomial is too long")
        return self._values[term]

    def opaque(self, term: Term, known: Range) -> Quotient:
        return self.atoms.add(plain_name(term), term, known, random=bool(term.axes & Axis.SUCCESSOR))

    def _compute(self, term: Term) -> Quotient:
        match term.op:
            case "const" if isinstance(term.value, Fraction):
                return Quotient(Polynomial.of(term.value))
            case "input":
                return self._input(term)
            case "add":
                return self.value(term.args[0]) + self.value(term.args[1])
            case "mul":
                return self.value(term.args[0]) * self.value(term.args[1])
            case "inv":
                return self._inverse(self.value(term.args[0]))
            case "where":
                if (chosen := self.truth(term.args[0])) is None:
                    raise Untranslatable("a condition varies")
                return self.value(term.args[1 if chosen else 2])
            case "min" | "max" | "abs":
                return self._extreme(term)
            case "over_successors" if term.value == "add":
                return self._sum(self.value(term.args[0]))
            case "times_pi":
                return self.value(term.args[0]) * self.opaque(pi.term, Range(Fraction(157, 50), Fraction(22, 7)))
            case "sqrt" | "log" | "exp" | "pow" | "floor" | "floor_log2":
                return self._function(term)
        raise Untranslatable(f"{term.op} is outside the fragment")

    def _input(self, term: Term) -> Quotient:
        if term.value.sort == "probability":
            return self.measure(plain_name(term), term)
        return self.opaque(term, Range())

    def measure(self, name: str, weights: Term) -> Quotient:
        self.measures += [name] * (name not in self.measures)
        return self.atoms.add(name, weights, Range(), random=True)

    def _function(self, term: Term) -> Quotient:
        with self.branching(False):
            args = list(map(self.value, term.args))
        atom = self.opaque(term, range_after(term.op, *map(self.atoms.range_of, args)))
        if term.op == "sqrt" and not self._is_schedule(term):
            self.note("a square root", atom * atom - args[0])
            self.note("a square root", args[0] - atom * atom)
        return atom

    def _extreme(self, term: Term) -> Quotient:
        first, second = (term.args[0], -term.args[0]) if term.op == "abs" else term.args
        with self.branching(self._branching and not self._is_schedule(term)):
            chosen, values = self.truth(first <= second), [self.value(first), self.value(second)]
        if chosen is not None:
            return values[chosen != (term.op == "min")]
        atom = self.opaque(term, range_after(term.op, *map(self.atoms.range_of, values)))
        for each in [] if self._is_schedule(term) else values:
            self.note(f"a {term.op}", each - atom if term.op == "min" else atom - each)
        return atom

    def _is_schedule(self, term: Term) -> bool:
        """Whether a term is a parameter in all but name, of which only the range matters."""
        return False

    def _inverse(self, value: Quotient) -> Quotient:
        """A denominator must be positive by its atoms' ranges, alone or once a premise is taken off it."""
        if not value.top.atoms.isdisjoint(self.atoms.random):
            raise Untranslatable("a denominator depends on the next state")
        moved = Quotient(ONE)
        for factor in value.bottom:
            moved *= Quotient(factor)
        (powers, coefficient), *others = [*value.top] or [((), Fraction(0))]
        if coefficient and not others and all(self.atoms.ranges[atom].is_positive for atom, _ in powers):
            return moved * Quotient(Polynomial({monomial((a, -n) for a, n in powers): 1 / coefficient}))
        scalar = [premise for premise in self.premises if premise.atoms.isdisjoint(self.atoms.random)]
        parts = [p * (c / p.terms[m]) for p in scalar for m, c in value.top if m in p.terms and c * p.terms[m] > 0]
        if any(self.atoms.range_of(Quotient(value.top - part)).is_positive for part in (NOTHING.top, *parts)):
            return moved * Quotient(ONE * (1 / abs(coefficient)), (value.top * (1 / abs(coefficient)),))
        raise Untranslatable("a denominator is not plainly positive")

    def _sum(self, value: Quotient) -> Quotient:
        """Each term must carry the weight of exactly one law."""
        total = NOTHING.top
        for powers, coefficient in value.top:
            weights = [pair for pair in powers if pair[0] in self.measures]
            if len(weights) != 1 or weights[0][1] != 1:
                raise Untranslatable("a sum over the next state is not an expectation")
            rest = tuple(pair for pair in powers if pair not in weights)
            self._add_moment(weights[0][0], tuple(pair for pair in rest if pair[0] in self.atoms.random))
            total += expectation(weights[0][0], Polynomial({rest: coefficient}), self.atoms.random)
        return Quotient(total, value.bottom)

    def _add_moment(self, measure: str, powers: Monomial) -> None:
        inside = Polynomial({powers: Fraction(1)})
        for name in expectation(measure, inside, self.atoms.random).atoms:
            meaning = canonical.over("over_successors", "add", self.atoms.meanings[measure] * self.meaning(inside))
            self.atoms.add(name, meaning, self.atoms.range_of(Quotient(inside)))

    def meaning(self, value: Polynomial) -> Term:
        """The term that a polynomial in these atoms stands for."""

        def power(atom: str, count: int) -> Term:
            product = canonical.multiply([self.atoms.meanings[atom]] * abs(count))
            return product if count > 0 else canonical.apply("inv", product)

        return canonical.add(
            canonical.multiply([canonical.term(c), *(power(*pair) for pair in powers)]) for powers, c in value
        )

    def _read_range(self, fact: Condition) -> None:
        """An input's constant bounds are read first, since they decide what is defined."""
        if fact.guard is not TRUE:
            return
        if fact.left.op == "const" and self._is_plain(fact.right):
            self.opaque(fact.right, Range(fact.left.value, above=fact.comparison == "lt"))
        elif fact.right.op == "const" and self._is_plain(fact.left):
            self.opaque(fact.left, Range(high=fact.right.value))

    def _is_plain(self, term: Term) -> bool:
        return term.op == "input" and term.value.sort != "probability"


def cases(make: Callable[[Sequence[bool]], T], derive: Callable[[T], None]) -> Iterator[T]:
    """A derived translation for every way in which the goal's branches can go, within its guard."""
    waiting: list[tuple[bool, ...]] = [()]
    while waiting:
        choices = waiting.pop()
        try:
            translation = make(choices)
            derive(translation)
        except _Choice:
            if len(choices) == MOST_CHOICES:
                raise Untranslatable("there are too many cases") from None
            waiting += [(*choices, False), (*choices, True)]
        else:
            yield from [translation] if translation.goal else []


def _branches(fact: Condition) -> bool:
    sides = [fact.left.args[0] if fact.left.op == "abs" else fact.left, fact.right]
    choosing = any(each.op in ("min", "max", "abs", "where") for each in canonical.walk(*sides))
    return choosing or fact.guard is not TRUE or bool(canonical.axes_of(sides) & Axis.EPISODE)
