"""A definition that is given for some values says nothing of the others, so each use must lie among them."""

from collections.abc import Sequence

from auditor.claims.constructors import built
from auditor.errors import InputError
from auditor.terms.expressions import Expression, parts
from auditor.tex.formulas.definitions import Use
from auditor.tex.source.tokens import Unread

_EFFORT = 1


def check_uses(uses: Sequence[Use], premises: Sequence[Expression]) -> None:
    plain = [each for each in premises if not each.term.axes and all(part.op != "series" for part in parts(each))]
    for use in uses:
        known = [*use.within, *(each for each in plain if not any(map(each.mentions, use.indices)))]
        for condition in use.needs:
            if not any(each.term is condition.term for each in known) and not _follows(condition, known):
                raise Unread(use.at, f"{use.name} is defined only where {condition}, which does not follow here")


def _follows(condition: Expression, known: Sequence[Expression]) -> bool:
    from auditor.oracles.facts import NoProof  # most papers never need the solver
    from auditor.oracles.z3_oracle import decide

    try:
        decide(built("use", "inequality", condition, {}, assumptions=list(map(_sharpened, known))).problems[0], _EFFORT)
    except (NoProof, InputError):
        return False
    return True


def _sharpened(premise: Expression) -> Expression:
    """The oracle takes integers for reals, so it does not know that n > 0 gives n >= 1."""
    if premise.op not in ("lt", "gt") or any(each.term.sort != "integer" for each in premise.args):
        return premise
    less, more = premise.args[:: 1 if premise.op == "lt" else -1]
    return less + 1 <= more
