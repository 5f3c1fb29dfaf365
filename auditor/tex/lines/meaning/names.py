"""A name with its scripts and its arguments, as an unknown function of them.

To take a power for a label, or a product for an application, only forgets something. So that is done where in doubt.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from auditor.logic.formulas import TRUE, Formula, apply, constant, summands
from auditor.logic.notation import exp, log, sqrt
from auditor.tex.formulas.atoms import Atom, Row, latex, outermost, split
from auditor.tex.formulas.relations import has_relation
from auditor.tex.formulas.syntax import Factors, Node, row_of
from auditor.tex.lines.meaning.reader import At, Reader, is_plainly_positive
from auditor.tex.lines.meaning.trees import PLACEHOLDER, inside
from auditor.tex.lines.meaning.vocabulary import ELEMENTS, OPERATOR, USUAL_INDICES
from auditor.tex.lines.relations import has_a_policy, head_of
from auditor.tex.lines.spelling import TRANSPOSE

LARGEST_POWER = 8

_BASES = re.compile(r"\\(gamma|lambda|beta|alpha|rho|delta|epsilon|varepsilon|eta|kappa|nu|tau)$|[bcemnqCHKSAT]$")
"""The letters whose superscript is an exponent, if they have no other index."""
VALUES = tuple("VQJUWZfgvq")
_EIGENVALUES = (r"\lambda_{\min}(.)", r"\lambda_{\max}(.)")


def named(reader: Reader, name: Atom, rest: Factors, at: At) -> Formula:
    """The value of a name. It takes its arguments from the front of the ``rest``."""
    if name.unraised.latex in at.bound and rest and _is_a_bound_function(reader, name, rest[0]):
        return _applied_handle(reader, name, rest.pop(0), at)
    if name.latex in at.bound:
        return at.bound[name.latex]
    if name.unraised.latex in at.bound:
        return raised(reader, at.bound[name.unraised.latex], () if latex(name.sup) == TRANSPOSE else name.sup, at)
    if name.head == "e" and name.sup and not name.sub:
        return exponential(reader.of_row(name.sup, at.plain))
    if name.latex == r"\pi" and not reader.vocabulary.has_a_policy:
        return apply("pi")
    if name.latex == r"\pi^{2}" and not (rest and isinstance(rest[0], Node)):
        return apply("pi") ** 2
    if rest and is_an_operator(name, rest[0]):
        return _acting(reader, name, rest, at)
    if name.latex == "e" and not (rest and takes(reader, name, rest[0])):
        return exp(1)
    call = rest.pop(0) if rest and takes(reader, name, rest[0]) else None
    exponent = name.sup if _is_an_exponent(reader, name, is_applied=call is not None) else ()
    value = entry(reader, replace(name, sup=()) if exponent else name, call, at)
    after = call.signs[1].sup if isinstance(call, Node) else ()
    return raised(reader, raised(reader, value, exponent, at), () if latex(after) == TRANSPOSE else after, at)


def _is_a_bound_function(reader: Reader, name: Atom, following: Node | Atom) -> bool:
    """As f is in a supremum of f(x) over f. A counter before a bracket is a factor."""
    is_a_counter = name.text in reader.sorts.integers and name.text in USUAL_INDICES
    return not is_a_counter and reader.vocabulary.is_a_function(name) and takes(reader, name, following)


def _applied_handle(reader: Reader, name: Atom, call: Node | Atom, at: At) -> Formula:
    assert isinstance(call, Node)
    given = [reader.of_row(part, at.plain) for part in arguments_in(call)]
    outcome = [at.outcome] if name.head in reader.sorts.random else []
    value = reader.unknown(f"{name.head} at", [at.bound[name.unraised.latex], *given, *outcome], at)
    return raised(reader, raised(reader, value, name.sup, at), call.signs[1].sup, at)


def is_an_operator(name: Atom, following: Node | Atom) -> bool:
    """Whether it is a Bellman operator that acts on what follows it. That need not be linear."""
    first = next((atom for atom in row_of(following) if atom.kind != "OPEN"), name)
    return bool(OPERATOR.match(name.text)) and (first.letter in VALUES or bool(OPERATOR.match(first.text)))


def _acting(reader: Reader, operator: Atom, rest: Factors, at: At) -> Formula:
    """An unknown function of the value that it acts on, as a whole, and of the arguments after that."""
    operand = [rest.pop(0)]
    while rest and isinstance(operand[-1], Atom) and is_an_operator(operand[-1], rest[0]):
        operand.append(rest.pop(0))
    whole = reader.product(operand, at.plain)
    call = rest.pop(0) if rest and isinstance(rest[0], Node) and rest[0].pair == "()" else None
    return entry(reader, operator, call, at, whole, *(() if call else at.arguments))


def entry(reader: Reader, name: Atom, call: Node | Atom | None, at: At, *more: Formula) -> Formula:
    """A name at its scripts, at the arguments in the bracket of a ``call``, and then at any ``more``."""
    head, plain = head_of(name), at.plain
    sup = () if latex(name.sup) == TRANSPOSE else name.sup
    scripts = [_script(reader, script, plain) for script in (name.sub, name.mark if has_a_policy(name) else (), sup)]
    arguments = [value for _, values in scripts for value in values]
    given = [reader.of_row(part, plain) for part in arguments_in(call)] if isinstance(call, Node) else []
    given = [*more, *given]
    if not given and (reader.vocabulary.is_a_function(name) or name.sub or name.letter in VALUES):
        given = list(at.arguments)
    if not (arguments or given or name.sub or sup):
        return reader.letter(name, at)
    text = head + "".join(f"{sign}{{{shape}}}" for sign, (shape, _) in zip("_^^", scripts, strict=True) if shape)
    text += f"({','.join('.' * len(given))})" if given else ""
    outcome = [at.outcome] if head in reader.sorts.random else []
    is_whole = head in reader.sorts.integers or (name.letter in ELEMENTS and name.letter in reader.sorts.integers)
    if text in _EIGENVALUES:
        least, largest = (reader.unknown(end, [*given, *outcome], at) for end in _EIGENVALUES)
        reader.understand("the least eigenvalue is at most the largest", least <= largest, at)
    return reader.unknown(text, [*arguments, *given, *outcome], at, is_whole=is_whole, name=name)


def arguments_in(call: Node) -> list[Row]:
    return [part for part in split(inside(call), "COMMA", "COLON", "BAR") if part]


def raised(reader: Reader, base: Formula, exponent: Row, at: At) -> Formula:
    return power(reader, base, reader.of_row(exponent, at.plain), at) if exponent else base


def exponential(exponent: Formula) -> Formula:
    """A whole multiple of a logarithm gives a plain power, which is far easier to compute with."""
    match list(summands(exponent)):
        case [(logarithm, times)] if logarithm.op == "log" and times == int(times) and abs(times) <= LARGEST_POWER:
            base: Formula = logarithm.args[0]
            return base ** int(times)
    return exp(exponent)


def power(reader: Reader, base: Formula, exponent: Formula, at: At) -> Formula:
    """A whole or half power is multiplied out. Any other needs a positive base."""
    value = constant(exponent)
    if value is not None and value.denominator <= 2 and abs(value) <= LARGEST_POWER:
        if value.denominator == 2:
            reader.need(base >= 0, at)
            base = sqrt(base)
        if value < 0:
            reader.need(~base.equals(0), at)
        return base ** int(value.numerator)
    if constant(base) is not None and (base > 0) is not TRUE:
        return reader.unknown(f"power of {constant(base)}", [exponent], at)
    if not is_plainly_positive(base):
        reader.understand("the base of a power is positive", at.condition >> (base > 0), at)
    return exp(exponent * log(base))


def _script(reader: Reader, script: Row, at: At) -> tuple[str, list[Formula]]:
    """The shape of a subscript or a superscript, with a dot for each index, and the values of those."""
    if script and script[0].text == "(" and script[-1].text == ")" and not any(outermost(script)):
        script = script[1:-1]
    shapes, values = [], []
    for part in filter(None, split(script, "COMMA")):
        letters = [(atom,) for atom in part if atom.is_plain and atom.latex in {*at.bound, *reader.vocabulary.indices}]
        for index in letters if len(letters) == len(part) else [part]:
            if _is_a_word(index) and at.bound.keys().isdisjoint(atom.text for atom in index):
                shape, inner = latex(index), list[Formula]()
            elif _is_a_label(index):
                shape, inner = reader.abstracted(index, at)
            else:
                shape, inner = ".", [reader.of_row(index, at)]
            shapes.append(shape)
            values += inner
    return ",".join(shapes), values


def _is_a_word(part: Row) -> bool:
    return len(part) > 1 and all(atom.is_plain and atom.text.isalpha() for atom in part)


def _is_a_label(part: Row) -> bool:
    is_upright = part[0].text.startswith((r"\mathrm", r"\text", r"\mathcal")) and not part[0].sub
    others = ("RELATION", "COLON", "DOTS", "MARK", "WORDS", "OTHER", "FUNCTION")
    has_another = any(atom.kind in others for _, atom in outermost(part))
    return _is_a_word(part) or is_upright or part[-1].kind == "SIGN" or has_another


def _is_an_exponent(reader: Reader, name: Atom, *, is_applied: bool) -> bool:
    """A number is, but for 0 and 1. A letter is on one of the usual bases, or on one that the line also has bare."""
    is_bracketed = len(name.sup) == 3 and name.sup[0].text == "("
    if is_bracketed or latex(name.sup) in ("", "0", "1", "+", "-", TRANSPOSE):
        return False
    if all(atom.kind in ("NUMBER", "SIGN", "TIMES") or _is_a_fraction(atom) for atom in name.sup):
        return name.sup[-1].kind != "SIGN" and not (is_applied and latex(name.sup) == "-1")
    has_a_label = any(atom.kind in ("COMMA", "MARK", "WORDS", "OTHER", "COLON") for atom in name.sup)
    if name.mark or is_applied or has_a_label or name.letter == r"\pi":
        return False
    if _BASES.match(name.text) and not name.sub:
        return True
    is_divided = any(atom.text in ("/", r"\frac") for atom in name.sup) or name.sup[0].text == "-"
    is_counted = name.text in {*reader.vocabulary.limits, "t"} and not name.sub
    if head_of(name) not in reader.sorts.vectors and (is_divided or is_counted):
        return True
    is_a_number = name.unraised.latex in reader.sorts.raised and head_of(name) not in reader.sorts.vectors
    reader.doubts += [f"the superscript of `{name.latex}` is taken for a power"] if is_a_number else []
    return is_a_number


def _is_a_fraction(atom: Atom) -> bool:
    return atom.text == r"\frac" and all(inner.kind == "NUMBER" for part in atom.parts for inner in part)


def takes(reader: Reader, name: Atom, following: Node | Atom) -> bool:
    """Whether the bracket after a name has its arguments, and is no factor."""
    if not isinstance(following, Node) or following.pair not in ("()", "[]"):
        return False
    inner = inside(following)
    if len(following.members) > 1 or has_relation(inner):
        return True
    if _is_one_name(inner):
        is_a_function = reader.vocabulary.is_a_function(name) and name.latex not in reader.sorts.bare
        return following.pair == "()" and (is_a_function or not following.signs[1].sup)
    if not reader.vocabulary.is_a_function(name) or following.pair != "()":
        return False
    if (name.is_plain and name.text in "HKSAT") or (_BASES.match(name.text) and not name.sub):
        return False
    return name.latex not in reader.sorts.bare and latex(name.sup) not in ("2", "3")


def _is_one_name(row: Sequence[Atom]) -> bool:
    """Whether it is one number, or one name with any arguments of its own."""
    outside = [atom for _, atom in outermost(row)]
    return (
        len(outside) == 1 and outside[0] is row[0] and (row[0].kind in ("NAME", "NUMBER") or row[0].text == PLACEHOLDER)
    )
