"""The arguments and options that several commands share."""

import shlex
from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from auditor.errors import InputError
from auditor.numbers.exact import exact, whole


class ProfileChoice(StrEnum):
    standard = "standard"
    deep = "deep"


class TiesChoice(StrEnum):
    first = "first"
    last = "last"
    random = "random"


Targets = Annotated[list[str] | None, Argument(help="Ids, globs, packs or .py files. None means every claim.")]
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
    try:
        return exact(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def count(option: str, text: str) -> int:
    """A whole number, which may be written as 1e6."""
    try:
        return whole(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def assignments(texts: Sequence[str] | None) -> dict[str, Fraction]:
    values: dict[str, Fraction] = {}
    for text in texts or ():
        name, sign, value = text.partition("=")
        if not (sign and name.strip()):
            raise InputError(f"--set takes NAME=VALUE, not {text!r}")
        given = number(f"--set {name}", value)
        if values.setdefault(name.strip(), given) != given:
            raise InputError(f"{name.strip()} is given two values; keep one")
    return values


def request(context: Context) -> str:
    """The command with the options that decide its result, in one spelling."""
    typed = (each for each in context.command.params if each.name not in ("out", "json", "jobs"))
    words = [context.command.name or ""]
    for option, value in ((each, context.params[each.name or ""]) for each in typed):
        for part in value if isinstance(value, list | tuple) else [value] * (value != option.default):
            words += [option.opts[0]] * option.opts[0].startswith("-") + [str(part)] * (part is not True)
    return shlex.join(words)
