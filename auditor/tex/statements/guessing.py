"""A guess at what a sentence says, where it is not plain. Whatever rests on a guess waits for confirmation."""

from collections.abc import Sequence
from itertools import takewhile

from auditor.tex.formulas.atoms import names_in, operands_in
from auditor.tex.formulas.definitions import definition_in
from auditor.tex.source.tokens import Unread
from auditor.tex.statements.clauses import Clause, Conclusion, Saying
from auditor.tex.statements.natures import BEING, is_plain, membership, named
from auditor.tex.statements.pieces import Piece
from auditor.tex.statements.roles import CONDITIONALS, IMPERATIVES, SUPPOSING, Roles, roles_in, tidied

_GOING_ON = set("moreover furthermore also and consequently hence therefore thus in additionally then".split())
_ADDING = set("moreover furthermore further also addition additionally".split())
_LYING = set("be is are taking takes take with values valued supported lying lies lie that".split())
_ENDS = set("for if with such_that where and , : then in let on over from whose that to satisfying taking when".split())
_CUES = {
    **dict.fromkeys(IMPERATIVES, "let"),
    **dict.fromkeys(CONDITIONALS, "if"),
    **dict.fromkeys(("suppose", "assume", "assuming"), "suppose"),
    "for": "for",
    "such_that": "such_that",
    "satisfying": "such_that",
}


def guessed(pieces: list[Piece], start: str, known: set[str]) -> Saying:
    """``start`` is the rule of the grammar that it failed to follow, which tells where it stands."""
    words = tidied([Piece("suppose", pieces[0].at), *pieces] if start == "assumption" else pieces)
    sentence = roles_in(words, known, in_a_proof=start == "in_a_proof")
    _describe(sentence, words)
    _quantify(sentence, words)
    premises = _premises(sentence)
    saying = Saying(
        chance=sentence.chance,
        goes_on=sentence.opening in _GOING_ON,
        adds=any(word.text in _ADDING for word in words),
        reaches_back=sentence.opening in ("here", "where") and not sentence.asserted,
        supposes_a_list=start == "heading" and sentence.ends_assuming,
    )
    if sentence.hedge and (sentence.asserted or not sentence.is_imperative) and start != "in_a_proof":
        word = sentence.hedge.text.replace("_", " ").replace("exists", "there exists")
        saying.gap = Unread(sentence.hedge.at, f'"{word}" changes what its formulas say, and words are not read')
        return saying
    if start == "assumption" and sentence.asserted:
        return saying
    saying.conclusions = _conclusions(sentence)
    saying.lasting = [each for each in premises if _lasts(sentence, each)]
    saying.leading = saying.conclusions[-1].premises[:] if saying.conclusions else premises
    for premise in premises:
        premise.cue = _CUES.get(premise.cue, "where")
    return saying


def _lasts(sentence: Roles, premise: Clause) -> bool:
    """What is supposed or defined stands until the end. What "for" or "if" brings in ends with its sentence."""
    if not sentence.asserted:
        return sentence.is_imperative or sentence.opening == "where"
    is_defined = premise.cue == "where" and premise.is_equation
    return premise in sentence.supposed or premise.cue in IMPERATIVES or is_defined


def _describe(sentence: Roles, pieces: Sequence[Piece]) -> None:
    """Gives each premise the words about it, and adds those that "in [0, 1]" states."""
    assumed = {id(each.piece): each for each in sentence.clauses if each.cue}
    subject: list[Clause] = []
    for place, piece in enumerate(pieces):
        if not (clause := assumed.get(id(piece))):
            subject = [] if piece.row else subject
            continue
        if place and pieces[place - 1].text == "in" and subject and not piece.is_relation and not named(piece.row):
            between = takewhile(lambda each: not each.row, pieces[: place - 1][::-1])
            is_of_it = all(each.text in _LYING or is_plain([each.text]) for each in between)
            sentence.clauses += (membership(each, piece) for each in subject if is_of_it and named(each.row))
            continue
        before = [each.text for each in takewhile(_is_word, pieces[:place][::-1])][::-1]
        is_listed = not before and subject and pieces[place - 1].text in ("and", ",") and not piece.is_relation
        if is_listed and not subject[-1].piece.is_relation:
            is_shared = not set(subject[-1].words) & {"a", "an", "integer", "number", "variable", "vector", "matrix"}
            clause.words = subject[-1].words[:] if is_shared and id(pieces[place - 2]) in assumed else []
            subject = [*subject, clause] if id(pieces[place - 2]) in assumed else [clause]
        else:
            clause.words, subject = before[-4:] if is_plain(before[-4:]) else before[-1:], [clause]
            clause.words = [] if before == ["set"] else clause.words
        if place + 1 < len(pieces) and pieces[place + 1].text in BEING and (clause.cue != "with" or clause.has_own_cue):
            after = [each.text for each in takewhile(_is_word, pieces[place + 2 :])]
            for each in subject if after[:1] not in (["a"], ["an"]) else [clause]:
                each.words = [*each.words, *after]


