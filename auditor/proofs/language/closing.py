"""Closing one line with the prover, and finding which of the facts in hand its derivation used."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from auditor.logic.formulas import FALSE, Formula, lift
from auditor.logic.sequents import Sequent, arithmetic, assume
from auditor.proofs.language.known import Known, detached, for_all, peeled, under_its_premises
from auditor.proofs.language.translation import INDICES, Sentence
from auditor.tactics import traces
from auditor.tactics.facts import Fact
from auditor.tactics.proof import Proof
from auditor.terms.axes import Axis

_ALWAYS_HAVE_A_FIRST = [INDICES[axis] for axis in (Axis.EPISODE, Axis.STEP, Axis.STATE, Axis.ACTION)]


def prove(goal: Formula, facts: Sequence[Sequent], effort: float = 1) -> Sequent:
    """Derive a goal from some facts. Raises `NotDerived`."""
    proof = Proof()
    proof._assumed.update(hypothesis for fact in facts for hypothesis in fact.hypotheses)
    proof.keep(*map(Fact, facts))
    return proof.have(goal, [Fact(fact) for fact in facts if fact.conclusion.op != "all"]).sequent


def close(
    line: Sentence, cited: Sequence[Known], others: Sequence[Known], fixed: Collection[Formula], effort: float = 1
) -> Sequent:
    """Derive a line at all values of its variables. Raises `NotDerived`."""
    facts = at_the_line(line, cited, others, fixed)
    shown = under_its_premises(line.body, lambda goal: prove(goal, facts, effort))
    return for_all(shown, line.variables)


def at_the_line(
    line: Sentence, cited: Sequence[Known], others: Sequence[Known], fixed: Collection[Formula]
) -> list[Sequent]:
    """The line's own premises, and each fact both in general and in the line's cell.

    A fact that is cited is also taken at the first step, state or action, if the line has none.
    """
    premises, _ = peeled(line.body)
    present = {*line.variables, *fixed}
    firsts = {index: lift(0) for index in _ALWAYS_HAVE_A_FIRST if index not in present}
    here = [known.at(firsts) for known in cited if {*present, *firsts}.issuperset(known.variables)]
    here += [known.at({}) for known in others if present.issuperset(known.variables)]
    general = [known.sequent for known in (*cited, *others) if known.variables]
    facts = [*(detached(fact, premises) for fact in here), *map(assume, premises), *general]
    return list({fact.conclusion: fact for fact in facts[::-1]}.values())[::-1]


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
        arguments = [traces._needed(sequent)]
    for argument in arguments:
        for part in argument if isinstance(argument, list | tuple) else [argument]:
            if isinstance(part, Sequent):
                yield part
