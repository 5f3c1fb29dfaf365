"""Proofs and counterexamples of every form, as an earlier release stored them. They are never written again."""

import hashlib
import json
from pathlib import Path

import pytest

from auditor.project.stored.witness_file import read_witness, to_data
from auditor.report.replays import replay_file
from auditor.search.replaying import needs_enclosing

RELEASED = Path(__file__).parent / "released" / "2"
OF_PAPERS = sorted(RELEASED.glob("papers/*/*.json"))
OF_THE_DRAFT = sorted(RELEASED.glob("forms/*/*.json"))
CHECKSUM = "a0a0e5c548dbafd2"


def is_slow(path):
    return path.stat().st_size > 15_000 or path.stem == "eqo.lemma-14"  # which has a very long history


def cases(paths):
    return [pytest.param(path, id=path.stem, marks=[pytest.mark.thorough] if is_slow(path) else []) for path in paths]


def test_the_files_are_those_that_were_released():
    texts = (path.read_text(encoding="utf-8") for path in (*OF_PAPERS, *OF_THE_DRAFT))
    assert hashlib.sha256("".join(texts).encode()).hexdigest()[:16] == CHECKSUM


@pytest.mark.parametrize("path", cases(OF_PAPERS))
def test_a_pinned_file_replays_with_no_pack(path, tmp_path):
    """Under an id that no pack has, it is checked against the statement that it carries."""
    (copy := tmp_path / path.name).write_text(json.dumps(json.loads(path.read_text()) | {"claim": "released"}))
    assert replay_file(copy).stands


@pytest.mark.thorough
@pytest.mark.parametrize("path", OF_PAPERS, ids=lambda path: path.stem)
def test_a_pinned_file_replays_against_its_paper(path):
    assert replay_file(path).stands


@pytest.mark.parametrize("path", cases(OF_THE_DRAFT))
def test_a_pinned_file_replays_alone_and_against_its_draft(path):
    assert replay_file(path).stands
    assert replay_file(path, RELEASED / "forms" / "draft.py").stands


@pytest.mark.parametrize(("name", "stands"), [("defined", True), ("undefined", False)])
def test_a_released_proof_about_a_value_stands_if_the_terms_inside_are_defined(name, stands):
    """They prove that M.along is linear, with 1/(2 - gamma) inside it, and with the logarithm of a policy."""
    assert replay_file(RELEASED / "values" / f"values.{name}.json").stands == stands


@pytest.mark.parametrize("name", ["index", "root", "samples", "values"])
def test_a_witness_of_the_third_format_replays_and_is_written_as_it_was_read(name):
    path = RELEASED.parent / "3" / f"{name}.json"
    witness = read_witness(path)
    assert replay_file(path).stands
    assert needs_enclosing(witness.problem, witness.case)
    assert to_data(witness) == json.loads(path.read_text())
