"""The commands and characters of mathematics, each under one spelling."""

import unicodedata


def _synonyms(*groups: str) -> dict[str, str]:
    """The first of each group stands for the others."""
    return {each: group.split()[0] for group in groups for each in group.split()}


GREEK = {
    "\\" + name
    for name in "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi "
    "rho varrho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "ell".split()
}
DEFINING = ":="
KINDS = {
    "RELATION": _synonyms(
        "=", r"< \lt", r"> \gt", r"\le \leq \leqslant \leqq ≤ ⩽", r"\ge \geq \geqslant \geqq ≥ ⩾", r"\ne \neq ≠",
        r":= \coloneqq \coloneq \triangleq \doteq \defeq", r"=: \eqqcolon", r"\in ∈",
        *r"\notin \succeq \succ \preceq \prec \lesssim \gtrsim \approx \sim \simeq \asymp \ll \gg \equiv".split(),
        *r"\propto \subset \subseteq \supset \supseteq \mapsto".split(), r"\to \rightarrow \longrightarrow",
    ),
    "SIGN": _synonyms("+", "- \N{MINUS SIGN}"),
    "TIMES": _synonyms("\\cdot \\times \\cdotp \N{MIDDLE DOT} \N{MULTIPLICATION SIGN}", r"/ \slash"),
    "CONNECTIVE": _synonyms(r"\wedge \land", r"\vee \lor"),
    "COMMA": _synonyms(", ;"),
    "COLON": _synonyms(r": \colon", r"\mid"),
    "OPEN": _synonyms("(", r"[ \lbrack", r"\{ \lbrace", r"\lfloor", r"\lceil", r"\langle"),
    "CLOSE": _synonyms(")", r"] \rbrack", r"\} \rbrace", r"\rfloor", r"\rceil", r"\rangle"),
    "BAR": _synonyms(r"| \vert \lvert \rvert", r"\| \Vert \lVert \rVert \parallel"),
    "FUNCTION": _synonyms(
        r"\log \ln", r"\mathbb{P} \Pr", *r"\exp \min \max \sup \inf \sum \prod \det \sinh \cosh \tanh".split()
    ),
    "NUMBER": _synonyms(r"\infty ∞"),
    "DOTS": _synonyms(r"\dots"),
    "BANG": _synonyms("!"),
    "STOP": _synonyms("."),
    "MARK": _synonyms(r"* \star \ast", r"\prime", r"\dagger"),
    "ROW": _synonyms(r"\\ \cr \newline"),
    "TAB": _synonyms("&"),
    "GAP": _synonyms(r"\quad \qquad \hfill"),
}  # fmt: skip
CLASSIFIED = {text: (kind, usual) for kind, table in KINDS.items() for text, usual in table.items()}

# These stand for words of the sentence around the formula.
PHRASES = {
    r"\forall": "for all", r"\exists": "there exists",
    **dict.fromkeys(r"\implies \Rightarrow \Longrightarrow".split(), "implies"),
    **dict.fromkeys(r"\iff \Leftrightarrow \Longleftrightarrow".split(), "iff"),
}  # fmt: skip
CONNECTING_WORDS = set("for if and or where when whenever with then otherwise else iff implies since by as all".split())

SIZES = {rf"\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")} | {
    r"\left": "l", r"\right": "r", r"\middle": "m", r"\mleft": "l", r"\mright": "r",
}  # fmt: skip
WIDE_SPACES = {r"\;", "\\ ", "\\\n", "~", r"\:", r"\enspace"}
LAYOUT = WIDE_SPACES | {
    *r"\, \! \> \/ \par \thinspace \limits \nolimits \displaystyle \textstyle \scriptstyle \nonumber".split(),
    *r"\mathop \mathopen \mathclose \mathrel \mathbin \mathord \ensuremath \boxed \smash \mathclap \mathstrut".split(),
    *r"\small \footnotesize \normalsize \large \Large \huge \lefteqn \shoveleft \shoveright".split(),
    *r"\footnotemark \centering".split(),
}
ACCENTS = _synonyms(
    r"\hat \widehat",
    r"\bar \overline \widebar",
    r"\tilde \widetilde",
    *r"\underline \check \breve \vec \dot \ddot".split(),
)
FONTS = _synonyms(
    r"\mathrm \operatorname \operatornamewithlimits \mathsf \mathtt \mathit \rm \sf \tt",
    r"\text \textrm \textmd \textnormal \textup \textsc \textsf \texttt \textit \emph \mbox \hbox \intertext "
    r"\shortintertext",
    r"\mathcal \mathscr \cal",
    r"\mathbb \mathbbm \mathds \Bbb",
    r"\mathbf \bm \boldsymbol \pmb \textbf \bf",
    r"\mathfrak",
)
# These take a note, and stretch under it.
STRETCHED = {r"\xlongequal": "=", r"\xrightarrow": r"\to"}
SWITCHES = r"\rm \sf \tt \cal \bf".split()

EXPECTATION, PROBABILITY, INDICATOR = r"\mathbb{E}", r"\mathbb{P}", r"\mathbf{1}"
VARIANCE, COVARIANCE, DIVERGENCE, TRACE = r"\mathrm{Var}", r"\mathrm{Cov}", r"\mathrm{kl}", r"\mathrm{tr}"
NAMED_FUNCTIONS = _synonyms(
    rf"{EXPECTATION} \mathbf{{E}} \mathrm{{E}}",
    rf"{PROBABILITY} \mathrm{{Pr}} \mathrm{{Prob}}",
    rf"{INDICATOR} \mathbb{{1}} \mathbb{{I}}",
    rf"{VARIANCE} \mathrm{{var}} \mathbb{{V}} \mathbf{{Var}}",
    rf"{COVARIANCE} \mathrm{{cov}}",
    rf"{DIVERGENCE} \mathrm{{KL}}",
    rf"{TRACE} \mathrm{{Tr}} \mathrm{{trace}}",
    r"\log \mathrm{log} \mathrm{ln}",
    *(rf"\{name} \mathrm{{{name}}}" for name in ("exp", "min", "max", "det")),
)
# These letters are taken for functions wherever a bracket follows.
USUAL_FUNCTIONS = {"f", "g", "F", "G", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi"}
NUMBER_SETS = {rf"\mathbb{{{letter}}}" for letter in "RNZQC"}


def letter(text: str) -> str | None:
    r"""
    >>> letter("x"), letter(r"\mu"), letter(chr(955)), letter("+")
    ('x', '\\mu', '\\lambda', None)
    """
    if text in GREEK or (len(text) == 1 and text.isascii() and text.isalpha()):
        return text
    name = unicodedata.name(text[0], "").replace("LAMDA", "LAMBDA").rpartition(" LETTER ")[2]
    command = "\\" + (name.capitalize() if text.isupper() else name.lower())
    return command if command in GREEK else None
