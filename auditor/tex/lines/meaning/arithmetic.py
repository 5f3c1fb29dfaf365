"""Sums of terms and runs of factors. This is the reader that the other modules call back."""

from dataclasses import replace
from fractions import Fraction

from auditor.logic.formulas import ONE, Formula, lift
from auditor.logic.notation import Max, Min, exp, floor, sqrt
from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, outermost
from auditor.tex.formulas.ranges import REDUCERS
from auditor.tex.formulas.syntax import GROUPING, LAYOUT, Factors, Node, row_of
from auditor.tex.lines.meaning import events, functions, names, vectors
from auditor.tex.lines.meaning.dots import summed_up
from auditor.tex.lines.meaning.reader import At, Reader, throughout
from auditor.tex.lines.meaning.terms import free_in
from auditor.tex.lines.meaning.trees import HOLE, OF_ONE_NUMBER, UNKNOWN_OPERATORS, inside, one_tree
from auditor.tex.lines.meaning.vocabulary import bound_by
from auditor.tex.lines.relations import head_of
from auditor.tex.lines.spelling import TRANSPOSE
from auditor.tex.source.tokens import Unread

_PLAIN_ORDERS = ("O", r"\mathcal{O}", r"\mathrm{O}")
ORDERS = (*_PLAIN_ORDERS, *(rf"\tilde{{{order}}}" for order in _PLAIN_ORDERS))
ANY_CONSTANT = 1000
"""A bound by a big-O is shown by showing it with this constant."""

_DIFFERENTIALS = (r"\partial", r"\mathrm{d}", "d")


