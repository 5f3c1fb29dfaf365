"""What a name stands for, with its scripts and any bracket after it."""

import re
from dataclasses import replace
from typing import Any

from auditor.errors import InputError
from auditor.terms.expressions import Expression, e, pi, symbols_of
from auditor.terms.functions import exp
from auditor.tex.formulas import symbols
from auditor.tex.formulas.atoms import Atom, Row, latex, names_in
from auditor.tex.formulas.definitions import Definition, definition_of
from auditor.tex.formulas.functions import applied
from auditor.tex.formulas.opaque import unknown_quantity
from auditor.tex.formulas.reader import FormulaReader
from auditor.tex.formulas.syntax import Factors, Node, needs_entry, only, parse, row_of, short, two_readings
from auditor.tex.source.tokens import Unread
from auditor.theory.matrices import identity, matrix
from auditor.theory.sequences import Indexed, indexed

_ORDERS = re.compile(r"(\\\w+\{)*(O|o|\\Omega|\\Theta)\}*")


def meaning_of(reader: FormulaReader, atom: Atom, factors: Factors) -> Any:
    """Takes the bracket from ``factors`` if it holds the name's arguments."""
    letters, key = reader.letters, atom.unraised.latex
    bracket = factors[0] if factors and isinstance(factors[0], Node) and factors[0].pair in ("()", "[]") else None
    entry = atom.value if atom.kind == "VALUE" else letters.glossary.names.get(key)
    of_head = letters.glossary.names.get(atom.head) if atom.kind == "NAME" else None
    if key in reader.bound:
        found: Any = reader.bound[key]
    elif entry is not None and not _takes_arguments(entry):
        found = _entry(reader, atom, entry, bracket)
    elif _takes_arguments(entry) or _takes_arguments(of_head):
        return _called(reader, atom, entry if _takes_arguments(entry) else of_head, factors, entry is None)
    elif definition := definition_of(atom, letters.definitions):
        return _defined(reader, atom, definition, factors)
    elif function := _function(reader, atom, factors):
        return applied(reader, replace(atom, kind="FUNCTION", text=function), factors)
    elif bracket and not _multiplies(reader, atom, bracket):
        return _applied_family(reader, atom, factors)
    elif atom.head in letters.shapes:
        found = _array(reader, atom)
    elif key in ("e", r"\pi") and key not in letters.introduced:
        is_exponential = key == "e" and atom.sup
        return exp(reader.of(atom.sup, atom.at)) if is_exponential else reader.raised(e if key == "e" else pi, atom)
    elif atom.text == "I" and key not in letters.introduced and (letters.shapes or letters.has_identity):
        if not letters.shapes:
            raise needs_entry([atom], "may be the identity, and no matrix here has a size")
        found = identity(reader.of(atom.sub, atom.at) if atom.sub else next(iter(letters.shapes.values())).sizes[0])
    else:
        return _unknown(reader, atom)
    return reader.raised(found, atom)


def _takes_arguments(entry: object) -> bool:
    return callable(entry) or isinstance(entry, Indexed)


def _entry(reader: FormulaReader, atom: Atom, entry: Any, bracket: Node | None) -> Any:
    """An entry is one fixed term, so a sum cannot run over an index in it unless the term has that index."""
    key = atom.parts[0] if atom.parts else (atom.unraised,)
    is_term = isinstance(entry, Expression)
    for name in sorted(names_in(key) & reader.bound.keys()):
        if not (is_term and reader.bound[name].term in (each.term for each in symbols_of(entry))):
            why = f"{name} varies here, but your entry for {latex(key)} does not depend on it"
            raise Unread(atom.at, f"{why}; give the notation an entry for all of that sum, maximum or function")
    if bracket and is_term and entry.term.axes and atom.kind == "NAME":
        raise needs_entry([atom, bracket], "has arguments that your entry lacks")
    return entry


def _called(reader: FormulaReader, atom: Atom, function: Any, factors: Factors, with_scripts: bool) -> Any:
    nodes, scripted = _indices(reader, atom.sub, atom) if with_scripts else [], atom
    if (
        factors
        and isinstance(factors[0], Node)
        and factors[0].pair in ("()", "[]")
        and not (nodes and _fits(function, nodes))
    ):
        bracket = factors.pop(0)
        assert isinstance(bracket, Node)
        if atom.sup:
            raise needs_entry([atom, bracket], "has a superscript that your entry lacks")
        nodes, scripted = [*nodes, *_arguments(bracket)], bracket.signs[1]
    try:
        if isinstance(function, Indexed):
            return reader.raised(function[tuple(map(reader.integer, nodes))], scripted)
        return reader.raised(function(*map(reader.value, nodes)), scripted)
    except TypeError as error:
        raise Unread(atom.at, f"your entry for {atom.head} does not fit its arguments here: {error}") from None


def _fits(function: Any, nodes: list[Node]) -> bool:
    """Whether the scripts are all its arguments, so that a bracket after it is a factor."""
    return callable(function) and getattr(getattr(function, "__code__", None), "co_argcount", -1) == len(nodes)


