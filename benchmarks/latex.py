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
    for passage in (each for each in paper.outline.statements if each.asserts):
        pieces = pieces_of(passage.body, paper.glossary)
        try:
            discourse = statement_of(pieces)
        except Unread as problem:
            discourse = Discourse(doubts=[Doubt(problem.at, problem.why)])
        assumed = {id(each.row) for c in discourse.conclusions for p in c.premises for each in (p, *p.over)}
        rows = [each.row for each in pieces if each.line and each.is_relation and id(each.row) not in assumed]
        asserted = {id(each.row): each for each in discourse.conclusions}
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
    for path in (Path(each).absolute() for each in arguments if each != "--list"):
        start = time.process_time()
        found = relations(paper := ReadPaper(path, {}))
        size = sum(each.stat().st_size for each in paper.outline.paths) // 1000
        print(
            f"| {path.name} | {size:,} kB | {len(paper.outline.statements)} statements | {len(found)} relations "
            f"| {sum(each.is_read for each in found)} read | {sum(each.is_plain for each in found)} plain "
            f"| {time.process_time() - start:.1f} s |"
        )
        for link, text, is_read, _ in found if "--list" in arguments else ():
            print(f"{link.at.place}: {latex(link.row)}\n    {'as' if is_read else 'not read:'} {text}")


if __name__ == "__main__":
    main(sys.argv[1:])
