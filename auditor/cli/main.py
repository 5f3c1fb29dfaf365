"""The `auditor` command, and the one place where errors become exit codes."""

import gc
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from typing import Annotated, TextIO

import typer

from auditor.cli import audits, calibration, catalogue, experiments, exploring, models, runs, sets, starting, witnesses
from auditor.cli.output import only_json, warn
from auditor.cli.streams import failure_of, unfailing
from auditor.errors import Crash, InputError
from auditor.limits import let_limits_end_the_process

CLOSED_PIPE = 141

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)

COMMANDS: dict[str, Callable[..., int | None]] = {
    "init": starting.init,
    "check": audits.check,
    "pin": audits.pin,
    "report": audits.report,
    "list": catalogue.list_claims,
    "show": catalogue.show,
    "replay": witnesses.replay,
    "explore": exploring.explore,
    "diff": audits.diff,
    "solve": models.solve,
    "sets": sets.sets,
    "export": models.export,
    "run": runs.run,
    "compare": experiments.compare,
    "reproduce": experiments.reproduce,
    "calibrate": calibration.calibrate,
}
for name, command in COMMANDS.items():
    app.command(name)(command)


@app.callback(invoke_without_command=True)
def _about(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Prove, refute or stress-test the claims of tabular reinforcement learning papers."""
    if version:
        from importlib import metadata

        print(metadata.version("regret-auditor"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        warn(context.get_help())
        raise typer.Exit(2)


def run(arguments: list[str], results: TextIO | None = None) -> int:
    """Under --json, only the JSON goes to ``results``, which is standard output by default."""
    try:
        with only_json(results or sys.stdout) if _wants_json(arguments) else nullcontext(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(f"warning: {message}")
            return int(app(arguments, prog_name="auditor", standalone_mode=False) or 0)
    except (typer.Abort, KeyboardInterrupt):
        return 130
    except (Exception, Crash, SystemExit) as error:  # a user's code may exit
        if isinstance(error, OSError) and error.filename:
            error = InputError(f"{error.filename}: {error.strerror}")
        # Typer does not export the base class of its usage errors.
        explain = getattr(error, "format_message", None)
        if not (explain or isinstance(error, InputError | Crash)):
            traceback.print_exc()
            return 3
        warn(f"error: {' '.join((explain() if explain else str(error)).splitlines())}")
        return 3 if isinstance(error, Crash) else 2


def _wants_json(arguments: list[str]) -> bool:
    return "--json" in arguments and "--help" not in arguments


def main() -> None:
    gc.set_threshold(50_000)  # at the usual 700, collecting takes a tenth of a short command
    let_limits_end_the_process()
    sys.stdout, sys.stderr = unfailing(sys.stdout), unfailing(sys.stderr)
    results = sys.stdout
    if _wants_json(sys.argv):  # for good, since a library may write to the descriptor, and as late as at exit
        results = unfailing(results, os.dup(1))
        os.dup2(2, 1)
    code = run(sys.argv[1:], results)
    if isinstance(failure := failure_of(results), BrokenPipeError):
        code = code or CLOSED_PIPE
    elif failure:
        warn(f"error: cannot write to standard output: {failure.strerror}")
        code = code or 2
    gc.freeze()  # nothing is gained by collecting on the way out
    sys.exit(code)
