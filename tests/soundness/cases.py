"""Cases for the reference: random ones, and the engine's own as plain data."""

from dataclasses import replace
from fractions import Fraction

from tests.soundness.reference import Case, Place, greedy

NUMBERS = [Fraction(each) for each in "0 0 1 1 -1 2 1/2 -1/2 3 3/2 -2 1/4 5/2 7 1/1024 100 5000".split()]
REWARDS = [[0, 1], [0, Fraction(1, 2), 1], [Fraction(1, 4), 1], [-1, 0, 2]]
EPISODES = 6


def random_case(draws, draft, claim):
    def number(sort):
        return Fraction(round(draws.choice(NUMBERS))) if sort == "integer" else draws.choice(NUMBERS)

    def law(outcomes):
        weights = [draws.choice([1, 1, 2, 5]) for _ in outcomes]
        return [(each, Fraction(weight, sum(weights))) for each, weight in zip(outcomes, weights, strict=True)]

    values = {name: number(sort) for name, sort in draft.symbols.items() if sort != "table"}
    (table,) = (name for name, sort in draft.symbols.items() if sort == "table")
    if draft.kind in ("numbers", "laws"):
        atoms = range(draws.randint(1, 3))
        built_in = {"H": number("integer"), "delta": number("real"), "p": tuple(p for _, p in law(atoms))}
        return built_in, Case(values | {table: tuple(number("real") for _ in atoms)} | claim.constants)
    states, actions, horizon, rewards = (
        range(draws.randint(1, 3)),
        draws.randint(1, 2),
        draws.randint(1, 3),
        draws.choice(REWARDS),
    )

    def outcomes():
        possible = {(draws.choice(states), Fraction(draws.choice(rewards))) for _ in range(draws.randint(1, 3))}
        return [(*each, chance) for each, chance in law(sorted(possible))]

    values[table] = tuple(Fraction(draws.choice([0, 1, 1, *rewards])) for _ in range(horizon * len(states)))
    model = [[outcomes() for _ in range(actions)] for _ in states]
    start = dict(law(states[: draws.randint(1, 2)]))
    case = Case(values | claim.constants, model, horizon, start, last_wins=draws.random() < 0.5, agent=claim.agent)
    for episode in range(1, EPISODES + 1) if claim.agent else ():
        case.episodes.append(_played(draws, Place(case, episode, s=draws.choice(list(start)))))
    return {}, case


def _played(draws, at):
    moves = []
    for step in range(at.case.horizon):
        action = greedy(replace(at, h=step))
        to, paid, _ = draws.choice(at.case.model[at.s][action])
        moves.append((at.s, action, paid, to))
        at = replace(at, s=to)
    return moves


def case_of(witness, claim):
    if hasattr(witness, "values"):
        return Case({**witness.values, **claim.constants})
    instance, history = witness.instance, witness.history
    mdp, values = instance.mdp, {**instance.parameters, **instance.tables, **claim.constants}
    episodes = [history.episodes[place] for place in history.places(0, history.length)] if history else []
    model = [[pair.outcomes for pair in row] for row in mdp.stage(0).pairs]
    return Case(values, model, mdp.horizon, dict(mdp.start), episodes, instance.ties == "last", claim.agent)


def is_own_run(case):
    """Whether the history can happen, and each action in it is the agent's."""
    for episode, moves in enumerate(case.episodes, 1):
        states = [moves[0][0], *(move[3] for move in moves)]
        for step, (state, action, paid, to) in enumerate(moves):
            is_possible = state == states[step] and (to, paid) in [each[:2] for each in case.model[state][action]]
            if not (is_possible and states[0] in case.start and action == greedy(Place(case, episode, step, state))):
                return False
    return True
