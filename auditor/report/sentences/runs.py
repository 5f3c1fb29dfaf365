"""What the searches and tests of runs have to say."""

SENTENCES: dict[str, str] = {
    "runs.sampled": "{trials:#trial} of {agent}, with {runs} runs each, of up to {longest:,} episodes.",
    "runs.steered": "{trials:#trial} of {agent}, steered to the edge of the event.",
    "runs.skipped": "Certified skip-ahead covered up to {share:.1%} of a trial's episodes.",
    "runs.unmet": "In the last instance drawn, {detail}.",
    # A violation in floats that exact replay does not confirm
    "runs.candidate": "A candidate was found.",
    "runs.not-decided": "With {instance}, {detail}.",
    "runs.rounding": "With {instance}, episode {episode:,} is too close to call in floats.",
    "runs.too-late": "With {instance}, episode {episode:,} fails, too late to replay exactly.",
    # The test of a failure rate
    "runs.frozen": "Frozen at {instance}, {rate}.",
    "runs.only-run-fails": "nothing is random, and the one possible run fails",
    "runs.only-run-holds": "nothing is random, and the one possible run does not fail",
    "runs.rate-above": (
        "{failures} of {runs} fresh runs fail, so the failure rate is above {limit:.3g} "
        "with {confidence:.0%} confidence"
    ),
    "runs.rate-below": (
        "{failures} of {runs} fresh runs fail, so the failure rate is below {limit:.3g} "
        "with {confidence:.0%} confidence"
    ),
    "runs.rate-in-doubt": "The failure rate may exceed the allowance of {allowance:g}, but is not shown to.",
    # Distant runs
    "runs.distant": "Distant runs.",
    "runs.stayed-trivial": "The bound stayed trivial there.",
    "runs.non-trivial": (
        "There the bound is non-trivial from episode {episode:,}, and the tightness is {tightness:.3g}."
    ),
    "runs.cost": "about {duration} of CPU time",
    "runs.largest-cost": "up to {duration} of CPU time, and far less if the agent learns soon enough to skip ahead",
    # The test of a mean
    "runs.means": "{instances:#instance} of {agent}, with {runs} runs or more each.",
    "runs.undefined": "With {instance}, a side is undefined or infinite in episode {episode:,}.",
    "runs.frozen-mean": (
        "Frozen at {instance}, the mean of {runs} runs is nearest to the bound in episode {episode:,}, "
        "with {mean:.4g} against {bound:.4g}."
    ),
    "runs.mean-in-doubt": "That seems to exceed the bound, but the test does not show it.",
    "plot.run": "The tightest run: {agent}, {instance}, ties {ties}",
    "plot.steered-run": "The tightest steered run: {agent}, {instance}, ties {ties}",
    "plot.mean": "The mean of {runs} runs: {agent}, {instance}",
    "ties.random": "at random",
    "ties.fixed": "to the {action} action",
}
