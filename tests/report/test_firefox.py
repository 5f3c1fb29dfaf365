"""What differs between browsers, in real Firefox. Playwright cannot drive a stock one, so Marionette does."""

import gc
from pathlib import Path

import pytest

CSS = "css selector"
CLIPPED = Path(__file__).with_name("clipped.js").read_text().partition("\n")[2]
# No page needs the network, and neither should the browser.
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    driver = pytest.importorskip("marionette_driver.marionette", exc_type=ImportError).Marionette(
        bin=str(Path(program("firefox-esr", "firefox")).resolve()),
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder),
        prefs=OFFLINE,
    )
    driver.start_session()
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()
    driver.instance = None
    gc.collect()  # its profile cannot clean up once Python is shutting down


def visit(firefox, path, fragment=""):
    firefox.navigate("about:blank")
    firefox.navigate(path.as_uri() + fragment)


def test_in_firefox(firefox, report):
    """One test, since the browser is slow to start."""
    visit(firefox, report / "paper-eqo.html", "#eqo.lemma-26.step-e")
    assert firefox.find_element(CSS, '[id="eqo.lemma-26.step-e"] .verdict').is_displayed()

    firefox.find_element(CSS, "#-search").send_keys("Lemma 35")
    firefox.execute_script("history.replaceState(null, '', location.search)")
    firefox.refresh()
    assert [card.get_attribute("id") for card in firefox.find_elements(CSS, "#-claims > details:not([hidden])")] == [
        "eqo.lemma-35"
    ]

    visit(firefox, report / "paper-eqo.html", "#eqo.theorem-1:eqo.lemma-14")
    assert firefox.find_element(CSS, ".route:target .chosen").is_displayed()

    visit(firefox, report / "paper-shaping.html")
    count, slider = (
        firefox.find_element(CSS, f"#-pruning {selector}") for selector in ("[data-count=pseudo]", "[name=gap]")
    )
    before = int(count.text)
    slider.send_keys("\ue010")  # the End key
    assert int(count.text) < before

    for width in (390, 1280):
        for name in ("eqo", "shaping", "classics"):
            # A window cannot be made as narrow as a phone, and a frame can.
            (frame := report / "frame.htm").write_text(
                f'<iframe src="paper-{name}.html" width="{width}" height="700"></iframe>'
            )
            visit(firefox, frame)
            firefox.switch_to_frame(0)
            assert firefox.execute_script(f"return {CLIPPED}") == []
