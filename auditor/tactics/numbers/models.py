"""The value of a formula in a model that z3 has offered, to see which facts that model overlooks."""

import math
from fractions import Fraction

from auditor.logic.formulas import Formula, summands
from auditor.tactics.base.solver import Model

# A model's irrational numbers are rounded, so a relation counts as failing only beyond this share of its terms.
ROUNDING = Fraction(1, 10**12)


def value_in(model: Model, number: Formula) -> Fraction:
    """Raises `KeyError` if the model lacks one of its unknowns."""
    match number.op:
        case "polynomial":
            return sum((value_in(model, monomial) * times for monomial, times in summands(number)), Fraction(0))
        case "product":
            return math.prod((value_in(model, factor) for factor in number.args), start=Fraction(1))
        case "min":
            return min(value_in(model, arg) for arg in number.args)
        case "max":
            return max(value_in(model, arg) for arg in number.args)
        case "indicator":
            return Fraction(is_true_in(model, number.args[0]))
        case "inv" if number not in model:
            below = value_in(model, number.args[0])
            return 1 / below if below else below
    return model[number]


def is_true_in(model: Model, statement: Formula) -> bool:
    match statement.op:
        case "and":
            return all(is_true_in(model, part) for part in statement.args)
        case "not":
            return not is_true_in(model, statement.args[0])
        case "implies":
            return not is_true_in(model, statement.args[0]) or is_true_in(model, statement.args[1])
        case "all" | "same":
            return True
    terms = [value_in(model, monomial) * times for monomial, times in summands(statement.args[0])]
    total = sum(terms)
    if abs(total) <= ROUNDING * sum(map(abs, terms)):
        return statement.op != "positive"
    return statement.op != "zero" and total > 0
