"""Replaying a stored file against the claim that it names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.files import read_json
from auditor.judge.provers.written_proofs import checked
from auditor.judge.worked.example import plain_example, worked_example
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_certificate
from auditor.oracles.certificate import Certificate, Derivation, Trace
from auditor.oracles.checker import Invalid
from auditor.project.packs.pack import installed_packs
from auditor.project.packs.targets import select_one
from auditor.project.stored import certificate_file
from auditor.project.stored.witness_file import read_witness
from auditor.replay.outcome import Outcome, Violation
from auditor.replay.witness import Case, Tally
from auditor.report import story
from auditor.search.evidence import refuting
from auditor.search.replaying import replay
from auditor.tactics.derivations import derive
from auditor.theory.problem import Problem


@dataclass(frozen=True)
class Replay:
    """``stands`` says that a witness violates its claim, or that a certificate proves it."""

    id: str
    stands: bool
    lines: list[str] = field(default_factory=list)
    violation: Violation | None = None


def replay_file(path: Path, draft: Path | None = None) -> Replay:
    data = read_json(path)
    is_certificate = isinstance(data, dict) and str(data.get("format")).startswith(certificate_file.KIND)
    return (_certificate if is_certificate else _witness)(path, draft)


@contextmanager
def _problems(id: str, carried: list[Problem], draft: Path | None) -> Iterator[tuple[Claim | None, Sequence[Problem]]]:
    """What a file carries never stands in for an installed claim."""
    installed = any(id in pack.claims for pack in installed_packs() if id.startswith(f"{pack.name}."))
    if not (installed or carried or draft):
        raise InputError(f"{id} is not installed; name the file that declares it with --file")
    if installed or draft:
        pack, claim = select_one(id, draft)
        with pack.running():
            yield claim, claim.problems
    else:
        yield None, carried


def _witness(path: Path, draft: Path | None) -> Replay:
    witness = read_witness(path)
    try:
        with _problems(witness.claim, [witness.problem] if witness.problem else [], draft) as (claim, problems):
            problem = next((each for each in problems if each.agent == witness.agent), None)
            if problem is None:
                raise InputError(f"{witness.claim} is not about the agent {witness.agent}")
            outcome = replay(problem, witness.case)
            lines = _told(claim, problem, witness.case, outcome)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if witness.fingerprint not in (None, problem.fingerprint):
        lines.append("The claim has changed since this witness was found. It is replayed as it is now.")
    miss = f"This is no counterexample: {outcome.detail or 'the claim holds'}."
    lines = [f"{witness.claim}:", *(f"  {line}" for line in lines), "It fails here." if outcome.violation else miss]
    return Replay(witness.claim, bool(outcome.violation), lines, outcome.violation)


def _told(claim: Claim | None, problem: Problem, case: Case, outcome: Outcome) -> list[str]:
    if not outcome.violation:
        return [f"With {problem.describe_values(case.describe())}."]
    evidence = refuting("replay", case, outcome)
    example = worked_example(claim, problem, evidence) if claim else plain_example(problem, evidence)
    blocks = story.told(example, problem.kind, has_event=bool(problem.event), is_one_run=isinstance(case, Tally))
    return list(story.as_lines(blocks))


def _certificate(path: Path, draft: Path | None) -> Replay:
    certificate = certificate_file.read_certificate(path)
    with _problems(certificate.claim, list((certificate.problems or {}).values()), draft) as (_, problems):
        return _verified(certificate, problems)


def _verified(certificate: Certificate, problems: Sequence[Problem]) -> Replay:
    lines = []
    for problem in problems:
        subject = certificate.claim + (f", for {problem.agent}" if problem.agent else "")
        try:
            if problem.agent not in certificate.derivations:
                raise Invalid("it has no derivation for this agent")
            lines.append(f"{subject}: {_checked(problem, certificate.derivations[problem.agent], certificate)}")
        except (Invalid, NotDerived) as error:
            return Replay(certificate.claim, False, [f"{subject}: the certificate proves nothing: {error}"])
    return Replay(certificate.claim, True, lines)


def _checked(problem: Problem, derivation: Derivation | Trace, certificate: Certificate) -> str:
    """The first format named atoms and ordered cases by digests that have moved. Such a proof is found again."""
    if isinstance(derivation, Trace):
        return f"all {checked(problem, derivation)[1]:,} steps follow the rules, and end in the claim."
    try:
        return f"in all {len(by_certificate(problem, derivation).cases)} cases, the terms add up exactly."
    except Invalid:
        follows_digests = "#" in repr(derivation.goals) or any(len(goal.cases) > 1 for goal in derivation.goals)
        if not (certificate.is_of_first_format and follows_digests and (again := derive(problem, derivation.lemmas))):
            raise
    cases = by_certificate(problem, again).cases
    return (
        f"its sums are in the first format, so it was proved anew; in all {len(cases)} cases, the terms add up exactly."
    )
