"""What a tree means as a term. Where it could mean two things, the error names the entry that would settle it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from typing import Any

from auditor.terms.expressions import INFINITY, Expression, as_number, expression, indicator, symbols_of
from auditor.terms.functions import Abs, Max, Min, floor, series, sqrt, where
from auditor.terms.notation import named
from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, split
from auditor.tex.formulas.conditions import domain_of, truth
from auditor.tex.formulas.definitions import Definition, Use, definition_of
from auditor.tex.formulas.entailment import follows
from auditor.tex.formulas.functions import applied
from auditor.tex.formulas.letters import Extent, Letters, Sizes
from auditor.tex.formulas.names import meaning_of
from auditor.tex.formulas.ranges import indices_of, is_binder
from auditor.tex.formulas.syntax import GROUPING, Factors, Node, needs_entry, only, parse, row_of, short, two_readings
from auditor.tex.source.tokens import Token, Unread, spelled
from auditor.theory import matrices
from auditor.theory.matrices import Matrix
from auditor.theory.sequences import binomial, factorial

DIMENSION = r"\mathrm{dim}"

_TRANSPOSED = (r"\top", "T", r"\intercal", r"\mathrm{T}")
_MOST_DEFINITIONS = 30
_WORD = re.compile(r"\\mathrm\{\w\w")
_CAPITAL, _OPERATORS = re.compile(r"(^|[{\\])[A-Z]"), re.compile(r"[TPM]|\\P(i|hi)|\\mathcal\{[TBP]\}")


class Evaluator:
    """``bound`` has the indices of the sums around, and the arguments of the definition that is being read.

    ``met`` collects the names that became symbols, and ``means`` those of each expectation.
    ``opaque`` has an entry for each mention of an unknown quantity, and ``uses`` for each of a partial definition.
    """

    def __init__(self, letters: Letters) -> None:
        self.letters = letters
        self.bound: dict[str, Expression] = {}
        self.met, self.means = set[str](), list[set[str]]()
        self.opaque: dict[str, list[Unread]] = {}
        self.uses: list[Use] = []
        self._spans: list[tuple[Expression, Extent]] = []
        self._nesting = 0

    @contextmanager
    def binding(self, values: Mapping[str, Expression]) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, **values}
        try:
            yield
        finally:
            self.bound = outer

    @contextmanager
    def ranging(self, index: Expression, extent: Extent) -> Iterator[None]:
        outer, self._spans = self._spans, [*self._spans, (index, extent)]
        try:
            with self.binding({extent.name: index}):
                yield
        finally:
            self._spans = outer

    @property
    def ranges(self) -> dict[str, str]:
        """For each index that runs over a range here, the ``unlisted`` of its `Extent`."""
        return {extent.name: extent.unlisted for _, extent in self._spans}

    def note_ranges(self, family: str, indices: Sequence[set[str]], at: Atom) -> None:
        """A set that is only named is read as 1 to its size, which is right only if it is the family's one range."""
        for place, names in enumerate(indices):
            seen = self.letters.summed_over[f"{family} {place}"]
            seen |= {self.ranges[name] for name in names & self.ranges.keys()}
            if len(seen) > 1:
                raise Unread(at.at, f"{at.head} is summed over sets whose members the statement does not give")

    def of(self, row: Sequence[Atom], at: Token) -> Any:
        return self.value(only(row, at))

    def integer(self, node: Node) -> Expression:
        """An index or a limit. Its names stand for integers."""
        found = as_number(self.value(node))
        if found.term.sort != "integer" and not any(each.kind == "BUILT" or each.text == "/" for each in node.row):
            names = [each for each in node.row if each.kind == "NAME"]
            self.letters.integers |= {
                text for each in names for text in (each.unraised.latex, f"{each.head}[]")[: 1 + bool(each.sub)]
            }
        return found

    def value(self, node: Node) -> Any:
        """A number, a vector or a matrix."""
        if node.kind == "run":
            return self.product(list(node.children))
        if node.kind == "sum":
            return self._sum(node)
        is_extreme = node.kind == "logic" and len({each.text for each in node.signs}) == 1
        if is_extreme and all(each.kind == "run" for each in node.operands):
            return (Min if node.signs[0].text == r"\wedge" else Max)(*map(self.value, node.operands))
        raise Unread(node.at, f"`{short(node.row)}` stands where a number is needed")

    def relation(self, node: Node) -> Expression:
        """Something that is true or false."""
        return truth(self, node)

    def product(self, factors: Factors) -> Any:
        whole, result = factors[:], None
        while factors:
            sign = factors.pop(0) if factors[0].kind == "TIMES" else None
            start = len(whole) - len(factors)
            self._check_juxtaposed(whole[max(start - 1, 0) : start + 1])
            factor = self.factor(factors)
            self._check_not_applied(whole[max(start - 1, 0) : start + 1], result, factor)
            if not (isinstance(sign, Atom) and sign.text == "/"):
                result = factor if result is None else _times(result, factor)
                continue
            if factors and factors[0].kind != "TIMES":
                end = next((p for p in range(start, len(whole)) if whole[p].kind == "TIMES"), len(whole))
                spans = ((0, start), (start, end), (start, len(whole) - len(factors)), (len(whole) - len(factors), end))
                above, all_below, below, rest = (latex(row_of(*whole[first:last])) for first, last in spans)
                raise two_readings(whole[:end], f"{above}({all_below})", f"({above}{below}) {rest}")
            result = result / factor
        return result

    def factor(self, factors: Factors) -> Any:
        """Takes one from the front, with its arguments."""
        first = factors.pop(0)
        if isinstance(first, Node):
            found = self.raised(self._bracket(first), first.signs[1])
        elif first.kind == "FUNCTION":
            found = applied(self, first, factors)
        elif first.kind in ("NAME", "VALUE"):
            found = meaning_of(self, first, factors)
        elif first.kind in ("NUMBER", "BUILT") and not first.sub:
            found = self.raised(self._number(first) if first.kind == "NUMBER" else self._built(first), first)
        else:
            raise needs_entry([first], "has no reading")
        if factors and factors[0].kind == "BANG":
            bang = row_of(factors.pop(0))[0]
            if factors and factors[0].kind == "BANG":
                raise Unread(bang.at, "a double factorial has no reading")
            self.letters.integers |= {each.latex for each in row_of(first) if each.is_plain}
            found = self.raised(factorial(found), bang)
        return found

    def raised(self, base: Any, scripted: Atom) -> Any:
        if not (power := scripted.sup):
            return base
        if not isinstance(base, Matrix):
            if latex(power) in (r"\top", r"\intercal"):
                raise Unread(
                    scripted.at, r"a transpose needs a vector or a matrix, declared as in $x \in \mathbb{R}^d$"
                )
            return Max(base, 0) if latex(power) == "+" else as_number(base) ** self.of(power, scripted.at)
        if latex(power) in _TRANSPOSED:
            return base.T
        if latex(power) in ("-1", "2"):
            return matrices.inverse(base) if latex(power) == "-1" else base @ base
        raise Unread(scripted.at, f"the power {short(power)} of a vector or a matrix has no reading")

    def _check_juxtaposed(self, pair: Factors) -> None:
        if len(pair) == 2 and isinstance(pair[0], Atom) and isinstance(second := pair[1], Atom):
            is_fraction = second.text == r"\frac" and all(latex(each).isdecimal() for each in second.parts)
            if pair[0].kind == "NUMBER" and not pair[0].sup and is_fraction:
                raise two_readings(pair, rf"{pair[0].latex} \cdot {second.latex}", f"{pair[0].latex} + {second.latex}")

    def _check_not_applied(self, pair: Factors, left: Any, right: Any) -> None:
        """In T v, a capital that nothing calls a number is likely an operator. So is a word, as in sign x."""
        if len(pair) < 2 or isinstance(left, Matrix):
            return
        (first, second), letters = pair, self.letters
        said = (letters.numbers, letters.glossary.names, letters.definitions)
        names = (each for each in row_of(first) if each.kind == "NAME")
        unsaid = [each for each in names if not any(each.unraised.latex in table for table in said)]
        is_applied = isinstance(right, Matrix) and any(_CAPITAL.search(each.letter) for each in unsaid)
        if unsaid and isinstance(first, Atom):
            following = second.letter if isinstance(second, Atom) else "("
            is_table = following in "vVqQ" and _OPERATORS.fullmatch(first.letter)
            is_applied |= bool(is_table or _WORD.match(first.text) or (first.text == "E" and following in "XYZ"))
        if is_applied:
            raise needs_entry(pair, "may apply an operator")

    def _sum(self, node: Node) -> Any:
        total, sign = None, "+"
        for child in node.children:
            if isinstance(child, Atom):
                if child.sub or child.sup:
                    raise needs_entry([child], "has no reading")
                sign = child.text
                continue
            self._check_scope(node, child)
            term = self.value(child)
            total = (term if sign == "+" else -term) if total is None else total + term if sign == "+" else total - term
        return total

    def _check_scope(self, whole: Node, term: Node) -> None:
        """A sum ends at the next + or -, so its index must not go on beyond that."""

        def own_indices(run: Node) -> set[str]:
            return {name for atom in run.row if is_binder(atom) for name in indices_of(atom)}

        indices = {name for atom in term.signs if is_binder(atom) for name in indices_of(atom)} - self.bound.keys()
        for later in whole.operands[whole.operands.index(term) + 1 :] if indices else ():
            for name in sorted(indices & (names_in(later.row) - own_indices(later)) - self.letters.introduced):
                raise Unread(later.at, f"{name} goes on after a + or -, where its sum ends; write brackets")

    def _number(self, atom: Atom) -> Expression:
        if not re.fullmatch(r"(0|[1-9]\d*)(\.\d+)?|\.\d+|\\infty", atom.text):
            raise Unread(atom.at, f"`{atom.text}` is no number")
        return INFINITY if atom.text == r"\infty" else expression(atom.text)

    def _built(self, atom: Atom) -> Any:
        if atom.text == r"\cases":
            return self._cases(atom)
        if atom.text == r"\frac" and _is_derivative(*atom.parts):
            raise needs_entry([atom], "may be a derivative")
        first = self.of(atom.parts[0], atom.at)
        if atom.text == r"\binom":
            return binomial(first, self.integer(only(atom.parts[1], atom.at)))
        if len(atom.parts) == 1:
            return sqrt(first)
        second = self.of(atom.parts[1], atom.at)
        return first / second if atom.text == r"\frac" else first ** (1 / second)

    def _cases(self, atom: Atom) -> Expression:
        """It is undefined where no case applies, and where two that apply disagree."""
        undefined = 1 / as_number(0)
        cases, others = list[tuple[Expression, Expression]](), list[Expression]()
        for row in filter(None, split(atom.parts[0], "ROW")):
            value, *rest = (_trimmed(each) for each in split(row, "TAB"))
            words = " ".join(
                spelled(each.value).strip(" ,.;") for cell in rest for each in cell if each.kind == "WORDS"
            )
            condition = _trimmed([each for cell in rest for each in cell if each.kind != "WORDS"])
            if words.strip() in ("otherwise", "else") and not condition and not others:
                others.append(self.of(value, atom.at))
            elif words.strip() in ("", "if", "for", "when"):
                cases.append((truth(self, parse(condition, atom.at)), self.of(value, atom.at)))
            else:
                raise Unread(atom.at, f"the case `{short(row)}` has no reading")
        result = others[0] if others else undefined
        for applies, number in cases[::-1]:
            result = where(applies, number, result)
        for (first, one), (second, other) in combinations(cases, 2):
            if not follows(as_number(one) == other, [first, second]) and not follows(~second, [first]):
                result = where(first & second & (one != other), undefined, result)
        return result

    def _bracket(self, node: Node) -> Any:
        pair, closing, members = node.pair, node.signs[1], node.members
        if node.signs[0].sub or node.signs[0].sup:
            raise needs_entry([node], "has no reading")
        if pair == r"\|\|" and len(members) == 1:
            return self._norm(node)
        if pair == r"\langle\rangle" and len(members) == 2 and not closing.sub:
            left, right = map(self._vector, members)
            return left.T @ right
        if len(members) > 1:
            raise needs_entry([node], "is a list or a set, where a number is needed")
        if pair == "[]" and members[0].kind == "chain" and not closing.sub:
            return indicator(truth(self, members[0]))
        inner = self.value(members[0])
        if pair in GROUPING and latex(closing.sub) in ("", "+"):
            return Max(inner, 0) if closing.sub else inner
        if closing.sub or isinstance(inner, Matrix) or pair not in ("||", r"\lfloor\rfloor", r"\lceil\rceil"):
            raise needs_entry([node], "has no reading")
        return Abs(inner) if pair == "||" else floor(inner) if pair == r"\lfloor\rfloor" else inner.__ceil__()

    def _norm(self, node: Node) -> Expression:
        closing, bare = node.signs[1], latex((*node.row[:-1], replace(node.signs[1], sub=(), sup=())))
        inner = self._vector(node.members[0])
        is_vector = inner.columns.term is as_number(1).term
        is_declared = inner.rows is not self.letters.symbol(DIMENSION)
        if not closing.sub and (self.letters.any_norm or not (is_vector and is_declared)):
            raise two_readings([*node.row[:-1], closing.unraised], f"{bare}_2", rf"{bare}_\infty")
        known = {"": 2, "1": 1, "2": 2, r"\infty": INFINITY, "F": "frobenius", r"\mathrm{F}": "frobenius"}
        if latex(closing.sub) in known:
            return matrices.norm(inner, known[latex(closing.sub)])
        if isinstance(kind := self.of(closing.sub, closing.at), Matrix):
            return matrices.norm(inner, kind)
        if not is_vector or not (latex(closing.sub).isdecimal() or latex(closing.sub) in self.letters.numbers):
            raise needs_entry([node], "is a norm that the statement does not explain")
        index = self.index("i")
        return as_number(series(Abs(inner[index]) ** kind, index, 1, inner.rows) ** (1 / kind))

    def _vector(self, node: Node) -> Matrix:
        """Small letters that nothing declares are vectors here, if each ends a term."""
        for term in node.operands if node.kind == "sum" else [node]:
            last = term.children[-1]
            if isinstance(last, Atom) and last.kind == "NAME" and not (last.sup or self._is_known(last)):
                is_small = not _CAPITAL.search(last.letter)
                if is_small and self.letters.nature(last) in (None, "a vector", "a vector or a matrix"):
                    self.declare_vector(last)
        if not isinstance(found := self.value(node), Matrix):
            raise needs_entry([node], r"is not declared as a vector, as in $x \in \mathbb{R}^d$")
        return found

    def declare_vector(self, name: Atom) -> None:
        self.letters.integers.add(DIMENSION)
        self.letters.shapes.setdefault(name.head, Sizes((self.letters.symbol(DIMENSION),), bool(name.sub)))

    def _is_known(self, name: Atom) -> bool:
        tables = (self.bound, self.letters.glossary.names, self.letters.numbers)
        is_defined = definition_of(name, self.letters.definitions) is not None
        return is_defined or any(name.latex in each or name.head in each for each in tables)

    def index(self, name: str) -> Expression:
        """A symbol to bind, which is none of those that the bound names stand for."""
        taken = {str(each) for each in symbols_of(*self.bound.values())}
        while self.letters.spelling(name) in taken:
            name += "'"
        return self.letters.index(name)

    def defined(self, definition: Definition, values: Sequence[Any], at: Token) -> Any:
        parameters = definition.parameters
        if len(values) != len(parameters) or self._nesting > _MOST_DEFINITIONS:
            raise Unread(at, f"`{definition.name.latex}` is not used as it is defined")
        self._nesting += 1
        try:
            with self.binding(dict(zip(parameters, values, strict=True))):
                found = self.of(definition.body, at)
                needs = [each for row in definition.domain for each in domain_of(self, row)]
        finally:
            self._nesting -= 1
        if needs:
            within = [each for index, extent in self._spans for each in extent.holding(index)]
            self.uses.append(Use(f"`{definition.name.latex}`", at, needs, [index for index, _ in self._spans], within))
        is_fixed = (
            not parameters and isinstance(found, Expression) and not self.bound.keys() & names_in(definition.body)
        )
        name = definition.name.latex
        return named(self.letters.spelling(name), found, name) if is_fixed and found.args else found


def _times(left: Any, right: Any) -> Any:
    return left @ right if isinstance(left, Matrix) and isinstance(right, Matrix) else left * right


def _trimmed(row: Sequence[Atom]) -> Row:
    kept = [each for each in row if each.kind != "GAP"]
    return tuple(kept[:-1] if kept and kept[-1].kind in ("COMMA", "STOP") else kept)


def _is_derivative(above: Row, below: Row) -> bool:
    starts = all(each and each[0].text in ("d", r"\mathrm{d}") and not each[0].sub for each in (above, below))
    return starts and len(below) > 1 and below[1].kind == "NAME" and not below[0].sup
