"""Whether a proof reaches its statement, and which lines that do not follow the statement rests on."""

from collections.abc import Iterator, Mapping

from auditor.project.papers.deciding import Outcome
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.results import Status
from auditor.tex.lines.survey import Survey
from auditor.tex.source.passages import Passage


class Reliances:
    """What the statements of a checked paper rest on."""

    def __init__(self, survey: Survey, outcomes: Mapping[Relation, Outcome]) -> None:
        self._survey, self._outcomes = survey, outcomes

    def status_of(self, relation: Relation) -> Status:
        """What the running text asserts is not checked, and so it is open. A bound on one name is its setting."""
        if relation in self._outcomes:
            return self._outcomes[relation].answer.decision.status
        return "open" if relation.role == "obligation" and len(relation.heads) > 1 else "given"

    def is_reached(self, statement: Passage) -> bool:
        conclusions = self._conclusions(statement)
        return bool(conclusions) and all(self.status_of(line) == "follows" for line in conclusions)

    def gaps_under(self, statement: Passage) -> list[Relation]:
        """The relations that it rests on, and that neither follow nor are given. Its conclusions are not among them."""
        conclusions = self._conclusions(statement)
        seen: set[Relation | Passage] = set()
        waiting: list[Relation | Passage] = [*conclusions] or [statement]
        while waiting:
            if (part := waiting.pop()) not in seen:
                seen.add(part)
                waiting += self._under(part)
        relations = (part for part in seen if isinstance(part, Relation) and part not in conclusions)
        gaps = (relation for relation in relations if self.status_of(relation) not in ("follows", "given"))
        return sorted(gaps, key=lambda relation: relation.order)

    def _under(self, part: Relation | Passage) -> Iterator[Relation | Passage]:
        """A line rests on its uses. A conclusion that does not follow may need its whole proof, and what that cites."""
        if isinstance(part, Passage):
            yield from (line for line in self._survey.within[part] if line.in_proof)
            for cited in self._survey.outline.supports(part):
                yield from self._conclusions(cited) or (cited,)
        elif part in self._outcomes:
            yield from filter(None, self._outcomes[part].used)
            if part.passage and not part.in_proof and self.status_of(part) not in ("follows", "given"):
                yield part.passage

    def _conclusions(self, statement: Passage) -> list[Relation]:
        return [line for line in self._survey.within[statement] if not line.in_proof and line.role == "obligation"]
