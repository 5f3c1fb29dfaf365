"""What an audit has to say about its progress, and about the lock."""

from auditor.limits import HOW_TO_WAIT_LONGER

_STOPPED = "is {label} after a time limit stopped part of its audit"

SENTENCES = {
    # Progress.
    "long-audit": "{count} to audit. Finished work is kept.",
    "cost-of-distant-runs": "By a short trial, the distant runs of {id} take {cost}.",
    "still-auditing": "Still auditing {ids}, after {duration}.",
    "still-auditing-many": "Still auditing {ids} and {others} more, after {duration}.",
    "batches-done": "  {id}: {done} of {total} batches of runs",
    # Complaints, each of which follows a claim's id.
    "source-unread": "part of the source was not read: {message}",
    "stopped-but-pinned": _STOPPED + ", but the lock says {pinned}. " + HOW_TO_WAIT_LONGER,
    "stopped-and-unpinned": _STOPPED + ". " + HOW_TO_WAIT_LONGER,
    "edited-in-the-paper": "{place} has been edited since it was pinned, and is {label}",
    "new-in-the-paper": "{place} is new in the paper; `auditor init --from` adds an entry for it",
    "not-in-the-lock": "is {label}, and not in the lock",
    "another-verdict-is-pinned": "is {label}, but the lock says {pinned}",
    "declaration-changed": "its declaration has changed since it was pinned",
    "pinned-file-fails": "its pinned {kinds: and } is missing, or no longer replays",
    "another-file-is-pinned": "its {kinds: and } is not the one that was pinned",
    "proof-of-a-false-claim": "is false, so its written proof fails; remove that",
    "no-longer-declared": "is in the lock, but no longer declared",
    "nothing-tested": "is unchecked, and so is every other selected claim, so nothing was tested",
    # A remark that fails nothing.
    "lock-of-first-format": (
        "{path} is from an earlier release, so only its verdicts and witnesses were compared; `auditor pin` renews it."
    ),
}
