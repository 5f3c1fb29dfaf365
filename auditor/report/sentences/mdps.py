"""What the studies of big-O claims and of sublinear regret have to say, and the names of the planted errors."""

SENTENCES = {
    "order.unmeasured": "With {instance}, the measured side is undefined, or too large for a float.",
    "order.never-positive": "No instance gave the stated order a positive value.",
    "order.nothing-measured": "The measured side is never positive along {count} families.",
    "order.grows": (
        "From {instance}, with {direction}, the implied constant rises from {first:.3g} to {last:.3g} at "
        "t = {size:.6g}, with a steady log-log slope of {slope:+.2f}."
    ),
    "order.stays-below": (
        "The implied constant stays below {largest:.3g} along {count} families, with the median of its runs at each "
        "size. The steepest log-log slopes at the largest sizes are {slopes:; }."
    ),
    "order.slope": "{slope:+.2f} with {direction}",
    "order.pole": "With {direction}, the order is no longer positive at t = {size:g}.",
    "order.own-family": "It does not outgrow each term along the claim's own {family}.",
    "order.still-rising": "With {direction} it is still rising, but not steadily enough to say.",
    "order.nothing-caught": "No smaller order in {sizes: or } was caught.",
    "sublinear.no-instance": "No instance met the assumptions.",
    "sublinear.worst": (
        "The worst of {count} instances is {instance}, ties: {ties}. Over the last three doublings, the loss per "
        "episode is {rates:, }."
    ),
    "sublinear.exploring": (
        "The agent still rates those actions above V*, so it may be exploring; pass more `episodes`."
    ),
    "sublinear.planted-passes": "The check would also have passed {agent}.",
    "planted.constant": "the constant {old} lowered to {new:.4g}",
    "planted.constants": "every constant times {factor}",
    "planted.bonus": "the agent's bonus times {factor}",
    "planted.never-explores": "an agent that never explores",
    "planted.flipped": "{set} with its members at state 0 flipped",
    "planted.side-scaled": "the larger side times {factor}",
    "planted.side-lowered": "the larger side lowered by {amount}",
    "planted.order": "the order divided by any one of {powers:, }",
    "planted.greedy": "a greedy learner",
    "planted.short-sighted": "a planner that does not look ahead",
    "plot.worst-regret": "Regret on the worst instance",
    "plot.constant": "The implied constant: the measured side over the stated order",
}
