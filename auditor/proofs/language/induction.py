"""The principle of induction, over any range of integers and in either direction."""

from collections.abc import Sequence
from dataclasses import dataclass

from auditor.logic.formulas import Formula, abstracted, conjunction, substitution, variable
from auditor.logic.sequents import Sequent, arithmetic, axiom, generalise, instantiate, specialise
from auditor.logic.sorts import INTEGER

_DISTANCE = variable("distance", INTEGER, "induction")


@dataclass(frozen=True)
class Course:
    """The values of an ``index``: from ``start`` to ``end``, if there is one, in steps of ``direction``."""

    index: Formula
    direction: int
    start: Formula
    end: Formula | None

    def bounds(self, skipped: int = 0) -> list[Formula]:
        """That the index has one of its values, apart from so many first ones."""
        begun = (self.index - self.start) * self.direction >= skipped
        return [begun] if self.end is None else [begun, (self.end - self.index) * self.direction >= 0]

    def at(self, value: Formula, statement: Formula) -> Formula:
        return substitution({self.index: value})(statement)

    def before(self, statement: Formula) -> Formula:
        """The statement at the value before the index."""
        return self.at(self.index - self.direction, statement)

    def concluded(self, statement: Formula, base: Sequence[Sequent], steps: Sequence[Sequent]) -> Sequent:
        """Derive that the bounds imply the statement.

        ``base`` shows the statement at the start. Each of the ``steps`` is about all values of the index, and together
        they show the statement at any later one from that at the one before.
        """
        reached = self.start + self.direction * _DISTANCE
        whole = conjunction(self.bounds()) >> statement
        holds = abstracted([_DISTANCE], self.at(reached, whole))
        following = [specialise(step, [reached + self.direction]) for step in steps]
        onward = arithmetic(((_DISTANCE >= 0) & holds(_DISTANCE)) >> holds(_DISTANCE + 1), following, False)
        principle = axiom("induction")
        named = {free.value[0]: free for free in principle.conclusion.free}
        values = {named["holds"]: holds, named["n"]: (self.index - self.start) * self.direction}
        return arithmetic(whole, [instantiate(principle, values), *base, generalise(onward, [_DISTANCE])], False)
