"""The inputs that a run fills in as it goes."""

from collections.abc import Container

from auditor.terms.canonical import NODE, PAIR, Axis, Term, outermost, variable
from auditor.theory import quantities as q
from auditor.theory.lowering import lower

EPISODE = lower(q.episode)
VISITS, ARRIVALS, REWARD_TOTAL = map(lower, (q.visits, q.arrivals, q.reward_total))
VALUE, Q_VALUE, POLICY = map(lower, (q.value, q.q_value, q.policy))
START_STATE = lower(q.start_state)
VISITED_STATE, VISITED_ACTION, VISITED_SUCCESSOR = map(lower, (q.visited_state, q.visited_action, q.visited_successor))
# Under random ties, the tied action with the highest priority is played.
PRIORITY = variable("tie priority", NODE | PAIR | Axis.EPISODE, "integer")

NODE_VISITS = lower(q.node_visits)
COUNTS = (VISITS, ARRIVALS, REWARD_TOTAL, NODE_VISITS)
PLAN = (VALUE, Q_VALUE, POLICY)
TRAJECTORY = (START_STATE, VISITED_STATE, VISITED_ACTION, VISITED_SUCCESSOR)
RUN_INPUTS = frozenset({EPISODE, PRIORITY, *COUNTS, *PLAN, *TRAJECTORY})


def changes_only_with(term: Term, causes: Container[Term]) -> bool:
    """Whether the term stays the same from one episode to the next as long as these do."""

    def is_source(each: Term) -> bool:
        return each in causes or each.is_static or each.op in ("input", "running", "undoubled")

    sources = outermost([term], is_source)
    return not term.axes & Axis.OPEN and all(each in causes or each.is_static for each in sources)


def tie_tolerance(horizon: int) -> float:
    """Values of Q this close in floats are tied, so that rounding does not overrule the tie rule."""
    return horizon * 2.0**-44


TIE_TOLERANCE = lower(q.horizon) * tie_tolerance(1)
