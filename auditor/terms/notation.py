"""A paper's notation: names and operators that print one way, and mean what they are defined to."""

from auditor.errors import DeclarationError
from auditor.terms import printing
from auditor.terms.expressions import Expr, Expression, Notation, defined, expression, shown_operands
from auditor.terms.graphs import reached


def operator(text: str, latex: str, definition: Expr, *operands: Expr) -> Expression:
    """An operator with its own notation, which means its ``definition``.

    In the text and the LaTeX, ``#1`` stands for the first operand, and ``#*`` for all of them.
    """
    return defined(_notation(text, latex, listed=not operands), definition, *operands)


def named(name: str, definition: Expr, latex: str | None = None) -> Expression:
    """An expression that prints as its name. Reports list the definition beside the statement."""
    return defined(_notation(name, latex, listed=True), definition)


def standard(text: str, latex: str | None, definition: Expr, *, python_name: str = "") -> Expression:
    """A name that every reader knows, so that reports do not spell it out."""
    return defined(Notation(text, latex, python_name=python_name), definition)


def definitions(*expressions: Expression) -> list[Expression]:
    """The names that a reader of these needs to have defined, in order of appearance."""

    def needs_defining(part: Expression) -> bool:
        return part.op == "definition" and part.value.listed and bool(part.args[0].args)

    shown = reached(expressions, lambda part: part.args if needs_defining(part) else shown_operands(part.op, part.args))
    return list(filter(needs_defining, shown))


def to_latex(value: Expr) -> str:
    """A formula as LaTeX, in the order in which it was typed."""
    return printing.latex(expression(value))


def to_text(value: Expr) -> str:
    return printing.text(expression(value))


def _notation(text: str, latex: str | None, *, listed: bool) -> Notation:
    if not isinstance(text, str) or not isinstance(latex, str | None):
        raise DeclarationError('a name is text, and comes first, as in named("L", log(2 / delta))')
    return Notation(text, latex, listed)
