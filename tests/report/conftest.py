import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from auditor.project.stored.findings_file import read_findings
from auditor.report.pages.page import write_page

SAMPLE = Path(__file__).parents[2] / "reports" / "sample" / "findings.json"


def required(*names):
    """The path of a program. CI must have each, and elsewhere its tests are skipped."""
    if program := next(filter(None, map(shutil.which, names)), None):
        return program
    return (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(f"{names[0]} is not installed")


@pytest.fixture(scope="session")
def program():
    return required


@pytest.fixture(scope="session")
def shipped():
    """The findings of every installed claim. CI names those that it has just made."""
    return read_findings(Path(os.environ.get("SHIPPED_FINDINGS", SAMPLE)))


@pytest.fixture(scope="session")
def report(shipped, tmp_path_factory):
    """The folder with their pages."""
    return write_page(shipped, tmp_path_factory.mktemp("report")).parent


@pytest.fixture(scope="module")
def browser():
    path = required("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def opened(browser):
    """Opens a file, and fails the test at any console error, dialog or outside request."""
    problems, pages = [], []

    def open_page(path, fragment="", **options):
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url))
        page.goto(Path(path).resolve().as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []
