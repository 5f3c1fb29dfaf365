"""The built-in MDP, and tables over its steps, states and actions."""

from fractions import Fraction

from tests.soundness.arithmetic import ZERO, Undefined, least_of, most_of, multiply, sign, total_of, whole
from tests.soundness.plain.formulas import (
    ACTION,
    LAYER,
    OUTCOME,
    WEIGHTS,
    Formula,
    Note,
    Symbol,
    decided,
    formula,
    given,
    mean,
    over,
)
from tests.soundness.plain.numbers import indicator, symbol

RANGES = {"number": "", "step": "h", "state": "s", "pair": "sa", "node": "hs", "choice": "hsa", "episode": "k"}


def cell_of(at, indices):
    return tuple(getattr(at, index) for index in indices)


def free_table(name, extent):
    on = RANGES[extent]
    return given(lambda at: at.case.entry(name, cell_of(at, on)), on, symbols=[Symbol(name, "real", on)])


def at_successor(value):
    value = formula(value)

    def there(at):
        return value(at.but(h=at.h + 1 if at.case.has_steps else 0, s=at.y))

    return Formula(there, value, on="say" if "s" in value.on else "")


def expectation(chances, value):
    """Of a table at the next step and state."""
    return mean(OUTCOME, chances, at_successor(value))


def P(value):
    return expectation(probability, value)


def max_over_actions(value):
    return decided(over(ACTION, most_of, value))


def min_over_actions(value):
    return decided(over(ACTION, least_of, value))


def greedy_action(at):
    values = [at.case.agent.q(at.but(a=action, recursion=None)) for action in at.case.actions]
    best = [action for action, value in enumerate(values) if value == max(values)]
    return best[-1] if at.case.last_wins else best[0]


def played(value):
    value = formula(value)
    if "a" not in value.on:
        return value
    return decided(Formula(lambda at: value(at.but(a=int(policy(at)))), value, binds=ACTION, on="khs"))


def backward(body):
    body = played(body)
    recursion = decided(Formula(lambda at: body(at.but(recursion=recursion)), body, on="hs"))
    return recursion


def start_chances(case):
    if case.sizes:
        return case.chances("start law", (), len(case.states))
    return [case.start.get(state, ZERO) for state in case.states]


def from_start(value):
    value = formula(value)

    def averaged(at):
        chances = enumerate(start_chances(at.case))
        return total_of(multiply(chance, value(at.but(h=0, s=state))) for state, chance in chances if chance)

    return Formula(averaged, value, binds="hs" + LAYER)


def in_state(value, number):
    value, number = formula(value), formula(number)

    def there(at):
        if (state := whole(number(at))) not in at.case.states:
            raise Undefined
        return value(at.but(s=state))

    return Formula(there, value, number, binds="s", on=number.on, notes=[Note("entry")])


def sum_over_cells(value, extent):
    indices = set(RANGES[extent])
    indices.update(ACTION if "a" in indices else "", LAYER if "h" in indices else "")
    return over(indices, total_of, value)


def _outcomes(at):
    return at.case.model[at.s][at.a]


def _is_reached(at):
    """Whether a path leads here through no pair of PseudoSub."""
    if at.h == 0:
        return at.s in at.case.start
    before = at.but(h=at.h - 1).over("sa")
    return any(
        at.s in at.case.outcomes(place.s, place.a) and sign(reached(place)) and not is_pseudo_sub(place)
        for place in before
    )


def _shaping(at):
    return optimal_value(at) if at.case.shaping is None else at.case.shaping[at.h][at.s]


step, state, action = (Formula(lambda at, i=i: Fraction(getattr(at, i)), on=i, name="") for i in "hsa")
horizon = given(lambda at: at.case.horizon or at.case.values["H"], "", symbols=[Symbol("H", "integer", is_own=False)])
probability = given(lambda at: sum(chance for to, _, chance in _outcomes(at) if to == at.y), "say" + WEIGHTS)
reward = given(lambda at: sum(paid * chance for _, paid, chance in _outcomes(at)), "sa")
start_probability = given(lambda at: ZERO if at.h else start_chances(at.case)[at.s], "hs")
policy = given(greedy_action, "khs")
next_step = Formula(lambda at: at.recursion(at.but(recursion=None)), on="khs")
optimal_value = backward(max_over_actions(reward + P(next_step)))
worst_value = backward(min_over_actions(reward + P(next_step)))

beta, gap = symbol("beta", "real", is_own=False), symbol("Delta", "real", is_own=False)
shaping = given(_shaping, "hs")
is_pseudo_sub = optimal_value - (reward + beta * P(shaping)) >= gap
reached = given(_is_reached, "hs", symbols=is_pseudo_sub.symbols)

NAMES = {
    "n_states": given(lambda at: len(at.case.states), ""),
    "n_actions": given(lambda at: len(at.case.actions), ""),
    "horizon": horizon,
    "step": step,
    "state": state,
    "action": action,
    "reward": reward,
    "least_reward": given(lambda at: min(paid for _, paid, _ in _outcomes(at)), "sa"),
    "largest_reward": given(lambda at: max(paid for _, paid, _ in _outcomes(at)), "sa"),
    "probability": probability,
    "support": given(lambda at: len(at.case.outcomes(at.s, at.a)), "sa"),
    "start_probability": start_probability,
    "from_start": from_start,
    "free_table": free_table,
    "at_successor": at_successor,
    "P": P,
    "variance": lambda value: P(formula(value) ** 2) - P(value) ** 2,
    "optimal_value": optimal_value,
    "optimal_q": reward + P(optimal_value),
    "worst_value": worst_value,
    "max_over_actions": max_over_actions,
    "min_over_actions": min_over_actions,
    "backward": backward,
    "next_step": next_step,
    "sum_over_cells": sum_over_cells,
    "in_state": in_state,
    "shaping": shaping,
    "beta": beta,
    "gap": gap,
    "is_pseudo_sub": is_pseudo_sub,
    "in_pseudo_sub": decided(indicator(is_pseudo_sub)),
    "ways_in": reached,  # the manual gives only its sign, and drafts read no more
    "in_path": decided(1 - reached),
    "in_boundary": decided(reached * indicator(is_pseudo_sub)),
}
