"""How the search draws and changes a shaping, beta and the gap, and plants errors in the pruning sets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from auditor.claims.domain import Domain
from auditor.mdp.draws import Draw
from auditor.mdp.model import MDP, Table
from auditor.mdp.strategies import with_drawn_shaping
from auditor.notes import note
from auditor.pruning.sets import Pruning
from auditor.pruning.shaping import BETA, GAP, scaled_shaping
from auditor.pruning.terms import PRUNING_SETS
from auditor.search.hooks import Direction, Hooks, Numbers, Origin, Place, PlantedError, Usual
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem

_BETAS = [Fraction(text) for text in ("1", "6/5", "2", "1e4", "1e8", "1e16")]
_USUAL = {
    BETA: Usual(_BETAS, least=min(_BETAS), most=max(_BETAS)),
    GAP: Usual((), least=Fraction(1, 100), most=Fraction(1), open_ends=(0,)),
}


class ShapingHooks(Hooks):
    """A drawn shaping meets V* <= beta * shaping. Only a search that sets out to break a premise ever breaks that."""

    def usual(self) -> Mapping[str, Usual]:
        return _USUAL

    def with_tables(self, draw: Draw, domain: Domain, problem: Problem, instance: Instance) -> Instance:
        if instance.mdp.shaping is not None or q.shaping.term not in problem.inputs:
            return instance
        return replace(instance, mdp=with_drawn_shaping(draw, instance.mdp, _beta(instance), sandwich=domain.sandwich))

    def dependent_values(self, problem: Problem, instance: Instance) -> Mapping[Term, Sequence[Fraction]]:
        """Give every gap at which the pruning sets change, largest first, and 1, where papers tend to cut off."""
        if q.gap.term not in problem.free_inputs:
            return {}
        mdp, beta = instance.mdp, _beta(instance)
        thresholds = mdp.kept((Pruning, beta), lambda: Pruning(mdp, beta).thresholds())
        return {q.gap.term: list(dict.fromkeys([*reversed(thresholds), Fraction(1)]))}

    def adapted(self, before: Instance, after: Instance, origin: Origin) -> Instance:
        """Keep beta times the shaping as far above V* as it was. A beta of 0 cannot be made up for."""
        if before.mdp.shaping is None:
            return after
        old_beta, new_beta = (instance.parameters.get(BETA, Fraction(1)) for instance in (before, after))
        mdp = after.mdp
        if mdp is not before.mdp:
            mdp = replace(mdp, shaping=_carried_over(before.mdp, mdp, old_beta or Fraction(1), origin))
        if new_beta not in (0, old_beta):
            mdp = scaled_shaping(mdp, old_beta / new_beta)
        return replace(after, mdp=mdp)

    def numbers(self, instance: Instance, held_mdps: Sequence[MDP]) -> Iterator[Numbers]:
        """Offer beta, with no change to the shaping, and the shaping, unless it is that of an MDP that is held."""
        if BETA in instance.parameters:
            yield Numbers(
                q.beta.term, [instance.parameters[BETA]], lambda new: instance.with_parameters({BETA: new[0]})
            )
        rows = instance.mdp.shaping
        if rows is None or any(mdp.shaping for mdp in held_mdps):
            return

        def put(values: Sequence[Fraction]) -> Instance:
            entries = iter(values)
            table = tuple(tuple(next(entries) for _ in row) for row in rows)
            return replace(instance, mdp=replace(instance.mdp, shaping=table))

        yield Numbers(q.shaping.term, [entry for row in rows for entry in row], put)

    def directions(self, instance: Instance) -> Iterator[Direction]:
        if BETA not in instance.parameters:
            return
        beta = instance.parameters[BETA]

        def smaller(t: int) -> Instance | None:
            return instance.with_parameters({BETA: beta / t}) if beta >= t else None

        def larger(t: int) -> Instance:
            return instance.with_parameters({BETA: beta * t})

        def with_less_shaping(t: int) -> Instance:
            return replace(larger(t), mdp=scaled_shaping(instance.mdp, Fraction(1, t)))

        yield Direction("beta divided by t", smaller, q.beta.term, searched=False)
        yield Direction("beta times t", larger, q.beta.term, searched=instance.mdp.shaping is None)
        if instance.mdp.shaping is not None:
            yield Direction("beta times t, shaping divided by t", with_less_shaping, q.beta.term)

    def planted_errors(self, problem: Problem) -> Iterator[PlantedError]:
        for members, name in PRUNING_SETS.items():
            if members in problem.subterms:
                flipped = canonical.where(q.state.term.equals(0), -members + 1, members)
                yield PlantedError(note("planted.flipped", set=name), problem.substitute({members: flipped}))


SHAPING_HOOKS = ShapingHooks()


def _beta(instance: Instance) -> Fraction:
    """Give the beta to draw for. One below 1 would make no sense."""
    return max(instance.parameters.get(BETA, Fraction(1)), Fraction(1))


def _carried_over(old: MDP, new: MDP, beta: Fraction, origin: Origin) -> Table:
    """Scale each node's slack, beta * shaping - V*, as its V* is scaled, or as the rewards are where V* was 0."""
    old_shaping = old.shaping
    assert old_shaping is not None
    old_reward, new_reward = (max(abs(pair.mean_reward) for pair in mdp.flat) for mdp in (old, new))

    def entry(step: int, state: int) -> Fraction:
        old_step, old_state, _ = origin(Place(step, state))
        old_value: Fraction = old.optimal_values[old_step][old_state]
        new_value: Fraction = new.optimal_values[step][state]
        slack = beta * old_shaping[old_step][old_state] - old_value
        if old_value:
            slack *= abs(new_value / old_value)
        elif old_reward:
            slack *= new_reward / old_reward
        return (new_value + slack) / beta

    return tuple(tuple(entry(step, state) for state in range(new.layer_size(step))) for step in range(new.horizon))
