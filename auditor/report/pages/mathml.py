"""LaTeX as MathML that is safe to put in a page, whatever a symbol is called, and that fits the page."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from auditor.judge.typeset import Part, Typeset

# In ems: the longest piece on a wide and on a narrow screen, and the longest formula that is never broken.
WIDE, NARROW, SHORT = 28, 14, 9

_TAGS = frozenset(
    "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup mover munder munderover "
    "mstyle mpadded mphantom mtable mtr mtd".split()
)
_ATTRIBUTES = frozenset("mathvariant stretchy width accent linethickness displaystyle".split())
_BREAKS = frozenset("+\N{MINUS SIGN}=<>≤≥\N{LOGICAL AND}\N{LOGICAL OR}⇒")
_SCRIPTS, _LIMITS = ("msub", "msup", "msubsup"), ("mover", "munder", "munderover")


class MathNode(NamedTuple):
    tag: str
    text: str = ""
    children: tuple["MathNode", ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()


def typeset(formula: Part) -> Markup:
    """A formula that cannot be typeset is shown as its text."""
    if isinstance(formula, str):
        return Markup.escape(formula)
    if (pieces := _pieces(formula.latex)) is None:
        return Markup("<code>{}</code>").format(formula.text)
    return Markup('<span class="formula" role="img" aria-label="{}">{}</span>').format(formula.text, pieces)


def punctuated(parts: Sequence[object]) -> list[object]:
    """A mark after a formula goes inside its last piece, so that no line begins with it."""
    found: list[object] = []
    for before, each in pairwise([None, *parts]):
        if isinstance(before, Typeset) and isinstance(each, str) and each[:1] in tuple(",;.:"):
            mark = f"<mtext>{each[0]}</mtext>"
            marked = str(found[-1]).replace("</math></span>", f"{mark}</math></span>")
            found[-1], each = (Markup(marked), each[1:]) if mark in marked else (found[-1], each)
        found.append(typeset(each) if isinstance(each, Typeset) else each)
    return found


def from_latex(latex: str) -> Markup:
    return typeset(Typeset(text=latex, latex=latex))


@lru_cache(maxsize=4096)
def _pieces(latex: str) -> Markup | None:
    """Browsers do not break a formula across lines, so each piece gets an element of its own."""
    try:
        (row,) = convert_to_element(latex)
    except Exception:  # the converter has no common base class for its errors
        return None
    whole = _node(row, is_whole=True).children
    if sum(map(_width, whole)) <= SHORT:
        return Markup(f"<math>{''.join(map(_serialised, whole))}</math>")
    wide, narrow = (_broken([part for each in whole for part in _opened(each, most)], most) for most in (WIDE, NARROW))
    return Markup(wide if wide == narrow else f'<span class="wide">{wide}</span><span class="narrow">{narrow}</span>')


def _node(element: Element, *, is_whole: bool = False) -> MathNode:
    children, text = tuple(map(_node, element)), unescape(element.text or "")
    kept = tuple(each for each in element.attrib.items() if each[0] in _ATTRIBUTES)
    if element.tag == "mo" and element.get("fence") != "true" and text in "()[]{}|" and not element.get("minsize"):
        kept = (("stretchy", "false"), ("lspace", "0"), ("rspace", "0"))
    if element.tag == "mo" and text.isalpha():
        kept = (("lspace", "0.1em"), ("rspace", "0.1em"))
    is_word = all(each.tag == "mspace" or (each.tag == "mi" and each.attributes) for each in children)
    if element.tag == "mrow" and len(children) > 1 and is_word and not is_whole:  # a browser would space its letters
        return MathNode("mi", "".join(each.text or "\xa0" for each in children))
    return MathNode(element.tag if element.tag in _TAGS else "mrow", text, children, kept)


@lru_cache(maxsize=1 << 15)
def _width(node: MathNode) -> float:
    """On the safe side for the usual fonts."""
    widths = [_width(each) for each in node.children] or [0.0]
    if node.tag in _SCRIPTS:
        return widths[0] + 0.75 * max(widths[1:], default=0)
    if node.tag in ("mfrac", "mtable", *_LIMITS):
        return max(widths) + 0.3 * (node.tag not in _LIMITS)
    own = sum(0.8 if each.isupper() or not each.isascii() else 0.55 for each in node.text)
    return sum(widths) + own + {"msqrt": 1.1, "mspace": 0.3}.get(node.tag, 0) + 0.6 * (node.text in _BREAKS)


def _opened(node: MathNode, most: float) -> list[MathNode]:
    """What is too long is written out on the line: a root as a power, and a fraction as a product."""
    if _width(node) <= most:
        return [node]
    inner = [_opened(each, most) for each in node.children]
    if node.tag in ("mrow", "mstyle", "mpadded"):
        return [_rigid(part) for parts in inner for part in parts]
    if node.tag == "msqrt":
        return _bracketed([part for parts in inner for part in parts], MathNode("mn", "1/2"))
    if node.tag == "mfrac" and len(inner) == 2 and not node.attributes:
        if _width(node.children[1]) > most - 1:
            return [*_bracketed(inner[0]), *_bracketed(inner[1], MathNode("mn", "\N{MINUS SIGN}1"))]
        return [MathNode("mfrac", children=(MathNode("mn", "1"), node.children[1])), *_bracketed(inner[0])]
    if node.tag in _SCRIPTS and len(base := _opened(node.children[0], most - 3)) > 1:
        return [*base[:-1], node._replace(children=(base[-1], *node.children[1:]))]
    if node.tag == "mtext":
        return [node._replace(text=f"{word}\xa0") for word in node.text.split()]
    return [node]


def _rigid(node: MathNode) -> MathNode:
    return node._replace(attributes=(("stretchy", "false"),)) if node.tag == "mo" and node.text in "()[]{}|" else node


def _bracketed(parts: list[MathNode], power: MathNode | None = None) -> list[MathNode]:
    opening, closing = (_rigid(MathNode("mo", each)) for each in "()")
    return [opening, *parts, MathNode("msup", children=(closing, power)) if power else closing]


def _broken(parts: list[MathNode], most: float) -> str:
    return "".join(f"<math>{''.join(map(_serialised, line))}</math>" for line in _lines(parts, most))


def _lines(parts: list[MathNode], most: float) -> Iterator[list[MathNode]]:
    """A break comes before a sign, and elsewhere only where it must."""
    line, width = list[MathNode](), 0.0
    for each in parts:
        is_sign = each.tag == "mo" and each.text in _BREAKS and bool(line) and line[-1].tag != "mo"
        is_sign |= each.tag == "mo" and each.text in _BREAKS and bool(line) and line[-1].text in ")]}|"
        if is_sign or (line and width + _width(each) > most and each.text not in (")", "]", "}", ",")):
            yield line
            line, width = [MathNode("mi")] * is_sign, 0  # it keeps the sign spaced as a binary operator
        line.append(each)
        width += _width(each)
    yield line


def _serialised(node: MathNode) -> str:
    if node.tag == "mrow" and len(node.children) == 1 and node.children[0].tag != "mo":
        return _serialised(node.children[0])
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes)
    content = escape(node.text, quote=False) + "".join(map(_serialised, node.children))
    return f"<{node.tag}{attributes}>{content}</{node.tag}>"
