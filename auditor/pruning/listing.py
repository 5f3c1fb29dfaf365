"""The members of the pruning sets as plain data, over the reachable nodes. It is the JSON of `auditor sets`."""

from fractions import Fraction
from typing import Any

from auditor.errors import InputError
from auditor.pruning.sets import Choice, Node, Pruning

MOST_LISTED = 20_000_000


def members_at(pruning: Pruning, gap: Fraction) -> dict[str, Any]:
    """The members of each set at one gap."""
    pairs, nodes = _members(pruning, pruning.rank_of(gap))
    return _listed(gap, list(pairs), list(nodes), sorted(pruning.unreachable))


def last_gaps(pruning: Pruning) -> dict[str, Any]:
    """Each pair and each node, followed by the largest gap at which it is a member."""
    pairs, nodes = _members(pruning, 1)
    gaps = {rank: str(pruning.gaps[rank - 1]) for rank in set(pairs.values())}
    return {
        "pairs": [[*choice, gaps[rank]] for choice, rank in pairs.items()],
        "nodes": [[*node, gaps[rank]] for node, rank in nodes.items()],
    }


def members_at_every_gap(pruning: Pruning) -> list[dict[str, Any]]:
    """The members of each set, at each gap at which they change."""
    pairs, nodes = _members(pruning, 1)
    ranks = sorted(set(pairs.values()))
    unreachable = sorted(pruning.unreachable)
    times_listed = {rank: count for count, rank in enumerate(ranks, 1)}
    size = sum(times_listed[rank] for rank in (*pairs.values(), *nodes.values())) + len(ranks) * len(unreachable)
    if size > MOST_LISTED:
        raise InputError(
            f"the sets at all {len(ranks):,} gaps have {size:,} members, above the limit of {MOST_LISTED:,}; "
            "choose one with --gap, or add --brief"
        )
    listings = []
    for least in ranks:
        pairs = {choice: rank for choice, rank in pairs.items() if rank >= least}
        nodes = {node: rank for node, rank in nodes.items() if rank >= least}
        listings.append(_listed(pruning.gaps[least - 1], list(pairs), list(nodes), unreachable))
    return listings


def _members(pruning: Pruning, least: int) -> tuple[dict[Choice, int], dict[Node, int]]:
    """The reachable pairs and nodes whose rank is at least ``least``, in order, with their ranks."""
    reached = pruning.node_ranks
    pairs = {choice: rank for choice, rank in pruning.pair_ranks.items() if rank >= least and choice[:2] in reached}
    return pairs, {node: rank for node, rank in sorted(reached.items()) if rank >= least}


def _listed(gap: Fraction, pairs: list[Choice], nodes: list[Node], unreachable: list[Node]) -> dict[str, Any]:
    cut_off = set(nodes)
    return {
        "gap": str(gap),
        "pseudo_sub": pairs,
        "boundary": [choice for choice in pairs if choice[:2] not in cut_off],
        "path_pseudo_sub": nodes,
        "unreachable": unreachable,
    }
