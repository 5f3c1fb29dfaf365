"""The commands that show what is declared."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from auditor.cli.options import ClaimId, Draft, Json, Targets
from auditor.cli.output import print_json, warn

if TYPE_CHECKING:
    from auditor.report.portraits import Portrait


def list_claims(targets: Targets = None, json: Json = False) -> None:
    """List the claims."""
    from auditor.project.packs.targets import select

    claims = [(id, *pack.index[id]) for pack, id in select(targets or []).ids]
    if json:
        print_json({"claims": [{"id": id, "kind": kind, "title": title} for id, kind, title in claims]})
        return
    width = max(len(id) for id, _, _ in claims)
    for id, kind, title in claims:
        print(f"{id:{width}}  {kind:16}  {title}".rstrip())


def show(id: ClaimId, file: Draft = None, json: Json = False) -> None:
    """Show one claim, with its reading and its dependencies."""
    from auditor.project.packs.targets import select_id
    from auditor.report.portraits import portrait_of

    pack, id = select_id(id, file)
    kind, title = pack.index[id]
    portrait = portrait_of(pack, id)
    if json:
        links = {name.replace(" ", "_"): ids for name, ids in portrait.links.items()}
        print_json({"claims": [{"id": id, "kind": kind, **portrait.description.model_dump(mode="json"), **links}]})
        return
    print(f"{id} ({kind}): {title}" if title else f"{id} ({kind})")
    for name, text in _fields(portrait):
        if text:
            print(textwrap.fill(text, 100, initial_indent=f"  {name:13}", subsequent_indent=" " * 15))


def lemmas(
    query: Annotated[
        list[str] | None, Argument(help='Words, or a shape such as "sqrt(_ + _) <= _".', show_default=False)
    ] = None,
    json: Json = False,
) -> None:
    """List the lemmas that a proof may cite, or search them."""
    from auditor.proofs.library import LEMMAS
    from auditor.proofs.library.searching import found

    chosen = [(lemma, LEMMAS[lemma].__name__) for lemma in found(query or [], LEMMAS)]
    if json:
        keys = ("name", "module", "title", "statement")
        rows = ((lemma.id, module, lemma.title, lemma.statement) for lemma, module in chosen)
        print_json({"lemmas": [dict(zip(keys, row, strict=True)) for row in rows]})
        return
    for lemma, module in chosen:
        print(f"{lemma!r}\n  {lemma.title}. From {module}.")
    if not chosen:
        warn("No lemma fits.")


def _fields(portrait: "Portrait") -> Iterator[tuple[str, str | None]]:
    """The heading and the text of each line about a claim."""
    claim = portrait.description
    yield "source", ", ".join(filter(None, [claim.paper and claim.paper.title, claim.place]))
    for statement in claim.statements:
        given = ", ".join(premise.text for premise in statement.given)
        yield "states", f"{statement.holds.text}, wherever {given}" if given else statement.holds.text
    for definition in claim.definitions:
        yield "where", definition.text
    yield "agent", ", ".join(claim.agents)
    yield "on event", claim.event
    if claim.allowance:
        yield "may fail", f"with probability {claim.allowance.text}"
    if claim.repairs:
        yield "repairs", f"{claim.repairs}: {claim.change}"
    yield "reading", claim.reading
    yield "unconfirmed", claim.unconfirmed
    for name, ids in portrait.links.items():
        yield name, ", ".join(ids)
    yield "constants", ", ".join(portrait.constants)
    yield "premises", ", ".join(f"({number}) {premise}" for number, premise in enumerate(portrait.premises, 1))
