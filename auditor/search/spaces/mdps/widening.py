"""A domain that also holds instances which break a premise. A claim's own domain is often built to meet them all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property

from auditor.claims.domain import Domain
from auditor.mdp import families, recipes
from auditor.mdp.draws import Draw
from auditor.mdp.model import MDP
from auditor.numbers.arithmetic import BALLS
from auditor.replay.exact_runs import tables_of
from auditor.search.evidence import Job
from auditor.search.hooks import Numbers
from auditor.search.spaces.mdps import moves
from auditor.search.spaces.mdps.changes import retuned
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.instance import DYNAMICS, EPISODES, Instance
from auditor.theory.problem import Problem

_REWARDS = frozenset(symbol.term for symbol in (q.reward, q.least_reward, q.largest_reward))


def _any_small_mdp(draw: Draw) -> MDP:
    """Unlike the usual recipes, this one may have a single action."""
    n_states, n_actions, horizon = draw(1, 3), draw(1, 3), draw(1, 3)
    return families.random_mdp(draw, n_states, n_actions, horizon, support=draw(1, n_states), noisy=bool(draw(0, 1)))


UNUSUAL_MDPS = (_any_small_mdp, recipes.rare_events)


@dataclass(frozen=True, eq=False)
class Widened(Domain):
    """In this domain, whatever the ``premise`` reads may change.

    The parameters in ``held`` keep their values, and with ``holds_mdp`` so does the MDP.
    """

    premise: Term = canonical.TRUE
    held: frozenset[str] = frozenset()
    holds_mdp: bool = False

    @cached_property
    def _read(self) -> list[Term]:
        return canonical.inputs_of(self.premise)

    @property
    def frees_mdp(self) -> bool:
        return not (self.holds_mdp or DYNAMICS.isdisjoint(self._read))

    def numbers_read(self, job: Job, instance: Instance) -> list[Sequence[Numbers]]:
        """List the numbers that the premise reads and that may change, with those of all pairs as one group."""
        own_mdps = [mdp for mdp in self.mdps if isinstance(mdp, MDP) and self.holds_mdp]
        offered = [
            *(moves.numbers_of(job, instance, symbol) for symbol in job.problem.free_inputs),
            *job.hooks.numbers(instance, own_mdps),
        ]
        if job.problem.space.has_agent:  # a given trajectory has a length of its own
            offered.append(_length(job, instance))
        groups: list[Sequence[Numbers]] = [
            [numbers]
            for numbers in offered
            if numbers.symbol in self._read and numbers.symbol.value.name not in self.held
        ]
        if self.frees_mdp and not _REWARDS.isdisjoint(self._read):
            groups.append(list(moves.numbers_of_mdp(job, instance)))
        return groups

    def bounds(self, problem: Problem, instance: Instance) -> list[Fraction]:
        """Give the values of those sides of the premise's comparisons that are one number."""
        comparisons = (term for term in canonical.walk(self.premise) if term.op in ("lt", "le", "eq"))
        tables = tables_of(BALLS, problem, instance)
        sides = (side for comparison in comparisons for side in comparison.args if not side.axes)
        values = (float(BALLS.floats(tables.series(side))[0]) for side in sides)
        return [Fraction(f"{value:.3g}") for value in values if math.isfinite(value)]


def widened(domain: Domain, premise: Term, held: frozenset[str], *, holds_mdp: bool) -> Widened:
    own = {field.name: getattr(domain, field.name) for field in fields(Domain)}
    return Widened(**own, premise=premise, held=held, holds_mdp=holds_mdp).but(distant=())


def _length(job: Job, instance: Instance) -> Numbers:
    """A run may get shorter, but no longer than the budget allows."""
    longest = Fraction(instance.episodes)

    def put(values: Sequence[Fraction]) -> Instance:
        return retuned(job, instance, {EPISODES: min(max(values[0], Fraction(1)), longest)})

    return Numbers(q.episodes.term, [longest], put)
