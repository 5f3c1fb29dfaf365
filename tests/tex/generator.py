"""Random LaTeX statements whose meaning is known, and an evaluator of that meaning that shares no code with the reader.

Every formula changes its truth only at a multiple of 1/2, or where x = y. A grid of sixths therefore decides it.
"""

import operator
import random
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# Values are counted in sixths, so that all arithmetic is in integers.
X, Y = np.meshgrid(np.arange(-30, 31), np.arange(-30, 31))
SIGNS = {r"\le": operator.le, r"\ge": operator.ge, "<": operator.lt, ">": operator.gt}
NUMBERS = {"-1": -6, "0": 0, "1/2": 3, "1": 6, "2": 12, r"\frac{3}{2}": 9}


class Formula(NamedTuple):
    latex: str
    truth: np.ndarray


def bounds(name, values):
    return [
        Formula(f"{name} {sign} {text}", compare(values, number))
        for sign, compare in SIGNS.items()
        for text, number in NUMBERS.items()
    ]


def ranges(name, values):
    return [
        *bounds(name, values),
        Formula(rf"{name} \in [0,1]", (values >= 0) & (values <= 6)),
        Formula(rf"{name} \in (0,2]", (values > 0) & (values <= 12)),
        Formula(rf"-1 < {name} \le 1", (values > -6) & (values <= 6)),
    ]


ASSERTIONS = [
    *bounds("x", X),
    Formula(r"x^2 \ge x", X * X >= 6 * X),
    Formula(r"x^2 \le x", X * X <= 6 * X),
    Formula(r"x^3 \ge x", X**3 >= 36 * X),
    Formula(r"|x| \le 1", abs(X) <= 6),
    Formula(r"x(x - 2) < 0", X * (X - 12) < 0),
    Formula(r"\max\{x, y\} \ge 1", np.maximum(X, Y) >= 6),
    Formula(r"xy \ge 0", X * Y >= 0),
    Formula(r"x \le y", X <= Y),
]
# P, Q and R are ranges of x, Y is one of y, and C is a bound on c = x + 1. A and B are assertions.
POOLS = {**dict.fromkeys("PQR", ranges("x", X)), "Y": ranges("y", Y), "C": bounds("", X + 6)}
FIXED = {"Z": X % 6 == 0, "W": Y % 6 == 0, "S": X > 0}  # x is an integer; y is one; x is positive
SLOT = re.compile(r"(?<![\w{])[PQRYABC](?!\w)")  # a capital that stands alone, but not as a label

THEN = "<Then|Then,|Then we have|Then it holds that|It follows that|Then the following inequality holds:|We have>"
FOR = "<For|For all|For any|For every|For each|Given>"
LET = "<Let|Fix|Suppose|Suppose that|Assume|Assume that|Consider>"
HAVE = "<,|, we have|, it holds that| we have|:|, one has>"

