"""What the searches and tests of runs have to say."""

SENTENCES: dict[str, str] = {}
