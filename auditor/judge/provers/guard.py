"""A guard on the translation behind a certificate: what the proof took as known must be true on real runs.

Each polynomial is turned back into a term, with every atom replaced by what it stands for.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from auditor.claims.domain import Domain
from auditor.mdp.draws import seeded
from auditor.mdp.model import MDP
from auditor.mdp.resizing import cells_of
from auditor.notes import note
from auditor.numbers.arithmetic import FLOATS, YES
from auditor.oracles.bellman import BellmanStep
from auditor.oracles.certificate import CheckedCase
from auditor.replay.exact_runs import tables_of, unmet_assumption
from auditor.replay.runner import NotPlayed, Runner
from auditor.replay.tables import Tables
from auditor.search.evidence import Contradiction, Evidence, Job
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.simulate.block import Block
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition, all_of, parts_of

# Of so many instances drawn, the guard runs those with the longest horizons.
DRAWS = 40
INSTANCES = 4
EPISODES = 1500
# Steps times transitions. The proof is about every MDP, so a small one tests its translation as well as a large one.
LARGEST_SIZE = 500
# Far above rounding, even under a square root, and far below what a wrong sign or index would give.
GROSS_EXCESS = 1e-5


def monitor_premises(job: Job, cases: Sequence[CheckedCase]) -> Evidence:
    """Count the cases that real runs reach. A premise that fails in one of them is a `Contradiction`."""
    inside_the_event = all_of(
        canonical.over_cells("max", canonical.where(part.violated, 1, 0)) <= 0 for part in job.problem.event
    )
    watched = [_taken_as_known(case, inside_the_event) for case in cases]
    reached: set[int] = set()
    for tables in _real_tables(job, parts_of(condition for conditions in watched for condition in conditions)):
        for step in range(tables.instance.mdp.horizon):
            for number, conditions in enumerate(watched):
                if (tables.at(conditions[0].guard, step) == YES).any():
                    reached.add(number)
                    for condition in conditions:
                        _confirm(tables, step, condition)
    return Evidence(notes=[note("guarded", reached=len(reached))])


def _taken_as_known(case: CheckedCase, inside_the_event: Term) -> list[Condition]:
    """Give the translation of a case's goal, and its premises. They share one guard, which says where the case is."""
    step = case.translation
    assert isinstance(step, BellmanStep)
    assert step.goal
    branches = (relation if is_taken else ~relation for relation, is_taken in step.made.items())
    guard = all_of([inside_the_event, step.action_condition, *branches])
    scale = canonical.multiply(map(step.meaning, step.goal.bottom))
    known = [Condition(step.meaning(step.goal.top), "eq", (case.goal.right - case.goal.left) * scale, guard)]
    for premise, source in step.premises.items():
        names = (f"a premise from {source}", str(premise))
        known.append(Condition(canonical.term(0), "le", step.meaning(premise), guard, None, names))
    return known


def _confirm(tables: Tables, step: int, condition: Condition) -> None:
    if any(part.op == "floor" for part in canonical.walk(condition.excess)):
        return  # rounding can move a floor by a whole unit
    terms = condition.guard, condition.excess, condition.size
    guard, excess, size = (tables.among(canonical.axes_of(terms), term, step) for term in terms)
    if np.any((guard == YES) & (excess > GROSS_EXCESS * (1 + size))):
        what = "the translation of its goal" if condition.comparison == "eq" else ", ".join(condition.names)
        raise Contradiction(f"a proof rests on {what}, which fails with {tables.instance.describe()}")


def _real_tables(job: Job, needed: list[Term]) -> Iterator[Tables]:
    """Give the tables of the first and the last episodes of a few runs, or of a few MDPs if there is no agent."""
    problem = job.problem
    small = [mdp for mdp in job.claim.domain.mdps if not isinstance(mdp, MDP) or cells_of(mdp) <= LARGEST_SIZE]
    space = MdpSpace(job.on(job.claim.domain.but(mdps=small or Domain().mdps)), EPISODES)
    drawn = (space.draw(seeded(seed)) for seed in job.seeds("guard", DRAWS))
    instances = [instance for instance in drawn if not unmet_assumption(problem, instance)]
    for instance in sorted(instances, key=lambda instance: -instance.mdp.horizon)[:INSTANCES]:
        static = tables_of(FLOATS, problem, instance)
        if problem.plan is None:
            yield static
            continue
        history = Block(problem.plan, static.instance, [], [job.seed("guard")]).record(EPISODES)
        runner = Runner(problem.plan, static.instance, history, job.seed("guard"))
        with suppress(NotPlayed):  # two float arithmetics can part at a near tie
            batches = runner.batches(FLOATS, needed)
            yield from [next(batches), *deque(batches, maxlen=1)]
