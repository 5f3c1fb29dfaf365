"""What the searches among points and samples have to say, and the exact search among MDPs."""

SENTENCES = {
    "points tried": "{count:#point} within the premises, decided exactly.",
    "MDPs tried": "{count:#MDP} within the premises, decided exactly.",
    "trajectories tried": "{count:#visit sequence} within the premises, decided exactly.",
    "last case missed": "In the last case that was tried, {reason}.",
    "case undecided": "With {case}, {reason}.",
    "always too close": "At every point, as with {case}, {condition} is too close to call.",
    "counterexample replays": "A case that replays in exact arithmetic.",
    "distributions tried": (
        "{count:#distribution}, mostly on 2 to {outcomes} outcomes. The worst were followed to {samples:,} samples."
    ),
    "tails tried": "Then {count:#far tail} on 2 outcomes, at up to {samples:,} samples.",
    "samples undefined": "With {case}, a side is undefined when the samples fall on the outcomes as {counts}.",
    "allowance undefined": "With {case}, the allowance is undefined.",
}
