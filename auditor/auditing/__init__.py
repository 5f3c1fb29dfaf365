"""Discovery, scheduling and the lock."""
