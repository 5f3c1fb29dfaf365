"""What is read of papers' LaTeX: `python -m benchmarks.latex [--list] MAIN.tex ...`.

A relation is one link of a display in a statement that asserts something, or in its proof. It is plain if a proof of
its reading would need no confirmation.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from auditor.tex.formulas.atoms import latex
from auditor.tex.reading import ReadPaper
from auditor.tex.source.tokens import Unread
from auditor.tex.statements.chains import links
from auditor.tex.statements.clauses import Conclusion, Doubt
from auditor.tex.statements.discourse import Discourse, statement_of
from auditor.tex.statements.interpretation import Surroundings, interpreted
from auditor.tex.statements.pieces import pieces_of
from auditor.tex.statements.steps import steps_of


class Relation(NamedTuple):
    """``text`` is its reading, or the reason why it has none."""

    link: Conclusion
    text: str
    is_read: bool = False
    is_plain: bool = False


def relations(paper: ReadPaper) -> list[Relation]:
    found = []
    for passage in (statement for statement in paper.outline.statements if statement.asserts):
        pieces = pieces_of(passage.body, paper.glossary)
        try:
            discourse = statement_of(pieces)
        except Unread as problem:
            discourse = Discourse(doubts=[Doubt(problem.at, problem.why)])
        assumed = {id(premise.row) for c in discourse.conclusions for p in c.premises for premise in (p, *p.over)}
        rows = [piece.row for piece in pieces if piece.line and piece.is_relation and id(piece.row) not in assumed]
        asserted = {id(conclusion.row): conclusion for conclusion in discourse.conclusions}
        chains = (replace(asserted.get(id(row), Conclusion(row, [])), doubts=discourse.doubts) for row in rows)
        every_link = [link for chain in chains for link in links(chain)]
        for proof in passage.proofs:
            every_link += steps_of(pieces_of(proof.tokens, paper.glossary), discourse)
        for link in every_link:
            try:
                reading = interpreted(link, Surroundings(paper.glossary, paper.natures[passage]))
                found.append(Relation(link, reading.text, True, not reading.doubts))
            except Unread as problem:
                found.append(Relation(link, problem.why))
    return found


def main(arguments: list[str]) -> None:
    for path in (Path(argument).absolute() for argument in arguments if argument != "--list"):
        start = time.process_time()
        paper = ReadPaper(path, {})
        found = relations(paper)
        size = sum(file.stat().st_size for file in paper.outline.paths) // 1000
        print(
            f"| {path.name} | {size:,} kB | {len(paper.outline.statements)} statements | {len(found)} relations "
            f"| {sum(relation.is_read for relation in found)} read "
            f"| {sum(relation.is_plain for relation in found)} plain "
            f"| {time.process_time() - start:.1f} s |"
        )
        if "--list" in arguments:
            for link, text, is_read, _ in found:
                print(f"{link.at.place}: {latex(link.row)}\n    {'as' if is_read else 'not read:'} {text}")


if __name__ == "__main__":
    main(sys.argv[1:])
