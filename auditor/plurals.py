"""A number with its noun."""


def number_of(count: int, noun: str) -> str:
    """
    >>> number_of(1, "trial"), number_of(1200, "trial")
    ('1 trial', '1,200 trials')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"
