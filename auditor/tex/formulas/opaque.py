"""A quantity that the statement does not define, such as N_k(T), as an unknown of its own.

That claims more than the paper does, so a proof is sound. It is how the algebra in a long computation gets checked.
"""

from dataclasses import replace

from auditor.terms.expressions import Expression
from auditor.terms.notation import operator
from auditor.tex.formulas.atoms import Atom, Row, latex, rows_in
from auditor.tex.formulas.ranges import indices_of, is_binder
from auditor.tex.formulas.reader import FormulaReader
from auditor.tex.source.tokens import Unread
from auditor.theory.sequences import indexed


def unknown_quantity(reader: FormulaReader, row: Row, problem: Unread) -> Expression:
    """If indices in it vary, it is a family. ``problem`` is what to say if nothing else mentions it."""
    atoms = [atom for each in rows_in(row) for atom in each]
    varying = list(
        dict.fromkeys(a.unraised.latex for a in atoms if a.kind == "NAME" and a.unraised.latex in reader.bound)
    )
    rebound = {name for atom in atoms if is_binder(atom) for name in indices_of(atom)}
    is_counted = all(name in reader.ranges for name in varying) and len(varying) < 10
    if not is_counted or rebound & set(varying) or any(atom.kind in ("OTHER", "VALUE") for atom in atoms):
        raise problem
    pattern = latex(_with_places(row, varying))
    reader.opaque.setdefault(pattern, []).append(problem)
    if not varying:
        reader.met.add(pattern)
        return reader.letters.symbol(pattern)
    text = reader.letters.spelling(pattern)
    reader.note_ranges(pattern, [{name} for name in varying], row[0])
    reader.met.add(f"{pattern}[]")
    indices = tuple(reader.bound[name] for name in varying)
    return operator(text, pattern, indexed(text.replace("#", "."))[indices], *indices)


def _with_places(row: Row, names: list[str]) -> Row:
    def changed(atom: Atom) -> Atom:
        sup = _with_places(atom.sup, names)
        if atom.kind == "NAME" and atom.unraised.latex in names:
            return Atom("NAME", f"{{#{names.index(atom.unraised.latex) + 1}}}", atom.at, sup=sup)
        parts = tuple(_with_places(each, names) for each in atom.parts)
        return replace(
            atom, parts=parts, mark=_with_places(atom.mark, names), sub=_with_places(atom.sub, names), sup=sup
        )

    return tuple(map(changed, row))
