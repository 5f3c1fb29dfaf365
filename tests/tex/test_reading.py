from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from auditor import DeclarationError, Manuscript, P, action, horizon, optimal_q, optimal_value, reward, sqrt, to_sympy
from auditor.tex.claiming import Request, claims_of

CASES = [each.split("\n    ") for each in Path(__file__).with_name("readings.txt").read_text().split("\n\n")[1:]]
OF_AN_MDP = {
    r"V^\star_h(s)": optimal_value,
    r"Q^\star_h(s,a)": optimal_q,
    r"P V^\star_{h+1}(s,a)": P(optimal_value),
    "r(s,a)": reward,
    "H": horizon,
    "a": action,
}


@pytest.mark.parametrize(("text", "expected"), CASES, ids=range(len(CASES)))
def test_a_statement_is_read_as_it_says_or_not_at_all(lemma, text, expected):
    claim = lemma(text.lstrip("@"), OF_AN_MDP if text.startswith("@") else {}).claim("d.a", "a")
    if expected.startswith("Not read: "):
        assert claim.kind == "unchecked"
        assert claim.reading.startswith(expected.strip().replace("Not read:", "Not read: main.tex, line 6:"))
    elif expected.strip() == "Waits":
        assert claim.source.doubts or claim.kind == "unchecked"
    else:
        waits = "Waits: " if claim.source.doubts else ""
        assert f"{waits}{claim.source.unconfirmed} {claim.reading}".strip() == expected.strip()


@pytest.mark.parametrize(
    ("formula", "notation", "reading"),
    [
        ("f(x+1)", {"f": lambda x: sqrt(x)}, "sqrt(x + 1)"),
        ("f(x+1)", {"f(x+1)": r"f \cdot (x+1)"}, "f*(x + 1)"),
        ("a/bc", {"a/bc": "a/(bc)"}, "a/(b*c)"),
        ("a / b\\,c", {"a/bc": "(a/b) c"}, "a/b*c"),
        (r"\log xy", {r"\log xy": r"\log(x y)"}, "log(x*y)"),
    ],
)
def test_the_entry_that_a_message_names_settles_two_readings(lemma, formula, notation, reading):
    assert "two readings" in lemma(f"${formula} \\ge 0$").claim("d.a", "a").reading
    assert lemma(f"${formula} \\ge 0$", notation).claim("d.a", "a").source.unconfirmed == f"{reading} >= 0"


def test_each_link_of_a_chain_is_a_step_under_the_premises_in_force(tex):
    paper = Manuscript(
        tex(r"""
        \begin{lemma}\label{a} Let $a,b\ge0$. Then $a+b \ge 2\sqrt{ab}$. \end{lemma}
        \begin{proof} Suppose first that $a \le 1$. Then
        \begin{align*}
          a + b &= a + b + 0 && \text{(by definition)} \\
          &\overset{(a)}{\ge} \left( a \right. \\
          &\qquad \left. - b \right) \nonumber \\
          &\ge -b.
        \end{align*}
        \end{proof}""")
    )
    _, *steps = claims_of(paper.read, paper.read.outline.statements[0], Request("d.a"))
    premises = "; given a >= 0, b >= 0, a <= 1"
    assert {each.id: each.source.unconfirmed for each in steps} == {
        "d.a.step-1": "a + b = a + b + 0" + premises,
        "d.a.step-2": "a + b + 0 >= a - b" + premises,
        "d.a.step-3": "a - b >= -b" + premises,
    }


def test_a_labelled_equation_gives_a_formula_or_a_claim(tex):
    paper = Manuscript(tex(r"\begin{equation}\label{b} b = \frac{H}{2} \end{equation}"), {"H": horizon})
    assert paper.formula("b").term is (horizon / 2).term
    with pytest.raises(DeclarationError, match="no equation labelled c"):
        paper.formula("c")


@pytest.mark.parametrize(
    "formula", [r"x \ge \infty 0", r"x \ge \infty - \infty", "x \\le " + "(" * 300 + "1" + ")" * 300]
)
def test_a_formula_with_no_value_is_not_read(lemma, formula):
    assert lemma(f"${formula}$").claim("d.a", "a").kind == "unchecked"


SYMBOLS = sympy.symbols("x y alpha", positive=True)
FORMULAS = st.recursive(
    st.sampled_from([*SYMBOLS, sympy.Integer(2), sympy.Rational(3, 7)]),
    lambda inner: st.one_of(
        *(
            st.builds(each, inner, inner)
            for each in (sympy.Add, sympy.Mul, sympy.Max, lambda a, b: a / b, lambda a, b: 1 + abs(a - b))
        ),
        *(
            st.builds(each, inner)
            for each in (sympy.sqrt, lambda a: sympy.log(1 + a), lambda a: a**3, lambda a: sympy.exp(-a))
        ),
    ),
    max_leaves=7,
)


@given(FORMULAS, st.sampled_from([None, "dot", "times"]), st.booleans())
@settings(max_examples=120)
def test_what_sympy_typesets_is_read_with_the_value_that_sympy_gives(tmp_path_factory, formula, sign, folded):
    text = sympy.latex(formula, mul_symbol=sign, fold_short_frac=folded)
    (path := tmp_path_factory.getbasetemp() / "typeset.tex").write_text(
        rf"\begin{{lemma}}\label{{a}} For $x, y, \alpha > 0$, $0 \le {text}$.\end{{lemma}}"
    )
    claim = Manuscript(path).claim("d.a", "a")
    assume("two readings" not in claim.reading)
    ours = to_sympy(claim.statements[0].relation.args[1])
    point = {"x": Fraction(3, 5), "y": Fraction(11, 7), "alpha": Fraction(2, 9)}
    values = [float(each.subs({s: point[s.name] for s in each.free_symbols})) for each in (ours, formula)]
    assert values[0] == pytest.approx(values[1], rel=1e-9), text
