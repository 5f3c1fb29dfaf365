"""What import-linter does not check about the layout."""

import re
from pathlib import Path

import auditor

HOME = Path(auditor.__file__).parent


def test_the_core_knows_no_notion_of_one_paper():
    core = (
        path
        for package in ("numbers", "terms", "replay", "oracles", "logic", "simulate/compile")
        for path in (HOME / package).glob("*.py")
    )
    assert [path for path in core if re.search("shaping|prun|pseudo|doubled|doubling", path.read_text(), re.I)] == []
