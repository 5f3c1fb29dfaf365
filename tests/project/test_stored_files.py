"""Damaged witnesses, certificates, locks and findings get a result or a clear error, and never a traceback."""

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import theorems
from auditor import InputError
from auditor.mdp.model import MDP
from auditor.notes import note
from auditor.project.lock.entries import read_lock
from auditor.project.stored.findings_file import read_findings
from auditor.project.stored.witness_file import read_witness
from auditor.report.pages.page import render
from auditor.report.replays import replay_file

HOME = Path(theorems.__file__).parent
RELEASED = Path(__file__).parent / "released"
KINDS = {".lock": read_lock, "findings": lambda path: render(read_findings(path)), "mdp": MDP.load}
NAMES = ["1/point.json", "1/history.json", "1/certificate.json", "1/verdicts.lock", "1/findings.json", "1/mdp.json"]
NAMES += [
    "1/tally.json",
    "2/tally.json",
    "2/rules.json",
    "2/families.json",
    "2/mean.json",
    "2/findings.json",
    "3/findings.json",
    "3/lines.json",
    "2/mdp.json",
    "2/pinned/verdicts.lock",
    "2/pinned/certificates/stored.law.json",
]
NAMES += [f"{n}/pinned/witnesses/stored.{name}.json" for n in (1, 2) for name in ("undoubled", "series", "sets")]
READERS = {name: next((read for kind, read in KINDS.items() if kind in name), replay_file) for name in NAMES}
junk = st.sampled_from([None, True, -1, 0, 7, 10**30, 0.5, "", "1/0", "-3", "x", [], [[]], [-1], {}, {"a": 1}])


def places(data, path=()):
    members = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in members:
        yield (*path, key)
        yield from places(value, (*path, key))


@pytest.mark.parametrize("name", READERS)
def test_files_of_every_released_format_open(name):
    result = READERS[name](RELEASED / name)
    assert getattr(result, "stands", result)


@pytest.mark.parametrize("name", READERS)
@given(choices=st.data())
def test_any_tampering_gives_a_result_or_a_clear_error(tmp_path_factory, name, choices):
    holder = data = json.loads((RELEASED / name).read_text())
    *route, last = choices.draw(st.sampled_from(list(places(data))))
    for key in route:
        holder = holder[key]
    holder[last] = choices.draw(junk)
    path = tmp_path_factory.mktemp("tampered") / Path(name).name
    path.write_text(json.dumps(data))
    try:
        assert READERS[name](path) is not None
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("name", READERS)
def test_a_truncated_or_newer_file_is_explained(tmp_path, name):
    text = (RELEASED / name).read_text()
    for damaged, cause in [
        (text[: len(text) // 2], "not valid JSON"),
        (re.sub(r'/\d"', '/99"', text, count=1), "upgrade"),
    ]:
        (path := tmp_path / Path(name).name).write_text(damaged)
        with pytest.raises(InputError, match=cause):
            READERS[name](path)


@pytest.mark.parametrize(
    "path", sorted(RELEASED.glob("*/pinned/*/*.json")), ids=lambda path: str(path.relative_to(RELEASED))
)
def test_a_pinned_file_replays_alone_and_against_its_draft(path):
    assert replay_file(path).stands
    assert replay_file(path, RELEASED / "draft.py").stands


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_tally_cannot_pick_its_seeds(cli, draft, version):
    """Half the runs fail, which the claim of this draft allows."""
    holds = "given=episode >= 8, holds=mean_reward <= 0.5, allowance=0.6"
    draft(f'high_probability("stored.tally", agent=Agent("plain", bonus=0), {holds})')
    data = json.loads((RELEASED / version / "tally.json").read_text())
    picked = {"seeds": data["failed"]} if version == "1" else {"runs": len(data["failed"])}
    Path("w.json").write_text(json.dumps(data | picked))
    assert cli("replay", "w.json", "--file", "draft.py").code == {"1": 1, "2": 2}[version]


def test_a_tally_of_the_first_format_keeps_its_seeds():
    stored = json.loads((RELEASED / "1/tally.json").read_text())
    tally = read_witness(RELEASED / "1/tally.json").case
    assert (tally.seeds, {tally.seeds[run] for run in tally.failed}) == (stored["seeds"], set(stored["failed"]))


def test_a_witness_that_read_a_table_after_the_last_step_opens_and_refutes_nothing():
    assert not replay_file(RELEASED / "1/past-the-last-step.json").stands


def test_a_lock_of_the_first_format_is_compared_on_verdicts_and_witnesses_until_it_is_renewed(cli):
    shutil.copytree(RELEASED / "1/pinned", ".", dirs_exist_ok=True)
    shutil.copy(RELEASED / "draft.py", ".")
    lock, check = Path("verdicts.lock"), ("check", "draft.py", "stored.law", "stored.own-r", "--jobs", 1)
    lock.write_text(text := lock.read_text().replace('"note": ""', '"note": "mine"'))
    ran = cli(*check)
    assert (ran.code, ran.err.count("auditor pin"), lock.read_text()) == (0, 1, text)
    lock.write_text(text.replace('"proved"', '"survived"'))
    assert f"stored.law: {note('lock.another-verdict-is-pinned', label='proved', pinned='survived')}" in cli(*check).err
    lock.write_text(text)
    assert cli("pin", "draft.py", "--jobs", 1).code == 0
    assert (cli(*check).err, lock.read_text().count("mine")) == ("", text.count("mine"))


def test_a_corrupted_certificate_fails(cli):
    shutil.copy(HOME / "eqo/certificates/eqo.lemma-35.repaired.json", "c.json")
    assert cli("replay", "c.json").code == 0
    data = json.loads(Path("c.json").read_text())
    data["derivations"][0]["goals"][0]["cases"][""]["sum"][0][0] = "101/100"
    Path("c.json").write_text(json.dumps(data))
    ran = cli("replay", "c.json")
    assert ran.code == 1
    assert "residual" in ran.out


def test_a_witness_cannot_bring_its_own_statement_for_an_installed_claim(cli):
    forged = json.loads((RELEASED / "1/point.json").read_text()) | {"claim": "eqo.lemma-27"}
    Path("w.json").write_text(json.dumps(forged))
    assert cli("replay", "w.json").code == 2
