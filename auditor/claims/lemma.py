"""A lemma: a statement that any proof may cite, and that is not audited by itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from auditor.claims.claim import Claim
from auditor.claims.declaration import Event
from auditor.claims.keywords import fields_of
from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.expressions import Expr, Expression, as_number
from auditor.theory.agent import Agent
from auditor.theory.conditions import statements_of
from auditor.theory.laws import sample_counts, sample_size


@dataclass(frozen=True, eq=False)
class Lemma(Claim):
    """Its id is its name in Python. It is proved when it is first cited, by its `proof` or else automatically."""

    defaults: Mapping[Expression, Expression] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"{self.id}: {self.statement}"

    @property
    def statement(self) -> str:
        stated = " and ".join(str(statement.implication) for statement in self.statements)
        if self.allowance is not None:
            stated += f", except with probability {self.allowance}"
        if self.quantifier.bounds_a_mean:
            stated += ", in the mean"
        premises = ", ".join(str(premise.implication) for premise in self.assumptions)
        return f"{stated}, given {premises}" if premises else stated


def lemma(
    name: str,
    title: str,
    *,
    holds: Expr = None,
    measured: Expr = None,
    at_most: Expr = None,
    given: Expr = (),
    agent: Agent | None = None,
    under: Event | None = None,
    layered: bool = False,
    allowance: Expr = None,
    defaults: Mapping[Expr, Expr] | None = None,
) -> Lemma:
    """State a lemma. What it mentions decides whether it is about numbers, samples, an MDP or a run.

    Parameters
    ----------
    title
        The words by which it is searched.
    measured, at_most
        In the place of ``holds``, a bound on a mean over runs, as in `in_expectation`.
    given
        Its premises. One about tables holds in every episode and cell.
    agent, under
        The agent whose V and Q it speaks of, and an event that it supposes.
    layered
        Whether it is only about layered MDPs. A lemma with an agent takes that from the agent.
    allowance
        With this, it fails with at most that probability. A premise that depends on the run need only hold in the run
        at hand.
    defaults
        Values of some symbols, for where a citation gives none.
    """
    fields: dict[str, Any] = {"assumptions": given, "event": under}
    fields |= {"agents": agent} if agent else {"layered": layered}
    if allowance is not None:
        fields["allowance"] = as_number(allowance)
    if holds is not None and measured is None and at_most is None:
        kind = _kind([holds, given], has_an_agent=agent is not None, may_fail=allowance is not None)
    elif measured is not None and at_most is not None and holds is None and under is None and allowance is None:
        kind, holds = "in_expectation", as_number(measured) <= at_most
    else:
        raise DeclarationError("a lemma has `holds`, or else `measured` and `at_most` with no event and no allowance")
    values = {symbol: as_number(value) for symbol, value in (defaults or {}).items()}
    return Lemma(name, kind, **fields_of(kind, holds, {"title": title}, **fields), defaults=values)


def _kind(relations: Expr, *, has_an_agent: bool, may_fail: bool) -> str:
    terms = list(canonical.walk(*(statement.implication.term for statement in statements_of(relations))))
    axes = canonical.axes_of(terms)
    if sample_size.term in terms or sample_counts.term in terms:
        return "concentration"
    if may_fail:
        return "high_probability"
    if has_an_agent:
        return "invariant"
    if axes & Axis.EPISODE:
        return "sequence"
    return "structural" if axes & CELL & ~Axis.SUCCESSOR else "inequality"
