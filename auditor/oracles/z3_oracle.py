"""z3 as an oracle for statements about numbers. Integers are read as reals, which can only lose a proof."""

import math
from contextlib import suppress
from itertools import permutations

from auditor.numbers.arithmetic import as_fraction
from auditor.oracles.encoding import LARGEST_POWER, ONE, ZERO, Encoding, Logarithm
from auditor.oracles.facts import Facts, NoProof
from auditor.oracles.ratios import Ratio
from auditor.terms import canonical
from auditor.terms.canonical import TRUE, Term
from auditor.terms.operators import PARTIAL, Declined
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

MOST_LOGARITHMS = 7


def decide(problem: Problem, effort: int) -> None:
    """Raises `NoProof`, with the point that z3 offers as a counterexample if it offers one."""
    problem = problem.with_constants_in_place()
    for condition in problem.conditions:
        encoding = Encoding(Facts(effort))
        with suppress(NoProof, Declined, ZeroDivisionError):  # premises that contradict let 1/0 pass as defined
            if _proves(encoding, problem, condition):
                continue
        model = encoding.facts.model or []
        raise NoProof({term: model[atom] for term, atom in encoding.inputs.items() if atom < len(model)})


def _proves(encoding: Encoding, problem: Problem, condition: Condition) -> bool:
    premises = [each.holds if each.guard is TRUE else ~each.violated for each in problem.assumptions]
    # Plain premises come first, since they are what makes the others defined.
    for premise in sorted([*premises, *canonical.operands_of("and", condition.guard)], key=_depth):
        encoding.facts.add(encoding.truth(premise))
    room = encoding.value(condition.right) - encoding.value(condition.left)
    if _decides(encoding, room, condition.comparison):
        return True
    logarithms = encoding.logarithms[:MOST_LOGARITHMS]
    if not logarithms:
        return False
    unit, natural = Logarithm(ONE, ZERO), Logarithm(encoding.exp(ONE), ONE)
    facts = encoding.facts
    for low, high in permutations([*logarithms, natural], 2):
        if encoding.holds(high.of - low.of):
            facts.add(facts.compare(high.value - low.value), high.value.atoms | low.value.atoms)
    for pairs in ([], _with(unit, logarithms), permutations(logarithms, 2), _with(natural, logarithms)):
        for point, other in pairs:
            tangent = other.of / point.of - 1 - (other.value - point.value)
            facts.add(facts.compare(tangent), point.value.atoms | other.value.atoms)
        if _decides(encoding, room, condition.comparison):
            return True
    return False


def _with(point: Logarithm, others: list[Logarithm]) -> list[tuple[Logarithm, Logarithm]]:
    return [pair for other in others for pair in ((point, other), (other, point))]


def _decides(encoding: Encoding, room: Ratio, comparison: str) -> bool:
    facts = encoding.facts
    exponentiated = _exponentiated(encoding, room)
    if exponentiated and facts.entail(facts.compare(exponentiated - 1, comparison)):
        return True
    return facts.entail(facts.compare(room, comparison))


def _exponentiated(encoding: Encoding, room: Ratio) -> Ratio | None:
    """If the room is a positive multiple of a sum of logarithms, the product whose logarithm that sum is."""
    _, factors = room.factors()
    for factor, power in factors:
        total = Ratio.of(factor)
        if power != 1 or factor.total_degree() != 1 or not total.atoms <= encoding.antilogs.keys():
            continue
        coefficients = [as_fraction(each) for each in factor.coeffs()]
        total *= math.lcm(*(each.denominator for each in coefficients))
        if max(abs(each) for each in total.top.coeffs()) <= LARGEST_POWER:
            for sign in (1, -1):
                if encoding.holds(room / total * sign, "lt"):
                    return encoding.exp(total * sign)
    return None


def _depth(premise: Term) -> int:
    return sum(each.op in PARTIAL for each in canonical.walk(premise))
