"""Measures the code that `proved` trusts. `python -m tests.logic.trusted_size` renews the figures in docs/logic.md."""

import ast
import re
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import grimp

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "logic.md"
ROW = re.compile(r"^\| (?P<part>[^|]+) \|(?P<modules>[^|]*)\| (?P<lines>[\d,]+) \| (?P<code>[\d,]+) \|$", re.MULTILINE)

# What makes a theorem, what declares a claim, and the definitions that a claim can use.
STARTS = ("auditor.logic.theorem", "auditor.claims.ready_made", "auditor.pruning.terms")
ALL_OF = "auditor.theory"


class Size(NamedTuple):
    lines: int
    code: int


def imported_modules():
    """Those modules and all that they import, directly or not, as paths such as logic/axioms."""
    graph = grimp.build_graph("auditor", cache_dir=None)
    starts = {*STARTS, *graph.find_children(ALL_OF)}
    modules = starts.union(*map(graph.find_upstream_modules, starts))
    return sorted(module.removeprefix("auditor.").replace(".", "/") for module in modules if module != "auditor")


def size_of(module):
    """Its lines, and those of them that are not blank, a comment or a docstring."""
    path = ROOT / "auditor" / module
    text = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text()
    lines = dict(enumerate(text.splitlines(), 1))
    code = {number for number, line in lines.items() if line.strip() and not line.strip().startswith("#")}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            code -= set(range(node.lineno, node.end_lineno + 1))
    return Size(len(lines), len(code))


def patterns_of(page):
    """For each row of the page's table, the modules that it names. A row that names none is a total."""
    return {row["part"]: re.findall("`([^`]+)`", row["modules"]) for row in ROW.finditer(page)}


def part_of(module, patterns):
    """The row that names the module, or else the one with its package, or None."""
    named = [part for part, listed in patterns.items() if module in listed]
    matching = [part for part, listed in patterns.items() if any(fnmatch(module, pattern) for pattern in listed)]
    return next(iter([*named, *matching]), None)


def measured(page, modules):
    patterns, lines, code = patterns_of(page), Counter(), Counter()
    for module in modules:
        part, size = part_of(module, patterns), size_of(module)
        lines[part] += size.lines
        code[part] += size.code
    sizes, above = {}, []
    for part, listed in patterns.items():
        above.append(part)
        counted = [part] if listed else above
        sizes[part] = Size(sum(lines[row] for row in counted), sum(code[row] for row in counted))
    return sizes


def published(page):
    return {
        row["part"]: Size(int(row["lines"].replace(",", "")), int(row["code"].replace(",", "")))
        for row in ROW.finditer(page)
    }


def renewed(page):
    sizes = measured(page, imported_modules())

    def with_figures(row):
        lines, code = (round(figure, -1) for figure in sizes[row["part"]])
        return f"| {row['part']} |{row['modules']}| {lines:,} | {code:,} |"

    return ROW.sub(with_figures, page)


if __name__ == "__main__":
    PAGE.write_text(renewed(PAGE.read_text()))
