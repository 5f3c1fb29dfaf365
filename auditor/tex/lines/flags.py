"""What is said of a line that does not follow. A false accusation is worse than a miss, so a flag has many tests."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from auditor.logic.formulas import TRUE, constant, lift, substitution, summands
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.examples import Examples
from auditor.tactics.base.polynomials import RELATIONS
from auditor.tex.formulas.atoms import Row, latex, split
from auditor.tex.lines.context import Fact
from auditor.tex.lines.edits import Edit, edits_of
from auditor.tex.lines.meaning.reader import Mention, throughout
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.question import FEW_POINTS, SMALL_EFFORT, Question, breaks, derived_from, examples_of, uses_of
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.results import Decision, Status
from auditor.tex.lines.witnesses import witness
from auditor.tex.source.tokens import Unread

MOST_EDITS, MOST_EDITS_PROVED = 200, 3
FEWEST_EXAMPLES = 4
MOST_NEEDS = 2
HUGE = 10**100

_SIZES = (*"HKSATNLndtk", r"\iota")


def diagnosis(question: Question, read: Callable[[Row], Reading], given: Sequence[Relation]) -> Decision | None:
    """``given`` has all that the line's statement and proof assume or define."""
    if not question.line.is_displayed:
        return None
    if question.goal.has_an_order:
        return _of_an_order(question)
    is_doubtful = question.goal.doubts or question.line.is_hedged or _lacks_a_fact(question, given)
    if (is_doubtful and question.line.sign.text != "=") or not question.fails_at_an_example:
        return None
    needs_an_identity = bool(is_doubtful) or not question.has_all_that_is_given
    return _with_a_side_condition(question) or _after_an_edit(question, read, given, needs_an_identity)


def _of_an_order(question: Question) -> Decision | None:
    """If the line has one symbol, and that is a time, then nothing else that the paper says can save it."""
    line, values = question.line, [mention.value for mention in question.goal.mentions]
    if len(values) != 1 or line.heads.isdisjoint("TKn") or line.is_hedged or r"\tilde" in line.tex:
        return None
    if not Examples(()).refute((), substitution({values[0]: lift(HUGE)})(question.goal.formula)):
        return None
    left = line.sides[0]
    growth = left[1:] if left[0].kind == "NUMBER" and left[1:] else left
    return Decision(status="suspect", edit=f"{latex(left)} = O({latex(growth)})")


def _with_a_side_condition(question: Question) -> Decision | None:
    """If a plain bound would do, the line is not accused, whether or not it can then be proved."""
    goal, bounds = question.goal.formula, list(_bounds(question.goal))
    strongest = [*bounds[0], *bounds[-1]] if bounds else []
    if not bounds or breaks([*question.facts, *strongest], goal):
        return None
    for bound in bounds:
        facts = [*question.facts, *bound]
        if examples_of(facts, FEW_POINTS).count and not (breaks(facts, goal) or examples_of(facts).refute((), goal)):
            used = derived_from(facts, goal, SMALL_EFFORT) or []
            needed = dict.fromkeys(str(fact.source) for fact in used if fact in bound)
            is_the_line_itself = any(fact.statement is goal for fact in bound)
            is_doubtful = question.goal.doubts or question.goal.vectors
            if is_the_line_itself or is_doubtful or not 0 < len(needed) <= MOST_NEEDS:
                return Decision(status="open")
            others = [fact for fact in used if fact not in bound]
            return Decision(status="needs", needs=", ".join(needed), uses=uses_of(others))
    return None


def _bounds(goal: Reading) -> Iterator[list[Fact]]:
    """That every unknown is at least 0, and then that every size is at least 1, 2 or 3."""
    named = {mention: mention.name for mention in goal.mentions if mention.name}
    sizes = [mention for mention, name in named.items() if mention.value.sort == INTEGER or name.letter in _SIZES]

    def at_least(mentions: Sequence[Mention], least: int) -> list[Fact]:
        return [
            Fact(throughout(own.ranges, own.value >= least), rf"{named[own].latex} \ge {least}") for own in mentions
        ]

    if goal.formula.op != "zero":
        yield at_least(list(named), 0)
        yield from (at_least(sizes, least) for least in (1, 2, 3) if sizes)


