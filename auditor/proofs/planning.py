"""The values of an agent that plans by value iteration, and of its policy."""

from auditor.logic import runs
from auditor.logic.formulas import Formula
from auditor.logic.notation import forall
from auditor.logic.runs import A, E, H, S, moment
from auditor.proofs.episodes import counted_run
from auditor.proofs.models import V_star, bellman, next_mean
from auditor.proofs.reading import Reader
from auditor.proofs.sums import best_index, maximum
from auditor.tactics.facts import Fact, Reason, definition
from auditor.tactics.proof import Proof, lemma
from auditor.theory import definitions
from auditor.theory import quantities as q

V_pi, loss, regret = map(Reader(), (definitions.policy_value, definitions.loss, definitions.regret))


def policy(j: Formula, h: Formula, s: Formula) -> Formula:
    return runs.policy(moment(j), j, h, s)


def first_state(j: Formula) -> Formula:
    return runs.start(moment(j))


def greedy_choice(p: Proof, read: Reader, j: Formula, h: Formula, s: Formula, *actions: Formula) -> list[Reason]:
    """That V is built on the Q of the policy's action, and that these actions have no higher Q."""

    def Q(a: Formula) -> Formula:
        return read.at(q.q_value, j, b=moment(j), h=h, s=s, a=a)

    *attained, highest = p.use(maximum(n=A, f=Q))
    chosen = p.have(read.greedy)(moment(j), j, h, s, best_index("max", A, Q))
    return [definition(read(q.value)(j, h, s)), attained, chosen, *map(highest, (policy(j, h, s), *actions))]


@lemma
def policy_is_no_better(p: Proof) -> Fact:
    p.include(counted_run)
    p.assume(forall(S, A, lambda s, a: runs.least(s, a) >= 0))

    def holds(j: Formula, h: Formula, s: Formula) -> Formula:
        return (V_pi(j, h, s) >= 0) & (V_pi(j, h, s) <= V_star(h, s))

    @p.show(forall(E, H + 1, S, holds))
    def ordered(j: Formula, h: Formula, s: Formula) -> Reason:
        @p.downward(H, lambda h: forall(S, lambda s: holds(j, h, s)), lambda s: definition(V_star(H, s), V_pi(j, H, s)))
        def each(h: Formula, _: Fact, s: Formula) -> Reason:
            a = policy(j, h, s)
            return bellman(h=h, s=s, a=a), definition(V_pi(j, h, s)), next_mean(p, s, a, lambda y: holds(j, h + 1, y))

        return each(h, s)

    return ordered
