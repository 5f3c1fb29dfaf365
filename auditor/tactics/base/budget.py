"""How much work a search for a proof may do. Work is counted, and not timed, so a result is the same anywhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

LEAST_SHARE = 500
"""Shares of shares soon get too small for anything, so a block may always do this much work, if that is left."""


class Exhausted(Exception):
    """The work that was allowed is spent."""


@dataclass
class Budget:
    """A unit of work is about a millisecond."""

    limit: float
    spent: float = 0

    @property
    def left(self) -> float:
        return self.limit - self.spent

    def charge(self, work: float) -> None:
        if self.left <= 0:
            raise Exhausted
        self.spent += work

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Leaves the block once it has used this share of what is left, so that what comes after it gets its turn."""
        whole = self.limit
        self.limit = min(whole, self.spent + max(self.left * fraction, LEAST_SHARE))
        try:
            yield
        except Exhausted:
            if self.spent >= whole:
                raise
        finally:
            self.limit = whole
