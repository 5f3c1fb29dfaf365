"""A chain of relations, taken apart into its links and the definitions among them."""

from collections.abc import Iterator
from dataclasses import replace

from auditor.tex.formulas.atoms import Row, names_in, signs_in, split
from auditor.tex.formulas.definitions import definition_in
from auditor.tex.formulas.relations import DEFINING, links_in
from auditor.tex.statements.clauses import Clause, Conclusion
from auditor.tex.statements.pieces import Piece


def links(chain: Conclusion) -> Iterator[Conclusion]:
    """Each link that is asserted. One that defines a new name is a premise of the others."""
    defined = definitions_in(chain)
    for row in links_in(chain.row):
        if not any(row == each.row for each in defined):
            yield replace(chain, row=row, premises=[*chain.premises, *defined])


def definitions_in(chain: Conclusion) -> list[Clause]:
    """The links that give a meaning, with :=, to a name that no premise has brought in."""
    known = {name for each in chain.premises for name in each.subjects}
    found = ((row, definition_in(row)) for row in links_in(chain.row) if _sign(row) in DEFINING)
    return [
        Clause(Piece("", row[0].at, row), "let", has_own_cue=True)
        for row, definition in found
        if definition and definition.name.latex not in known
    ]


def unchained(premise: Clause, known: set[str]) -> tuple[list[Clause], list[Row]]:
    """The premises in it, and the bounds that it asserts of what it defines, as "let a = 1/T <= 1" does.

    ``known`` names were brought in before. After "if" or "suppose" a bound is what is supposed, and so is one that
    brings in a name of its own, as b does in "let b >= c := 2".
    """
    rows = links_in(premise.row)
    is_supposed = premise.cue in ("if", "suppose", "such_that")
    defining = [row for row in rows if _sign(row) in DEFINING]
    *sides, _ = split(premise.row, "RELATION")
    names_alike = set(premise.signs) == {"="} and all(len(side) == 1 and side[0].kind == "NAME" for side in sides)
    if not (defining or is_supposed or (names_alike and names_in(*sides).isdisjoint(known))):  # as in "let a = b = 1"
        defining = [row for row in rows if _sign(row) == "=" and definition_in(row)][:1]
    if len(rows) < 2 or len(defining) != 1 or (is_supposed and not _defines_a_name(defining[0])):
        return [premise], []
    place, first = rows.index(defining[0]), sides[0]
    brings_in = all(atom.kind in ("NAME", "COMMA") for atom in first) and not names_in(first) & known
    supposed = rows if is_supposed else rows[: place + 1] if brings_in else defining
    clauses = [
        replace(premise, piece=premise.piece._replace(row=row), words=premise.words if row is rows[0] else [])
        for row in supposed
    ]
    return clauses, [row for row in rows if row not in supposed]


def _defines_a_name(link: Row) -> bool:
    """An equation for Z_{k-1} is about one entry of a family."""
    if (definition := definition_in(link)) is None:
        return False
    return bool(definition.indices) or names_in(definition.name.sub).isdisjoint(names_in(definition.body))


def _sign(link: Row) -> str:
    return signs_in(link)[0].text
