"""Words that keep a premise from holding as it stands: "on average", "for most t", "the event that".

To assume such a formula would prove less than the paper says. So it is left out, and listed.
"""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from auditor.tex.formulas.atoms import names_in
from auditor.tex.formulas.binders import free_names
from auditor.tex.statements.natures import BEING
from auditor.tex.statements.pieces import Piece
from auditor.tex.statements.sentences import CONDITIONALS, CUES, IMPERATIVES, NARROWING, Clause, Sentence

_PLACING = set("on in at over within along during throughout".split())
_QUALIFYING = set(
    "with_probability from until till once after before while up outside beyond among instead rather versus "
    "cases average approximately roughly mostly often sometimes typically "
    "drop dropping remove relax replace".split()
)
_CONCLUDING = ("so", "hence", "thus", "therefore", "note", "i.e.", "in_particular")
# After a word of `_PLACING`, these narrow nothing.
_EVERYWHERE = set(
    "all any each every addition fact general this what least most lemma theorem corollary proposition algorithm "
    "equation section definition assumption assumptions simplicity brevity".split()
)
_OF_A_WHOLE_RANGE = set(
    "all any each every and , the an a fixed given arbitrary possible real positive nonnegative natural stateaction "
    "indices policies".split()
) | {
    noun + end
    for noun in "number integer index time timestep step stage round episode iteration state action pair arm policy "
    "coordinate value vector point".split()
    for end in ("", "s")
}
_RELATIVE = ("that", "such_that", "with", "satisfying", "where")
_CONDITIONS = {*CONDITIONALS, "for", "given", "under"}
_VERBS = IMPERATIVES - {"set"}
_ENDS = {*CUES, *", : and then we one it".split()}


def hedge_qualified(sentence: Sentence, pieces: Sequence[Piece]) -> None:
    """Whatever narrows a "for all" of the conclusion can be passed over, since that claims more."""
    places = {id(each): place for place, each in enumerate(pieces)}
    premises = {
        places[id(each.piece)]: each
        for each in sentence.clauses
        if each.cue and id(each.piece) in places and each.piece.is_relation and each.row[-1].text != r"\mathbb{R}"
    }
    for one, other in pairwise(premises.items()):
        if _are_alternatives(one[1], other[1], pieces[one[0] + 1 : other[0]]):
            one[1].is_hedged = other[1].is_hedged = True
    supposed = {place: each for place, each in premises.items() if each.cue != "for" or each.over}
    is_embedded = False
    for place, clause in supposed.items():
        is_embedded = _is_embedded(pieces, place) or (is_embedded and not clause.has_own_cue)
        clause.is_hedged |= is_embedded
    is_qualified, following = False, len(pieces)
    for place, clause in reversed(supposed.items()):
        is_shared = is_qualified and all(each.text in (",", "and") for each in pieces[place + 1 : following])
        is_narrowed = any(_is_narrowed(each, pieces, places[id(each.piece)]) for each in clause.over)
        is_qualified, following = is_shared or is_narrowed or _is_qualified(pieces, place, clause.over), place
        clause.is_hedged |= is_qualified
        for end in (place, *(places[id(each.piece)] for each in clause.over)):
            later = next((premises[each] for each in premises if each > end), None)
            if later and _is_a_guard(clause, later, pieces[end + 1 : places[id(later.piece)]]):
                for each in premises.values():
                    each.is_hedged |= each in (clause, later) or any(q in clause.over for q in each.over)


def _qualifies(pieces: Sequence[Piece], place: int) -> bool:
    word, following = pieces[place].text, "".join(each.text for each in pieces[place + 1 : place + 2])
    if word in _CONCLUDING:
        return word != "so" or pieces[place - 1].text == ","
    if word in NARROWING:
        return bool(pieces[place - 1].row) and not pieces[place - 1].is_relation
    is_narrow = following not in _EVERYWHERE if following.isalpha() else word == "on" and not following
    return word in _QUALIFYING or (word in _PLACING and is_narrow)


