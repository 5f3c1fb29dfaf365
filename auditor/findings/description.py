"""From a declaration to the formulas and words that a reader sees."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from decimal import Decimal

import sympy

from auditor.claims.claim import Claim
from auditor.findings.finding import Assertion, Citation, Description, Formula
from auditor.numbers.exact import Number, exact
from auditor.terms.notation import Expr, Notation, definitions, expression, operator, to_latex, to_text
from auditor.theory.conditions import Statement
from auditor.theory.instance import PRUNING_SETS

_ORDERS = {"asymptotic": "O", "sublinear": "o"}
_SIGNS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}


def describe(claim: Claim, pack: str = "") -> Description:
    typeset = _typesetter(claim)
    inherited = [Statement(each) for each in (claim.agents[0].assumes if claim.agents else ())]
    assumptions = [*claim.assumptions, *inherited]
    written = [part for each in (*claim.statements, *assumptions) for part in (each.relation, *each.given)]
    source, repair = claim.source, claim.repairs
    return Description(
        pack=pack,
        title=claim.title,
        paper=Citation(**asdict(source.paper)) if source and source.paper else None,
        place=source.place if source else "",
        reconstructed=bool(source and source.reconstructed),
        headline=claim.headline,
        runs_python=any(problem.runs_python for problem in claim.problems),
        mentions_pruning=not PRUNING_SETS.isdisjoint(claim.problems[0].inputs),
        reading=" ".join(claim.reading.split()),
        statements=[typeset.assertion(each, order=_ORDERS.get(claim.kind)) for each in claim.statements],
        assumptions=[typeset.assertion(each) for each in assumptions],
        definitions=list(typeset.definitions(written)),
        agents=[agent.name for agent in claim.agents],
        event=claim.event.name if claim.event else None,
        allowance=None if claim.allowance is None else typeset.formula(claim.allowance),
        uses=list(claim.uses),
        part_of=claim.part_of,
        use_of=claim.use_of,
        repairs=repair.of if repair else None,
        change=repair.change if repair else "",
        one_symbol=bool(repair and repair.one_symbol),
        uses_made=None if repair is None or repair.uses_made is None else list(repair.uses_made),
    )


def spelled(claim: Claim, formula: Expr) -> str:
    """One of a claim's formulas as text, with its constants in place."""
    return _typesetter(claim).formula(formula).text


def _typesetter(claim: Claim) -> "_Typesetter":
    of_agents = {symbol: value for agent in claim.agents for symbol, value in agent.constants.items()}
    return _Typesetter({**(claim.event.constants if claim.event else {}), **of_agents, **claim.constants})


class _Typesetter:
    def __init__(self, constants: Mapping[Expr, Number]) -> None:
        self._numbers = {symbol: _number(value) for symbol, value in constants.items()}

    def assertion(self, statement: Statement, *, order: str | None = None) -> Assertion:
        relation = statement.relation
        if order:
            bound = operator(f"{order}(#1)", rf"{order}\left(#1\right)", relation.gts, relation.gts)
            relation = sympy.Eq(relation.lts, bound, evaluate=False)
        return Assertion(holds=self.formula(relation), given=[self.formula(each) for each in statement.given])

    def definitions(self, written: list[Expr]) -> Iterator[Formula]:
        for name in definitions(*written):
            yield self.formula(sympy.Eq(name, name.definition, evaluate=False))

    def formula(self, value: Expr) -> Formula:
        node = expression(value)
        if not node.is_Relational:
            node = self._with_numbers(node)
            return Formula(text=to_text(node), latex=to_latex(node))
        left, right = self.formula(node.lhs), self.formula(node.rhs)
        sign = "=" if node.rel_op == "==" else node.rel_op
        return Formula(
            text=f"{left.text} {sign} {right.text}", latex=f"{left.latex} {_SIGNS[node.rel_op]} {right.latex}"
        )

    def _with_numbers(self, node: Expr) -> Expr:
        """Constants go in without any folding, so that the formula keeps its printed shape."""
        if node in self._numbers:
            return self._numbers[node]
        if not node.args or not node.has(*self._numbers):
            return node
        args = [self._with_numbers(arg) for arg in node.args]
        if node.is_Mul:
            args.sort(key=lambda arg: not arg.is_Number)
        return node.func(*args) if isinstance(node, Notation) or not node.is_Mul else _product(args)


def _product(factors: list[Expr]) -> Expr:
    return sympy.Mul(*factors, evaluate=sum(factor.is_Number for factor in factors) < 2 or factors[0] == -1)


def _number(value: Number) -> Expr:
    is_decimal = isinstance(value, float | Decimal) or (isinstance(value, str) and "." in value)
    return sympy.Float(str(value)) if is_decimal else sympy.Rational(exact(value))
