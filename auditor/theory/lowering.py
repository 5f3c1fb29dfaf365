"""From sympy expressions to terms."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, reduce

import sympy

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.canonical import TRUE, Axis, Term, apply, make, term
from auditor.terms.notation import Expr, Notation, Primitive, Quantity, expression
from auditor.theory import quantities

# A float with more digits than this came out of a division or a sum, and was not typed.
TYPED_DIGITS = 12
LARGEST_EXPANDED_POWER = 64

_FUNCTIONS = {sympy.log: "log", sympy.exp: "exp", sympy.floor: "floor", sympy.Abs: "abs", sympy.Not: "not"}
_COMPARISONS = {"<": Term.__lt__, "<=": Term.__le__, ">": Term.__gt__, ">=": Term.__ge__, "==": Term.equals}


def lower(value: Expr) -> Term:
    """The term that an expression or a relation computes."""
    return _lower(expression(value))


def name_of(symbol: Expr) -> str:
    """The name of a parameter or a table, given as a symbol or as text."""
    return symbol if isinstance(symbol, str) else str(lower(symbol).value.name)


@lru_cache(maxsize=100_000, typed=True)
def _lower(node: Expr) -> Term:
    if isinstance(node, Notation):
        return _lower(node.definition)
    if isinstance(node, Quantity):
        return make("input", value=node.input)
    if isinstance(node, Primitive):
        return _primitive(node.args[0].name, node.args[1].name, [_lower(arg) for arg in node.args[2:]])
    if not node.args:
        return _atom(node)
    if isinstance(node, sympy.Piecewise):
        return _piecewise(node)
    return _compound(node, [_lower(arg) for arg in node.args])


def _atom(node: Expr) -> Term:
    if node.is_Symbol:
        if node.is_nonnegative is not None or node.is_nonpositive is not None or node.is_nonzero is not None:
            raise DeclarationError(
                f"the symbol {node} carries a sign assumption, which lets sympy drop premises; "
                f'make it with reals("{node}") or integers("{node}") and put its sign in `given`'
            )
        return canonical.variable(node.name, sort="integer" if node.is_integer else "real")
    if node.is_Rational:
        return term(Fraction(node.p, node.q))
    if node.is_Float:
        decimal = Decimal(repr(float(node))).normalize()
        if len(decimal.as_tuple().digits) > TYPED_DIGITS:
            raise DeclarationError(
                f"the float {float(node)} is not exact; divide a symbol instead (x / 3), or use Fraction(1, 3)"
            )
        return term(Fraction(decimal))
    if node is sympy.E:
        return apply("exp", 1)
    if node is sympy.true or node is sympy.false:
        return TRUE if node else ~TRUE
    raise DeclarationError(f"{node} cannot be used in a claim")


def _compound(node: Expr, args: list[Term]) -> Term:
    if node.is_Add:
        return canonical.add(args)
    if node.is_Mul:
        return canonical.multiply(args)
    if node.is_Pow:
        return _power(*args)
    if node.is_Relational:
        return ~args[0].equals(args[1]) if node.rel_op == "!=" else _COMPARISONS[node.rel_op](*args)
    if isinstance(node, sympy.And | sympy.Or):
        ordered = sorted(args, key=lambda each: each.digest)
        return reduce(Term.__and__ if isinstance(node, sympy.And) else Term.__or__, ordered)
    if isinstance(node, sympy.Implies):
        return ~args[0] | args[1]
    if isinstance(node, sympy.Min | sympy.Max):
        return canonical.extreme("min" if isinstance(node, sympy.Min) else "max", args)
    if isinstance(node, sympy.ceiling):
        return -apply("floor", -args[0])
    if node.func in _FUNCTIONS:
        return apply(_FUNCTIONS[node.func], *args)
    raise DeclarationError(
        f"{node.func.__name__} cannot be used in a claim; use arithmetic, log, exp, sqrt, floor, Min, Max and Abs"
    )


def _piecewise(node: Expr) -> Term:
    result = apply("inv", 0)  # undefined where no piece applies
    for value, condition in reversed(node.args):
        result = canonical.where(_lower(condition), _lower(value), result)
    return result


def _power(base: Term, exponent: Term) -> Term:
    power = exponent.value
    if exponent.op != "const" or power.denominator > 2 or abs(power) > LARGEST_EXPANDED_POWER:
        return apply("pow", base, exponent)
    whole, half = divmod(abs(power), 1)
    product = canonical.multiply([base] * whole + [apply("sqrt", base)] * bool(half))
    return product if power > 0 else apply("inv", product)


def played(value: Term) -> Term:
    """A function of the action, at the policy's action."""
    if not value.axes & Axis.ACTION:
        return value
    chosen = lower(quantities.policy).equals(lower(quantities.action))
    return canonical.over("over_actions", "add", canonical.where(chosen, value, 0))


def _primitive(op: str, reducer: canonical.Reducer, args: list[Term]) -> Term:
    match op:
        case "add":
            return canonical.add(args)
        case "min":
            return canonical.extreme("min", args)
        case "max":
            return canonical.extreme("max", args)
        case "where":
            return canonical.where(*args)
        case "next":
            return canonical.following(*args)
        case "played":
            return played(*args)
        case "backward":
            return make(op, (played(*args),))
        case "over_cells":
            return canonical.over_cells(reducer, *args)
    return make(op, tuple(args), reducer or None)
