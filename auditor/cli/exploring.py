"""The command that searches further around one claim. It never touches the lock."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from auditor.caching import versions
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
from auditor.cli.output import print_json, progress_bar
from auditor.errors import InputError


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
    from auditor.judge.what_if import exploration
    from auditor.judge.what_if.alterations import WhatIf
    from auditor.mdp.model import MDP
    from auditor.project.packs.targets import select_one
    from auditor.project.settings import Settings
    from auditor.project.stored.exhibits import carrying
    from auditor.project.stored.findings_file import Findings, Script
    from auditor.report.answers import refutes_the_unaltered
    from auditor.report.destination import Destination
    from auditor.report.exports import exported
    from auditor.report.extensions import extended_findings
    from auditor.report.pages.page import write_page
    from auditor.report.portraits import described, portrait_of
    from auditor.report.wording import summary_lines

    if mdp is None and (horizon is not None or layout or rescale):
        raise InputError("--horizon, --layout and --rescale describe the MDP of --mdp")
    destination = Destination(out, options.request(context))
    model = None if mdp is None else MDP.load(mdp, horizon, layout=layout, rescale=rescale)
    settings = Settings((profile or ProfileChoice.standard).value, seed or 0, mdp=model)
    pack, printed = select_one(id, file)
    with progress_bar(f"Exploring {printed.id}", None), pack.running():
        axes = [name.strip() for name in over.split(",")] if over else []
        question = WhatIf(printed, options.assignments(values), drop or [], tighten or (), axes, model)
        claim, result = question.claim, exploration.explore(question, settings.budget)
    original, scripts = portrait_of(pack, printed.id).description, dict[str, Script]()
    finding = described(result.finding, claim, pack, scripts)
    if altered := question.alteration(original.name):
        name = altered.name if refutes_the_unaltered(finding) else f"{altered.name}, altered"
        description = finding.claim.model_copy(
            update={
                "altered": altered,
                "name": claim.id if altered.name == printed.id else name,
                "title": printed.title,
                "paper": original.paper,
            }
        )
        finding = finding.model_copy(update={"claim": description})
    texts = exported(finding, claim, result.witness)
    with destination.writing():
        finding = finding.model_copy(update=destination.exhibit(claim.id, carrying(claim, result.exhibit)))
        exports = [destination.export(claim.id, suffix, text) for suffix, text in texts.items()]
        findings = Findings(
            findings=[finding],
            profile=settings.profile,
            seed=settings.seed,
            versions=versions(),
            exports=[path.name for path in exports],
            scripts=scripts,
        )
        findings = extended_findings(findings, model, mdp)
        destination.save(findings, exports)
        written = [write_page(findings, destination.folder), *exports]
    if json:
        print_json(findings.to_data())
    else:
        print(*summary_lines(finding, is_explored=True), *(f"wrote {path}" for path in written), sep="\n")
