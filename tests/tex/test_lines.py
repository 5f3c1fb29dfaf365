"""Lines of LaTeX that must follow, each beside a slip that must not, and the scopes of a paper's facts."""

from fractions import Fraction

import pytest

from auditor.tex.lines.deciding import Checker
from auditor.tex.lines.quoting import as_typed
from auditor.tex.lines.survey import Survey

FLAGS = ("suspect", "false")


@pytest.fixture
def decided(tmp_path):
    """The decision of each displayed line of the last proof."""

    def decisions(text):
        main = tmp_path / "main.tex"
        main.write_text(r"\newtheorem{lemma}{Lemma}" + text)
        survey = Survey(main)
        last = survey.outline.statements[-1]
        lines = (line for line in survey.lines if line.passage is last and line.in_proof and line.is_displayed)
        return list(map(Checker(survey).decide, lines))

    return decisions


def lemma(premises, proof, before=""):
    return rf"{before} \begin{{lemma}} {premises} The claim holds. \end{{lemma}} \begin{{proof}} {proof} \end{{proof}}"


def shown(line):
    return rf"We have \[ {line}. \]"


VECTORS = r"Let $x, y \in \mathbb{R}^d$."
MDP = r"Rewards $r_h(s,a) \in [0,1]$ are paid, $P_h(s'|s,a)$ is the kernel, and $V^*_{H+1} = 0$."