def _trail(pieces: Sequence[Piece], place: int) -> range:
    """The words of the phrase after a piece. The last phrase of a sentence may follow a comma."""
    is_last = not any(each.is_relation for each in pieces[place + 1 :])
    ends = _ENDS - {","} if is_last else _ENDS
    words = takewhile(lambda each: each.text not in ends and not each.is_relation, pieces[place + 1 :])
    return range(place + 1, place + 1 + len(list(words)))


def _is_qualified(pieces: Sequence[Piece], place: int, quantifiers: Sequence[Clause] = ()) -> bool:
    """By the words after it, unless they only say what its names are. They may be a condition with no formula."""
    trail = _trail(pieces, place)
    if trail and pieces[trail[0]].text in BEING:
        return False
    if any(_qualifies(pieces, each) for each in trail if pieces[each].text not in _CONCLUDING):
        return True
    if quantifiers or "".join(each.text for each in pieces[trail.stop : trail.stop + 1]) not in _CONDITIONS:
        return False
    condition = _trail(pieces, trail.stop)
    words = [pieces[each].text for each in condition if pieces[each].text.isalpha()]
    is_in_words = not any(each.is_relation for each in pieces[condition.stop : condition.stop + 1])
    return is_in_words and not set(words) <= _OF_A_WHOLE_RANGE and words[0] not in _EVERYWHERE - _OF_A_WHOLE_RANGE


def _is_embedded(pieces: Sequence[Piece], place: int) -> bool:
    """In the words before it, or in the description of a name that it does not mention."""
    start = max((p + 1 for p in range(place) if pieces[p].is_relation or pieces[p].text in _VERBS), default=0)
    lead = [each.text for each in pieces[start:place]]
    cue = max((start + p for p, word in enumerate(lead) if word in CUES), default=start)
    if any(_qualifies(pieces, each) for each in range(cue, place)):
        return True
    for verb in (p for p, word in enumerate(lead) if word in BEING and lead[p + 1 : p + 2] == ["the"]):
        is_about_it = names_in(pieces[start + verb - 1].row) & names_in(pieces[place].row)
        if not is_about_it and "," not in lead[verb:] and any(each in _RELATIVE for each in lead[verb:]):
            return True
    return False


def _is_narrowed(quantifier: Clause, pieces: Sequence[Piece], place: int) -> bool:
    """As in "for all even t", or "for all t that are visited"."""
    lead = [each.text for each in takewhile(lambda each: each.text != "for", pieces[:place][::-1]) if each.text]
    trail = [pieces[each].text for each in _trail(pieces, place)]
    if quantifier.cue == "for" and not set(lead) <= _OF_A_WHOLE_RANGE:
        return True
    return trail[:1] in (["that"], ["which"], ["whose"]) or _is_qualified(pieces, place)


def _are_alternatives(one: Clause, other: Clause, between: Sequence[Piece]) -> bool:
    """As in "for x > 1 and for x < 0", which is no conjunction."""
    is_repeated = one.cue == other.cue and one.cue in _CONDITIONS and one.has_own_cue and other.has_own_cue
    is_joined = any(each.text in ("and", "well") for each in between) and not any(each.row for each in between)
    return is_repeated and is_joined and bool(one.subjects & other.subjects)


def _is_a_guard(premise: Clause, later: Clause, between: Sequence[Piece]) -> bool:
    """Whether a later formula says where the premise holds, as in "for all t with b_t > 0"."""
    words, bound = [each.text for each in between], {name for each in premise.over for name in each.subjects}
    is_equation = any(each.text in ("=", ":=") for each in later.row)
    if words == ["for"] and not premise.over:
        return premise.is_supposed and not any(each.text == r"\in" for each in later.row)
    if len(words) == 1 and words[0] in _RELATIVE and not (is_equation and words == ["where"]):
        return bool(bound & free_names(later.row))
    return set(words) <= {",", "and"} and bool(bound & later.subjects) and not any(each.row for each in between)
