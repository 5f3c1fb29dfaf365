"""Random streams, one a run, so that neither lanes nor workers change any result."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auditor.mdp.model import Floats, Integers

# The constants of SplitMix64 (Steele, Lea and Flood, 2014).
INCREMENT = np.uint64(0x9E3779B97F4A7C15)
MULTIPLIERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)

# A draw has this many bits, which leaves room to multiply it by the size of a law, up to four million.
DRAW_BITS = 42


def derive(*parts: int | str) -> int:
    """A seed that depends on these parts alone."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1


def mix(bits: Any) -> Any:
    """SplitMix64's output function, on one unsigned word or an array of them."""
    bits = (bits ^ (bits >> SHIFTS[0])) * MULTIPLIERS[0]
    bits = (bits ^ (bits >> SHIFTS[1])) * MULTIPLIERS[1]
    return bits ^ (bits >> SHIFTS[2])


def counters(seeds: NDArray[np.uint64], n_draws: int) -> NDArray[np.uint64]:
    """What `mix` turns into the first draws of each stream; shape (draw, seed)."""
    return seeds + np.arange(1, n_draws + 1, dtype=np.uint64)[:, None] * INCREMENT


def tie_priorities(seed: int, episodes: Integers, n_choices: int) -> NDArray[np.uint64]:
    """What the kernel draws to break ties at random; shape (episode, choice)."""
    keys = mix(episodes.astype(np.uint64)[:, None] * INCREMENT ^ np.uint64(seed))
    priorities: NDArray[np.uint64] = mix(keys + np.arange(n_choices, dtype=np.uint64) * INCREMENT)
    return priorities >> np.uint64(12)


def alias_tables(first: Integers, chances: Floats) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """Vose's tables for several laws. Law i has the outcomes from ``first[i]`` up to ``first[i + 1]``.

    Column j yields ``alias[2 * j]``, its own outcome, for a draw below ``keep[j]``, and else the next entry.
    """
    sizes = np.diff(first)
    keep, alias = (chances * np.repeat(sizes, sizes)).tolist(), list(range(len(chances)))
    for law in np.flatnonzero(sizes > 1).tolist():
        columns = range(first[law], first[law + 1])
        small, large = [i for i in columns if keep[i] < 1], [i for i in columns if keep[i] >= 1]
        while small and large:
            light, heavy = small.pop(), large.pop()
            alias[light] = heavy
            keep[heavy] -= 1 - keep[light]
            (small if keep[heavy] < 1 else large).append(heavy)
    outcomes = np.column_stack([np.arange(len(alias)), alias]).ravel()
    return np.rint(np.maximum(keep, 0) * 2**DRAW_BITS).astype(np.uint64), outcomes.astype(np.uint64)
