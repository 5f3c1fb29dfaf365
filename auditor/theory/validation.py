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
from auditor.theory.kinds import Space
from auditor.theory.laws import sample_counts, sample_size
from auditor.theory.problem import Problem
from auditor.theory.run_state import EPISODE, PLAN, changes_only_with, is_of_the_run

SAMPLE_COUNTS = sample_counts.term
SAMPLE_SIZE = sample_size.term

_LEAST = Fraction(1, 10**MAX_EXPONENT)
_SAMPLES = (SAMPLE_COUNTS, SAMPLE_SIZE)
_BUILT_IN = MODEL_INPUTS | {LAW, *_SAMPLES, *(symbol.term for symbol in q.PARAMETERS)}


def validate(problem: Problem, spelled: Callable[[Term], str] = repr) -> None:
    """Raises `DeclarationError` if a problem mentions something that its kind does not have.

    ``spelled`` gives a term as the user wrote it, or else the nearest thing around it that was written.
    """
    if not problem.space.has_cases:
        return
    if not problem.conditions:
        raise DeclarationError("`holds` is empty; give it a relation")
    if len(problem.subterms) > MAX_TERMS or max(root.depth for root in problem.roots) > MAX_DEPTH:
        raise DeclarationError(f"the statement is past the limit of {MAX_TERMS:,} terms, nested {MAX_DEPTH} deep")
    if canonical.axes_of(problem.roots) & (Axis.OPEN | Axis.UPDATING):
        raise DeclarationError("next_step has a meaning only inside backward(...); put one around it")
    for term in problem.subterms:
        if mistake := _misplaced(problem, term):
            raise DeclarationError(f"{spelled(term)} {mistake}")
    check_names(problem, spelled)
    if problem.allowance is not None and problem.allowance.axes:
        raise DeclarationError("the allowance must be one number that is fixed beforehand, such as delta")
    if problem.quantifier.bounds_a_mean:
        _check_mean(problem, spelled)
    premises_change = canonical.axes_of(parts_of(problem.assumptions)) & Axis.EPISODE
    if premises_change and not problem.space.may_assume_of_episodes:
        fix = "when(...)" if problem.space.has_samples else "`given`, or in an event"
        raise DeclarationError(f"a premise that must hold beforehand changes along the way; move it to {fix}")


def _check_mean(problem: Problem, spelled: Callable[[Term], str]) -> None:
    condition, *others = problem.conditions
    if others or condition.comparison != "le" or canonical.axes_of(condition.parts) & Axis.SUCCESSOR:
        raise DeclarationError("`measured` needs one value for a step, state or action, and not one for a successor")
    for part in (condition.right, condition.guard):
        if not changes_only_with(part, {EPISODE}):
            raise DeclarationError(
                f"{spelled(part)} depends on the run, which only `measured` may; move it to that side"
            )


def check_names(problem: Problem, spelled: Callable[[Term], str], *, described: bool = False) -> None:
    """Refuses two things of one name, since a case lists its values by name. Once ``described``, it lists sizes too."""
    inputs = canonical.inputs_of(*problem.roots)
    by_name = _by_name(_listed_by_a_case(problem, inputs, described), spelled)
    families = [key.name for key in problem.families]
    for name in families:
        if families.count(name) > 1 or any(other.startswith(f"{name}[") for other in by_name):
            raise DeclarationError(f"two different things are both called {name}; make it once and reuse it")
    for name in problem.constants:
        symbol = by_name.get(name)
        if symbol not in inputs:
            raise DeclarationError(f"the constant {name} does not occur in the statement; remove it from `constants`")
        if symbol.axes or (problem.space.has_mdp and symbol in {*SIZES, q.episodes.term}):
            raise DeclarationError(f"{spelled(symbol)} cannot be a constant; fix its value with a premise")


