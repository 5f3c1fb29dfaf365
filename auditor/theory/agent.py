"""A declared agent: the formulas that the kernel, the exact replay and the prover all read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

from auditor.errors import DeclarationError
from auditor.numbers.arithmetic import Array
from auditor.numbers.exact import Number, exact
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.notation import Expr, expression
from auditor.terms.symbols import Min, equal, where
from auditor.theory import quantities as q
from auditor.theory.history import History
from auditor.theory.instance import Instance, Ties
from auditor.theory.lowering import lower, name_of
from auditor.theory.operators import Phat, lowest_so_far, max_over_actions, mean_reward, next_step
from auditor.theory.run_state import PLAN, POLICY, PRIORITY, Q_VALUE, TRAJECTORY, VALUE

_HIDDEN = frozenset({lower(q.probability), lower(q.support), *PLAN, *TRAJECTORY})


class Plan(NamedTuple):
    """The terms that compute V and Q from the counts, and the ceilings at which these are saturated."""

    value: Term
    q_value: Term
    value_ceiling: Term
    q_ceiling: Term

    def assignments(self, ties: Ties) -> dict[Term, Term]:
        ranked = (self.q_value, PRIORITY) if ties == "random" else (self.q_value,)
        return {VALUE: self.value, Q_VALUE: self.q_value, POLICY: canonical.make("argmax", ranked, ties)}


class RecordedPlan(Plan):
    """The plan of an agent that is no formula. Its V and Q are known only by running it."""

    rerun: Callable[[Instance, int, int], tuple[History, Mapping[Term, Array]]]
    """From an instance, a seed and a length, the history and the agent's tables; shape (episode, step, state, ...)."""


@dataclass(frozen=True, eq=False)
class Agent:
    """Optimistic value iteration: ``Q = min(reward + bonus + Phat[V], cap)``, played greedily.

    Parameters
    ----------
    reward
        The estimate of the mean reward; `auditor.reward` for an agent that knows it.
    unvisited
        Q at a pair that was never visited. With None the formula applies there too, and Phat has no mass.
    projection
        A ceiling on V, as a function of the step and state.
    clip
        A ceiling on Q, applied after the backward pass and before the greedy choice.
    layered
        Whether the agent keeps separate counts for each step.
    monotone
        Whether Q is also capped by its value in the previous episode.
    slack
        How far below V* its values may fall, for an agent that is only quasi-optimistic.
    definitions
        What symbols such as a schedule stand for, in the agent and in claims about it.
    constants
        Named constants of the formulas, which controls weaken.
    defaults
        Values of parameters, for when a run is given none.
    assumes
        What the agent needs of its parameters and of the MDP. Every claim about it inherits these.
    """

    name: str
    bonus: Expr
    cap: Expr = q.horizon
    reward: Expr = mean_reward
    unvisited: Expr | None = q.horizon
    projection: Expr | None = None
    clip: Expr | None = None
    layered: bool = False
    monotone: bool = False
    slack: Expr | None = None
    definitions: Mapping[Expr, Expr] = field(default_factory=dict)
    constants: Mapping[Expr, Number] = field(default_factory=dict)
    defaults: Mapping[Expr, Number] = field(default_factory=dict)
    assumes: Sequence[Expr] = ()

    def __post_init__(self) -> None:
        formulas = (self.q_formula, self.projection, self.clip)
        used = canonical.inputs_of(*(lower(formula) for formula in formulas if formula is not None))
        for hidden in _HIDDEN.intersection(used):
            raise DeclarationError(f"the agent {self.name} cannot see {hidden}; it has counts and estimates")

    @cached_property
    def q_formula(self) -> Expr:
        estimate = Min(self.reward + expression(self.bonus) + Phat(next_step), self.cap)
        estimate = estimate if self.unvisited is None else where(equal(q.visits, 0), self.unvisited, estimate)
        return lowest_so_far(estimate) if self.monotone else estimate

    @cached_property
    def value_formula(self) -> Expr:
        best = max_over_actions(self.q_formula)
        return best if self.projection is None else Min(best, self.projection)

    @cached_property
    def constant_values(self) -> dict[str, Fraction]:
        return {name_of(symbol): exact(value) for symbol, value in self.constants.items()}

    def but(self, **changes: Any) -> Self:
        """A variant of this agent."""
        return replace(self, **changes)

    def expand(self, term: Term) -> Term:
        """A term with the agent's definitions put in."""
        return canonical.substitute(term, self._definitions)

    @cached_property
    def plan(self) -> Plan:
        def term(formula: Expr) -> Term:
            return self.expand(lower(formula))

        value = canonical.make("backward", (term(self.value_formula),))
        q_value = canonical.substitute(term(self.q_formula), {canonical.SELF: value})
        clips = [] if self.clip is None else [term(self.clip)]
        projections = [] if self.projection is None else [term(self.projection)]
        return Plan(
            value=value,
            q_value=canonical.extreme("min", [q_value, *clips]),
            value_ceiling=canonical.extreme("min", [term(self.cap), *projections]),
            q_ceiling=canonical.extreme("min", [term(self.cap), *clips]),
        )

    @cached_property
    def _definitions(self) -> dict[Term, Term]:
        lowered = {lower(symbol): lower(meaning) for symbol, meaning in self.definitions.items()}
        for _ in self.definitions:  # one definition may mention another
            lowered = {symbol: canonical.substitute(meaning, lowered) for symbol, meaning in lowered.items()}
        return lowered
