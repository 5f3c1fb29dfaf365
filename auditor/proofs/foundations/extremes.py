"""Minima and maxima over several ranges at once."""

from collections.abc import Callable, Sequence
from functools import partial

from auditor.logic.formulas import Formula, Like, lift
from auditor.logic.notation import fold, forall
from auditor.proofs.foundations.sums import best_index, maximum, minimum
from auditor.tactics.facts import Fact, Reason
from auditor.tactics.proof import Proof

Table = Callable[..., Like]


def extreme(op: str, sizes: Sequence[Like], term: Table) -> Formula:
    """The "min" or the "max", as a claim's `largest` has it."""
    return fold(op, sizes[0], lambda i: extreme(op, sizes[1:], partial(term, i))) if sizes else lift(term())


def _first(p: Proof, op: str, sizes: Sequence[Like], term: Table) -> tuple[Formula, list[Fact]]:
    def rest(i: Formula) -> Formula:
        return extreme(op, sizes[1:], partial(term, i))

    return best_index(op, sizes[0], rest), list(p.use((maximum if op == "max" else minimum)(n=sizes[0], f=rest)))


def never_passed(p: Proof, op: str, sizes: Sequence[Like], term: Table) -> Fact:
    """That no term is beyond the extreme."""
    sign, whole = 1 if op == "max" else -1, extreme(op, sizes, term)

    def reasons(*indices: Formula) -> Reason:
        return [_first(p, op, sizes[n:], partial(term, *indices[:n]))[1][-1](i) for n, i in enumerate(indices)]

    return p.have(forall(*sizes, lambda *indices: sign * lift(term(*indices)) <= sign * whole), reasons)


def attained(p: Proof, op: str, sizes: Sequence[Like], term: Table) -> list[Formula]:
    """Indices at which the extreme is attained. From here on, the proof knows that it is."""
    indices: list[Formula] = []
    for done in range(len(sizes)):
        indices.append(_first(p, op, sizes[done:], partial(term, *indices))[0])
    return indices
