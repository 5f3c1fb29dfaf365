"""How far an empirical mean strays from the true one: for independent samples, and in any run."""

from auditor.claims.lemma import lemma
from auditor.proofs.language.writer import ProofWriter, cite
from auditor.terms.functions import Abs, Max, every, exp, integers, log, reals, sqrt
from auditor.theory import quantities as q
from auditor.theory.conditions import when
from auditor.theory.counts import visits
from auditor.theory.definitions import (
    P,
    at_successor,
    empirical_probability,
    mean_reward,
    model_error,
    per_visit,
    variance,
)
from auditor.theory.laws import E, Var, random_variable, sample_size, sample_sum, summed
from auditor.theory.sequences import indexed, oo

H, S, A = q.horizon, q.n_states, q.n_actions
C, odds, rate, weight, scale = reals("C odds rate weight scale")

# Independent samples

X = random_variable("X")
_centred = X - E(X)
_iterated_log = log(2 * (1 + log(sample_size)) ** 2 * odds)

freedman_for_samples = lemma(
    "freedman_for_samples",
    "Freedman's inequality for independent samples, at all sample sizes at once",
    given=[_centred <= 1, rate >= 0, odds > 0],
    holds=rate * sample_sum(_centred) <= (exp(rate) - 1 - rate) * sample_size * Var(X) + log(odds),
    allowance=1 / odds,
)

bernstein_for_samples = lemma(
    "bernstein_for_samples",
    "Bernstein's inequality for independent samples, linear in the variance",
    given=[_centred <= C, C > 0, weight > 0, odds > 0, scale >= C / 3 + 1 / (2 * weight)],
    holds=sample_sum(_centred) <= weight * sample_size * Var(X) + scale * log(odds),
    allowance=1 / odds,
)

bernstein_at_every_size = lemma(
    "bernstein_at_every_size",
    "Bernstein's inequality for independent samples, tuned to each sample size (iterated logarithm)",
    given=[_centred <= 1, Var(X) > 0, odds >= 1],
    holds=sample_sum(_centred) <= 2 * sqrt(Var(X) * sample_size * _iterated_log) + _iterated_log / 3,
    allowance=1 / odds,
)

# The estimates of a run

i, weights, scales = integers("i"), indexed("weights"), indexed("scales")
fixed = q.free_table("f", "node")
epoch = q.free_table("epoch", "episode", integer=True)
"""The weight of the variance and the scale of the logarithm may change from one epoch to the next."""

IS_BOUNDED = [at_successor(fixed) >= 0, at_successor(fixed) <= C]
_ARE_TUNED = [C > 0, odds > 0, every([weights[i] > 0, scales[i] >= C / 3 + 1 / (2 * weights[i])], i, 1, oo)]
_IN_AN_EPOCH = [visits > 0, epoch >= 1, epoch <= q.episode]
_rest = scales[epoch] * log(odds * epoch**2) * per_visit

bernstein_for_a_table = lemma(
    "bernstein_for_a_table",
    "Bernstein's bound on the empirical mean of a fixed table at the next state, linear in the variance",
    given=[*IS_BOUNDED, *_ARE_TUNED],
    holds=when(_IN_AN_EPOCH, Abs(model_error(fixed)) <= weights[epoch] * variance(fixed) + _rest),
    allowance=4 * H * S * A / odds,
    defaults={epoch: 1},
)

bernstein_for_rewards = lemma(
    "bernstein_for_rewards",
    "Bernstein's bound on the empirical mean of rewards in [0, C], linear in the mean",
    given=[q.least_reward >= 0, q.largest_reward <= C, *_ARE_TUNED],
    holds=when(_IN_AN_EPOCH, Abs(mean_reward - q.reward) <= weights[epoch] * C * q.reward + _rest),
    allowance=4 * S * A / odds,
    defaults={epoch: 1},
)

_level = log(2 * S * A * (1 + log(Max(visits, 1))) * odds) * per_visit
_off = empirical_probability - q.probability
_ARE_CLOSE = when(visits > 0, Abs(_off) <= 2 * sqrt(2 * q.probability * _level) + 2 * _level / 3)

bernstein_for_transitions = lemma(
    "bernstein_for_transitions",
    "Bernstein's bound on the estimate of each transition probability, at all counts at once",
    given=odds >= 1,
    holds=_ARE_CLOSE,
    allowance=1 / odds,
)

x, y, z, c = reals("x y z c")

young_with_a_root = lemma(
    "young_with_a_root",
    "Young's inequality, which turns a deviation in the root of a probability into a term of a variance",
    given=[x >= 0, y >= 0, c > 0],
    holds=2 * sqrt(x * y) * Abs(z) <= x * z**2 / c + c * y,
)

f = q.free_table("f", "node", each_episode=True)
low, high, room = (q.free_table(name, "episode") for name in ("low", "high", "room"))

any_mean_is_close = lemma(
    "any_mean_is_close",
    "Where each transition probability is close to its estimate, so is the mean of any bounded table",
    given=[odds >= 1, _ARE_CLOSE, room > 0, at_successor(f) >= low, at_successor(f) <= high],
    holds=when(visits > 0, Abs(model_error(f)) <= variance(f) / room + (2 * room + 2 * (high - low) / 3) * S * _level),
    defaults={low: 0},
)


@any_mean_is_close.proof
def _(p: ProofWriter) -> None:
    gap, reach, root = at_successor(f) - P(f), high - low, sqrt(2 * q.probability * _level)
    rest = (2 * room + 2 * reach / 3) * _level
    p.have([_level >= 0, P(f) >= low, P(f) <= high])
    am_gm = cite(young_with_a_root, x=q.probability, y=2 * _level, z=gap, c=room)
    split = p.have(2 * root * Abs(gap) <= q.probability * gap**2 / room + 2 * room * _level, by=am_gm)
    with p.suppose(visits > 0):
        each = p.calc(Abs(_off * gap)).le((2 * root + 2 * _level / 3) * Abs(gap))
        each.le(q.probability * gap**2 / room + rest, by=split)
        whole = p.calc(Abs(model_error(f))).eq(Abs(summed(_off * gap)))
        whole.le(summed(q.probability * gap**2 / room + rest), by=each).le(variance(f) / room + S * rest)
