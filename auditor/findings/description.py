"""From a declaration to the formulas and words that a reader sees."""

from functools import reduce
from operator import mul

from auditor.claims.claim import Claim, in_place
from auditor.claims.source import Paper
from auditor.findings.finding import Assertion, Citation, Description, Quotation, Typeset
from auditor.terms.expressions import Expression, lower, parts
from auditor.terms.notation import definitions, operator, to_latex, to_text
from auditor.theory.conditions import Statement
from auditor.theory.pruning import PRUNING_SETS

_ORDERS = {"asymptotic": "O", "sublinear": "o"}


def describe(claim: Claim, pack: str = "") -> Description:
    assumptions = [*claim.assumptions, *(claim.agents[0].premises if claim.agents else ()), *claim.presumptions]
    written = [part for each in (*claim.statements, *assumptions) for part in (each.relation, *each.given)]
    source, repair = claim.source, claim.repairs
    excerpt = source.excerpt if source else None
    return Description(
        pack=pack,
        title=claim.title,
        paper=_citation(source.paper) if source and source.paper else None,
        quotation=Quotation(place=excerpt.place, runs=list(excerpt.runs), asserts=excerpt.asserts) if excerpt else None,
        unconfirmed=source.unconfirmed if source else "",
        is_declared=not source or source.standing != "undeclared",
        place=source.place if source else "",
        reconstructed=bool(source and source.reconstructed),
        headline=claim.headline,
        runs_python=any(problem.runs_python for problem in claim.problems),
        mentions_pruning=not PRUNING_SETS.keys().isdisjoint(claim.problems[0].subterms),
        reading=" ".join(claim.reading.split()),
        statements=[_assertion(claim, each, order=_ORDERS.get(claim.kind)) for each in claim.statements],
        assumptions=[_assertion(claim, each) for each in assumptions],
        definitions=[_formula(claim, name == name.args[0]) for name in definitions(*written)],
        agents=[agent.name for agent in claim.agents],
        event=claim.event.name if claim.event else None,
        allowance=None if claim.allowance is None else _formula(claim, claim.allowance),
        uses=list(claim.uses),
        part_of=claim.part_of,
        use_of=claim.use_of,
        repairs=repair.of if repair else None,
        change=repair.change if repair else "",
        one_symbol=bool(repair and repair.one_symbol),
        uses_made=None if repair is None or repair.uses_made is None else list(repair.uses_made),
    )


def _citation(paper: Paper) -> Citation:
    count = sum(each.asserts for each in paper.statements) if paper.files else None
    return Citation(title=paper.title, citation=paper.citation, text=paper.text, statements=count)


def spelled(claim: Claim, formula: Expression) -> str:
    """One of a claim's formulas as text, with its constants in place."""
    return _formula(claim, formula).text


def _assertion(claim: Claim, statement: Statement, order: str | None = None) -> Assertion:
    relation = statement.relation
    if claim.kind == "in_expectation" and statement in claim.statements:
        measured, bound = relation.args
        relation = operator("E[#1]", r"\mathbb{E}\left[#1\right]", measured, measured) <= bound
    if order:
        measured, bound = relation.args
        relation = measured == operator(f"{order}(#1)", rf"{order}\left(#1\right)", bound, bound)
    return Assertion(holds=_formula(claim, relation), given=[_formula(claim, each) for each in statement.given])


def _formula(claim: Claim, formula: Expression) -> Typeset:
    of_agents = {symbol: value for agent in claim.agents for symbol, value in agent.constants.items()}
    constants = {**(claim.event.constants if claim.event else {}), **of_agents, **claim.constants}
    # A constant that is 1 was named only so that it can be varied, and the paper does not print it.
    ones = {symbol for symbol, value in constants.items() if lower(value) is lower(1)}
    products = {each: [arg for arg in each.args if arg not in ones] for each in parts(formula) if each.op == "mul"}
    shorter = {each: reduce(mul, rest) for each, rest in products.items() if 0 < len(rest) < len(each.args)}
    shown = in_place(formula.subs(shorter), constants)
    return Typeset(text=to_text(shown), latex=to_latex(shown))
