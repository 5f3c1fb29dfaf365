"""The limits that a list or a set of integers spells."""

import pytest

from auditor.tex.formulas.atoms import atoms_of, latex
from auditor.tex.formulas.ranges import ends_of_set
from auditor.tex.source.tokens import TexFile, stream_of


@pytest.mark.parametrize(
    ("written", "ends"),
    [
        ("[n]", "1 n"),
        (r"\{0, \dots, n - 1\}", "0 n-1"),
        (r"\{1, 2, 3, \dots, n\}", "1 n"),
        (r"\{t - 1, t, t + 1, \dots, T - 1, T\}", "t-1 T"),
        (r"\{1 \dots n\}", "1 n"),
        (r"\{1, 3, \dots, n\}", None),
        (r"\{n, n - 1, \dots, 1\}", None),
        (r"\{1, \dots, i - 1, i + 1, \dots, n\}", None),
        (r"\{1, 2, \dots\}", None),
        (r"[1 + \dots + n]", None),
        ("[0, 1]", None),
        ("[n]^2", None),
    ],
)
def test_only_consecutive_integers_are_a_range(written, ends):
    found = ends_of_set(atoms_of(list(iter(stream_of(TexFile("set", written)).take, None))))
    assert (found and " ".join(map(latex, found))) == ends
