"""The shrinker: it makes a failing case as simple as it can, in any space."""

from itertools import islice

from auditor.search.choices import ChoiceSpace, lifted
from auditor.search.space import Attempt, C, R, Space, Tried


def shrink(space: Space[C], attempt: Attempt[C, R], failing: Tried[C, R], tries: int) -> Tried[C, R]:
    """Simplify the choices that the case was drawn from, and then the case itself. Each gets so many ``tries``."""
    if failing.choices is not None:
        choices = ChoiceSpace(space, attempt)
        failing = _descend(choices, choices.attempt, lifted(failing), tries).result
    return _descend(space, attempt, failing, tries)


def _descend(space: Space[C], attempt: Attempt[C, R], failing: Tried[C, R], tries: int) -> Tried[C, R]:
    """Simplify one part after another, and go round again until no part can be simplified."""
    seen = {space.key(failing.case)}

    def simplified(first_part: int) -> tuple[int, Tried[C, R]] | None:
        size = space.size(failing.case)
        for part, options in islice(enumerate(space.shrink(failing.case)), first_part, None):
            for option in options:
                if len(seen) > tries:
                    return None
                if space.key(option) in seen or not space.size(option) < size:
                    continue
                seen.add(space.key(option))
                tried = attempt(option)
                if tried and tried.fails and space.size(tried.case) < size:
                    return part, tried
        return None

    part = 0
    while found := simplified(part) or (part > 0 and simplified(0)):
        part, failing = found
    return failing
