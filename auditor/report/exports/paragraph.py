"""A counterexample as a LaTeX paragraph for a review. It needs amsmath and amssymb."""

import re
from collections.abc import Iterable, Iterator, Sequence

from auditor.judge.finding import Finding
from auditor.judge.typeset import Grid, Part, Typeset
from auditor.report import story, wording
from auditor.report.answers import refutes_the_unaltered
from auditor.terms.names import latex_of_text

# A longer table is split, since LaTeX does not break one across pages.
ROWS_A_TABLE = 25
# In characters: a longer cell is wrapped, and a longer formula may be broken.
LONGEST_CELL = 24
LONGEST_UNBROKEN = 60
# As shares of the line: a table, the gap between columns, a character, and the narrowest wrapped column.
_TABLE_WIDTH = 0.94
_GAP = 0.035
_CHARACTER = 0.015
_NARROWEST = 0.15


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
    yield story.prose(f"{claim.reading} {wording.meaning(finding)}".lstrip())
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
    number = f"({block.number}) " if block.number else ""
    return rf"\begin{{quote}}\raggedright {number}{_parts(block.parts)}\end{{quote}}"


def _parts(parts: Iterable[Part]) -> str:
    return "".join(
        f"${_breakable(part.latex)}$" if isinstance(part, Typeset) else _breakable_text(str(part)) for part in parts
    )


def _breakable_text(text: str) -> str:
    """Escape text, and let a long number break after every twenty digits."""
    return re.sub(r"(\d{20})(?=\d)", r"\1\\allowbreak{}", latex_of_text(text))


def _breakable(latex: str) -> str:
    r"""Let a long formula break where TeX would not: between \left and \right, and after a comma."""
    if len(latex) <= LONGEST_UNBROKEN:
        return latex
    latex = re.sub(r"\\left(?![a-zA-Z])", r"\\bigl", re.sub(r"\\right(?![a-zA-Z])", r"\\bigr", latex))
    return re.sub(r"(?<!\\),(?=\\? )", r",\\allowbreak", latex)


def _table(grid: Grid) -> str:
    """Typeset a grid. The columns that have long entries share what the others leave of the line."""
    lengths = [max(len(story.plain([cell])) for cell in column) for column in zip(grid.head, *grid.rows, strict=True)]
    is_wrapped = [length > LONGEST_CELL for length in lengths]
    left = _TABLE_WIDTH - sum(_GAP + _CHARACTER * length for length in lengths if length <= LONGEST_CELL)
    width = max(left / max(sum(is_wrapped), 1) - _GAP, _NARROWEST)
    columns = "".join(rf"p{{{width:.2f}\linewidth}}" if wrapped else "l" for wrapped in is_wrapped)
    opening = [rf"\begin{{tabular}}{{{columns}}}", _row(grid.head, is_wrapped, 0) + r" \hline"]
    depths = grid.depths or [0] * len(grid.rows)
    rows = [_row(cells, is_wrapped, depth) for cells, depth in zip(grid.rows, depths, strict=True)]
    tables = "\n\n".join(
        "\n".join([*opening, *rows[first : first + ROWS_A_TABLE], r"\end{tabular}"])
        for first in range(0, len(rows), ROWS_A_TABLE)
    )
    return f"\\medskip\n{latex_of_text(str(grid.caption))}\n\\nopagebreak\n\n{tables}\n\\medskip"


def _row(cells: Sequence[Part], is_wrapped: Sequence[bool], depth: int) -> str:
    """Typeset one row, with its second cell indented by ``depth``."""
    shown = []
    for place, cell in enumerate(cells):
        alignment = r"\raggedright " if is_wrapped[place] else ""
        indent = r"\quad " * depth if place == 1 else ""
        shown.append(f"{alignment}{indent}{{{_parts([cell])}}}")
    return " & ".join(shown) + r" \tabularnewline"
