"""Where a line stands: what the blocks around it have fixed and supposed, and the lines before it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from auditor.logic.formulas import Formula
from auditor.logic.runs import W
from auditor.logic.sequents import Sequent
from auditor.proofs.language.known import Known
from auditor.proofs.language.outline import Block, Citation
from auditor.proofs.language.translation import Frame


class Supposed(NamedTuple):
    """A likely event that a block supposes. Its ``sequent`` still assumes the event's own premises about the run."""

    citation: Citation
    name: str
    values: dict[Formula, Formula]
    sequent: Sequent


@dataclass
class Scope:
    """``facts`` has what each earlier step shows, by its id. What is ``supposed`` goes to every line.

    ``blocks`` are those around the line, from the outermost in. ``defined`` has the needs of partial operations
    that have been looked at. A line that ``is_before_the_run`` may use nothing that rests on the run.
    A fact is ``absurd`` if it rests on a failing line and contradicts what is known. Anything would follow from it,
    so a line gets it only by naming it. ``verbatim`` says which matrices are definite; see `Hand`.
    """

    frame: Frame = field(default_factory=Frame)
    blocks: tuple[Block, ...] = ()
    supposed: tuple[Known, ...] = ()
    facts: dict[int, list[Known]] = field(default_factory=dict)
    defined: set[Formula] = field(default_factory=set)
    absurd: set[Known] = field(default_factory=set)
    is_before_the_run: bool = False
    events: tuple[Supposed, ...] = ()
    verbatim: dict[Formula, Sequent] = field(default_factory=dict)

    def inside(
        self, block: Block, fixed: Sequence[Formula], supposed: Sequence[Known], indices: Mapping[Formula, Formula]
    ) -> "Scope":
        frame = Frame(self.frame.fixed.union(fixed), {**self.frame.indices, **indices})
        blocks, known = (*self.blocks, block), (*self.supposed, *supposed)
        facts, defined, verbatim = dict(self.facts), set(self.defined), dict(self.verbatim)
        return Scope(frame, blocks, known, facts, defined, self.absurd, events=self.events, verbatim=verbatim)

    def with_indices(self, indices: Mapping[Formula, Formula]) -> "Scope":
        """The same scope, in which some symbols stand for these values."""
        return replace(self, frame=replace(self.frame, indices={**self.frame.indices, **indices}))

    @property
    def earlier(self) -> list[Known]:
        facts = dict.fromkeys(known for shown in self.facts.values() for known in shown)
        return self.usable(known for known in facts if known not in self.absurd)

    def usable(self, facts: Iterable[Known]) -> list[Known]:
        if not self.is_before_the_run:
            return list(facts)
        return [known for known in facts if all(W not in hypothesis.free for hypothesis in known.sequent.hypotheses)]
