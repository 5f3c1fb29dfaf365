"""What the paper calls each claim, and how a claim stands among the others of its pack."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from auditor.claims.claim import Claim
from auditor.claims.source import Paper, Source

_NUMBERED = re.compile(r"(Theorem|Proposition|Lemma|Corollary|Claim|Fact) (\w+\.)*\d+")
_LOCATED = re.compile(r"(Eq|Equation|Figure|Table|Remark)s? \S+( and \S+)?")
# The letters at the end of a common prefix of ids, which begin a word that the ids do not share.
_BROKEN_WORD = re.compile(r"(?<=[.\d-])[a-z]+$")


class Catalogue:
    """The claims of a pack. ``repairs`` has each repair, by the id of the claim that it repairs."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._claims = {claim.id: claim for claim in claims}
        self.repairs = {claim.repairs.of: claim for claim in self._claims.values() if claim.repairs}
        self._links = defaultdict[tuple[str | None, str], list[str]](list)
        self._ids_at = defaultdict[tuple[Paper | None, str], list[str]](list)
        self._parts = Counter[tuple[Paper | None, str]]()
        for claim in self._claims.values():
            for used in claim.uses:
                self._links[used, "used by"].append(claim.id)
            if claim.part_of:
                self._links[claim.part_of, "proof steps"].append(claim.id)
            if claim.repairs:
                self._links[claim.repairs.of, "repaired by"].append(claim.id)
            if claim.source and _is_a_statement(claim):
                self._ids_at[claim.source.paper, claim.source.place].append(claim.id)
                if number := numbered(claim):
                    self._parts[claim.source.paper, number] += 1
        self._statements = Counter(paper for paper, _ in self._parts)

    def links_to(self, id: str) -> dict[str, list[str]]:
        """List the claims that use this one, that are steps of its proof, and that repair it."""
        return {how: self._links.get((id, how), []) for how in ("used by", "proof steps", "repaired by")}

    def name(self, claim: Claim) -> str:
        """Name a claim after its parent or its place in the paper, or else by its title or its id."""
        parent = claim.repairs.parent if claim.repairs else self._claims.get(claim.use_of or claim.part_of or "")
        if parent:
            return self._name_after(parent, claim)
        source = claim.source
        if source is None:
            return claim.title or claim.id
        if source.excerpt or numbered(claim) or _LOCATED.fullmatch(source.place):
            return self._name_at(source, claim)
        return claim.title or source.place or claim.id

    def parts(self, claim: Claim) -> int:
        """Count the claims that make up the numbered statement that this one belongs to."""
        number = numbered(claim)
        return max(1, self._parts[claim.source.paper, number]) if claim.source and number else 1

    def statements_of(self, paper: Paper) -> int:
        """Count a paper's numbered statements: all if its source was read, and otherwise those that are declared."""
        return sum(excerpt.asserts for excerpt in paper.statements) if paper.files else self._statements[paper]

    def _name_after(self, parent: Claim, claim: Claim) -> str:
        parents_name = self.name(parent)
        if parents_name == parent.id:
            return claim.id
        name = f"{parents_name}, {_in_words(claim.id.removeprefix(f'{parent.id}.'))}"
        return f"{name} of its repair" if claim.use_of and not claim.repairs else name

    def _name_at(self, source: Source, claim: Claim) -> str:
        """Claims that share a place are told apart by the ends of their ids."""
        last_word = _in_words(claim.id.rpartition(".")[2])
        if claim.part_of:
            return f"{source.place}, {last_word}"
        ids = self._ids_at.get((source.paper, source.place), [])
        if len(ids) < 2:
            return source.place
        if source.excerpt and not source.excerpt.number:
            return f"{source.place} ({claim.title or last_word})"
        common = _BROKEN_WORD.sub("", os.path.commonprefix(ids))  # noqa: RUF071
        own = _in_words(claim.id.removeprefix(common).strip(".-"))
        return f"{source.place} ({own})" if own else source.place


def numbered(claim: Claim) -> str | None:
    """Name the numbered statement that a claim is, or is a part of, such as "Lemma 3"."""
    if not (claim.source and _is_a_statement(claim)):
        return None
    excerpt, paper = claim.source.excerpt, claim.source.paper
    if excerpt is None:
        match = _NUMBERED.match(claim.source.place)
        return match[0] if match else None
    if not (excerpt.asserts and paper and excerpt.stem in paper.stems):  # as a definition, or a labelled equation
        return None
    return excerpt.name if excerpt.number else f"{excerpt.name} ({excerpt.title or excerpt.stem})"


def _is_a_statement(claim: Claim) -> bool:
    return not (claim.repairs or claim.use_of or claim.part_of)


def _in_words(id: str) -> str:
    return id.replace("-", " ").replace(".", ", ")
