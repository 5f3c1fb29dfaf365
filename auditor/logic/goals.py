"""A claim as a goal: the hypotheses that a proof may use, and the two conclusions that it must reach."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from auditor.logic import runs
from auditor.logic.axioms import length
from auditor.logic.formulas import HISTORY, INTEGER, REAL, Formula, abstracted, conjunction, forall, series
from auditor.logic.meaning import Cell, Meaning
from auditor.logic.runs import A, E, H, O, P, S, W
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import ENDLESS, Term
from auditor.terms.operators import POINTWISE, Declined
from auditor.theory import quantities as q
from auditor.theory.conditions import Condition, Span
from auditor.theory.kinds import IN_THE_MEAN, WITH_HIGH_PROBABILITY
from auditor.theory.problem import Problem
from auditor.theory.run_state import Q_VALUE, VALUE

IS_PLAYED = length(W).equals(E * H)


@dataclass(frozen=True)
class Goal:
    """``conclusion`` may rest on the ``hypotheses`` and on what is known ``of_the_run``; ``defined`` on the first
    and on `IS_PLAYED` only.

    A 1 - delta claim concludes that ``statement`` fails with no more than its allowance.
    """

    meaning: Meaning
    hypotheses: list[Formula]
    of_the_run: list[Formula]
    statement: Formula
    conclusion: Formula
    defined: Formula


def goal_of(problem: Problem) -> Goal:
    """Raises `Declined` for a claim that the logic cannot state."""
    if not problem.quantifier.is_decidable or problem.runs_python:
        raise Declined("a claim of this kind")
    if problem.plan and problem.plan.feeding_back:
        raise Declined("a table that is updated from the agent's own plan")
    plan = {VALUE: problem.plan.value, Q_VALUE: problem.plan.q_value} if problem.plan else {}
    meaning = Meaning({**problem.numbers, **plan}, problem.layered, problem.space.has_numbers)
    finite = [each for each in (*problem.assumptions, *problem.event) if ENDLESS not in canonical.walk(*each.parts)]
    fixed = [each for each in finite if each.violated.is_static and each in problem.assumptions]
    hypotheses = [*_setting(problem, meaning), *(stated(meaning, each) for each in fixed)]
    of_the_run = [stated(meaning, each) for each in finite if each not in fixed]
    statement = conclusion = conjunction(_concluded(meaning, each) for each in problem.conditions)
    steps = E if meaning.of_a_law else E * H
    if problem.quantifier is WITH_HIGH_PROBABILITY:
        assert problem.allowance is not None
        if of_the_run or not problem.allowance.is_static:
            raise Declined("a premise or an allowance that changes in a 1 - delta claim")
        law: Any = (lambda _, o: meaning.unknown(canonical.LAW)(o)) if meaning.of_a_law else runs.next_chance
        conclusion = runs.Prob(abstracted([W], ~statement), law, steps) <= meaning(problem.allowance, Cell())
    elif problem.quantifier is IN_THE_MEAN:
        conclusion = conjunction(_in_the_mean(meaning, each) for each in problem.conditions)
    elif problem.space.has_episodes:
        of_the_run.append(IS_PLAYED)
    roots = [condition.violated for condition in problem.conditions]
    roots += [*plan.values(), *([] if problem.allowance is None else [problem.allowance])]
    needs = dict.fromkeys(need for root in roots for need in _needs(root, canonical.TRUE, False, set()))
    needs |= dict.fromkeys(_needs_of_values(problem))
    defined = conjunction(_everywhere(meaning, guard, domain, ends) for guard, domain, ends in needs)
    return Goal(meaning, hypotheses, of_the_run, statement, conclusion, defined)


def _needs_of_values(problem: Problem) -> Iterator[tuple[Term, Term, bool]]:
    """What the equations of an MDP's values need. That it has states, actions and steps is among the premises."""
    has_some = [canonical.term(0) <= size.term - 1 for size in (q.n_states, q.n_actions, q.horizon)]
    for equation in (premise for premise in problem.assumptions if premise.is_a_definition):
        if _endless_series(*equation.parts):
            raise Declined("a series with no end inside a value")
        for guard, domain, ends in _needs(equation.violated, canonical.TRUE, False, set()):
            if domain not in has_some:
                yield guard, domain, ends


def _endless_series(*roots: Term) -> list[Term]:
    return [part for part in canonical.walk(*roots) if part.op == "series" and part.args[3] is ENDLESS]


def stated(meaning: Meaning, condition: Condition) -> Formula:
    return _everywhere(meaning, condition.guard, condition.holds)


def _concluded(meaning: Meaning, condition: Condition) -> Formula:
    """A series with no end may be one whole side. It equals its limit, or else has no negative term."""
    if not (endless := _endless_series(condition.left, condition.right, condition.guard)):
        return stated(meaning, condition)
    other_side = condition.right if endless[0] is condition.left else condition.left
    is_one_side = endless[0] in (condition.left, condition.right) and not _endless_series(other_side, condition.guard)
    if len(endless) > 1 or endless[0].value != "add" or not is_one_side:
        raise Declined("a series with no end, which may have no value, inside a formula")

    def said(c: Cell) -> Formula:
        def room(n: Formula) -> Formula:
            return meaning(condition.right - condition.left, replace(c, bound={**c.bound, ENDLESS: n}))

        def settles(error: Formula) -> Formula:
            return ~forall(INTEGER, lambda m: ~forall(INTEGER, lambda n: (n >= m) >> (abs(room(n)) <= error)))

        if condition.comparison == "eq":
            return forall(REAL, lambda error: (error > 0) >> settles(error))
        if condition.comparison == "le" and endless[0] is condition.left:
            return forall(INTEGER, lambda n: [room(n) >= 0, room(n + 1) <= room(n)])
        raise Declined("this bound on a series with no end")

    return _everywhere(meaning, condition.guard, condition.holds, said=said)


