"""The file of a stored proof. It holds data only, and reading it runs no code."""

from pathlib import Path
from typing import Any, TypeAlias

from pydantic import Field, StrictInt

from auditor.errors import InputError, located
from auditor.files import write_json
from auditor.numbers.exact import exact, spelled
from auditor.numbers.polynomials import Polynomial, parse_monomial, spell
from auditor.project.stored.first_format import load_terms_of
from auditor.project.stored.problem_file import (
    Rational,
    StoredCondition,
    StoredProblem,
    load_conditions,
    load_problem,
    store_conditions,
    store_problem,
)
from auditor.schema import Record, read_versioned
from auditor.tactics.certificates.checker import Factor, Mean, Proof, Split, Square, Sum, Summand
from auditor.tactics.certificates.derivation import Derivation, GoalProof
from auditor.tactics.lines import ProofLine
from auditor.tactics.stored import Certificate, Trace
from auditor.terms.storage import store_terms
from auditor.theory.conditions import parts_of

KIND = "certificate"
VERSION = 3
VERSION_WITHOUT_LINES = 2
"""A file that has no lines is written as before, so that earlier releases read it."""


class _Square(Record):
    square: int


class _Mean(Record):
    mean: str
    of: list[StrictInt | _Square] = Field(max_length=4)


_Factor: TypeAlias = StrictInt | _Square | _Mean


class _Sum(Record):
    """Each summand is a weight, a monomial and factors. A polynomial is given by its place in the table."""

    sum: list[tuple[Rational, str, list[_Factor]]]
    contradictory: bool = False


class _Split(Record):
    split: int
    above: "_Sum | _Split"
    below: "_Sum | _Split"


class _Goal(Record):
    action: int
    cases: dict[str, _Sum | _Split]


class _Derivation(Record):
    """The proof for one agent: the ``rules`` of the logic that it applies, or else ``goals`` that are shown as sums."""

    agent: str | None = None
    rules: str | None = None
    lines: list[ProofLine] = Field(default_factory=list)
    goals: list[_Goal] = Field(default_factory=list)
    polynomials: list[dict[str, Rational]] = Field(default_factory=list)
    lemmas: list[StoredCondition] = Field(default_factory=list)
    terms: list[list[Any]] = Field(default_factory=list)
    declaration: StoredProblem | None = None


class _Certificate(Record):
    claim: str
    derivations: list[_Derivation] = Field(min_length=1)


def write_certificate(path: Path, certificate: Certificate) -> None:
    write_json(path, to_data(certificate), depth=6)


def read_certificate(path: Path) -> Certificate:
    record, version = read_versioned(path, _Certificate, KIND, VERSION)
    derivations = {}
    problems = {}
    with located(path):
        for stored in record.derivations:
            if stored.declaration:
                problems[stored.agent] = load_problem(stored.declaration, stored.agent, version)
            derivations[stored.agent] = _load(stored, version)
    return Certificate(record.claim, derivations, problems or None, version == 1)


def to_data(certificate: Certificate) -> dict[str, Any]:
    """A stored proof as its file has it."""
    derivations = [_store(agent, derivation) for agent, derivation in certificate.derivations.items()]
    if certificate.problems:
        for stored in derivations:
            stored.declaration = store_problem(certificate.problems[stored.agent])
    record = _Certificate(claim=certificate.claim, derivations=derivations)
    version = VERSION if any(stored.lines for stored in derivations) else VERSION_WITHOUT_LINES
    return {"format": f"{KIND}/{version}", **record.model_dump(mode="json", exclude_defaults=True)}


def _store(agent: str | None, derivation: Derivation | Trace) -> _Derivation:
    if isinstance(derivation, Trace):
        return _Derivation(agent=agent, rules=derivation.packed, lines=list(derivation.lines))
    table: dict[Polynomial, int] = {}

    def store_factor(factor: Factor) -> Any:
        if isinstance(factor, Mean):
            return _Mean(mean=factor.measure, of=list(map(store_factor, factor.factors)))
        if isinstance(factor, Square):
            return _Square(square=store_factor(factor.root))
        return table.setdefault(factor, len(table))

    def store_proof(proof: Proof) -> _Sum | _Split:
        if isinstance(proof, Split):
            return _Split(split=store_factor(proof.on), above=store_proof(proof.above), below=store_proof(proof.below))
        summands = [
            (spelled(summand.weight), spell(summand.powers), list(map(store_factor, summand.factors)))
            for summand in proof.summands
        ]
        return _Sum(sum=summands, contradictory=proof.contradictory)

    goals = [
        _Goal(action=goal.action, cases={name: store_proof(proof) for name, proof in goal.cases.items()})
        for goal in derivation.goals
    ]
    rows, places = store_terms(parts_of(derivation.lemmas))
    polynomials = [{spell(powers): spelled(weight) for powers, weight in polynomial} for polynomial in table]
    lemmas = store_conditions(derivation.lemmas, places)
    return _Derivation(agent=agent, goals=goals, polynomials=polynomials, lemmas=lemmas, terms=rows)


def _load(record: _Derivation, version: int) -> Derivation | Trace:
    if record.rules is not None:
        return Trace(record.rules, tuple(record.lines))
    table = [
        Polynomial.summing((parse_monomial(monomial), exact(weight)) for monomial, weight in polynomial.items())
        for polynomial in record.polynomials
    ]

    def polynomial_at(place: int) -> Polynomial:
        if not 0 <= place < len(table):
            raise InputError(f"there is no polynomial {place}")
        return table[place]

    def load_factor(factor: _Factor) -> Factor:
        if isinstance(factor, _Mean):
            return Mean(factor.mean, tuple(map(load_factor, factor.of)))
        if isinstance(factor, _Square):
            return Square(polynomial_at(factor.square))
        return polynomial_at(factor)

    def load_proof(proof: _Sum | _Split) -> Proof:
        if isinstance(proof, _Split):
            return Split(polynomial_at(proof.split), load_proof(proof.above), load_proof(proof.below))
        summands = (
            Summand(exact(weight), parse_monomial(monomial), tuple(map(load_factor, factors)))
            for weight, monomial, factors in proof.sum
        )
        return Sum(tuple(summands), proof.contradictory)

    goals = (
        GoalProof(goal.action, {name: load_proof(proof) for name, proof in goal.cases.items()}) for goal in record.goals
    )
    return Derivation(load_conditions(record.lemmas, load_terms_of(version, record.terms)), tuple(goals))
