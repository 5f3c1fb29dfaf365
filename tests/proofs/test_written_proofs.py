"""What a user's own proof gives: a theorem, a stored file, or the line that fails."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import auditor as a
from auditor import proofs
from auditor.judge.examination import examine
from auditor.project.stored.certificate_file import write_certificate
from auditor.project.stored.exhibits import carrying
from auditor.proofs import hoeffding, sums
from auditor.proofs.models import unit_values
from auditor.proofs.probability import consequence
from auditor.proofs.samples import sum_over_samples
from auditor.report.replays import replay_file
from auditor.search.evidence import Budget

x, n, i = a.reals("x"), *a.integers("n i")


def roots(constant=2):
    claim = a.inequality("d.roots", given=[n >= 0], holds=a.series(1 / a.sqrt(i), i, 1, n) <= constant * a.sqrt(n))
    claim.proof(lambda p: sums.inverse_roots(n=p.read(n)))
    return claim


def with_line(line):
    claim = a.inequality("d.line", given=[x >= 0], holds=a.series(1 / i**2, i, 1, 3) * a.exp(a.exp(-x)) <= 5)
    claim.proof(lambda p: p.have(line(p.read(x))))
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


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (lambda x: x <= x**2, "That is false with x = "),
        (lambda x: proofs.series(3, lambda i: i / (2 * x + 1)) <= 1 / (3 * x), "i from 0 to 2)/(2*x + 1) <= 1/(3*x)."),
        (lambda x: proofs.exp(x) >= 1 + x + x**2 / 2, "No counterexample was found"),
        (lambda x: proofs.variable("f", ("integer", "real"))(0) <= x, "they allow f(0) = "),
    ],
)
def test_a_failing_line_is_named_and_searched(line, said):
    finding = a.audit(with_line(line))
    (scope,) = (each for each in finding.scopes if each.startswith("Its proof stops at test_written_proofs.py, line"))
    assert finding.label == "undecided (proof)"
    assert said in scope


SCRIPT = """
claim = inequality("d.a", given=[x >= 0], holds=2 * x <= {})
@claim.proof
def _(p):
    v = p.read(x)
    return p.have((v - 1) * (v - 1) >= {})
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
        assert (ran.code, "draft.py, line 7" in ran.err, "auditor pin" in ran.err) == (1, True, False)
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
    lemma.proof(lambda p: unit_values())
    for uses in ([lemma], []):
        claim = a.structural("d.a", assuming=unit, holds=a.optimal_value <= a.horizon, uses=uses)
        claim.proof(lambda p: p.cite(lemma))
        if uses:
            assert "by the rules of the logic" in a.audit(claim).scopes[0]
    with pytest.raises(a.DeclarationError, match="put that in its `uses`"):
        a.audit(claim)


def test_azumas_inequality_bounds_independent_samples():
    X = a.random_variable("X")
    bound = x * a.sample_size / 2 + a.log(1 / a.delta) / x
    given = [x > 0, a.delta > 0, a.delta < 1, a.Abs(X) <= 1, a.E(X) <= 0]
    claim = a.concentration("d.azuma", given=given, holds=a.sample_sum(X) <= bound, allowance=a.delta)

    @claim.proof
    def _(p):
        law, value, rate, delta = map(p.read, (a.law, X, x, a.delta))
        walk = {"law": lambda _, o: law(o), "X": lambda _, o: value(o), "reach": lambda _: 1}
        likely = hoeffding.azuma(steps=proofs.E, rate=rate, odds=1 / delta, **walk)
        return consequence(p, p.goal, likely)(lambda known, j: [known(j + 1), sum_over_samples(n=j + 1, f=value)])

    assert a.audit(claim).verdict == "proved"


@pytest.mark.parametrize(
    ("line", "said"),
    [(lambda y: y == y, "write x.equals"), (lambda _: x >= 0, "p.read"), (lambda y: y.equal(1), "'equal'")],
)
def test_a_mistake_in_a_script_is_told_with_its_line(line, said):
    with pytest.raises(a.DeclarationError, match=rf"a mistake at test_written_proofs.py, line \d+: .*{said}"):
        a.audit(with_line(line))


def test_a_failing_line_calls_its_variables_as_the_script_does():
    claim = a.inequality("d.line", given=[x >= 0], holds=a.series(1 / i**2, i, 1, 3) * a.exp(a.exp(-x)) <= 5)

    @claim.proof
    def _(p):
        @p.show(proofs.forall(5, lambda i: i <= 3))
        def small(arm):
            return None

    assert any("It needs arm <= 3. That is false with arm = 4." in each for each in a.audit(claim).scopes)


def test_the_example_in_formulas_is_proved_and_shows_what_it_cites(cli):
    ran = cli("check", Path(__file__).parents[2] / "examples/bandit/bandit.py", "--jobs", 1, "--json")
    found = {finding["id"]: finding for finding in ran.json["findings"]}
    assert [finding["verdict"] for finding in found.values()] == ["proved"] * 3
    assert "bandit.covered" in [name for line in found["bandit.regret"]["proof"] for name in line["by"]]


def test_a_bound_on_the_values_of_a_named_mdp_needs_no_script():
    M, q = a.mdps("M", discount=x), a.policies("q")
    finding = a.audit(a.structural("d.a", assuming=M.reward >= 0, holds=M.V(q) >= 0))
    assert (finding.verdict, finding.proof[-1].text) == ("proved", "M.V(q) >= 0")
