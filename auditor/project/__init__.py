"""Packs and drafts, their stored files, the cache, the lock, and the workers that audit them."""