def _is_word(piece: Piece) -> bool:
    return bool(piece.text) and piece.text not in _ENDS


def _quantify(sentence: Roles, words: list[Piece]) -> None:
    """A "for all" next to a premise, about a name in it, belongs to that premise alone."""
    places = {id(each): place for place, each in enumerate(words)}
    ranging: list[Clause] = []
    last: Clause | None = None
    for clause in sentence.clauses[:]:
        cue_at = max((p for p in range(places.get(id(clause.piece), 0)) if words[p].text == "for"), default=0)
        before = [each.text for each in words[:cue_at]]
        lead = "if" if before[-2:] == ["if", ","] else "".join(before[-1:])
        if last:
            computed = {each.unraised.latex for each in operands_in(last.row)}
            goes_on = _is_another_range(clause, last.over) and not clause.subjects & computed
        else:
            goes_on = not ranging or _is_another_range(clause, ranging)
        is_range = clause.cue == "for" and clause.restricts and clause.subjects and (clause.has_own_cue or goes_on)
        if is_range and last and lead not in ("and", "then") and clause.subjects & names_in(last.row) - last.subjects:
            last.over.append(clause)
            sentence.clauses.remove(clause)
        elif is_range and lead in ("that", "if", "suppose", "assume", "such_that", ":"):
            ranging.append(clause)
        elif clause.cue and (about := [each for each in ranging if each.subjects & names_in(clause.row)]):
            clause.over += about
            sentence.clauses = [each for each in sentence.clauses if each not in about]
        else:
            if clause.cue in IMPERATIVES - SUPPOSING:  # as in "for t > 1, let a_t = 1/t"
                earlier = sentence.clauses[: sentence.clauses.index(clause)]
                clause.over += (
                    e for e in earlier if e.cue == "for" and e.restricts and e.subjects & _parameters(clause)
                )
            last = clause if clause.cue and clause.piece.is_relation else None


def _parameters(clause: Clause) -> set[str]:
    found = definition_in(clause.row)
    return set(found.parameters) if found else set()


def _is_another_range(clause: Clause, earlier: Sequence[Clause]) -> bool:
    """After "for all i in [n]", one about j is. One about i again, or about a_i, is not."""
    is_new = not any(each.subjects & clause.subjects for each in earlier)
    return bool(earlier) and is_new and not any("_" in name for name in clause.subjects)


def _premises(sentence: Roles) -> list[Clause]:
    """In "suppose A or B", or "suppose A whenever B", none holds as it stands."""
    found = [each for each in sentence.clauses if each.cue]
    is_conditional = (
        sentence.is_imperative and not sentence.asserted and any(each.cue in CONDITIONALS for each in found)
    )
    is_hedged = sentence.hedge and sentence.hedge.text not in ("exists", "some", "enough", "universal", "absolute")
    if is_conditional or is_hedged or (sentence.hedge and any(each.over for each in found)):
        for each in found:
            each.is_hedged = True
    return found


def _conclusions(sentence: Roles) -> list[Conclusion]:
    found: list[tuple[Clause, Conclusion]] = []
    leading, waiting, is_leading = list[Clause](), 0, True
    for place, clause in enumerate(sentence.clauses):
        if not clause.cue:
            follows_premise = (
                place and sentence.clauses[place - 1].cue and sentence.clauses[place - 1].piece.is_relation
            )
            waiting, is_leading = len(found) if follows_premise else waiting, False
            found.append(
                (clause, Conclusion(clause.row, leading[:], sentence.chance, is_displayed=bool(clause.piece.line)))
            )
        elif is_leading or (clause in sentence.anew and any(not each.cue for each in sentence.clauses[place:])):
            if not is_leading:
                leading = [
                    each for each in leading if each.cue not in CONDITIONALS and not each.subjects & clause.subjects
                ]
            leading, is_leading = [*leading, clause], True
        else:
            for asserted, conclusion in found if clause.cue == "where" else found[waiting:]:
                if clause.cue == "where" or not clause.piece.line or asserted.piece.line in (0, clause.piece.line):
                    conclusion.premises.append(clause)
    for _, conclusion in found:
        conclusion.equivalent, conclusion.of_equality = [each.row for each in sentence.equivalent], sentence.of_equality
    return [conclusion for _, conclusion in found]
