"""Where this copy of the product came from, as a requirement that another machine could install."""

import json
import re
import subprocess
from importlib.metadata import distribution
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

NAME = "regret-auditor"

_UNKNOWN = f"git+https://HOST/OWNER/{NAME}.git"


class Provenance(NamedTuple):
    """The ``url`` to install from. An ``obstacle`` says why CI could not do so."""

    url: str
    obstacle: str = ""


def provenance() -> Provenance:
    """Find where this copy was installed from, which pip records in direct_url.json (PEP 610)."""
    return traced(json.loads(distribution(NAME).read_text("direct_url.json") or "{}"))


def traced(record: dict[str, Any]) -> Provenance:
    """Follow the content of a direct_url.json to a URL on the network."""
    url = record.get("url", "")
    commit = record.get("vcs_info", {}).get("commit_id")
    if url.startswith("file:") and "archive_info" not in record:
        return _of_clone(url, commit)
    public = _public(url)
    if not public:
        return Provenance(url or _UNKNOWN, f"this copy came from {url or 'a source that was not recorded'}")
    inside = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
    return Provenance(f"git+{public}@{commit}{inside}" if commit else public)


def _of_clone(local: str, commit: str | None) -> Provenance:
    """Find a remote of a local clone that has this commit, or else its HEAD."""
    folder = url2pathname(urlsplit(local).path)

    def git(*arguments: str) -> str:
        try:
            return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True).stdout.strip()
        except OSError:
            return ""

    commit = commit or git("rev-parse", "HEAD")
    is_root = git("rev-parse", "--is-inside-work-tree", "--show-prefix") == "true"
    urls = {name: _public(git("config", f"remote.{name}.url")) for name in git("remote").split() if is_root}
    remotes = {name: url for name, url in urls.items() if url}
    if not remotes:
        return Provenance(local, f"this copy came from the folder {folder}, which has no remote on the network")
    for name, url in remotes.items():
        if git("for-each-ref", "--contains", commit, f"refs/remotes/{name}"):
            return Provenance(f"git+{url}@{commit}")
    return Provenance(f"git+{next(iter(remotes.values()))}@{commit}", f"the commit {commit[:12]} has not been pushed")


def _public(url: str) -> str | None:
    """A URL as CI can use it: over HTTPS and not SSH, and without a user's name or token.

    >>> _public("git@example.org:lab/auditor.git"), _public("https://me:token@example.org/a.whl?key=1"), _public("/a")
    ('https://example.org/lab/auditor.git', 'https://example.org/a.whl', None)
    """
    parts = urlsplit(re.sub(r"^([\w.-]+@[\w.-]+):/?", r"ssh://\1/", url))
    if parts.scheme not in ("http", "https", "ssh", "git") or "." not in (parts.hostname or ""):
        return None
    if parts.scheme.startswith("http"):
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return f"https://{parts.hostname}{parts.path}"
