"""What a claim says, and how a counterexample breaks it. The terminal, the page and the paragraph all tell this."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from string import Formatter
from typing import Any, NamedTuple, TypeAlias

from auditor.judge.description import Assertion, Description
from auditor.judge.details import Example
from auditor.judge.finding import Finding
from auditor.judge.typeset import Grid, Part, Typeset
from auditor.plurals import number_of
from auditor.report.kinds import WORDINGS

# In the terminal, a longer cell does not widen its column.
WIDEST_COLUMN = 60

_TIES = {"random": "at random", "first": "to the first action", "last": "to the last action"}
# By whether the history was sampled.
_ORIGINS = {
    True: "It was sampled from a plain run.",
    False: "It was constructed, not sampled, and has positive probability.",
    None: "It has positive probability. Its file does not say whether it was sampled or constructed.",
}


class Prose(NamedTuple):
    """A paragraph of words and formulas."""

    parts: list[Part]


class Display(NamedTuple):
    """A formula on a line of its own. ``number`` is its place among the parts of an event."""

    parts: list[Part]
    number: int | None = None


Block: TypeAlias = Prose | Display | Grid


def prose(*parts: Part) -> Prose:
    return Prose([part for part in parts if part])


def plain(parts: Iterable[Part]) -> str:
    """Give words and formulas as plain text."""
    return "".join(part.text if isinstance(part, Typeset) else str(part) for part in parts)


def joined(items: Iterable[Any], between: str = ", ", last: str | None = None) -> list[Any]:
    """Put a separator between the items, and another before the ``last`` one. An item may be a list of parts.

    >>> plain(joined(["a", ["b", "c"], "d"], ", ", " and "))
    'a, bc and d'
    """
    items = list(items)
    parts: list[Any] = []
    for number, item in enumerate(items, 1):
        if number > 1:
            parts.append(last if last and number == len(items) else between)
        parts += item if isinstance(item, list) else [item]
    return parts


def as_lines(blocks: Iterable[Block]) -> Iterator[str]:
    """Set blocks for the terminal."""
    for block in blocks:
        if isinstance(block, Prose):
            yield plain(block.parts)
        elif isinstance(block, Display):
            yield f"  {plain(block.parts)}"
        else:
            yield str(block.caption)
            yield from _aligned(block)


def _aligned(grid: Grid) -> Iterator[str]:
    rows = [[plain([cell]) for cell in row] for row in (grid.head, *grid.rows)]
    for row, depth in zip(rows[1:], grid.depths, strict=False):
        row[1] = "  " * depth + row[1]
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()


# The claim.


def statement(claim: Description, kind: str) -> Iterator[Block]:
    """Tell what a claim states, what it assumes, and what its own names stand for."""
    if not claim.statements:
        return
    if opening := _opening(claim, kind):
        yield prose(*opening)
    for assertion in claim.statements:
        yield Display(_asserted(assertion))
    if claim.assumptions:
        yield prose("Assuming ", *joined(map(_asserted, claim.assumptions), "; "), ".")
    if claim.definitions:
        yield prose("Here ", *joined(claim.definitions, "; "), ".")


def setting(claim: Description) -> Iterator[Block]:
    """Tell of the agent and the event, which many claims share."""
    for name, bonus in zip(claim.agents, claim.bonuses, strict=False):
        yield prose(f"The bonus of {name} is ", bonus, ".")
    if claim.event_parts:
        yield prose(f"The event “{claim.event}” is that these have held in every episode so far:")
    for number, assertion in enumerate(claim.event_parts, 1):
        yield Display(_asserted(assertion), number)
    if claim.setting:
        yield prose("Here ", *joined(claim.setting, "; "), ".")


def alteration(claim: Description) -> list[Part]:
    """Tell how a claim was altered, as in "with c = 3 in place of 4"."""
    assert claim.altered
    changes: list[list[Part]] = []
    for name, old, new in claim.altered.values:
        equation = Typeset(text=f"{name} = {new}", latex=f"{Typeset.named(name).latex} = {new}")
        changes.append(["with ", equation] if old is None else ["with ", equation, f" in place of {old}"])
    changes += (["without the premise ", premise] for premise in claim.altered.dropped)
    return joined(changes, ", ", " and ")


def _asserted(assertion: Assertion) -> list[Part]:
    return [assertion.holds, " wherever ", *joined(assertion.given)] if assertion.given else [assertion.holds]


def _opening(claim: Description, kind: str) -> list[Part]:
    """Tell for which agents, on which event and in what sense the formulas are to hold."""
    clauses = []
    if len(claim.agents) > 2:
        clauses.append(f"for each of {', '.join(claim.agents)}")
    elif claim.agents:
        clauses.append(f"for {' and '.join(claim.agents)}")
    if claim.event:
        clauses.append(f"on the event “{claim.event}”")
    quantified = _filled(WORDINGS[kind].quantified, claim.allowance or Typeset(text="0", latex="0"))
    parts = joined([*clauses, quantified] if quantified else clauses)
    return [_capitalised(plain(parts[:1])), *parts[1:], ":"] if parts else []


def _filled(template: str, allowance: Typeset) -> list[Part]:
    if re.search(r" [-+] ", allowance.text):
        confidence = Typeset(text=f"1 - ({allowance.text})", latex=rf"1 - \left({allowance.latex}\right)")
    else:
        confidence = Typeset(text=f"1 - {allowance.text}", latex=f"1 - {allowance.latex}")
    formulas = {"allowance": allowance, "confidence": confidence}
    parts: list[Part] = []
    for words, gap, _, _ in Formatter().parse(template):
        parts += [words, formulas[gap]] if gap else [words]
    return parts


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


# The counterexample.


def counterexample(finding: Finding) -> Iterator[Block]:
    """Tell the example of a finding, if it has one."""
    if finding.example:
        is_one_run = finding.verdict != "refuted" and bool(finding.example.violation.chance)
        yield from told(finding.example, finding.kind, has_event=bool(finding.claim.event), is_one_run=is_one_run)


def told(example: Example, kind: str, *, has_event: bool, is_one_run: bool) -> Iterator[Block]:
    """Tell a case, and how the claim fails in it. ``is_one_run`` says that its history is one of many that failed."""
    if example.given or example.values:
        yield prose("Take ", *joined(example.given or [example.values]), ".")
    if example.lists_a_distribution:
        yield prose("Each list has an entry for each outcome, and ", Typeset.named("p"), " has their chances.")
    if example.has_unlisted_zeros:
        yield prose("Every other entry is 0.")
    yield from example.model
    if example.history:
        yield prose(_history(example, has_event=has_event, is_one_run=is_one_run))
        yield example.history
    elif example.ties:
        yield prose(f"Run {example.agent}, with ties going {_TIES[example.ties]}.")
    yield from example.tables
    yield from _failure(example, kind)
    if example.omitted:
        omitted = ", ".join(map(str, example.omitted))
        yield prose(f"Too long to show here: {omitted}. The counterexample's file has the whole case.")


def _history(example: Example, *, has_event: bool, is_one_run: bool) -> str:
    history = f"this history of {number_of(example.episodes or 0, 'episode')}."
    if example.ties:
        sentences = [
            f"One run that fails has {history}" if is_one_run else f"Take {history}",
            _ORIGINS[example.is_sampled],
            f"Every action is that of {example.agent}, with ties going {_TIES[example.ties]}.",
        ]
        if has_event:
            sentences.append("It stays inside the event.")
    else:
        sentences = [f"Take {history}", "It was constructed, since the statement allows any actions."]
    return " ".join([*sentences, str(example.order)]).strip()


def _failure(example: Example, kind: str) -> Iterator[Block]:
    violation = example.violation
    left, right = with_decimal(violation.left_value), with_decimal(violation.right_value)
    if WORDINGS[kind].exceeds_the_allowance:
        yield prose(f"Then {violation.left} is {left}, which is above the allowance of {right}.")
        return
    subject = f"At {violation.place}, the statement" if violation.place else "The statement"
    claimed = example.claimed or f"{violation.left} {violation.comparison} {violation.right}"
    if example.is_of_a_comparison:
        yield prose(f"{subject} needs ", claimed, f". But the left side is {left}, and the right side is {right}.")
    else:
        yield prose(f"{subject} needs ", claimed, ", which is false.")
    depths = [term.depth for term in example.terms]
    if any(depths):
        sides = iter(("left", "right"))
        rows: list[list[Part]] = [
            ["" if term.depth else next(sides), term.formula, term.value] for term in example.terms
        ]
        yield Grid(caption="The value of each term.", head=["side", "term", "value"], rows=rows, depths=depths)
    if violation.chance:
        yield prose(f"{_capitalised(violation.chance)}.")


def with_decimal(value: str) -> str:
    """Add the decimal to a fraction, since two sides are hard to compare when one is a long fraction.

    >>> with_decimal("625/4"), with_decimal("2/3"), with_decimal("1/2")
    ('625/4 = 156.25', '2/3 (about 0.666667)', '1/2')
    """
    if not re.fullmatch(r"-?\d{1,200}/[1-9]\d{0,200}", value) or value == "1/2":
        return value
    short = f"{float(Fraction(value)):.6g}"
    return f"{value} = {short}" if Fraction(short) == Fraction(value) else f"{value} (about {short})"
