import json
from pathlib import Path

import pytest

EXAMPLE = {
    "horizon": 4,
    "transitions": [[["2/3", "1/3"]], [{"1": 1}]],
    "rewards": [[0], [[[0, 0.5], [2, 0.5]]]],
    "shaping": [[2, 4], [1, 3], [1, 2], [0, 1]],
}


def saved(**changes):
    Path("m.json").write_text(json.dumps(EXAMPLE | changes))
    return "m.json"


def test_solve(cli):
    result = cli("solve", saved(), "--exact", "--json").json
    assert (result["value"], result["v"][3], result["policy"]) == ("43/27", ["0", "1"], [[0, 0]] * 4)
    assert cli("solve", "riverswim:3", "--horizon", 3, "--json").json["value"] == pytest.approx(0.21415)


def test_sets_are_exact_at_the_boundary(cli):
    found = cli("sets", "fork:2", "--gap", "1/3", "--json").json
    assert (found["pseudo_sub"], found["boundary"], found["path_pseudo_sub"]) == ([[0, 0, 0]], [[0, 0, 0]], [[1, 1]])
    assert found["unreachable"] == [[0, 1], [0, 2], [1, 0]]
    assert cli("sets", "fork:2", "--gap", "0.33334", "--json").json["pseudo_sub"] == []
    assert [sets["gap"] for sets in cli("sets", "fork:2", "--json").json["gaps"]] == ["1/3"]


def test_export_round_trips(cli):
    assert cli("export", "riverswim:3", "r.json").code == 0
    assert cli("solve", "r.json", "--exact", "--json").json == cli("solve", "riverswim:3", "--exact", "--json").json


def test_a_seeds_result_depends_on_neither_jobs_nor_runs(cli):
    def regret(runs, jobs):
        return cli("run", "eqo", "dense:3,2", "--episodes", "2e4", "--runs", runs, "--jobs", jobs, "--json").json[
            "regret"
        ]

    many = regret(19, 2)
    assert (regret(1, 1), regret(10, 1)) == (many[:1], many[:10])
    assert len(set(many)) > 15


@pytest.mark.parametrize("agent", ["eqo", "eqo-pac", "ucbvi", "ucbvi-shaped", "ucbvi-bf"])
@pytest.mark.parametrize("reward", [0, 0.3])
def test_a_degenerate_mdp_has_no_regret(cli, agent, reward):
    mdp = saved(transitions=[[[0.5, 0.5]] * 2] * 2, rewards=[[reward] * 2] * 2, horizon=5, shaping=None)
    result = cli("run", agent, mdp, "--episodes", 500, "--json").json
    assert result["regret"] == [0]
    assert result["margins"]["optimism"] >= -1e-12


def test_list_and_show(cli):
    assert {"id": "eqo.lemma-35", "kind": "inequality"}.items() <= cli("list", "eqo.lemma-35", "--json").json["claims"][
        0
    ].items()
    assert "Var(X**2) <= 4*C*Var(X)" in cli("show", "eqo.lemma-35").out


def test_a_refutation_replays_and_the_report_can_be_rendered_again(cli):
    (finding,) = cli("check", "eqo.lemma-35", "--fresh", "--json").json["findings"]
    replayed = cli("replay", finding["witness"])
    assert (finding["verdict"], replayed.code) == ("refuted", 0)
    assert finding["example"]["violation"]["left_value"] in replayed.out
    cli("report", "reports/findings.json", "--out", "again")
    assert Path("again/index.html").read_text() == Path("reports/index.html").read_text()