# Each row has the premises, a line with a gap, what makes it true, and what makes it false.
LINES = {
    "a root": (r"Let $N, L > 0$.", r"2N\sqrt{\frac{2L}{N}} = \sqrt{%sLN}", "8", "4"),
    "a limit": ("Let $T \\ge 1$.", r"\sum_{t=1}^{T} (a_{t+1} - a_t) = a_{T+1} - a_{%s}", "1", "2"),
    "a power": (r"Let $a, p > 0$.", r"\log(a^p) + a = %s \log(a) + a", "p", "2p"),
    "a factor before a bracket": (r"Let $s > 0$ and $s(1) = 2$.", r"s(x - y) = s \cdot x %s s \cdot y", "-", "+"),
    "a mean": ("", r"\mathbb{E}[(X - 1)^2] = \mathbb{E}[X^2] - %s\mathbb{E}[X] + 1", "2", "4"),
    "the tower rule": ("", r"\mathbb{E}[\mathbb{E}[X \mid Y]] = %s\mathbb{E}[X]", "", "2"),
    "a union": ("", r"\Pr(X > 1 \text{ or } Y > 1) \le \Pr(X > 1) %s \Pr(Y > 1)", "+", r"\cdot"),
    "a norm": (VECTORS, r"\|x - y\|_2^2 = \|x\|_2^2 %s 2 x^T y + \|y\|_2^2", "-", "+"),
    "a gradient step": (
        r"Let $w_{t+1} = w_t - \eta \nabla f(w_t)$.",
        r"\|w_{t+1} - w_t\|_2^2 = \eta^{%s} \|\nabla f(w_t)\|_2^2",
        "2",
        "3",
    ),
    "an eigenvalue": (VECTORS, r"x^\top M x \le \lambda_{\%s}(M) \|x\|_2^2", "max", "min"),
    "an argmax": (r"Let $b = \arg\max_a Q(s,a)$.", r"Q(s,b) = \%s_a Q(s,a)", "max", "min"),
    "a product": ("", r"\prod_{i=1}^n \exp(x_i) = \exp(%s\sum_{i=1}^n x_i)", "", "2"),
    "Bellman's equation": (MDP, r"Q^*_h(s,a) = r_h(s,a) + [P_h V^*_{%s}](s,a)", "h+1", "h"),
    "an order": (r"Let $T \ge 1$.", r"3\sqrt{T} + 2 = O(%s)", r"\sqrt{T}", r"T^{1/3}"),
    "an integral": (r"Let $T \ge 1$.", r"\int_1^T \frac{c}{\sqrt{x}} dx = %s c (\sqrt{T} - 1)", "2", "4"),
    "an integral with no end": ("Let $b > 0$.", r"\int_0^\infty e^{-b x} \mathrm{d}x = \frac{%s}{b}", "1", "2"),
    "a measure": ("", r"\int_\Omega 2 u \, dp = 2 \int_\Omega u \, d%s", "p", "q"),
    "the integral test": (r"Let $T \ge 1$.", r"\sum_{t=1}^T \frac{1}{t} \le %s \int_1^T \frac{1}{x} dx", "1 +", ""),
    "a geometric series": ("", r"\sum_{t=%s}^\infty \gamma^t = \frac{\gamma}{1 - \gamma}", "1", "0"),
    "a sum with dots": (r"Let $n \ge 1$.", r"x_1 + \dots + x_n = \sum_{i=%s}^n x_i", "1", "2"),
    "a list with dots": (r"Let $y_1, \dots, y_n \le 1$, $n \ge 1$.", r"\sum_{i=1}^n y_i \le %s", "n", "1"),
    "a range with dots": (r"Let $K \ge 2$.", r"\%s_{k=1,\dots,K} u_k \ge u_1", "max", "min"),
    "all but one index": ("", r"\sum_{i=1}^K u_i = u_j %s \sum_{i \ne j} u_i", "+", "-"),
    "a name under a brace": ("", r"\underbrace{a + b}_{=: T_1} + c = T_1 + %s", "c", "b"),
    "a bound under a brace": ("", r"\underbrace{u - v}_{\le 0} + w \%s w", "le", "ge"),
    "any norm": ("", r"\|u - w\|_p \le \|u - v\|_p %s \|v - w\|_p", "+", "-"),
    "a dual norm": ("", r"\langle g, u \rangle \le %s \|g\|_* \|u\|", "", r"\frac{1}{2}"),
    "a plain P": ("", r"P(X > 1 \text{ %s } Y > 1) \le P(X > 1)", "and", "or"),
    "a bar in a norm": (
        r"Suppose $\|P(\cdot|s,a) - Q(\cdot|s,a)\|_1 \le \epsilon$.",
        r"\sum_{s'} |P(s'|s,a) - Q(s'|s,a)| \le %s \epsilon",
        "",
        r"\frac{1}{2}",
    ),
    "a glossary": (
        r"\newglossaryentry{d}{name={$\gamma$}, description={the name = a rate}}",
        r"\gls{d} \cdot \gls{d} = \gamma^{%s}",
        "2",
        "3",
    ),
    "a factor before a square": (r"Let $x(1) = 2$.", r"x(u)^2 + x = x %s u^2 + x", r"\cdot", "+"),
    "whole functions": (r"Suppose $V \ge U$.", r"\sum_s V(s) \%s \sum_s U(s)", "ge", "le"),
    "the range of a function": (r"Let $f : \mathcal{S} \to [0, H]$.", r"f(s)^2 \le %s f(s)", "H", "1"),
    "an operator": (
        r"Define $(\mathcal{T}Q)(s,a) := r(s,a) + \gamma \max_b Q(s,b)$.",
        r"(\mathcal{T}Q_1)(s,a) - r(s,a) = \gamma \max_b Q_{%s}(s,b)",
        "1",
        "2",
    ),
    "a function as an argument": (r"Let $R(f) := f(1)^2$.", r"R(g) = %s(1)^2", "g", "f"),
    "a kernel's row": ("", r"(P_{s,a} V)^2 \%s P_{s,a} V^2", "le", "ge"),
    "a drawn state": ("", r"\mathbb{E}_{s \sim \nu}[f(s)] = \sum_s \%s(s) f(s)", "nu", "mu"),
    "a drawn pair": (
        "",
        r"(\mathbb{E}_{(s,a) \sim \nu}[f(s,a)])^2 \%s \mathbb{E}_{(s,a) \sim \nu}[f(s,a)^2]",
        "le",
        "ge",
    ),
    "a known factor": ("", r"\mathbb{E}[M \mathbb{E}[X \mid Y]%s] = \mathbb{E}[M X]", "", "^2"),
    "a condition that is an event": (
        "",
        r"\mathbb{E}[X \mid Y > 0] \mathbb{P}(Y > 0) = \mathbb{E}[X \mathbf{1}\{Y %s 0\}]",
        ">",
        "<",
    ),
    "the opposite event": ("", r"\mathbb{P}(X \le c)^d = (1 - \mathbb{P}(X %s c))^d", ">", "<"),
    "a divergence": ("", r"\mathrm{KL}(p(\cdot) \| q(\cdot)) = \sum_a p(a) \log \frac{%s}{q(a)}", "p(a)", "1"),
    "nested sums": (
        "",
        r"\sum_{k=1}^K \sum_{h=1}^H u_{k,h} \le \sqrt{%s \sum_{k=1}^K \sum_{h=1}^H u_{k,h}^2}",
        "KH",
        "K",
    ),
    "a mean inside a sum": ("", r"\sum_s N(s) \sum_a \pi(a|s) f(s,a) \le \sum_s N(s) \%s_a f(s,a)", "max", "min"),
    "the arm that is played": ("", r"\sum_{i=1}^K \mathbf{1}\{I_t = i\} u_i = %s u_{I_t}", "", "2"),
    "a member of the set": ("", r"f(x^*) \le \%s_{x \in X} f(x)", "max", "min"),
    "a bound on a distance": (
        r"Suppose $\sum_i |p(i) - q(i)| \le \epsilon$, and $0 \le u_i \le H$ for all $i$.",
        r"\sum_i (p(i) - q(i)) u_i \le \frac{H \epsilon}{%s}",
        "1",
        "4",
    ),
    "convexity": (r"Let $f$ be a convex function.", r"f(x) - f(y) \%s \langle \nabla f(x), x - y \rangle", "le", "ge"),
    "smoothness": (
        r"Suppose that $f$ is $L$-smooth.",
        r"f(x + u) \le f(x) + \langle \nabla f(x), u \rangle + \frac{L}{%s} \|u\|^2",
        "2",
        "4",
    ),
    "a hidden logarithm": ("", r"\sqrt{T} \log T = \tilde{O}(%s)", r"\sqrt{T}", r"T^{1/4}"),
    "the sum of the inverse squares": ("", r"\sum_{n=1}^\infty \frac{1}{n^2} = \frac{\pi^2}{%s}", "6", "3"),
    "limits that are set by hand": ("", r"\overset{n}{\sum_{i=1}} 2 x_i = %s \sum_{i=1}^n x_i", "2", "3"),
    "a dimension in a fraction": ("", r"\frac{d - 1}{d - 2} (d - 2) = d - %s", "1", "2"),
    "a star in an exponent": ("", r"\Delta_i^{4*\frac{1}{2}} = \Delta_i^{%s}", "2", "4"),
    "the number pi": ("", r"\sqrt{2 \pi} \ge %s", "2", "3"),
    "a tail": (
        r"Let $Z_1, Z_2$ be centred and $1$-subgaussian, and let $x > 0$.",
        r"\mathbb{P}(\bar{Z}_n \ge x) \le \exp(-\frac{n x^2}{%s})",
        "2",
        "1",
    ),
}


