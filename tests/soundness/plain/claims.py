"""How each kind of claim fares at one case."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from tests.soundness.arithmetic import ONE, ZERO, Unclear, Undefined, multiply, order, rounded, total_of
from tests.soundness.plain import histories
from tests.soundness.plain.cases import Outside, Place
from tests.soundness.plain.formulas import CELL, RANDOM, WEIGHTS, Formula, all_of
from tests.soundness.plain.ranges import FalseAndUndefined

OUTSIDE, HOLDS, FAILS, UNDEFINED, UNCLEAR = "is outside the premises", "holds", "fails", "is undefined", "is unclear"
MOST_COUNTS = 3000
FAR = Fraction(10**6)


def _worst(statuses):
    """One cell or episode in which the claim fails settles it."""
    return next((status for status in (FAILS, UNCLEAR, UNDEFINED) if status in statuses), HOLDS)


def _status_at(relation, at):
    try:
        return HOLDS if relation(at) else FAILS
    except FalseAndUndefined:
        return FAILS
    except Undefined:
        return UNDEFINED
    except Unclear:
        return UNCLEAR


def _status(relation, at, *, at_null_outcomes=False):
    """In every cell. A statement about a random variable passes over the outcomes of probability 0."""
    places = at.over(relation.on)
    if RANDOM in relation.on and not at_null_outcomes:
        places = [place for place in places if at.case.law[place.y]]
    return _worst({_status_at(relation, place) for place in places})


def _is_met_but_for_rounding(premise, case):
    """A counterexample lists the irrational root of an equation to 12 digits."""
    if not premise.equated or premise.on:
        return False
    try:
        left, right = (side(Place(case)) for side in premise.equated)
    except (Undefined, Unclear):
        return False
    is_exact = isinstance(left, Fraction) and isinstance(right, Fraction) and left == right
    return not is_exact and math.isclose(rounded(left), rounded(right), rel_tol=1e-9)


@dataclass
class Claim:
    """That wherever the premises hold, and the event has held so far, each of the statements does."""

    statements: list
    premises: list
    constants: dict = field(default_factory=dict)
    agent: object = None
    event: list = field(default_factory=list)
    allowance: object = None
    is_layered: bool = False
    kind: str = ""

    @cached_property
    def everything(self):
        """A formula with the symbols and the notes of all the parts."""
        parts = [*self.statements, *self.premises, *self.event]
        parts += [self.agent.q, self.agent.v] if self.agent else []
        parts += [] if self.allowance is None else [self.allowance]
        return Formula(None, *parts)

    @property
    def symbols(self):
        return sorted(symbol for symbol in self.everything.symbols if symbol.name not in self.constants or symbol.over)

    @property
    def of_one_run(self):
        return Claim(self.statements, self.premises, self.constants, self.agent, self.event)

    def status(self, case, *, is_accused=False):
        """Where the manual leaves a choice, it takes the one that favours the engine.

        So premises are read generously at a case at which the engine has ``is_accused`` the claim, and else strictly.
        """
        try:
            if (status := self._premises_status(case, is_accused)) != HOLDS:
                return status
            case.is_delicate &= not case.is_rounded
            status = self._conclusion_status(case, is_accused)
            if case.is_rounded and case.is_delicate:
                return UNCLEAR
            return OUTSIDE if is_accused and self._misses_a_premise_on_a_bound_index(case) else status
        except Outside:
            return OUTSIDE
        except Unclear:
            return UNCLEAR
        except Undefined:
            return UNDEFINED

    def _premises_status(self, case, is_accused):
        premises = [*(size >= 1 for size in self.everything.noted("size")), *self.premises]
        if not any(premise.noted("transitions") for premise in self.premises):
            premises += self.everything.noted("gain")  # it is then about the MDPs with one gain
        statuses = set()
        for premise in premises:
            if is_accused and _is_met_but_for_rounding(premise, case):
                case.is_rounded = True
                continue
            statuses.add(_status(premise, Place(case), at_null_outcomes=not is_accused))
            if statuses & {FAILS, UNDEFINED}:
                return OUTSIDE
        if not all(self._admits(discount, case) for discount in self.everything.noted("discount")):
            return OUTSIDE
        return _worst(statuses)

    def _admits(self, discount, case):
        """A discount is in [0, 1), except on a side on which a typed premise gives it another bound."""
        value = discount(Place(case))
        if 0 <= value < 1:
            return True
        if not discount.name:
            return False
        far = Place(case).binding(discount.name, FAR if value >= 1 else -FAR)
        typed = [premise for premise in self.premises if premise.symbols == discount.symbols and not premise.on]
        return any(_status_at(premise, far) == FAILS for premise in typed if not premise.notes)

    def _misses_a_premise_on_a_bound_index(self, case):
        """Beside a sum over k, the premise z[k] >= 0 is about each k of the sum, unless the conclusion's k is free."""
        conclusion = all_of(self.statements)
        of_one_entry = [premise for premise in self.premises if premise.noted("family") and not premise.noted("binds")]
        for index in (name for name in conclusion.noted("binds") if not conclusion.mentions(name)):
            premises = [premise for premise in of_one_entry if premise.mentions(index)]
            places = [Place(case).binding(index, value) for value in case.visited.get(index, ())]
            if any(_status(premise, at) == FAILS for premise in premises for at in places):
                return True
        return False

    def _conclusion_status(self, case, is_accused):
        statuses = set()
        for episode in range(1, max(len(case.episodes), 1) + 1):
            inside = _worst({_status(part, Place(case, episode)) for part in self.event})
            if inside != HOLDS:
                statuses |= {UNCLEAR} if inside == UNCLEAR else set()
                return _worst(statuses) if statuses - {HOLDS} else OUTSIDE
            statuses.add(self.status_at(Place(case, episode), is_accused))
        return _worst(statuses)

    def status_at(self, at, is_accused=False):
        """Of the statements alone. One that names a distribution may be about the outcomes of probability 0 too."""
        return _worst(
            {_status(part, at, at_null_outcomes=is_accused and WEIGHTS in part.on) for part in self.statements}
        )

    def _against_the_allowance(self, chance, case):
        return FAILS if order(chance, self.allowance(Place(case))) > 0 else HOLDS

    def _fails_at(self, at):
        status = self.status_at(at)
        if status in (UNCLEAR, UNDEFINED):
            raise Unclear if status == UNCLEAR else Undefined
        return status == FAILS


