"""A checked certificate as sums that a reader can add up."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from auditor.claims.claim import Claim, with_constants
from auditor.claims.typesetting import as_printed, as_typed
from auditor.judge.details import WorkedSum
from auditor.judge.typeset import Typeset
from auditor.numbers.polynomials import Monomial, Polynomial
from auditor.oracles.bellman import IS_LAST, IS_UNVISITED
from auditor.oracles.certificate import CheckedCase
from auditor.oracles.checker import Factor, Mean, Proof, Split, Square, Sum, Summand
from auditor.terms.expressions import Expression, parts
from auditor.terms.names import latex_of_name, latex_of_text
from auditor.terms.notation import to_latex
from auditor.theory.conditions import Condition

SHOWN = 3

_USUAL = {"Phat": r"\hat P", "rhat": r"\hat r", "V*": "V^{*}", "p": r"\mathbb{E}", "(H-h-1)": "(H-h-1)"}
_BRANCHES = {IS_LAST: ("h < H - 1", "h = H - 1"), IS_UNVISITED: (r"N \ge 1", "N = 0")}


def worked_sums(claim: Claim, agent: str | None, cases: Sequence[CheckedCase]) -> list[WorkedSum]:
    """The longest few, which hold the argument. The others are edge cases of a line or two."""
    sums = [(case, *found) for case in cases for found in _sums(case.proof, ())]
    longest = sorted(sums, key=lambda each: -len(each[2].summands))[:SHOWN]
    return [_Writer(claim, agent, case).worked(splits, proof) for case, splits, proof in longest if proof.summands]


def _sums(proof: Proof, splits: tuple[Polynomial, ...]) -> Iterator[tuple[tuple[Polynomial, ...], Sum]]:
    if isinstance(proof, Split):
        yield from _sums(proof.above, (*splits, proof.on))
        yield from _sums(proof.below, (*splits, -proof.on))
    else:
        yield splits, proof


def _relations(claim: Claim) -> Iterator[Expression]:
    yield from (each.relation for each in with_constants(claim.statements, claim.constants))
    yield from (each for lemma in claim.lemmas for each in _relations(lemma))


class _Writer:
    def __init__(self, claim: Claim, agent_name: str | None, case: CheckedCase) -> None:
        self._claim, self._case, self._translation = claim, case, case.translation
        agent = next((each for each in claim.agents if each.name == agent_name), None)
        self._event = claim.event.statements if claim.event else ()
        written = [part for each in (*claim.statements, *claim.assumptions, *self._event) for part in each.parts]
        written = [
            as_printed(claim, agent.expand(e) if agent else e)
            for e in (*written, *([agent.q_formula] if agent else []))
        ]
        # The outermost spelling of a term is its name, if it has one.
        typed = {each.term: each for each in [*parts(*written)][::-1]}
        meanings = self._translation.atoms.meanings.items()
        self._names = {str(each): to_latex(each) for each in typed.values() if each.op in ("symbol", "definition")}
        self._names |= {atom: _enclosed(typed[term]) for atom, term in meanings if "#" in atom and term in typed}

    def worked(self, splits: Sequence[Polynomial], proof: Sum) -> WorkedSum:
        translation, claim = self._translation, self._claim
        goal = Polynomial.of(-1) if proof.contradictory else translation.obligation().goal
        where = [_BRANCHES[relation][choice] for relation, choice in translation.made.items() if relation in _BRANCHES]
        branches = [*(premise for premise, source in translation.premises.items() if source == "this case"), *splits]
        case = Typeset(
            text=", ".join([*(each.replace(r"\ge", ">=") for each in where), *(f"{each} >= 0" for each in branches)]),
            latex=r",\ ".join([*where, *(rf"{self._polynomial(each)} \ge 0" for each in branches)]),
        )
        own = as_typed(self._case.goal, [each.relation for each in claim.statements])
        return WorkedSum(
            statement=Typeset.of(as_printed(claim, own)) if own is not None else self._auxiliary(self._case.goal),
            case=case if case.text else "",
            goal=Typeset(text=str(goal), latex=self._polynomial(goal)),
            terms=[
                (self._summand(e), " and ".join(dict.fromkeys(self._reasons(e.factors))) or "signs")
                for e in proof.summands
            ],
            is_auxiliary=own is None and self._case.goal.names != ("left", "right"),
        )

    def _auxiliary(self, goal: Condition) -> Typeset:
        if (typed := as_typed(goal, _relations(self._claim))) is not None:
            return Typeset.of(typed)
        text = "the other half of an equation" if goal.names == ("left", "right") else str(goal)
        return Typeset(text=text, latex=rf"\text{{{latex_of_text(text)}}}")

    def _summand(self, summand: Summand) -> Typeset:
        weight = Polynomial({summand.powers: summand.weight})
        text, latex = ([self._factor(each, in_latex) for each in summand.factors] for in_latex in (False, True))
        is_one = bool(text) and str(weight) == "1"
        return Typeset(
            text=" ".join([str(weight), *text][is_one:]), latex=" ".join([self._polynomial(weight), *latex][is_one:])
        )

    def _factor(self, factor: Factor, in_latex: bool) -> str:
        if isinstance(factor, Mean):
            inner = " ".join(self._factor(each, in_latex) for each in factor.factors)
            return rf"{self._atom(factor.measure)}\left[{inner}\right]" if in_latex else f"{factor.measure}[{inner}]"
        base = factor.root if isinstance(factor, Square) else factor
        shown = rf"\left({self._polynomial(base)}\right)" if in_latex else f"({base})"
        return shown + "^2" * isinstance(factor, Square)

    def _reasons(self, factors: Sequence[Factor]) -> Iterator[str]:
        """The oracle numbers the event's comparisons, and a reader sees its statements."""
        numbers = [number for number, each in enumerate(self._event, 1) for _ in each.conditions()]
        for each in factors:
            if isinstance(each, Mean):
                yield from self._reasons(each.factors)
            else:
                source = "a square" if isinstance(each, Square) else self._translation.premises.get(each, "this case")
                source = source.replace("an earlier lemma", "a statement shown before")
                yield re.sub(r"(?<=part )\d+", lambda match: str(numbers[int(match[0]) - 1]), source)

    def _polynomial(self, polynomial: Polynomial) -> str:
        ordered = sorted(polynomial, key=lambda each: each[1] < 0)
        signed = "".join(f" {'-' if weight < 0 else '+'} {self._monomial(m, abs(weight))}" for m, weight in ordered)
        return signed.removeprefix(" + ").strip() or "0"

    def _monomial(self, powers: Monomial, size: Fraction) -> str:
        def product(number: int, sign: int) -> str:
            atoms = ((self._atom(atom), power * sign) for atom, power in powers if power * sign > 0)
            factors = [atom if power == 1 else f"{{{atom}}}^{{{power}}}" for atom, power in atoms]
            return " ".join([str(number)] * (number != 1) + factors) or "1"

        above, below = product(size.numerator, 1), product(size.denominator, -1)
        return above if below == "1" else rf"\frac{{{above}}}{{{below}}}"

    def _atom(self, atom: str) -> str:
        """A mean is spelled as P[V'^2 r], where a prime marks the next step."""

        def token(match: re.Match[str]) -> str:
            name = match["name"].rstrip("'")
            known = _USUAL.get(name) or self._names.get(name)
            known = known or (r"\max_a Q" if name.startswith("max_a") else latex_of_name(name.replace("#", " ")))
            known = known if name == match["name"] else f"{{{known}}}'"
            return f"{{{known}}}^{{{match['power']}}}" if match["power"] else f"{known} "

        return re.sub(r"(?P<name>[^\s\[\]^]+)(\^(?P<power>-?\d+))?", token, atom.replace(" * ", " "))


def _enclosed(formula: Expression) -> str:
    return rf"\left({to_latex(formula)}\right)" if formula.op in ("add", "sub", "neg") else to_latex(formula)
