"""The commands about one MDP."""

import sys
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from auditor.cli.options import Horizon, Json, Layout, MdpArgument, Rescale, number
from auditor.cli.output import print_json, warn
from auditor.errors import InputError
from auditor.files import check_not_among, write_text

if TYPE_CHECKING:
    from auditor.mdp.model import MDP

# A policy with more entries than this is given only as JSON.
MOST_PRINTED = 2000
_TOO_LARGE = "The tables are too large to print; use --json."


def solve(
    mdp: MdpArgument,
    exact: Annotated[bool, Option("--exact", help="Use rationals.")] = False,
    horizon: Horizon = None,
    discount: Annotated[str | None, Option(metavar="G", help="With no horizon: discount each step by this.")] = None,
    average: Annotated[bool, Option("--average", help="With no horizon: the gain, bias and diameter.")] = False,
    layout: Layout = None,
    rescale: Rescale = False,
    json: Json = False,
) -> None:
    """Compute V* and an optimal policy."""
    from auditor.mdp.model import MDP
    from auditor.mdp.reading import NoHorizon

    if (horizon is not None) + (discount is not None) + average > 1:
        raise InputError("give only one of --horizon, --discount and --average")
    sys.set_int_max_str_digits(0)  # an exact value gains digits with every step
    factor = None if discount is None else number("--discount", discount)
    if not average and factor is None:
        try:
            _solve_episodes(MDP.load(mdp, horizon, layout=layout, rescale=rescale), exact, json)
            return
        except NoHorizon as error:
            if error.discount is None:
                raise
            factor = error.discount
            warn(f"{mdp} has no horizon, so its discount of {float(factor):g} is used, as with --discount.")
    _solve_endless(MDP.load_endless(mdp, layout=layout, rescale=rescale), factor, exact, json)


def _solve_endless(model: "MDP", discount: Fraction | None, exact: bool, json: bool) -> None:
    """Print the solution of an MDP with no horizon: under a discount, or else for the average reward."""
    from auditor.mdp.average import diameter, solve_average
    from auditor.mdp.discounted import solve_discounted

    spell: Any = str if exact else float
    if discount is None:
        longest = diameter(model, exact=exact)
        best = solve_average(model, exact=exact)
        numbers = {"gain": best.gain, "diameter": longest}
        rows = {"v": best.gains, "bias": best.bias}
        labels = {"gain": "gain from the start", "v": "gains"}
        policy = best.policy
    else:
        found = solve_discounted(model, discount, exact=exact)
        numbers = {"value": found.value}
        rows = {"v": found.v}
        labels = {"value": "V* from the start", "v": "V*"}
        policy = found.policy
    if json:
        spelled = {name: None if value is None else spell(value) for name, value in numbers.items()}
        tables = {name: list(map(spell, row)) for name, row in rows.items()}
        print_json({"value": next(iter(spelled.values())), **spelled, **tables, "policy": policy.tolist()})
        return
    for name, value in numbers.items():
        shown = "infinite, since some state cannot reach another" if value is None else spell(value)
        print(f"{labels.get(name, name)}: {shown}")
    if len(policy) > MOST_PRINTED:
        print(_TOO_LARGE)
        return
    for name, row in rows.items():
        print(f"{labels.get(name, name)} = {_shown(row, exact)}")
    print(f"actions {' '.join(map(str, policy))}")


def _shown(row: Any, exact: bool) -> str:
    """A row of values as text. Adding 0 turns -0.0 into 0."""
    return " ".join(str(value) if exact else f"{value + 0:.6g}" for value in row)


def _solve_episodes(model: "MDP", exact: bool, json: bool) -> None:
    """Print the optimal values and actions at each step."""
    from auditor.mdp.solve import solve as induct

    solution = induct(model, exact=exact)
    spell = str if exact else float
    if json:
        values = [list(map(spell, row)) for row in solution.v[:-1]]
        policy = [row.tolist() for row in solution.policy]
        print_json({"value": spell(solution.value), "v": values, "policy": policy})
        return
    print(f"V* from the start: {spell(solution.value)}")
    if sum(map(len, solution.policy)) > MOST_PRINTED:
        print(_TOO_LARGE)
        return
    for step, (row, actions) in enumerate(zip(solution.v, solution.policy, strict=False)):
        print(f"step {step}: V* = {_shown(row, exact)}; actions {' '.join(map(str, actions))}")


def export(
    mdp: MdpArgument,
    file: Annotated[Path, Argument(help="A .json or .prism file to write.")],
    horizon: Horizon = None,
    layout: Layout = None,
    rescale: Rescale = False,
) -> None:
    """Write an MDP as JSON, or in the PRISM language."""
    from auditor.mdp.model import MDP
    from auditor.mdp.prism import to_prism
    from auditor.mdp.tables import write_mdp

    if file.suffix.lower() not in (".json", ".prism"):
        raise InputError(f"{file} must end in .json or .prism")
    check_not_among(file, [Path(mdp)], "the file that is read")
    model = MDP.load(mdp, horizon, layout=layout, rescale=rescale)
    if file.suffix.lower() == ".json":
        write_mdp(file, model)
    else:
        write_text(file, to_prism(model))
