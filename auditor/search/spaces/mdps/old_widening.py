"""A domain that also holds instances which break a premise. A claim's own domain is often built to meet them all."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from auditor.claims.domain import Domain
from auditor.mdp import families, recipes, resizing
from auditor.mdp.draws import Draw, pick, state_law
from auditor.mdp.model import MDP, Pair, Stage
from auditor.numbers.arithmetic import BALLS
from auditor.replay.exact_runs import tables_of, unmet_assumption
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.instance import BETA, EPISODES, MODEL_INPUTS, Instance
from auditor.theory.kinds import TRAJECTORIES
from auditor.theory.problem import Problem
from auditor.theory.quantities import shaping

TRIES, MOST_CELLS = 12, 4000

_SHIFTS = [Fraction(text) for text in "0 -1/10 1/10 -1/2 1/2 -1 1 -10 10".split()]
_FACTORS = [Fraction(text) for text in "0 1/2 2 -1 9/10 11/10 1/10 10 1/1000 1000".split()]
_GROWTHS = (2, 3, 4, 8, 16, 64)
_REWARDS = frozenset({q.reward.term, q.least_reward.term, q.largest_reward.term})

Move: TypeAlias = Callable[[Draw, Problem, int], Instance]


@dataclass(frozen=True, eq=False)
class Widened(Domain):
    """Draws as a domain does, then changes something that the ``premise`` reads, until the problem's assumptions hold.

    The parameters in ``held`` keep their values, and with ``holds_mdp`` so does the MDP.
    """

    premise: Term = canonical.TRUE
    held: frozenset[str] = frozenset()
    holds_mdp: bool = False

    def draw(self, draw: Draw, problem: Problem, episodes: int) -> Instance:
        """The shape of the MDP is changed only where changing numbers has not helped."""
        of_numbers, of_shapes = self._moves_of_numbers(problem), self._moves_of_shapes()
        for attempt in range(TRIES):
            moves = of_numbers if of_numbers and attempt < TRIES // 2 else [*of_numbers, *of_shapes]
            instance = pick(draw, [*moves, self._unmoved])(draw, problem, episodes)
            if not unmet_assumption(problem, instance):
                break
        return instance

    def _unmoved(self, draw: Draw, problem: Problem, episodes: int) -> Instance:
        return Domain.draw(self, draw, problem, episodes)

    def _moves_of_numbers(self, problem: Problem) -> list[Move]:
        read = canonical.inputs_of(self.premise)
        free = [symbol for symbol in read if symbol in problem.free_inputs and symbol.value.name not in self.held]
        moves: list[Move] = [partial(self._table if symbol.axes else self._parameter, symbol) for symbol in free]
        if q.episodes.term in read and problem.space is not TRAJECTORIES:  # whose length is that of its history
            moves.append(self._fewer_episodes)
        has_own_shaping = self.holds_mdp and any(getattr(mdp, "shaping", None) for mdp in self.mdps)
        if shaping.term in read and not has_own_shaping:
            moves.append(self._shaping)
        if not (self.holds_mdp or _REWARDS.isdisjoint(read)):
            moves += [partial(self._model, change) for change in (_with_mapped_rewards, _with_one_reward_changed)]
        return moves

    def _moves_of_shapes(self) -> list[Move]:
        reads_the_model = not (MODEL_INPUTS - {shaping.term}).isdisjoint(canonical.inputs_of(self.premise))
        if self.holds_mdp or not reads_the_model:
            return []
        return [partial(self._model, change) for change in (_another_mdp, _grown, _with_random_start)]

    def _parameter(self, symbol: Term, draw: Draw, problem: Problem, episodes: int) -> Instance:
        instance, name = self._unmoved(draw, problem, episodes), symbol.value.name
        value = _near(draw, [*self._bounds(problem, instance), instance.parameters[name]], symbol)
        if name == BETA and value and draw(0, 1):
            return instance.retuned({name: value})
        return instance.with_parameters({name: value})

    def _fewer_episodes(self, draw: Draw, problem: Problem, episodes: int) -> Instance:
        instance = self._unmoved(draw, problem, episodes)
        length = _near(draw, [*self._bounds(problem, instance), Fraction(1)], q.episodes.term)
        return instance.with_parameters({EPISODES: min(max(length, Fraction(1)), Fraction(episodes))})

    def _table(self, table: Term, draw: Draw, problem: Problem, episodes: int) -> Instance:
        instance, name = self._unmoved(draw, problem, episodes), table.value.name
        entries = _changed(draw, instance.tables[name], self._bounds(problem, instance), table)
        return replace(instance, tables={**instance.tables, name: entries})

    def _shaping(self, draw: Draw, problem: Problem, episodes: int) -> Instance:
        instance = self._unmoved(draw, problem, episodes)
        rows = instance.mdp.shaping or ()
        old = [entry for row in rows for entry in row]
        new = iter(_changed(draw, old, self._bounds(problem, instance), shaping.term))
        table = tuple(tuple(next(new) for _ in row) for row in rows)
        return replace(instance, mdp=replace(instance.mdp, shaping=table))

    def _model(self, change: Callable[[Draw, MDP], MDP], draw: Draw, problem: Problem, episodes: int) -> Instance:
        """The shaping and the tables are drawn afterwards, so that they fit the changed MDP."""
        source = pick(draw, self.mdps)

        def recipe(draw: Draw) -> MDP:
            return change(draw, replace(source if isinstance(source, MDP) else source(draw), shaping=None))

        return self.but(mdps=[recipe])._unmoved(draw, problem, episodes)

    def _bounds(self, problem: Problem, instance: Instance) -> list[Fraction]:
        """The values of those sides of the premise's comparisons that are one number."""
        comparisons = (term for term in canonical.walk(self.premise) if term.op in ("lt", "le", "eq"))
        tables = tables_of(BALLS, problem, instance)
        sides = (side for comparison in comparisons for side in comparison.args if not side.axes)
        values = (float(BALLS.floats(tables.series(side))[0]) for side in sides)
        return [Fraction(f"{value:.3g}") for value in values if math.isfinite(value)]


