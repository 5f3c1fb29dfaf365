"""Formulas as text, for the message about a line that fails."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from auditor.logic.formulas import ONE, Formula, factors, polynomial, summands, variable
from auditor.logic.runs import H

_SIGNS = {"nonnegative": "<=", "positive": "<", "zero": "="}
_ARITHMETIC = ("polynomial", "product", "inv")
_BETWEEN = {"and": " & ", "implies": " -> ", "same": " = "}
_FORMS = {"prefix": "{}[:{}]", "entry": "{}[{}]", "indicator": "1{{{}}}"}

Shown = tuple[str, Callable[[Sequence[Formula]], Sequence[Formula]]]
"""A recursion's name, and the indices that a reader expects in place of its arguments."""


@dataclass(frozen=True)
class Printer:
    tables: Mapping[Formula, Shown] = field(default_factory=dict)
    names: Mapping[Formula, str] = field(default_factory=dict)

    def __call__(self, formula: Formula, longest: int = 600) -> str:
        text = self._text(formula, 0)
        return text if len(text) <= longest else f"{text[:longest]}..."

    def _text(self, each: Formula, depth: int) -> str:
        op = each.op
        if op == "variable":
            return self.names.get(each) or str(each.value[0])
        if op == "function":
            names = [variable(f"i{depth + place}", sort) for place, sort in enumerate(each.sort[:-1])]
            return f"{' '.join(name.value[0] for name in names)}: {self._text(each(*names), depth + len(names))}"
        if op == "call":
            head, *indices = each.args
            name, kept = self.tables.get(head, (head.value[0] if head.value else f"table{head.key % 1000}", list))
            shown = [self._text(index, depth) for index in kept(indices)]
            is_repeated = len(shown) > 1 and shown[0] == shown[1] and indices[0].op == "prefix"
            return f"{name}({', '.join(shown[is_repeated:])})"
        if op == "prefix" and len(parts := [*factors(each.args[1])]) == 2 and H in parts:
            return self._text(parts[parts[0] is H], depth)  # the history before an episode, by its number
        if op in _SIGNS:
            sides = (polynomial((m, c * way) for m, c in summands(each.args[0]) if c * way > 0) for way in (-1, 1))
            return f" {_SIGNS[op]} ".join(self._text(side, depth) for side in sides)
        if op in _ARITHMETIC:
            terms = sorted(summands(each), key=lambda term: (term[1] < 0, term[0] is ONE))
            return " + ".join(self._term(*term, depth) for term in terms).replace("+ -", "- ") or "0"
        if op == "sum":
            table, size = each.args
            index = variable(f"i{depth}", size.sort)
            return f"sum({self._text(table(index), depth + 1)} for i{depth} < {self._text(size, depth)})"
        args = [self._text(arg, depth) for arg in each.args]
        if op in _BETWEEN:
            whole = _BETWEEN[op].join(args) or "true"
            return f"({whole})" if op in ("and", "implies") else whole
        return _FORMS[op].format(*args) if op in _FORMS else f"{op}({', '.join(args)})"

    def _term(self, monomial: Formula, coefficient: Fraction, depth: int) -> str:
        """As one fraction, with plain letters first."""
        ordered = sorted(factors(monomial), key=lambda each: each.op != "variable")

        def joined(number: int, parts: list[Formula]) -> list[str]:
            texts = ((self._text(each, depth), each.op in _ARITHMETIC) for each in parts)
            return [*[str(number)] * (number != 1), *(f"({text})" if is_loose else text for text, is_loose in texts)]

        above = joined(abs(coefficient.numerator), [each for each in ordered if each.op != "inv"])
        below = joined(coefficient.denominator, [each.args[0] for each in ordered if each.op == "inv"])
        divisor = f"({'*'.join(below)})" if len(below) > 1 else "".join(below)
        return "-" * (coefficient < 0) + ("*".join(above) or "1") + (divisor and f"/{divisor}")
