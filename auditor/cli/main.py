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

from auditor.cli import (
    calibration,
    catalogue,
    checking,
    experiments,
    exploring,
    findings,
    models,
    replaying,
    runs,
    sets,
    starting,
)
from auditor.cli.output import only_json, warn
from auditor.cli.streams import failure_of, unfailing
from auditor.errors import Crash, ExitCode, InputError
from auditor.limits import let_limits_end_the_process

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)

COMMANDS: dict[str, Callable[..., int | None]] = {
    "init": starting.init,
    "check": checking.check,
    "pin": checking.pin,
    "report": findings.report,
    "list": catalogue.list_claims,
    "show": catalogue.show,
    "lemmas": catalogue.lemmas,
    "replay": replaying.replay,
    "explore": exploring.explore,
    "diff": findings.diff,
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
        raise typer.Exit(ExitCode.BAD_INPUT)


def run(arguments: list[str], results: TextIO | None = None) -> int:
    """Run a command, and return its exit code. Under --json, only the JSON goes to ``results`` or standard output."""
    try:
        with only_json(results or sys.stdout) if _wants_json(arguments) else nullcontext(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(f"warning: {message}")
            return int(app(arguments, prog_name="auditor", standalone_mode=False) or 0)
    except (typer.Abort, KeyboardInterrupt):
        return ExitCode.INTERRUPTED
    except (Exception, Crash, SystemExit) as error:  # a user's code may exit
        message, code = _explained(error)
        if message is None:
            traceback.print_exc()
        else:
            warn(f"error: {' '.join(message.splitlines())}")
        return code


def _explained(error: BaseException) -> tuple[str | None, ExitCode]:
    """The message and the exit code for an error. One that no user can cause has no message."""
    if isinstance(error, InputError):
        return str(error), ExitCode.BAD_INPUT
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}", ExitCode.BAD_INPUT
    if hasattr(error, "format_message"):  # Typer does not export the base class of its usage errors
        return error.format_message(), ExitCode.BAD_INPUT
    if isinstance(error, Crash):
        return str(error), ExitCode.CRASH
    return None, ExitCode.CRASH


def _wants_json(arguments: list[str]) -> bool:
    return "--json" in arguments and "--help" not in arguments


def main() -> None:
    """Run the command that this process was started for, and exit."""
    gc.set_threshold(50_000)  # at the usual 700, collecting takes a tenth of a short command
    let_limits_end_the_process()
    sys.stdout, sys.stderr = unfailing(sys.stdout), unfailing(sys.stderr)
    results = sys.stdout
    if _wants_json(sys.argv):  # for good, since a library may write to the descriptor, and as late as at exit
        results = unfailing(results, os.dup(1))
        os.dup2(2, 1)
    code = run(sys.argv[1:], results)
    failure = failure_of(results)
    if isinstance(failure, BrokenPipeError):
        code = code or ExitCode.CLOSED_PIPE
    elif failure:
        warn(f"error: cannot write to standard output: {failure.strerror}")
        code = code or ExitCode.BAD_INPUT
    gc.freeze()  # nothing is gained by collecting on the way out
    sys.exit(int(code))
