"""Finite distributions, and samples from them."""

from tests.soundness import arithmetic
from tests.soundness.arithmetic import ONE, Unclear, subtract, total_of
from tests.soundness.plain.formulas import (
    ACTION,
    OUTCOME,
    POLICY,
    RANDOM,
    WEIGHTS,
    Formula,
    Note,
    Symbol,
    formula,
    given,
    mean,
    over,
)


def vector(name, sort="real", on="y"):
    return Formula(lambda at: at.case.values[name][at.y], on=on, symbols=[Symbol(name, sort, "y")], name=name)


law = given(lambda at: at.case.law[at.y], "y" + WEIGHTS)
sample_counts = given(lambda at: at.n[at.y], "yn")


def _range_of(value):
    """A policy's chances go over its actions."""
    return ACTION if POLICY in value.on and "y" not in value.on else OUTCOME


def summed(value):
    return over(_range_of(formula(value)), total_of, value)


def E(value, under=law):
    return mean(OUTCOME, under, value)


def Var(value, under=law):
    return E(formula(value) ** 2, under) - E(value, under) ** 2


def kl(first, second):
    first, second = formula(first), formula(second)
    notes = [Note("may be declined")]

    def of_coins(at):
        at.case.is_delicate |= any(not 1e-6 < arithmetic.rounded(coin(at)) < 1 - 1e-6 for coin in (first, second))
        tails = subtract(ONE, first(at)), subtract(ONE, second(at))
        return arithmetic.divergence([(first(at), second(at)), tails])

    def of_distributions(at):
        pairs = [(first(place), second(place)) for place in at.over(indices)]
        if any(arithmetic.order(total_of(chances), ONE) for chances in zip(*pairs, strict=True)):
            raise Unclear
        return arithmetic.divergence(pairs)

    if (first.on | second.on).isdisjoint(WEIGHTS + POLICY):
        return Formula(of_coins, first, second, notes=notes)
    indices = _range_of(first + second)
    return Formula(of_distributions, first, second, binds=indices, notes=notes)


NAMES = {
    "vector": vector,
    "random_variable": lambda name: vector(name, on="y" + RANDOM),
    "distribution": lambda name: vector(name, "probability", "y" + WEIGHTS),
    "law": law,
    "n_atoms": summed(1),
    "summed": summed,
    "E": E,
    "Var": Var,
    "kl": kl,
    "sample_size": given(lambda at: sum(at.n), "n"),
    "sample_counts": sample_counts,
    "sample_sum": lambda value: mean(OUTCOME, sample_counts, value),
}
