"""The command that measures the auditor itself."""

from contextlib import ExitStack

from auditor.cli.options import Jobs, Json, Seed
from auditor.cli.output import print_json, progress_bar
from auditor.errors import ExitCode

_SCORE = """\
false claims caught:  {false_claims_caught} of {false_claims}
faulty agents caught: {faulty_agents_caught} of {faulty_agents} ({faulty_agents_lost_proof} others only lose a proof)
false alarms:         {false_alarms} in {true_claims} true claims"""


def calibrate(seed: Seed = 0, jobs: Jobs = None, json: Json = False) -> int:
    """Run the auditor on statements and agents whose answers are known."""
    from auditor.calibration import score

    with ExitStack() as stack:
        result = score.calibrate(seed or 0, jobs, lambda total: stack.enter_context(progress_bar("Calibrating", total)))
    counts, lists = result.counts(), result.lists()
    if json:
        print_json({**counts, **lists})
    else:
        print(_SCORE.format_map(counts))
        for title, names in lists.items():
            if names:
                print(f"{title.replace('_', ' ')}:", *names, sep="\n  ")
    return ExitCode.AS_EXPECTED if result.meets_targets else ExitCode.DRIFT
