"""Telling the files that the product wrote from those of the user."""

import re
from pathlib import Path

from auditor.errors import InputError

FINDINGS = "findings.json"
PAGE = "index.html"

# How our files begin, in every release.
_MARKS = {
    ".json": r'\A\s*\{\s*"format":\s*"(findings|witness|certificate)/',
    ".html": r'<link rel="icon" href="data:,">\s*(<title>Audit of |<meta name="generator" content="regret-auditor">)',
    ".svg": r'\A<svg [^>]*class="(marks|plot)"',
    ".csv": r"\A(row,column,visits|line,.*,half of the 95% interval)\n",
}
# Exports are for the user to edit. They begin with a comment, whose checksum shows whether they were edited.
COMMENTS = {".py": "#", ".tex": "%"}


def check_ours(path: Path) -> None:
    """Refuse to go on if a file of the user's has this path."""
    if not is_replaceable(path):
        raise InputError(f"{path} is not a file that the auditor wrote; move it, or choose another folder with --out")


def is_replaceable(path: Path) -> bool:
    """Whether the path is unused, or has a file that the product wrote and nobody edited."""
    try:
        with path.open(encoding="utf-8", errors="replace") as stream:
            text = stream.read(-1 if path.suffix in COMMENTS else 1000)
    except OSError:
        return not path.exists()
    if path.suffix in COMMENTS:
        return text == signed(path.suffix, text.partition("\n")[2])
    return path.suffix in _MARKS and bool(re.search(_MARKS[path.suffix], text))


def signed(suffix: str, text: str) -> str:
    """Put a comment with its checksum before the text of an export."""
    from auditor.theory.problem import digest  # it imports the engine, which a page that was kept does without

    signature = f"Written by regret-auditor, which replaces it only if unedited ({digest(text)})."
    return f"{COMMENTS[suffix]} {signature}\n{text}"
