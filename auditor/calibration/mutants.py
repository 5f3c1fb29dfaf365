"""Mutation operators on declared agents, and what the audit makes of each mutant."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Literal, TypeAlias

import sympy

from auditor.claims.claim import Claim
from auditor.methods.evidence import Budget, Job
from auditor.methods.selection import prove, refute
from auditor.terms.notation import Expr, Notation, Opaque, expression, to_text
from auditor.terms.symbols import sqrt
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.operators import per_visit

Fate: TypeAlias = Literal["refuted", "lost proof", "harmless"]

SHRINKINGS = (Fraction(9, 10), Fraction(1, 2), Fraction(0))


def mutants(agent: Agent) -> dict[str, Agent]:
    """Distinct variants, each with one mistake."""
    distinct = {agent.plan: ("", agent)}
    for name, changes in _mutations(agent):
        mutant = agent.but(**changes)
        mutant = mutant.but(constants={c: v for c, v in agent.constants.items() if mutant.q_formula.has(c)})
        distinct.setdefault(mutant.plan, (name, mutant))
    return dict(list(distinct.values())[1:])


def fate(mutant: Agent, claims: list[Claim], budget: Budget) -> Fate:
    """``claims`` are those that are proved for the sound agent. Their events stay as printed."""
    mutated = [replace(claim, agents=(mutant,)) for claim in claims]
    jobs = [Job(claim, claim.problems[0], replace(budget, controls=False)) for claim in mutated]
    unproved = [job for job in jobs if not prove(job)]
    return "refuted" if any(map(refute, unproved)) else "lost proof" if unproved else "harmless"


def _mutations(agent: Agent) -> Iterator[tuple[str, dict[str, Expr]]]:
    bonus = expression(agent.bonus)
    for factor in SHRINKINGS:
        yield f"the bonus times {factor}", {"bonus": bonus * factor}
    for total in _sums(bonus):
        for term in total.args:
            yield f"the term {to_text(term)} dropped", {"bonus": bonus.xreplace({total: total - term})}
    yield "1/N^2 for 1/N, and so N for sqrt(N)", {"bonus": bonus.xreplace({per_visit: per_visit**2})}
    yield "1/sqrt(N) for 1/N", {"bonus": bonus.xreplace({per_visit: sqrt(per_visit)})}
    yield "the factor H dropped from the bonus", {"bonus": bonus.xreplace({q.horizon - q.step: 1, q.horizon: 1})}
    yield "the reward dropped", {"reward": 0}
    yield "the cap halved", {"cap": expression(agent.cap) / 2}
    yield "the cap one step short", {"cap": q.horizon - q.step - 1}
    yield "the bonus of the next step", {"bonus": bonus.xreplace({q.step: q.step + 1})}
    yield "0 at unvisited pairs", {"unvisited": 0}
    for factor in SHRINKINGS[:2] if agent.projection is not None else ():
        yield f"the projection times {factor}", {"projection": expression(agent.projection) * factor}


def _sums(formula: Expr) -> Iterator[Expr]:
    """Those that a reader of the formula sees, outside any logarithm or index."""
    if isinstance(formula, Notation):
        for part in formula.operands or [formula.definition]:
            yield from _sums(part)
    elif formula.is_Add and formula.has(per_visit):
        yield formula
    elif not isinstance(formula, Opaque | sympy.log):
        for part in formula.args:
            yield from _sums(part)
