"""A counterexample as a LaTeX paragraph for a review. It needs amsmath and amssymb."""

import re
from collections.abc import Iterable, Iterator

from auditor.judge.finding import Finding
from auditor.judge.typeset import Grid, Part
from auditor.report import story, wording
from auditor.report.answers import refutes_the_unaltered
from auditor.terms.names import latex_of_text

ROWS_A_TABLE, LONGEST_CELL, LONGEST_UNBROKEN = 25, 24, 60


def to_paragraph(finding: Finding) -> str:
    name = latex_of_text(finding.name[:1].upper() + finding.name[1:])
    body = "\n\n".join(map(_block, _blocks(finding)))
    return f"\\paragraph{{{name}.}}\n{{\\raggedright\n{body}\n\\par}}\n"


def _blocks(finding: Finding) -> Iterator[story.Block]:
    claim = finding.claim
    if claim.altered and refutes_the_unaltered(finding):
        yield story.prose(f"We took {claim.altered.name} ", *story.alteration(claim), ". It then reads:")
    elif claim.altered:
        yield story.prose(
            f"We altered {claim.altered.name}, and took it ", *story.alteration(claim), ". It then reads:"
        )
    else:
        yield story.prose("Our reading of the statement is:" if claim.quotation else "The statement is:")
    yield from story.statement(claim, finding.kind)
    yield from story.setting(claim)
    yield story.prose(claim.reading, " " * bool(claim.reading), wording.meaning(finding))
    yield from story.counterexample(finding)
    if finding.question:
        yield story.prose(*wording.ruling_out(finding.question))
    if claim.remedy and finding.is_refuted:
        yield story.prose(f"The repair that we propose: {claim.remedy.change}")


def _block(block: story.Block) -> str:
    if isinstance(block, Grid):
        return _table(block)
    if isinstance(block, story.Prose):
        return _parts(block.parts)
    return rf"\begin{{quote}}\raggedright {f'({block.number}) ' * bool(block.number)}{_parts(block.parts)}\end{{quote}}"


def _parts(parts: Iterable[Part]) -> str:
    return "".join(_breakable_text(each) if isinstance(each, str) else f"${_breakable(each.latex)}$" for each in parts)


def _breakable_text(text: str) -> str:
    return re.sub(r"(\d{20})(?=\d)", r"\1\\allowbreak{}", latex_of_text(text))


def _breakable(latex: str) -> str:
    r"""TeX breaks no line between \left and \right, nor after a comma."""
    if len(latex) <= LONGEST_UNBROKEN:
        return latex
    latex = re.sub(r"\\left(?![a-zA-Z])", r"\\bigl", re.sub(r"\\right(?![a-zA-Z])", r"\\bigr", latex))
    return re.sub(r"(?<!\\),(?=\\? )", r",\\allowbreak", latex)


def _table(grid: Grid) -> str:
    """The columns that have long entries share the width of the page."""
    lengths = [max(len(story.plain([cell])) for cell in column) for column in zip(grid.head, *grid.rows, strict=True)]
    long = [each > LONGEST_CELL for each in lengths]
    width = (0.94 - sum(0.035 + 0.015 * each for each in lengths if each <= LONGEST_CELL)) / max(sum(long), 1) - 0.035
    columns = "".join(rf"p{{{max(width, 0.15):.2f}\linewidth}}" if each else "l" for each in long)

    def row(cells: list[Part], depth: int = 0) -> str:
        shown = (
            r"\raggedright " * is_long + r"\quad " * depth * (place == 1) + f"{{{_parts([cell])}}}"
            for place, (cell, is_long) in enumerate(zip(cells, long, strict=True))
        )
        return " & ".join(shown) + r" \tabularnewline"

    rows = [row(each, depth) for each, depth in zip(grid.rows, grid.depths or [0] * len(grid.rows), strict=True)]
    tables = (
        "\n".join(
            [
                rf"\begin{{tabular}}{{{columns}}}",
                row(grid.head) + r" \hline",
                *rows[first : first + ROWS_A_TABLE],
                r"\end{tabular}",
            ]
        )
        for first in range(0, len(rows), ROWS_A_TABLE)
    )
    return (
        "\\medskip\n" + latex_of_text(str(grid.caption)) + "\n\\nopagebreak\n\n" + "\n\n".join(tables) + "\n\\medskip"
    )
