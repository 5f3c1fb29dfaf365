"""Norms and inner products, as sums over the components of vectors.

A vector is known by a number, its handle, which can be the argument of a function. Its components are a table of that.
"""

from collections.abc import Callable
from dataclasses import replace

from auditor.logic.formulas import Formula, abstracted, variable
from auditor.logic.notation import fold, sqrt
from auditor.logic.sorts import REAL
from auditor.tex.formulas.atoms import Atom, Row, latex, outermost
from auditor.tex.formulas.syntax import Factors, Node, row_of
from auditor.tex.lines.meaning.binders import size_for
from auditor.tex.lines.meaning.reader import At, Norm, Reader
from auditor.tex.lines.meaning.trees import PLACEHOLDER, inside
from auditor.tex.lines.meaning.vocabulary import OPERATOR
from auditor.tex.lines.relations import head_of, heads_in
from auditor.tex.lines.spelling import TRANSPOSE, row_from

COMPONENT = variable("component", (REAL, REAL, REAL), "paper")
ENTRY = variable("entry", (REAL, REAL, REAL, REAL), "paper")
IDENTITIES = ("I", r"\mathbf{I}", "I_{d}", r"\mathbf{I}_{d}")

Vector = Callable[[At], Formula]
"""Gives the component of the place that it is called with."""


def dimension(reader: Reader, at: At) -> Formula:
    """One serves all vectors. It is the number of states, so that a value function is a vector too."""
    return size_for(reader, "s", at)


def over_components(reader: Reader, reducer: str, term: Vector, at: At) -> Formula:
    size = dimension(reader, at)
    inner, index = at.plain.over(size)
    return fold(reducer, size, abstracted([index], term(replace(inner, component=index))))


def inner_product(reader: Reader, left: Vector, right: Vector, at: At) -> Formula:
    return over_components(reader, "add", lambda here: left(here) * right(here), at)


def inner_product_of(reader: Reader, left: Row, right: Row, at: At, matrix: Row = ()) -> Formula:
    """Of the vectors that two rows spell. With a ``matrix``, it is the one that the matrix gives."""

    def second(here: At) -> Formula:
        if matrix:
            return times_a_matrix(reader, list(matrix), lambda there: reader.of_row(right, there), here)
        return reader.of_row(right, here)

    value = inner_product(reader, lambda here: reader.of_row(left, here), second, at)
    reader.inner_products += [] if matrix else [(left, right, value, at.plain)]
    return value


def norm(reader: Reader, bracket: Node, at: At) -> tuple[Formula, bool]:
    """A norm, and whether it is that norm's square. With no subscript it is Euclidean, unless the paper has a dual."""
    kind, row = bracket.signs[1].sub, inside(bracket)
    square = None

    def vector(here: At) -> Formula:
        return reader.of_row(row, here)

    if latex(kind) == r"\infty" and _is_a_function_of_pairs(reader, row):
        value = _largest_at_a_pair(reader, row, at.plain)
    elif latex(kind) in ("1", r"\infty"):
        value = over_components(reader, "add" if latex(kind) == "1" else "max", lambda here: abs(vector(here)), at)
    elif latex(kind) in ("", "2"):
        is_euclidean = bool(kind) or not reader.vocabulary.has(r"\|_{*}")
        reader.doubts += [] if is_euclidean else ["a norm with no subscript is taken to be Euclidean"]
        square = inner_product(reader, vector, vector, at)
        value = sqrt(square)
    elif names_a_matrix(kind):
        square = quadratic_form(reader, kind, vector, at)
        reader.understand("the matrix of a norm is positive definite", square >= 0, at)
        value = sqrt(square)
    else:
        text, arguments = reader.abstracted(kind, at.plain)
        value = reader.unknown(f"norm {text}", [*arguments, reader.of_row(row, at.plain)], at)
        reader.understand("a norm is not negative", value >= 0, at)
        reader.doubts.append(f"the norm `{latex(kind)}` is not known")
    reader.norms.append(Norm(kind, row, value, at.plain))
    return (square, True) if square is not None and latex(bracket.signs[1].sup) == "2" else (value, False)


def _is_a_function_of_pairs(reader: Reader, row: Row) -> bool:
    """Whether it has an action value with no arguments."""
    is_applied = any(atom.kind == "COMMA" for atom in row) or PLACEHOLDER in latex(row)
    has_a_q = any(atom.letter == "Q" for atom in row) and any(map(reader.vocabulary.has, ("(s,a)", "(x,a)")))
    return not is_applied and (has_a_q or any((head, 2) in reader.sorts.arities for head in heads_in(row)))


