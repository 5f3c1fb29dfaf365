"""The lemmas on which the tactic rests. Only this package is written as scripts; the tactic sees sequents."""

from collections.abc import Mapping

from auditor.logic.formulas import Formula, Like, lift
from auditor.logic.sequents import Sequent, instantiate
from auditor.tactics.proof import Lemma


def cited(lemma: Lemma, values: Mapping[Formula, Like]) -> Sequent:
    """A lemma with values for its variables. It is proved when it is first cited, and keeps its hypotheses."""
    return instantiate(lemma().sequent, {name: lift(value) for name, value in values.items()})
