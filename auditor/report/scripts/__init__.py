"""A written proof as a reader sees it, from the source of its script. Nothing here is trusted or run."""
