"""The arguments and options that several commands share."""

import shlex
from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from auditor.errors import InputError, located
from auditor.numbers.exact import exact, whole

if TYPE_CHECKING:
    from auditor.mdp.model import MDP


class ProfileChoice(StrEnum):
    standard = "standard"
    deep = "deep"


class TiesChoice(StrEnum):
    first = "first"
    last = "last"
    random = "random"


Targets = Annotated[
    list[str] | None,
    Argument(help="A paper (.tex, .zip, .tar.gz), or ids, globs, packs or .py files. None means every claim."),
]
MainFile = Annotated[str | None, Option("--main", metavar="FILE", help="The main .tex file within an archive.")]
ClaimId = Annotated[str, Argument(metavar="ID", help="A claim's id.")]
Draft = Annotated[Path | None, Option("--file", help="The .py file that declares the claim.")]
MdpArgument = Annotated[str, Argument(metavar="MDP", help="A family such as riverswim:10, a file, or gym:NAME.")]
Horizon = Annotated[int | None, Option(help="Sets or overrides the horizon.")]
Layout = Annotated[str | None, Option(help="The axes of an .npz file: sas (state first) or ass (action first).")]
Rescale = Annotated[bool, Option("--rescale", help="Map the rewards into [0, 1].")]
OwnMdp = Annotated[str | None, Option("--mdp", help="Use this MDP in place of each claim's own.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Out = Annotated[Path | None, Option(help="The folder for the report; `reports` by default.")]
Seed = Annotated[int | None, Option(min=0, max=2**63, help="The root of every random choice.")]
Jobs = Annotated[int | None, Option(min=1, max=1024, help="Workers; by default, one for each core.")]
ProfileOption = Annotated[
    ProfileChoice | None, Option(help="The deep profile has other seeds and ten times the budget.")
]
Assignments = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="A parameter's value.")]


def number(option: str, text: str) -> Fraction:
    """Read an option's value exactly."""
    with located(option):
        return exact(text)


def count(option: str, text: str) -> int:
    """Read a whole number, which may be written as 1e6."""
    with located(option):
        return whole(text)


def assignments(texts: Sequence[str] | None) -> dict[str, Fraction]:
    """Read the values of --set."""
    values: dict[str, Fraction] = {}
    for text in texts or ():
        name, sign, value = text.partition("=")
        if not (sign and name.strip()):
            raise InputError(f"--set takes NAME=VALUE, not {text!r}")
        given = number(f"--set {name}", value)
        if values.setdefault(name.strip(), given) != given:
            raise InputError(f"{name.strip()} is given two values; keep one")
    return values


def own_mdp(name: str | None, horizon: int | None, layout: str | None, rescale: bool) -> "MDP | None":
    """Load the MDP of --mdp, if that was given."""
    from auditor.mdp.model import MDP

    if name is not None:
        return MDP.load(name, horizon, layout=layout, rescale=rescale)
    if horizon is not None or layout or rescale:
        raise InputError("--horizon, --layout and --rescale describe the MDP of --mdp")
    return None


def as_words(**values: object) -> list[str]:
    """Spell options as they are typed, leaving out those that were not given.

    >>> as_words(mdp="bandit", horizon=None, fresh=True, tighten=False)
    ['--mdp', 'bandit', '--fresh']
    """
    return [word for name, value in values.items() for word in _words(f"--{name}", value)]


def request(context: Context) -> str:
    """The running command with the options that decide its result, in one spelling."""
    words = [context.command.name or ""]
    for parameter in context.command.params:
        value = context.params[parameter.name or ""]
        if parameter.name not in ("out", "json", "jobs") and value != parameter.default:
            words += _words(parameter.opts[0], value)
    return shlex.join(words)


def _words(name: str, value: object) -> list[str]:
    """One option or argument as it is typed. Only an option's name begins with a dash."""
    if isinstance(value, list | tuple):
        return [word for member in value for word in _words(name, member)]
    if value is None or value is False:
        return []
    if value is True:
        return [name]
    return [name, str(value)] if name.startswith("-") else [str(value)]
