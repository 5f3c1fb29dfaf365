"""What a plain sentence says. It is plain only if all of its parses that fit its formulas say the same."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from auditor.tex.formulas.atoms import Row, latex, names_in, outermost
from auditor.tex.formulas.definitions import definition_in
from auditor.tex.formulas.ranges import free_names
from auditor.tex.statements.clauses import Clause, Conclusion, Doubt, Saying
from auditor.tex.statements.grammar import Phrase, parses_of
from auditor.tex.statements.pieces import REFERENCE, Piece, wording_of
from auditor.tex.statements.premise_lists import Item, NotPlain, items_of

_CONSEQUENCES = {"hence", "thus", "therefore", "consequently", "so", "particular", "i.e.", "equivalently"}


def plain_sayings(pieces: Sequence[Piece], start: str, known: set[str]) -> list[Saying] | Doubt:
    """``start`` is a rule of the grammar, and ``known`` are the names that earlier premises have brought in."""
    if isinstance(parses := parses_of(pieces, start), Doubt):
        return parses
    meanings: dict[object, list[Saying]] = {}
    for parse in parses:
        with suppress(NotPlain):
            sayings = _Sentence(pieces, known).read(parse)
            meanings.setdefault(_meaning(sayings), sayings)
    if len(meanings) == 1:
        return next(iter(meanings.values()))
    why = f'in "{wording_of(pieces)}", it is unclear what is assumed, or how far that reaches'
    return Doubt(pieces[0].at, why, wording_of(pieces))


def _meaning(sayings: Sequence[Saying]) -> object:
    """What two parses must share."""

    def premises(clauses: Sequence[Clause]) -> frozenset[object]:
        return frozenset((latex(c.row), c.piece.at, tuple(c.words), premises(c.over)) for c in clauses)

    asserted: list[object] = []
    carried: list[Clause] = []
    for saying in sayings:
        for each in saying.conclusions:
            asserted.append((each.row, each.chance, tuple(each.equivalent), premises([*carried, *each.premises])))
        carried = [*carried, *(each for each in saying.leading if each.cue == "for")]
    return frozenset(asserted), premises([each for saying in sayings for each in saying.lasting])


class _Sentence:
    def __init__(self, pieces: Sequence[Piece], known: set[str]) -> None:
        self._pieces, self._known = pieces, set(known)
        self._sayings: list[Saying] = []

    def read(self, sentence: Phrase) -> list[Saying]:
        saying = Saying(goes_on=bool(sentence.all("opener", "adding")), adds=bool(sentence.all("adding")))
        if sentence.rule == "heading" or not sentence.all("letting", "supposing", "assumed", "clause", "here"):
            saying.supposes_a_list = bool(sentence.all("supposed_list"))
            self._lead(sentence, saying)
            return [saying]
        ranges = [each for ranging in sentence.all("ranging") for each in self._ranging(ranging, [])]
        for part in sentence.all("letting", "supposing", "assumed", "clause", "where", "having", "here", "used"):
            if part.rule == "clause":
                self._clause(part, saying)
            elif part.rule == "used":
                self._add_reasons(part, self._sayings[-1])
                continue
            elif part.rule in ("where", "having", "here"):
                earlier = [premise for each in self._sayings for premise in each.premises]
                saying.reaches_back, saying.lasting = True, self._where(part, earlier)
            else:
                self._suppose(part, saying, ranges)
            self._sayings.append(saying)
            saying = Saying(goes_on=True, adds=not saying.conclusions)
        return self._sayings

    def _words(self, phrase: Phrase) -> list[str]:
        return [self._pieces[place].text for place in phrase.places]

    def _words_before(self, place: int) -> set[str]:
        return {piece.text for piece in self._pieces[max(place - 2, 0) : place]}

    def _own_relations(self, phrase: Phrase) -> list[Piece]:
        return [self._pieces[part] for part in phrase.parts if isinstance(part, int) and self._pieces[part].is_relation]

    def _items(self, phrase: Phrase, cue: str) -> list[Item]:
        return items_of(phrase.all("items")[0], self._pieces, cue)

    def _introduce(self, items: Sequence[Item]) -> list[Clause]:
        self._known.update(name for clause, _ in items for name in clause.introduces)
        return [clause for clause, _ in items]

    def _suppose(self, phrase: Phrase, saying: Saying, ranges: list[Clause]) -> None:
        """In "for t > 1, let a_t = 1/t", the range is that of the definition."""
        saying.adds |= bool(phrase.all("adding", "also"))
        clauses = self._introduce(self._items(phrase, "let" if phrase.rule == "letting" else "suppose"))
        if phrase.rule != "letting":
            _check_stated(clauses)
        saying.lasting = list(clauses)
        for quantifier in ranges:
            covered = [each for each in clauses if quantifier.subjects & free_names(each.row)]
            if quantifier.cue != "for" or not covered or any(quantifier.subjects & c.subjects for c in covered):
                raise NotPlain
            definitions = [definition_in(each.row) for each in covered]
            if all(definitions):
                saying.lasting.insert(0, quantifier)
            for clause, definition in zip(covered, definitions, strict=True):
                if not definition or quantifier.subjects & set(definition.parameters):
                    clause.over.append(quantifier)

    def _where(self, phrase: Phrase, earlier: Sequence[Clause]) -> list[Clause]:
        """It explains new names. A condition on a name that is known, or defined, may as well be an assertion."""
        items, defined = self._items(phrase, "where"), set[str]()
        self._check_trailing(items)
        bound = {name for premise in earlier for each in premise.over for name in each.subjects}
        for clause, _ in items:
            definition = definition_in(clause.row) if clause.row else None
            if bound & free_names(clause.row) and not (clause.over or (definition and definition.parameters)):
                raise NotPlain  # "for all t where b_t > 0" narrows the range of t
            names, old = clause.subjects or free_names(clause.row), self._known | defined
            is_new = any(name not in old and name.partition("_")[0] not in old for name in names)
            if not clause.row or (clause.piece.is_relation and not is_new) or (clause.words and names & defined):
                raise NotPlain
            defined |= clause.introduces if clause.is_equation else set()
        return self._introduce(items)

    def _clause(self, clause: Phrase, saying: Saying) -> None:
        """A second clause of a sentence begins with words of its own. Otherwise it belongs to the first."""
        first, claims = clause.places[0], clause.all("claims")[0]
        follows_a_clause = bool(self._sayings and self._sayings[-1].conclusions)
        if follows_a_clause and first == claims.places[0] and self._pieces[first - 1].text == "and":
            raise NotPlain
        self._lead(clause, saying)
        if follows_a_clause and first == claims.places[0] and self._words_before(first) & _CONSEQUENCES:
            earlier = self._sayings[-1]  # "if A, then B, and hence C"
            saying.leading, saying.chance = earlier.leading, earlier.chance
        self._claims(claims, saying)
        for reason in clause.all("reason"):
            if reason.places[0] > claims.places[0]:
                self._add_reasons(reason, saying)

    def _lead(self, phrase: Phrase, saying: Saying) -> None:
        """What stands before the assertions."""
        end = min((claims.places[0] for claims in phrase.all("claims")), default=len(self._pieces))
        for lead in phrase.all("ranging", "condition", "under", "where", "chance", "reason"):
            if lead.places[0] > end:
                break
            if lead.rule == "reason":
                saying.conclusions += (_asserted(each, saying.leading) for each in self._own_relations(lead))
            elif lead.rule == "chance":
                saying.chance = self._chance(lead)
            else:
                saying.adds |= bool(lead.all("adding", "also"))
                saying.leading += self._premises(lead, saying.leading, is_trailing=False)

    def _chance(self, phrase: Phrase) -> Row:
        if "least" not in self._words(phrase) and self._pieces[phrase.places[-1]].row[0].text != "1":
            raise NotPlain  # "with probability p" may mean exactly p
        return self._pieces[phrase.places[-1]].row

    def _premises(self, phrase: Phrase, earlier: Sequence[Clause], *, is_trailing: bool) -> list[Clause]:
        if phrase.rule == "under":
            pieces = (self._pieces[place] for place in phrase.places)
            return [Clause(piece, "for") for piece in pieces if piece.text == REFERENCE]
        if phrase.rule == "where":
            found = self._where(phrase, earlier)
            self._check_leading(self._items(phrase, "where"), phrase)
            return found
        if phrase.rule == "ranging":
            return self._ranging(phrase, earlier, is_trailing=is_trailing)
        items = self._items(phrase, "if")
        _check_stated([clause for clause, _ in items])
        if is_trailing:
            self._check_trailing(items)
        else:
            self._check_leading(items, phrase)
        return self._introduce(items)

    def _ranging(self, phrase: Phrase, earlier: Sequence[Clause], *, is_trailing: bool = False) -> list[Clause]:
        """A "for" brings each name in once. "For x > 1 and x < 0" may list two cases."""
        items = self._items(phrase, "for")
        ranged = {name for each in earlier if _is_a_range(each) for name in each.subjects}
        ranged |= {name for each in earlier if each.cue == "if" for name in free_names(each.row)}
        for clause, joint in items:
            if clause.cue != "for":
                continue
            is_exception = clause.signs == [r"\ne"] and joint
            if not clause.row or (clause.subjects & ranged and not is_exception):
                raise NotPlain
            if not clause.subjects and (joint == "," or (is_trailing and joint)):
                raise NotPlain
            ranged |= clause.subjects if _is_a_range(clause) else set()
        if is_trailing:
            self._check_trailing(items)
            if any(joint and c.cue == "for" and c.subjects & self._known for c, joint in items):
                raise NotPlain
        else:
            self._check_leading(items, phrase)
        return self._introduce(items)

    def _check_leading(self, items: Sequence[Item], phrase: Phrase) -> None:
        """Where only a comma leads on to the assertion, what follows an earlier comma must bring in a new name."""
        following = [piece.text for piece in self._pieces[phrase.places[-1] + 1 :] if piece.text != ","]
        if following[:1] and following[0] in ("then", "we", "it", "one", "there", "the", ":"):
            return
        self._check_one_line(items)
        seen = set(self._known)
        for place, (clause, joint) in enumerate(items):
            is_in_a_list = any(later.joint.endswith("and") for later in items[place + 1 :])
            is_new = clause.subjects - seen and (clause.restricts or not clause.piece.is_relation)
            if joint == "," and not (is_new or is_in_a_list or clause.signs == [r"\ne"]):
                raise NotPlain
            seen |= clause.subjects if _is_a_range(clause) else set()

    def _check_trailing(self, items: Sequence[Item]) -> None:
        self._check_one_line(items)
        for place, (clause, joint) in enumerate(items):
            is_in_a_list = any(later.joint.endswith("and") for later in items[place + 1 :])
            if joint == "," and not (clause.restricts or is_in_a_list or not clause.piece.is_relation):
                raise NotPlain

    def _check_one_line(self, items: Sequence[Item]) -> None:
        """A new line of a display does not go on with a list of premises."""
        for (earlier, _), (clause, joint) in pairwise(items):
            if joint != "with" and clause.piece.line not in (0, earlier.piece.line):
                raise NotPlain

    def _claims(self, claims: Phrase, saying: Saying) -> None:
        joints = [" ".join(self._words(joint)) for joint in claims.all("joint")]
        listed = claims.all("claim")
        formulas = [self._own_relations(claim)[0] for claim in listed]
        if joints[-1:] == [","] and not all(formula.line for formula in formulas):
            raise NotPlain
        waiting: list[tuple[Piece, Conclusion]] = []  # those with no condition of their own after them
        known, has_trailed = set(self._known), False
        for claim, formula, joint in zip(listed, formulas, ["", *joints], strict=True):
            trailing = claim.all("ranging", "condition", "under", "chance")
            is_compound = claim.all("equivalent", "implied")
            if has_trailed and not trailing and joint != ", and" and not formula.line:
                raise NotPlain
            if len(claim.all("condition")) > 1 or (is_compound and (joints or claim.all("condition", "equality"))):
                raise NotPlain
            if joint == ", and" and "," not in joints:
                waiting = []
            own = self._claim(claim, formula, saying)
            saying.conclusions += own
            self._known = set(known)
            for earlier, later in pairwise(trailing):
                if (earlier.rule, later.rule) == ("condition", "ranging") and not self._is_about(later, formula):
                    raise NotPlain  # in "A if B for all i", the range is B's
            for phrase in trailing:
                self._trail(phrase, own, waiting, saying)
            waiting = [] if trailing else [*waiting, *((formula, conclusion) for conclusion in own)]
            has_trailed = bool(trailing)
        self._known |= {name for each in saying.premises for name in each.subjects}

    def _is_about(self, ranging: Phrase, formula: Piece) -> bool:
        return any(clause.subjects & free_names(formula.row) for clause, _ in self._items(ranging, "for"))

    def _claim(self, claim: Phrase, formula: Piece, saying: Saying) -> list[Conclusion]:
        found = _asserted(formula, saying.leading, saying.chance)
        for implied in claim.all("implied"):
            premises = [*saying.leading, Clause(formula, "if")]
            return [replace(_asserted(self._own_relations(implied)[0], premises, saying.chance), is_displayed=False)]
        for equivalent in claim.all("equivalent"):
            found.equivalent = [each.row for each in self._own_relations(equivalent)]
        for equality in claim.all("equality"):
            condition = self._own_relations(equality)[0]
            if not {"only", "iff"} & set(self._words(equality)):
                premises = [*saying.leading, Clause(condition, "if")]
                return [found, Conclusion(_as_an_equation(formula.row), premises, saying.chance, is_aside=True)]
            found.equivalent, found.of_equality = [condition.row], True
        return [found]

    def _trail(
        self, phrase: Phrase, own: list[Conclusion], waiting: list[tuple[Piece, Conclusion]], saying: Saying
    ) -> None:
        """A "for" that brings in new names also covers the assertions that are listed before this one."""
        line = self._pieces[phrase.places[0]].line
        earlier = [conclusion for formula, conclusion in waiting if line in (0, formula.line)]
        if phrase.rule == "chance":
            for conclusion in (*earlier, *own):
                conclusion.chance = self._chance(phrase)
            return
        known = set(self._known)
        premises = self._premises(phrase, own[0].premises, is_trailing=True)
        is_shared = phrase.rule == "ranging" and not any(each.subjects & known for each in premises)
        for conclusion in (*earlier, *own) if is_shared else own:
            conclusion.premises += premises

    def _add_reasons(self, phrase: Phrase, saying: Saying) -> None:
        """A reason is asserted, under the premises of what it is a reason for."""
        last = saying.conclusions[-1]
        saying.conclusions += (_asserted(each, last.premises, last.chance) for each in self._own_relations(phrase))


def _asserted(formula: Piece, premises: Sequence[Clause], chance: Row = ()) -> Conclusion:
    return Conclusion(formula.row, list(premises), chance, is_displayed=bool(formula.line))


def _check_stated(conditions: Sequence[Clause]) -> None:
    """A name alone is no condition, unless another one says something of it."""
    said = names_in(*(each.row for each in conditions if each.signs))
    if any(each.row and not (each.signs or each.words or each.subjects <= said) for each in conditions):
        raise NotPlain


def _is_a_range(clause: Clause) -> bool:
    """Whether it says more of its names than what kind of number they are."""
    return bool(clause.signs) and clause.row[-1].kind != "SET"


def _as_an_equation(inequality: Row) -> Row:
    place, *others = (place for place, atom in outermost(inequality) if atom.kind == "RELATION")
    if others or inequality[place].text not in (r"\le", r"\ge"):
        raise NotPlain
    return (*inequality[:place], replace(inequality[place], text="="), *inequality[place + 1 :])