@pytest.mark.parametrize("name", LINES)
def test_a_true_line_follows_and_its_slip_does_not(decided, name):
    premises, line, true, false = LINES[name]
    (right,), (wrong,) = (decided(lemma(premises, shown(line % each))) for each in (true, false))
    assert right.status == "follows"
    assert wrong.status in ("open", *FLAGS)


@pytest.mark.parametrize("name", ["a root", "a mean", "a norm", "a gradient step", "an eigenvalue", "an order"])
def test_a_slip_is_flagged_with_an_edit_after_which_the_line_follows(decided, name):
    premises, line, _, false = LINES[name]
    (flagged,) = decided(lemma(premises, shown(line % false)))
    assert flagged.status in FLAGS
    assert [own.status for own in decided(lemma(premises, shown(flagged.edit)))] == ["follows"]


@pytest.mark.parametrize(
    ("premises", "line"),
    [
        ("", r"\eta (u + v) w = \eta u w + v w"),
        (r"Let $R = u^2 + v + \sqrt{w}$.", r"R = u^2 + v"),
        ("", r"\sum_{t=1}^T (x_t + y_t) = \sum_{t=1}^T x_{t+1} + \sum_{t=1}^T y_t"),
        ("", r"(u - v)(u + w) = u^2 + uw - uv - uw"),
        (r"Suppose $b \le c$.", r"7 u + 3 b \le 7 u + 11 c - 8 c + 5 - 2 \cdot 3"),
    ],
    ids=["a lost factor", "a lost term", "a wrong index", "a wrong name", "a constant beside a fact"],
)
def test_a_slip_of_the_pen_is_flagged(decided, premises, line):
    (flagged,) = decided(lemma(premises, shown(line)))
    assert flagged.status in FLAGS
    assert [own.status for own in decided(lemma(premises, shown(flagged.edit)))] == ["follows"]


def test_a_slip_in_a_side_of_a_chain_does_not_prove_the_next_link(decided):
    lines = decided(lemma(r"Let $R = u + v$ and $R \le 1$.", shown(r"R = u + 2v \le 1")))
    assert lines[0].status in FLAGS
    assert lines[1].status != "follows"


