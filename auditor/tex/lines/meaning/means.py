"""Means and probabilities, as weighted sums over finitely many outcomes."""

from dataclasses import replace

from auditor.logic.formulas import Formula, abstracted
from auditor.logic.notation import series
from auditor.tactics.base.polynomials import divided
from auditor.tex.formulas.atoms import Atom, Row, latex, signs_in, split
from auditor.tex.lines.meaning.binders import Body, size_for
from auditor.tex.lines.meaning.reader import N_OUTCOMES, At, Reader
from auditor.tex.lines.meaning.trees import PLACEHOLDER
from auditor.tex.lines.meaning.vocabulary import bound_names

LAW = "the weights of a mean are a distribution"


def mean(reader: Reader, operator: Atom, condition: Row, body: Body, at: At) -> Formula:
    """The mean of a body. A script such as s' ~ P(.|s,a) names what is drawn, and any other names the distribution."""
    draws = [split(item, "RELATION") for item in split(operator.sub, "COMMA") if _is_a_draw(item)]
    if draws and not condition and all(len(bound_names(drawn)) == len(drawn) == 1 for drawn, _ in draws):
        return _over_draws(reader, draws, body, at)
    scripts, arguments = reader.abstracted([*operator.sub, *operator.sup], at.plain)
    given, more = reader.abstracted(condition, at.plain)
    is_conditional = bool(condition or arguments)
    arguments += [*more, at.outcome] if is_conditional else more
    inner, index = at.over(N_OUTCOMES)
    weight = reader.unknown(f"law {scripts}|{given}", [*arguments, index], inner)
    reader.laws.add(scripts)
    if is_conditional or len(reader.laws) > 1:
        reader.doubts.append("how this mean is related to the others is not known")
    term = body(replace(inner, outcome=index, weight=None if condition else weight))
    value = weighted(reader, weight, term, index, N_OUTCOMES, at)
    if at.weight is not None and (condition or _is_a_time(operator.sub)):
        _tower(reader, value, body(at), at)
    return value


def _is_a_time(script: Row) -> bool:
    return bool(script) and all(atom.kind in ("NUMBER", "SIGN") or atom.latex in "tkh" for atom in script)


def _tower(reader: Reader, conditional: Formula, plain: Formula, at: At) -> None:
    """A conditional mean has the same mean as its body."""
    assert at.weight is not None
    first, second = (series(N_OUTCOMES, abstracted([at.outcome], at.weight * term)) for term in (conditional, plain))
    others = tuple(pair for pair in at.ranges if pair[0] is not at.outcome)
    reader.understand("the tower rule", first.equals(second), replace(at, ranges=others))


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
    ((name,), source), *others = draws
    size = size_for(reader, name.letter, at)
    inner, index = at.over(size)
    if PLACEHOLDER in latex(source):
        weight = reader.of_row(source, inner.plain.binding(PLACEHOLDER, index))
    else:
        text, arguments = reader.abstracted(source, at.plain)
        weight = reader.unknown(f"law {text}", [*arguments, index], inner)
        reader.doubts.append(f"the weights of `{latex(source)}` are not known")
    term = _over_draws(reader, others, body, inner.binding(name.unraised.latex, index))
    return weighted(reader, weight, term, index, size, at)