# A wording, and what it means: "PQ:A" says that P and Q imply A, and "!A" denies A. <a|b> is a choice of words.
PLAIN = [
    (f"{FOR} $P${HAVE} [A].", "P:A"),
    (f"{FOR} $P$ and $Y${HAVE} [A].", "PY:A"),
    (f"{FOR} $P$, $Y$, [A].", "PY:A"),
    (f"{FOR} $P$ <with|such that|satisfying> $Q${HAVE} [A].", "PQ:A"),
    (f"{FOR} integer $P${HAVE} [A].", "ZP:A"),
    ("<For|For all> integers $Y$ and $P$, [A].", "WYP:A"),
    ("For <positive|every positive real|any positive number> $x$, [A].", "S:A"),
    (f"{LET} $P$. {THEN} [A].", "P:A"),
    (f"{LET} $P$<,| and|, and> $Y$. {THEN} $A$ and $B$.", "PY:A PY:B"),
    (f"Let $x$ be a positive <integer|natural number>. {THEN} [A].", "ZS:A"),
    (f"Let $P$ and let $y$ be an integer. {THEN} [A].", "PW:A"),
    ("<If|Whenever|When|Provided that> $P$<, then|,| then> [A].", "P:A"),
    ("If $P$ and $Q$, then [A].", "PQ:A"),
    ("<We have|It holds that|> $A$<|,> <for all|for|if|whenever|provided that> $P$.", "P:A"),
    ("$A$ and $B$ for all $P$.", "P:A P:B"),
    ("$A$ if $P$, and $B$ if $Q$.", "P:A Q:B"),
    ("$A$ if $P$, and $B$.", "P:A :B"),
    ("If $P$ then $A$<, and|;|, while> if $Q$ then $B$.", "P:A Q:B"),
    ("For $P$, $A$<, and|;> for $Q$, $B$.", "P:A Q:B"),
    ("For $P$, $A$. <Moreover|Furthermore|Also|In particular>, $B$.", "P:A P:B"),
    ("For $P$, $A$. Moreover, for all <real |>$x$, $B$.", "P:A :B"),
    ("Suppose $P$. Then $A$. <Suppose|Now assume|Let> $Q$. Then $B$.", "P:A Q:B"),
    ("Let $P$. Then $A$. For all $Q$, $B$.", "P:A Q:B"),
    (r"Let $P$. Then: \begin{enumerate} \item if $Q$, then $A$; \item $B$. \end{enumerate}", "PQ:A P:B"),
    ("Let $Y$. (i) Suppose $P$. Then $A$. (ii) We have $B$.", "YP:A Y:B"),
    (r"Suppose that: \begin{itemize} \item $P$, \item $Y$. \end{itemize} Then [A].", "PY:A"),
    ("For $P$, $A$ if and only if $Q$.", "PA:Q PQ:A"),
    ("For $P$, $A$, <since|because|as> $Q$.", "P:A P:Q"),
    ("Let $P$. Since $Q$, <we have|> [A].", "P:A P:Q"),
    ("Let $P$<, and| and> <note|observe> that $Q$. Then [A].", "P:Q P:A"),
    ("Let $P$<, so|, and hence|, which gives> $Q$. Then [A].", "P:Q P:A"),
    ("For $P$, $A$. <Note|Observe> that $B$ for $Q$.", "P:A Q:B"),
    ("For $P$, $A$, where $c <=|:=> x + 1 C$.", "P:A P:C"),
    ("Let $P$ and $c <=|:=> x + 1 C$. Then [A].", "P:A P:C"),
    ("Let $P$ and $c = x + 1$, which satisfies $c C$. Then [A].", "P:A P:C"),
    ("For $P$, $c C$, where $c = x + 1$.", "P:C"),
    (r"Under Assumption~\ref{P}, [A].", "P:A"),
    (r"Suppose that Assumptions~\ref{P} and~\ref{Q} hold. Then [A].", "PQ:A"),
    (r"Under Assumption~\ref{P}, $A$. <Under|Moreover, under> Assumption~\ref{Q}, $B$.", "P:A Q:B"),
    (r"Suppose Assumption~\ref{P} holds. Then $A$. Suppose Assumption~\ref{Q} holds. Then $B$.", "P:A Q:B"),
    (r"For $P$, \deleted{if $Q$,} \replaced{$A$}{$B$}.", "P:A"),
]
TRICKY = [
    ("For $P$, $A$, <in particular for|for example when|even if|e.g. for|at least when|especially if> $Q$.", "P:A"),
    ("For $P$, $A$, and equality is attained when $Q$.", "P:A"),
    ("For $P$, $A$ (<clearly|trivially|this is easy> for $Q$).", "P:A"),
    ("For $P$, $A$ (<since|note that|recall> $Q$).", "P:A P:Q"),
    ("For $P$, $A$, where $Q$ <follows|is clear|by the above>.", "P:A P:Q"),
    ("For $P$, $A$, where $c = x + 1$ and $c C$.", "P:A P:C"),
    ("Let $P$, so that $Q$. Then [A].", "P:Q P:A"),
    ("Let $P$; it is then <easy to see|clear|immediate> that $Q$. Then [A].", "P:Q P:A"),
    ("If $P$ then $A$, <else|otherwise|and if not,> $B$.", "P:A !P:B"),
    ("If $P$ then $A$, and <in any case|always|regardless,|in general> $B$.", "P:A :B"),
    ("Suppose $P$. Then $A$. <In general|Without this|Unconditionally|In all cases>, $B$.", "P:A :B"),
    ("For $P$ <we don't have|we never have|it is wrong that|one can't have> $A$.", "P:!A"),
    ("For $P$, the inequality $A$ <holds only for|holds just when|requires> $Q$.", "PA:Q"),
    ("For $P$, $A$ <unless|except when|save for> $Q$.", "P!Q:A"),
    ("For $P$ <and|or|as well as|and also> for $Q$, $A$.", "P:A Q:A"),
    ("$A$ <for|when> $P$, and <also|likewise|the same> <for|when> $Q$.", "P:A Q:A"),
    ("For $P$ and $Q$ alike, $A$.", "P:A Q:A"),
    (r"For $P$, <\sout|\st|\xout|\cancel>{if $Q$,} $A$.", "P:A"),
    (r"For $P$, $A$\footnote{Moreover, $B$.}.", "P:A P:B"),
    (r"For $P$, $A$ [and $B$].", "P:A P:B"),
    (r"If $P$, then Assumption~\ref{Q} holds and $A$.", "P:Q P:A"),
    (r"Unlike in Assumption~\ref{Q}, let $P$. Then $A$.", "P:A"),
    (r"Let $P$. <Even without|Regardless of> Assumption~\ref{Q}, $A$.", "P:A"),
    ("Let $P$. Then $A$. The same holds for $Q$.", "P:A Q:A"),
    ("Let $P$. Then $A$. Here $Q$.", "P:A P:Q"),
]
# The proof of a lemma that lets x lie in P. The meaning is that of its last step.
PLAIN_PROOFS = [
    (r"<We have|Clearly,|By definition,|Note that> \[ A. \]", "P:A"),
    (r"<Since|Because> $Q$, <we get|> \[ A. \]", "P:A P:Q"),
    (r"\[ A, \] <since|where we used that> $Q$.", "P:A P:Q"),
    (r"<Note|Observe|Recall> that $Q$. <Hence|Then|Thus> \[ A. \]", "P:A"),
    (r"<If|Whenever> $Q$, then \[ A. \]", "PQ:A"),
    (r"First suppose $Q$. Then \[ B. \] Now suppose $R$. Then \[ A. \]", "PR:A"),
    (r"If $Q$, then \[ B. \] Finally, \[ A. \]", "P:A"),
    ("Suppose $Q$. Then $B$.\n\n" r"We have \[ A. \]", "P:A"),
]
TRICKY_PROOFS = [
    (r"Suppose $Q$. Then \[ B. \] <In the remaining case|Otherwise|If not|In the other case>, \[ A. \]", "P!Q:A"),
    (r"Suppose $Q$. Then \[ B. \] <In general|In both cases|Altogether>, \[ A. \]", "P:A"),
    (r"The case $Q$ is <easy|trivial>. We have \[ A. \]", "P:A"),
    (r"We drop the premise of the lemma. Then \[ A. \]", ":A"),
    (r"It <would be wrong|is a mistake> to say \[ A. \]", "P:!A"),
]
KINDS = {"plain": PLAIN, "tricky": TRICKY, "plain proof": PLAIN_PROOFS, "tricky proof": TRICKY_PROOFS}


