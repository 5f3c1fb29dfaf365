"""Handing a line to the automatic prover, which does best with few facts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from auditor.logic.formulas import Formula, conjuncts
from auditor.logic.runs import W, state_of
from auditor.logic.sequents import NotDerived, Sequent
from auditor.proofs.language.places import tables_in
from auditor.proofs.language.site import Site
from auditor.tactics.base.known import Known as Step
from auditor.tactics.base.known import derived, follows
from auditor.tactics.base.polynomials import unknowns
from auditor.tactics.base.ranges import range_of
from auditor.tactics.matching import parts
from auditor.tactics.prover import prove
from auditor.tactics.sums.naming import with_names_for

SHORT_TRY, LONG_TRY = 0.1, 0.5
MOST_ENTRIES = 12

_ENTRIES = ("call", "sum", "length", "entry")
_VISITED_STATE = state_of(W).args[0]

Attempt = Callable[[float], Step]
"""Shows the goal with so much effort, or raises `NotDerived`."""


def by_the_prover(site: Site, goal: Formula, effort: float) -> Step | None:
    """It first has short tries with ever more facts, and only then long ones."""
    attempts = [*_about_numbers(site, goal), *_about_ranges(site, goal)]
    tries = [(attempt, SHORT_TRY) for attempt in attempts]
    tries += [(attempt, LONG_TRY) for attempt in dict.fromkeys([attempts[0], attempts[-1]])]
    for attempt, share in tries:
        with suppress(NotDerived):
            return attempt(effort * share)
    return None


def _about_numbers(site: Site, goal: Formula) -> Iterator[Attempt]:
    """With the facts about the entries that the goal reads, and then about their neighbours too."""
    plain = {fact.statement: fact for whole in site.facts.values() for fact in _settled(site, whole)}
    plain = {statement: fact for statement, fact in plain.items() if all(part.op != "all" for part in parts(statement))}
    named = [fact.statement for whole in site.named.values() for fact in _settled(site, whole)]
    own = set(unknowns(goal))
    read = own.union(*(unknowns(statement) for statement in named if not own.isdisjoint(unknowns(statement))))
    near = (statement for statement in plain if not read.isdisjoint(_entries(statement)))
    wider = read.union(*map(unknowns, (*named, *near)))
    tried = [read, wider] if sum(unknown.op in _ENTRIES for unknown in wider) <= MOST_ENTRIES else [read]
    choices = (tuple(fact for key, fact in plain.items() if known.issuperset(_entries(key))) for known in tried)
    return (partial(_with_unknowns, goal, facts) for facts in dict.fromkeys(choices))


def _about_ranges(site: Site, goal: Formula) -> Iterator[Attempt]:
    """With the facts about all values, for a goal whose sums or products must be looked into."""
    hand, named = site.hand, [fact.sequent for fact in site.named.values()]
    statements = [goal, *(known.sequent.conclusion for known in hand.cited)]
    if not any(range_of(part) or part.op == "all" for statement in statements for part in parts(statement)):
        return
    tables = frozenset[Formula]().union(*map(tables_in, statements))
    if _VISITED_STATE in tables:  # the prover knows nothing of a trajectory, and is slow to find that out
        return
    named += [known.sequent for known in hand.cited]
    for knowns in (hand.always, [*hand.earlier[::-1], *hand.always]) if hand.earlier else [hand.always]:
        here = [fact.sequent for fact in site.instances(knowns, site.places[:1])]
        others = (*here, *(known.sequent for known in knowns))
        facts = [*named, *(fact for fact in others if tables_in(fact.conclusion) <= tables)]
        yield partial(_as_it_is, goal, list({fact.conclusion: fact for fact in facts}.values()))


def _as_it_is(goal: Formula, facts: Sequence[Sequent], effort: float) -> Step:
    return derived(prove(goal, facts, effort))


def _with_unknowns(goal: Formula, facts: Sequence[Step], effort: float) -> Step:
    """Show a goal with a variable for each entry of a table and each sum, so that the prover does not look inside."""
    entries = dict.fromkeys(entry for each in (goal, *(fact.statement for fact in facts)) for entry in _entries(each))

    def show(named: Formula, given: Sequence[Step]) -> Step:
        return _as_it_is(named, [fact.sequent for fact in given], effort)

    shown = with_names_for(entries, goal, facts, show)
    assert shown  # the prover raises if it fails
    return shown


def _entries(statement: Formula) -> list[Formula]:
    """The entries of tables and the sums that a statement compares."""
    return [unknown for unknown in unknowns(statement) if unknown.op in _ENTRIES]


def _settled(site: Site, fact: Step) -> Iterator[Step]:
    """The parts of a fact, without those of their premises that hold here."""
    for part in conjuncts(fact.statement):
        if part.op == "implies" and site.linear.shows(part.args[0]):
            yield from _settled(site, follows(part.args[1], fact, site.linear.known(part.args[0])))
        elif part.op != "implies" or not site.linear.shows(~part.args[0]):
            yield follows(part, fact)