def _listed_by_a_case(problem: Problem, inputs: list[Term], described: bool) -> list[Term]:
    space = problem.space
    if space.has_numbers:
        return [*inputs, LAW, *_SAMPLES] if space.has_samples else inputs
    listed = [symbol for symbol in inputs if symbol.value.own or not symbol.axes]
    if described:
        listed += SIZES
        if space.has_episodes:
            listed.append(q.episodes.term)
    return listed


def _by_name(symbols: list[Term], spelled: Callable[[Term], str]) -> dict[str, Term]:
    by_name: dict[str, Term] = {}
    for symbol in sorted(symbols, key=lambda symbol: symbol.value.own):  # the built-in ones come first
        first = by_name.setdefault(symbol.value.name, symbol)
        if first is symbol:
            continue
        if first.value.own:
            raise DeclarationError(f"two different symbols are both called {symbol}; make it once and reuse it")
        raise DeclarationError(
            f"your symbol {symbol} is not the built-in {spelled(first)}, which this claim also has under that name; "
            f"use {spelled(first)} if you mean it, and otherwise rename yours"
        )
    return by_name


def _misplaced(problem: Problem, term: Term) -> str | None:
    """Why the problem cannot have this subterm, as the rest of a sentence about it; or None if it can."""
    is_finite = term.op == "const" and isinstance(term.value, Fraction)
    if is_finite and term.value != 0 and not _LEAST <= abs(term.value) <= 1 / _LEAST:
        return f"has a number outside the limits of 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT}; write it with exp(...)"
    if term.op == "input" and not _is_known(problem, term):
        return "is not a quantity that this release knows"
    if problem.space.has_numbers:
        return _misplaced_among_numbers(problem.space, term)
    return _misplaced_in_an_mdp(problem, term)


def _is_known(problem: Problem, symbol: Term) -> bool:
    if symbol.value.own or symbol in _BUILT_IN or is_of_the_run(symbol):
        return True
    return any(span.bound is symbol for span in problem.spans)


def _misplaced_among_numbers(space: Space, term: Term) -> str | None:
    if term.op == "entry" and (term.axes or space.has_samples):
        return "is a family, which cannot be sampled or read at a random index; use random_variable(...)"
    if term in _SAMPLES:
        return None if space.has_samples else "needs samples; use concentration(...)"
    is_a_table_of_an_mdp = term.op == "input" and term.axes & ~Axis.SUCCESSOR
    goes_over_an_mdp = term.op.startswith("over_") and term.op != "over_successors"
    if is_a_table_of_an_mdp or goes_over_an_mdp or term.op in ("running", "backward", "forward"):
        return "belongs to an MDP; use structural(...) or invariant(...)"
    return None


def _misplaced_in_an_mdp(problem: Problem, term: Term) -> str | None:
    is_input = term.op == "input"
    if term is LAW or term in _SAMPLES or (is_input and term.axes == Axis.SUCCESSOR):
        return "belongs to a finite law; use inequality(...) or concentration(...)"
    if is_input and term.value.modelled:
        return "belongs to mdps(...) or policies(...), which only structural(...) takes"
    if term.op in ("series", "entry") or is_ranging(term):
        return "can be used only in claims about numbers, laws or mdps(...); here, use sum_over_cells or total"
    if term is canonical.ENDLESS and term in canonical.walk(*parts_of([*problem.conditions, *problem.assumptions])):
        return "is infinite, which only claims about numbers, laws or mdps(...) can be"
    if term.axes & Axis.EPISODE and not problem.space.has_episodes:
        return "belongs to a run; use invariant(...)"
    if term.op == "forward" and not term.is_static:
        return "cannot change during a run; give it only numbers that are fixed beforehand"
    if problem.plan is None and term in PLAN:
        return "needs an agent; use invariant(...)"
    if problem.plan is not None and is_input and term.value.own and term.axes & Axis.EPISODE:
        return "has an entry for each episode, which only a sequence(...) claim can have"
    return None
