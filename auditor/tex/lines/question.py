"""One line with its facts, and the attempt to derive it from them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from auditor.logic.formulas import FALSE, TRUE, Formula
from auditor.logic.sequents import NotDerived, assume
from auditor.tactics.base.examples import POINTS, Examples
from auditor.tactics.matching import parts
from auditor.tactics.prover import FROM_OUTSIDE, TACTICS, solve
from auditor.tex.lines.context import Context, Fact, Instance
from auditor.tex.lines.conventions import conventions_for
from auditor.tex.lines.examples import examples_meeting
from auditor.tex.lines.meaning.means import LAW
from auditor.tex.lines.meaning.norms import CAUCHY_SCHWARZ, HOMOGENEITY, TRIANGLE
from auditor.tex.lines.meaning.reader import Mention
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.meaning.vocabulary import Vocabulary
from auditor.tex.lines.offers import Nearness, Offer, defined_by
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.results import Use

EFFORT, SMALL_EFFORT = 0.3, 0.06
FEW_POINTS = 4
MOST_OMISSIONS = 6

_DEFINED = "both sides are defined"
_NEVER_SPARE = (LAW, _DEFINED, TRIANGLE, CAUCHY_SCHWARZ, HOMOGENEITY)
"""No example may need these, and yet the prover does."""


class Question:
    """``mentions`` are the unknowns of the line and of its facts. ``readable`` has the relations that it could use."""

    def __init__(
        self,
        line: Relation,
        goal: Reading,
        offers: Sequence[Offer],
        read: Callable[[Relation], Reading | None],
        vocabulary: Vocabulary,
    ) -> None:
        self.line, self.goal = line, goal
        self._vocabulary = vocabulary
        self._context = Context(goal, offers, read)
        self._defined_letters = {name for offer in offers if (name := defined_by(offer.relation))}
        self.mentions = _mentions_in(goal, *self._context.useful)
        self.readable = {offer.relation for offer in offers if read(offer.relation)}

    @property
    def content(self) -> list[object]:
        """All that it asks, for a key."""
        return [
            self.goal.formula.key,
            *(
                [(fact.statement.key, getattr(fact.source, "tex", fact.source), fact.is_asserted) for fact in facts]
                for facts in map(self._facts_of, self._context.circles)
            ),
        ]

    @cached_property
    def facts(self) -> list[Fact]:
        """All of them if some example meets them. Otherwise the first of some smaller choices that one does."""
        useful = self._context.useful
        choices = [
            self._facts_of(useful),
            self._facts_of([own for own in useful if not own.fact.is_asserted]),
            self._facts_of([own for own in useful if own.nearness <= Nearness.PREMISE]),
            self._facts_of(useful, with_conventions=False),
        ]
        return next((facts for facts in choices if examples_of(facts, FEW_POINTS).count), choices[0])

    @property
    def has_all_that_is_given(self) -> bool:
        kept = {fact.statement for fact in self.facts}
        return all(own.fact.statement in kept or own.fact.is_asserted for own in self._context.useful)

    @property
    def fails_at_an_example(self) -> bool:
        return breaks(self.facts, self.goal.formula)

    def derivation(self, edited: Reading | None = None) -> list[Fact] | None:
        """The facts from which the line follows, or else an ``edited`` form of it. The prover is quickest with few."""
        reading = edited or self.goal
        if reading.formula is TRUE:
            return []
        of_the_edit = [*_understood(edited.understood), *defining(edited)] if edited else []
        for circle in self._circles():
            facts = list(dict.fromkeys([*circle, *of_the_edit]))
            if breaks(facts, reading.formula):
                continue
            used = derived_from(facts, reading.formula, SMALL_EFFORT)
            is_met = examples_of(facts, FEW_POINTS).count > 0
            if used is not None and (is_met or not _contradict(facts)):
                return used
            if not self.line.is_displayed:
                return None
            if is_met:
                return derived_from(_without_spare_facts(facts, reading.formula), reading.formula, EFFORT)
        return None

    def _circles(self) -> Iterator[list[Fact]]:
        """Ever more facts. Where many are about all values, the others are tried first.

        If no example is known to meet them all, a choice of them comes last.
        """
        circles = list(map(self._facts_of, self._context.circles))
        plain = [fact for fact in circles[-1] if fact.statement.op != "all" or fact.source in _NEVER_SPARE]
        yield from circles[:-1]
        if len(circles[-1]) - len(plain) > MOST_OMISSIONS:
            yield plain
        yield circles[-1]
        if self.facts != circles[-1]:
            yield self.facts

    def _facts_of(self, instances: Sequence[Instance], *, with_conventions: bool = True) -> list[Fact]:
        """Some facts of the paper, with what is taken for granted of all that they and the line mention."""
        facts = [instance.fact for instance in instances]
        for understood in (self.goal.understood, *(instance.understood for instance in instances)):
            facts += _understood(understood)
        if with_conventions:
            facts += conventions_for(_mentions_in(self.goal, *instances), self._vocabulary, self._defined_letters)
        first: dict[Formula, Fact] = {}
        for fact in (*defining(self.goal), *facts):
            first.setdefault(fact.statement, fact)
        return list(first.values())


def _mentions_in(*readings: Reading | Instance) -> list[Mention]:
    found: dict[object, Mention] = {}
    for mention in (mention for reading in readings for mention in reading.mentions):
        found.setdefault((mention.value, mention.ranges), mention)
    return list(found.values())


def _understood(named: dict[Formula, str]) -> list[Fact]:
    return [Fact(statement, name) for statement, name in named.items()]


def breaks(facts: Sequence[Fact], goal: Formula) -> bool:
    """Whether an example of the facts breaks a goal. If the first few do not, others are bent towards that."""
    few = examples_of(facts, FEW_POINTS)
    if few.refute((), goal):
        return True
    failing = (*(fact.statement for fact in facts), _opposite(goal))
    return few.count > 0 and examples_meeting(failing, FEW_POINTS).refute((), goal)


def _opposite(goal: Formula) -> Formula:
    """As a relation where it is one, since an example can be bent to meet that."""
    if goal.op == "nonnegative":
        return goal.args[0] < 0
    return goal.args[0] <= 0 if goal.op == "positive" else ~goal


def _without_spare_facts(facts: list[Fact], goal: Formula) -> list[Fact]:
    """Leaves out each fact with a sum or a "for all" without which no example breaks the goal, the furthest first."""
    has_a_range = (fact for fact in facts[::-1] if any(part.op in ("sum", "all") for part in parts(fact.statement)))
    sources = dict.fromkeys(fact.source for fact in has_a_range if fact.source not in _NEVER_SPARE)
    for source in list(sources)[:MOST_OMISSIONS]:
        others = [fact for fact in facts if fact.source != source]
        if examples_of(others, FEW_POINTS).count and not breaks(others, goal):
            facts = others
    return facts


def derived_from(facts: Sequence[Fact], goal: Formula, effort: float) -> list[Fact] | None:
    """The facts from which the logic derives a goal, if it does, and some example meets them."""
    tactics = TACTICS if effort > SMALL_EFFORT else FROM_OUTSIDE
    try:
        hypotheses = solve(goal, [assume(fact.statement) for fact in facts], effort, tactics).sequent.hypotheses
    except NotDerived:
        return None
    used = [fact for fact in facts if fact.statement in hypotheses]
    is_of_the_paper = any(not isinstance(fact.source, str) for fact in used)
    return used if not is_of_the_paper or examples_of(used, FEW_POINTS).count or examples_of(used).count else None


def _contradict(facts: Sequence[Fact]) -> bool:
    with suppress(NotDerived):
        return bool(solve(FALSE, [assume(fact.statement) for fact in facts], SMALL_EFFORT))
    return False


def defining(reading: Reading) -> list[Fact]:
    return [Fact(need, _DEFINED) for need in reading.needs if need is not TRUE]


def examples_of(facts: Sequence[Fact], most: int = POINTS) -> Examples:
    return examples_meeting(tuple(fact.statement for fact in facts), most)


def uses_of(facts: Sequence[Fact]) -> list[Use]:
    sources = dict.fromkeys(fact.source for fact in facts if fact.source != _DEFINED)
    return [
        Use(name=source, tex="")
        if isinstance(source, str)
        else Use(file=source.at.file.name, line=source.line, tex=source.tex)
        for source in sources
    ]
