"""The command that searches further around one claim. It never touches the lock."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from auditor.cli import options
from auditor.cli.options import (
    Assignments,
    ClaimId,
    Draft,
    Horizon,
    Json,
    Layout,
    OwnMdp,
    ProfileChoice,
    ProfileOption,
    Rescale,
    Seed,
)
from auditor.cli.output import progress_bar


def explore(
    context: Context,
    id: ClaimId,
    values: Assignments = None,
    drop: Annotated[
        list[str] | None, Option(metavar="PREMISE", help="Leave out a premise, by its text or number.")
    ] = None,
    tighten: Annotated[list[str] | None, Option(metavar="NAME", help="Seek this constant's best value.")] = None,
    over: Annotated[str | None, Option(metavar="X,Y", help="The axes of the map.")] = None,
    mdp: OwnMdp = None,
    horizon: Horizon = None,
    layout: Layout = None,
    rescale: Rescale = False,
    file: Draft = None,
    profile: ProfileOption = ProfileChoice.standard,
    seed: Seed = 0,
    out: Annotated[Path, Option(help="The folder for the page and the exported witness.")] = Path("reports/explore"),
    json: Json = False,
) -> None:
    """Search afresh, with another constant, a premise fewer or your own MDP. The lock is not touched."""
    from auditor.cli import auditing
    from auditor.judge.what_if import exploration
    from auditor.judge.what_if.alterations import WhatIf
    from auditor.project.audit import Audit, Judged
    from auditor.project.packs.targets import select_one
    from auditor.project.settings import Settings
    from auditor.report.destination import Destination
    from auditor.report.wording import summary_lines

    model = options.own_mdp(mdp, horizon, layout, rescale)
    destination = Destination(out, options.request(context))
    settings = Settings((profile or ProfileChoice.standard).value, seed or 0, mdp=model, mdp_name=mdp)
    pack, printed = select_one(id, file)
    with progress_bar(f"Exploring {printed.id}", None), pack.running():
        axes = [name.strip() for name in over.split(",")] if over else []
        question = WhatIf(printed, options.assignments(values), drop or [], tighten or (), axes, model)
        result = exploration.explore(question, settings.budget)
    judged = Judged(pack, question.claim, result, question.alteration(printed.id)).self_contained()
    findings, page = auditing.save(Audit(settings, [judged]), destination, json=json, with_exports=True)
    if not json:
        print(*summary_lines(findings.findings[0], is_explored=True), sep="\n")
        for path in (page, *(page.with_name(name) for name in findings.exports)):
            print(f"wrote {path}")
