"""MDPs and policies of a claim's own. Values are worked out from the tables, and never read from a counterexample."""

from fractions import Fraction
from itertools import product

from tests.soundness.arithmetic import ONE, Unclear, Undefined, most_of, multiply, order, sign, total_of, whole
from tests.soundness.plain import chains, mdp
from tests.soundness.plain.cases import Outside, entry_name
from tests.soundness.plain.formulas import (
    ACTION,
    LAYER,
    OUTCOME,
    POLICY,
    WEIGHTS,
    Formula,
    Note,
    decided,
    formula,
    given,
    mean,
    settle,
)

MOST_POLICIES, MOST_STATES = 100, 9


def _everywhere(relation):
    def value(at):
        return settle(False, (lambda place=place: relation(place) for place in at.over(relation.on)))

    return Formula(value, relation, binds=relation.on)


def _once(at, key, compute):
    """A result that is the same at every cell."""
    key = key, at.bound
    if key not in at.case.known:
        at.case.known[key] = compute()
    return at.case.known[key]


class Policy:
    def __init__(self, name):
        def chance(at):
            # A counterexample leaves the step out if nothing in the claim counts steps.
            is_stationary = not at.case.has_steps or entry_name(name, (0, 0)) in at.case.values
            cell = (at.s,) if is_stationary else (at.h, at.s)
            return at.case.chances(name, cell, len(at.case.actions))[at.a]

        self.name, self._chance = name, given(chance, "hsa" + POLICY, notes=[Note("models")])

    @property
    def probability(self):
        return self._chance

    def average(self, value):
        return decided(mean(ACTION, self._chance, value))

    @property
    def is_deterministic(self):
        return _everywhere((self._chance == 0) | (self._chance == 1))

    def is_greedy(self, value):
        return _everywhere((self._chance == 0) | (value >= mdp.max_over_actions(value)))


