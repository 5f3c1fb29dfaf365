"""What is said of a line that does not follow. A false accusation is worse than a miss, so a flag has many tests."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from auditor.logic.formulas import TRUE, Formula, lift, substitution
from auditor.tactics.base.examples import Examples
from auditor.tex.formulas.atoms import Row, latex, names_in, rows_in, split
from auditor.tex.lines.conditions import holds_for_small_values, with_a_side_condition
from auditor.tex.lines.context import Fact
from auditor.tex.lines.edits import Edit, edits_of
from auditor.tex.lines.meaning.norms import CAUCHY_SCHWARZ, TRIANGLE
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.meaning.terms import without_common_terms
from auditor.tex.lines.meaning.vocabulary import bound_by
from auditor.tex.lines.question import Question, uses_of
from auditor.tex.lines.relations import Relation, heads_in
from auditor.tex.lines.results import Decision, Status
from auditor.tex.lines.trials import is_a_range
from auditor.tex.lines.witnesses import witness
from auditor.tex.source.tokens import Unread

MOST_EDITS, MOST_EDITS_PROVED, MOST_MODELS = 120, 2, 5
MOST_SYMBOLS_READ = 12_000
"""A long line gets fewer edits, since each has to be read."""
SHARPNESS = 3
"""An edit is sharp if the line fails again when a share of it, one in this many and one, is taken back."""
NEARNESS = 10
"""A bound is all but attained if its room is less than one part in this many."""
LONGEST_SMALL_EDIT = 12
HUGE = 10**100

_GRAVE_DOUBTS = ("no end", "not understood", "are not known")
"""With one of these, a bound may look sharp only since a part of it was not read."""
_LAWS = (TRIANGLE, CAUCHY_SCHWARZ, "Bellman's equation")
_EXTREMES = (r"\max", r"\min", r"\sup", r"\inf")
_UPWARD, _DOWNWARD = ("<", r"\le"), (">", r"\ge")


def diagnosis(question: Question, read: Callable[[Row], Reading], given: Sequence[Relation]) -> Decision | None:
    """``given`` has all that the line's statement and proof assume or define."""
    line = question.line
    if not line.is_displayed or line.sign.text not in ("=", *_UPWARD, *_DOWNWARD):
        return None
    if question.goal.has_an_order:
        return _of_an_order(question)
    has_a_limit = any(atom.text.startswith(r"\lim") for row in rows_in(line.row) for atom in row)
    if has_a_limit or (line.is_hedged and line.sign.text != "=") or not question.fails_at_an_example:
        return None
    flag = _after_an_edit(question, read, given)
    if (flag or not question.goal.doubts) and (excused := with_a_side_condition(question)):
        return excused
    return None if flag and flag.status == "suspect" and holds_for_small_values(question) else flag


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


def _after_an_edit(question: Question, read: Callable[[Row], Reading], given: Sequence[Relation]) -> Decision | None:
    is_known = not (question.goal.doubts or _lacks_a_fact(question, given)) and question.has_all_that_is_given
    values = _witness(question, given) if is_known else None
    telling = (found for found in _plausible(question, read) if _is_telling(*found, question, values is not None))
    for edit, reading in islice(telling, MOST_EDITS_PROVED):
        used = question.derivation(reading)
        if used is not None and _is_evidence(edit, question.line, used, is_known=is_known):
            status: Status = "suspect" if values is None else "false"
            edited = Relation(edit.row, "obligation", is_displayed=True).tex
            return Decision(status=status, witness=values, edit=edited, uses=uses_of(used))
    return None


