"""The command that finds the pruning sets of an MDP, and draws them."""

from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from auditor.cli.options import Horizon, Json, Layout, MdpArgument, Rescale, number
from auditor.cli.output import print_json
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.mdp.pruning import Pruning

MOST_PRINTED, MOST_LISTED = 2000, 20_000_000

_SETS = ("pseudo_sub", "boundary", "path_pseudo_sub", "unreachable")


def sets(
    mdp: MdpArgument,
    beta: Annotated[str, Option(metavar="B", help="The shaping's multiplier, at least 1.")] = "1",
    gap: Annotated[str | None, Option(metavar="DELTA", help="By default, the gap at which each member leaves.")] = None,
    out: Annotated[Path | None, Option(help="Also draw the sets, in this folder's index.html.")] = None,
    brief: Annotated[bool, Option("--brief", help="With --json and no --gap, leave out the sets at each gap.")] = False,
    horizon: Horizon = None,
    layout: Layout = None,
    rescale: Rescale = False,
    json: Json = False,
) -> None:
    """Compute the pruning sets, over reachable (step, state) nodes."""
    from auditor.mdp.lookup import load_mdp
    from auditor.mdp.pruning import Pruning

    model, multiplier = load_mdp(mdp, horizon, layout=layout, rescale=rescale), number("--beta", beta)
    pruning, chosen = Pruning(model, multiplier), None if gap is None else number("--gap", gap)
    found = _at_every_gap(pruning, is_whole=json and not brief) if chosen is None else _listed(pruning, chosen)
    if out:
        from auditor.report.pages.page import write_sets_page

        found["page"] = str(write_sets_page(model, mdp, multiplier, chosen, out))
    if json:
        print_json(found)
        return
    (_print_leaving if chosen is None else _print_sets)(found)
    if out:
        print(f"Figure: {found['page']}")


def _listed(pruning: "Pruning", gap: Fraction) -> dict[str, Any]:
    found = pruning.at(gap).reachable_part()
    return {"gap": str(gap), **{name: sorted(getattr(found, name)) for name in _SETS}}


def _at_every_gap(pruning: "Pruning", *, is_whole: bool) -> dict[str, Any]:
    """A pair is in the boundary above its node's gap, and up to its own."""
    pairs = {choice: rank for choice, rank in pruning.pair_ranks.items() if rank and choice[:2] in pruning.node_ranks}
    nodes = {node: rank for node, rank in sorted(pruning.node_ranks.items()) if rank}
    ranks, unreachable = sorted(set(pairs.values())), sorted(pruning.unreachable)
    gaps = {rank: str(pruning.gaps[rank - 1]) for rank in ranks}
    found: dict[str, Any] = {
        "pairs": [[*choice, gaps[rank]] for choice, rank in pairs.items()],
        "nodes": [[*node, gaps[rank]] for node, rank in nodes.items()],
    }
    if not is_whole:
        return found
    listings = {rank: count for count, rank in enumerate(ranks, 1)}
    size = sum(listings[rank] for rank in (*pairs.values(), *nodes.values())) + len(ranks) * len(unreachable)
    if size > MOST_LISTED:
        raise InputError(
            f"the sets at all {len(ranks):,} gaps have {size:,} members, above the limit of {MOST_LISTED:,}; "
            "choose one with --gap, or add --brief"
        )
    listed = []
    for least in ranks:
        pairs, nodes = ({each: rank for each, rank in table.items() if rank >= least} for table in (pairs, nodes))  # type: ignore[assignment]
        members = (list(pairs), [each for each in pairs if each[:2] not in nodes], list(nodes), unreachable)
        listed.append({"gap": gaps[least], **dict(zip(_SETS, members, strict=True))})
    return {"gaps": listed, **found}


def _print_sets(found: dict[str, Any]) -> None:
    print(f"gap {found['gap']}: {', '.join(f'{len(found[name])} {name}' for name in _SETS)}")
    for name in (each for each in _SETS if 0 < len(found[each]) <= MOST_PRINTED):
        print(f"  {name}: {' '.join(map(_place, found[name]))}")


def _print_leaving(found: dict[str, Any]) -> None:
    if not found["pairs"]:
        print("The shaping rules out no action at any gap.")
        return
    leaving: dict[str, dict[str, list[str]]] = {}
    for key, name in (("pairs", "pseudo_sub"), ("nodes", "path_pseudo_sub")):
        for *place, gap in found[key]:
            leaving.setdefault(gap, {}).setdefault(name, []).append(_place(place))
    print("Each (step, state, action) and (step, state) is a member up to this gap, and leaves above it.")
    print("A pair is in the boundary from where its node has left. --json has the gaps exactly.")
    for gap, value in sorted(((each, Fraction(each)) for each in leaving), key=lambda each: (float(each[1]), each[1])):
        members = "; ".join(f"{name} {' '.join(places)}" for name, places in leaving[gap].items())
        print(f"gap {gap if len(gap) <= 24 else f'about {float(value):.12g}'}: {members}")


def _place(numbers: Any) -> str:
    return f"({','.join(map(str, numbers))})"
