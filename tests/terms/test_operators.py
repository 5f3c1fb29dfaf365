"""Every operator of the table through every back end, which agrees with the plain-loop reference or declines."""

import contextlib
import io
import itertools
import math
from fractions import Fraction
from functools import cache

import pytest
from latex2mathml.converter import convert

import auditor
from auditor import MDP, Abs, Agent, episode, horizon, inequality, invariant, per_visit, reals, to_latex, to_sympy, when
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.mdp.model import Pair, Stage
from auditor.numbers.arithmetic import BALLS, FLOATS, SYMBOLS, YES
from auditor.replay.points import Point
from auditor.replay.runner import Runner
from auditor.replay.witness import MdpCase, PointCase, Witness
from auditor.report.exports.script import to_script
from auditor.simulate.block import Block
from auditor.tactics.certificates.atoms import Range
from auditor.tactics.certificates.translation import Translation
from auditor.tactics.unaided import derive_unaided
from auditor.terms import canonical
from auditor.terms.expressions import parts
from auditor.terms.intervals import Bounds, Intervals
from auditor.terms.operators import OPERATORS, POINTWISE, Declined
from auditor.terms.storage import load_terms, store_terms
from auditor.theory.definitions import forward, this_step
from auditor.theory.instance import Instance
from tests.soundness import reference
from tests.soundness.arithmetic import rounded

# x is 3/2 and y is -2. A relation is tried below, at and above a tie.
ABOUT_NUMBERS = {
    "add": "x + y", "sub": "x - y", "mul": "x * y", "div": "y / x", "inv": "1 / x", "neg": "-y", "pow": "x**(y/3)",
    "times_pi": "pi*x",
    "sqrt": "sqrt(x)", "log": "log(x)", "exp": "exp(y)", "abs": "Abs(y) + Abs(x)", "floor": "floor(-x)",
    "floor_log2": "floor_log2(6*x)", "min": "Min(x, y)", "max": "Max(x, y)", "where": "where(y > 0, x, y)",
    **{
        name: f"indicator(y {sign} -3) + 2*indicator(y {sign} -2) + 4*indicator(y {sign} x)"
        for name, sign in {"lt": "<", "le": "<=", "eq": "==", "gt": ">", "ge": ">=", "ne": "!="}.items()
    },
    **{
        name: f"indicator((x > 0) {sign} (y > 0)) + 2*indicator((x > 0) {sign} (y < 0))"
        for name, sign in {"and": "&", "or": "|"}.items()
    },
    "not": "indicator(~(y > 0))",
    "series": "series(x/i, i, 1, 3) + product(y + i, i, 3, 5) + largest(y*i, i, 1, 2)",
}  # fmt: skip
ABOUT_RUNS = {
    "over_successors": "largest(summed(x*probability**2))",
    "over_outcomes": "largest(P(x*state))",
    "over_actions": "largest(min_over_actions(x*reward) - 3*max_over_actions(y*reward))",
    "over_states": "largest(y*optimal_value + step)",
    "over_cells": 'sum_over_cells(x*reward, "choice")',
    "over_first_layer": "from_start(x*optimal_value) + at_start(value)",
    "over_visits": "along(x*reward + step)",
    "at_action": 'sum_over_cells(played(reward + visits), "node")',
    "argmax": 'sum_over_cells(policy*(state + 1), "node")',
    "next": 'sum_over_cells(P(x*optimal_value), "choice")',
    **dict.fromkeys(["self", "backward"], "from_start(backward(max_over_actions(x*reward + P(next_step))))"),
    "forward": 'sum_over_cells(x*state*forward(start_probability, this_step*probability*(1 - action)), "node")',
    **dict.fromkeys(["each_step", "previous", "received"], 'sum_over_cells(mean_reward*(1 + action), "pair")'),
    "written": "along_undoubled(x + step) + along(observed(state))",
    **dict.fromkeys(["each_episode", "running"], "total(x) + largest(lowest_so_far(y*value))"),
}
EXAMPLES = ABOUT_NUMBERS | ABOUT_RUNS
# No run can have these, so test_families.py and test_models.py take them through the back ends that can meet them.
OF_FAMILIES = ("entry", "over_layer")
# The reference has no recursion from the first step on, so it takes the same expectation from the last.
IN_OTHER_WORDS = {"forward": "from_start(backward(x*state + max_over_actions((1 - action)*P(next_step))))"}

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
MODEL = [
    [[(0, 0, THIRD), (1, 1, 2 * THIRD)], [(0, HALF, HALF), (0, 0, HALF)]],
    [[(0, THIRD, HALF), (1, 0, HALF)], [(1, 1, Fraction(1))]],
]
START, HORIZON, EPISODES = {0: 2 * THIRD, 1: THIRD}, 3, 6
INSTANCE = Instance(
    MDP((Stage(tuple(tuple(map(Pair.of, row)) for row in MODEL)),), HORIZON, tuple(START.items())),
    {"K": Fraction(EPISODES)},
)
AGENT = Agent("a", bonus=per_visit)
POINT = {"x": Fraction(3, 2), "y": Fraction(-2)}
OURS = {name: getattr(auditor, name) for name in auditor.__all__} | {"forward": forward, "this_step": this_step}


