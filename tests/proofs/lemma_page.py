"""The reference page of the library. `python -m tests.proofs.lemma_page` writes it anew."""

from pathlib import Path

from auditor.proofs.library import LEMMAS, MODULES

PAGE = Path(__file__).parents[2] / "docs" / "lemmas.md"

INTRODUCTION = """# The lemma library

Any [written proof](proofs.md#lemmas) may cite these. Import one from its module, and name it in a line's `by`.
`auditor lemmas` searches them by word or by shape.

This page is generated from the statements, by `python -m tests.proofs.lemma_page`.
"""


def page():
    sections = [INTRODUCTION]
    for module in MODULES:
        rows = [_row(lemma) for lemma, home in LEMMAS.items() if home is module]
        table = ["| Name | States | Given | |", "|---|---|---|---|", *rows]
        sections.append("\n".join([f"## `{module.__name__}`", "", module.__doc__, "", *table, ""]))
    return "\n".join(sections)


def _row(lemma):
    states = _listed(lemma.statements)
    if lemma.allowance is not None:
        states += f", except with probability `{lemma.allowance}`"
    if lemma.quantifier.bounds_a_mean:
        states += ", in the mean"
    defaults = [f"by default `{symbol} = {value}`" for symbol, value in lemma.defaults.items()]
    given = ", ".join(filter(None, [_listed(lemma.assumptions), *defaults]))
    cells = [f"`{lemma.id}`", states, given, lemma.title]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _listed(statements):
    return ", ".join(f"`{statement.implication}`" for statement in statements)


if __name__ == "__main__":
    PAGE.write_text(page())
