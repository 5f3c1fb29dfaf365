"""The pages in real Chromium."""

import io
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from auditor import MDP
from auditor.pruning.listing import members_at
from auditor.pruning.sets import Pruning

CLIPPED = Path(__file__).with_name("clipped.js").read_text()


def claim(page, id):
    return page.locator(f'[id="{id}"]')


def printed(page):
    return " ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)


def test_each_paper_has_a_page_that_is_small_enough_to_send(opened, report):
    assert max(path.stat().st_size for path in report.glob("*.html")) < 5_000_000
    page = opened(report / "index.html")
    page.get_by_role("link", name="Unpacking Reward Shaping").click()
    expect(page.locator("#-overview")).to_contain_text("Corollary B.7")


def test_a_search_finds_the_papers_own_name_and_survives_a_reload(opened, report):
    page = opened(report / "paper-eqo.html")
    for phrase, id in (("variance of a square", "eqo.lemma-35"), ("Lemma 2", "eqo.lemma-2")):
        page.get_by_label("Search").fill(phrase)
        expect(page.locator("#-claims > details:visible")).to_have_id(id)
    page.reload()
    expect(page.locator("#-claims > details:visible")).to_have_id("eqo.lemma-2")
    page.get_by_label("Search").fill("")
    page.get_by_role("combobox").select_option("refuted")
    expect(claim(page, "eqo.lemma-35")).to_be_visible()
    expect(claim(page, "eqo.theorem-1")).to_be_hidden()


@pytest.mark.parametrize("script", [True, False])
def test_a_link_opens_a_step_inside_its_lemma(opened, report, script):
    page = opened(report / "paper-eqo.html", "#eqo.lemma-26.step-e", java_script_enabled=script)
    page.reload()
    expect(claim(page, "eqo.lemma-26.step-e").locator(".verdict").first).to_be_in_viewport()


def test_the_keyboard_opens_a_claim_and_its_chart_needs_no_script(opened, report):
    page = opened(report / "paper-eqo.html", java_script_enabled=False)
    claim(page, "eqo.lemma-2").locator("summary").first.press("Enter")
    expect(claim(page, "eqo.lemma-2").locator(".plot polyline").first).to_be_visible()


def test_a_selection_in_a_graph_stays_and_leads_to_the_claim(opened, report):
    page = opened(report / "paper-eqo.html", "#eqo.theorem-1")
    graph = claim(page, "eqo.theorem-1").locator(".graph")
    graph.locator('[data-key="eqo.lemma-14"]').click()
    page.mouse.wheel(0, 200)
    page.reload()
    expect(graph.locator(".route:visible")).to_have_id("eqo.theorem-1:eqo.lemma-14")
    graph.get_by_text("Go to Lemma 14", exact=True).click()
    expect(claim(page, "eqo.lemma-14")).to_have_attribute("open", "")


@pytest.mark.parametrize("width", [390, 1280])
def test_nothing_is_clipped(opened, report, width):
    pages = (opened(path, viewport={"width": width, "height": 800}) for path in sorted(report.glob("*.html")))
    assert [element for page in pages for element in page.evaluate(CLIPPED)] == []


def test_the_pdf_has_the_plots_and_a_linked_claim_prints_alone(opened, report, shipped):
    plots = [plot for finding in shipped.findings if finding.claim.pack == "ucbvi" for plot in finding.plots]
    whole = printed(opened(report / "paper-ucbvi.html", java_script_enabled=False))
    assert whole.count("value where tightest") == len(plots) > 0
    alone = printed(opened(report / "paper-eqo.html", "#eqo.lemma-35"))
    assert "625/4" in alone
    assert "Theorem 1" not in alone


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
    expect(claim(page, "d.b").locator(".plot")).to_be_visible()
    expect(claim(page, "d.a")).to_contain_text("</script><img/src=x/onerror=alert(1)>")
    assert page.locator("img, [href^=javascript]").count() == 0


def test_stepping_through_a_violating_run(cli, opened):
    cli("explore", "shaping.eq-5")
    page = opened("reports/explore/index.html", viewport={"width": 390, "height": 800})
    expect(page.locator(".frame:visible")).to_contain_text("Here it fails")
    expect(page.locator(".frame:visible .failing")).to_have_count(1)
    expect(page.locator(".frame:visible .played").first).to_contain_text("Q ")
    expect(page.locator(".stepper form")).to_contain_text(" of the ")
    page.get_by_label("Episode").fill("0")
    expect(page.locator(".frame:visible")).to_contain_text("Episode 1:")
    expect(page.locator(".region .centre")).to_have_text("✗")
    assert page.evaluate(CLIPPED) == []


DRAWN = """() => [...document.querySelectorAll(".drawing .node")].map((node) =>
    [+node.dataset.state, node.classList[1], [...node.querySelectorAll(".pair")].map((pair) => pair.classList[1])])"""


@pytest.mark.parametrize("name", ["open-grid:3", "sparse:5,2"])
def test_the_drawing_has_every_member_at_every_position_of_the_sliders(cli, opened, name):
    cli("sets", name, "--out", "sets")
    page, mdp = opened("sets/index.html", viewport={"width": 390, "height": 800}), MDP.load(name)
    assert page.evaluate(DRAWN) == opened("sets/index.html", java_script_enabled=False).evaluate(DRAWN)
    sliders, seen = [page.locator(f"input[name={name}]") for name in ("beta", "gap", "step")], set()
    for position in product((0, 2), (0, int(sliders[1].get_attribute("max")) // 2), range(mdp.horizon)):
        for slider, value in zip(sliders, position, strict=True):
            slider.fill(str(value))
        beta, gap, step = map(Fraction, page.locator("output").all_text_contents())
        sets = members_at(Pruning(mdp, beta), gap)
        for state, node, pairs in page.evaluate(DRAWN):
            assert (node == "path") == ((step, state) in sets["path_pseudo_sub"])
            for action, pair in enumerate(pairs):
                choice = step, state, action
                assert (pair != "kept") == (choice in sets["pseudo_sub"])
                assert (pair == "boundary") == (choice in sets["boundary"])
            seen |= {node, *pairs}
    assert seen >= {"path", "boundary", "kept"}
    assert page.evaluate(CLIPPED) == []


def test_the_sliders_pass_over_an_action_that_a_state_lacks(opened, cli):
    Path("m.json").write_text('{"horizon": 1, "transitions": [[[1], null, [1]]], "rewards": [[1, null, 0]]}')
    cli("sets", "m.json", "--gap", 1, "--out", "sets")
    page = opened("sets/index.html")
    page.locator("input[name=beta]").fill("1")
    expect(page.locator(".drawing .pair")).to_have_class(["pair kept", "pair boundary"])
