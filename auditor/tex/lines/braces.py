r"""A name under a brace, as in \underbrace{a + b}_{=: T_1}, defines that name. A bound there is a reason."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from auditor.tex.formulas.atoms import Atom, Row, atoms_of, outermost, signs_in
from auditor.tex.formulas.syntax import LAYOUT
from auditor.tex.lines.relations import Relation, Role, head_of, heads_in
from auditor.tex.lines.spelling import respelled
from auditor.tex.source.tokens import Token, Unread, stream_of

_SCRIPTS = {r"\underbrace": "_", r"\overbrace": "^"}
_BOUNDING = ("=", "<", ">", r"\le", r"\ge", r"\in")


def with_captions(relations: list[Relation], tokens: Sequence[Token]) -> list[Relation]:
    """Each comes after the chain that has its brace."""
    for braced, caption in _braces(tokens):
        home = next((own for own in relations if any(atom.at is braced[0].at for atom in own.row)), None)
        name = _name_in(caption)
        is_a_definition = bool(name) and head_of(name[0]) not in heads_in(braced)
        is_a_bound = caption[0].text in _BOUNDING and len(signs_in(caption)) == 1 and bool(caption[1:])
        if home is None or not (is_a_definition or is_a_bound):
            continue
        row = (*name, Atom("RELATION", ":=", braced[0].at), *braced) if is_a_definition else (*braced, *caption)
        role: Role = "definition" if is_a_definition else "obligation"
        said = Relation(row, role, home.is_displayed, home.passage, home.in_proof, is_a_caption=True)
        said.chain = [said]
        relations.insert(relations.index(home.chain[-1]) + 1, said)
        for link in () if is_a_definition else home.chain:
            link.reasons.append(said)
    return relations


def _braces(tokens: Sequence[Token]) -> Iterator[tuple[Row, Row]]:
    """What each brace spans, and its caption."""
    stream = stream_of(tokens)
    while token := stream.take():
        if token.text in _SCRIPTS:
            with suppress(Unread):
                spanned = stream.argument()
                caption = stream.argument() if stream.takes(_SCRIPTS[token.text]) else []
                stream.push(spanned)
                if (braced := _row(spanned)) and (said := _row(caption)):
                    yield braced, said


def _row(tokens: Sequence[Token]) -> Row:
    return respelled(tuple(atom for atom in atoms_of(tokens) if atom.kind not in LAYOUT))


def _name_in(caption: Row) -> Row:
    """A caption that is one name, perhaps in brackets or with a sign of definition. Any other may be a bound."""
    name = tuple(atom for atom in caption if atom.text not in (":=", "=:", "="))
    if len(name) == 3 and (name[0].text, name[2].text) == ("(", ")"):
        name = name[1:2]
    is_one_name = bool(name) and name[0].kind == "NAME" and len(list(outermost(name))) == 1
    return name if is_one_name else ()
