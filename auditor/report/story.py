"""What a claim says, and how a counterexample breaks it. The terminal, the page and the paragraph all tell this."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from auditor.judge.description import Assertion, Description
from auditor.judge.details import Example
from auditor.judge.finding import Finding
from auditor.judge.typeset import Grid, Part, Typeset
from auditor.notes import note
from auditor.plurals import number_of


class Prose(NamedTuple):
    parts: list[Part]


class Display(NamedTuple):
    """A formula on a line of its own. ``number`` is its place among the parts of an event."""

    parts: list[Part]
    number: int | None = None


Block: TypeAlias = Prose | Display | Grid

_TIES = {"random": "at random", "first": "to the first action", "last": "to the last action"}
_ORIGINS = {
    True: "It was sampled from a plain run.",
    False: "It was constructed, not sampled, and has positive probability.",
    None: "It has positive probability. Its file does not say whether it was sampled or constructed.",
}


def prose(*parts: Part) -> Prose:
    return Prose([each for each in parts if each])


def plain(parts: Iterable[Part]) -> str:
    return "".join(each if isinstance(each, str) else each.text for each in parts)


def joined(items: Iterable[Sequence[Part]], between: str = ", ", last: str | None = None) -> list[Part]:
    *others, final = [*items] or [[]]
    separators = [*[between] * (len(others) - 1), last or between]
    return [*(part for item, sign in zip(others, separators, strict=False) for part in (*item, sign)), *final]


def statement(claim: Description, kind: str) -> Iterator[Block]:
    if not claim.statements:
        return
    yield from [prose(*opening)] if (opening := _opening(claim, kind)) else []
    yield from (Display(_asserted(each)) for each in claim.statements)
    if claim.assumptions:
        yield prose("Assuming ", *joined(map(_asserted, claim.assumptions), "; "), ".")
    if claim.definitions:
        yield prose("Here ", *joined(([each] for each in claim.definitions), "; "), ".")


def setting(claim: Description) -> Iterator[Block]:
    """The agent and the event, which many claims share."""
    for name, bonus in zip(claim.agents, claim.bonuses, strict=False):
        yield prose(f"The bonus of {name} is ", bonus, ".")
    if claim.event_parts:
        yield prose(f"The event “{claim.event}” is that these have held in every episode so far:")
        yield from (Display(_asserted(each), number) for number, each in enumerate(claim.event_parts, 1))
    if claim.setting:
        yield prose("Here ", *joined(([each] for each in claim.setting), "; "), ".")


def _asserted(assertion: Assertion) -> list[Part]:
    given = joined([each] for each in assertion.given)
    return [assertion.holds, *([" wherever ", *given] if given else [])]


def _opening(claim: Description, kind: str) -> list[Part]:
    """How the formulas are quantified."""
    agents = f"for {' and '.join(claim.agents) if len(claim.agents) < 3 else 'each of ' + ', '.join(claim.agents)}"
    scope = ", ".join([*[agents] * bool(claim.agents), *[f"on the event “{claim.event}”"] * bool(claim.event)])
    scope = scope and f"{scope[0].upper()}{scope[1:]}, "
    allowance = claim.allowance or Typeset(text="0", latex="0")
    is_sum = re.search(r" [-+] ", allowance.text)
    rest = Typeset(
        text=f"1 - ({allowance.text})" if is_sum else f"1 - {allowance.text}",
        latex=rf"1 - \left({allowance.latex}\right)" if is_sum else f"1 - {allowance.latex}",
    )
    openings: dict[str, list[Part]] = {
        "concentration": [
            "With probability at least ",
            rest,
            " over independent samples, at every sample size at once:",
        ],
        "high_probability": [f"{scope}with probability at least ", rest, ", in every episode at once:"],
        "observation": [f"{scope}with probability more than ", allowance, ", this fails in some episode:"],
        "invariant": [f"{scope}in every episode:"],
        "in_expectation": [f"{scope}after every episode:"],
        "sequence": ["For any MDP and any actions, in every episode:"],
        "structural": ["For any MDP:"],
    }
    first, *others = openings.get(kind) or [scope and f"{scope[:-2]}:"]
    return [f"{first[0].upper()}{first[1:]}", *others] if isinstance(first, str) and first else []


def alteration(claim: Description) -> list[Part]:
    """Such as "with c = 3 in place of 4"."""
    assert claim.altered
    values: list[list[Part]] = [
        ["with ", _equation(name, new), f" in place of {old}" * (old is not None)]
        for name, old, new in claim.altered.values
    ]
    dropped: list[list[Part]] = [["without the premise ", each] for each in claim.altered.dropped]
    return joined([*values, *dropped], ", ", " and ")


def _equation(name: str, value: str) -> Typeset:
    return Typeset(text=f"{name} = {value}", latex=f"{Typeset.named(name).latex} = {value}")


def counterexample(finding: Finding) -> Iterator[Block]:
    if finding.example:
        is_one_run = finding.verdict != "refuted" and bool(finding.example.violation.chance)
        yield from told(finding.example, finding.kind, has_event=bool(finding.claim.event), is_one_run=is_one_run)


def told(example: Example, kind: str, *, has_event: bool, is_one_run: bool) -> Iterator[Block]:
    """``is_one_run`` says that the history is one of many that were counted."""
    if example.given or example.values:
        yield prose("Take ", *(joined([each] for each in example.given) or [example.values]), ".")
    if any(each.text.startswith("p = (") for each in example.given) and not example.model:
        yield prose("Each list has an entry for each outcome, and ", Typeset.named("p"), " has their chances.")
    if "every other entry 0" in example.values and example.given:
        yield prose("Every other entry is 0.")
    yield from example.model
    if example.history:
        yield prose(_history(example, has_event, is_one_run))
        yield example.history
    elif example.ties:
        yield prose(f"Run {example.agent}, with ties going {_TIES[example.ties]}.")
    yield from example.tables
    yield from _failure(example, kind)
    if example.omitted:
        yield prose(f"Too long to show here: {', '.join(example.omitted)}. The witness's file has the whole case.")


def _history(example: Example, has_event: bool, is_one_run: bool) -> str:
    length = number_of(example.episodes or 0, "episode")
    if not example.ties:
        origin = "It was constructed, since the statement allows any actions."
        return f"Take this history of {length}. {origin} {example.order}".strip()
    which = "One run that fails has" if is_one_run else "Take"
    inside = " It stays inside the event." * has_event
    own = f"Every action is that of {example.agent}, with ties going {_TIES[example.ties]}."
    return f"{which} this history of {length}. {_ORIGINS[example.is_sampled]} {own}{inside} {example.order}".strip()


def _failure(example: Example, kind: str) -> Iterator[Block]:
    violation = example.violation
    left, right = map(with_decimal, (violation.left_value, violation.right_value))
    if kind == "concentration":
        yield prose(f"Then {violation.left} is {left}, which is above the allowance of {right}.")
        return
    where = f"At {violation.place}, the statement" if violation.place else "The statement"
    claimed = example.claimed or f"{violation.left} {violation.comparison} {violation.right}"
    if violation.left.startswith("1{not ("):
        yield prose(f"{where} needs ", claimed, ", which is false.")
    else:
        yield prose(f"{where} needs ", claimed, f". But the left side is {left}, and the right side is {right}.")
    if any(each.depth for each in example.terms):
        sides = iter(("left", "right"))
        rows: list[list[Part]] = [
            ["" if each.depth else next(sides), each.formula, each.value] for each in example.terms
        ]
        yield Grid(
            caption=note("table.terms"),
            head=["side", "term", "value"],
            rows=rows,
            depths=[e.depth for e in example.terms],
        )
    if violation.chance:
        yield prose(f"{violation.chance[0].upper()}{violation.chance[1:]}.")


def with_decimal(value: str) -> str:
    """Two sides are hard to compare when one is a long fraction.

    >>> with_decimal("625/4"), with_decimal("2/3"), with_decimal("1/2")
    ('625/4 = 156.25', '2/3 (about 0.666667)', '1/2')
    """
    if not re.fullmatch(r"-?\d{1,200}/[1-9]\d{0,200}", value) or value == "1/2":
        return value
    short = f"{float(Fraction(value)):.6g}"
    return f"{value} = {short}" if Fraction(short) == Fraction(value) else f"{value} (about {short})"


def as_lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if not isinstance(block, Grid):
            yield "  " * isinstance(block, Display) + plain(block.parts)
            continue
        rows = [[plain([cell]) for cell in row] for row in (block.head, *block.rows)]
        for row, depth in zip(rows[1:], block.depths, strict=False):
            row[1] = "  " * depth + row[1]
        widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
        yield str(block.caption)
        yield from ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
