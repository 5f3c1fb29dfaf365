"""What the provers and the judge have to say."""

from auditor.limits import HOW_TO_WAIT_LONGER

_PROOFS = {
    "for-agent": " for {agent}",
    "holds-on-a-box": "Bisection in Arb balls shows that it holds for {sides}. The rules have not checked that.",
    "proved.by-certificate": (
        "Proved on the whole domain, for any number of outcomes, by an exact certificate in {cases:#case}."
    ),
    "proved.by-induction": (
        "Proved{whom} for every S, A and H, by backward induction with an exact certificate in {cases:#case}."
    ),
    "proved.by-rules": "Proved{whom} by the rules of the logic.",
    "covers": "It covers {parts:; }.",
    "covers.named-mdps": (
        "It covers any numbers of states and actions, and any horizon or discount that the premises allow."
    ),
    "covers.samples": "It covers any number of independent samples from any finite distribution.",
    "covers.layered": (
        "every layered MDP in which each pair has a fixed, finite distribution of rewards and next states"
    ),
    "covers.stationary": (
        "every stationary MDP in which each pair has a fixed, finite distribution of rewards and next states"
    ),
    "covers.starts": "start states that are drawn, or chosen from the earlier episodes",
    "covers.ties": "any tie rule",
    "covers.actions": "any actions",
    "covers.fixed-length": "any K that is fixed before the run",
    "covers.any-length": "any number of episodes",
}

_FAILED_PROOFS = {
    "proof.fails": "Its proof {fault}",
    "proof.not-run": "was not run, since the logic cannot state {what}.",
    "proof.not-accepted": "is not accepted: {why}.",
    "proof.lines-fail": "has {count:#failing line}.\n{lines:\n}",
    "line.fails": "{place}: {what} {goal}\n  {why:\n  }",
    "line.of-line": "the line",
    "line.of-chain": "the whole chain,",
    "line.of-base": "the start of the induction,",
    "line.of-step": "the end of the induction's step,",
    "line.of-case": "the end of the case,",
    "line.of-coverage": "that the cases cover all,",
    "line.of-cases": "the end of the cases,",
    "line.of-event": "the likely event",
    "line.of-allowance": "that the chances of failing add up,",
    "line.of-claim": "the claim itself,",
    "line.counterexample": "is false. With {values}, its sides are {left} and {right}.",
    "line.cell": "That is at {place}.",
    "line.open": "is open.",
    "line.unproved": "was not shown to follow from its reasons. It may need another reason, or smaller steps.",
    "line.unmet": "Not shown either: the premise {premises:; the premise }.",
    "line.undefined": "was not shown to be defined. It needs {needs: and }.",
    "line.claim-undefined": "was not shown to be defined. Add a line for each divisor, root and logarithm in it.",
    "line.cites-the-unproved": "cites {claims: and }, which is not proved.",
    "line.suggestions": "It follows by {names: or by }.",
    "line.facts": "In hand: {facts:; }.",
}

_READINGS = {
    "reading.proved": "That reading is proved.",
    "reading.tested": "That reading withstood testing.",
    "reading.place": "It stands in {place}.",
    "reading.omitted": "{premises}",
    "reading.doubt": "{doubt}.",
    "reading.more-doubts": "There are {count} more such places.",
    "reading.confirm": "If the reading is all that the paper says, put {text!r} in the entry's `confirmed`.",
    "reading.reword": "If it is not, reword the paper, or add to the entry's `given`.",
}

_LIMITS = {
    "limit.audit": (
        "Its audit was stopped after {time} of CPU time. Premises that bound its sizes and exponents may help. "
        + HOW_TO_WAIT_LONGER
    ),
    "limit.z3": f"z3 was stopped at its time limit, so a faster machine may prove more. {HOW_TO_WAIT_LONGER}",
    "limit.details": f"The work on this finding's details was stopped at its time limit. {HOW_TO_WAIT_LONGER}",
    "limit.constants": f"The search for the best constants was stopped at its time limit. {HOW_TO_WAIT_LONGER}",
}