def _arguments(bracket: Node) -> list[Node]:
    if bracket.signs[1].sub or any(each.kind == "COLON" for each in bracket.operands[0].signs):
        raise needs_entry([bracket], "has no reading")
    return bracket.members


def _defined(reader: FormulaReader, atom: Atom, definition: Definition, factors: Factors) -> Any:
    nodes = _indices(reader, atom.sub, atom) if definition.indices else []
    scripted = atom.unraised if definition.name.sup else atom
    if names_in(definition.name.sup):
        if latex(atom.sup) == "2" and definition_of(atom.unraised, reader.letters.definitions):
            raise two_readings([atom], f"({atom.unraised.latex})^2", f"{atom.unraised.latex}^{{1+1}}")
        nodes += _indices(reader, atom.sup, atom)
    values = list(map(reader.value, nodes))
    if definition.arguments:
        if not factors or not isinstance(bracket := factors.pop(0), Node) or scripted.sup:
            raise Unread(atom.at, f"`{atom.latex}` is defined as a function, and is not used as one")
        values, scripted = [*values, *map(reader.value, _arguments(bracket))], bracket.signs[1]
    elif factors and isinstance(factors[0], Node) and _holds_arguments(factors[0]):
        raise needs_entry([atom, factors[0]], "has arguments that its definition lacks")
    return reader.raised(reader.defined(definition, values, atom.at), scripted)


def _function(reader: FormulaReader, atom: Atom, factors: Factors) -> str | None:
    """A plain letter may be an expectation, a probability or an indicator."""
    if not factors or not isinstance(bracket := factors[0], Node):
        return None
    if _ORDERS.fullmatch(atom.text) and bracket.pair == "()" and not reader.letters.is_number(atom):
        raise Unread(atom.at, f"`{short(row_of(atom, bracket))}` hides a constant; declare it with asymptotic(...)")
    has_event = any(each.kind in ("chain", "logic") for each in bracket.members)
    if has_event and atom.text in ("P", "I", r"\mathrm{P}", r"\mathbf{P}", r"\mathbf{I}"):
        return symbols.PROBABILITY if "P" in atom.text else symbols.INDICATOR
    is_mean = atom.text == "E" and bracket.pair == "[]" and not reader.letters.is_number(atom)
    return symbols.EXPECTATION if is_mean else None


def _holds_arguments(bracket: Node) -> bool:
    """Nobody puts one factor in brackets."""
    is_one = (atom := bracket.members[0].atom) and atom.kind in ("NAME", "NUMBER") and not atom.sup
    return bracket.pair in ("()", "[]") and (len(bracket.members) > 1 or bool(is_one))


def _multiplies(reader: FormulaReader, atom: Atom, bracket: Node) -> bool:
    if _holds_arguments(bracket):
        return False
    if reader.letters.is_number(atom) or atom.head in reader.letters.shapes:
        return True
    if atom.head in reader.letters.families and not atom.sub:
        return False
    if reader.letters.nature(atom):
        return False
    name, product = atom.unraised.latex, rf"{atom.latex} \cdot {latex(bracket.row)}"
    raise Unread(
        atom.at,
        f'`{short(row_of(atom, bracket))}` has two readings; add r"{name}": lambda x: ... to the notation for a '
        f'function, or r"{latex(row_of(atom, bracket))}": r"{product}" for a product',
    )


def _applied_family(reader: FormulaReader, atom: Atom, factors: Factors) -> Any:
    """A function of integers, such as r(t) in a sum over t, is a family."""
    bracket = factors.pop(0)
    assert isinstance(bracket, Node)
    is_family = atom.head in reader.letters.families or names_in(bracket.row, atom.sub) & reader.ranges.keys()
    is_whole = all(each.kind in ("NAME", "NUMBER", "SIGN", "COMMA") for each in bracket.row[1:-1])
    has_real = any(_may_be_real(reader, each) for each in bracket.row if each.kind == "NAME")
    is_labelled = (
        any(each.kind not in ("NAME", "NUMBER", "SIGN", "COMMA") for each in atom.sub)
        or names_in(atom.mark) & reader.bound.keys()
    )
    if is_family and is_whole and not (atom.sup or has_real or is_labelled):
        nodes = [*_indices(reader, atom.sub, atom), *_arguments(bracket)]
        return reader.raised(_member(reader, atom, nodes), bracket.signs[1])
    row = (atom, *bracket.row[:-1], bracket.signs[1].unraised)
    problem = needs_entry(row, "is not defined in the statement")
    if names_in(row) & reader.letters.table_indices.keys() or reader.letters.nature(atom) not in (
        None,
        "a function",
        "a policy",
    ):
        raise problem
    return reader.raised(unknown_quantity(reader, row, problem), bracket.signs[1])


