"""Closing one line, and finding which of the facts in hand its derivation used."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from auditor.logic.formulas import FALSE, Formula
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, assume
from auditor.proofs.language.known import for_all, peeled, under_its_premises
from auditor.proofs.language.means import means, term_by_term
from auditor.proofs.language.places import STATE, STEP, SUCCESSOR, indices_of
from auditor.proofs.language.searching import by_the_prover
from auditor.proofs.language.site import Hand, Site
from auditor.proofs.language.translation import Sentence
from auditor.tactics import traces
from auditor.tactics.base.known import Known as Step
from auditor.tactics.base.known import assumed, derived, discharged, generalised
from auditor.tactics.combining.tactic import by_multiples

SHARE_OF_A_TERM = 0.2


def close(line: Sentence, hand: Hand, effort: float = 1) -> Sequent:
    """Derive a line at all values of its variables. Raises `NotDerived`."""
    if line.variables and (known := _word_for_word(line.formula, hand)):
        return known
    shown = under_its_premises(line.body, lambda goal: derive_at(line, goal, hand, effort))
    return for_all(shown, line.variables)


def derive_at(line: Sentence, goal: Formula, hand: Hand, effort: float = 1) -> Sequent:
    """Derive a goal in the cell of a line, which may assume the line's premises. Raises `NotDerived`.

    With no effort, it only combines the facts in hand and their sums, and does not search.
    """
    if goal in hand.verbatim:
        return hand.verbatim[goal]
    here = {variable: variable for variable in (*line.variables, *hand.fixed)}
    site = Site(hand, [here], list(map(assumed, peeled(line.body)[0])))
    if not (shown := _shown(site, goal, effort)):
        raise NotDerived("the line does not follow")
    return shown.sequent


def at_a_glance(line: Sentence, goal: Formula, hand: Hand) -> Sequent:
    """As `derive_at`, for a goal that is worth no search."""
    return derive_at(line, goal, hand, 0)


def _word_for_word(statement: Formula, hand: Hand) -> Sequent | None:
    """A fact about all values that is this very statement, and that the line has without naming it."""
    always = (known.sequent for known in hand.always if not known.variables and known.sequent.conclusion is statement)
    return hand.verbatim.get(statement) or next(always, None)


def _shown(site: Site, goal: Formula, effort: float) -> Step | None:
    for known in (*site.hand.cited, *site.hand.always, *site.hand.earlier):
        if known.sequent.conclusion is goal:
            return derived(known.sequent)
    if goal.op == "all":
        return _for_all(site, goal, effort)
    if goal.op == "implies":
        shown = _shown(site.assuming(goal.args[0]), goal.args[1], effort)
        return shown and discharged(shown, goal.args[0])
    site.read(goal)
    if site.linear.shows(goal):
        return site.linear.known(goal)
    if goal.op == "and":
        for part in goal.args:
            if not (shown := _shown(site, part, effort)):
                return None
            site.add([shown])
        return site.linear.known(goal)
    return _by_facts_and_their_sums(site, goal, effort) or (by_the_prover(site, goal, effort) if effort else None)


def _for_all(site: Site, goal: Formula, effort: float) -> Step | None:
    """The ranges of its variables tell which indices of the cell they are. A lone state may be the next one."""
    variables, indices = site.fresh(goal.args[0].sort[:-1]), indices_of(goal)
    readings = [indices, (SUCCESSOR,)] if indices == (STATE,) else [indices]
    at = [{**site.places[0], **dict(zip(reading, variables, strict=False))} for reading in readings]
    if STATE in indices and STEP not in indices:  # in a layered MDP, such a state has a step of its own
        at.append({index: value for index, value in at[0].items() if index is not STEP})
    body = goal.args[0](*variables)
    premise, conclusion = body.args if body.op == "implies" else (~FALSE, body)
    shown = _shown(site.assuming(premise, at), conclusion, effort)
    return shown and generalised(discharged(shown, premise), variables)


def _by_facts_and_their_sums(site: Site, goal: Formula, effort: float) -> Step | None:
    """As a sum of multiples of the facts, and of their sums. Or else term by term."""
    if site.hand.cited:
        site.match(site.add(means(site, [goal], only_cited=True)))
        if site.linear.shows(goal):
            return site.linear.known(goal)
    site.match(site.add(means(site, [goal, *site.named], only_cited=False)))
    if shown := by_multiples(goal, list(site.facts), site.linear):
        return shown
    for sums in term_by_term(site, goal, partial(_shown, effort=effort * SHARE_OF_A_TERM)):
        site.match(site.add(sums))
        if shown := by_multiples(goal, list(site.facts), site.linear):
            return shown
    return None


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
