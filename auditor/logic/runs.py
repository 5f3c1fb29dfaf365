"""An MDP and a run, as formulas. A history lists the outcomes so far, and all else is a function of it.

Nothing here is an axiom. The MDP is made of free variables, and what is known of them goes into a claim's hypotheses.
States, actions, steps and outcomes are numbered from 0. As in the lemma library, s is a state, a an action, y a next
state, o an outcome, h a step, j a number of earlier episodes, and w and b are histories.
"""

from collections.abc import Callable

from auditor.logic.formulas import EMPTY, Formula, Like, function, recursion, variable
from auditor.logic.notation import between, entry, extend, floor, forall, indicator, length, prefix, series
from auditor.logic.sorts import HISTORY, INTEGER, REAL, Sort


def given(name: str, sort: Sort) -> Formula:
    """A variable of the setting. Its origin keeps it apart from a user's symbol of the same name."""
    return variable(name, sort, "run")


# The MDP

S = given("S", INTEGER)
"""The number of states."""
A = given("A", INTEGER)
"""The number of actions."""
H = given("H", INTEGER)
"""The horizon: the number of steps in an episode."""
O = given("O", INTEGER)  # noqa: E741
"""The number of outcomes of a step, or of a distribution. A pair with fewer repeats one of them, with no chance."""

chance = given("chance", (INTEGER, INTEGER, INTEGER, REAL))
"""chance(s, a, o) is the probability of an outcome."""
to = given("to", (INTEGER, INTEGER, INTEGER, INTEGER))
"""to(s, a, o) is the next state of an outcome."""
paid = given("paid", (INTEGER, INTEGER, INTEGER, REAL))
"""paid(s, a, o) is the reward of an outcome."""
P = given("P", (INTEGER, INTEGER, INTEGER, REAL))
"""P(s, a, y) is the probability of a next state."""
r = given("r", (INTEGER, INTEGER, REAL))
"""r(s, a) is the mean reward."""
least = given("least", (INTEGER, INTEGER, REAL))
"""least(s, a) is a lower bound on the rewards of a pair."""
largest = given("largest", (INTEGER, INTEGER, REAL))
"""largest(s, a) is an upper bound on them."""
start_law = given("start_law", (INTEGER, REAL))
"""start_law(s) is the probability that an episode starts in a state."""
layer = given("layer", (INTEGER, INTEGER))
"""In a layered MDP, layer(s) is the one step to which a state belongs."""

# The run

start = given("start", (HISTORY, INTEGER))
"""start(b) is the first state of the episode that follows the history b. It may be any function."""
policy = given("policy", (HISTORY, INTEGER, INTEGER, INTEGER, INTEGER))
"""policy(b, j, h, s) is the action after the j episodes whose history is b. It may be any function."""
W = given("W", HISTORY)
"""The history of the whole run."""
E = given("E", INTEGER)
"""The number of episodes in the run, or of samples in a claim about one distribution."""

# What a claim may assume of them

MEAN_REWARD = forall(S, A, lambda s, a: r(s, a).equals(series(O, lambda o: chance(s, a, o) * paid(s, a, o))))
"""r is the mean reward of the outcomes."""

TRANSITIONS = forall(
    S, A, S, lambda s, a, y: P(s, a, y).equals(series(O, lambda o: chance(s, a, o) * indicator(to(s, a, o).equals(y))))
)
"""P adds up the chances of the outcomes that lead to a state."""

