"""Closing one line with the prover, and finding which of the facts in hand its derivation used."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from auditor.logic.formulas import FALSE, Formula, lift, variable
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, assume, generalise
from auditor.proofs.language.known import Known, detached, for_all, peeled, under_its_premises
from auditor.proofs.language.means import at_extremes, means
from auditor.proofs.language.translation import INDICES, Sentence
from auditor.tactics import traces
from auditor.tactics.closing import matched
from auditor.tactics.prover import prove
from auditor.terms.axes import Axis

SHARE_OF_A_SHORT_TRY = 0.1

_ALWAYS_HAVE_A_FIRST = [INDICES[axis] for axis in (Axis.EPISODE, Axis.STEP, Axis.STATE, Axis.ACTION)]


class Hand(NamedTuple):
    """The facts for one line: those ``cited``, those that it ``always`` has, and the ``earlier`` lines.

    The blocks around the line have ``fixed`` some variables.
    """

    cited: Sequence[Known]
    always: Sequence[Known] = ()
    earlier: Sequence[Known] = ()
    fixed: Collection[Formula] = ()


def close(line: Sentence, hand: Hand, effort: float = 1) -> Sequent:
    """Derive a line at all values of its variables. Raises `NotDerived`."""
    shown = under_its_premises(line.body, lambda goal: derive_at(line, goal, hand, effort))
    return for_all(shown, line.variables)


def derive_at(line: Sentence, goal: Formula, hand: Hand, effort: float = 1) -> Sequent:
    """Derive a goal in the cell of a line, which may assume the line's premises. Raises `NotDerived`.

    The prover does best with few facts. So it first has a short try with those that are cited, and then with ever more
    of the others. Only then does it get its full effort.
    """
    attempts, attained = _attempts(line, goal, hand)
    fewest_and_most = dict.fromkeys([attempts[0], attempts[-1]])
    for facts in fewest_and_most:
        with suppress(NotDerived):
            return _linearly(goal, [*attained, *facts])
    tries = [(facts, SHARE_OF_A_SHORT_TRY) for facts in attempts]
    tries += [(facts, 1 / 2) for facts in fewest_and_most]
    for facts, share in tries:
        with suppress(NotDerived):
            return prove(goal, facts, effort * share)
    raise NotDerived("the line does not follow")


def at_a_glance(line: Sentence, goal: Formula, hand: Hand) -> Sequent:
    """As `derive_at`, for a goal that is worth no more than linear arithmetic."""
    attempts, _ = _attempts(line, goal, hand)
    return _linearly(goal, attempts[-1])


def _linearly(goal: Formula, facts: Sequence[Sequent]) -> Sequent:
    """Derive a goal by linear arithmetic, with the general facts wherever it reads them. Raises `NotDerived`."""
    if goal.op == "all":
        variables = [variable(str(place), sort, "any") for place, sort in enumerate(goal.args[0].sort[:-1])]
        if all(fact.conclusion.free.isdisjoint(variables) for fact in facts) and goal.free.isdisjoint(variables):
            return generalise(_linearly(goal.args[0](*variables), facts), variables)
    plain = [fact for fact in facts if fact.conclusion.op != "all"]
    general = {fact.conclusion: fact for fact in facts if fact.conclusion.op == "all"}
    instances = matched(goal, [], list(general))
    used = [general[whole] for instance in instances if (whole := instance.conclusion.args[0]) in general]
    shown = arithmetic(goal, [*plain, *instances, *dict.fromkeys(used)], False)
    return arithmetic(goal, traces.needed(shown), False)  # so that it assumes no more than it needs


def _attempts(line: Sentence, goal: Formula, hand: Hand) -> tuple[list[tuple[Sequent, ...]], list[Sequent]]:
    """Ever larger lists of facts. One is left out if it reads a table that has nothing to do with the goal.

    With them come the facts at the extremes, which only linear arithmetic needs to be given.
    """
    premises = list(map(assume, peeled(line.body)[0]))
    named = [*_in_the_cell(line, hand.cited, hand.fixed, or_the_first=True), *premises]
    always, earlier = (_in_the_cell(line, facts, hand.fixed) for facts in (hand.always, hand.earlier[::-1]))
    read = _tables_of([goal, *(fact.conclusion for fact in named)])
    near = [fact for fact in earlier if _is_about(fact, read)]
    wider = read | _tables_of(fact.conclusion for fact in (*near, *always) if _is_about(fact, read))
    attempts = [_only_about(always, read), _only_about([*earlier, *always], read), _only_about([*near, *always], wider)]
    attempts = [[*named, *facts] for facts in attempts]
    plain = [fact for fact in attempts[1] if fact.conclusion.op != "all"]

    def show(step: Formula, more: Sequence[Sequent]) -> Sequent:
        facts = [*more, *premises, *_only_about(always, _tables(step))]
        with suppress(NotDerived):
            return _linearly(step, facts)
        return _linearly(step, [*facts, *_only_about(earlier, _tables(step))])

    if not hand.always:  # it has nothing but what it cites
        return [tuple(named)], []
    wanted = [goal, *(fact.conclusion for fact in named if fact in plain)]
    averaged = means([*hand.cited, *hand.earlier, *hand.always], plain, wanted, show)
    attained = at_extremes([*hand.cited, *hand.earlier], wanted, show)
    if averaged:
        attempts = [[*averaged, *plain], *([*averaged, *facts] for facts in attempts[1:])]
    elif not hand.cited:
        del attempts[0]
    return list(dict.fromkeys(map(tuple, attempts))), attained


def _in_the_cell(
    line: Sentence, facts: Sequence[Known], fixed: Collection[Formula], *, or_the_first: bool = False
) -> list[Sequent]:
    """Each fact in the line's cell, if the line has all its indices, and also in general.

    With ``or_the_first``, the first episode, step, state or action stands in for one that the line does not have.
    """
    premises, _ = peeled(line.body)
    present = {*line.variables, *fixed}
    firsts = {index: lift(0) for index in _ALWAYS_HAVE_A_FIRST if or_the_first and index not in present}
    here = (known.at(firsts) for known in facts if {*present, *firsts}.issuperset(known.variables))
    found = [*(detached(fact, premises) for fact in here), *(known.sequent for known in facts if known.variables)]
    return list({fact.conclusion: fact for fact in found[::-1]}.values())[::-1]


def _only_about(facts: Iterable[Sequent], tables: frozenset[Formula]) -> list[Sequent]:
    return [fact for fact in facts if _tables(fact.conclusion) <= tables]


def _is_about(fact: Sequent, tables: frozenset[Formula]) -> bool:
    """Whether a fact reads one of the tables, or else may bound a plain number."""
    own = _tables(fact.conclusion)
    return not own.isdisjoint(tables) or not own or fact.conclusion.op != "all"


def _tables_of(statements: Iterable[Formula]) -> frozenset[Formula]:
    return frozenset[Formula]().union(*map(_tables, statements))


@lru_cache(1 << 14)
def _tables(formula: Formula) -> frozenset[Formula]:
    """The families, tables and recursions that a formula reads. A product or an extreme over a range is none."""
    is_a_table = formula.op == "variable" and isinstance(formula.sort, tuple)
    if is_a_table or (formula.op == "recursion" and len(formula.sort) > 2):
        return frozenset([formula])
    return _tables_of(formula.args)


def granted(statement: Formula, hypotheses: Iterable[Formula] = ()) -> Sequent:
    """A statement that is taken for granted, so that later lines can be checked.

    It rests on the hypothesis "false", which no claim has. So no theorem can come of it.
    """
    return arithmetic(statement, [assume(FALSE), *map(assume, hypotheses)], False)


def facts_used(shown: Sequent, names: Mapping[Sequent | Formula, str]) -> list[str]:
    """The names of the sequents and hypotheses from which the rules derived one. What those rest on is left out."""
    used: dict[str, None] = {}
    waiting, seen = [shown], {shown}
    while waiting:
        sequent = waiting.pop()
        name = names.get(sequent) or (names.get(sequent.conclusion) if sequent.origin[0] == "assume" else None)
        if name:
            used[name] = None
            continue
        parents = [parent for parent in _parents(sequent) if parent not in seen]
        seen.update(parents)
        waiting += parents[::-1]
    return list(used)


def _parents(sequent: Sequent) -> Iterator[Sequent]:
    rule, *arguments = sequent.origin
    if rule == "arithmetic" and not arguments[2]:
        arguments = [traces.needed(sequent)]
    for argument in arguments:
        for part in argument if isinstance(argument, list | tuple) else [argument]:
            if isinstance(part, Sequent):
                yield part
