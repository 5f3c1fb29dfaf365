"""`auditor explore`: a premise is judged by cases that break it, and a case counts against what it refutes."""

from fractions import Fraction
from pathlib import Path

import pytest

from auditor.judge import examination
from auditor.limits import Limit, OutOfTime
from auditor.project.stored.findings_file import read_findings
from auditor.report.answers import refutes_the_unaltered

PRELUDE = """
from auditor.agents.ucbvi import ucbvi
from auditor.mdp import recipes
w, X, c = free_table("w", "state"), random_variable("X"), reals("c")
bandits, small = Domain([recipes.bandit], episodes=200), Domain([recipes.known_reward_mdp], episodes=200)
"""


@pytest.fixture
def explore(cli, draft):
    def explored(declaration, *options):
        draft(PRELUDE + declaration)
        ran = cli("explore", "d.a", "--file", "draft.py", *options)
        assert ran.code == 0, ran.err
        (finding,) = read_findings(Path("reports/explore/findings.json")).findings
        return finding, ran.out

    return explored


# Each is true, and its domain holds no case that breaks the first premise.
NEEDED = {
    "parameter": 'structural("d.a", assuming=[c >= 1, reward >= 0], holds=reward <= c * reward, '
    "on=small.but(values={c: [1, 2]}))",
    "distant bound": 'structural("d.a", assuming=[c <= 500], holds=c <= 600, on=small.but(values={c: [1]}))',
    "given": 'structural("d.a", given=[c >= 1], holds=1 <= c**3 + 0 * reward, on=small.but(values={c: [1, 2]}))',
    "equation": 'structural("d.a", assuming=[c == 1], holds=c * reward <= reward, on=small.but(values={c: [1]}))',
    "least reward": 'structural("d.a", assuming=[least_reward >= 0], holds=optimal_value >= 0, on=small)',
    "largest reward": 'structural("d.a", assuming=[largest_reward <= 1], holds=optimal_value <= horizon, on=small)',
    "noise": 'structural("d.a", assuming=[least_reward >= 0, reward >= 0, reward <= 1], '
    "holds=least_reward >= -1, on=small)",
    "table": 'structural("d.a", assuming=[w >= 0], holds=P(w) >= 0, on=small.but(values={w: [0, 1]}))',
    "shaping": 'structural("d.a", assuming=[optimal_value <= shaping], holds=optimal_q <= reward + P(shaping), '
    "on=small.but(values={beta: [1]}))",
    "horizon": 'structural("d.a", assuming=[horizon <= 3, largest_reward <= 1], holds=optimal_value <= 3, on=small)',
    "actions": 'structural("d.a", assuming=[n_actions >= 2], holds=log(n_actions) >= 0.5, on=small)',
    "successors": 'structural("d.a", assuming=[support <= 1], holds=variance(optimal_value) <= 0, '
    "on=[recipes.deterministic_mdp])",
    "sequence": 'sequence("d.a", assuming=[c >= 1], holds=visits <= c * episode * horizon, '
    "on=small.but(values={c: [1]}))",
    "agent": 'invariant("d.a", agent=Agent("mine", bonus=c, assumes=[c >= 1, reward >= 0], defaults={c: 1}), '
    "holds=q_value >= 1, on=bandits)",
    "thin slice": 'inequality("d.a", given=[x <= 1e7, x >= 0], holds=log(1 + x) <= 17)',
}
QUICK = ("parameter", "given", "least reward", "table", "horizon", "agent", "thin slice")


@pytest.mark.parametrize(
    "kind", [kind if kind in QUICK else pytest.param(kind, marks=pytest.mark.thorough) for kind in NEEDED]
)
def test_a_needed_premise_is_found_although_the_domain_meets_it(cli, explore, kind):
    finding, _ = explore(NEEDED[kind], "--drop", 1)
    assert finding.verdict == "refuted"
    assert not refutes_the_unaltered(finding)
    assert cli("replay", finding.witness).code == 0


def test_the_shaping_must_lie_above_the_values(cli):
    assert cli("explore", "shaping.q-upper", "--drop", 2, "--json").json["findings"][0]["verdict"] == "refuted"


UNTRIED = {
    "no such MDP": ('structural("d.a", assuming=[n_states <= 1e6], holds=log(n_states) <= 14 + reward, on=small)',),
    "no such episode": ('sequence("d.a", given=[episode <= 1e9], holds=log(episode) <= 21, on=small)',),
    "one's own MDP": (
        'structural("d.a", assuming=[largest_reward <= 1], holds=optimal_value <= horizon)',
        *("--mdp", "riverswim:3"),
    ),
    "no such sample size": (
        'concentration("d.a", given=[X >= 0, X <= 1], allowance=0.1, '
        "holds=when(sample_size <= 1e9, sample_sum(X) / sample_size <= 22 - log(sample_size)))",
        *("--drop", 3),
    ),
}


