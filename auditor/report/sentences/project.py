"""What an audit has to say about its progress, and about the lock."""

from auditor.limits import HOW_TO_WAIT_LONGER

_STOPPED = "is {label} after a time limit stopped part of its audit"

SENTENCES = {
    # Progress.
    "progress.long-audit": "{count} to audit. Finished work is kept.",
    "progress.cost-of-distant-runs": "By a short trial, the distant runs of {id} take {cost}.",
    "progress.still-auditing": "Still auditing {ids}, after {duration}.",
    "progress.still-auditing-many": "Still auditing {ids} and {others} more, after {duration}.",
    "progress.batches-done": "  {id}: {done} of {total} batches of runs",
    # Complaints, each of which follows a claim's id.
    "lock.source-unread": "part of the source was not read: {message}",
    "lock.stopped-but-pinned": _STOPPED + ", but the lock says {pinned}. " + HOW_TO_WAIT_LONGER,
    "lock.stopped-and-unpinned": _STOPPED + ". " + HOW_TO_WAIT_LONGER,
    "lock.edited-in-the-paper": "{place} has been edited since it was pinned, and is {label}",
    "lock.new-in-the-paper": "{place} is new in the paper; `auditor init --from` adds an entry for it",
    "lock.no-entry": "is {label}, and not in the lock",
    "lock.another-verdict-is-pinned": "is {label}, but the lock says {pinned}",
    "lock.declaration-changed": "its declaration has changed since it was pinned",
    "lock.pinned-file-fails": "its pinned {kinds: and } is missing, or no longer replays",
    "lock.another-file-is-pinned": "its {kinds: and } is not the one that was pinned",
    "lock.proof-of-a-false-claim": "is false, so its written proof fails; remove that",
    "lock.no-longer-declared": "is in the lock, but no longer declared",
    "lock.nothing-tested": "is unchecked, and so is every other selected claim, so nothing was tested",
    # A remark that fails nothing.
    "lock.first-format": (
        "{path} is from an earlier release, so only its verdicts and witnesses were compared; `auditor pin` renews it."
    ),
}
