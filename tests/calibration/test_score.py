from auditor.agents.eqo import fixed_lambda
from auditor.agents.ucbvi_shaped import ucbvi_shaped
from auditor.calibration.answers import is_planted
from auditor.calibration.mutants import fate, mutants
from auditor.calibration.score import STATEMENTS, Score
from auditor.search.evidence import Budget
from theorems.eqo.quasi_optimism import lemma_2_strong


def test_there_are_enough_statements_of_each_answer():
    planted = [is_planted(id) for id in STATEMENTS.claims if ".agent." not in id]
    assert min(planted.count(True), planted.count(False)) >= 40


def test_the_three_fates_of_a_smaller_bonus():
    found = [
        fate(mutants(fixed_lambda)[f"the bonus times {f}"], [lemma_2_strong], Budget()) for f in ("9/10", "1/2", 0)
    ]
    assert found == ["harmless", "lost proof", "refuted"]


def test_a_bonus_that_reads_tables_of_the_step_can_be_mutated():
    assert mutants(ucbvi_shaped)


def test_a_false_alarm_or_an_escape_misses_the_targets():
    sound = Score({"f": "refuted"}, {"t": "proved"}, {"a": "refuted", "b": "harmless"})
    assert sound.meets_targets
    assert sound.counts()["faulty_agents"] == 1
    assert not Score({"f": "survived"}, sound.true_claims, sound.agents).meets_targets
    assert not Score(sound.false_claims, {"t": "rejected"}, sound.agents).meets_targets
    assert not Score(sound.false_claims, sound.true_claims, {"a": "lost proof"}).meets_targets
