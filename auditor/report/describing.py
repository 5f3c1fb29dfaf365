"""From a declaration to the formulas and words that a reader sees."""

from collections.abc import Sequence
from fractions import Fraction

from auditor.claims.claim import Claim
from auditor.claims.source import Excerpt, Paper
from auditor.judge.description import Assertion, Citation, Description, Quotation, Remedy
from auditor.judge.typeset import Typeset, typeset
from auditor.report import extensions
from auditor.report.glossary import GLOSSARY
from auditor.report.naming import Catalogue, numbered
from auditor.terms.axes import Axis
from auditor.terms.expressions import Expression, Notation, defined, expression, parts, symbols_of
from auditor.terms.names import subscripted
from auditor.terms.notation import definitions, operator, to_latex, to_text
from auditor.theory.conditions import Statement
from auditor.theory.definitions import next_step
from auditor.theory.kinds import IN_THE_MEAN

_ORDERS = {"asymptotic": "O", "sublinear": "o"}


def describe(claim: Claim, pack: str = "", catalogue: Catalogue | None = None) -> Description:
    """``catalogue`` has the other claims of its pack."""
    catalogue = catalogue or Catalogue([claim])
    assumptions = [*claim.assumptions, *(claim.agents[0].premises if claim.agents else ()), *claim.presumptions]
    written = _formulas([*claim.statements, *assumptions]) + ([] if claim.allowance is None else [claim.allowance])
    event = claim.event.statements if claim.event else ()
    bonuses = [expression(each.bonus) for each in claim.agents if each.bonus is not None]
    own, setting = _defined_names(claim, written), _defined_names(claim, [*_formulas(event), *bonuses])
    source, repair, remedy = claim.source, claim.repairs, catalogue.repairs.get(claim.id)
    excerpt, paper = (source.excerpt, source.paper) if source else (None, None)
    description = Description(
        pack=pack,
        name=catalogue.name(claim),
        numbered=numbered(claim),
        parts=catalogue.parts(claim),
        form=_form(claim),
        title=claim.title,
        paper=_citation(paper, catalogue.statements(claim)) if paper else None,
        quotation=_quotation(excerpt, paper) if excerpt and paper else None,
        unconfirmed=source.unconfirmed if source else "",
        is_declared=not source or source.standing != "undeclared",
        place=source.place if source else "",
        reconstructed=bool(source and source.reconstructed),
        headline=claim.headline,
        runs_python=any(problem.runs_python for problem in claim.problems),
        reading=" ".join(claim.reading.split()),
        statements=[_assertion(claim, each, order=_ORDERS.get(claim.kind)) for each in claim.statements],
        assumptions=[_assertion(claim, each) for each in assumptions],
        definitions=[_definition(claim, *each) for each in own.items()],
        agents=[agent.name for agent in claim.agents],
        bonuses=[typeset(claim, each) for each in bonuses] if len(bonuses) == len(claim.agents) else [],
        event=claim.event.name if claim.event else None,
        event_parts=[_assertion(claim, each) for each in event],
        setting=[_definition(claim, *each) for each in setting.items()],
        notation=_notation([*written, *own.values(), *_formulas(event), *bonuses, *setting.values()]),
        allowance=None if claim.allowance is None else typeset(claim, claim.allowance),
        uses=list(claim.uses),
        is_used=bool(catalogue.links_to(claim.id)["used by"]),
        remedy=_remedy(remedy) if remedy else None,
        part_of=claim.part_of,
        use_of=claim.use_of,
        repairs=repair.of if repair else None,
        change=repair.change if repair else "",
        one_symbol=bool(repair and repair.one_symbol),
        uses_made=None if repair is None or repair.uses_made is None else list(repair.uses_made),
    )
    return extensions.extended_description(description, claim.problems[0])


def _citation(paper: Paper, statements: int) -> Citation:
    return Citation(
        title=paper.title, citation=paper.citation, text=paper.text, statements=statements, is_read=bool(paper.files)
    )


def _quotation(excerpt: Excerpt, paper: Paper) -> Quotation:
    position = paper.stems.get(excerpt.stem, len(paper.stems))
    return Quotation(place=excerpt.place, runs=list(excerpt.runs), asserts=excerpt.asserts, position=position)


def _remedy(repair: Claim) -> Remedy:
    assert repair.repairs
    return Remedy(id=repair.id, change=repair.repairs.change, one_symbol=repair.repairs.one_symbol)


def _formulas(statements: Sequence[Statement]) -> list[Expression]:
    return [part for each in statements for part in (each.relation, *each.given)]


def _form(claim: Claim) -> str:
    problem = claim.problems[0]
    return (
        problem.with_constants(dict.fromkeys(problem.constants, Fraction(0))).fingerprint if problem.constants else ""
    )


def _defined_names(claim: Claim, formulas: Sequence[Expression]) -> dict[Expression, Expression]:
    """The names in these, and what they stand for. A schedule counts if every agent gives it the same meaning."""
    first, *others = [dict(agent.definitions) for agent in claim.agents] or [{}]
    shared = {name: expression(each) for name, each in first.items() if all(o.get(name) is each for o in others)}
    found: dict[Expression, Expression] = {}
    while True:
        roots = [*formulas, *found.values()]
        known = {name: name.args[0] for name in definitions(*roots)}
        known |= {name: shared[name] for name in parts(*roots, shown_only=True) if name in shared}
        if len(known) == len(found):
            return known
        found = known


def _definition(claim: Claim, name: Expression, meaning: Expression) -> Typeset:
    """A recursion is written with its own name at the next step."""
    if meaning.op != "definition" or meaning.value.text != "backward[#1]":
        return typeset(claim, name == meaning)
    text, latex = to_text(name), to_latex(name)
    later = defined(Notation(f"{text}_(h+1)", subscripted(latex, "h+1")), next_step.args[0])
    body = typeset(claim, meaning.args[1].subs(next_step, later))
    is_played = bool(meaning.args[1].term.axes & Axis.ACTION)
    return Typeset(
        text=f"{text}_h = {body.text}{', at the action played' * is_played}",
        latex=f"{subscripted(latex, 'h')} = {body.latex}" + r",\ \text{at}\ a = \pi^k(s)" * is_played,
    )


def _notation(formulas: Sequence[Expression]) -> list[str]:
    built_in = {str(each) for each in symbols_of(*formulas) if not each.value[0].own}
    shown = list(parts(*formulas, shown_only=True))
    used = {str(each) for each in shown if each.op == "symbol"} & built_in
    used |= {each.value.text for each in shown if each.op == "definition" and not each.value.listed}
    return [key for key in GLOSSARY if key in used]


def _assertion(claim: Claim, statement: Statement, order: str | None = None) -> Assertion:
    relation = statement.relation
    if claim.quantifier is IN_THE_MEAN and statement in claim.statements:
        measured, bound = relation.args
        relation = operator("E[#1]", r"\mathbb{E}\left[#1\right]", measured, measured) <= bound
    if order:
        measured, bound = relation.args
        relation = measured == operator(f"{order}(#1)", rf"{order}\left(#1\right)", bound, bound)
    return Assertion(holds=typeset(claim, relation), given=[typeset(claim, each) for each in statement.given])
