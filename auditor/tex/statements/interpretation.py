"""A conclusion with its premises, as terms. A premise that cannot be read is left out, which only claims more."""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import reduce

from auditor.errors import InputError
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.expressions import INFINITY, Expression, as_number, parts
from auditor.terms.functions import every
from auditor.terms.notation import definitions
from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, split
from auditor.tex.formulas.binders import extents, subscripts_in
from auditor.tex.formulas.conditions import relations
from auditor.tex.formulas.definitions import Definition, definition_in
from auditor.tex.formulas.entailment import check_uses, narrows
from auditor.tex.formulas.glossary import Glossary
from auditor.tex.formulas.letters import Extent, Letters
from auditor.tex.formulas.meaning import Evaluator
from auditor.tex.formulas.ranges import free_names
from auditor.tex.formulas.symbols import USUAL_FUNCTIONS
from auditor.tex.formulas.syntax import LAYOUT, short
from auditor.tex.source.tokens import Unread
from auditor.tex.statements import natures
from auditor.tex.statements.clauses import Clause, Conclusion, Doubt
from auditor.theory.conditions import Statement, when
from auditor.theory.quantities import action

_MOST_PASSES = 12
_WHOLE_SET = r"(\\mathcal\{[SAX]\}|[SAX]|\[[A-Z]\])"
_WHOLE_RANGE = re.compile(rf"[^=<>]+\\in ?{_WHOLE_SET}(\\cdot ?{_WHOLE_SET})*|1\\le ?\w\\le ?[A-Z]")


@dataclass(frozen=True)
class Interpretation:
    """``assuming`` are about the whole MDP, and ``given`` about the cell in question. ``omitted`` were not read.

    Each of those is also among the ``doubts``.
    """

    holds: tuple[Statement, ...]
    given: tuple[Expression, ...] = ()
    assuming: tuple[Expression, ...] = ()
    allowance: Expression | None = None
    omitted: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @property
    def formulas(self) -> list[Expression]:
        chance = [] if self.allowance is None else [self.allowance]
        return [*(part for each in self.holds for part in each.parts), *self.assuming, *self.given, *chance]

    @property
    def text(self) -> str:
        """All of it on one line, which is what she confirms."""
        stated = (str(each.relation) + _listed(" if ", each.given) for each in self.holds)
        defined = (f"{each} = {each.args[0]}" for each in definitions(*self.formulas))
        assumed = (f"{each} everywhere" if each.term.axes else each for each in self.assuming)
        chance = "" if self.allowance is None else f"; may fail with probability {self.allowance}"
        return "; ".join(stated) + _listed("; given ", (*assumed, *self.given)) + _listed("; where ", defined) + chance


@dataclass(frozen=True)
class Surroundings:
    """What a reading may draw on beside its own sentences."""

    glossary: Glossary
    elsewhere: Mapping[str, str] = field(default_factory=dict)
    hers: Mapping[str, Expression] = field(default_factory=dict)
    any_norm: bool = False


def _listed(lead: str, items: Iterable[object]) -> str:
    return lead + listed if (listed := ", ".join(map(str, items))) else ""


def together(readings: Sequence[Interpretation]) -> Interpretation:
    """One claim of several, with the premises that they share said once."""

    def shared(groups: list[tuple[Expression, ...]]) -> dict[Expression, None]:
        return dict.fromkeys(each for each in groups[0] if all(each in set(group) for group in groups))

    given, assuming = shared([each.given for each in readings]), shared([each.assuming for each in readings])
    holds = (
        statement.restricted([p for p in (*each.assuming, *each.given) if p not in given and p not in assuming])
        for each in readings
        for statement in each.holds
    )
    omitted = dict.fromkeys(premise for each in readings for premise in each.omitted)
    doubts = tuple(doubt for each in readings for doubt in each.doubts)
    return Interpretation(tuple(holds), tuple(given), tuple(assuming), readings[0].allowance, tuple(omitted), doubts)


