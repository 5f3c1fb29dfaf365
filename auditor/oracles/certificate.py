"""A certificate: a proof of every case of every goal, for each agent of a claim."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import final

from auditor.oracles.atoms import Untranslatable
from auditor.oracles.checker import Invalid, Proof, check
from auditor.oracles.obligations import Setting
from auditor.oracles.translation import Translation
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


@dataclass(frozen=True)
class GoalProof:
    """``action`` is a position among the actions at which the goal may be shown. Cases go by `case_name`."""

    action: int
    cases: Mapping[str, Proof]


@final
@dataclass(frozen=True)
class Derivation:
    """The ``lemmas`` are proved first, in order, so nothing in here is taken on trust."""

    lemmas: tuple[Condition, ...]
    goals: tuple[GoalProof, ...]


@dataclass(frozen=True)
class CheckedCase:
    goal: Condition
    translation: Translation
    proof: Proof


def case_name(case: Translation) -> str:
    return "".join("y" if choice else "n" for choice in case.made.values())


def verify(problem: Problem, derivation: Derivation) -> list[CheckedCase]:
    """Derive the obligations afresh and check each. Raises `Invalid` at the first that is not met."""
    try:
        return list(_checked(Setting(problem), derivation))
    except Untranslatable as error:
        raise Invalid(str(error)) from None


def _checked(setting: Setting, derivation: Derivation) -> Iterator[CheckedCase]:
    lemmas = setting.goals(derivation.lemmas)
    goals = lemmas + setting.goals(setting.problem.conditions)
    if len(goals) != len(derivation.goals):
        raise Invalid(f"there are {len(goals)} goals, and {len(derivation.goals)} proofs")
    setting.check_defined(goals)
    for place, (goal, proof) in enumerate(zip(goals, derivation.goals, strict=True)):
        actions = setting.actions_for(goal)
        if not 0 <= proof.action < len(actions):
            raise Invalid(f"goal {place} has no action {proof.action}")
        for case in setting.cases(goals, place, actions[proof.action]):
            if case_name(case) not in proof.cases:
                raise Invalid(f"a case of goal {place} has no proof")
            check(case.obligation(), proof.cases[case_name(case)])
            yield CheckedCase(goal, case, proof.cases[case_name(case)])