def widened(domain: Domain, premise: Term, held: frozenset[str], *, holds_mdp: bool) -> Widened:
    own = {field.name: getattr(domain, field.name) for field in fields(Domain)}
    return Widened(**own, premise=premise, held=held, holds_mdp=holds_mdp).but(distant=())


def _near(draw: Draw, anchors: Sequence[Fraction], symbol: Term) -> Fraction:
    anchor = pick(draw, anchors)
    value = anchor * pick(draw, _FACTORS) if anchor and draw(0, 1) else anchor + pick(draw, _SHIFTS)
    return Fraction(round(value)) if symbol.sort == "integer" else value


def _changed(draw: Draw, entries: Sequence[Fraction], bounds: Sequence[Fraction], table: Term) -> tuple[Fraction, ...]:
    """With one new value everywhere or in one place, or with every entry scaled."""
    way, place = draw(0, 2), draw(0, len(entries) - 1)
    if way == 2 and table.sort != "integer":
        factor = pick(draw, _FACTORS)
        return tuple(entry * factor for entry in entries)
    value = _near(draw, [entries[place], *bounds], table)
    return tuple(value if way == 0 or index == place else entry for index, entry in enumerate(entries))


def _with_mapped_rewards(draw: Draw, mdp: MDP) -> MDP:
    if draw(0, 1):
        return mdp.with_rewards(Fraction(1), pick(draw, _SHIFTS))
    return mdp.with_rewards(pick(draw, _FACTORS))


def _with_one_reward_changed(draw: Draw, mdp: MDP) -> MDP:
    """One pair pays more or less. Or a coin decides which, so that its mean and all values stay as they were."""
    stages, step = list(mdp.stages), draw(0, len(mdp.stages) - 1)
    # A forbidden action copies an allowed one, and would not stay a copy.
    rows = [[replace(pair, is_forbidden=False) for pair in row] for row in stages[step].pairs]
    row, action = pick(draw, rows), draw(0, mdp.n_actions - 1)
    shift = pick(draw, _SHIFTS) * pick(draw, [1, 100])
    shifts = [shift, -shift] if draw(0, 1) else [shift]
    outcomes = row[action].outcomes
    row[action] = Pair.of((to, paid + by, chance / len(shifts)) for to, paid, chance in outcomes for by in shifts)
    stages[step] = Stage(tuple(map(tuple, rows)))
    return replace(mdp, stages=tuple(stages))


def _another_mdp(draw: Draw, _: MDP) -> MDP:
    """Unlike the usual recipes, this one may have a single action."""
    if not draw(0, 3):
        return recipes.rare_events(draw)
    n_states, n_actions, horizon = draw(1, 3), draw(1, 3), draw(1, 3)
    return families.random_mdp(draw, n_states, n_actions, horizon, support=draw(1, n_states), noisy=bool(draw(0, 1)))


def _grown(draw: Draw, mdp: MDP) -> MDP:
    growths = [
        (resizing.with_longer_horizon, 1),
        (resizing.with_chained_copies, 1),
        (resizing.with_copied_states, 2),
        (resizing.with_copied_actions, 1),
    ]
    (grow, power), factor = pick(draw, growths), pick(draw, _GROWTHS)
    return mdp if mdp.is_layered or resizing.cells_of(mdp) * factor**power > MOST_CELLS else grow(mdp, factor)


def _with_random_start(draw: Draw, mdp: MDP) -> MDP:
    n_states = mdp.layer_size(0)
    return replace(mdp, start=state_law(draw, n_states, draw(1, n_states)))
