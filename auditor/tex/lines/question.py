"""One line with its facts, and the attempt to derive it from as few of them as will do."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

from auditor.logic.formulas import TRUE, Formula, variable
from auditor.logic.sequents import NotDerived, Sequent, assume, generalise, specialise
from auditor.logic.sorts import INTEGER
from auditor.tactics.prover import solve
from auditor.tex.formulas.atoms import Row
from auditor.tex.lines.choosing import Choice, Chooser
from auditor.tex.lines.context import DEFINED, Context, Fact, Instance
from auditor.tex.lines.conventions import conventions_for, members_among
from auditor.tex.lines.examples import PaperExamples
from auditor.tex.lines.meaning.reader import Mention
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.meaning.vocabulary import Vocabulary
from auditor.tex.lines.offers import Nearness, Offer
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.results import Use
from auditor.tex.lines.subjects import defined_by
from auditor.tex.lines.trials import Trial, is_a_range

EFFORT, SMALL_EFFORT = 0.3, 0.03
MOST_PREMISES_ADDED = 2
LARGEST_EASY = 130
"""A question with more parts is seldom answered, and each step on it is slow. So it gets less work."""


class Question:
    """``mentions`` are the unknowns of the line and of its facts.

    ``readable`` has what is given of the line's own names, as far as that is in its scope and has a reading.
    """

    def __init__(
        self,
        line: Relation,
        goal: Reading,
        offers: Sequence[Offer],
        read: Callable[[Row], Reading | None],
        vocabulary: Vocabulary,
    ) -> None:
        self.line, self.goal = line, goal
        self._vocabulary = vocabulary
        self._useful = Context(goal, offers, read).useful
        self._defined_letters = {name for offer in offers if (name := defined_by(offer.relation))}
        self._choices: dict[Reading, Choice] = {}
        self._examples: dict[tuple[Formula, ...], PaperExamples] = {}
        self.mentions = _mentions_in(goal, *self._useful)
        given = (offer.relation for offer in offers if offer.relation.role != "obligation")
        self.readable = {relation for relation in given if relation.heads <= line.heads and read(relation.row)}

    @property
    def content(self) -> list[object]:
        """All that it asks, for a key."""
        facts = self.all_facts
        return [
            self.goal.formula.key,
            [(fact.statement.key, getattr(fact.source, "tex", fact.source), fact.is_asserted) for fact in facts],
            [int(instance.nearness) for instance in self._useful],
            sorted(own.tex for own in self.readable),
        ]

    def examples_of(self, facts: Sequence[Fact]) -> PaperExamples:
        """They are kept for this line alone, so that its decision does not depend on which lines came before."""
        statements = tuple(fact.statement for fact in facts)
        if statements not in self._examples:
            self._examples[statements] = PaperExamples(statements)
        return self._examples[statements]

    def choice_for(self, reading: Reading) -> Choice:
        """The facts for the line, or for a part or an edited form of it."""
        if reading not in self._choices:
            choice = self._choices[reading] = self._chooser(reading).choice()
            if choice.counterexample:
                self.examples_of(choice.facts).adopt(choice.counterexample)
        return self._choices[reading]

    @property
    def facts(self) -> list[Fact]:
        """All those that a counterexample meets, if there is one. Otherwise those that seem to be needed."""
        return self.choice_for(self.goal).facts

    @property
    def has_all_that_is_given(self) -> bool:
        return all(fact.is_asserted for fact in self.choice_for(self.goal).unmet)

    @property
    def counterexample(self) -> Trial | None:
        return self.choice_for(self.goal).counterexample

    @property
    def fails_at_an_example(self) -> bool:
        return self.counterexample is not None

    def derivation(self, other: Reading | None = None) -> list[Fact] | None:
        """The facts from which the line follows, or else some ``other`` form of it."""
        reading = other or self.goal
        if reading.formula is TRUE:
            return []
        for facts, effort in self._attempts(reading):
            if (used := self.derived_from(facts, reading.formula, effort)) is not None:
                return used
        return None

    def derivation_given(self, steps: Sequence[Formula], goal: Formula, more: Sequence[Fact] = ()) -> list[Fact] | None:
        """The further facts with which a goal follows from some steps, and perhaps from some ``more`` facts."""
        assumed = [Fact(step, "a step on the way") for step in steps if step is not TRUE]
        facts = Chooser([*assumed, *self.all_facts], goal, self.examples_of).completed([*assumed, *more])
        used = self.derived_from(facts, goal, EFFORT / 3)
        return None if used is None else [fact for fact in used if fact not in assumed]

    def derived_from(self, facts: Sequence[Fact], goal: Formula, effort: float) -> list[Fact] | None:
        """The facts from which the logic derives a goal, if it does, and if some example meets them."""
        used = _used_for(goal, facts, effort, self.examples_of(facts))
        return used if not used or any(self.examples_of(own).are_met for own in (facts, used)) else None

    def _attempts(self, reading: Reading) -> Iterator[tuple[list[Fact], float]]:
        """The prover is quickest with few facts. But examples can miss that a fact is needed, or fail to meet it."""
        chooser = self._chooser(reading)
        facts, counterexample, unmet = self.choice_for(reading)
        others = unmet if counterexample else [fact for fact in self.all_facts if fact not in facts]
        near = [fact for fact in others if fact.statement.free <= reading.formula.free]
        if not counterexample:
            given = [fact for fact in near if isinstance(fact.source, Relation) and not fact.is_asserted]
            is_promising = self.line.is_displayed and self.examples_of(facts).are_met
            has_sums = any(part.op == "sum" for part in _all_parts(reading.formula))
            given = given if has_sums and len(given) <= MOST_PREMISES_ADDED else []
            cited = [instance.fact for instance in self._useful if instance.nearness is Nearness.CITED]
            facts = chooser.completed([*facts, *given, *(cited if len(cited) <= MOST_PREMISES_ADDED else ())])
            size = len(_all_parts(reading.formula).union(*(_all_parts(fact.statement) for fact in facts)))
            yield facts, SMALL_EFFORT if not is_promising else EFFORT if size <= LARGEST_EASY else EFFORT / 3
        if not set(near) <= set(facts):
            yield chooser.completed(near if counterexample else [*facts, *near]), SMALL_EFFORT
        if others and reading is self.goal and not self.line.in_proof:
            yield from self._by_its_proof(chooser)

    def _by_its_proof(self, chooser: Chooser) -> Iterator[tuple[list[Fact], float]]:
        """A conclusion often only joins the ends of its proof. Those lines must agree with their symbols' ranges."""
        proof = [fact for fact in self.all_facts if isinstance(fact.source, Relation) and fact.source.in_proof]
        facts = chooser.completed(proof)
        if proof and self.examples_of(facts).are_met:
            yield facts, SMALL_EFFORT

    def _chooser(self, reading: Reading) -> Chooser:
        """A convention gives way where the paper or the line says otherwise."""
        facts = list(dict.fromkeys([*self.all_facts, *_understood(reading.understood), *defining(reading)]))
        chooser = Chooser(facts, reading.formula, self.examples_of)
        if not self.examples_of(chooser.completed([])).are_met:
            without = Chooser([own for own in facts if own not in self._conventions], reading.formula, self.examples_of)
            return without if self.examples_of(without.completed([])).are_met else chooser
        return chooser

    @cached_property
    def all_facts(self) -> list[Fact]:
        """The facts of the paper, with what is taken for granted of all that they and the line mention."""
        facts = [instance.fact for instance in self._useful]
        for understood in (self.goal.understood, *(instance.understood for instance in self._useful)):
            facts += _understood(understood)
        first: dict[Formula, Fact] = {}
        for fact in (*defining(self.goal), *facts, *self._conventions):
            first.setdefault(fact.statement, fact)
        return list(first.values())

    @cached_property
    def _conventions(self) -> list[Fact]:
        usual = conventions_for(self.mentions, self._vocabulary, self._defined_letters)
        return [*usual, *members_among(_mentions_in(self.goal))]


