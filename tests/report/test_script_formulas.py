import ast

import pytest

from auditor import Max, log, reals, sqrt
from auditor.judge.typeset import Typeset
from auditor.report.scripts.formulas import typeset

x, y = reals("x y")
NAMES = {"x": x, "y": y, "sqrt": sqrt, "log": log, "Max": Max}


def latex_of(source):
    return typeset(ast.parse(source, mode="eval").body).latex


@pytest.mark.parametrize(
    "source", ["x - (y - 1)", "(x + y) ** 2", "(x**2) ** y", "-(x + y)", "sqrt(x / y) <= Max(log(x), y)"]
)
def test_a_proof_prints_a_formula_as_a_claim_does(source):
    assert latex_of(source) == Typeset.of(eval(source, NAMES)).latex


@pytest.mark.parametrize(
    ("source", "other"), [("x * -y", "x - y"), ("f * (x + 1)", "f(x + 1)"), ("(a >> b) >> c", "a >> (b >> c)")]
)
def test_different_formulas_look_different(source, other):
    assert latex_of(source).replace(r"\,", "").replace(" ", "") != latex_of(other).replace(" ", "")