def _largest_at_a_pair(reader: Reader, row: Row, at: At) -> Formula:
    n_states, n_actions = size_for(reader, "s", at), size_for(reader, "a", at)
    outer, state = at.over(n_states)
    inner, action = outer.over(n_actions)
    size = abs(reader.of_row(row, replace(inner, arguments=(state, action))))
    return fold("max", n_states, abstracted([state], fold("max", n_actions, abstracted([action], size))))


def names_a_matrix(script: Row) -> bool:
    """Whether the subscript of a norm or an inner product begins with a capital, perhaps in bold or in a bracket."""
    first = script[1] if script[0].kind == "OPEN" and script[1:] else script[0]
    is_a_capital = first.kind == "NAME" and first.letter.removeprefix(r"\mathbf{").lstrip("\\")[0].isupper()
    return is_a_capital and latex(script) != "F"


def quadratic_form(reader: Reader, matrix: Row, vector: Vector, at: At) -> Formula:
    """If the paper speaks of eigenvalues, it is bounded by those of a matrix that has a name."""
    value = inner_product(reader, vector, lambda here: times_a_matrix(reader, list(matrix), vector, here), at)
    is_named = len(matrix) == 1 and matrix[0].kind == "NAME" and latex(matrix[0].sup) in ("", "-1")
    if is_named and any(map(reader.vocabulary.has, (r"\lambda_{\m", r"\succ", r"\prec"))):
        least, largest = (eigenvalue(reader, end, matrix[0].unraised, at) for end in ("min", "max"))
        square, name = inner_product(reader, vector, vector, at), "a quadratic form is bounded by the eigenvalues"
        if matrix[0].sup:
            reader.understand("a matrix that is inverted is positive definite", least > 0, at)
            least, largest = 1 / largest, 1 / least
        reader.understand(name, (least * square <= value) & (value <= largest * square), at)
    return value


def eigenvalue(reader: Reader, end: str, matrix: Atom, at: At) -> Formula:
    """``end`` is "min" or "max"."""
    return reader.of_row(row_from(rf"\lambda_{{\{end}}}({matrix.latex})", matrix.at), at.plain)


def times_a_matrix(reader: Reader, matrix: Factors, vector: Vector, at: At) -> Formula:
    """A component of a matrix times a vector."""
    assert at.component is not None
    if latex(row_of(*matrix)) in IDENTITIES:
        return vector(at)
    row, (first, *_) = at.component, row_of(*matrix)
    is_transposed = latex(row_of(*matrix)[-1].sup) == TRANSPOSE
    if first.kind == "NAME" and len(matrix) == 1 and latex(first.sup) in ("", TRANSPOSE):
        handle = reader.product([first.unraised], at.plain)
    elif first.kind == "NAME" and len(matrix) == 1 and latex(first.sup) == "-1":
        handle = reader.unknown("inverse", [reader.product([first.unraised], at.plain)], at)
    else:
        handle = reader.opaque(row_of(*matrix), at.plain, doubt="a matrix is known only by its name")

    def term(here: At) -> Formula:
        assert here.component is not None
        return ENTRY(handle, *((here.component, row) if is_transposed else (row, here.component))) * vector(here)

    return over_components(reader, "add", term, at)


def is_transposed(factor: Node | Atom) -> bool:
    return latex(row_of(factor)[-1].sup) == TRANSPOSE


def component(reader: Reader, factors: Factors, at: At) -> Formula:
    """A component of the vector that some factors make: a name with its arguments, or a bracket."""
    assert at.component is not None
    first = factors[0]
    if isinstance(first, Node):
        return reader.of_row(inside(first), at)
    if PLACEHOLDER in latex(row_of(*factors[1:])):
        reader.doubts.append("a dot is taken for a state")
        return reader.product(list(factors), at.plain.binding(PLACEHOLDER, at.component))
    is_a_function = len(factors) == 1 and reader.vocabulary.is_a_function(first)
    if OPERATOR.match(first.text) or (is_a_function and head_of(first) not in reader.sorts.vectors):
        return reader.product(list(factors), replace(at.plain, arguments=(at.component,)))
    reader.vectors.add(head_of(first))
    return COMPONENT(reader.product(list(factors), at.plain), at.component)


def has_a_vector(reader: Reader, row: Row) -> bool:
    """Whether a vector's name stands in it, outside any norm, inner product, fraction or argument."""
    return any(head_of(atom) in reader.sorts.vectors for _, atom in outermost(row) if atom.kind == "NAME")
