"""The functions and operators, each with as much of what follows it as is its argument."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import takewhile

from auditor.logic.formulas import ONE, Formula
from auditor.logic.notation import Max, Min, exp, indicator, log
from auditor.tex.formulas import symbols
from auditor.tex.formulas.atoms import Atom, Row, latex, split
from auditor.tex.formulas.ranges import REDUCERS, is_binder
from auditor.tex.formulas.syntax import GROUPING, Factors, Node, row_of
from auditor.tex.lines.meaning import matrices, names
from auditor.tex.lines.meaning.binders import over_a_range, over_tuples, size_for
from auditor.tex.lines.meaning.integrals import integral
from auditor.tex.lines.meaning.means import mean, weighted
from auditor.tex.lines.meaning.reader import At, Reader
from auditor.tex.lines.meaning.tails import bound_the_tail
from auditor.tex.lines.meaning.trees import OF_ONE_NUMBER, PLACEHOLDER, inside
from auditor.tex.source.tokens import Unread

ACTED_ON = ("V", "f", "U", "W", "v")
"""The letters on which a kernel acts."""

_KERNEL = re.compile(r"(\\(hat|tilde|bar)\{)?(P|p|\\mathbb\{P\}|\\mathcal\{P\})\}?$")


def applied(reader: Reader, function: Atom, rest: Factors, at: At) -> Formula:
    """The value of a function. It takes its argument from the front of the ``rest``."""
    text = function.text
    if is_binder(function):
        body = _all_of(function, rest)
        if reader.sorts.joins_sums and (joined := _joined(reader, [function, *body], at)) is not None:
            return joined
        return over_a_range(reader, function, REDUCERS[text], lambda here: reader.product(body[:], here), at)
    if text in REDUCERS and rest and isinstance(rest[0], Node):
        bracket = _bracket(rest)
        operands = [reader.of_row(part, at) for part in split(inside(bracket), "COMMA")]
        if len(operands) < 2:
            raise Unread(function.at, "an extreme of a set is not understood")
        return names.raised(reader, reduce(Max if REDUCERS[text] == "max" else Min, operands), bracket.signs[1].sup, at)
    if text in OF_ONE_NUMBER and latex(function.sup) != "-1":
        return _of_a_number(reader, function, rest, at)
    if text == symbols.INDICATOR and (function.sub or (rest and isinstance(rest[0], Node))):
        return indicator(reader.event(function.sub or inside(_bracket(rest)), at.plain))
    if (
        text in (symbols.EXPECTATION, symbols.PROBABILITY, symbols.VARIANCE)
        and rest
        and not is_a_kernel(function, rest)
    ):
        return _of_chance(reader, function, rest, at)
    if text == r"\int":
        return integral(reader, function, _all_of(function, rest), at)
    if text in (symbols.TRACE, r"\det") and rest and not function.sup:
        with suppress(Unread):
            return _of_a_matrix(reader, function, rest, at)
    if text == r"\lim" and rest:
        return _limit(reader, function, _all_of(function, rest), at)
    if text == symbols.DIVERGENCE:
        return _divergence(reader, function, rest, at)
    if text == symbols.INDICATOR and not rest and (at.component is not None or at.arguments):
        return ONE
    if text == symbols.VARIANCE and function.sub:
        value = names.named(reader, replace(function, kind="NAME"), rest, at)
        reader.understand("a variance is not negative", value >= 0, at)
        return value
    if text in (symbols.PROBABILITY, symbols.TRACE, r"\det", symbols.INDICATOR):
        reader.doubts += [] if text == symbols.PROBABILITY else [f"`{text}` is known only by its name"]
        return names.named(reader, replace(function, kind="NAME"), rest, at)
    argument = [rest.pop(0)] if rest and isinstance(rest[0], Node) else _all_of(function, rest, may_be_empty=True)
    return reader.opaque([function, *row_of(*argument)], at)


def _joined(reader: Reader, factors: Factors, at: At) -> Formula | None:
    """As many of the first sums as can be joined."""
    sums = list(takewhile(lambda own: isinstance(own, Atom) and own.text == r"\sum" and own.sub, factors[:-1]))
    for count in range(len(sums), 0, -1):
        body = partial(_product_of, reader, factors[count:])
        if (value := over_tuples(reader, row_of(*sums[:count]), body, at)) is not None:
            return value
    return None


def _product_of(reader: Reader, factors: Factors, at: At) -> Formula:
    return reader.product(factors[:], at)


def _divergence(reader: Reader, function: Atom, rest: Factors, at: At) -> Formula:
    """It is written out if both its distributions have a dot for their outcome. Otherwise only its sign is known."""
    rows = split(inside(rest[0]), "BAR", "COMMA", "COLON") if rest and isinstance(rest[0], Node) else []
    if len(rows := list(filter(None, rows))) == 2 and all(latex(row).count(PLACEHOLDER) == 1 for row in rows):
        rest.pop(0)
        size = size_for(reader, "s" if "," in latex(rows[0]).partition(PLACEHOLDER)[2] else "a", at)
        inner, index = at.plain.over(size)
        first, second = (reader.of_row(row, inner.binding(PLACEHOLDER, index)) for row in rows)
        reader.need((first > 0) & (second > 0), inner)
        return weighted(reader, first, log(first) - log(second), index, size, at)
    reader.doubts.append(f"`{function.text}` is known only by its name")
    value = names.named(reader, replace(function, kind="NAME"), rest, at)
    reader.understand("a divergence is not negative", value >= 0, at)
    return value


def _of_a_matrix(reader: Reader, function: Atom, rest: Factors, at: At) -> Formula:
    """Its argument is a bracket, or one name that nothing follows."""
    argument = rest[0]
    if isinstance(argument, Atom) and rest[1:]:
        raise Unread(function.at, f"it is not clear where the argument of `{function.latex}` ends")
    matrix, outer = (inside(argument), argument.signs[1].sup) if isinstance(argument, Node) else ((argument,), ())
    value = (matrices.trace if function.text == symbols.TRACE else matrices.determinant)(reader, matrix, at)
    rest.pop(0)
    return names.raised(reader, value, outer, at)


def _limit(reader: Reader, function: Atom, body: Factors, at: At) -> Formula:
    """As a mean over some points near the limit. So it is linear and monotone, and nothing more is known."""
    letter, *target = split(function.sub, "RELATION")
    if len(letter) != 1 or not target:
        return reader.opaque([function, *row_of(*body)], at)
    reader.doubts.append("a limit is known only to be linear and monotone")
    text, arguments = reader.abstracted(function.sub[1:], at.plain)
    size = reader.unknown("points of a limit", [], at, is_whole=True)
    inner, index = at.over(size)
    is_whole = letter[0].head in reader.sorts.integers
    point = reader.unknown(f"point {text}", [*arguments, index], inner, is_whole=is_whole)
    weight = reader.unknown(f"weight {text}", [*arguments, index], inner)
    return weighted(reader, weight, reader.product(body, inner.binding(letter[0].latex, point)), index, size, at)


def _bracket(rest: Factors) -> Node:
    bracket = rest.pop(0)
    assert isinstance(bracket, Node)
    return bracket


def _all_of(function: Atom, rest: Factors, *, may_be_empty: bool = False) -> Factors:
    body = rest[:]
    rest.clear()
    if not (body or may_be_empty):
        raise Unread(function.at, f"`{function.latex}` has nothing after it")
    return body


def _of_a_number(reader: Reader, function: Atom, rest: Factors, at: At) -> Formula:
    """Without brackets, the argument goes on until the next function, bracket or product sign."""
    outer: Row = ()
    if rest and isinstance(rest[0], Node) and rest[0].pair in GROUPING:
        bracket = _bracket(rest)
        argument, outer = reader.of_row(inside(bracket), at.plain), bracket.signs[1].sup
        reader.doubts += ["a power after a logarithm's bracket is taken for the logarithm's"] if outer else []
    else:
        argument = reader.product(_bare_argument(reader, function, rest), at.plain)
    value = _at_a_number(reader, function, argument, at)
    return names.raised(reader, names.raised(reader, value, function.sup, at), outer, at)


def _at_a_number(reader: Reader, function: Atom, argument: Formula, at: At) -> Formula:
    if function.text == r"\log":
        reader.need(argument > 0, at)
        return log(argument) / log(reader.of_row(function.sub, at.plain)) if function.sub else log(argument)
    if function.text == r"\exp":
        return names.exponential(argument)
    rising, falling = exp(argument), exp(-argument)
    hyperbolic = {r"\sinh": (rising - falling) / 2, r"\cosh": (rising + falling) / 2}
    if function.text in hyperbolic:
        return hyperbolic[function.text]
    reader.doubts.append(f"little is known of `{function.text}`")
    value = reader.unknown(function.text, [argument], at)
    if function.text in (r"\sin", r"\cos", r"\tanh"):
        reader.understand(f"{function.text[1:]} is in [-1, 1]", (value >= -1) & (value <= 1), at)
    return value


def _bare_argument(reader: Reader, function: Atom, rest: Factors) -> Factors:
    if not rest:
        raise Unread(function.at, f"`{function.latex}` has nothing after it")
    if isinstance(rest[0], Atom) and rest[0].kind == "FUNCTION":
        return _all_of(function, rest)
    taken = [rest.pop(0)]
    while rest and _goes_on(reader, taken[-1], rest[0]):
        taken.append(rest.pop(0))
    if sum(isinstance(factor, Atom) and factor.kind != "NUMBER" for factor in taken) > 1 or rest:
        reader.doubts.append(f"it is not clear where the argument of `{function.latex}` ends")
    return taken


def _goes_on(reader: Reader, last: Node | Atom, following: Node | Atom) -> bool:
    if isinstance(following, Node):
        is_a_call = isinstance(last, Atom) and last.kind == "NAME" and reader.vocabulary.is_a_function(last)
        return is_a_call or (isinstance(last, Atom) and last.text == "/")
    if isinstance(last, Node) or last.kind == "BUILT":
        return False
    return following.kind == "NAME" or (following.text == "/" and last.kind == "NUMBER") or last.text == "/"


def _of_chance(reader: Reader, function: Atom, rest: Factors, at: At) -> Formula:
    outer: Row = ()
    condition: Row = ()
    if isinstance(rest[0], Node) and rest[0].pair in GROUPING:
        bracket = _bracket(rest)
        inner, *given = split(inside(bracket), "BAR", "COLON") if not _is_quantified(bracket) else [inside(bracket)]
        outer, condition = bracket.signs[1].sup, tuple(atom for part in given for atom in part)
        if outer and (function.text == symbols.VARIANCE or bracket.pair == "()"):
            reader.doubts.append("a power after a mean's bracket is taken for the mean's")
    else:
        inner = row_of(*_all_of(function, rest))
    kernel, *values = split(inner, "COMMA")
    if function.text == symbols.VARIANCE and len(kernel) == len(values) == 1 and names_a_kernel(kernel[0]):
        return names.raised(reader, _variance_under(reader, kernel[0], values[0], at), outer, at)
    if function.text == symbols.PROBABILITY:
        value = mean(reader, function, condition, lambda here: _happens(reader, inner, here), at)
        reader.understand("a probability is in [0, 1]", (value >= 0) & (value <= 1), at)
        if not condition:
            bound_the_tail(reader, inner, value, at)
    else:
        value = mean(reader, function, condition, lambda here: reader.of_row(inner, here), at)
    if function.text == symbols.VARIANCE:
        value = mean(reader, function, condition, lambda here: reader.of_row(inner, here) ** 2, at) - value**2
    return names.raised(reader, value, outer, at)


def _variance_under(reader: Reader, kernel: Atom, function: Row, at: At) -> Formula:
    """As in V(P, f), with the kernel's state and action in its subscript."""
    size = size_for(reader, "s", at)
    inner, index = at.plain.over(size)
    weight = names.entry(reader, replace(kernel, kind="NAME"), None, inner, index)
    term = reader.of_row(function, replace(inner, arguments=(index,)))
    return weighted(reader, weight, term**2, index, size, at) - weighted(reader, weight, term, index, size, at) ** 2


