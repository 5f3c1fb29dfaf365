"""Exact values at which a line is false and all its facts hold."""

import random
from collections.abc import Sequence
from fractions import Fraction

from auditor.logic.formulas import FALSE, TRUE, Formula, conjunction, lift, substitution
from auditor.logic.sequents import NotDerived
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.examples import Examples
from auditor.tactics.prover import solve
from auditor.terms.operators import Declined
from auditor.tex.lines.meaning.reader import Mention

DRAWS = 300
EFFORT = 0.05

_WHOLE = [Fraction(value) for value in (1, 2, 3, 4, 10, 100)]
_ANY = [*_WHOLE, *(Fraction(value) for value in ("1/2", "1/4", "1/10", "0", "-1"))]


def witness(goal: Formula, facts: Sequence[Formula], mentions: Sequence[Mention]) -> dict[str, str] | None:
    """Only for plain numbers. Two entries of one table, or a sum of entries, would need more care."""
    is_plain = all(mention.name and not mention.ranges for mention in mentions)
    if not is_plain or len({mention.unknown for mention in mentions}) < len(mentions):
        return None
    rng, anywhere = random.Random(0), Examples(())
    for _ in range(DRAWS if mentions else 1):
        values = {mention: rng.choice(_WHOLE if mention.value.sort == INTEGER else _ANY) for mention in mentions}
        try:
            put = substitution({mention.value: lift(value) for mention, value in values.items()})
            wanted = [put(statement) for statement in (*facts, ~goal)]
        except (Declined, ZeroDivisionError):
            continue
        if FALSE not in wanted and not any(anywhere.refute((), statement) for statement in wanted):
            shown = {mention.name.latex: str(value) for mention, value in values.items() if mention.name}
            return shown if _is_proved(conjunction(wanted)) else None
    return None


def _is_proved(statement: Formula) -> bool:
    try:
        return statement is TRUE or bool(solve(statement, [], EFFORT))
    except NotDerived:
        return False
