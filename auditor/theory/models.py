"""MDPs and policies that a claim names itself, with their values as definitions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from auditor.errors import DeclarationError
from auditor.terms.axes import EDGE, NODE, PAIR, Axis
from auditor.terms.canonical import Input, Values
from auditor.terms.expressions import INFINITY, Expr, Expression, apply, as_number, presuming, symbol
from auditor.terms.functions import own, reals, where
from auditor.terms.names import latex_of_name
from auditor.terms.notation import operator, standard, to_latex
from auditor.terms.printing import quoted
from auditor.theory import quantities as q
from auditor.theory.definitions import (
    at_successor,
    closed,
    largest,
    max_over_actions,
    min_over_actions,
    next_step,
    state_number,
    this_step,
)
from auditor.theory.laws import over_outcomes

_TARGET = own("a target", sort="integer")


@dataclass(frozen=True)
class Recursion:
    """The name of a recursion's table in a counterexample, and how the recursion ends.

    One with no "horizon" is a "fixed" point. A "relative" one is that up to a constant, and its least entry is 0.
    A bias and a travel time have no solution in some MDPs. They alone say their ``model``, and their ``policy``
    unless it is the best one. The name holds both already, so a term's digest needs neither.
    """

    name: str
    ending: Literal["horizon", "fixed", "relative"]
    model: str | None = field(default=None, repr=False)
    policy: str | None = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class Policy:
    """Any Markov policy. With a horizon it may differ from step to step."""

    name: str

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def probability(self) -> Expression:
        """The probability of each action."""
        return _table(self.name, latex_of_name(self.name), NODE | Axis.ACTION, "probability")

    def average(self, value: Expr) -> Expression:
        """The mean of a function of the action."""
        meaning = apply("over_actions", self.probability * value, value="add")
        return operator("E_#2[#1]", r"\mathbb{E}_{a\sim #2}\left[#1\right]", meaning, value, self.probability)

    def is_greedy(self, value: Expr) -> Expression:
        """That everywhere it takes only actions at which a function is largest."""
        if not as_number(value).term.axes & Axis.ACTION:
            raise DeclarationError(
                f"{quoted(as_number(value))} is the same for every action; "
                f"write {self}.is_greedy(M.backup(V)) for a value V"
            )
        meaning = largest(self.probability * (max_over_actions(value) - as_number(value))) <= 0
        return self._is("greedy for #2", r"\text{ is greedy for } #2", meaning, value)

    @property
    def is_deterministic(self) -> Expression:
        meaning = largest(self.probability * (1 - self.probability)) <= 0
        return self._is("deterministic", r"\text{ is deterministic}", meaning)

    def _is(self, text: str, latex: str, meaning: Expression, *shown: Expr) -> Expression:
        return operator(f"#1 is {text}", f"#1 {latex}", meaning, self.probability, *shown)


@dataclass(frozen=True, eq=False)
class Model:
    """Any MDP. It has a horizon, or a discount, or else is judged by its average reward."""

    name: str
    discount: Expression | None
    is_episodic: bool

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def reward(self) -> Expression:
        return self._presuming(_table(f"{self}.reward", f"r_{{{self._latex}}}", PAIR | self._steps, "real"))

    @cached_property
    def probability(self) -> Expression:
        """The probability of each next state."""
        return self._presuming(
            _table(f"{self}.probability", f"P_{{{self._latex}}}(s')", EDGE | self._steps, "probability")
        )

    def P(self, value: Expr) -> Expression:
        """The expectation of a function of the next step and state."""
        meaning = over_outcomes(self.probability * at_successor(value))
        return operator(f"{self}.P[#1]", rf"P_{{{self._latex}}}\left[#1\right]", meaning, value)

    def variance(self, value: Expr) -> Expression:
        meaning = self.P(as_number(value) ** 2) - self.P(value) ** 2
        return operator(
            f"{self}.variance(#1)", rf"\operatorname{{Var}}_{{{self._latex}}}\left(#1\right)", meaning, value
        )

    def backup(self, value: Expr) -> Expression:
        """The reward, and then a function of the next state, discounted."""
        meaning = self.reward + self._onward(value)
        return operator(f"{self}.backup[#1]", rf"B_{{{self._latex}}}\left[#1\right]", meaning, value)

    def along(self, policy: Policy, value: Expr) -> Expression:
        """The expected sum of a function of the pair from here on, discounted."""
        self._needs_sums("along")
        value = closed(value, f"{self}.along(...)")
        table = self._solution(f"{self}.along({policy})", _checked(policy).average(value + self._onward(next_step)))
        latex = rf"\mathbb{{E}}_{{{self._latex}}}^{{#2}}\left[\sum #1\right]"
        return operator(f"{self}.along(#2, #1)", latex, table, value, policy.probability)

    def V(self, policy: Policy) -> Expression:
        self._needs_sums("V")
        return self._value(f"V({policy})", "V", to_latex(_checked(policy).probability), policy.average)

    def Q(self, policy: Policy) -> Expression:
        return self._named(f"Q({policy})", "Q", to_latex(_checked(policy).probability), self.backup(self.V(policy)))

    @property
    def V_star(self) -> Expression:
        self._needs_sums("V_star")
        return self._value("V_star", "V", "*", max_over_actions)

    @property
    def Q_star(self) -> Expression:
        return self._named("Q_star", "Q", "*", self.backup(self.V_star))

    def occupancy(self, policy: Policy, start: Expr = q.start_probability) -> Expression:
        """The chance of each state at each step. With a discount, their discounted sum, times 1 - discount."""
        self._needs_sums("occupancy")
        start = closed(start, f"{self}.occupancy(...)")
        is_one_state = start.term.sort == "integer" and not start.term.axes
        if is_one_state or start.term.axes & (Axis.ACTION | Axis.SUCCESSOR):
            raise DeclarationError(
                f"an occupancy starts from a chance for each state, not from {quoted(start)}; "
                "to start in state 0, write indicator(state == 0)"
            )
        flow = this_step * _checked(policy).probability * self.probability
        first, flow = (start, flow) if self.discount is None else ((1 - self.discount) * start, self.discount * flow)
        name = f"occupancy({policy}{'' if start is q.start_probability else f', {start}'})"
        table = apply("forward", first, flow, value=Recursion(f"{self}.{name}", self._ending))
        return self._named(name, "d", to_latex(policy.probability), table)

    def bias(self, policy: Policy | None = None) -> Expression:
        """Any solution of the policy's equation, or of the optimality equation, whose least entry is 0."""
        if self.is_episodic or self.discount is not None:
            raise DeclarationError(f"{self} has no gain or bias; make it with mdps(..., average=True)")
        choice = max_over_actions if policy is None else _checked(policy).average
        name = f"bias({policy or ''})"
        recursion = Recursion(f"{self}.{name}", "relative", self.name, policy.name if policy else None)
        table = apply("backward", choice(self.backup(next_step)), value=recursion)
        return self._named(name, "b", to_latex(policy.probability) if policy else "*", table)

    def gain(self, policy: Policy | None = None) -> Expression:
        """The average reward, in an MDP where that is the same from every state."""
        bias = self.bias(policy)
        rise = (policy.average if policy else max_over_actions)(self.backup(bias)) - bias
        return self._named(f"gain({policy or ''})", "g", to_latex(policy.probability) if policy else "*", largest(rise))

    def has_gain(self, policy: Policy | None = None) -> Expression:
        """That the average reward is the same from every state."""
        gain = self.gain(policy)
        return operator("#1 is constant", r"#1 \text{ is constant}", gain < INFINITY, gain)

    def travel_time(self, target: Expr, policy: Policy | None = None) -> Expression:
        """The mean number of steps to a state, or the least of all policies."""
        if self.is_episodic:
            raise DeclarationError(f"{self} has a horizon, so it has no travel times")
        choice = min_over_actions if policy is None else _checked(policy).average
        name, body = f"{self}.travel_time", where(q.state == state_number(target), 0, 1 + choice(self.P(next_step)))
        recursion = Recursion(
            name + (f"({policy})" if policy else ""), "fixed", self.name, policy.name if policy else None
        )
        table = apply("backward", body, value=recursion)
        shown = [target, policy.probability] if policy else [target]
        return operator(f"{name}(#*)", rf"T_{{{self._latex}}}\left(#*\right)", table, *shown)

    @property
    def diameter(self) -> Expression:
        """The longest travel time between two states, each by the best policy."""
        longest = largest(largest(self.travel_time(_TARGET)), _TARGET, 0, q.n_states - 1)
        return standard(f"{self}.diameter", f"D_{{{self._latex}}}", longest)

    @property
    def _latex(self) -> str:
        return latex_of_name(self.name)

    @property
    def _steps(self) -> Axis:
        """The step, if its tables may depend on it. The claim says whether they really do."""
        return Axis.STEP if self.is_episodic else Axis.NONE

    @property
    def _ending(self) -> Literal["horizon", "fixed", "relative"]:
        if self.is_episodic:
            return "horizon"
        return "relative" if self.discount is None else "fixed"

    def _presuming(self, table: Expression) -> Expression:
        if self.discount is not None:
            return presuming(table, (self.discount >= 0) & (self.discount < 1))
        return presuming(table, q.horizon >= 1) if self.is_episodic else table

    def _onward(self, value: Expr) -> Expression:
        return self.P(value) if self.discount is None else self.discount * self.P(value)

    def _solution(self, name: str, body: Expression) -> Expression:
        return apply("backward", body, value=Recursion(name, self._ending))

    def _value(self, name: str, letter: str, above: str, choice: Callable[[Expr], Expression]) -> Expression:
        return self._named(name, letter, above, self._solution(f"{self}.{name}", choice(self.backup(next_step))))

    def _named(self, name: str, letter: str, above: str, meaning: Expression) -> Expression:
        return standard(f"{self}.{name}", f"{letter}_{{{self._latex}}}^{{{above}}}", meaning)

    def _needs_sums(self, name: str) -> None:
        if self._ending == "relative":
            raise DeclarationError(
                f"{self} has an average reward, and so no {name}; use {self}.gain() and {self}.bias()"
            )


