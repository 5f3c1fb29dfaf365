"""What one pass over a paper finds: its statements, their proofs, and what each label names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from auditor.tex.source.expansion import REFERENCES, Expander
from auditor.tex.source.tokens import Token, Unread

_BACKGROUND = re.compile(
    "def|déf|assum|hypoth|condition|remar|note|notation|exam|exem|algo|solution|comment|convention|setting|case"
)


@dataclass(eq=False)
class Proof:
    """``nearest`` is the statement just before it. ``heading`` and ``text`` are what stands between the two, if any.

    ``doubt`` says why it may belong to another statement than the one that it was given to. ``sections`` has the
    labels of the headings above it, the nearest first. One with no environment was cut out of the tokens ``around``.
    It ``is_guessed`` if only the words about it tell where it stands, or whose it is.
    """

    start: Token
    title: list[Token]
    tokens: list[Token] = field(default_factory=list)
    nearest: "Passage | None" = None
    heading: list[Token] | None = None
    text: list[Token] = field(default_factory=list)
    doubt: str = ""
    sections: list[list[str]] = field(default_factory=list)
    around: list[Token] | None = None
    is_guessed: bool = False


@dataclass(eq=False)
class Passage:
    """A theorem-like statement, or else a display with a label.

    ``before`` is the running text since the last one, and ``after`` that up to the next.
    """

    heading: str
    start: Token
    number: list[Token] = field(default_factory=list)
    title: list[Token] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    body: list[Token] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)
    before: list[Token] = field(default_factory=list)
    after: list[Token] = field(default_factory=list)
    restatements: list["Passage"] = field(default_factory=list)
    end: Token | None = None
    damage: Unread | None = None

    @property
    def kind(self) -> str:
        return self.heading.lower()

    @property
    def asserts(self) -> bool:
        """A definition, an assumption or a remark does not."""
        return not _BACKGROUND.match(self.kind)

    @property
    def has_a_proof(self) -> bool:
        return any(passage.proofs for passage in (self, *self.restatements))


@dataclass
class Outline:
    """``numbers`` has what each label prints as, and ``homes`` the statement in which it stands.

    ``printed`` has the tokens of the whole paper in their order, with its macros expanded. ``stray_proofs`` belong to
    no statement.
    """

    expander: Expander
    paths: list[Path]
    title: list[Token] = field(default_factory=list)
    statements: list[Passage] = field(default_factory=list)
    displays: dict[str, Passage] = field(default_factory=dict)
    numbers: dict[str, list[Token]] = field(default_factory=dict)
    homes: dict[str, Passage] = field(default_factory=dict)
    remarks: list[Unread] = field(default_factory=list)
    stray_proofs: list[Proof] = field(default_factory=list)
    printed: list[Token] = field(default_factory=list, repr=False)
    _uses: dict[Passage, list[Passage]] = field(default_factory=dict, repr=False)

    @property
    def unread(self) -> list[str]:
        """A message for each part of the source that could not be read."""
        return list(dict.fromkeys(map(str, self.expander.problems)))

    @property
    def problems(self) -> list[str]:
        return [*self.unread, *dict.fromkeys(map(str, self.remarks))]

    def cited_in(self, tokens: Sequence[Token]) -> list[Passage]:
        labels = (each.inside(*REFERENCES) for each in tokens)
        return list(dict.fromkeys(self.homes[label] for label in labels if label in self.homes))

    def uses(self, statement: Passage) -> list[Passage]:
        """The statements that its proofs cite."""
        if statement not in self._uses:
            cited = self.cited_in([token for proof in statement.proofs for token in proof.tokens])
            self._uses[statement] = [each for each in cited if each is not statement]
        return self._uses[statement]

    def supports(self, statement: Passage) -> list[Passage]:
        """The statements that it rests on directly: those that its proof cites, and those that repeat it."""
        return list(dict.fromkeys([*self.uses(statement), *statement.restatements]))
