"""Ranges with no end, judged by their first terms and by terms at doubling distances.

That is no proof. It is right for the terms that the grammars write, whose sizes are monotone from some point on.
Anything that does not look so is unclear.
"""

from fractions import Fraction
from itertools import pairwise

from mpmath import iv

from tests.soundness import arithmetic
from tests.soundness.arithmetic import INFINITY, Unclear, Undefined, enclosed, total_of

HEAD, DOUBLINGS = 64, 34
NEGLIGIBLE = Fraction(1, 10**25)


def sampled_indices(first, case):
    """A counterexample may list the index at which a relation fails, so each of the case's integers is tried too."""
    numbers = (value for value in case.values.values() if isinstance(value, Fraction))
    listed = [int(value) for value in numbers if value.denominator == 1 and value >= first + HEAD]
    return [*range(first, first + HEAD), *(first + HEAD * 2**doubling for doubling in range(DOUBLINGS)), *listed]


def check_is_moderate(case):
    """With a number such as 1 - 1e-20, or a long family, the terms may turn beyond the last sample."""
    for name, value in case.values.items():
        if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) > 10**6:
            raise Unclear
        if value and name.endswith("]") and max(map(int, name[name.rindex("[") + 1 : -1].split(","))) >= HEAD // 2:
            raise Unclear


def endless_sum(term, first, case):
    """The terms from one sample to the next are bounded by as many copies of the first, as in Cauchy's condensation."""
    check_is_moderate(case)
    head = total_of(term(index) for index in range(first, first + HEAD))
    sizes, blocks, signs = [], [], set()
    for doubling in range(DOUBLINGS):
        length = HEAD * 2**doubling
        neighbours = [term(first + length), term(first + length + 1)]
        if any(map(arithmetic.is_infinite, neighbours)):
            raise Unclear
        signs.update(map(arithmetic.sign, neighbours))
        sizes.append(max(abs(enclosed(value)).b for value in neighbours))
        blocks.append(sizes[-1] * length)
        if doubling >= 2 and blocks[-1] < enclosed(NEGLIGIBLE).a:
            break
    if signs == {0}:
        return head
    if all(later <= earlier for earlier, later in pairwise(sizes)) and blocks[-1] < 1e-3 * blocks[0]:
        rest = (2 * sum(blocks)).b
        return arithmetic.add(head, iv.mpf([-rest if -1 in signs else 0, rest if 1 in signs else 0]))
    if all(later >= 0.999 * earlier for earlier, later in pairwise(blocks[-8:])) and len(blocks) == DOUBLINGS:
        if len(signs) == 1:
            return arithmetic.add(head, signs.pop() * INFINITY)
        if sizes[-1] >= sizes[-2] and signs == {-1, 1} and len(set(map(arithmetic.sign, neighbours))) == 2:
            raise Undefined  # the terms alternate, and do not shrink
    raise Unclear
