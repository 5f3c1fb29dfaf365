"""The statements of a paper that its draft does not declare. As claims, they are counted, shown and pinned."""

from collections.abc import Iterator, Sequence

from auditor.claims.claim import Claim
from auditor.claims.source import Source

_WHY = "The draft has no entry for it; `auditor init --from` adds one."


def undeclared(claims: Sequence[Claim]) -> Iterator[Claim]:
    sources = [(each, each.source) for each in claims if each.source and each.source.paper]
    papers = {
        source.paper.files[0]: (source.paper, each.id)
        for each, source in sources[::-1]
        if source.paper and source.paper.files
    }
    taken = {each.id.lower() for each in claims}
    for main, (paper, beside) in papers.items():
        declared = {
            s.excerpt.stem
            for _, s in sources
            if s.excerpt and s.excerpt.digest and s.paper and s.paper.files[:1] == (main,)
        }
        for excerpt in (each for each in paper.statements if each.stem not in declared):
            id = excerpt.id_beside(beside)
            while id.lower() in taken:
                id += "-new"
            taken.add(id.lower())
            source = Source(excerpt.name, paper, excerpt=excerpt, standing="undeclared")
            yield Claim(id, "unchecked", source=source, title=excerpt.title, reading=_WHY)
