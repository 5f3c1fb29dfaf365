"""Nonlinear arithmetic. z3 is told little at first, and then whatever its counterexample overlooks.

Its cost grows steeply with the number of unknowns, so this is much quicker than telling it all at once.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

from auditor.logic import enclosures
from auditor.logic.formulas import TRUE, Formula, conjunction, constant
from auditor.logic.sorts import INTEGER, REAL
from auditor.tactics import laws
from auditor.tactics.base.context import Context
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import sides, unknowns
from auditor.tactics.base.solver import Model
from auditor.tactics.lemmas import exponentials
from auditor.tactics.numbers import exponents
from auditor.tactics.numbers.clearing import polynomial_form
from auditor.tactics.numbers.models import is_true_in
from auditor.tactics.numbers.signs import linearly_with, relevant, settled, sign_of
from auditor.tactics.numbers.simplifying import restated

MOST_ROUNDS = 40
MOST_LAWS_A_ROUND = 4
MOST_FACTS_A_ROUND = 5
MOST_BRANCHES = 4
MOST_GAPS = 6
"""Each gap between integers that z3 is told of shows it the next one, so there would be no end of them."""
MOST_FURTHER_UNKNOWNS = 10
WORK_OF_A_QUESTION = 150
ROUGH, FINE = 1000, enclosures.DENOMINATOR


def by_arithmetic(
    context: Context, goal: Formula, more: Sequence[Known] = (), *, numerically: bool = False
) -> Known | None:
    """Shows a simplified goal from the relevant facts. With ``numerically``, it also tries tangents at z3's points."""
    if known := linearly_with(context, goal, more):
        return known
    form = polynomial_form(context, goal)
    known = linearly_with(context, form.new, more) if form.new is not goal else None
    known = known or _Dialogue(context, form.new, more, numerically).proof()
    return follows(goal, known, *form.reasons) if known else None


