"""A problem: one claim about one agent, lowered to terms. Every method and every replay reads this."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import final

from auditor.terms import canonical
from auditor.terms.canonical import Key, Term
from auditor.terms.operators import OF_A_MATRIX
from auditor.theory import quantities as q
from auditor.theory.agent import Plan, RecordedPlan
from auditor.theory.conditions import Condition, Span, parts_of
from auditor.theory.instance import MODEL_INPUTS, Instance
from auditor.theory.kinds import NAMES, Quantifier, Space
from auditor.theory.run_state import is_of_the_run


@final
@dataclass(frozen=True, eq=False)
class Problem:
    """Wherever the ``assumptions`` hold in every cell, and the ``event`` has held so far, so do the conditions.

    With an ``allowance``, they may fail with that probability.

    A counterexample must also meet the premises that are ``understood``, which a proof does without.

    ``unstated`` says which cases the claim has and the problem leaves out. Nothing then proves the claim, and if it
    ``is_undecidable``, no search supports it either. A counterexample still refutes it.
    """

    space: Space
    quantifier: Quantifier
    conditions: tuple[Condition, ...]
    assumptions: tuple[Condition, ...] = ()
    event: tuple[Condition, ...] = ()
    allowance: Term | None = None
    constants: Mapping[str, Fraction] = field(default_factory=dict)
    agent: str | None = None
    plan: Plan | None = None
    layered: bool = False
    understood: tuple[Condition, ...] = ()
    unstated: str = ""
    is_undecidable: bool = False

    @property
    def kind(self) -> str:
        """The name that its space and quantifier have in files."""
        return NAMES[self.space, self.quantifier]

    @cached_property
    def roots(self) -> list[Term]:
        """Its terms: those of its conditions and premises, its agent's plan, and its allowance."""
        roots = parts_of([*self.conditions, *self.assumptions, *self.event])
        if self.plan:
            roots += self.plan
        return roots if self.allowance is None else [*roots, self.allowance]

    @cached_property
    def subterms(self) -> list[Term]:
        return list(canonical.walk(*self.roots, into_rules=True))

    @cached_property
    def inputs(self) -> list[Term]:
        """Everything that the problem reads, apart from its named constants."""
        return [symbol for symbol in canonical.inputs_of(*self.roots) if not self.is_constant(symbol)]

    @cached_property
    def free_inputs(self) -> list[Term]:
        """The parameters and tables that an instance must supply."""
        given = MODEL_INPUTS | {q.episodes.term}
        return [symbol for symbol in self.inputs if symbol not in given and not is_of_the_run(symbol)]

    @cached_property
    def families(self) -> list[Key]:
        return list(dict.fromkeys(term.value for term in self.subterms if term.op == "entry"))

    @cached_property
    def spans(self) -> list[Span]:
        """The ranges over which its conditions and premises are asserted, and those of its series."""
        asserted = (span for condition in (*self.conditions, *self.assumptions) for span in condition.spans)
        return [*asserted, *(Span(*term.args[1:]) for term in self.subterms if term.op == "series")]

    @cached_property
    def has_endless_ranges(self) -> bool:
        return any(span.last is canonical.ENDLESS for span in self.spans)

    @property
    def has_values(self) -> bool:
        """Whether it has MDPs of its own whose values are defined by equations among its premises."""
        return any(premise.is_a_definition for premise in self.assumptions)

    @cached_property
    def has_matrices(self) -> bool:
        """Whether it has a determinant or an eigenvalue, as an inverse and definiteness do."""
        return has_matrices(*self.subterms)

    def is_constant(self, symbol: Term) -> bool:
        """Whether an input is a named constant. `validate` sees to it that no two numbers have one name."""
        return not symbol.axes and symbol.value.name in self.constants

    @cached_property
    def fingerprint(self) -> str:
        """A digest that changes whenever the meaning may have. It rests on the canonical form, not the notation."""
        groups = [
            [(condition.comparison, [part.digest for part in condition.parts]) for condition in conditions]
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
        rest = "and every other entry 0" if self.families and self.has_endless_ranges else ""
        return ", ".join(filter(None, [values, *constants, rest]))

    def with_constants(self, values: Mapping[str, Fraction]) -> "Problem":
        return replace(self, constants={**self.constants, **values})

    def substitute(self, replacements: Mapping[Term, Term]) -> "Problem":
        """The same problem with other subterms in its conditions and assumptions."""
        return replace(
            self,
            conditions=tuple(condition.substitute(replacements) for condition in self.conditions),
            assumptions=tuple(condition.substitute(replacements) for condition in self.assumptions),
        )

    @cached_property
    def numbers(self) -> dict[Term, Term]:
        """The named constants, and the numbers that they stand for."""
        named = filter(self.is_constant, canonical.inputs_of(*self.roots))
        return {symbol: canonical.term(self.constants[symbol.value.name]) for symbol in named}

    def with_constants_in_place(self) -> "Problem":
        return self.substitute(self.numbers)


def has_matrices(*roots: Term) -> bool:
    return any(term.op == "series" and term.value in OF_A_MATRIX for term in canonical.walk(*roots))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
