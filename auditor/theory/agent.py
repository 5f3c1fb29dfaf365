"""A declared agent: the formulas that the kernel, the exact replay and the prover all read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

from auditor.errors import DeclarationError, InputError
from auditor.numbers.arithmetic import Array
from auditor.numbers.exact import Number
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expr, Expression, as_number, expression, name_of
from auditor.terms.functions import Min, own, where
from auditor.terms.notation import standard, to_latex
from auditor.terms.printing import quoted
from auditor.theory.conditions import Statement, statements_of
from auditor.theory.counts import lowest_so_far, visits
from auditor.theory.definitions import Phat, max_over_actions, mean_reward, next_step
from auditor.theory.history import History
from auditor.theory.instance import Instance, Ties
from auditor.theory.quantities import horizon, probability, support
from auditor.theory.run_state import PLAN, POLICY, PRIORITY, Q_VALUE, START_STATE, VALUE, reads_trajectory

_HIDDEN = frozenset({probability.term, support.term, *PLAN, START_STATE})


_THE_CAP = own("the cap")


class Plan(NamedTuple):
    """The terms that compute V and Q from the counts, and the ceilings at which these are saturated."""

    value: Term
    q_value: Term
    value_ceiling: Term
    q_ceiling: Term

    @property
    def feeding_back(self) -> list[Term]:
        """Its tables, if some are updated from the plan itself. Each episode then rests on the one before."""
        tables = [table for table in canonical.inputs_of(*self) if table.rule]
        return [] if set(PLAN).isdisjoint(canonical.inputs_of(*tables)) else tables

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
    q
        Q as a formula in tables of its own, in place of value iteration. ``bonus`` is then the part of their updates
        that planted errors weaken, and ``cap`` the value at which Q has learned nothing.
    reward
        The estimate of the mean reward; `auditor.reward` for an agent that knows it.
    unvisited
        Q at a pair that was never visited; by default, the cap. With None the formula applies there too.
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
        Named constants of the formulas, which planted errors weaken.
    defaults
        Values of parameters, for when a run is given none.
    assumes
        What the agent needs of its parameters and of the MDP. Every claim about it inherits these.
    """

    name: str
    bonus: Expr = None
    cap: Expr = horizon
    reward: Expr = mean_reward
    unvisited: Expr | None = _THE_CAP
    projection: Expr | None = None
    clip: Expr | None = None
    layered: bool = False
    monotone: bool = False
    slack: Expr | None = None
    definitions: Mapping[Expr, Expr] = field(default_factory=dict)
    constants: Mapping[Expr, Number] = field(default_factory=dict)
    defaults: Mapping[Expr, Number] = field(default_factory=dict)
    assumes: Sequence[Expr] = ()
    q: Expr | None = None

    def __post_init__(self) -> None:
        try:
            self._check()
        except InputError as error:
            raise DeclarationError(f"the agent {self.name}: {error}") from None

    def _check(self) -> None:
        if not isinstance(self.name, str):
            raise DeclarationError('its name comes first, as in Agent("mine", bonus=...)')
        if self.bonus is None and self.q is None:
            raise DeclarationError("it needs bonus=..., or q=... with tables of its own")
        if self.q is not None and self.bonus is not None and not as_number(self.q).mentions(as_number(self.bonus)):
            raise DeclarationError(
                "with q=..., its bonus must be a part of that formula or of an update; or leave it out"
            )
        if self.q is not None and as_number(self.q).term.axes & (Axis.ACTION | Axis.SUCCESSOR) != Axis.ACTION:
            raise DeclarationError('its q must have one value for each action; make its table over "choice" or "pair"')
        update = self.bonus if self.q is None else self.q
        for formula in (update, self.cap, self.reward, self.unvisited, self.projection, self.clip):
            if formula is not None:
                _check_is_known_to_the_agent(as_number(formula))
        # Each of these raises if it cannot be built, and is kept if it can.
        _ = self.constant_values, self.premises, self.plan

    @cached_property
    def premises(self) -> tuple[Statement, ...]:
        return statements_of(self.assumes)

    @cached_property
    def q_formula(self) -> Expression:
        if self.q is not None:
            return lowest_so_far(self.q) if self.monotone else as_number(self.q)
        estimate = Min(as_number(self.reward) + self.bonus + Phat(next_step), self.cap)
        unvisited = self.cap if self.unvisited is _THE_CAP else self.unvisited
        if unvisited is not None:
            estimate = where(visits == 0, unvisited, estimate)
        return lowest_so_far(estimate) if self.monotone else estimate

    @cached_property
    def value_formula(self) -> Expression:
        best = max_over_actions(self.q_formula)
        return best if self.projection is None else Min(best, self.projection)

    @cached_property
    def constant_values(self) -> dict[str, Fraction]:
        return values_of(self.constants)

    def but(self, **changes: Any) -> Self:
        """A variant of this agent."""
        return replace(self, **changes)

    def with_bonus_times(self, factor: Expr) -> Self:
        weaker = factor * self.bonus
        return self.but(bonus=weaker, q=None if self.q is None else as_number(self.q).subs(self.bonus, weaker))

    def expand(self, formula: Expr) -> Expression:
        """A formula with the agent's definitions put in. It prints as before."""
        return expression(formula).subs(self._definitions) if self.definitions else expression(formula)

    @cached_property
    def plan(self) -> Plan:
        def term(formula: Expr) -> Term:
            return self.expand(formula).term

        value = canonical.make("backward", (term(self.value_formula),))
        q_value = canonical.substitute(term(self.q_formula), {canonical.SELF: value})
        value_ceiling = q_ceiling = [term(self.cap)]
        if self.projection is not None:
            value_ceiling = [*value_ceiling, term(self.projection)]
        if self.clip is not None:
            q_ceiling = [*q_ceiling, term(self.clip)]
            q_value = canonical.extreme("min", [q_value, term(self.clip)])
        elif q_value.op == "input":  # Q must be a copy of the table, which changes during the episode
            q_value = canonical.extreme("min", [q_value, q_value])
        return Plan(value, q_value, canonical.extreme("min", value_ceiling), canonical.extreme("min", q_ceiling))

    @cached_property
    def _definitions(self) -> dict[Expression, Expression]:
        meanings = {
            symbol: standard(name_of(symbol), to_latex(symbol), meaning) for symbol, meaning in self.definitions.items()
        }
        for _ in self.definitions:  # one definition may mention another
            meanings = {symbol: meaning.subs(meanings) for symbol, meaning in meanings.items()}
        for symbol, meaning in meanings.items():
            if meaning.mentions(symbol):
                raise DeclarationError(f"the definition of {symbol} leads back to {symbol}")
        return meanings


