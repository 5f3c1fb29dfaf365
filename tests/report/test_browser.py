"""The report in real Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

SAMPLE = Path(__file__).parents[2] / "reports" / "sample" / "findings.json"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser):
    """Opens a file, and fails the test at any console error, dialog or outside request."""
    problems = []

    def open_page(path, fragment="", **options):
        page = browser.new_page(**options)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url))
        page.goto(Path(path).resolve().as_uri() + fragment)
        return page

    yield open_page
    assert problems == []


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    from auditor.findings.finding import read_findings
    from auditor.report.page import write_page

    return write_page(read_findings(SAMPLE), tmp_path_factory.mktemp("report"))


def claim(page, id):
    return page.locator(f'[id="{id}"]')


def test_it_is_small_enough_to_send(report):
    assert report.stat().st_size < 5_000_000


def test_searching_and_filtering(opened, report):
    page = opened(report)
    page.get_by_label("Search").fill("variance of a square")
    expect(page.locator("#-claims > details:visible")).to_have_count(1)
    page.get_by_label("Search").fill("")
    page.get_by_role("combobox").select_option("refuted")
    expect(claim(page, "eqo.lemma-35")).to_be_visible()
    expect(claim(page, "eqo.theorem-1")).to_be_hidden()


def test_a_link_opens_a_step_inside_its_lemma(opened, report):
    expect(
        claim(opened(report, "#eqo.lemma-26.step-e"), "eqo.lemma-26.step-e").locator(".example").first
    ).to_be_visible()


def test_the_keyboard_opens_a_claim_and_its_chart_is_drawn(opened, report):
    page = opened(report)
    claim(page, "eqo.theorem-1").locator("summary").first.press("Enter")
    expect(claim(page, "eqo.theorem-1").locator(".chart svg")).to_contain_text("trivial bound")


def test_the_graph_shows_a_route_and_leads_to_the_claim(opened, report):
    page = opened(report)
    step = page.locator('#-graph [data-key="eqo.lemma-14.step-b"]')
    step.hover()
    expect(page.locator('#-graph .lit[data-key="eqo.theorem-1"]')).to_have_count(1)
    expect(page.locator('#-graph .lit[data-key="eqo.lemma-5"]')).to_have_count(0)
    step.click()
    expect(claim(page, "eqo.lemma-14.step-b")).to_have_attribute("open", "")


def test_a_larger_gap_prunes_less(opened, report):
    page, pruned = opened(report), []
    for gap in ("0", "3"):
        page.locator("[name=gap]").fill(gap)
        pruned.append((page.locator("#-sets .pruned").count(), page.locator("#-tree .pruned").count()))
    assert pruned[0][0] > pruned[1][0]
    assert pruned[0][1] > pruned[1][1]


def test_a_phone_does_not_scroll_sideways(opened, report):
    page = opened(report, "#eqo.lemma-29", viewport={"width": 375, "height": 700}, color_scheme="dark")
    page.evaluate(
        "document.querySelectorAll('details').forEach(each => { if (!each.querySelector('.chart')) each.open = true })"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_users_text_stays_text(cli, draft, opened):
    name = "<img src=x onerror=alert(1)>.py"
    draft(
        r"""
        from auditor.agents.ucbvi import ucbvi
        evil = "</script><img/src=x/onerror=alert(1)>"
        z = named(evil, x, r"\href{javascript:alert(1)}{x} + \text{" + evil + "}")
        a = inequality("d.a", holds=z <= reals(evil), title=evil, reading=evil, source=evil)
        b = invariant("d.b", agent=ucbvi.but(name=evil), holds=regret <= 2 * worst_regret)
        """,
        name,
    )
    cli("check", name)
    page = opened("reports/index.html", "#d.b")
    expect(claim(page, "d.b").locator(".chart svg")).to_be_visible()
    claim(page, "d.a").locator("summary").first.click()
    expect(claim(page, "d.a")).to_contain_text("</script><img/src=x/onerror=alert(1)>")
    assert page.locator("img, [href^=javascript]").count() == 0


def test_stepping_through_a_violating_run(cli, opened):
    cli("explore", "eqo.lemma-29")
    page = opened("reports/explore/index.html")
    expect(page.locator(".stepper p:visible")).to_contain_text("Here it fails")
    page.get_by_label("Episode").fill("0")
    expect(page.locator(".stepper p:visible")).to_contain_text("Episode 1:")
    expect(page.locator(".region .centre")).to_have_text("✗")
