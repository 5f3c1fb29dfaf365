"""The answer to a what-if question: a fresh audit of the altered claim, with a map around its counterexample."""

import warnings
from contextlib import suppress
from dataclasses import replace

from auditor.errors import InputError
from auditor.judge.details import Region
from auditor.judge.examination import investigate, work_out
from auditor.judge.finding import ALSO_UNALTERED, Result
from auditor.judge.inquiry import refutation_by
from auditor.judge.jobs import job_for, problem_of
from auditor.judge.own_mdp import narrowed
from auditor.judge.tightening import seek_constants
from auditor.judge.time_limit import seconds_for
from auditor.judge.what_if.alterations import WhatIf, altered
from auditor.judge.what_if.dropping import investigate_without_premises
from auditor.judge.what_if.frames import frames_of
from auditor.judge.what_if.regions import map_region, numbers_of
from auditor.judge.writing import write_up
from auditor.limits import HOW_TO_WAIT_LONGER, OutOfTime, cpu_limit
from auditor.replay.runner import NotPlayed
from auditor.replay.witness import Witness
from auditor.search.evidence import Budget
from auditor.terms.expressions import symbols_of
from auditor.theory.problem import Problem


def explore(question: WhatIf, budget: Budget) -> Result:
    """Answer a question. No stored exhibit is used."""
    has_open_constants = bool(question.printed.open_constants)
    if has_open_constants:
        question = question.with_open_constants_set()
    _, budget = narrowed(question.claim, budget, question.mdp)
    if question.dropped:
        dossier = investigate_without_premises(question, budget)
    else:
        dossier = investigate(question.claim, budget, is_on_own_mdp=question.mdp is not None)
    work_out(dossier, budget)
    # The search for a constant starts from its printed value, whatever the question sets it to.
    wanted = {name: question.without_setting(name).claim for name in question.tightened}
    seek_constants(dossier, budget, wanted, question.printed)
    if dossier.witness and dossier.example:
        # A case can refute the unaltered claim only if that has a value for each constant.
        is_altered = (question.values or question.dropped) and not has_open_constants
        unaltered = problem_of(question.printed, dossier.witness.agent)
        if is_altered and dossier.decision.is_false and refutation_by(dossier.witness.case, unaltered):
            dossier.decision = replace(dossier.decision, reason=ALSO_UNALTERED)
        dossier.region = _region(question, dossier.witness, budget)
        with suppress(NotPlayed):  # floats can part from the exact run at a near tie
            dossier.frames = frames_of(dossier.worst.job.problem, dossier.witness.case, dossier.example.cell)
    return write_up(dossier)


def _region(question: WhatIf, witness: Witness, budget: Budget) -> Region | None:
    problem = problem_of(question.claim, witness.agent)
    numbers = numbers_of(problem, witness.case)
    axes = _axes(question, problem, list(numbers))
    if not axes or problem.quantifier.bounds_a_mean:  # a mean is too dear to work out so often
        return None
    free = altered(question.printed, question.without_setting(*axes).values, question.dropped)
    job = job_for(free, problem_of(free, witness.agent), budget)
    printed = problem_of(question.printed, witness.agent).constants
    try:
        with cpu_limit(seconds_for(free, budget)):
            return map_region(job, witness.case, {name: numbers[name] for name in axes}, printed)
    except OutOfTime:
        warnings.warn(f"the map was stopped at its time limit. {HOW_TO_WAIT_LONGER}", stacklevel=2)
        return None


def _axes(question: WhatIf, problem: Problem, known: list[str]) -> list[str]:
    """Choose among the ``known`` numbers. Unless the question names the axes, those that it changes come first."""
    if not set(question.over) <= set(known):
        raise InputError(f"the counterexample has values only for {', '.join(known)}; choose --over among those")
    if question.over:
        return list(question.over)
    changed = [*question.values, *question.tightened, *map(str, symbols_of(*question.premises))]
    first_constant = list(map(str, question.printed.constants))[:1]
    variables = [name for name in known if name not in problem.constants]
    return [name for name in dict.fromkeys([*(changed or first_constant), *variables, *known]) if name in known][:2]
