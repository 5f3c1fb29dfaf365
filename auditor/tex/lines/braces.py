r"""A name under a brace, as in \underbrace{a + b}_{=: T_1}, defines that name."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from auditor.tex.formulas.atoms import Atom, Row, atoms_of, outermost
from auditor.tex.formulas.syntax import LAYOUT
from auditor.tex.lines.relations import Relation, head_of, heads_in
from auditor.tex.lines.spelling import respelled
from auditor.tex.source.tokens import Token, Unread, stream_of

_SCRIPTS = {r"\underbrace": "_", r"\overbrace": "^"}


def with_braced_names(relations: list[Relation], tokens: Sequence[Token]) -> list[Relation]:
    """Each definition comes after the chain that has its brace."""
    for braced, name in _braces(tokens):
        home = next((own for own in relations if any(atom.at is braced[0].at for atom in own.row)), None)
        if home:
            row = (*name, Atom("RELATION", ":=", braced[0].at), *braced)
            definition = Relation(row, "definition", home.is_displayed, home.passage, home.in_proof, is_a_caption=True)
            definition.chain = [definition]
            relations.insert(relations.index(home.chain[-1]) + 1, definition)
    return relations


def _braces(tokens: Sequence[Token]) -> Iterator[tuple[Row, Row]]:
    """What each brace spans, and the name that it gives that."""
    stream = stream_of(tokens)
    while token := stream.take():
        if token.text in _SCRIPTS:
            with suppress(Unread):
                spanned = stream.argument()
                caption = stream.argument() if stream.takes(_SCRIPTS[token.text]) else []
                stream.push(spanned)
                braced, name = _row(spanned), _name_in(_row(caption))
                if braced and name and head_of(name[0]) not in heads_in(braced):
                    yield braced, name


def _row(tokens: Sequence[Token]) -> Row:
    return respelled(tuple(atom for atom in atoms_of(tokens) if atom.kind not in LAYOUT))


def _name_in(caption: Row) -> Row:
    """A caption that is one name, perhaps in brackets or with a sign of definition. Any other may be a bound."""
    name = tuple(atom for atom in caption if atom.text not in (":=", "=:", "="))
    if len(name) == 3 and (name[0].text, name[2].text) == ("(", ")"):
        name = name[1:2]
    is_one_name = bool(name) and name[0].kind == "NAME" and len(list(outermost(name))) == 1
    return name if is_one_name else ()
