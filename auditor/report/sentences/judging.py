"""What the provers and the judge have to say."""

SENTENCES: dict[str, str] = {}
