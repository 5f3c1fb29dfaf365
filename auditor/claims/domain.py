"""A domain: the instances on which a claim about MDPs is tried."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self, TypeAlias, get_args

from auditor.claims.family import Family
from auditor.errors import DeclarationError
from auditor.mdp import recipes
from auditor.mdp.draws import Draw, pick
from auditor.mdp.model import MDP
from auditor.mdp.recipes import Recipe
from auditor.mdp.strategies import with_drawn_shaping
from auditor.numbers.exact import Number, exact
from auditor.pruning.sets import Pruning
from auditor.terms.canonical import TRUE, Term, inputs_of
from auditor.terms.expressions import Expr, Expression, lower, name_of
from auditor.theory import quantities as q
from auditor.theory.conditions import parts_of
from auditor.theory.instance import BETA, EPISODES, GAP, Instance, Ties
from auditor.theory.problem import Problem
from auditor.theory.quantities import shaping

Pattern: TypeAlias = tuple[int, Fraction, Fraction]
Patterns: TypeAlias = Mapping[Term, Pattern]

_FIRST_MDPS = (recipes.small_mdp, recipes.bandit, recipes.coin, recipes.barren, recipes.gamble)
_USUAL: dict[str, Sequence[Number]] = {
    name_of(q.delta): ["1/10", "1/2", "1/100"],
    BETA: [1, "6/5", 2, 10**4, 10**8, 10**16],
}
_ANY = [Fraction(each) for each in ("1", "-1", "0", "1/2", "2", "1/10", "10", "1/100", "100")]
# The values that are usually tried span these ranges, and a premise that stops at an open end adds nothing to them.
_USUAL_RANGES = {name_of(q.delta): (Fraction(1, 100), Fraction(1, 2)), BETA: (1, 10**16), GAP: (Fraction(1, 100), 1)}
_OPEN_ENDS = {name_of(q.delta): (0, 1), BETA: (), GAP: (0,)}
_BUILT_IN = {name_of(q.delta): "delta", BETA: "beta", GAP: "gap"}


@dataclass(frozen=True, eq=False)
class Domain:
    """Where to look for a violation. It guides the search, and is no part of what the claim states.

    Parameters
    ----------
    mdps
        MDPs, or recipes that draw them. Put the simplest first. Without any, only the premises bound the search.
    values
        The values to try for each parameter, and for each entry of a free table. One that `assuming` bounds needs none.
    episodes
        The length of the longest runs in the standard profile.
    sandwich
        Whether a drawn shaping function must also lie below V*.
    distant
        For a 1 - delta claim in the deep profile: from each, one instance is run to its full length, with no search.
    families
        For a big-O claim: constructions of your own, which are followed before the usual families.
    """

    mdps: Sequence[MDP | Recipe] = _FIRST_MDPS
    values: Mapping[Expr, Sequence[Number]] = field(default_factory=dict)
    episodes: int = 100_000
    ties: Sequence[Ties] = ("first", "last", "random")
    sandwich: bool = False
    distant: Sequence["Domain"] = ()
    families: Sequence[Family] = ()

    def __post_init__(self) -> None:
        if not (self.mdps and self.ties and self.episodes >= 1 and all(self.ladders.values())):
            raise DeclarationError("a domain needs an MDP, a tie rule, an episode, and values for each symbol")
        if not all(isinstance(each, MDP) or callable(each) for each in self.mdps):
            raise DeclarationError("a domain's `mdps` are MDPs, or functions from a draw to an MDP")
        if not all(isinstance(each, Family) for each in self.families):
            raise DeclarationError("a domain's `families` are made with Family(name, sizes, member)")
        if not set(self.ties) <= set(get_args(Ties)):
            raise DeclarationError(f"the tie rules are {', '.join(get_args(Ties))}")

    @property
    def is_open(self) -> bool:
        """Whether the search may go on to MDPs of any size and with any rewards."""
        return tuple(self.mdps) == _FIRST_MDPS

    def but(self, *, values: Mapping[Expr, Sequence[Number]] | None = None, **changes: Any) -> Self:
        """A variant of this domain. ``values`` add to those that it has."""
        added = values or {}
        kept = {symbol: old for symbol, old in self.values.items() if name_of(symbol) not in map(name_of, added)}
        return replace(self, values={**kept, **added}, **changes)

    @cached_property
    def ladders(self) -> dict[str, list[Fraction]]:
        given = _USUAL | {name_of(symbol): values for symbol, values in self.values.items()}
        return {name: [exact(value) for value in values] for name, values in given.items()}

    @cached_property
    def named(self) -> dict[str, list[Fraction]]:
        """The exact values of each symbol that has some, by its name."""
        return {name_of(symbol): [exact(value) for value in values] for symbol, values in self.values.items()}

    def ladders_of(self, problem: Problem) -> dict[str, list[Fraction]]:
        """Those of the parameters that a problem reads."""
        numbers = (each for each in problem.free_inputs if not each.axes)
        return {
            symbol.value.name: [*self._ladder(symbol), *self._unusual(symbol, problem)]
            for symbol in numbers
            if symbol.value.own or symbol.value.name in self.ladders
        }

    def _unusual(self, symbol: Term, problem: Problem) -> list[Fraction]:
        """Values of delta, beta or the gap that the premises allow in so many words, beyond those usually tried."""
        if symbol.value.own or symbol.value.name in self.named or symbol.value.name not in _USUAL_RANGES:
            return []
        if problem.allowance is not None and symbol is q.delta.term:  # no other failure probability says anything
            return []
        least, most = _USUAL_RANGES[symbol.value.name]
        values = []
        for bound in (premise.holds for premise in problem.assumptions if premise.guard is TRUE):
            if bound.op not in ("lt", "le", "eq") or {side.op for side in bound.args} != {"input", "const"}:
                continue
            is_upper = bound.args[0] is symbol
            end = bound.args[is_upper].value
            if bound.args[not is_upper] is not symbol or (least <= end <= most and bound.op != "eq"):
                continue
            if bound.op != "lt":
                values.append(end)
            elif end not in _OPEN_ENDS[symbol.value.name]:
                values.append(end + (abs(end) or 1) * Fraction(-1 if is_upper else 1, 100))
        return values

    def _ladder(self, symbol: Term) -> list[Fraction]:
        usual = [each for each in _ANY if symbol.sort != "integer" or each.denominator == 1]
        return self.ladders.get(symbol.value.name, usual)

    def covers(self, symbol: Expr) -> bool:
        """The usual values of delta and beta are for the built-in ones only."""
        is_own = isinstance(symbol, Expression) and symbol.term.value.own
        return name_of(symbol) in (self.named if is_own else self.ladders)

    def check_covers(self, problem: Problem) -> None:
        """A symbol that nothing bounds is more likely a constant whose value was forgotten."""
        bounded = inputs_of(*parts_of(problem.assumptions))
        for each in (each for each in problem.free_inputs if each.value.own):
            if (name := each.value.name) not in self.named and (name in _BUILT_IN or each not in bounded):
                other = (
                    f"use the built-in `{_BUILT_IN[name]}` if you mean that"
                    if name in _BUILT_IN
                    else "bound it in `assuming`"
                )
                raise DeclarationError(f"{name} has no values; add on=Domain(values={{{name}: [...]}}), or {other}")
            if each.sort == "integer" and any(value.denominator > 1 for value in self._ladder(each)):
                raise DeclarationError(f"{name} is an integer, so its values in the domain must be whole numbers")

    def draw(self, draw: Draw, problem: Problem, episodes: int) -> Instance:
        parameters = {name: pick(draw, ladder) for name, ladder in sorted(self.ladders_of(problem).items())}
        if problem.space.has_episodes:
            parameters[EPISODES] = Fraction(episodes)
        ties = pick(draw, self.ties) if problem.plan else "first"
        # Before the MDP, whose draws vary in number, so that a search can change its size and keep the patterns.
        patterns = self._patterns(draw, problem, parameters)
        source = pick(draw, self.mdps)
        mdp = source if isinstance(source, MDP) else source(draw)
        return self.complete(draw, problem, Instance(mdp, parameters, ties=ties), patterns)

    def complete(self, draw: Draw, problem: Problem, instance: Instance, patterns: Patterns | None = None) -> Instance:
        """Draw what an instance still lacks: a shaping, the layered form, a gap and the free tables."""
        mdp, parameters, free = instance.mdp, dict(instance.parameters), problem.free_inputs
        beta = max(parameters.get(BETA, Fraction(1)), Fraction(1))
        if mdp.shaping is None and shaping.term in problem.inputs:
            mdp = with_drawn_shaping(draw, mdp, beta, sandwich=self.sandwich)
        if problem.layered and not mdp.is_layered:
            mdp = mdp.layered(reachable_only=True)
        if _GAP in free and GAP not in parameters:
            parameters[GAP] = pick(draw, [*gaps_to_try(mdp, beta), *self._unusual(_GAP, problem)])
        sized = Instance(mdp, parameters)
        tables = {
            table.value.name: _table(draw, self._entries(table, problem, parameters), sized.size(table), pattern)
            for table, pattern in (patterns or self._patterns(draw, problem, parameters)).items()
        }
        return Instance(mdp, parameters, {**tables, **instance.tables}, instance.ties)

    def _entries(self, table: Term, problem: Problem, parameters: Mapping[str, Fraction]) -> list[Fraction]:
        """Without values of its own, a table is drawn in the units of the parameters that bound it."""
        if table.value.name in self.named:
            return self._ladder(table)
        bounds = (inputs for each in problem.assumptions if table in (inputs := inputs_of(*each.parts)))
        units = [parameters[each.value.name] for inputs in bounds for each in inputs if each.value.name in parameters]
        return [unit * share for unit in units for share in _ANY[:4]] or _ANY

    def _patterns(self, draw: Draw, problem: Problem, parameters: Mapping[str, Fraction]) -> Patterns:
        ladders = {each: self._entries(each, problem, parameters) for each in problem.free_inputs if each.axes}
        return {each: (draw(0, 2), pick(draw, values), pick(draw, values)) for each, values in ladders.items()}


_GAP = lower(q.gap)


def _table(draw: Draw, values: Sequence[Fraction], size: int, pattern: Pattern) -> tuple[Fraction, ...]:
    """Mostly all entries are equal but the first or one other, which independent draws would hardly ever give."""
    kind, usual, odd = pattern
    if kind == 2:
        return tuple(pick(draw, values) for _ in range(size))
    place = draw(0, size - 1) if kind else 0
    return tuple(odd if index == place else usual for index in range(size))


def gaps_to_try(mdp: MDP, beta: Fraction) -> list[Fraction]:
    """Every gap at which the pruning sets change, largest first, and 1, where papers tend to cut off."""
    thresholds = Pruning(mdp, beta).thresholds()
    return [*thresholds[::-1], *([] if 1 in thresholds else [Fraction(1)])]