MDP = [
    S >= 1,
    A >= 1,
    H >= 1,
    O >= 1,
    # No chance is negative, and every outcome leads to a state that is possible.
    forall(S, A, INTEGER, lambda s, a, o: [chance(s, a, o) >= 0, between(to(s, a, o), S), P(s, a, to(s, a, o)) > 0]),
    # Every reward lies within the bounds of its pair.
    forall(S, A, INTEGER, lambda s, a, o: [least(s, a) <= paid(s, a, o), paid(s, a, o) <= largest(s, a)]),
    # The chances of a pair's outcomes add up to 1.
    forall(S, A, lambda s, a: series(O, lambda o: chance(s, a, o)).equals(1)),
    MEAN_REWARD,
    TRANSITIONS,
    # Every episode starts in a state that is possible.
    forall(HISTORY, lambda w: [between(start(w), S), start_law(start(w)) > 0]),
    # The policy always chooses one of the actions.
    forall(HISTORY, INTEGER, INTEGER, INTEGER, lambda b, j, h, s: between(policy(b, j, h, s), A)),
]
"""The hypotheses of every claim about an MDP."""

LAYERS = [
    # Each state belongs to a step, and episodes start in the first.
    forall(S, lambda s: [between(layer(s), H), (start_law(s) > 0) >> layer(s).equals(0)]),
    # Before the last step, every possible move goes to the next.
    forall(S, A, S, lambda s, a, y: ((P(s, a, y) > 0) & (layer(s) + 1 < H)) >> layer(y).equals(layer(s) + 1)),
]
"""The further hypotheses of a layered MDP, which is a stationary one in which each state has a step of its own."""


# Where a history has got to


def moment(j: Like, h: Like = 0) -> Formula:
    """The history of the run before step h of the episode that follows j others."""
    return prefix(W, H * j + h)


def episode_of(w: Formula) -> Formula:
    """The number of whole episodes in a history."""
    return floor(length(w) / H)


def step_of(w: Formula) -> Formula:
    """The step that comes next."""
    return length(w) - H * episode_of(w)


def beginning_of(w: Formula) -> Formula:
    """The history as it was when the present episode began."""
    return prefix(w, H * episode_of(w))


def parent(w: Formula) -> Formula:
    """The history without its last outcome."""
    return prefix(w, length(w) - 1)


def last(w: Formula) -> Formula:
    """The last outcome."""
    return entry(w, length(w) - 1)


def _action_in(w: Formula, s: Formula) -> Formula:
    """What the policy would choose next, if it were in the state s."""
    return policy(beginning_of(w), episode_of(w), step_of(w), s)


def _state_after_a_step(earlier: Formula, _step: Formula, w: Formula) -> Formula:
    s = earlier(parent(w))
    return to(s, _action_in(parent(w), s), last(w))


_state_at_step = recursion(
    function([HISTORY], start), function([(HISTORY, INTEGER), INTEGER, HISTORY], _state_after_a_step)
)


def state_of(w: Formula) -> Formula:
    """The present state: the start state at step 0, and otherwise the one to which the last outcome led."""
    return _state_at_step(step_of(w), w)


def action_of(w: Formula) -> Formula:
    """The action that is taken next."""
    return _action_in(w, state_of(w))


def next_chance(w: Formula, o: Formula) -> Formula:
    """The probability that o is the next outcome."""
    return chance(state_of(w), action_of(w), o)


# Means and probabilities


def Expect(
    value: Callable[[Formula], Like], law: Callable[[Formula, Formula], Like], steps: Like, w: Formula = EMPTY
) -> Formula:
    """The mean of a function of the history, after so many more outcomes that are each drawn from ``law(w, o)``.

    With no steps it is value(w). Otherwise it is the sum, over the next outcome o, of law(w, o) times the mean from
    there with one step less.
    """

    def one_step(later: Formula, _steps: Formula, now: Formula) -> Formula:
        return series(O, lambda o: later(extend(now, o)) * law(now, o))

    step = function([(HISTORY, REAL), INTEGER, HISTORY], one_step)
    return recursion(function([HISTORY], value), step)(steps, w)


def Prob(event: Callable[[Formula], Formula], law: Callable[[Formula, Formula], Like], steps: Like) -> Formula:
    """The probability that the history of the first so many outcomes is in the event."""
    return Expect(lambda w: indicator(event(w)), law, steps)
