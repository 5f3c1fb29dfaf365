"""Plain names and text as LaTeX that compiles with amsmath and amssymb, whatever characters they have."""

import re
import unicodedata
from functools import lru_cache

_GREEK = frozenset(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell".split()
)
_MARKS = {"hat": r"\hat{#}", "bar": r"\bar{#}", "tilde": r"\tilde{#}", "star": "{#}^{*}", "prime": "{#}'"}
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"', "\u030c": "v", "\u0327": "c"}
_SIGNS = {
    "\\": r"\backslash", "~": r"\sim", "^": r"\wedge", "<": "<", ">": ">", "|": "|", "\u2264": r"\le", "\u2265": r"\ge",
    "\u2192": r"\to", "\u221e": r"\infty", "\u00d7": r"\times", "\u2248": r"\approx", "\u2113": r"\ell",
}  # fmt: skip
_PUNCTUATION = {
    "\u2013": "--",
    "\u2014": "---",
    "\u2018": "`",
    "\u2019": "'",
    "\u201c": "``",
    "\u201d": "''",
    '"': "''",
}


@lru_cache(maxsize=4096)
def latex_of_name(name: str) -> str:
    r"""The name of a symbol, with its Greek letter, accents and subscripts.

    >>> print(*map(latex_of_name, ["lambda", "c1", "V_star", "mu_hat_a", "n#1"]))
    \lambda c_{1} {V}^{*} \hat{\mu}_{a} \mathit{n\#1}
    """
    stem = name.rstrip("'")
    if not (stem and re.fullmatch(r"[^\W_]+(_[^\W_]+)*", stem)):
        return _word(name)
    head, *others = stem.split("_")
    # A number or a mark may follow a letter with no underscore, as in c1 and muhat.
    joined = re.fullmatch(r"(\D+)(\d+)", head) or re.fullmatch(rf"(.+?)({'|'.join(_MARKS)})", head)
    if joined and _is_a_letter(joined[1]):
        head, others = joined[1], [joined[2], *others]
    if not _is_a_letter(head):
        return _word(stem.replace("_", " ")) + name[len(stem) :]
    shown = _word(head)
    while others and others[0] in _MARKS:
        shown = _MARKS[others.pop(0)].replace("#", shown)
    if others:
        shown += f"_{{{','.join(map(_word, others))}}}"
    return shown if stem == name else f"{{{shown}}}{name[len(stem) :]}"


def latex_of_text(text: str) -> str:
    r"""Running text as LaTeX. A character that plain pdflatex lacks is given by its number.

    >>> print(latex_of_text("50% of \N{GREEK SMALL LETTER ALPHA}"))
    50\% of $\alpha$
    """
    return "".join(f"${sign}$" if (sign := _sign(character)) else _character(character) for character in text)


def subscripted(latex: str, index: str) -> str:
    """A symbol with one more subscript."""
    # TeX drops the braces around a letter with an accent, and would then meet a second subscript.
    guard = "{}" if "_" in latex else ""
    return f"{{{guard}{latex}}}_{{{index}}}"


def _is_a_letter(name: str) -> bool:
    return len(name) == 1 or name in _GREEK


def _word(name: str) -> str:
    if name in _GREEK:
        return f"\\{name}"
    spelled = "".join(
        f"{sign} " if (sign := _sign(character)) else _in_a_formula(character) for character in name
    ).removesuffix(" ")
    return spelled if name.isalnum() and (len(name) == 1 or name.isdecimal()) else rf"\mathit{{{spelled}}}"


def _in_a_formula(character: str) -> str:
    if character.isspace():
        return r"\;"
    if character in "'\"":
        return r"{\prime}"
    if character.isascii() and character.isprintable():
        return _character(character)
    return rf"\text{{{_character(character)}}}"


def _sign(character: str) -> str | None:
    """The command for a Greek letter or a mathematical sign, if the character is one."""
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        name = greek[2].lower().replace("lamda", "lambda")
        if greek[1] == "CAPITAL":
            name = name.capitalize()
        if name in _GREEK:
            return f"\\{name}"
    return _SIGNS.get(character)


def _character(character: str) -> str:
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    if character in _PUNCTUATION or character.isspace():
        return _PUNCTUATION.get(character, " ")
    if character.isascii() and character.isprintable():
        return f"\\{character}" if character in "{}$&#%_" else character
    return f"(U+{ord(character):04X})"
