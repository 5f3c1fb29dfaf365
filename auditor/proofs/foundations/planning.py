"""The values of an agent that plans by value iteration, and of its policy."""

from contextlib import suppress
from functools import partial

from auditor.logic import runs
from auditor.logic.cells import Cell
from auditor.logic.formulas import Formula, substitution
from auditor.logic.meaning import Meaning
from auditor.logic.notation import fold, forall, prefix
from auditor.logic.runs import A, E, H, S, W, moment
from auditor.logic.sequents import NotDerived, Sequent, unfold
from auditor.logic.statements import greedy
from auditor.proofs.foundations.episodes import counted_run, is_played
from auditor.proofs.foundations.probability import earlier
from auditor.proofs.foundations.reading import Reader
from auditor.proofs.foundations.sums import best_index, maximum
from auditor.tactics.base.ranges import range_of
from auditor.tactics.facts import Fact, Reason, definition, product, same_value
from auditor.tactics.lemmas.products import equal_extremes
from auditor.tactics.proof import Proof
from auditor.theory import definitions
from auditor.theory.run_state import Q_VALUE, VALUE

V_pi, loss, regret = map(Reader(), (definitions.policy_value, definitions.loss, definitions.regret))


def policy(j: Formula, h: Formula, s: Formula) -> Formula:
    return runs.policy(moment(j), j, h, s)


def first_state(j: Formula) -> Formula:
    return runs.start(moment(j))


def greedy_equations(meaning: Meaning) -> list[Sequent]:
    """That no action has a larger Q than the policy's, and V's equation with that Q in the place of the maximum.

    V does not rest on that Q if the agent clips it, and then there is no such equation.
    """
    p = Proof()
    p.include(counted_run)
    is_greedy = p.assume(greedy(meaning), keep=False)

    def Q(j: Formula, h: Formula, s: Formula, a: Formula, run: Formula = W) -> Formula:
        return meaning(Q_VALUE, Cell(j, h, s, a, history=moment(j), run=run))

    def agree(j: Formula, h: Formula, s: Formula, a: Formula) -> Reason:
        """The agent reads earlier episodes from its own history, and a claim reads them from the whole run."""
        own, whole = range_of(Q(j, h, s, a, moment(j))), range_of(Q(j, h, s, a))
        if not own or not whole or own.whole is whole.whole:
            return None

        def same(i: Formula) -> Reason:
            def at(history: Formula) -> Formula:
                return substitution({moment(i): history})(whole.term(i))

            orders = is_played(j), earlier(W, H * j, H * i), product(j - i, H), product(i, H)
            return same_value(at, [prefix(moment(j), H * i)], [moment(i)]), orders

        each = p.have(forall(own.size, lambda i: own.term(i).equals(whole.term(i))), same)
        return each, Fact(equal_extremes(own.op)(n=own.size, f=own.term, g=whole.term).sequent)

    def best(j: Formula, h: Formula, s: Formula, a: Formula) -> Reason:
        return is_greedy(moment(j), j, h, s, a), agree(j, h, s, a), agree(j, h, s, policy(j, h, s))

    facts = [p.have(forall(E, H, S, A, lambda j, h, s, a: Q(j, h, s, a) <= Q(j, h, s, policy(j, h, s))), best)]

    def V(j: Formula, h: Formula, s: Formula) -> Formula:
        return meaning(VALUE, Cell(j, h, s, history=moment(j)))

    def largest(j: Formula, h: Formula, s: Formula) -> Formula:
        return fold("max", A, lambda a: Q(j, h, s, a, moment(j)))

    def equation(j: Formula, h: Formula, s: Formula) -> Formula:
        _, step = unfold(V(j, h, s)).conclusion.args
        return substitution({largest(j, h, s): Q(j, h, s, policy(j, h, s))})(step.args[1])

    def attained(j: Formula, h: Formula, s: Formula) -> Reason:
        own = partial(Q, j, h, s, run=moment(j))
        *first, highest = p.use(maximum(n=A, f=own))
        chosen = is_greedy(moment(j), j, h, s, best_index("max", A, own))
        return definition(V(j, h, s)), first, chosen, highest(policy(j, h, s)), agree(j, h, s, policy(j, h, s))

    with suppress(NotDerived):
        facts.append(p.have(forall(E, H, S, equation), attained))
    return [fact.sequent for fact in facts]
