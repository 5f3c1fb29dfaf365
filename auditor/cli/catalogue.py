"""The commands that show what is declared."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from auditor.cli.options import ClaimId, Draft, Json, Targets
from auditor.cli.output import print_json

if TYPE_CHECKING:
    from auditor.judge.description import Assertion, Description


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
    portrait, (kind, title) = portrait_of(pack, id), pack.index[id]
    description, links = portrait.description, portrait.links
    if json:
        entry = {"id": id, "kind": kind, **description.model_dump(mode="json")}
        print_json({"claims": [entry | {name.replace(" ", "_"): ids for name, ids in links.items()}]})
        return
    links["constants"] = portrait.constants
    links["premises"] = [f"({number}) {each}" for number, each in enumerate(portrait.premises, 1)]
    print(f"{id} ({kind}){title and ': ' + title}")
    for name, text in (*_fields(description), *((name, ", ".join(ids)) for name, ids in links.items())):
        if text:
            print(textwrap.fill(text, 100, initial_indent=f"  {name:13}", subsequent_indent=" " * 15))


def _fields(claim: "Description") -> Iterator[tuple[str, str]]:
    def stated(assertion: "Assertion") -> str:
        given = ", ".join(each.text for each in assertion.given)
        return assertion.holds.text + (given and f", wherever {given}")

    yield "source", ", ".join(filter(None, [claim.paper and claim.paper.title, claim.place]))
    yield from (("states", stated(each)) for each in claim.statements)
    yield from (("where", each.text) for each in claim.definitions)
    yield "agent", ", ".join(claim.agents)
    yield "on event", claim.event or ""
    yield "may fail", f"with probability {claim.allowance.text}" if claim.allowance else ""
    yield "repairs", f"{claim.repairs}: {claim.change}" if claim.repairs else ""
    yield "reading", claim.reading
    yield "unconfirmed", claim.unconfirmed
