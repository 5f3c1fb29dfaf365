"""The search for a derivation: helpful lemmas, an action for each goal, and a proof of each case."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from auditor.numbers.polynomials import Polynomial
from auditor.tactics.certificates.atoms import Untranslatable
from auditor.tactics.certificates.bellman import HORIZON, STEP, table_name
from auditor.tactics.certificates.checker import Obligation, Proof, Split
from auditor.tactics.certificates.derivation import Derivation, GoalProof
from auditor.tactics.certificates.handelman import Effort, find_contradiction, find_sum
from auditor.tactics.certificates.obligations import Setting
from auditor.tactics.certificates.squares import find_squares
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition, parts_of
from auditor.theory.problem import Problem

LINEAR = (Effort(1, 1, 3, narrow=True), Effort(1, 1, 2))
INDUCTIVE = (*LINEAR, Effort(2, 1, 2), Effort(2, 1, 5, narrow=True))
THOROUGH = (*INDUCTIVE, Effort(2, 1, 3), Effort(2, 2, 3), Effort(3, 1, 2))
INSIDE_MEANS = (Effort(1, 2, 2), Effort(2, 2, 2))
SHARES = sorted({Fraction(n, d) for d in (2, 3, 4, 10) for n in range(1, d)})
MOST_SPLITS = 2


def derive(problem: Problem, suggested: Sequence[Condition] = ()) -> Derivation | None:
    """``suggested`` are statements that may help. Each is used only if it can be proved in this setting."""
    setting = Setting(problem)
    try:
        goals = setting.goals(problem.conditions)
        ranges = list(_range_lemmas(setting))
        if not all(setting.translates(goal, setting.goals(ranges)) for goal in goals):
            return None
    except Untranslatable:
        return None
    known = _with_lemmas(setting, Derivation((), ()), ranges, thorough=False)
    known = _with_lemmas(setting, known, suggested, thorough=True)
    found = _prove_all(setting, setting.goals(known.lemmas), goals, True)
    return Derivation(known.lemmas, (*known.goals, *found)) if found else None


def derive_ranges(problem: Problem) -> Derivation:
    """A derivation of lemmas alone: the usual bounds on each recursion of the problem, as far as they hold."""
    setting = Setting(problem)
    return _with_lemmas(setting, Derivation((), ()), list(_range_lemmas(setting)), thorough=False)


def _with_lemmas(setting: Setting, known: Derivation, candidates: Sequence[Condition], thorough: bool) -> Derivation:
    """Add to a derivation of lemmas each candidate that can be proved from those before it."""
    for lemma in candidates if setting.is_inductive else ():
        with suppress(Untranslatable):
            if found := _prove_all(setting, setting.goals(known.lemmas), setting.goals([lemma]), thorough):
                known = Derivation((*known.lemmas, lemma), (*known.goals, *found))
    return known


def _range_lemmas(setting: Setting) -> Iterator[Condition]:
    """Bounds that papers take for granted, for each recursion that the problem asserts something of."""
    for table in canonical.walk(*parts_of(map(setting.expand, setting.problem.conditions))):
        if table.op == "backward" and not table.axes & Axis.OPEN:
            name = table_name(table, setting.plan)
            yield Condition(canonical.term(0), "le", table, names=("0", name))
            if setting.plan and table is setting.plan.value:
                for ceiling in canonical.operands_of("min", setting.plan.value_ceiling):
                    yield Condition(table, "le", ceiling, names=(name, "its ceiling"))
            else:
                yield Condition(table, "le", HORIZON - STEP, names=(name, "H - h"))
            if not setting.plan:
                yield Condition(table, "le", HORIZON, names=(name, "H"))


def _prove_all(setting: Setting, known: list[Condition], goals: list[Condition], thorough: bool) -> list[GoalProof]:
    proofs = []
    for place, goal in enumerate(goals, len(known)):
        actions = list(enumerate(setting.actions_for(goal)))
        attempts = (
            (n, _prove_goal(setting, known + goals, place, a, e)) for e in sorted({False, thorough}) for n, a in actions
        )
        if not (found := next((GoalProof(number, cases) for number, cases in attempts if cases is not None), None)):
            return []
        proofs.append(found)
    return proofs


def _prove_goal(
    setting: Setting, goals: list[Condition], place: int, action: Term | None, thorough: bool
) -> dict[str, Proof] | None:
    efforts = LINEAR if not thorough else INDUCTIVE if setting.is_inductive else THOROUGH
    proofs = {}
    with suppress(Untranslatable):
        for case in setting.cases(goals[place], goals[:place], action):
            if not case.goal:
                continue
            obligation = case.obligation()
            proof = _prove(obligation, efforts) or find_contradiction(obligation)
            if thorough and not proof:
                proof = _by_other_means(setting, obligation)
            if not proof:
                return None
            proofs[case.name] = proof
        return proofs
    return None


def _by_other_means(setting: Setting, obligation: Obligation) -> Proof | None:
    """Try what costs most. A case about an agent has too many atoms for products inside a mean, or for squares."""
    if not setting.is_inductive:
        return find_squares(obligation)
    if setting.plan or not obligation.measures:
        return _by_splitting(obligation, INDUCTIVE)
    return _prove(obligation, INSIDE_MEANS) or find_squares(obligation) or _by_splitting(obligation, INDUCTIVE)


@lru_cache(maxsize=2048)
def _prove(obligation: Obligation, efforts: tuple[Effort, ...]) -> Proof | None:
    return next(filter(None, (find_sum(obligation, effort) for effort in efforts)), None)


def _by_splitting(obligation: Obligation, efforts: tuple[Effort, ...]) -> Proof | None:
    """Cover a parameter in (0, 1] from below, each time with the longest interval that can be proved."""
    parameters = map(Polynomial.of, sorted(obligation.goal.atoms & obligation.positive))
    bounded = (each for each in parameters if -each + 1 in obligation.premises)
    return next(filter(None, (_cover(obligation, each, SHARES, efforts[-1:], MOST_SPLITS) for each in bounded)), None)


def _cover(
    obligation: Obligation, parameter: Polynomial, points: list[Fraction], efforts: tuple[Effort, ...], splits: int
) -> Proof | None:
    def below(point: Fraction) -> Proof | None:
        return _prove(obligation.given(-parameter + point), efforts)

    if not (splits and points and below(points[0])):
        return None
    last = bisect_left(points, True, lo=1, key=lambda point: not below(point)) - 1
    rest = obligation.given(parameter - points[last])
    above = _prove(rest, efforts) or _cover(rest, parameter, points[last + 1 :], efforts, splits - 1)
    under = below(points[last])
    return Split(parameter - points[last], above, under) if above and under else None
