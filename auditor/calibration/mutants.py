"""Mutation operators on declared agents, and what the audit makes of each mutant."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Literal, TypeAlias

from auditor.claims.claim import Claim
from auditor.claims.domain import Domain
from auditor.judge.strategies import prove, refute
from auditor.search.evidence import Budget, Job
from auditor.terms.expressions import Expr, Expression, expression, substituted
from auditor.terms.functions import sqrt
from auditor.terms.notation import to_text
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.definitions import per_visit

Fate: TypeAlias = Literal["refuted", "lost proof", "harmless"]

SHRINKINGS = (Fraction(9, 10), Fraction(1, 2), Fraction(0))


def mutants(agent: Agent) -> dict[str, Agent]:
    """Distinct variants, each with one mistake."""
    distinct = {agent.plan: ("", agent)}
    for name, changes in _mutations(agent):
        mutant = agent.but(**changes)
        mutant = mutant.but(constants={c: v for c, v in agent.constants.items() if mutant.q_formula.mentions(c)})
        distinct.setdefault(mutant.plan, (name, mutant))
    return dict(list(distinct.values())[1:])


def fate(mutant: Agent, claims: list[Claim], budget: Budget) -> Fate:
    """``claims`` are those that are proved for the sound agent. Their events stay as printed.

    A written proof is about that agent alone, so its loss says nothing. Its claim is only searched.
    """
    mutated = [replace(claim, agents=(mutant,)) for claim in claims]
    jobs = [Job(claim, claim.problems[0], replace(budget, controls=False)) for claim in mutated]
    unproved = [job for job in jobs if not job.claim.proofs and not prove(job)]
    written = [job for job in jobs if job.claim.proofs and job.claim.headline]
    anywhere = [
        replace(job, claim=replace(job.claim, domain=Domain(values=job.claim.domain.values))) for job in unproved
    ]
    return "refuted" if any(map(refute, [*unproved, *written, *anywhere])) else "lost proof" if unproved else "harmless"


def _mutations(agent: Agent) -> Iterator[tuple[str, dict[str, Expr]]]:
    bonus = expression(agent.bonus)
    for factor in SHRINKINGS:
        yield f"the bonus times {factor}", {"bonus": bonus * factor}
    for total in _sums(bonus):
        for term in total.args:
            yield (
                f"the term {to_text(term)} dropped",
                {"bonus": bonus.subs({total: sum(each for each in total.args if each is not term)})},
            )
    yield "1/N^2 for 1/N, and so N for sqrt(N)", {"bonus": bonus.subs({per_visit: per_visit**2})}
    yield "1/sqrt(N) for 1/N", {"bonus": bonus.subs({per_visit: sqrt(per_visit)})}
    yield "the factor H dropped from the bonus", {"bonus": bonus.subs({q.horizon - q.step: 1, q.horizon: 1})}
    yield "the reward dropped", {"reward": 0}
    yield "the cap halved", {"cap": expression(agent.cap) / 2}
    yield "the cap one step short", {"cap": q.horizon - q.step - 1}
    yield "the bonus of the next step", {"bonus": substituted(bonus, {q.step: q.step + 1})}
    yield "0 at unvisited pairs", {"unvisited": 0}
    for factor in SHRINKINGS[:2] if agent.projection is not None else ():
        yield f"the projection times {factor}", {"projection": expression(agent.projection) * factor}


def _sums(formula: Expression) -> Iterator[Expression]:
    """Those that a reader of the formula sees, outside any logarithm."""
    if formula.op == "add" and formula.mentions(per_visit):
        yield formula
    elif formula.op != "log":
        for part in (formula.op == "definition" and formula.args[1:]) or formula.args:
            yield from _sums(part)