def mdps(names: str, *, horizon: Expr = None, discount: Expr = None, average: bool = False) -> Any:
    """One MDP, or a tuple of them. All those of a claim share their states and actions."""
    if [horizon is not None, discount is not None, bool(average)].count(True) != 1:
        raise DeclarationError("mdps(...) needs one of horizon=horizon, discount=gamma and average=True")
    if horizon is not None and horizon is not q.horizon:
        raise DeclarationError(
            f"write horizon=horizon, with the built-in one, and put horizon == {horizon} in `assuming`"
        )
    factor = None if discount is None else as_number(discount)
    if factor is not None and factor.term.axes:
        raise DeclarationError(f"the discount must be one number, and {factor} is a table")
    return _one_or_several(names, lambda name: Model(name, factor, horizon is not None))


def policies(names: str) -> Any:
    """One policy, or a tuple of them."""
    return _one_or_several(names, Policy)


def _one_or_several(names: str, make: Callable[[str], Any]) -> Any:
    symbols = reals(names)
    return tuple(make(str(name)) for name in symbols) if isinstance(symbols, tuple) else make(str(symbols))


def _table(name: str, latex: str, axes: Axis, sort: Values) -> Expression:
    return symbol(Input(name, axes, sort, own=True, modelled=True), latex)


def _checked(policy: Any) -> Policy:
    if not isinstance(policy, Policy):
        raise DeclarationError(f'{policy} is no policy; make one with policies("p")')
    return policy
