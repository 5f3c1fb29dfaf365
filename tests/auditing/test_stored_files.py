"""Damaged witnesses, certificates, locks and findings get a result or a clear error, and never a traceback."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import theorems
from auditor import InputError
from auditor.auditing.lock import read_lock
from auditor.auditing.replaying import replay_file
from auditor.findings.finding import read_findings
from auditor.mdp.tables import read_mdp
from auditor.report.page import render

HOME = Path(theorems.__file__).parent
RELEASED = Path(__file__).parent / "released"
READERS = {
    "point.json": replay_file,
    "history.json": replay_file,
    "certificate.json": replay_file,
    "verdicts.lock": read_lock,
    "findings.json": lambda path: render(read_findings(path)),
    "mdp.json": read_mdp,
}
junk = st.sampled_from([None, True, -1, 0, 7, 10**30, 0.5, "", "1/0", "-3", "x", [], [[]], [-1], {}, {"a": 1}])


def places(data, path=()):
    members = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in members:
        yield (*path, key)
        yield from places(value, (*path, key))


@pytest.mark.parametrize("name", READERS)
def test_files_of_the_first_format_open(name):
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
    path = tmp_path_factory.mktemp("tampered") / name
    path.write_text(json.dumps(data))
    try:
        assert READERS[name](path) is not None
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("name", READERS)
def test_a_truncated_or_newer_file_is_explained(tmp_path, name):
    text = (RELEASED / name).read_text()
    for damaged, cause in [(text[: len(text) // 2], "not valid JSON"), (text.replace('/1"', '/99"', 1), "upgrade")]:
        (tmp_path / name).write_text(damaged)
        with pytest.raises(InputError, match=cause):
            READERS[name](tmp_path / name)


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
    forged = json.loads((RELEASED / "point.json").read_text()) | {"claim": "eqo.lemma-27"}
    Path("w.json").write_text(json.dumps(forged))
    assert cli("replay", "w.json").code == 2
