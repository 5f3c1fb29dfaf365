"""A domain: the instances on which a claim about MDPs is tried. `auditor.search.spaces.mdps` draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self, get_args

from auditor.claims.family import Family
from auditor.errors import DeclarationError
from auditor.mdp import recipes
from auditor.mdp.model import MDP
from auditor.mdp.recipes import Recipe
from auditor.numbers.exact import Number, exact
from auditor.terms.canonical import inputs_of
from auditor.terms.expressions import Expr, Expression, name_of
from auditor.theory import quantities as q
from auditor.theory.conditions import parts_of
from auditor.theory.instance import Ties
from auditor.theory.problem import Problem

_FIRST_MDPS = (recipes.small_mdp, recipes.bandit, recipes.coin, recipes.barren, recipes.gamble)
# The Python name of each real built-in parameter, by its name in formulas.
_BUILT_IN = {
    name_of(parameter): python_name
    for parameter in q.PARAMETERS
    for python_name, value in vars(q).items()
    if value is parameter and parameter is not q.episodes
}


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
    ties
        The rules by which an agent may choose among equally good actions.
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
        if not (self.mdps and self.ties and self.episodes >= 1 and all(self.named.values())):
            raise DeclarationError("a domain needs an MDP, a tie rule, an episode, and values for each symbol")
        if not all(isinstance(mdp, MDP) or callable(mdp) for mdp in self.mdps):
            raise DeclarationError("a domain's `mdps` are MDPs, or functions from a draw to an MDP")
        if not all(isinstance(family, Family) for family in self.families):
            raise DeclarationError("a domain's `families` are made with Family(name, sizes, member)")
        if not set(self.ties) <= set(get_args(Ties)):
            raise DeclarationError(f"the tie rules are {', '.join(get_args(Ties))}")

    @property
    def is_open(self) -> bool:
        """Whether the search may go on to MDPs of any size and with any rewards."""
        return tuple(self.mdps) == _FIRST_MDPS

    @cached_property
    def named(self) -> dict[str, list[Fraction]]:
        """The exact values of each symbol that has some, by its name."""
        return {name_of(symbol): [exact(value) for value in values] for symbol, values in self.values.items()}

    def but(self, *, values: Mapping[Expr, Sequence[Number]] | None = None, **changes: Any) -> Self:
        """Make a variant of this domain. ``values`` add to those that it has."""
        added = values or {}
        kept = {symbol: old for symbol, old in self.values.items() if name_of(symbol) not in map(name_of, added)}
        return replace(self, values={**kept, **added}, **changes)

    def covers(self, symbol: Expr) -> bool:
        """Say whether a symbol has values. The search has its own for the built-in delta and beta."""
        is_own = isinstance(symbol, Expression) and symbol.term.value.own
        return name_of(symbol) in self.named or (not is_own and name_of(symbol) in map(name_of, (q.delta, q.beta)))

    def check_covers(self, problem: Problem) -> None:
        """Refuse a symbol that has no values and no bound. It is most likely a constant whose value was forgotten."""
        bounded = inputs_of(*parts_of(problem.assumptions))
        for symbol in problem.free_inputs:
            name = symbol.value.name
            if name in self.named:
                if symbol.sort == "integer" and any(value.denominator > 1 for value in self.named[name]):
                    raise DeclarationError(f"{name} is an integer, so its values in the domain must be whole numbers")
            elif symbol.value.own:
                missing = f"{name} has no values; add on=Domain(values={{{name}: [...]}})"
                if name in _BUILT_IN:
                    raise DeclarationError(f"{missing}, or use the built-in `{_BUILT_IN[name]}` if you mean that")
                if symbol not in bounded:
                    raise DeclarationError(f"{missing}, or bound it in `assuming`")
