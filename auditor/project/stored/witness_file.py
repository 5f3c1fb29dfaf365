"""The file of a counterexample. It holds data only, and reading it runs no code."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from auditor.errors import InputError, located
from auditor.files import write_json
from auditor.mdp import tables
from auditor.mdp.model import MDP
from auditor.numbers.exact import exact, spelled
from auditor.project.stored.first_format import tally_of
from auditor.project.stored.problem_file import Rational, StoredProblem, load_problem, store_problem
from auditor.replay.witness import Case, MdpCase, PointCase, Tally, Witness
from auditor.schema import Record, read_versioned
from auditor.theory.history import History, Step
from auditor.theory.instance import Instance, Ties

KIND = "witness"
VERSION = 3
# A counterexample is written in the oldest format that can hold it, so that its digest in a lock stays the same.
EXACT_VERSION = 2
MOST_RUNS = 100_000

Seed: TypeAlias = Annotated[int, Field(ge=0, lt=2**64)]


class _History(Record):
    episodes: list[list[tuple[int, int, Rational, int]]]
    order: list[tuple[list[int], int]]


class _Witness(Record):
    claim: str
    agent: str | None = None
    fingerprint: str | None = None
    point: dict[str, Rational | list[Rational]] | None = None
    samples: int = Field(0, ge=0)
    mdp: dict[str, Any] | None = None
    parameters: dict[str, Rational] = Field(default_factory=dict)
    tables: dict[str, list[Rational]] = Field(default_factory=dict)
    ties: Ties = "first"
    tie_seed: Seed = 0
    history: _History | None = None
    sampled: bool | None = None
    root: list[int | str] | None = None
    runs: int = Field(0, ge=0, le=MOST_RUNS)
    seeds: list[Seed] | None = Field(None, min_length=1, max_length=MOST_RUNS)  # the first format has this, and no root
    failed: list[Seed] = Field(default_factory=list)
    declaration: StoredProblem | None = None


def write_witness(path: Path, witness: Witness) -> None:
    write_json(path, to_data(witness))


def read_witness(path: Path) -> Witness:
    record, version = read_versioned(path, _Witness, KIND, VERSION)
    with located(path):
        problem = record.declaration and load_problem(record.declaration, record.agent, version)
        fingerprint = None if version == 1 else record.fingerprint  # it was of another form of the same terms
        if problem and version > 1 and problem.fingerprint != fingerprint:
            raise InputError("the declaration in it does not match its fingerprint")
        return Witness(record.claim, record.agent, fingerprint, _load_case(record), problem, version > EXACT_VERSION)


def to_data(witness: Witness) -> dict[str, Any]:
    """A counterexample as its file has it."""
    record = _Witness(
        claim=witness.claim,
        agent=witness.agent,
        fingerprint=witness.fingerprint,
        declaration=witness.problem and store_problem(witness.problem),
        **_store_case(witness.case),
    )
    version = VERSION if witness.needs_enclosing else EXACT_VERSION
    return {"format": f"{KIND}/{version}", **record.model_dump(mode="json", exclude_defaults=True)}


def _spell(value: Fraction | Sequence[Fraction]) -> Any:
    return list(map(spelled, value)) if isinstance(value, Sequence) else spelled(value)


def _store_case(case: Case) -> dict[str, Any]:
    """The keys of the file that hold the case."""
    if isinstance(case, PointCase):
        return {"point": {name: _spell(value) for name, value in case.values.items()}, "samples": case.samples}
    data: dict[str, Any] = {
        "mdp": tables.to_data(case.instance.mdp),
        "parameters": {name: _spell(value) for name, value in case.instance.parameters.items()},
        "tables": {name: _spell(value) for name, value in case.instance.tables.items()},
        "ties": case.instance.ties,
    }
    if isinstance(case, Tally):
        return data | {"root": case.root, "runs": case.runs, "failed": case.failed}
    if case.history:
        episodes = [
            [(state, action, spelled(reward), to) for state, action, reward, to in steps]
            for steps in case.history.episodes
        ]
        data["history"] = {"episodes": episodes, "order": case.history.blocks}
        data["sampled"] = case.is_sampled
    return data | {"tie_seed": case.tie_seed if case.instance.ties == "random" else 0}


def _load_case(record: _Witness) -> Case:
    """The case in a file, whose sort is told by the keys that it has."""
    if (record.point is None) == (record.mdp is None):
        raise InputError("a witness has either a point or an MDP")
    if record.point is not None:
        values = {
            name: tuple(map(exact, value)) if isinstance(value, list) else exact(value)
            for name, value in record.point.items()
        }
        return PointCase(values, record.samples)
    parameters = {name: exact(value) for name, value in record.parameters.items()}
    free = {name: tuple(map(exact, values)) for name, values in record.tables.items()}
    instance = Instance(MDP.from_data(record.mdp), parameters, free, record.ties)
    if record.seeds is not None:
        return tally_of(instance, record.claim, record.agent, record.seeds, record.failed)
    if record.root is not None:
        if any(run >= record.runs for run in record.failed):
            raise InputError(f"`failed` must list runs from 0 to {record.runs - 1}")
        return Tally(instance, tuple(record.root), record.runs, tuple(record.failed))
    if record.history is None:
        return MdpCase(instance)
    episodes = [
        tuple(Step(state, action, exact(reward), to) for state, action, reward, to in steps)
        for steps in record.history.episodes
    ]
    blocks = tuple((tuple(pattern), repeats) for pattern, repeats in record.history.order)
    return MdpCase(instance, History(tuple(episodes), blocks), record.tie_seed, record.sampled)