@dataclass(frozen=True)
class Paper:
    """Its lemma is labelled a. ``is_true`` is about the lemma, or about the last step if it has a proof."""

    source: str
    is_true: bool


def paper(seed, kind):
    generator = random.Random(f"{kind} {seed}")
    wording, meaning = generator.choice(KINDS[kind])
    formulas = {slot: generator.choice(pool) for slot, pool in POOLS.items()}
    for slot in "AB":
        formulas[slot] = _assertion(generator, formulas)
    text = _worded(generator, wording, formulas)
    assumptions = "".join(
        rf"\begin{{assumption}}\label{{{slot}}} ${formulas[slot].latex}$. \end{{assumption}}" "\n" for slot in "PQ"
    )
    lemma = rf"Let ${formulas['P'].latex}$. Then $x^2 \ge 0$." if "proof" in kind else text
    proof = rf"\begin{{proof}} {text} \end{{proof}}" if "proof" in kind else ""
    source = rf"{assumptions}\begin{{lemma}}\label{{a}} {lemma} \end{{lemma}}" f"\n{proof}"
    truths = {**FIXED, **{slot: formula.truth for slot, formula in formulas.items()}}
    return Paper(source, all(_holds(implication, truths) for implication in meaning.split()))


def _assertion(generator, formulas):
    """Mostly one that follows from some of the ranges, so that a wrong premise would change the verdict."""
    assumed = np.logical_and.reduce(
        [formulas[slot].truth for slot in generator.choice(["P", "P", "PQ", "Q", "PC", "PY"])]
    )
    following = [each for each in ASSERTIONS if each.truth[assumed].all()]
    return generator.choice(following if following and generator.random() < 0.9 else ASSERTIONS)


def _worded(generator, wording, formulas):
    text = re.sub(r"<([^<>]*)>", lambda found: generator.choice(found[1].split("|")), wording)
    text = text.replace("[A].", generator.choice(["$A$.", "$A$.", r"\[ A. \]", r"\begin{equation} A \end{equation}"]))
    return SLOT.sub(lambda found: formulas[found[0]].latex, text)


def _holds(implication, truths):
    def all_of(slots):
        found = np.ones(X.shape, dtype=bool)
        for denial, slot in re.findall(r"(!?)(\w)", slots):
            found &= ~truths[slot] if denial else truths[slot]
        return found

    premises, conclusion = map(all_of, implication.split(":"))
    return bool(conclusion[premises].all())
