"""A finding keeps notes, and its file keeps their sentences."""

import pytest
from pydantic import ValidationError

from auditor.judge.finding import Finding
from auditor.notes import note, verbatim
from auditor.report.kinds import WORDINGS
from auditor.theory.kinds import KINDS

FAILURE = note("proof.fails", fault=note("proof.not-accepted", why="it {has} braces"))
FINDING = Finding(id="d.a", kind="inequality", verdict="undecided", notes=[FAILURE], caught=verbatim("an error"))


def test_a_finding_cannot_be_changed():
    with pytest.raises(ValidationError):
        FINDING.verdict = "proved"


def test_its_file_has_sentences_under_the_released_keys():
    data = FINDING.model_dump(mode="json")
    assert (data["scopes"], data["control"]) == ([str(FAILURE)], "an error")
    assert "it {has} braces" in data["scopes"][0]
    assert data.keys().isdisjoint({"notes", "caught"})
    read = Finding.model_validate(data)
    assert (read.scopes, read.control) == (FINDING.scopes, FINDING.control)


def test_a_round_trip_keeps_the_notes():
    assert Finding.model_validate_json(FINDING.model_dump_json(round_trip=True)).failure == FAILURE


@pytest.mark.parametrize(
    "damage",
    [{"scopes": [{"topic": "no such topic"}]}, {"scopes": [{"topic": "proof.fails"}]}, {"kind": "no such kind"}],
)
def test_what_could_not_be_shown_is_refused_when_it_is_read(damage):
    with pytest.raises(ValidationError):
        Finding.model_validate(FINDING.model_dump(mode="json") | damage)


def test_every_kind_has_its_wording():
    assert WORDINGS.keys() == KINDS.keys()
