"""What a user's own proof gives: a theorem, a stored file, or the line that fails."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import auditor as a
from auditor.judge.examination import examine
from auditor.project.stored.certificate_file import write_certificate
from auditor.project.stored.exhibits import carrying
from auditor.proofs.library.runs import optimal_is_bounded
from auditor.proofs.library.sums import inverse_roots
from auditor.report.replays import replay_file
from auditor.search.evidence import Budget

x, n, i = a.reals("x"), *a.integers("n i")


def roots(constant=2):
    claim = a.inequality("d.roots", given=[n >= 0], holds=a.series(1 / a.sqrt(i), i, 1, n) <= constant * a.sqrt(n))
    claim.proof(lambda p: inverse_roots)
    return claim


def with_line(line):
    claim = a.inequality("d.line", given=[x >= 0], holds=a.series(1 / i**2, i, 1, 3) * a.exp(a.exp(-x)) <= 5)
    claim.proof(lambda p: p.have(line(p)))
    return claim


def test_a_proof_names_what_it_trusts():
    finding = a.audit(roots())
    assert finding.verdict == "proved"
    assert finding.oracles in (["z3"], ["Arb", "z3"])  # z3 may or may not use the enclosure of sqrt(1)
    assert {"induction", "roots", "sums"} <= set(finding.axioms) < {"induction", "roots", "sums", "inverse", "lists"}


def test_a_stored_proof_replays_without_its_script_and_proves_nothing_else(tmp_path):
    claim, path = roots(), tmp_path / "proof.json"
    stored = examine(claim, Budget()).exhibit
    assert examine(replace(claim, proofs=[]), Budget(), [stored]).replayed
    write_certificate(path, carrying(claim, stored))
    assert replay_file(path).stands
    write_certificate(path, carrying(roots(1), stored))
    assert "another statement" in replay_file(path).lines[0]


@pytest.mark.parametrize("damage", [lambda text: text[:200], lambda text: "no base64!", lambda text: text[::-1]])
def test_a_damaged_proof_is_told_so(tmp_path, damage):
    claim, path = roots(), tmp_path / "proof.json"
    write_certificate(path, carrying(claim, examine(claim, Budget()).exhibit))
    data = json.loads(path.read_text())
    data["derivations"][0]["rules"] = damage(data["derivations"][0]["rules"])
    path.write_text(json.dumps(data))
    assert "damaged" in replay_file(path).lines[0]


def test_a_false_claim_is_refuted_whatever_its_proof():
    assert a.audit(roots(1)).verdict == "refuted"


SCRIPT = """
claim = inequality("d.a", given=[x >= 0], holds=2 * x <= {})
@claim.proof
def _(p):
    p.have((x - 1) * (x - 1) >= {})
"""


def test_a_broken_line_fails_the_check_although_z3_or_a_pinned_proof_shows_the_claim(cli, draft):
    draft(SCRIPT.format("x**2 + 1", 0))
    assert (cli("pin", "draft.py").code, cli("check", "draft.py").code) == (0, 0)
    lock = Path("verdicts.lock").read_text()
    draft(SCRIPT.format("x**2 + 1", 1))
    assert cli("pin", "draft.py").code == 4
    assert Path("verdicts.lock").read_text() == lock
    for _ in ("pinned", "not pinned"):
        ran = cli("check", "draft.py")
        assert (ran.code, "draft.py:6" in ran.err, "auditor pin" in ran.err) == (1, True, False)
        Path("verdicts.lock").unlink(missing_ok=True)


def test_a_false_claim_with_a_proof_fails_even_if_pinned(cli, draft):
    draft(SCRIPT.format("x**2", 0))
    cli("pin", "draft.py")
    assert cli("check", "draft.py").code == 1


def test_what_the_rules_derive_is_not_proved_where_it_is_undefined():
    claim = a.structural("d.a", holds=1 / a.reward - 1 / a.reward <= 0)
    claim.proof(lambda p: None)
    assert a.audit(claim).verdict == "undecided"


def test_a_proof_cites_only_what_its_claim_uses():
    unit = [a.least_reward >= 0, a.largest_reward <= 1]
    lemma = a.structural("d.lemma", assuming=unit, holds=a.optimal_value <= a.horizon - a.step)
    lemma.proof(lambda p: optimal_is_bounded)
    for uses in ([lemma], []):
        claim = a.structural("d.a", assuming=unit, holds=a.optimal_value <= a.horizon, uses=uses)
        claim.proof(lambda p: lemma)
        if uses:
            assert "by the rules of the logic" in a.audit(claim).scopes[0]
    with pytest.raises(a.DeclarationError, match="put that in its `uses`"):
        a.audit(claim)


@pytest.mark.parametrize(
    ("line", "said"),
    [(lambda _: x + 1, "not a relation"), (lambda p: p.read(x), "'read'"), (lambda _: x.equal(1), "'equal'")],
)
def test_a_mistake_in_a_script_is_told_with_its_line(line, said):
    with pytest.raises(a.DeclarationError, match=rf"a mistake at test_written_proofs.py, line \d+: .*{said}"):
        a.audit(with_line(line))


def test_a_bound_on_the_values_of_a_named_mdp_needs_no_script():
    M, q = a.mdps("M", discount=x), a.policies("q")
    finding = a.audit(a.structural("d.a", assuming=M.reward >= 0, holds=M.V(q) >= 0))
    assert (finding.verdict, finding.proof[-1].text) == ("proved", "M.V(q) >= 0")


def test_a_false_line_in_a_lemma_of_ones_own_is_reported_under_the_lemmas_premises():
    halved = a.lemma("halved", "", given=x >= 0, holds=x / 2 <= x)
    halved.proof(lambda p: p.have(x >= 1))
    claim = a.inequality("d.a", given=x >= 2, holds=x <= 2 * x)
    claim.proof(lambda p: halved)
    inner, outer = a.audit(claim).failing_lines
    assert (inner.goal, inner.status, outer.status) == ("x >= 1", "false", "unproved")


def test_the_bandit_example_is_proved_by_its_lines(cli):
    ran = cli("check", Path(__file__).parents[2] / "examples/bandit/bandit.py", "--jobs", 1, "--json")
    (finding,) = ran.json["findings"]
    assert finding["verdict"] == "proved"
    assert "early_plays" in [name for line in finding["proof"] for name in line["by"]]
