"""Markov chains in fractions. A chain is a square list of rows, each a distribution."""

from tests.soundness.arithmetic import INFINITY, ONE, ZERO
from tests.soundness.plain import linear


def dot(row, column):
    return sum(entry * value for entry, value in zip(row, column, strict=True))


def applied(rows, column):
    return [dot(row, column) for row in rows]


def reachable(chain, start, stop=None):
    """The states that can follow a state, itself included, without going on from ``stop``."""
    found, waiting = {start}, [start]
    while waiting:
        if (state := waiting.pop()) != stop:
            new = {to for to, chance in enumerate(chain[state]) if chance} - found
            found |= new
            waiting += new
    return found


def expected_visits(chain, discount=ONE, among=None):
    """The discounted visits from each state to each, for as long as the chain stays among some states."""
    among = range(len(chain)) if among is None else among
    return linear.inverse([[(i == j) - discount * chain[i][j] for j in among] for i in among])


def long_run(chain):
    """From each state, the share of the time that is spent in each."""
    states = range(len(chain))
    reach = [reachable(chain, state) for state in states]
    recurrent = [state for state in states if all(state in reach[other] for other in reach[state])]
    shares = {state: _stationary(chain, state) for state in recurrent}
    transient = [state for state in states if state not in recurrent]
    for state, visits in zip(transient, expected_visits(chain, among=transient), strict=True):
        entered = {end: dot(visits, [chain[before][end] for before in transient]) for end in recurrent}
        shares[state] = [sum(chance * shares[end][to] for end, chance in entered.items()) for to in states]
    return [shares[state] for state in states]


def _stationary(chain, state):
    """The stationary distribution of a recurrent state's class is in proportion to the visits between two returns."""
    others = sorted(reachable(chain, state) - {state})
    columns = zip(*expected_visits(chain, among=others), strict=True)
    counts = applied(columns, [chain[state][other] for other in others])
    between = dict(zip(others, counts, strict=True)) | {state: ONE}
    return [between.get(to, ZERO) / sum(between.values()) for to in range(len(chain))]


def gains(chain, rewards):
    return applied(long_run(chain), rewards)


def bias(chain, rewards):
    """The solution of gain + bias = reward + P bias whose mean is 0 in the long run."""
    limit, states = long_run(chain), range(len(chain))
    fundamental = linear.inverse([[(i == j) - chain[i][j] + limit[i][j] for j in states] for i in states])
    return [total - gain for total, gain in zip(applied(fundamental, rewards), applied(limit, rewards), strict=True)]


def travel_times(chain, target):
    """The mean number of steps from each state to the target, which is infinite unless it is surely reached."""
    states = range(len(chain))
    can_arrive = {state for state in states if target in reachable(chain, state)}
    sure = [state for state in states if state != target and reachable(chain, state, target) <= can_arrive]
    times = dict(zip(sure, map(sum, expected_visits(chain, among=sure)), strict=True)) | {target: ZERO}
    return [times.get(state, INFINITY) for state in states]
