"""The record of a proof that is being checked: its lines as they were typed, and the names of its facts."""

from collections.abc import Iterable, Sequence

from auditor.claims.claim import Claim
from auditor.claims.typesetting import as_printed, typeset
from auditor.logic.formulas import Formula
from auditor.logic.sequents import Sequent
from auditor.proofs.language.closing import facts_used
from auditor.proofs.language.known import Known
from auditor.tactics.lines import ProofLine
from auditor.terms.expressions import Expression
from auditor.theory.conditions import Statement


class Transcript:
    """``lines`` has those that were written so far."""

    def __init__(self, claim: Claim) -> None:
        self.lines: list[ProofLine] = []
        self.claim = claim
        self._names: dict[Sequent | Formula, str] = {}
        self._texts: dict[str, str] = {}

    def named(self, facts: Iterable[Known]) -> list[Known]:
        """Note the names of some facts, so that a later line can say that it used them."""
        facts = list(facts)
        for known in facts:
            is_assumed = known.sequent.origin[0] == "assume"
            self._names.setdefault(known.sequent.conclusion if is_assumed else known.sequent, known.name)
        return facts

    def used_by(self, shown: Sequent) -> list[str]:
        """The names of the facts from which a sequent was derived."""
        return facts_used(shown, self._names)

    def write(self, word: str, statements: Sequence[Statement], depth: int, shown: Iterable[Sequent] = ()) -> str:
        """Add a numbered line, with the facts from which it was ``shown``. Returns the name by which it is cited."""
        number = 1 + sum(line.number is not None for line in self.lines)
        text, latex = typeset(self.claim, statements)
        by = list(dict.fromkeys(name for sequent in shown for name in self.used_by(sequent)))
        self.lines.append(ProofLine(text=text, latex=latex, by=by, word=word, number=number, depth=depth))
        self._texts[f"({number})"] = text
        return f"({number})"

    def write_event(self, statements: Sequence[Statement], allowance: Expression, depth: int, source: str) -> str:
        """Add the line that supposes a likely event. Returns the name by which it is cited."""
        name = self.write(f"Except with probability {as_printed(self.claim, allowance)},", statements, depth)
        self.lines[-1].by = [source]
        return name

    def head(self, word: str, relations: Sequence[Expression], depth: int) -> None:
        """Add the heading of a block."""
        text, latex = typeset(self.claim, [Statement(relation) for relation in relations])
        self.lines.append(ProofLine(text=text, latex=latex, word=word, depth=depth))

    def spelled(self, name: str) -> str:
        """What the fact of this name states, if it is a line. Any other name says so itself."""
        return self._texts.get(name, name)
