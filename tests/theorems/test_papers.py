"""The installed claims' stored files, and their refutations found again with nothing stored."""

from pathlib import Path

import pytest

import theorems
from auditor import audit
from auditor.project.lock.entries import entries_of
from auditor.project.packs.pack import installed_packs
from auditor.report.replays import replay_file

CLAIMS = {id: claim for pack in installed_packs() for id, claim in pack.claims.items()}
FALSE = [
    e.id for pack in installed_packs() for e in entries_of(pack).values() if e.is_false and not CLAIMS[e.id].use_of
]


@pytest.mark.thorough
@pytest.mark.parametrize("path", sorted(Path(theorems.__file__).parent.glob("*/*/*.json")), ids=lambda path: path.stem)
def test_a_pinned_file_replays(path):
    assert replay_file(path).stands


@pytest.mark.thorough
@pytest.mark.parametrize("id", FALSE)
def test_a_false_claim_is_found_again_at_nine_seeds_of_ten(id):
    assert sum(audit(CLAIMS[id], seed=seed).is_false for seed in range(10)) >= 9


def test_every_false_claim_has_a_repair():
    assert [CLAIMS[f"{id}.repaired"].repairs.of for id in FALSE] == FALSE


def test_every_citation_names_a_claim():
    cited = {
        id for claim in CLAIMS.values() for id in (*claim.uses, *((claim.repairs and claim.repairs.uses_made) or ()))
    }
    assert cited <= CLAIMS.keys()
