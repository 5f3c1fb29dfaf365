"""Expressions as text and as LaTeX, in the order in which they were typed."""

import re
from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

from auditor.terms.names import latex_of_name, subscripted
from auditor.terms.operators import OPERATORS, Binding

Printed: TypeAlias = tuple[str, Binding]
"""Some text or LaTeX, and how tightly it holds together."""

_LONGEST_QUOTE = 60
_SERIES = {"add": ("sum", r"\sum"), "mul": ("product", r"\prod"), "min": ("min", r"\min"), "max": ("max", r"\max")}
_NEEDS_IN_LATEX = {"div": (), "pow": (Binding.ATOM, Binding.ENCLOSED)}
"""A fraction's bar and a raised exponent enclose their operands."""
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\|[^|]*\|")
_WORD_OR_LETTER = re.compile(r"\\(?:text|mathrm|mathit|operatorname)\{[^{}]*\}|\\[a-zA-Z]+|[a-z]")
_LARGE = re.compile(r"\\(frac|sum|prod|max|min|textstyle)")


class Printable(Protocol):
    """What printing reads of an `Expression`."""

    @property
    def op(self) -> str: ...

    @property
    def args(self) -> Sequence["Printable"]: ...

    @property
    def value(self) -> Any: ...


def text(expression: Printable) -> str:
    return _printed(expression, in_latex=False)[0]


def latex(expression: Printable) -> str:
    return _printed(expression, in_latex=True)[0]


def quoted(expression: Printable) -> str:
    """The text between backticks, cut short enough for a message."""
    whole = text(expression)
    return f"`{whole}`" if len(whole) <= _LONGEST_QUOTE else f"`{whole[: _LONGEST_QUOTE - 3]}...`"


def _printed(expression: Printable, in_latex: bool) -> Printed:
    args, value = expression.args, expression.value
    show = latex if in_latex else text
    match expression.op:
        case "number":
            return _number(value[1], in_latex)
        case "symbol":
            return _template_of(value[1], in_latex), Binding.ATOM
        case "entry":
            indices = ", ".join(map(show, args))
            shown = subscripted(latex_of_name(value.name), indices) if in_latex else f"{value.name}[{indices}]"
            return shown, Binding.ATOM
        case "definition" if value.is_a_condition:
            return _printed(args[0], in_latex)
        case "definition":
            template, operands = _template_of(value, in_latex), args[1:]
        case "series":
            word, sign = _SERIES[value]
            template = sign + r"_{#2=#3}^{#4}\left(#1\right)" if in_latex else f"{word}(#1 for #2 from #3 to #4)"
            operands = args
        case op:
            return operation(op, [_printed(arg, in_latex) for arg in args], in_latex)
    return _filled(template, list(map(show, operands))), _binding_of(template, in_latex)


def _template_of(notation: Any, in_latex: bool) -> str:
    if in_latex:
        return str(notation.latex or latex_of_name(notation.text))
    return str(notation.text)


def operation(op: str, operands: Sequence[Printed], in_latex: bool) -> Printed:
    """An operator of the table at operands that are printed already, with brackets where they need them."""
    operator = OPERATORS[op]
    template = (operator.latex if in_latex else operator.text) or f"{op}(#*)"
    brackets = r"\left(#1\right)" if in_latex else "(#1)"
    shown = [
        _filled(brackets, [operand[0]]) if _needs_brackets(op, place, operand, in_latex) else operand[0]
        for place, operand in enumerate(operands)
    ]
    is_infix = len(operator.needs) == 2
    if not is_infix:
        return _filled(template, shown), operator.binding
    whole = shown[0]
    for following in shown[1:]:
        whole = _filled(_spaced_out(op, whole, following, in_latex) or template, [whole, following])
    return whole, Binding.POWER if in_latex and op == "div" else operator.binding


def _needs_brackets(op: str, place: int, operand: Printed, in_latex: bool) -> bool:
    shown, binding = operand
    operator = OPERATORS[op]
    needs = _NEEDS_IN_LATEX.get(op, operator.needs) if in_latex else operator.needs
    least = needs[min(place, len(needs) - 1)] if needs else Binding.ENCLOSED
    if binding < least:
        return True
    if place == 0:  # a base must not be raised twice
        return in_latex and op == "pow" and "^" in _unbracketed(shown)
    # Two signs must not meet, as in a - -b.
    return shown.startswith("-") and least != Binding.ENCLOSED and operator.binding != Binding.COMPARISON


def _unbracketed(shown: str) -> str:
    """What stands outside all brackets."""
    while (shorter := _BRACKETED.sub("", shown)) != shown:
        shown = shorter
    return shown


def _spaced_out(op: str, left: str, right: str, in_latex: bool) -> str | None:
    """Another template, if the usual one would run two things together: a factor and a digit, or two stars."""
    if in_latex:
        return r"#1 \cdot #2" if op == "mul" and re.match(r"\{*(\d|\\frac\{\d+\})", right) else None
    return {"mul": "#1 * #2", "pow": "#1^#2"}.get(op) if left.endswith("*") else None


def _number(typed: str, in_latex: bool) -> Printed:
    binding = Binding.ATOM
    if "/" in typed:
        binding = Binding.PRODUCT
    elif typed.startswith("-"):
        binding = Binding.SIGN
    if not in_latex:
        return typed, binding
    if typed == "oo":
        return r"\infty", binding
    shown = re.sub(r"([\d.]+)[eE]\+?(-?)0*(\d+)", r"\1 \\cdot 10^{\2\3}", typed)
    if shown != typed:
        binding = Binding.PRODUCT
    return re.sub(r"(-?)(.+)/(.+)", r"\1\\frac{\2}{\3}", shown), binding


def _binding_of(template: str, in_latex: bool) -> Binding:
    """How tightly a notation holds together. It is an atom, unless a sign stands outside all its brackets."""
    outside = _unbracketed(template)
    if re.search(r" [-+] ", outside):
        return Binding.SUM
    if in_latex:
        return Binding.POWER if _LARGE.search(outside) else Binding.ATOM
    return Binding.PRODUCT if "/" in outside or "@" in outside else Binding.ATOM


def _filled(template: str, operands: Sequence[str]) -> str:
    """A template with its operands: #1 is the first, #* is all of them, and #< is the first in an earlier episode."""
    if not operands:
        return template
    shown = {str(place): operand for place, operand in enumerate(operands, 1)} | {"*": ", ".join(operands)}
    if "#<" in template:
        shown["<"] = _in_an_earlier_episode(operands[0])
    return re.sub(r"(?<!\\)#([1-9*<])", lambda match: shown.get(match[1], match[0]), template)


def _in_an_earlier_episode(shown: str) -> str:
    """LaTeX for use under a sum over j up to k. The episode k becomes j, and a sum inside moves on from j to i."""
    renamed = {"k": "j", "j": "i", "i": "i'"}
    return _WORD_OR_LETTER.sub(lambda match: renamed.get(match[0], match[0]), shown)
