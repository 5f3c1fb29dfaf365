"""A derivation: a sum for every case of every goal of a problem."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import final

from auditor.tactics.certificates.atoms import Untranslatable
from auditor.tactics.certificates.checker import Invalid, Proof, check
from auditor.tactics.certificates.obligations import Setting
from auditor.tactics.certificates.translation import Translation
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


@dataclass(frozen=True)
class GoalProof:
    """``action`` is a position among the actions at which the goal may be shown. Cases go by their names."""

    action: int
    cases: Mapping[str, Proof]


@final
@dataclass(frozen=True)
class Derivation:
    """The ``lemmas`` are proved first, in order. The ``goals`` are theirs, and then those of the problem."""

    lemmas: tuple[Condition, ...]
    goals: tuple[GoalProof, ...]


@dataclass(frozen=True)
class CheckedCase:
    goal: Condition
    translation: Translation
    proof: Proof


@dataclass(frozen=True)
class CheckedGoal:
    """A goal with all its cases. Those outside its guard need no sum, and have none in ``proofs``."""

    goal: Condition
    translations: Sequence[Translation]
    proofs: Mapping[str, Proof]

    @property
    def cases(self) -> list[CheckedCase]:
        return [CheckedCase(self.goal, case, self.proofs[case.name]) for case in self.translations if case.goal]


def verify(problem: Problem, derivation: Derivation) -> list[CheckedGoal]:
    """Derive the obligations afresh and check each. Raises `Invalid` at the first that is not met."""
    if problem.runs_python or (problem.plan and problem.plan.feeding_back):
        raise Invalid("the agent does not plan by a formula of its counts")
    try:
        return list(_checked(Setting(problem), derivation))
    except Untranslatable as error:
        raise Invalid(str(error)) from None


def _checked(setting: Setting, derivation: Derivation) -> Iterator[CheckedGoal]:
    lemmas = setting.goals(derivation.lemmas)
    goals = lemmas + setting.goals(setting.problem.conditions)
    if len(goals) != len(derivation.goals):
        raise Invalid(f"there are {len(goals)} goals, and {len(derivation.goals)} proofs")
    for place, (goal, proof) in enumerate(zip(goals, derivation.goals, strict=True)):
        actions = setting.actions_for(goal)
        if not 0 <= proof.action < len(actions):
            raise Invalid(f"goal {place} has no action {proof.action}")
        translations = list(setting.cases(goal, goals[:place], actions[proof.action]))
        for case in translations:
            if case.goal:
                if case.name not in proof.cases:
                    raise Invalid(f"a case of goal {place} has no proof")
                check(case.obligation(), proof.cases[case.name])
        yield CheckedGoal(goal, translations, proof.cases)
