"""What the searches among points and samples have to say."""

SENTENCES: dict[str, str] = {}
