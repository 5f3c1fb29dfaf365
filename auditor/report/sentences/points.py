"""What the searches among points and samples have to say, and the exact search among MDPs."""

SENTENCES = {
    "points.tried": "{count:#point} within the premises, decided exactly.",
    "mdps.tried": "{count:#MDP} within the premises, decided exactly.",
    "trajectories.tried": "{count:#visit sequence} within the premises, decided exactly.",
    "case.missed": "In the last case that was tried, {reason}.",
    "case.undecided": "With {case}, {reason}.",
    "points.too-close": "At every point, as with {case}, {condition} is too close to call.",
    "case.replays": "A case that replays in exact arithmetic.",
    "samples.tried": (
        "{count:#distribution}, mostly on 2 to {outcomes} outcomes. The worst were followed to {samples:,} samples."
    ),
    "samples.tails": "Then {count:#far tail} on 2 outcomes, at up to {samples:,} samples.",
    "samples.undefined": "With {case}, a side is undefined when the samples fall on the outcomes as {counts}.",
    "samples.no-allowance": "With {case}, the allowance is undefined.",
    "plot.shares": "How much of its room each case takes",
    "plot.crossing": "The chance of a failure so far, with {case}",
}
