"""One step of a backward induction: terms over an MDP, at one state and one action."""

from collections.abc import Sequence
from fractions import Fraction

from auditor.numbers.polynomials import Polynomial
from auditor.tactics.certificates.atoms import Quotient, Range, Untranslatable, plain_name
from auditor.tactics.certificates.translation import NOTHING, UNIT, Known, Premise, Translation
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import TRUE, Term
from auditor.terms.expressions import lower
from auditor.terms.operators import POINTWISE
from auditor.theory import definitions
from auditor.theory import quantities as q
from auditor.theory.agent import Plan
from auditor.theory.conditions import Condition
from auditor.theory.instance import SIZES
from auditor.theory.run_state import ARRIVALS, EPISODE, POLICY, REWARD_TOTAL, VISITS, is_of_the_run

STEP, HORIZON, PROBABILITY = lower(q.step), lower(q.horizon), lower(q.probability)
IS_LAST, IS_UNVISITED = (STEP + 1).equals(HORIZON), VISITS.equals(0)
IS_PLAYED = POLICY.equals(lower(q.action))

_AT_LEAST_ONE = Range(Fraction(1))
_COUNTING = SIZES | {EPISODE, lower(q.episodes)}
_NAMES = {lower(definitions.optimal_value): "V*", lower(definitions.policy_value): "Vpi"}


class BellmanStep(Translation):
    """Recursions are unfolded once here, and are random atoms at the next state.

    The action is one at which ``maximised`` is largest, or any action if that is None. Elsewhere, a maximum
    over actions is only known to be at least its value at this one.
    """

    def __init__(self, choices: Sequence[bool], plan: Plan | None, maximised: Term | None) -> None:
        super().__init__(choices)
        self.maximised, self.is_played = maximised, plan is not None and maximised is plan.q_value
        self._plan = plan
        with self.branching():
            self.is_last = bool(self.choose(IS_LAST))

    def truth(self, relation: Term) -> bool | None:
        return True if relation is IS_PLAYED and self.is_played else super().truth(relation)

    def derive(self, goal: Condition, facts: Sequence[Known]) -> None:
        super().derive(goal, facts)
        if STEP in self._values:
            self.compare("steps count from 0", STEP, canonical.ZERO, STEP)

    def _compute(self, term: Term) -> Quotient:
        match term.op:
            case "backward":
                return self.replace(term, canonical.unfold(term))
            case "next":
                return self._next(term)
            case "over_actions":
                return self._over_actions(term)
            case "over_states" if all(each.op in ("input", "over_actions") for each in canonical.walk(*term.args)):
                return self.opaque(term, Range())
        return super()._compute(term)

    def _input(self, term: Term) -> Quotient:
        if term is STEP:
            return self.value(HORIZON) - self._later_steps() - UNIT
        if term is PROBABILITY:
            return self.measure("P", term)
        if term in (VISITS, ARRIVALS, REWARD_TOTAL):
            return self._count(term)
        if (is_of_the_run(term) and term is not EPISODE) or term.axes & Axis.SUCCESSOR:
            raise Untranslatable(f"{term} is outside the fragment")
        return self.opaque(term, _AT_LEAST_ONE if term in _COUNTING else Range())

    def _later_steps(self) -> Quotient:
        return NOTHING if self.is_last else self.atoms.add("(H-h-1)", HORIZON - STEP - 1, _AT_LEAST_ONE)

    def _count(self, term: Term) -> Quotient:
        if (unvisited := self.choose(IS_UNVISITED)) is None:
            raise Untranslatable("the goal does not depend on the counts")
        if unvisited:
            return NOTHING
        visits = self.opaque(VISITS, _AT_LEAST_ONE)
        if term is ARRIVALS:
            return visits * self.measure("Phat", ARRIVALS / VISITS)
        return visits if term is VISITS else visits * self.atoms.add("rhat", REWARD_TOTAL / VISITS, Range())

    def _over_actions(self, term: Term) -> Quotient:
        (body,) = term.args
        if term.value == "add":
            if not (self.is_played and body.op == "where" and body.args[::2] == (IS_PLAYED, canonical.term(0))):
                raise Untranslatable("a sum over actions is not about the action in hand")
            return self.replace(term, body.args[1])
        if (body if term.value == "max" else -body) is self.maximised:
            return self.replace(term, body)
        here = self.value(body)
        atom = self.atoms.add(f"{term.value}_a#{term.digest[:6]}", term, Range())
        smaller, larger = (here, atom) if term.value == "max" else (atom, here)
        self.note(Premise(f"a {term.value}imum over actions", term, smaller, larger, (body,)))
        return atom

    def _next(self, term: Term) -> Quotient:
        """Pointwise operations commute with the move to the next state."""
        (value,) = term.args
        if value is STEP:
            return self.replace(term, STEP + 1)
        if value.op in POINTWISE:
            return self.replace(term, _moved(value))
        if self.is_last and value.op in ("backward", "input") and value.axes & Axis.STEP:
            return NOTHING
        if value.op not in ("backward", "input", "over_actions"):
            raise Untranslatable(f"{value.op} is outside the fragment")
        return self.atoms.add(f"{table_name(value, self._plan)}'", term, Range(), random=True)

    def _read_range(self, fact: Known) -> None:
        super()._read_range(fact)
        left, right = fact.condition.left, fact.condition.right
        if fact.condition.guard is TRUE and left.op == "const" and right.op == "next":
            for name in self.value(right).top.atoms & self.atoms.random:
                if self.value(right) == Quotient(Polynomial.of(name)):
                    self._bound(name, self.atoms.meanings[name], Range(left.value), fact)

    def _is_plain(self, term: Term) -> bool:
        return super()._is_plain(term) and term is not STEP and not is_of_the_run(term)

    def _is_schedule(self, term: Term) -> bool:
        return not term.axes & CELL


def table_name(table: Term, plan: Plan | None) -> str:
    return "V" if plan and table is plan.value else _NAMES.get(table) or plain_name(table)


def at_next_state(fact: Known) -> Known | None:
    """A fact about every step and state, said of the next ones."""
    condition = fact.condition
    axes = canonical.axes_of(condition.parts)
    if condition.guard is not TRUE or axes & (Axis.ACTION | Axis.SUCCESSOR) or not axes & Axis.STATE:
        return None
    moved = Condition(_moved(condition.left), condition.comparison, _moved(condition.right))
    return Known(f"{fact.source}, one step on", moved, fact.stated, is_onward=True)


def _moved(value: Term) -> Term:
    if value.op in POINTWISE:
        return canonical.rebuild(value, tuple(map(_moved, value.args)))
    return canonical.following(value)
