"""Hypothesis's targeted search over the draws of a recipe."""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from unittest import mock

import hypothesis
from hypothesis.internal.conjecture import engine, providers
from hypothesis.internal.constants_ast import Constants

from auditor.mdp.draws import Draw
from auditor.mdp.strategies import from_recipe


class _OutOfShrinks(BaseException):
    """Not an `Exception`, which Hypothesis would take for a failure and shrink."""


def target(judge: Callable[[Draw], tuple[float, bool]], examples: int, most_shrinks: int, seed: int) -> None:
    """``judge`` gives a case's score, and whether it fails."""
    shrinks, has_failed = 0, False

    def fails(draw: Draw) -> bool:
        nonlocal shrinks, has_failed
        shrinks += has_failed
        if shrinks > most_shrinks:
            raise _OutOfShrinks
        score, is_failing = judge(draw)
        hypothesis.target(score)
        has_failed |= is_failing
        return is_failing

    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
    )
    untimed = mock.patch.object(engine, "MAX_SHRINKING_SECONDS", math.inf)  # a pause must not change the result
    with _without_harvested_constants(), untimed, suppress(hypothesis.errors.NoSuchExample, _OutOfShrinks):
        try:
            hypothesis.find(from_recipe(fails), bool, settings=settings, random=random.Random(seed))
        except hypothesis.errors.Flaky:  # which is how a shrink that we cut short can look
            if shrinks <= most_shrinks:
                raise


@contextmanager
def _without_harvested_constants() -> Iterator[None]:
    """Hypothesis mixes in literals from whatever modules are loaded, so that a seed alone would not repeat."""
    with mock.patch.object(providers, "_get_local_constants", Constants):
        providers.CONSTANTS_CACHE.cache.clear()
        yield