class _Dialogue:
    """``told`` are the facts that z3 has, and ``untold`` the others."""

    def __init__(self, context: Context, goal: Formula, more: Sequence[Known], numerically: bool) -> None:
        self.context, self.goal, self.numerically = context, goal, numerically
        self.told: dict[Formula, Known] = {}
        self.untold: dict[Formula, Known] = {}
        self.unknowns: dict[Formula, None] = {}
        self.stated = [goal]
        self.branches = self.gaps = 0
        self._waiting = relevant(context, goal, more)
        self._meet(unknowns(goal))

    def proof(self) -> Known | None:
        for _ in range(MOST_ROUNDS):
            told = list(self.told.values())
            model = self.context.solver.nonlinear_model(self.goal, told, self.unknowns, WORK_OF_A_QUESTION)
            if model == "follows":
                return follows(self.goal, *told, multiplying=True)
            if isinstance(model, str):
                return None
            if not any(self._tell(group) for group in self._overlooked(model)):
                return None
        return None

    def _tell(self, facts: Iterable[Known]) -> bool:
        """Whether any of them was new."""
        count = len(self.told)
        for fact in list(facts):
            cleared = self._cleared(fact)
            if cleared.statement not in self.told and cleared.statement is not TRUE:
                self.told[cleared.statement] = cleared
                if self.untold.pop(cleared.statement, None):
                    self.stated.append(cleared.statement)
                self._meet(unknowns(cleared.statement))
        return len(self.told) > count

    def _cleared(self, fact: Known) -> Known:
        if fact.statement in self.untold:
            return fact
        return restated(fact, polynomial_form(self.context, fact.statement))

    def _meet(self, met: Iterable[Formula]) -> None:
        """Takes in new unknowns with their definitions and signs, and gets ready the facts that mention them."""
        for unknown in met:
            if unknown in self.unknowns:
                continue
            self.unknowns[unknown] = None
            for law in self._laws_of(unknown):
                self.told[law.statement] = law
                self._meet(unknowns(law.statement))
        mentioning = [fact for fact in self._waiting if not self.unknowns.keys().isdisjoint(unknowns(fact.statement))]
        if not self.unknowns:
            mentioning = self._waiting
        self._waiting = [fact for fact in self._waiting if fact not in mentioning]
        for fact in mentioning:
            for part in map(self._cleared, settled(self.context, fact)):
                if part.statement not in self.told and part.statement is not TRUE:
                    self.untold[part.statement] = part

    def _laws_of(self, unknown: Formula) -> Iterator[Known]:
        if unknown.op == "exp":
            yield exponentials.exp_is_positive(x=unknown.args[0])
        elif unknown.op in ("inv", "sqrt", "floor"):
            parts = [part for law in laws.of_a_function(unknown) for part in settled(self.context, law)]
            # Clearing would use the definition of a root or an inverse up.
            yield from map(self._cleared, parts) if unknown.op == "floor" else parts
        if _is_a_named_number(unknown):
            yield exponents.enclosure(unknown, ROUGH)[0]
        elif unknown.op not in ("exp", "variable", "call") and (sign := sign_of(self.context, unknown)):
            yield sign.known

    def _overlooked(self, model: Model) -> Iterator[Sequence[Known]]:
        """Groups of facts that the model may not meet, with the cheapest group first."""

        def failing(facts: Iterable[Known]) -> list[Known]:
            return [fact for fact in facts if not is_true_in(model, fact.statement)]

        def strangers(fact: Known) -> int:
            return sum(unknown not in model for unknown in unknowns(fact.statement))

        def nearest(facts: Sequence[Known]) -> list[Known]:
            fewest = min(map(strangers, facts), default=0)
            return [fact for fact in facts if strangers(fact) == fewest][:MOST_FACTS_A_ROUND]

        yield failing(fact for fact in self.untold.values() if not strangers(fact))
        if self.gaps < MOST_GAPS and (gaps := failing(self._gaps())):
            self.gaps += 1
            yield gaps
        basic = exponents.basic_exponents(self.context, self.unknowns)
        if basic:
            yield failing(exponents.dependencies(list(basic.values())))
        compared = exponents.compared_exponents(self.context, basic, self.stated) if basic else []
        groups = exponents.overlooked_laws(model, compared)
        yield next(groups)[:MOST_LAWS_A_ROUND]
        wider = [fact for fact in self.untold.values() if strangers(fact)]
        yield nearest([fact for fact in wider if fact.statement.op != "implies"])
        yield from (group[:MOST_LAWS_A_ROUND] for group in islice(groups, 2))
        if len(self.unknowns) < len(unknowns(self.goal)) + MOST_FURTHER_UNKNOWNS:
            yield nearest(wider)
            yield list(self._congruences(model))[:MOST_LAWS_A_ROUND]
        for group in groups:
            yield group[:MOST_LAWS_A_ROUND]
        yield failing(exponents.enclosure(number, FINE)[0] for number in self.unknowns if _is_a_named_number(number))
        if self.branches < MOST_BRANCHES:
            self.branches += 1
            yield list(self._roundings(model))[:1]
        if self.numerically:
            yield list(exponents.tangents_at(model, basic.values()))

    def _gaps(self) -> Iterator[Known]:
        """No integer lies strictly between -1 and 0, or between 0 and 1."""
        for side in dict.fromkeys(side for statement in (self.goal, *self.told) for side in sides(statement)):
            if side.sort == INTEGER:
                yield follows((side <= -1) | side.equals(0) | (side >= 1))

    def _roundings(self, model: Model) -> Iterator[Known]:
        for unknown in self.unknowns:
            if unknown.sort == INTEGER and model[unknown].denominator > 1:
                below = math.floor(model[unknown])
                yield follows((unknown <= below) | (unknown >= below + 1))

    def _congruences(self, model: Model) -> Iterator[Known]:
        """That two entries of a table, or two floors, are equal where their operands are."""
        applied = [unknown for unknown in self.unknowns if unknown.op in ("call", "sum", "floor")]
        for first, second in combinations(applied, 2):
            if first.op != second.op or len(first.args) != len(second.args) or model[first] == model[second]:
                continue
            pairs = [(left, right) for left, right in zip(first.args, second.args, strict=True) if left is not right]
            if all(left.sort in (INTEGER, REAL) and not constant(left - right) for left, right in pairs):
                same = conjunction(left.equals(right) for left, right in pairs)
                is_open = any(unknown not in model for unknown in unknowns(same))
                if is_open or is_true_in(model, same):
                    yield from settled(self.context, follows(same >> first.equals(second)))


def _is_a_named_number(unknown: Formula) -> bool:
    return unknown.op in ("exp", "log", "pi") and not unknown.free and enclosures.enclosure(unknown) is not None
