"""Where claims come from: installed packs and drafts, how they are loaded, and which of them a command selects."""
