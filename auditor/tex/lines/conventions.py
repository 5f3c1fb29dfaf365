"""What the field takes for granted of a letter. A line that uses one of these lists it by its name."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from auditor.logic.formulas import Formula, abstracted
from auditor.logic.notation import between, series
from auditor.logic.sorts import INTEGER
from auditor.tex.lines.context import Fact
from auditor.tex.lines.meaning.reader import MEMBER, Mention, is_one_of, throughout
from auditor.tex.lines.meaning.vocabulary import ELEMENTS, Vocabulary


class _Convention(NamedTuple):
    """It is about the unknowns whose text has this ``shape``."""

    name: str
    shape: str
    says: Callable[[Formula], Formula]


_ACCENTED = r"(\\(hat|tilde|bar)\{{)?({})\}}?"
_KERNEL = _ACCENTED.format(r"P|p|\\mathbb\{P\}") + r"[^(]*\(\.,\.,\.\)"
_POLICY = _ACCENTED.format(r"\\pi") + r"[^(]*\(\.,\.\)"
TOTAL = "the probabilities of a kernel or a policy add up to 1"
SIZES = "S and A are the numbers of states and actions"
_DISTRIBUTION = _ACCENTED.format("P|p|q") + r"(_\{[^(]*\})?\(\.\)|d(_\{[^(]*\})?\^\{\.\}\(\.\)"
_PROBABILITY = f"{_KERNEL}|{_POLICY}|{_DISTRIBUTION}"
_A_SIZE = "a size is at least 1"
_CONVENTIONS = [
    _Convention("a discount is in [0, 1)", r"\\gamma", lambda value: (value >= 0) & (value < 1)),
    _Convention("a probability of failure is in (0, 1]", r"\\delta", lambda value: (value > 0) & (value <= 1)),
    _Convention(_A_SIZE, r"[HKSATdn]|\|\\mathcal\{[SA]\}\|", lambda value: value >= 1),
    _Convention(
        "an accuracy, a rate or a scale is positive",
        r"\\(epsilon|varepsilon|eta|lambda|sigma|alpha|beta|iota|kappa|rho)|\\(eta|alpha)_\{\.\}|[LC]|[cC]_\{\.\}",
        lambda value: value > 0,
    ),
    _Convention("a count is not negative", r"[NnT][_^(].*", lambda value: value >= 0),
    _Convention("an index or a size is not negative", "[hijkmtMN]", lambda value: value >= 0),
    _Convention(
        "a loss is not negative", r"(\\ell|\\(hat|tilde)\{\\ell\})_\{\.(,\.\}|\}\(\.\))", lambda value: value >= 0
    ),
    _Convention("a gap is not negative", r"\\Delta_\{(\.|\\min|\\max)\}", lambda value: value >= 0),
    _Convention("a probability is in [0, 1]", _PROBABILITY, lambda value: (value >= 0) & (value <= 1)),
]
_SETS = {"S": r"|\mathcal{S}|", "A": r"|\mathcal{A}|"}


def conventions_for(mentions: Iterable[Mention], vocabulary: Vocabulary, defined: Container[str]) -> Iterator[Fact]:
    """A letter that the paper has ``defined`` by an equation need not be a size."""
    mentions = list(mentions)
    by_text = {mention.unknown.value[0]: mention.value for mention in mentions if not mention.arguments}
    for mention in mentions:
        text = mention.unknown.value[0]
        if re.fullmatch(_DISTRIBUTION, text) and mention.arguments[-1].sort != INTEGER:
            continue  # it may be any function of one number
        if re.fullmatch(_POLICY, text) and mention.name and mention.name.text not in vocabulary.conditional:
            continue  # it gives an action, and no probability
        for name, shape, says in _CONVENTIONS:
            is_no_size = text in defined or (text == "T" and vocabulary.has_an_operator)
            if re.fullmatch(shape, text) and not (is_no_size and "size" in name):
                yield Fact(throughout(mention.ranges, says(mention.value)), name)
        if re.fullmatch(_PROBABILITY, text):
            yield from _rows(mention)
        letter = mention.name.letter if mention.name else ""
        size = by_text.get(f"|{vocabulary.sets.get(letter, f'all {letter}')}|")
        if letter in ELEMENTS and mention.value.sort == INTEGER and size is not None:
            yield Fact(throughout(mention.ranges, between(mention.value, size)), "a state or an action is in its set")
    for index, last in ("hH", "tT"):
        if index in by_text and last in by_text:
            yield Fact(by_text[index] <= by_text[last], "a step is at most the horizon")
    for letter, size_text in _SETS.items():
        size = by_text.get(size_text, by_text.get(f"|all {letter.lower()}|") if vocabulary.has("(s,a)") else None)
        if letter in by_text and size is not None:
            yield Fact(by_text[letter].equals(size), SIZES)


def members_among(mentions: Sequence[Mention]) -> Iterator[Fact]:
    """A line that has f(k), and goes over f(i) for each i in a whole set, means one of those by k."""
    for over_all, single in permutations(mentions, 2):
        if over_all.unknown is not single.unknown or not over_all.ranges or over_all.ranges[-1] in single.ranges:
            continue
        (index, size), pairs = over_all.ranges[-1], zip(over_all.arguments, single.arguments, strict=True)
        differing = {(any_one, chosen) for any_one, chosen in pairs if any_one is not chosen}
        is_whole = size.op in ("variable", "call") and set(over_all.ranges[:-1]) <= set(single.ranges)
        if len(differing) != 1 or not is_whole:
            continue
        ((any_one, chosen),) = differing
        is_a_name = chosen.op in ("variable", "call") and (chosen.op == "call" or chosen.value[1] == "paper")
        if is_a_name and index in any_one.free and chosen is not size and chosen not in any_one.free:
            yield Fact(is_one_of(chosen, any_one, over_all.ranges[-1], single.ranges), MEMBER)


def _rows(mention: Mention) -> Iterator[Fact]:
    """That a kernel or a policy adds up to 1 over its first argument, if a sum goes over that."""
    n_given = mention.unknown.value[0].rpartition("(")[2].count(".")
    for place, (index, size) in enumerate(mention.ranges):
        is_in_one = sum(index in argument.free for argument in mention.arguments) == 1
        is_first = len(mention.arguments) >= n_given and mention.arguments[-n_given] in (index, index + 1)
        if is_in_one and is_first and size.op == "variable" and size.value[0] not in ("T", "t", "n", "H", r"\infty"):
            total = series(size, abstracted([index], mention.value)).equals(1)
            others = (*mention.ranges[:place], *mention.ranges[place + 1 :])
            yield Fact(throughout(others, total), TOTAL)
