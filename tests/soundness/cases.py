"""Random cases for the plain evaluator."""

import random
from fractions import Fraction

from tests.soundness.plain import mdp
from tests.soundness.plain.cases import Case, Place

EPISODES = 6
LONGEST_FAMILY = 12  # entries past this are 0, so that an endless sum can be judged


def _fractions(text):
    return list(map(Fraction, text.split()))


NUMBERS = _fractions("0 0 1 1 -1 2 1/2 -1/2 3 3/2 -2 1/4 5/2 7 1/1024 100 5000")
SIZES = _fractions("1 2 2 3 3 0 -1 4")
ENTRIES = [_fractions(text) for text in ("0 1", "0 1/2 1", "1/4 1/2 1", "-1 0 2", "-2 -1 1/2 1 3", "1 2 5")]
DISCOUNTS = _fractions("0 1/2 1/2 1/3 9/10 9/10 1 -1/2")
BUILT_IN = {"H": _fractions("1 2 3"), "delta": _fractions("1/10 1/2"), "beta": _fractions("1 1 2")}
BUILT_IN |= {"Delta": _fractions("1/4 1/2 1"), "K": [Fraction(EPISODES)]}


def _distribution(draws, size, weights=(1, 1, 2, 5)):
    drawn = [draws.choice(weights) for _ in range(size)]
    if not any(drawn):
        drawn[draws.randrange(size)] = 1
    return tuple(Fraction(weight, sum(drawn)) for weight in drawn)


class RandomEntries:
    """Entries are drawn when they are first read. Each case has a style, so that premises about all of them are met."""

    def __init__(self, draws):
        self._seed, self._numbers = draws.random(), draws.choice(ENTRIES)
        self._weights = draws.choice([(0,), (0, 1), (0, 1, 3), (1, 2, 5), (1, 2, 5)])
        self._are_rows_shared, self._is_symmetric = draws.random() < 0.3, draws.random() < 0.3

    def number(self, name, indices, sort):
        if any(abs(index) > LONGEST_FAMILY for index in indices):
            return Fraction(0)
        place = sorted(indices) if self._is_symmetric else indices
        number = random.Random(f"{self._seed} {name} {place}").choice(self._numbers)
        return Fraction(round(number)) if sort == "integer" else number

    def chances(self, name, indices, size):
        owner = "" if self._are_rows_shared else name
        return _distribution(random.Random(f"{self._seed} {owner} {indices}"), size, self._weights)


def random_case(draws, claim, *, has_null_outcomes=True):
    notes = claim.everything
    weights = draws.choice([(1, 1, 2, 5), (1, 1, 2, 5), (0, 1, 2)]) if has_null_outcomes else (1, 1, 2, 5)
    law = _distribution(draws, draws.randint(2 if claim.kind == "samples" else 1, 3), weights)
    case = Case(dict(claim.constants), law=law, agent=claim.agent, supply=RandomEntries(draws))
    for symbol in claim.symbols:
        if symbol.over == "y":
            is_distribution = symbol.sort == "probability"
            entries = (_number(draws, symbol, claim) for _ in law)
            case.values[symbol.name] = _distribution(draws, len(law), weights) if is_distribution else tuple(entries)
        elif not symbol.over:
            case.values[symbol.name] = _number(draws, symbol, claim)
    if claim.kind in ("inequality", "samples"):
        case.samples = draws.randint(1, 5) if claim.kind == "samples" else 0
    elif notes.noted("models"):
        case.sizes, case.is_layered = (draws.randint(1, 3), draws.randint(1, 2)), claim.is_layered
        case.has_steps = not notes.noted("no horizon")
        case.horizon = draws.randint(1, 3) if case.has_steps else 1
    else:
        _add_an_mdp(draws, case, claim)
    return case


def _number(draws, symbol, claim):
    notes = claim.everything
    if not symbol.is_own and claim.kind != "inequality":
        return draws.choice(BUILT_IN[symbol.name])
    if any(discount.mentions(symbol.name) for discount in notes.noted("discount")):
        return draws.choice(DISCOUNTS)
    if symbol.sort == "integer":
        has_tables = notes.noted("family") or notes.noted("size")
        return draws.choice(SIZES) if has_tables else Fraction(round(draws.choice(NUMBERS)))
    return draws.choice(NUMBERS)


def _add_an_mdp(draws, case, claim):
    is_enumerated = claim.kind == "means"
    most = 2 if is_enumerated else 3
    states, n_actions, rewards = range(draws.randint(1, most)), draws.randint(1, 2), draws.choice(ENTRIES[:4])

    def outcomes():
        possible = sorted({(draws.choice(states), draws.choice(rewards)) for _ in range(draws.randint(1, most))})
        return [
            (*outcome, chance) for outcome, chance in zip(possible, _distribution(draws, len(possible)), strict=True)
        ]

    case.model = [[outcomes() for _ in range(n_actions)] for _ in states]
    case.horizon, case.last_wins = draws.randint(1, most), draws.random() < 0.5
    case.start = dict(enumerate(_distribution(draws, min(len(states), draws.randint(1, 2)))))
    values = [[mdp.optimal_value(Place(case, h=step, s=state)) for state in states] for step in range(case.horizon)]
    case.shaping = [[max(value, 0) + draws.choice([0, 0, 1]) for value in row] for row in values]
    if claim.kind != "structural":
        case.values["K"] = Fraction(2 if is_enumerated else EPISODES)
        for _ in range(0 if is_enumerated else EPISODES):
            case.episodes.append(_episode(draws, case))
    case.known.clear()


def _episode(draws, case):
    moves, at = [], Place(case, len(case.episodes) + 1, s=draws.choice(list(case.start)))
    for step in range(case.horizon):
        action = mdp.greedy_action(at.but(h=step)) if case.agent else draws.choice(case.actions)
        to, paid, _ = draws.choice(case.model[at.s][action])
        moves.append((at.s, action, paid, to))
        at = at.but(s=to)
    return moves
