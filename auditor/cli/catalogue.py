"""The commands that show what is declared."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from auditor.cli.options import ClaimId, Draft, Json, Targets
from auditor.cli.output import print_json

if TYPE_CHECKING:
    from auditor.findings.finding import Assertion, Description


def list_claims(targets: Targets = None, json: Json = False) -> None:
    """List the claims."""
    from auditor.auditing.targets import select

    claims = [claim for _, claim in select(targets or []).claims]
    if json:
        print_json({"claims": [{"id": claim.id, "kind": claim.kind, "title": claim.title} for claim in claims]})
        return
    width = max(len(claim.id) for claim in claims)
    for claim in claims:
        print(f"{claim.id:{width}}  {claim.kind:16}  {claim.title}".rstrip())


def show(id: ClaimId, file: Draft = None, json: Json = False) -> None:
    """Show one claim, with its reading and its dependencies."""
    from auditor.auditing.targets import select_one
    from auditor.auditing.what_if import premises
    from auditor.findings.description import describe, spelled

    pack, claim = select_one(id, file)
    others = pack.claims.values()
    description = describe(claim, pack.name)
    links = {
        "uses": list(claim.uses),
        "used by": [other.id for other in others if claim.id in other.uses],
        "proof steps": [other.id for other in others if other.part_of == claim.id],
        "repaired by": [other.id for other in others if other.repairs and other.repairs.of == claim.id],
    }
    if json:
        entry = {"id": claim.id, "kind": claim.kind, **description.model_dump(mode="json")}
        print_json({"claims": [entry | {name.replace(" ", "_"): ids for name, ids in links.items()}]})
        return
    links["constants"] = [f"{name} = {value}" for name, value in claim.problems[0].constants.items()]
    links["premises"] = [f"({number}) {spelled(claim, each)}" for number, each in enumerate(premises(claim), 1)]
    print(f"{claim.id} ({claim.kind}){claim.title and ': ' + claim.title}")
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
