"""What a run fills in as it goes, as terms."""

from collections.abc import Container

from auditor.terms.axes import NODE, PAIR, Axis
from auditor.terms.canonical import PREVIOUS, Term, add, operands_of, outermost, variable, walk
from auditor.theory import counts
from auditor.theory import quantities as q

EPISODE = q.episode.term
START_STATE = q.start_state.term

VALUE = q.value.term
Q_VALUE = q.q_value.term
POLICY = q.policy.term
PLAN = (VALUE, Q_VALUE, POLICY)

VISITS = counts.visits.term
ARRIVALS = counts.arrivals.term
REWARD_TOTAL = counts.reward_total.term
NODE_VISITS = counts.node_visits.term
COUNTS = (VISITS, ARRIVALS, REWARD_TOTAL, NODE_VISITS)

# Under random ties, the tied action with the highest priority is played.
PRIORITY = variable("tie priority", NODE | PAIR | Axis.EPISODE, "integer")

_REMEMBERING = ("input", "running", "previous", "received")
OF_THE_TRAJECTORY = ("over_visits", "written")


def is_of_the_run(table: Term) -> bool:
    """Whether the run gives an input its values."""
    return table in (EPISODE, START_STATE, *PLAN) or table.rule is not None


def reads_trajectory(*terms: Term) -> bool:
    """Whether a value is known only once the episode has been played."""
    return any(part.op in OF_THE_TRAJECTORY for part in walk(*terms))


def changes_only_with(term: Term, causes: Container[Term]) -> bool:
    """Whether the term stays the same from one episode to the next as long as these do."""

    def is_source(part: Term) -> bool:
        return part in causes or part.is_static or part.op in (*_REMEMBERING, *OF_THE_TRAJECTORY)

    sources = outermost([term], is_source)
    return not term.axes & Axis.OPEN and all(part in causes or part.is_static for part in sources)


def amount_added(update: Term) -> Term | None:
    """What an update adds to the previous entry, if that is all that it does with it."""
    summands = operands_of("add", update)
    amount = add(summand for summand in summands if summand is not PREVIOUS)
    return amount if summands.count(PREVIOUS) == 1 and PREVIOUS not in walk(amount) else None


def tie_tolerance(horizon: int) -> float:
    """The distance within which values of Q are tied in floats, so that rounding does not overrule the tie rule."""
    return horizon * 2.0**-44


TIE_TOLERANCE = q.horizon.term * tie_tolerance(1)
