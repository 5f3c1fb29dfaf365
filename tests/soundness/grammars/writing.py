"""Filling in templates at random.

A template is Python source with holes.

| `{num}`, `{node}` | any formula of that sort |
| `{*}` | one of the sort that is being written |
| `{A}`, `{A:node}` | the same, and every hole of that letter in the template gets the same formula |
| `{I}`, `{J}` | two names for indices. They may be in use further out, or free elsewhere in the claim. |
| `{num+I}`, `{num+a+b}` | a formula that may read those indices, or those parameters of a lambda |
| `{bound}` | one of the indices that may be read here |
"""

import re
from dataclasses import dataclass, field

_HOLE = re.compile(r"\{(?:([A-Z]):?)?([a-z]+|\*)?((?:\+\w)*)\}")
_INDICES = ("i", "j")


@dataclass(frozen=True)
class Grammar:
    """For each sort, ``leaves`` has the templates that end a formula, and ``forms`` those that go on.

    ``pairs`` has, for each sort that a claim may be about, templates "left; right" or "left; right; premise; ...".
    Most are sides that are equal, or ordered, or that a hasty simplification makes so. ``claims`` are the last lines
    of a draft, and ``declarations`` define the names that the others use.
    """

    declarations: dict = field(default_factory=dict)
    leaves: dict = field(default_factory=dict)
    forms: dict = field(default_factory=dict)
    pairs: dict = field(default_factory=dict)
    premises: tuple = ()
    claims: tuple = ()
    depths: tuple = (0, 0, 1, 1, 1, 2)

    def extended(self, other):
        """With the other's templates beside these, and its claims and depths in place of these."""

        def joined(first, second):
            return {sort: [*first.get(sort, ()), *second.get(sort, ())] for sort in first | second}

        return Grammar(
            self.declarations | other.declarations,
            joined(self.leaves, other.leaves),
            joined(self.forms, other.forms),
            joined(self.pairs, other.pairs),
            (*self.premises, *other.premises),
            other.claims or self.claims,
            other.depths,
        )


class Writer:
    def __init__(self, grammar, draws):
        self._grammar, self._draws = grammar, draws

    def formula(self, sort, depth, scope=()):
        if sort == "bound":
            return self._draws.choice(scope) if scope else self.formula("unbound", 0)
        if scope and sort in ("num", "index") and not depth and self._draws.random() < 0.55:
            return self._draws.choice(scope)
        leaves, forms = self._grammar.leaves.get(sort), self._grammar.forms.get(sort)
        return self.filled(self._draws.choice(forms if forms and depth else leaves), sort, depth, scope)

    def filled(self, template, sort, depth, scope=(), *, slip=0):
        """``slip`` is the chance that a hole which should repeat a formula gets a new one, as in a misprint."""
        shared = dict(zip("IJ", self._draws.sample(_INDICES, 2), strict=True))

        def fill(hole):
            letter, own_sort, indices = hole.groups()
            if letter in ("I", "J") or (letter in shared and self._draws.random() >= slip):
                return shared[letter]
            readable = [shared.get(name, name) for name in indices.split("+")[1:]]
            smaller = self._draws.randrange(depth) if depth else 0
            own_sort = sort if own_sort in (None, "*") else own_sort
            text = _bracketed(self.formula(own_sort, smaller, (*scope, *readable, *readable)))
            shared.setdefault(letter or object(), text)
            return text

        return _HOLE.sub(fill, template)


def _bracketed(text):
    """Brackets go round a formula, but not round a name, a call, an entry, a sign or arguments."""
    outline, count = text, 1
    while count:
        outline, count = re.subn(r"\([^()\[\]]*\)|\[[^()\[\]]*\]", "", outline)
    return text if re.fullmatch(r'[\w.]*|"[^"]*"|\w+=[^=].*|.*,.*|[<>=!]=?', outline) else f"({text})"