@pytest.mark.parametrize("kind", UNTRIED)
def test_a_premise_that_no_case_broke_is_not_called_needless(explore, kind):
    declaration, *options = UNTRIED[kind]
    finding, said = explore(declaration, *options, *([] if "--drop" in options else ["--drop", 1]))
    assert finding.verdict == "vacuous"
    assert "not be needed" not in said
    assert "not be needed" not in Path("reports/explore/index.html").read_text()


def test_a_premise_may_be_needless_once_cases_outside_it_were_tried(explore):
    declaration = (
        'structural("d.a", assuming=[c >= 1], holds=sum_over_cells(w) ** 2 <= '
        "(n_states + c**2 + 1 + (-1)**n_states) * sum_over_cells(w**2), on=small.but(values={c: [1], w: [1, 2]}))"
    )
    finding, said = explore(declaration, "--drop", 1)
    assert finding.verdict == "survived"
    assert finding.ranges["c"][1] < 1
    assert "not be needed" in said


def test_each_of_several_premises_needs_cases_outside_it(explore):
    declaration = 'structural("d.a", assuming=[c >= 1, n_states <= 1e6], holds=log(n_states) <= 14 + c**2, on=small)'
    assert explore(declaration, "--drop", 1, "--drop", 2)[0].verdict == "vacuous"


def test_a_premise_that_is_stated_twice_cannot_be_dropped_once(cli, draft):
    draft('inequality("d.a", given=[x >= 0, (x >= 0) & (y >= 0)], holds=x**3 >= 0)')
    assert cli("explore", "d.a", "--file", "draft.py", "--drop", 1).refused("premise 1")


FALSE = 'inequality("d.a", given=[x >= 2, y >= 0], holds=x + y**2 <= c, constants={c: 1})'
TRUE = 'inequality("d.a", given=[x >= 0, x <= 1], holds=x <= c, constants={c: 1})'


@pytest.mark.parametrize(
    ("declaration", "option", "is_against_it"),
    [
        (FALSE, "--set x=3", True),
        (FALSE, "--set c=1.5", True),
        (TRUE, "--set c=0.5", False),
        (TRUE, "--drop 2", False),
        ('structural("d.a", assuming=[c >= 0], holds=reward <= c)', "--set c=0.5", True),
    ],
)
def test_a_counterexample_is_held_against_the_claim_only_if_it_refutes_it(explore, declaration, option, is_against_it):
    finding, said = explore(declaration, *option.split())
    assert (finding.verdict, refutes_the_unaltered(finding)) == ("refuted", is_against_it)
    for text in (said, Path("reports/explore/d.a.altered.tex").read_text()):
        assert ("nothing against" in text) != is_against_it


def test_a_map_of_a_bound_on_samples_looks_for_other_distributions(cli):
    region = cli("explore", "eqo.lemma-1", "--over", "C", "--json").json["findings"][0]["region"]
    assert set(region["cells"][0]) == {"violates"}


def test_a_map_looks_for_other_tables(explore):
    declaration = 'structural("d.a", assuming=[c > 0, w <= c, w >= c / 2], holds=P(w) <= 0)'
    region = explore(declaration, "--over", "c")[0].region
    assert set(region.cells[0]) == {"violates"}


def test_a_constant_that_is_set_keeps_its_printed_value(explore):
    (constant,) = explore(TRUE, "--set", "c=3", "--tighten", "c")[0].constants
    assert (Fraction(constant.printed), Fraction(constant.proved)) == (1, 1)


@pytest.mark.parametrize(
    "option",
    [
        "--drop 0",
        "--drop 10",
        "--over z",
        "--horizon 3",
        "--mdp fork",
        "--set x=1 --set x=2",
        "--set n=0.5",
        "--tighten c",
    ],
)
def test_a_question_with_no_meaning_is_refused(cli, draft, option):
    draft("""
    n, c = integers("n"), reals("c")
    inequality("d.a", given=[x >= 0, n >= 10], holds=x + n >= c, constants={c: -1})""")
    assert cli("explore", "d.a", "--file", "draft.py", *option.split()).refused()


def test_a_search_outside_that_is_stopped_decides_nothing(explore, monkeypatch):
    def stopped_outside(inquiry, pursue=examination.pursue):
        if inquiry.job.problem not in inquiry.job.claim.problems:
            raise OutOfTime(Limit(1))
        return pursue(inquiry)

    monkeypatch.setattr(examination, "pursue", stopped_outside)
    finding, said = explore(NEEDED["parameter"], "--drop", 1)
    assert finding.label == "undecided (time-limit)"
    assert "not be needed" not in said


@pytest.mark.thorough
def test_a_case_that_leaves_out_irrational_values_has_a_paragraph_and_no_script(explore):
    finding, _ = explore(
        'M, p = mdps("M", discount=c), policies("p")\n'
        'structural("d.a", assuming=p.probability > 0, holds=M.along(p, -log(p.probability)) <= log(n_actions))'
    )
    assert finding.verdict == "refuted"
    assert [path.suffix for path in Path("reports/explore").glob("d.a.*")] == [".tex"]
