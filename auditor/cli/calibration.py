"""The command that measures the auditor itself."""

from contextlib import ExitStack

from auditor.cli.options import Jobs, Json, Seed
from auditor.cli.output import print_json, progress_bar


def calibrate(seed: Seed = 0, jobs: Jobs = None, json: Json = False) -> int:
    """Run the auditor on statements and agents whose answers are known."""
    from auditor.calibration import score

    with ExitStack() as stack:
        result = score.calibrate(seed or 0, jobs, lambda total: stack.enter_context(progress_bar("Calibrating", total)))
    counts, lists = result.counts(), result.lists()
    if json:
        print_json({**counts, **lists})
    else:
        print(f"false claims caught:  {counts['false_claims_caught']} of {counts['false_claims']}")
        lost = counts["faulty_agents_lost_proof"]
        print(
            f"faulty agents caught: {counts['faulty_agents_caught']} of {counts['faulty_agents']} ({lost} others"
            " only lose a proof)"
        )
        print(f"false alarms:         {counts['false_alarms']} in {counts['true_claims']} true claims")
        for title, names in lists.items():
            if names:
                print(f"{title.replace('_', ' ')}:", *names, sep="\n  ")
    return 0 if result.meets_targets else 1
