"""Random drafts of one well-typed claim each, as Python source. Users' symbols are named like the built-in ones."""

import random
import re

from tests.soundness.grammars import laws, matrices, models, numbers, one_mdp
from tests.soundness.grammars.writing import Writer

# Each kind's grammar, and its share of the long run.
KINDS = {
    "numbers": (numbers.NUMBERS, 16),
    "families": (numbers.FAMILIES, 12),
    "endless": (numbers.ENDLESS, 4),
    "matrices": (matrices.MATRICES, 12),
    "laws": (laws.LAWS, 12),
    "samples": (laws.SAMPLES, 4),
    "MDPs": (one_mdp.MDPS, 10),
    "counts": (one_mdp.COUNTS, 4),
    "runs": (one_mdp.RUNS, 5),
    "chances": (one_mdp.CHANCES, 3),
    "discounted": (models.DISCOUNTED, 7),
    "episodic": (models.EPISODIC, 6),
    "average": (models.AVERAGE, 5),
}

_NAMES = "r k h s a N V Q pi rhat beta Delta P".split()
_CLASHING_NAMES = "delta n p S A H K".split()
_SIGNS = ["<=", "<=", "<=", "<=", "==", "==", ">=", "<", ">", "!="]
_SLIP = 0.08
_VALUES = {"x": "[1, 0, -1, 2]", "X": "[0, 1, -1]", "f": "[0, 1, -1]", "g": "[0, 1, 2]", "T": "[0, 1, -1]"}


def kind_of(seed, kinds):
    return random.Random(seed).choices(kinds, [KINDS[kind][1] for kind in kinds])[0]


def draft(seed, kind):
    """The source defines ``claim``, and mostly ``left``, which is one side of it. It declares only what it uses."""
    draws, (grammar, _) = random.Random(f"{kind} {seed}"), KINDS[kind]
    writer = Writer(grammar, draws)
    sort = draws.choices(list(grammar.pairs), list(map(len, grammar.pairs.values())))[0]
    pair = writer.filled(draws.choice(grammar.pairs[sort]), sort, draws.choice(grammar.depths) + 1, slip=_SLIP)
    left, right, *premises = pair.split("; ")
    claim = writer.filled(draws.choice(grammar.claims), sort, 0).replace("<holds>", _conclusion(writer, draws))
    sides = {"left": f"left = literal(0) + {left}", "right": f"right = {right}"}
    declarations = {name: writer.filled(line, sort, 0) for name, line in grammar.declarations.items()} | sides
    claim = claim.replace("<premises>", ", ".join([*premises, *_premises(writer, grammar, draws, pair)]))
    used = _used(claim, declarations)
    claim = claim.replace("<values>", ", ".join(f"{name}: {_VALUES[name]}" for name in _VALUES if name in used))
    claim = claim.replace("<constants>", f", constants={{c: {writer.formula('number', 0)}}}" if "c" in used else "")
    return _with_names("\n".join([*(declarations[name] for name in used), claim]), draws)


def _conclusion(writer, draws):
    relation = f"left {draws.choice(_SIGNS)} right"
    if draws.random() < 0.85:
        return relation
    other = writer.formula("relation", 1)
    return draws.choice([f"({relation}) & ({other})", f"({relation}) | ({other})", f"when({other}, {relation})"])


def _premises(writer, grammar, draws, pair):
    """Mostly those that are about what the sides mention."""
    mentioned = _words(pair) | {"gamma"}
    for template in grammar.premises:
        premise = writer.filled(template, "num", draws.choice([0, 1]))
        is_relevant = _words(premise) & grammar.declarations.keys() <= mentioned
        if draws.random() < (0.25 if is_relevant else 0.02):
            yield premise


def _words(source):
    return set(re.findall(r"(?<![\w.])[A-Za-z_]\w*(?![\w]|=[^=])", re.sub(r'"[^"]*"', "", source)))


def _used(claim, declarations):
    """The names that the claim needs, each after those that its own declaration needs."""
    used = []

    def declare(source, *waiting):
        for name in sorted(_words(source) & declarations.keys()):
            if name not in used and name not in waiting:
                declare(declarations[name], name, *waiting)
                used.append(name)

    declare(claim)
    return used


def _with_names(source, draws):
    names = draws.sample(_NAMES + _CLASHING_NAMES if draws.random() < 0.25 else _NAMES, 7)
    names = [name for name in names if f'"{name}"' not in source]
    index = draws.choice([name for name in ("i", "h", "k") if name not in names])
    return re.sub("<name>", lambda _: names.pop(), source.replace("<index>", index))
