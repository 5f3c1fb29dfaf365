"""The wording that depends on the kind of a claim. A new kind needs one row here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from auditor.terms.expressions import Expression
from auditor.terms.notation import operator


def _in_the_mean(measured: Expression, bound: Expression) -> Expression:
    return operator("E[#1]", r"\mathbb{E}\left[#1\right]", measured, measured) <= bound


def _big_o(measured: Expression, order: Expression) -> Expression:
    return measured == operator("O(#1)", r"O\left(#1\right)", order, order)


def _little_o(measured: Expression, order: Expression) -> Expression:
    return measured == operator("o(#1)", r"o\left(#1\right)", order, order)


@dataclass(frozen=True)
class Wording:
    """How a kind of claim is put to a reader.

    ``quantified`` opens its statement, after the agents and the event. It may name the claim's ``{allowance}``, and
    its ``{confidence}``, which is 1 minus that. ``stated`` writes the statement from the two sides that were declared.

    ``tightness`` is its name for that figure. ``meanings`` take the place of the usual meaning of a verdict.
    A counterexample that ``exceeds_the_allowance`` compares two probabilities, and not the statement's sides.
    """

    quantified: str = ""
    stated: Callable[[Expression, Expression], Expression] | None = None
    tightness: str = "tightness"
    meanings: Mapping[str, str] = field(default_factory=dict)
    exceeds_the_allowance: bool = False


WORDINGS = {
    "inequality": Wording(),
    "concentration": Wording(
        "with probability at least {confidence} over independent samples, at every sample size at once",
        exceeds_the_allowance=True,
    ),
    "structural": Wording("for any MDP"),
    "sequence": Wording("for any MDP and any actions, in every episode"),
    "invariant": Wording("in every episode"),
    "high_probability": Wording("with probability at least {confidence}, in every episode at once"),
    "in_expectation": Wording(
        "after every episode",
        stated=_in_the_mean,
        meanings={"rejected": "On fresh seeds the mean is above the bound, by an exact test at level 1e-6."},
    ),
    "observation": Wording("with probability more than {allowance}, this fails in some episode"),
    "asymptotic": Wording(stated=_big_o, tightness="implied constant"),
    "sublinear": Wording(
        stated=_little_o,
        meanings={
            "measured (grows)": "The loss per episode has stopped falling, so regret is linear at this length of run.",
            "measured": "The loss per episode keeps falling, or is gone, at this length of run.",
        },
    ),
    "experiment": Wording(),
    "unchecked": Wording(),
}