_OPEN_CONSTANTS = {
    "constant.worked-out": (
        "The constant {name} was worked out: {name} = {value} is the {best} value at which a proof was found."
    ),
    "constant.not-found": (
        "No value of {names:, } was found at which the claim is proved, among {count} trials between -{end} and {end}. "
        "To search for a counterexample, give each constant a value."
    ),
    "constant.of-a-big-o": (
        "No constant was found with which the big-O is proved, among {count} trials up to {end}. No single case can "
        "refute a big-O. To disprove it, give a family with claim.disproof(...)."
    ),
    "constant.tried": "The written proof is shown with {values:, }.",
}

_WHAT_IF = {
    "own-mdp.actions": (
        "The claim counts actions or reads their numbers, and the states of this MDP have different actions."
    ),
    "own-mdp.assumption": "On this MDP, {detail}. If its rewards are the cause, --rescale maps them into [0, 1].",
    "outside": "Outside what was dropped: {said}",
    "outside.unconfirmed": "It seems to fail with {case}, but that case does not replay against the whole claim.",
    "map.points": "a counterexample replays exactly, with the other numbers free",
    "map.mdps": "a counterexample replays exactly",
    "map.replays": "the same case replays exactly",
    "map.runs": "runs on the same MDP, plain or steered, fail in floats",
    "map.replays-or-runs": "the same case replays exactly, or runs on the same MDP, plain or steered, fail in floats",
    "map.case": "the case fails",
    "frame.path": "{steps: \N{RIGHTWARDS ARROW} }",
    "frame.step": "state {state}, action {action}, reward {reward}",
    "frame.not-asserted": "not asserted",
}

_WORKED_EXAMPLES = {
    "table.mdp": "The MDP, which starts in state {start}.",
    "table.chances": "Chances are in brackets.",
    "table.missing-actions": "An action that a state lacks stands for its last one.",
    "table.episodes": "Its episodes. Each step is a state, an action and a reward.",
    "table.static": "The tables{where}.",
    "table.of-the-episode": "As they stand in the episode that fails{where}.",
    "table.around": ", around the cell that fails",
    "column.step": "step",
    "column.state": "state",
    "column.action": "action",
    "column.successor": "next",
    "column.reward": "reward",
    "column.next-state": "next state",
    "column.episode": "episode",
    "column.steps": "steps",
    "column.times": "times",
    "column.chance": "chance",
    "cell.any": "any",
    "cell.end": "end",
    "cell.undefined": "undefined",
    "cell.rewards": "{ways:; }",
    "cell.reward-into": "{rewards} into {state}",
    "cell.to": "to {state}",
    "sum.reasons": "{reasons: and }",
    "sum.signs": "signs",
    "sum.square": "a square",
    "sum.lemma": "a statement shown before{rest}",
    "sum.other-half": "the other half of an equation",
    "order.last": "The last is {letter}.",
    "order.whole": "The order is {blocks:, then }.",
    "order.repeated": "{what} {times:,} times",
    "omitted.mdp": "the MDP",
    "omitted.episodes": "{count:,} rarer episodes",
    "omitted.order": "the order of the episodes",
    "omitted.tables": "the tables {names:, }",
    "omitted.entries": "the {count:,} entries of {name}",
}

SENTENCES = {
    "several": "{notes: }",
    "worst-agent": "That is for {agent}, the agent for which it fares worst.",
    "experiment.full": "This is the full size. Intervals are at 95%, over seeds.",
    "experiment.reduced": (
        "This is a reduced size; `auditor reproduce {id} --full` runs the full one. Intervals are at 95%, over seeds."
    ),
    **_PROOFS,
    **_FAILED_PROOFS,
    **_READINGS,
    **_LIMITS,
    **_OPEN_CONSTANTS,
    **_WHAT_IF,
    **_WORKED_EXAMPLES,
}