def test_a_reason_after_a_display_serves_it_and_does_not_rest_on_it(tmp_path):
    main = tmp_path / "main.tex"
    main.write_text(r"\newtheorem{lemma}{Lemma}" + lemma("", r"Then \[ u + 1 \le v + 1 , \] where we used $u \le v$."))
    survey = Survey(main)
    assert [Checker(survey).decide(line).status for line in survey.lines] == ["follows", "open"]


def test_a_late_proof_uses_a_definition_that_follows_its_statement(decided):
    text = r"\begin{lemma}\label{l} It holds. \end{lemma} \section{Proofs} Define $c_0 := u^2$."
    (line,) = decided(text + r"\begin{proof}[Proof of Lemma \ref{l}]" + shown(r"c_0 \ge 0") + r"\end{proof}")
    assert line.status == "follows"


def test_a_chain_goes_on_from_the_display_whose_number_it_begins_with(decided):
    first = r"We have \begin{equation}\label{e} R \le 2uv . \end{equation}"
    assert decided(lemma("", first + shown(r"\eqref{e} \le u^2 + v^2")))[-1].status == "follows"


def test_a_definition_is_unfolded_however_often_its_left_side_has_been_read(decided):
    text = lemma(r"Let $u(x) = v(x) + 1$ and $v(x) = w^2$.", shown(r"u(x) \ge 0") + shown(r"u(x) \ge 1"))
    assert [line.status for _ in range(2) for line in decided(text)] == ["follows"] * 4


def test_a_witness_meets_the_premises_and_breaks_the_line(decided):
    (line,) = decided(lemma(r"Let $a > 1$ and $b > 0$.", shown("(a + b)^2 = a^2 + 4ab + b^2")))
    a, b = (Fraction(line.witness[name]) for name in "ab")
    assert line.status == "false"
    assert a > 1 and b > 0 and (a + b) ** 2 != a**2 + 4 * a * b + b**2


def test_a_symbol_that_the_statement_does_not_bring_in_gets_no_witness(decided):
    (line,) = decided(lemma("", shown("(a + b)^2 = a^2 + 4ab + b^2")))
    assert (line.status, line.witness) == ("suspect", None)


def test_a_missing_side_condition_is_asked_for_and_not_accused(decided):
    (line,) = decided(lemma(r"Let $N > 0$.", shown(r"\sqrt{N} \le N")))
    assert (line.status, line.needs) == ("needs", r"N \ge 1")


@pytest.mark.parametrize(
    "proof",
    [
        r"For $x$ large enough, \[ 2x^2 + 4x \le 3x^2 . \]",
        r"It suffices to show \[ (x + y)^2 \le x^2 + y^2 . \]",
        r"By the line search, \[ 1 - f(x^{(k+1)}) \ge 1 - f(x^{(k+\frac{1}{2})}) . \]",
        r"By Jensen's inequality, \[ f(\bar{x}) \le \frac{1}{T} \sum_{t=1}^T f(x_t) . \]",
        r"As the sequence grows, \[ \sqrt{u_t u_{t-1}} + w \le \sqrt{u_t^2} + w . \]",
        r"By the chain rule, \[ u \cdot \frac{d}{dt}(u) = 0.5 \frac{d}{dt}(u^2) . \]",
        r"As $\lim_{x \to 0} x^3 = 0$, \[ \lim_{x \to 0} x^2 = 0 . \]",
        r"As the estimate is unbiased, \[ \mathbb{E}[\xi_1] = \theta . \]",
        r"By the choice of the index, \[ U_a \le U_b + \|w\|_2 . \]",
    ],
)
def test_a_line_that_rests_on_words_is_not_flagged(decided, proof):
    assert [line.status for line in decided(lemma("", proof))] == ["open"]


@pytest.mark.parametrize("line", [r"x \in \mathbb{R}^d", r"x^2 \in \mathbb{N}"])
def test_a_statement_of_kind_is_not_read_as_a_truth(decided, line):
    assert [own.status for own in decided(lemma("", shown(line)))] == ["unread"]


def test_a_line_names_the_equation_and_the_convention_that_it_uses(decided):
    before = r"Assume that \begin{equation}\label{b} b \le c . \end{equation}"
    (line,) = decided(lemma("", r"By \eqref{b}, \[ \gamma b \le \gamma c . \]", before))
    assert {use.name or use.tex for use in line.uses} == {r"b \le c", "a discount is in [0, 1)"}


