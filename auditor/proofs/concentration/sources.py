"""Where a claim's data come from: independent samples, or the visits of a run to one pair.

Either way, the outcomes at some steps of a process are drawn from one distribution, and the claim mentions sums over
those steps. A source says which steps, which distribution, and what the claim calls each sum and each mean.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple, Protocol

from auditor.logic import runs
from auditor.logic.formulas import TRUE, Formula, abstracted, lift, substitution, summands, variable
from auditor.logic.notation import between, entry, indicator, series
from auditor.logic.runs import H, O, W
from auditor.logic.sequents import Sequent, discharge, generalise, instantiate
from auditor.logic.sorts import INTEGER
from auditor.proofs.concentration.knowledge import Knowledge, equal_in, linear
from auditor.proofs.concentration.lemmas import cited, generating
from auditor.proofs.concentration.lemmas.runs import is_in_the_run
from auditor.proofs.foundations import episodes, models, samples, sums
from auditor.proofs.foundations.probability import so_far
from auditor.proofs.foundations.reading import Reader
from auditor.tactics.laws import times
from auditor.tactics.matching import parts
from auditor.theory import counts

OUTCOME = variable("o", INTEGER, "concentration")
"""A value of the outcome is a formula in this variable."""

_INDEX = variable("y", INTEGER, "observed")
_reward_total = Reader()(counts.reward_total)


class Source(Hashable, Protocol):
    """The steps that are ``picked`` among the first ``time``. The claim calls their number ``count``."""

    @property
    def time(self) -> Formula: ...

    @property
    def count(self) -> Formula: ...

    @property
    def weight(self) -> Formula:
        """The chance of `OUTCOME` at a picked step."""

    def picked(self, history: Formula) -> Formula: ...

    def counting(self, known: Knowledge) -> list[Sequent]:
        """What is known of the count and the time. The first fact says that the count is that of the picked steps."""

    def named(self, mean: Formula, known: Knowledge) -> tuple[Formula, Sequent] | None:
        """What a claim calls the mean of a monomial, if it has a name for it, and the fact that they are equal."""


class Observed(NamedTuple):
    """A term of a claim is the sum of a ``value`` over the picked steps. The ``lemma`` says so."""

    source: Source
    value: Formula
    lemma: Callable[[], Sequent]

    @property
    def is_a_count(self) -> bool:
        return self.value is lift(1)


def of_outcome(value: Formula) -> Formula:
    """A formula in `OUTCOME`, as a function."""
    return abstracted([OUTCOME], value)


def total_of(source: Source, value: Formula) -> Formula:
    """The sum of a value over the picked steps."""
    return so_far(source.time, lambda history, outcome: indicator(source.picked(history)) * of_outcome(value)(outcome))


@lru_cache(1 << 8)
def mean_of(source: Source, value: Formula, known: Knowledge) -> tuple[Formula, Sequent]:
    """The mean of a value as a claim would write it, and the fact that this is its mean."""
    raw, hole = series(O, of_outcome(source.weight * value)), variable("mean", origin="concentration")
    statement, written, steps = hole.equals(raw), raw, []
    for total in [part for part in parts(raw) if part.op == "sum" and part.args[1] is O]:
        if found := source.named(total, known):
            name, equation = found
            statement, congruence = equal_in(statement, total, name)
            written = substitution({total: name})(written)
            steps += [equation, congruence]
    general = linear(statement >> hole.equals(raw), *steps)
    return written, linear(raw.equals(written), instantiate(general, {hole: written}))


def for_each_outcome(fact: Sequent) -> Sequent:
    """A fact about `OUTCOME`, which may assume its range, as one about all outcomes."""
    return generalise(discharge(fact, between(OUTCOME, O).args), [OUTCOME])


def averaged(source: Source, fact: Sequent, known: Knowledge) -> Sequent:
    """From a value that is at least 0 at each outcome, that its mean is."""
    value = fact.conclusion.args[0] if fact.conclusion is not TRUE else lift(0)
    tables = {generating.weight: of_outcome(source.weight), generating.value: of_outcome(value)}
    raw = known.use(cited(generating.mean_is_nonnegative, tables), for_each_outcome(fact))
    written, equation = mean_of(source, value, known)
    return linear(written >= 0, raw, equation)


@dataclass(frozen=True)
class Samples:
    """The first ``count`` samples from a distribution."""

    weight: Formula
    count: Formula

    @property
    def time(self) -> Formula:
        return self.count

    def picked(self, history: Formula) -> Formula:
        return TRUE

    def counting(self, known: Knowledge) -> list[Sequent]:
        return [known.show(total_of(self, lift(1)).equals(self.count))]

    def named(self, mean: Formula, known: Knowledge) -> tuple[Formula, Sequent] | None:
        if mean is series(O, of_outcome(self.weight)):
            return lift(1), known.show(mean.equals(1))
        term = mean.args[0](OUTCOME)
        for index in sorted(term.free - {OUTCOME}, key=lambda free: free.key):
            if index.sort == INTEGER and term is self.weight * indicator(OUTCOME.equals(index)):
                single = cited(sums.single_term, {sums.n: O, sums.k: index, sums.f: of_outcome(self.weight)})
                name = of_outcome(self.weight)(index)
                return name, known.show(mean.equals(name), single)
        return None


def among_samples(term: Formula, weight: Formula) -> Observed | None:
    """Reads the number of samples that fell on one outcome, or a sum over the outcomes of that number times a value."""
    if term.op != "sum":
        return None
    body, size = term.args
    at_one_sample = substitution({entry(W, _INDEX): OUTCOME})(body(_INDEX))
    if at_one_sample.free.isdisjoint([W, _INDEX]):
        return Observed(Samples(weight, size), at_one_sample, lambda: linear(TRUE))
    for tally in parts(body(OUTCOME)):
        if tally.op != "sum" or size is not O:
            continue
        count, value = tally.args[1], substitution({tally: lift(1)})(body(OUTCOME))
        expected = series(count, lambda sample: indicator(entry(W, sample).equals(OUTCOME))) * value
        if W not in value.free and body(OUTCOME) is expected:
            values = {samples.n: count, samples.f: of_outcome(value)}
            return Observed(Samples(weight, count), value, partial(cited, samples.sum_over_samples, values))
    return None


@dataclass(frozen=True)
class Visits:
    """The visits to one pair in the episodes before one."""

    episode: Formula
    state: Formula
    action: Formula

    @property
    def time(self) -> Formula:
        return H * self.episode

    @property
    def count(self) -> Formula:
        return episodes.N(self.episode, self.state, self.action)

    @property
    def weight(self) -> Formula:
        return runs.chance(self.state, self.action, OUTCOME)

    @property
    def successor(self) -> Formula:
        return runs.to(self.state, self.action, OUTCOME)

    @property
    def indices(self) -> dict[Formula, Formula]:
        """The values that turn a lemma of the library into one about these visits."""
        return {episodes.j: self.episode, episodes.s: self.state, episodes.a: self.action}

    def picked(self, history: Formula) -> Formula:
        return episodes.is_at(history, self.state, self.action)

    def counting(self, known: Knowledge) -> list[Sequent]:
        lemmas = [cited(episodes.visits_as_sum, self.indices), cited(is_in_the_run, self.indices)]
        facts = [known.use(lemma) for lemma in lemmas]
        for limit in known.plain:
            if limit.conclusion.op == "nonnegative" and dict(summands(limit.conclusion.args[0])).get(runs.E) == -1:
                (room,) = limit.conclusion.args
                facts.append(known.show(room * H >= 0, times(room, H)))
        return facts

    def named(self, mean: Formula, known: Knowledge) -> tuple[Formula, Sequent] | None:
        pair = self.state, self.action
        value = substitution({self.weight: lift(1)})(mean.args[0](OUTCOME))
        if value is lift(1):
            return value, known.show(mean.equals(1))
        if value is runs.paid(*pair, OUTCOME):
            return runs.r(*pair), known.show(mean.equals(runs.r(*pair)))
        of_successor = substitution({self.successor: _INDEX})(value)
        if OUTCOME in of_successor.free:
            return None
        for index in sorted(value.free - {OUTCOME}, key=lambda free: free.key):
            if index.sort == INTEGER and of_successor is indicator(_INDEX.equals(index)):
                return runs.P(*pair, index), known.show(mean.equals(runs.P(*pair, index)))
        table = abstracted([_INDEX], of_successor)
        return models.mean(*pair, table), known.use(cited(models.mean_by_outcome, {**self.indices, models.f: table}))


def among_visits(term: Formula, episode: Formula) -> Observed | None:
    """Reads a pair's visits, its total reward, its moves to one state, or a sum over the states that it moved to."""
    inside = parts(term.args[0](_INDEX)) if term.op == "sum" else [term]
    for table in inside:
        if table.op != "call" or W not in table.free or len(table.args) < 5:
            continue
        state, action, *others = table.args[3:]
        if state.sort != INTEGER or action.sort != INTEGER or W in state.free | action.free:
            continue
        source = Visits(episode, state, action)
        if term is source.count:
            return Observed(source, lift(1), partial(cited, episodes.visits_as_sum, source.indices))
        if term is _reward_total(episode, state, action):
            paid = runs.paid(state, action, OUTCOME)
            return Observed(source, paid, partial(cited, episodes.rewards_as_sum, source.indices))
        if len(others) == 1 and table is episodes.arrivals(episode, state, action, *others):
            return _of_arrivals(term, table, source)
    return None


def _of_arrivals(term: Formula, arrivals: Formula, source: Visits) -> Observed | None:
    successor = arrivals.args[-1]
    if term is arrivals and W not in successor.free:
        lemma = partial(cited, episodes.arrivals_as_sum, {**source.indices, variable("y", INTEGER): successor})
        return Observed(source, indicator(source.successor.equals(successor)), lemma)
    is_possible = indicator(runs.P(source.state, source.action, _INDEX) > 0)
    table = abstracted([_INDEX], substitution({arrivals: lift(1), is_possible: lift(1)})(term.args[0](_INDEX)))
    if W in table.free or term is not episodes.arrived(source.episode, source.state, source.action, table):
        return None
    lemma = partial(cited, episodes.arrived_as_sum, {**source.indices, episodes.f: table})
    return Observed(source, table(source.successor), lemma)