def test_a_claim_does_not_apply_outside_its_assumptions(cli):
    mdp = saved(transitions=[[[0.5, 0.5]], [[0, 1]]], rewards=[[-2], [0]], horizon=3, shaping=None)
    assert cli("solve", mdp, "--exact", "--json").json["value"] == "-7/2"
    ran = cli("check", "eqo.lemma-28", "eqo.lemma-8", "--mdp", mdp, "--json")
    assert ran.code == 4
    for finding in ran.json["findings"]:
        assert (finding["verdict"], finding["reason"]) == ("unchecked", "inapplicable")
        assert "state 0, action 0" in finding["scopes"][0]
    assert cli("check", "eqo.lemma-28", "--mdp", mdp, "--rescale", "--json").json["findings"][0]["verdict"] == "proved"


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("solve missing.json", "missing.json"),
        ("solve riverswam:3", "riverswim"),
        ("solve riverswim:3 --horizon 0", "horizon"),
        ("solve riverswim:1e9", "limit"),
        ("sets fork --beta 0.5 --gap 1", "beta"),
        ("sets fork --gap 0", "gap"),
        ("check eqo.lemma-222", "did you mean"),
        ("check nothing.py", "nothing.py"),
        ("check eqo --profile quick", "quick"),
        ("check eqo --jobs 0", "jobs"),
        ("check eqo --out /dev/null/x", "cannot write"),
        ("show eqo.lemma-*", "one id"),
        ("replay missing.json", "missing.json"),
        ("run nobody fork --episodes 5", "nobody"),
        ("run eqo fork --episodes 0", "episodes"),
        ("run eqo fork --episodes 5 --delta 2", "delta"),
        ("run eqo-lambda fork --episodes 5 --set lambda=3", "lambda"),
        ("run eqo fork", "--episodes"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, word):
    assert cli(*arguments.split()).refused(word)


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ('inequality("d.a", holds=x + 1)', "not a relation"),
        ('inequality("d.a", holds=round(x) <= y)', "functions of auditor"),
        ('inequality("d.a", holds=x(y + 1) <= y)', "x * (y + 1)"),
        ('inequality("d.a", holds=x^2 <= y)', "write **"),
        ('inequality("d.a", holds=x <= y, assuming=[x > 0])', "go in `given`"),
        ('inequality("d.a", holds=max(x, y) <= 1)', "Min and Max"),
        ('inequality("d.a", holds=(x > 0) + y <= 1)', "indicator("),
        ('inequality("d.a", holds=__import__("math").log(x) <= 1)', "from auditor"),
        ('inequality("d.a", holds=0 < x < 1)', "[0 < x, x < 1]"),
        ('inequality("d.a", holds=x <= 1 / 3 * y)', '"1/3"'),
        ('inequality("d.a", holds="x <= 1")', "symbols"),
        ('inequality("d.a", holds=x <= y, givn=[])', "givn"),
        ('inequality("../a", holds=x <= y)', "not an id"),
        ('inequality("d.a", holds=regret <= x)', "invariant"),
        ('structural("d.a", holds=optimal_value <= x)', "Domain(values"),
        ('inequality("d.a", holds=z <= 1)', "NameError"),
        ("inequality(", "never closed"),
    ],
)
def test_a_mistake_in_a_draft_names_the_line_and_the_fix(cli, draft, line, fix):
    draft(f"claim = {line}")
    assert cli("check", "draft.py").refused("draft.py, line 3", fix)


def test_what_a_draft_prints_stays_out_of_the_json(cli, draft):
    draft('print("hello")\nclaim = inequality("d.a", holds=2 * x <= x**2 + 1)')
    assert cli("check", "draft.py", "--json").json["findings"][0]["verdict"] == "proved"


def test_init_gives_a_sound_draft_and_overwrites_nothing(cli):
    assert (cli("init").code, cli("check", "draft.py").code) == (0, 0)
    assert cli("init").refused("draft.py")


def test_a_replay_tells_the_story_that_the_audit_told(cli):
    ran = cli("check", "eqo.lemma-29")
    first, *told, last = cli("replay", "reports/witnesses/eqo.lemma-29.json").out.splitlines()
    assert (first, last) == ("eqo.lemma-29:", "It fails here.")
    assert "It was constructed, not sampled" in " ".join(told)
    assert "\n".join(told) in ran.out
