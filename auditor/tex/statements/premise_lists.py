"""The premises that a plain list states, as in "integers m and n with m < n, and a_i > 0 for all i"."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.tex.formulas.atoms import Atom, names_in, operands_in, split
from auditor.tex.formulas.binders import subscripts_in
from auditor.tex.formulas.definitions import definition_in
from auditor.tex.formulas.ranges import free_names
from auditor.tex.statements import natures
from auditor.tex.statements.clauses import Clause
from auditor.tex.statements.grammar import Phrase
from auditor.tex.statements.pieces import REFERENCE, Piece

_PLURALS = {"reals", "numbers", "constants", "scalars", "integers", "variables", "vectors", "matrices"}
_SINGULARS = {"number", "constant", "scalar", "integer", "variable", "vector", "matrix"}


class NotPlain(Exception):
    """A parse that the grammar allows, but whose formulas do not fit the parts that it gives them."""


class Item(NamedTuple):
    """A premise, with the ``joint`` before it: nothing, ",", "and", ", and", or "with" for any relative phrase."""

    clause: Clause
    joint: str


def items_of(listed: Phrase, pieces: Sequence[Piece], cue: str) -> list[Item]:
    """From a phrase of the rule `items`."""
    return _List(pieces, cue).read(listed)


class _List:
    def __init__(self, pieces: Sequence[Piece], cue: str) -> None:
        self._pieces, self._cue, self._items = pieces, cue, list[Item]()
        self._joint, self._shared_kind = "", list[str]()
        self._ranges: list[Clause] = []  # the last "for all" of a premise, and any that went on with it
        self._is_ahead = False  # whether those stand before the premises that they cover

    def read(self, listed: Phrase) -> list[Item]:
        for part in listed.all("over", "separator", "cited", "item"):
            if part.rule == "separator":
                self._joint = "with" if part.all("relative") else " ".join(self._words(part)).removesuffix(" that")
            elif part.rule == "over":
                self._ranges, self._is_ahead = [self._range(part)], True
            elif part.rule == "cited":
                cited = (self._pieces[place] for place in part.places)
                self._items += (Item(Clause(e, self._cue), self._joint) for e in cited if e.text == REFERENCE)
            else:
                self._item(part)
        if self._is_ahead and not any(item.clause.over for item in self._items):
            raise NotPlain
        joints = [item.joint for item in self._items]
        if self._cue not in ("let", "suppose") and ", and" in joints and "," not in joints:
            self._check_second_clause(joints.index(", and"))
        return self._items

    def _check_second_clause(self, place: int) -> None:
        """After "A if B", what follows ", and" is another assertion. Only "then" shows that it is not."""
        if not any(piece.text == "then" for piece in self._pieces) and self._items[place].clause.piece.is_relation:
            last = self._items[-1].clause.piece
            if not any(piece.is_relation for piece in self._pieces[self._pieces.index(last) + 1 :]):
                raise NotPlain

    def _words(self, phrase: Phrase) -> list[str]:
        return [self._pieces[place].text for place in phrase.places]

    def _formula(self, phrase: Phrase) -> Piece:
        return next(self._pieces[part] for part in phrase.parts if isinstance(part, int) and self._pieces[part].row)

    def _kind(self, phrase: Phrase) -> list[str]:
        return [word for kind in phrase.all("kind") for word in self._words(kind)]

    def _range(self, over: Phrase) -> Clause:
        """After "if", "for any" may mean "for some". The list of a "for" has no "for" of its own."""
        found = Clause(self._formula(over), "for", self._kind(over), has_own_cue=True)
        if self._cue == "for" or (self._cue == "if" and "any" in self._words(over)) or not found.subjects:
            raise NotPlain
        return self._whole_range(found)

    def _whole_range(self, quantifier: Clause) -> Clause:
        """Only its formula may narrow it. That it is an integer says nothing more, if it is an index."""
        words = set(quantifier.words)
        is_an_index = quantifier.subjects <= subscripts_in(tuple(atom for each in self._pieces for atom in each.row))
        is_narrowed = words & natures.SIGNS.keys() or (words & natures.INTEGERS and not is_an_index)
        if is_narrowed or (words and natures.declares_no_number(quantifier)):
            raise NotPlain
        return self._checked(quantifier)

    def _item(self, item: Phrase) -> None:
        is_relative = self._joint == "with" or any(each.joint == "with" for each in self._items)
        cue = "such_that" if self._joint == "with" or (is_relative and self._cue == "for") else self._cue
        clause = Clause(self._formula(item), cue, self._kind(item), has_own_cue=self._joint in ("", "with"))
        if self._goes_on_with_the_ranges(clause) and not item.all("being", "lying", "over"):
            self._cover(self._whole_range(Clause(clause.piece, "for", clause.words)))
            return
        determiners = {word for phrase in item.all("determiner") for word in self._words(phrase)}
        is_universal = determiners & {"all", "every", "each"} or ("any" in determiners and self._cue == "for")
        if determiners and not is_universal and clause.signs and subscripts_in(clause.row) & free_names(clause.row):
            raise NotPlain  # "if any x_i > 0" may be about just one
        self._share_leading_kind(clause, is_first=bool(item.all("kind")))
        self._declare_arrays_together(clause)
        self._items.append(Item(clause, self._joint))
        described = [clause]
        for being in item.all("being"):
            described = self._described(self._kind(being))
            for each in described:
                each.words = [*each.words, *self._kind(being)]
        for each in described:
            self._checked(each)
        for lying in item.all("lying"):
            for each in described if item.all("being") else self._bare_before(clause):
                if not natures.named(each.row):
                    raise NotPlain
                self._items.append(Item(natures.membership(each, self._formula(lying)), "with"))
        self._quantify(clause, item.all("over"))

    def _quantify(self, clause: Clause, overs: list[Phrase]) -> None:
        bound = {name for each in self._ranges for name in each.subjects}
        is_about_them = bool(bound & free_names(clause.row))
        if is_about_them and self._joint == "with":
            raise NotPlain  # "for all t with b_t > 0" narrows the range of t
        if self._is_ahead and is_about_them:
            if clause.subjects & bound:
                raise NotPlain
            clause.over += self._ranges
        elif is_about_them and not overs:
            raise NotPlain
        for over in overs:
            self._ranges, self._is_ahead = [], False
            self._cover(self._range(over))

    def _cover(self, quantifier: Clause) -> None:
        """A "for all" after a list covers each premise of it that has its name, and has no range for that yet."""
        self._ranges.append(quantifier)
        if self._is_ahead:
            return
        if not quantifier.subjects & names_in(self._items[-1].clause.row):
            raise NotPlain
        for clause, _ in self._items:
            ranged = {name for each in clause.over for name in each.subjects}
            if quantifier.subjects & (free_names(clause.row) - ranged - clause.subjects):
                clause.over.append(quantifier)
        if not any(quantifier in clause.over for clause, _ in self._items):
            raise NotPlain

    def _goes_on_with_the_ranges(self, clause: Clause) -> bool:
        """After "for all i in [n]", a range for the index j is another "for all". One for a number c is a premise."""
        bound = {name for each in self._ranges for name in each.subjects}
        if not self._ranges or self._joint == "with" or not clause.restricts or clause.subjects & bound:
            return False
        if self._is_ahead:
            return not self._items and r"\in" in clause.signs and not subscripts_in(clause.row)
        last = self._items[-1].clause
        definition = definition_in(last.row)
        indices = names_in(last.row) - {name.unraised.latex for name in operands_in(last.row)}
        covered = indices | set(definition.parameters if definition else ())
        return self._ranges[0] in last.over and bool(clause.subjects) and clause.subjects <= covered

    def _share_leading_kind(self, clause: Clause, *, is_first: bool) -> None:
        """In "integers m and n" both are integers. In "integers n > 1 and x > 0", x need not be."""
        if is_first:
            self._shared_kind = [] if _SINGULARS & set(clause.words) or clause.piece.is_relation else clause.words
        elif self._joint != "with" and not clause.piece.is_relation and self._follows_its_joint(clause):
            clause.words = self._shared_kind[:]
        else:
            self._shared_kind = []

    def _follows_its_joint(self, clause: Clause) -> bool:
        """Whether it stands alone, with no "any" before it and no "be" after it."""
        place = self._pieces.index(clause.piece)
        around = [piece.text for piece in (*self._pieces[place - 1 : place], *self._pieces[place + 1 : place + 2])]
        return around[:1] in ([","], ["and"]) and not set(around) & set(natures.BEING)

    def _declare_arrays_together(self, clause: Clause) -> None:
        r"""In "$A$, $B \in R^{d \times d}$" both are matrices. Taking A for a number would claim less."""
        if self._joint in (",", "and", ", and") and natures.is_array(clause.row):
            for each in self._bare_before(clause)[:-1]:
                at = each.piece.at
                row = (*each.row, Atom("RELATION", r"\in", at), *split(clause.row, "RELATION")[-1])
                each.piece = each.piece._replace(row=row)

    def _bare_before(self, clause: Clause) -> list[Clause]:
        """The names that are listed just before it with nothing said of them, and then itself."""
        found = [clause]
        for earlier, _ in self._items[::-1]:
            if earlier is not clause:
                is_alike = earlier.words == clause.words or not earlier.words
                if earlier.piece.is_relation or not earlier.row or not is_alike or not self._adjoins(earlier, found[0]):
                    break
                found.insert(0, earlier)
        return found

    def _adjoins(self, earlier: Clause, later: Clause) -> bool:
        """Whether only a comma or "and" stands between them."""
        if earlier.piece not in self._pieces or later.piece not in self._pieces:
            return False
        between = self._pieces[self._pieces.index(earlier.piece) + 1 : self._pieces.index(later.piece)]
        return all(piece.text in (",", "and") for piece in between)

    def _described(self, kind: list[str]) -> list[Clause]:
        """What "be integers" is said of. A plural after one name needs those before it, even if they have ranges."""
        last = self._items[-1].clause
        if _SINGULARS & set(kind) or "sequence" in kind:
            return [last]
        found = self._bare_before(last)
        if _PLURALS & set(kind) and len(found) == len(natures.named(last.row)) == 1:
            for earlier, _ in self._items[-2::-1]:
                if earlier.words or not earlier.row or not self._adjoins(earlier, found[0]):
                    break
                found.insert(0, earlier)
        return found

    def _checked(self, clause: Clause) -> Clause:
        """A kind needs names to be said of. In "an integer k < x < m" it is unclear which."""
        sides = split(clause.row, "RELATION")
        is_unclear = len(sides) > 2 and len(sides[0]) == 1 and sides[0][0].kind == "NAME"
        if clause.words and (is_unclear or not natures.named(clause.row) or not natures.fits(clause)):
            raise NotPlain
        return clause
