"""Replaying a stored file against the claim that it names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from auditor.claims.claim import Claim
from auditor.errors import InputError, located
from auditor.files import read_json
from auditor.judge.worked.example import plain_example, worked_example
from auditor.logic.sequents import NotDerived
from auditor.project.packs.pack import installed_packs
from auditor.project.packs.targets import select_one
from auditor.project.stored import certificate_file
from auditor.project.stored.witness_file import read_witness
from auditor.replay.outcome import Outcome, Violation
from auditor.replay.witness import Case, Tally, Witness
from auditor.report import story
from auditor.search.evidence import refuting
from auditor.search.replaying import replay
from auditor.tactics.certificates.checker import Invalid
from auditor.tactics.certificates.derivation import Derivation
from auditor.tactics.certificates.search import derive
from auditor.tactics.stored import Certificate, Trace
from auditor.theory.problem import Problem


class Replay(NamedTuple):
    """The answer of `auditor replay`. ``stands`` says that the file does refute its claim, or does prove it."""

    id: str
    stands: bool
    lines: list[str]
    violation: Violation | None = None


def replay_file(path: Path, draft: Path | None = None) -> Replay:
    """Check a counterexample or a stored proof again. ``draft`` declares its claim, if that is not installed."""
    data = read_json(path)
    if isinstance(data, dict) and str(data.get("format")).startswith(certificate_file.KIND):
        return _replay_proof(certificate_file.read_certificate(path), draft)
    witness = read_witness(path)
    with located(path):
        return _replay_counterexample(witness, draft)


@contextmanager
def _problems(id: str, carried: list[Problem], draft: Path | None) -> Iterator[tuple[Claim | None, Sequence[Problem]]]:
    """Give the declared claim and its problems. Only if there is none do those that the file ``carried`` count."""
    is_installed = any(id in pack.claims for pack in installed_packs() if id.startswith(f"{pack.name}."))
    if is_installed or draft:
        pack, claim = select_one(id, draft)
        with pack.running():
            yield claim, claim.problems
    elif carried:
        yield None, carried
    else:
        raise InputError(f"{id} is not installed; name the file that declares it with --file")


def _replay_counterexample(witness: Witness, draft: Path | None) -> Replay:
    with _problems(witness.claim, [witness.problem] if witness.problem else [], draft) as (claim, problems):
        if claim and claim.open_constants:
            raise InputError(f"{claim.id} leaves {', '.join(claim.open_constants)} open, so no single case refutes it")
        problem = next((problem for problem in problems if problem.agent == witness.agent), None)
        if problem is None:
            raise InputError(f"{witness.claim} is not about the agent {witness.agent}")
        outcome = replay(problem, witness.case)
        details = _told(claim, problem, witness.case, outcome)
    if witness.fingerprint not in (None, problem.fingerprint):
        details.append("The claim has changed since this counterexample was found. It is replayed as it is now.")
    ending = "It fails here."
    if not outcome.violation:
        ending = f"This is no counterexample: {outcome.detail or 'the claim holds'}."
    lines = [f"{witness.claim}:", *(f"  {line}" for line in details), ending]
    return Replay(witness.claim, bool(outcome.violation), lines, outcome.violation)


def _told(claim: Claim | None, problem: Problem, case: Case, outcome: Outcome) -> list[str]:
    if not outcome.violation:
        return [f"With {problem.describe_values(case.describe())}."]
    evidence = refuting(case, outcome)
    example = worked_example(claim, problem, evidence) if claim else plain_example(problem, evidence)
    blocks = story.told(example, problem.kind, has_event=bool(problem.event), is_one_run=isinstance(case, Tally))
    return list(story.as_lines(blocks))


def _replay_proof(certificate: Certificate, draft: Path | None) -> Replay:
    id, lines = certificate.claim, []
    with _problems(id, list((certificate.problems or {}).values()), draft) as (claim, problems):
        if claim and claim.open_constants:
            values = _values_in(certificate, claim.open_constants)
            problems = claim.with_values(values).problems
            lines += [f"{id} leaves {name} open, and this proof is for {name} = {values[name]}." for name in values]
        for problem in problems:
            subject = f"{id}, for {problem.agent}" if problem.agent else id
            try:
                lines.append(f"{subject}: {_checked(problem, certificate)}")
            except (Invalid, NotDerived) as error:
                return Replay(id, False, [f"{subject}: the certificate proves nothing: {error}"])
    return Replay(id, True, lines)


def _values_in(certificate: Certificate, names: Sequence[str]) -> dict[str, Fraction]:
    """Read the values of a claim's open constants off the statement that its stored proof carries."""
    for problem in (certificate.problems or {}).values():
        if all(name in problem.constants for name in names):
            return {name: problem.constants[name] for name in names}
    raise InputError(f"{certificate.claim} leaves {', '.join(names)} open, and this proof has no value for that")


def _checked(problem: Problem, certificate: Certificate) -> str:
    """Check the proof of one problem, and say what was checked. Raises `Invalid` or `NotDerived`."""
    derivation = certificate.derivations.get(problem.agent)
    if derivation is None:
        raise Invalid("it has no derivation for this agent")
    if isinstance(derivation, Trace):
        from auditor.judge.provers.recorded_proofs import checked

        _, steps = checked(problem, derivation)
        return f"all {steps:,} steps follow the rules, and end in the claim."
    try:
        return _adds_up(problem, derivation)
    except Invalid:
        # The first format named atoms and ordered cases by digests that have since moved.
        follows_digests = "#" in repr(derivation.goals) or any(len(goal.cases) > 1 for goal in derivation.goals)
        again = derive(problem, derivation.lemmas) if certificate.is_of_first_format and follows_digests else None
        if again is None:
            raise
    return f"its sums are in the first format, so it was proved anew; {_adds_up(problem, again)}"


def _adds_up(problem: Problem, derivation: Derivation) -> str:
    from auditor.judge.provers.certify import checked  # it imports the library of lemmas

    _, cases = checked(problem, derivation)
    return f"in all {len(cases)} cases, the terms add up exactly, and the rules lead from them to the claim."
