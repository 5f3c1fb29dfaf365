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
WIDE = 28
NARROW = 14
SHORT = 9

_TAGS = frozenset(
    "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup mover munder munderover "
    "mstyle mpadded mphantom mtable mtr mtd".split()
)
_ATTRIBUTES = frozenset("mathvariant stretchy width accent linethickness displaystyle".split())
_BREAKS = frozenset("+\N{MINUS SIGN}=<>≤≥\N{LOGICAL AND}\N{LOGICAL OR}⇒")
_END = "</math></span>"
_SCRIPTS = ("msub", "msup", "msubsup")
_LIMITS = ("mover", "munder", "munderover")


class _Node(NamedTuple):
    tag: str
    text: str = ""
    children: tuple["_Node", ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()


def typeset(formula: Part) -> Markup:
    """Turn a formula into HTML. One that cannot be typeset is shown as its text."""
    if not isinstance(formula, Typeset):
        return Markup.escape(str(formula))
    pieces = _pieces(formula.latex)
    if pieces is None:
        return Markup("<code>{}</code>").format(formula.text)
    return Markup('<span class="formula" role="img" aria-label="{}">{}</span>').format(formula.text, pieces)


def punctuated(parts: Sequence[object]) -> list[object]:
    """Typeset the formulas among some words. A mark after a formula goes inside it, so that no line begins with one."""
    found: list[object] = []
    for before, part in pairwise([None, *parts]):
        if isinstance(before, Typeset) and isinstance(part, str) and part.startswith(tuple(",;.:")):
            formula = str(found[-1])
            if _END in formula:
                found[-1] = Markup(formula.replace(_END, f"<mtext>{part[0]}</mtext>{_END}"))
                part = part[1:]
        found.append(typeset(part) if isinstance(part, Typeset) else part)
    return found


def from_latex(latex: str) -> Markup:
    return typeset(Typeset(text=latex, latex=latex))


@lru_cache(maxsize=4096)
def _pieces(latex: str) -> Markup | None:
    """Convert LaTeX to MathML. Browsers do not break a formula across lines, so a long one is cut into pieces."""
    try:
        (row,) = convert_to_element(latex)
    except Exception:  # the converter has no common base class for its errors
        return None
    whole = _node(row, is_whole=True).children
    if sum(map(_width, whole)) <= SHORT:
        return Markup(f"<math>{''.join(map(_serialised, whole))}</math>")
    wide, narrow = _broken(whole, WIDE), _broken(whole, NARROW)
    return Markup(wide if wide == narrow else f'<span class="wide">{wide}</span><span class="narrow">{narrow}</span>')


def _node(element: Element, *, is_whole: bool = False) -> _Node:
    """Copy the safe tags and attributes of an element, and mend its spacing."""
    children = tuple(map(_node, element))
    text = unescape(element.text or "")
    kept = tuple((name, value) for name, value in element.attrib.items() if name in _ATTRIBUTES)
    if element.tag == "mo" and element.get("fence") != "true" and text in "()[]{}|" and not element.get("minsize"):
        kept = (("stretchy", "false"), ("lspace", "0"), ("rspace", "0"))
    if element.tag == "mo" and text.isalpha():
        kept = (("lspace", "0.1em"), ("rspace", "0.1em"))
    is_word = all(child.tag == "mspace" or (child.tag == "mi" and child.attributes) for child in children)
    if element.tag == "mrow" and len(children) > 1 and is_word and not is_whole:  # a browser would space its letters
        return _Node("mi", "".join(child.text or "\xa0" for child in children))
    return _Node(element.tag if element.tag in _TAGS else "mrow", text, children, kept)


@lru_cache(maxsize=1 << 15)
def _width(node: _Node) -> float:
    """Estimate a width in ems, on the safe side for the usual fonts."""
    widths = list(map(_width, node.children)) or [0.0]
    if node.tag in _SCRIPTS:
        return widths[0] + 0.75 * max(widths[1:], default=0)
    if node.tag in _LIMITS:
        return max(widths)
    if node.tag in ("mfrac", "mtable"):
        return max(widths) + 0.3
    own = sum(0.8 if letter.isupper() or not letter.isascii() else 0.55 for letter in node.text)
    width = sum(widths) + own + {"msqrt": 1.1, "mspace": 0.3}.get(node.tag, 0)
    return width + 0.6 if node.text in _BREAKS else width


def _opened(node: _Node, most: float) -> list[_Node]:
    """Write out on the line what is wider than ``most``: a root as a power, and a fraction as a product."""
    if _width(node) <= most:
        return [node]
    inner = [_opened(child, most) for child in node.children]
    if node.tag in ("mrow", "mstyle", "mpadded"):
        return [_rigid(part) for parts in inner for part in parts]
    if node.tag == "msqrt":
        return _bracketed([part for parts in inner for part in parts], _Node("mn", "1/2"))
    if node.tag == "mfrac" and len(inner) == 2 and not node.attributes:
        if _width(node.children[1]) > most - 1:
            return [*_bracketed(inner[0]), *_bracketed(inner[1], _Node("mn", "\N{MINUS SIGN}1"))]
        return [_Node("mfrac", children=(_Node("mn", "1"), node.children[1])), *_bracketed(inner[0])]
    if node.tag in _SCRIPTS and len(base := _opened(node.children[0], most - 3)) > 1:
        return [*base[:-1], node._replace(children=(base[-1], *node.children[1:]))]
    if node.tag == "mtext":
        return [node._replace(text=f"{word}\xa0") for word in node.text.split()]
    return [node]


def _rigid(node: _Node) -> _Node:
    return node._replace(attributes=(("stretchy", "false"),)) if node.tag == "mo" and node.text in "()[]{}|" else node


def _bracketed(parts: list[_Node], power: _Node | None = None) -> list[_Node]:
    opening, closing = (_rigid(_Node("mo", bracket)) for bracket in "()")
    return [opening, *parts, _Node("msup", children=(closing, power)) if power else closing]


def _broken(nodes: Sequence[_Node], most: float) -> str:
    parts = [part for node in nodes for part in _opened(node, most)]
    return "".join(f"<math>{''.join(map(_serialised, line))}</math>" for line in _lines(parts, most))


def _lines(parts: list[_Node], most: float) -> Iterator[list[_Node]]:
    """Cut a formula before each sign that stands between two operands, and elsewhere only where it must."""
    line: list[_Node] = []
    width = 0.0
    for part in parts:
        follows_an_operand = bool(line) and (line[-1].tag != "mo" or line[-1].text in ")]}|")
        if follows_an_operand and part.tag == "mo" and part.text in _BREAKS:
            yield line
            line, width = [_Node("mi")], 0  # an empty operand keeps the sign spaced as a binary one
        elif line and width + _width(part) > most and part.text not in (")", "]", "}", ","):
            yield line
            line, width = [], 0
        line.append(part)
        width += _width(part)
    yield line


def _serialised(node: _Node) -> str:
    if node.tag == "mrow" and len(node.children) == 1 and node.children[0].tag != "mo":
        return _serialised(node.children[0])
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes)
    content = escape(node.text, quote=False) + "".join(map(_serialised, node.children))
    return f"<{node.tag}{attributes}>{content}</{node.tag}>"
