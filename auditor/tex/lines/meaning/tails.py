"""The tail of an average of independent variables that a passage calls subgaussian, or bounds by Hoeffding's."""

from auditor.logic.formulas import TRUE, Formula, lift
from auditor.tactics.base.polynomials import divided
from auditor.tex.formulas.atoms import Row, latex, signs_in, split
from auditor.tex.lines.meaning.names import exponential
from auditor.tex.lines.meaning.reader import At, Reader
from auditor.tex.lines.spelling import row_from

_AVERAGES = (r"\bar{", r"\hat{")


def bound_the_tail(reader: Reader, event: Row, chance: Formula, at: At) -> None:
    """Notes the bound, if the event says that an average strays by some radius."""
    spread, sides = reader.sorts.spread, split(event, "RELATION")
    signs = [sign.text for sign in signs_in(event)]
    if spread is None or signs not in ([">"], [r"\ge"]) or not all(sides):
        return
    deviation, radius = sides
    is_two_sided = len(deviation) > 2 and deviation[0].text == deviation[-1].latex == "|"
    terms = split(deviation[1:-1] if is_two_sided else deviation, "SIGN")
    counts = [count for term in terms if term and (count := _count_of(term))]
    is_centred = len(terms) == 2 and "-" in latex(deviation) if len(terms) > 1 else spread.is_centred
    if len(counts) != 1 or not is_centred:
        return
    size, reach = (reader.of_row(row, at) for row in (counts[0], radius))
    if at.outcome not in (size * reach).free:
        scale = reader.of_row(row_from(spread.scale, event[0].at), at)
        square, is_a_radius = (reach.args[0], TRUE) if reach.op == "sqrt" else (reach**2, reach >= 0)
        bound = exponential(-_cancelled(square, size) / (2 * scale**2)) * (2 if is_two_sided else 1)
        reader.understand("the tail of a subgaussian average", is_a_radius >> (chance <= bound), at)


def _cancelled(square: Formula, size: Formula) -> Formula:
    """Their product, where the square has the size as a divisor."""
    multiple, rest = divided(square, 1 / size) if (1 / size).op == "inv" else (lift(0), square)
    return multiple + rest * size


def _count_of(term: Row) -> Row:
    """The n of an average that is written as a barred name with the subscript n, or as 1/n times a sum up to n."""
    first = term[0]
    if len(term) == 1 and first.text.startswith(_AVERAGES) and first.sub and latex(first.sub[-1:]) in "nmst":
        return first.sub[-1:]
    if first.text == r"\frac" and latex(first.parts[0]) == "1" and term[1:] and term[1].text == r"\sum":
        return first.parts[1] if term[1].sup == first.parts[1] else ()
    return ()