@pytest.mark.parametrize(
    "text",
    [
        lemma("", r"If $x \le 1$, then we are done. Otherwise, \[ x \le 2 . \]"),
        lemma("", r"We have \[ x \le 2 . \] Hence $x \le 1$."),
        r"\begin{lemma} Then $x \le 1$. \end{lemma} \begin{proof} We have \[ x \le 2 . \] \end{proof}",
        r"\begin{lemma} If $y \le 0$, then $x \le 1$. \end{lemma}" + lemma("", shown(r"x \le 2")),
        lemma(r"Let $x \le 1$.", "") + lemma("", shown(r"x \le 2")),
        lemma("", r"The base is $x = 1$. We have \[ x \le 2 . \]"),
        lemma(r"Let $y > 1$ and $y < 0$.", shown(r"x \le y")),
        lemma("", r"Let $a = f(s)$. We have \[ f(s') \le a . \]"),
        lemma(r"Let $b = \max_x f(x)$ and $c = \max_y f(y)$. Suppose $f(x) \le f(y)$.", shown(r"f(u) \le f(v)")),
        lemma("", shown(r"|X - \mathbb{E}[X]| \le 1")),
        lemma(r"Let $w \in \mathbb{R}^d$, $w \ne 0$ and $w = 0$.", shown(r"\|w\|_2 \ge 1")),
        r"\begin{lemma}\label{l} Let $j = 1$. Then $u_j \le 1$. \end{lemma}"
        + lemma("", r"By Lemma \ref{l}, \[ u_2 \le 2 . \]"),
        r"Take \[ f(x) = x^2 . \]" + lemma("", "") + lemma("", shown(r"f(u) \ge 0")),
        r"At $\max_x g(x)$, \[ g(x) \le c . \]" + lemma("", "") + lemma("", shown(r"g(u) \le c + 1")),
        r"Start with $t = 1$." + lemma("", shown(r"t^2 \le 2t")),
        lemma(r"Let $f(u) = 1$.", shown(r"f(v) \le 2")),
        r"\begin{lemma} Let $y \le 0$. Then $x \le 1$. \end{lemma}" + lemma("", shown(r"x \le 2")),
        r"Consider $f(x) = x^2$." + lemma("Let $f$ be a smooth function.", shown(r"f(u) \ge 0")),
        r"In our experiments, $c = 2$." + lemma("", shown(r"c \le 3")),
        lemma("", shown(r"\log(-\delta) \le 1")),
        r"In our experiments, $\mu_1 = 0.9$." + lemma("", shown(r"\mu_1 \le 1")),
        lemma(r"Let $D(u, v) = \inf_{u, v} |u - v|$.", shown(r"D(x, y) = D(z, w)")),
        lemma("", shown(r"\inf_\theta (2\theta - 1)^2 \ge 1")),
        lemma("", r"Let $N_i = \sum_{n=1}^N b_n$." + shown(r"N_{i+1} \le N_i")),
        lemma("", r"We will show that $u \le 1$." + shown(r"u \le 2")),
        lemma(r"Suppose $\mathbb{E}[X] \le 1$.", shown(r"X \le 2")),
        lemma(r"Let $X = Y + Z$.", shown(r"\mathbb{E}[X^2] \le \mathbb{E}[X]^2")),
        lemma("", r"If $n = m$, the sum is empty, which contradicts that. " + shown(r"n - m \le 0")),
        lemma("", r"When $t \le 1$, $u = v$, while when $t > 1$, $u = 2v$. " + shown(r"u \cdot u = v^2")),
        lemma("", r"Now $u \le 1 \implies v \le 1$, so" + shown(r"u \le 2")),
        lemma(r"Note that $g(1)$ exists.", shown(r"\max_{g} g(u + v) \le \max_g (g(u) + g(v))")),
    ],
    ids=[
        "another case",
        "a later line",
        "its own conclusion",
        "a condition",
        "a premise",
        "a value",
        "a contradiction",
        "a choice at one index",
        "two points that are compared",
        "a variable beside its mean",
        "a contradiction about a vector",
        "an index that a cited lemma chooses",
        "an example far above",
        "a point far above",
        "the start of a loop",
        "one value of a function",
        "what an uncited lemma supposes",
        "an example just before",
        "the value in an experiment",
        "a side that is never defined",
        "a mean in an experiment",
        "arguments that the definition binds",
        "a point that is no integer",
        "an index on one side only",
        "an aim",
        "a bound on a mean",
        "a definition of a random variable",
        "a case that has ended",
        "two cases in one sentence",
        "an implication",
        "a function that is bound",
    ],
)
def test_a_fact_does_not_leave_its_scope(decided, text):
    assert "follows" not in [line.status for line in decided(text)]


