"""The deviations of empirical means, from the inequalities for martingales."""

from collections.abc import Callable

from auditor.logic.formulas import TRUE, Formula
from auditor.logic.notation import Max, exp, log, series, sqrt
from auditor.logic.runs import E, H, O, moment, paid, r, to
from auditor.proofs.derivations.table import at_the_next_step, derives
from auditor.proofs.foundations.deviations import all_pairs
from auditor.proofs.foundations.episodes import arrived_as_sum, rewards_as_sum
from auditor.proofs.foundations.martingales import bernstein, bernstein_for_all_counts, freedman
from auditor.proofs.foundations.models import by_outcome, mean_by_outcome, mean_reward_of, next_step, outcome_mean
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.foundations.probability import consequence
from auditor.proofs.foundations.samples import sum_over_samples
from auditor.proofs.foundations.transitions import of_transitions
from auditor.proofs.library import deviations
from auditor.tactics.facts import Fact, Reason, product, same_value
from auditor.theory import laws

_CENTRED = deviations.X - laws.E(deviations.X)


def _independent(p: ClaimProof) -> dict[str, object]:
    """The martingale whose differences are the centred samples."""
    law, centred = p.read(laws.law), p.read(_CENTRED)
    return {"law": lambda _, outcome: law(outcome), "steps": E, "X": lambda _, outcome: centred(outcome)}


def _by_counts(p: ClaimProof, likely: Fact, reasons: Callable[[Formula], Reason] = lambda _: None) -> Fact:
    """A bound on the sum over the draws is one on the sum over the atoms, each times its count."""
    whole = p.have(series(O, p.read(laws.law)).equals(1))

    @consequence(p, p.goal, p.use(likely, whole))
    def bounded(known: Fact, j: Formula) -> Reason:
        return known(j + 1), sum_over_samples(n=j + 1, f=p.read(_CENTRED)), reasons(j + 1)

    return bounded


@derives(deviations.freedman_for_samples)
def _(p: ClaimProof) -> Reason:
    rate, odds, spread = map(p.read, (deviations.rate, deviations.odds, laws.Var(deviations.X)))
    likely = freedman(v=lambda _: spread, rate=rate, excess=exp(rate) - 1 - rate, odds=odds, **_independent(p))
    return _by_counts(p, likely, lambda n: sum_over_samples(n=n, f=p.read(_CENTRED)) * rate)


@derives(deviations.bernstein_for_samples)
def _(p: ClaimProof) -> Reason:
    symbols = deviations.C, deviations.weight, deviations.scale, deviations.odds
    tuning, spread = {str(symbol): p.read(symbol) for symbol in symbols}, p.read(laws.Var(deviations.X))
    return _by_counts(p, bernstein(v=lambda _: spread, **tuning, **_independent(p)))


@derives(deviations.bernstein_at_every_size)
def _(p: ClaimProof) -> Reason:
    odds, spread = p.read(deviations.odds), p.read(laws.Var(deviations.X))

    def bound(n: Formula) -> Formula:
        logarithm = log(2 * (1 + log(n)) ** 2 * odds)
        return 2 * sqrt(spread * n * logarithm) + logarithm / 3

    _is_a_chance(p, odds)
    likely = bernstein_for_all_counts(picked=lambda _: TRUE, spread=spread, delta=1 / odds, **_independent(p))
    return _by_counts(p, likely, lambda n: same_value(bound, [Max(n, 0)], [n]))


def _is_a_chance(p: ClaimProof, odds: Formula) -> None:
    p.have((1 / odds > 0) & (1 / odds <= 1), product(odds - 1, 1 / odds))


def _tuned(p: ClaimProof) -> dict[str, object]:
    """One tuning for each epoch that a run can reach."""
    weight, scale = (p.read(family[deviations.i], deviations.i) for family in (deviations.weights, deviations.scales))
    in_epochs = {"weight": lambda i, *_: weight(i + 1), "scale": lambda i, *_: scale(i + 1)}
    return {"C": p.read(deviations.C), "odds": p.read(deviations.odds), "tunings": E, **in_epochs}


@derives(deviations.bernstein_for_a_table)
def _(p: ClaimProof) -> Reason:
    onward, epoch = at_the_next_step(p, deviations.fixed), p.read.unknown(deviations.epoch)
    ranges = [p.have(p.read.statement(bound)) for bound in deviations.IS_BOUNDED]
    likely = all_pairs(tables=H, value=lambda h, s, a, o: onward(h + 1, to(s, a, o)), **_tuned(p))

    def in_range(h: Formula, s: Formula, a: Formula, outcome: Formula) -> Reason:
        return [bound(h, s, a, to(s, a, outcome)) for bound in ranges]

    @consequence(p, p.goal, p.use(likely, in_range))
    def close(known: Fact, j: Formula, h: Formula, s: Formula, a: Formula) -> Reason:
        later = next_step(onward, h)
        means = [mean_by_outcome(s=s, a=a, f=table) for table in (later, lambda y: later(y) ** 2)]
        return known(epoch(moment(j), j) - 1, j, h, s, a), means, arrived_as_sum(j=j, s=s, a=a, f=later)

    return close


@derives(deviations.bernstein_for_rewards)
def _(p: ClaimProof) -> Reason:
    top, epoch = p.read(deviations.C), p.read.unknown(deviations.epoch)
    weight = p.read(deviations.weights[deviations.epoch])

    @consequence(p, p.goal, all_pairs(tables=1, value=lambda _, s, a, o: paid(s, a, o), **_tuned(p)))
    def close(known: Fact, j: Formula, s: Formula, a: Formula) -> Reason:
        mean, square = by_outcome(s, a, lambda o: paid(s, a, o)), by_outcome(s, a, lambda o: paid(s, a, o) ** 2)
        outcome_mean(p, s, a, lambda o: paid(s, a, o) ** 2 <= top * paid(s, a, o))
        narrow = p.have(square - mean**2 <= top * r(s, a), mean_reward_of(p, s, a))
        in_its_epoch = known(epoch(moment(j), j) - 1, j, 0, s, a)
        return in_its_epoch, narrow * weight(j), mean_reward_of(p, s, a), rewards_as_sum(j=j, s=s, a=a)

    return close


@derives(deviations.bernstein_for_transitions)
def _(p: ClaimProof) -> Reason:
    odds = p.read(deviations.odds)
    _is_a_chance(p, odds)
    return consequence(p, p.goal, of_transitions(delta=1 / odds))(lambda known, *cell: known(*cell))
