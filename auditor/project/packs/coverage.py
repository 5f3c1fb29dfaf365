"""The statements of a paper that its draft does not declare. As claims, they are counted, shown and pinned."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from auditor.claims.claim import Claim
from auditor.claims.source import Paper, Source

_WHY = "The draft has no entry for it; `auditor init --from` adds one."


def undeclared(claims: Sequence[Claim]) -> Iterator[Claim]:
    """An unchecked claim for each statement that these claims leave out of the papers that they were read from."""
    papers: dict[Path, tuple[Paper, str]] = {}  # by its main file, each paper and the id of its first claim
    declared: set[tuple[Path, str]] = set()
    for claim in claims:
        source = claim.source
        if source and source.paper and source.paper.files:
            main = source.paper.files[0]
            papers.setdefault(main, (source.paper, claim.id))
            if source.excerpt and source.excerpt.digest:
                declared.add((main, source.excerpt.stem))
    taken = {claim.id.lower() for claim in claims}
    for main, (paper, first_id) in papers.items():
        for excerpt in paper.statements:
            if (main, excerpt.stem) not in declared:
                id = free_id(excerpt.id_beside(first_id), taken)
                taken.add(id.lower())
                source = Source(excerpt.name, paper, excerpt=excerpt, standing="undeclared")
                yield Claim(id, "unchecked", source=source, title=excerpt.title, reading=_WHY)


def free_id(id: str, taken: Collection[str]) -> str:
    """Lengthen an id until it is none of those ``taken``, which are in lower case."""
    while id.lower() in taken:
        id += "-new"
    return id
