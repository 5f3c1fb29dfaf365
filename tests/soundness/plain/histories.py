"""The histories that an agent can have."""

from tests.soundness.arithmetic import ONE, Unclear
from tests.soundness.plain.cases import Place
from tests.soundness.plain.mdp import greedy_action

MOST_HISTORIES, MOST_EPISODES = 300, 40


def is_possible(case):
    """Whether the case's history can happen, and each action in it is the agent's."""
    for episode, moves in enumerate(case.episodes, 1):
        states = [moves[0][0], *(move[3] for move in moves)]
        for step, (state, action, paid, to) in enumerate(moves):
            outcomes = [outcome[:2] for outcome in case.model[state][action]]
            if states[0] not in case.start or state != states[step] or (to, paid) not in outcomes:
                return False
            if case.agent and action != greedy_action(Place(case, episode, step, state)):
                return False
    return True


def chance_of_history(case):
    chance = ONE
    for moves in case.episodes:
        chance *= case.start[moves[0][0]]
        for state, action, paid, to in moves:
            chance *= sum(outcome[2] for outcome in case.model[state][action] if outcome[:2] == (to, paid))
    return chance


def continued(case):
    """The case after each episode that can come next."""
    partial = [([], state) for state in case.start]
    for step in range(case.horizon):
        longer = []
        for moves, state in partial:
            action = greedy_action(Place(case, len(case.episodes) + 1, step, state))
            longer += [([*moves, (state, action, paid, to)], to) for to, paid, _ in case.model[state][action]]
        partial = longer
        if len(partial) > MOST_HISTORIES:
            raise Unclear
    return [case.after([*case.episodes, moves]) for moves, _ in partial]


def one_episode_on(cases):
    found = [longer for case in cases for longer in continued(case)]
    if len(found) > MOST_HISTORIES or any(len(case.episodes) > MOST_EPISODES for case in found):
        raise Unclear
    return found
