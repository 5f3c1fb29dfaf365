"""Making the record of a paper from its survey and the decisions of its lines."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from auditor.project.papers.coverage import omissions_of
from auditor.project.papers.deciding import Outcome
from auditor.project.papers.gaps import Reliances
from auditor.project.papers.records import CheckedPaper, Gap, Line, PassedOver, Statement, Stretch
from auditor.project.papers.sources import Source
from auditor.tex.excerpts import as_text, digest_of, runs_of
from auditor.tex.lines.quoting import as_typed
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.results import Use
from auditor.tex.lines.survey import Survey, label_of
from auditor.tex.source.passages import Passage
from auditor.tex.source.tokens import Token

# More of a source line than this is not kept.
LONGEST_QUOTATION = 400


class Recorder:
    """The survey lists each proof after its statement. The record has the order of the source."""

    def __init__(self, source: Source, survey: Survey, outcomes: Mapping[Relation, Outcome]) -> None:
        self._source, self._survey, self._outcomes = source, survey, outcomes
        self._outline, self._reliances = survey.outline, Reliances(survey, outcomes)
        self._positions = {(token.file, token.offset): place for place, token in enumerate(survey.outline.printed)}
        # Many lines use one fact, and many statements rest on one gap.
        self._as_typed, self._name_of, self._gap = cache(as_typed), cache(source.name_of), cache(self._gap_at)
        in_order = sorted(survey.lines, key=lambda line: self._position(line.at))
        self._indices = {line: index for index, line in enumerate(in_order)}

    def record(self) -> CheckedPaper:
        omissions = sorted(omissions_of(self._survey), key=lambda omission: self._position(omission.at))
        stray = {proof.start for proof in self._outline.stray_proofs}  # they are among the omissions
        remarks = [str(remark) for remark in self._outline.remarks if remark.at not in stray]
        return CheckedPaper(
            main=self._source.name_of(self._source.main.name),
            title=as_text(self._outline.title, self._outline),
            lines=[self._line(line) for line in self._indices],
            statements=[self._statement(statement) for statement in self._outline.statements],
            passed_over=[PassedOver(kind=kind, why=why, **self._place(at)) for kind, at, why in omissions],
            missing=[self._source.plainly(message) for message in self._outline.unread],
            remarks=list(dict.fromkeys([*self._survey.passed_over, *remarks])),
        )

    def _position(self, token: Token) -> int:
        return self._positions.get(token.place_in_file, len(self._outline.printed))

    def _place(self, token: Token) -> dict[str, Any]:
        return {"file": self._name_of(token.file.name), "line": token.file.line(token.offset)}

    def _line(self, line: Relation) -> Line:
        answer, used = self._outcomes[line]
        uses = [
            Use(tex=self._as_typed(relation), read_as=use.tex, **self._place(relation.at)) if relation else use
            for use, relation in zip(answer.decision.uses, used, strict=True)
        ]
        return Line(
            **self._place(line.at),
            **answer.decision.model_dump(exclude={"uses"}),
            uses=uses,
            tex=self._as_typed(line),
            read_as=line.tex,
            statement=_label(line),
            in_proof=line.in_proof,
            displayed=line.is_displayed,
            typed=line.at.file.lines(line.at.offset, line.at.offset)[0].strip()[:LONGEST_QUOTATION],
            accepted=line.is_accepted,
            stopped=answer.stopped,
        )

    def _statement(self, statement: Passage) -> Statement:
        lines = [line for line in self._survey.within[statement] if not line.is_a_caption]
        stated = [line for line in lines if not line.in_proof]
        proving = [line for line in lines if line.in_proof]
        return Statement(
            **self._place(statement.start),
            label=label_of(statement),
            identity=statement.labels[0] if statement.labels else digest_of(statement),
            name=f"{statement.heading} {as_text(statement.number, self._outline)}".strip(),
            title=as_text(statement.title, self._outline),
            asserts=statement.asserts,
            has_proof=statement.has_a_proof,
            reached=self._reliances.is_reached(statement),
            rests_on=[self._gap(relation) for relation in self._reliances.gaps_under(statement)],
            lines=sorted(self._indices[line] for line in lines),
            body=self._typeset([statement.body], stated)[0],
            proofs=self._typeset([proof.tokens for proof in statement.proofs], proving),
        )

    def _gap_at(self, relation: Relation) -> Gap:
        return Gap(
            **self._place(relation.at),
            tex=self._as_typed(relation),
            read_as=relation.tex,
            statement=_label(relation),
            status=self._reliances.status_of(relation),
            index=self._indices.get(relation),
        )

    def _typeset(self, passages: Sequence[Sequence[Token]], lines: Sequence[Relation]) -> list[list[Stretch]]:
        """Each line goes to the formula that has its sign. One that no formula has becomes a display at the end."""
        waiting = defaultdict(list)
        for line in lines:
            waiting[line.at.place_in_file].append(line)
        found: list[list[Stretch]] = []
        for passage in passages:
            found.append([])
            for run, tokens in runs_of(passage, self._outline):
                is_a_formula = run.kind in ("inline", "display")
                own = [line for token in tokens if is_a_formula for line in waiting.pop(token.place_in_file, ())]
                found[-1].append(Stretch(kind=run.kind, text=run.text, lines=[self._indices[line] for line in own]))
        for line in (line for left_over in waiting.values() for line in left_over):
            found[-1].append(Stretch(kind="display", text=line.tex, lines=[self._indices[line]]))
        return found


def _label(relation: Relation) -> str | None:
    return label_of(relation.passage) if relation.passage else None