def _plausible(question: Question, read: Callable[[Row], Reading]) -> Iterator[tuple[Edit, Reading]]:
    """The edits after which the line holds at every example, and is still defined there."""
    known = {mention.value for mention in question.mentions}
    examples, seen = question.examples_of(question.facts), {question.goal.formula}
    edits = edits_of(question.line.row, _models(question), only_copies=_has_a_loose_unknown(question))
    most = min(MOST_EDITS, MOST_SYMBOLS_READ // len(latex(without_common_terms(question.line.row))))
    tried = islice((edit for edit in edits if _may_undo_a_slip(edit, question.line)), most)
    # An added term can make up for a wrong number or sign, but is then not what the author meant.
    for edit in sorted(tried, key=lambda edit: _number_of_signs(edit.row) > _number_of_signs(question.line.row)):
        try:
            reading = read(edit.row)
        except Unread:
            continue
        if reading.formula in seen or len(reading.doubts) > len(question.goal.doubts) or _says_nothing(edit.row):
            continue
        seen |= {reading.formula} - {TRUE}
        has_a_stranger = any(mention.name and mention.value not in known for mention in reading.mentions)
        is_a_law = reading.understood.get(reading.formula) in _LAWS
        if not has_a_stranger and (is_a_law or all(map(examples.hold, (reading.formula, *reading.needs)))):
            yield edit, reading


def _number_of_signs(row: Row) -> int:
    return sum(atom.kind == "SIGN" for atom in row)


def _models(question: Question) -> list[Row]:
    """The sides of the next links of its chain, and of its nearest facts."""
    line = question.line
    neighbours = [link for link in line.chain if abs(link.order - line.order) == 1]
    facts = [fact.source for fact in question.facts if isinstance(fact.source, Relation)]
    sides = (side for other in (*neighbours, *facts) for side in other.sides if side[1:] and side not in line.sides)
    return list(dict.fromkeys(sides))[:MOST_MODELS]


def _has_a_loose_unknown(question: Question) -> bool:
    """Whether one side alone has an unknown of which no fact speaks. No change of a number can make up for that."""
    if not question.goal.sides:
        return False
    left, right = question.goal.sides
    is_an_equation = question.line.sign.text == "="
    telling = (fact.statement for fact in question.facts if not (is_an_equation and is_a_range(fact.statement)))
    weighty = {mention.unknown for mention in question.goal.mentions if mention.arguments}
    return bool(((left.free ^ right.free) & weighty).difference(*(statement.free for statement in telling)))


def _may_undo_a_slip(edit: Edit, line: Relation) -> bool:
    """A true step often puts one name for another. So an edit may lose no name, and leave no part idle."""
    if edit.kind not in ("symbol", "copy"):
        return True
    is_idle = _has_a_name_less_itself(edit.row) or _has_an_idle_extreme(edit.row)
    return heads_in(edit.row) >= line.heads and not is_idle


def _has_a_name_less_itself(row: Row) -> bool:
    fives = (inner[place : place + 5] for inner in rows_in(row) for place in range(len(inner) - 4))
    ends = ("OPEN", "CLOSE", "SIGN", "BAR", "RELATION")
    return any(
        first == second and sign.text == "-" and before.kind in ends and after.kind in ends
        for before, first, sign, second, after in fives
    )


def _says_nothing(row: Row) -> bool:
    """Whether its sides are the same. Any step that rests on an unread fact is one edit away from that."""
    left, right = split(without_common_terms(row), "RELATION")
    return Counter(left) == Counter(right) and (left == right or not any(atom.kind == "OPEN" for atom in left))


def _has_an_idle_extreme(row: Row) -> bool:
    """Whether a maximum or a minimum binds a letter that nothing after it mentions."""
    binders = ((inner, place, atom) for inner in rows_in(row) for place, atom in enumerate(inner) if atom.sub)
    return any(
        atom.text in _EXTREMES and bound_by(atom).isdisjoint(names_in(inner[place + 1 :])) and bound_by(atom)
        for inner, place, atom in binders
    )


def _is_telling(edit: Edit, reading: Reading, question: Question, has_a_witness: bool) -> bool:
    """Any inequality holds once it is given room enough. So an edit must be about the least that would do."""
    examples = question.examples_of(question.facts)
    if reading.understood.get(reading.formula) in _LAWS:
        return True
    if question.line.sign.text == "=" or edit.kind == "direction" or has_a_witness:
        return not examples.breaks(reading.formula)
    if not (reading.sides and question.goal.sides and examples.are_several) or examples.breaks(reading.formula):
        return False
    direction = 1 if question.line.sign.text in _UPWARD else -1
    (smaller, larger), (old_smaller, old_larger) = reading.sides[::direction], question.goal.sides[::direction]
    room: Formula = larger - smaller
    is_much_longer = len(latex(edit.row)) > len(latex(question.line.row)) + LONGEST_SMALL_EDIT
    if is_much_longer and edit.kind in ("copy", "symbol"):
        return any(fact.statement is reading.formula for fact in question.facts)
    if examples.hold(room.equals(0)):
        return True
    if any(grave in doubt for doubt in question.goal.doubts for grave in _GRAVE_DOUBTS):
        return False
    cuts = (0, 1) if smaller.free and larger.free else (0,)
    is_split = any(examples.hold(smaller <= cut) and examples.hold(larger >= cut) for cut in cuts)
    is_attained = edit.kind in ("sign", "copy") and examples.breaks(NEARNESS * room >= abs(larger))
    return not is_split and (is_attained or examples.breaks(SHARPNESS * room + old_larger - old_smaller >= 0))


def _is_evidence(edit: Edit, line: Relation, used: Sequence[Fact], *, is_known: bool) -> bool:
    """Whether the facts from which an edited line follows are those that its author can have meant."""
    asserted = [fact.source for fact in used if isinstance(fact.source, Relation) and fact.is_asserted]
    if any(source in line.chain or line.is_hedged for source in asserted):
        return False
    if line.sign.text == "=":
        return all(source.sign.text == "=" for source in asserted)
    if edit.kind in ("symbol", "copy"):  # with no fact left to use, the edit has only undone the step
        telling = (fact for fact in used if not is_a_range(fact.statement))
        return set(asserted) <= set(line.reasons) and any(
            isinstance(fact.source, Relation) or fact.source in _LAWS for fact in telling
        )
    return edit.kind != "direction" or _is_turned(line, used, is_known=is_known)


def _is_turned(line: Relation, used: Sequence[Fact], *, is_known: bool) -> bool:
    """That the opposite follows is little evidence, unless the rest of its chain points the other way.

    It may be one half of an equation, or a contradiction, or only restate a fact that is itself turned.
    """
    opposite = _DOWNWARD if line.sign.text in _UPWARD else _UPWARD
    if any(link.sign.text in opposite for link in line.chain):
        return True
    sources = [fact.source for fact in used if isinstance(fact.source, Relation)]
    is_restated = any(source.heads == line.heads and len(source.row) == len(line.row) for source in sources)
    return not sources or (is_known and not is_restated and not line.is_in_an_indirect_proof)


def _lacks_a_fact(question: Question, given: Sequence[Relation]) -> bool:
    """Whether something is supposed of the line's own symbols that is unread, or was taken to be out of its scope."""
    about_it = (own for own in given if len(own.heads) > 1 and own.heads <= question.line.heads)
    return any(own not in question.readable and own.sign.text != r"\in" for own in about_it)


def _witness(question: Question, given: Sequence[Relation]) -> dict[str, str] | None:
    """Only if the statement itself brings in each symbol, and all that is supposed of them is a fact here."""
    heads, sources = question.line.heads, {fact.source for fact in question.facts}
    introduced = frozenset[str]().union(*(own.heads for own in given if not own.in_proof))
    if not heads <= introduced or any(own not in sources for own in given if own.heads & heads):
        return None
    facts = [fact.statement for fact in question.facts if not fact.is_asserted]
    mentioned = question.goal.formula.free.union(*(fact.free for fact in facts))
    return witness(question.goal.formula, facts, [own for own in question.mentions if own.unknown in mentioned])
