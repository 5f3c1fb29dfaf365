"""One draft, read twice: by the engine and by the plain evaluator."""

import random
from collections import Counter

import auditor
from tests.soundness import cases, reference


class Unsound(AssertionError):
    """The engine and the plain evaluator disagree."""


class Readings:
    """``engine`` and ``plain`` have the names that the source defines. ``counts`` says what has been compared."""

    def __init__(self, source):
        self.source, self.draws, self.counts = source, random.Random(source), Counter()
        self.plain = dict(reference.NAMES)
        self.engine = {name: getattr(auditor, name) for name in auditor.__all__}
        exec(source, self.plain)
        exec(source, self.engine)
        self.claim = self.plain["claim"]
        (self.problem,) = self.engine["claim"].problems

    @property
    def has_models(self):
        return bool(self.claim.everything.noted("models"))

    def random_case(self, **options):
        return cases.random_case(self.draws, self.claim, **options)
