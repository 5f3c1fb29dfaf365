"""What the searches among MDPs, and along families of them, have to say."""

SENTENCES: dict[str, str] = {}
