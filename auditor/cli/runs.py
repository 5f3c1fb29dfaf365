"""The command that runs an agent."""

import math
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from auditor.cli import options
from auditor.cli.options import Assignments, Horizon, Jobs, Json, Layout, MdpArgument, Rescale, Seed, TiesChoice
from auditor.cli.output import print_json, progress_bar, warn
from auditor.errors import InputError

if TYPE_CHECKING:
    from auditor.mdp.model import MDP


def warn_of_missing_actions(mdp: "MDP") -> None:
    if mdp.has_forbidden_actions:
        warn(
            f"warning: an agent chooses among {mdp.n_actions} actions in every state; "
            "where a state lacks the one that it chooses, the state's last action is played"
        )


def run(
    agent: Annotated[str, Argument(help="An agent such as eqo or ucbvi-shaped, or module:name.")],
    mdp: MdpArgument,
    episodes: Annotated[str, Option(metavar="K", help="Episodes in each run.")],
    runs: Annotated[int, Option(min=1, max=10**6, help="Independent runs.")] = 1,
    seed: Seed = 0,
    jobs: Jobs = None,
    delta: Annotated[str | None, Option(metavar="D", help="The confidence parameter; 0.1 by default.")] = None,
    beta: Annotated[str | None, Option(metavar="B", help="The shaping's multiplier; 1 by default.")] = None,
    ties: Annotated[TiesChoice, Option(help="Which of several best actions is taken.")] = TiesChoice.first,
    skip: Annotated[bool, Option(help="From 1e7 episodes, skip ahead wherever a certificate allows it.")] = True,
    parameters: Assignments = None,
    horizon: Horizon = None,
    layout: Layout = None,
    rescale: Rescale = False,
    json: Json = False,
) -> None:
    """Run an agent, with exact regret and its optimism monitored in every episode."""
    from auditor.agents.registry import load_agent
    from auditor.experiments.setups import set_up
    from auditor.mdp.model import MDP
    from auditor.processes import cores
    from auditor.simulate.simulation import REGRET, margin_monitors, run_seeds, simulate

    chosen = load_agent(agent)
    length = options.count("--episodes", episodes)
    typed = {"delta": delta, "beta": beta}
    given = {name: options.number(f"--{name}", text) for name, text in typed.items() if text is not None}
    further = options.assignments(parameters)
    if twice := given.keys() & further.keys():
        name = min(twice)
        raise InputError(f"{name} is given by both --{name} and --set; keep one")
    model = MDP.load(mdp, horizon, layout=layout, rescale=rescale)
    setup = set_up(chosen, model, length, given | further, ties.value)
    warn_of_missing_actions(model)
    if setup.unmet:
        warn(f"warning: the theory of {chosen.name} does not cover this MDP: {setup.unmet}")
    watched = margin_monitors(chosen)
    with progress_bar(f"Running {chosen.name}", length * runs) as advance:
        seeds, threads = run_seeds(seed or 0, runs), cores(jobs)
        monitors = [REGRET, *watched.values()]
        played = simulate(chosen, setup.instance, seeds, monitors, jobs=threads, skip=skip, on_progress=advance)
    readings = played.readings
    skipped = float(played.skipped.mean()) / length
    regret = readings[REGRET][:, -1]
    margins = {name: float(readings[monitor].min()) for name, monitor in watched.items() if monitor in readings}
    if not all(map(math.isfinite, [*regret, *margins.values()])):
        raise InputError(f"the values of {chosen.name} are undefined or infinite with {setup.instance.describe()}")
    if json:
        values = {name: str(value) for name, value in setup.instance.parameters.items()}
        about = {"ties": ties.value, "parameters": values, "skipped": skipped}
        print_json({"regret": regret.tolist(), "margins": margins, **about})
        return
    print(f"{chosen.name} with {setup.instance.describe()}, ties: {ties.value}")
    spread = f" (mean of {runs} runs, from {regret.min():.6g} to {regret.max():.6g})" if runs > 1 else ""
    print(f"regret: {regret.mean():.6g}{spread}")
    for name, margin in margins.items():
        print(f"least {name.replace('_', '-')} margin: {margin:.6g}")
    if skipped:
        print(f"Certified skip-ahead covered {skipped:.2%} of the episodes, so the margins are exact to 1%.")
