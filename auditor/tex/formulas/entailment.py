"""The small questions about premises that reading a formula raises, which the solver answers."""

from collections.abc import Sequence

from auditor.claims.claim import built
from auditor.errors import InputError
from auditor.terms.expressions import Expression, parts
from auditor.terms.operators import Declined
from auditor.tex.formulas.definitions import Use
from auditor.tex.source.tokens import Unread

_EFFORT = 0.1


def check_uses(uses: Sequence[Use], premises: Sequence[Expression]) -> None:
    """A definition that is given for some values says nothing of the others, so each use must lie among them."""
    plain = list(filter(_is_simple, premises))
    for use in uses:
        known = [*use.within, *(each for each in plain if not any(map(each.mentions, use.indices)))]
        for condition in use.needs:
            if not any(each.term is condition.term for each in known) and not follows(condition, known):
                raise Unread(use.at, f"{use.name} is defined only where {condition}, which does not follow here")


def narrows(condition: Expression, premises: Sequence[Expression]) -> bool:
    """False if the premises imply it, or leave it no more than an end point. Then it starts another case."""
    known = list(filter(_is_simple, premises))
    if not known or not _is_simple(condition):
        return True
    if condition.op not in ("le", "ge"):
        return not (follows(condition, known) or follows(~condition, known))
    less, more = condition.args[:: 1 if condition.op == "le" else -1]
    return not (follows(condition, known) or follows(less >= more, known))


def _is_simple(formula: Expression) -> bool:
    return not formula.term.axes and all(part.op != "series" for part in parts(formula))


def follows(condition: Expression, known: Sequence[Expression]) -> bool:
    """Whether the automatic prover shows it with little work."""
    from auditor.logic.sequents import NotDerived  # most papers never need the prover
    from auditor.tactics.unaided import solve_unaided

    try:
        solve_unaided(built("use", "inequality", condition, {}, assumptions=list(known)).problems[0], _EFFORT)
    except (NotDerived, Declined, InputError):
        return False
    return True
