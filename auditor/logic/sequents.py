"""The rules of the logic. A `Sequent` comes only from the functions of this module.

``G |- p`` is the sequent with the hypotheses G and the conclusion p. Stored proofs hold the name of each rule and the
order of its arguments, so neither may change.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import InitVar, dataclass
from typing import Any, final

from auditor.logic import enclosures, smt_oracle
from auditor.logic.axioms import AXIOMS
from auditor.logic.calculus import derivative, is_continuous, is_smooth
from auditor.logic.formulas import Formula, abstracted, conjunction, function, substitution, universal
from auditor.logic.sorts import REAL, TRUTH, in_words

_KEY = object()


class NotDerived(Exception):
    """A rule does not apply. That says nothing about the statement."""


@final
@dataclass(frozen=True, eq=False)
class Sequent:
    """For all values of the free variables, the conclusion holds if the hypotheses do.

    ``axioms`` and ``oracles`` name all that its derivation rests on. ``origin`` is the name of the rule that made it,
    followed by that rule's arguments.
    """

    key: InitVar[object]
    hypotheses: frozenset[Formula]
    conclusion: Formula
    axioms: frozenset[str]
    oracles: frozenset[str]
    origin: tuple[Any, ...]

    def __post_init__(self, key: object) -> None:
        if key is not _KEY:
            raise TypeError("a Sequent comes only from a rule")


def axiom(name: str) -> Sequent:
    """For the axiom p of this name, infer |- p."""
    if name not in AXIOMS:
        raise NotDerived(f"there is no axiom {name}")
    return _derived([], AXIOMS[name], origin=("axiom", name), axioms=[name])


def assume(statement: Formula) -> Sequent:
    """Infer p |- p."""
    return _derived([statement], statement, origin=("assume", statement))


def discharge(known: Sequent, premises: Sequence[Formula]) -> Sequent:
    """From G |- q, infer G' |- (p1 and ... and pn) implies q, where G' is G without the premises p1 to pn."""
    hypotheses = known.hypotheses.difference(premises)
    conclusion = conjunction(premises) >> known.conclusion
    return _derived(hypotheses, conclusion, origin=("discharge", known, premises), parents=[known])


def modus_ponens(implication: Sequent, premises: Sequence[Sequent]) -> Sequent:
    """From G |- (p1 and ... and pn) implies q, and from each Gi |- pi, infer G, G1, ..., Gn |- q."""
    if implication.conclusion.op != "implies":
        raise NotDerived("the statement is not an implication")
    needed, conclusion = implication.conclusion.args
    if conjunction(premise.conclusion for premise in premises) is not needed:
        raise NotDerived("the premises that were given are not those of the implication")
    parents = [implication, *premises]
    origin = ("modus_ponens", implication, premises)
    return _derived(_hypotheses_of(parents), conclusion, origin=origin, parents=parents)


def generalise(known: Sequent, variables: Sequence[Formula]) -> Sequent:
    """From G |- p, with x not free in G, infer G |- for all x, p. There may be several variables x."""
    for variable in variables:
        if variable.op != "variable":
            raise NotDerived("only a variable can be bound")
        name, _ = variable.value
        if not isinstance(variable.sort, str):
            raise NotDerived(f"{name} is a function, and 'for all' does not range over functions")
        for hypothesis in known.hypotheses:
            if variable in hypothesis.free:
                raise NotDerived(f"{name} is free in a hypothesis, so the statement may not hold for all its values")
    conclusion = universal(abstracted(variables, known.conclusion))
    return _derived(known.hypotheses, conclusion, origin=("generalise", known, variables), parents=[known])


def specialise(known: Sequent, values: Sequence[Formula]) -> Sequent:
    """From G |- for all x, p(x), infer G |- p(v), for values v that fit the sorts of the variables x."""
    if known.conclusion.op != "all":
        raise NotDerived("the statement is not about all values")
    (predicate,) = known.conclusion.args
    return _derived(known.hypotheses, predicate(*values), origin=("specialise", known, values), parents=[known])


def instantiate(known: Sequent, values: Mapping[Formula, Formula]) -> Sequent:
    """From G(x) |- p(x), infer G(v) |- p(v), for values v that fit the sorts of the free variables x.

    A variable may be a function here.
    """
    for variable in values:
        if variable.op != "variable":
            raise NotDerived("only a variable can be given a value")
    with_values = substitution(values)
    conclusion = with_values(known.conclusion)
    hypotheses = map(with_values, known.hypotheses)
    return _derived(hypotheses, conclusion, origin=("instantiate", known, values), parents=[known])


def unfold(call: Formula) -> Sequent:
    """For the value f(n, x) of a recursion, infer its two equations, with no hypotheses:

    |- (n <= 0 implies f(n, x) = base(x)) and (n > 0 implies f(n, x) = step(g, n, x)), where g(y) is f(n - 1, y).
    """
    if call.op != "call" or call.args[0].op != "recursion":
        raise NotDerived("only the value of a recursion can be unfolded")
    recursion, n, *others = call.args
    base, step = recursion.args
    earlier = function(recursion.sort[1:-1], lambda *values: recursion(n - 1, *values))
    at_the_start = (n <= 0) >> call.equals(base(*others))
    after_a_step = (n > 0) >> call.equals(step(earlier, n, *others))
    return _derived([], at_the_start & after_a_step, origin=("unfold", call))


def arithmetic(goal: Formula, premises: Sequence[Sequent], multiplying: bool) -> Sequent:
    """From each Gi |- pi, infer G1, ..., Gn |- q, if z3 finds that the pi and the negation of q cannot all hold.

    `smt_text` says what z3 is told, with and without ``multiplying``.
    """
    denial = [~goal, *(premise.conclusion for premise in premises)]
    if not smt_oracle.is_impossible(denial, multiplying):
        raise NotDerived("arithmetic does not show it")
    origin = ("arithmetic", goal, premises, multiplying)
    return _derived(_hypotheses_of(premises), goal, origin=origin, parents=premises, oracles=["z3"])


def enclose(number: Formula) -> Sequent:
    """For a number x with no variables, infer |- a <= x <= b, where a and b are rationals that Arb finds around x."""
    ends = enclosures.enclosure(number)
    if ends is None:
        raise NotDerived("Arb cannot compute the number")
    low, high = ends
    return _derived([], (number >= low) & (number <= high), origin=("enclose", number), oracles=["Arb"])


def mean_value(number: Formula, unknown: Formula, low: Formula, high: Formula) -> Sequent:
    """For a number f(t) that is made of t by arithmetic, exp, log and roots, infer the mean value theorem:

    |- (a < b, and f is continuous for a <= t <= b, and smooth for a < t < b) implies
       that not every t with a < t < b has f(b) - f(a) different from f'(t) (b - a).
    """
    if unknown.op != "variable" or unknown.sort != REAL:
        raise NotDerived("a derivative is taken in a real variable")
    if unknown in low.free or unknown in high.free:
        raise NotDerived("the ends of the interval mention the variable")
    if number.loose or low.loose or high.loose:
        raise NotDerived("the statement has a bound variable that nothing binds")

    def throughout(interval: Formula, statement: Formula) -> Formula:
        return universal(abstracted([unknown], interval >> statement))

    closed, inside = (low <= unknown) & (unknown <= high), (low < unknown) & (unknown < high)
    at = abstracted([unknown], number)
    is_the_slope = (at(high) - at(low)).equals(derivative(number, unknown) * (high - low))
    is_regular = throughout(closed, is_continuous(number, unknown)) & throughout(inside, is_smooth(number, unknown))
    conclusion = ((low < high) & is_regular) >> ~throughout(inside, ~is_the_slope)
    return _derived([], conclusion, origin=("mean_value", number, unknown, low, high))


RULES: dict[str, Callable[..., Sequent]] = {
    "axiom": axiom,
    "assume": assume,
    "discharge": discharge,
    "modus_ponens": modus_ponens,
    "generalise": generalise,
    "specialise": specialise,
    "instantiate": instantiate,
    "unfold": unfold,
    "arithmetic": arithmetic,
    "enclose": enclose,
    "mean_value": mean_value,
}
"""Every rule, by its name in a stored proof. Replay calls nothing else."""


def _hypotheses_of(sequents: Iterable[Sequent]) -> frozenset[Formula]:
    return frozenset[Formula]().union(*(sequent.hypotheses for sequent in sequents))


def _derived(
    hypotheses: Iterable[Formula],
    conclusion: Formula,
    *,
    origin: tuple[Any, ...],
    parents: Sequence[Sequent] = (),
    axioms: Iterable[str] = (),
    oracles: Iterable[str] = (),
) -> Sequent:
    """The sequent that a rule infers. It rests on these axioms and oracles, and on all those of its parents."""
    if conclusion.sort != TRUTH:
        raise NotDerived(f"a statement must be true or false, and this is {in_words(conclusion.sort)}")
    if conclusion.loose:
        raise NotDerived("the statement has a bound variable that nothing binds")
    all_axioms = frozenset(axioms).union(*(parent.axioms for parent in parents))
    all_oracles = frozenset(oracles).union(*(parent.oracles for parent in parents))
    return Sequent(_KEY, frozenset(hypotheses), conclusion, all_axioms, all_oracles, origin)
