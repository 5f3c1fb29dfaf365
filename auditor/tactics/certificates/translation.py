"""Terms as polynomials. An expectation becomes moments, and a choice becomes a case of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import NamedTuple, TypeVar

from auditor.numbers.polynomials import ONE, Monomial, Polynomial, monomial
from auditor.tactics.certificates.atoms import Atoms, Quotient, Range, Untranslatable, plain_name, range_after
from auditor.tactics.certificates.checker import Obligation, expectation
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import TRUE, Term
from auditor.terms.expressions import pi
from auditor.theory.conditions import Condition

T = TypeVar("T", bound="Translation")

MOST_CHOICES, MOST_TERMS = 8, 400
NOTHING, UNIT = Quotient(Polynomial({})), Quotient(ONE)


class Known(NamedTuple):
    """A ``condition`` that a case may use, and the ``stated`` one from which it follows.

    ``source`` names it for a reader. If it ``is_onward``, the stated one is read at the next step and state.
    """

    source: str
    condition: Condition
    stated: Condition
    is_onward: bool = False


class Premise(NamedTuple):
    """That ``smaller`` is at most ``larger``, which come from the values of the ``sides``.

    The ``reason`` is a known fact, the relation that this case chose, or a term whose definition gives the premise.
    """

    source: str
    reason: Known | Term
    smaller: Quotient
    larger: Quotient
    sides: tuple[Term, ...] = ()


class Divisor(NamedTuple):
    """Why a polynomial is positive: the ranges show that of the ``rest``, once a multiple of a premise is taken off."""

    rest: Polynomial
    premise: Polynomial | None = None


class _Choice(Exception):
    """The goal needs one more choice than was made."""


class Translation:
    """One case of a statement about numbers and finite laws. ``choices`` say which way each branch goes.

    Only the goal branches. In a premise, a branch that the goal did not take stays opaque.

    Attributes
    ----------
    made, settled
        The relations that this case chose, and those that the ranges decided, each with its truth.
    replaced
        For a term that was unfolded, or that is one of its operands in this case, the term that took its place.
    bounded_by
        The facts that give an atom its range.
    """

    def __init__(self, choices: Sequence[bool]) -> None:
        self.atoms, self.measures = Atoms(), list[str]()
        self.premises: dict[Polynomial, Premise] = {}
        self.made: dict[Term, bool] = {}
        self.settled: dict[Term, bool] = {}
        self.replaced: dict[Term, Term] = {}
        self.bounded_by: dict[str, list[Known]] = {}
        self.divisors: dict[Polynomial, Divisor] = {}
        self.goal: Quotient | None = None
        self._choices, self._branching = choices, False
        self._values: dict[Term, Quotient] = {}

    @property
    def name(self) -> str:
        """The name of this case in a stored certificate."""
        return "".join("y" if choice else "n" for choice in self.made.values())

    def derive(self, goal: Condition, facts: Sequence[Known]) -> None:
        """Translate the goal and the facts. ``goal`` stays None if this case is outside its guard."""
        for fact in facts:
            self._read_range(fact)
        plain = [fact for fact in facts if not _branches(fact.condition)]
        for fact in plain:
            self._assume(fact)
        with self.branching():
            if (applies := self.truth(goal.guard)) is None:
                raise Untranslatable("the guard depends on the next state")
            if applies:
                self.goal = self.value(goal.right) - self.value(goal.left)
        for fact in facts:
            if self.goal and fact not in plain:
                self._assume(fact)

    def obligation(self) -> Obligation:
        assert self.goal
        ranges = self.atoms.ranges
        return Obligation(
            goal=self.goal.top,
            premises=tuple(dict.fromkeys([*self.premises, *self.bounds()])),
            positive=frozenset(name for name, known in ranges.items() if known.is_positive),
            nonnegative=frozenset(name for name, known in ranges.items() if known.low >= 0),
            random=frozenset(self.atoms.random),
            measures=tuple(self.measures),
        )

    def bounds(self) -> dict[Polynomial, str]:
        """The premises that the ranges give, each with its atom."""
        return {
            (Polynomial.of(name) - end) * sign: name
            for name, known in self.atoms.ranges.items()
            for end, sign in [(known.low, 1), (known.high, -1)]
            if isinstance(end, Fraction)
        }

    def _assume(self, fact: Known) -> None:
        """Note the premises that a fact gives. One that cannot be translated is left out."""
        left, right = fact.condition.left, fact.condition.right
        with suppress(Untranslatable):
            if self.truth(fact.condition.guard):
                for side in [left.args[0], -left.args[0]] if left.op == "abs" else [left]:
                    self.compare(fact.source, fact, side, right)
                if fact.condition.comparison == "eq":
                    self.compare(fact.source, fact, right, left)

    def compare(self, source: str, reason: Known | Term, smaller: Term, larger: Term) -> None:
        """Note the premise that one term is at most another."""
        above = self.value(larger)
        self.note(Premise(source, reason, self.value(smaller), above, (smaller, larger)))

    def note(self, premise: Premise) -> None:
        room = (premise.larger - premise.smaller).top
        if room and room.atoms.isdisjoint(self.measures):
            self.premises.setdefault(room, premise)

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
        left, right = relation.args
        room = self.value(right) - self.value(left)
        if (settled := self._by_ranges(relation.op, room)) is not None:
            self.settled[relation] = settled
            return settled
        chosen = None if room.top.atoms & self.atoms.random else self.choose(relation)
        if chosen:
            self.compare("this case", relation, left, right)
        if chosen is (relation.op == "eq"):
            self.compare("this case", relation, right, left)
        return chosen

    def _by_ranges(self, comparison: str, room: Quotient) -> bool | None:
        """Whether 0 is below, at most or equal to the room, if the ranges of its atoms say."""
        if not room.top:
            return comparison != "lt"
        above, below = self.atoms.range_of(room), self.atoms.range_of(-room)
        if below.is_positive or (comparison == "lt" and below.low >= 0 and not above.is_positive):
            return False
        if above.is_positive or (comparison == "le" and above.low >= 0):
            return comparison != "eq"
        return None

    def replace(self, term: Term, equal: Term) -> Quotient:
        """The value of a term that is equal to another in this case."""
        value = self.value(equal)
        self.replaced[term] = equal
        return value

    def value(self, term: Term) -> Quotient:
        if term not in self._values:
            self._values[term] = self._compute(term)
            if len(self._values[term].top) > MOST_TERMS:
                raise Untranslatable("a polynomial is too long")
        return self._values[term]

    def opaque(self, term: Term, known: Range) -> Quotient:
        return self.atoms.add(plain_name(term), term, known, random=bool(term.axes & Axis.SUCCESSOR))

    @property
    def pi(self) -> Quotient:
        return self.opaque(pi.term, Range(Fraction(157, 50), Fraction(22, 7)))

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
                return self.replace(term, term.args[1 if chosen else 2])
            case "min" | "max" | "abs":
                return self._extreme(term)
            case "over_successors" if term.value == "add":
                return self._sum(self.value(term.args[0]))
            case "times_pi":
                return self.value(term.args[0]) * self.pi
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
            self.note(Premise("a square root", term, args[0], atom * atom))
            self.note(Premise("a square root", term, atom * atom, args[0]))
        return atom

    def _extreme(self, term: Term) -> Quotient:
        first, second = alternatives(term)
        with self.branching(self._branching and not self._is_schedule(term)):
            chosen, values = self.truth(first <= second), [self.value(first), self.value(second)]
        if chosen is not None:
            return self.replace(term, first if chosen == (term.op == "min") else second)
        atom = self.opaque(term, range_after(term.op, *map(self.atoms.range_of, values)))
        if not self._is_schedule(term):
            for value in values:
                smaller, larger = (atom, value) if term.op == "min" else (value, atom)
                self.note(Premise(f"a {term.op}", term, smaller, larger))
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
        if not (divisor := self.as_divisor(value.top)):
            raise Untranslatable("a denominator is not plainly positive")
        scale = 1 / abs(coefficient)
        self.divisors.setdefault(value.top * scale, divisor)
        return moved * Quotient(ONE * scale, (value.top * scale,))

    def as_divisor(self, value: Polynomial) -> Divisor | None:
        """Why a polynomial is positive, if it plainly is."""
        candidates = [Divisor(value)]
        for premise in self.premises:
            if premise.atoms.isdisjoint(self.atoms.random):
                shares = (weight / premise.terms[powers] for powers, weight in value if powers in premise.terms)
                candidates += [Divisor(value - premise * share, premise) for share in shares if share > 0]
        return next((found for found in candidates if self.atoms.range_of(Quotient(found.rest)).is_positive), None)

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
            self.atoms.narrow(name, self.atoms.range_of(Quotient(inside)))

    def _read_range(self, fact: Known) -> None:
        """An input's constant bounds are read first, since they decide what is defined."""
        left, right = fact.condition.left, fact.condition.right
        if fact.condition.guard is not TRUE:
            return
        if left.op == "const" and self._is_plain(right):
            self._bound(plain_name(right), right, Range(left.value, above=fact.condition.comparison == "lt"), fact)
        elif right.op == "const" and self._is_plain(left):
            self._bound(plain_name(left), left, Range(high=right.value), fact)

    def _bound(self, name: str, term: Term, known: Range, fact: Known) -> None:
        self.atoms.add(name, term, known, random=bool(term.axes & Axis.SUCCESSOR))
        self.bounded_by.setdefault(name, []).append(fact)

    def _is_plain(self, term: Term) -> bool:
        return term.op == "input" and term.value.sort != "probability"


def cases(make: Callable[[Sequence[bool]], T], derive: Callable[[T], None]) -> Iterator[T]:
    """A derived translation for every way in which the goal's branches can go."""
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
            yield translation


def alternatives(extreme: Term) -> tuple[Term, Term]:
    """The two terms of which a minimum, a maximum or an absolute value is one."""
    first = extreme.args[0]
    return first, (-first if extreme.op == "abs" else extreme.args[1])


def _branches(fact: Condition) -> bool:
    sides = [fact.left.args[0] if fact.left.op == "abs" else fact.left, fact.right]
    choosing = any(each.op in ("min", "max", "abs", "where") for each in canonical.walk(*sides))
    return choosing or fact.guard is not TRUE or bool(canonical.axes_of(sides) & Axis.EPISODE)
