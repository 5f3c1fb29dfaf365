"""What each kind of claim may mention."""

from collections.abc import Callable
from fractions import Fraction

from auditor.errors import DeclarationError
from auditor.numbers.exact import MAX_EXPONENT
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import LAW, MAX_DEPTH, MAX_TERMS, Term, is_ranging
from auditor.theory import quantities as q
from auditor.theory.conditions import parts_of
from auditor.theory.instance import MODEL_INPUTS, SIZES
from auditor.theory.kinds import IN_THE_MEAN, MDPS, TRAJECTORIES
from auditor.theory.laws import sample_counts, sample_size
from auditor.theory.problem import Problem
from auditor.theory.run_state import EPISODE, PLAN, changes_only_with, is_of_the_run

SAMPLE_COUNTS, SAMPLE_SIZE = sample_counts.term, sample_size.term

_LEAST = Fraction(1, 10**MAX_EXPONENT)
_SAMPLES = (SAMPLE_COUNTS, SAMPLE_SIZE)
_PARAMETERS = frozenset(each.term for each in (q.episodes, q.delta, q.beta, q.gap))
_BUILT_IN = MODEL_INPUTS | _PARAMETERS | {LAW, *_SAMPLES}


def validate(problem: Problem, spelled: Callable[[Term], str] = repr) -> None:
    """``spelled`` says how the user wrote a term, or the nearest thing around it that she did write."""
    if not problem.space.has_cases:
        return
    if not problem.conditions:
        raise DeclarationError("`holds` is empty; give it a relation")
    if len(problem.subterms) > MAX_TERMS or max(each.depth for each in problem.roots) > MAX_DEPTH:
        raise DeclarationError(f"the statement is past the limit of {MAX_TERMS:,} terms, nested {MAX_DEPTH} deep")
    if canonical.axes_of(problem.roots) & (Axis.OPEN | Axis.UPDATING):
        raise DeclarationError("next_step has a meaning only inside backward(...); put one around it")
    for each in problem.subterms:
        if mistake := _misplaced(problem, each):
            raise DeclarationError(f"{spelled(each)} {mistake}")
    check_names(problem, spelled)
    if problem.allowance is not None and problem.allowance.axes:
        raise DeclarationError("the allowance must be one number that is fixed beforehand, such as delta")
    if problem.quantifier is IN_THE_MEAN:
        _check_mean(problem, spelled)
    if canonical.axes_of(parts_of(problem.assumptions)) & Axis.EPISODE and problem.space is not TRAJECTORIES:
        fix = "when(...)" if problem.space.has_samples else "`given`, or in an event"
        raise DeclarationError(f"a premise that must hold beforehand changes along the way; move it to {fix}")


def _check_mean(problem: Problem, spelled: Callable[[Term], str]) -> None:
    condition, *others = problem.conditions
    if others or condition.comparison != "le" or canonical.axes_of(condition.parts) & Axis.SUCCESSOR:
        raise DeclarationError("`measured` needs one value for a step, state or action, and not one for a successor")
    for part in (each for each in (condition.right, condition.guard) if not changes_only_with(each, {EPISODE})):
        raise DeclarationError(f"{spelled(part)} depends on the run, which only `measured` may; move it to that side")


def check_names(problem: Problem, spelled: Callable[[Term], str], *, described: bool = False) -> None:
    """A case lists its values by name, so no two can have the same one. Once ``described``, it lists its sizes too."""
    inputs = canonical.inputs_of(*problem.roots)
    listed = [each for each in inputs if each.value.own or not each.axes]
    if problem.space.has_numbers:
        listed = [*inputs, *([LAW, *_SAMPLES] if problem.space.has_samples else [])]
    elif described:
        listed += [*SIZES, *([] if problem.space is MDPS else [q.episodes.term])]
    by_name: dict[str, Term] = {}
    for each in sorted(listed, key=lambda each: each.value.own):
        if (first := by_name.setdefault(each.value.name, each)) is each:
            continue
        if first.value.own:
            raise DeclarationError(f"two different symbols are both called {each}; make it once and reuse it")
        raise DeclarationError(
            f"your symbol {each} is not the built-in {spelled(first)}, which this claim also has under that name; "
            f"use {spelled(first)} if you mean it, and otherwise rename yours"
        )
    families = [key.name for key in problem.families]
    for name in (
        each for each in families if families.count(each) > 1 or any(o.startswith(f"{each}[") for o in by_name)
    ):
        raise DeclarationError(f"two different things are both called {name}; make it once and reuse it")
    for name in problem.constants:
        if (symbol := by_name.get(name)) not in inputs:
            raise DeclarationError(f"the constant {name} does not occur in the statement; remove it from `constants`")
        if symbol.axes or (problem.space.has_mdp and symbol in {*SIZES, q.episodes.term}):
            raise DeclarationError(f"{spelled(symbol)} cannot be a constant; fix its value with a premise")


def _misplaced(problem: Problem, each: Term) -> str | None:
    is_input = each.op == "input"
    if each.op == "const" and isinstance(each.value, Fraction) and not _LEAST <= (abs(each.value) or 1) <= 1 / _LEAST:
        return f"has a number outside the limits of 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT}; write it with exp(...)"
    if is_input and not (each.value.own or each in _BUILT_IN or is_of_the_run(each) or _is_index(problem, each)):
        return "is not a quantity that this release knows"
    if problem.space.has_numbers:
        if each.op == "entry" and (each.axes or problem.space.has_samples):
            return "is a family, which cannot be sampled or read at a random index; use random_variable(...)"
        if each in _SAMPLES:
            return None if problem.space.has_samples else "needs samples; use concentration(...)"
        of_mdp = (
            each.axes & ~Axis.SUCCESSOR if is_input else each.op.startswith("over_") and each.op != "over_successors"
        )
        if of_mdp or each.op in ("running", "backward", "forward"):
            return "belongs to an MDP; use structural(...) or invariant(...)"
    elif each is LAW or each in _SAMPLES or (is_input and each.axes == Axis.SUCCESSOR):
        return "belongs to a finite law; use inequality(...) or concentration(...)"
    elif is_input and each.value.modelled:
        return "belongs to mdps(...) or policies(...), which only structural(...) takes"
    elif each.op in ("series", "entry") or is_ranging(each):
        return "can be used only in claims about numbers, laws or mdps(...); here, use sum_over_cells or total"
    elif each is canonical.ENDLESS and each in canonical.walk(*parts_of([*problem.conditions, *problem.assumptions])):
        return "is infinite, which only claims about numbers, laws or mdps(...) can be"
    elif problem.space is MDPS and each.axes & Axis.EPISODE:
        return "belongs to a run; use invariant(...)"
    elif each.op == "forward" and not each.is_static:
        return "cannot change during a run; give it only numbers that are fixed beforehand"
    elif problem.plan is None and each in PLAN:
        return "needs an agent; use invariant(...)"
    elif problem.plan is not None and is_input and each.value.own and each.axes & Axis.EPISODE:
        return "has an entry for each episode, which only a sequence(...) claim can have"
    return None


def _is_index(problem: Problem, symbol: Term) -> bool:
    return any(each.bound is symbol for each in problem.spans)