def _happens(reader: Reader, row: Row, at: At) -> Formula:
    """The indicator of an event. If the relation has the opposite event too, it is 1 less the indicator of that."""
    event = reader.event(row, at.plain)
    (side,) = event.args if event.op in ("nonnegative", "positive") else (ONE,)
    opposite = {"nonnegative": side < 0, "positive": side <= 0}.get(event.op, ~event)
    if opposite in reader.events:
        return 1 - indicator(opposite)
    reader.events.add(event)
    return indicator(event)


def _is_quantified(bracket: Node) -> bool:
    return inside(bracket)[0].text in (r"\exists", r"\forall")


def is_a_kernel(name: Atom, rest: Factors) -> bool:
    """Whether it is a transition kernel that acts on the function after it, as in PV(s,a), or has P(s'|s,a)."""
    if not (_KERNEL.match(name.text) and rest):
        return False
    following = rest[0]
    if isinstance(following, Atom):
        return following.kind == "NAME" and following.letter in ACTED_ON
    letters = [part[0].letter for part in names.arguments_in(following)]
    return name.kind == "FUNCTION" and len(letters) == 3 and letters[1:] == ["s", "a"]


def through_a_kernel(reader: Reader, kernel: Atom, function: Factors, at: At) -> Formula:
    """The mean of a function of the next state, at the place's arguments."""
    size = size_for(reader, "s", at)
    inner, index = at.plain.over(size)
    weight = names.entry(reader, replace(kernel, kind="NAME"), None, inner, index, *at.arguments)
    term = reader.product(function, replace(inner, arguments=(index,)))
    return weighted(reader, weight, term, index, size, at)


def names_a_kernel(factor: Node | Atom) -> bool:
    """Whether it is a kernel's letter, or a bracket with a sum of those."""
    if isinstance(factor, Atom):
        return bool(_KERNEL.match(factor.text))
    terms = [term for term in split(inside(factor), "SIGN") if term]
    return factor.pair in ("()", "[]") and all(len(term) == 1 and _KERNEL.match(term[0].text) for term in terms)


def is_a_row_on_a_value(kernels: Node | Atom, following: Node | Atom) -> bool:
    """Whether each kernel has a state and an action in its subscript, and what follows is made of values."""
    subscripts = ({own.letter for own in atom.sub} for atom in row_of(kernels) if _KERNEL.match(atom.text))
    letters = [atom.letter for atom in row_of(following) if atom.kind == "NAME"]
    return all({"s", "a"} <= own for own in subscripts) and bool(letters) and set(letters) <= {*ACTED_ON, "g"}
