"""A seeded share of the random papers, and faults planted in the reader to show that they notice."""

from collections import Counter

import pytest

from auditor.tex.statements import discourse, sayings
from tests.tex.trial import Unsound, try_paper


@pytest.mark.parametrize(("kind", "count"), [("plain", 16), ("plain proof", 6)])
def test_a_plain_paper_gets_the_verdict_of_its_meaning(kind, count, tmp_path):
    outcomes = Counter(try_paper(seed, kind, tmp_path) for seed in range(count))
    assert min(outcomes["proved"], outcomes["refuted"]) > 0
    assert not outcomes["waits, though plain"]


@pytest.mark.parametrize(("kind", "count"), [("tricky", 60), ("tricky proof", 10)])
def test_a_tricky_paper_is_never_proved_when_false(kind, count, tmp_path):
    assert Counter(try_paper(seed, kind, tmp_path) for seed in range(1, count))["waits"] > 0


def trusting_guesses(monkeypatch):
    monkeypatch.setattr(sayings, "plain_sayings", lambda words, start, known: [sayings.guessed(words, start, known)])


def keeping_every_premise(monkeypatch):
    monkeypatch.setattr(discourse.Context, "_ends", lambda *_, **__: False)


@pytest.mark.parametrize(
    ("plant", "kind", "first"), [(trusting_guesses, "tricky", 12), (keeping_every_premise, "plain", 4)]
)
def test_a_planted_fault_is_noticed(plant, kind, first, monkeypatch, tmp_path):
    """To be quick, each starts at the first seed that noticed it."""
    plant(monkeypatch)
    with pytest.raises(Unsound):
        [try_paper(seed, kind, tmp_path) for seed in range(first, first + 100)]
