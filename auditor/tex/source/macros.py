"""Macros: the commands that define one, and what a call is replaced by."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from auditor.tex.source.tokens import SPACE, Stream, Token, options_in, spelled, stream_of, tokens_of

NO_VALUE, TRUE, FALSE = "-NoValue-", r"\BooleanTrue", r"\BooleanFalse"


class Parameter(NamedTuple):
    """``tokens`` are its default, or else what it ends with or is."""

    kind: Literal["required", "optional", "star", "delimited", "literal"]
    tokens: tuple[Token, ...] = ()


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: tuple[Token, ...]

    @cached_property
    def internals(self) -> set[str]:
        """The commands of LaTeX's own machinery that it calls."""
        return {each.text for each in self.body if "@" in each.text[1:] and each.text != r"\@"}

    def called(self, call: Token, stream: Stream) -> list[Token]:
        arguments = [found for each in self.parameters if (found := _argument(each, call, stream)) is not None]
        depth, body = call.depth + 1, iter(self.body)
        result: list[Token] = []
        for token in body:
            if token.text == "#" and (token := next(body, token)).text.isdecimal():
                given = arguments[int(token.text) - 1] if 0 < int(token.text) <= len(arguments) else ()
                result += (Token(each.text, each.file, each.offset, depth, each.frozen) for each in given)
            else:
                result.append(Token(token.text, call.file, call.offset, depth, token.frozen))
        return result


def _argument(parameter: Parameter, call: Token, stream: Stream) -> Sequence[Token] | None:
    texts = [each.text for each in parameter.tokens]
    match parameter.kind:
        case "required":
            return stream.argument()
        case "optional":
            return list(map(call.but, texts)) if (given := stream.optional()) is None else given
        case "star":
            return [call.but(TRUE if stream.takes("*") else FALSE)]
        case "delimited":
            return stream.until(call, *texts)
    for text in texts:
        stream.takes(text)
    return None


Definitions = Iterator[tuple[str, Macro]]


def _command(stream: Stream, _: Token) -> Definitions:
    stream.takes("*")
    yield stream.name(), Macro(_counted(stream), tuple(stream.argument()))


def _environment(stream: Stream, _: Token) -> Definitions:
    stream.takes("*")
    yield from _both_ends(stream.name(), _counted(stream), stream)


def _document_command(stream: Stream, at: Token) -> Definitions:
    name, parameters, body = stream.name(), _specified(stream.argument(), at), stream.argument()
    if parameters is not None:
        yield name, Macro(parameters, tuple(body))


def _document_environment(stream: Stream, at: Token) -> Definitions:
    yield from _both_ends(stream.name(), _specified(stream.argument(), at) or (), stream)


def _whole_environment(stream: Stream, _: Token) -> Definitions:
    r"""One that has its content at \BODY, or else drops it."""
    name, parameters, body = stream.name(), _counted(stream), tuple(stream.argument())
    middle = next((place for place, each in enumerate(body) if each.text == r"\BODY"), None)
    if middle is None:
        yield rf"\begin{{{name}}}", Macro((), tuple(tokens_of(rf"\@skipto{{{name}}}", _)))
    else:
        yield rf"\begin{{{name}}}", Macro(parameters, body[:middle])
        yield rf"\end{{{name}}}", Macro((), body[middle + 1 :])


def _both_ends(name: str, parameters: tuple[Parameter, ...], stream: Stream) -> Definitions:
    opening, closing = stream.argument(), stream.argument()
    yield rf"\begin{{{name}}}", Macro(parameters, tuple(opening))
    yield rf"\end{{{name}}}", Macro((), tuple(closing))


def _plain(stream: Stream, at: Token) -> Definitions:
    name, pattern = stream.take_one(), stream.until(at, "{")
    body = stream.until(at.but("{"), "}")
    parameters, rest = [Parameter("literal")], iter(pattern)
    for token in rest:
        if token.text == "#" and next(rest, None):
            parameters.append(Parameter("required"))
        else:
            kind, tokens = parameters[-1]
            parameters[-1] = Parameter("delimited" if kind == "required" else kind, (*tokens, token))
    if name:
        yield name.text, Macro(tuple(parameters), tuple(body))


def _operator(stream: Stream, at: Token) -> Definitions:
    stream.takes("*")
    yield stream.name(), Macro((), (*tokens_of(r"\operatorname{", at), *stream.argument(), at.but("}")))


def _delimiters(stream: Stream, at: Token) -> Definitions:
    name, count = stream.name(), len(_counted(stream)) if at.text.endswith("X") else 1
    left, right = spelled(stream.argument()), spelled(stream.argument())
    inside = spelled(stream.argument()) if at.text.endswith("X") else "#1"
    for number in range(count, 0, -1):  # the star and the size come first
        inside = inside.replace(f"#{number}", f"#{number + 2}")
    parameters = (Parameter("star"), Parameter("optional"), *[Parameter("required")] * count)
    yield name, Macro(parameters, tuple(tokens_of(rf"\left {left} {inside} \right {right}", at)))


def _glossary_entry(stream: Stream, _: Token) -> Definitions:
    r"""What \gls prints for an entry, unless that depends on whether it is the first use."""
    key, fields = stream.name(), options_in(stream.argument())
    if "first" not in fields and (printed := fields.get("text") or fields.get("name")):
        yield rf"\gls@{key}", Macro((), tuple(printed))


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    count = spelled(stream.optional() or []).strip()
    parameters = [Parameter("required")] * (int(count[0]) if count.isdecimal() else 0)
    if (default := stream.optional()) is not None:
        parameters[:1] = [Parameter("optional", tuple(default))]
    return tuple(parameters)


def _specified(specification: list[Token], at: Token) -> tuple[Parameter, ...] | None:
    """From the letters of xparse. None if one of them is not known here."""
    stream, parameters = stream_of([each for each in specification if each.text not in (SPACE, "+", "!")]), []
    while letter := stream.take_one():
        if letter.text not in "msoO":
            return None
        default = stream.argument() if letter.text == "O" else [at.but(NO_VALUE)]
        plain = {"m": Parameter("required"), "s": Parameter("star")}
        parameters.append(plain.get(letter.text, Parameter("optional", tuple(default))))
    return tuple(parameters)


_VERBS = ("New", "Renew", "Provide", "Declare")
DEFINERS: dict[str, Callable[[Stream, Token], Definitions]] = {
    **dict.fromkeys(r"\newcommand \renewcommand \providecommand \DeclareRobustCommand \newrobustcmd".split(), _command),
    **dict.fromkeys(r"\def \gdef \edef \xdef".split(), _plain),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **dict.fromkeys((r"\NewEnviron", r"\RenewEnviron"), _whole_environment),
    **dict.fromkeys((rf"\{verb}DocumentCommand" for verb in _VERBS), _document_command),
    **dict.fromkeys((rf"\{verb}DocumentEnvironment" for verb in _VERBS), _document_environment),
    **dict.fromkeys((r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"), _delimiters),
    r"\DeclareMathOperator": _operator,
    r"\newglossaryentry": _glossary_entry,
}