def _may_be_real(reader: FormulaReader, argument: Atom) -> bool:
    """To make it an index would make it an integer, which claims less wherever it is also computed with."""
    letters, name = reader.letters, argument.unraised.latex
    if name in reader.ranges or name in letters.integers or f"{argument.head}[]" in letters.integers:
        return False
    return name in letters.numbers or name in reader.bound or argument.head in letters.computed


def _array(reader: FormulaReader, atom: Atom) -> Any:
    (sizes, is_family), name = reader.letters.shapes[atom.head], reader.letters.spelling(atom.head)
    indices = tuple(map(reader.integer, _indices(reader, atom.sub, atom)))
    if is_family and not indices:
        raise needs_entry([atom], "lacks the index that it has elsewhere")
    whole = indexed(name, *sizes)[indices[0]] if is_family else matrix(name, *sizes)
    return whole[rest if len(rest) > 1 else rest[0]] if (rest := indices[is_family:]) else whole


def _unknown(reader: FormulaReader, atom: Atom) -> Any:
    """A symbol of its own, or an entry of a family if one of its indices varies."""
    letters, scripted, upper = reader.letters, atom, tuple[Atom, ...]()
    if len(atom.text) > 1 and atom.text.isalpha():
        spellings = (rf"\mathrm{{{atom.text}}}", " ".join(atom.text))
        raise two_readings([atom.unraised], *(replace(atom.unraised, text=each).latex for each in spellings))
    if atom.sup and atom.sup[0].text == "(" and (inner := only(atom.sup, atom.at).bracket) and not atom.sup[-1].sup:
        if _holds_arguments(inner) or atom.unraised.latex not in letters.numbers:
            upper, scripted = atom.sup[1:-1], atom.unraised
        if upper and not _holds_arguments(inner) and not atom.sub and atom.head not in letters.families:
            raise two_readings([atom], f"{atom.head}^{{{latex(upper)}}}", f"{atom.head}_{{{latex(upper)}}}")
    elif latex(atom.sup) in ("+", "-"):
        raise needs_entry([atom], "may be a positive part, or a name of its own")
    elif _may_be_an_iterate(reader, atom):
        base, script = atom.unraised.latex, latex(atom.sup)
        raise two_readings(
            [atom], f"({base})^{{{script}}}", f"{base}^{{({script})}}" if atom.sub else f"{base}_{{{script}}}"
        )
    whole = atom if upper else atom.unraised
    if nature := letters.nature(atom):
        raise needs_entry([whole], f"is {nature}, and no number")
    if whole.latex in letters.table_indices:
        raise needs_entry([whole], f"is an index of your entry for {letters.table_indices[whole.latex]}")
    if any(each.kind == "RELATION" for each in atom.sub):
        raise needs_entry([whole], "has a condition for its index")
    if names_in(atom.mark) & reader.bound.keys():
        raise needs_entry([whole], "has a mark that varies")
    if (atom.sub or upper) and (atom.head in letters.families or names_in(atom.sub, upper) & reader.bound.keys()):
        found = _member(reader, atom, [*_indices(reader, atom.sub, atom), *_indices(reader, upper, atom)])
    else:
        reader.met.add(whole.latex)
        found = letters.symbol(whole.latex)
    return reader.raised(found, scripted)


def _may_be_an_iterate(reader: FormulaReader, atom: Atom) -> bool:
    """In N_h^k and x^{t+1} the script is often an index. It is a power if the name also stands without one."""
    if [each.kind for each in atom.sup] not in (["NAME"], ["NAME", "SIGN", "NUMBER"]) or not atom.sup[0].is_plain:
        return False
    if atom.sub:
        return atom.head not in reader.letters.unraised
    return atom.sup[0].text in ("k", "t") and atom.head not in (r"\gamma", *reader.letters.alone)


def _member(reader: FormulaReader, atom: Atom, indices: list[Node]) -> Expression:
    letters = reader.letters
    letters.families.add(atom.head)
    reader.note_ranges(atom.head, [{part.latex for part in each.row} for each in indices], atom)
    reader.met.add(f"{atom.head}[]")
    try:
        found: Expression = indexed(letters.spelling(atom.head), integer=f"{atom.head}[]" in letters.integers)[
            tuple(map(reader.integer, indices))
        ]
    except Unread:
        raise
    except InputError:
        raise needs_entry([atom.unraised], "has an index that is no integer") from None
    return found


def _indices(reader: FormulaReader, script: Row, atom: Atom) -> list[Node]:
    """In a_{ij} there are two, if one of them varies."""
    if not script:
        return []
    if len(script) > 1 and all(each.is_plain for each in script):
        if not all(each.latex in reader.bound or each.latex in "ijkl" for each in script):
            written = atom.unraised
            raise two_readings(
                [written], *(f"{atom.head}_{{{sign.join(a.latex for a in script)}}}" for sign in (",", r" \cdot "))
            )
        return [only([each], atom.at) for each in script]
    listed = parse(script, atom.at)
    if any(each.kind == "COLON" for each in listed.signs):
        raise needs_entry([atom.unraised], "has a range for its index")
    return listed.operands
