"""A checked certificate as sums that a reader can add up."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from auditor.claims.claim import Claim
from auditor.claims.declaration import with_constants
from auditor.claims.typesetting import as_printed, as_typed
from auditor.judge.details import WorkedSum
from auditor.judge.typeset import Part, Typeset, typeset
from auditor.notes import Note, note, verbatim
from auditor.numbers.polynomials import Monomial, Polynomial
from auditor.tactics.certificates.bellman import IS_LAST, IS_UNVISITED
from auditor.tactics.certificates.checker import Factor, Mean, Proof, Split, Square, Sum, Summand
from auditor.tactics.certificates.derivation import CheckedCase
from auditor.terms.expressions import Expression, parts
from auditor.terms.names import latex_of_name, latex_of_text
from auditor.terms.notation import to_latex

SHOWN = 3

_LATEX_OF_ATOMS = {"Phat": r"\hat P", "rhat": r"\hat r", "V*": "V^{*}", "p": r"\mathbb{E}", "(H-h-1)": "(H-h-1)"}
_BRANCHES = {
    (IS_LAST, False): Typeset(text="h < H - 1", latex="h < H - 1"),
    (IS_LAST, True): Typeset(text="h = H - 1", latex="h = H - 1"),
    (IS_UNVISITED, False): Typeset(text="N >= 1", latex=r"N \ge 1"),
    (IS_UNVISITED, True): Typeset(text="N = 0", latex="N = 0"),
}
# The translation gives each half of an equation these names for its sides.
_HALF_OF_AN_EQUATION = ("left", "right")


class _Leaf(NamedTuple):
    """A sum in the proof of a case. It holds where the ``splits`` that lead to it are at least 0."""

    case: CheckedCase
    splits: tuple[Polynomial, ...]
    proof: Sum


def worked_sums(claim: Claim, agent: str | None, cases: Sequence[CheckedCase]) -> list[WorkedSum]:
    """Typeset the few longest sums, which hold the argument. The others are edge cases of a line or two."""
    leaves = [leaf for case in cases for leaf in _leaves(case, case.proof, ()) if leaf.proof.summands]
    longest = sorted(leaves, key=lambda leaf: -len(leaf.proof.summands))[:SHOWN]
    return [_Writer(claim, agent, leaf).worked_sum() for leaf in longest]


def _leaves(case: CheckedCase, proof: Proof, splits: tuple[Polynomial, ...]) -> Iterator[_Leaf]:
    if isinstance(proof, Split):
        yield from _leaves(case, proof.above, (*splits, proof.on))
        yield from _leaves(case, proof.below, (*splits, -proof.on))
    else:
        yield _Leaf(case, splits, proof)


def _relations(claim: Claim) -> Iterator[Expression]:
    """Give what a claim states, and what its lemmas state."""
    for statement in with_constants(claim.statements, claim.constants):
        yield statement.relation
    for lemma in claim.lemmas:
        yield from _relations(lemma)


class _Writer:
    """Typesets one sum, with the names that the claim has for its atoms."""

    def __init__(self, claim: Claim, agent_name: str | None, leaf: _Leaf) -> None:
        self._claim, self._leaf, self._translation = claim, leaf, leaf.case.translation
        self._event = claim.event.statements if claim.event else ()
        statements = (*claim.statements, *claim.assumptions, *self._event)
        written = [part for statement in statements for part in statement.parts]
        if agent := next((agent for agent in claim.agents if agent.name == agent_name), None):
            written = [agent.expand(formula) for formula in (*written, agent.q_formula)]
        # The outermost spelling of a term is its name, if it has one.
        typed = {part.term: part for part in reversed([*parts(*(as_printed(claim, formula) for formula in written))])}
        self._names = {str(part): to_latex(part) for part in typed.values() if part.op in ("symbol", "definition")}
        for atom, term in self._translation.atoms.meanings.items():
            if "#" in atom and term in typed:
                self._names[atom] = _enclosed(typed[term])

    def worked_sum(self) -> WorkedSum:
        condition, proof = self._leaf.case.goal, self._leaf.proof
        goal = Polynomial.of(-1) if proof.contradictory else self._translation.obligation().goal
        own = as_typed(condition, [statement.relation for statement in self._claim.statements])
        return WorkedSum(
            statement=self._auxiliary_statement() if own is None else typeset(self._claim, own),
            case=self._case(),
            goal=self._polynomial(goal),
            terms=[(self._summand(summand), self._why_not_negative(summand)) for summand in proof.summands],
            is_auxiliary=own is None and condition.names != _HALF_OF_AN_EQUATION,
        )

    def _auxiliary_statement(self) -> Part:
        condition = self._leaf.case.goal
        typed = as_typed(condition, _relations(self._claim))
        if typed is not None:
            return Typeset.of(typed)
        if condition.names == _HALF_OF_AN_EQUATION:
            return note("sum.other-half")
        text = str(condition)
        return Typeset(text=text, latex=rf"\text{{{latex_of_text(text)}}}")

    def _case(self) -> Part:
        conditions = [_BRANCHES[branch] for branch in self._translation.made.items() if branch in _BRANCHES]
        assumed = [room for room, premise in self._translation.premises.items() if premise.source == "this case"]
        for side in map(self._polynomial, (*assumed, *self._leaf.splits)):
            conditions.append(Typeset(text=f"{side.text} >= 0", latex=rf"{side.latex} \ge 0"))
        return _joined(conditions, ", ", r",\ ") if conditions else ""

    def _summand(self, summand: Summand) -> Typeset:
        weight = self._polynomial(Polynomial({summand.powers: summand.weight}))
        factors = list(map(self._factor, summand.factors))
        return _joined(factors if factors and weight.text == "1" else [weight, *factors])

    def _factor(self, factor: Factor) -> Typeset:
        if isinstance(factor, Mean):
            inner = _joined(list(map(self._factor, factor.factors)))
            latex = rf"{self._atom(factor.measure)}\left[{inner.latex}\right]"
            return Typeset(text=f"{factor.measure}[{inner.text}]", latex=latex)
        base, power = (factor.root, "^2") if isinstance(factor, Square) else (factor, "")
        shown = self._polynomial(base)
        return Typeset(text=f"({shown.text}){power}", latex=rf"\left({shown.latex}\right){power}")

    def _why_not_negative(self, summand: Summand) -> Note:
        reasons: list[Note] = []
        for reason in self._sources(summand.factors):
            if reason not in reasons:
                reasons.append(reason)
        return note("sum.reasons", reasons=reasons) if reasons else note("sum.signs")

    def _sources(self, factors: Sequence[Factor]) -> Iterator[Note]:
        """Give the name for each factor's source. It numbers the event's comparisons, not its statements."""
        statement_numbers = [number for number, part in enumerate(self._event, 1) for _ in part.conditions()]
        for factor in factors:
            if isinstance(factor, Mean):
                yield from self._sources(factor.factors)
            elif isinstance(factor, Square):
                yield note("sum.square")
            else:
                source = self._source_of(factor)
                source = re.sub(r"(?<=part )\d+", lambda match: str(statement_numbers[int(match[0]) - 1]), source)
                rest = source.removeprefix("an earlier lemma")
                yield verbatim(source) if rest == source else note("sum.lemma", rest=rest)

    def _source_of(self, room: Polynomial) -> str:
        if premise := self._translation.premises.get(room):
            return premise.source
        return "its range" if room in self._translation.bounds() else "this case"

    def _polynomial(self, polynomial: Polynomial) -> Typeset:
        positive_first = sorted(polynomial, key=lambda term: term[1] < 0)
        latex = "".join(
            f" {'-' if weight < 0 else '+'} {self._monomial(powers, abs(weight))}" for powers, weight in positive_first
        )
        return Typeset(text=str(polynomial), latex=latex.removeprefix(" + ").strip() or "0")

    def _monomial(self, powers: Monomial, weight: Fraction) -> str:
        above = self._product(weight.numerator, [(atom, power) for atom, power in powers if power > 0])
        below = self._product(weight.denominator, [(atom, -power) for atom, power in powers if power < 0])
        return above if below == "1" else rf"\frac{{{above}}}{{{below}}}"

    def _product(self, number: int, powers: Sequence[tuple[str, int]]) -> str:
        factors = [self._atom(atom) if power == 1 else f"{{{self._atom(atom)}}}^{{{power}}}" for atom, power in powers]
        return " ".join(factors if factors and number == 1 else [str(number), *factors])

    def _atom(self, atom: str) -> str:
        """Put an atom into LaTeX. A mean is spelled as P[V'^2 r], where a prime marks the next step."""

        def token(match: re.Match[str]) -> str:
            latex = self._name(match["name"].rstrip("'"))
            if match["name"].endswith("'"):
                latex = f"{{{latex}}}'"
            return f"{{{latex}}}^{{{match['power']}}}" if match["power"] else f"{latex} "

        return re.sub(r"(?P<name>[^\s\[\]^]+)(\^(?P<power>-?\d+))?", token, atom.replace(" * ", " "))

    def _name(self, name: str) -> str:
        if known := _LATEX_OF_ATOMS.get(name) or self._names.get(name):
            return known
        return r"\max_a Q" if name.startswith("max_a") else latex_of_name(name.replace("#", " "))


def _joined(formulas: Sequence[Typeset], in_text: str = " ", in_latex: str = " ") -> Typeset:
    return Typeset(
        text=in_text.join(formula.text for formula in formulas),
        latex=in_latex.join(formula.latex for formula in formulas),
    )


def _enclosed(formula: Expression) -> str:
    return rf"\left({to_latex(formula)}\right)" if formula.op in ("add", "sub", "neg") else to_latex(formula)