def in_a_run(source, names=OURS):
    """x and y vary with the episode, so that nothing is worked out before the run."""
    own = {"x": names["episode"] / 4, "y": -names["episode"] / 2 + 1, "i": names["integers"]("i")}
    return eval(source, names | own)


def at_a_point(name):
    if name not in ABOUT_NUMBERS:
        return in_a_run(EXAMPLES[name])
    return eval(EXAMPLES[name], OURS | {"x": reals("x"), "y": reals("y"), "i": auditor.integers("i")})


@cache
def history():
    return Block(AGENT.plan, INSTANCE, [], [1]).record(EPISODES)


def expected(name):
    episodes = [history().episodes[at] for at in history().places(0, EPISODES)]
    case = reference.Case({}, MODEL, HORIZON, START, episodes, agent=reference.Agent("a", reference.per_visit))
    formula = in_a_run(IN_OTHER_WORDS.get(name, EXAMPLES[name]), reference.NAMES)
    return rounded(formula(reference.Place(case, EPISODES)))


def evaluated(arithmetic):
    def value(name):
        if name in ABOUT_NUMBERS:
            return arithmetic.floats(Point(arithmetic, POINT)(at_a_point(name).term)).item()
        term = in_a_run(EXAMPLES[name]).term
        *_, last = Runner(AGENT.plan, INSTANCE, history()).batches(arithmetic, [term])
        return arithmetic.floats(last.series(term))[-1]

    return value


def compiled(term):
    block = Block(AGENT.plan, INSTANCE, [term], [1])
    block.record(EPISODES)
    return block.read(term)[0]


def bounded(name):
    """The ends enclose the value when the episode is known only roughly, and meet when it is known."""

    def ends(doubt):
        intervals = Intervals([OURS["probability"].term])
        intervals.known[episode.term] = Bounds(episode.term - doubt, episode.term + doubt + (horizon.term - HORIZON))
        return list(map(compiled, intervals.of(in_a_run(EXAMPLES[name]).term)))

    (low, high), sharp = ends(HALF), ends(0)
    assert low - 1e-9 <= expected(name) <= high + 1e-9
    assert sharp[0] == pytest.approx(sharp[1])
    return sharp[0]


def scripted(name):
    """The script of a witness confirms it only if its own value is the expected one."""
    near = f"{expected(name):.9f}"
    if name in ABOUT_NUMBERS:
        claim, case = inequality("d.a", holds=Abs(at_a_point(name) - near) > 1e-6), PointCase(POINT)
    else:
        holds = when(episode == EPISODES, Abs(in_a_run(EXAMPLES[name]) - near) > 1e-6)
        claim, case = invariant("d.a", agent=AGENT, holds=holds), MdpCase(INSTANCE, history())
    script = to_script(Witness("d.a", None, None, case), claim.problems[0])
    with contextlib.redirect_stdout(io.StringIO()), pytest.raises(SystemExit) as ending:
        exec(script, {"__name__": "script"})
    return math.nan if ending.value.code else expected(name)


