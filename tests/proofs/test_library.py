"""The library's lemmas are proved, can be found, and apply where a line has their shape."""

import pytest

import auditor as a
from auditor import Abs, E, log, series, sqrt
from auditor.claims.checks import check
from auditor.logic.theorem import by_rules
from auditor.proofs import left_open
from auditor.proofs.claims import conclusion_of, derived
from auditor.proofs.language.lemmas import goal_for
from auditor.proofs.library import LEMMAS, means, numbers, sums
from auditor.tactics.unaided import automatic
from auditor.theory.kinds import ALWAYS
from tests.proofs import lemma_page

x, n, m, k = a.reals("x"), *a.integers("n m k")
u = a.indexed("u")
Z = a.random_variable("Z")


OF_RUNS = [lemma for lemma in LEMMAS if not lemma.space.has_only_numbers]


@pytest.mark.parametrize("lemma", OF_RUNS, ids=lambda lemma: lemma.id)
def test_a_lemma_about_runs_is_derived_from_its_own_premises_alone(lemma):
    (problem,) = lemma.problems
    goal, sequent = goal_for(lemma, problem), conclusion_of(lemma, problem)
    assert sequent.conclusion is goal.conclusion
    assert sequent.hypotheses <= {*goal.hypotheses, *(goal.of_the_run if problem.quantifier is ALWAYS else ())}


@pytest.mark.parametrize("lemma", [lemma for lemma in LEMMAS if lemma not in OF_RUNS], ids=lambda lemma: lemma.id)
def test_a_lemma_is_a_claim_with_a_theorem(lemma):
    check(lemma)
    (problem,) = lemma.problems
    conclusion, defined, lines = (derived if lemma.proofs or problem.has_matrices else automatic)(lemma, problem)
    assert by_rules(problem, conclusion, defined)
    assert getattr(LEMMAS[lemma], lemma.id) is lemma
    assert str(lemma.statements[0].relation) in lines[-1].text in f"{lemma!r}".replace(" and ", ", ")


def test_the_reference_page_is_current():
    assert lemma_page.PAGE.read_text() == lemma_page.page()


@pytest.mark.parametrize(
    ("query", "names"),
    [
        (["jensen", "root"], ["sum_of_roots", "jensen_root"]),
        (["Cauchy-Schwarz inequality"], ["cauchy_schwarz"]),
        (["sqrt(_ + _) <= _"], ["root_of_a_sum"]),
        (["_ >= E(log(X))"], ["jensen_log"]),
        (["series(1 / i, i, 1, n)", "root"], ["inverse_roots"]),
        (["exp(exp(_))"], []),
    ],
)
def test_a_lemma_is_found_by_word_or_by_shape(cli, query, names):
    assert [lemma["name"] for lemma in cli("lemmas", *query, "--json").json["lemmas"]] == names


def test_a_shape_is_never_run(cli, tmp_path):
    assert cli("lemmas", "open('made', 'w').close()").refused("neither words nor a shape")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("lemma", "given", "holds"),
    [
        (numbers.exp_below_a_parabola, [x <= 0], a.exp(2 * x + 1) <= 2 + 2 * x + (2 * x + 1) ** 2),
        (sums.harmonic, [m >= 1], series(1 / k, k, 1, 2 * m) <= 1 + log(2 * m)),
        (
            sums.sum_of_roots,
            [n >= 0],
            series(sqrt(1 + u[k] ** 2), k, 0, n) <= sqrt((n + 1) * series(1 + u[k] ** 2, k, 0, n)),
        ),
        (means.jensen_log, [], E(log(1 + Abs(Z))) <= log(E(1 + Abs(Z)))),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_lemma_applies_at_the_values_that_matching_finds(lemma, given, holds):
    claim = a.inequality("d.a", given=given, holds=holds)
    claim.proof(lambda p: lemma)
    assert lemma.id in derived(claim, claim.problems[0]).lines[-1].by


def test_a_failing_line_is_told_of_a_lemma_that_would_close_it():
    claim = a.inequality("d.a", given=Z >= 1, holds=E(Z) >= 1)
    claim.proof(lambda p: p.have(E(log(Z + 1)) <= log(E(Z + 1)), by=left_open))
    (line,) = a.audit(claim).failing_lines
    assert line.suggestions[0] == "jensen_log"


def test_an_automatic_proof_shows_its_main_steps():
    claim = a.inequality("d.a", given=a.every(u[k] <= 2, k, 1, n), holds=series(u[k] - 2, k, 1, n) <= 0)
    *steps, last = a.audit(claim).proof
    assert last.text == str(claim.statements[0].relation)
    assert steps and last.by == [f"({step.number})" for step in steps]
