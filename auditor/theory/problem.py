"""A problem: one claim about one agent, lowered to terms. Every method and every replay reads this."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias, final

from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.agent import Plan, RecordedPlan
from auditor.theory.conditions import Condition, parts_of
from auditor.theory.instance import MODEL_INPUTS, PRUNING_SETS, Instance
from auditor.theory.lowering import lower
from auditor.theory.run_state import RUN_INPUTS

Kind: TypeAlias = Literal[
    "inequality",
    "concentration",
    "structural",
    "sequence",
    "invariant",
    "high_probability",
    "observation",
    "asymptotic",
    "sublinear",
    "experiment",
    "unchecked",
]

ABOUT_NUMBERS: frozenset[Kind] = frozenset({"inequality", "concentration"})


@final
@dataclass(frozen=True, eq=False)
class Problem:
    """Wherever the ``assumptions`` hold in every cell, and the ``event`` has held so far, so do the conditions.

    With an ``allowance``, they may fail with that probability.
    """

    kind: Kind
    conditions: tuple[Condition, ...]
    assumptions: tuple[Condition, ...] = ()
    event: tuple[Condition, ...] = ()
    allowance: Term | None = None
    constants: Mapping[str, Fraction] = field(default_factory=dict)
    agent: str | None = None
    plan: Plan | None = None
    layered: bool = False

    @cached_property
    def roots(self) -> list[Term]:
        parts = parts_of([*self.conditions, *self.assumptions, *self.event])
        return [*parts, *(self.plan or ()), *([] if self.allowance is None else [self.allowance])]

    @cached_property
    def subterms(self) -> list[Term]:
        return list(canonical.walk(*self.roots))

    @cached_property
    def inputs(self) -> list[Term]:
        """Everything that the problem reads, apart from its named constants."""
        return [each for each in canonical.inputs_of(*self.roots) if each.value.name not in self.constants]

    @cached_property
    def free_inputs(self) -> list[Term]:
        """The parameters and tables that an instance must supply."""
        free = [each for each in self.inputs if each not in MODEL_INPUTS | RUN_INPUTS | {lower(q.episodes)}]
        if not PRUNING_SETS.isdisjoint(self.inputs):
            free += [each for each in (lower(q.beta), lower(q.gap)) if each not in free]
        return free

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the meaning may have. It rests on terms alone, and not on how sympy prints."""
        groups = [
            [(each.comparison, [part.digest for part in each.parts]) for each in conditions]
            for conditions in (self.conditions, self.assumptions, self.event)
        ]
        constants = sorted((name, str(value)) for name, value in self.constants.items())
        others = [root.digest for root in self.roots]
        return digest(repr((self.kind, groups, others, constants, self.layered)))

    @property
    def runs_python(self) -> bool:
        return isinstance(self.plan, RecordedPlan)

    def is_randomised(self, instance: Instance) -> bool:
        """Whether the agent itself may draw at random, so that a history's chance is not known."""
        return self.runs_python or instance.ties == "random"

    def describe_values(self, values: str, *formulas: str) -> str:
        """A case's values, followed by those of the named constants that these formulas mention."""
        words = set(re.findall(r"\w+", " ".join(formulas)))
        constants = (f"{name} = {value}" for name, value in self.constants.items() if name in words)
        return ", ".join(filter(None, [values, *constants]))

    def with_constants(self, values: Mapping[str, Fraction]) -> "Problem":
        return replace(self, constants={**self.constants, **values})

    def substitute(self, replacements: Mapping[Term, Term]) -> "Problem":
        """The same problem with other subterms in its conditions and assumptions."""
        return replace(
            self,
            conditions=tuple(each.substitute(replacements) for each in self.conditions),
            assumptions=tuple(each.substitute(replacements) for each in self.assumptions),
        )

    def with_constants_in_place(self) -> "Problem":
        named = [each for each in canonical.inputs_of(*self.roots) if each.value.name in self.constants]
        return self.substitute({each: canonical.term(self.constants[each.value.name]) for each in named})


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
