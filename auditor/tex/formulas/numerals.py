"""Numbers that are written with more than digits and a point, such as 10,000 or 5%."""

import re
from collections.abc import Sequence

from auditor.tex.source.tokens import Token, Unread, tokens_of

_WRITTEN = re.compile(
    r"(?<![\d.^_])(?:(?P<grouped>\d+(?:\{,\}\d+)+)|(?P<bare>[1-9]\d{0,2}(?:,\d{3})+)(?!\d)"
    r"|(?P<share>\d*\.?\d+)[ ~]?%|(?P<scientific>\d*\.?\d+[eE][-+]?\d+))"
    r"|(?P<script>[\^_]\d\d+)"
)
_AS_ONE_LETTER = {r"\%": "%", r"\,": "~", r"\{": "(", r"\}": ")", r"\langle": "(", r"\rangle": ")"}


def with_plain_numbers(formula: Sequence[Token]) -> list[Token]:
    """Each such number is rewritten. One that could mean two things is an error."""
    text = "".join(_AS_ONE_LETTER.get(token.text, token.text if len(token.text) == 1 else "?") for token in formula)
    found, done = list[Token](), 0
    for written in _WRITTEN.finditer(text):
        at = formula[written.start()]
        if plain := _rewritten(written, at):
            found += [*formula[done : written.start()], *tokens_of(plain, at)]
            done = written.end()
    return [*found, *formula[done:]]


def _rewritten(written: re.Match[str], at: Token) -> str | None:
    """None for the members of a list, as in [0,100]."""
    number = written[0]
    if written["share"]:
        return rf"({written['share']}/100)"
    if written["script"]:
        raise _two_readings(
            at, number, f"{number[0]}{{{number[1:]}}}", f"{number[0]}{{{number[1]}}} \\cdot {number[2:]}"
        )
    if written["scientific"]:
        digits, power = re.split("[eE]", number)
        raise _two_readings(at, number, rf"{digits} \cdot 10^{{{power}}}", rf"{digits} \cdot e {power}")
    first, *groups = re.findall(r"\d+", number)
    if written["bare"] and _is_in_a_list(written):
        if _has_spaced_commas(written):
            raise _two_readings(at, number, first + "".join(groups), ", ".join([first, *groups]))
        return None
    may_be_thousands = first[0] != "0" and len(first) <= 3 and all(len(group) == 3 for group in groups)
    if may_be_thousands and (len(groups) > 1 or groups == ["000"]):
        return "".join([first, *groups])
    if may_be_thousands or len(groups) > 1:
        raise _two_readings(at, number, first + "".join(groups), f"{first}.{''.join(groups)}")
    return f"{first}.{groups[0]}"


def _is_in_a_list(written: re.Match[str]) -> bool:
    """Whether it stands in brackets, or in a subscript. No member of a list is written 000."""
    before = written.string[: written.start()]
    is_bracketed = len(re.findall(r"[(\[]", before)) > len(re.findall(r"[)\]]", before))
    is_listed = is_bracketed or before.endswith(("_{", ",")) or written.string[written.end() :].startswith(",?")
    return is_listed and not re.fullmatch(r"\d+,000", written[0])


def _has_spaced_commas(written: re.Match[str]) -> bool:
    return written.string[: written.start()].endswith(", ") or written.string[written.end() :].startswith(", ")


def _two_readings(at: Token, number: str, *readings: str) -> Unread:
    return Unread(at, f"`{number}` has two readings; write {' or '.join(readings)}")