def interpreted(conclusion: Conclusion, around: Surroundings) -> Interpretation:
    letters = Letters(around.glossary, dict(around.hers), dict(around.elsewhere), any_norm=around.any_norm)
    clauses = [each for premise in conclusion.premises for each in (premise, *premise.over)]
    letters.survey([conclusion.row, *conclusion.equivalent, *(each.row for each in clauses if each.piece.is_relation)])
    for _ in range(_MOST_PASSES):
        before, integers, attempt = letters.state, len(letters.integers), _Attempt(conclusion, letters)
        try:
            found: Interpretation | Unread = attempt.result()
        except InputError as error:
            found = error if isinstance(error, Unread) else Unread(conclusion.row[0].at, str(error))
        attempt.learn()
        if letters.state == before:
            break
        for made_of_symbols in (letters.shapes, letters.ranges) if len(letters.integers) > integers else ():
            made_of_symbols.clear()
    if isinstance(found, Unread):
        raise found
    return found


class _Attempt:
    def __init__(self, conclusion: Conclusion, letters: Letters) -> None:
        self._conclusion, self._letters, self._reader = conclusion, letters, Evaluator(letters)
        self._assumed, self._contested, self._omitted = set[str](), set[str](), list[Clause]()
        self._causes: dict[Clause, str] = {}
        self._free, self._defining = free_names(conclusion.row), list[Clause]()

    def learn(self) -> None:
        self._letters.infer_random(self._reader.means, self._reader.met, self._assumed)

    def result(self) -> Interpretation:
        conclusion, reader = self._conclusion, self._reader
        self._omitted = [each for each in conclusion.premises if each.is_hedged and each.piece.is_relation]
        stated = [signed for each in conclusion.premises if not each.is_hedged for signed in self._introduce(each)]
        self._letters.definitions.clear()
        hedged = (definition_in(_tight(each.row)) for each in conclusion.premises if each.is_hedged)
        self._contested = {each.key for each in hedged if each}
        stated = [each for each in stated if not self._define(each)] + [e for c in stated for e in self._domain_of(c)]
        found = {relation: clause for clause in stated for relation in self._premise(clause)}
        self._assumed, reader.met = reader.met, set()
        said = set(reader.opaque)
        holds = relations(reader, _tight(conclusion.row))
        for problem, *others in (each for name, each in reader.opaque.items() if name not in said):
            if not others:  # nothing could be true of it
                raise problem
        statements = self._equivalence(holds) if conclusion.equivalent else list(map(Statement, holds))
        holds = [part for each in statements for part in each.parts]
        allowance = self._allowance(conclusion.chance) if conclusion.chance else None
        check_uses(reader.uses, list(found))
        kept = _relevant(found, [*holds, *([] if allowance is None else [allowance])])
        whole = {
            each
            for each in kept
            if not each.term.axes or (found[each].over and not each.term.axes & (Axis.EPISODE | Axis.SUCCESSOR))
        }
        given, assuming = (tuple(each for each in kept if (each in whole) == side) for side in (False, True))
        omitted = tuple(short(each.row) for each in self._omitted)
        doubts = (*conclusion.doubts, *map(self._dropped, self._omitted), *_turns(found))
        return Interpretation(tuple(statements), given, assuming, allowance, omitted, doubts)

    def _dropped(self, premise: Clause) -> Doubt:
        cause = f": {self._causes[premise]}" if premise in self._causes else ""
        return Doubt(premise.piece.at, f"the premise `{short(premise.row)}` was left out{cause}", latex(premise.row))

    def _equivalence(self, holds: list[Expression]) -> list[Statement]:
        conclusion = self._conclusion
        others = reduce(
            operator.and_, (r for each in conclusion.equivalent for r in relations(self._reader, _tight(each)))
        )
        if conclusion.of_equality and (len(holds) > 1 or holds[0].op not in ("le", "ge")):
            raise Unread(conclusion.row[0].at, "it is unclear which equality is meant")
        one = holds[0].args[0] == holds[0].args[1] if conclusion.of_equality else reduce(operator.and_, holds)
        return [*map(Statement, holds if conclusion.of_equality else []), when(others, one), when(one, others)]

    def _allowance(self, chance: Row) -> Expression:
        chance = chance[1:] if chance[0].text in (r"\ge", ">") else chance
        is_usual = latex(chance[:2]) == "1-" and len(split(chance, "SIGN")) == 2
        found = as_number(self._reader.of(chance[2:] if is_usual else chance, chance[0].at))
        return found if is_usual else 1 - found

    def _introduce(self, clause: Clause) -> Iterator[Clause]:
        """Notes what the clause says that its names are, and gives the relations that it states of them."""
        letters, items, words = self._letters, natures.named(clause.row), clause.words
        nature, signs = natures.other_nature(words), clause.signs
        nature = next((natures.RELATED[each] for each in signs if each in natures.RELATED), nature)
        is_array = natures.is_array(clause.row)
        for name in (each[0] for each in items if each[0].kind == "NAME" and not each[0].sup):
            letters.introduced.add(name.latex)
            is_said = (natures.is_plain(words) and bool(set(words) & natures.NUMBERS)) or (
                "real" in words and not nature
            )
            if nature == "a vector" and not is_array and name.head not in letters.shapes:
                self._reader.declare_vector(name)
            elif nature and not (name.sub and nature == "a distribution"):
                letters.others[name.head] = nature
            elif "random" in words and "vector" not in words:
                letters.random.add(name.latex)
            elif is_said or (signs and not is_array and (name.letter not in USUAL_FUNCTIONS or r"\in" in signs)):
                self._note_number(name, clause, is_said)
        if len(clause.row) > 2 and clause.row[1].kind == "COLON" and r"\to" in signs:
            letters.others[clause.row[0].head] = "a function"
        yield from [clause] if signs else []
        sign = next((natures.SIGNS[each] for each in words if each in natures.SIGNS), None)
        if items and not nature and natures.is_plain(words) and (sign or (items[1:] and items[-2][0].kind == "DOTS")):
            at, listed = (
                clause.piece.at,
                [atom for each in items for atom in (Atom("COMMA", ",", clause.piece.at), *each)][1:],
            )
            bound = (
                (Atom("RELATION", sign, at), Atom("NUMBER", "0", at))
                if sign
                else (Atom("RELATION", r"\in", at), Atom("SET", r"\mathbb{R}", at))
            )
            yield replace(clause, piece=clause.piece._replace(row=(*listed, *bound)), words=[])

    def _note_number(self, name: Atom, clause: Clause, is_said: bool) -> None:
        letters, last = self._letters, clause.row[-1]
        if not is_said and (last.text == r"\mathbb{C}" or (last.kind == "NAME" and clause.row[-2].text == r"\in")):
            letters.others.update({name.head: "complex"} if last.kind == "SET" else {})
        elif is_said or name.head not in letters.others:
            letters.numbers.add(name.latex)
            letters.constants |= {name.latex} if is_said or not name.letter.isupper() else set()
            letters.integers |= {name.latex} if is_said and set(clause.words) & natures.INTEGERS else set()

    def _define(self, clause: Clause) -> bool:
        is_a_condition = clause.cue == "if" and not {":=", "=:"} & set(clause.signs)
        letters, found = self._letters, None if is_a_condition else definition_in(_tight(clause.row))
        if not found or found.key in letters.glossary.names or not self._is_general(clause, found):
            return False
        if found.name.sub and not found.indices and found.name.head in letters.families:
            return False  # it is one entry, as the start of a recurrence is
        if found.key in letters.definitions or found.key in self._contested:  # in pieces, or case by case
            letters.definitions.pop(found.key, None)
            self._contested.add(found.key)
            self._omitted.append(clause)
        else:
            parameters = set(found.parameters) - letters.table_indices.keys()
            domain = (
                _tight(each.row) for each in clause.over if each.piece.is_relation and each.subjects <= parameters
            )
            letters.definitions[found.key] = found._replace(domain=tuple(domain))
            self._defining.append(clause)
        return True

    def _is_general(self, clause: Clause, found: Definition) -> bool:
        """In "suppose f(a) = 0" or "let k be such that a_k = k", the equation is about one value only."""
        unquantified = set(found.parameters) - {name for each in clause.over for name in each.subjects}
        if any(each.text in (":=", "=:") for each in clause.row):
            return True
        others = [each for each in self._conclusion.premises if each is not clause]
        ranging = {name for each in others if each.cue == "for" for name in each.subjects}
        brought_in = {name for each in others for name in each.subjects} | self._free
        is_defining = clause.has_own_cue and clause.cue not in ("suppose", "such_that")
        return unquantified <= names_in(found.body) and (is_defining or not unquantified & (brought_in - ranging))

    def _domain_of(self, clause: Clause) -> list[Clause]:
        """In "let f(x) = 1/x for x > 0", x is above 0 wherever the statement does not say otherwise."""
        said = {name for each in self._conclusion.premises if each is not clause for name in each.subjects}
        used = self._free.union(*(free_names(each.row) for each in self._conclusion.premises if each is not clause))
        return [
            each
            for each in clause.over
            if clause in self._defining and each.subjects & used and not each.subjects & said
        ]

    def _premise(self, clause: Clause) -> list[Expression]:
        try:
            return self._quantified(clause)
        except InputError as error:
            if not self._is_a_table_range(clause):
                self._omitted.append(clause)
                self._causes[clause] = error.why if isinstance(error, Unread) else str(error)
            return []

    def _is_a_table_range(self, clause: Clause) -> bool:
        """Whether it only lets an index of the notation's tables run over its named set, as it does anyway."""
        indices = names_in(*split(clause.row, "RELATION")[:-1]) - self._letters.table_indices.keys()
        is_of_an_index = all(self._letters.glossary.names.get(name) is action for name in indices)
        return is_of_an_index and bool(_WHOLE_RANGE.fullmatch(latex(_tight(clause.row))))

    def _quantified(self, clause: Clause) -> list[Expression]:
        reader, row = self._reader, _tight(clause.row)
        indices = subscripts_in(row) & free_names(row)
        spans: list[tuple[Expression, Extent]] = []
        guards: list[Expression] = []
        with ExitStack() as stack:

            def bind(extent: Extent) -> None:
                last = self._reach() if extent.last is INFINITY else extent.last
                spans.append(
                    (reader.index(extent.name + "'" * (extent.name in self._free)), extent._replace(last=last))
                )
                stack.enter_context(reader.ranging(*spans[-1]))

            for quantifier in clause.over:
                if quantifier.subjects <= self._letters.table_indices.keys():
                    if quantifier.signs and not self._is_a_table_range(quantifier):
                        raise Unread(quantifier.piece.at, "it is about only some entries of a table")
                elif quantifier.subjects <= indices:
                    for extent in self._extents(quantifier):
                        bind(extent)
                elif quantifier.piece.is_relation:
                    guards += relations(reader, _tight(quantifier.row))
            for name in sorted(indices - reader.bound.keys() - self._free - self._letters.introduced):
                if known := self._letters.ranges.get(name):
                    bind(known)
            found = relations(reader, row, declaring=not guards)
        found = [reduce(operator.and_, guards) >> each for each in found] if guards else found
        for index, extent in spans[::-1]:
            found = [every(found, index, extent.first, extent.last)] if found else []
        return found

    def _extents(self, quantifier: Clause) -> Iterator[Extent]:
        row, count = _tight(quantifier.row), 0
        if len(row) > 2 and row[0].is_plain and row[1].text in ("<", r"\le"):
            row = (Atom("NUMBER", "1", row[0].at), Atom("RELATION", r"\le", row[0].at), *row)
        for count, extent in enumerate(extents(self._reader, row), 1):  # noqa: B007
            if extent.last is not INFINITY and quantifier.piece.is_relation:
                self._letters.ranges.setdefault(extent.name, extent)
            yield extent
        if count < len(quantifier.subjects):
            raise Unread(row[0].at, "its range cannot be read")

    def _reach(self) -> Expression:
        """A premise about every index is taken as far as the conclusion's own, since a family here has an end."""
        at = self._conclusion.row[0].at
        for name in sorted(self._free & self._letters.integers):
            return as_number(self._reader.of([Atom("NAME", name, at)], at))
        raise Unread(at, "it has no end")


def _turns(premises: Mapping[Expression, Clause]) -> Iterator[Doubt]:
    """A later condition that the earlier ones imply, or rule out, was not meant to be added to them."""
    for relation, clause in premises.items():
        earlier = [each for each, other in premises.items() if not other.may_turn]
        if clause.may_turn and not narrows(relation, _relevant(earlier, [relation])):
            why = f"it is unclear whether `{short(clause.row)}` adds to the earlier premises, or replaces them"
            yield Doubt(clause.piece.at, why)


def _tight(row: Row) -> Row:
    return tuple(each for each in row if each.kind not in LAYOUT)


def _relevant(premises: Iterable[Expression], asserted: Sequence[Expression]) -> list[Expression]:
    """Those that are about what is asserted, or about what such a premise mentions."""

    def topics(*formulas: Expression) -> set[object]:
        entries = {each.value for each in parts(*formulas) if each.op == "entry"}
        free = {each for formula in formulas for each in canonical.free_inputs(formula.term)}
        return entries | {each if each.value.own else "built in" for each in free}

    about = {each: topics(each) for each in premises}
    reached = topics(*asserted)
    while (more := reached.union(*(each for each in about.values() if each & reached))) != reached:
        reached = more
    return [each for each, found in about.items() if found & reached]
