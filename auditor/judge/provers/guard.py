"""A guard on the translation: what a proof took as known must be true on real runs.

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
from auditor.numbers.arithmetic import FLOATS, YES
from auditor.oracles.bellman import BellmanStep
from auditor.oracles.certificate import CheckedCase
from auditor.replay.exact_runs import tables_of, unmet_assumption
from auditor.replay.runner import NotPlayed, Runner
from auditor.replay.tables import Tables
from auditor.search.evidence import Contradiction, Job
from auditor.simulate.block import Block
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition, all_of, parts_of

INSTANCES, DRAWS, EPISODES, MOST_CELLS = 4, 40, 1500, 500
# Far above rounding, even under a square root, and far below what a wrong sign or index would give.
GROSS_EXCESS = 1e-5


def monitor_premises(job: Job, cases: Sequence[CheckedCase]) -> int:
    """How many cases real runs reached, with all their premises met. A premise that fails is a `Contradiction`."""
    inside = all_of(
        canonical.over_cells("max", canonical.where(each.violated, 1, 0)) <= 0 for each in job.problem.event
    )
    watched = [_derived(case, inside) for case in cases]
    reached: set[int] = set()
    for tables in _real_tables(job, parts_of(each for derived in watched for each in derived)):
        for step in range(tables.instance.mdp.horizon):
            for number, derived in enumerate(watched):
                if (tables.at(derived[0].guard, step) == YES).any():
                    reached.add(number)
                    _confirm(tables, step, derived)
    return len(reached)


def _derived(case: CheckedCase, inside: Term) -> list[Condition]:
    step = case.translation
    assert isinstance(step, BellmanStep)
    assert step.goal
    taken = (relation if choice else ~relation for relation, choice in step.made.items())
    guard = all_of([inside, step.action_condition, *taken])
    scale = canonical.multiply(map(step.meaning, step.goal.bottom))
    goal = Condition(step.meaning(step.goal.top), "eq", (case.goal.right - case.goal.left) * scale, guard)
    named = ((step.meaning(each), (f"a premise from {source}", str(each))) for each, source in step.premises.items())
    return [goal, *(Condition(canonical.term(0), "le", value, guard, None, names) for value, names in named)]


def _confirm(tables: Tables, step: int, derived: Sequence[Condition]) -> None:
    # Rounding can move a floor by a whole unit.
    for each in (each for each in derived if all(part.op != "floor" for part in canonical.walk(each.excess))):
        terms = derived[0].guard, each.excess, each.size
        guard, excess, size = (tables.among(canonical.axes_of(terms), term, step) for term in terms)
        if np.any((guard == YES) & (excess > GROSS_EXCESS * (1 + size))):
            what = "the translation of its goal" if each.comparison == "eq" else ", ".join(each.names)
            raise Contradiction(f"a proof rests on {what}, which fails with {tables.instance.describe()}")


def _real_tables(job: Job, needed: list[Term]) -> Iterator[Tables]:
    """The first and the last episodes of a few runs, or a few MDPs if there is no agent."""
    problem, domain = job.problem, job.claim.domain
    # The proof is about every MDP, so small ones test its translation as well as a large one would.
    small = [each for each in domain.mdps if not isinstance(each, MDP) or cells_of(each) <= MOST_CELLS]
    domain = domain.but(mdps=small or Domain().mdps)
    drawn = (domain.draw(seeded(job.seed("guard", number)), problem, EPISODES) for number in range(DRAWS))
    instances = [each for each in drawn if not unmet_assumption(problem, each)]
    for instance in sorted(instances, key=lambda each: -each.mdp.horizon)[:INSTANCES]:
        static = tables_of(FLOATS, problem, instance)
        if problem.plan is None:
            yield static
            continue
        history = Block(problem.plan, static.instance, [], [job.seed("guard")]).record(EPISODES)
        runner = Runner(problem.plan, static.instance, history, job.seed("guard"))
        with suppress(NotPlayed):  # two float arithmetics can part at a near tie
            batches = runner.batches(FLOATS, needed)
            yield from [next(batches), *deque(batches, maxlen=1)]
