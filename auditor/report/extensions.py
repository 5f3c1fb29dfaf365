"""What the package `pruning` adds to a report. The rest of the report calls these hooks, and knows no more of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from auditor.deferring import Deferred
from auditor.judge.description import Description
from auditor.judge.finding import Finding
from auditor.mdp import mazes
from auditor.mdp.families import maze_mdp
from auditor.mdp.model import MDP
from auditor.mdp.tables import to_data
from auditor.numbers.exact import exact
from auditor.project.stored.findings_file import Findings
from auditor.pruning.records import Shaped
from auditor.pruning.terms import MEANINGS, mentions_sets
from auditor.terms.notation import to_latex
from auditor.theory.problem import Problem

if TYPE_CHECKING:
    from auditor.pruning import figure
else:
    figure = Deferred("auditor.pruning.figure")  # it loads the simulator, which most reports do not need

GLOSSARY_ROWS = {str(symbol): (to_latex(symbol), meaning) for symbol, meaning in MEANINGS.items()}
STYLES = ("sets.css",)
SCRIPTS = ("sets.js",)


@dataclass(frozen=True)
class Illustration:
    """A figure with a title. The macro ``illustrated`` of its ``template`` draws it."""

    title: str
    drawing: "figure.SetsFigure | None"
    caption: str = ""
    anchor: str = "pruning"
    link: str = "Pruning sets"
    template: str = "sets.html"


def extended_description(description: Description, problem: Problem) -> Description:
    """The description, saying whether the claim's page needs a figure."""
    return description.model_copy(update={"mentions_pruning": mentions_sets(problem)})


def extended_findings(findings: Findings, mdp: MDP | None, name: str | None) -> Findings:
    """The findings of an audit on the user's ``mdp``, with that MDP if a page will draw it."""
    if mdp is None or not is_illustrated(findings.findings):
        return findings
    return findings.model_copy(update={"shaped": Shaped(mdp=to_data(mdp), name=name or "")})


def is_illustrated(findings: Sequence[Finding]) -> bool:
    """Whether a page with these findings has a section with a figure, which takes seconds to draw."""
    return any(finding.claim.mentions_pruning for finding in findings)


def page_illustration(findings: Sequence[Finding], audit: Findings) -> Illustration | None:
    """That section. It shows the pruning sets of the user's MDP if the audit had one, and otherwise of a maze."""
    if not is_illustrated(findings):
        return None
    title = "The pruning sets"
    if audit.shaped is None:
        caption = (
            "For illustration, here they are on a maze. It leads from state 35 to state 0, which pays 1 at every step."
        )
        return Illustration(title, figure.sets_figure(maze_mdp(mazes.open_grid(6)), Fraction(11, 10), None), caption)
    mdp = MDP.from_data(audit.shaped.mdp)
    if why := figure.why_not_drawn(mdp):
        return Illustration(title, None, f"{audit.shaped.name} is too large: {why}.")
    drawing = figure.sets_figure(mdp, exact(audit.shaped.beta), None)
    return Illustration(title, drawing, f"Here they are on {audit.shaped.name}.")


def example_illustration(finding: Finding) -> Illustration | None:
    """The figure of a counterexample, which takes the place of the diagram of its MDP."""
    shaped = finding.example.shaped if finding.example else None
    if shaped is None or not shaped.gap:
        return None
    drawing = figure.sets_figure(MDP.from_data(shaped.mdp), exact(shaped.beta), exact(shaped.gap), is_fixed=True)
    return Illustration("Its pruning sets", drawing)