def _used_for(goal: Formula, facts: Sequence[Fact], effort: float, examples: PaperExamples) -> list[Fact] | None:
    try:
        derived = _derived(goal, [assume(fact.statement) for fact in facts], effort, examples)
    except NotDerived:
        return None
    return [fact for fact in facts if fact.statement in derived.hypotheses]


def _derived(goal: Formula, facts: list[Sequent], effort: float, examples: PaperExamples) -> Sequent:
    """A goal about all indices is shown at any one, with the totals there. The prover would not look for those."""
    if goal.op != "all":
        return solve(goal, facts, effort, examples=examples).sequent
    indices = [variable(str(place), INTEGER, "any index") for place, _ in enumerate(goal.args[0].sort[:-1])]
    general = (fact for fact in facts if fact.conclusion.op == "all" and not is_a_range(fact.conclusion))
    there = [specialise(fact, indices) for fact in general if fact.conclusion.args[0].sort == goal.args[0].sort]
    return generalise(solve(goal.args[0](*indices), [*facts, *there], effort, examples=examples).sequent, indices)


@lru_cache(1 << 12)
def _all_parts(formula: Formula) -> frozenset[Formula]:
    return frozenset([formula]).union(*map(_all_parts, formula.args))


def _mentions_in(*readings: Reading | Instance) -> list[Mention]:
    found: dict[object, Mention] = {}
    for mention in (mention for reading in readings for mention in reading.mentions):
        found.setdefault((mention.unknown, mention.arguments, mention.ranges), mention)
    return list(found.values())


def _understood(named: dict[Formula, str]) -> list[Fact]:
    return [Fact(statement, name) for statement, name in named.items() if statement is not TRUE]


def defining(reading: Reading) -> list[Fact]:
    return [Fact(need, DEFINED) for need in reading.needs if need is not TRUE]


def uses_of(facts: Sequence[Fact]) -> list[Use]:
    sources = dict.fromkeys(fact.source for fact in facts if fact.source != DEFINED)
    return [
        Use(name=source, tex="")
        if isinstance(source, str)
        else Use(file=source.at.file.name, line=source.line, tex=source.tex)
        for source in sources
    ]