class Arithmetic(Reader):
    def of_row(self, row: Row, at: At) -> Formula:
        """A part that has no reading is an unknown."""
        row = tuple(atom for atom in row if atom.kind not in LAYOUT)
        if any(atom.kind == "DOTS" for atom in row):
            row = tuple(summed_up(row))
        if not row:
            raise ValueError("an empty row has no value")
        try:
            return self.number(one_tree(row), at)
        except Unread as problem:
            self.unread.append(problem)
            return self.opaque(row, at)

    def event(self, row: Row, at: At) -> Formula:
        return events.event(self, tuple(atom for atom in row if atom.kind not in LAYOUT), at)

    def number(self, node: Node, at: At) -> Formula:
        if node.kind == "run":
            return self.product(list(node.children), at)
        if node.kind == "logic":
            operands = [self.number(operand, at) for operand in node.operands]
            value = operands[0]
            for sign, operand in zip(node.signs, operands[1:], strict=True):
                value = (Max if sign.text == r"\vee" else Min)(value, operand)
            return value
        if node.kind != "sum":
            raise Unread(node.at, "a relation stands where a number is needed")
        return self._sum(list(node.children), at)

    def _sum(self, terms: Factors, at: At) -> Formula:
        total, sign = lift(0), 1
        while terms:
            term = terms.pop(0)
            if isinstance(term, Atom):
                sign = -1 if term.text == "-" else 1
            elif reach := self._reach(term, terms, at):
                total += self._with_later_terms(term, terms[:reach], at) * sign
                del terms[:reach]
            else:
                total += self.number(term, at) * sign
        return total

    def _reach(self, term: Node, later: Factors, at: At) -> int:
        """How much of what follows a sum or a maximum belongs to it, since it mentions its index."""
        binders = [atom for atom in term.signs if atom.text in REDUCERS and atom.sub]
        letters = {letter for binder in binders for letter in bound_by(binder)} - self.free_letters - set(at.bound)
        mentioning = (place + 1 for place, other in enumerate(later) if letters & free_in(row_of(other)))
        return max(mentioning, default=0)

    def _with_later_terms(self, term: Node, later: Factors, at: At) -> Formula:
        first = max(place for place, factor in enumerate(term.children) if row_of(factor)[0].text in REDUCERS)
        body = [*row_of(*term.children[first + 1 :]), *row_of(*later)]
        ends = Atom("OPEN", "(", term.at), Atom("CLOSE", ")", term.at)
        return self.of_row((*row_of(*term.children[: first + 1]), ends[0], *body, ends[1]), at)

    def product(self, factors: Factors, at: At) -> Formula:
        whole = row_of(*factors)
        if any(atom.kind == "TIMES" and atom.text not in (r"\cdot", "/") for _, atom in outermost(whole)):
            return self.opaque(whole, at)
        if at.component is not None:
            return self._vector(factors, at)
        value = ONE
        while factors:
            if isinstance(factors[0], Atom) and factors[0].text == r"\cdot" and factors[0].kind == "TIMES":
                factors.pop(0)
            elif isinstance(factors[0], Atom) and factors[0].text == "/":
                value *= self._inverse(self.product(self._divisor(factors), at), at)
            else:
                value *= self._factor(factors, at)
        return value

    def _divisor(self, factors: Factors) -> Factors:
        """What stands after a slash, up to the next product sign or sum."""
        factors.pop(0)
        taken = [factors.pop(0)]
        while factors and not (
            isinstance(factors[0], Atom) and (factors[0].kind == "TIMES" or factors[0].text in REDUCERS)
        ):
            taken.append(factors.pop(0))
        if len(taken) > 1:
            self.doubts.append("all that follows a slash is taken for the denominator")
        return taken

    def _inverse(self, value: Formula, at: At) -> Formula:
        if value.op == "exp":
            return exp(-value.args[0])
        self.need(~value.equals(0), at)
        return 1 / value

    def _factor(self, rest: Factors, at: At) -> Formula:
        """The first factor, which is taken off with its arguments."""
        if length := self._transposed(rest):
            return self._form(rest, length, at)
        if functions.names_a_kernel(rest[0]) and (acting := self._kernel(rest, at)) is not None:
            return acting
        first = rest.pop(0)
        if isinstance(first, Node):
            return self._bracket(first, rest, at)
        if first.kind == "NUMBER" and first.text != r"\infty" and not first.sub:
            return names.raised(self, lift(_fraction(first)), first.sup, at)
        if first.text in ORDERS and rest and isinstance(rest[0], Node):
            return self._order(rest.pop(0), at)
        if first.kind == "NAME":
            if head_of(first) in self.vocabulary.matrices and self._has_matrices(rest):
                return self.opaque([first, *row_of(*_taken(rest))], at)
            return names.named(self, first, rest, at)
        if first.kind == "FUNCTION":
            return functions.applied(self, first, rest, at)
        if first.kind == "BUILT":
            return names.raised(self, self._built(first, rest, at), first.sup, at)
        if first.text == HOLE:
            return self._compared(first, at)
        if first.kind in ("DOTS", "BANG") or first.text == r"\\":
            raise Unread(first.at, f"`{first.latex}` has no reading")
        call = [rest.pop(0)] if rest and isinstance(rest[0], Node) and rest[0].pair == "()" else []
        return self.opaque([first, *row_of(*call)], at)

    def _compared(self, hole: Atom, at: At) -> Formula:
        left, (sign,), right = hole.parts
        first, second = self.of_row(left, at), self.of_row(right, at)
        self.comparisons.append(throughout(at.ranges, at.condition >> events.COMPARISONS[sign.text](first, second)))
        return first

    def _has_matrices(self, rest: Factors) -> bool:
        return any(head_of(atom) in {*self.vocabulary.matrices, *self.sorts.vectors} for atom in row_of(*rest))

    def _order(self, bracket: Node | Atom, at: At) -> Formula:
        assert isinstance(bracket, Node)
        self.orders += 1
        return self.order_constant * self.of_row(inside(bracket), at)

    def _built(self, atom: Atom, rest: Factors, at: At) -> Formula:
        plain = replace(at, component=None)
        if not all(atom.parts):
            raise Unread(atom.at, f"`{atom.latex}` lacks an argument")
        if atom.text == r"\frac" and _is_a_derivative(*atom.parts):
            return self.opaque([replace(atom, sup=()), *row_of(*([] if atom.parts[0][1:] else _taken(rest)))], at)
        if atom.text == r"\frac":
            return self.of_row(atom.parts[0], at) * self._inverse(self.of_row(atom.parts[1], plain), at)
        if atom.text == r"\sqrt":
            value = self.of_row(atom.parts[0], plain)
            if len(atom.parts) == 2:
                return names.power(self, value, 1 / self.of_row(atom.parts[1], at.plain), at)
            self.need(value >= 0, at)
            return sqrt(value)
        return self.opaque([replace(atom, sup=())], at)

    def _bracket(self, bracket: Node, rest: Factors, at: At) -> Formula:
        closing, inner = bracket.signs[1], inside(bracket)
        if bracket.pair == r"\|\|":
            value, is_squared = vectors.norm(self, bracket, at)
            return value if is_squared else names.raised(self, value, closing.sup, at)
        is_an_inner_product = bracket.pair == r"\langle\rangle" and len(bracket.members) == 2
        if is_an_inner_product and (not closing.sub or vectors.names_a_matrix(closing.sub)):
            left, right = (member.row for member in bracket.members)
            value = vectors.inner_product_of(self, left, right, at, closing.sub)
        elif len(bracket.members) > 1 or (closing.sub and latex(closing.sub) != "+"):
            return self.opaque(bracket.row, at)
        elif bracket.pair == "||":
            value = self._size(inner, at) if _is_a_set(inner) else abs(self.of_row(inner, at))
        elif bracket.pair == r"\lfloor\rfloor":
            value = floor(self.of_row(inner, at))
        elif bracket.pair == r"\lceil\rceil":
            value = -floor(-self.of_row(inner, at))
        elif bracket.pair in GROUPING:
            value = self.of_row(inner, self._applied_to(bracket, rest, at))
        else:
            return self.opaque(bracket.row, at)
        if "+" in (latex(closing.sub), latex(closing.sup)):
            return Max(value, 0)
        return names.raised(self, value, closing.sup, at)

    def _size(self, whole: Row, at: At) -> Formula:
        text, arguments = self.abstracted(whole, at.plain)
        size = self.unknown(f"|{text}|", arguments, at, is_whole=True)
        self.understand("a set has no negative size", size >= 0, at)
        return size

    def _applied_to(self, bracket: Node, rest: Factors, at: At) -> At:
        """The place inside a bracket that is applied as a whole to the arguments after it, which are taken off."""
        call = rest[0] if rest and isinstance(rest[0], Node) and rest[0].pair == "()" else None
        if call is None or call.signs[1].sup:
            return at
        parts = names.arguments_in(call)
        if len(parts) == 1 and not (len(parts[0]) == 1 and parts[0][0].kind == "NAME"):
            return at
        rest.pop(0)
        return replace(at, arguments=tuple(self.of_row(part, at.plain) for part in parts))

    def _kernel(self, rest: Factors, at: At) -> Formula | None:
        """A kernel that acts on a function, as in PV(s,a), in [PV](s,a) or in (P - Q)V(s,a)."""
        kernels, *following = rest
        if not following or (isinstance(following[0], Atom) and following[0].letter not in functions.ACTED_ON):
            return None
        call = following[1] if len(following) == 2 and isinstance(following[1], Node) else None
        is_alone = len(following) == len(getattr(following[0], "members", "1")) == 1
        if call is not None and len(call.members) == 2:
            at = replace(at, arguments=tuple(self.of_row(part, at.plain) for part in names.arguments_in(call)))
        elif not is_alone or not (len(at.arguments) == 2 or functions.is_a_row_on_a_value(kernels, following[0])):
            return None
        rest.clear()
        signed = [kernels] if isinstance(kernels, Atom) else list(inside(kernels))
        total, sign = lift(0), 1
        for atom in signed:
            if atom.kind == "SIGN":
                sign = -1 if atom.text == "-" else 1
            else:
                total += functions.through_a_kernel(self, atom, following[:1], at) * sign
        return total

    # Vectors

    def _transposed(self, rest: Factors) -> int:
        """How many of the first factors make a vector that is transposed."""
        if len(rest) > 1 and vectors.is_transposed(rest[0]):
            return 2 if isinstance(rest[0], Atom) and self._is_a_call(rest[0], rest[1]) and rest[2:] else 1
        is_a_call = len(rest) > 2 and isinstance(rest[0], Atom) and self._is_a_call(rest[0], rest[1])
        return 2 if is_a_call and vectors.is_transposed(rest[1]) else 0

    def _is_a_call(self, name: Atom, following: Node | Atom) -> bool:
        return name.kind == "NAME" and names.takes(self, name, following)

    def _form(self, rest: Factors, length: int, at: At) -> Formula:
        """A transposed vector, times all that follows it."""
        left, right = rest[:length], _taken(rest)[length:]
        *start, end = row_of(*left)
        if len(right) == length + 1 and row_of(*right[1:]) == (*start, end.unraised) and self._is_a_matrix(right[:1]):
            return vectors.quadratic_form(self, row_of(right[0]), lambda here: vectors.component(self, left, here), at)
        value = vectors.inner_product(
            self, lambda here: vectors.component(self, left, here), lambda here: self.product(right[:], here), at
        )
        self.inner_products.append(((*start, end.unraised), row_of(*right), value, at.plain))
        return value

    def _vector(self, factors: Factors, at: At) -> Formula:
        """A component of a product. The vector is the last factor that may be one, and a matrix may act on that."""
        groups = self._groups(factors)
        candidates = [place for place, group in enumerate(groups) if self._may_be_a_vector(group, groups[:place])]
        known = [
            place for place in candidates if not self.sorts.vectors.isdisjoint(map(head_of, row_of(*groups[place])))
        ]
        if not candidates:
            return self.product(factors, at.plain)
        place = (known or candidates)[-1]
        if len(candidates) > 1 and len(known) != 1:
            self.doubts.append("it is not clear which factor is the vector")
        before = groups[:place]
        start = next((first for first, group in enumerate(before) if self._is_a_matrix(group)), len(before))
        scalars = [factor for group in (*before[:start], *groups[place + 1 :]) for factor in group]

        def acted_on(first: int, here: At) -> Formula:
            if first == place:
                return self._component(groups[place], here)
            if len(before[first]) == 1 and row_of(*before[first])[0].kind == "TIMES":
                return acted_on(first + 1, here)
            return vectors.times_a_matrix(self, before[first], lambda there: acted_on(first + 1, there), here)

        return self.product(scalars, at.plain) * acted_on(start, at)

    def _component(self, group: Factors, at: At) -> Formula:
        first = group[0]
        if isinstance(first, Atom) and first.kind == "BUILT":
            return self._built(first, [], at)
        if isinstance(first, Atom) and first.kind == "FUNCTION" and first.text not in UNKNOWN_OPERATORS:
            return functions.applied(self, first, group[1:], at)
        return vectors.component(self, group, at)

    def _groups(self, factors: Factors) -> list[Factors]:
        """The factors, each with its arguments. A function has all that follows it."""
        groups: list[Factors] = []
        for factor in factors:
            last = groups[-1][0] if groups else None
            is_open = (
                isinstance(last, Atom)
                and last.kind == "FUNCTION"
                and not (last.text in OF_ONE_NUMBER and groups[-1][1:])
            )
            acts = bool(groups) and isinstance(end := groups[-1][-1], Atom) and names.is_an_operator(end, factor)
            if is_open or acts or (isinstance(last, Atom) and len(groups[-1]) == 1 and self._is_a_call(last, factor)):
                groups[-1].append(factor)
            else:
                groups.append([factor])
        return groups

    def _may_be_a_vector(self, group: Factors, before: list[Factors]) -> bool:
        first = group[0]
        if any(row_of(*earlier)[0].text == "/" for earlier in before):
            return False
        if isinstance(first, Node):
            return first.pair in GROUPING and latex(first.signs[1].sup) in ("", TRANSPOSE) and bool(names_in(first.row))
        if first.kind == "BUILT":
            return first.text == r"\frac" and vectors.has_a_vector(self, first.parts[0])
        return first.kind in ("NAME", "VALUE") or (first.kind == "FUNCTION" and first.text not in OF_ONE_NUMBER)

    def _is_a_matrix(self, group: Factors) -> bool:
        """A capital that is no size, or any name that is inverted or transposed, is taken for a matrix."""
        names_there = [
            atom for _, atom in outermost(row_of(*group)[1:-1] if isinstance(group[0], Node) else row_of(*group))
        ]
        return any(
            atom.kind in ("NAME", "FUNCTION")
            and (
                head_of(atom) in self.vocabulary.matrices
                or latex(atom.sup) == TRANSPOSE
                or (atom.letter.removeprefix(r"\mathbf{").lstrip("\\")[0].isupper() and atom.letter not in "HKSTLC")
            )
            for atom in names_there
        )


def _taken(rest: Factors) -> Factors:
    taken = rest[:]
    rest.clear()
    return taken


def _fraction(number: Atom) -> Fraction:
    try:
        return Fraction(number.text)
    except ValueError:
        raise Unread(number.at, f"`{number.text}` is no number") from None


def _is_a_derivative(above: Row, below: Row) -> bool:
    """In (d - 1) / (d - 2), d is a number."""
    is_signed = any(row[1:] and row[1].kind == "SIGN" for row in (above, below))
    return above[0].text in _DIFFERENTIALS and below[0].text in _DIFFERENTIALS and len(below) > 1 and not is_signed


def _is_a_set(row: Row) -> bool:
    return row[0].text.startswith((r"\mathcal", r"\{")) or any(atom.text in (r"\cup", r"\cap") for atom in row)
