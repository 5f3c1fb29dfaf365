"""What each kind of claim may mention."""

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.canonical import Axis
from auditor.terms.symbols import sample_counts, sample_size
from auditor.theory.conditions import parts_of
from auditor.theory.instance import MODEL_INPUTS, SIZES
from auditor.theory.lowering import lower
from auditor.theory.problem import ABOUT_NUMBERS, Problem
from auditor.theory.run_state import PLAN, RUN_INPUTS

SAMPLE_COUNTS, SAMPLE_SIZE = lower(sample_counts), lower(sample_size)


def validate(problem: Problem) -> None:
    if problem.kind in ("unchecked", "experiment"):
        return
    if not problem.conditions:
        raise DeclarationError("`holds` is empty")
    if canonical.axes_of(problem.roots) & Axis.OPEN:
        raise DeclarationError("next_step is used outside backward(...)")
    inputs = canonical.inputs_of(*problem.roots)
    names = [each.value.name for each in inputs if not each.axes & ~Axis.SUCCESSOR]
    for name in sorted({name for name in names if names.count(name) > 1}):
        raise DeclarationError(f"two different symbols are both called {name}; make it once and reuse it")
    for name in problem.constants.keys() - {each.value.name for each in inputs}:
        raise DeclarationError(f"the constant {name} does not occur in the statement")
    fixed = [*parts_of(problem.assumptions), *([] if problem.allowance is None else [problem.allowance])]
    if canonical.axes_of(fixed) & Axis.EPISODE and problem.kind != "sequence":
        raise DeclarationError("an assumption or the allowance changes during the run; put it in when(...)")
    for each in problem.inputs:
        if mistake := _misplaced(problem, each):
            raise DeclarationError(f"{each} {mistake}")


def _misplaced(problem: Problem, each: canonical.Term) -> str | None:
    if problem.kind in ABOUT_NUMBERS:
        if each in (SAMPLE_COUNTS, SAMPLE_SIZE):
            return None if problem.kind == "concentration" else "needs samples; use concentration(...)"
        if each in (MODEL_INPUTS - SIZES) | RUN_INPUTS or each.axes & ~Axis.SUCCESSOR:
            return "belongs to an MDP; use structural(...) or invariant(...)"
    elif each.axes & Axis.SUCCESSOR and not each.axes & Axis.STATE:
        return "belongs to a finite law; use inequality(...) or concentration(...)"
    elif problem.kind == "structural" and each.axes & Axis.EPISODE:
        return "belongs to a run; use invariant(...)"
    elif problem.plan is None and each in PLAN:
        return "needs an agent"
    elif problem.plan is not None and each.axes == Axis.EPISODE and each not in RUN_INPUTS:
        return "has an entry for each episode, which only a sequence(...) claim can have"
    return None
