"""A finding keeps notes, and its file keeps their sentences."""

import pytest
from pydantic import ValidationError

import auditor as a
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


x, X, i, z = a.reals("x"), a.random_variable("X"), a.integers("i"), a.indexed("z")


@pytest.mark.parametrize(
    ("holds", "facts"),
    [
        (x <= 1, (False, False, True)),
        (a.Var(X) <= 1, (True, False, True)),
        (a.series(z[i], i, 1, a.oo) <= 1, (False, True, True)),
        ((x <= 1) | (x >= 2), (False, False, False)),
    ],
)
def test_a_stored_example_still_knows_what_its_format_has_no_keys_for(holds, facts):
    stored = a.audit(a.inequality("d.a", holds=holds)).model_dump_json()
    example = Finding.model_validate_json(stored).example
    assert (example.lists_a_distribution, example.has_unlisted_zeros, example.is_of_a_comparison) == facts


def test_every_kind_has_its_wording():
    assert WORDINGS.keys() == KINDS.keys()
