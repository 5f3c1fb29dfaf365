"""Which premises reach which assertions, across the sentences and lists of a statement.

Where the reach of a premise is unclear it ends early, which claims more.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from auditor.tex.formulas.atoms import latex, names_in
from auditor.tex.formulas.definitions import definition_in
from auditor.tex.formulas.ranges import free_names
from auditor.tex.formulas.syntax import short
from auditor.tex.source.tokens import Token, Unread
from auditor.tex.statements import natures
from auditor.tex.statements.chains import definitions_in, links, unchained
from auditor.tex.statements.clauses import Clause, Conclusion, Doubt, Saying
from auditor.tex.statements.pieces import REFERENCE, Piece
from auditor.tex.statements.sayings import sayings_of
from auditor.tex.statements.sentences import END, ITEM, LIST, PART, sentences_of

_SUPPOSING = ("if", "suppose")


@dataclass
class Discourse:
    """``gaps`` are assertions that no formula carries. ``standing`` are the premises in force at the end.

    ``declarations`` are all the premises that say of a name that it is no plain number, in force or not.
    """

    conclusions: list[Conclusion] = field(default_factory=list)
    gaps: list[Unread] = field(default_factory=list)
    standing: list[Clause] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    declarations: list[Clause] = field(default_factory=list)

    @property
    def common(self) -> list[Clause]:
        """The premises of every conclusion."""
        if not (main := [each for each in self.conclusions if not each.is_aside]):
            return self.standing
        return [premise for premise in main[0].premises if all(premise in each.premises for each in main)]


# What the assumption that a reference names supposes. None if it names something else.
Citing = Callable[[Token], Discourse | None]


def nothing_cited(_: Token) -> None:
    return None


def statement_of(pieces: Sequence[Piece], citing: Citing = nothing_cited, assumed: Sequence[Clause] = ()) -> Discourse:
    return _Statement(citing, assumed, is_supposing=False).read(pieces)


def assumption_of(pieces: Sequence[Piece]) -> Discourse:
    """Of a numbered assumption, in which every sentence supposes. Its premises are the ``standing`` ones."""
    return _Statement(nothing_cited, (), is_supposing=True).read(pieces)


class Context:
    """The premises in force, as a statement or a proof is read saying by saying."""

    def __init__(self, citing: Citing, standing: Sequence[Clause]) -> None:
        self.found, self._citing = Discourse(standing=list(standing)), citing
        self.carried: list[Clause] = []
        self.recent: list[Conclusion] = []
        self.has_concluded = False
        self._cited: dict[str, list[Clause]] = {}

    def known_to(self, words: Sequence[Piece] = ()) -> set[str]:
        """The names that have been brought in. A sentence that starts with "here" also knows those of the last one."""
        premises = [*self.found.standing, *self.carried]
        if words and words[0].text in ("here", "where"):
            premises += (premise for each in self.recent for premise in each.premises)
        return {name for each in premises for name in each.introduces}

    def take(self, sayings: Sequence[Saying]) -> None:
        """Those of one sentence."""
        if not sayings[0].reaches_back:
            self.recent = []
        for saying in sayings:
            self.found.doubts += filter(None, [saying.doubt])
            self.found.gaps += filter(None, [saying.gap])
            self._take(saying)

    def _take(self, saying: Saying) -> None:
        is_under = all(each.cue == "for" for each in saying.leading if each.piece.text == REFERENCE)
        found, bounds = self.found, self._spell_out(saying)
        own = [each for each in saying.premises if not saying.reaches_back or each.is_equation]
        for each in own:
            each.may_turn = self.has_concluded and (each.cue in _SUPPOSING or each.is_cited)
        found.declarations += filter(natures.declares_no_number, saying.premises)
        found.standing = self._kept(found.standing, own, saying)
        self.carried = self._kept(self.carried, own, saying) if saying.goes_on or saying.reaches_back else []
        if any(each.is_cited for each in own):
            self.carried = [each for each in self.carried if not each.is_cited]
        for conclusion in saying.conclusions:
            conclusion.premises = list(dict.fromkeys((*found.standing, *self.carried, *conclusion.premises)))
        if saying.reaches_back:
            self._reach_back(saying.lasting)
        for bound in bounds:
            shared = self.recent[-1].premises if saying.reaches_back and self.recent else found.standing
            bound.premises = list(dict.fromkeys((*shared, *self.carried, *bound.premises)))
        defined = [clause for each in saying.conclusions for clause in definitions_in(each)]
        is_passing = saying.reaches_back and bool(self.recent)  # the ranges after a "where" end with its assertion
        found.standing += [*(each for each in saying.lasting if each.is_equation or not is_passing), *defined]
        self.carried += (each for each in saying.lasting if each not in found.standing)
        self.carried += _ranges(saying.leading)
        self.carried += (each for each in saying.leading if each.is_cited and is_under)
        found.conclusions += [*saying.conclusions, *bounds]
        self.recent += [*saying.conclusions, *bounds]
        self.has_concluded |= bool(saying.conclusions)

    def _reach_back(self, premises: list[Clause]) -> None:
        for conclusion in self.recent:
            if _defined(conclusion.premises) & _defined(premises):
                self.found.doubts.append(Doubt(premises[0].piece.at, "a name is defined twice"))
            conclusion.premises += premises

    def _spell_out(self, saying: Saying) -> list[Conclusion]:
        """Puts in the premises of cited assumptions, and takes chains apart. Returns the bounds that those assert."""
        known, bounds = self.known_to(), list[tuple[Clause, Conclusion]]()
        meanings: dict[Clause, list[Clause]] = {}
        for premise in saying.premises:
            if premise.piece.text == REFERENCE:
                meanings[premise] = self._assumption(premise.piece.at)
                continue
            meanings[premise], rows = unchained(premise, known)
            bounds += ((premise, Conclusion(row, [], is_aside=True)) for row in rows)
            known |= premise.subjects
        for premise, bound in bounds:
            groups = [saying.lasting, *(each.premises for each in saying.conclusions), saying.leading]
            group = next(each for each in groups if premise in each)
            bound.premises = [*(clause for each in group for clause in meanings[each]), *premise.over]
        cited = [clause for each, meaning in meanings.items() if each.piece.text == REFERENCE for clause in meaning]
        ranges = [each for each in saying.premises if each.cue == "for"]
        kept = self._kept(cited, ranges, saying)
        superseded = [each for each in cited if each not in kept]
        self.found.doubts += map(_passed_over, superseded)
        for listed in (saying.lasting, saying.leading, *(each.premises for each in saying.conclusions)):
            listed[:] = [clause for each in listed for clause in meanings.get(each, [each]) if clause not in superseded]
        return [bound for _, bound in bounds]

    def _assumption(self, reference: Token) -> list[Clause]:
        if reference.text not in self._cited:
            if (cited := self._citing(reference)) is None:
                cited = Discourse(doubts=[Doubt(reference, f"{reference.text} names no whole assumption")])
            bounds = (Clause(Piece("", bound.at, bound.row), "suppose") for bound in cited.conclusions)
            self._cited[reference.text] = [replace(each, is_cited=True) for each in (*cited.standing, *bounds)]
            self.found.doubts += cited.doubts
        return self._cited[reference.text]

    def _kept(self, earlier: Sequence[Clause], newer: Sequence[Clause], saying: Saying) -> list[Clause]:
        """Those that still stand beside the newer ones."""
        return [
            old
            for old in earlier
            if old in newer or not any(self._ends(old, new, adds=saying.adds) for new in newer if new.row)
        ]

    def _ends(self, old: Clause, new: Clause, *, adds: bool) -> bool:
        """A name that is brought in again starts afresh, and so does a supposition after an assertion."""
        is_about_it = bool(old.subjects & new.subjects)
        if new.cue == "suppose" or new.is_cited:
            is_about_it = bool(free_names(old.row) & free_names(new.row)) or (old.is_cited and new.is_cited)
        if new.cue in _SUPPOSING or new.is_cited:
            return self.has_concluded and not adds and (old.cue == "suppose" or old.is_cited) and is_about_it
        if new.cue == "such_that" or (latex(old.row), old.words) == (latex(new.row), new.words):
            return False
        if new.cue == "where" or (new.cue == "let" and not self.has_concluded):
            return is_about_it and old.is_equation and new.is_equation
        if _is_only_a_kind(old) and new.signs and not new.words and not _is_only_a_kind(new):
            return False  # "let n be an integer; for all n > 1"
        bound = {name for each in old.over for name in each.subjects}
        return is_about_it or (not definition_in(old.row) and bool(new.subjects & (free_names(old.row) - bound)))

    def lapsed(self, conclusion: Conclusion) -> list[Doubt]:
        """A matrix whose declaration has ended would be read as a number, and that may claim less."""
        in_force = {n for each in conclusion.premises if natures.declares_no_number(each) for n in natures.heads(each)}
        rows = [conclusion.row, *conclusion.equivalent, *(each.row for each in conclusion.premises)]
        used = {name.partition("_")[0] for name in names_in(*rows)}
        return [
            Doubt(conclusion.at, f"it is unclear whether `{short(each.row)}` still says what its names are")
            for each in self.found.declarations
            if natures.heads(each) & (used - in_force)
        ]


def still_supposed(premise: Clause) -> Doubt:
    return Doubt(premise.piece.at, f"it is unclear whether `{short(premise.row)}` is still supposed")


def _passed_over(premise: Clause) -> Doubt:
    return Doubt(premise.piece.at, f"`{short(premise.row)}` was passed over", latex(premise.row))


def _ranges(leading: Sequence[Clause]) -> list[Clause]:
    """What "for" has brought in, with what narrows it."""
    found, is_ranging = [], False
    for premise in leading:
        is_ranging = premise.cue == "for" or (is_ranging and premise.cue == "such_that")
        if is_ranging and not premise.is_cited:
            found.append(premise)
    return found


def _defined(premises: Sequence[Clause]) -> set[str]:
    return {name for each in premises if each.is_equation for name in each.subjects}


def _is_only_a_kind(premise: Clause) -> bool:
    return not premise.signs or premise.row[-1].kind == "SET"


class _List(NamedTuple):
    """``before`` stood when it began, and ``shared`` stand at each item. An ``inline`` one has parts such as (ii)."""

    before: list[Clause]
    shared: list[Clause]
    heading: Saying
    has_concluded: bool
    is_inline: bool


class _Statement:
    def __init__(self, citing: Citing, assumed: Sequence[Clause], *, is_supposing: bool) -> None:
        self._context, self._is_supposing = Context(citing, assumed), is_supposing
        self._lists: list[_List] = []
        self._premises: list[Clause] = []
        self._spent: list[Clause] = []

    def read(self, pieces: Sequence[Piece]) -> Discourse:
        found, last_end = self._context.found, ""
        for words, end in sentences_of(pieces):
            if words and last_end != PART and self._is_in_supposed_parts:
                self._lists.pop()
            last_end = end
            opens = end == LIST or (end == PART and not (self._lists and self._lists[-1].is_inline))
            heading = self._sentence(words, is_heading=opens) if words else Saying()
            if opens:
                self._open(heading, is_inline=end == PART)
            if end in (ITEM, END, PART):
                self._next_item(end)
        if not self._is_supposing:
            found.doubts += self._loose_ends()
            found.conclusions = [link for each in found.conclusions for link in _without_definitions(each)]
        return found

    @property
    def _is_in_supposed_parts(self) -> bool:
        return bool(self._lists) and self._lists[-1].is_inline and self._lists[-1].heading.supposes_a_list

    def _sentence(self, words: list[Piece], *, is_heading: bool) -> Saying:
        context = self._context
        is_supposed = self._is_supposing or any(each.heading.supposes_a_list for each in self._lists)
        start = "heading" if is_heading else "assumption" if is_supposed else "sentence"
        sayings = sayings_of(words, start, context.known_to(words))
        if is_heading and sayings[0].gap:
            raise sayings[0].gap
        if is_heading and is_supposed and sayings[0].leading:
            context.found.doubts.append(Doubt(words[0].at, "it is unclear how far this heading reaches"))
            sayings[0].leading = []
        chance = next((each.heading.chance for each in self._lists[::-1] if each.heading.chance), ())
        for conclusion in (each for saying in sayings for each in saying.conclusions):
            conclusion.chance = conclusion.chance or chance
        context.take(sayings)
        self._premises += (premise for saying in sayings for premise in saying.premises)
        if not sayings[0].reaches_back:
            self._check_cases()
        return sayings[-1]

    def _check_cases(self) -> None:
        """A later case, or the condition of a part such as (ii), is trusted for one sentence that asserts something.

        The next one may be meant in general again.
        """
        context = self._context
        used = list(dict.fromkeys(premise for each in context.recent for premise in each.premises))
        context.found.doubts += (still_supposed(each) for each in used if each in self._spent)
        inline = self._lists[-1] if self._lists and self._lists[-1].is_inline else None
        for premise in used:
            is_of_a_part = inline and premise not in inline.before and (premise.cue in _SUPPOSING or premise.is_cited)
            if premise in context.found.standing and (premise.may_turn or is_of_a_part):
                self._spent.append(premise)

    def _open(self, heading: Saying, *, is_inline: bool) -> None:
        context = self._context
        shared = list(dict.fromkeys((*context.found.standing, *(context.carried if heading.goes_on else ()))))
        shared += (each for each in heading.leading if each not in shared)
        self._lists.append(_List(context.found.standing[:], shared, heading, context.has_concluded, is_inline))

    def _next_item(self, end: str) -> None:
        """What one item supposes ends with it, unless the list is one of suppositions."""
        context, self._spent = self._context, []
        while end != PART and self._lists and self._lists[-1].is_inline:
            self._lists.pop()
        if not self._lists:
            return
        current = self._lists.pop() if end == END else self._lists[-1]
        if not (current.heading.supposes_a_list or self._is_supposing):
            context.found.standing = list(current.before if end == END else current.shared)
            context.carried, context.recent = [], []
            context.has_concluded = end == END or current.has_concluded or bool(context.found.conclusions)

    def _loose_ends(self) -> list[Doubt]:
        conclusions = self._context.found.conclusions
        reached = {id(premise.row) for each in conclusions for premise in each.premises}
        repeated = {latex(premise.row) for each in conclusions for premise in each.premises}
        loose = (each for each in self._premises if id(each.row) not in reached and latex(each.row) not in repeated)
        doubts = list(map(_passed_over, loose)) if conclusions else []
        return doubts + [doubt for each in conclusions for doubt in self._context.lapsed(each)]


def _without_definitions(chain: Conclusion) -> list[Conclusion]:
    return list(links(chain)) if definitions_in(chain) and not chain.equivalent else [chain]
