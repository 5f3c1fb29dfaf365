"""A lemma of the library: a claim that any proof may cite, and that prints as its statement."""

from dataclasses import dataclass

from auditor.claims.claim import Claim
from auditor.claims.keywords import fields_of
from auditor.terms.expressions import Expr


@dataclass(frozen=True, eq=False)
class Lemma(Claim):
    """Its id is its name in Python. It is proved when it is first cited, by its `proof` or else automatically."""

    def __repr__(self) -> str:
        return f"{self.id}: {self.statement}"

    @property
    def statement(self) -> str:
        stated = " and ".join(str(statement.implication) for statement in self.statements)
        premises = ", ".join(str(premise.implication) for premise in self.assumptions)
        return f"{stated}, given {premises}" if premises else stated


def lemma(name: str, title: str, *, holds: Expr, given: Expr = ()) -> Lemma:
    """State a lemma about numbers, families or distributions. The ``title`` has the words by which it is searched."""
    return Lemma(name, "inequality", **fields_of("inequality", holds, {"title": title}, assumptions=given))
