"""What a check says of the lines that fail, and which proofs it runs again."""

import re
from fractions import Fraction

import pytest

import auditor as a
from auditor.proofs import claims

BROKEN = """
from auditor.proofs import left_open
claim = inequality("d.a", given=[x >= 1, y >= x], holds=x <= y**2)
@claim.proof
def _(p):
    (p.calc(x)
        .le(y)
        .le(y / 2)
        .le(y**2, by=left_open))
    p.have(log(x - 1) == log(x - 1))
"""


def test_every_failing_line_is_reported_at_once_with_its_place(cli, draft):
    draft(BROKEN)
    ran = cli("check", "draft.py", "--json")
    (finding,) = ran.json["findings"]
    lines = finding["failing_lines"]
    assert ran.code == 1
    assert [(line["place"], line["status"], line["goal"]) for line in lines] == [
        ("draft.py:9", "false", "y <= y/2"),
        ("draft.py:10", "open", "y/2 <= y**2"),
        ("draft.py:11", "unproved", "log(x - 1) = log(x - 1)"),
    ]
    values = {name: Fraction(value) for name, value in re.findall(r"(\w) = ([\d/-]+)", lines[0]["counterexample"])}
    assert values["y"] >= values["x"] >= 1
    assert lines[0]["facts"] == ["x >= 1", "y >= x"]
    assert all(f"\n{line['place']}: " in ran.err for line in lines)


def statuses(claim):
    return [line.status for line in a.audit(claim).failing_lines]


def test_a_counterexample_to_a_line_meets_what_its_blocks_suppose():
    n, k = a.integers("n k")
    z = a.indexed("z")
    claim = a.inequality("d.a", given=[n >= 1, a.every(z[k] <= k, k, 0, n)], holds=z[n] <= n)

    @claim.proof
    def _(p):
        with p.induction(k, 0, n, shows=z[k] <= k), p.suppose(z[k] >= 1):
            p.have(z[k] + k - z[k - 1] >= 2, by=a.proofs.left_open)
            p.have(z[k] >= 2, by=a.proofs.left_open)

    assert statuses(claim) == ["open", "false"]


def test_a_false_line_about_an_mdp_gets_an_mdp():
    M, q = a.mdps("M", horizon=a.horizon), a.policies("q")
    claim = a.structural("d.a", assuming=M.reward >= 0, holds=M.Q(q) >= M.P(M.V(q)))
    claim.proof(lambda p: p.have(M.Q(q) >= 2 * M.reward))
    (line,) = a.audit(claim).failing_lines
    assert (line.status, "M.reward" in line.counterexample) == ("false", True)


def test_a_line_that_needs_the_bellman_equation_is_told_so():
    claim = a.structural("d.a", holds=a.reward <= a.largest_reward)
    claim.proof(lambda p: p.have(a.optimal_value == a.max_over_actions(a.optimal_q)))
    (line,) = a.audit(claim).failing_lines
    assert (line.status, line.suggestions) == ("unproved", ["bellman"])


def test_a_claim_is_not_proved_by_citing_one_that_is_not():
    x = a.reals("x")
    lemma = a.inequality("d.lemma", holds=x <= x + 1)
    lemma.proof(lambda p: p.have(x <= x + 1, by=a.proofs.left_open))
    claim = a.inequality("d.a", holds=x <= x + 2, uses=[lemma])
    claim.proof(lambda p: lemma)
    finding = a.audit(claim)
    assert (finding.label, "d.lemma" in str(finding.failure)) == ("undecided (proof)", True)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (lambda p, x: p.have(x >= 0, by=x >= 1), "state it first"),
        (lambda p, x: p.calc(x).le(x + 1).ge(x), "both up and down"),
        (lambda p, x: p.have(a.reward >= 0), "table of an MDP"),
        (lambda p, x: p.have(x >= 0, by=a.inequality("d.other", holds=x <= x)), "put that in its `uses`"),
        (lambda p, x: p.for_each(x, 0, 1).__enter__(), "cannot be the index"),
        (lambda p, x: p.have(x >= 0, by=a.proofs.cite(p.have(x >= 1), y=1)), "not about all values of y"),
    ],
)
def test_a_mistake_in_a_line_is_told_with_its_place(line, said):
    x = a.reals("x")
    claim = a.inequality("d.a", given=x >= 1, holds=x >= 0)
    claim.proof(lambda p: line(p, x))
    with pytest.raises(a.DeclarationError, match=rf"a mistake at test_failing_lines.py\D+\d+: .*{said}"):
        a.audit(claim)


TWO_PROOFS = """
{}
first = inequality("d.first", given=x >= 1, holds=x >= 0)
second = inequality("d.second", given=y >= 2, holds=y >= 0)
first.proof(lambda p: p.have(x >= SLACK))
second.proof(lambda p: p.have(y >= 1))
"""


def test_only_the_proofs_that_changed_are_checked_again(cli, draft, monkeypatch):
    checked, follow = [], claims.follow
    monkeypatch.setattr(claims, "follow", lambda *given: checked.append(given[1].id) or follow(*given))

    def check(preamble):
        draft(TWO_PROOFS.format(preamble))
        checked.clear()
        return cli("check", "draft.py", "--jobs", 1).code, sorted(checked)

    assert check("SLACK = 1") == (0, ["d.first", "d.second"])
    assert check("\n\nSLACK = 1") == (0, [])
    assert check("SLACK = 2") == (1, ["d.first"])
    assert check("SLACK = 1") == (0, [])


def test_a_proved_finding_has_its_lines_in_the_file_and_on_the_page(cli, draft, tmp_path):
    draft(TWO_PROOFS.format("SLACK = 1/2"))
    finding = cli("check", "draft.py", "d.second", "--json", "--out", "report").json["findings"][0]
    assert (finding["proof"][0]["latex"], finding["proof"][0]["by"]) == (r"y \ge 1", ["y >= 2"])
    assert "by y &gt;= 2" in (tmp_path / "report/index.html").read_text()


def test_a_false_claim_is_told_which_line_of_its_proof_is_wrong(cli, draft):
    draft("""
    claim = inequality("d.a", given=x >= 0, holds=x <= x**2 + 1/10)
    claim.proof(lambda p: p.calc(x).le(x**2).le(x**2 + 1/10))
    """)
    ran = cli("check", "draft.py")
    (finding,) = cli("check", "draft.py", "--json").json["findings"]
    assert (ran.code, finding["verdict"], "draft.py:4: the line x <= x**2" in ran.out) == (1, "refuted", True)
    assert [(line["goal"], line["status"]) for line in finding["failing_lines"]] == [("x <= x**2", "false")]


def test_a_pinned_proof_keeps_its_lines_when_its_script_is_gone(cli, draft):
    claim = 'claim = inequality("d.a", given=x >= 2, holds=x >= 0)\n'
    draft(claim + "claim.proof(lambda p: p.have(x >= 1))")
    assert cli("pin", "draft.py").code == 0
    draft(claim)
    ran = cli("check", "draft.py", "--json")
    assert (ran.code, [line["text"] for line in ran.json["findings"][0]["proof"]]) == (0, ["x >= 1", "x >= 0"])
