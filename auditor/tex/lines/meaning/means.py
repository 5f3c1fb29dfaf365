"""Means and probabilities, as weighted sums over finitely many outcomes."""

import re
from dataclasses import replace

from auditor.logic.formulas import Formula, abstracted, factors, summands
from auditor.logic.notation import indicator, series
from auditor.tactics.base.polynomials import divided
from auditor.tex.formulas.atoms import Atom, Row, latex, signs_in, split
from auditor.tex.formulas.relations import has_relation
from auditor.tex.lines.meaning.binders import Body, size_for
from auditor.tex.lines.meaning.names import entry
from auditor.tex.lines.meaning.reader import N_OUTCOMES, At, Reader
from auditor.tex.lines.meaning.trees import PLACEHOLDER
from auditor.tex.lines.meaning.vocabulary import bound_names

LAW = "the weights of a mean are a distribution"

_EVENT = re.compile(r"\\mathcal\{E\}|^(\\bar\{)?[EG]\}?$|\\neg")


def mean(reader: Reader, operator: Atom, condition: Row, body: Body, at: At) -> Formula:
    """The mean of a body. A script such as s' ~ P(.|s,a) names what is drawn, and any other names the distribution."""
    if is_drawing(operator) and not condition:
        return _over_draws(reader, _draws(operator), body, at)
    is_given_an_event = _is_an_event(condition)
    is_given_the_past = bool(condition or _is_a_time(operator.sub)) and not is_given_an_event
    if at.drops_conditions and is_given_the_past:
        return body(at)
    scripts, arguments = reader.abstracted([*operator.sub, *operator.sup], at.plain)
    given, more = reader.abstracted(condition, at.plain)
    is_conditional = bool(condition or arguments)
    arguments += [*more, at.outcome] if is_conditional and not is_given_an_event else more
    inner, index = at.over(N_OUTCOMES)
    weight = reader.unknown(f"law {scripts}|{given}", [*arguments, index], inner)
    reader.laws.add(scripts)
    reader.conditional_laws |= {weight.args[0]} if is_given_the_past else set()
    if is_conditional or len(reader.laws) > 1:
        reader.doubts.append("how this mean is related to the others is not known")
    if is_given_an_event and not scripts:
        _condition(reader, weight, condition, replace(inner, outcome=index))
    inner = replace(inner, outcome=index)
    term = body(inner)
    inner_laws = reader.conditional_laws & term.free
    if inner_laws and not (condition or at.drops_conditions) and _is_linear_in(inner_laws, term):
        plain = body(replace(inner, drops_conditions=True))
        first, second = (series(N_OUTCOMES, abstracted([index], weight * own)) for own in (term, plain))
        reader.understand("the tower rule", first.equals(second), at)
    return weighted(reader, weight, term, index, N_OUTCOMES, at)


def is_drawing(operator: Atom) -> bool:
    """Whether its script gives a distribution to each name or pair that it draws. A trajectory has unlisted names."""
    draws = _draws(operator)
    names = [bound_names(drawn) for drawn, _ in draws]
    are_listed = all(len(drawn) == (5 if own[1:] else 1) for own, (drawn, _) in zip(names, draws, strict=True))
    return bool(draws) and all(names) and are_listed and all(own[0].text != r"\tau" for own in names)


def _draws(operator: Atom) -> list[list[Row]]:
    return [split(item, "RELATION") for item in split(operator.sub, "COMMA", "COLON") if _is_a_draw(item)]


def _is_a_time(script: Row) -> bool:
    return bool(script) and all(atom.kind in ("NUMBER", "SIGN") or atom.latex in "tkh" for atom in script)


def _is_an_event(condition: Row) -> bool:
    """Whether a condition is a relation or an event's usual name, and no variable or sigma-algebra."""
    is_listed = len(split(condition, "COMMA")) > 1
    return bool(condition) and not is_listed and (has_relation(condition) or bool(_EVENT.search(condition[0].text)))


def _condition(reader: Reader, weight: Formula, event: Row, at: At) -> None:
    """Given an event, the outcomes in it keep their proportions."""
    plain = reader.unknown("law |", [at.outcome], at)
    share = plain * indicator(reader.event(event, at.plain))
    outer = replace(at, ranges=at.ranges[:-1])
    chance = weighted(reader, plain, indicator(reader.event(event, at.plain)), at.outcome, N_OUTCOMES, outer)
    reader.understand("the definition of a conditional probability", (weight * chance).equals(share), at)


def _is_linear_in(laws: set[Formula], number: Formula) -> bool:
    """Whether each mean with one of these laws is a factor. The other factors are taken to be known under it."""
    for monomial, _ in summands(number):
        having = [factor for factor in factors(monomial) if not laws.isdisjoint(factor.free)]
        if len(having) > 1:
            return False
        for factor in having:
            is_a_weight = factor.op == "call" and factor.args[0] in laws
            if not (is_a_weight or (factor.op == "sum" and _is_linear_in(laws, factor.args[0].args[0]))):
                return False
    return True


def weighted(reader: Reader, weight: Formula, term: Formula, index: Formula, size: Formula, at: At) -> Formula:
    """The sum of a term with weights that are a distribution."""
    reader.understand(LAW, weight >= 0, replace(at, ranges=(*at.ranges, (index, size))))
    reader.understand(LAW, series(size, abstracted([index], weight)).equals(1), at)
    whole = series(size, abstracted([index], weight * term))
    return _with_total_one(whole, series(size, abstracted([index], weight)))


def _with_total_one(number: Formula, total: Formula) -> Formula:
    """The mean of a constant is that constant."""
    multiple, rest = divided(number, total)
    return multiple + rest


def _is_a_draw(item: Row) -> bool:
    return [sign.text for sign in signs_in(item)] == [r"\sim"]


def _over_draws(reader: Reader, draws: list[list[Row]], body: Body, at: At) -> Formula:
    if not draws:
        return body(at)
    (drawn, source), *others = draws
    names = bound_names(drawn)
    size = reader.unknown("pairs", [], at, is_whole=True) if names[1:] else size_for(reader, names[0].letter, at)
    inner, index = at.over(size)
    parts = (reader.unknown(f"{name.letter} of a pair", [index], inner, is_whole=True) for name in names)
    values = list(parts) if names[1:] else [index]
    if PLACEHOLDER in latex(source) and not names[1:]:
        weight = reader.of_row(source, inner.plain.binding(PLACEHOLDER, index))
    elif len(source) == 1 and source[0].kind == "NAME" and source[0].letter != r"\pi":
        weight = entry(reader, source[0], None, inner.plain, *values)
    else:
        text, arguments = reader.abstracted(source, at.plain)
        weight = reader.unknown(f"law {text}", [*arguments, index], inner)
        reader.doubts.append(f"the weights of `{latex(source)}` are not known")
    for name, value in zip(names, values, strict=True):
        inner = inner.binding(name.unraised.latex, value)
    return weighted(reader, weight, _over_draws(reader, others, body, inner), index, size, at)
