"""All that a reader is told of a claim before any audit. For a pack that is shipped, it is worked out once."""

from collections.abc import Callable
from functools import cache

from auditor.caching import report_digest
from auditor.judge.description import Description
from auditor.judge.typeset import spelled
from auditor.project.cache.remembering import remembered
from auditor.project.packs.pack import Pack
from auditor.report.naming import Catalogue
from auditor.schema import R, Record


class Portrait(Record):
    """A claim as `auditor show` gives it. ``links`` name other claims of its pack, by how they stand to it."""

    description: Description
    links: dict[str, list[str]]
    constants: list[str]
    premises: list[str]


@cache
def portrait_of(pack: Pack, id: str) -> Portrait:
    return worked_out_once(pack, f"portrait of {id}", Portrait, lambda: _portrait(pack, id))


def worked_out_once(pack: Pack, name: str, model: type[R], compute: Callable[[], R]) -> R:
    """Compute something that is shown of a pack. The cache keeps it only if the pack is the product's own."""
    return remembered(name, report_digest(), model, compute) if pack.is_shipped else compute()


@cache
def catalogue_of(pack: Pack) -> Catalogue:
    return Catalogue(pack.claims.values())


def _portrait(pack: Pack, id: str) -> Portrait:
    from auditor.report.describing import describe  # a remembered portrait does without it

    claim = pack.claims[id]
    return Portrait(
        description=describe(claim, pack.name, catalogue_of(pack)),
        links={"uses": list(claim.uses), **catalogue_of(pack).links_to(id)},
        constants=[
            f"{name} is left open" if name in claim.open_constants else f"{name} = {value}"
            for name, value in claim.problems[0].constants.items()
        ],
        premises=[spelled(claim, premise) for premise in claim.premises],
    )
