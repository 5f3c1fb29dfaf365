"""The one way in which a claim comes to be: it is built, checked, and recorded with the module that declares it."""

import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple, ParamSpec, TypeVar

from auditor.claims.checks import check
from auditor.claims.declaration import Declaration
from auditor.errors import DeclarationError, InputError
from auditor.numbers.exact import Number, brief
from auditor.terms import canonical
from auditor.terms.expressions import Expr, name_of
from auditor.theory.conditions import listed

P = ParamSpec("P")
Declared = TypeVar("Declared", bound=Declaration)

ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,119}"
RECORD = "__claims__"
"""The name under which a module keeps the claims that were declared while it ran."""

_ENGINE = f"{Path(__file__).parents[1]}{os.sep}"


class Call(NamedTuple):
    """How a claim was declared, so that a variant can be declared in the same way."""

    build: Callable[..., Any]
    keywords: Mapping[str, Any]
    place: str


def constructor(build: Callable[P, Declared]) -> Callable[P, Declared]:
    """Makes a function that builds a claim into one that declares it."""
    parameters = inspect.signature(build).parameters.values()
    positional = [parameter.name for parameter in parameters if parameter.kind is parameter.POSITIONAL_OR_KEYWORD]

    @wraps(build)
    def declaring(*arguments: P.args, **keywords: P.kwargs) -> Declared:
        if len(arguments) > len(positional):
            raise DeclarationError(
                f"{build.__name__}(...) takes its {' and '.join(positional)} first, "
                "and the rest by name, as in holds=..."
            )
        return declare(build, dict(zip(positional, arguments, strict=False)) | keywords, {})

    return declaring


def declare(
    build: Callable[..., Declared], keywords: Mapping[str, Any], inherited: Mapping[Expr, Number | None], **links: Any
) -> Declared:
    """Builds a claim from the keywords, checks it, and records it.

    The ``inherited`` constants are kept where they still occur. ``links`` are fields that tie it to another claim.
    """
    keywords = {name: listed(value) if isinstance(value, Iterator) else value for name, value in keywords.items()}
    id = keywords.get("id")
    if not isinstance(id, str) or not re.fullmatch(ID_PATTERN, id):
        raise DeclarationError(
            f"{brief(id)} is not an id; start with one in quotes, of letters, digits, dots and hyphens"
        )
    frames = [frame for frame in _callers() if _is_module(frame) or not _is_of_the_engine(frame)]
    caller, module = frames[0], next(filter(_is_module, frames), frames[0])
    links["call"] = Call(build, keywords, f"{caller.f_code.co_filename}, line {caller.f_lineno}")
    try:
        _check_complete(build, keywords)
        claim = replace(build(**keywords), **links)
        if inherited:
            claim = _inheriting(claim, inherited)
        check(claim)
    except InputError as error:
        raise DeclarationError(f"{id}: {error}") from None
    if module.f_globals.get("__name__") != "__main__":
        module.f_globals.setdefault(RECORD, []).append(claim)
    return claim


def builder_of(declaring: Callable[..., Declared]) -> Callable[..., Declared]:
    """The function from which a `constructor` was made, for a caller that passes links to `declare`."""
    build: Callable[..., Declared] = inspect.unwrap(declaring)
    return build


def calling_folder() -> Path:
    """The folder of the user's file that is running. In a notebook it is the working folder."""
    caller = next(frame for frame in _callers() if not _is_of_the_engine(frame))
    return Path(caller.f_globals.get("__file__", ".")).parent


def _callers() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame and frame.f_back:
        frame = frame.f_back
        yield frame


def _is_module(frame: FrameType) -> bool:
    return frame.f_code.co_name == "<module>"


def _is_of_the_engine(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(_ENGINE)


def _check_complete(build: Callable[..., Declaration], keywords: Mapping[str, Any]) -> None:
    for name, parameter in inspect.signature(build).parameters.items():
        is_required = parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD
        if is_required and name not in keywords:
            raise DeclarationError(f"{build.__name__}(...) needs {name}=...")


def _inheriting(claim: Declared, inherited: Mapping[Expr, Number | None]) -> Declared:
    """The claim with those inherited constants that occur in it, unless it gives them values of its own."""
    inputs = [symbol for problem in claim.problems for symbol in canonical.inputs_of(*problem.roots)]
    wanted = {str(symbol) for symbol in inputs if not symbol.axes} - set(map(name_of, claim.constants))
    kept = {symbol: value for symbol, value in inherited.items() if name_of(symbol) in wanted}
    return replace(claim, constants={**kept, **claim.constants})
