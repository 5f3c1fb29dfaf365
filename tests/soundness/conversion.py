"""The engine's cases as the plain evaluator's, and the other way round."""

from fractions import Fraction
from itertools import product

from auditor.mdp.model import MDP, Pair, Stage
from auditor.replay.exact_points import variables
from auditor.replay.witness import MdpCase, PointCase
from auditor.theory.history import History, Step
from auditor.theory.instance import Instance
from tests.soundness.plain.cases import Case, entry_name

LAW = "p"


def plain_case(found, claim):
    return _of_a_point(found, claim) if isinstance(found, PointCase) else _of_an_instance(found, claim)


def _of_a_point(point, claim):
    own = {symbol.name for symbol in claim.symbols if symbol.is_own}
    built_in = {name: value for name, value in point.values.items() if name not in own}
    # The engine lists no value for what cannot matter, such as the discount of an MDP whose values are not read.
    unread = {symbol.name: Fraction(0) for symbol in claim.symbols if not symbol.over}
    case = Case({**unread, **point.values, **claim.constants}, samples=point.samples, drawn=point)
    if claim.everything.noted("models"):
        case.sizes, case.horizon = (int(built_in.get("S", 1)), int(built_in.get("A", 1))), int(built_in.get("H", 1))
        case.has_steps, case.is_layered = not claim.everything.noted("no horizon"), claim.is_layered
    else:
        n_atoms = max((len(value) for value in point.values.values() if isinstance(value, tuple)), default=1)
        case.law = built_in.get(LAW, (Fraction(1, n_atoms),) * n_atoms)
    return case


def _of_an_instance(found, claim):
    instance, history = found.instance, getattr(found, "history", None)
    mdp = instance.mdp
    case = Case(
        values={**instance.parameters, **claim.constants},
        model=[[pair.outcomes for pair in row] for row in mdp.stage(0).pairs],
        horizon=mdp.horizon,
        start=dict(mdp.start),
        episodes=episodes_of(history) if history else [],
        last_wins=instance.ties == "last",
        agent=claim.agent,
        shaping=mdp.shaping,
    )
    for table in (symbol for symbol in claim.symbols if symbol.over):
        names = (entry_name(table.name, cell) for cell in _cells(case, table))
        case.values.update(zip(names, instance.tables[table.name], strict=True))
    return case


def episodes_of(history):
    return [history.episodes[place] for place in history.places(0, history.length)]


def _cells(case, table):
    ranges = {"h": range(case.horizon), "s": case.states, "a": case.actions}
    return product(*(ranges[index] for index in table.over))


def engine_case(case, claim, problem):
    """A point has only the entries that the plain evaluator has read so far. The engine takes the others for 0."""
    if case.model:
        history = (
            History.of([tuple(Step(*move) for move in moves) for moves in case.episodes]) if case.episodes else None
        )
        return MdpCase(instance_of(case, claim), history)
    values = point_of(case)
    wanted = {variable.value.name for variable in variables(problem)}
    families = {key.name for key in problem.families}
    entries = {name for name in values if "[" in name and name.partition("[")[0] in families}
    kept = {name: value for name, value in values.items() if name in wanted | entries}
    return PointCase(kept, case.samples)


def point_of(case):
    return {LAW: case.law} | case.values


def instance_of(case, claim):
    stage = Stage(tuple(tuple(map(Pair.of, row)) for row in case.model))
    mdp = MDP((stage,), case.horizon, tuple(case.start.items()), shaping=tuple(map(tuple, case.shaping)))
    tables = {
        table.name: tuple(case.entry(table.name, cell) for cell in _cells(case, table))
        for table in claim.symbols
        if table.over
    }
    parameters = {name: value for name, value in case.values.items() if "[" not in name and name != "H"}
    parameters |= {
        symbol.name: case.values[symbol.name] for symbol in claim.symbols if symbol.is_own and not symbol.over
    }
    return Instance(mdp, parameters, tables, "last" if case.last_wins else "first")
