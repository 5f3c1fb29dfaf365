"""A number with its noun."""


def number_of(count: int, noun: str) -> str:
    """Write a count with its noun, in the plural unless the count is 1.

    >>> number_of(1, "trial"), number_of(1200, "trial")
    ('1 trial', '1,200 trials')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
