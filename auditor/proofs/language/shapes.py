"""Finding values for the symbols of a lemma, so that one of its terms looks like one of a line's.

This matches terms and not formulas, since a term keeps its shape. It only proposes values, and may be generous.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import NamedTuple, TypeAlias

from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis, in_order
from auditor.terms.canonical import ZERO, Term
from auditor.terms.lowering import canonical_form
from auditor.theory import quantities as q

MOST_MATCHES = 24
"""So many ways are tried to match one term, and to share out the operands of one sum or product."""

OUTCOMES = canonical.variable("the number of outcomes", sort="integer")
"""The size of a distribution, which no claim has a symbol for."""

Index: TypeAlias = Term | Axis
"""What a table is a function of: an integer symbol, or an index of the cell that no term names."""


class Value(NamedTuple):
    """What a symbol stands for. That of a family or a table is a function of some ``indices``, each less its shift."""

    body: Term
    indices: tuple[tuple[Index, Term], ...] = ()


Values: TypeAlias = Mapping[str, Value]
"""By the names of the symbols."""


class _Range(NamedTuple):
    """A sum, a product or an extreme, in whichever way it was written."""

    body: Term
    over: Index
    first: Term
    last: Term


@dataclass(frozen=True)
class Matcher:
    """Matches patterns whose symbols have these ``names``. The terms are those of a claim that may have an MDP.

    ``bound`` says, for each index that the pattern has bound on the way down, which index of the term it is.
    """

    names: Collection[str]
    has_mdp: bool
    pattern_has_mdp: bool = False
    bound: tuple[tuple[Index, tuple[Index, Term]], ...] = ()

    def matches(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        """Ways to extend the values, so that the pattern is the term."""
        return islice(self._matches(pattern, term, values), MOST_MATCHES)

    def unknowns(self, pattern: Term, values: Values) -> set[str]:
        """The symbols of a pattern that have no value yet."""
        symbols = (part for part in canonical.walk(pattern) if self._is_a_symbol(part))
        return {symbol.value.name for symbol in symbols} - values.keys()

    def _matches(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        if (indices := self._indices_of(pattern)) is not None:
            yield from self._given(pattern, Value(term, indices), values)
        elif pattern.op in ("add", "mul"):
            yield from self._in_any_order(pattern, term, values)
        elif (outer := _range(pattern, self.pattern_has_mdp)) and (inner := _range(term, self.has_mdp)):
            if pattern.value == term.value:
                yield from self._over_a_range(outer, inner, values)
        elif pattern in dict(self.bound):
            index, shift = dict(self.bound)[pattern]
            if isinstance(index, Term) and canonical_form("sub", (index, shift), None) is term:
                yield values
        elif pattern.op == "entry":
            yield from self._entry(pattern, term, values)
        elif not pattern.args or not term.args:
            if pattern is term:
                yield values
        elif (pattern.op, len(pattern.args)) == (term.op, len(term.args)):
            yield from self._in_order(list(zip(pattern.args, term.args, strict=True)), values)
            if pattern.op in ("min", "max", "eq"):
                yield from self._in_order(list(zip(pattern.args, term.args[::-1], strict=True)), values)

    def _is_a_symbol(self, part: Term) -> bool:
        return part.op in ("input", "entry") and part.value.name in self.names

    def _indices_of(self, pattern: Term) -> tuple[tuple[Index, Term], ...] | None:
        """If the pattern is a symbol that may stand for any term, the indices of which that term is a function."""
        if not self._is_a_symbol(pattern):
            return None
        bound = dict(self.bound)
        if pattern.op == "input":
            return tuple(bound.get(axis, (axis, ZERO)) for axis in in_order(pattern.axes))
        if pattern.value.sort != "solved" and all(arg in bound or canonical.is_ranging(arg) for arg in pattern.args):
            return tuple(bound.get(arg, (arg, ZERO)) for arg in pattern.args)
        return None

    def _given(self, symbol: Term, value: Value, values: Values) -> Iterator[Values]:
        """The values with one for this symbol, unless it has another, or this one reads an index that it may not."""
        own = [index for index, _ in value.indices]
        if any(_reads(value.body, index) for _, (index, _) in self.bound if index not in own):
            return
        if symbol.sort == "integer" and value.body.sort != "integer":
            return
        value = with_standard_indices(value)
        if values.get(symbol.value.name, value) == value:
            yield {**values, symbol.value.name: value}

    def _entry(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        """An entry at other than plain indices matches an entry. If its family has a value, it matches anything."""
        if pattern.value.name in values and values[pattern.value.name].body.op != "entry":
            yield values
        elif term.op == "entry" and len(term.args) == len(pattern.args):
            places = tuple(map(_standard_index, range(len(term.args))))
            family = Value(canonical.make("entry", places, term.value), tuple((place, ZERO) for place in places))
            if values.get(pattern.value.name, family) == family:
                pairs = list(zip(pattern.args, term.args, strict=True))
                yield from self._in_order(pairs, {**values, pattern.value.name: family})

    def _over_a_range(self, pattern: _Range, term: _Range, values: Values) -> Iterator[Values]:
        """A range with a fixed first index is shifted to where the term's begins."""
        body, index = term.body, term.over
        if isinstance(index, Term):  # the same number may be that of another index in another term
            index = canonical.variable(f"matched index {len(self.bound)}", sort="integer")
            assert isinstance(term.over, Term)
            body = canonical.substitute(body, {term.over: index})
        starts_anywhere = self._is_a_symbol(pattern.first)
        shift = ZERO if starts_anywhere else canonical_form("sub", (term.first, pattern.first), None)
        limits = [(pattern.last, canonical_form("sub", (term.last, shift), None))]
        if starts_anywhere:
            limits.append((pattern.first, term.first))
        inside = replace(self, bound=(*self.bound, (pattern.over, (index, shift))))
        for wider in self._in_order(limits, values):
            yield from inside._matches(pattern.body, body, wider)

    def _in_order(self, pairs: list[tuple[Term, Term]], values: Values) -> Iterator[Values]:
        if not pairs:
            yield values
            return
        (pattern, term), *others = pairs
        for wider in self.matches(pattern, term, values):
            yield from self._in_order(others, wider)

    def _in_any_order(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        """A sum or a product. Its number is taken out of the term first."""
        op, patterns = pattern.op, canonical.operands_of(pattern.op, pattern)
        if patterns[0].op == "const":
            number = patterns.pop(0)
            if number is ZERO:
                return
            term = canonical_form("sub" if op == "add" else "div", (term, number), None)
        if len(patterns) == 1:
            yield from self._matches(patterns[0], term, values)
            return
        powers = sorted(Counter(patterns).items(), key=lambda item: self._takes_several(item[0]))
        yield from self._shared_out(op, powers, Counter(canonical.operands_of(op, term)), values)

    def _takes_several(self, pattern: Term) -> bool:
        """Whether an operand of a pattern may stand for several operands, as a symbol or its multiple may."""
        is_a_multiple = pattern.op == "mul" and pattern.args[0].op == "const"
        return self._indices_of(pattern.args[1] if is_a_multiple else pattern) is not None

    def _shared_out(
        self, op: str, patterns: list[tuple[Term, int]], operands: Counter[Term], values: Values
    ) -> Iterator[Values]:
        """Each pattern occurs so many times, and takes some of the operands. The last takes all that remain."""
        if not patterns:
            if not operands:
                yield values
            return
        (pattern, times), *others = patterns
        available = Counter({operand: count // times for operand, count in operands.items() if count >= times})
        if not self._takes_several(pattern):
            shares: Iterator[Counter[Term]] = (Counter([operand]) for operand in available)
        else:
            shares = _parts_of(available) if others else iter([available])
        for share in filter(None, shares):
            rest = operands - Counter({operand: count * times for operand, count in share.items()})
            joined = canonical.add(share.elements()) if op == "add" else canonical.multiply(share.elements())
            for wider in self.matches(pattern, joined, values):
                yield from self._shared_out(op, others, rest, wider)


def _parts_of(operands: Counter[Term]) -> Iterator[Counter[Term]]:
    """Some ways to choose among the operands, with the smallest choices first."""
    counts = islice(product(*(range(count + 1) for count in operands.values())), MOST_MATCHES**2)
    for chosen in sorted(counts, key=sum)[:MOST_MATCHES]:
        yield +Counter(dict(zip(operands, chosen, strict=True)))


def _range(term: Term, has_mdp: bool) -> _Range | None:
    match term.op:
        case "series":
            return _Range(*term.args)
        case "over_successors":
            return _Range(term.args[0], Axis.SUCCESSOR, ZERO, (q.n_states.term if has_mdp else OUTCOMES) - 1)
        case "over_actions":
            return _Range(term.args[0], Axis.ACTION, ZERO, q.n_actions.term - 1)
    return None


def _reads(term: Term, index: Index) -> bool:
    return bool(term.axes & CELL & index) if isinstance(index, Axis) else index in canonical.free_inputs(term)


def _standard_index(place: int) -> Term:
    return canonical.variable(f"argument {place}", sort="integer")


def with_standard_indices(value: Value) -> Value:
    """The same function, with names for its indices that make equal functions equal."""
    renamed = {
        index: _standard_index(place) for place, (index, _) in enumerate(value.indices) if isinstance(index, Term)
    }
    indices = tuple((renamed[index] if isinstance(index, Term) else index, shift) for index, shift in value.indices)
    return Value(canonical.substitute(value.body, renamed), indices)
