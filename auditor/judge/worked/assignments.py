"""The values of a counterexample, as equations."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction

from auditor.judge.typeset import Typeset
from auditor.notes import Note, note
from auditor.replay.witness import PointCase, place_of
from auditor.terms.names import latex_of_name, subscripted

# A longer list, or a family with more entries, is not shown.
MOST_ENTRIES = 64
# So many zeros at the end of a number are written as a power of ten.
MANY_ZEROS = 6


def assignments(
    case: PointCase, latex_names: Mapping[str, str], roots: Mapping[str, str], omitted: list[Note]
) -> Iterator[Typeset]:
    """Give an equation for each value of a point. What is too long to show is added to ``omitted``.

    ``roots`` has the text to show for each number that the case does not list exactly.
    """
    families = defaultdict[tuple[str, int], dict[tuple[int, ...], Fraction]](dict)
    for name, value in case.values.items():
        if place := place_of(name):
            family, indices = place
            families[family, len(indices)][indices] = value
        elif name in roots:
            latex = latex_names.get(name) or latex_of_name(name)
            yield Typeset(text=f"{name} = {roots[name]}", latex=rf"{latex} = \text{{{roots[name]}}}")
        elif isinstance(value, tuple) and len(value) > MOST_ENTRIES:
            omitted.append(note("omitted.entries", count=len(value), name=name))
        else:
            yield assignment(name, latex_names, value)
    for (family, _), entries in families.items():
        if len(entries) > MOST_ENTRIES:
            omitted.append(note("omitted.entries", count=len(entries), name=family))
        else:
            yield from _family(family, entries)


def assignment(name: str, latex_names: Mapping[str, str], value: Fraction | int | tuple[Fraction, ...]) -> Typeset:
    """Give the equation for one number, or for a list of them."""
    if isinstance(value, tuple):
        text = "(" + ", ".join(map(str, value)) + ")"
        latex = "(" + r",\ ".join(map(_latex_of_number, value)) + ")"
    else:
        text, latex = str(value), _latex_of_number(value)
    return Typeset(text=f"{name} = {text}", latex=f"{latex_names.get(name) or latex_of_name(name)} = {latex}")


def _family(name: str, entries: Mapping[tuple[int, ...], Fraction]) -> Iterator[Typeset]:
    """Give the entries along the last index as one list where they have no gaps, and otherwise one by one."""

    def entry(indices: tuple[object, ...], value: Fraction | tuple[Fraction, ...]) -> Typeset:
        subscript = ", ".join(map(str, indices))
        label = f"{name}[{subscript}]"
        return assignment(label, {label: subscripted(latex_of_name(name), subscript)}, value)

    rows = defaultdict[tuple[int, ...], dict[int, Fraction]](dict)
    for indices, value in sorted(entries.items()):
        rows[indices[:-1]][indices[-1]] = value
    for first, row in rows.items():
        if len(row) > 1 and max(row) - min(row) + 1 == len(row):
            yield entry((*first, f"{min(row)}..{max(row)}"), tuple(row.values()))
        else:
            yield from (entry((*first, last), value) for last, value in row.items())


def _latex_of_number(number: Fraction | int) -> str:
    r"""Write a number in LaTeX.

    >>> print(_latex_of_number(Fraction(-3, 10**9)), _latex_of_number(25 * 10**6))
    -\frac{3}{10^{9}} 25 \cdot 10^{6}
    """
    if number < 0:
        return f"-{_latex_of_number(-number)}"
    if number.denominator != 1:
        return rf"\frac{{{_latex_of_number(number.numerator)}}}{{{_latex_of_number(number.denominator)}}}"
    digits = str(number).rstrip("0")
    zeros = len(str(number)) - len(digits)
    if zeros < MANY_ZEROS:
        return str(number)
    return f"10^{{{zeros}}}" if digits == "1" else rf"{digits} \cdot 10^{{{zeros}}}"
