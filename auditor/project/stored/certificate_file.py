"""Certificate files. They hold data only, and reading one runs no code."""

import json
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import Field, StrictInt

from auditor.errors import InputError
from auditor.files import write_json
from auditor.numbers.exact import exact, spelled
from auditor.numbers.polynomials import Polynomial, parse_monomial, spell
from auditor.oracles.certificate import Certificate, Derivation, GoalProof, Trace
from auditor.oracles.checker import Factor, Mean, Proof, Split, Square, Sum, Summand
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
from auditor.terms.storage import store_terms
from auditor.theory.conditions import parts_of
from auditor.theory.problem import digest

KIND, VERSION = "certificate", 2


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
    agent: str | None = None
    rules: str | None = None
    goals: list[_Goal] = Field(default_factory=list)
    polynomials: list[dict[str, Rational]] = Field(default_factory=list)
    lemmas: list[StoredCondition] = Field(default_factory=list)
    terms: list[list[Any]] = Field(default_factory=list)
    declaration: StoredProblem | None = None


class _Certificate(Record):
    claim: str
    derivations: list[_Derivation] = Field(min_length=1)


def write_certificate(path: Path, certificate: Certificate) -> None:
    write_json(path, _to_data(certificate), depth=6)


def certificate_digest(certificate: Certificate) -> str:
    return digest(json.dumps(_to_data(certificate), sort_keys=True))


def read_certificate(path: Path) -> Certificate:
    record, version = read_versioned(path, _Certificate, KIND, VERSION)
    try:
        problems = {d.agent: load_problem(d.declaration, d.agent, version) for d in record.derivations if d.declaration}
        return Certificate(
            record.claim, {d.agent: _load(d, version) for d in record.derivations}, problems or None, version == 1
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _to_data(certificate: Certificate) -> dict[str, Any]:
    derivations = [_store(agent, derivation) for agent, derivation in certificate.derivations.items()]
    for each in derivations if certificate.problems else ():
        each.declaration = store_problem((certificate.problems or {})[each.agent])
    record = _Certificate(claim=certificate.claim, derivations=derivations)
    return {"format": f"{KIND}/{VERSION}", **record.model_dump(mode="json", exclude_defaults=True)}


def _store(agent: str | None, derivation: Derivation | Trace) -> _Derivation:
    if isinstance(derivation, Trace):
        return _Derivation(agent=agent, rules=derivation.packed)
    table: dict[Polynomial, int] = {}

    def factor(each: Factor) -> Any:
        if isinstance(each, Mean):
            return _Mean(mean=each.measure, of=list(map(factor, each.factors)))
        return _Square(square=factor(each.root)) if isinstance(each, Square) else table.setdefault(each, len(table))

    def proof(each: Proof) -> _Sum | _Split:
        if isinstance(each, Split):
            return _Split(split=factor(each.on), above=proof(each.above), below=proof(each.below))
        summands = [(spelled(s.weight), spell(s.powers), list(map(factor, s.factors))) for s in each.summands]
        return _Sum(sum=summands, contradictory=each.contradictory)

    goals = [_Goal(action=g.action, cases={name: proof(p) for name, p in g.cases.items()}) for g in derivation.goals]
    rows, places = store_terms(parts_of(derivation.lemmas))
    polynomials = [{spell(powers): spelled(c) for powers, c in polynomial} for polynomial in table]
    lemmas = store_conditions(derivation.lemmas, places)
    return _Derivation(agent=agent, goals=goals, polynomials=polynomials, lemmas=lemmas, terms=rows)


def _load(record: _Derivation, version: int) -> Derivation | Trace:
    if record.rules is not None:
        return Trace(record.rules)
    table = [Polynomial.summing((parse_monomial(m), exact(c)) for m, c in each.items()) for each in record.polynomials]

    def polynomial(place: int) -> Polynomial:
        if not 0 <= place < len(table):
            raise InputError(f"there is no polynomial {place}")
        return table[place]

    def factor(each: _Factor) -> Factor:
        if isinstance(each, _Mean):
            return Mean(each.mean, tuple(map(factor, each.of)))
        return Square(polynomial(each.square)) if isinstance(each, _Square) else polynomial(each)

    def proof(each: _Sum | _Split) -> Proof:
        if isinstance(each, _Split):
            return Split(polynomial(each.split), proof(each.above), proof(each.below))
        summands = (Summand(exact(w), parse_monomial(m), tuple(map(factor, fs))) for w, m, fs in each.sum)
        return Sum(tuple(summands), each.contradictory)

    goals = (GoalProof(goal.action, {name: proof(p) for name, p in goal.cases.items()}) for goal in record.goals)
    return Derivation(load_conditions(record.lemmas, load_terms_of(version, record.terms)), tuple(goals))