def _after_an_edit(
    question: Question, read: Callable[[Row], Reading], given: Sequence[Relation], needs_an_identity: bool
) -> Decision | None:
    """Where something of the line is not known, only an edit that makes its two sides equal is evidence."""
    if not question.goal.sides:
        return None
    examples = examples_of(question.facts)
    plausible = [
        (edit, reading)
        for edit, reading in _plausible(question, read)
        if not ((needs_an_identity or edit.kind == "symbol") and _has_slack(reading, examples))
    ]
    # An edit that leaves no slack is the likeliest, and then one that turns the line round.
    plausible.sort(key=lambda found: (_has_slack(found[1], examples), found[0].kind != "direction"))
    for edit, reading in plausible[:MOST_EDITS_PROVED]:
        used = question.derivation(reading)
        if used is not None and _is_evidence(edit, reading, used, question):
            values = None if needs_an_identity else _witness(question, given)
            status: Status = "suspect" if values is None else "false"
            edited = Relation(edit.row, "obligation", is_displayed=True).tex
            return Decision(status=status, witness=values, edit=edited, uses=uses_of(used))
    return None


def _is_evidence(edit: Edit, reading: Reading, used: Sequence[Fact], question: Question) -> bool:
    """Not if it turns the line round by another, which may itself be turned, or only adds room to a bare line."""
    if edit.kind == "direction":
        return not any(fact.is_asserted for fact in used)
    (left, right), (old_left, old_right) = reading.sides, question.goal.sides
    only_adds = constant(left - right - old_left + old_right) is not None and bool((left - right).free)
    is_bare = all(isinstance(fact.source, str) and fact.statement.op in RELATIONS for fact in used)
    return not (only_adds and is_bare and _has_slack(reading, examples_of(question.facts)))


def _has_slack(reading: Reading, examples: Examples) -> bool:
    left, right = reading.sides
    return examples.refute((), left.equals(right))


def _lacks_a_fact(question: Question, given: Sequence[Relation]) -> bool:
    """Whether something is supposed of the line's own symbols that is unread, or was taken to be out of its scope."""
    about_it = (own for own in given if len(own.heads) > 1 and own.heads <= question.line.heads)
    return any(own not in question.readable and own.sign.text != r"\in" for own in about_it)


def _plausible(question: Question, read: Callable[[Row], Reading]) -> Iterator[tuple[Edit, Reading]]:
    """The edits after which the line holds at every example, and is still defined there."""
    known = {mention.value for mention in question.mentions}
    few, examples = examples_of(question.facts, FEW_POINTS), examples_of(question.facts)
    seen = {question.goal.formula}
    for edit in islice(edits_of(question.line.row), MOST_EDITS):
        try:
            reading = read(edit.row)
        except Unread:
            continue
        left, right = split(edit.row, "RELATION")
        if left == right or reading.formula in seen or len(reading.doubts) != len(question.goal.doubts):
            continue
        seen |= {reading.formula} - {TRUE}
        has_a_stranger = any(mention.value not in known for mention in reading.mentions)
        if has_a_stranger or few.refute((), reading.formula) or examples.count < FEWEST_EXAMPLES:
            continue
        holds = not any(examples.refute((), part) for part in (reading.formula, *reading.needs))
        if holds and not _is_cheap(edit, reading, examples):
            yield edit, reading


def _is_cheap(edit: Edit, reading: Reading, examples: Examples) -> bool:
    """Whether an edit makes an inequality true by the signs of its sides alone, or by a sign that leaves slack."""
    sign = Relation(edit.row, "obligation", is_displayed=True).sign.text
    if sign == "=" or not reading.sides:
        return not reading.sides
    left, right = reading.sides
    smaller, larger = (left, right) if sign in ("<", r"\le") else (right, left)
    has_slack = _has_slack(reading, examples)
    is_split_by_zero = not examples.refute((), smaller <= 0) and not examples.refute((), larger >= 0)
    terms = (monomial * times for monomial, times in summands(larger - smaller))
    only_adds = has_slack and edit.kind != "direction" and not any(examples.refute((), term >= 0) for term in terms)
    return is_split_by_zero or only_adds or (edit.kind == "sign" and has_slack)


def _witness(question: Question, given: Sequence[Relation]) -> dict[str, str] | None:
    """Only if the statement itself brings in each symbol, and all that is supposed of them is a fact here."""
    heads, sources = question.line.heads, {fact.source for fact in question.facts}
    introduced = frozenset[str]().union(*(own.heads for own in given if not own.in_proof))
    if not heads <= introduced or any(own not in sources for own in given if own.heads & heads):
        return None
    facts = [fact.statement for fact in question.facts if not fact.is_asserted]
    mentioned = question.goal.formula.free.union(*(fact.free for fact in facts))
    return witness(question.goal.formula, facts, [own for own in question.mentions if own.unknown in mentioned])
