"""The command that finds the pruning sets of an MDP, and draws them."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from auditor.cli.options import Horizon, Json, Layout, MdpArgument, Rescale, number
from auditor.cli.output import print_json

MOST_PRINTED = 2000
LONGEST_EXACT_GAP = 24  # characters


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
    from auditor.mdp.model import MDP
    from auditor.pruning import listing
    from auditor.pruning.sets import Pruning

    model = MDP.load(mdp, horizon, layout=layout, rescale=rescale)
    multiplier = number("--beta", beta)
    pruning = Pruning(model, multiplier)
    chosen_gap = None if gap is None else number("--gap", gap)
    if chosen_gap is not None:
        found = listing.members_at(pruning, chosen_gap)
    elif json and not brief:
        found = {"gaps": listing.members_at_every_gap(pruning), **listing.last_gaps(pruning)}
    else:
        found = listing.last_gaps(pruning)
    if out:
        from auditor.pruning.figure import sets_figure
        from auditor.report.pages.page import write_lone_page

        figure = sets_figure(model, multiplier, chosen_gap)
        found["page"] = str(write_lone_page("sets_page.html", out, "sets", name=mdp, figure=figure))
    if json:
        print_json(found)
        return
    if chosen_gap is None:
        _print_last_gaps(found)
    else:
        _print_members(found)
    if out:
        print(f"Figure: {found['page']}")


def _print_members(found: dict[str, Any]) -> None:
    members = {name: found[name] for name in ("pseudo_sub", "boundary", "path_pseudo_sub", "unreachable")}
    sizes = ", ".join(f"{len(places)} {name}" for name, places in members.items())
    print(f"gap {found['gap']}: {sizes}")
    for name, places in members.items():
        if 0 < len(places) <= MOST_PRINTED:
            print(f"  {name}: {' '.join(map(_place, places))}")


def _print_last_gaps(found: dict[str, Any]) -> None:
    if not found["pairs"]:
        print("The shaping rules out no action at any gap.")
        return
    leaving: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for key, name in (("pairs", "pseudo_sub"), ("nodes", "path_pseudo_sub")):
        for *place, gap in found[key]:
            leaving[gap][name].append(_place(place))
    print("Each (step, state, action) and (step, state) is a member up to this gap, and leaves above it.")
    print("A pair is in the boundary from where its node has left. --json has the gaps exactly.")
    values = {gap: Fraction(gap) for gap in leaving}
    for gap in sorted(leaving, key=lambda gap: (float(values[gap]), values[gap])):
        shown = gap if len(gap) <= LONGEST_EXACT_GAP else f"about {float(values[gap]):.12g}"
        members = "; ".join(f"{name} {' '.join(places)}" for name, places in leaving[gap].items())
        print(f"gap {shown}: {members}")


def _place(numbers: Sequence[int]) -> str:
    return f"({','.join(map(str, numbers))})"
