"""From a declaration to the formulas and words that a reader sees."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from auditor.claims.claim import Claim
from auditor.claims.source import Excerpt, Paper, Source
from auditor.judge.description import Assertion, Citation, Description, Quotation, Remedy
from auditor.judge.typeset import Typeset, typeset
from auditor.report import extensions
from auditor.report.glossary import GLOSSARY
from auditor.report.kinds import WORDINGS
from auditor.report.naming import Catalogue, numbered
from auditor.terms.axes import Axis
from auditor.terms.expressions import Expression, Notation, defined, expression, parts, symbols_of
from auditor.terms.names import subscripted
from auditor.terms.notation import definitions, to_latex, to_text
from auditor.theory.conditions import Statement
from auditor.theory.definitions import next_step


def describe(claim: Claim, pack: str = "", catalogue: Catalogue | None = None) -> Description:
    """Describe a claim of this ``pack``. The ``catalogue`` has the pack's other claims."""
    catalogue = catalogue or Catalogue([claim])
    agents_premises = claim.agents[0].premises if claim.agents else ()
    assumptions = [*claim.assumptions, *agents_premises, *claim.presumptions]
    written = _formulas([*claim.statements, *assumptions])
    if claim.allowance is not None:
        written.append(claim.allowance)
    event = claim.event.statements if claim.event else ()
    bonuses = [expression(agent.bonus) for agent in claim.agents if agent.bonus is not None]
    own_names = _defined_names(claim, written)
    shared_names = _defined_names(claim, [*_formulas(event), *bonuses])
    source, repair, remedy = claim.source or Source(""), claim.repairs, catalogue.repairs.get(claim.id)
    description = Description(
        pack=pack,
        name=catalogue.name(claim),
        numbered=numbered(claim),
        parts=catalogue.parts(claim),
        form=_form(claim),
        title=claim.title,
        paper=_citation(source.paper, catalogue) if source.paper else None,
        quotation=_quotation(source.excerpt, source.paper) if source.excerpt and source.paper else None,
        unconfirmed=source.unconfirmed,
        is_declared=source.standing != "undeclared",
        place=source.place,
        reconstructed=source.reconstructed,
        headline=claim.headline,
        runs_python=any(problem.runs_python for problem in claim.problems),
        reading=" ".join(claim.reading.split()),
        statements=[_assertion(claim, _as_stated(claim, statement)) for statement in claim.statements],
        assumptions=[_assertion(claim, assumption) for assumption in assumptions],
        definitions=[_definition(claim, name, meaning) for name, meaning in own_names.items()],
        agents=[agent.name for agent in claim.agents],
        bonuses=[typeset(claim, bonus) for bonus in bonuses] if len(bonuses) == len(claim.agents) else [],
        event=claim.event.name if claim.event else None,
        event_parts=[_assertion(claim, part) for part in event],
        setting=[_definition(claim, name, meaning) for name, meaning in shared_names.items()],
        notation=_notation([*written, *own_names.values(), *_formulas(event), *bonuses, *shared_names.values()]),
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


def _citation(paper: Paper, catalogue: Catalogue) -> Citation:
    return Citation(
        title=paper.title,
        citation=paper.citation,
        text=paper.text,
        statements=catalogue.statements_of(paper),
        is_read=bool(paper.files),
    )


def _quotation(excerpt: Excerpt, paper: Paper) -> Quotation:
    position = paper.stems.get(excerpt.stem, len(paper.stems))
    return Quotation(place=excerpt.place, runs=list(excerpt.runs), asserts=excerpt.asserts, position=position)


def _remedy(repair: Claim) -> Remedy:
    assert repair.repairs
    return Remedy(id=repair.id, change=repair.repairs.change, one_symbol=repair.repairs.one_symbol)


def _formulas(statements: Sequence[Statement]) -> list[Expression]:
    return [formula for statement in statements for formula in (statement.relation, *statement.given)]


def _form(claim: Claim) -> str:
    """Give a fingerprint that claims share if they differ only in their constants."""
    problem = claim.problems[0]
    if not problem.constants:
        return ""
    return problem.with_constants(dict.fromkeys(problem.constants, Fraction(0))).fingerprint


def _as_stated(claim: Claim, statement: Statement) -> Statement:
    stated = WORDINGS[claim.kind].stated
    return replace(statement, relation=stated(*statement.relation.args)) if stated else statement


def _assertion(claim: Claim, statement: Statement) -> Assertion:
    given = [typeset(claim, premise) for premise in statement.given]
    return Assertion(holds=typeset(claim, statement.relation), given=given)


def _defined_names(claim: Claim, formulas: Sequence[Expression]) -> dict[Expression, Expression]:
    """Find the names in these formulas and what they stand for, and then the names in those meanings.

    A name that the agents define counts only if all of them give it the same meaning.
    """
    first, *others = [dict(agent.definitions) for agent in claim.agents] or [{}]
    of_agents = {
        name: expression(meaning)
        for name, meaning in first.items()
        if all(other.get(name) is meaning for other in others)
    }
    found: dict[Expression, Expression] = {}
    while True:
        roots = [*formulas, *found.values()]
        known = {name: name.args[0] for name in definitions(*roots)}
        known |= {name: of_agents[name] for name in parts(*roots, shown_only=True) if name in of_agents}
        if len(known) == len(found):
            return known
        found = known


def _definition(claim: Claim, name: Expression, meaning: Expression) -> Typeset:
    """Write a definition as an equation. A recursion is written with its own name at the next step."""
    if meaning.op != "definition" or meaning.value.text != "backward[#1]":
        return typeset(claim, name == meaning)
    text, latex = to_text(name), to_latex(name)
    later = defined(Notation(f"{text}_(h+1)", subscripted(latex, "h+1")), next_step.args[0])
    body = typeset(claim, meaning.args[1].subs(next_step, later))
    text, latex = f"{text}_h = {body.text}", f"{subscripted(latex, 'h')} = {body.latex}"
    if meaning.args[1].term.axes & Axis.ACTION:
        return Typeset(text=f"{text}, at the action played", latex=rf"{latex},\ \text{{at}}\ a = \pi^k(s)")
    return Typeset(text=text, latex=latex)


def _notation(formulas: Sequence[Expression]) -> list[str]:
    """List the entries of the glossary that these formulas need."""
    built_in = {str(symbol) for symbol in symbols_of(*formulas) if not symbol.value[0].own}
    shown = list(parts(*formulas, shown_only=True))
    used = {str(part) for part in shown if part.op == "symbol"} & built_in
    used |= {part.value.text for part in shown if part.op == "definition" and not part.value.listed}
    return [key for key in GLOSSARY if key in used]
