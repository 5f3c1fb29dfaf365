"""The kinds of claim. Each is a space of cases, and a quantifier that says how a statement is to hold over them."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class _Constant:
    """One of this module's constants, whose ``name`` is its name here."""

    name: str

    def __reduce__(self) -> str:
        """A worker gets the constant itself, and not a copy."""
        return self.name


@dataclass(frozen=True, eq=False)
class Space(_Constant):
    """What a case consists of. The package `auditor.search.spaces` draws the cases.

    Attributes
    ----------
    has_numbers
        A case gives values to numbers, families and distributions, and has no MDP.
    has_samples
        It also has independent samples from a distribution.
    has_mdp, has_episodes, has_agent
        It has an MDP; episodes that were played in it; an agent that chose their actions.
    may_name_mdps
        A claim may speak of MDPs of its own, from `mdps(...)`.
    may_assume_of_episodes
        A premise in `assuming` may change from one episode to the next.
    """

    has_numbers: bool = False
    has_samples: bool = False
    has_mdp: bool = False
    has_episodes: bool = False
    has_agent: bool = False
    may_name_mdps: bool = False
    may_assume_of_episodes: bool = False

    @property
    def has_cases(self) -> bool:
        return self.has_numbers or self.has_mdp

    @property
    def has_only_numbers(self) -> bool:
        """Whether a case is a point, at which the statement is plainly true or false."""
        return self.has_numbers and not self.has_samples


@dataclass(frozen=True, eq=False)
class Quantifier(_Constant):
    """How the statement is to hold.

    One that ``is_decidable`` can be proved, or refuted by a stored case. One that ``bounds_a_mean`` has one condition,
    whose left side alone depends on the run. If it ``holds_in_every_case``, one case that fails refutes it.

    A claim that ``is_an_experiment`` has a procedure to run in place of a statement. One that ``is_unchecked`` has
    neither.
    """

    is_decidable: bool = False
    bounds_a_mean: bool = False
    holds_in_every_case: bool = False
    is_an_experiment: bool = False
    is_unchecked: bool = False


POINTS = Space("POINTS", has_numbers=True)
SAMPLES = Space("SAMPLES", has_numbers=True, has_samples=True)
MDPS = Space("MDPS", has_mdp=True, may_name_mdps=True)
TRAJECTORIES = Space("TRAJECTORIES", has_mdp=True, has_episodes=True, may_assume_of_episodes=True)
RUNS = Space("RUNS", has_mdp=True, has_episodes=True, has_agent=True)
NO_CASES = Space("NO_CASES")

ALWAYS = Quantifier("ALWAYS", is_decidable=True, holds_in_every_case=True)
WITH_HIGH_PROBABILITY = Quantifier("WITH_HIGH_PROBABILITY", is_decidable=True)
IN_THE_MEAN = Quantifier("IN_THE_MEAN", is_decidable=True, bounds_a_mean=True)
OFTEN_FAILS = Quantifier("OFTEN_FAILS")
UP_TO_A_CONSTANT = Quantifier("UP_TO_A_CONSTANT")
SUBLINEARLY = Quantifier("SUBLINEARLY")
BY_EXPERIMENT = Quantifier("BY_EXPERIMENT", is_an_experiment=True)
UNCHECKED = Quantifier("UNCHECKED", is_unchecked=True)

KINDS = {
    "inequality": (POINTS, ALWAYS),
    "concentration": (SAMPLES, WITH_HIGH_PROBABILITY),
    "structural": (MDPS, ALWAYS),
    "sequence": (TRAJECTORIES, ALWAYS),
    "invariant": (RUNS, ALWAYS),
    "high_probability": (RUNS, WITH_HIGH_PROBABILITY),
    "in_expectation": (RUNS, IN_THE_MEAN),
    "observation": (RUNS, OFTEN_FAILS),
    "asymptotic": (RUNS, UP_TO_A_CONSTANT),
    "sublinear": (RUNS, SUBLINEARLY),
    "experiment": (NO_CASES, BY_EXPERIMENT),
    "unchecked": (NO_CASES, UNCHECKED),
}
"""By the name that a kind has in files and in findings."""

NAMES = {kind: name for name, kind in KINDS.items()}
