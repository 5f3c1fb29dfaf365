"""The lemmas that the tactics apply. Each states itself first, and is derived only when a proof uses it."""
