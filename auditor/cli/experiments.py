"""The commands that rerun experiments and compare agents."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from auditor.cli import options
from auditor.cli.options import Assignments, Horizon, Jobs, Json, Layout, Rescale, Seed, TiesChoice
from auditor.cli.output import print_json, progress_bar
from auditor.cli.runs import warn_of_missing_actions
from auditor.errors import InputError


def reproduce(
    context: Context,
    experiments: Annotated[list[str], Argument(metavar="EXPERIMENT...", help="Ids or globs.")],
    full: Annotated[bool, Option("--full", help="Run the paper's size.")] = False,
    data: Annotated[Path | None, Option(help="The folder with outside data, such as BRIDGE's MDPs.")] = None,
    out: Annotated[Path | None, Option(help="The folder for the results; `reports/reproduce` by default.")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    json: Json = False,
) -> int:
    """Rerun a paper's experiment, and write its figures."""
    from auditor.cli import auditing
    from auditor.project.configuration import configuration
    from auditor.project.packs.pack import Pack
    from auditor.project.packs.targets import Selection, select
    from auditor.project.settings import Settings
    from auditor.report.destination import Destination

    chosen: dict[Pack, list[str]] = {}
    for pack, claim in select(experiments).claims:
        if claim.quantifier.is_an_experiment:
            chosen.setdefault(pack, []).append(claim.id)
    if not chosen:
        raise InputError(f"{' '.join(experiments)} is no experiment; `auditor list '*.exp*'` shows them")
    destination = Destination(out or Path(configuration().out, "reproduce"), options.request(context))
    audit = auditing.check_aloud(Selection(chosen), Settings(seed=seed or 0, full=full, data=data), jobs)
    findings, page = auditing.save(audit, destination, json=json)
    return auditing.conclude(audit, findings, page)


def compare(
    context: Context,
    agents: Annotated[list[str], Argument(metavar="AGENT...", help="Agents such as eqo, or module:name.")],
    mdp: Annotated[str, Option(help="A family such as riverswim:10, a file, or gym:NAME.")],
    episodes: Annotated[str, Option(metavar="K", help="Episodes in each run.")] = "10000",
    runs: Annotated[int, Option(min=2, max=10**4, help="Runs of each agent.")] = 5,
    ties: Annotated[TiesChoice, Option(help="Which of several best actions is taken.")] = TiesChoice.first,
    parameters: Assignments = None,
    horizon: Horizon = None,
    layout: Layout = None,
    rescale: Rescale = False,
    out: Annotated[Path, Option(help="The folder for the page and its figure.")] = Path("reports/compare"),
    seed: Seed = 0,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Plot the regret of several agents on one MDP."""
    from auditor.agents.registry import load_agent
    from auditor.experiments import Lab, Runs
    from auditor.judge.description import Description
    from auditor.judge.finding import Finding
    from auditor.mdp.model import MDP
    from auditor.notes import verbatim
    from auditor.processes import cores
    from auditor.project.stored.findings_file import Findings
    from auditor.report.destination import Destination
    from auditor.report.pages.page import publish
    from auditor.theory.quantities import RUN_PARAMETERS

    destination = Destination(out, options.request(context))
    model = MDP.load(mdp, horizon, layout=layout, rescale=rescale)
    length = options.count("--episodes", episodes)
    given = options.assignments(parameters)
    wanted: dict[str, Runs] = {}
    unused = set(given)
    for name in agents:
        agent = load_agent(name)
        known = {*RUN_PARAMETERS, *map(str, agent.defaults)}
        values = {parameter: value for parameter, value in given.items() if parameter in known}
        wanted[name] = Runs(agent, [model.layered() if agent.layered else model], length, runs, values, ties.value)
        unused -= known
    if unused:
        raise InputError(f"none of these agents has a parameter {min(unused)}")
    warn_of_missing_actions(model)
    with progress_bar(f"Running {', '.join(agents)}", 1) as advance:
        lab = Lab(seed or 0, jobs=cores(jobs), on_batch=lambda _, total: advance(1 / total))
        curves = lab.run(wanted)
    lab.show(f"{mdp}, H = {model.horizon}, {runs} runs, ties: {ties.value}", curves)
    claim = Description(pack="compare", title=f"Regret on {mdp}")
    finding = Finding(
        id="compare",
        kind="experiment",
        verdict="measured",
        notes=list(map(verbatim, lab.notes)),
        plots=lab.plots,
        claim=claim,
    )
    page = publish(Findings(findings=[finding], seed=seed or 0, request=destination.request), destination)
    if json:
        print_json({"regret": {name: curve.final.tolist() for name, curve in curves.items()}, "page": str(page)})
    else:
        print(*(f"{name}: {curve}" for name, curve in curves.items()), f"Figure: {page}", sep="\n")
