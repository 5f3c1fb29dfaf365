"""Whether a claim says enough about the MDPs in which a travel time is infinite, or a gain is not constant.

The equations of those values have no solution in such an MDP, so a problem that is written out leaves it out. That
is right if a premise excludes the MDP anyway, or if the infinite value makes the statement true.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import ENDLESS, TRUE, ZERO, Term
from auditor.terms.operators import POINTWISE
from auditor.theory import quantities as q
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

_SIZES = frozenset(size.term for size in (q.n_states, q.n_actions))
_ALL_STATES = (ZERO, q.n_states.term - 1)
_UNBOUNDED_ABOVE = ("sqrt", "log", "exp", "abs", "max", "floor", "floor_log2", "times_pi")


@dataclass(frozen=True)
class _Journey:
    """A travel time that drives a term to infinity. With no ``target``, that to any state does.

    ``from_any_state`` says that it does so wherever it is infinite. Unless ``is_sure``, something may stop it, such
    as a factor that could be 0.
    """

    model: str
    policy: str | None
    target: Term | None
    from_any_state: bool = False
    is_sure: bool = True

    def covers(self, value: Term) -> bool:
        """Whether this one is infinite in each MDP that leaves the value without a solution."""
        if value.value.model != self.model or value.value.policy not in (None, self.policy):
            return False
        return self.target is None or value.value.ending == "relative" or self.target is _target(value)


def with_what_is_left_out(typed: Problem, written: Problem, spelled: Callable[[Term], str]) -> Problem:
    """The written problem, marked if it leaves out MDPs about which the typed one says something."""
    values = [term for term in typed.subterms if _may_have_no_solution(term)]
    doubts = [
        (value, support)
        for value in values
        for condition in typed.conditions
        if (support := _support(typed, condition, value)) != "sure"
    ]
    if not doubts:
        return written
    value, support = min(doubts, key=lambda doubt: doubt[1] != "none")
    if value.value.ending == "relative":
        premise = f"{value.value.model}.has_gain({value.value.policy or ''})"
        cause = f"{spelled(value)} has no value in an MDP whose gain differs between states"
    else:
        premise = f"{spelled(value).strip('`')} < oo"
        cause = f"{spelled(value)} is infinite in some MDPs"
    unstated = f"{cause}, and these were not tried. If the claim is not about them, add {premise} to `assuming`."
    return replace(written, unstated=unstated, is_undecidable=support == "none")


def _may_have_no_solution(term: Term) -> bool:
    return term.op == "backward" and term.value is not None and term.value.model is not None


def _support(problem: Problem, condition: Condition, value: Term) -> str:
    """Whether the condition is "sure" to hold where the value has no solution, or "likely" to, or "none" of these."""
    premises = [premise for premise in problem.assumptions if premise.guard is TRUE]
    facts = [premise.holds for premise in premises]
    guards = canonical.operands_of("and", condition.guard)
    if any(_makes_every_move_possible(fact, value.value.model, facts) for fact in facts):
        return "sure"
    if value.value.ending == "relative" and not _needs_a_premise(problem, condition, value):
        return "sure"
    journeys = [
        *(replace(journey, from_any_state=True) for fact in facts for journey in _refuting(fact, facts)),
        *(journey for guard in guards for journey in _refuting(guard, facts)),
        *_confirming(condition, facts),
    ]
    covering = [journey for journey in journeys if journey.covers(value)]
    if any(journey.from_any_state and journey.is_sure for journey in covering):
        return "sure"
    return "likely" if covering else "none"


def _needs_a_premise(problem: Problem, condition: Condition, bias: Term) -> bool:
    """Whether the claim must assume a constant gain. That goes without saying, unless it speaks of the moves."""
    premises = [*(premise.holds for premise in problem.assumptions), *canonical.operands_of("and", condition.guard)]
    if bias in canonical.walk(*premises):
        return False
    transitions = f"{bias.value.model}.probability"
    of_premises = (_tables(premise) for premise in premises)
    if any({name for name in names if "." in name} == {transitions} for names in of_premises):
        return True
    return transitions in _tables(condition.holds, within_means=False)


def _tables(relation: Term, *, within_means: bool = True) -> set[str]:
    """The names of the tables that a relation reads outside any value."""

    def is_an_end(part: Term) -> bool:
        is_a_mean = part.op == "over_successors" and any(inner.op == "next" for inner in canonical.walk(part))
        return part.op in ("input", "backward", "forward") or (is_a_mean and not within_means)

    return {part.value.name for part in canonical.outermost([relation], is_an_end) if part.op == "input"}


def _makes_every_move_possible(fact: Term, model: str, facts: list[Term]) -> bool:
    if fact.op not in ("lt", "le") or fact.args[1].op != "input" or fact.args[1].value.name != f"{model}.probability":
        return False
    return _is_positive(fact.args[0], facts) or (fact.op == "lt" and fact.args[0] is ZERO)


def _refuting(premise: Term, facts: list[Term]) -> Iterator[_Journey]:
    """The travel times that make a premise false when they are infinite."""
    if premise.op not in ("lt", "le", "eq"):
        return
    orders = [premise.args, premise.args[::-1]] if premise.op == "eq" else [premise.args]
    for left, right in orders:
        is_a_bound = premise.op == "lt" or (right is not ENDLESS and not _may_be_infinite(right))
        if is_a_bound:
            yield from _driving(left, 1, facts)


def _confirming(condition: Condition, facts: list[Term]) -> Iterable[_Journey]:
    """The travel times that make a condition true when they are infinite."""
    if condition.holds.op not in ("lt", "le", "eq"):
        return []
    left, right = condition.holds.args
    if condition.holds.op == "eq":
        of_left, of_right = list(_driving(left, 1, facts)), list(_driving(right, 1, facts))
        return _unsure([*of_left, *of_right]) if of_left and of_right else []
    journeys = [*_driving(right, 1, facts), *_driving(left, -1, facts)]
    may_tie = condition.holds.op == "lt" and _may_be_infinite(left) and _may_be_infinite(right)
    return _unsure(journeys) if may_tie else journeys


def _driving(term: Term, sign: int, facts: list[Term]) -> Iterator[_Journey]:
    """The travel times with which a term tends to infinity of this sign."""
    if not _may_be_infinite(term):
        return
    if term.op == "backward":
        if sign > 0 and term.value.ending == "fixed":
            yield _Journey(term.value.model, term.value.policy, _target(term))
    elif term.op == "add":
        journeys = [journey for summand in term.args for journey in _driving(summand, sign, facts)]
        may_cancel = any(any(_driving(summand, -sign, facts)) for summand in term.args)
        yield from _unsure(journeys) if may_cancel else journeys
    elif term.op == "mul":
        yield from _driving_a_product(canonical.operands_of("mul", term), sign, facts)
    elif term.op == "pow":
        if sign > 0 and _is_positive(term.args[1], facts):
            yield from _driving(term.args[0], 1, facts)
    elif term.op in _UNBOUNDED_ABOVE:
        if sign > 0:
            yield from (journey for arg in term.args for journey in _driving(arg, 1, facts))
    elif term.op == "where":
        yield from _unsure(journey for branch in term.args[1:] for journey in _driving(branch, sign, facts))
    elif term.op not in POINTWISE:
        yield from _driving_a_reduction(term, sign, facts)


def _driving_a_product(factors: list[Term], sign: int, facts: list[Term]) -> Iterator[_Journey]:
    if factors[0].op == "const":
        coefficient, *factors = factors
        if coefficient.value == 0:
            return
        if coefficient.value < 0:
            sign = -sign
    finite = [factor for factor in factors if not any(_driving(factor, 1, facts))]
    journeys = [journey for factor in factors for journey in _driving(factor, sign, facts)]
    is_sure = all(_is_positive(factor, facts) and not _may_be_infinite(factor) for factor in finite)
    yield from journeys if is_sure else _unsure(journeys)


def _driving_a_reduction(term: Term, sign: int, facts: list[Term]) -> Iterator[_Journey]:
    keeps_any_term = term.value in ("add", "max" if sign > 0 else "min")
    for journey in _driving(term.args[0], sign, facts):
        if keeps_any_term and term.op == "over_states":
            yield replace(journey, from_any_state=True)
        elif keeps_any_term and term.op == "series" and term.args[1:] == (journey.target, *_ALL_STATES):
            yield replace(journey, target=None)
        else:
            yield replace(journey, is_sure=False)


def _unsure(journeys: Iterable[_Journey]) -> list[_Journey]:
    return [replace(journey, is_sure=False) for journey in journeys]


def _may_be_infinite(term: Term) -> bool:
    return any(_may_have_no_solution(part) and part.value.ending == "fixed" for part in canonical.walk(term))


def _target(travel_time: Term) -> Term:
    has_arrived = travel_time.args[0].args[0]
    return next(side for side in has_arrived.args if not side.axes & Axis.STATE)


def _is_positive(term: Term, facts: list[Term]) -> bool:
    if term.op == "const":
        return bool(term.value > 0)
    if term in _SIZES or term.op == "exp":
        return True
    if term.op in ("add", "mul", "inv", "sqrt") and all(_is_positive(arg, facts) for arg in term.args):
        return True
    bounds = (fact for fact in facts if fact.op in ("lt", "le") and fact.args[1] is term and fact.args[0].op == "const")
    return any(bound.args[0].value > 0 or (bound.args[0] is ZERO and bound.op == "lt") for bound in bounds)
