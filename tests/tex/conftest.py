import pytest

from auditor import Manuscript

PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amsthm}
\newtheorem{lemma}{Lemma}
\newcommand{\R}{\mathbb{R}}\newcommand{\E}{\mathbb E}
\begin{document}
"""


@pytest.fixture
def tex(tmp_path):
    """Writes main.tex, whose body starts on line 6."""

    def write(body):
        (path := tmp_path / "main.tex").write_text(PREAMBLE + body + "\n\\end{document}\n")
        return path

    return write


@pytest.fixture
def lemma(tex):
    """A paper with one lemma, labelled a."""

    def read(body, notation=None):
        return Manuscript(tex(rf"\begin{{lemma}}\label{{a}}{body}\end{{lemma}}"), notation)

    return read