def _in_the_mean(meaning: Meaning, condition: Condition) -> Formula:
    """In the last of any number of episodes. Only the left side reads the run."""

    def said(c: Cell) -> Formula:
        mean = runs.Expect(abstracted([W], meaning(condition.left, c)), runs.next_chance, E * H)
        return mean <= meaning(condition.right, c)

    return _everywhere(meaning, condition.guard, condition.holds, said=said, at_the_end=True)


def greedy(meaning: Meaning) -> Formula:
    """Whatever the history, the policy takes an action with the largest Q. So every tie rule is covered."""

    def beats(b: Formula, j: Formula, h: Formula, s: Formula, a: Formula) -> Formula:
        c = Cell(j, h, s, a, b=b, run=b)
        return meaning(Q_VALUE, c) <= meaning(Q_VALUE, replace(c, a=runs.policy(b, j, h, s)))

    return forall(HISTORY, INTEGER, H, S, A, beats)


def _setting(problem: Problem, meaning: Meaning) -> Iterator[Formula]:
    if meaning.of_a_law:
        laws = [each for each in problem.inputs if each.value.sort == "probability"]
        for law in map(meaning.unknown, dict.fromkeys([*laws, *[canonical.LAW] * problem.space.has_samples])):
            yield from (forall(O, lambda o: law(o) >= 0), series(O, law).equals(1))  # noqa: B023
        yield O >= 1
    else:
        yield from [*runs.MDP, *(runs.LAYERS if problem.layered else ())]
    if problem.space.has_episodes or problem.space.has_samples:
        yield E >= 1
        yield from [E <= meaning.unknown(q.episodes.term)] * (
            q.episodes.term in problem.inputs and not meaning.of_a_law
        )
    if problem.plan:
        yield greedy(meaning)


def _everywhere(
    meaning: Meaning, guard: Term, holds: Term, ends: bool = False, said: Any = None, at_the_end: bool = False
) -> Formula:
    """In each episode, and at each index that it mentions. With ``ends``, also after the last step."""
    axes = guard.axes | holds.axes
    is_node = meaning.layered and bool(axes & Axis.STATE)
    names = ["j"] * bool(axes & Axis.EPISODE and not at_the_end) + meaning.indices(
        axes | Axis.STEP if is_node else axes
    )
    sizes = {"j": E, "h": H + int(ends), "s": S, "a": A, "y": O if meaning.of_a_law else S}
    ranging = list(filter(canonical.is_ranging, canonical.walk(guard, holds)))

    def body(*values: Formula) -> Formula:
        c = Cell.of(names, values[len(ranging) :], bound=dict(zip(ranging, values, strict=False)))
        c = replace(c, j=E - 1) if at_the_end else c
        if c.j is not None:
            c = replace(c, j=c.j + 1) if meaning.of_a_law else c.in_episode(c.j)
        exists = [meaning.is_at(c.h, c.s)] if is_node and not ends else []
        exists += [P(c.s, c.a, c.y) > 0] if c.y is not None and not meaning.of_a_law else []
        read = meaning.ending if ends and c.h is not None else meaning
        return conjunction([*exists, read(guard, c)]) >> (said(c) if said else read(holds, c))

    return forall(*[INTEGER] * len(ranging), *(sizes[name] for name in names), body)


def _needs(term: Term, guard: Term, ends: bool, seen: set[Any]) -> Iterator[tuple[Term, Term, bool]]:
    """The domain of each partial operation, with what is known where it stands. A binder forgets that."""
    if (term, guard, ends) in seen:
        return
    seen.add((term, guard, ends))
    if term.domain is not canonical.TRUE:
        if term.axes & (Axis.OPEN | Axis.UPDATING):
            raise Declined("a partial operation in the update of a table")
        yield guard, term.domain, ends and bool(term.axes & CELL)
    if term.op == "const" and abs(term.value) == ENDLESS.value:
        yield guard, ~canonical.TRUE, False
    elif term.op in ("where", "and"):
        yield from _needs(term.args[0], guard, ends, seen)
        for arg, known in zip(term.args[1:], (term.args[0], ~term.args[0]), strict=False):
            yield from _needs(arg, guard & known, ends, seen)
    elif term.op in POINTWISE:
        yield from (need for arg in term.args for need in _needs(arg, guard, ends, seen))
    elif term.op == "series":
        body, index, first, final = term.args
        if first.sort != "integer" or (final.sort != "integer" and final is not ENDLESS):
            raise Declined("a limit that is no integer")
        yield from _needs(body, guard & Span(index, first, final).guard, ends, seen)
        yield from (need for arg in (first, final) if arg is not ENDLESS for need in _needs(arg, guard, ends, seen))
        yield from [(guard, first <= final, ends)] * (term.value in ("min", "max"))
    else:
        inner = (
            [*term.args[:-1], canonical.unfold(term)] if term.op in ("backward", "forward") else term.rule or term.args
        )
        yield from (need for arg in inner for need in _needs(arg, canonical.TRUE, term.op == "next", seen))