class Model:
    def __init__(self, name, horizon, discount, average):
        self._name, self._is_episodic, self._is_average = name, horizon is not None, average
        self._discount = formula(1 if discount is None else discount)
        notes = [Note("models"), Note("horizon" if self._is_episodic else "no horizon")]
        if discount is not None:
            notes.append(Note("discount", self._discount))
        details = {"notes": notes, "symbols": self._discount.symbols}

        def pair(at):
            return (at.h, at.s, at.a) if at.has_step(LAYER) else (at.s, at.a)

        def chance(at):
            return at.case.chances(f"{name}.probability", pair(at), len(at.case.states))[at.y]

        self._reward = given(lambda at: at.case.entry(f"{name}.reward", pair(at)), "sa" + LAYER, **details)
        self._chance = given(chance, "say" + LAYER + WEIGHTS, **details)

    @property
    def discount(self):
        return self._discount

    @property
    def reward(self):
        return self._reward

    @property
    def probability(self):
        return Formula(self._chance, self._chance, notes=[Note("transitions")])

    def P(self, value):
        return mdp.expectation(self._chance, value)

    def variance(self, value):
        return self.P(formula(value) ** 2) - self.P(value) ** 2

    def backup(self, value):
        return self._reward + self._discount * self.P(value)

    def V(self, policy):
        return self.along(policy, self._reward)

    def Q(self, policy):
        return self.backup(self.V(policy))

    @property
    def V_star(self):
        if self._is_episodic:
            return _over_the_steps(lambda later: mdp.max_over_actions(self.backup(later)))

        def best(at):
            discount = self._usable_discount(at)
            values = [
                chains.applied(chains.expected_visits(chain, discount), rewards)
                for chain, rewards in self._deterministic(at)
            ]
            return [max(column) for column in zip(*values, strict=True)]

        return self._by_state(best)

    @property
    def Q_star(self):
        return self.backup(self.V_star)

    def along(self, policy, value):
        if self._is_episodic:
            return _over_the_steps(lambda later: policy.average(value + self.P(later)))
        paid = policy.average(value)

        def expected(at):
            visits = enumerate(self._visits(policy, at)[at.s])
            return total_of(multiply(count, paid(at.but(s=state))) for state, count in visits if count)

        return Formula(expected, paid, self._reward, binds=ACTION, on="s")

    def occupancy(self, policy, start=mdp.start_probability):
        start = formula(start)

        def stepwise(at):
            if at.h == 0:
                return start(at)
            before = at.but(h=at.h - 1, y=at.s).over("sa")
            return total_of(multiply(own(place), policy._chance(place) * self._chance(place)) for place in before)

        def discounted(at):
            visits, share = self._visits(policy, at), 1 - self._usable_discount(at)
            return total_of(multiply(start(place), share * visits[place.s][at.s]) for place in at.over("s"))

        parts = start, policy._chance, self._reward
        own = decided(Formula(stepwise if self._is_episodic else discounted, *parts, binds=ACTION))
        return own

    def has_gain(self, policy=None):
        return self._has_gain(policy)

    def gain(self, policy=None):
        notes = [Note("gain", self._has_gain(policy))]
        return Formula(lambda at: self._gain(policy, at), self._reward, binds="sa" + LAYER, notes=notes)

    def bias(self, policy=None):
        """Of the many solutions that there may be, the case can name one."""
        name = f"{self._name}.bias({policy.name if policy else ''})"

        def solution(at):
            gain, choices = self._gain(policy, at), self._choices(policy, at)

            def solves(bias):
                backups = [
                    map(sum, zip(rewards, chains.applied(chain, bias), strict=True)) for chain, rewards in choices
                ]
                return [max(column) - gain for column in zip(*backups, strict=True)] == bias

            keys = [entry_name(name, (state,)) for state in at.case.states]
            if keys[0] in at.case.values:
                named = [at.case.values[key] for key in keys]
                if min(named) or not solves(named):
                    raise Outside
                return named
            found = next(filter(solves, (chains.bias(*choice) for choice in choices)))
            return [entry - min(found) for entry in found]

        solved = self._by_state(solution)
        return Formula(solved, solved, notes=[Note("gain", self._has_gain(policy))])

    def travel_time(self, target, policy=None):
        target = formula(target)

        def time(at):
            if (goal := whole(target(at))) not in at.case.states:
                raise Undefined
            return self._times(policy, goal, at)[at.s]

        return Formula(time, self._reward, target, binds=ACTION, on=target.on)

    @property
    def diameter(self):
        def longest(at):
            return most_of(time for goal in at.case.states for time in self._times(None, goal, at))

        return Formula(longest, self._reward, binds="sa" + LAYER)

    def _by_state(self, solve):
        return Formula(lambda at: _once(at, solve, lambda: solve(at))[at.s], self._reward, binds=ACTION)

    def _usable_discount(self, at):
        discount = self._discount(at)
        if sign(discount) < 0 or order(discount, ONE) >= 0:
            raise Undefined
        return discount

    def _chain(self, at, chance_of):
        """The transitions and the rewards, if ``chance_of`` gives the chance of the action at each place."""
        if len(at.case.states) > MOST_STATES:
            raise Unclear
        chain, rewards = [], []
        for here in at.over("s"):
            taken = [(chance_of(place), place) for place in here.over("a")]
            chain.append([sum(p * self._chance(place.but(y=to)) for p, place in taken) for to in at.case.states])
            rewards.append(sum(p * self._reward(place) for p, place in taken))
        return chain, rewards

    def _deterministic(self, at):
        states, actions = at.case.states, at.case.actions
        if len(actions) ** len(states) > MOST_POLICIES:
            raise Unclear
        plans = product(actions, repeat=len(states))
        return [self._chain(at, lambda place, plan=plan: Fraction(place.a == plan[place.s])) for plan in plans]

    def _choices(self, policy, at):
        """The chain of a policy; with none, that of each deterministic one."""
        return _once(
            at, (self, policy), lambda: [self._chain(at, policy._chance)] if policy else self._deterministic(at)
        )

    def _visits(self, policy, at):
        ((chain, _),), discount = self._choices(policy, at), self._usable_discount(at)
        return _once(at, (self, policy, "visits"), lambda: chains.expected_visits(chain, discount))

    def _gains(self, policy, at):
        gains = _once(at, (self, policy, "gains"), lambda: [chains.gains(*one) for one in self._choices(policy, at)])
        return {max(column) for column in zip(*gains, strict=True)}

    def _has_gain(self, policy):
        return Formula(lambda at: len(self._gains(policy, at)) == 1, self._reward, binds="sa" + LAYER)

    def _gain(self, policy, at):
        if len(gains := self._gains(policy, at)) > 1:
            raise Undefined
        return gains.pop()

    def _times(self, policy, goal, at):
        def least():
            times = [chains.travel_times(chain, goal) for chain, _ in self._choices(policy, at)]
            return [min(column) for column in zip(*times, strict=True)]

        return _once(at, (self, policy, goal), least)


def _over_the_steps(rule):
    """The table that is 0 after the last step, and before that is ``rule`` of itself."""
    later = Formula(lambda at: own(at), on="hs")
    body = rule(later)
    later.symbols = body.symbols
    body = rule(later)
    own = decided(Formula(body, body, binds=OUTCOME, on="hs"))
    return own


def _one_or_several(made):
    return made if len(made) > 1 else made[0]


def mdps(names, *, horizon=None, discount=None, average=False):
    return _one_or_several([Model(name, horizon, discount, average) for name in names.split()])


def policies(names):
    return _one_or_several([Policy(name) for name in names.split()])


NAMES = {"mdps": mdps, "policies": policies}
