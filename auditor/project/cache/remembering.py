"""Records that follow from the product's own code, such as the list of a shipped pack's claims."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from auditor.caching import cache_folder
from auditor.errors import InputError
from auditor.files import write_json
from auditor.schema import R, read_record


def remembered(name: str, key: str, model: type[R], compute: Callable[[], R]) -> R:
    """Read the record of this name from the cache, or else compute it and keep it.

    ``key`` must cover all that the record depends on, the code included. A new key replaces the old one.
    """
    path = cache_folder() / "kept" / f"{_digest(name)}.json"
    version = _digest(key)
    with suppress(InputError):
        return read_record(path, model, version, 1)
    record = compute()
    with suppress(InputError):
        write_json(path, {"format": f"{version}/1", **record.model_dump(mode="json", exclude_defaults=True)}, depth=0)
    return record


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
