"""Mutation operators on declared agents, and what the audit makes of each mutant."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Final, Literal, TypeAlias

from auditor.claims.claim import Claim
from auditor.claims.domain import Domain
from auditor.judge.jobs import job_for
from auditor.judge.strategies import prove, refute
from auditor.search.evidence import Budget
from auditor.terms.expressions import Expr, Expression, expression, substituted
from auditor.terms.functions import sqrt
from auditor.terms.notation import to_text
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.definitions import per_visit

Fate: TypeAlias = Literal["refuted", "lost proof", "harmless"]

LOST_PROOF: Final = "lost proof"
HARMLESS: Final = "harmless"

SHRINKINGS = (Fraction(9, 10), Fraction(1, 2))


def mutants(agent: Agent) -> dict[str, Agent]:
    """The distinct variants of an agent, each with one mistake, by what that is."""
    found = {}
    seen = {agent.plan}
    for name, changes in _mutations(agent):
        mutant = agent.but(**changes)
        used = {constant: value for constant, value in agent.constants.items() if mutant.q_formula.mentions(constant)}
        mutant = mutant.but(constants=used)
        if mutant.plan not in seen:
            seen.add(mutant.plan)
            found[name] = mutant
    return found


def fate(mutant: Agent, claims: list[Claim], budget: Budget) -> Fate:
    """Audit the claims that are proved for the sound agent, with the mutant in its place. Their events stay as printed.

    A written proof is about the sound agent alone, so its loss says nothing. Its claim is only searched.
    """
    mutated = [replace(claim, agents=(mutant,)) for claim in claims]
    jobs = [job_for(claim, claim.problems[0], replace(budget, controls=False)) for claim in mutated]
    unproved = [job for job in jobs if not job.claim.proofs and not prove(job)]
    written = [job for job in jobs if job.claim.proofs and job.claim.headline]
    anywhere = [job.on(Domain(values=job.claim.domain.values)) for job in unproved]
    if any(map(refute, [*unproved, *written, *anywhere])):
        return "refuted"
    return LOST_PROOF if unproved else HARMLESS


def _mutations(agent: Agent) -> Iterator[tuple[str, dict[str, Expr]]]:
    """Each mistake in words, with the fields of the agent that it changes."""
    bonus = expression(agent.bonus)
    for factor in (*SHRINKINGS, Fraction(0)):
        yield f"the bonus times {factor}", {"bonus": bonus * factor}
    for total in _sums(bonus):
        for term in total.args:
            rest = sum(other for other in total.args if other is not term)
            yield f"the term {to_text(term)} dropped", {"bonus": bonus.subs({total: rest})}
    yield "1/N^2 for 1/N, and so N for sqrt(N)", {"bonus": bonus.subs({per_visit: per_visit**2})}
    yield "1/sqrt(N) for 1/N", {"bonus": bonus.subs({per_visit: sqrt(per_visit)})}
    yield "the factor H dropped from the bonus", {"bonus": bonus.subs({q.horizon - q.step: 1, q.horizon: 1})}
    yield "the reward dropped", {"reward": 0}
    yield "the cap halved", {"cap": expression(agent.cap) / 2}
    yield "the cap one step short", {"cap": q.horizon - q.step - 1}
    yield "the bonus of the next step", {"bonus": substituted(bonus, {q.step: q.step + 1})}
    yield "0 at unvisited pairs", {"unvisited": 0}
    if agent.projection is not None:
        for factor in SHRINKINGS:
            yield f"the projection times {factor}", {"projection": expression(agent.projection) * factor}


def _sums(formula: Expression) -> Iterator[Expression]:
    """The sums with a count in them that a reader of the formula sees, outside any logarithm."""
    if formula.op == "add" and formula.mentions(per_visit):
        yield formula
    elif formula.op != "log":
        operands = formula.args[1:] if formula.op == "definition" else ()
        for part in operands or formula.args:
            yield from _sums(part)
