"""An exhibit is what a finding leaves behind for anyone to check: a witness or a certificate."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from auditor.claims.claim import Claim
from auditor.files import read_json
from auditor.judge.finding import Exhibit
from auditor.project.stored.certificate_file import certificate_digest, read_certificate, write_certificate
from auditor.project.stored.witness_file import read_witness, witness_digest, write_witness
from auditor.replay.witness import Witness
from auditor.theory.problem import digest


def paths(folder: Path, id: str) -> dict[str, Path]:
    return {"witness": folder / "witnesses" / f"{id}.json", "certificate": folder / "certificates" / f"{id}.json"}


def stems(id: str, first: int = 1) -> Iterator[str]:
    """The names to try for a claim's file. No id has a plus sign."""
    return (f"{id}+{number}" if number != 1 else id for number in count(first))


def read_exhibits(folder: Path, id: str) -> tuple[Exhibit, ...]:
    witness, certificate = paths(folder, id).values()
    found = (witness.exists() and read_witness(witness), certificate.exists() and read_certificate(certificate))
    return tuple(each for each in found if each)


def write_exhibit(folder: Path, id: str, exhibit: Exhibit | None) -> dict[str, str]:
    """Returns the path that was written, by kind."""
    places = paths(folder, id)
    if isinstance(exhibit, Witness):
        write_witness(places["witness"], exhibit)
    elif exhibit:
        write_certificate(places["certificate"], exhibit)
    return {kind: str(places[kind]) for kind in digests(exhibit)}


def digests(exhibit: Exhibit | None) -> dict[str, str]:
    if isinstance(exhibit, Witness):
        return {"witness": witness_digest(exhibit)}
    return {"certificate": certificate_digest(exhibit)} if exhibit else {}


def written_digests(folder: Path, id: str) -> dict[str, str]:
    """Of a witness as its file has it, in whichever format."""
    path = paths(folder, id)["witness"]
    return {"witness": digest(json.dumps(read_json(path), sort_keys=True))} if path.exists() else {}


def carrying(claim: Claim, exhibit: Exhibit | None) -> Exhibit | None:
    """With the claim's statement inside, so that it replays without the file that declares it."""
    if exhibit is None or any(problem.runs_python for problem in claim.problems):
        return exhibit
    problems = {problem.agent: problem for problem in claim.problems}
    if isinstance(exhibit, Witness):
        return replace(exhibit, problem=problems[exhibit.agent])
    return replace(exhibit, problems=problems)
