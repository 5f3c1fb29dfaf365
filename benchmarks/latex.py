"""What is read of papers' LaTeX: `python -m benchmarks.latex [--list] MAIN.tex ...`.

A relation is one link of a display in a statement that asserts something, or in its proof.
"""

import sys
import time
from pathlib import Path

from auditor.tex.formulas.atoms import latex
from auditor.tex.reading import ReadPaper
from auditor.tex.source.tokens import Unread
from auditor.tex.statements.chains import links
from auditor.tex.statements.clauses import Conclusion
from auditor.tex.statements.discourse import Discourse, statement_of
from auditor.tex.statements.interpretation import Surroundings, interpreted
from auditor.tex.statements.pieces import pieces_of
from auditor.tex.statements.steps import steps_of


def relations(paper: ReadPaper) -> list[tuple[Conclusion, str, bool]]:
    """Each with its reading, or with the reason why it has none."""
    found = []
    for passage in (each for each in paper.outline.statements if each.asserts):
        pieces = pieces_of(passage.body, paper.glossary)
        try:
            discourse = statement_of(pieces)
        except Unread:
            discourse = Discourse()
        assumed = {id(each.row) for c in discourse.conclusions for p in c.premises for each in (p, *p.over)}
        rows = [each.row for each in pieces if each.line and each.is_relation and id(each.row) not in assumed]
        asserted = {id(each.row): each for each in discourse.conclusions}
        stated = (link for row in rows for link in links(asserted.get(id(row), Conclusion(row, []))))
        steps = (
            step for proof in passage.proofs for step in steps_of(pieces_of(proof.tokens, paper.glossary), discourse)
        )
        for link in (*stated, *steps):
            try:
                found.append((link, interpreted(link, Surroundings(paper.glossary, paper.natures[passage])).text, True))
            except Unread as problem:
                found.append((link, problem.why, False))
    return found


def main(arguments: list[str]) -> None:
    for path in (Path(each).absolute() for each in arguments if each != "--list"):
        start = time.process_time()
        found = relations(paper := ReadPaper(path, {}))
        size = sum(each.stat().st_size for each in paper.outline.paths) // 1000
        print(
            f"| {path.name} | {size:,} kB | {len(paper.outline.statements)} statements | {len(found)} relations "
            f"| {sum(is_read for *_, is_read in found)} read | {time.process_time() - start:.1f} s |"
        )
        for link, text, is_read in found if "--list" in arguments else ():
            print(f"{link.at.place}: {latex(link.row)}\n    {'as' if is_read else 'not read:'} {text}")


if __name__ == "__main__":
    main(sys.argv[1:])