@pytest.mark.parametrize(
    ("sentence", "roles"),
    [
        (r"For all $x > 0$, $\log x \le x - 1$.", ["assumption", "obligation"]),
        (r"For all $t \ge 0$, $x \le t$.", ["assumption", "obligation"]),
        (r"For all $t \ge 0$ \[ x = t . \]", ["assumption", "obligation"]),
        (r"Then \[ x_t = y, \quad t \ge 1 . \]", ["obligation", "assumption"]),
        (r"Let $\eta = 1/T \le 1$.", ["definition", "obligation"]),
        (r"Since $x \le 1$, note that $y = 2$.", ["obligation", "obligation"]),
        (r"Let $x$ have $|x| \le 1$. Then we have $y \le 1$.", ["assumption", "obligation"]),
    ],
)
def test_a_relation_is_an_obligation_unless_plain_words_say_otherwise(tmp_path, sentence, roles):
    main = tmp_path / "main.tex"
    main.write_text(rf"\newtheorem{{lemma}}{{Lemma}} \begin{{lemma}} {sentence} \end{{lemma}}")
    assert [line.role for line in Survey(main).lines] == roles


@pytest.mark.parametrize(
    ("proof", "status"),
    [
        (r"One can write \[ y = (u + v)^2 . \]", "open"),
        (r"Plugging that in results in \[ |u + v| \le 2 \|w\|_2 + 4 . \]", "open"),
        (r"On that event, it holds that \[ u \le v . \]", "open"),
        (r"The rate is given by \[ \eta = 1 / T . \]", "given"),
        (r"Suppose that \[ |u + v| \le 2 \|w\|_2 + 4 . \]", "given"),
    ],
)
def test_a_calculation_in_a_proof_is_not_taken_as_given(decided, proof, status):
    assert [line.status for line in decided(lemma("", proof))] == [status]


@pytest.mark.parametrize(
    ("line", "comment", "before"),
    [
        (r"u \le v + 1", r"given $u \le v$", ""),
        (r"a/bc = \frac{a}{b} c", r"read $a/bc$ as $(a/b)c$", ""),
        (r"u \le v + 1", r"by \eqref{e}", lemma("", r"We have \begin{equation}\label{e} u \le v . \end{equation}")),
    ],
)
def test_a_comment_makes_a_line_follow(decided, line, comment, before):
    (plain,) = decided(lemma("", shown(line), before))
    (helped,) = decided(lemma("", f"\n% auditor: {comment}\n{shown(line)}", before))
    assert plain.status != "follows" == helped.status


def test_the_fact_of_a_comment_holds_from_there_on(decided):
    proof = (
        shown(r"u \le v + 3") + "\n% auditor: given $u \\le v$\n" + shown(r"w \le w + 1") + "\n" + shown(r"u^3 \le v^3")
    )
    assert [line.status for line in decided(lemma("", proof))] == ["open", "follows", "follows"]


@pytest.mark.parametrize(
    ("display", "typed"),
    [
        (r"\gap \leq \frac{1}{\pulls{a}} .", [r"\gap \leq \frac{1}{\pulls{a}}"]),
        (r"12ab = \left( x \right) + \mathcal{A}, \label{e}", [r"12ab = \left( x \right) + \mathcal{A}"]),
        ("{a}^2 &< b % why\n \\\\ &+ c \\\\ &= \\sqrt{d}", ["{a}^2 < b + c", r"b + c = \sqrt{d}"]),
        (r"\whole", [r"\Delta \le 1"]),
    ],
)
def test_a_line_is_quoted_as_it_was_typed(tmp_path, display, typed):
    main = tmp_path / "main.tex"
    macros = r"\newtheorem{lemma}{Lemma} \def\gap{\Delta} \def\pulls#1{N_{#1}} \def\whole{\gap \le 1}"
    main.write_text(macros + lemma("", rf"\begin{{align}} {display} \end{{align}}"))
    assert list(map(as_typed, Survey(main).lines)) == typed


def test_the_proof_of_a_part_belongs_to_its_statement(tmp_path):
    main = tmp_path / "main.tex"
    main.write_text(
        r"\newtheorem{lemma}{Lemma} \begin{lemma}\label{a} A. \end{lemma} \begin{lemma} B. \end{lemma}"
        r"\begin{proof}[Proof of part (a) of Lemma \ref{a}] C. \end{proof}"
    )
    assert [len(statement.proofs) for statement in Survey(main).outline.statements] == [1, 0]
