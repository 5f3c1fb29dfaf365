"""Differential evolution on the unit cube, in several populations that never mix."""

from collections.abc import Callable

import numpy as np

from auditor.mdp.model import Floats

# Each member is drawn toward one of this share of the best.
ELITE = 0.1


def evolved(
    score: Callable[[Floats], Floats], cube: Floats, generations: int, generator: np.random.Generator
) -> tuple[Floats, Floats]:
    """The populations after some generations, each with its best member first, and the scores of those members.

    ``cube`` has shape (population, member, coordinate). ``score`` gives a number for each member; higher is better.
    """
    n_populations, n_members, _ = cube.shape
    own, shape = np.arange(n_populations)[:, None], (n_populations, n_members)
    scores = score(cube)
    for _ in range(generations):
        ranked = np.argsort(-scores, axis=1, kind="stable")
        leader = cube[own, ranked[own, generator.integers(max(int(ELITE * n_members), 1), size=shape)]]
        one, other = (cube[own, generator.integers(n_members, size=shape)] for _ in range(2))
        moved = cube + generator.uniform(0.4, 1, (*shape, 1)) * (leader - cube + one - other)
        moved = np.where(moved < 0, cube / 2, np.where(moved > 1, (cube + 1) / 2, moved))
        trial = np.where(generator.random(cube.shape) < generator.uniform(0.5, 1.2, (*shape, 1)), moved, cube)
        trial_scores = score(trial)
        is_kept = trial_scores >= scores
        cube, scores = np.where(is_kept[..., None], trial, cube), np.where(is_kept, trial_scores, scores)
    return cube[own, np.argsort(-scores, axis=1, kind="stable")], scores.max(axis=1)
