"""The examples in the manual, run as a reader would, and its links."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "examples/README.md"]
BLOCK = re.compile(r"^```(python|json|latex|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text()) and page.stem != "reference"],
    ids=lambda page: page.name,
)
def test_the_examples_print_what_the_page_shows(page, cli):
    shutil.copytree(ROOT / "examples/paper", "examples/paper")
    for language, text in BLOCK.findall(page.read_text()):
        if language == "json":
            Path("model.json").write_text(text)
        elif language != "console" and text.startswith(("# ", "% ")):
            Path(text.split()[1]).write_text(text)
        elif language == "python":
            exec(text, {})
        else:
            follow(text, cli)


def follow(transcript, cli):
    """In what is shown, ... stands for any text."""
    ran = None
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", transcript, re.MULTILINE):
        if command == "echo $?":
            assert ran.code == int(shown)
            continue
        ran = cli(*shlex.split(command)[1:])
        assert ran.code in (0, 1, 4), ran.err
        assert re.fullmatch(".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown))), ran.out, re.DOTALL), ran.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file(page):
    outside_code = re.sub(r"`[^`\n]*`", "", page.read_text())
    targets = re.findall(r"\]\(([^)#]+)", outside_code)
    assert [target for target in targets if not (page.parent / target).exists()] == []
