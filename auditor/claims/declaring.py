"""The one way in which a claim comes to be: it is built, checked, and recorded with the module that declares it."""

import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import wraps
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, ParamSpec

from auditor.claims.checks import check
from auditor.claims.claim import ID_PATTERN, Call, Claim
from auditor.errors import DeclarationError, InputError
from auditor.numbers.exact import Number, brief
from auditor.terms import canonical
from auditor.terms.expressions import Expr, name_of
from auditor.theory.conditions import listed

P = ParamSpec("P")

_DECLARED = "__claims__"
_ENGINE = f"{Path(__file__).parents[1]}{os.sep}"


def constructor(build: Callable[P, Claim]) -> Callable[P, Claim]:
    """Makes a function that builds a claim into one that declares it."""
    parameters = inspect.signature(build).parameters.values()
    positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]

    @wraps(build)
    def declaring(*arguments: P.args, **keywords: P.kwargs) -> Claim:
        if len(arguments) > len(positional):
            raise DeclarationError(
                f"{build.__name__}(...) takes its {' and '.join(positional)} first, "
                "and the rest by name, as in holds=..."
            )
        return declare(build, dict(zip(positional, arguments, strict=False)) | keywords, {})

    return declaring


def declare(
    build: Callable[..., Claim], keywords: Mapping[str, Any], inherited: Mapping[Expr, Number], **links: Any
) -> Claim:
    """``inherited`` constants are kept where they still occur. ``links`` are fields that tie it to another claim."""
    keywords = {name: listed(value) if isinstance(value, Iterator) else value for name, value in keywords.items()}
    if not isinstance(id := keywords.get("id"), str) or not re.fullmatch(ID_PATTERN, id):
        raise DeclarationError(
            f"{brief(id)} is not an id; start with one in quotes, of letters, digits, dots and hyphens"
        )
    frames = [each for each in _callers() if _is_module(each) or not each.f_code.co_filename.startswith(_ENGINE)]
    caller, module = frames[0], next(filter(_is_module, frames), frames[0])
    call = Call(build, keywords, f"{caller.f_code.co_filename}, line {caller.f_lineno}")
    try:
        _check_complete(build, keywords)
        claim = replace(build(**keywords), call=call, **links)
        check(claim := _inheriting(claim, inherited) if inherited else claim)
    except InputError as error:
        raise DeclarationError(f"{id}: {error}") from None
    if module.f_globals.get("__name__") != "__main__":
        module.f_globals.setdefault(_DECLARED, []).append(claim)
    return claim


def declared_by(module: ModuleType) -> list[Claim]:
    """Every claim that came to be while the module itself ran, whatever became of it then."""
    return list(vars(module).get(_DECLARED, []))


def calling_folder() -> Path:
    """That of the user's file which is running. In a notebook it is the working folder."""
    caller = next(each for each in _callers() if not each.f_code.co_filename.startswith(_ENGINE))
    return Path(caller.f_globals.get("__file__", ".")).parent


def _callers() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        yield frame


def _is_module(frame: FrameType) -> bool:
    return frame.f_code.co_name == "<module>"


def _check_complete(build: Callable[..., Claim], keywords: Mapping[str, Any]) -> None:
    for each in inspect.signature(build).parameters.values():
        if each.default is each.empty and each.kind is not each.VAR_KEYWORD and each.name not in keywords:
            raise DeclarationError(f"{build.__name__}(...) needs {each.name}=...")


def _inheriting(claim: Claim, inherited: Mapping[Expr, Number]) -> Claim:
    occurring = {
        str(each) for problem in claim.problems for each in canonical.inputs_of(*problem.roots) if not each.axes
    }
    replaced = set(map(name_of, claim.constants))
    kept = {symbol: value for symbol, value in inherited.items() if name_of(symbol) in occurring - replaced}
    return replace(claim, constants={**kept, **claim.constants})