class OfSamples(Claim):
    def chance_of_failing(self, case, *, passes_over_undefined=False):
        """Within the case's number of samples. ``alive`` has the chance of each count with no failure so far."""

        def fails(counts):
            at = Place(case, n=counts)
            return not (passes_over_undefined and self.status_at(at) == UNDEFINED) and self._fails_at(at)

        alive, failed, work = {(0,) * len(case.law): ONE}, ZERO, 0
        for _ in range(case.samples):
            onward = {}
            for counts, chance in alive.items():
                for atom, weight in enumerate(case.law):
                    if weight:
                        more = (*counts[:atom], counts[atom] + 1, *counts[atom + 1 :])
                        onward[more] = onward.get(more, ZERO) + chance * weight
            if (work := work + len(onward)) > MOST_COUNTS:
                raise Unclear
            alive = {counts: chance for counts, chance in onward.items() if not fails(counts)}
            failed += sum(onward.values()) - sum(alive.values())
        return failed

    def _conclusion_status(self, case, is_accused):
        """As with cells, failures that pass the allowance settle it, even if it is undefined at other counts."""
        if self._against_the_allowance(self.chance_of_failing(case, passes_over_undefined=True), case) == FAILS:
            return FAILS
        return self._against_the_allowance(self.chance_of_failing(case), case)


class OfChances(Claim):
    """A case with a history fails if that history does, and is likelier than the allowance."""

    def _conclusion_status(self, case, is_accused):
        if case.episodes:
            status = super()._conclusion_status(case, is_accused)
            return self._against_the_allowance(histories.chance_of_history(case), case) if status == FAILS else status
        alive = [case]
        for episode in range(1, int(case.values["K"]) + 1):
            alive = [run for run in histories.one_episode_on(alive) if not self._fails_at(Place(run, episode))]
        return self._against_the_allowance(1 - sum(map(histories.chance_of_history, alive), ZERO), case)


class OfMeans(Claim):
    """``statements`` has what is measured and its bound."""

    def _conclusion_status(self, case, is_accused):
        runs_so_far, (measured, bound) = [case.after([])], self.statements
        for episode in range(1, int(case.values["K"]) + 1):
            runs_so_far = histories.one_episode_on(runs_so_far)
            for cell in Place(runs_so_far[0], episode).over((measured.on | bound.on) & set(CELL)):
                parts = (
                    multiply(histories.chance_of_history(run), measured(cell.but(case=run))) for run in runs_so_far
                )
                if order(total_of(parts), bound(cell)) > 0:
                    return FAILS
        return HOLDS
