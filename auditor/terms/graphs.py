"""The one walk from the outside in, over terms, expressions, or either with what is known where it is read."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reached(roots: Iterable[Node], onward: Callable[[Node], Sequence[Node]]) -> Iterator[Node]:
    """Each node that ``onward`` leads to from the roots, once, depth first and from left to right.

    >>> list(reached([12], lambda number: [number // factor for factor in (2, 3) if number % factor == 0]))
    [12, 6, 3, 1, 2, 4]
    """
    seen: set[Node] = set()
    waiting = list(roots)[::-1]
    while waiting:
        node = waiting.pop()
        if node not in seen:
            seen.add(node)
            yield node
            waiting += reversed(onward(node))
