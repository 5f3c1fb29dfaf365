r"""What \gls prints. The key of an entry must never be taken for that."""

import pytest

from auditor import Manuscript


def claim(tex, entry, body, notation=None):
    declared = rf"\newcommand\var[1]{{\ensuremath{{#1}}}}\newglossaryentry{entry}" if entry else ""
    return Manuscript(tex(rf"{declared}\begin{{lemma}}\label{{a}}{body}\end{{lemma}}"), notation).claim("d.a", "a")


@pytest.mark.parametrize(
    "fields", ["name={$y$}", "name=$y$", r"name={\var{y}}", r"name={$y(t)$}, text={\var{y}}, description={a = b}"]
)
def test_an_entry_that_is_one_formula_is_read_as_that(tex, fields):
    source = claim(tex, f"{{x}}{{{fields}}}", r"$\gls{x} \le x$.").source
    assert (source.unconfirmed, source.doubts) == ("y <= x", ())


@pytest.mark.parametrize(
    "fields",
    [
        None,
        "name={rate}",
        "name={$x$ or $y$}",
        "name={$x$}, text={rate}",
        "name={$x$}, first={$2x$}",
        r"name={$\gls{x}\gls{x}$}",
    ],
)
def test_any_other_entry_leaves_a_formula_unread(tex, fields):
    assert claim(tex, fields and f"{{x}}{{{fields}}}", r"$\gls{x} \le x$.").kind == "unchecked"


def test_a_key_is_no_plain_word(tex):
    assert claim(tex, "{positive}{name={nonzero}}", r"For \gls{positive} $x$, $x > 0$.").source.doubts


def test_the_notation_may_say_what_an_entry_is(tex):
    assert claim(tex, None, r"$\gls{two} \le x$.", {r"\gls{two}": 2}).kind == "inequality"
