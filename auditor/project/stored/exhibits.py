"""The files of a counterexample ("witness") or of a stored proof ("certificate"). An exhibit is either of them."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from auditor.claims.claim import Claim
from auditor.files import read_json
from auditor.judge.finding import Exhibit
from auditor.project.stored import certificate_file, witness_file
from auditor.replay.witness import Witness
from auditor.tactics.stored import Certificate, Trace
from auditor.theory.problem import digest

_READERS: dict[str, Callable[[Path], Exhibit]] = {
    "witness": witness_file.read_witness,
    "certificate": certificate_file.read_certificate,
}


def paths(folder: Path, id: str) -> dict[str, Path]:
    """Where a claim's files lie in a folder, by kind."""
    return {"witness": folder / "witnesses" / f"{id}.json", "certificate": folder / "certificates" / f"{id}.json"}


def stems(id: str, first: int = 1) -> Iterator[str]:
    """The names to try for a claim's file. No id has a plus sign."""
    return (f"{id}+{number}" if number != 1 else id for number in count(first))


def read_exhibits(folder: Path, id: str) -> tuple[Exhibit, ...]:
    """Read those of a claim's two files that exist."""
    return tuple(_READERS[kind](path) for kind, path in paths(folder, id).items() if path.exists())


def write_exhibit(folder: Path, id: str, exhibit: Exhibit | None) -> dict[str, str]:
    """Write an exhibit, if there is one. Returns the path that was written, by kind."""
    places = paths(folder, id)
    if isinstance(exhibit, Witness):
        witness_file.write_witness(places["witness"], exhibit)
    elif exhibit:
        certificate_file.write_certificate(places["certificate"], exhibit)
    return {kind: str(places[kind]) for kind in digests(exhibit)}


def digests(exhibit: Exhibit | None) -> dict[str, str]:
    """The digest of an exhibit as it would be written now, by kind."""
    if isinstance(exhibit, Witness):
        return {"witness": _digest(witness_file.to_data(exhibit))}
    return {"certificate": _digest(certificate_file.to_data(_without_lines(exhibit)))} if exhibit else {}


def _without_lines(certificate: Certificate) -> Certificate:
    """The lines are only for a reader, so other words in them are no drift from the lock."""
    derivations = {
        agent: replace(derivation, lines=()) if isinstance(derivation, Trace) else derivation
        for agent, derivation in certificate.derivations.items()
    }
    return replace(certificate, derivations=derivations)


def written_digests(folder: Path, id: str) -> dict[str, str]:
    """The digest of a counterexample as its file has it, in whichever format."""
    path = paths(folder, id)["witness"]
    return {"witness": _digest(read_json(path))} if path.exists() else {}


def _digest(data: object) -> str:
    return digest(json.dumps(data, sort_keys=True))


def carrying(claim: Claim, exhibit: Exhibit | None) -> Exhibit | None:
    """Put the claim's statement inside an exhibit, so that it replays without the file that declares it."""
    if exhibit is None or any(problem.runs_python for problem in claim.problems):
        return exhibit
    problems = {problem.agent: problem for problem in claim.problems}
    if isinstance(exhibit, Witness):
        return replace(exhibit, problem=problems[exhibit.agent])
    return replace(exhibit, problems=exhibit.problems or problems)