def _check_is_known_to_the_agent(formula: Expression) -> None:
    """Refuses a formula that reads what an agent cannot know. Only the update of a table may read the plan."""
    term = formula.term
    read = canonical.free_inputs(term) | (set(canonical.inputs_of(term)) - set(PLAN))
    if not _HIDDEN.isdisjoint(read) or reads_trajectory(term) or term.axes & Axis.UPDATING:
        raise DeclarationError(
            f"{quoted(formula)} reads the true model, the plan or the episode that is yet to be played; "
            "use visits, mean_reward and Phat(next_step)"
        )


def values_of(constants: Mapping[Expr, Number]) -> dict[str, Fraction]:
    """Named constants, by name."""
    if not isinstance(constants, Mapping):
        raise DeclarationError("`constants` is a dict from symbols to numbers, as in {c: 4}")
    values = {}
    for symbol, value in constants.items():
        number = as_number(value).term
        if number.op != "const":
            raise DeclarationError(f"the constant {symbol} must be a plain number; for {value}, use named(...)")
        if isinstance(symbol, Expression) and symbol.term.sort == "integer" and number.sort != "integer":
            raise DeclarationError(f"{symbol} is an integer, so it cannot be {value}; make it with reals(...)")
        values[name_of(symbol)] = number.value
    return values
