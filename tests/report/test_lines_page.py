"""The page of a paper that was checked line by line, in a browser."""

from pathlib import Path

import pytest

PAPER = r"""\title{<script>alert(1)</script>}
\newtheorem{lemma}{Lemma} \newcommand{\pulls}{N}
\begin{lemma}[<img src=x onerror=alert(2)>] Let $\pulls \ge 1$. Then $(\pulls+1)^2 \ge 4\pulls$. \end{lemma}
\begin{proof} Since $\text{</math><b>bold</b>} > u$, we have
\begin{align*} (\pulls+1)^2 &= (\pulls-1)^2 + 8\pulls \\
  &\ge 8. \end{align*}
\end{proof}
"""


@pytest.mark.parametrize("width", [1200, 360])
def test_each_line_is_typeset_and_opens_to_its_account(cli, opened, width):
    Path("main.tex").write_text(PAPER)
    lines = cli("check", "main.tex", "--json").json["lines"]
    page = opened("reports/index.html", viewport={"width": width, "height": 700})
    assert page.inner_text("h1") == "<script>alert(1)</script>"
    assert page.locator("main :is(img, b, script)").count() == 0
    assert "pulls" not in page.text_content("main")
    assert page.locator(".account .badge").all_text_contents() == [line["status"] for line in lines]
    assert page.locator(".account:visible").count() == 0

    page.click(".problem a")
    assert page.locator(".account:visible .badge").all_text_contents() == ["false"]
    page.locator(".step > summary").last.click()
    page.locator(".step").last.locator("li a", has_text="main.tex:3").first.click()
    assert page.locator(".aside .account:visible .badge").all_text_contents() == ["given"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
