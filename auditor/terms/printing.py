"""Expressions as text and as LaTeX, in the order in which they were typed."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from auditor.terms.names import latex_of_name, subscripted
from auditor.terms.operators import OPERATORS, Binding

if TYPE_CHECKING:
    from auditor.terms.expressions import Expression

_SERIES = {"add": ("sum", r"\sum"), "mul": ("product", r"\prod"), "min": ("min", r"\min"), "max": ("max", r"\max")}
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\|[^|]*\|")
_WORD_OR_LETTER = re.compile(r"\\(?:text|mathrm|mathit|operatorname)\{[^{}]*\}|\\[a-zA-Z]+|[a-z]")
_LARGE = re.compile(r"\\(frac|sum|prod|max|min|textstyle)")


def text(expression: "Expression") -> str:
    return _printed(expression, False)[0]


def latex(expression: "Expression") -> str:
    return _printed(expression, True)[0]


def quoted(expression: "Expression") -> str:
    """Short enough for a message."""
    whole = text(expression)
    return f"`{whole if len(whole) <= 60 else whole[:57] + '...'}`"


def _printed(expression: "Expression", in_latex: bool) -> tuple[str, Binding]:
    op, args = expression.op, expression.args
    if op == "number":
        return _number(expression.value[1], in_latex)
    if op == "definition" and expression.value.is_a_condition:
        return _printed(args[0], in_latex)
    if op == "entry":
        name, indices = expression.value.name, ", ".join(_printed(arg, in_latex)[0] for arg in args)
        return subscripted(latex_of_name(name), indices) if in_latex else f"{name}[{indices}]", Binding.ATOM
    if op in ("symbol", "definition"):
        notation = expression.value[1] if op == "symbol" else expression.value
        template = (notation.latex or latex_of_name(notation.text)) if in_latex else notation.text
        shown = _filled(template, [_printed(arg, in_latex)[0] for arg in args[1:]])
        return shown, _binding_of(template, in_latex) if op == "definition" else Binding.ATOM
    if op == "series":
        word, sign = _SERIES[expression.value]
        template = sign + r"_{#2=#3}^{#4}\left(#1\right)" if in_latex else f"{word}(#1 for #2 from #3 to #4)"
        return _filled(template, [_printed(arg, in_latex)[0] for arg in args]), _binding_of(template, in_latex)
    return operation(op, [_printed(arg, in_latex) for arg in args], in_latex)


def operation(op: str, operands: Sequence[tuple[str, Binding]], in_latex: bool) -> tuple[str, Binding]:
    """Print an operator of the table around its printed operands, with brackets where they are needed."""
    operator = OPERATORS[op]
    template = (operator.latex if in_latex else operator.text) or f"{op}(#*)"
    needs = {"div": (), "pow": (Binding.ATOM, Binding.ENCLOSED)}.get(op, operator.needs) if in_latex else operator.needs
    shown = []
    for place, (operand, binding) in enumerate(operands):
        least = needs[min(place, len(needs) - 1)] if needs else Binding.ENCLOSED
        follows_a_sign = place and operand.startswith("-") and least and operator.binding != Binding.COMPARISON
        is_raised_twice = in_latex and op == "pow" and not place and "^" in _unbracketed(operand)
        brackets = r"\left(#1\right)" if in_latex else "(#1)"
        shown.append(_filled(brackets, [operand]) if binding < least or follows_a_sign or is_raised_twice else operand)
    if len(operator.needs) < 2:
        return _filled(template, shown), operator.binding
    whole = shown[0]
    for operand in shown[1:]:
        whole = _filled(_between(op, whole, operand, in_latex) or template, [whole, operand])
    return whole, Binding.POWER if in_latex and op == "div" else operator.binding


def _unbracketed(latex: str) -> str:
    while (shorter := _BRACKETED.sub("", latex)) != latex:
        latex = shorter
    return latex


def _between(op: str, left: str, right: str, in_latex: bool) -> str | None:
    """Where the usual notation would run two things together."""
    if in_latex:
        return r"#1 \cdot #2" if op == "mul" and re.match(r"\{*(\d|\\frac\{\d+\})", right) else None
    return {"mul": "#1 * #2", "pow": "#1^#2"}.get(op) if left.endswith("*") else None


def _number(typed: str, in_latex: bool) -> tuple[str, Binding]:
    binding = Binding.PRODUCT if "/" in typed else Binding.SIGN if typed.startswith("-") else Binding.ATOM
    if not in_latex or typed == "oo":
        return r"\infty" if in_latex else typed, binding
    shown = re.sub(r"([\d.]+)[eE]\+?(-?)0*(\d+)", r"\1 \\cdot 10^{\2\3}", typed)
    binding = min(binding, Binding.PRODUCT) if shown != typed else binding
    return re.sub(r"(-?)(.+)/(.+)", r"\1\\frac{\2}{\3}", shown), binding


def _binding_of(template: str, in_latex: bool) -> Binding:
    """A notation is an atom, unless a sign stands outside all its brackets."""
    outside = _unbracketed(template)
    if re.search(r" [-+] ", outside):
        return Binding.SUM
    if in_latex:
        return Binding.POWER if _LARGE.search(outside) else Binding.ATOM
    return Binding.PRODUCT if "/" in outside or "@" in outside else Binding.ATOM


def _filled(template: str, operands: Sequence[str]) -> str:
    shown = {str(place): each for place, each in enumerate(operands, 1)} | {"*": ", ".join(operands)}
    shown |= {"<": _in_an_earlier_episode(operands[0])} if "#<" in template else {}
    return re.sub(r"(?<!\\)#([1-9*<])", lambda match: shown.get(match[1], match[0]), template) if operands else template


def _in_an_earlier_episode(latex: str) -> str:
    """Under a sum over j up to k, the episode is j. A sum inside it moves on to i."""
    renamed = {"k": "j", "j": "i", "i": "i'"}
    return _WORD_OR_LETTER.sub(lambda match: renamed.get(match[0], match[0]), latex)
