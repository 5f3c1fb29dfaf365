"""The axioms. They are about numbers, sums and lists, and about nothing else.

Each holds for all values of its free variables. ``p >> q`` says that p implies q.
"""

from auditor.logic.formulas import EMPTY, Formula, conjunction, function, recursion, variable
from auditor.logic.notation import between, entry, exp, extend, floor, forall, length, log, prefix, series, sqrt
from auditor.logic.sorts import HISTORY, INTEGER, REAL, TRUTH

x = variable("x", REAL)
y = variable("y", REAL)
n = variable("n", INTEGER)
t = variable("t", INTEGER)
u = variable("u", INTEGER)
o = variable("o", INTEGER)
w = variable("w", HISTORY)
f = variable("f", (INTEGER, REAL))
holds = variable("holds", (INTEGER, TRUTH))

taylor_term = recursion(
    function([REAL], lambda x: 1), function([(REAL, REAL), INTEGER, REAL], lambda earlier, n, x: earlier(x) * x / n)
)
"""taylor_term(n, x) is x^n / n!."""


def taylor(n: Formula, x: Formula) -> Formula:
    """The sum of x^i / i! for i from 0 to n - 1."""
    return series(n, lambda i: taylor_term(i, x))


_is_inherited = forall(INTEGER, lambda n: ((n >= 0) & holds(n)) >> holds(n + 1))
INDUCTION = (holds(0) & _is_inherited & (n >= 0)) >> holds(n)
"""What holds at 0, and holds at n + 1 whenever it does at some n >= 0, holds at every n >= 0."""

SUMS = ((n <= 0) >> series(n, f).equals(0)) & ((n >= 0) >> series(n + 1, f).equals(series(n, f) + f(n)))
"""A sum of n <= 0 terms is 0. For n >= 0, the sum of n + 1 terms is that of n terms, plus the next term."""

INVERSE = (x.equals(0) >> (1 / x).equals(0)) & (~x.equals(0) >> (x / x).equals(1))
"""1/0 is 0. Any other number times its inverse is 1."""

FLOOR = (floor(x) <= x) & (x < floor(x) + 1)
"""The floor of x, which is an integer by its sort, is at most x and more than x - 1."""

ROOTS = (x >= 0) >> ((sqrt(x) >= 0) & (sqrt(x) ** 2).equals(x))
"""For x >= 0, the root of x is at least 0, and its square is x."""

EXP = (exp(x) > 0) & (exp(x) >= 1 + x) & exp(x + y).equals(exp(x) * exp(y))
"""exp is positive, lies above its tangent at 0, and turns sums into products."""

_y_is_a_bound = forall(INTEGER, lambda n: taylor(n, x) <= y)
SERIES_OF_EXP = (x >= 0) >> ((taylor(n, x) <= exp(x)) & (_y_is_a_bound >> (exp(x) <= y)))
"""For x >= 0, exp(x) is the least upper bound of the partial sums of its Taylor series."""

LOG = (x > 0) >> exp(log(x)).equals(x)
"""On the positive numbers, log is the inverse of exp."""

LISTS = conjunction(
    [
        length(w) >= 0,
        length(EMPTY).equals(0),
        prefix(w, 0).equals(EMPTY),
        prefix(w, length(w)).equals(w),
        length(extend(w, o)).equals(length(w) + 1),
        prefix(extend(w, o), length(w)).equals(w),
        entry(extend(w, o), length(w)).equals(o),
    ]
)
"""No length is negative, and that of the empty list is 0. A list's shortest prefix is empty, and its longest is the
list. Extending a list keeps it as a prefix, and adds one entry at the end."""

PREFIXES = between(t, length(w) + 1) >> conjunction(
    [
        length(prefix(w, t)).equals(t),
        between(u, t + 1) >> prefix(prefix(w, t), u).equals(prefix(w, u)),
        between(u, t) >> entry(prefix(w, t), u).equals(entry(w, u)),
        (t < length(w)) >> prefix(w, t + 1).equals(extend(prefix(w, t), entry(w, t))),
    ]
)
"""For t from 0 to the length of a list, the prefix at t has the length t, and has the list's own shorter prefixes and
entries. The next prefix extends it by the next entry."""

AXIOMS = {
    "induction": INDUCTION,
    "sums": SUMS,
    "inverse": INVERSE,
    "floor": FLOOR,
    "roots": ROOTS,
    "exp": EXP,
    "exp's series": SERIES_OF_EXP,
    "log": LOG,
    "lists": LISTS,
    "prefixes": PREFIXES,
}
"""By the name that each has in stored proofs and in findings."""