def proved(name):
    """The rules prove that the value lies close to the expected one, and do not prove that it lies beside that."""
    formula, (x, y) = at_a_point(name), reals("x y")

    if name in ABOUT_RUNS:
        raise Declined(name)

    def proves(relation):
        (problem,) = inequality("d.a", given=[x == POINT["x"], y == POINT["y"]], holds=relation).problems
        with contextlib.suppress(NotDerived):
            return by_rules(problem, *derive_unaided(problem, effort=0.1))

    near = auditor.literal(f"{expected(name):.9f}")
    assert not proves(formula <= near - 0.001) and not proves(formula >= near + 0.001)
    return expected(name) if proves(formula <= near + 0.001) and proves(formula >= near - 0.001) else math.nan


def translated(name):
    """The polynomial of the case that the point lies in, with each atom at its value there."""
    term, at = at_a_point(name).term, Point(BALLS, POINT)
    translation = Translation(())
    translation.choose = lambda relation: at(relation).item() == YES
    translation.opaque(reals("x").term, Range(Fraction(1)))
    translation.opaque(reals("y").term, Range(high=Fraction(-1)))
    found = translation.value(term)
    atoms = {atom: BALLS.floats(at(meaning)).item() for atom, meaning in translation.atoms.meanings.items()}

    def number(polynomial):
        return sum(weight * math.prod(atoms[atom] ** n for atom, n in powers) for powers, weight in polynomial)

    return number(found.top) / math.prod(map(number, found.bottom))


def in_sympy(name):
    try:
        formula = to_sympy(at_a_point(name))
    except auditor.DeclarationError as error:
        raise Declined(str(error).split()[-1]) from None
    return float(formula.subs({to_sympy(reals(each)): value for each, value in POINT.items()}))


def stored(name):
    term = in_a_run(EXAMPLES[name]).term if name in ABOUT_RUNS else at_a_point(name).term
    rows, places = store_terms([term])
    return expected(name) if load_terms(rows)[places[term]] is term else math.nan


NOT_POINTWISE = {"series", *ABOUT_RUNS}
BACK_ENDS = {
    "floats": (evaluated(FLOATS), set()),
    "balls": (evaluated(BALLS), set()),
    "symbols": (evaluated(SYMBOLS), set()),
    "kernel": (lambda name: compiled(in_a_run(EXAMPLES[name]).term), {"series"}),
    "intervals": (bounded, {"series", "pow", "over_visits", "written", "each_episode", "running"}),
    "script": (scripted, set()),
    "rules": (proved, set(ABOUT_RUNS)),
    "polynomials": (translated, NOT_POINTWISE),
    "sympy": (in_sympy, NOT_POINTWISE),
    "storage": (stored, set()),
}


def test_every_operator_has_an_example_that_uses_it():
    assert {*EXAMPLES, *OF_FAMILIES} == OPERATORS.keys()
    for name in EXAMPLES:
        formula = at_a_point(name)
        assert name in {
            each.op
            for each in (*parts(formula), *canonical.walk(formula.term, *AGENT.plan.assignments("first").values()))
        }


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_a_back_end_gives_the_value_or_declines_by_name(back_end, name):
    value, declined = BACK_ENDS[back_end]
    if name in declined:
        with pytest.raises(Declined, match="|".join(OPERATORS)):
            value(name)
    else:
        assert value(name) == pytest.approx(expected(name), abs=1e-6)


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_prints_and_typesets(name):
    assert "#" not in f"{at_a_point(name)} {to_latex(at_a_point(name))}"
    assert "\\" not in convert(to_latex(at_a_point(name)))


@pytest.mark.parametrize("name", sorted(each for each in POINTWISE if "truth" not in OPERATORS[each].takes))
def test_the_table_has_the_right_domain_sort_and_monotonicity(name):
    operator, grid = OPERATORS[name], [Fraction(each, 2) for each in (-4, -1, 0, 1, 2, 6)]
    values = {}
    for operands in itertools.product(grid, repeat=len(operator.takes)):
        term = canonical.make(name, tuple(map(canonical.term, operands)))
        value = BALLS.floats(Point(BALLS, {})(term)).item() if operator.gives != "truth" else 0
        assert math.isfinite(value) == (Point(BALLS, {})(term.domain).item() == YES)
        assert term.sort != "integer" or not value % 1 > 0
        values |= {operands: value} if math.isfinite(value) else {}
    pairs = itertools.product(values, repeat=2)
    rises = all(values[low] <= values[high] for low, high in pairs if all(map(Fraction.__le__, low, high)))
    assert rises or not operator.rising
