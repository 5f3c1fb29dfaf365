"""What the paper calls each claim, and how a claim stands among the others of its pack."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from auditor.claims.claim import Claim

_NUMBERED = re.compile(r"(Theorem|Proposition|Lemma|Corollary|Claim|Fact) (\w+\.)*\d+")
_LOCATED = re.compile(r"(Eq|Equation|Figure|Table|Remark)s? \S+( and \S+)?")


class Catalogue:
    def __init__(self, claims: Iterable[Claim]) -> None:
        self._claims = {claim.id: claim for claim in claims}
        self.repairs = {claim.repairs.of: claim for claim in self._claims.values() if claim.repairs}
        self._links = defaultdict[tuple[str | None, str], list[str]](list)
        for claim in self._claims.values():
            for other in claim.uses:
                self._links[other, "used by"].append(claim.id)
            self._links[claim.part_of, "proof steps"].append(claim.id)
            self._links[claim.repairs.of if claim.repairs else None, "repaired by"].append(claim.id)
        self._at_place, self._numbered = (defaultdict[tuple[object, str | None], list[str]](list) for _ in range(2))
        for claim in filter(_is_a_statement, self._claims.values()):
            if claim.source:
                self._at_place[claim.source.paper, claim.source.place].append(claim.id)
                self._numbered[claim.source.paper, numbered(claim)].append(claim.id)
        self._counts = Counter(paper for paper, number in self._numbered if number)

    def links_to(self, id: str) -> dict[str, list[str]]:
        return {word: self._links.get((id, word), []) for word in ("used by", "proof steps", "repaired by")}

    def name(self, claim: Claim) -> str:
        source, suffix = claim.source, claim.id.rpartition(".")[2].replace("-", " ")
        if parent := claim.repairs.parent if claim.repairs else self._claims.get(claim.use_of or claim.part_of or ""):
            own = claim.id.removeprefix(f"{parent.id}.").replace("-", " ").replace(".", ", ")
            own += " of its repair" * bool(claim.use_of and not claim.repairs)
            return claim.id if (name := self.name(parent)) == parent.id else f"{name}, {own}"
        if not source or not (source.excerpt or numbered(claim) or _LOCATED.fullmatch(source.place)):
            return claim.title or (source and source.place) or claim.id
        if claim.part_of:
            return f"{source.place}, {suffix}"
        others = self._at_place.get((source.paper, source.place), [])
        if len(others) < 2 or (source.excerpt and not source.excerpt.number):
            return source.place if len(others) < 2 else f"{source.place} ({claim.title or suffix})"
        common = re.sub(r"(?<=[.-])[a-z]+$|(?<=\d)[a-z]+$", "", os.path.commonprefix(others))  # noqa: RUF071
        own = claim.id.removeprefix(common).strip(".-").replace("-", " ").replace(".", ", ")
        return f"{source.place} ({own})" if own else source.place

    def parts(self, claim: Claim) -> int:
        """How many claims make up its numbered statement."""
        number = numbered(claim)
        return len(self._numbered.get((claim.source.paper, number), ())) or 1 if claim.source and number else 1

    def statements(self, claim: Claim) -> int:
        """How many numbered statements its paper has, as far as is known."""
        assert claim.source
        assert claim.source.paper
        paper = claim.source.paper
        return sum(each.asserts for each in paper.statements) if paper.files else self._counts[paper]


def numbered(claim: Claim) -> str | None:
    """The numbered statement that a claim is, or is a part of, such as "Lemma 3"."""
    if not (claim.source and _is_a_statement(claim)):
        return None
    if excerpt := claim.source.excerpt:
        name = excerpt.name if excerpt.number else f"{excerpt.name} ({excerpt.title or excerpt.stem})"
        is_theorem_like = claim.source.paper and excerpt.stem in claim.source.paper.stems  # and no labelled equation
        return name if excerpt.asserts and is_theorem_like else None
    return found[0] if (found := _NUMBERED.match(claim.source.place)) else None


def _is_a_statement(claim: Claim) -> bool:
    return not (claim.repairs or claim.use_of or claim.part_of)
